"""Run by `pytest`. The checks themselves are in public_checks.py."""

import os

import pytest

from svmkit.local import KIT, assignment, open_file
from svmkit.views.text import question_text

os.environ["MPLBACKEND"] = "Agg"  # so that plt.show() opens no window to wait for
SPEC = assignment()[0]
NAMES = [f"q{question.number}-{question.title}" for question in SPEC.graded]


@pytest.fixture(scope="module")
def run():
    path = KIT.parents[1] / f"{SPEC.name}.py"
    if not path.is_file():
        pytest.exit(f"There is no {path}. pytest checks the file of that name.")
    return open_file(path)[1]


@pytest.mark.parametrize("question", SPEC.graded, ids=NAMES)
def test(run, question):
    result = run.question(question)
    if not all(check.passed for check in result.public):
        pytest.fail(question_text(result), pytrace=False)
