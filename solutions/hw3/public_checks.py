"""The public checks of hw3. They carry no points, and say what is wrong."""

import numpy as np
from check_tools import (
    expect_bias_between,
    expect_combinations,
    expect_integers_kept,
    expect_line,
    expect_one_map,
    expect_optimal,
    expect_products,
    expect_scores,
    expect_search,
    expect_table_search,
    expect_the_best_mean,
    features,
    overlap,
)
from inputs import column, floats, given, labels

from svmkit.checks import Failure, check, expect, fail, stand_in

TWO, THREE = floats([1, 2], [2, 0]), floats([3, 1], [0, 1], [-1, -1])
OTHER_TWO = floats([0.5, -1], [-2, 1.5])

# The squared length of the features of (2, 3, 4) tells these mistakes apart in any column order.
BY_SQUARED_LENGTH = {
    **dict.fromkeys([627, 656, 871], "root_two_missing"),
    **dict.fromkeys([841, 842], "linear_terms_missing"),
    **dict.fromkeys([1388, 1741], "pairs_counted_twice"),
    **dict.fromkeys([901, 1253], "root_two_everywhere"),
    1446: "two_for_root_two",
    1606: "squares_counted_as_pairs",
    899: "constant_missing",
    412: "cross_terms_missing",
    547: "squares_missing",
    772: "only_neighbouring_pairs",
    196: "only_two_coordinates",
    810_000: "kernel_for_features",
}


@check(question=1, diagnose=False)
def features_of_one_point(student):
    """The identity holds for one point with three coordinates."""
    X = floats([2, 3, 4])
    length = np.round(np.sum(features(student, X) ** 2), 6)
    expect_products(student, X, [[900]], BY_SQUARED_LENGTH.get(length, ""))


@check(question=1, diagnose=False)
def features_of_other_shapes(student):
    """It holds for the handout's points, and for one coordinate and five."""
    expect_products(student, floats([1, 2], [3, 1]), [[36, 36], [36, 121]])
    expect_products(student, column(0.5, -3), [[1.5625, 0.25], [0.25, 100]])
    X = floats([1, -2, 0.5, 3, 1], [2, 1, -1, -1, 0.1])
    expect_products(student, X, [[264.0625, 5.76], [5.76, 64.1601]])


@check(question=1, diagnose=False)
def features_of_separate_calls(student):
    """It holds between the results of separate calls."""
    expect_one_map(student, TWO, THREE, [[36, 9, 4], [49, 1, 1]])
    expect_one_map(student, floats([2, 0]), THREE, [[49, 1, 1]])


@check(question=2)
def polynomial_in_the_handout(student):
    """The handout's kernel matrix is right."""
    expect(student.polynomial_kernel(TWO, THREE, 2, 1.0), [[36, 9, 4], [49, 1, 1]])


@check(question=2)
def polynomial_of_other_inputs(student):
    """It is right for other degrees, constants and shapes."""
    expect(student.polynomial_kernel(TWO, OTHER_TWO, 3, 0.5), [[-1, 3.375], [3.375, -42.875]])
    expect(student.polynomial_kernel(OTHER_TWO, TWO, 1, 0.0), [[-1.5, 1], [1, -4]])
    expect(student.polynomial_kernel(TWO, THREE[:2], 1, 2.0), [[7, 4], [8, 2]])
    expect(student.polynomial_kernel(column(0.3), column(0.7), 4, 2.0), [[23.85443281]])


@check(question=3)
def rbf_in_the_handout(student):
    """The value for the handout's two points is right, as a matrix of shape (1, 1)."""
    expect(student.rbf_kernel(TWO[:1], THREE[:1], 0.1), [[0.60653066]])


@check(question=3)
def rbf_of_other_inputs(student):
    """The matrix is right for other points, shapes and values of gamma."""
    wanted = [[0.0820849986, 0.3678794412, 0.0015034392], [0.3678794412, 0.0820849986, 0.006737947]]
    expect(student.rbf_kernel(TWO, THREE, 0.5), wanted)
    wanted = [[0.1572371663, 0.1572371663], [0.5220457768, 0.0259911288]]
    expect(student.rbf_kernel(TWO, OTHER_TWO, 0.2), wanted)
    wanted = [[1, 0.0497870684], [0.0497870684, 1]]
    expect(student.rbf_kernel(column(1, 2), column(1, 2), 3.0), wanted)


# (K, y) of the handout, and a larger K
PAIR = floats([1, 3], [3, 9]), labels("-+")
SIX = floats(
    [4, 3, 1, 2, 0, 1],
    [3, 4, 2, 1, 1, 0],
    [1, 2, 3, 1, 2, 0],
    [2, 1, 1, 3, 0, 1],
    [0, 1, 2, 0, 3, 1],
    [1, 0, 0, 1, 1, 2],
)
# (K, y, C, the best alpha)
NONE_CAPPED = SIX, labels("++---+"), 10.0, floats(0, 0.8, 0, 1.2, 1.2, 1.6)
SOME_CAPPED = SIX, labels("-+++-+"), 2.0, floats(14, 10, 6, 0, 14, 12) / 7
MIRRORED = SIX, labels("+---+-") * 1.0, 0.5, floats(7, 5, 3, 0, 7, 6) / 14


def on_a_line(*x):
    return np.outer(floats(*x), x)


@check(question=4)
def dual_in_the_handout(student):
    """alpha is right for the handout's two points, at both values of C."""
    expect_optimal(student, *PAIR, 2.0, floats(0.5, 0.5))
    expect_optimal(student, *PAIR, 0.25, floats(0.25, 0.25))


@check(question=4)
def dual_of_more_points(student):
    """alpha is right when some of it is 0, and when some of it is C."""
    K = floats([2, 0, 0], [0, 1, 0], [0, 0, 2])
    expect_optimal(student, K, labels("+-+"), 4.0, floats(0.5, 1, 0.5))
    expect_optimal(student, K, labels("-+-"), 0.5, floats(0.25, 0.5, 0.25))
    expect_optimal(student, on_a_line(1, 2, 4), labels("-++"), 3.0, floats(2, 2, 0))
    for case in (NONE_CAPPED, SOME_CAPPED, MIRRORED):
        expect_optimal(student, *case)


def is_refused(student, K, y, C):
    try:
        student.solve_dual(K, y, C)
    except Failure as failure:
        return "P is not positive semidefinite" in failure.message
    return False


@check(question=4)
def dual_of_diagonal_matrices(student):
    """alpha is right for two points at right angles, and when one point is the origin."""
    apart, origin = (np.eye(2), labels("-+"), 4.0), (on_a_line(0, 2), labels("-+"), 4.0)
    # Misplaced labels leave P positive semidefinite for one of the two. A wrong sign does not.
    if is_refused(student, *origin) and is_refused(student, *apart):
        fail("solve_qp says that P is not positive semidefinite.", mistake="quadratic_term_negated")
    expect_optimal(student, *apart, floats(1, 1))
    expect_optimal(student, *origin, floats(0.5, 0.5))


@check(question=4, diagnose=False)
def dual_with_a_repeated_point(student):
    """With a repeated point, which makes K singular, alpha is one of the best."""
    expect_optimal(student, on_a_line(1, 3, 3, 5), labels("-+++"), 2.0, floats(0.5, 0.5, 0, 0))


def expect_bias(student, case, wanted, error=0.0):
    K, y, C, alpha = case
    expect(student.dual_bias(alpha + error, K, y, C), wanted, "b", tolerance=1e-6)


@check(question=5)
def bias_from_free_vectors(student):
    """b is right for the handout's two points, and when other points have alpha = 0."""
    expect_bias(student, (*PAIR, 2.0, floats(0.5, 0.5)), -2)
    expect_bias(student, NONE_CAPPED, 0.2)


@check(question=5)
def bias_beside_capped_vectors(student):
    """b is right when some support vectors are capped."""
    expect_bias(student, SOME_CAPPED, 11 / 7)
    expect_bias(student, MIRRORED, -8 / 7)
    K, y, C, alpha = SOME_CAPPED
    for order in (alpha.argsort(kind="stable"), (-alpha).argsort(kind="stable")):
        expect_bias(student, (K[np.ix_(order, order)], y[order], C, alpha[order]), 11 / 7)


@check(question=5)
def bias_after_rounding(student):
    """An alpha that is nearly 0, or nearly C, is not free."""
    expect_bias(student, SOME_CAPPED, 11 / 7, error=floats(0, 0, 0, 1e-8, 0, 0))
    expect_bias(student, SOME_CAPPED, 11 / 7, error=floats(-1e-8, 0, 0, -1e-12, 0, 0))
    K, y, C, alpha = SOME_CAPPED
    expect_bias(student, (K / 1e3, y, 1e3 * C, 1e3 * alpha), 11 / 7, floats(0, 0, 0, 1e-5, 0, 0))


@check(question=5, diagnose=False)
def bias_without_free_vectors(student):
    """b is also right when no support vector is free."""
    expect_bias(student, SOME_CAPPED, 11 / 7)
    expect_bias_between(student, (floats(0.25, 0.25), *PAIR, 0.25), -1.5, -0.5)
    alpha, K = floats(0.25, 0.25, 0, 0), on_a_line(1, 3, 3.5, -4)
    expect_bias_between(student, (alpha, K, labels("-++-"), 0.25), -0.75, -0.5)
    expect_bias_between(student, (alpha, K, labels("+--+"), 0.25), 0.5, 0.75)
    alpha, K = floats(0.25, 0.25, 0, 0, 0), on_a_line(1, 3, 3.5, 5, 6)
    expect_bias_between(student, (alpha, K, labels("-++++"), 0.25), -0.75, -0.5)


FIVE = floats([1, 2], [0, 3], [2, 2], [4, 1], [3, 0]), labels("+--+-")


def expect_support(student, alpha, C, rows, coef):
    expect(student.support_set(alpha, *FIVE, C), (FIVE[0][rows], coef), ("X_sv", "coef"))


@check(question=6)
def support_vectors_are_kept(student):
    """support_set keeps the free and the capped support vectors, with their coefficients."""
    expect_support(
        student, floats(0.5, 0, 2, 1.75, 0.25), 2.0, [0, 2, 3, 4], [0.5, -2, 1.75, -0.25]
    )
    expect_support(student, floats(0, 0.3, 0, 0.3, 0), 5.0, [1, 3], [-0.3, 0.3])


@check(question=6)
def support_threshold(student):
    """support_set counts alpha as 0 up to C / 1,000,000."""
    expect_support(student, floats(1e-12, 1, -1e-12, 1, 0), 2.0, [1, 3], [-1, 1])
    expect_support(student, floats(2e-5, 7, 0, 7, 2e-5), 100.0, [1, 3], [-7, 7])
    alpha = floats(5e-8, 0.01, 0, 0.01, 5e-8)
    expect_support(student, alpha, 0.01, [0, 1, 3, 4], [5e-8, -0.01, 0.01, -5e-8])
    expect_support(student, floats(1e-6, 0.01, 5e-7, 0.01, 0), 1.0, [1, 3], [-0.01, 0.01])


@check(question=6, diagnose=False)
def a_repeated_support_vector(student):
    """A point that is there twice is kept twice."""
    got = student.support_set(floats(0.5, 0.25, 0.75), column(1, 1, 3), labels("--+"), 1.0)
    expect(got, (column(1, 1, 3), [-0.5, -0.25, 0.75]), ("X_sv", "coef"))


@check(question=6)
def scores_of_new_points(student):
    """kernel_scores is right for any number of support vectors and of new points."""
    expect_scores(student, overlap, column(1, 3), floats(-0.5, 0.5), -2.0, column(4), [-1])
    X_sv, coef = FIVE[0][:3], floats(1.5, -2, 0.25)
    expect_scores(student, overlap, X_sv, coef, 0.5, floats([2, 1], [0, 4]), [2.25, -2])
    Z = floats([3, 3], [0.5, 1], [1, 0.125])
    expect_scores(student, overlap, X_sv, coef, -0.25, Z, [-0.75, 0.375, 1.46875])
    expect_scores(student, overlap, X_sv[:1], coef[:1], 1.0, Z, [5.5, 3.25, 2.6875])


def dicts(names, *rows):
    return [dict(zip(names.split(), row, strict=True)) for row in rows]


GRID = {"C": [1, 10], "gamma": [0.1, 0.5, 2]}


@check(question=7)
def combinations_in_the_handout(student):
    """The handout's grid gives its six combinations, in order."""
    wanted = dicts("C gamma", (1, 0.1), (1, 0.5), (1, 2), (10, 0.1), (10, 0.5), (10, 2))
    expect_combinations(student, GRID, wanted)


@check(question=7)
def combinations_of_other_grids(student):
    """Any names will do, any number of them, and any order of names and values."""
    grid = {"size": (5, 3), "rate": floats(0.5, 0.25)}
    expect_combinations(student, grid, dicts("size rate", (5, 0.5), (5, 0.25), (3, 0.5), (3, 0.25)))
    expect_combinations(student, {"k": [1, 3]}, dicts("k", [1], [3]))
    wanted = dicts("a b c d", (1, 3, 4, 6), (1, 3, 5, 6), (2, 3, 4, 6), (2, 3, 5, 6))
    expect_combinations(student, {"a": [1, 2], "b": [3], "c": [4, 5], "d": [6]}, wanted)


@check(question=7, diagnose=False)
def values_stay_as_they_are(student):
    """Integers stay integers, and a value may be text or None."""
    expect_integers_kept(student, {"degree": [2, 3], "c": [0.5]}, "degree")
    expect_integers_kept(student, {"c": [1, 0.5]}, "c")
    wanted = dicts("depth rule", (2, "gini"), (None, "gini"))
    expect_combinations(student, {"depth": [2, None], "rule": ["gini"]}, wanted)


@check(question=7)
def empty_grid(student):
    """A grid with no names has one combination."""
    expect_combinations(student, {}, [{}])


@stand_in
def fit(X, y, *, slope=0.0, shift=0.0):
    """returns the line with this slope through the mean of its points, raised by shift."""
    return {"slope": slope, "intercept": np.mean(y) - slope * np.mean(X) + shift}


@stand_in
def score(model, X, y):
    """returns 20 minus the square of the mean height of the points above the model's line."""
    return 20 - (np.mean(y) - model["slope"] * np.mean(X) - model["intercept"]) ** 2


@check(question=8)
def search_of_a_table(student):
    """The scores come in the order of question 7, and the highest wins."""
    scores = [0.6, 0.7, 0.5, 0.8, 0.9, 0.75]
    expect_table_search(student, GRID, scores, {"C": 10, "gamma": 0.5})


SEVEN = column(0, 1, 2, 3, 4, 5, 6), floats(1, 2, 6, 5, 10, 9, 16)


@check(question=8)
def search_by_cross_validation(student):
    """Each combination is fitted to each fold's training rows, and scored on its other rows."""
    folds = given(([0, 1, 2, 3], [4, 5, 6]), ([1, 2, 4, 5, 6], [0, 3]), ([0, 3, 4, 5, 6], [1, 2]))
    grid = {"slope": [1.0, 2.0], "shift": [0.5, -3.0]}
    expect_search(
        student,
        (fit, score, *SEVEN, grid, folds),
        {"slope": 2, "shift": 0.5},
        [6.6262963, 0.05407407, 18.56518519, 10.35962963],
    )


@check(question=8)
def folds_are_used_as_given(student):
    """A fold's training rows are the ones given, and a grid may have one name or none."""
    data, folds = (fit, score, *SEVEN), given(([0, 1], [2, 3]), ([3, 6], [4, 5]))
    expect_search(
        student, (*data, {"slope": floats(3, 2, 0)}, folds), {"slope": 2}, [17.5, 19.5, 11.5]
    )
    expect_search(student, (*data, {}, folds), {}, [11.5])


@check(question=8)
def ties_go_to_the_earliest(student):
    """A tie goes to the earliest combination."""
    expect_table_search(student, GRID, [0.6, 0.7, 0.9, 0.8, 0.9, 0.7], {"C": 1, "gamma": 2})
    grid = {"C": [10, 1], "gamma": [2, 0.5]}
    expect_table_search(student, grid, [0.5, 0.75, 0.75, 0.25], {"C": 10, "gamma": 0.5})
    expect_table_search(student, grid, [0.5, 0.75, 0.7501, 0.25], {"C": 1, "gamma": 2})


@check(question=8, diagnose=False)
def the_mean_decides(student):
    """The best mean wins, whoever wins most folds, or has the best single score."""
    expect_the_best_mean(student, 1.0)


@check(question=8)
def negative_scores(student):
    """The highest score wins also when all are negative."""
    expect_table_search(student, GRID, [-9, -4, -7, -2.5, -3, -8], {"C": 10, "gamma": 0.1})
    expect_table_search(student, GRID, [-9, 0, -7, -2.5, -3, -8], {"C": 1, "gamma": 0.5})


PLANE = (
    floats([0, 1], [1, 0], [2, 2], [3, 1], [4, 3], [-1, 2], [2, -1]),
    floats(1.5, 3, 2.25, 9, 5, -2, 5.5),
)


def expect_fit(student, X, y, w, b):
    expect(student.fit_least_squares(X, y), (w, b), ("w", "b"), tolerance=1e-6)


@check(question=9)
def least_squares_in_the_handout(student):
    """The line through the handout's three points is right."""
    expect_fit(student, column(0, 1, 2), np.array([1, 3, 2]), [0.5], 1.5)


@check(question=9)
def least_squares_with_two_features(student):
    """w and b are right for two features, also with no more points than unknowns."""
    expect_fit(student, *PLANE, [1.80574713, -1.06839081], 1.84770115)
    expect_fit(student, PLANE[0][:3], PLANE[1][:3], [0.75, -0.75], 2.25)


@check(question=10)
def losses_in_the_handout(student):
    """The handout's residuals of 0.25, 1.5 and -2 have the right losses."""
    expect(student.epsilon_loss(floats(1.75, 3.5, 0.5), floats(1.5, 2, 2.5), 0.5), [0, 1, 1.5])


@check(question=10)
def losses_of_other_inputs(student):
    """The losses are right for integer targets, on the tube's edge, and for epsilon = 0."""
    y_true, y_pred = np.array([-2, 0, 5, 1]), floats(1.125, 1.5, 3, -3.5)
    expect(student.epsilon_loss(y_true, y_pred, 2.0), [1.125, 0, 0, 2.5])
    expect(student.epsilon_loss(floats(1), floats(1.123), 0.0), [0.123])


TWO_POINTS = column(0, 2), np.array([1, 5])


@check(question=11)
def svr_in_the_handout(student):
    """The line is right for the handout's two points at C = 10."""
    expect_line(student, (*TWO_POINTS, 10.0, 0.5), [1.5], 1.5)


@check(question=11)
def svr_with_points_outside_the_tube(student):
    """w and b are right when some points pay, and also for epsilon = 0."""
    expect_line(student, (*PLANE, 2.0, 0.5), [17 / 12, -13 / 12], 25 / 12)
    expect_line(student, (*PLANE, 0.3, 0.25), [1.25, -0.75], 2)
    expect_line(student, (*PLANE, 0.7, 1.0), [17 / 12, -0.7], 109 / 60)
    expect_line(student, (*PLANE, 3.0, 0.0), [19 / 12, -11 / 12], 17 / 12)


@check(question=11, diagnose=False)
def svr_with_many_best_lines(student):
    """Where several values of b are equally good, it returns one of them."""
    expect_line(student, (*TWO_POINTS, 0.25, 0.5), [0.5], 1.5, 3.5)
    expect_line(student, (*TWO_POINTS, 1.0, 2.5), [0], 2.5, 3.5)
