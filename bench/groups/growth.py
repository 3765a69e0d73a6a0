"""The work that has no peer, each at two sizes, so that none of it is left slow or grows faster than its table."""
from collections.abc import Callable
from functools import partial

import numpy as np

from bench import data, scaling, service
from bench.client import FIT, PREDICT, RVM_FIT, RVM_PREDICT, Request, json_request
from bench.context import Setup
from bench.report import Row, Table

Maker = Callable[[Setup, int], Request]

STRUCTURES = "EII VII EEI VEI EVI VVI EEE VEE EVE VVE EEV VEV EVV VVV".split()
COLUMNS, COUNT = 6, 4


def fit(setup: Setup, rows: int, **options: object) -> Request:
    return json_request(setup, FIT, data=data.groups(rows, COLUMNS, COUNT).cells, components=COUNT, **options)


def no_options(setup: Setup, rows: int, kind: str) -> Request:
    return json_request(setup, FIT, data=data.groups(rows, 4, COUNT, kind).cells)


def missing_cells(setup: Setup, rows: int) -> Request:
    return json_request(setup, FIT, data=data.with_missing(data.groups(rows, COLUMNS, COUNT).cells), components=COUNT)


def weights(setup: Setup, rows: int) -> Request:
    return fit(setup, rows, row_weights=np.random.default_rng(data.SEED).uniform(0.5, 3, rows))


def known_labels(setup: Setup, rows: int) -> Request:
    labels = data.groups(rows, COLUMNS, COUNT).labels.astype(float)
    return fit(setup, rows, known_labels=data.with_missing(labels, 0.95))


def many_components(setup: Setup, rows: int) -> Request:
    cells = data.groups(rows, 8, 256, "separated").cells
    return json_request(setup, FIT, data=cells, components=256, include=["labels"])


def many_columns(setup: Setup, rows: int) -> Request:
    cells = data.groups(rows, 1_000, COUNT, "separated").cells
    return json_request(setup, FIT, data=cells, components=COUNT, covariance="diag")


def model_from(setup: Setup, request: Request) -> object:
    with service.fitd(setup) as fitd:
        return request.answer(fitd)["model"]


def imputation(setup: Setup, rows: int) -> Request:
    cells = data.with_missing(data.groups(rows, COLUMNS, COUNT).cells)
    return json_request(setup, PREDICT, model=model_from(setup, fit(setup, 2_000)), data=cells, include=["imputed"])


def sampling(setup: Setup, rows: int) -> Request:
    return json_request(setup, "/v1/gmm/sample", model=model_from(setup, fit(setup, 2_000)), rows=rows)


def rvm_classes(setup: Setup, rows: int, classes: int) -> Request:
    groups = data.groups(rows, 4, 6)
    return json_request(setup, RVM_FIT, data=groups.cells, target=groups.labels % classes, task="classification",
                        gamma=0.1)


def rvm_regression(setup: Setup, rows: int, gamma: object) -> Request:
    problem = data.friedman(rows)
    return json_request(setup, RVM_FIT, data=problem.inputs, target=problem.target, gamma=gamma)


def rvm_prediction(setup: Setup, rows: int) -> Request:
    model = model_from(setup, rvm_regression(setup, 2_000, gamma=1))
    return json_request(setup, RVM_PREDICT, model=model, data=data.friedman(rows, seed=2).inputs)


# The name, the smaller number of rows, and what makes the request.
CASES: list[tuple[str, int, Maker]] = [
    *((f"no options, {kind}, 4 columns", 100_000, partial(no_options, kind=kind)) for kind in data.EXTREMES),
    *((f"structure {code}", 20_000, partial(fit, covariance=code)) for code in STRUCTURES),
    ("missing cells", 20_000, missing_cells),
    ("weights", 20_000, weights),
    ("known labels", 20_000, known_labels),
    ("256 components, 8 columns", 10_000, many_components),
    ("1,000 diagonal columns", 1_000, many_columns),
    ("imputation", 100_000, imputation),
    ("sampling", 100_000, sampling),
    ("RVM, two classes", 2_000, partial(rvm_classes, classes=2)),
    ("RVM, three classes", 2_000, partial(rvm_classes, classes=3)),
    ("RVM, width search", 2_000, partial(rvm_regression, gamma="auto")),
    ("RVM, a width for each column", 2_000, partial(rvm_regression, gamma="per_column")),
    ("RVM, prediction", 100_000, rvm_prediction),
]


def grow(setup: Setup, rows: int, make: Maker) -> list[str]:
    small, large = scaling.costs(setup, (make(setup, setup.rows(rows) * factor) for factor in (1, 10)))
    return [f"{rows:,}", *scaling.cells(small, large)]


def tables(setup: Setup) -> list[Table]:
    return [Table("Work without a peer, at ten times the rows",
                  f"Whole requests. Unless the row says otherwise, a mixture has {COUNT} overlapping groups in "
                  f"{COLUMNS} columns and is given the count. {scaling.LEGEND}",
                  ["rows", *scaling.HEADS],
                  [Row(name, partial(grow, setup, rows, make)) for name, rows, make in CASES])]
