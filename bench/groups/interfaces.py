"""The same work over HTTP, at the command line and from Python, to show what each way in adds."""
from functools import partial
from typing import Any

import numpy as np

from bench import data, service, shapes, timing
from bench.client import FORM, JSON, NPY, NPZ, Request
from bench.context import Setup, output_of
from bench.report import Row, Table, duration

COLUMNS, COUNT = 4, 3


def command_seconds(setup: Setup, *words: object) -> float:
    return timing.best_call(lambda: output_of(setup.build / "fitd", *words, "--quiet"))


def python_seconds(setup: Setup, url: str | None, model: str, action: str, cells: data.Array) -> float:
    import fitd
    estimator: Any = fitd.GaussianMixture(url=url) if model == "gmm" else fitd.RVR(url=url)
    inputs, target = (cells, None) if model == "gmm" else (cells[:, :-1], cells[:, -1])
    with setup.fitd_on_path():
        if action == "fit":
            return timing.best_call(lambda: estimator.fit(inputs, target))
        estimator.fit(inputs[:300], None if target is None else target[:300])
        return timing.best_call(lambda: estimator.predict(inputs))


def table_for(model: str, rows: int) -> data.Array:
    """A regression's target comes last."""
    if model == "gmm":
        return data.groups(rows, COLUMNS, COUNT, "separated").cells
    problem = data.friedman(rows)
    return np.column_stack([problem.inputs, problem.target])


def compare(setup: Setup, model: str, action: str, rows: int) -> list[str]:
    cells = table_for(model, setup.rows(rows))
    target = [] if model == "gmm" else ["--target", str(cells.shape[1] - 1)]
    has_rows = (model, action) != ("rvm", "fit")  # that reply has no results for each row
    stored, result = setup.scratch / "model.json", setup.scratch / ("result.npz" if has_rows else "result.json")
    if action == "fit":
        table, flags = setup.file(shapes.npy(cells)), target
        query = f"?target={target[1]}" if target else ""
        request = Request(f"/v1/{model}/fit{query}", table, NPY, NPZ if has_rows else JSON)
    else:
        output_of(setup.build / "fitd", model, "fit", setup.file(shapes.npy(cells[:300])), *target, "-o", stored)
        table, flags = setup.file(shapes.npy(cells[:, :-1].copy() if target else cells)), ["--model", str(stored)]
        request = Request(f"/v1/{model}/predict", table, FORM, NPZ, model=stored)
    with service.fitd(setup) as running:
        seconds = [request.best(running), command_seconds(setup, model, action, table, *flags, "-o", result),
                   *(python_seconds(setup, url, model, action, cells) for url in (running.url(""), None))]
    return [duration(each) for each in seconds]


def tables(setup: Setup) -> list[Table]:
    work = [("gmm", "fit", 200_000), ("gmm", "predict", 1_000_000), ("rvm", "fit", 5_000), ("rvm", "predict", 200_000)]
    return [Table("Each interface",
                  "No options, with `.npy` in and `.npz` out. The command line's time includes starting its process, "
                  "as does Python's on the PATH. Python asks only for the results that the method returns.",
                  ["HTTP", "command line", "Python, by url", "Python, on the PATH"],
                  [Row(f"{model} {action}, {rows:,} rows", partial(compare, setup, model, action, rows))
                   for model, action, most in work for rows in (300, most)])]
