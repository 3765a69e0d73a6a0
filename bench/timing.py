"""How often a thing is timed: one rule for fitd and its peers alike."""
import time
from collections.abc import Callable

MOST_RUNS = 7
ENOUGH_SECONDS = 0.6
LONG_SECONDS = 3.0  # beside a run this long, a cold start is lost in the noise


def best(run: Callable[[], float]) -> float:
    """The least of the times that `run` reports. Unless it is long it runs twice or more, so that one run is warm."""
    began = time.monotonic()
    results = [run()]
    while len(results) < MOST_RUNS and time.monotonic() - began < (ENOUGH_SECONDS if results[1:] else LONG_SECONDS):
        results.append(run())
    return min(results)


def seconds_for(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - began
    del result  # freed off the clock
    return seconds


def best_call(work: Callable[[], object]) -> float:
    return best(lambda: seconds_for(work))
