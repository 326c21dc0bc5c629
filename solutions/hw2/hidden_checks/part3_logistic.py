"""The checks that carry the points of questions 6 to 9. Each tries its smallest inputs first."""

import numpy as np
from check_tools import expect_solution
from hidden_checks.shared import LARGE, SMALL, blobs, compare, compare_values, models, uneven
from inputs import seed_from

from svmkit.checks import check, close, expect, parts, stored

# Questions 6 and 7


def moderate(rng):
    """Arrays of numbers of both signs, on both sides of ±1."""
    for n in (1, 8):
        sizes = np.append(rng.uniform(0.1, 0.9, 2 * n), rng.uniform(1.1, 6, 2 * n)).round(2)
        yield (rng.permutation(sizes * np.resize([1, -1], 4 * n)),)


def extreme(rng):
    sizes = np.array([50, 800, 4000]) + rng.integers(0, 100, 3) + 0.5
    return [(rng.permutation([*sizes, *-sizes, rng.normal()]),), (-sizes[1:2],)]


@check(question=6, weight=2)
def zero_one_losses(student, reference, rng):
    """zero_one_loss is 1 on the wrong side, and 0 on the right side."""
    compare_values(student, reference, "zero_one_loss", moderate(rng))


@check(question=6, weight=0.5)
def zero_one_loss_on_the_boundary(student, reference, rng):
    """A margin of exactly 0 is a mistake, and one just above it is not."""
    cases = [(rng.permutation([0, 0.0002, -0.0002, 3, -3]),), (np.zeros(1),)]
    compare(student, reference, "zero_one_loss", cases)


@check(question=6, weight=3)
def logistic_losses(student, reference, rng):
    """logistic_loss is right for moderate margins."""
    compare_values(student, reference, "logistic_loss", [*moderate(rng), (np.array([1.0, 0.0]),)])


@check(question=6, weight=1.5)
def logistic_losses_at_the_extremes(student, reference, rng):
    """logistic_loss is right for very large and very small margins, and is not rounded."""
    compare(student, reference, "logistic_loss", extreme(rng))


@check(question=7, weight=2)
def sigmoids(student, reference, rng):
    """The sigmoid is right for moderate scores."""
    compare_values(student, reference, "sigmoid", moderate(rng))


@check(question=7)
def sigmoids_at_the_extremes(student, reference, rng):
    """It is right for very large and very small scores, and is not rounded."""
    compare(student, reference, "sigmoid", [*extreme(rng), (np.array([0.0, 1.5, -0.0]),)])


# Questions 8 and 9

G = ("g_w", "g_b")


def priced(rng, cases):
    return [(*args, float(rng.choice([0.25, 0.5, 2, 3, 10]))) for args in cases]


def awkward(rng):
    """w = 0, a single point, and margins in the thousands of both signs."""
    w, b, X, y = next(models(rng, [(5, 2)]))
    return priced(rng, [(0 * w, 0.0, X, y), next(uneven(rng)), (w * 8000, b * 8000, X, y)])


@check(question=8, weight=3)
def objective_for_any_shape(student, reference, rng):
    """L is right for any number of points and features."""
    for args in priced(rng, models(rng, [*SMALL, (6, 1), (20, 3)])):
        expect(student.logistic_objective(*args), reference.logistic_objective(*args), "L", 1e-6)


@check(question=8)
def objective_at_the_extremes(student, reference, rng):
    """L is right at w = 0, for one point, and for very large and very small margins."""
    compare(student, reference, "logistic_objective", awkward(rng), "L")


def compare_gradients(student, reference, rng, at):
    for args in priced(rng, models(rng, SMALL + LARGE)):
        got = parts(student.logistic_gradient(*args), *G)
        expect(got[at], reference.logistic_gradient(*args)[at], G[at])


@check(question=8, weight=3)
def gradient_for_w(student, reference, rng):
    """g_w is right for any number of points and features."""
    compare_gradients(student, reference, rng, 0)


@check(question=8, weight=2)
def gradient_for_b(student, reference, rng):
    """g_b is right for any number of points and features."""
    compare_gradients(student, reference, rng, 1)


@check(question=8)
def gradient_at_the_extremes(student, reference, rng):
    """The gradient is right at w = 0, for one point, and for very large and very small margins."""
    compare(student, reference, "logistic_gradient", awkward(rng), G)


@stored
def solved_by_scikit_learn(seed, n, d, C, shift):
    """(X, y, w, b), with w and b well away from 0. The further the shift, the longer the valley."""
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(seed)
    while True:
        X, y = blobs(rng, n, d, 0.8)
        X = np.round(X - (1 - shift) * X.mean(axis=0), 1)
        model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
        model.fit(X, y, sample_weight=np.full(n, C))  # the C parameter is on its way out
        w, b = model.coef_[0], float(model.intercept_[0])
        if 0.5 < abs(b) < 2.5 and 0.2 < w @ w < 3:
            return X, y, w, b


@stored
def slow_to_solve(seed):
    """(X, y, w, b) for C = 4, where ten steps of a good optimiser are not enough.

    The valley is flat enough to need thousands of small steps, and no narrower than it has to be,
    since a correct descent in plain loops takes time in proportion.
    """
    from scipy.optimize import minimize

    def objective(z):
        return z[:-1] @ z[:-1] / 2 + 4 * np.logaddexp(0, -signed @ z).sum()

    def gradient(z):
        return np.append(z[:-1], 0) - 4 / (1 + np.exp(signed @ z)) @ signed

    def search(method, steps):
        options = {"maxiter": steps}
        return minimize(objective, np.zeros(6), jac=gradient, method=method, options=options).x

    rng = np.random.default_rng(seed)
    while True:
        X, y = np.round(rng.normal(1, 2, (4, 5)), 1), rng.permutation([1, -1] * 2)
        signed = y[:, None] * np.column_stack([X, np.ones(4)])
        z = search("BFGS", 999)
        hessian = np.diag([1] * 5 + [0]) + signed.T / np.cosh(signed @ z / 2) ** 2 @ signed
        flattest, steepest = np.linalg.eigvalsh(hessian)[0], 1 + (signed**2).sum()
        is_valley = steepest / 1200 < flattest < 1 / 8
        if is_valley and not any(close(search(m, 10), z, 0.05) for m in ("BFGS", "L-BFGS-B")):
            return X, y, z[:-1], z[-1]


def compare_minima(student, rng, *plans):
    for n, d, C, shift in plans:
        X, y, w, b = solved_by_scikit_learn(seed_from(rng), n, d, C, shift)
        expect_solution(student.train_logistic(X, y, C), w, b)


@check(question=9, weight=3)
def minimum_of_a_few_points(student, rng):
    """w and b agree with scikit-learn's for a few points."""
    compare_minima(student, rng, (4, 1, 2.0, 0), (6, 2, 0.5, 0))


@check(question=9, weight=2.5)
def minimum_for_any_shape(student, rng):
    """w and b agree with scikit-learn's for more points, and for more features."""
    compare_minima(student, rng, (16, 3, 0.25, 0.25), (4, 5, 3.0, 0))


@check(question=9, weight=1.5)
def minimum_in_a_valley(student, rng):
    """It reaches the minimum at the end of a long valley."""
    X, y, w, b = slow_to_solve(seed_from(rng))
    expect_solution(student.train_logistic(X, y, 4.0), w, b)
