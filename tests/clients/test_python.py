"""The Python package, held to scikit-learn's results and habits, through the command line and through a service."""
import contextlib
import http.server
import io
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import exceptions, metrics, mixture
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fitd
from tests.support import service

FAITHFUL = pd.read_csv("examples/data/faithful.csv")
IRIS = pd.read_csv("examples/data/iris.csv")
CELLS, FLOWERS = FAITHFUL.to_numpy(), IRIS.drop(columns="Species")
NOISE = np.random.default_rng(1).normal(size=(2000, 1))
ENDLESS = {"n_components": 20, "tol": 0, "max_iter": 10 ** 7, "n_init": 10000, "verbose": 1}
TOKEN = "a-token-for-this-test"


def setUpModule():
    global URL
    token = tempfile.NamedTemporaryFile("w")
    unittest.addModuleCleanup(token.close)
    print(TOKEN, file=token, flush=True)
    URL = f"http://127.0.0.1:{service.start('--token-file', token.name)}"
    path = mock.patch.dict(os.environ, PATH=f"{Path(service.BINARY).parent}:{os.environ['PATH']}")
    path.start()
    unittest.addModuleCleanup(path.stop)


def places():
    return [{}, {"url": URL, "token": TOKEN}]


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


class Migration(unittest.TestCase):
    def test_the_same_call_gives_scikit_learn_s_attributes_and_results(self):
        precisions = {"full": [np.eye(2)] * 2, "tied": np.eye(2), "diag": np.ones((2, 2)), "spherical": np.ones(2)}
        for kind, precision in precisions.items():
            settings = {"covariance_type": kind, "tol": 1e-13, "reg_covar": 0, "max_iter": 1000,
                        "means_init": [[2, 55], [4, 80]], "weights_init": [0.5, 0.5], "precisions_init": precision}
            ours, theirs = (module.GaussianMixture(2, **settings).fit(CELLS) for module in (fitd, mixture))
            for name in "weights_ means_ covariances_ precisions_ precisions_cholesky_ lower_bound_".split():
                self.assertEqual(np.shape(getattr(ours, name)), np.shape(getattr(theirs, name)))
                assert_allclose(getattr(ours, name), getattr(theirs, name), rtol=1e-4, atol=1e-12, err_msg=name)
            for name in "predict predict_proba score_samples score bic aic".split():
                assert_allclose(getattr(ours, name)(CELLS), getattr(theirs, name)(CELLS), atol=1e-4, err_msg=name)

    def test_both_ways_of_calling_give_the_same_model(self):
        local, remote = (fitd.GaussianMixture(**place).fit(FAITHFUL) for place in places())
        self.assertEqual(local.model_, remote.model_)
        self.assertAlmostEqual(remote.score(FAITHFUL) * len(FAITHFUL), -1130.264, 2)
        assert_allclose(remote.sample(5000)[0].mean(axis=0), CELLS.mean(axis=0), rtol=0.03)

    def test_a_warm_start_goes_on_from_the_last_fit(self):
        warm = fitd.GaussianMixture(2, warm_start=True).fit(CELLS)
        self.assertLessEqual(warm.fit(CELLS).n_iter_, 2)

    def test_pipelines_searches_clones_and_pickles(self):
        pipeline = make_pipeline(StandardScaler(), fitd.GaussianMixture())
        search = GridSearchCV(pipeline, {"gaussianmixture__n_components": [1, 2]}, cv=2).fit(FAITHFUL)
        self.assertEqual(search.best_params_, {"gaussianmixture__n_components": 2})
        assert_array_equal(pickle.loads(pickle.dumps(search)).predict(FAITHFUL), search.predict(FAITHFUL))
        self.assertGreater(cross_val_score(clone(fitd.RVC()), FLOWERS, IRIS.Species, cv=2).mean(), 0.9)

    def test_regression_has_error_bars_and_scikit_learn_s_score(self):
        x = np.linspace(0, 6, 200)[:, None]
        y = np.sin(x[:, 0]) + 0.1 * NOISE[:200, 0]
        machine = fitd.RVR().fit(x, y)
        mean, sd = machine.predict(x, return_std=True)
        assert_allclose(mean, np.sin(x[:, 0]), atol=0.12)
        assert_allclose(sd.mean(), 0.1, rtol=0.2)
        lower, upper = machine.predict_interval(x, 0.5)
        self.assertAlmostEqual(((lower < y) & (y < upper)).mean(), 0.5, delta=0.12)
        self.assertAlmostEqual(machine.score(x, y), metrics.r2_score(y, mean))
        assert_allclose(machine.novelty([[3], [100]]), [0, 1], atol=0.05)

    def test_the_guide_s_examples_run(self):
        blocks = [block.split("```")[0] for block in Path("docs/python.md").read_text().split("```python\n")[1:]]
        script = "".join(blocks).replace("http://localhost:8080", URL)
        with mock.patch.dict(os.environ, FITD_TOKEN=TOKEN), contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(script, {})
        shown = [line.split("  # ")[1] for line in script.splitlines() if line.lstrip().startswith("print(")]
        self.assertEqual(printed.getvalue().splitlines(), shown)


class Frames(unittest.TestCase):
    def test_text_categories_and_missing_cells(self):
        frame = IRIS.astype({"Species": "category", "Petal.Width": "Float64"})
        frame.loc[0, "Species"] = frame.loc[149, "Petal.Width"] = None
        model = fitd.GaussianMixture(3).fit(frame)
        self.assertEqual(model.categories_, {4: ["setosa", "versicolor", "virginica"]})
        self.assertGreater(metrics.adjusted_rand_score(IRIS.Species, model.predict(frame)), 0.9)
        filled = model.impute(frame.astype({"Species": object}))
        self.assertEqual(filled[0, 4], "setosa")
        self.assertAlmostEqual(filled[149, 3], 1.8, delta=0.4)
        self.assertEqual(set(model.sample(200)[0][:, 4]), set(IRIS.Species))

    def test_columns_are_found_by_name_and_a_new_level_is_named(self):
        inputs = IRIS.drop(columns="Petal.Length")
        machine = fitd.RVR().fit(inputs, IRIS["Petal.Length"])
        assert_array_equal(machine.predict(IRIS[IRIS.columns[::-1]]), machine.predict(inputs))
        with self.assertRaisesRegex(ValueError, "lacks .*Species"):
            machine.predict(FLOWERS)
        with self.assertWarnsRegex(fitd.FitdWarning, "Species") as caught:
            machine.predict(inputs.assign(Species="new"))
        self.assertEqual(caught.warning.code, "unknown_level")

    def test_a_column_that_counts_the_rows_is_used_like_any_other(self):
        self.assertEqual(fitd.GaussianMixture(1).fit(np.c_[np.arange(272), CELLS]).means_.shape, (1, 3))


class Failures(unittest.TestCase):
    def test_a_refusal_has_the_problem_s_fields(self):
        for place in places():
            for verbose in 0, 1:
                with self.assertRaises(fitd.Refusal) as caught, contextlib.redirect_stderr(io.StringIO()):
                    fitd.GaussianMixture(verbose=verbose, **place).fit(FAITHFUL.replace({"waiting": {74: np.inf}}))
                refusal = pickle.loads(pickle.dumps(caught.exception))
                self.assertEqual((refusal.status, refusal.code, refusal.row, refusal.column),
                                 (422, "bad_cell", 2, "waiting"))

    def test_an_unknown_option_is_a_refusal_with_advice(self):
        for place in places():
            with self.assertRaisesRegex(fitd.Refusal, "did you mean .*starts") as caught:
                fitd.GaussianMixture(options={"n_init": 3}, **place).fit(CELLS)
            self.assertEqual((caught.exception.code, caught.exception.field), ("unknown_option", "n_init"))

    def test_running_out_of_iterations_is_scikit_learn_s_warning(self):
        with self.assertWarns(exceptions.ConvergenceWarning) as caught:
            fitd.GaussianMixture(2, means_init=[[3, 70], [3, 71]], max_iter=1).fit(CELLS)
        self.assertEqual(caught.filename, __file__)

    def test_a_warning_names_the_caller_s_line(self):
        flat = FAITHFUL.assign(flat=1.0)[:40]
        for call in (lambda: fitd.RVR().fit(flat[["waiting", "flat"]], flat["eruptions"]),
                     lambda: fitd.RVC().fit(flat[["waiting", "flat"]], flat["eruptions"] > 3),
                     lambda: fitd.GaussianMixture().fit_predict(flat)):
            with self.assertWarns(fitd.FitdWarning) as caught:
                call()
            self.assertEqual(caught.filename, __file__)

    def test_the_token_is_needed_and_never_shown(self):
        with self.assertRaises(fitd.Refusal) as caught:
            fitd.GaussianMixture(url=URL).fit(CELLS)
        self.assertEqual(caught.exception.status, 401)
        self.assertNotIn(TOKEN, repr(make_pipeline(fitd.RVR(url=URL, token=TOKEN))))

    def test_without_a_program_the_error_says_how_to_get_one(self):
        with mock.patch.dict(os.environ, PATH="/nonexistent"), self.assertRaisesRegex(fitd.Unavailable, "make install"):
            fitd.GaussianMixture().fit(CELLS)

    def test_a_busy_service_is_tried_again_when_it_says(self):
        answers = [(503, "2"), (503, "3600")]
        times = []

        class Busy(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                status, wait = answers.pop(0)
                self.send_response_only(status)
                self.send_header("Retry-After", wait)
                self.send_header("Content-Type", "application/problem+json")
                self.end_headers()
                self.wfile.write(json.dumps({"status": status, "code": "queue_full", "detail": wait}).encode())

        with http.server.HTTPServer(("127.0.0.1", 0), Busy) as server:
            threading.Thread(target=lambda: [server.handle_request() for _ in range(2)], daemon=True).start()
            estimator = fitd.GaussianMixture(url=f"http://127.0.0.1:{server.server_port}")
            with mock.patch("time.sleep", times.append), self.assertRaisesRegex(fitd.Refusal, "3600"):
                estimator.fit(CELLS)
        self.assertEqual(times, [2])
        with self.assertRaisesRegex(fitd.Unavailable, "no answer from"):
            estimator.fit(CELLS)


class LongFits(unittest.TestCase):
    def test_progress_ends_in_the_same_model(self):
        for place in places():
            with contextlib.redirect_stderr(io.StringIO()) as shown:
                self.assertEqual(fitd.GaussianMixture(verbose=1, **place).fit(CELLS).n_components_, 2)
            self.assertRegex(shown.getvalue(), r"^fitd: \w+ \d")

    def test_ctrl_c_stops_a_fit_and_leaves_no_process(self):
        class Interrupting(io.StringIO):
            def write(self, text):
                signal.raise_signal(signal.SIGINT)

        # A shell starts a background job with SIGINT ignored, and Python then leaves it so.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        before = service.children(os.getpid())
        for place in places():
            with contextlib.redirect_stderr(Interrupting()), self.assertRaises(KeyboardInterrupt):
                fitd.GaussianMixture(**ENDLESS, **place).fit(NOISE)
        self.assertEqual(service.children(os.getpid()), before)

    def test_a_fit_dies_with_its_interpreter(self):
        script = ("import sys; sys.modules['sklearn'] = None; import fitd, numpy\n"
                  f"fitd.GaussianMixture(**{ENDLESS}).fit(numpy.random.default_rng(1).normal(size=(2000, 1)))")
        with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as python:
            self.addCleanup(python.kill)
            self.assertIn(b"fitd: ", python.stderr.readline())
            (fit,) = service.children(python.pid)
            python.kill()

        def has_ended():
            with contextlib.suppress(OSError):
                return "zombie" in Path(f"/proc/{fit}/status").read_text()
            return True

        self.assertTrue(soon(has_ended))
