"""How reading and writing grow with a table's rows and columns."""
from functools import partial

from bench import data, scaling, shapes
from bench.client import CSV, JSON, Request
from bench.context import Setup
from bench.report import Row, Table

FORMATS = {"JSON": (shapes.json_rows, JSON), "CSV": (shapes.csv, CSV)}
# Rows and columns, before and after.
STEPS = [((100_000, 4), (1_000_000, 4)), ((1_000_000, 4), (10_000_000, 4)),
         ((2_000, 100), (2_000, 1_000)), ((2_000, 1_000), (2_000, 10_000))]


def round_trip(setup: Setup, name: str, rows: int, columns: int) -> Request:
    text_of, media_type = FORMATS[name]
    body = setup.file(text_of(data.noise(setup.rows(rows), columns).round(4)))
    return Request("/v1/table", body, media_type, accept=media_type)


def grow(setup: Setup, name: str, small: tuple[int, int], large: tuple[int, int]) -> list[str]:
    few, many = scaling.costs(setup, (round_trip(setup, name, *size) for size in (small, large)))
    return scaling.cells(few, many)


def tables(setup: Setup) -> list[Table]:
    return [Table("Larger tables",
                  f"A table with four decimals goes to `/v1/table` and comes back in the same format. {scaling.LEGEND}",
                  scaling.HEADS,
                  [Row(f"{name}, {small[0]:,} × {small[1]:,} to {large[0]:,} × {large[1]:,}",
                       partial(grow, setup, name, small, large))
                   for name in FORMATS for small, large in STEPS])]
