"""What a large fit takes of memory, and what it gains from a second thread."""
from functools import partial

from bench import data, report, service, timing
from bench.client import Request
from bench.context import Setup
from bench.groups.requests import SHAPES, fit_request
from bench.report import UNMEASURED, Row, Table, duration, megabytes

ALLOWANCE = 64e6


def memory_beside_peer(setup: Setup) -> list[str]:
    request = fit_request(setup, "tall", "overlapping")
    with service.fitd(setup) as fitd:
        request.send(fitd)
        ours = fitd.peak_memory()
    theirs = UNMEASURED
    if setup.with_peers:
        with service.scikit_learn() as peer:
            request.send(peer)
            theirs = peer.peak_memory()
    return [megabytes(ours), megabytes(theirs), *report.at_most(ours / theirs, 0.5)]


def memory_beside_bound(setup: Setup, shape: str) -> list[str]:
    rows, columns, _ = SHAPES[shape]
    request = fit_request(setup, shape, "overlapping")
    with service.fitd(setup) as fitd:
        reply_size = request.send(fitd).reply_size
        ours = fitd.peak_memory()
    bound = request.body.stat().st_size + reply_size + 2 * 8 * setup.rows(rows) * columns + ALLOWANCE
    return [megabytes(ours), megabytes(bound), *report.at_most(ours / bound, 1)]


def working_seconds(request: Request, fitd: service.Service) -> float:
    return sum(request.send(fitd).stages.values())


def threads(setup: Setup, shape: str, kind: str) -> list[str]:
    request = fit_request(setup, shape, kind)
    with service.fitd(setup, 2) as pair, service.fitd(setup, 1) as single:
        two, one = timing.best_in_turns(*(partial(working_seconds, request, each) for each in (pair, single)))
    return [duration(two), duration(one), *report.at_least(one / two, 1.8)]


def tables(setup: Setup) -> list[Table]:
    return [
        Table("Peak memory",
              "The peak resident size of a new process after one of the whole fit requests. The bound is the body, the "
              "reply, twice the table as doubles, and 64 MB.",
              ["fitd", "beside", *report.VERDICT],
              [Row("memory, tall, beside scikit-learn", partial(memory_beside_peer, setup)),
               *(Row(f"memory, {shape}, beside the bound", partial(memory_beside_bound, setup, shape))
                 for shape in SHAPES)]),
        Table("Two threads against one",
              "The whole fit requests again: reading, fitting and writing, without the time on the socket.",
              ["two threads", "one", *report.VERDICT],
              [Row(f"threads, {shape}, {kind}", partial(threads, setup, shape, kind))
               for shape in SHAPES for kind in data.EXTREMES]),
    ]
