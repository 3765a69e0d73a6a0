"""How far a mixture's labels agree with recorded classes, beside Mclust and scikit-learn, and with other seeds'."""
import io
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

import numpy as np
from sklearn.metrics import adjusted_rand_score

from bench import report, service, shapes
from bench.client import FIT, json_request
from bench.context import PEERS, Failure, Setup, output_of
from bench.labelled_tables import LABELLED, Labelled, load
from bench.peers import sklearn_mixtures
from bench.report import UNMEASURED, Row, Table, duration, figure

NAMES = ["fitd", "Mclust", "scikit-learn"]
MCLUST_SECONDS = 30  # of processor time; on some tables it does not end
LEAD_TARGETS = {False: 0.15, True: 0.08}
SEEDS, SEED_TARGET = 5, 0.8


@dataclass(frozen=True)
class Outcome:
    agreement: float = UNMEASURED
    seconds: float = UNMEASURED


def by_mclust(setup: Setup, table: Labelled, count: int | None) -> Outcome:
    cells, classes = load(table)
    try:
        seconds, *labels = output_of("prlimit", f"--cpu={MCLUST_SECONDS}", "Rscript", PEERS / "mclust_labels.R",
                                     setup.file(shapes.csv(cells)), *([count] if count else []),
                                     OPENBLAS_NUM_THREADS="1").split()
    except Failure:
        return Outcome(seconds=MCLUST_SECONDS)
    return Outcome(adjusted_rand_score(classes, labels) if labels else UNMEASURED, float(seconds))


@cache
def outcomes(setup: Setup, table: Labelled, given: bool) -> list[Outcome]:
    cells, classes = load(table)
    count = len(set(classes)) if given else None
    with service.fitd(setup) as fitd:
        seconds, reply = json_request(setup, FIT, data=cells, components=count or "auto").best_and_answer(fitd)
    ours = Outcome(adjusted_rand_score(classes, reply["labels"]), seconds)
    if not setup.with_peers:
        return [ours, Outcome(), Outcome()]
    return [ours, by_mclust(setup, table, count),
            Outcome(adjusted_rand_score(classes, sklearn_mixtures.mixture(cells, count).predict(cells)))]


def agreements(setup: Setup, table: Labelled, given: bool) -> list[float]:
    return [each.agreement for each in outcomes(setup, table, given)]


def speed(setup: Setup, table: Labelled) -> list[str]:
    ours, theirs, _ = outcomes(setup, table, False)
    return [duration(ours.seconds), duration(theirs.seconds), *report.at_least(theirs.seconds / ours.seconds, 10)]


def mean_speed(setup: Setup) -> list[str]:
    ours, theirs = np.exp(np.log([[each.seconds for each in outcomes(setup, table, False)[:2]]
                                  for table in LABELLED]).mean(axis=0))
    return [duration(ours), duration(theirs), *report.at_least(theirs / ours, 50)]


def one_table(setup: Setup, table: Labelled) -> list[str]:
    cells, classes = load(table)
    return [f"{len(cells):,} × {cells.shape[1]}", str(len(set(classes))),
            *(figure(each, ".2f") for given in (False, True) for each in agreements(setup, table, given))]


def means(setup: Setup, only_set_aside: bool, given: bool) -> list[str]:
    every = np.array([agreements(setup, table, given) for table in LABELLED if table.set_aside or not only_set_aside])
    answered = every[~np.isnan(every[:, 1])] if setup.with_peers else every
    mean, target = answered.mean(axis=0), LEAD_TARGETS[given]
    return [str(len(answered)), *(figure(each, ".3f") for each in mean), figure(mean[0] - mean[1], "+.3f"),
            f"≥ {target}", report.verdict(mean[0] - mean[1] >= target) if setup.with_peers else report.DASH]


def between_seeds(setup: Setup, name: str) -> list[str]:
    text = output_of("Rscript", "-e", f"data(GvHD, package = 'mclust'); write.table({name}, row.names = FALSE)")
    cells = np.loadtxt(io.StringIO(text), skiprows=1)
    with service.fitd(setup) as fitd:
        fits = [json_request(setup, FIT, data=cells, seed=seed).answer(fitd) for seed in range(SEEDS)]
    mean = np.mean([adjusted_rand_score(a["labels"], b["labels"]) for a, b in combinations(fits, 2)])
    return [", ".join(str(fit["components"]) for fit in fits), f"{mean:.2f}", f"≥ {SEED_TARGET}",
            report.verdict(bool(mean >= SEED_TARGET))]


def tables(setup: Setup) -> list[Table]:
    return [
        Table("Agreement with recorded classes",
              "The adjusted Rand index: 1 is the same groups, and 0 is chance. Rows are complete and at most about "
              "1,000, and all sides get the same numbers. With no count, scikit-learn takes the least BIC of its four "
              f"structures and 1 to 9 components. A dash is no answer in {MCLUST_SECONDS} s. † marks tables that were "
              "set aside until fitd's method was final.",
              ["size", "classes", *NAMES, *(f"{name}, count given" for name in NAMES)],
              [Row(table.name + " †" * table.set_aside, partial(one_table, setup, table)) for table in LABELLED]),
        Table("Mean agreement", "Over those of the tables that Mclust answered.",
              ["tables", *NAMES, "lead over Mclust", "target", ""],
              [Row(f"{'set aside' if aside else 'all'}, {'count given' if given else 'no options'}",
                   partial(means, setup, aside, given)) for aside in (False, True) for given in (False, True)]),
        Table("Speed on the labelled tables",
              f"The same fits with no options. Mclust is stopped after {MCLUST_SECONDS} s, which then counts as its "
              "time.",
              [*NAMES[:2], *report.VERDICT],
              [*(Row(f"speed, {table.name}", partial(speed, setup, table)) for table in LABELLED),
               Row("speed, geometric mean", partial(mean_speed, setup))]),
        Table("Agreement between seeds", f"The mean index over the pairs of {SEEDS} seeds, with no other option.",
              ["components", "agreement", "target", ""],
              [Row(f"{name} (mclust)", partial(between_seeds, setup, name)) for name in ("GvHD.pos", "GvHD.control")]),
    ]
