"""The fits that fitd and Mclust find on real data sets from R's packages."""
from functools import partial

from bench import mclust, report
from bench.context import PEERS, Setup, output_of
from bench.report import Row, Table

# Package, name, and any numeric columns that are not measurements.
DATA_SETS = [
    ["datasets", "faithful"],
    ["datasets", "iris"],
    ["datasets", "trees"],
    ["datasets", "USArrests"],
    ["datasets", "swiss"],
    ["datasets", "quakes"],
    ["datasets", "airquality", "Month", "Day"],
    ["MASS", "galaxies"],
    ["MASS", "geyser"],
    ["MASS", "crabs", "index"],
    ["MASS", "cats"],
    ["mclust", "acidity"],
    ["mclust", "banknote"],
    ["mclust", "diabetes"],
    ["mclust", "thyroid"],
]


def compare(setup: Setup, data_set: list[str]) -> list[str]:
    table = output_of("Rscript", PEERS / "r_table.R", *data_set)
    header, *rows = table.splitlines()
    both = mclust.compare(setup, table.encode(), "covariance=auto")
    return [f"{len(rows):,} × {header.count(',') + 1}", *both.cells(),
            report.verdict(not both.shortfall()) if setup.with_peers else report.DASH]


def tables(setup: Setup) -> list[Table]:
    return [Table("Real data sets",
                  f'`covariance: "auto"` beside Mclust\'s defaults; the target is a BIC no worse. '
                  f"{mclust.Comparison.LEGEND}",
                  ["size", *mclust.Comparison.HEADS, ""],
                  [Row(f"{each[1]} ({each[0]})", partial(compare, setup, each)) for each in DATA_SETS])]
