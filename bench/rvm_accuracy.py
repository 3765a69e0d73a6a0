#!/usr/bin/env python3
"""The benchmarks of Tipping (2001), run against a fitd on this machine. Prints the table in docs/rvm.md.

usage: rvm_accuracy.py PORT [REPEATS]

Boston and Pima come from R's MASS package, so Rscript must be installed.
"""
import csv
import json
import math
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

Row = list[float]
DATA = Path(__file__).resolve().parent.parent / "examples" / "data"
TEST_ROWS = 1000


@dataclass(frozen=True)
class Table:
    inputs: list[Row]
    targets: list[float]

    def rows(self, indexes: list[int]) -> "Table":
        return Table([self.inputs[i] for i in indexes], [self.targets[i] for i in indexes])


Split = tuple[Table, Table]  # for training and for testing


@dataclass(frozen=True)
class Benchmark:
    name: str
    split: Callable[[random.Random], Split]
    measure: str  # "RMS", "mean square" or "% wrong"
    published: str = ""


def sinc(draw: random.Random) -> Split:
    def on_grid(count: int, noise: float) -> Table:
        xs = [-10 + 20 * i / (count - 1) for i in range(count)]
        return Table([[x] for x in xs], [math.sin(x) / x + draw.gauss(0, noise) for x in xs])
    return on_grid(100, 0.1), on_grid(TEST_ROWS, 0)


def friedman(ranges: list[tuple[float, float]], function: Callable[[Row], float],
             noise: float | None = None) -> Callable[[random.Random], Split]:
    """240 noisy rows and noise-free test rows. By default the noise is a third of the signal's spread."""
    def split(draw: random.Random) -> Split:
        inputs = [[draw.uniform(*limits) for limits in ranges] for _ in range(240 + TEST_ROWS)]
        exact = [function(row) for row in inputs]
        sd = noise or statistics.pstdev(exact) / 3
        return Table(inputs[:240], [y + draw.gauss(0, sd) for y in exact[:240]]), Table(inputs[240:], exact[240:])
    return split


def friedman_1(x: Row) -> float:
    return 10 * math.sin(math.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]


def reactance(x: Row) -> float:
    return x[1] * x[2] - 1 / (x[1] * x[3])


def parse(text: str) -> Table:
    """CSV with a header, whose last column is the target."""
    rows = [[float(cell) for cell in line] for line in list(csv.reader(text.splitlines()))[1:]]
    return Table([row[:-1] for row in rows], [row[-1] for row in rows])


def from_r(expression: str) -> Table:
    script = f"write.csv({expression}, row.names = FALSE)"
    return parse(subprocess.run(["Rscript", "-e", script], check=True, capture_output=True, text=True).stdout)


def at_random(table: Table, training_rows: int, test: Table | None = None) -> Callable[[random.Random], Split]:
    """Some of a table's rows for training; the others for testing, unless there is a table for that."""
    def split(draw: random.Random) -> Split:
        order = draw.sample(range(len(table.targets)), len(table.targets))
        return table.rows(order[:training_rows]), test or table.rows(order[training_rows:])
    return split


def benchmarks() -> Iterator[Benchmark]:
    circuit = [(0.0, 100.0), (40 * math.pi, 560 * math.pi), (0.0, 1.0), (1.0, 11.0)]
    yield Benchmark("sinc", sinc, "RMS", "0.0326")
    yield Benchmark("Friedman 1", friedman([(0.0, 1.0)] * 10, friedman_1, 1), "mean square", "2.80")
    yield Benchmark("Friedman 2", friedman(circuit, lambda x: math.hypot(x[0], reactance(x))), "mean square", "3505")
    yield Benchmark("Friedman 3", friedman(circuit, lambda x: math.atan2(reactance(x), x[0])), "mean square", "0.0164")
    yield Benchmark("Boston", at_random(from_r("MASS::Boston"), 481), "mean square", "7.46")
    training, test = (from_r(f"transform(MASS::Pima.{part}, type = +(type == 'Yes'))") for part in ("tr", "te"))
    yield Benchmark("Pima", at_random(training, 200, test), "% wrong")
    training, test = (parse((DATA / f"ripley-{part}.csv").read_text()) for part in ("train", "test"))
    yield Benchmark("Ripley", at_random(training, 250, test), "% wrong")


def post(connection: HTTPConnection, route: str, **members: object) -> Any:
    connection.request("POST", f"/v1/rvm/{route}", json.dumps(members), {"Content-Type": "application/json"})
    response = connection.getresponse()
    reply = json.load(response)
    if response.status != 200:
        sys.exit(f"/v1/rvm/{route} answered {response.status}: {reply['detail']}")
    return reply


def trial(connection: HTTPConnection, benchmark: Benchmark, gamma: str, seed: int) -> tuple[float, int]:
    """One fit's test error and its count of vectors."""
    training, test = benchmark.split(random.Random(seed))
    fit = post(connection, "fit", data=training.inputs, target=training.targets, gamma=gamma)
    reply = post(connection, "predict", model=fit["model"], data=test.inputs)
    predicted = reply["predicted_classes" if benchmark.measure == "% wrong" else "mean"]
    square = statistics.fmean((a - b) ** 2 for a, b in zip(predicted, test.targets))
    error = {"RMS": math.sqrt(square), "mean square": square, "% wrong": 100 * square}[benchmark.measure]
    return error, len(fit["relevance_vectors"])


def summary(trials: list[tuple[float, int]]) -> str:
    """The mean error with its standard error, and the mean count of vectors."""
    errors = [error for error, _ in trials]
    mean, spread = statistics.fmean(errors), statistics.stdev(errors) / math.sqrt(len(errors))
    decimals = max(0, 2 - math.floor(math.log10(mean)))
    return f"{mean:.{decimals}f} ± {spread:.{decimals}f} ({statistics.fmean(count for _, count in trials):.0f})"


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    connection = HTTPConnection("127.0.0.1", int(sys.argv[1]))
    repeats = max(2, int(sys.argv[2])) if len(sys.argv) == 3 else 100
    print('| problem | error | Tipping | `"auto"` | `"per_column"` |\n|---|---|---|---|---|')
    for benchmark in list(benchmarks()):
        cells = [summary([trial(connection, benchmark, gamma, seed) for seed in range(repeats)])
                 for gamma in ("auto", "per_column")]
        print("|", " | ".join([benchmark.name, benchmark.measure, benchmark.published, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
