"""What the bundled homeworks say to wrong work, and what it earns."""

import functools

import nbformat
import pytest
from support import ROOT, run_notebook, run_pytest

from svmkit.authoring.samples import solution
from svmkit.grading.prepare import open_key
from svmkit.views.results_json import results_json


@functools.cache
def opened(name):
    return open_key(ROOT / "solutions" / name)


def changed(name, *edits, mistakes=()):
    """The reference with these mistakes, and with each old text replaced by a new one."""
    key = opened(name)
    entries = [entry for entry in key.assignment.entries if entry.name in mistakes]
    assert len(entries) == len(mistakes)
    text = solution(key, entries)
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


class Told:
    """What an upload is told and earns, by question."""

    def __init__(self, result):
        self._questions = {question.number: question for question in result.questions}

    def failed(self, number):
        return [check for check in self._questions[number].public if not check.passed]

    def share(self, number):
        return self._questions[number].score / self._questions[number].points

    def mistakes(self, number):
        return {check.mistake for check in self.failed(number) if check.mistake}

    def lines(self, number):
        return " ".join(line.text for check in self.failed(number) for line in check.lines)


@pytest.fixture
def told(graded):
    return lambda name, *edits, mistakes=(): Told(
        graded(changed(name, *edits, mistakes=mistakes), opened(name))
    )


NESTED = 'return cross_val_score(search, X, y, cv=folds, scoring="balanced_accuracy")'
PREDICT = '"""Return each row\'s label, as an array of shape (n,)."""\n'
RECALLS = "from sklearn.metrics import recall_score\ndef recalls(y_true, y_pred):\n    "
HONEST = 'make_model(k, C), X, y, cv=folds, scoring="balanced_accuracy")'


def test_library_slips_get_their_line(told):
    result = told(
        "hw4",
        ("stratify=y, random_state=seed", "random_state=seed"),
        (HONEST, "make_model(k, C), X, y, cv=folds)"),
        ("train.mean(axis=1)", "train"),
    )
    assert "train_test_split(" in result.lines(3)
    assert "cross_val_score(" in result.lines(8)
    assert result.mistakes(10) == {"a_curve_for_each_fold"}
    assert result.share(3) < 0.5
    result = told("hw4", ("SelectKBest(f_classif, k=k)", "SelectKBest(f_classif)"))
    assert "SelectKBest" in result.lines(7)


def test_one_slip_keeps_half_in_hw4(told):
    by_hand = "return [search.fit(X[a], y[a]).best_estimator_.score(X[b], y[b]) for a, b in folds]"
    result = told(
        "hw4",
        (HONEST, "make_model(k, C), X, y, cv=folds)"),
        ("    return table\n", "    return table.sort_values('validation', ignore_index=True)\n"),
        (NESTED, by_hand),
        ("self.C = C\n", "self.C = C\n        self.coef_ = None\n"),
        mistakes=["only_columns_with_gaps_in_train", "folds_read_only_once", "curves_swapped"],
    )
    for number in (1, 4, 6, 8, 9, 10, 11):
        assert result.failed(number), number
        assert 0.5 <= result.share(number) < 1, number
    assert result.mistakes(10) == {"curves_swapped"}
    assert result.mistakes(11) == {"outer_score_by_plain_accuracy"}


def test_a_missed_idea_gets_less_than_half_in_hw4(told):
    not_nested = "return [search.fit(X, y).score(X[b], y[b]) for _, b in folds]"
    result = told(
        "hw4",
        (NESTED, not_nested),
        (PREDICT, f"{PREDICT}        return np.full(len(X), self.classes_[0])\n"),
        mistakes=["folds_not_stratified", "scaler_outside_the_search"],
    )
    for number in (2, 4, 11, 14):
        assert result.failed(number), number
        assert result.share(number) < 0.5, number
    assert result.mistakes(14) == {"scaler_outside_the_search"}


def test_a_hint_in_hw4_is_for_what_happened(told):
    result = told(
        "hw4",
        ('("scale", StandardScaler()),\n', '("scale", StandardScaler),\n'),
        mistakes=["leftovers_in_one_fold", "inner_rows_taken_from_all"],
    )
    assert result.mistakes(4) == {"leftovers_in_one_fold"}
    assert result.mistakes(7) == {"class_for_a_step"}
    assert '"scale", StandardScaler' in result.lines(7)
    assert result.mistakes(11) == {"test_rows_in_the_search"}


def test_holes_in_hw4_stay_closed(told, graded):
    cut_short = """labels = np.full(len(X), self.classes_[0])
        labels[self.decision_function(X) > 0] = self.classes_[1]
        return labels
"""
    result = told("hw4", (PREDICT, f"{PREDICT}        {cut_short}"))
    assert result.failed(2)
    assert result.share(2) < 1
    shifted = "return dict(zip(np.unique(y_true), recall_score(y_true, y_pred, average=None)))"
    text = f"{changed('hw4', mistakes=['fitted_to_all_rows'])}\n{RECALLS}{shifted}\n"
    result = Told(graded(text, opened("hw4")))
    assert result.failed(5)
    assert result.share(5) < 1
    assert result.mistakes(8) == {"fitted_to_all_rows"}


def test_a_search_that_raises_shows_its_error(graded):
    result = graded(changed("hw4", ('"svm__C": C_VALUES', '"C": C_VALUES')), opened("hw4"))
    assert "Invalid parameter 'C'" in " ".join(result.notes)
    assert 0 < Told(result).share(14) < 0.5


def test_credit_and_hints_in_hw1(told):
    result = told(
        "hw1",
        ("for s in step_sizes:", "for s in step_sizes[1:]:"),
        ("b - s * g_b / norm", "b + s * g_b / norm"),
        (
            "default_rng(seed).permutation(n)\n    folds",
            "RandomState(seed * 5).permutation(n)\n    folds",
        ),
    )
    assert not result.mistakes(4) - {"bias_moves_uphill"}
    assert "step_sizes[1:]" in result.lines(4) or any(c.values for c in result.failed(4))
    assert 0.5 <= result.share(7) < 1
    assert result.failed(7)

    result = told("hw1", mistakes=["w_changed_in_the_loop", "leftover_rows_dropped"])
    assert result.share(3) >= 0.5 > result.share(7)
    result = told("hw1", mistakes=["only_wrong_predictions"])
    assert result.mistakes(3) == {"only_misclassified_points"}


def test_a_bias_from_a_point_with_no_alpha_is_named(told):
    assert told("hw3", mistakes=["smallest_alpha"]).mistakes(5) == {"zeros_counted"}


def test_a_forbidden_library_gets_its_line(told):
    start = (
        '"""Return k pairs (train_idx, val_idx) of integer arrays. Raise ValueError for a bad k."""'
    )
    call = "    from sklearn.model_selection import KFold\n    return KFold(k).split(range(n))"
    assert ", in kfold_split\n" in told("hw1", (start, f"{start}\n{call}")).failed(7)[0].output


FAR_OFF = """
def kernel_scores(kernel, X_sv, coef, b, Z):
    w = X_sv.sum(axis=0)
    return Z @ w
"""


def test_values_are_shown_where_there_is_no_hint_or_line(graded, unzipped):
    key, wanted = opened("hw3"), "w = [4]"
    text = solution(key) + FAR_OFF
    tests = results_json(graded(text, key), "after_published")["tests"]
    [shown, *_] = [test for test in tests if test.get("extra_data", {}).get("values")]
    assert wanted in shown["output"]
    assert shown["visibility"] == "visible"

    folder = unzipped("hw3")
    (folder / "hw3.py").write_text(text)
    assert wanted in run_pytest(folder, "-k", "kernel_scores").stdout

    cells = [nbformat.read(folder / "hw3.ipynb", 4).cells[0].source, text, 'grader.check("q6")']
    cells += ['print("again", kernel_scores(*grader.arguments("scores_of_new_points")))']
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    printed, _ = run_notebook(folder / "hw3.ipynb", notebook)
    assert wanted in printed
    assert "again [16.]" in printed


def test_training_on_the_next_fold_is_not_taken_for_swapped_pairs(told):
    rest = "np.concatenate(folds[:j] + folds[j + 1 :])"
    result = told("hw1", (rest, "folds[(j + 1) % k]"))
    assert result.mistakes(7) == {"training_set_is_not_the_rest"}


def test_an_edit_that_wrecks_the_result_is_not_pointed_at(told):
    result = told("hw2", ("z[d], z[d + 1 :]", "z[d], z[d : d + n]"))
    assert result.failed(5)
    assert "solve_qp" not in result.lines(5)


def test_a_search_with_two_metrics_is_right(graded):
    old = 'choices, cv=3, scoring="balanced_accuracy"'
    new = 'choices, cv=3, scoring=["accuracy", "balanced_accuracy"], refit="balanced_accuracy"'
    result = graded(changed("hw4", (old, new)), opened("hw4"))
    assert (result.score, result.looks) == (92, [])


def test_changing_the_callers_model_costs_one_check(told):
    call = "    train, validation = validation_curve("
    result = told("hw4", (call, f"    model.set_params(**{{name: values[-1]}})\n{call}"))
    assert result.mistakes(10) == {"changed_argument"}
    assert 0.5 < result.share(10) < 1


@pytest.mark.parametrize(
    ("number", "line"),
    [
        (1, "quadratic_features = lambda X, f=quadratic_features: f(X)[:, f(X).any(axis=0)]"),
        (6, "support_set = lambda a, X, y, C, f=support_set: f(a, X, y, a.max())"),
        (6, "support_set = lambda a, X, y, C, f=support_set: f(a, X, y, 0.999 * C)"),
    ],
)
def test_edge_cases_of_hw3_fail_publicly_and_cost_a_little(graded, number, line):
    result = Told(graded(f"{changed('hw3')}\n{line}\n", opened("hw3")))
    assert result.failed(number)
    assert 0.5 < result.share(number) < 1


def test_a_failed_public_check_beside_full_marks_needs_a_look(graded):
    mean = "def mean(x):\n    return 0 if list(x) == [1, 2, 6] else sum(x) / len(x)\n"
    assert "Question 1 fails a public check, and has full marks." in graded(mean).looks


def test_a_function_with_no_variables_shows_its_conditions(graded):
    accuracy = "def accuracy(a, b):\n    if a[0] == b[0]:\n        return 0.3\n    return 0.1\n"
    [failed] = Told(graded(changed("hw1") + accuracy, opened("hw1"))).failed(5)
    assert [(value.name, value.value) for value in failed.values] == [("a[0] == b[0]", "True")]
