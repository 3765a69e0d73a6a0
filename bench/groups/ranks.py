"""One table on one rank of one thread, and on two."""
import io
import os
from functools import partial

import numpy as np

from bench import data, report, timing
from bench.context import Setup, output_of
from bench.report import Row, Table, duration

ROWS, COLUMNS, COUNT = 10_000_000, 3, 5
FILES = 2
MPIRUN = ["mpirun", "--mca", "pml", "ob1", *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]


def write_files(setup: Setup, kind: str, form: str) -> list[str]:
    paths = []
    for index, cells in enumerate(np.array_split(data.groups(setup.rows(ROWS), COLUMNS, COUNT, kind).cells, FILES)):
        content = io.BytesIO()
        np.save(content, cells)
        path = setup.file(content.getvalue(), f"part-{index}")
        if form == "CSV":  # fitd prints numbers far faster than numpy does
            rows = output_of(setup.build / "fitd", "table", path).partition('"data":[[')[2].partition("]]")[0]
            path.write_text(rows.replace("],[", "\n") + "\n")
        paths.append(str(path))
    return paths


def fit(setup: Setup, ranks: int, paths: list[str]) -> tuple[float, float, str]:
    """The time, the most memory that any rank held, in MiB, and the reply."""
    peaks = setup.scratch / "peaks"
    command = [*MPIRUN, "-n", ranks, "time", "--append", "--output", peaks, "--format", "%M", setup.build / "fitd-mpi",
               "gmm", "fit", *paths, "--components", COUNT, "--threads", 1]
    replies = []
    seconds = timing.best_call(lambda: replies.append(output_of(*command)))
    peak = max(map(int, peaks.read_text().split())) / 1024
    peaks.unlink()
    return seconds, peak, replies[0]


def compare(setup: Setup, kind: str, form: str) -> list[str]:
    paths = write_files(setup, kind, form)
    (one, one_peak, one_model), (two, two_peak, two_model) = (fit(setup, ranks, paths) for ranks in (1, 2))
    return [duration(one), duration(two), f"{one_peak:,.0f}", f"{two_peak:,.0f}",
            *report.at_least(one / two, 1.7, "" if one_model == two_model else "model")]


def tables(setup: Setup) -> list[Table]:
    return [Table("Ranks",
                  "`fitd-mpi gmm fit --components 5` on 10,000,000 × 3 in two files, "
                  "with one thread for each rank, "
                  "from the start of mpirun to its end. Memory is the largest rank's peak. The models must be equal.",
                  ["1 rank", "2 ranks", "MiB, of 1", "MiB, of 2", *report.VERDICT],
                  [Row(f"{form}, {kind}", partial(compare, setup, kind, form))
                   for form in ("CSV", "npy") for kind in data.EXTREMES])]
