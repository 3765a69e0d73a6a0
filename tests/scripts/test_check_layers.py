"""The check of includes, on small trees that each have one include."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "scripts/check_layers.py"
LAYERS = "# A comment: with a colon\nsrc: . api gmm|rvm base\nsrc/gmm: . select em\nprivate: src/gmm src/rvm\n"
HEADERS = ["src/api/a.h", "src/gmm/g.h", "src/gmm/select/s.h", "src/gmm/em/e.h", "src/rvm/r.h", "src/base/b.h",
           "include/fitd/gmm.h", "include/fitd/run.h"]

ALLOWED = [
    ("src/main.c", '"api/a.h"'),
    ("src/api/routes/x.c", '"api/a.h"'),
    ("src/api/x.c", '"fitd/gmm.h"'),
    ("src/gmm/x.c", '"gmm/em/e.h"'),
    ("src/gmm/select/x.c", '"gmm/em/e.h"'),
    ("src/gmm/em/x.c", '"base/b.h"'),
    ("src/gmm/em/x.c", '"fitd/gmm.h"'),
    ("src/base/x.c", '"fitd/run.h"'),
    ("src/base/x.c", "<stdio.h>"),
]

REFUSED = [
    ("src/base/x.c", '"api/a.h"', '"api" is not below "base"'),
    ("src/base/x.h", "<api/a.h>", '"api" is not below "base"'),
    ("src/base/x.c", '"../src/api/a.h"', "by its path"),
    ("src/base/x.c", '"fitd/gmm.h"', '"gmm" is not below "base"'),
    ("src/rvm/x.c", '"fitd/gmm.h"', '"gmm" is not below "rvm"'),
    ("src/api/x.c", '"gmm/g.h"', "src/gmm is private"),
    ("src/gmm/em/x.c", '"gmm/select/s.h"', '"select" is not below "em"'),
    ("src/gmm/em/x.c", '"gmm/g.h"', '"." is not below "em"'),
    ("src/new/x.c", '"base/b.h"', '"new" has no place'),
    ("include/fitd/x.h", '"base/b.h"', "only public headers"),
]


def check(file, header):
    with tempfile.TemporaryDirectory() as root:
        texts = {**dict.fromkeys(HEADERS, ""), "src/layers.txt": LAYERS, file: f"#include {header}\n"}
        for name, text in texts.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        return subprocess.run([sys.executable, CHECK], cwd=root, capture_output=True, text=True)


class Includes(unittest.TestCase):
    def test_those_that_point_down_pass(self):
        for file, header in ALLOWED:
            with self.subTest(file=file, header=header):
                result = check(file, header)
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_any_other_fails_with_its_place_and_cause(self):
        for file, header, cause in REFUSED:
            with self.subTest(file=file, header=header):
                result = check(file, header)
                self.assertEqual(result.returncode, 1)
                self.assertIn(f"{file}:1:", result.stderr)
                self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
