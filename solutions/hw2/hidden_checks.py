"""The checks that carry hw2's points. Each tries its smallest inputs first."""

import itertools

import numpy as np
from check_tools import (
    SOLVER,
    draw,
    expect_centres,
    expect_fresh_noise,
    expect_labels,
    expect_priors,
    expect_random_counts,
    expect_repeatable,
    expect_rows,
    expect_solution,
    expect_spreads,
    expect_the_model,
)
from inputs import seed_from
from libsvm import settles

from svmkit.checks import (
    Failure,
    check,
    close,
    expect,
    expect_answer,
    fail,
    numbers,
    parts,
    raises,
    show,
    stored,
)

SMALL = [(3, 2), (4, 2), (5, 3)]  # (n, d)
LARGE = [(4, 4), (6, 1), (3, 7), (40, 3)]


def margins(w, b, X, y):
    return y * (X @ w + b)


def both_labels(rng, n):
    """Shuffled labels, with more of one class if n > 2. They are floats when n is odd."""
    y = rng.permutation(np.where(np.arange(n) < max(1, (n - 1) // 2), 1, -1))
    return y * rng.choice([-1, 1]) * (1.0 if n % 2 else 1)


def models(rng, sizes):
    """(w, b, X, y) in round numbers, with points on both sides of the boundary."""
    for n, d in sizes:
        w, b = rng.choice([-2, -1.5, -0.5, 0.5, 1.5], d), float(rng.choice([-1.125, 0.625, 1.375]))
        X, y = rng.integers(-4, 5, (n, d)) / 2, both_labels(rng, n)
        while np.ptp(np.sign(margins(w, b, X, y))) == 0:
            X = rng.integers(-6, 7, (n, d)) / 2
        yield w, b, X, y


def uneven(rng):
    """One point and then many, not in round numbers, so that rounding a result shows."""
    for n in (1, 60):
        yield rng.normal(size=2), rng.normal(), rng.normal(size=(n, 2)), both_labels(rng, n)


# Questions 1 and 2


def compare(student, reference, function, cases, name="the result"):
    for args in cases:
        expect(getattr(student, function)(*args), getattr(reference, function)(*args), name)


def compare_values(student, reference, function, cases):
    """As `compare`, but a column or a rounded result passes, so that those slips cost less."""
    for args in cases:
        got, wanted = getattr(student, function)(*args), getattr(reference, function)(*args)
        expect(np.ravel(got) if np.shape(got) == (len(wanted), 1) else got, wanted, tolerance=1e-3)


@check(question=1, weight=2)
def functional_margins_of_any_points(student, reference, rng):
    """The functional margins have the right values, for any number of points and features."""
    compare_values(student, reference, "functional_margins", models(rng, SMALL + LARGE))


@check(question=1)
def functional_margins_of_one_and_of_many(student, reference, rng):
    """The result has shape (n,), also for one point, and is not rounded."""
    compare(student, reference, "functional_margins", uneven(rng))


@check(question=2, weight=3)
def geometric_margins_of_any_points(student, reference, rng):
    """The geometric margins have the right values, for any number of points and features."""
    compare_values(student, reference, "geometric_margins", models(rng, SMALL + LARGE))


@check(question=2)
def geometric_margins_of_one_and_of_many(student, reference, rng):
    """The result has shape (n,), also for one point, and is not rounded."""
    compare(student, reference, "geometric_margins", uneven(rng))


# Questions 3 to 5


def blobs(rng, n, d, gap):
    """Two clouds, off the origin so that b matters."""
    y = both_labels(rng, n)
    towards = rng.choice([-1, 1], d) / np.sqrt(d)
    return np.round(rng.normal(size=(n, d)) + (gap * y[:, None] + 2) * towards, 1), y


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
    compare_values(student, reference, "logistic_loss", moderate(rng))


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
    compare(student, reference, "sigmoid", extreme(rng))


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


# Questions 10 to 12

MODEL = ("priors", "means", "variances")


def fit_gaussian_nb(X, y, smoothing):
    """Only stored functions may call this. scikit-learn's smoothing is relative, and ours not."""
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=smoothing / X.var(axis=0).max()).fit(X, y)


@stored
def fitted(seed, n, d, smoothing):
    """Two data sets that differ in which class comes first, and the model of each."""
    X, y = blobs(np.random.default_rng(seed), n, d, 1)
    X[0] += 6  # so that no class of two points or more is flat
    fits = [(signs, fit_gaussian_nb(X, signs, smoothing)) for signs in (y, -y)]
    return [(X, signs, [nb.class_prior_, nb.theta_, nb.var_]) for signs, nb in fits]


def compare_models(student, rng, plans, which=(0, 1, 2)):
    for n, d, smoothing in plans:
        for X, y, wanted in fitted(seed_from(rng), n, d, smoothing):
            got = parts(student.fit_naive_bayes(X, y, smoothing), *MODEL)
            for at in which:
                expect(got[at], wanted[at], MODEL[at])


@check(question=10, weight=1.25)
def priors(student, rng):
    """The priors agree with scikit-learn's."""
    compare_models(student, rng, [(5, 2, 0.5), (7, 3, 0.5)], [0])


@check(question=10, weight=1.25)
def means(student, rng):
    """The means agree with scikit-learn's."""
    compare_models(student, rng, [(5, 2, 0.5), (7, 3, 0.5)], [1])


@check(question=10, weight=2)
def variances(student, rng):
    """Without smoothing, the variances agree with scikit-learn's."""
    compare_models(student, rng, [(5, 2, 0.0), (7, 3, 0.0)], [2])


@check(question=10, weight=2.5)
def model_for_any_shape(student, rng):
    """All three are right for any number of points and features."""
    compare_models(student, rng, [(6, 1, 0.0), (5, 7, 0.0), (30, 3, 0.0)])


@check(question=10)
def smoothing(student, rng):
    """Smoothing is added to every variance, also to that of a class of one point."""
    compare_models(student, rng, [(6, 2, 0.25), (3, 2, 2.0)], [2])


def story(rng, d):
    """(priors, means, variances), with classes that differ clearly in all three."""
    prior = rng.choice([0.2, 0.25, 0.75, 0.8])
    centre = rng.choice([-3, -2, 2, 3], d)
    means = np.array([centre, centre + rng.choice([-6, -5, 5, 6], d)], dtype=float)
    variances = np.array([rng.choice([0.16, 0.25], d), rng.choice([4, 6.25, 9], d)])
    return np.round([prior, 1 - prior], 2), means, rng.permuted(variances, axis=0)


@stored
def odds_by_scikit_learn(seed, n, d, spread):
    """A model, n points within about `spread` of the origin, and their log-odds."""
    from sklearn.naive_bayes import GaussianNB

    rng, nb = np.random.default_rng(seed), GaussianNB()
    nb.classes_ = np.array([-1, 1])
    nb.class_prior_, nb.theta_, nb.var_ = model = story(rng, d)
    nb.var_ += 1  # which keeps the densities of nearby points from underflowing
    X = np.round(rng.normal(0, spread, (n, d)), 1)
    return *model, X, np.diff(nb.predict_joint_log_proba(X)).ravel()


def compare_odds(student, rng, *plans):
    for plan in plans:
        *args, wanted = odds_by_scikit_learn(seed_from(rng), *plan)
        expect(student.log_odds(*args), wanted, tolerance=1e-6)


@check(question=11, weight=2.5)
def log_odds_of_one_feature(student, rng):
    """The log-odds agree with scikit-learn's for one feature."""
    compare_odds(student, rng, (2, 1, 2), (5, 1, 2))


@check(question=11, weight=3.5)
def log_odds_for_any_shape(student, rng):
    """The log-odds agree with scikit-learn's for any number of points and features."""
    compare_odds(student, rng, (2, 2, 2), (1, 3, 2), (3, 3, 2), (20, 4, 2))


@check(question=11, weight=2)
def log_odds_of_tiny_densities(student, rng):
    """They are right far from both classes, and for hundreds of features."""
    compare_odds(student, rng, (4, 2, 500), (2, 400, 2))


def sample(student, rng, d):
    model = story(rng, d)
    return model, *draw(student, model, int(rng.integers(1500, 1600)), seed_from(rng))


def expect_unnamed(test, drawn):
    """Many mistakes move a centre or a spread. Only `expect_the_model` can tell which it was."""
    try:
        test(*drawn)
    except Failure as failure:
        failure.mistake = ""
        raise


@check(question=12, weight=0.75)
def form_of_a_sample(student, rng):
    """X and y have the right shapes, also for one point or one feature, and labels are -1 or +1."""
    for n, d in [(1, 3), (2, 1), (7, 2), (int(rng.integers(150, 200)), 2)]:
        expect_labels(draw(student, story(rng, d), n, seed_from(rng))[1])


@check(question=12, weight=0.75)
def classes_follow_the_priors(student, rng):
    """Each point's class is drawn by the priors."""
    expect_priors(*sample(student, rng, 1))
    expect_random_counts(student, story(rng, 1), seed_from(rng) // 2)


@check(question=12, weight=0.75)
def classes_have_their_means(student, rng):
    """Each class is centred on its means."""
    expect_unnamed(expect_centres, sample(student, rng, 2))


@check(question=12, weight=1.5)
def classes_have_their_variances(student, rng):
    """Each class has its variances, and each feature of each point its own noise."""
    drawn = sample(student, rng, 3)
    expect_fresh_noise(*drawn)
    expect_unnamed(expect_spreads, drawn)


@check(question=12, weight=3.5)
def sample_follows_the_model(student, rng):
    """A large sample agrees with the model in all these ways at once, and its noise is normal."""
    expect_the_model(*sample(student, rng, 3))


@check(question=12, weight=0.75)
def sample_is_repeatable(student, rng):
    """The same seed gives the same sample, and another seed another."""
    for seed in (seed_from(rng) | 4, 0):
        expect_repeatable(student, story(rng, 2), seed)


# Question 13


@check(question=13)
def distance_by_hand(student, reference):
    """13a: a geometric margin by hand."""
    why = {
        16: "That is the functional margin. Divide it by the norm of w, which is 10.",
        -1.6: "The score is -16 and the label is -1, so the point is on its own side.",
        0.16: "Divide by the norm of w, which is 10, not by its square.",
        "else": "The score is 12 - 32 + 4 = -16, the functional margin 16, and the norm of w 10.",
    }
    expect_answer(student, reference, "answer_distance", why)


@check(question=13)
def rescaling(student, reference):
    """13b: multiplying w and b by 10."""
    why = {
        "a": "The norm of w grows tenfold too, so it cancels in the geometric margin.",
        "b": "A geometric margin is a distance, and neither the points nor the boundary moved.",
        "d": "The boundary stays, but every score is ten times as large.",
    }
    expect_answer(student, reference, "answer_rescaling", why)


@check(question=13)
def deleting_a_support_vector(student, reference):
    """13c: deleting a support vector."""
    why = {
        "a": "That is true of the other points. A support vector may be what holds the street in.",
        "b": "The old street is still empty, so the widest one is at least as wide.",
        "c": "The old w and b meet all the constraints that are left, so a solution exists.",
    }
    expect_answer(student, reference, "answer_deleting", why)


@check(question=13)
def meaning_of_slack(student, reference):
    """13d: a slack of 0.4."""
    why = {
        "b": "Its margin, 1 - 0.4 = 0.6, is positive. The wrong side needs a slack over 1.",
        "c": "A point outside the street on its own side needs no slack.",
        "d": "On the edge the margin is exactly 1, and the slack is 0.",
    }
    expect_answer(student, reference, "answer_slack", why)


@check(question=13)
def a_mislabelled_point(student, reference):
    """13e: a mislabelled point."""
    why = {
        "a": "That makes the wrong label more expensive to ignore, so it pulls harder.",
        "c": "The hard margin must please every point, and has no solution if it cannot.",
        "d": "Those points have no say, so deleting them changes nothing.",
    }
    expect_answer(student, reference, "answer_small_C", why)


@check(question=13)
def why_not_the_zero_one_loss(student, reference):
    """13f: why not train on the 0/1 loss."""
    why = {
        "a": "It fines every mistake 1, however far off. It is the other two that grow.",
        "b": "It is only ever 0 or 1, so nothing can overflow.",
        "c": "Its mean is the error rate, which is just what we want to be small.",
    }
    expect_answer(student, reference, "answer_zero_one", why)


@check(question=13)
def safe_points(student, reference):
    """13g: deleting safe points from logistic regression."""
    why = {
        "b": "L is a bowl with one lowest point. Deleting points changed the bowl.",
        "c": "The pull fades as the margin grows. But it never reaches 0, and they are many.",
        "d": "Both objectives have the same regulariser. They differ only in the loss.",
    }
    expect_answer(student, reference, "answer_safe_point", why)


@check(question=13)
def posterior_by_hand(student, reference):
    """13h: Bayes' rule by hand."""
    why = {
        0.06: "That is prior times density. Divide by the sum of that over both classes.",
        6 / 7: "That leaves out the priors, 0.2 and 0.8.",
        "else": "Prior times density is 0.06 for +1 and 0.04 for -1. Take the first one's share.",
    }
    expect_answer(student, reference, "answer_posterior", why)


@check(question=13)
def the_missing_tilt(student, reference):
    """13i: why the invented clouds are not tilted."""
    why = {
        "a": "No amount of data would help: the model has no number in which to keep a tilt.",
        "b": "Each class has its own variances. They set a cloud's width and height, not its tilt.",
        "d": "A Gaussian with a full covariance matrix can. Naive Bayes keeps only the diagonal.",
    }
    expect_answer(student, reference, "answer_naive", why)


@check(question=13)
def more_data(student, reference):
    """13j: naive Bayes with much more data."""
    why = {
        "a": "More data pins down the means and variances, but the story stays wrong.",
        "c": "Which words go together is a fact about emails, however many you collect.",
        "d": "The model keeps the same few parameters, and more data makes over-fitting less.",
    }
    expect_answer(student, reference, "answer_more_data", why)
