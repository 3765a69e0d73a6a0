"""RVR and RVC."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitd._estimator import Estimator
from fitd._tables import Floats, as_numbers, as_target
from fitd._wire import Reply, Rows

KERNELS = {"poly": "polynomial"}  # where scikit-learn's name differs


class RelevanceVectorMachine(Estimator):
    def __init__(
        self,
        *,
        kernel: str | None = None,
        gamma: float | Sequence[float] | str | None = None,
        degree: int | None = None,
        tol: float | None = None,
        max_iter: int | None = None,
        random_state: Any = None,
        verbose: int = 0,
        input_transform: str | Mapping[int | str, str] | None = None,
        categorical: Sequence[int | str] | None = None,
        options: Mapping[str, Any] | None = None,
        url: str | None = None,
        token: str | None = None,
    ) -> None:
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state
        self.verbose = verbose
        self.input_transform = input_transform
        self.categorical = categorical
        self.options = options
        self.url = url
        self.token = token

    def _fit_task(self, X: Any, target: Any, sample_weight: Any, task: str) -> None:
        options = {
            "target": Rows(target),
            "task": task,
            "kernel": KERNELS.get(str(self.kernel), self.kernel),
            "gamma": "auto" if isinstance(self.gamma, str) and self.gamma == "scale" else self.gamma,
            "degree": self.degree,
            "tolerance": self.tol,
            "max_iterations": self.max_iter,
        }
        reply = self._fit(X, sample_weight, options)
        self.relevance_: NDArray[np.intp] = np.array(reply["relevance_vectors"], dtype=np.intp)
        self.validation_: Reply | None = reply.get("validation")

    def novelty(self, X: Any) -> Floats:
        """0 among the training rows, and 1 far from all of them."""
        reply = self._predict(X)
        if "novelty" not in reply:
            raise ValueError("this model has no novelty; fit it without a number for gamma")
        return np.asarray(reply["novelty"])


class RVR(RelevanceVectorMachine):
    """Relevance vector regression: sparse, with error bars, and with no parameter that needs a search.

    The parameters are named as in sklearn.svm.SVR, or are as in GaussianMixture. One that is None is left to fitd.
    """

    _estimator_type = "regressor"
    _family = "rvm"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "RVR":
        self._fit_task(X, as_numbers(as_target(y), "y"), sample_weight, "regression")
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """Each row's mean and, if asked, the standard deviation of a new observation there."""
        reply = self._predict(X)
        return (reply["mean"], reply["sd"]) if return_std else reply["mean"]

    def predict_interval(self, X: Any, level: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper ends of the intervals that hold this share of new observations."""
        reply = self._predict(X, level=level)
        return reply["lower"], reply["upper"]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The coefficient of determination."""
        target = as_numbers(as_target(y), "y")
        error = np.average((target - self.predict(X)) ** 2, weights=sample_weight)
        variance = np.average((target - np.average(target, weights=sample_weight)) ** 2, weights=sample_weight)
        return float(1 - error / variance if variance > 0 else error == 0)


class RVC(RelevanceVectorMachine):
    """Relevance vector classification: sparse, with probabilities, and with no parameter that needs a search.

    The parameters are named as in sklearn.svm.SVC, or are as in GaussianMixture. One that is None is left to fitd.
    """

    _estimator_type = "classifier"
    _family = "rvm"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "RVC":
        target = as_target(y)
        if target.dtype.kind == "f" and (target != np.floor(target)).any():
            raise ValueError("Unknown label type: continuous. RVR predicts quantities.")
        classes, indexes = np.unique(target, return_inverse=True)
        self._fit_task(X, indexes, sample_weight, "classification")
        self.classes_: NDArray[Any] = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`."""
        known = self._predict(X)["probabilities"]
        probabilities = np.zeros((len(known), len(self.classes_)))  # the model may lack a class that had no weight
        probabilities[:, np.array(self.model_["classes"], dtype=np.intp)] = known
        return probabilities

    def predict_log_proba(self, X: Any) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy."""
        return float(np.average(self.predict(X) == as_target(y), weights=sample_weight))
