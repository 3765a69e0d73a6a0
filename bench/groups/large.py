"""Wide tables, many components and skewed groups."""
import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from bench import data, report, service, shapes, timing
from bench.client import FIT, NPY, Request
from bench.context import Setup
from bench.groups.requests import SAME
from bench.report import UNMEASURED, Row, Table, duration, figure

# Rows, the surface's dimensions, and components.
SURFACES = [(60_000, 2, 200), (60_000, 5, 200), (100_000, 3, 256)]


def by_fitd(setup: Setup, cells: data.Array, query: str) -> tuple[float, Any]:
    request = Request(f"{FIT}?include=labels&{query}", setup.file(shapes.npy(cells)), NPY)
    with service.fitd(setup) as fitd:
        return request.best_and_answer(fitd)


def by_scikit_learn(cells: data.Array, count: int, structure: str) -> tuple[float, Any]:
    peer = GaussianMixture(count, covariance_type=structure, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return timing.best_call(lambda: peer.fit(cells)), peer


def embeddings(setup: Setup, rows: int, columns: int, count: int) -> list[str]:
    topics = data.embeddings(setup.rows(rows, least=2 * columns), columns, count)
    ours, reply = by_fitd(setup, topics.cells, f"components={count}")
    our_index, theirs, their_index = adjusted_rand_score(topics.labels, reply["labels"]), UNMEASURED, UNMEASURED
    if setup.with_peers:
        theirs, peer = by_scikit_learn(topics.cells, count, "full")
        their_index = adjusted_rand_score(topics.labels, peer.predict(topics.cells))
    return [duration(ours), duration(theirs), figure(our_index, ".3f"), figure(their_index, ".3f"),
            *report.at_least(theirs / ours, 10, "groups" if our_index < their_index else "")]


def surface(setup: Setup, rows: int, dimensions: int, count: int) -> list[str]:
    cells = data.curved(setup.rows(rows, least=10 * count), 20, dimensions)
    ours, reply = by_fitd(setup, cells, f"components={count}&covariance=diag")
    our_score, theirs, their_score = reply["log_likelihood"] / len(cells), UNMEASURED, UNMEASURED
    if setup.with_peers:
        theirs, peer = by_scikit_learn(cells, count, "diag")
        their_score = peer.score(cells)
    return [duration(ours), duration(theirs), figure(our_score, ".4f"), figure(their_score, ".4f"),
            *report.at_least(theirs / ours, 10, "likelihood" if our_score < their_score - SAME else "")]


def skewed(setup: Setup, kind: str, scale: float) -> list[str]:
    cells = data.groups(setup.rows(400_000), 3, 5, kind).cells
    (plain, of_plain), (logged, of_logged) = (by_fitd(setup, each, "") for each in (cells, np.exp(scale * cells)))
    return [duration(logged), duration(plain), str(of_logged["components"]), str(of_plain["components"]),
            *report.at_most(logged / plain, 2)]


def tables(setup: Setup) -> list[Table]:
    whole = "fitd's time is a whole request, `.npy` in and labels out; scikit-learn's is its own call of `fit`."
    return [
        Table("Embeddings",
              f"Both sides are given the count and otherwise keep their defaults. {whole} fitd's agreement with the "
              "topics, as an adjusted Rand index, must be no lower.",
              ["fitd", "scikit-learn", "fitd's agreement", "scikit-learn's", *report.VERDICT],
              [Row(f"embeddings, {rows:,} × {columns}, k={count}", partial(embeddings, setup, rows, columns, count))
               for rows, columns, count in [(10_000, 384, 10), (3_000, 768, 6)]]),
        Table("Many components",
              f"Diagonal components on a curved surface in 20 columns. {whole} fitd's log-likelihood for each row must "
              "be no lower.",
              ["fitd", "scikit-learn", "fitd's log-likelihood", "scikit-learn's", *report.VERDICT],
              [Row(f"surface of {dimensions} dimensions, {rows:,} rows, k={count}",
                   partial(surface, setup, rows, dimensions, count)) for rows, dimensions, count in SURFACES]),
        Table("Log-normal groups",
              "No options, on 5 groups in 400,000 × 3. The log-normal table is exp(σ x) of the Gaussian one.",
              ["log-normal", "Gaussian", "components", "of the Gaussian", *report.VERDICT],
              [Row(f"log-normal, {kind}, σ {scale}", partial(skewed, setup, kind, scale))
               for kind in ("separated", "touching") for scale in (0.25, 1.0)]),
    ]
