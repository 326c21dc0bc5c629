"""Run by `pytest`. The checks themselves are beside this file."""

import pytest

from svmkit.local import files
from svmkit.local.kit import FOLDER, kit
from svmkit.views.text import question_text

SPEC = kit().spec
NAMES = [f"q{question.number}-{question.title}" for question in SPEC.graded]


@pytest.fixture(scope="module")
def checked(request):
    path = FOLDER.parents[1] / f"{SPEC.name}.py"
    if not path.is_file():
        pytest.exit(f"There is no {path}. pytest checks the file of that name.")
    chosen = [item for item in request.session.items if item.path == request.path]
    questions = [item.callspec.params["question"] for item in chosen]
    result, slow = files.check(files.saved_program(path), questions)
    if result.notes:
        request.node.warn(UserWarning("\n".join(result.notes)))
    return result, slow


@pytest.mark.parametrize("question", SPEC.graded, ids=NAMES)
def test(checked, question):
    result, warnings = checked
    [own] = [one for one in result.questions if one.number == question.number]
    slow = [warning for warning in warnings if warning.split()[0] in question.functions]
    if slow or not own.passed:
        pytest.fail("\n".join([question_text(own), *slow]), pytrace=False)
