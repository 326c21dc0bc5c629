"""The checks that carry the points of questions 9 to 11. Each tries its smallest inputs first."""

import itertools

import numpy as np
from check_tools import LINE_TOLERANCE, expect_line
from hidden_checks.shared import halves, pick
from inputs import seed_from
from libsvm import settles

from svmkit.checks import check, expect, fail, numbers, parts, show, stored

# Questions 9 to 11


def noisy_plane(rng, n, d, noise):
    X = (rng.normal(size=(n, d)) + pick(rng, -1, 1)).round(1)
    w, b = rng.choice([-2, -1.5, 1.5, 2], d), pick(rng, -4, -3, 3, 4)
    return X, (X @ w + b + noise * rng.normal(size=n)).round(1)


@stored
def fitted_by_sklearn(seed, n, d):
    from sklearn.linear_model import LinearRegression

    rng = np.random.default_rng(seed)
    while True:
        X, y = noisy_plane(rng, n, d, noise=1)
        y = y if n % 2 else y.round().astype(int)
        if np.linalg.cond(np.column_stack([X, np.ones(n)])) < 30:
            model = LinearRegression().fit(X, y)
            return (X, y), (model.coef_, float(model.intercept_))


def compare_fits(student, rng, *shapes):
    for n, d in shapes:
        args, wanted = fitted_by_sklearn(seed_from(rng), n, d)
        expect(student.fit_least_squares(*args), wanted, ("w", "b"), tolerance=1e-6)


@check(question=9, weight=2)
def least_squares_line(student, rng):
    """w and b agree with scikit-learn's LinearRegression for one feature."""
    compare_fits(student, rng, (3, 1), (6, 1))


@check(question=9, weight=3)
def least_squares_plane(student, rng):
    """w and b agree with scikit-learn's LinearRegression for several features."""
    compare_fits(student, rng, (5, 2), (4, 3), (40, 5))


def compare_losses(student, reference, y_true, residuals, epsilon):
    args = y_true, y_true - residuals, epsilon
    expect(student.epsilon_loss(*args), reference.epsilon_loss(*args))


@check(question=10, weight=3)
def losses_in_and_out_of_the_tube(student, reference, rng):
    """The losses are right above the tube, below it and inside it."""
    for epsilon in (pick(rng, 0.25, 0.75), pick(rng, 1.5, 2.0)):
        residuals = epsilon * rng.permutation([-4, -0.75, 0.5, pick(rng, 2.5, 3.5)])
        compare_losses(student, reference, halves(rng, 4), residuals, epsilon)


@check(question=10)
def losses_at_the_extremes(student, reference, rng):
    """The losses are right for one point, for epsilon = 0 and for many integer targets."""
    compare_losses(student, reference, halves(rng, 1), rng.uniform(1, 2, 1), 0.5)
    compare_losses(student, reference, halves(rng, 3), rng.normal(size=3), 0.0)
    compare_losses(student, reference, rng.integers(-5, 6, 60), rng.normal(size=60), 0.3)


@stored
def regressed_by_sklearn(seed, n, d, C, epsilon, noise=1.0, unique=True):
    """Arguments for fit_svr, the best w, and the lowest and highest of the best b.

    With noise, points lie outside the tube and the answer depends on C. Without, none does.
    """
    from sklearn.svm import SVR

    rng = np.random.default_rng(seed)
    while True:
        X, y = noisy_plane(rng, n, d, noise)
        models = [SVR(kernel="linear", C=price, epsilon=epsilon) for price in (C, C / 2, 1)]
        if not all(settles(model, X, y, tol=1e-6) for model in models):
            continue
        w, *others = (model.coef_[0] for model in models)
        # As a function of b the loss has 2n kinks, and is lowest between the middle two.
        heights = y - X @ w
        low, high = np.sort(np.append(heights - epsilon, heights + epsilon))[n - 1 : n + 1]
        change = min(np.abs(w - other).max() for other in others)
        is_telling = change > 0.05 if noise else np.ptp(heights) < 2 * epsilon + 1e-4
        if is_telling and (high - low < 1e-4 if unique else high - low > 0.1):
            return (X, y, C, epsilon), w, float(low), float(high)


def compare_lines(student, rng, *cases, **kind):
    for case in cases:
        expect_line(student, *regressed_by_sklearn(seed_from(rng), *case, **kind))


def line_in(got, X):
    """The (w, b) that a result begins with, even if it is the solver's whole vector."""
    d = X.shape[1]
    if isinstance(got, np.ndarray) and got.ndim == 1 and len(got) > d:
        return got[:d], got[d]
    w, b = parts(got[:2] if isinstance(got, list) else got, "w", "b")
    return numbers(w, (d,), "w"), numbers(b, (), "b")


def svr_objective(w, b, X, y, C, epsilon):
    return w @ w / 2 + C * np.maximum(0, np.abs(y - X @ w - b) - epsilon).sum()


NEARLY = 1.1  # times the lowest objective


@stored
def forgiving_regression(seed, n, d, C, epsilon):
    """Arguments for fit_svr, and the lowest objective. Least squares and w = 0 are far from it.

    A factor of 2 in C or epsilon comes near, and so do all lines within the handout's tolerance.
    """
    from sklearn.linear_model import LinearRegression
    from sklearn.svm import SVR

    rng = np.random.default_rng(seed)
    corners = np.array(list(itertools.product([-1, 1], repeat=d + 1))) * LINE_TOLERANCE
    slips = [(C, epsilon), (C / 2, epsilon), (C * 2, epsilon), (C, epsilon / 2), (C, 0)]
    while True:
        X, y = noisy_plane(rng, n, d, noise=1)
        y[rng.integers(n)] += pick(rng, -6, 6)
        models = [SVR(kernel="linear", C=price, epsilon=reach) for price, reach in slips]
        if not all(settles(model, X, y, tol=1e-6) for model in models):
            continue
        models.append(LinearRegression().fit(X, y))
        best, *others, squares = (np.append(model.coef_, model.intercept_) for model in models)
        flats = [np.append(np.zeros(d), b) for b in (*(y - epsilon), *(y + epsilon))]
        near, far = (
            [svr_objective(z[:-1], z[-1], X, y, C, epsilon) for z in lines]
            for lines in ([best, *others, *(best + corners)], [squares, *flats])
        )
        if max(near) + 0.01 < NEARLY * near[0] < min(far) - 0.01:
            return (X, y, C, epsilon), near[0]


@check(question=11, weight=2.5)
def nearly_the_best_line(student, rng):
    """The objective is within 10% of its minimum."""
    for case in [(6, 1, 2.0, 0.25), (8, 2, 1.5, 0.5)]:
        args, lowest = forgiving_regression(seed_from(rng), *case)
        w, b = line_in(student.fit_svr(*args), args[0])
        if not (reached := svr_objective(w, b, *args)) <= NEARLY * lowest:
            fail(f"expected an objective near {lowest:.4g}, got {reached:.4g} at {show((w, b))}")


@check(question=11, weight=1.5)
def slope_of_the_line(student, rng):
    """w agrees with scikit-learn's SVR when the best b is 0."""
    (X, y, C, epsilon), best_w, best_b, _ = regressed_by_sklearn(seed_from(rng), 5, 2, 2.0, 0.5)
    w, _ = line_in(student.fit_svr(X, y - best_b, C, epsilon), X)
    expect(w, best_w, "w", LINE_TOLERANCE)


@check(question=11)
def flattest_tube(student, rng):
    """When fines are dear and the points fit in a tube, it is the flattest such tube."""
    compare_lines(student, rng, (3, 1, 10.0, 0.5), (5, 2, 10.0, 0.25), noise=0.0)


@check(question=11, weight=2)
def svr_line(student, rng):
    """w and b agree with scikit-learn's SVR when points lie outside the tube."""
    compare_lines(student, rng, (5, 1, 0.5, 0.5), (7, 1, 2.0, 0.25))


@check(question=11, weight=2)
def svr_plane(student, rng):
    """w and b agree with scikit-learn's SVR for several features."""
    compare_lines(student, rng, (7, 2, 3.0, 0.75), (11, 3, 0.4, 0.3))


@check(question=11)
def svr_at_the_extremes(student, rng):
    """w and b are right for epsilon = 0, and where several values of b are equally good."""
    compare_lines(student, rng, (5, 1, 0.5, 0.0))
    compare_lines(student, rng, (4, 1, 0.2, 0.25), unique=False)
