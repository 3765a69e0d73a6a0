"""scikit-learn's own checks of an estimator, against one service."""
import unittest
import warnings

from sklearn.utils import estimator_checks

import fitd
from tests.support import service

# docs/python.md gives the reason.
DOES_NOT_APPLY = {(name, "check_sample_weight_equivalence_on_dense_data") for name in ("RVR", "RVC")}


def setUpModule():
    global URL
    URL = f"http://127.0.0.1:{service.start()}"


def checks_of(estimator):
    if hasattr(estimator_checks, "estimator_checks_generator"):
        return estimator_checks.estimator_checks_generator(estimator)
    return estimator_checks.check_estimator(estimator, generate_only=True)


class Checks(unittest.TestCase):
    def run_checks(self, estimator):
        count = 0
        for each, check in checks_of(estimator):
            name = check.func.__name__
            if (type(estimator).__name__, name) in DOES_NOT_APPLY:
                continue
            count += 1
            with self.subTest(name), warnings.catch_warnings():
                warnings.simplefilter("ignore", fitd.FitdWarning)
                check(each)
        self.assertGreater(count, 25)

    def test_gaussian_mixture(self):
        self.run_checks(fitd.GaussianMixture(url=URL))

    def test_rvr(self):
        self.run_checks(fitd.RVR(url=URL))

    def test_rvc(self):
        self.run_checks(fitd.RVC(url=URL))
