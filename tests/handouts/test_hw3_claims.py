"""What the handout of hw3 says about its experiments is true of the reference solution."""

import math
import runpy
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmkit.grading.prepare import open_key
from svmkit.submission.loaded import Loaded
from svmkit.submission.plan import Plan

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "solutions" / "hw3"


@pytest.fixture(scope="module")
def hw3():
    key = open_key(FOLDER)
    loaded = Loaded(key.reference, key.spec, Plan(is_fixed=True))
    return SimpleNamespace(**{name: loaded.fetch(name) for name in key.spec.functions})


@pytest.fixture(scope="module")
def figures():
    loaders = SimpleNamespace(**runpy.run_path(str(ROOT / "datasets" / "loaders.py")))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "solutions" / "common")
        patch.setitem(sys.modules, "data.loaders", loaders)
        return SimpleNamespace(**runpy.run_path(str(FOLDER / "figures.py")))


@pytest.fixture(scope="module")
def fit(hw3, figures):
    def fit(X, y, C, gamma=None):
        """An RBF SVM or, without gamma, one of degree 1."""
        kernel = partial(hw3.polynomial_kernel, degree=1, c=1.0)
        kernel = partial(hw3.rbf_kernel, gamma=gamma) if gamma else kernel
        K = kernel(X, X)
        alpha = hw3.solve_dual(K, y, C)
        (X_sv, coef), b = hw3.support_set(alpha, X, y, C), hw3.dual_bias(alpha, K, y, C)
        return figures.Model(partial(hw3.kernel_scores, kernel, X_sv, coef, b), X_sv)

    return fit


def test_the_count_of_features():
    assert f"{math.comb(57 + 5, 5):,}" in (FOLDER / "hw3.py").read_text(encoding="utf-8")


def test_only_the_features_separate_the_rings(hw3, figures):
    X, y = figures.rings()
    assert np.all(SVC(kernel="linear").fit(X, y).predict(X) == -1)
    lifted = hw3.quadratic_features(X)
    assert SVC(kernel="linear").fit(lifted, y).score(lifted, y) == 1


def test_a_large_gamma_over_fits(figures, fit):
    X, y, *held_back = figures.chinstraps()
    line, smooth, islands = (fit(X, y, 10.0, gamma) for gamma in (None, 0.5, 30.0))
    assert (len(y), len(held_back[1])) == (60, 282)
    assert islands.score(X, y) == 1 and len(islands.X_sv) > 45
    assert abs(islands.score(*held_back) - line.score(*held_back)) < 0.02
    assert smooth.score(*held_back) > islands.score(*held_back) + 0.05


def test_the_heat_map_of_the_penguins(hw3, figures, fit):
    X, y, *_ = figures.chinstraps()
    grid = {"C": [0.1, 1.0, 10.0, 100.0], "gamma": [0.003, 0.03, 0.3, 3.0, 30.0]}
    _, scores = hw3.grid_search(fit, figures.Model.score, X, y, grid, figures.five_folds(X))
    table = np.reshape(scores, (4, 5))
    assert np.allclose(table[0], np.mean(y == -1))
    assert table[:, -1].max() < table.max() - 0.1
    assert (table[:, 1:4] > 0.9).argmax(axis=0).tolist() == [3, 2, 1]


def test_the_ridge_on_spam(hw3, figures):
    def fit(X, y, **params):
        return make_pipeline(StandardScaler(), SVC(**params)).fit(X, y)

    X, y, *_ = figures.emails()
    search = partial(hw3.grid_search, fit, lambda model, X, y: model.score(X, y), X, y)
    for C in (1, 10, 100, 1000):
        _, (on, off) = search({"C": [C, C / 100], "gamma": [0.01 / C]}, figures.five_folds(X))
        assert on > 0.93 and off < 0.65


def test_three_bad_records_hurt_least_squares_most(hw3, figures):
    X, y, _, y_test = figures.masses()
    assert (len(y), len(y_test)) == (40, 302)
    both = y, figures.in_pounds(X, y)
    squares = [hw3.fit_least_squares(X, masses)[0].item() for masses in both]
    svr = [hw3.fit_svr(X, masses, 1.0, 0.3)[0].item() for masses in both]
    assert svr[0] == pytest.approx(squares[0], rel=0.05)
    assert squares[1] < 0.5 * squares[0] and svr[1] > 0.8 * svr[0]
