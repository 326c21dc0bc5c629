"""The checks that carry hw3's points. Each tries inputs that can be worked by hand first."""

import itertools

import numpy as np
from check_tools import (
    LINE_TOLERANCE,
    dual_value,
    expect_bias_between,
    expect_combinations,
    expect_integers_kept,
    expect_line,
    expect_one_map,
    expect_optimal,
    expect_params,
    expect_products,
    expect_scores,
    expect_search,
    expect_table_search,
    overlap,
    search,
)
from inputs import seed_from
from libsvm import settles

from svmkit.checks import check, expect, expect_answer, fail, numbers, parts, show, stand_in, stored


def halves(rng, *shape):
    """Round numbers, none of them 0."""
    return rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2, 2.5], shape)


def pick(rng, *values):
    return values[rng.integers(len(values))]


def both_labels(rng, n):
    return rng.permutation(np.append([1, -1], rng.choice([-1, 1], n - 2)))


# Questions 1 to 3


@stored
def polynomial_by_sklearn(X, Z, degree=2, c=1.0):
    from sklearn.metrics.pairwise import polynomial_kernel

    return polynomial_kernel(X, Z, degree, gamma=1, coef0=c)


@stored
def rbf_by_sklearn(X, Z, gamma):
    from sklearn.metrics.pairwise import rbf_kernel

    return rbf_kernel(X, Z, gamma)


def compare_features(student, *arrays):
    for X in arrays:
        expect_products(student, X, polynomial_by_sklearn(X, X))


@check(question=1, weight=3)
def features_in_the_plane(student, rng):
    """The identity holds for points with two coordinates."""
    compare_features(student, halves(rng, 2, 2), halves(rng, 5, 2))


@check(question=1, weight=3.5)
def features_in_any_dimension(student, rng):
    """The identity holds for points with three or more coordinates."""
    compare_features(student, halves(rng, 2, 3), halves(rng, 4, 4), rng.normal(size=(12, 7)))


@check(question=1, weight=0.5)
def features_of_one_coordinate(student, rng):
    """The identity holds for points with one coordinate."""
    compare_features(student, halves(rng, 3, 1), rng.normal(size=(1, 1)))


@check(question=1)
def features_of_separate_calls(student, rng):
    """The identity holds between the results of separate calls."""
    for X, Z in [(halves(rng, 1, 2), halves(rng, 3, 2)), rng.normal(size=(2, 4, 3))]:
        expect_one_map(student, X, Z, polynomial_by_sklearn(X, Z))


def compare_polynomials(student, X, Z, degree, c):
    expect(student.polynomial_kernel(X, Z, degree, c), polynomial_by_sklearn(X, Z, degree, c))


@check(question=2)
def quadratic_kernel(student, rng):
    """The matrix is right for degree 2 and c = 1."""
    for n in (2, 4):
        compare_polynomials(student, halves(rng, n, 2), halves(rng, n, 2), 2, 1.0)


@check(question=2, weight=2.5)
def any_degree_and_constant(student, rng):
    """The matrix is right for other degrees and constants."""
    for n, degree, c in [(2, 3, 0.5), (3, 1, 2.0), (3, 2, 0.0), (4, 5, 1.5)]:
        compare_polynomials(student, halves(rng, n, 2), halves(rng, n, 2), degree, c)


SHAPES = [(2, 3, 2), (4, 1, 3), (1, 4, 1), (1, 1, 2), (20, 12, 6)]  # (n, m, d)


@check(question=2, weight=1.5)
def polynomial_of_any_shape(student, rng):
    """The matrix is right, and of shape (n, m), for any numbers of points and coordinates."""
    for n, m, d in SHAPES:
        compare_polynomials(student, rng.normal(size=(n, d)), rng.normal(size=(m, d)), 3, 2.0)


def compare_rbfs(student, rng, X, Z):
    gamma = pick(rng, 0.1, 0.2, 0.25, 0.3)
    expect(student.rbf_kernel(X, Z, gamma), rbf_by_sklearn(X, Z, gamma))


@check(question=3, weight=2.5)
def rbf_of_points_with_themselves(student, rng):
    """The kernel matrix of X with itself is right."""
    for X in (halves(rng, 2, 2), halves(rng, 3, 2), rng.normal(size=(8, 3))):
        compare_rbfs(student, rng, X, X.copy())


@check(question=3, weight=3)
def rbf_of_two_sets(student, rng):
    """The kernel matrix of two different sets of points is right."""
    for n, d in [(2, 2), (3, 2), (5, 4)]:
        compare_rbfs(student, rng, halves(rng, n, d), halves(rng, n, d))


@check(question=3, weight=2.5)
def rbf_of_any_shape(student, rng):
    """The matrix is right, and of shape (n, m), for any numbers of points and coordinates."""
    for n, m, d in SHAPES:
        compare_rbfs(student, rng, rng.normal(size=(n, d)), rng.normal(size=(m, d)))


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


@check(question=5, weight=4.5)
def bias_beside_capped_vectors(student, rng):
    """b agrees with scikit-learn's SVC when some support vectors are capped."""
    compare_biases(student, rng, (5, 2.0), (6, 0.5), (19, 3.0))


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
    y, is_capped = np.array([1, -1, 1, -1, 1, -1]), np.arange(6) < 4
    while True:
        x, C = (rng.normal(size=6) + y * [1, 1, 1, 1, 3, 3] + rng.normal(0, 2)).round(1), 0.1
        alpha, K = C * is_capped, np.outer(x, x)
        r, is_lower = y - K @ (alpha * y), is_capped == (y < 0)
        low, high = r[is_lower].max(), r[~is_lower].min()
        by_capped = (r[is_lower & is_capped].max() + r[~is_lower & is_capped].min()) / 2
        by_loosest = (r[is_lower].min() + r[~is_lower].max()) / 2
        by_labels = (r[y < 0].max() + r[y > 0].min()) / 2
        guesses = np.array([0, r.mean(), r[is_capped].mean(), by_capped, by_loosest, by_labels])
        if high - low > 0.02 and np.all((guesses < low - 0.01) | (guesses > high + 0.01)):
            order = rng.permutation(6)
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
    """support_set counts alpha as 0 up to C / 1,000,000."""
    for C in (2.0, 200.0, 0.01):
        compare_supports(student, reference, rng, [-1e-12, 1e-7, 2e-5, 0.5], 1, C)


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


# Questions 7 and 8


def some_grid(rng, *sizes):
    """Neither the names nor the values are in ascending order."""
    names = sorted(rng.choice(["depth", "k", "rate", "size", "width"], len(sizes), replace=False))
    return {
        str(name): np.roll(np.sort(rng.choice(20, size, replace=False)), 1).tolist()
        for name, size in zip(names[::-1], sizes, strict=True)
    }


def compare_combinations(student, reference, *grids, ordered=False):
    for grid in grids:
        expect_combinations(student, grid, reference.combinations_of(grid), ordered)


@check(question=7, weight=1.5)
def pairs_of_values(student, reference, rng):
    """A grid with two names gives each combination once."""
    compare_combinations(student, reference, some_grid(rng, 2, 2), some_grid(rng, 3, 4))


@check(question=7, weight=1.5)
def any_number_of_names(student, reference, rng):
    """So does a grid with one name, three or four."""
    grids = some_grid(rng, 3), some_grid(rng, 2, 1, 3), some_grid(rng, 2, 2, 3, 2)
    compare_combinations(student, reference, *grids)


@check(question=7)
def order_of_the_combinations(student, reference, rng):
    """The last name changes fastest, and names and values keep their order."""
    grids = some_grid(rng, 2, 3), some_grid(rng, 2, 3, 2)
    compare_combinations(student, reference, *grids, ordered=True)


@check(question=7, weight=0.6)
def values_stay_as_they_are(student, reference, rng):
    """Integers stay integers, values may be text or None, and may come in a tuple or an array."""
    k = int(rng.integers(2, 9))
    expect_integers_kept(student, {"k": [k, 10], "rate": [0.5]}, "k")
    grid = {"depth": (k, None), "rule": ["gini", "entropy"], "rate": np.array([0.5, 0.1])}
    compare_combinations(student, reference, grid)


@check(question=7, weight=0.4)
def smallest_grids(student, reference, rng):
    """A grid of single values has one combination, and so has a grid with no names."""
    compare_combinations(student, reference, some_grid(rng, 1, 1), {})


@stand_in
def neighbours(X, y, *, n_neighbors=1, p=2, weights="uniform"):
    """returns a model like scikit-learn's KNeighborsRegressor."""
    return {"X": np.asarray(X), "y": np.asarray(y), "k": n_neighbors, "p": p, "weights": weights}


@stand_in
def closeness(model, X, y):
    """returns 1 / (1 + the model's mean squared error)."""
    distances = np.linalg.norm(np.asarray(X)[:, None] - model["X"], model["p"], axis=2)
    nearest = np.argsort(distances)[:, : model["k"]]
    weights = np.sort(distances)[:, : model["k"]] ** (-1 if model["weights"] == "distance" else 0)
    predictions = (weights * model["y"][nearest]).sum(axis=1) / weights.sum(axis=1)
    return 1 / (1 + np.mean((predictions - y) ** 2))


@stored
def searched_by_sklearn(seed, sizes, grid, left_out=0):
    """(X, y, folds), a clear winner that is neither first nor last, and the scores.

    The grid's names must be in ascending order, which is the one that scikit-learn uses.
    """
    from sklearn.metrics import make_scorer, mean_squared_error
    from sklearn.model_selection import GridSearchCV
    from sklearn.neighbors import KNeighborsRegressor

    rng, n = np.random.default_rng(seed), sum(sizes)
    scorer = make_scorer(lambda y, predictions: 1 / (1 + mean_squared_error(y, predictions)))
    while True:
        X, rows = rng.normal(size=(n, 2)), rng.permutation(n)
        y = X.sum(axis=1) + rng.normal(size=n)
        groups = np.split(rows, np.cumsum(sizes)[:-1])
        folds = [(rows[~np.isin(rows, group)][left_out:], group) for group in groups]
        model = GridSearchCV(KNeighborsRegressor(), grid, scoring=scorer, cv=folds, refit=False)
        scores = model.fit(X, y).cv_results_["mean_test_score"]
        if 0 < model.best_index_ < len(scores) - 1 and np.diff(np.sort(scores))[-1] > 1e-4:
            return (X, y, folds), model.best_params_, scores


def searched(rng, sizes, grid, left_out=0):
    (X, y, folds), best, scores = searched_by_sklearn(seed_from(rng), sizes, grid, left_out)
    return (neighbours, closeness, X, y, grid, folds), best, scores


TWO_NAMES = {"n_neighbors": [2, 3], "weights": ["uniform", "distance"]}


@check(question=8, weight=3)
def mean_scores(student, rng):
    """The scores agree with scikit-learn's GridSearchCV."""
    args, _, scores = searched(rng, [3, 3, 3], TWO_NAMES)
    expect(search(student, *args)[1], scores, "scores")


@check(question=8, weight=3)
def winning_combination(student, rng):
    """The winner agrees with scikit-learn's GridSearchCV."""
    for sizes, grid in [([4, 4], {"n_neighbors": [1, 2, 3, 4]}), ([3, 3, 3], TWO_NAMES)]:
        args, best, _ = searched(rng, sizes, grid)
        expect_params(search(student, *args)[0], best)


@check(question=8, weight=2)
def any_grid(student, reference, rng):
    """A grid may have three names, in any order, or none."""
    args, _, _ = searched(rng, [5, 5], TWO_NAMES)
    for grid in ({"weights": ["distance"], "p": (2, 1), "n_neighbors": np.array([3, 2])}, {}):
        args = (*args[:4], grid, args[5])
        expect_search(student, args, *reference.grid_search(*args))


@check(question=8, weight=1.5)
def folds_are_used_as_given(student, rng):
    """Folds of different sizes count the same, and their training rows are the ones given."""
    expect_search(student, *searched(rng, [5, 2, 3], {"n_neighbors": [1, 2, 3]}, left_out=2))


@check(question=8, weight=0.75)
def ties_go_to_the_earliest(student, rng):
    """A tie goes to the earliest combination, whether its values are small or large."""
    for Cs in ([1, 10], [10, 1]):
        low, high = rng.integers(1, 4) / 8, rng.integers(5, 8) / 8
        grid = {"C": Cs, "gamma": [0.5, 2]}
        expect_table_search(student, grid, [low, high, high, low], {"C": Cs[0], "gamma": 2})


@check(question=8, weight=0.75)
def negative_scores(student, rng):
    """The highest score wins also when all are negative."""
    scores, best = -rng.integers(20, 90, 4).astype(float), int(rng.integers(1, 3))
    scores[best] = -rng.integers(2, 20)
    wanted = {"C": [1, 10][best // 2], "gamma": [0.5, 2][best % 2]}
    expect_table_search(student, {"C": [1, 10], "gamma": [0.5, 2]}, scores, wanted)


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


# Question 12


@check(question=12)
def feature_count(student, reference):
    """12a: the number of quadratic features."""
    why = {
        65: "You left out the constant feature, 1.",
        111: "Each pair of coordinates gives one feature, not two: there are 45 pairs.",
        21: "You left out the products of two different coordinates: there are 45 pairs.",
        "else": "There are 1 constant, 10 coordinates, 10 squares and 10 * 9 / 2 = 45 pairs.",
    }
    expect_answer(student, reference, "answer_feature_count", why)


@check(question=12)
def kernel_trick(student, reference):
    """12b: a kernel in place of its features."""
    why = {
        "a": "The identity is exact, so the SVM sees the very same inner products.",
        "b": "This kernel stands for just those features, so it allows the same curves.",
        "d": "The boundary is straight in the features, which makes it curved in x.",
    }
    expect_answer(student, reference, "answer_kernel_trick", why)


@check(question=12)
def rbf_by_hand(student, reference):
    """12c: an RBF kernel by hand."""
    why = {
        0.4931: "That uses the distance. The kernel uses its square, which is 8.",
        7.389: "The exponent has a minus sign, so the kernel is never above 1.",
        "else": "The squared distance is 4 + 4 = 8, so the kernel is exp(-0.25 * 8).",
    }
    expect_answer(student, reference, "answer_rbf", why)


@check(question=12)
def huge_gamma(student, reference):
    """12d: the kernel matrix as gamma grows."""
    why = {
        "b": "That is the limit as gamma shrinks to 0, when no distance matters.",
        "c": "A point's distance from itself is 0, so the diagonal stays 1 for every gamma.",
        "d": "The RBF kernel depends only on distances, and its values stay between 0 and 1.",
    }
    expect_answer(student, reference, "answer_huge_gamma", why)


@check(question=12)
def alpha_at_C(student, reference):
    """12e: a capped support vector."""
    why = {
        "a": "A margin between 0 and 1 is on the right side, and still pays the full price.",
        "b": "That is certain only of a free support vector. A capped one may be well inside.",
        "c": "That is a point with alpha = 0. A capped point has the largest weight possible.",
    }
    expect_answer(student, reference, "answer_alpha_at_C", why)


@check(question=12)
def kernel_values(student, reference):
    """12f: the cost of predicting."""
    why = {
        15_000: "The 460 points with alpha = 0 drop out of the sum.",
        450: "Capped support vectors have alpha = C, so they are in the sum too.",
        "else": "Each of the 30 new points meets each of the 15 + 25 support vectors.",
    }
    expect_answer(student, reference, "answer_kernel_values", why)


@check(question=12)
def over_fitting(student, reference):
    """12g: a model that over-fits."""
    why = {
        "a": "That makes the bumps narrower still, so the model memorises even more.",
        "c": "That presses it harder to fit the training rows, which it already gets right.",
        "d": "Training has done what it was asked. The fault is in the hyperparameters.",
    }
    expect_answer(student, reference, "answer_over_fitting", why)


@check(question=12)
def edge_of_the_grid(student, reference):
    """12h: a winner on the edge of the grid."""
    why = {
        "a": "It finds only the best of the values listed, and the scores were still rising.",
        "b": "The test rows must not help to choose, or their score is no longer honest.",
        "c": "The scores rise towards the limit, so the peak is probably beyond it.",
    }
    expect_answer(student, reference, "answer_edge_of_grid", why)


@check(question=12)
def tube_by_hand(student, reference):
    """12i: epsilon-insensitive losses by hand."""
    why = {
        3.5: "A point outside pays its distance from the tube's edge, not from the line.",
        2.95: "The first point is inside the tube, so it pays 0, not -0.05.",
        1.75: "A point below the tube pays too: the loss uses the residual's absolute value.",
        "else": "The residuals are 0.2, -1.5 and 2, so the losses are 0, 1.25 and 1.75.",
    }
    expect_answer(student, reference, "answer_tube", why)


@check(question=12)
def moving_an_outlier(student, reference):
    """12j: moving a point that is outside the tube."""
    why = {
        "b": "It is the other way round: a squared residual pulls harder the larger it is.",
        "c": "Outside the tube the loss is a straight line, so the move only adds a constant "
        "to SVR's objective near its minimum.",
        "d": "SVR stays, but a squared residual pulls harder the larger it is.",
    }
    expect_answer(student, reference, "answer_outlier", why)
