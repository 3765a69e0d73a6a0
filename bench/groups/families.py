"""Latent classes beside flexmix, and a step with Student's t beside a Gaussian one."""
from functools import partial

import numpy as np

from bench import data, report, service, shapes, timing
from bench.client import CSV, FIT, Request
from bench.context import PEERS, Setup, output_of
from bench.data import Array
from bench.groups.em import fitd_step
from bench.labelled_tables import load, named
from bench.report import UNMEASURED, Row, Table, duration, figure

SAME = 0.01  # log-likelihoods that differ by less are the same fit


def survey(rows: int, items: int, count: int) -> Array:
    random = np.random.default_rng(1)
    chances = random.uniform(0.1, 0.9, (count, items))
    return np.array(random.random((rows, items)) < chances[random.integers(count, size=rows)], dtype=float)


def latent_classes(setup: Setup, source: str | int, count: int) -> list[str]:
    cells = load(named(source)[0])[0] if isinstance(source, str) else survey(setup.rows(source), 12, count)
    request = Request(f"{FIT}?components={count}", setup.file(shapes.csv(cells)), CSV)
    with service.fitd(setup) as fitd:
        ours, reply = request.best_and_answer(fitd)
    likelihoods = [UNMEASURED]

    def run() -> float:
        seconds, likelihoods[0] = map(float, output_of("Rscript", PEERS / "flexmix_classes.R", request.body,
                                                       count).split())
        return seconds

    theirs = timing.best(run) if setup.with_peers else UNMEASURED
    worse = reply["log_likelihood"] < likelihoods[0] - SAME
    return [duration(ours), duration(theirs), figure(reply["log_likelihood"], ",.2f"), figure(likelihoods[0], ",.2f"),
            *report.at_least(theirs / ours, 10, "likelihood" if worse else "")]


def student_step(setup: Setup, rows: int, columns: int, count: int, covariance: str) -> list[str]:
    cells = data.groups(setup.rows(rows), columns, count).cells
    heavy, normal = (fitd_step(setup, cells, cells[:count], covariance, tails)[0] for tails in ("heavy", "normal"))
    return [duration(heavy), duration(normal), *report.at_most(heavy / normal, 1.5)]


def tables(setup: Setup) -> list[Table]:
    return [
        Table("Latent classes",
              "Columns of 0 and 1, with the count given. flexmix makes three starts. fitd's log-likelihood must be no "
              "lower.", ["fitd", "flexmix", "fitd's log-likelihood", "flexmix's", *report.VERDICT],
              [Row("votes, 232 × 16, k=3", partial(latent_classes, setup, "votes", 3)),
               *(Row(f"survey, {rows:,} × 12, k=4", partial(latent_classes, setup, rows, 4))
                 for rows in (2_000, 50_000))]),
        Table("One EM step with Student's t", "From the same start.", ["t", "Gaussian", *report.VERDICT],
              [Row(f"t, {covariance}, {rows:,} × {columns}, k={count}",
                   partial(student_step, setup, rows, columns, count, covariance))
               for covariance in ("full", "diag") for rows, columns, count in ((1_000_000, 2, 4), (100_000, 16, 16))]),
    ]
