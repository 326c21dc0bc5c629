"""The checks that carry the points of questions 4 to 6. Each tries its smallest inputs first."""

import numpy as np
from check_tools import dual_value, expect_bias_between, expect_optimal, expect_scores, overlap
from hidden_checks.shared import halves, pick
from inputs import seed_from
from libsvm import settles

from svmkit.checks import check, expect, fail, numbers, parts, show, stand_in, stored


def both_labels(rng, n):
    return rng.permutation(np.append([1, -1], rng.choice([-1, 1], n - 2)))


# Questions 4 to 6


def fit_svc(K, y, C):
    """(alpha, b). Only stored functions may call this, and they draw again if it gives nan."""
    from sklearn.svm import SVC

    model, alpha = SVC(kernel="precomputed", C=C), np.zeros(len(y))
    if not settles(model, K, y, tol=1e-10):
        return alpha * np.nan, np.nan
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha, float(model.intercept_[0])


def some_kernel(rng, n, repeats=0):
    """(K, y). With `repeats`, that many points occur twice. Only stored functions may call this."""
    from sklearn.metrics.pairwise import rbf_kernel

    while True:
        y = both_labels(rng, n)
        X = rng.normal(size=(n, 2)) + rng.uniform(0.2, 1.2) * y[:, None]
        X[:repeats], y[:repeats] = X[n - repeats :], y[n - repeats :]
        K = rbf_kernel(X, gamma=rng.uniform(0.1, 0.5))
        K = K if repeats else (K + 0.1 * np.eye(n)).round(2)
        if abs(y.sum()) < n and (repeats or np.linalg.eigvalsh(K)[0] >= 0.02):
            return K, y


@stored
def solved_by_sklearn(seed, n, C, capped, repeats=0):
    """(K, y, C, alpha, b), with zeros and free alphas that are clear of the thresholds.

    With `capped`, some alphas are C.
    """

    def scale_matters(K, y):
        best, *others = (dual_value(fit_svc(scale * K, y, C)[0], K, y) for scale in (1, 0.5, 2))
        return np.max(others) < 0.99 * best

    rng = np.random.default_rng(seed)
    while True:
        K, y = some_kernel(rng, n, repeats)
        alpha, b = fit_svc(K, y, C)
        is_zero, is_capped = alpha == 0, alpha == C
        is_free = (alpha > 0.01 * C) & (alpha < 0.99 * C)
        off_edge = y - K @ (alpha * y) - b
        is_telling = is_free.sum() >= 2 and is_capped.any() == capped and abs(b) > 0.05
        is_telling &= abs(off_edge[is_zero].sum()) > 0.05
        is_telling &= not capped or abs(off_edge[is_capped].sum()) > 0.05
        is_telling &= np.all(is_zero | is_free | is_capped)
        if is_telling and (C < 1 or scale_matters(K, y)):  # at a small C it hardly ever does
            return K, y.astype((int, float)[n % 2]), C, alpha, b


def compare_duals(student, rng, *cases, capped=True, repeats=0):
    for n, C in cases:
        expect_optimal(student, *solved_by_sklearn(seed_from(rng), n, C, capped, repeats)[:4])


NEAR_D, NEAR_RAY = 0.1, 0.02  # shares of D that an alpha may miss, and its best multiple


def best_multiple(alpha, K, y, most=np.inf):
    """The multiple of alpha with the highest D, among those with no entry above `most`."""
    return alpha * min(alpha.sum() / ((alpha * y) @ K @ (alpha * y)), most / alpha.max())


@stored
def forgiving_dual(seed, n, C, capped):
    """(K, y, C, alpha), on which to give each class equal alphas is far from the best.

    With `capped`, a P that is off by a factor of 2 comes near. Without, it only rescales alpha.
    """
    rng = np.random.default_rng(seed)
    while True:
        K, y = some_kernel(rng, n)
        alpha, *others = (fit_svc(scale * K, y, C)[0] for scale in (1, 0.5, 2))
        equal = best_multiple(1 / (n + y * y.sum()), K, y, C)
        near = (1 - NEAR_D) * dual_value(alpha, K, y)
        is_near = all(dual_value(other, K, y) > 1.01 * near for other in others)
        is_telling = is_near and alpha.max() == C if capped else alpha.max() < 0.45 * C
        if is_telling and dual_value(equal, K, y) < 0.99 * near:
            return K, y, C, alpha


@check(question=4, weight=2.5)
def proportions_of_alpha(student, rng):
    """When C is so large that no alpha reaches it, the alphas' sizes are in the right ratios."""
    for n in (4, 6):
        K, y, C, best = forgiving_dual(seed_from(rng), n, 10.0, False)
        got = numbers(student.solve_dual(K, y, C), y.shape, "alpha")
        alpha = best_multiple(np.abs(got), K, y)
        is_near = dual_value(alpha, K, y) >= (1 - NEAR_RAY) * dual_value(best, K, y)
        if not (is_near and abs(alpha @ y) <= 0.01 * alpha.sum()):
            fail(f"expected a multiple of {show(best.round(5))}, got {show(got.round(5))}")


@check(question=4, weight=2.5)
def nearly_the_best_dual(student, rng):
    """alpha meets the constraints, and D(alpha) is within 10% of its maximum."""
    for n, C in [(5, 2.0), (8, 1.5)]:
        expect_optimal(student, *forgiving_dual(seed_from(rng), n, C, True), gap=NEAR_D)


@check(question=4, weight=2)
def dual_with_a_high_price(student, rng):
    """alpha is optimal when C is so large that no alpha reaches it."""
    compare_duals(student, rng, (4, 10.0), (7, 20.0), capped=False)


@check(question=4, weight=4)
def dual_with_capped_points(student, rng):
    """alpha is optimal when some of it is 0, some C, and some in between."""
    compare_duals(student, rng, (5, 2.0), (6, 0.5), (7, 3.0))


@check(question=4, weight=2.5)
def dual_of_more_points(student, rng):
    """D(alpha) agrees with scikit-learn's SVC on larger problems."""
    compare_duals(student, rng, (11, 0.4), (14, 2.5))


@check(question=4, weight=1.5)
def dual_with_repeated_points(student, rng):
    """alpha is optimal when points are repeated, which makes K singular."""
    compare_duals(student, rng, (8, 2.0), repeats=2)


def compare_biases(student, rng, *cases, capped=True, error=0.0):
    for n, C in cases:
        K, y, C, alpha, b = solved_by_sklearn(seed_from(rng), n, C, capped)
        alpha = np.clip(alpha, error, C - error)
        expect(student.dual_bias(alpha, K, y, C), b, "b", tolerance=1e-5)


@check(question=5, weight=2)
def bias_from_free_vectors(student, rng):
    """b agrees with scikit-learn's SVC when no support vector is capped."""
    compare_biases(student, rng, (4, 10.0), (7, 20.0), capped=False)


@check(question=5, weight=2.5)
def size_of_the_bias(student, rng):
    """b has the right size, whatever its sign, when some support vectors are capped."""
    for n, C in [(5, 2.0), (7, 0.5)]:
        K, y, C, alpha, b = solved_by_sklearn(seed_from(rng), n, C, True)
        got = numbers(student.dual_bias(alpha, K, y, C), (), "b")
        expect(abs(got), abs(b), "the size of b", tolerance=1e-5)


@check(question=5, weight=2)
def bias_beside_capped_vectors(student, rng):
    """b agrees with scikit-learn's SVC when some support vectors are capped."""
    compare_biases(student, rng, (5, 2.0), (6, 0.5), (19, 3.0))
    K, y, C, alpha, b = solved_by_sklearn(seed_from(rng), 6, 1.0, True)
    for order in (alpha.argsort(), (-alpha).argsort()):  # the capped ones last, and then first
        got = student.dual_bias(alpha[order], K[np.ix_(order, order)], y[order], C)
        expect(got, b, "b", tolerance=1e-5)


@check(question=5)
def bias_after_rounding(student, rng):
    """An alpha that is nearly 0, or nearly C, is not free."""
    compare_biases(student, rng, (5, 2.0), (8, 0.5), error=1e-10)
    K, y, C, alpha, b = solved_by_sklearn(seed_from(rng), 5, 2.0, True)
    alpha = np.where(alpha == 0, 1e-8 * C, alpha)  # a large C scales this error up with alpha
    expect(student.dual_bias(1e4 * alpha, K / 1e4, y, 1e4 * C), b, "b", tolerance=1e-5)


@stored
def nothing_free(seed):
    """Arguments for dual_bias, and limits on b that the tempting guesses lie outside."""
    rng = np.random.default_rng(seed)
    y, is_capped = np.array([1, -1, 1, -1, 1, -1, 1, 1]), np.arange(8) < 4
    while True:
        x, C = (rng.normal(size=8) + y * [1, 1, 1, 1, 3, 3, 6, 9] + rng.normal(0, 2)).round(1), 0.1
        alpha, K = C * is_capped, np.outer(x, x)
        r, is_lower = y - K @ (alpha * y), is_capped == (y < 0)
        low, high = r[is_lower].max(), r[~is_lower].min()
        by_capped = (r[is_lower & is_capped].max() + r[~is_lower & is_capped].min()) / 2
        by_loosest = (r[is_lower].min() + r[~is_lower].max()) / 2
        by_labels = (r[y < 0].max() + r[y > 0].min()) / 2
        middles = [r.mean(), np.median(r), r[is_capped].mean(), (low + high) / 3]
        guesses = np.array([0, *middles, by_capped, by_loosest, by_labels])
        if high - low > 0.02 and np.all((guesses < low - 0.01) | (guesses > high + 0.01)):
            order = rng.permutation(8)
            return (alpha[order], K[np.ix_(order, order)], y[order], C), float(low), float(high)


@check(question=5, weight=1.5)
def bias_without_free_vectors(student, rng):
    """b is also right when no support vector is free."""
    compare_biases(student, rng, (5, 2.0))
    (alpha, K, y, C), low, high = nothing_free(seed_from(rng))
    expect_bias_between(student, (alpha, K, y, C), low, high)
    expect_bias_between(student, (alpha, K, -y, C), -high, -low)


def compare_supports(student, reference, rng, shares, d, C, which=(0, 1)):
    """alpha is these shares of C, each once for either label."""
    order = rng.permutation(2 * len(shares))
    alpha, y = C * np.repeat(shares, 2)[order], np.tile([1, -1], len(shares))[order]
    args = alpha, rng.normal(size=(len(y), d)).round(1), y, C
    got = parts(student.support_set(*args), "X_sv", "coef")
    for at in which:
        expect(got[at], reference.support_set(*args)[at], ("X_sv", "coef")[at])


@check(question=6, weight=1.5)
def support_vectors_are_kept(student, reference, rng):
    """support_set keeps the free and the capped support vectors, in their order."""
    compare_supports(student, reference, rng, [0, 0.25, 1], 2, 2.0, which=[0])
    compare_supports(student, reference, rng, [0, 0, 0.5, 1, 0.1], 1, 0.5, which=[0])


@check(question=6, weight=2)
def coefficients(student, reference, rng):
    """support_set gives each support vector its coefficient."""
    compare_supports(student, reference, rng, [0, 0.25, 1], 2, 2.0)
    compare_supports(student, reference, rng, [0, 1, *rng.uniform(0.1, 0.9, 6)], 3, 3.0)


@check(question=6, weight=0.5)
def support_threshold(student, reference, rng):
    """support_set counts alpha as 0 up to C / 1,000,000, and keeps a repeated point."""
    for C in (2.0, 200.0, 0.01):
        compare_supports(student, reference, rng, [-1e-12, 1e-7, 2e-5, 0.5], 1, C)
    compare_supports(student, reference, rng, [1e-6, 5e-7, 0.01], 1, 1.0)
    twins = (
        np.array([0.5, 1, 0.25, 0.25]),
        np.full((4, 2), rng.normal()),
        np.array([1, -1, 1, 1]),
        1.0,
    )
    expect(student.support_set(*twins), reference.support_set(*twins), ("X_sv", "coef"))


def compare_scores(student, reference, rng, *shapes):
    for s, m, d in shapes:
        X_sv, Z = np.abs(halves(rng, s, d)), np.abs(halves(rng, m, d))
        args = overlap, X_sv, halves(rng, s) + 0.125, pick(rng, -1.25, 0.75, 1.75), Z
        expect_scores(student, *args, reference.kernel_scores(*args))


@check(question=6, weight=2.5)
def scores_of_a_few_points(student, reference, rng):
    """kernel_scores is right for a few support vectors and new points."""
    compare_scores(student, reference, rng, (2, 3, 1), (3, 2, 2), (3, 3, 2), (4, 4, 2))


@check(question=6)
def scores_for_one_point(student, reference, rng):
    """kernel_scores is right, and of shape (m,), for one new point or one support vector."""
    compare_scores(student, reference, rng, (3, 1, 2), (1, 3, 2))


@stand_in
def laplacian(A, B):
    """returns exp(-sum(abs(a - b))) for each pair of rows a and b."""
    if np.ndim(A) != 2 or np.ndim(B) != 2:
        raise ValueError(f"kernel takes two 2-D arrays, not shapes {np.shape(A)} and {np.shape(B)}")
    return np.exp(-np.abs(np.asarray(A)[:, None] - np.asarray(B)).sum(axis=2))


@stored
def scored_by_sklearn(seed):
    from sklearn.svm import SVC

    rng = np.random.default_rng(seed)
    while True:
        y, Z = both_labels(rng, 14), rng.normal(size=(6, 2))
        X = rng.normal(size=(14, 2)) + y[:, None]
        model = SVC(kernel=laplacian.function, C=2).fit(X, y)
        if abs(b := float(model.intercept_[0])) > 0.01:
            return X[model.support_], model.dual_coef_[0], b, Z, model.decision_function(Z)


@check(question=6, weight=2.5)
def scores_of_a_trained_model(student, rng):
    """kernel_scores agrees with scikit-learn's SVC, given its support vectors."""
    expect_scores(student, laplacian, *scored_by_sklearn(seed_from(rng)))
