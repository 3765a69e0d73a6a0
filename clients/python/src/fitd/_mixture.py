"""GaussianMixture."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitd._estimator import SEEDS, Estimator
from fitd._tables import Floats, decode
from fitd._wire import Call, Reply


class GaussianMixture(Estimator):
    """A mixture, with the parameters, attributes and methods of sklearn.mixture.GaussianMixture.

    A parameter that is None is left to fitd, so GaussianMixture() chooses the number of components. Any of
    covariance_type, reg_covar, means_init and warm_start asks for plain Gaussians by maximum likelihood; otherwise the
    fit is automatic. init_params and verbose_interval are accepted and have no effect.

    Beyond scikit-learn's: `tails` and `input_transform` are fitd's tails and transform, `categorical` names numeric
    columns that are categories, and `options` holds any other option of the fit. With a `url` the work is done by that
    service, with `token` or else $FITD_TOKEN; without one, by the fitd on the PATH.
    """

    _estimator_type = "density_estimator"
    _family = "gmm"

    def __init__(
        self,
        n_components: int | Sequence[int] | None = None,
        *,
        covariance_type: str | None = None,
        tol: float | None = None,
        reg_covar: float | None = None,
        max_iter: int | None = None,
        n_init: int | None = None,
        init_params: str | None = None,
        weights_init: Any = None,
        means_init: Any = None,
        precisions_init: Any = None,
        random_state: Any = None,
        warm_start: bool = False,
        verbose: int = 0,
        verbose_interval: int = 10,
        tails: str | None = None,
        input_transform: str | Mapping[int | str, str] | None = None,
        categorical: Sequence[int | str] | None = None,
        options: Mapping[str, Any] | None = None,
        url: str | None = None,
        token: str | None = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval
        self.tails = tails
        self.input_transform = input_transform
        self.categorical = categorical
        self.options = options
        self.url = url
        self.token = token

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "GaussianMixture":
        """Fits the mixture. `y` is ignored, as in scikit-learn."""
        start = self._start()
        options = {
            "components": self.n_components,
            "covariance": self.covariance_type or ("full" if self.warm_start else None),
            "tolerance": self.tol,
            "regularization": self.reg_covar,
            "max_iterations": self.max_iter,
            "starts": None if start else self.n_init,
            "init": start,
            "tails": self.tails,
            "include": [],
        }
        reply = self._fit(X, sample_weight, options)
        self.n_components_: int = reply["components"]
        self.weights_: Floats = np.array(self.model_["weights"], dtype=float)
        self.means_: Floats = np.array(self.model_["means"], dtype=float)
        self.means_[:, list(self.categories_)] = np.nan
        self.covariances_: Floats = self._covariances()
        weight = reply["rows"] if sample_weight is None else float(np.asarray(sample_weight).sum())
        self.lower_bound_: float = reply["log_likelihood"] / weight
        self.lower_bounds_: list[float] = [each / weight for each in reply["log_likelihood_history"][1:]]
        return self

    def _start(self) -> Reply | None:
        if self.warm_start and hasattr(self, "model_"):
            return self.model_
        if self.means_init is None:
            if self.weights_init is not None or self.precisions_init is not None:
                raise ValueError("weights_init and precisions_init need means_init too")
            return None
        means = np.asarray(self.means_init, dtype=float)
        start = {"means": means, "weights": self.weights_init}
        if self.precisions_init is None:
            return start
        precisions = np.asarray(self.precisions_init, dtype=float)
        if self.covariance_type in ("diag", "spherical"):
            return start | {"variances": np.broadcast_to(1 / precisions.reshape(len(means), -1), means.shape)}
        return start | {"covariances": np.broadcast_to(np.linalg.inv(precisions), (*means.shape, means.shape[1]))}

    def _covariances(self) -> Floats:
        """In the shape that scikit-learn gives each covariance_type."""
        given = np.array(self.model_.get("covariances", self.model_.get("variances")), dtype=float)
        return np.asarray({"tied": given[0], "spherical": given[:, 0]}.get(str(self.covariance_type), given))

    def _has_matrices(self) -> bool:
        self._check_fitted()
        return "covariances" in self.model_

    @property
    def precisions_cholesky_(self) -> Floats:
        """Upper triangular, as in scikit-learn."""
        if not self._has_matrices():
            return np.asarray(self.covariances_**-0.5)
        return np.linalg.inv(np.linalg.cholesky(self.covariances_)).swapaxes(-1, -2)

    @property
    def precisions_(self) -> Floats:
        factors = self.precisions_cholesky_
        return factors @ factors.swapaxes(-1, -2) if self._has_matrices() else factors**2

    def predict(self, X: Any) -> NDArray[np.intp]:
        """Each row's likeliest component."""
        return np.asarray(self._predict(X, include="labels")["labels"], dtype=np.intp)

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> NDArray[np.intp]:
        return self.fit(X, y, sample_weight).predict(X)

    def predict_proba(self, X: Any) -> Floats:
        """Each component's responsibility for each row."""
        return np.asarray(self._predict(X, include="responsibilities")["responsibilities"])

    def score_samples(self, X: Any) -> Floats:
        """Each row's log density."""
        return np.asarray(self._predict(X, include="log_density")["log_density"])

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log density."""
        return float(self.score_samples(X).mean())

    def bic(self, X: Any) -> float:
        densities = self.score_samples(X)
        return float(-2 * densities.sum() + self.reply_["free_parameters"] * np.log(len(densities)))

    def aic(self, X: Any) -> float:
        return float(-2 * self.score_samples(X).sum() + 2 * self.reply_["free_parameters"])

    def tail_probability(self, X: Any) -> Floats:
        """An outlier score: the share of the model's rows that are less likely than each of these."""
        return np.asarray(self._predict(X, include="tail_probability")["tail_probability"])

    def impute(self, X: Any) -> NDArray[Any]:
        """The fit's columns of X, with each missing cell filled in."""
        return decode(self._predict(X, include="imputed")["imputed"], self._columns)

    def sample(self, n_samples: int = 1) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """Rows drawn from the mixture, and the component of each."""
        self._check_fitted()
        seed = secrets.randbelow(SEEDS) if self.random_state is None else self._seed()
        call = Call("gmm/sample", {"model": self.model_, "rows": n_samples, "seed": seed}, wants_arrays=True)
        reply = self._call(call, self._columns)
        return decode(reply["data"], self._columns), reply["labels"].astype(np.intp)
