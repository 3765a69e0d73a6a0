"""An RVM with no options on public tables, beside a tuned SVM, a Gaussian process and gradient boosting."""
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from statistics import geometric_mean
from typing import Any

import numpy as np

from bench import report, service
from bench.client import RVM_FIT, RVM_PREDICT, json_request
from bench.context import CORES, Setup
from bench.peers import sklearn_predictors as peers
from bench.peers.sklearn_predictors import Predicted
from bench.public_tables import CLASSIFICATIONS, FOLDS, REGRESSIONS, Source
from bench.report import UNMEASURED, Row, Table, duration, figure

PEERS = [peers.svm, peers.gaussian_process, peers.boosting]
NAMES = ["fitd", "SVM", "Gaussian process", "boosting"]
SPEED_TARGET = 20

Method = Callable[[Any, Any, Any], tuple[Predicted, float]]  # training inputs, their target, test inputs; and seconds


@dataclass(frozen=True)
class Score:
    loss: float = UNMEASURED  # the RMSE or the log-loss
    coverage: float = UNMEASURED
    seconds: float = UNMEASURED  # of the last fold, by when all is warm


def as_columns(frame: Any) -> dict[str, list[object]]:
    return {name: frame[name].tolist() for name in frame}


def by_fitd(setup: Setup, fitd: service.Service, inputs: Any, target: Any, test: Any) -> tuple[Predicted, float]:
    fitting, fit = json_request(setup, RVM_FIT, data=as_columns(inputs), target=target.tolist()).timed_answer(fitd)
    predicting, reply = json_request(setup, RVM_PREDICT, model=fit["model"], data=as_columns(test)).timed_answer(fitd)
    members = ["probabilities"] if "probabilities" in reply else ["mean", "lower", "upper"]
    return Predicted(*(np.array(reply[member]) for member in members)), fitting + predicting


def by_peer(peer: Callable[..., Predicted], classes: bool, inputs: Any, target: Any,
            test: Any) -> tuple[Predicted, float]:
    began = time.perf_counter()
    training, encoded = peers.encode(inputs, test)
    return peer(training, target, encoded, classes, CORES), time.perf_counter() - began


def cross_validate(inputs: Any, target: Any, classes: bool, method: Method) -> Score:
    losses, covered, seconds = [], [], UNMEASURED
    for fold in range(FOLDS):
        held = np.arange(len(target)) % FOLDS == fold
        predicted, seconds = method(inputs[~held], target[~held], inputs[held])
        truth = target[held]
        if classes:
            places = np.searchsorted(np.unique(target[~held]), truth)
            losses += list(-np.log(predicted.values[np.arange(len(truth)), places]))
        else:
            losses += list((predicted.values - truth) ** 2)
        if predicted.lower is not None:
            covered += list((predicted.lower <= truth) & (truth <= predicted.upper))
    return Score(float(np.mean(losses)) ** (1 if classes else 0.5), float(np.mean(covered or UNMEASURED)), seconds)


@cache
def scores(setup: Setup, source: Source) -> list[Score]:
    """In the order of NAMES."""
    inputs, target = source.load()
    classes = source in CLASSIFICATIONS
    judge = partial(cross_validate, inputs, target.to_numpy(), classes)
    with service.fitd(setup) as fitd:
        ours = judge(partial(by_fitd, setup, fitd))
    return [ours, *(judge(partial(by_peer, peer, classes)) if setup.with_peers else Score() for peer in PEERS)]


def table_cells(setup: Setup, source: Source) -> list[str]:
    found = scores(setup, source)
    coverage = [] if source in CLASSIFICATIONS else [figure(found[each].coverage, ".1%") for each in (0, 2)]
    return [*(figure(each.loss, ",.0f" if each.loss >= 100 else "#.3g") for each in found), *coverage,
            *(duration(each.seconds) for each in found)]


def mean_ratios(setup: Setup, sources: list[Source], member: str) -> list[float]:
    """Each method's figure over the SVM's."""
    found = [[getattr(each, member) for each in scores(setup, source)] for source in sources]
    return [geometric_mean(figures[method] / figures[1] for figures in found) for method in range(len(NAMES))]


def loss_cells(setup: Setup, sources: list[Source], target: float) -> list[str]:
    ratios = mean_ratios(setup, sources, "loss")
    return [*(figure(ratio, ".3f") for ratio in [*ratios[2:], ratios[0]]), *report.at_most(ratios[0], target)[1:]]


def speed_cells(setup: Setup, sources: list[Source]) -> list[str]:
    ratios = mean_ratios(setup, sources, "seconds")
    return [*(report.times(1 / ratio) for ratio in ratios[2:]), *report.at_least(1 / ratios[0], SPEED_TARGET)]


def rows_of(setup: Setup, sources: list[Source]) -> list[Row]:
    return [Row(source.name + " †" * source.set_aside, partial(table_cells, setup, source)) for source in sources]


def summary_rows(setup: Setup, name: str, sources: list[Source], target: float) -> list[Row]:
    return [Row(f"{name}, all tables", partial(loss_cells, setup, sources, target)),
            Row(f"{name}, tables set aside", partial(loss_cells, setup, [s for s in sources if s.set_aside], target))]


def tables(setup: Setup) -> list[Table]:
    times = [f"{name}'s time" for name in NAMES]
    return [
        Table("Predicting numbers on public tables",
              "Five-fold RMSE, with rows dealt in turn and at most 1,000 of them. fitd gets the table as it is, and "
              "scikit-learn gets it filled, standardised and one-hot. The SVM is tuned on a 5 × 5 grid, and the "
              "Gaussian process has one length scale. Coverage is of the 95% interval, and a time is one fold's fit "
              "and prediction. † marks tables that were set aside until fitd's method was final.",
              [*NAMES, "fitd's coverage", "the process's", *times], rows_of(setup, REGRESSIONS)),
        Table("Predicting classes on public tables", "Five-fold log-loss, likewise. The SVM has Platt's scaling.",
              [*NAMES, *times], rows_of(setup, CLASSIFICATIONS)),
        Table("Predictions beside a tuned SVM", "Geometric means over those tables, as ratios to the SVM's figure.",
              [*NAMES[2:], "fitd", *report.VERDICT[1:]],
              [*summary_rows(setup, "RMSE", REGRESSIONS, 0.9), *summary_rows(setup, "log-loss", CLASSIFICATIONS, 0.97),
               Row("speed", partial(speed_cells, setup, REGRESSIONS + CLASSIFICATIONS))]),
    ]
