"""What hw3's handout and hints say is true, and partial credit follows progress."""

import math
import re
import runpy
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmkit.authoring.samples import solution
from svmkit.grading.prepare import open_key

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "solutions" / "hw3"


@pytest.fixture(scope="module")
def hw3():
    key = open_key(FOLDER)
    loaded = key.run_reference(0).caller
    return SimpleNamespace(**{name: loaded.fetch(name) for name in key.spec.functions})


@pytest.fixture(scope="module")
def examples():
    loaders = SimpleNamespace(**runpy.run_path(str(ROOT / "datasets" / "loaders.py")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "data.loaders", loaders)
        return SimpleNamespace(**runpy.run_path(str(FOLDER / "examples.py")))


@pytest.fixture(scope="module")
def fit(hw3, examples):
    def fit(X, y, C, gamma=None):
        """An RBF SVM or, without gamma, one of degree 1."""
        kernel = partial(hw3.polynomial_kernel, degree=1, c=1.0)
        kernel = partial(hw3.rbf_kernel, gamma=gamma) if gamma else kernel
        K = kernel(X, X)
        alpha = hw3.solve_dual(K, y, C)
        (X_sv, coef), b = hw3.support_set(alpha, X, y, C), hw3.dual_bias(alpha, K, y, C)
        return examples.Model(partial(hw3.kernel_scores, kernel, X_sv, coef, b), X_sv)

    return fit


def test_the_count_of_features():
    assert f"{math.comb(57 + 5, 5):,}" in (FOLDER / "hw3.py").read_text(encoding="utf-8")


def test_worked_examples_of_kernels(hw3):
    X, Z = np.array([[1.0, 2], [2, 0]]), np.array([[3.0, 1], [0, 1], [-1, -1]])
    products = hw3.quadratic_features(X)[0] * hw3.quadratic_features(Z)[0]
    assert products == approx([1, 6, 4, 9, 4, 12])
    assert hw3.quadratic_features(np.ones((1, 10))).shape == (1, 66)
    assert hw3.polynomial_kernel(X, Z, 2, 1.0).tolist() == [[36, 9, 4], [49, 1, 1]]
    assert hw3.rbf_kernel(X, Z, 0.1)[0, 0].round(3) == 0.607


def test_being_near_is_no_kernel(hw3):
    x, v = np.arange(3), np.array([1, -1, 1])
    K = 1.0 * (abs(x[:, None] - x) <= 1)
    assert K.tolist() == [[1, 1, 0], [1, 1, 1], [0, 1, 1]] and v @ K @ v == -1
    with pytest.raises(ValueError, match="positive semidefinite"):
        hw3.solve_dual(K, v, 1.0)


@pytest.mark.parametrize("C, a, b", [(2.0, 0.5, -2), (0.25, 0.25, -1)])
def test_the_dual_of_two_points(hw3, C, a, b):
    K, y = np.outer([1, 3], [1, 3]), np.array([-1, 1])
    alpha = hw3.solve_dual(K, y, C)
    assert [*alpha, hw3.dual_bias(alpha, K, y, C)] == approx([a, a, b])


def test_the_example_of_solve_qp():
    solve_qp = runpy.run_path(str(ROOT / "solutions" / "common" / "qp.py"))["solve_qp"]
    [cell] = re.findall(r"(?m)^solve_qp\(.*", (FOLDER / "hw3.py").read_text(encoding="utf-8"))
    assert eval(cell, {"solve_qp": solve_qp}) == approx([1, 1])


def test_a_point_can_touch_the_edge_at_no_price(hw3):
    X, y = np.array([[0, 0], [2, 0], [2, 1]]), np.array([-1, 1, 1])
    K = X @ X.T
    alpha = hw3.solve_dual(K, y, 1.0)
    assert alpha == approx([0.5, 0.5, 0], abs=1e-9)
    assert y * (K @ (alpha * y) + hw3.dual_bias(alpha, K, y, 1.0)) == approx([1, 1, 1])


@pytest.mark.parametrize("C", [0.01, 1.0, 1000.0])
def test_no_vector_may_be_free_at_any_price(hw3, C):
    x, y = np.arange(4.0), np.array([-1, 1, 1, -1])
    assert hw3.solve_dual(np.outer(x, x), y, C) == approx([C] * 4)


def test_worked_examples_of_regression(hw3):
    w, b = hw3.fit_least_squares(np.arange(3.0)[:, None], np.array([1, 3, 2]))
    assert [*w, b] == approx([0.5, 1.5])
    assert hw3.epsilon_loss(np.array([0.25, 1.5, -2]), 0, 0.5).tolist() == [0, 1, 1.5]
    X, y = np.array([[0.0], [2]]), np.array([1, 5])
    assert np.append(*hw3.fit_svr(X, y, 10.0, 0.5)) == approx([1.5, 1.5])
    assert hw3.fit_svr(X, y, 0.25, 0.5)[0] == approx([0.5])
    losses = [hw3.epsilon_loss(y, 0.5 * X[:, 0] + b, 0.5).sum() for b in (1, 1.5, 3.5, 4)]
    assert losses == [2.5, 2, 2, 2.5]


def test_only_the_features_separate_the_rings(hw3, examples):
    X, y = examples.rings()
    assert np.all(SVC(kernel="linear").fit(X, y).predict(X) == -1)
    lifted = hw3.quadratic_features(X)
    assert SVC(kernel="linear").fit(lifted, y).score(lifted, y) == 1


def test_a_large_gamma_over_fits(examples, fit):
    X, y, *held_back = examples.chinstraps()
    line, smooth, islands = (fit(X, y, 10.0, gamma) for gamma in (None, 0.5, 30.0))
    assert (len(y), len(held_back[1])) == (60, 282)
    assert islands.score(X, y) == 1 and len(islands.X_sv) > 45
    assert abs(islands.score(*held_back) - line.score(*held_back)) < 0.02
    assert smooth.score(*held_back) > islands.score(*held_back) + 0.05


def test_the_heat_map_of_the_penguins(hw3, examples, fit):
    X, y, *_ = examples.chinstraps()
    grid = {"C": [0.1, 1.0, 10.0, 100.0], "gamma": [0.003, 0.03, 0.3, 3.0, 30.0]}
    _, scores = hw3.grid_search(fit, examples.Model.score, X, y, grid, examples.five_folds(X))
    table = np.reshape(scores, (4, 5))
    assert np.allclose(table[0], np.mean(y == -1))
    assert table[:, -1].max() < table.max() - 0.1
    assert (table[:, 1:4] > 0.9).argmax(axis=0).tolist() == [3, 2, 1]


def test_the_ridge_on_spam(hw3, examples):
    def fit(X, y, **params):
        return make_pipeline(StandardScaler(), SVC(**params)).fit(X, y)

    X, y, *_ = examples.emails()
    search = partial(hw3.grid_search, fit, lambda model, X, y: model.score(X, y), X, y)
    for C in (1, 10, 100, 1000):
        _, (on, off) = search({"C": [C, C / 100], "gamma": [0.01 / C]}, examples.five_folds(X))
        assert on > 0.93 and off < 0.65


def test_three_bad_records_hurt_least_squares_most(hw3, examples):
    X, y, _, y_test = examples.masses()
    assert (len(y), len(y_test)) == (40, 302)
    both = y, examples.in_pounds(X, y)
    squares = [hw3.fit_least_squares(X, masses)[0].item() for masses in both]
    svr = [hw3.fit_svr(X, masses, 1.0, 0.3)[0].item() for masses in both]
    assert svr[0] == approx(squares[0], rel=0.05)
    assert squares[1] < 0.5 * squares[0] and svr[1] > 0.8 * svr[0]
    worse = y + 10 * (both[1] - y)
    assert hw3.fit_svr(X, worse, 1.0, 0.3)[0] == approx([svr[1]])


def test_one_wild_flipper_flattens_both_lines(hw3, examples):
    X, y, *_ = examples.masses()
    wild = X.copy()
    wild[X.argmin()] = 30
    assert X.min().round(1) == -1.4
    for rows, slope, room in [(X, 0.62, 0.005), (wild, 0, 0.02)]:
        slopes = hw3.fit_least_squares(rows, y)[0], hw3.fit_svr(rows, y, 1.0, 0.3)[0]
        assert np.ravel(slopes) == approx(slope, abs=room)


@pytest.fixture(scope="module")
def key():
    return open_key(FOLDER)


@pytest.mark.parametrize(
    "dual, svr, scores",
    [
        ("P_doubled", "regulariser_off_by_two", [5, 3.5]),
        ("half_counted_twice", "half_put_into_P", [5, 3.5]),
        ("no_upper_bound", "whole_vector_returned", [4.5, 4]),
        ("signed_alpha", "bias_regularised", [2.5, 1.5]),
    ],
)
def test_progress_on_the_programs_earns_a_share(key, graded, dual, svr, scores):
    text = solution(key, [e for e in key.assignment.entries if e.name in (dual, svr)])
    questions = graded(text, key).questions
    assert [questions[3].score, questions[10].score] == scores


@pytest.mark.parametrize(
    "alpha, line",
    [
        ("np.zeros(len(y))", "np.zeros(X.shape[1]), np.median(y)"),
        ("C / (len(y) + y * y.sum())", "fit_least_squares(X, y)"),
    ],
)
def test_solving_no_program_earns_nothing(key, graded, alpha, line):
    text = f"{key.reference_text}\ndef solve_dual(K, y, C):\n    return {alpha}\n"
    text += f"def fit_svr(X, y, C, epsilon):\n    return {line}\n"
    questions = graded(text, key).questions
    assert [questions[3].score, questions[10].score] == [0, 0]


def test_results_that_use_up_the_tolerance_keep_full_marks(key, graded):
    text = key.reference_text.replace("[y], [0])", "[y], [9e-5]) * 0.9996")
    text = text.replace("solve_qp(P, q, G, h)", "solve_qp(P, q, G, h) + 0.009")
    assert "0.9996" in text and "0.009" in text
    assert graded(text, key).score == 100


def test_no_cause_is_guessed_for_a_slip_of_the_students_own(key, graded):
    text = key.reference_text + (
        "\ndef quadratic_features(X):\n    np.column_stack([X, X**2])\n"
        "def grid_search(fit, score, X, y, grid, folds):\n    return {}.append(grid)\n"
    )
    questions = graded(text, key).questions
    assert "without `return`" in questions[0].public[0].hint
    assert [questions[0].mistakes, questions[7].mistakes] == [{}, {}]
