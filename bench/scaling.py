"""The time and memory of a request, and how they grow when it is made ten times as large."""
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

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


def added_memory(request: Request, fitd: service.Service) -> int:
    idle = fitd.peak_memory()
    request.send(fitd)
    return fitd.peak_memory() - idle


def seconds_of(request: Request, fitd: service.Service) -> float:
    return request.send(fitd).seconds


def costs(setup: Setup, requests: Iterable[Request]) -> list[Cost]:
    """Each request has a new process, and they are timed in turns."""
    kept = [request.kept_as(f"body-{index}") for index, request in enumerate(requests)]
    with ExitStack() as stack:
        services = [stack.enter_context(service.fitd(setup)) for _ in kept]
        memory = [added_memory(request, fitd) for request, fitd in zip(kept, services)]
        seconds = timing.best_in_turns(*(partial(seconds_of, request, fitd) for request, fitd in zip(kept, services)))
    return [Cost(*each) for each in zip(seconds, memory)]


def cells(small: Cost, large: Cost, shortfall: str = "") -> list[str]:
    time, memory = large.seconds / small.seconds, large.memory / small.memory
    return [duration(small.seconds), duration(large.seconds), times(time),
            megabytes(small.memory), megabytes(large.memory), times(memory),
            f"≤ {LIMIT}x", report.verdict(max(time, memory) <= LIMIT, shortfall)]
