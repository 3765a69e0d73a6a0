"""How often a thing is timed: one rule for fitd and its peers alike."""
import time
from collections.abc import Callable

MOST_RUNS, MOST_TURNS = 7, 15
ENOUGH_SECONDS = 0.6
LONG_SECONDS = 3.0  # beside a run this long, a cold start is lost in the noise


def best(run: Callable[[], float]) -> float:
    """The least of the times that `run` reports. Unless it is long it runs twice or more, so that one run is warm."""
    began = time.monotonic()
    results = [run()]
    while len(results) < MOST_RUNS and time.monotonic() - began < (ENOUGH_SECONDS if results[1:] else LONG_SECONDS):
        results.append(run())
    return min(results)


def best_in_turns(*runs: Callable[[], float]) -> list[float]:
    """The least time of each, where the ratio is close to its target: taking turns, they share any slow spell."""
    began = time.monotonic()
    rounds = [[run() for run in runs]]
    while len(rounds) < 2 or (len(rounds) < MOST_TURNS and time.monotonic() - began < LONG_SECONDS):
        rounds.append([run() for run in runs])
    return [min(times) for times in zip(*rounds)]


def seconds_for(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - began
    del result  # freed off the clock
    return seconds


def best_call(work: Callable[[], object]) -> float:
    return best(lambda: seconds_for(work))
