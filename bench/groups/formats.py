"""Reading and writing tables, beside orjson with numpy and beside pandas."""
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench import data, report, service, shapes, timing
from bench.client import CSV, FIT, FORM, JSON, NPY, PREDICT, Request, as_json, json_request
from bench.context import CORES, Failure, Setup
from bench.data import Array
from bench.peers import python_tables as python
from bench.report import UNMEASURED, Row, Table, duration, megabytes

ROWS = 1_000_000
# The cheapest fit, so that a run is mostly reading. Its `read` stage ends with the table as a matrix of doubles.
READ = f"{FIT}?components=1&covariance=diag&include="


@dataclass(frozen=True)
class Shape:
    name: str
    text_of: Callable[[Array], bytes]
    content_type: str
    peer_read: Callable[[bytes], object]
    columns: int = 8
    target: int = 2


SHAPES = [
    Shape("JSON rows", shapes.json_rows, JSON, python.read_rows, columns=4, target=3),
    Shape("JSON rows", shapes.json_rows, JSON, python.read_rows),
    Shape("JSON records", shapes.json_records, JSON, python.read_records),
    Shape("JSON columns", shapes.json_columns, JSON, python.read_columns),
    Shape("JSON Lines", shapes.json_lines, "application/x-ndjson", python.read_lines),
    Shape("CSV", shapes.csv, CSV, python.read_delimited),
    Shape("CSV in a form", shapes.csv, FORM, python.read_delimited),
    Shape("CSV, all quoted", shapes.quoted, CSV, python.read_delimited),
    Shape("tabs", shapes.tabs, CSV, partial(python.read_delimited, separator="\t")),
    Shape("spaces", shapes.spaces, CSV, partial(python.read_delimited, separator=r"\s+")),
    Shape("semicolons, decimal commas", shapes.semicolons, CSV,
          partial(python.read_delimited, separator=";", decimal=",")),
    Shape("CSV in gzip", shapes.packed_csv, CSV, python.read_packed),
]


def beside(setup: Setup, size: int, ours: float, peer_work: Callable[[], object], target: int) -> list[str]:
    theirs = timing.best_call(peer_work) if setup.with_peers else UNMEASURED
    return [megabytes(size), duration(ours), duration(theirs), *report.at_least(theirs / ours, target)]


def time_reading(setup: Setup, cells: Array, file: bytes, content_type: str, threads: int = CORES) -> float:
    request = Request(READ, setup.file(file), content_type)
    with service.fitd(setup, threads) as fitd:
        if abs(request.answer(fitd)["model"]["means"][0] - cells.mean(axis=0, dtype=np.float64)).max() > 1e-9:
            raise Failure("the columns that fitd read have the wrong means")
        return request.best_stage(fitd, "read")


def read(setup: Setup, shape: Shape) -> list[str]:
    cells = data.noise(setup.rows(ROWS), shape.columns)
    text = shape.text_of(cells)
    ours = time_reading(setup, cells, text, shape.content_type)
    return beside(setup, len(text), ours, lambda: shape.peer_read(text), shape.target)


def read_array(setup: Setup, dtype: str, by_columns: bool) -> list[str]:
    cells = data.noise(setup.rows(ROWS), 8).astype(dtype, order="F" if by_columns else "C")
    file = shapes.npy(cells)
    speed = len(file) / 1e9 / time_reading(setup, cells, file, NPY, threads=1)
    copying = len(file) / 1e9 / timing.best_call(lambda: cells.copy(order="K"))
    return [megabytes(len(file)), f"{speed:.2f} GB/s", f"{copying:.2f} GB/s",
            *report.at_least(speed / min(1, copying / 2), 1)]


def write_json(setup: Setup) -> list[str]:
    cells = data.noise(setup.rows(ROWS), 4)
    with service.fitd(setup) as fitd:
        ours = json_request(setup, "/v1/table", data=cells).best_stage(fitd, "write")
    return beside(setup, len(as_json(cells)), ours, lambda: as_json(cells), 1)


def write_csv(setup: Setup) -> list[str]:
    """fitd's time includes working out the results, which pandas is handed."""
    cells = data.groups(setup.rows(ROWS), 3, 4).cells
    with service.fitd(setup) as fitd:
        model = json_request(setup, FIT, components=4, data=cells[:10_000]).answer(fitd)["model"]
        request = Request(PREDICT, json_request(setup, PREDICT, model=model, data=cells).body, accept=CSV)
        _, text = request.fetch(fitd)
        ours = request.best_stage(fitd, "write")
    frame = python.read_delimited(text)
    return beside(setup, len(text), ours, lambda: python.write_csv(frame), 5)


def tables(setup: Setup) -> list[Table]:
    return [Table("Reading and writing tables",
                  f"{ROWS:,} rows of doubles with all their digits, between bytes in memory and numbers. The peer is "
                  "orjson with numpy for JSON, and pandas' `read_csv` and `to_csv` for the rest.",
                  ["text", "fitd", "peer", *report.VERDICT],
                  [*(Row(f"read {shape.name}, {shape.columns} columns", partial(read, setup, shape))
                     for shape in SHAPES),
                   Row("write JSON rows, 4 columns", partial(write_json, setup)),
                   Row("write CSV predictions, 6 columns", partial(write_csv, setup))]),
            Table("Reading .npy files",
                  f"{ROWS:,} rows of 8 columns on one core, from the body in memory to a checked table of doubles. The "
                  "ratio is to 1 GB/s or, if that is less, to half the speed at which numpy copies the array.",
                  ["file", "fitd", "a copy", *report.VERDICT],
                  [Row(f"read {dtype}, {'Fortran' if by_columns else 'C'} order",
                       partial(read_array, setup, dtype, by_columns))
                   for dtype, by_columns in [("float64", False), ("float64", True), ("float32", False)]])]
