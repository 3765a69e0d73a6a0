"""Gaussian mixtures and relevance vector machines from fitd, with scikit-learn's interface."""

from fitd._errors import FitdError, FitdWarning, NotConvergedWarning, Refusal, Unavailable
from fitd._mixture import GaussianMixture
from fitd._rvm import RVC, RVR
from fitd._sklearn import NotFittedError

__version__ = "0.2.0"
__all__ = [
    "RVC",
    "RVR",
    "FitdError",
    "FitdWarning",
    "GaussianMixture",
    "NotConvergedWarning",
    "NotFittedError",
    "Refusal",
    "Unavailable",
]
