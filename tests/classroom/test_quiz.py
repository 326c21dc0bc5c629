"""`grade-class --quiz`. The key is checked by running what the page shows, in plain Python."""

import numpy as np
import pytest
from classes import MEDIAN
from support import ANSWER, example_course, svmkit, write

from svmkit.authoring.samples import solution
from svmkit.grading.grade import grade, upload_of
from svmkit.grading.quiz import make_quiz
from svmkit.model.quiz import KINDS, RETURNS, WHICH_LINE
from svmkit.model.show import show

OWN = '''
def mean(x):
    """A secret docstring."""
    total = 0  # a secret comment
    for value in x:
        total += value
    print("<script>", end="")
    return total / len(x)
def variance(x):
    centre, squares = mean(x), []
    for value in x:
        squares.append((value - centre) ** 2)
    return sum(squares) / (len(x) - 1)
'''


def returned(text, code, call):
    """What `call` gives, once `code` has replaced its functions in the student's `text`."""
    names = {}
    exec("\n".join([text, *code]), names)
    function, _, arguments = call.partition("(")
    given = eval(f"dict({arguments}")
    arrays = {k: np.array(v, float) if isinstance(v, list) else v for k, v in given.items()}
    return show(names[function](**arrays)).replace("(", "[").replace(")", "]")


@pytest.mark.parametrize("loops", [False, True])
def test_the_key_is_what_python_gives_and_the_quiz_is_always_the_same(
    hw1, sandbox, tmp_path, loops
):
    text = solution(hw1, loops=loops)
    upload = upload_of(write(tmp_path, {"hw1.py": text}) / "hw1.py")
    result = grade(hw1, upload, sandbox)
    quiz = make_quiz(hw1, upload, result, sandbox)
    assert quiz == make_quiz(hw1, upload, result, sandbox)
    assert tuple(question.kind for question in quiz) == KINDS
    shown = [name for question in quiz for name in question.shows]
    assert len(shown) == len(set(shown))
    for question in (question for question in quiz if question.call):
        code, at = list(question.code), question.line - 1
        if question.kind == WHICH_LINE:
            assert f"returns {returned(text, code, question.call)}" == question.wrong
            code[at] = code[at].replace(code[at].strip(), question.original)
        assert returned(text, code, question.call) == question.right
    assert quiz[KINDS.index(RETURNS)].call


def test_each_student_gets_a_page_on_their_passing_code_and_no_grade_changes(tmp_path):
    example_course(tmp_path)
    write(tmp_path, {"class/ann.py": OWN + ANSWER, "class/bob.py": MEDIAN, "class/cyd.pdf": ""})
    command, out = ["grade-class", "stats1", "class"], tmp_path / "graded"
    svmkit(*command, cwd=tmp_path)
    grades = (out / "grades.csv").read_text()
    said = svmkit(*command, "--quiz", cwd=tmp_path).stdout
    quiz, key = ((out / name).read_text() for name in ("quiz.html", "quiz-key.html"))
    assert (out / "grades.csv").read_text() == grades and "cyd: 0 questions" in said
    assert "total += value" in quiz and "median" not in quiz
    assert "secret" not in quiz and "<script" not in quiz + key
    assert 'class="hint"' in key and 'class="hint"' not in quiz
    for more in ([], ["--quiz"]):
        assert "kept/" not in svmkit(*command, *more, cwd=tmp_path).stdout
        assert (out / "quiz-key.html").read_text() == key
