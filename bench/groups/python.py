"""The Python package beside scikit-learn, each called in this process as a user would."""
from functools import partial

from bench import data, report, service, timing
from bench.context import Setup
from bench.groups.requests import SAME, SHAPES
from bench.report import UNMEASURED, Row, Table, duration, figure


def compare(setup: Setup, kind: str, url: str | None) -> list[str]:
    import fitd
    rows, columns, count = SHAPES["tall"]
    cells = data.groups(setup.rows(rows), columns, count, kind).cells
    mixture = fitd.GaussianMixture(count, url=url)
    ours, our_score = timing.best_call(lambda: mixture.fit(cells)), mixture.score(cells)
    theirs, their_score = UNMEASURED, UNMEASURED
    if setup.with_peers:
        from sklearn.mixture import GaussianMixture
        peer = GaussianMixture(count, random_state=0)
        theirs, their_score = timing.best_call(lambda: peer.fit(cells)), peer.score(cells)
    return [duration(ours), duration(theirs), figure(our_score, ".4f"), figure(their_score, ".4f"),
            *report.at_least(theirs / ours, 10, "likelihood" if our_score < their_score - SAME else "")]


def by_command(setup: Setup, kind: str) -> list[str]:
    with setup.fitd_on_path():
        return compare(setup, kind, None)


def by_service(setup: Setup, kind: str) -> list[str]:
    with service.fitd(setup) as running:
        return compare(setup, kind, running.url(""))


def tables(setup: Setup) -> list[Table]:
    ways = {"on the PATH": by_command, "by url": by_service}
    return [Table("From Python",
                  "`GaussianMixture(5).fit(X)` on 400,000 × 3. fitd's time includes the transport and, on the PATH, "
                  "starting its process. Its score, the mean log density, must be no lower.",
                  ["fitd", "scikit-learn", "fitd's score", "scikit-learn's", *report.VERDICT],
                  [Row(f"{kind}, {way}", partial(measure, setup, kind))
                   for way, measure in ways.items() for kind in data.APART])]
