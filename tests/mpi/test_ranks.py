"""A table in several files, under mpirun, against the same rows in one file and one process."""
import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from tests.support import service

# These ranks are all on this machine. Naming the transport spares a search for network cards.
MPIRUN = ["mpirun", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1",
          "--mca", "btl", "self,vader", "--mca", "odls_base_sigkill_timeout", "0",
          *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]
TIGHT = ["--tolerance", "1e-12"]


def groups(rows, columns=3):
    """Three groups, sorted, so that no file is like the whole."""
    random = np.random.default_rng(rows)
    label = np.sort(random.choice(3, rows, p=[0.5, 0.3, 0.2]))
    centres = 6 * np.eye(3, columns) if columns == 3 else random.normal(size=(3, columns))
    return pd.DataFrame(centres[label] + random.normal(size=(rows, columns))).add_prefix("x"), label, random


def command(ranks, *arguments):
    return [*MPIRUN, "-n", str(ranks), f"{service.BINARY}-mpi", *map(str, arguments), "--threads", "2"]


class Ranks(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, frame, cuts=(0.02, 0.45)):
        """Returns the whole file, and its unequal parts."""
        ends = [0, *(int(cut * len(frame)) for cut in cuts), len(frame)]
        parts = [self.folder / f"part-{i}.csv" for i in range(len(ends) - 1)]
        for path, begin, end in zip(parts, ends, ends[1:]):
            frame[begin:end].to_csv(path, index=False)
        frame.to_csv(self.folder / "whole.csv", index=False)
        return self.folder / "whole.csv", parts

    def output_of(self, arguments):
        done = subprocess.run(list(map(str, arguments)), capture_output=True, timeout=120, stdin=subprocess.DEVNULL)
        self.assertEqual(done.returncode, 0, done.stderr.decode())
        return done.stdout

    def assert_close(self, got, wanted, path):
        if isinstance(wanted, dict):
            self.assertEqual(list(got), list(wanted), path)
            got, wanted = list(got.values()), list(wanted.values())
        if isinstance(wanted, list):
            self.assertEqual(len(got), len(wanted), path)
            for i, pair in enumerate(zip(got, wanted)):
                self.assert_close(*pair, f"{path}[{i}]")
        elif isinstance(wanted, float):
            assert_allclose(got, wanted, rtol=1e-4, atol=1e-4, err_msg=path)
        else:
            self.assertEqual(got, wanted, path)

    def assert_same_fit(self, whole, parts, *flags, ranks=2):
        alone = json.loads(self.output_of([service.BINARY, "gmm", "fit", whole, *flags, *TIGHT]))
        text = self.output_of(command(ranks, "gmm", "fit", *parts, *flags, *TIGHT))
        together = json.loads(text)
        self.assert_close(together["model"], alone["model"], "model")
        assert_allclose(together["log_likelihood"], alone["log_likelihood"], rtol=1e-8)
        self.assertEqual(together["rows"], alone["rows"])
        return text

    def test_any_number_of_ranks_gives_one_process_s_model(self):
        whole, parts = self.write(groups(30000)[0])
        text = self.assert_same_fit(whole, parts, ranks=1)
        self.assertEqual(json.loads(text)["components"], 3)
        for ranks in 2, 4:  # 4 is more than the files
            self.assertEqual(self.output_of(command(ranks, "gmm", "fit", *parts, *TIGHT)), text)

    def test_columns_and_levels_are_agreed(self):
        frame, label, random = groups(12000)
        frame["amount"] = np.exp(random.normal(label, 1.2))
        frame["kind"] = np.where(random.random(len(frame)) < 0.8, np.array(["z", "m", "a"])[label], "q")
        frame["flag"] = (random.random(len(frame)) < 0.3 * label).astype(int)
        frame["row"] = range(len(frame))
        frame.loc[:400, "x1"] = frame.loc[frame.index % 7 == 0, "x2"] = None  # the first file has no x1
        whole, parts = self.write(frame)
        second = pd.read_csv(parts[1], dtype=str)
        second[second.columns[::-1]].to_csv(parts[1], index=False)
        model = json.loads(self.assert_same_fit(whole, parts, "--categorical", "kind", "--components", 3))["model"]
        self.assertEqual(model["levels"][model["columns"].index("kind")], ["a", "m", "q", "z"])
        self.assertEqual(model["transforms"][model["columns"].index("amount")], "log")

    def test_weights_known_labels_and_redundant_columns(self):
        frame, label, random = groups(9000)
        frame["sum"], frame["constant"] = frame.x0 + frame.x1, 7.5
        frame["weight"] = random.random(len(frame)) * (1 + label)
        frame["known"] = np.where((label > 0) & (frame.index % 50 == 0), np.array(["", "y", "b"])[label], "")
        self.assert_same_fit(*self.write(frame), "--row-weights", "weight", "--effective-rows", 5000,
                             "--known-labels", "known", "--components", 3, "--covariance", "full")

    def test_one_component_a_start_and_heavy_tails(self):
        whole, parts = self.write(groups(9000)[0])
        self.assert_same_fit(whole, parts, "--components", 1, "--unbiased")
        self.assert_same_fit(whole, parts, "--init", json.dumps({"means": (5 * np.eye(3)).tolist()}))
        self.assert_same_fit(whole, parts, "--components", 3, "--tails", "heavy", "--covariance", "tied")

    def test_a_small_wide_table(self):
        self.assert_same_fit(*self.write(groups(300, 100)[0]), "--components", 3)

    def test_a_prediction_writes_each_file_s_own_result(self):
        whole, parts = self.write(groups(600)[0])
        model, results = self.folder / "fit.json", self.folder / "results"
        self.output_of([service.BINARY, "gmm", "fit", whole, "-o", model])
        self.output_of(command(2, "gmm", "predict", *parts, "--model", model, "-o", results))
        for part in parts:
            alone = self.output_of([service.BINARY, "gmm", "predict", part, "--model", model, "--format", "csv"])
            self.assertEqual((results / part.name).read_bytes(), alone)
        self.assert_fails("is a table that is read", "predict", *parts, "--model", model, "-o", self.folder)

    def assert_fails(self, wanted, *arguments):
        done = subprocess.run(command(3, "gmm", *arguments), capture_output=True, text=True, timeout=60,
                              stdin=subprocess.DEVNULL)
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("fitd-mpi:")), (1, "", 1), done.stderr)
        self.assertIn(wanted, done.stderr)

    def test_a_fault_ends_all_ranks_with_one_message(self):
        _, parts = self.write(groups(600)[0])
        self.assert_fails("--components takes", "fit", *parts, "--components", 0)
        parts[2].write_text(parts[2].read_text().replace("x2", "other"))
        self.assert_fails(f'{parts[2]}: it has the column "other"', "fit", *parts)
        parts[1].write_text(parts[1].read_text().replace("\n", "\n1,2,3\n4,oops,6\n", 1))
        self.assert_fails(f'{parts[1]}: row 1 (line 3) of column "x1": "oops"', "fit", *parts[:2])

    def test_a_fault_does_not_wait_for_another_rank_s_reading(self):
        os.mkfifo(self.folder / "endless.csv")
        self.assert_fails("cannot read absent.csv", "fit", self.folder / "endless.csv", "absent.csv")

    def test_a_rank_that_dies_ends_the_rest(self):
        _, parts = self.write(groups(3000)[0])
        endless = ["--components", 20, "--tolerance", 0, "--max-iterations", 10 ** 7, "--starts", 10000, "--events"]
        with subprocess.Popen(command(2, "gmm", "fit", *parts, *endless), stderr=subprocess.PIPE,
                              stdin=subprocess.DEVNULL) as job:
            self.addCleanup(job.terminate)
            self.assertIn(b"stage", job.stderr.readline())
            os.kill(max(service.children(job.pid)), signal.SIGKILL)
            job.communicate(timeout=20)
        self.assertNotEqual(job.returncode, 0)

    def test_the_main_program_does_not_link_mpi(self):
        self.assertNotIn(b"libmpi", self.output_of(["ldd", service.BINARY]))
