"""One table searched by fitd and by Mclust."""
from dataclasses import dataclass

from bench import service, timing
from bench.client import CSV, FIT, Request
from bench.context import PEERS, Setup, output_of
from bench.report import DASH, UNMEASURED, duration, figure

CODES = {"full": "VVV", "tied": "EEE", "diag": "VVI", "spherical": "VII"}
# BICs that differ by less than this are the same fit.
SAME = 0.01


@dataclass(frozen=True)
class Found:
    seconds: float = UNMEASURED
    bic: float = UNMEASURED  # lower is better
    model: str = DASH  # structure, count and, in brackets, the rows of the smallest component


def by_fitd(setup: Setup, request: Request) -> Found:
    with service.fitd(setup) as fitd:
        seconds, reply = request.best_and_answer(fitd)
    structure, count = reply["model"]["covariance"], reply["components"]
    smallest = min(reply["labels"].count(label) for label in range(count))
    # The score is the BIC as it was compared, with any charge for spikes. The reply's may gain from a lower floor.
    bic = min(each["score"] for each in reply["candidates"] if "score" in each)
    return Found(seconds, bic, f"{CODES.get(structure, structure)} {count} ({smallest})")


def by_mclust(request: Request) -> Found:
    words: list[str] = []

    def run() -> float:
        words[:] = output_of("Rscript", PEERS / "mclust_search.R", request.body).split()
        return float(words[0])

    seconds = timing.best(run)
    _, bic, count, structure, smallest = words
    return Found(seconds, float(bic), f"{structure} {count} ({smallest})")


@dataclass(frozen=True)
class Comparison:
    ours: Found
    theirs: Found

    HEADS = ["fitd", "Mclust", "fitd's BIC", "Mclust's", "fitd's model", "Mclust's"]
    LEGEND = "A lower BIC is better; fitd's is its `score`. A model is a structure, a count and the smallest's rows."

    def cells(self) -> list[str]:
        return [duration(self.ours.seconds), duration(self.theirs.seconds), figure(self.ours.bic, ",.2f"),
                figure(self.theirs.bic, ",.2f"), self.ours.model, self.theirs.model]

    def shortfall(self) -> str:
        return "BIC" if self.ours.bic > self.theirs.bic + SAME else ""


def compare(setup: Setup, table: bytes, query: str) -> Comparison:
    request = Request(f"{FIT}?{query}", setup.file(table), CSV)
    return Comparison(by_fitd(setup, request), by_mclust(request) if setup.with_peers else Found())
