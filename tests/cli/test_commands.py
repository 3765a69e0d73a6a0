"""The command line, as a shell and a terminal see it."""
import gzip
import json
import os
import pty
import random
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support import service

IRIS, FAITHFUL, SINE = (f"examples/data/{name}.csv" for name in ("iris", "faithful", "sine"))
MEDIA_TYPES = {"json": "application/json", "csv": "text/csv", "npz": "application/x-npz"}
COMMANDS = ["gmm fit", "gmm predict", "gmm sample", "rvm fit", "rvm predict", "table"]


def setUpModule():
    global PORT, FOLDER, MIXTURE, MACHINE
    PORT = service.start()
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    FOLDER = Path(folder.name)
    MIXTURE = file("mixture.json", output_of("gmm", "fit", IRIS, "--components", 3))
    MACHINE = file("machine.json", output_of("rvm", "fit", IRIS, "--target", "Species", "--gamma", 0.5))


def file(name, content):
    (FOLDER / name).write_bytes(content)
    return FOLDER / name


def fitd(*arguments, input=b"", stdout=subprocess.PIPE):
    return subprocess.run([service.BINARY, *map(str, arguments)], input=input, stdout=stdout, stderr=subprocess.PIPE)


def output_of(*arguments, input=b""):
    done = fitd(*arguments, input=input)
    assert done.returncode == 0, done.stderr
    return done.stdout


def posted(command, form, *parts):
    fields = [word for part in parts for word in ("-F", part)]
    return subprocess.check_output(["curl", "-sS", "--noproxy", "*", "-H", f"Accept: {MEDIA_TYPES[form]}", *fields,
                                    f"127.0.0.1:{PORT}/v1/{command.replace(' ', '/')}"])


class Terminal:
    def __init__(self, *arguments):
        self.screen, side = pty.openpty()
        self.process = subprocess.Popen([service.BINARY, *map(str, arguments)], stdout=side, stderr=side)
        os.close(side)

    def read(self, until=None):
        """To the end, unless `until` comes first."""
        text = b""
        try:
            while not (until and until in text):
                text += os.read(self.screen, 4096)
        except OSError:
            os.close(self.screen)
            self.process.wait()
        return text.decode().replace("\r\n", "\n")


class Bytes(unittest.TestCase):
    def test_each_command_writes_its_route_s_bytes(self):
        cases = [
            ("gmm fit", MEDIA_TYPES, [IRIS, "--components", "2,3", "--seed=7", "--keep", "Species"],
             [f"data=@{IRIS}", "components=2,3", "seed=7", "keep=Species"]),
            ("gmm predict", MEDIA_TYPES, ["--model", MIXTURE, IRIS], [f"data=@{IRIS}", f"model=@{MIXTURE}"]),
            ("gmm sample", MEDIA_TYPES, ["--model", MIXTURE, "--rows", 50000], [f"model=@{MIXTURE}", "rows=50000"]),
            ("rvm fit", ["json"], [SINE, "--target", 1], [f"data=@{SINE}", "target=1"]),
            ("rvm predict", MEDIA_TYPES, [IRIS, "--model", MACHINE], [f"data=@{IRIS}", f"model=@{MACHINE}"]),
            ("table", ["json"], [IRIS, "--max-rows", 5], [f"data=@{IRIS}", "max_rows=5"]),
        ]
        self.assertEqual([case[0] for case in cases], COMMANDS)
        for command, forms, arguments, parts in cases:
            for form in forms:
                with self.subTest(command=command, form=form):
                    self.assertEqual(output_of(*command.split(), *arguments, "--format", form),
                                     posted(command, form, *parts))

    def test_a_pipe_and_gzip_give_the_file_s_result(self):
        rows = output_of("gmm", "sample", "--model", MIXTURE, "--rows", 5000, "--format", "csv")
        expected = output_of("table", file("rows.csv", rows))
        self.assertEqual(output_of("table", "-", input=rows), expected)
        self.assertEqual(output_of("table", file("rows.csv.gz", gzip.compress(rows))), expected)

    def test_the_output_s_extension_chooses_the_format(self):
        self.assertEqual(output_of("gmm", "predict", IRIS, "--model", MIXTURE, "-o", FOLDER / "out.csv"), b"")
        self.assertEqual((FOLDER / "out.csv").read_bytes(),
                         posted("gmm predict", "csv", f"data=@{IRIS}", f"model=@{MIXTURE}"))

    def test_a_switch_has_several_spellings(self):
        for flags, rows in ((["--header"], 2), (["--no-header"], 3), (["--header=false"], 3),
                            (["--header", "false"], 3)):
            self.assertEqual(json.loads(output_of("table", *flags, "-", input=b"1,2\n3,4\n5,7\n"))["rows"], rows)

    def test_values_for_each_row_come_from_a_file(self):
        fit = output_of("gmm", "fit", "-", "--components", 1, "--row-weights-file", file("w.txt", b"3\n1\n0\n"),
                        input=b"x\n0.5\n4.5\n9\n")
        self.assertAlmostEqual(json.loads(fit)["model"]["means"][0][0], 1.5)

    def test_a_charset_can_be_named(self):
        reply = output_of("table", "-", "--charset", "windows-1252", input="Größe\n1\n2\n".encode("cp1252"))
        self.assertEqual(json.loads(reply)["columns"][0]["name"], "Größe")


class Failures(unittest.TestCase):
    def assert_fails(self, status, wanted, *arguments, input=b""):
        done = fitd(*arguments, input=input)
        self.assertEqual((done.returncode, done.stdout), (status, b""), done.stderr)
        self.assertIn(wanted, done.stderr.decode())
        self.assertNotRegex(done.stderr.decode(), r"curl|Content-Type|request|the body|\bsend\b")

    def test_wrong_use_exits_with_2(self):
        for wanted, *arguments in [
            ('"gmm fix" is not a command', "gmm", "fix"),
            ("did you mean --components?", "gmm", "fit", IRIS, "--n-components", 3),
            ("--seed needs a value", "gmm", "fit", IRIS, "--seed"),
            ("--seed is given twice", "gmm", "fit", IRIS, "--seed", 1, "--seed", 2),
            ("needs a file", "table"),
            ("reads one file", "table", IRIS, IRIS),
            ("needs --target", "rvm", "fit", IRIS),
            ("writes JSON", "rvm", "fit", IRIS, "--target", 0, "--format", "csv"),
            ("only one file can be standard input", "gmm", "predict", "-", "--model", "-"),
            ("--threads takes", "table", IRIS, "--threads", 0),
        ]:
            with self.subTest(wanted):
                self.assert_fails(2, wanted, *arguments)

    def test_a_refusal_exits_with_1_and_speaks_of_flags_and_files(self):
        bad = file("bad.csv", b"a,b\n1,2\n3,4\n5,skip_lines\n7,9\n8,1\n")
        one_line = ",".join(f"{i}.5" for i in range(300)).encode()
        for wanted, input, *arguments in [
            ("cannot read no_such.csv: No such file", b"", "table", "no_such.csv"),
            ("cannot read examples: Is a directory", b"", "table", "examples"),
            ("--max-iterations takes a whole number", b"", "gmm", "fit", IRIS, "--max-iterations", -1),
            (f"{bad}: row 2 (line 4)", b"", "gmm", "fit", bad),
            ("leave the column out with --exclude", b"", "gmm", "fit", bad),
            ('"skip_lines"', b"", "gmm", "fit", bad),
            ("standard input: the file is empty", b"", "table", "-"),
            ("--charset windows-1252", b"Gr\xf6\xdfe\n1\n", "table", "-"),
            ("no rows", b"a,b", "table", "-"),
            ("one line", one_line, "gmm", "fit", "-"),
            ("a line end", b'{"a": 1}{"a": 2}', "table", "-"),
            ("cut short", b"\x93NUMPY\1\0\x3a\0{'descr': '<f8', 'fortran_order': False, 'shape': (9,), }\n",
             "table", "-"),
            (f"{FAITHFUL}: --model takes a JSON object", b"", "gmm", "predict", IRIS, "--model", FAITHFUL),
            ("--max-memory", b"", "gmm", "sample", "--model", MIXTURE, "--rows", 10 ** 6, "--max-memory", "1M"),
        ]:
            with self.subTest(wanted):
                self.assert_fails(1, wanted, *arguments, input=input)

    def test_no_file_is_harmed(self):
        kept = file("kept.csv", b"x\n1\n2\n")
        self.assert_fails(1, "components", "gmm", "fit", IRIS, "--components", 0, "-o", kept)
        self.assert_fails(1, "is a table that is read", "gmm", "fit", kept, "-o", kept)
        self.assertEqual(kept.read_bytes(), b"x\n1\n2\n")

    def test_a_model_is_replaced_only_by_the_fit_that_starts_from_it(self):
        model = file("model.json", MIXTURE.read_bytes())
        self.assert_fails(1, "is read for an option", "gmm", "predict", IRIS, "--model", model, "-o", model)
        self.assertEqual(model.read_bytes(), MIXTURE.read_bytes())
        start = file("start.json", output_of("gmm", "fit", FAITHFUL, "--covariance", "full", "--components", 2))
        output_of("gmm", "fit", FAITHFUL, "--init", start, "--max-iterations", 0, "-o", start)
        self.assertEqual(json.loads(start.read_bytes())["iterations"], 0)

    def test_a_failed_write_is_an_error(self):
        self.assert_fails(1, "cannot write", "table", IRIS, "-o", FOLDER / "absent" / "out.json")
        with open("/dev/full", "wb") as full:
            self.assertIn(b"No space left", fitd("table", IRIS, stdout=full).stderr)

    def test_events_give_the_route_s_problem(self):
        done = fitd("gmm", "fit", IRIS, "--components", 0, "--events")
        problem = posted("gmm fit", "json", f"data=@{IRIS}", "components=0")
        self.assertEqual(json.loads(done.stderr), json.loads(problem))


class People(unittest.TestCase):
    def test_help_has_every_option_that_the_route_lists(self):
        for command in COMMANDS:
            self.assertIn(f"fitd {command}", output_of("--help").decode())
            detail = json.loads(posted(command, "json", "qqqqqqqqqqqq=1"))["detail"]
            text = output_of(*command.split(), "--help").decode()
            for name in re.split(r"it takes (?:.*, and )?", detail)[1].split(", ")[:-1]:  # the last may be cut short
                self.assertRegex(text, rf"\n  --{name.replace('_', '-')} ")

    def test_a_terminal_gets_a_mixture_s_summary(self):
        text = Terminal("gmm", "fit", FAITHFUL).read()
        self.assertIn("2 components in 272 rows. Log-likelihood -1130.26", text)
        self.assertRegex(text, r"share +35\.6% +64\.4%\n")
        self.assertRegex(text, r"rows +97 +175\n")
        self.assertRegex(text, r"waiting +54\.48 ± 5\.8\d* +79\.97 ± ")

    def test_a_terminal_gets_a_machine_s_validation_beside_its_file(self):
        text = Terminal("rvm", "fit", IRIS, "--target", "Species", "-o", FOLDER / "iris.json").read()
        validation = json.loads((FOLDER / "iris.json").read_text())["validation"]
        self.assertRegex(text, rf"accuracy +{validation['accuracy']:.4g} +{validation['baseline_accuracy']:.4g}\n")
        self.assertRegex(text, r"setosa +50 +0 +0\n")

    def test_a_name_cannot_control_the_terminal(self):
        text = Terminal("table", file("escape.json", json.dumps([{"a\x1b[2Jb": 1}]).encode())).read()
        self.assertIn("a [2Jb", text)

    def test_a_long_fit_shows_progress_and_stops_at_ctrl_c(self):
        numbers = random.Random(1)
        noise = file("noise.csv", "\n".join(f"{numbers.gauss(0, 1)}" for _ in range(2000)).encode())
        terminal = Terminal("gmm", "fit", noise, "--components", 20, "--tolerance", 0, "--max-iterations", 10 ** 7,
                            "--starts", 10000, "--threads", 1)
        self.addCleanup(terminal.process.kill)
        self.assertRegex(terminal.read(until=b" s: "), r"\d\.\d s: ")
        terminal.process.send_signal(signal.SIGINT)
        self.assertTrue(terminal.read().endswith("\r\x1b[K"))
        self.assertEqual(terminal.process.returncode, -signal.SIGINT)
