"""Small requests under wrk, beside scikit-learn behind FastAPI with a worker for each core."""
from functools import partial

from bench import report, service
from bench.client import FIT, PREDICT, Request, json_request
from bench.context import CORES, ROOT, Failure, Setup, output_of
from bench.report import UNMEASURED, Row, Table, duration, figure

CONNECTIONS = 8 * CORES
ROUNDS, SECONDS = 4, 2


def one_round(target: service.Service, request: Request) -> tuple[float, float]:
    """Requests a second, and the 99th percentile of their seconds."""
    rate, p99, errors = output_of("wrk", "--threads", max(1, CORES // 4), "--connections", CONNECTIONS,
                                  "--duration", SECONDS, "--script", ROOT / "bench" / "post.lua",
                                  target.url(request.path), "--", request.body).split()[-3:]
    if int(errors):
        raise Failure(f"{errors} requests to {request.path} failed under load")
    return float(rate), float(p99)


def under_load(target: service.Service, request: Request) -> tuple[float, float]:
    return max(one_round(target, request) for _ in range(ROUNDS))


def compare(setup: Setup, request: Request) -> list[str]:
    with service.fitd(setup) as fitd:
        rate, p99 = under_load(fitd, request)
    their_rate, their_p99 = UNMEASURED, UNMEASURED
    if setup.with_peers:
        with service.scikit_learn(workers=CORES) as peer:
            their_rate, their_p99 = under_load(peer, request)
    return [figure(rate, ",.0f", "/s"), figure(their_rate, ",.0f", "/s"), duration(p99), duration(their_p99),
            *report.at_least(rate / their_rate, 10)]


def faithful(setup: Setup) -> Request:
    return Request(FIT, setup.file((ROOT / "examples" / "faithful.json").read_bytes()))


def fit(setup: Setup) -> list[str]:
    return compare(setup, faithful(setup))


def predict(setup: Setup) -> list[str]:
    with service.fitd(setup) as fitd:
        model = faithful(setup).answer(fitd)["model"]
    return compare(setup, json_request(setup, PREDICT, model=model, data=[[3.1, 70]]))


def tables(setup: Setup) -> list[Table]:
    return [Table("Small requests under load",
                  f"wrk keeps {CONNECTIONS} connections busy for {SECONDS} s, on the same cores as the service. "
                  f"The figures are of the quickest of {ROUNDS} such rounds. "
                  "A prediction carries its model, to both services.",
                  ["fitd", "scikit-learn", "fitd's p99", "scikit-learn's", *report.VERDICT],
                  [Row("fit Old Faithful, k=2", partial(fit, setup)), Row("predict one row", partial(predict, setup))])]
