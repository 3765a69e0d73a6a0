"""Prints scikit-learn.json: where scikit-learn's EM stands after a few steps from a given start."""
import json
import warnings

import numpy as np
from sklearn.mixture import GaussianMixture

STEPS = 6
SHAPES = [(131, 1, 2), (247, 3, 3), (2401, 4, 3), (1013, 7, 2), (373, 10, 2), (509, 13, 2)]


def cells(rows, columns, count):
    """As in test_peers.c: sums of two uniform numbers from Park and Miller's generator, about each group's centre."""
    state, values = 1, []
    for row in range(rows):
        for column in range(columns):
            total = 0.0
            for _ in range(2):
                state = state * 48271 % 2147483647
                total += state / 2147483647
            values.append(total + 0.5 * (row % count) * (column % 3 == 0) + (0.5 * values[-1] if column else 0))
    return np.reshape(values, (rows, columns))


warnings.simplefilter("ignore")
lines = []
for rows, columns, count in SHAPES:
    x = cells(rows, columns, count)
    starts = {"full": np.tile(np.eye(columns), (count, 1, 1)), "tied": np.eye(columns),
              "diag": np.ones((count, columns)), "spherical": np.ones(count)}
    for name, precisions in starts.items():
        ridge = 0.01 if columns == 3 else 0
        fit = GaussianMixture(count, covariance_type=name, tol=0, reg_covar=ridge, max_iter=STEPS,
                              weights_init=np.full(count, 1 / count), means_init=x[:count],
                              precisions_init=precisions).fit(x)
        arrays = {"weights": fit.weights_, "means": fit.means_, "covariances": fit.covariances_,
                  "history": np.append(fit.lower_bounds_, fit.score(x))}
        case = {"rows": rows, "columns": columns, "components": count, "covariance": name, "regularization": ridge}
        lines.append(json.dumps(case | {key: [round(float(v), 11) for v in np.ravel(a)] for key, a in arrays.items()}))
print("[\n" + ",\n".join(lines) + "\n]")
