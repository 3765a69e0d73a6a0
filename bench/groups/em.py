"""One EM step, beside scikit-learn and Armadillo, and with missing cells."""
from collections.abc import Callable
from functools import partial

import numpy as np

from bench import data, machine, report, service, timing
from bench.client import FIT, Request, json_request
from bench.context import Failure, Setup, output_of
from bench.data import Array
from bench.report import UNMEASURED, Row, Table, duration

# Rows, columns, components, and the target.
SHAPES = [(1_000_000, 2, 4, 15), (200_000, 8, 8, 15), (100_000, 16, 16, 15), (50_000, 64, 10, 6), (20_000, 128, 8, 6)]
# Few, since a wide mixture soon overfits, and fitd then skips the rows in which a component has no share.
MOST_STEPS = 9
PEER_SECONDS = 1.5


def fitd_step(setup: Setup, cells: Array, means: Array, covariance: str,
              tails: str = "normal") -> tuple[float, list[float]]:
    """The seconds for a step, and the log-likelihood for each row after 0, 1, 2… steps."""
    count, columns = means.shape
    member, unit = ("covariances", np.eye(columns)) if covariance == "full" else ("variances", np.ones(columns))
    body = json_request(setup, FIT, data=cells, init={"means": means, member: [unit] * count}, covariance=covariance,
                        tails=tails, accelerate=False, tolerance=0, include=[]).body
    one, many = (Request(f"{FIT}?max_iterations={steps}", body) for steps in (1, MOST_STEPS))
    with service.fitd(setup) as fitd:
        history = many.answer(fitd)["log_likelihood_history"]
        if len(history) != MOST_STEPS + 1:
            raise Failure(f"fitd ran {len(history) - 1} steps of {MOST_STEPS}")
        seconds = (many.best_stage(fitd, "fit") - one.best_stage(fitd, "fit")) / (MOST_STEPS - 1)
    return seconds, [total / len(cells) for total in history]


def peer_step(seconds_for: Callable[[int], float]) -> float:
    """A slow peer takes fewer steps, to keep the run short."""
    one = timing.best(lambda: seconds_for(1))
    steps = min(MOST_STEPS, 2 + int(PEER_SECONDS / one))
    return (timing.best(lambda: seconds_for(steps)) - one) / (steps - 1)


def check_same_work(peer: str, theirs: float, ours: float) -> None:
    if abs(theirs - ours) > 1e-7 * abs(ours):
        raise Failure(f"the same steps took {peer} to a log-likelihood of {theirs} for each row, and fitd to {ours}")


def sklearn_step(cells: Array, means: Array, covariance: str, history: list[float]) -> float:
    from bench.peers.sklearn_em import run_steps  # slow to load, and most runs of one group do without it

    def run(steps: int) -> None:
        check_same_work("scikit-learn", run_steps(cells, means, covariance, steps), history[steps - 1])

    return peer_step(lambda steps: timing.seconds_for(lambda: run(steps)))


def armadillo_step(setup: Setup, cells: Array, means: Array, covariance: str, history: list[float]) -> float:
    files = setup.file(cells.tobytes(), "cells"), setup.file(means.tobytes(), "means")

    def seconds_for(steps: int) -> float:
        # OpenMP has every core, so threads of the BLAS would only be in its way.
        seconds, reached = map(float, output_of(setup.program("armadillo_em"), covariance, cells.shape[1], steps,
                                                *files, OPENBLAS_NUM_THREADS="1").split())
        check_same_work("Armadillo", reached, history[steps])
        return seconds

    return peer_step(seconds_for)


def operations(columns: int, covariance: str) -> int:
    """For one row and component, in a pass that skips nothing; the exponential is not counted.

    Full: a triangular solve and a triangle of sums, d(d + 1) each, then 6d to centre, square, weigh and add.
    Diagonal: 4d for the distance and 5d for the sums."""
    return 2 * columns * (columns + 1) + 6 * columns if covariance == "full" else 9 * columns


def beside_peers(setup: Setup, rows: int, columns: int, count: int, target: int, covariance: str) -> list[str]:
    cells = data.groups(setup.rows(rows, least=10 * columns * count), columns, count).cells
    # Drawn towards the centre, or wide rows would start so far apart that no row was shared.
    means = cells.mean(axis=0) + (cells[:count] - cells.mean(axis=0)) / np.sqrt(columns)
    peak = machine.peak(setup)
    ours, history = fitd_step(setup, cells, means, covariance)
    sklearn = sklearn_step(cells, means, covariance, history) if setup.with_peers else UNMEASURED
    armadillo = armadillo_step(setup, cells, means, covariance, history) if setup.with_peers else UNMEASURED
    arithmetic = len(cells) * count * operations(columns, covariance) / ours / peak.operations
    return [duration(ours), duration(sklearn), duration(armadillo),
            f"{arithmetic:.0%} of {peak.operations / 1e9:.0f} GFLOP/s",
            f"{cells.nbytes / ours / peak.bytes_read:.0%} of {peak.bytes_read / 1e9:.0f} GB/s",
            *report.at_least(min(sklearn, armadillo) / ours, target)]


def with_missing_cells(setup: Setup, covariance: str) -> list[str]:
    cells = data.groups(setup.rows(100_000), 10, 5).cells
    complete, _ = fitd_step(setup, cells, cells[:5], covariance)
    missing, _ = fitd_step(setup, data.with_missing(cells), cells[:5], covariance)
    return [duration(missing), duration(complete), *report.at_most(missing / complete, 5)]


def tables(setup: Setup) -> list[Table]:
    return [
        Table("One EM step",
              "Overlapping groups, from the same start, checked to reach the same likelihood. The ratio is to the "
              "faster peer. Arithmetic and bandwidth are fitd's shares of the machine's measured peaks.",
              ["fitd", "scikit-learn", "Armadillo", "arithmetic", "bandwidth", *report.VERDICT],
              [Row(f"{covariance}, {rows:,} × {columns}, k={count}",
                   partial(beside_peers, setup, rows, columns, count, target, covariance))
               for covariance in ("full", "diag") for rows, columns, count, target in SHAPES]),
        Table("One EM step with missing cells", "A tenth of the cells are missing, at random.",
              ["missing", "complete", *report.VERDICT],
              [Row(f"missing, {covariance}, 100,000 × 10, k=5", partial(with_missing_cells, setup, covariance))
               for covariance in ("full", "diag")]),
    ]
