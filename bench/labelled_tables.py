"""Public tables whose rows have recorded classes, from R's packages, whose manuals credit each one's authors."""
import io
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from bench.context import PEERS, output_of


@dataclass(frozen=True)
class Labelled:
    name: str
    source: str  # the package, the data set, its class, and any columns that are ids or that give the class away
    set_aside: bool = False  # not looked at while fitd's method was worked out


@cache
def load(table: Labelled) -> tuple[Any, Any]:
    """The cells as a matrix, and the classes."""
    frame = pd.read_csv(io.StringIO(output_of("Rscript", PEERS / "labelled_table.R", *table.source.split())))
    return frame.drop(columns="target").to_numpy(float).copy(order="C"), frame["target"].to_numpy()


def named(*names: str) -> list[Labelled]:
    return [table for table in LABELLED if table.name in names]


LABELLED = [
    Labelled("iris", "datasets iris Species"),
    Labelled("crabs", "MASS crabs sp+sex index"),
    Labelled("cats", "MASS cats Sex"),
    Labelled("Ripley", "MASS synth.tr yc"),
    Labelled("banknotes", "mclust banknote Status"),
    Labelled("diabetes", "mclust diabetes class"),
    Labelled("thyroid", "mclust thyroid Diagnosis"),
    Labelled("breast nuclei", "mclust wdbc Diagnosis ID"),
    Labelled("penguins", "modeldata penguins species sex"),
    Labelled("oils", "modeldata oils class"),
    Labelled("scat", "modeldata scat Species Year Location"),
    Labelled("wine", "gclus wine Class"),
    Labelled("body", "gclus body Gender"),
    Labelled("breast cytology", "mlbench BreastCancer Class Id"),
    Labelled("glass", "mlbench Glass Type"),
    Labelled("ionosphere", "mlbench Ionosphere Class V1"),
    Labelled("Pima", "mlbench PimaIndiansDiabetes diabetes"),
    Labelled("satellite", "mlbench Satellite classes"),
    Labelled("sonar", "mlbench Sonar Class"),
    Labelled("soybean", "mlbench Soybean Class"),
    Labelled("vehicle", "mlbench Vehicle Class"),
    Labelled("votes", "mlbench HouseVotes84 Class"),
    Labelled("vowel", "mlbench Vowel Class V1"),
    Labelled("zoo", "mlbench Zoo type"),
    Labelled("spam", "kernlab spam type"),
    Labelled("athletes", "sn ais sex"),
    Labelled("olive oils", "dslabs olive area region"),
    Labelled("mayonnaise", "pls mayonnaise oil.type design train"),
    Labelled("fish", "rrcov fish Species", set_aside=True),
    Labelled("haemophilia", "rrcov hemophilia gr", set_aside=True),
    Labelled("salmon", "rrcov salmon Origin", set_aside=True),
    Labelled("pottery", "rrcov pottery origin", set_aside=True),
    Labelled("fruit spectra", "rrcov fruit cultivar", set_aside=True),
    Labelled("Tuscan oils", "rrcov olitos grp", set_aside=True),
    Labelled("wolves", "rrcov wolves class location sex", set_aside=True),
    Labelled("tissues", "dslabs tissue_gene_expression y", set_aside=True),
    Labelled("DNA", "mlbench DNA Class", set_aside=True),
    Labelled("letters", "mlbench LetterRecognition lettr", set_aside=True),
    Labelled("musk", "kernlab musk Class", set_aside=True),
]
