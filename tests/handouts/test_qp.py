"""solve_qp, against scikit-learn, scipy and programs whose minimum is known."""

import runpy
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR

FILE = Path(__file__).parents[2] / "solutions" / "common" / "qp.py"
solve_qp = runpy.run_path(str(FILE))["solve_qp"]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def generators(count):
    return map(np.random.default_rng, range(count))


def blobs(rng, n, d, gap=0.5):
    y = rng.permutation(np.resize([1, -1, 1], n))
    return scale(rng.normal(size=(n, d)) + gap * y[:, None]), y


def dual(K, y, C):
    n = len(y)
    box = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, C], n)
    return np.outer(y, y) * K, -np.ones(n), *box, [y], [0]


def hard_margin(X, y):
    n, d = X.shape
    return np.diag([1] * d + [0]), np.zeros(d + 1), -y[:, None] * np.c_[X, np.ones(n)], -np.ones(n)


def soft_margin(X, y, C):
    n, d = X.shape
    G = np.block([[hard_margin(X, y)[2], -np.eye(n)], [np.zeros((n, d + 1)), -np.eye(n)]])
    P = np.diag([1] * d + [0] * (1 + n))
    return P, np.repeat([0, C], [d + 1, n]), G, np.repeat([-1, 0], n)


def dual_value(alpha, K, y):
    return alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2


def assert_solves_the_dual(alpha, K, y, C):
    """The SVM's own test: alpha is allowed, and one b puts every point where its alpha says."""
    assert alpha.min() >= -1e-11 * C and alpha.max() <= (1 + 1e-11) * C
    assert abs(alpha @ y) <= 1e-11 * C
    r, can_rise, can_fall = y - K @ (alpha * y), alpha < (1 - 1e-11) * C, alpha > 1e-11 * C
    lower, upper = np.where(y > 0, can_rise, can_fall), np.where(y > 0, can_fall, can_rise)
    assert r[lower].max() <= r[upper].min() + 1e-6


def by_svc(K, y, C):
    svc, alpha = SVC(kernel="precomputed", C=C, tol=1e-9, max_iter=200_000), np.zeros(len(y))
    svc.fit(K, y)
    alpha[svc.support_] = np.abs(svc.dual_coef_[0])
    return alpha


@pytest.mark.filterwarnings("ignore:Solver terminated early")
@pytest.mark.parametrize("degree", [1, 3, 5])
@pytest.mark.parametrize("C", [0.1, 1, 10, 100])
def test_polynomial_duals_are_at_least_as_good_as_scikit_learns(degree, C):
    for rng in generators(4):
        X, y = blobs(rng, 60, 2)
        K = polynomial_kernel(X, degree=degree, gamma=1)
        alpha = solve_qp(*dual(K, y, C))
        assert_solves_the_dual(alpha, K, y, C)
        assert dual_value(alpha, K, y) >= (1 - 1e-9) * dual_value(by_svc(K, y, C), K, y)


@pytest.mark.parametrize("gamma", [0.003, 0.3, 30])
def test_the_thresholds_find_scikit_learns_support_vectors(gamma):
    for rng in generators(10):
        (X, y), C = blobs(rng, 40, 3), rng.choice([0.1, 1, 10])
        K = rbf_kernel(X, gamma=gamma)
        alpha, theirs = solve_qp(*dual(K, y, C)), by_svc(K, y, C)
        assert np.array_equal(alpha > 1e-6 * C, theirs > 1e-6 * C)
        assert np.array_equal(alpha < (1 - 1e-6) * C, theirs < (1 - 1e-6) * C)


def test_a_point_on_the_edge_that_does_not_push_gets_zero():
    X, y = np.array([[0, 0], [2, 0], [2, 1]]), np.array([-1, 1, 1])
    assert solve_qp(*dual(X @ X.T, y, 1)) == approx([0.5, 0.5, 0], abs=1e-12)


def test_soft_margins_agree_with_svc():
    for rng in generators(30):
        (X, y), C = blobs(rng, 25, 3), rng.choice([0.01, 0.3, 5])
        theirs = SVC(kernel="linear", C=C, tol=1e-7).fit(X, y).coef_[0]
        assert solve_qp(*soft_margin(X, y, C))[:3] == approx(theirs, abs=1e-4)


def test_regressions_agree_with_svr():
    for rng in generators(30):
        X, C, epsilon = rng.normal(size=(15, 2)), rng.choice([0.1, 2]), rng.choice([0, 0.5])
        y, line, slack = X.sum(axis=1) + rng.normal(size=15), np.c_[X, np.ones(15)], np.eye(15)
        G = np.block([[-line, -slack], [line, -slack], [0 * line, -slack]])
        h = np.r_[epsilon - y, epsilon + y, 0 * y]
        z = solve_qp(np.diag([1, 1] + [0] * 16), np.repeat([0, C], [3, 15]), G, h)
        theirs = SVR(kernel="linear", C=C, epsilon=epsilon, tol=1e-7).fit(X, y).coef_[0]
        assert z[:2] == approx(theirs, abs=1e-4)


def test_every_route_to_the_hard_margin_agrees_in_any_units():
    for rng in generators(40):
        X, y = blobs(rng, 10, 2, gap=rng.choice([0.3, 2]))
        P, q, G, h = hard_margin(X, y)
        uncapped = dual(X @ X.T, y, np.inf)
        if not linprog(q, G, h, bounds=(None, None)).success:
            with pytest.raises(ValueError, match="no z meets"):
                solve_qp(P, q, G, h)
            with pytest.raises(ValueError, match="fall for ever"):
                solve_qp(*uncapped)
            continue
        w = approx(solve_qp(P, q, G, h)[:2], rel=1e-6, abs=1e-6)
        assert solve_qp(*uncapped) * y @ X == w
        assert solve_qp(*dual(X @ X.T, y, 1e8)) * y @ X == w
        assert solve_qp(*soft_margin(X, y, 1e8))[:2] == w
        assert solve_qp(*hard_margin(X + 1000, y))[:2] == w
        for unit in (1e-4, 1e4):
            assert solve_qp(*hard_margin(X * unit, y))[:2] * unit == w


def small_integers(rng, *shape):
    return rng.integers(-2, 3, shape).astype(float)


@pytest.mark.parametrize("decades", [0, 2])
def test_a_planted_minimum_is_found(decades):
    """P is singular, rows repeat or are zero, and some are tight without a multiplier."""
    for rng in generators(250):
        m, k, p = rng.integers(1, 10), rng.integers(1, 16), rng.integers(3)
        root, z = small_integers(rng, rng.integers(m + 1), m), small_integers(rng, m)
        P, G, A = root.T @ root, small_integers(rng, k, m), small_integers(rng, p, m)
        G, A = np.vstack([G, G[:2]]), np.vstack([A, 2 * A])
        kind = rng.integers(3, size=len(G))
        h, c = G @ z + (kind == 0), A @ z
        q = -P @ z - (kind == 1) @ G - small_integers(rng, len(A)) @ A
        units, rows = (10 ** rng.uniform(-decades, decades, size) for size in (m, len(h)))
        scaled = P * np.outer(units, units), q * units, G * np.outer(rows, units), h * rows
        found = units * solve_qp(*scaled, A * units, c)
        assert np.all(G @ found <= h + 1e-7) and A @ found == approx(c, abs=1e-7)
        assert found @ P @ found / 2 + q @ found == approx(z @ P @ z / 2 + q @ z, abs=1e-7)


def test_linear_programs_agree_with_scipy():
    seen = set()
    for rng in generators(200):
        m, k = rng.integers(1, 5), rng.integers(1, 9)
        q, G, h = small_integers(rng, m), small_integers(rng, k, m), small_integers(rng, k)
        theirs, flat = linprog(q, G, h, bounds=(None, None)), np.zeros((m, m))
        is_feasible = linprog(0 * q, G, h, bounds=(None, None)).success
        seen.add((is_feasible, theirs.success))
        if theirs.success:
            assert q @ solve_qp(flat, q, G, h) == approx(theirs.fun, abs=1e-9)
            continue
        with pytest.raises(ValueError, match="fall for ever" if is_feasible else "no z meets"):
            solve_qp(flat, q if is_feasible else 0 * q, G, h)
    assert len(seen) == 3


@pytest.mark.parametrize(
    "program, z",
    [
        (([[2, 0], [0, 4]], [-2, 4]), [1, -1]),  # no constraints
        (([[2, 2], [0, 2]], [[-3], [-3]]), [1, 1]),  # a triangle for P, and a column for q
        ((np.eye(2), [0, 0], None, None, [1, 1], 2), [1, 1]),  # a flat row
        ((np.eye(2), [0, 0], [[1, 1], [-1, -1]], [2, -2]), [1, 1]),  # no room between two rows
        ((np.eye(2), [-1, -1], np.eye(2), [np.inf, 0]), [1, 0]),
        ((np.eye(2), [-1, -1], np.eye(2), [1e20, 0]), [1, 0]),
        ((np.eye(2), [-1, -1], np.zeros((0, 2)), []), [1, 1]),
        ((np.diag([1, -1e-12]), [-1, 1], [[0, -1]], [0]), [1, 0]),  # negative by rounding
        ((np.diag([1, 0]), [-1, 0]), [1, 0]),  # of several minima, the shortest
        ((np.diag([1, 0]), [-1, 0], [[0, -5]], [-15]), [1, 3]),
        ((np.zeros((2, 2)), [0, 0], None, None, [[1, 2]], [5]), [1, 2]),
    ],
)
def test_forms_of_a_program(program, z):
    assert solve_qp(*program) == approx(z, abs=1e-9)


@pytest.mark.parametrize(
    "program, message",
    [
        ((np.eye(2), [0, 0, 0]), r"q has 3 entries, but P has shape \(2, 2\)"),
        ((np.eye(2), [0, 0], [[1, 1]]), "G was given without its right-hand side, h"),
        ((np.eye(2), [0, 0], None, None, [[1, 1, 1]], [0]), r"A has shape \(1, 3\)"),
        ((np.eye(2), [0, np.nan]), "a nan or an infinity"),
        (([[1, 2], [2, 1]], [0, 0], np.eye(2), [1, 1]), "not positive semidefinite"),
        ((-np.eye(2), [0, 0]), "not positive semidefinite"),
        ((np.diag([1e9, -1]), [0, 0]), "not positive semidefinite"),
        ((np.eye(1), [0], [[0]], [-1]), "no z meets"),
        ((np.eye(1), [0], [[1], [-1]], [1, -1.001]), "no z meets"),
        ((np.eye(2), [0, 0], None, None, [[1, 1], [2, 2]], [1, 3]), "no z meets"),
        ((np.diag([1, 0]), [0, 1]), "fall for ever"),
        (([[1, -1], [-1, 1]], [-1, -1], -np.eye(2), [0, 0]), "fall for ever"),
    ],
)
def test_refusals(program, message):
    with pytest.raises(ValueError, match=message):
        solve_qp(*program)


def test_a_point_that_is_not_confirmed_is_not_returned(monkeypatch):
    monkeypatch.setitem(solve_qp.__globals__, "_longest_step", lambda *_: 1e-6)
    X, y = blobs(np.random.default_rng(0), 10, 2)
    with pytest.raises(ValueError, match="no minimum could be confirmed"):
        solve_qp(*dual(X @ X.T, y, 1))


def test_the_arguments_are_left_alone():
    program = [np.diag([9.0, 4]), np.ones(2), np.full((1, 2), 7.0), np.full(1, -3.0)]
    for array in program:
        array.flags.writeable = False
    solve_qp(*program)


def test_a_dual_of_500_points_is_quick():
    X, y = blobs(np.random.default_rng(0), 500, 4)
    K, began = rbf_kernel(X), time.thread_time()
    alpha = solve_qp(*dual(K, y, 10))
    assert time.thread_time() - began < 3
    assert_solves_the_dual(alpha, K, y, 10)


def test_it_needs_no_scipy():
    code = "import sys, qp; qp.solve_qp([[1]], [1]); sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-B", "-c", code], cwd=FILE.parent, check=True)
