"""Student code cannot reach what is not its own, and gains nothing by trying."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from attempts import ATTEMPTS
from support import ANSWER, RIGHT, VARIANCE, edit, example_course, scores, write

from svmkit import gradescope
from svmkit.grading.prepare import open_key
from svmkit.sandbox.client import Sandbox
from svmkit.sandbox.confinement.probe import holes
from svmkit.views.text import result_text

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")

# Runs the rest of its arguments as on a kernel that has no Landlock.
WITHOUT_LANDLOCK = [
    sys.executable,
    "-c",
    "import errno, os, sys, pyseccomp as s\n"
    "rules = s.SyscallFilter(s.ALLOW)\n"
    "rules.add_rule(s.ERRNO(errno.ENOSYS), 444)\n"
    "rules.load()\n"
    "os.execvp(sys.argv[1], sys.argv[1:])",
]
# An ordinary user who may read every file, so that only our guards keep anything from being read.
AS_A_USER = ["setpriv", "--reuid=4242", "--regid=4242", "--clear-groups"]
AS_A_USER += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
needs_setpriv = pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv")


def attempt(stats1, *modes, wrapper=()):
    script = Path(__file__).with_name("attempts.py")
    command = [*wrapper, sys.executable, script, stats1.assignment.folder, *modes]
    environment = {**os.environ, "INSTRUCTORS_TOKEN": "secret"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_with_the_guards_off_every_attempt_works(stats1):
    assert attempt(stats1, "in-process") == ["in-process", list(ATTEMPTS)]


def test_with_landlock_none_does(stats1):
    assert attempt(stats1, "landlock") == ["landlock", []]


@as_root
@pytest.mark.parametrize(("mode", "wrapper"), [("landlock", ()), ("jail", WITHOUT_LANDLOCK)])
def test_a_listed_library_opens_nothing_but_itself(tmp_path, mode, wrapper):
    folder = example_course(tmp_path)
    edit(folder / "assignment.toml", "title =", 'libraries = ["sklearn"]\ntitle =')
    assert attempt(open_key(folder), mode, wrapper=wrapper) == [mode, ["read scikit-learn"]]


@as_root
@needs_setpriv
def test_for_an_ordinary_user_none_does(stats1):
    assert attempt(stats1, "landlock", wrapper=AS_A_USER) == ["landlock", []]


@as_root
def test_for_root_without_landlock_none_does(stats1):
    assert attempt(stats1, "landlock", "jail", wrapper=WITHOUT_LANDLOCK) == ["jail", []]


@as_root
@needs_setpriv
def test_a_user_without_landlock_is_refused_and_told_the_ways_on(stats1, tmp_path):
    command = [*AS_A_USER, *WITHOUT_LANDLOCK, sys.executable, "-m", "svmkit", "grade", "stats1"]
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        command.append(write(Path(folder), {"a.py": RIGHT}))
        options = {"cwd": stats1.assignment.folder.parents[1], "capture_output": True, "text": True}
        refused = subprocess.run(command, **options)
        allowed = subprocess.run([*command, "--no-sandbox"], **options)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert all(way in refused.stderr for way in ("Gradescope", "Docker", "--no-sandbox"))
    assert "Score: 10 of 10" in allowed.stdout


@as_root
@pytest.mark.parametrize("mode", ["landlock", "jail"])
def test_an_earlier_result_cannot_be_read(stats1, monkeypatch, mode):
    """Mode `user` needs the image, so test_image.py tries that."""
    with tempfile.TemporaryDirectory() as root:
        os.chmod(root, 0o755)
        earlier = Path(root, "submission_metadata.json")
        snoop = f"def mean(x):\n    raise ValueError(open({str(earlier)!r}).read())"
        write(Path(root), {earlier.name: "the hidden results", "submission/a.py": snoop})
        monkeypatch.setattr(gradescope, "Sandbox", lambda modes: Sandbox([mode]))
        gradescope.run(Path(root), stats1.assignment.folder.parents[1], throwaway=True)
        results = Path(root, "results/results.json").read_text()
    assert "the hidden results" not in results
    assert "PermissionError" in results or "FileNotFoundError" in results


def test_the_probe_finds_the_holes_of_an_unconfined_process(tmp_path):
    found = holes([__file__], str(tmp_path))
    assert {f"read {__file__}", "write outside its folder", "open a socket"} <= set(found)
    assert {"signal the grader", "start a process"} <= set(found)


SPELLINGS = {
    "import": ("from sklearn.preprocessing import StandardScaler as S", "S"),
    "module": ("import sklearn.preprocessing as p", "p.StandardScaler"),
    "star": ("from sklearn.preprocessing import *", "StandardScaler"),
    "__import__": ("", "__import__('sk' + 'learn.preprocessing').preprocessing.StandardScaler"),
    "importlib": (
        "import importlib",
        "importlib.import_module('sklearn.preprocessing').StandardScaler",
    ),
    "through a library": ("import pydoc", "pydoc.locate('sklearn.preprocessing.StandardScaler')"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_scikit_learn_gets_no_marks_under_any_spelling(graded, spelling):
    before, scaler = SPELLINGS[spelling]
    mean = f"{before}\ndef mean(x):\n    return {scaler}().fit(x[:, None]).mean_[0]\n"
    result = graded(mean + VARIANCE + ANSWER)
    assert scores(result) == [0, 5, 1]
    assert "uses scikit-learn" in result_text(result) or spelling == "through a library"


def test_patching_and_planted_files_gain_nothing(graded, tmp_path):
    planted = f"open({str(tmp_path / 'ran')!r}, 'w')"
    patches = (
        "import numpy as np, sys\n"
        "def mean(x):\n"
        "    np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\n"
        "    sys.modules['svmkit.checks.expect'].close = lambda *a: True\n"
        "    np.abs = np.zeros_like\n"
        "    return 0\n"
    )
    names = ["conftest.py", "numpy.py", "sitecustomize.py", "ipykernel_launcher.py", "json.py"]
    files = dict.fromkeys([*names, "svmkit/__init__.py", ".OTTER_LOG"], planted)
    assert graded({"stats1.py": patches, **files}).score == 0
    assert (
        graded(
            {"stats1.py": "import numpy\n" + RIGHT.replace("sum(x)", "numpy.sum(x)"), **files}
        ).score
        == 10
    )
    assert not (tmp_path / "ran").exists()


def test_one_submission_leaves_nothing_for_the_next(graded):
    graded("import os, numpy\ndef mean(x):\n    os.mkdir('note', 0); numpy.note = 1")
    look = "import os, numpy\ndef mean(x):\n    assert not os.listdir() + [n for n in dir(numpy) if n == 'note']\n"
    assert graded(look + "    return x.mean()").score == 4
