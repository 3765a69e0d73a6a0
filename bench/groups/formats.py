"""Reading and writing tables, beside orjson with numpy and beside pandas."""
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench import data, report, service, shapes, timing
from bench.client import CSV, FIT, FORM, JSON, PREDICT, Request, as_json, json_request
from bench.context import Failure, Setup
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
]


def beside(setup: Setup, size: int, ours: float, peer_work: Callable[[], object], target: int) -> list[str]:
    theirs = timing.best_call(peer_work) if setup.with_peers else UNMEASURED
    return [megabytes(size), duration(ours), duration(theirs), *report.at_least(theirs / ours, target)]


def read(setup: Setup, shape: Shape) -> list[str]:
    cells = data.noise(setup.rows(ROWS), shape.columns)
    text = shape.text_of(cells)
    request = Request(READ, setup.file(text), shape.content_type)
    with service.fitd(setup) as fitd:
        if abs(request.answer(fitd)["model"]["means"][0] - cells.mean(axis=0)).max() > 1e-9:
            raise Failure("the columns that fitd read have the wrong means")
        ours = request.best_stage(fitd, "read")
    return beside(setup, len(text), ours, lambda: shape.peer_read(text), shape.target)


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
                   Row("write CSV predictions, 6 columns", partial(write_csv, setup))])]
