"""The time and memory of a request, and how they grow when it is made ten times as large."""
from dataclasses import dataclass

from bench import report, service, timing
from bench.client import Request
from bench.context import Setup
from bench.report import duration, megabytes, times

LIMIT = 12
HEADS = ["time", "ten times the size", "ratio", "memory", "ten times the size", "ratio", "target", ""]
LEGEND = "Memory is what one request adds to the peak resident size of a new process."


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int


def cost(setup: Setup, request: Request) -> Cost:
    peaks: list[int] = []
    with service.fitd(setup) as fitd:
        idle = fitd.peak_memory()

        def run() -> float:
            seconds = request.send(fitd).seconds
            peaks.append(fitd.peak_memory())
            return seconds

        return Cost(timing.best(run), peaks[0] - idle)


def cells(small: Cost, large: Cost, shortfall: str = "") -> list[str]:
    time, memory = large.seconds / small.seconds, large.memory / small.memory
    return [duration(small.seconds), duration(large.seconds), times(time),
            megabytes(small.memory), megabytes(large.memory), times(memory),
            f"≤ {LIMIT}x", report.verdict(max(time, memory) <= LIMIT, shortfall)]
