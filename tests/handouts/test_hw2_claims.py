"""What hw2's handout says about its worked examples and experiments is true of the reference."""

import ast
import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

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


def test_the_stored_curves_are_the_real_ones(hw2):
    span = hw2.figures.SPAN
    assert hw2.figures.LOGISTIC(span) == approx(hw2.logistic_loss(span), abs=0.003)
    assert hw2.figures.SIGMOID(span) == approx(hw2.sigmoid(span), abs=0.003)


def test_three_birds_of_274_hold_the_street(hw2):
    X, y = hw2.figures.SEPARABLE.load()
    w, b = hw2.hard_margin_svm(X, y)
    rows = hw2.find_support_vectors(w, b, X, y, 0.01)
    assert (len(y), len(rows)) == (274, 3)
    assert np.append(*hw2.hard_margin_svm(X[rows], y[rows])) == approx([*w, b])
    wider, _ = hw2.hard_margin_svm(np.delete(X, rows, axis=0), np.delete(y, rows))
    assert wider @ wider < w @ w / 2


def test_a_higher_price_narrows_the_street(hw2):
    X, y = hw2.figures.OVERLAPPING.load()
    with pytest.raises(ValueError):
        hw2.hard_margin_svm(X, y)
    rows = []
    for C in (0.1, 1.0, 10.0):
        w, b, xi = hw2.soft_margin_svm(X, y, C)
        rows.append([1 / (w @ w), xi.sum(), len(hw2.find_support_vectors(w, b, X, y, 0.01))])
    assert (np.diff(rows, axis=0) < 0).all()


def test_only_the_svm_is_unmoved_by_deleting_safe_birds(hw2):
    X, y = hw2.figures.OVERLAPPING.load()
    w, b, _ = hw2.soft_margin_svm(X, y, 1.0)
    kept = hw2.find_support_vectors(w, b, X, y, 0.01)
    assert np.append(*hw2.soft_margin_svm(X[kept], y[kept], 1.0)[:2]) == approx([*w, b], abs=1e-4)
    before, after = hw2.train_logistic(X, y, 1.0), hw2.train_logistic(X[kept], y[kept], 1.0)
    assert np.linalg.norm(before[0] - after[0]) > 1


def test_only_the_real_gentoos_are_tilted(hw2):
    real = hw2.figures.MEASURED.load()
    invented = hw2.sample_naive_bayes(*hw2.fit_naive_bayes(*real, 0.0), 274, 0)
    tilts = [np.corrcoef(X[y > 0].T)[0, 1] for X, y in (real, invented)]
    assert tilts == approx([0.7, 0], abs=0.2)


def test_learning_curves(hw2):
    curves = hw2.learning_curves()
    bayes, logistic = curves["invented emails"].T
    assert bayes[1:].max() < 0.005 and logistic.min() > 0.015
    bayes, logistic = curves["real emails"].T
    assert bayes.min() > 0.15 and logistic[0] >= bayes[0] and logistic[-1] < 0.1
