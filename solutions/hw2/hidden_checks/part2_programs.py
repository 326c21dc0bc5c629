"""The checks that carry the points of questions 3 to 5. Each tries its smallest inputs first."""

import itertools

import numpy as np
from check_tools import SOLVER, expect_rows, expect_solution
from hidden_checks.shared import blobs, margins, models
from inputs import seed_from
from libsvm import settles

from svmkit.checks import check, expect, fail, numbers, parts, raises, show, stored


def fit_svc(X, y, C):
    """(w, b, each support vector's multiplier over C). Only stored functions may call this.

    If SVC does not settle, all three are nan, and the caller draws again.
    """
    from sklearn.svm import SVC

    if not settles(svc := SVC(kernel="linear", C=C), X, y):
        return np.full(X.shape[1], np.nan), np.nan, np.array([np.nan])
    return svc.coef_[0], float(svc.intercept_[0]), np.abs(svc.dual_coef_[0]) / C


@stored
def separable(seed, n, d):
    """(X, y, w, b) by SVC, whose C is so large that it buys no slack. b is far from 0."""
    rng = np.random.default_rng(seed)
    while True:
        X, y = blobs(rng, n, d, 1.5)
        w, b, shares = fit_svc(X, y, 20.0)
        if shares.max() < 0.5 and abs(b) > 1.2 and w @ w > 0.2:
            return X, y, w, b


def compare_streets(student, rng, sizes):
    for n, d in sizes:
        X, y, w, b = separable(seed_from(rng), n, d)
        expect_solution(student.hard_margin_svm(X, y), w, b)


def line_in(got, X):
    """The (w, b) that a result begins with, even if it is the solver's whole vector."""
    d = X.shape[1]
    if isinstance(got, np.ndarray) and got.ndim == 1 and len(got) > d:
        return got[:d], got[d]
    w, b = parts(got[:2] if isinstance(got, list) else got, "w", "b")
    return numbers(w, (d,), "w"), numbers(b, (), "b")


def expect_separated(student, X, y):
    w, b = line_in(student.hard_margin_svm(X, y), X)
    if not np.all((m := margins(w, b, X, y)) > 0):
        fail(f"expected positive margins, but w = {show(w)} and b = {show(b)} give {show(m)}")


@check(question=3, weight=2)
def classes_are_separated(student, rng):
    """The boundary separates the classes, though its street need not be the widest."""
    X, y, _, _ = separable(seed_from(rng), 6, 2)
    for labels in (y, -y):
        expect_separated(student, X, labels)


@check(question=3, weight=2)
def direction_of_the_street(student, rng):
    """w points the right way, whatever its length."""
    for n, d in [(5, 2), (6, 3)]:
        X, y, best_w, _ = separable(seed_from(rng), n, d)
        w, _ = line_in(student.hard_margin_svm(X, y), X)
        wanted = best_w / np.linalg.norm(best_w)
        expect(w / (np.linalg.norm(w) or 1), wanted, "w over its length", 5 * SOLVER)


@check(question=3, weight=2.5)
def street_of_a_few_points(student, rng):
    """w and b agree with scikit-learn's for a few points."""
    compare_streets(student, rng, [(3, 2), (4, 2), (6, 2), (5, 2)])


@check(question=3, weight=3)
def street_for_any_shape(student, rng):
    """w and b agree with scikit-learn's for any number of points and features."""
    compare_streets(student, rng, [(5, 1), (4, 4), (3, 6), (25, 3)])


@check(question=3, weight=1)
def a_narrow_street(student, rng):
    """No point enters the street, however narrow it must be."""
    X, y, w, b = separable(seed_from(rng), 4, 1)
    shrink = 100 / abs(w[0])
    expect_solution(student.hard_margin_svm(X / shrink, y), w * shrink, b)


@check(question=3, weight=1.5)
def no_street(student, rng):
    """It raises ValueError if no line separates the classes, and only then."""
    X, y, _, _ = separable(seed_from(rng), 6, 2)
    expect_separated(student, X, y)
    with raises(ValueError):
        student.hard_margin_svm(np.vstack([X, X[y > 0].mean(axis=0)]), np.append(y, -1))


def with_margins(rng, wanted, d):
    """(w, b, X, y) whose margins are these, in a random order."""
    w, b, X, y = next(models(rng, [(len(wanted), d)]))
    X[:, 0] += (y * rng.permutation(wanted) - (X @ w + b)) / w[0]
    return w, b, X, y


def compare_rows(student, reference, rng, wanted, tol, dimensions=(1, 2, 3), strict=False):
    for d in dimensions:
        args = *with_margins(rng, wanted, d), tol
        got = student.find_support_vectors(*args)
        expect_rows(got, reference.find_support_vectors(*args), strict)


@check(question=4, weight=1.25)
def support_vectors_on_the_edges(student, reference, rng):
    """The points on both edges of the street are found, though a solver is slightly off."""
    compare_rows(student, reference, rng, [1, 1 + 2**-20, 1 - 2**-20, 1, 1.25, 2, 5], 0.001)


@check(question=4, weight=3)
def support_vectors_in_the_street(student, reference, rng):
    """Points inside the street, or beyond it on the wrong side, count too."""
    compare_rows(student, reference, rng, [-3, -0.5, 0.25, 0.75, 1.25, 1.5, 4], 0.001)


@check(question=4, weight=0.75)
def tolerances(student, reference, rng):
    """The tolerance is the one given, and there may be one support vector or none."""
    for tol in (0.5, 0.1, 0.001, 1e-6):
        compare_rows(
            student, reference, rng, [1 + 2**-14, 1.0625, 1.25, 1.75, 3], tol, [2], strict=True
        )
    X = rng.permutation([[1.0], [2.0], [3.0]])  # margins that floats hold exactly, one of 1 + tol
    args = np.array([0.5]), 0.5, X, np.ones(3), 0.5
    expect_rows(student.find_support_vectors(*args), reference.find_support_vectors(*args))


@stored
def overlapping(seed, n, d, C, is_unique=True):
    """(X, y, w, b) by SVC, with slack to pay and a w that depends on C.

    b is unique if some multiplier is strictly between its bounds.
    """
    rng = np.random.default_rng(seed)
    while True:
        X, y = blobs(rng, n, d, 0.6)
        w, b, shares = fit_svc(X, y, C)
        is_clear = ((shares > 0.1) & (shares < 0.9)).any() if is_unique else shares.min() > 0.999
        m = margins(w, b, X, y)
        if is_clear and m.min() < 0.7 and w @ w > 0.05 and abs(b) > 0.5:
            changes = [np.abs(fit_svc(X, y, other)[0] - w).max() for other in (C / 2, C * 2)]
            if np.min(changes) > 4 * SOLVER * max(1, *np.abs(w)):
                return X, y, w, b


def soft_problems(student, rng, plans):
    """The student's result, and (X, y, w, b) by scikit-learn, for each (n, d, C)."""
    for n, d, C in plans:
        X, y, w, b = overlapping(seed_from(rng), n, d, C)
        yield student.soft_margin_svm(X, y, C), (X, y, w, b)


def hinges(w, b, X, y):
    return np.maximum(0, 1 - margins(w, b, X, y))


def cost(w, b, X, y, C):
    return w @ w / 2 + C * hinges(w, b, X, y).sum()


NEARLY = 1.15  # times the least cost


@stored
def forgiving(seed, n, d, C):
    """Centred (X, y), the least cost, and the much higher least cost with w = 0.

    The lines for C / 2 and 2C come near the least, and so do all within the handout's tolerance.
    """
    rng = np.random.default_rng(seed)
    corners = np.array(list(itertools.product([-SOLVER, SOLVER], repeat=d + 1)))
    while True:
        X, y = blobs(rng, n, d, 0.6)
        X = np.round(X - X.mean(axis=0), 1)
        best, *others = (np.append(*fit_svc(X, y, price)[:2]) for price in (C, C / 2, C * 2))
        lines = [best, *others, *(best + corners * np.maximum(1, np.abs(best)))]
        costs = [cost(z[:-1], z[-1], X, y, C) for z in lines]
        flat = min(cost(np.zeros(d), b, X, y, C) for b in (-1, 1))
        if np.max(costs) + 0.01 < NEARLY * costs[0] < 0.8 * flat:
            return X, y, costs[0], flat


@check(question=5, weight=3)
def nearly_the_least_cost(student, rng):
    """With the slacks that they need, w and b cost at most 15% more than the minimum."""
    for n, d, C in [(6, 2, 0.5), (9, 3, 2.0)]:
        X, y, least, _ = forgiving(seed_from(rng), n, d, C)
        w, b = line_in(student.soft_margin_svm(X, y, C), X)
        if not (spent := cost(w, b, X, y, C)) <= NEARLY * least:
            fail(f"expected a cost near {least:.4g}, got {spent:.4g} at {show((w, b))}")


@check(question=5, weight=1.5)
def slacks_belong_to_the_street(student, rng):
    """w and b cost clearly less than any line with w = 0, and xi holds the slacks they need."""
    X, y, _, flat = forgiving(seed_from(rng), 5, 3, 2.0)
    got = student.soft_margin_svm(X, y, 2.0)
    (w, b), xi = line_in(got, X), numbers(parts(got, "w", "b", "xi")[2], y.shape, "xi")
    if not (spent := cost(w, b, X, y, 2.0)) < 0.9 * flat:
        fail(f"expected a cost well below {flat:.4g}, got {spent:.4g} at {show((w, b))}")
    needed = hinges(w, b, X, y)
    room = SOLVER * (np.abs(X) @ (1 + np.abs(w)) + 2 + abs(b) + needed)  # w, b and xi may be off
    if not np.all(np.abs(xi - needed) <= room):
        fail(f"expected xi = {show(needed)} for {show((w, b))}, got {show(xi)}")


@check(question=5, weight=3.5)
def soft_street_of_a_few_points(student, rng):
    """w and b agree with scikit-learn's for a few points."""
    for got, (X, _, w, b) in soft_problems(student, rng, [(4, 2, 0.5), (5, 2, 0.25), (7, 2, 2.0)]):
        expect_solution(line_in(got, X), w, b)


@check(question=5, weight=2.5)
def soft_street_for_any_shape(student, rng):
    """w and b agree with scikit-learn's for any number of points and features."""
    for got, (X, _, w, b) in soft_problems(student, rng, [(6, 1, 0.5), (4, 5, 0.2), (14, 3, 3.0)]):
        expect_solution(line_in(got, X), w, b)


@check(question=5, weight=2)
def slacks(student, rng):
    """Each point's slack is right."""
    for got, (X, y, w, b) in soft_problems(student, rng, [(5, 2, 0.5), (9, 3, 0.3)]):
        _, _, xi = parts(got, "w", "b", "xi")
        expect(xi, hinges(w, b, X, y), "xi", SOLVER + 0.001)  # the rest is for SVC's own error


@check(question=5, weight=1.25)
def soft_margin_without_slack(student, rng):
    """On separable points, a large C gives the hard margin."""
    X, y, w, b = separable(seed_from(rng), 5, 2)
    expect_solution(student.soft_margin_svm(X, y, 50.0), w, b, np.zeros(5))


@check(question=5, weight=1.25)
def several_best_biases(student, rng):
    """Where several values of b are equally good, it returns one of them, with its slacks."""
    X, y, best_w, best_b = overlapping(seed_from(rng), 5, 2, 0.2, is_unique=False)
    w, b, xi = parts(student.soft_margin_svm(X, y, 0.2), "w", "b", "xi")
    expect(w, best_w, "w", SOLVER)
    b = numbers(b, (), "b")
    needed, least = (hinges(best_w, at, X, y) for at in (b, best_b))
    room = SOLVER * max(1, abs(b))
    if not needed.sum() <= least.sum() + len(y) * room:
        fail(f"Your b = {b:.3f} needs a total slack of {needed.sum():.3f}, not {least.sum():.3f}.")
    expect(xi, needed, "xi", SOLVER + room)
