"""Work is graded on the libraries that the handout states, which are Colab's."""

import re

import pytest
from support import (
    ANSWER,
    HAS_NEWER_LIBRARIES,
    RIGHT,
    ROOT,
    VARIANCE,
    edit,
    example_course,
    svmkit,
    write,
)

from svmkit.authoring.autograder_zip import autograder_files
from svmkit.authoring.student_zip import student_files
from svmkit.course import versions
from svmkit.course.folders import HOST_PATHS
from svmkit.course.settings import read_settings
from svmkit.grading.prepare import open_key

BUNDLED = read_settings(ROOT / "solutions/hw1/assignment.toml")
COLAB = {"numpy": "2.1", "pandas": "2.2", "scipy": "1.16", "scikit-learn": "1.6"}


def with_versions(course, table):
    folder = example_course(course)
    edit(folder / "assignment.toml", "seed =", f"versions = {table}\nseed =")
    return folder


def test_they_are_colabs_wherever_python_has_them():
    assert versions.wanted(BUNDLED) == COLAB
    assert versions.wanted(BUNDLED, (3, 10)) == COLAB | {"scipy": "1.15"}
    assert versions.wanted(BUNDLED, (3, 14))["numpy"] == "2.3"


def test_the_handout_and_the_image_follow_a_courses_own(tmp_path):
    key = open_key(with_versions(tmp_path, '{ numpy = "2.2" }'))
    stated = "Python 3.13, numpy 2.2, pandas 2.2, scipy 1.16, scikit-learn 1.6"
    assert all(stated in student_files(key)[name] for name in ("README.md", "stats1.ipynb"))
    pins = autograder_files(key)["setup.sh"]
    assert re.findall(r"(?m)^numpy==.*", pins) == ["numpy==2.2.*"]
    assert "pandas==2.2.3 ; python_full_version < '3.14'" in pins


def test_grade_class_refuses_newer_ones_and_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.delenv(HOST_PATHS, raising=False)
    with_versions(tmp_path, '{ numpy = "1.26" }')
    done = svmkit("grade-class", "stats1", write(tmp_path / "class", {"a.py": RIGHT}), cwd=tmp_path)
    assert done.returncode == 2
    assert 'pip install "numpy==1.26.*"' in done.stderr
    assert not (tmp_path / "graded").exists()


@pytest.mark.skipif(HAS_NEWER_LIBRARIES, reason="newer libraries are installed")
@pytest.mark.parametrize(
    "line",
    [
        "return float(x[None] @ np.ones((len(x), 1))) / len(x)",
        "t = pd.DataFrame({'a': [None]}, dtype=float); t['a'].fillna(x.mean(), inplace=True); return t.a[0]",
    ],
)
def test_an_idiom_that_passes_on_colab_gets_full_marks(graded, line):
    text = f"import numpy as np, pandas as pd\ndef mean(x):\n    {line}\n{VARIANCE}{ANSWER}"
    assert graded(text).score == 10
