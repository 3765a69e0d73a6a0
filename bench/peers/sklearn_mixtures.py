"""What a user of scikit-learn would do to cluster a table, fill it in, and find its outliers."""
import warnings
from typing import Any

from sklearn.ensemble import IsolationForest
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.mixture import GaussianMixture

from bench.data import Array


def mixture(cells: Array, count: int | None) -> Any:
    """With a count, the defaults. Without, the least BIC of four structures and 1 to 9 components."""
    with warnings.catch_warnings(action="ignore"):
        if count:
            return GaussianMixture(count, random_state=0).fit(cells)
        fits = (GaussianMixture(each, covariance_type=structure, random_state=0).fit(cells)
                for each in range(1, 10) for structure in ("full", "tied", "diag", "spherical"))
        return min(fits, key=lambda fit: float(fit.bic(cells)))


def imputed(cells: Array) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return IterativeImputer(random_state=0).fit_transform(cells)


def typicality(training: Array, cells: Array) -> Any:
    return IsolationForest(random_state=0).fit(training).score_samples(cells)
