"""Runs the chosen benchmarks, printing each row as it is measured, and saves the tables as Markdown."""
import argparse
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

# The variable would hold a peer's BLAS to some other CPU's kernels, and is read when numpy loads.
os.environ.pop("OPENBLAS_CORETYPE", None)

from bench import machine, report  # noqa: E402
from bench.groups import agreement, em, families, formats, growth, interfaces, large, linear, load  # noqa: E402
from bench.groups import predictions, python, quality, ranks, reports, requests, resources, rvm  # noqa: E402
from bench.groups import search, uses  # noqa: E402
from bench.context import Setup  # noqa: E402

GROUPS: dict[str, Callable[[Setup], list[report.Table]]] = {
    "em": em.tables,
    "requests": requests.tables,
    "large": large.tables,
    "python": python.tables,
    "interfaces": interfaces.tables,
    "load": load.tables,
    "resources": resources.tables,
    "search": search.tables,
    "quality": quality.tables,
    "groups": agreement.tables,
    "uses": uses.tables,
    "reports": reports.tables,
    "families": families.tables,
    "formats": formats.tables,
    "linear": linear.tables,
    "rvm": rvm.tables,
    "predictions": predictions.tables,
    "growth": growth.tables,
    "ranks": ranks.tables,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="where make put fitd and the peers' programs")
    parser.add_argument("--only", default="", help="GROUP, or GROUP/WORD/WORD for its rows with each word; commas")
    parser.add_argument("--alone", action="store_true", help="time fitd without its peers")
    parser.add_argument("--scale", type=float, default=1.0, help="shrink every table, to try the benchmarks themselves")
    parser.add_argument("--list", action="store_true", help="name the rows and measure nothing")
    return parser.parse_args()


def choose(setup: Setup, only: str) -> list[tuple[str, report.Table]]:
    """Each chosen table with its group's name, cut down to the chosen rows."""
    tables = [(group, table) for group, tables_of in GROUPS.items() for table in tables_of(setup)]
    wanted: set[report.Row] = set()
    for pattern in only.split(",") if only else GROUPS:
        name, *words = pattern.split("/")
        found = {row for group, table in tables if group == name for row in table.rows if row.matches(words)}
        if not found:
            sys.exit(f"Nothing matches {pattern!r}. The groups are {', '.join(GROUPS)}, and LIST=1 names their rows.")
        wanted |= found
    return [(group, replace(table, rows=[row for row in table.rows if row in wanted]))
            for group, table in tables if wanted.intersection(table.rows)]


def lines(setup: Setup, tables: list[report.Table]) -> Iterator[str]:
    yield from machine.describe(setup)
    for table in tables:
        yield from report.measure(table)
    yield ""


def run(setup: Setup, tables: list[report.Table], saved: Path) -> int:
    """A missed target is a result. Only a row that could not be measured fails the run."""
    printed = []
    for line in lines(setup, tables):
        print(line, flush=True)
        printed.append(line)
    printed.append(report.tally(printed))
    print(printed[-1])
    saved.write_text("\n".join(printed) + "\n")
    return 1 if any(report.FAILED in line for line in printed) else 0


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that services are stopped and files removed
    with tempfile.TemporaryDirectory(prefix="fitd-bench-") as scratch:
        setup = Setup(arguments.build, Path(scratch), not arguments.alone, arguments.scale)
        chosen = choose(setup, arguments.only)
        if arguments.list:
            print("\n".join(f"{group}/{row.name}" for group, table in chosen for row in table.rows))
            return 0
        whole = not arguments.only and setup.with_peers and setup.scale == 1
        return run(setup, [table for _, table in chosen], setup.build / ("bench.md" if whole else "bench-part.md"))


sys.exit(main())
