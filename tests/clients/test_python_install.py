"""The package installs outside the checkout, with no network, and fits."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tests.support import service

# scikit-learn is hidden, since the package must work without it.
FIT = """
import sys; sys.modules["sklearn"] = None
import fitd, importlib.metadata, pathlib
assert pathlib.Path(fitd.__file__).with_name("py.typed").exists() and fitd.__file__.startswith(sys.argv[1])
model = fitd.GaussianMixture().set_params(n_components=1).fit([[0.5], [1.25], [4.25]])
print("fitd", importlib.metadata.version("fitd"), round(model.means_[0, 0], 9), model)
"""


class Installing(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": f"{Path(service.BINARY).parent}:/usr/bin:/bin", "PIP_CONFIG_FILE": os.devnull,
                            "HOME": str(self.folder)}
        shutil.copytree("clients/python", self.folder / "source/clients/python",
                        ignore=shutil.ignore_patterns("build", "*.egg-info", "__pycache__"))

    def run_there(self, *command, **environment):
        done = subprocess.run(command, cwd=self.folder, env=self.environment | environment,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def pip(self, verb, *arguments):
        self.run_there(sys.executable, "-m", "pip", verb, "--no-index", "--no-deps", "--no-build-isolation", *arguments)

    def assert_installs(self, source):
        target = str(self.folder / "installed")
        self.pip("install", "--target", target, source)
        self.assertEqual(self.run_there(sys.executable, "-c", FIT, target, PYTHONPATH=target),
                         f"{self.run_there('fitd', '--version')} 2.0 GaussianMixture(n_components=1)")

    def test_from_a_wheel(self):
        self.pip("wheel", "./source/clients/python")
        self.assert_installs(next(self.folder.glob("fitd-*.whl")))

    def test_from_a_git_url(self):
        git = ["git", "-C", "source", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for arguments in ["init"], ["add", "."], ["commit", "-m", "The package"]:
            self.run_there(*git, *arguments)
        self.assert_installs(f"git+file://{self.folder}/source#subdirectory=clients/python")
