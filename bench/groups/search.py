"""The search over 14 structures and 1 to 9 components, beside Mclust."""
from functools import partial

from bench import data, labelled_tables, mclust, report, shapes
from bench.context import Setup
from bench.report import Row, Table

COLUMNS, GROUPS = 5, 4


def search(setup: Setup, rows: int, kind: str) -> list[str]:
    table = shapes.csv(data.groups(setup.rows(rows), COLUMNS, GROUPS, kind).cells)
    both = mclust.compare(setup, table, "covariance=auto&components=1,2,3,4,5,6,7,8,9")
    return [*both.cells(), *report.at_least(both.theirs.seconds / both.ours.seconds, 5, both.shortfall())]


def few_rows(setup: Setup) -> list[str]:
    cells, _ = labelled_tables.load(labelled_tables.named("sonar")[0])
    both = mclust.compare(setup, shapes.csv(cells), "covariance=auto")
    return [*both.cells(), *report.at_least(both.theirs.seconds / both.ours.seconds, 10, both.shortfall())]


def tables(setup: Setup) -> list[Table]:
    return [Table("The search over 14 structures and 1 to 9 components",
                  f"The drawn tables have {GROUPS} groups. fitd's BIC must be no worse. {mclust.Comparison.LEGEND}",
                  [*mclust.Comparison.HEADS, *report.VERDICT],
                  [*(Row(f"{kind}, {rows:,} × {COLUMNS}", partial(search, setup, rows, kind))
                     for rows in (200, 3_000) for kind in data.EXTREMES),
                   Row("sonar (mlbench), 208 × 60", partial(few_rows, setup))])]
