"""What hw2's handout and hints say is true, and partial credit follows progress."""

import ast
import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from svmkit.authoring.samples import solution
from svmkit.grading.prepare import open_key

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "solutions" / "hw2"
FOUR_POINTS = np.array([[0], [2.5], [3], [4]]), np.array([-1, 1, -1, 1])


@pytest.fixture(scope="module")
def hw2():
    """The master's imports and functions, the experiments' included, without running its cells."""
    with pytest.MonkeyPatch.context() as patch:
        for name, path in {
            "data.loaders": ROOT / "datasets" / "loaders.py",
            "plots": FOLDER.parent / "common" / "plots.py",
            "qp": FOLDER.parent / "common" / "qp.py",
            "examples": FOLDER / "examples.py",
            "figures": FOLDER / "figures.py",
        }.items():
            spec = importlib.util.spec_from_file_location(name, path)
            patch.setitem(sys.modules, name, importlib.util.module_from_spec(spec))
            spec.loader.exec_module(sys.modules[name])
        master, names = ast.parse((FOLDER / "hw2.py").read_text(encoding="utf-8")), {}
        kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
        master.body = [node for node in master.body if isinstance(node, kinds)]
        exec(compile(master, "hw2.py", "exec"), names)
    return SimpleNamespace(**names)


def test_worked_examples(hw2):
    w, b, xi = hw2.soft_margin_svm(*FOUR_POINTS, 1.0)
    assert [*w, b, *xi] == approx([0.5, -1, 0, 0.75, 1.5, 0], abs=1e-6)
    assert np.append(*hw2.train_logistic(*FOUR_POINTS, 1.0)) == approx([0.6, -1.463], abs=5e-4)
    table = np.array([1, 0.5]), -1.0, np.array([[1.0, 2], [3, 0]]), np.array([1, -1]), 2.0
    assert hw2.logistic_objective(*table) == approx(5.505, abs=5e-4)
    assert np.append(*hw2.logistic_gradient(*table)) == approx([5.747, -0.576, 1.224], abs=5e-4)


def test_worked_examples_of_margins_and_losses(hw2):
    three = np.array([[3, 1.5], [1, 1], [-1, 0.75]]), np.array([1, -1, -1])
    for w, b, margins in [([3, 4], -5, [10, -2, 5]), ([0.6, 0.8], -1, [2, -0.4, 1])]:
        assert hw2.functional_margins(np.array(w), b, *three) == approx(margins)
        assert hw2.geometric_margins(np.array(w), b, *three) == approx([2, -0.4, 1])
    assert hw2.geometric_margins(np.array([6, -8]), 4, np.array([[2, 4]]), -1) == approx([1.6])
    m = np.array([-1000, -2, 0, 0.5, 3])
    assert hw2.zero_one_loss(m).tolist() == [1, 1, 1, 0, 0]
    assert hw2.logistic_loss(m).round(3).tolist() == [1000, 2.127, 0.693, 0.474, 0.049]
    assert hw2.sigmoid(np.array([0, 2, -2])).round(3).tolist() == [0.5, 0.881, 0.119]
    assert hw2.logistic_loss(np.array([1, -2])).round(4).tolist() == [0.3133, 2.1269]
    assert hw2.sigmoid(np.array([-1, 2])).round(4).tolist() == [0.2689, 0.8808]
    assert int(np.log(np.finfo(float).max)) == 709


def test_worked_examples_of_naive_bayes(hw2):
    X, y = np.array([[1, 2], [3, 2], [4, 1], [4, 4], [7, 7]]), np.array([-1, -1, 1, 1, 1])
    priors, means, variances = hw2.fit_naive_bayes(X, y, 0.5)
    assert (priors.tolist(), means.tolist()) == ([0.4, 0.6], [[2, 2], [5, 4]])
    assert variances.tolist() == [[1.5, 0.5], [2.5, 6.5]]
    assert (priors @ variances)[0] == approx(2.1)
    s = hw2.log_odds([0.75, 0.25], np.array([[0], [3]]), np.array([[1], [4]]), np.array([[2]]))
    assert s == approx([3.207 - 3.123], abs=1e-3) and hw2.sigmoid(s).round(2) == 0.52


def test_worked_examples_of_quadratic_programs(hw2):
    assert hw2.solve_qp(np.eye(2), [0, 0], [[-1, -2]], [-5]) == approx([1, 2])
    with pytest.raises(ValueError, match="positive semidefinite"):
        hw2.solve_qp(np.diag([1, -1]), [0, 0])
    w, b = hw2.hard_margin_svm(np.array([[1], [3], [6]]), np.array([-1, 1, 1]))
    assert [*w, b] == approx([1, -2])


@pytest.mark.parametrize("C", [0.01, 1.0, 1000.0])
def test_b_can_be_free_at_any_price(hw2, C):
    X, y = np.arange(4.0)[:, None], np.array([-1, 1, 1, -1])
    w, _, xi = hw2.soft_margin_svm(X, y, C)
    assert [*w, xi.sum()] == approx([0, 4], abs=1e-8)
    assert [np.maximum(0, 1 - y * b).sum() for b in (-1, 0.25, 1)] == [4, 4, 4]


def test_only_the_regulariser_stops_w_on_separable_data(hw2):
    losses = [hw2.logistic_loss(np.full(2, w)).sum() for w in (1, 5, 10)]
    assert list(map(round, losses, (3, 3, 5))) == [0.627, 0.013, 0.00009]
    w, b = hw2.train_logistic(np.array([[-1.0], [1]]), np.array([-1, 1]), 1.0)
    assert [*w, b] == approx([0.675, 0], abs=5e-4)


def test_the_stored_curves_are_the_real_ones(hw2):
    span = hw2.figures.SPAN
    assert hw2.figures.LOGISTIC(span) == approx(hw2.logistic_loss(span), abs=0.003)
    assert hw2.figures.SIGMOID(span) == approx(hw2.sigmoid(span), abs=0.003)


def test_three_birds_of_274_hold_the_street(hw2):
    X, y = hw2.examples.SEPARABLE.load()
    w, b = hw2.hard_margin_svm(X, y)
    rows = hw2.find_support_vectors(w, b, X, y, 0.01)
    assert (len(y), len(rows)) == (274, 3)
    assert np.append(*hw2.hard_margin_svm(X[rows], y[rows])) == approx([*w, b])
    wider, _ = hw2.hard_margin_svm(np.delete(X, rows, axis=0), np.delete(y, rows))
    assert wider @ wider < w @ w / 2


def test_a_higher_price_narrows_the_street(hw2):
    X, y = hw2.examples.OVERLAPPING.load()
    with pytest.raises(ValueError):
        hw2.hard_margin_svm(X, y)
    rows = []
    for C in (0.1, 1.0, 10.0):
        w, b, xi = hw2.soft_margin_svm(X, y, C)
        rows.append([1 / (w @ w), xi.sum(), len(hw2.find_support_vectors(w, b, X, y, 0.01))])
    assert (np.diff(rows, axis=0) < 0).all()


def test_only_the_svm_is_unmoved_by_deleting_safe_birds(hw2):
    X, y = hw2.examples.OVERLAPPING.load()
    w, b, _ = hw2.soft_margin_svm(X, y, 1.0)
    kept = hw2.find_support_vectors(w, b, X, y, 0.01)
    assert np.append(*hw2.soft_margin_svm(X[kept], y[kept], 1.0)[:2]) == approx([*w, b], abs=1e-4)
    before, after = hw2.train_logistic(X, y, 1.0), hw2.train_logistic(X[kept], y[kept], 1.0)
    assert np.linalg.norm(before[0] - after[0]) > 1


def test_only_the_real_gentoos_are_tilted(hw2):
    real = hw2.examples.MEASURED.load()
    invented = hw2.sample_naive_bayes(*hw2.fit_naive_bayes(*real, 0.0), 274, 0)
    tilts = [np.corrcoef(X[y > 0].T)[0, 1] for X, y in (real, invented)]
    assert tilts == approx([0.7, 0], abs=0.2)


def test_learning_curves(hw2):
    curves = hw2.learning_curves()
    bayes, logistic = curves["invented emails"].T
    at = hw2.examples.SIZES.index
    assert bayes[at(80)] == approx(logistic[at(640)], abs=0.006)
    bayes, logistic = curves["real emails"].T
    assert np.all(bayes[: at(160)] < logistic[: at(160)])
    assert bayes[at(160)] == approx(logistic[at(160)], abs=0.005)
    assert bayes[at(320) :] == approx(0.09, abs=0.008)
    assert np.all(np.diff(logistic[at(160) :]) < 0) and logistic[-1] < 0.07


def test_shared_variances_make_naive_bayes_linear(hw2):
    X, y = hw2.examples.OVERLAPPING.load()
    scores, line = hw2.log_odds(*hw2.fit_linear_bayes(X, y), X), np.c_[X, np.ones(len(y))]
    assert line @ np.linalg.lstsq(line, scores)[0] == approx(scores)


@pytest.fixture(scope="module")
def key():
    return open_key(FOLDER)


@pytest.mark.parametrize(
    "hard, soft, scores",
    [
        ("street_normalised", "half_cancelled", [5.5, 5.75]),
        ("bias_in_the_objective", "soft_bias_in_the_objective", [4.5, 4.5]),
        ("z_returned_whole", "slacks_left_out", [5.5, 9]),
        ("zero_is_allowed", "slack_is_free", [0, 0]),
    ],
)
def test_progress_on_the_programs_earns_a_share(key, graded, hard, soft, scores):
    text = solution(key, [e for e in key.assignment.entries if e.name in (hard, soft)])
    questions = graded(text, key).questions
    assert [questions[2].score, questions[4].score] == scores


CONSTANTS = """
def hard_margin_svm(X, y):
    return np.ones(X.shape[1]), 0.0
def soft_margin_svm(X, y, C):
    return np.zeros(X.shape[1]), 0.0, np.ones(len(y))
"""


def test_constants_earn_nothing_on_the_programs(key, graded):
    questions = graded(key.reference_text + CONSTANTS, key).questions
    assert [questions[2].score, questions[4].score] == [0, 0]


def test_results_that_use_up_the_tolerance_keep_full_marks(key, graded):
    text = key.reference_text.replace("return z[:d], z[d]", "z = off(z); return z[:d], z[d]")
    text += (
        "\ndef off(z):\n    return z + 0.009 * np.maximum(1, abs(z)) * np.resize([1, -1], len(z))\n"
    )
    assert text.count("z = off(z)") == 2
    assert graded(text, key).score == 100


TRAINER = """
def train_logistic(X, y, C):
    objective = lambda z: logistic_objective(z[:-1], {})
    gradient = lambda z: np.append(*logistic_gradient(z[:-1], {}))
    z = minimize(objective, np.zeros(X.shape[1] + 1), jac={}, method="L-BFGS-B").x
    return z[:-1], z[-1]
"""


@pytest.mark.parametrize(
    "arguments, mistake",
    [
        (("0.0, X, y, C", "z[-1], X, y, C", None), "bias_never_trained"),
        (("z[-1], X, y, 0.25", "z[-1], X, y, 0.25", "gradient"), "trained_without_C"),
        (("0.0, X, y, C", "z[-1], X, y, C", "gradient"), "not_at_the_minimum"),
    ],
)
def test_a_search_for_another_minimum_is_not_called_short(key, graded, arguments, mistake):
    text = key.reference_text + TRAINER.format(*arguments)
    hints = graded(text, key).questions[8].mistakes
    assert next(iter(hints)) == mistake
    assert "not minimising L" in hints.get("not_at_the_minimum", "not minimising L")


def test_no_cause_is_guessed_for_wrong_rows_or_a_short_sample(key, graded):
    text = key.reference_text + (
        "\ndef find_support_vectors(w, b, X, y, tol):\n"
        "    return np.where(functional_margins(w, b, X, y) > 1.5)\n"
        "def sample_naive_bayes(priors, means, variances, n, seed):\n"
        "    return np.zeros((n + 3, means.shape[1])), np.ones(n + 3)\n"
    )
    questions = graded(text, key).questions
    assert [questions[3].mistakes, questions[11].mistakes] == [{}, {}]
