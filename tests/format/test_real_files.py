"""Files that pandas, numpy and R really write give the clean table's fit, and they can open the replies."""
import gzip
import http.client
import io
import json
import pickle
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

from tests.support import service

FAITHFUL = pd.read_csv("examples/data/faithful.csv")
IRIS = pd.read_csv("examples/data/iris.csv")
CELLS = FAITHFUL.to_numpy()
FIT = "/v1/gmm/fit?components=2&covariance=full"
NPZ, CSV = {"Accept": "application/x-npz"}, {"Accept": "text/csv"}
MAX_BODY = 8 << 20


def setUpModule():
    global PORT
    PORT = service.start("--max-body", str(MAX_BODY))


def send(path, body, headers=None):
    """A dict is sent as a form."""
    headers = dict(headers or {})
    if isinstance(body, dict):
        headers["Content-Type"] = "multipart/form-data; boundary=next-part"
        opening = '--next-part\r\nContent-Disposition: form-data; name="{}"\r\n\r\n'
        body = b"".join(as_bytes(opening.format(name)) + as_bytes(part) + b"\r\n" for name, part in body.items())
        body += b"--next-part--\r\n"
    connection = http.client.HTTPConnection("127.0.0.1", PORT)
    connection.request("POST", path, as_bytes(body), headers)
    reply = connection.getresponse()
    outcome = reply.status, reply.read()
    connection.close()
    return outcome


def as_bytes(body):
    return body.encode() if isinstance(body, str) else body


def fetch(*request):
    status, reply = send(*request)
    assert status == 200, reply
    return reply


def post(*request):
    return json.loads(fetch(*request))


def written(write, *arguments, **options):
    file = io.BytesIO()
    write(file, *arguments, **options)
    return file.getvalue()


def npy(array):
    return written(np.save, array)


def read_back(frame):
    return pd.read_csv(io.StringIO(frame.to_csv()))


class Case(unittest.TestCase):
    def assert_clean(self, bodies, path=FIT, headers=None, cells=CELLS):
        clean = post(FIT, json.dumps(cells.tolist()))
        for name, body in bodies.items():
            with self.subTest(name):
                fit = post(path, body, headers)
                self.assertEqual(fit["labels"], clean["labels"])
                assert_allclose(fit["model"]["means"], clean["model"]["means"], rtol=1e-9)

    def assert_refused(self, body, status, words, path=FIT, headers=None):
        found, reply = send(path, body, headers)
        self.assertEqual(found, status, reply[:300])
        self.assertIn(words, json.loads(reply)["detail"])


class Text(Case):
    def test_pandas(self):
        labelled = FAITHFUL.rename("day {}".format)
        self.assert_clean({
            "no names": pd.DataFrame(CELLS).to_csv(index=False),
            "no names, with the index": pd.DataFrame(CELLS).to_csv(),
            "no names, and a column of text": pd.DataFrame(CELLS).assign(site="north").to_csv(index=False),
            "the index without a header": FAITHFUL.to_csv(header=False),
            "two round trips": read_back(read_back(FAITHFUL)).to_csv(),
            "a counter last": FAITHFUL.assign(n=range(len(FAITHFUL))).to_csv(index=False),
            "describe": pd.concat([labelled, FAITHFUL.describe()]).to_csv(),
            "mean and sd, rounded": pd.concat([labelled, FAITHFUL.agg(["mean", "std"]).round(1)]).to_csv(),
            "units": FAITHFUL.set_axis(pd.MultiIndex.from_product([FAITHFUL, ["min"]]), axis=1).to_csv(index=False),
            "UTF-16": written(FAITHFUL.to_csv, sep="\t", encoding="utf-16", index=False),
            "gzip": written(FAITHFUL.to_csv, compression="gzip"),
            "labelled columns": f'{{"data": {labelled.to_json()}}}',
        })
        for frame in labelled, FAITHFUL, pd.DataFrame(CELLS), pd.DataFrame(CELLS).rename("s{}".format):
            self.assert_refused({"data": frame.to_json(orient="index")}, 422, 'orient="index"')

    def test_one_unnamed_column(self):
        self.assert_clean({"Series": pd.Series(CELLS[:, 0]).to_csv(index=False)}, cells=CELLS[:, 0])

    def test_numpy(self):
        for delimiter in " ", ",", "\t":
            body = written(np.savetxt, CELLS, delimiter=delimiter, header=delimiter.join(FAITHFUL))
            self.assert_clean({delimiter: body})
            self.assertEqual(post(FIT, body)["model"]["columns"], list(FAITHFUL))

    def test_r(self):
        with tempfile.TemporaryDirectory() as folder:
            script = """
                d <- read.csv(commandArgs(TRUE))
                write.csv(d, "names.csv"); write.csv2(d, "commas.csv"); write.table(d, "spaces.txt")
                write.csv(read.csv("names.csv"), "X.csv", row.names = FALSE)
                write.csv(data.frame(X = sample(400, nrow(d)), d), "shuffled.csv", row.names = FALSE)
                write.csv(d, gzfile("packed.gz")); write.csv(d, "wide.csv", fileEncoding = "UTF-16")
                s <- rbind(d, colMeans(d), sapply(d, sd)); write.csv(s, "numbered.csv")
                write.csv(s, "summary.csv", row.names = c(rownames(d), "Mean", "SD"))
                """.replace("\n", ";").strip("; ")
            source = Path("examples/data/faithful.csv").resolve()
            subprocess.run(["Rscript", "-e", script, source], cwd=folder, check=True)
            files = {file.name: file.read_bytes() for file in Path(folder).iterdir()}
        self.assert_refused(files.pop("numbered.csv"), 422, "skip_footer=2")
        self.assertEqual(len(files), 8)
        self.assert_clean(files)

    def test_marks_and_codes_for_missing_cells(self):
        holed = FAITHFUL.mask(np.arange(CELLS.size).reshape(CELLS.shape) % 37 == 0)
        cells = holed.to_numpy()
        self.assert_clean({mark: holed.to_csv(na_rep=mark, index=False) for mark in ("?", ".", "***")}, cells=cells)
        coded = {"text": holed.fillna(-999.9).to_csv(), "array": npy(holed.fillna(-999.9).to_numpy())}
        self.assert_clean({**coded, "words": holed.to_csv(na_rep="n.d.")}, FIT + "&missing=n.d.,-999.9", cells=cells)
        for body in coded.values():
            self.assert_refused(body, 422, "`missing`")
            fetch(FIT + "&missing=", body)

    def test_a_prediction_has_a_row_for_each_of_the_frame(self):
        model = fetch(FIT, FAITHFUL.to_csv())
        frame = pd.DataFrame([[np.nan] * 2, [2, 50], [np.nan] * 2], columns=list(FAITHFUL))
        self.assertEqual(post("/v1/gmm/predict", {"model": model, "data": frame.to_csv(index=False)})["rows"], 3)

    def test_a_column_that_is_left_out_is_imputed(self):
        model, path = fetch("/v1/gmm/fit?components=1&covariance=full", FAITHFUL.to_csv()), "/v1/gmm/predict"
        line = np.polyval(np.polyfit(FAITHFUL.eruptions, FAITHFUL.waiting, 1), [2, 4])
        reply = post(path + "?include=imputed", {"model": model, "data": "eruptions\n2\n4\n"})
        assert_allclose(reply["imputed"], np.c_[[2, 4], line], rtol=1e-6)
        self.assertEqual([each["code"] for each in reply["warnings"]], ["absent_column"])
        self.assert_refused({"model": model, "data": "eruptions\n2\n"}, 422, "waiting", path)
        misspelt = {"model": model, "data": "eruptions,Waiting\n2,5\n", "include": "imputed"}
        self.assert_refused(misspelt, 422, "did you mean", path)

    def test_json_tells_the_index_of_a_repeated_name_from_a_name(self):
        for reference, used in ("[1]", [False, True, False]), ('["1"]', [False, False, True]):
            reply = post("/v1/table?header=true", {"data": "a,a,1\n5,6,7\n", "columns": reference})
            self.assertEqual([each["used"] for each in reply["columns"]], used)

    def test_a_reply_with_keep_is_written_as_its_input_was(self):
        clean = pd.read_csv(io.BytesIO(fetch(FIT + "&keep=*", FAITHFUL.to_csv(index=False), CSV)))
        for sep, decimal, encoding in (";", ",", "utf-8-sig"), ("\t", ",", "utf-8"), (",", ",", "utf-8"), \
                                      ("|", ".", "utf-8"), (";", ".", "utf-8-sig"):
            with self.subTest(sep=sep, decimal=decimal):
                body = written(FAITHFUL.to_csv, sep=sep, decimal=decimal, encoding=encoding, index=False)
                reply = fetch(FIT + "&keep=*", body, CSV)
                self.assertEqual(reply[:3], body[:3])
                pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(reply), sep=sep, decimal=decimal), clean)
                self.assertTrue(fetch(FIT, body, CSV).startswith(b"label,"))


class Binary(Case):
    def test_every_type_and_order_of_array(self):
        whole = np.random.default_rng(0).integers(-100, 100, (9000, 3))
        for code in "f8 f4 f2 i8 i4 i2 i1 u8 u4 u2 u1".split():
            cells = whole / 64 if code[0] == "f" else whole + 100 * (code[0] == "u")
            for byte_order, order in "<C", ">C", "<F", ">F":
                with self.subTest(code + byte_order + order):
                    assert_array_equal(post("/v1/table", npy(cells.astype(byte_order + code, order)))["data"], cells)

    def test_vectors_gaps_and_later_versions(self):
        halves = np.array([np.nan, 6e-8, -65504, 0.1], "f2")
        self.assertEqual(post("/v1/table", npy(halves))["data"], [[None], *halves[1:, None].tolist()])
        self.assert_clean({str(version): written(np.lib.format.write_array, CELLS, version)
                           for version in ((2, 0), (3, 0))})
        self.assert_refused(npy(np.array([[1, 2], [3, np.inf]])), 422, "row 1 of column 1")

    def test_a_code_is_found_after_rounding_to_float32(self):
        single = np.array([2, -999.9], "f4")
        for body in npy(single), npy(single.astype("f8")), written(np.savetxt, single):
            self.assertEqual(post("/v1/table?missing=-999.9", body)["data"], [[2], [None]])

    def test_a_code_of_nines_is_not_the_next_number(self):
        path, cells = "/v1/table?missing=999999999", [2, 999999999, 10 ** 9]
        for body in json.dumps(cells), "\n".join(map(str, cells)), npy(np.array(cells)), npy(np.array(cells, "f8")):
            self.assertEqual(post(path, body)["data"], [[2], [None], [10 ** 9]])
        self.assertEqual(post(path, npy(np.array(cells[:2], "f4")))["data"], [[2], [None]])

    def test_parts_of_a_form(self):
        weights = np.arange(len(CELLS)) % 3
        packed = {"data": gzip.compress(npy(CELLS)), "row_weights": npy(weights), "seed": gzip.compress(b"1\n")}
        plain = {"data": json.dumps(CELLS.tolist()), "row_weights": json.dumps(weights.tolist()), "seed": "1"}
        self.assertEqual(fetch(FIT, packed), fetch(FIT, plain))
        self.assert_refused({"data": npy(CELLS), "seed": npy(weights)}, 422, "not a .npy file")
        self.assert_refused({"data": npy(CELLS), "row_weights": npy(CELLS)}, 422, "one value for each row")

    def test_other_arrays_are_refused(self):
        whole = npy(CELLS)
        for body, status, words in [
            (whole[:-1], 400, "cut short"), (whole[:50], 400, "header"), (whole + whole, 400, "too long"),
            (whole.replace(b"(272, 2), }" + b" " * 20, b"(272" + b"0" * 20 + b", 2), }"), 413, "rows"),
            (npy(np.array([{}], object)), 415, "pickled"), (pickle.dumps(CELLS, 4), 415, "pickle"),
            (npy(CELLS.astype(complex)), 415, "c16"), (npy(FAITHFUL.to_records()), 415, "structured"),
            (npy(np.ones((2, 2, 2))), 422, "3 dimensions"), (npy(np.ones((0, 2))), 422, "no cells"),
            (written(np.savez, CELLS), 415, ".npz"),
        ]:
            with self.subTest(words):
                self.assert_refused(body, status, words)

    def test_gzip(self):
        text = FAITHFUL.to_csv(index=False).encode()
        packed = gzip.compress(text)
        members = b"".join(gzip.compress(text[at:at + 700], at // 700) for at in range(0, len(text), 700))
        self.assert_clean({"a file": packed, "members": members + gzip.compress(b"")})
        self.assert_clean({"encoded": packed, "twice": gzip.compress(packed)}, FIT, {"Content-Encoding": "gzip"})
        for size in range(2, len(packed), 41):
            self.assert_refused(packed[:size], 400, "gzip")
        self.assert_refused(packed[:-1], 400, "cut short")
        self.assert_refused(packed[:-5] + bytes([packed[-5] ^ 1]) + packed[-4:], 400, "checksum")
        self.assert_refused(packed + b"more", 400, "follow")
        self.assert_refused(text, 400, "gzip header", FIT, {"Content-Encoding": "gzip"})

    def test_gzip_unpacks_to_the_limit_of_a_body_and_no_further(self):
        full = b"1\n" * (MAX_BODY // 2)
        self.assertEqual(post("/v1/table?max_rows=0", gzip.compress(full))["rows"], MAX_BODY // 2)
        self.assert_refused(gzip.compress(full + b"1"), 413, "--max-body")
        self.assert_refused({"data": gzip.compress(full), "seed": gzip.compress(b"1")}, 413, "--max-body")

    def test_numpy_opens_a_reply_that_has_what_json_has(self):
        named = IRIS.replace("setosa", "щетинистый 🌸").to_csv()
        many = npy(np.tile(CELLS, (30, 1)))
        model = fetch(FIT, many)
        for path, body in [("/v1/gmm/fit?known_labels=Species&include=labels,responsibilities,imputed", named),
                           ("/v1/gmm/fit?known_labels=k", FAITHFUL.assign(k=2.5 * (CELLS[:, 0] > 3)).to_csv()),
                           (FIT + "&decimals=2", many), (FIT + "&include=", many),
                           ("/v1/gmm/predict", {"model": model, "data": many}),
                           ("/v1/gmm/sample?rows=1", {"model": model})]:
            with self.subTest(path):
                whole, arrays = post(path, body), dict(np.load(io.BytesIO(fetch(path, body, NPZ))))
                rest = json.loads(arrays.pop("reply.json"))
                self.assertFalse({"labels", "responsibilities", "data"} & set(rest))
                self.assertEqual({**rest, **{name: array.tolist() for name, array in arrays.items()}}, whole)


if __name__ == "__main__":
    unittest.main()
