"""A class that is graded in this process, by one real sandbox that grades each upload once."""

import contextlib
import copy
import csv
import io
import shutil
import zipfile
from pathlib import Path

import pytest
from support import edit, example_course, with_written, write

from svmkit.classroom import grade_one, run, saved_results
from svmkit.classroom.inputs import Options
from svmkit.classroom.pages.terminal import summary_text
from svmkit.grading.grade import grade
from svmkit.grading.prepare import open_key

_RESULTS = {}


class Desk:
    """A teaching assistant's folder: the download in class/, and the results in out/."""

    def __init__(self, path, key):
        self.path, self.out, self.folder = path, path / "out", key.assignment.folder
        self.graded = 0  # uploads that the engine was asked for

    def run(self, files=None, book=None, roster=None, **options):
        """Replaces the download if there are `files`, and returns what the terminal shows."""
        if files is not None:
            shutil.rmtree(self.path / "class", ignore_errors=True)
            write(self.path / "class", files)
        for option, data in {"gradebook": book, "roster": roster}.items():
            if data is not None:
                options[option] = write(self.path, {option: data}) / option
        options = Options(**{"submissions": self.path / "class", "out": self.out, **options})
        return summary_text(run.grade_class(self.folder, options, ["landlock"]), self.out)

    def text(self, name):
        return (self.out / name).read_text("utf-8-sig")

    def table(self, name="grades.csv", delimiter=","):
        return list(csv.DictReader(io.StringIO(self.text(name)), delimiter=delimiter))

    def column(self, key, title, name="gradebook.csv", delimiter=","):
        return {row[key]: row[title] for row in self.table(name, delimiter) if row[key]}

    def scores(self, title="score"):
        return self.column("student", title, "grades.csv")

    def adjust(self, *rows, header="student,question,set,add,reason,file"):
        write(self.out, {"adjustments.csv": "\n".join([header, *rows]) + "\n"})

    def add(self, *rows, header="student,question,set,add,reason,replaces", **options):
        """Runs with --add and a file of these rows."""
        path = write(self.path, {"marks.csv": "\n".join([header, *rows])}) / "marks.csv"
        return self.run(add=[path], **options)

    def snapshot(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

    def replies(self):
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def desk(tmp_path, stats1, sandbox, monkeypatch):
    desk = Desk(tmp_path, stats1)

    def grade_once(key, upload, _):
        desk.graded += 1
        files = key.spec.version, *((name, Path(path).read_bytes()) for name, path in upload)
        if files not in _RESULTS:
            _RESULTS[files] = grade(key, upload, sandbox)
        return copy.deepcopy(_RESULTS[files])

    def in_turn(make, jobs, workers):
        work = make()
        return ((job, work(job)) for job in jobs)

    monkeypatch.setattr(run, "Sandbox", lambda modes: contextlib.nullcontext(sandbox))
    monkeypatch.setattr(run, "spread", in_turn)
    monkeypatch.setattr(run, "progress", lambda items, *_: items)
    monkeypatch.setattr(saved_results, "Sandbox", lambda modes: contextlib.nullcontext())
    monkeypatch.setattr(saved_results, "grade", grade_once)
    opened = {desk.folder: stats1}
    for module in (run, grade_one):
        real = module.open_key
        monkeypatch.setattr(module, "open_key", lambda f, real=real: opened.get(f) or real(f))
    return desk


RUBRIC = """
rubric = [
    { points = 3, text = "Says that the mean $\\\\bar x$ is fitted." },
    { points = 2, text = "Names the degree of freedom." },
    { points = -1, text = "Rambles." },
]
"""


@pytest.fixture(scope="session")
def key(tmp_path_factory):
    """stats1, with a written question 4 of 5 points that has a rubric."""
    folder = with_written(example_course(tmp_path_factory.mktemp("written")))
    edit(folder / "assignment.toml", "written = true", f"written = true{RUBRIC}")
    return open_key(folder)


@pytest.fixture
def chromium():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        yield browser
        browser.close()
