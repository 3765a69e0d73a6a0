"""Whole large requests, beside scikit-learn behind FastAPI and orjson."""
from dataclasses import replace
from functools import partial

from bench import data, report, service, shapes
from bench.client import FIT, NPY, NPZ, PREDICT, Request, json_request
from bench.context import Setup
from bench.report import UNMEASURED, Row, Table, duration, figure

# Rows, columns and components.
SHAPES = {"tall": (400_000, 3, 5), "wide": (40_000, 24, 6)}
# Log-likelihoods that differ by less than this for each row are the same optimum.
SAME = 1e-7


def fit_request(setup: Setup, shape: str, kind: str) -> Request:
    rows, columns, count = SHAPES[shape]
    return json_request(setup, FIT, components=count, data=data.groups(setup.rows(rows), columns, count, kind).cells)


def compare(setup: Setup, request: Request, target: int) -> list[str]:
    with service.fitd(setup) as fitd:
        ours, reply = request.best_and_answer(fitd)
    theirs, their_likelihood = UNMEASURED, UNMEASURED
    if setup.with_peers:
        with service.scikit_learn() as peer:
            theirs, their_reply = request.best_and_answer(peer)
        their_likelihood = their_reply["log_likelihood"]
    worse = reply["log_likelihood"] < their_likelihood - SAME * len(reply["labels"])
    return [duration(ours), duration(theirs), figure(reply["log_likelihood"], ",.1f"), figure(their_likelihood, ",.1f"),
            *report.at_least(theirs / ours, target, "likelihood" if worse else "")]


def fit(setup: Setup, shape: str, kind: str) -> list[str]:
    return compare(setup, fit_request(setup, shape, kind), 10)


def fit_arrays(setup: Setup, shape: str, kind: str) -> list[str]:
    rows, columns, count = SHAPES[shape]
    body = setup.file(shapes.npy(data.groups(setup.rows(rows), columns, count, kind).cells), "arrays")
    request = Request(f"{FIT}?components={count}", body, NPY, NPZ)
    with service.fitd(setup) as fitd:
        ours = request.best(fitd)
    as_arrays, as_json = UNMEASURED, UNMEASURED
    if setup.with_peers:
        with service.scikit_learn() as peer:
            as_arrays = replace(request, path=f"/arrays{request.path}").best(peer)
            as_json = fit_request(setup, shape, kind).best(peer)
    return [duration(ours), duration(as_arrays), duration(as_json), report.times(as_json / ours),
            *report.at_least(as_arrays / ours, 25)]


def predict(setup: Setup) -> list[str]:
    cells = data.groups(setup.rows(1_000_000), 3, 5).cells
    with service.fitd(setup) as fitd:
        model = json_request(setup, FIT, components=5, data=cells[:10_000]).answer(fitd)["model"]
    return compare(setup, json_request(setup, PREDICT, model=model, data=cells), 5)


def tables(setup: Setup) -> list[Table]:
    fits = [Row(f"fit, {shape}, {kind}, {rows:,} × {columns}, k={count}", partial(fit, setup, shape, kind))
            for shape, (rows, columns, count) in SHAPES.items() for kind in data.APART]
    return [Table("Whole requests",
                  "JSON in and out, with labels and responsibilities. Both sides are given the count and otherwise "
                  "keep their defaults. fitd's log-likelihood must be no lower.",
                  ["fitd", "scikit-learn", "fitd's log-likelihood", "scikit-learn's", *report.VERDICT],
                  [*fits, Row("predict, 1,000,000 × 3, k=5", partial(predict, setup))]),
            Table("Whole requests as arrays",
                  "The same fits, with `.npy` in and `.npz` out. The target is against the scikit-learn service when "
                  "it takes and gives arrays too.",
                  ["fitd", "scikit-learn", "scikit-learn, as JSON", "ratio to that", *report.VERDICT],
                  [Row(f"arrays, {shape}, {kind}", partial(fit_arrays, setup, shape, kind))
                   for shape in SHAPES for kind in data.APART])]
