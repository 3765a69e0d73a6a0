"""A mixture's reports: the bootstrap beside mclust's and against simulated truth, and what a profile costs."""
from functools import partial
from typing import Any

import numpy as np

from bench import data, report, service, shapes
from bench.client import CSV, FIT, Request, json_request
from bench.context import PEERS, Setup, output_of
from bench.data import Array
from bench.labelled_tables import load, named
from bench.report import UNMEASURED, Row, Table, duration, figure, times, verdict

REPLICATES = 999
SIMULATED_TABLES, SIMULATED_ROWS, SIMULATED_REPLICATES = 400, 300, 39
WEIGHTS, MEANS, DEVIATIONS = np.array([0.35, 0.65]), np.array([[0, 0], [4, 2]]), np.array([1, 1.5])
KINDS: dict[str, dict[str, object]] = {"automatic": {}, "full": {"covariance": "full"}}


def beside_mclust(setup: Setup, name: str, components: int) -> list[str]:
    cells = (np.loadtxt("examples/data/faithful.csv", delimiter=",", skiprows=1) if name == "Old Faithful" else
             load(named(name)[0])[0])
    request = Request(f"{FIT}?covariance=full&components={components}&bootstrap={REPLICATES}",
                      setup.file(shapes.csv(cells)), CSV)
    with service.fitd(setup) as fitd:
        seconds, reply = request.best_and_answer(fitd)
    errors = np.concatenate([reply["uncertainty"]["weights_se"], *reply["uncertainty"]["means_se"]])
    theirs = np.full(2 + len(errors), UNMEASURED)
    if setup.with_peers:
        theirs[:] = output_of("Rscript", PEERS / "mclust_bootstrap.R", request.body, components, REPLICATES).split()
    ratios = errors / theirs[2:]
    return [duration(seconds), duration(theirs[0]), duration(theirs[1]),
            f"{figure(ratios.min(), '.2f')} to {figure(ratios.max(), '.2f')}", times(theirs[0] / seconds),
            *report.at_least((theirs[0] + theirs[1]) / seconds, 20)]


def profile_cost(setup: Setup, rows: int, columns: int, kind: str) -> list[str]:
    body = setup.file(shapes.csv(data.groups(setup.rows(rows), columns, 5, kind).cells))
    with service.fitd(setup) as fitd:
        plain, profiled = (Request(f"{FIT}?components=5&include={include}", body, CSV).best(fitd)
                           for include in ("", "profile"))
    return [duration(plain), duration(profiled), *report.at_most(profiled / plain, 1.2)]


def two_groups(draw: np.random.Generator) -> Array:
    labels = (draw.random(SIMULATED_ROWS) < WEIGHTS[1]).astype(int)
    return np.array(MEANS[labels] + DEVIATIONS[labels, None] * draw.normal(size=(SIMULATED_ROWS, 2)))


def share_covered(intervals: Any, truth: Any) -> float:
    ends = np.array(intervals)
    return float(((ends[..., 0] <= truth) & (truth <= ends[..., 1])).mean())


def simulate(setup: Setup, options: dict[str, object]) -> list[str]:
    draw = np.random.default_rng(1)
    truths = {"weights": WEIGHTS, "means": MEANS, "covariances": DEVIATIONS[:, None, None] ** 2 * np.eye(2)}
    with service.fitd(setup) as fitd:
        def fit(cells: Array, seed: int) -> Any:
            return json_request(setup, FIT, data=cells, components=2, bootstrap=SIMULATED_REPLICATES, seed=seed,
                                include=[], **options).answer(fitd)

        found = [fit(two_groups(draw), seed)["uncertainty"] for seed in range(SIMULATED_TABLES)]
        tests = [fit(draw.normal(size=(SIMULATED_ROWS, 2)), seed)["count_test"] for seed in range(SIMULATED_TABLES)]
    covered = [share_covered([each[f"{name}_interval"] for each in found], truth) for name, truth in truths.items()]
    rejected = float(np.mean([test["p_value"] <= 0.05 for test in tests]))
    return [*(figure(share, ".1%") for share in [*covered, rejected]),
            verdict(all(0.92 <= share <= 0.97 for share in covered) and 0.03 <= rejected <= 0.07)]


def tables(setup: Setup) -> list[Table]:
    return [Table(f"A bootstrap of {REPLICATES} replicates",
                  "One request to fitd does the work of both functions, and a fresh search of each resample as well. "
                  "The target is against their sum. mclustBootstrapLRT's time is that of the same one test. "
                  "Errors are those of the weights and means.",
                  ["fitd", "MclustBootstrap", "mclustBootstrapLRT", "fitd's errors over mclust's",
                   "against MclustBootstrap alone", *report.VERDICT],
                  [Row(name, partial(beside_mclust, setup, name, count))
                   for name, count in (("Old Faithful", 2), ("diabetes", 3))]),
            Table("What a profile adds to a fit", "Five groups, from CSV, with no per-row results.",
                  ["without", "with", *report.VERDICT],
                  [Row(f"profile, {kind}, {rows:,} × {columns}", partial(profile_cost, setup, rows, columns, kind))
                   for rows, columns in ((1_000_000, 8), (100_000, 32)) for kind in data.EXTREMES]),
            Table("The bootstrap in simulation",
                  f"{SIMULATED_TABLES} tables of {SIMULATED_ROWS} × 2 with two overlapping groups, as many with one "
                  f"group, at {SIMULATED_REPLICATES} replicates each. 95% intervals should cover 92 to 97%, and a test "
                  "at 5% should reject 3 to 7%.",
                  ["weights covered", "means", "covariances", "one group rejected", ""],
                  [Row(f"simulation, {name}", partial(simulate, setup, options)) for name, options in KINDS.items()])]
