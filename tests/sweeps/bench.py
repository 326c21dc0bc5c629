"""Time svmkit beside stock Otter. Usage: bench.py [ASSIGNMENT or "all"] [PART ...]

svmkit grades copies of the handout, run and saved with their figures, whose functions are generated.
Otter gets the same functions with no experiments. Its autograder runs the very same checks, in the
notebook's process. It imports scikit-learn, as any tests that compare with it must, but is given the
expected values ready made.
"""

import copy
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from datetime import datetime
from pathlib import Path

import nbclient
import nbformat
from timing import measure, typical

from svmkit.authoring.samples import as_notebook, class_entries, solution
from svmkit.course.folders import assignment_folders
from svmkit.grading.grade import upload_of
from svmkit.grading.judge import judge
from svmkit.grading.parallel import cores
from svmkit.grading.prepare import open_key
from svmkit.model.spec import top
from svmkit.sandbox.in_process import InProcess
from svmkit.upload.choose import read_program
from svmkit.worker.calls.caller import Caller

BIN = Path(sys.executable).parent
SVMKIT = BIN / "svmkit"
STOCK_SAMPLE, SHARE_SAMPLE, CLASS = 20, 90, 300

STOCK_TEST = """
import sys
from pathlib import Path
import sklearn.model_selection, sklearn.svm
from otter.test_files import test_case
from svmkit.checks.check import run_checks
from svmkit.checks.stored import remembering
from svmkit.grading.prepare import open_key
from svmkit.model.outcome import Runner
from svmkit.worker.calls.caller import Caller

OK_FORMAT, name = False, "q{number}"
if not hasattr(sys, "key"):
    sys.key = open_key(Path({folder!r}))

@test_case(points={points})
def checks(env):
    key, runner = sys.key, Runner()
    runner.call = Caller(lambda name: env, key.spec, lambda name, _: env.get(name, ...)).call
    ours = [c for c in key.assignment.public + key.assignment.hidden if c.question == {number}]
    with remembering(key.known):
        assert all(result.passed for result in run_checks(ours, runner, key.spec, key.extras))
"""


def say(label, cost, remark=""):
    print(f"  {label:48}{cost}  {remark}", flush=True)


def replace(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text(), count=1)
    assert count, f"{pattern} is not in {path}"
    path.write_text(text)


class Bench:
    """One assignment, in a new course in the current folder, with an empty cache."""

    def __init__(self, name):
        self.name, self.folder = name, Path("solutions", name).resolve()
        self.first_build = measure([SVMKIT, "build", name])
        self.key = open_key(self.folder)
        self.full = sum(question.points for question in self.key.spec.graded)
        zipfile.ZipFile(f"build/{name}/student.zip").extractall()
        zipfile.ZipFile(f"build/{name}/autograder.zip").extractall("source")
        self.handout = nbformat.read(f"build/{name}/{name}-solved.ipynb", 4)
        nbformat.write(self.handout, f"{name}/{name}.ipynb")
        nbclient.execute(self.handout, cwd=name)
        self._stock_zip()

    def _stock_zip(self):
        for name in ("tests", "lib"):
            Path(name).mkdir()
        for q in self.key.spec.graded:
            test = STOCK_TEST.format(number=q.number, points=q.points, folder=str(self.folder))
            Path(f"tests/q{q.number}.py").write_text(test)
        for name, text in self.key.provided.items():
            Path("lib", name).write_text(text)
        subprocess.run([BIN / "otter", "generate", "-o", "stock.zip"], check=True)

    def stock(self, name, entries=()):
        Path(name).write_text(as_notebook(*solution(self.key, entries).split("\n\n\n")))
        return [
            "env",
            f"PYTHONPATH={Path.cwd()}/lib",
            BIN / "otter",
            "run",
            name,
            "-a",
            "stock.zip",
        ]

    def filled(self, entries=(), number=0):
        """No two students' cells are the same text."""
        notebook = copy.deepcopy(self.handout)
        for cell in notebook.cells:
            for entry in entries:
                if re.search(rf"(?m)^(def|class) {top(entry.function)}\b", cell.source):
                    cell.source = "\n\n\n".join(entry.put_into(cell.source.split("\n\n\n")))
            if re.search(
                rf"(?m)^\s*def ({'|'.join(self.key.spec.functions).replace('.', '|')})\b",
                cell.source,
            ):
                cell.source = f"# Generated submission {number}\n{cell.source}"
        return json.dumps(notebook)

    def one(self):
        Path("submission").mkdir(exist_ok=True)
        path = Path("submission/work.ipynb")
        path.write_text(self.filled())
        stock = typical(self.stock("bare.ipynb"))
        say("one submission, stock otter run", stock)
        for label, command in {
            "svmkit grade": [SVMKIT, "grade", self.name, path],
            "the zip's runner": [sys.executable, "-I", "source/run_otter.py"],
        }.items():
            cost = typical(command)
            say(f"one submission, {label}", cost, f"{stock.seconds / cost.seconds:.1f} times")
        theirs, ours = (
            json.loads(Path(f).read_text()) for f in ("results.json", "results/results.json")
        )
        assert sum(test.get("score", 0) for test in theirs["tests"]) == ours["score"] == self.full
        long = copy.deepcopy(self.handout)
        long.cells *= 10
        Path("long.ipynb").write_text(json.dumps(long))
        say(
            f"ten times the cells ({len(long.cells)})",
            typical([SVMKIT, "grade", self.name, "long.ipynb"]),
        )

    def a_class(self, size=CLASS):
        students = list(enumerate(class_entries(self.key, size)))
        runs = [self.stock(f"bare{n}.ipynb", entries) for n, entries in students[:STOCK_SAMPLE]]
        stock = measure(*runs, workers=cores(), watch=3)
        rate = STOCK_SAMPLE / stock.seconds
        say(f"a class of {STOCK_SAMPLE}, stock otter run", stock, f"{rate:.2f} a second")
        folder = Path(f"class{size}")
        folder.mkdir()
        for number, entries in students:
            (folder / f"generated{number:04}.ipynb").write_text(self.filled(entries, number))
        command = [SVMKIT, "grade-class", self.name, folder, "--out", f"graded{size}"]
        cost = measure(command, watch=3)
        with open(f"graded{size}/grades.csv", encoding="utf-8-sig") as grades:
            scores = Counter(row["unadjusted"] for row in csv.DictReader(grades))
        say(
            "with full marks",
            f"{scores[f'{self.full:g}']} of the {size - size // 3} without a mistake",
        )
        own = self._own_seconds(sorted(folder.iterdir())[:SHARE_SAMPLE]) * size
        remark = f"{size / cost.seconds / rate:.1f} times; their own code is {own / cost.cpu:.0%} of the CPU"
        say(f"a class of {size}", cost, remark)
        say("again, unchanged", measure(command, watch=1))
        replace(self.folder / "assignment.toml", r"points = (\d+)", r"points = 1\1")
        say("again, with other points", measure(command, watch=1))
        replace(self.folder / "assignment.toml", "points = 1", "points = ")

    def large(self):
        self.a_class(10 * CLASS)

    def _own_seconds(self, paths):
        """The mean time that a submission spends in its own functions, without finding lines."""
        spent, untimed = [], Caller._result

        def timed(*args):
            began = time.perf_counter()
            try:
                return untimed(*args)
            finally:
                spent.append(time.perf_counter() - began)

        Caller._result = timed
        uploads, course = list(map(upload_of, paths)), Path.cwd()
        os.chdir(paths[0].parent)  # where a notebook's first cell finds no handout to set up
        for upload in uploads:
            judge(self.key, read_program(upload, self.key.spec, self.key.provided), InProcess)
        os.chdir(course)
        Caller._result = untimed
        return sum(spent) / len(paths)

    def laptop(self):
        def seconds(cell):
            times = cell.metadata.execution
            began, ended = (
                datetime.fromisoformat(times[key][:-1])
                for key in ("iopub.status.busy", "iopub.status.idle")
            )
            return (ended - began).total_seconds()

        cells = [cell for cell in self.handout.cells if cell.cell_type == "code"]
        checks = [seconds(cell) for cell in cells if cell.source.startswith("grader.check")]
        for label, spent in {
            "the first cell": seconds(cells[0]),
            "the slowest grader.check": max(checks),
            "the last cell": seconds(cells[-1]),
        }.items():
            say(label, f"{spent:7.2f} s")
        Path(self.name, f"{self.name}.py").write_text(solution(self.key))
        say("pytest, every question", typical([BIN / "pytest", self.name]))

    def edits(self):
        """Last, since it changes the course."""
        say("the first build", self.first_build)
        settings, [*_, check] = (
            self.folder / "assignment.toml",
            (c for c in self.key.assignment.hidden if c.question == 3),
        )
        file, start = Path(check.function.__code__.co_filename), rf"(def {check.name}\(.*\n.*\n)"
        for label, command, edit in [
            (
                "build, after an edit of the text",
                "build",
                (self.folder / f"{self.name}.py", "# The ", "# A "),
            ),
            (
                "build, after an edit of the points",
                "build",
                (settings, r"points = (\d+)", r"points = 1\1"),
            ),
            ("build, after an edit of one check", "build", (file, start, r"\1    assert True\n")),
            ("verify, first", "verify", None),
            ("verify, after an edit of one check", "verify", (file, start, r"\1    assert True\n")),
            (
                "build, after a waiver",
                "build",
                (settings, r"waive = \[\]", f'waive = ["{check.name}"]'),
            ),
        ]:
            if edit:
                replace(*edit)
            cost = measure([SVMKIT, command, self.name])
            say(label, cost, f"1/{self.first_build.seconds / cost.seconds:.1f} of the first build")
        say("upgrade", measure([SVMKIT, "upgrade"]))


def main(name="all", *parts):
    print(f"{cores()} cores, Python {sys.version.split()[0]}")
    for folder in assignment_folders(None if name == "all" else name):
        print(folder.name)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
            subprocess.run([SVMKIT, "init", f"{scratch}/course"], check=True, capture_output=True)
            os.chdir(f"{scratch}/course")
            bench = Bench(folder.name)
            large = ["large"] if folder.name == "hw3" else []
            for part in parts or ["one", "a_class", *large, "laptop", "edits"]:
                getattr(bench, part)()
            os.chdir(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
