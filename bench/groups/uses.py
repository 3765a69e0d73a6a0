"""A mixture with no options as a density, an imputer and an outlier score, beside scikit-learn."""
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from bench import data, service
from bench.client import FIT, PREDICT, json_request
from bench.context import Setup
from bench.data import Array
from bench.labelled_tables import Labelled, load, named
from bench.peers import sklearn_mixtures as peer
from bench.report import UNMEASURED, Row, Table, figure

TABLES = named("iris", "crabs", "banknotes", "diabetes", "thyroid", "penguins", "wine", "body", "vehicle", "athletes",
               "fish", "Tuscan oils")
HELD_OUT_EVERY = 3
ORDINARY_ROWS_PER_OUTLIER = 20


def scored(setup: Setup, training: Array, cells: Array, member: str) -> tuple[Any, Any]:
    """The model of the training rows, and that member of its prediction."""
    with service.fitd(setup) as fitd:
        model = json_request(setup, FIT, data=training).answer(fitd)["model"]
        reply = json_request(setup, PREDICT, model=model, data=cells, include=[member]).answer(fitd)
    return model, np.array(reply[member], dtype=float)


def held_out_log_likelihood(setup: Setup, cells: Array) -> list[float]:
    held = np.arange(len(cells)) % HELD_OUT_EVERY == 0
    model, densities = scored(setup, cells[~held], cells[held], "log_density")
    return [UNMEASURED if "probabilities" in model else densities.mean(),
            peer.mixture(cells[~held], None).score(cells[held]) if setup.with_peers else UNMEASURED]


def imputation_error(setup: Setup, cells: Array) -> list[float]:
    holed = data.with_missing(cells)
    filled = [scored(setup, holed, holed, "imputed")[1], peer.imputed(holed) if setup.with_peers else holed]
    return [float(np.sqrt((((each - cells) / cells.std(axis=0))[np.isnan(holed)] ** 2).mean())) for each in filled]


def outlier_auc(setup: Setup, cells: Array, classes: Any) -> list[float]:
    names, sizes = np.unique(classes, return_counts=True)
    is_largest = classes == names[sizes.argmax()]
    ordinary = cells[is_largest]
    outliers = np.random.default_rng(1).permutation(cells[~is_largest])[:len(ordinary) // ORDINARY_ROWS_PER_OUTLIER + 1]
    both = np.vstack([ordinary, outliers])
    truth = np.arange(len(both)) < len(ordinary)
    return [roc_auc_score(truth, scored(setup, both, both, "tail_probability")[1]),
            roc_auc_score(truth, peer.typicality(both, both)) if setup.with_peers else UNMEASURED]


def one_table(setup: Setup, table: Labelled) -> list[str]:
    cells, classes = load(table)
    figures = held_out_log_likelihood(setup, cells) + imputation_error(setup, cells)
    figures += outlier_auc(setup, cells, classes)
    return [figure(each, ".2f") for each in figures]


def tables(setup: Setup) -> list[Table]:
    return [Table("Densities, imputation and outliers",
                  "The log-likelihood is for each of a held-out third of the rows; a dash is a model with categories "
                  "or point masses, whose probabilities are not densities. The error is the RMS, in standard "
                  "deviations, of a tenth of the cells that were removed. The AUC is of `tail_probability`, fitted on "
                  f"the largest class with one row of another class for every {ORDINARY_ROWS_PER_OUTLIER}.",
                  ["fitd's log-likelihood", "GaussianMixture's", "fitd's error", "IterativeImputer's", "fitd's AUC",
                   "IsolationForest's"],
                  [Row(table.name + " †" * table.set_aside, partial(one_table, setup, table)) for table in TABLES])]
