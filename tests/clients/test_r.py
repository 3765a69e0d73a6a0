"""The R guide as it is written, and models that have been through jsonlite."""
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support import service

GUIDE = Path("docs/r.md").read_text()
BLOCKS = re.findall(r"^```r\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", GUIDE, re.M | re.S)

# Each kind of model, read and written in each usual way, must predict as the fit's own text does.
ROUND_TRIPS = """
post <- function(route, ...) {
  handle <- curl::handle_setform(curl::new_handle(), ...)
  reply <- curl::curl_fetch_memory(paste0("http://localhost:8080/v1/", route), handle)
  if (reply$status_code != 200) stop(rawToChar(reply$content))
  rawToChar(reply$content)
}
unnamed <- as.character(jsonlite::toJSON(unname(as.matrix(faithful))))
single <- as.character(jsonlite::toJSON(faithful$eruptions))
mixed <- as.character(jsonlite::toJSON(iris))
cases <- list(
  list("gmm", data = unnamed), list("gmm", data = single, components = "1"),
  list("gmm", data = mixed, categorical = "Species", transform = "log", tails = "heavy", components = "2"),
  list("rvm", data = mixed, target = "Petal.Width"), list("rvm", data = mixed, target = "Species"),
  list("rvm", data = mixed, target = "Petal.Width", kernel = "linear"),
  list("rvm", data = single, target = as.character(jsonlite::toJSON(faithful$waiting > 70))))
for (case in cases) {
  fit <- do.call(post, c(paste0(case[[1]], "/fit"), case[-1]))
  predict <- function(model)
    jsonlite::fromJSON(post(paste0(case[[1]], "/predict"), data = case$data, model = as.character(model)))
  for (simplify in c(TRUE, FALSE)) for (unbox in c(TRUE, FALSE)) {
    model <- jsonlite::fromJSON(fit, simplifyVector = simplify)$model
    written <- jsonlite::toJSON(model, auto_unbox = unbox, digits = NA)
    if (simplify || unbox)  # with neither, each number of an array becomes an array
      stopifnot(all.equal(predict(written), predict(fit), tolerance = 1e-6))
  }
}
cat(length(cases))
"""


def setUpModule():
    global PORT
    PORT = service.start()


class R(unittest.TestCase):
    def output_of(self, script):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "script.R").write_text(script.replace("localhost:8080", f"127.0.0.1:{PORT}"))
            done = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_the_guide_prints_what_it_shows(self):
        self.assertGreater(len(BLOCKS), 2)
        self.assertEqual(self.output_of("".join(code for code, _ in BLOCKS)).split(),
                         "".join(shown for _, shown in BLOCKS).split())

    def test_a_model_survives_jsonlite(self):
        self.assertEqual(self.output_of(ROUND_TRIPS), "7")
