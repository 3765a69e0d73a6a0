"""A given number of scikit-learn's EM steps."""
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from bench.data import Array


def run_steps(cells: Array, means: Array, covariance: str, steps: int) -> float:
    """Starts from equal weights and unit covariances. Returns the log-likelihood for each row before the last step."""
    count, columns = means.shape
    unit = np.eye(columns) if covariance == "full" else np.ones(columns)
    mixture = GaussianMixture(count, covariance_type=covariance, max_iter=steps, tol=0, reg_covar=0,
                              init_params="random_from_data", weights_init=np.full(count, 1 / count),
                              means_init=means, precisions_init=np.array([unit] * count))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return float(mixture.fit(cells).lower_bound_)
