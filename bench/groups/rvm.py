"""RVM regression with a given width: beside dlib and kernlab, and on large tables."""
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench import data, report, scaling, service, timing
from bench.client import RVM_FIT, RVM_PREDICT, Request, json_request
from bench.context import PEERS, Setup, output_of
from bench.data import Regression
from bench.report import UNMEASURED, Row, Table, duration, figure

TEST_ROWS, TEST_SEED = 5_000, 2
ERROR_ALLOWED = 1.1  # of the better peer's
MEMORY_ALLOWED = 2e9


@dataclass(frozen=True)
class Problem:
    name: str
    draw: Callable[[int, int], Regression]
    gamma: float

    def training(self, rows: int) -> Regression:
        return self.draw(rows, data.SEED)

    def test(self) -> Regression:
        return self.draw(TEST_ROWS, TEST_SEED)


PROBLEMS = [Problem("sinc", data.sinc, 0.111), Problem("Friedman 1", data.friedman, 1)]


@dataclass(frozen=True)
class Fitted:
    seconds: float = UNMEASURED
    vectors: float = UNMEASURED
    error: float = UNMEASURED

    def quality(self) -> str:
        return f"{figure(self.error, '#.3g')} ({figure(self.vectors, '.0f')})"


def fit_request(setup: Setup, problem: Problem, rows: int) -> Request:
    training = problem.training(rows)
    return json_request(setup, RVM_FIT, data=training.inputs, target=training.target, gamma=problem.gamma)


def by_fitd(setup: Setup, problem: Problem, rows: int) -> tuple[scaling.Cost, Fitted]:
    request, test = fit_request(setup, problem, rows), problem.test()
    cost = scaling.cost(setup, request)
    with service.fitd(setup) as fitd:
        model = request.answer(fitd)["model"]
        mean = json_request(setup, RVM_PREDICT, model=model, data=test.inputs).answer(fitd)["mean"]
    return cost, Fitted(cost.seconds, len(model["vectors"]), float(np.sqrt(np.mean((mean - test.truth) ** 2))))


def by_peer(setup: Setup, problem: Problem, rows: int, *program: object) -> Fitted:
    if not setup.with_peers:
        return Fitted()
    training, test = problem.training(rows), problem.test()
    files = (setup.file(np.column_stack([training.inputs, training.target]).tobytes(), "training"),
             setup.file(np.column_stack([test.inputs, test.truth]).tobytes(), "test"))
    figures: list[float] = []

    def run() -> float:
        figures[:] = map(float, output_of(*program, problem.gamma, test.inputs.shape[1], *files).split())
        return figures[0]

    return Fitted(timing.best(run), *figures[1:])


def beside_peers(setup: Setup, problem: Problem) -> list[str]:
    rows = setup.rows(2_000)
    _, ours = by_fitd(setup, problem, rows)
    dlib = by_peer(setup, problem, rows, setup.program("dlib_rvm"))
    kernlab = by_peer(setup, problem, rows, "Rscript", PEERS / "kernlab_rvm.R")
    worse = ours.error > ERROR_ALLOWED * min(dlib.error, kernlab.error)
    return [*(duration(each.seconds) for each in (ours, dlib, kernlab)),
            *(each.quality() for each in (ours, dlib, kernlab)),
            *report.at_least(min(dlib.seconds, kernlab.seconds) / ours.seconds, 25, "error" if worse else "")]


def grow(setup: Setup, problem: Problem) -> list[str]:
    small_cost, small = by_fitd(setup, problem, setup.rows(10_000))
    large_cost, large = by_fitd(setup, problem, setup.rows(10_000) * 10)
    shortfall = "error" if large.error >= small.error else "memory" if large_cost.memory > MEMORY_ALLOWED else ""
    return [small.quality(), large.quality(), *scaling.cells(small_cost, large_cost, shortfall)]


def tables(setup: Setup) -> list[Table]:
    return [
        Table("Relevance vector machines",
              "An error is the RMS on noise-free test rows, with the number of vectors in brackets. The ratio is to "
              "the faster peer, and fitd's error may be at most a tenth above the better peer's.",
              ["fitd", "dlib", "kernlab", "fitd's error", "dlib's", "kernlab's", *report.VERDICT],
              [Row(f"{problem.name}, γ {problem.gamma}, 2,000 rows", partial(beside_peers, setup, problem))
               for problem in PROBLEMS]),
        Table("Relevance vector machines on large tables",
              f"The larger fit must have the lower error, and take under 2 GB. {scaling.LEGEND}",
              ["error", "ten times the size", *scaling.HEADS],
              [Row(f"{problem.name}, 10,000 to 100,000 rows", partial(grow, setup, problem)) for problem in PROBLEMS]),
    ]
