import functools
import itertools
import os
import zipfile

import hypothesis
import pytest
from support import HAS_NEWER_LIBRARIES, ROOT, example_course, svmkit, write

from svmkit.course.folders import HOST_PATHS
from svmkit.grading.grade import grade, upload_of
from svmkit.grading.prepare import open_key
from svmkit.model import limits
from svmkit.sandbox.client import Sandbox, confining_modes

os.environ.setdefault("XDG_CACHE_HOME", str(ROOT / ".cache"))
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if (
    HAS_NEWER_LIBRARIES
):  # which grade-class refuses, but not where it takes itself to be in a container
    os.environ[HOST_PATHS] = "{}"
hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox(confining_modes()) as started:
        yield started


@pytest.fixture(scope="session")
def hw1():
    return open_key(ROOT / "solutions/hw1")


@pytest.fixture(scope="session")
def stats1(tmp_path_factory):
    return open_key(example_course(tmp_path_factory.mktemp("course")))


@pytest.fixture
def short_limits(monkeypatch):
    """The limits of a run, cut down so that a test need not wait for them."""
    short = {
        "STATEMENT_SECONDS": 0.4,
        "RUN_SECONDS": 1,
        "GRACE_SECONDS": 0.5,
        "ALL_RUNS_SECONDS": 8,
    }
    for name, seconds in short.items():
        monkeypatch.setattr(limits, name, seconds)


@pytest.fixture
def graded(stats1, sandbox, tmp_path):
    """Grades a script's text, or a dict of files, in the real sandbox."""
    numbers = itertools.count()

    def run(files, key=stats1):
        files = {f"{key.assignment.name}.py": files} if isinstance(files, str) else files
        folder = tmp_path / f"upload{next(numbers)}"
        folder.mkdir()
        return grade(key, upload_of(write(folder, files)), sandbox)

    return run


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives the folder that `svmkit build` writes for an assignment."""
    out = tmp_path_factory.mktemp("built")

    @functools.cache
    def run(name):
        done = svmkit("build", name, "--out", out)
        assert (done.returncode, done.stderr) == (0, "")
        return out / name

    return run


@pytest.fixture
def unzipped(built, tmp_path):
    def run(name):
        with zipfile.ZipFile(built(name) / "student.zip") as archive:
            archive.extractall(tmp_path)
        return tmp_path / name

    return run
