"""RVM regression with a given width: beside dlib and kernlab, and on large tables."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np

from bench import data, report, scaling, service, timing
from bench.client import RVM_FIT, RVM_PREDICT, Request, json_request
from bench.context import PEERS, Setup, output_of
from bench.data import Regression
from bench.report import UNMEASURED, Row, Table, duration, figure

TEST_ROWS, TEST_SEED = 5_000, 2
SEED_STEP = 100  # between training draws, so that none has the test rows' seed
ERROR_ALLOWED = 1.1  # of each peer's
MEMORY_ALLOWED = 2e9


@dataclass(frozen=True)
class Problem:
    name: str
    draw: Callable[[int, int], Regression]
    gamma: float
    draws: int  # of the training rows, beside dlib. One draw's error is much a matter of luck, but its fits take time

    def training(self, rows: int, index: int) -> Regression:
        return self.draw(rows, data.SEED + SEED_STEP * index)

    def test(self) -> Regression:
        return self.draw(TEST_ROWS, TEST_SEED)


PROBLEMS = [Problem("sinc", data.sinc, 0.111, 20), Problem("Friedman 1", data.friedman, 1, 1)]


@dataclass(frozen=True)
class Fitted:
    """The time for the first draw, and each draw's vectors and error."""
    seconds: float = UNMEASURED
    vectors: Sequence[float] = (UNMEASURED,)
    errors: Sequence[float] = (UNMEASURED,)

    def quality(self) -> str:
        draws = f", {len(self.errors)} draws" if self.errors[1:] else ""
        return f"{figure(fmean(self.errors), '#.3g')} ({figure(fmean(self.vectors), '.0f')}){draws}"

    def worse_than(self, peer: "Fitted") -> bool:
        """Judged on the draws that the peer fitted."""
        return fmean(self.errors[:len(peer.errors)]) > ERROR_ALLOWED * fmean(peer.errors)


def fit_request(setup: Setup, problem: Problem, rows: int, index: int = 0) -> Request:
    training = problem.training(rows, index)
    return json_request(setup, RVM_FIT, data=training.inputs, target=training.target, gamma=problem.gamma)


def by_fitd(setup: Setup, problem: Problem, rows: int, draws: int = 1) -> tuple[scaling.Cost, Fitted]:
    (cost,), test = scaling.costs(setup, [fit_request(setup, problem, rows)]), problem.test()
    vectors, errors = [], []
    with service.fitd(setup) as fitd:
        for index in range(draws):
            model = fit_request(setup, problem, rows, index).answer(fitd)["model"]
            mean = json_request(setup, RVM_PREDICT, model=model, data=test.inputs).answer(fitd)["mean"]
            vectors.append(len(model["vectors"]))
            errors.append(float(np.sqrt(np.mean((mean - test.truth) ** 2))))
    return cost, Fitted(cost.seconds, vectors, errors)


def by_peer(setup: Setup, problem: Problem, rows: int, draws: int, *program: object) -> Fitted:
    if not setup.with_peers:
        return Fitted()
    test = problem.test()
    test_file = setup.file(np.column_stack([test.inputs, test.truth]).tobytes(), "test")
    vectors, errors = [UNMEASURED] * draws, [UNMEASURED] * draws

    def run(index: int = 0) -> float:
        training = problem.training(rows, index)
        file = setup.file(np.column_stack([training.inputs, training.target]).tobytes(), "training")
        output = output_of(*program, problem.gamma, test.inputs.shape[1], file, test_file)
        seconds, vectors[index], errors[index] = map(float, output.split())
        return seconds

    seconds = timing.best(run)
    for index in range(1, draws):
        run(index)
    return Fitted(seconds, vectors, errors)


def beside_peers(setup: Setup, problem: Problem) -> list[str]:
    rows = setup.rows(2_000)
    _, ours = by_fitd(setup, problem, rows, problem.draws)
    dlib = by_peer(setup, problem, rows, problem.draws, setup.program("dlib_rvm"))
    kernlab = by_peer(setup, problem, rows, 1, "Rscript", PEERS / "kernlab_rvm.R")  # over ten seconds for each
    worse = ours.worse_than(dlib) or ours.worse_than(kernlab)
    return [*(duration(each.seconds) for each in (ours, dlib, kernlab)),
            *(each.quality() for each in (ours, dlib, kernlab)),
            *report.at_least(min(dlib.seconds, kernlab.seconds) / ours.seconds, 25, "error" if worse else "")]


def grow(setup: Setup, problem: Problem) -> list[str]:
    small_cost, small = by_fitd(setup, problem, setup.rows(10_000))
    large_cost, large = by_fitd(setup, problem, setup.rows(10_000) * 10)
    no_better = large.errors[0] >= small.errors[0]
    shortfall = "error" if no_better else "memory" if large_cost.memory > MEMORY_ALLOWED else ""
    return [small.quality(), large.quality(), *scaling.cells(small_cost, large_cost, shortfall)]


def tables(setup: Setup) -> list[Table]:
    return [
        Table("Relevance vector machines",
              "An error is the RMS on noise-free test rows, with the number of vectors in brackets. Where a count of "
              "draws follows, both are means over that many training tables; slow fits get only the first. The ratio "
              "is to the faster peer. fitd's error may be at most a tenth above each peer's, on that peer's draws.",
              ["fitd", "dlib", "kernlab", "fitd's error", "dlib's", "kernlab's", *report.VERDICT],
              [Row(f"{problem.name}, γ {problem.gamma}, 2,000 rows", partial(beside_peers, setup, problem))
               for problem in PROBLEMS]),
        Table("Relevance vector machines on large tables",
              f"The larger fit must have the lower error, and take under 2 GB. {scaling.LEGEND}",
              ["error", "ten times the size", *scaling.HEADS],
              [Row(f"{problem.name}, 10,000 to 100,000 rows", partial(grow, setup, problem)) for problem in PROBLEMS]),
    ]
