"""scikit-learn's predictors, set up as a careful user would for a table with text and missing cells."""
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR

COSTS = [0.1, 1, 10, 100, 1000]
WIDTHS = [1 / 64, 1 / 16, 1 / 4, 1, 4]  # γ, times the inputs' total variance
NORMAL_QUANTILE = 1.959964  # of a 95% interval


@dataclass(frozen=True)
class Predicted:
    values: Any  # means, or a row of probabilities over the sorted classes
    lower: Any = None
    upper: Any = None


def encode(training: Any, test: Any) -> tuple[Any, Any]:
    """Numbers are filled with the median and standardised, and text is one-hot."""
    numeric = list(training.select_dtypes("number").columns)
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    encoder = ColumnTransformer([("numbers", numbers, numeric)],
                                remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False))
    return encoder.fit_transform(training), encoder.transform(test)


def svm(inputs: Any, target: Any, test: Any, classes: bool, cores: int) -> Predicted:
    """An RBF machine tuned by a five-fold grid search. A classifier is then calibrated by Platt's method."""
    grid = {"C": COSTS, "gamma": np.array(WIDTHS) / inputs.var(axis=0).sum()}
    if not classes:
        search = GridSearchCV(SVR(), grid, cv=KFold(shuffle=True, random_state=0), scoring="neg_mean_squared_error",
                              n_jobs=cores).fit(inputs, (target - target.mean()) / target.std())
        return Predicted(search.predict(test) * target.std() + target.mean())
    folds = StratifiedKFold(shuffle=True, random_state=0)
    best = GridSearchCV(SVC(), grid, cv=folds, n_jobs=cores, refit=False).fit(inputs, target).best_params_
    calibrated = CalibratedClassifierCV(SVC(**best), cv=folds, ensemble=False)
    return Predicted(calibrated.fit(inputs, target).predict_proba(test))


def gaussian_process(inputs: Any, target: Any, test: Any, classes: bool, cores: int) -> Predicted:
    """One length scale, from the evidence."""
    kernel = ConstantKernel() * RBF(np.sqrt(inputs.var(axis=0).sum()))
    with warnings.catch_warnings(action="ignore"):  # that a parameter is near its bound
        if classes:
            return Predicted(GaussianProcessClassifier(kernel).fit(inputs, target).predict_proba(test))
        process = GaussianProcessRegressor(kernel + WhiteKernel(0.1), normalize_y=True).fit(inputs, target)
    mean, sd = process.predict(test, return_std=True)
    return Predicted(mean, mean - NORMAL_QUANTILE * sd, mean + NORMAL_QUANTILE * sd)


def boosting(inputs: Any, target: Any, test: Any, classes: bool, cores: int) -> Predicted:
    """A classifier stops early, without which its probabilities are far too sure."""
    if classes:
        trees = HistGradientBoostingClassifier(early_stopping=True, random_state=0)
        return Predicted(trees.fit(inputs, target).predict_proba(test))
    return Predicted(HistGradientBoostingRegressor(random_state=0).fit(inputs, target).predict(test))
