"""The line of a mistake that nobody has listed."""

import json

import pytest
from support import ANSWER, MEAN, VARIANCE, example_course, scores

from svmkit.authoring.samples import as_notebook, solution
from svmkit.authoring.verify.run import verify
from svmkit.feedback import lines as ask
from svmkit.grading.prepare import open_key
from svmkit.views.results_json import results_json
from svmkit.views.text import result_text

# The question, the right text, the wrong text, and a part of the line to look at.
BUGS = {
    "a loss clipped at 1": (
        1,
        "np.maximum(0, 1 - margins)",
        "np.clip(1 - margins, 0, 1)",
        "np.clip",
    ),
    "max after the sum": (
        2,
        "np.sum(hinge_loss(w, b, X, y))",
        "max(0, np.sum(1 - y * (X @ w + b)))",
        "max(0",
    ),
    "a zero subgradient": (
        3,
        "    g_w = w - C",
        "    if not violates.any():\n        return 0 * w, 0\n    g_w = w - C",
        "return 0 * w|if not violates",
    ),
    "an error returned": (7, "raise ValueError(f", "return ValueError(f", "return ValueError"),
    "a loop one short": (8, "val_idx in folds:", "val_idx in folds[:-1]:", "folds[:-1]"),
    "another variable": (
        10,
        "predict(w, b, X_test)",
        "predict(w, best_C, X_test)",
        "best_C, X_test",
    ),
    "a missing return": (
        5,
        "return np.mean(y_true == y_pred)",
        "np.mean(y_true == y_pred)",
        "np.mean",
    ),
    "an error": (1, "y * (X @ w + b)\n", "y * (X @ w + bias)\n", "bias"),
    "an endless loop": (
        5,
        "return np.mean(y_true == y_pred)",
        "i = 0\n    while i < 1:\n        i *= 2",
        "while i",
    ),
}


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def pointed(checks):
    return {line.text.strip() for check in checks for line in check.lines}


@pytest.mark.parametrize("bug", BUGS)
def test_one_bug_is_named_or_pointed_at(hw1, graded, bug):
    number, right, wrong, parts = BUGS[bug]
    result = graded(changed(solution(hw1), (right, wrong)), hw1)
    question = result.questions[number - 1]
    lines = pointed(question.public)
    assert lines or question.mistakes
    assert all(any(part in line for part in parts.split("|")) for line in lines)
    assert [q.number for q in result.questions if q.score < q.points] == [number]
    assert not any(pointed(q.public) for q in result.questions if q is not question)


def test_two_bugs_in_one_function_are_both_found(hw1, graded):
    text = changed(
        solution(hw1),
        ("g_w = w - C", "g_w = w + C"),
        ("-C * y[violates].sum()", "-C * y[violates].mean()"),
    )
    assert {line[:3] for line in pointed(graded(text, hw1).questions[2].public)} == {"g_w", "g_b"}


def test_a_helpers_line_is_given_by_cell_and_the_fix_is_not(graded):
    cells = (
        MEAN,
        "def square(v):\n    return v**3",
        "def variance(x):\n    return sum(square(v - mean(x)) for v in x) / (len(x) - 1)",
    )
    result = graded({"stats1.ipynb": as_notebook(*cells)})
    assert "cell 2, line 2" in result_text(result)
    results = results_json(result, "visible")
    [line] = next(t for t in results["tests"] if t["status"] == "failed")["extra_data"]["lines"]
    assert (line.keys(), line["line"]) == ({"place", "line", "text"}, 2)
    assert "v**2" not in json.dumps(results).replace(" ", "")


def test_a_second_mistake_is_named_and_located_in_the_hidden_feedback(graded):
    wrong = MEAN.replace("/", "*") + VARIANCE.replace("(len(x) - 1)", "len(x)") + ANSWER
    variance = graded(wrong).questions[1]
    assert list(variance.mistakes) == ["divided_by_n"]
    assert not pointed(variance.public)
    assert all("** 2" in line for line in pointed(variance.hidden) or [""])


def test_the_search_changes_no_score_and_is_not_run_for_right_work(graded, monkeypatch):
    wrong = MEAN.replace("/", "*") + VARIANCE + ANSWER
    with_lines = scores(graded(wrong))
    searched = []
    monkeypatch.setattr(ask.LineFinder, "find", lambda *args: searched.append(1) or [])
    assert (graded(MEAN + VARIANCE + ANSWER).score, searched) == (10, [])
    assert (scores(graded(wrong)), searched) == (with_lines, [1])


@pytest.mark.parametrize("place", [[0, 99, 0, 1], [7, 1, 0, 1], [0, "2", 0, 1], "text", [0, 2, 0]])
def test_a_place_that_is_not_in_the_upload_is_not_believed(stats1, place):
    program = stats1.program(MEAN)
    assert ask._checked([0, 2, 0, 1], program, [0])
    assert ask._checked(place, program, [0]) is None


def test_without_mistakes_there_are_still_lines_and_verify_lists_weak_checks(tmp_path, graded):
    folder = example_course(tmp_path)
    for name in ("mistakes.py", "alternatives.py"):
        (folder / name).unlink()
    key = open_key(folder)
    assert pointed(graded(MEAN.replace("/", "*"), key).questions[0].public)
    found = verify(key)
    assert found.mutants > 10
    assert (found.unfair, found.weak) == ([], [])
    assert found.survivors == ["variance: return ((mean(x) - x) ** 2).sum() / (len(x) - 1)"]

    checks = folder / "hidden_checks.py"
    checks.write_text(checks.read_text().replace("for n in (3, 4, 50)", "for n in (2,)"))
    assert len(verify(open_key(folder)).survivors) > 1


def test_verify_lists_a_mutant_that_gets_a_hint_on_too_little_evidence(tmp_path):
    folder = example_course(tmp_path)
    assert verify(open_key(folder)).misnamed == []
    with (folder / "mistakes.py").open("a") as file:
        file.write(
            '\n\n@mistake("mean")\ndef odd_one(x):\n    """You multiply."""\n'
            "    return sum(x) * len(x) if len(x) < 10 else 0.0\n"
        )
    [listed] = verify(open_key(folder)).misnamed
    assert listed.endswith("gets the hint of odd_one")
