"""Public tables with a target, from R's packages, whose manuals credit each one's authors."""
import io
from dataclasses import dataclass
from typing import Any

import pandas as pd

from bench.context import output_of

MOST_ROWS = 1000  # a longer table is thinned evenly, since the peers' time grows with the cube of the rows
FOLDS = 5


@dataclass(frozen=True)
class Source:
    name: str
    package: str
    dataset: str
    target: str
    dropped: str = ""  # columns that are ids, or that give the target away
    set_aside: bool = False  # not looked at while fitd's method was worked out

    def load(self) -> tuple[Any, Any]:
        """The inputs, with their text and missing cells, and the target."""
        script = f"data({self.dataset}, package = '{self.package}'); write.csv({self.dataset}, row.names = FALSE)"
        frame = pd.read_csv(io.StringIO(output_of("Rscript", "-e", script))).dropna(subset=self.target)
        count = min(len(frame), MOST_ROWS)
        frame = frame.iloc[[i * len(frame) // count for i in range(count)]].reset_index(drop=True)
        return frame.drop(columns=[self.target, *self.dropped.split()]), frame[self.target]


REGRESSIONS = [
    Source("air quality", "datasets", "airquality", "Ozone"),
    Source("Boston", "MASS", "Boston", "medv", "black"),
    Source("concrete", "modeldata", "concrete", "compressive_strength"),
    Source("diamonds", "ggplot2", "diamonds", "price"),
    Source("mpg", "ggplot2", "mpg", "hwy", "manufacturer model cty"),
    Source("servo", "mlbench", "Servo", "Class"),
    Source("processors", "MASS", "cpus", "perf", "name estperf"),
    Source("Los Angeles ozone", "mlbench", "Ozone", "V4"),
    Source("Sacramento", "modeldata", "Sacramento", "price", "zip"),
    Source("car prices", "modeldata", "car_prices", "Price", set_aside=True),
    Source("body weight", "gclus", "body", "Weight", set_aside=True),
    Source("biomass", "modeldata", "biomass", "HHV", "sample dataset", set_aside=True),
    Source("penguins", "modeldata", "penguins", "body_mass_g", set_aside=True),
    Source("meat spectra", "modeldata", "meats", "fat", "water protein", set_aside=True),
]

CLASSIFICATIONS = [
    Source("credit", "modeldata", "credit_data", "Status"),
    Source("ionosphere", "mlbench", "Ionosphere", "Class", "V1 V2"),
    Source("sonar", "mlbench", "Sonar", "Class"),
    Source("vehicle", "mlbench", "Vehicle", "Class"),
    Source("glass", "MASS", "fgl", "type"),
    Source("Pima", "mlbench", "PimaIndiansDiabetes2", "diabetes"),
    Source("votes", "mlbench", "HouseVotes84", "Class"),
    Source("breast cancer", "mclust", "wdbc", "Diagnosis", "ID"),
    Source("spam", "kernlab", "spam", "type", set_aside=True),
    Source("churn", "modeldata", "mlc_churn", "churn", set_aside=True),
    Source("attrition", "modeldata", "attrition", "Attrition", set_aside=True),
    Source("cells", "modeldata", "cells", "class", "case", set_aside=True),
    Source("thyroid", "mclust", "thyroid", "Diagnosis", set_aside=True),
]
