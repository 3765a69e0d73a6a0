"""Tables of results as Markdown. A figure that was not measured is NaN, and prints as a dash."""
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bench.context import Failure

UNMEASURED = math.nan
DASH = "–"
MET, MISSED, FAILED = "met", "**missed**", "**failed**"
VERDICT = ["ratio", "target", ""]


@dataclass(frozen=True)
class Row:
    name: str
    cells: Callable[[], list[str]]  # does the measuring

    def matches(self, words: list[str]) -> bool:
        """Whether each word stands in the name, other than as part of a longer word or number."""
        name = self.name.replace(",", "").lower()
        return all(re.search(rf"(?<![\w=]){re.escape(word.lower())}(?!\w)", name) for word in words)


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    heads: list[str]
    rows: list[Row]


def line(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def measure(table: Table) -> Iterator[str]:
    yield f"\n### {table.title}\n\n{table.note}\n"
    yield line(["", *table.heads])
    yield "|---|" + "--:|" * len(table.heads)
    for row in table.rows:
        try:
            yield line([row.name, *row.cells()])
        except Failure as failure:
            yield line([row.name, f"{FAILED}: {' '.join(str(failure).split())}"])


def tally(lines: list[str]) -> str:
    met, missed, failed = (sum(f"| {word}" in each for each in lines) for word in (MET, MISSED, FAILED))
    return f"Of the rows with a target, {met} met it and {missed} missed it." + (f" {failed} failed." if failed else "")


def figure(value: float, form: str, unit: str = "") -> str:
    return DASH if math.isnan(value) else f"{value:{form}}{unit}"


def three_digits(value: float, unit: str) -> str:
    return figure(value, ",.0f" if value >= 100 else ".1f" if value >= 10 else ".2f", unit)


def duration(seconds: float) -> str:
    return three_digits(seconds, " s") if seconds >= 1 else three_digits(seconds * 1e3, " ms")


def megabytes(size: float) -> str:
    return three_digits(size / 1e6, " MB")


def times(ratio: float) -> str:
    return three_digits(ratio, "x")


def verdict(met: bool, shortfall: str = "") -> str:
    """`shortfall` names a condition of the target, other than its ratio, that does not hold."""
    return f"{MISSED}: {shortfall}" if shortfall else MET if met else MISSED


def at_least(ratio: float, target: float, shortfall: str = "") -> list[str]:
    return [times(ratio), f"≥ {target:g}x", DASH if math.isnan(ratio) else verdict(ratio >= target, shortfall)]


def at_most(ratio: float, target: float, shortfall: str = "") -> list[str]:
    return [times(ratio), f"≤ {target:g}x", DASH if math.isnan(ratio) else verdict(ratio <= target, shortfall)]
