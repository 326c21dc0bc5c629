"""The public checks of hw2. They carry no points, and say what is wrong."""

import contextlib

import numpy as np
import pictures
from check_tools import (
    SOLVER,
    draw,
    expect_labels,
    expect_random_counts,
    expect_repeatable,
    expect_rows,
    expect_solution,
    expect_the_model,
)
from inputs import column, floats, labels

from svmkit.checks import Failure, check, close, expect, fail, figure, numbers, parts, raises, show

# (w, b, X, y)
HANDOUT = floats(3, 4), -5.0, floats([3, 1.5], [1, 1], [-1, 0.75]), labels("+--")
SQUARE = floats(-1, 3), 0.75, floats([1, 0.25], [4, 0.125]), labels("+-") * 1.0
WIDE = floats(1, -2, 2), 0.5, floats([1, 0, 2], [0, 1, -1]), labels("-+")
ONE = floats(-0.123457), 0.5, column(3), labels("-")


@check(question=1)
def functional_margins_in_the_handout(student):
    """The functional margins of the handout's three points are right."""
    expect(student.functional_margins(*HANDOUT), [10, -2, 5])


@check(question=1)
def functional_margins_of_other_shapes(student):
    """They are right for other numbers of points and features."""
    expect(student.functional_margins(*SQUARE), [0.5, 2.875])
    expect(student.functional_margins(*WIDE), [-5.5, -3.5])
    expect(student.functional_margins(*ONE), [-0.129629])


@check(question=2)
def geometric_margins_in_the_handout(student):
    """The geometric margins of the handout's three points are right."""
    expect(student.geometric_margins(*HANDOUT), [2, -0.4, 1])


@check(question=2)
def geometric_margins_of_other_shapes(student):
    """They are right for other numbers of points and features."""
    expect(student.geometric_margins(*SQUARE), [0.158113883, 0.909154827])
    expect(student.geometric_margins(*WIDE), [-1.833333333, -1.166666667])
    expect(student.geometric_margins(*ONE), [-1.049993115])


@check(question=3)
def street_in_the_handout(student):
    """The street of the handout's three points is right."""
    expect_solution(student.hard_margin_svm(column(1, 3, 6), labels("-++")), [1], -2)


def expect_street(student, X, y, w, b):
    got = student.hard_margin_svm(X, y)
    with figure(pictures.of_boundary(X, y, got, (w, b))):
        expect_solution(got, w, b)


@check(question=3)
def streets_of_other_shapes(student):
    """It is right in two dimensions, and with more features than points."""
    X = floats([1, 3], [2, 4], [0, 5], [3, 1], [4, 0]) + [4, 1]
    expect_street(student, X, labels("+++--"), [-0.5, 0.5], 1.5)
    X = floats([2, 0], [0, -1], [-2, -2], [3, 2])
    expect_street(student, X, labels("+--+") * 1.0, [0.8, 0.4], -0.6)
    X = floats([1, 2, 0], [2, 2, 1])
    expect_solution(student.hard_margin_svm(X, labels("+-")), [-1, 0, -1], 2)


@check(question=3)
def a_narrow_street(student):
    """No point enters the street, however narrow it must be."""
    expect_solution(student.hard_margin_svm(column(-1, 0.1, 0.12, 1), labels("--++")), [100], -11)


@check(question=3)
def no_street(student):
    """If no line separates the classes, it raises ValueError."""
    with raises(ValueError):
        student.hard_margin_svm(column(0, 2.5, 3, 4), labels("-+-+"))


@check(question=4)
def support_vectors_on_the_edges(student):
    """The points on both edges of the street are found, though a solver is slightly off."""
    X, y = column(4, 1.5, 0.5, -1, 1.5000003, 0.5000002), labels("++--+-")
    expect_rows(student.find_support_vectors(floats(2), -2.0, X, y, 0.001), [1, 2, 4, 5])


@check(question=4)
def support_vectors_in_the_street(student):
    """Points inside the street, or beyond it on the wrong side, count too."""
    X, y = floats([1, 1], [3, 1.5], [1, 0.625], [0, 1], [-1, 0.75], [2, 0]), labels("-++--+")
    expect_rows(student.find_support_vectors(floats(3, 4), -5.0, X, y, 0.001), [0, 2, 3, 5])


@check(question=4)
def tolerances(student):
    """The tolerance is the one given, and there may be one support vector or none."""
    model = floats(0.5), 1.0, column(2, 0.125, -4.5, -4.0000625), labels("++--") * 1.0
    for tol, rows in [(0.25, [1, 2, 3]), (0.1, [1, 3]), (0.001, [3]), (1e-6, [])]:
        expect_rows(student.find_support_vectors(*model, tol), rows, strict=True)


FOUR = column(0, 2.5, 3, 4), labels("-+-+")
SIX = floats([3, 2], [1, 2], [2, 3], [4, 4], [3, 1], [3, 1]), labels("-++--+") * 1.0


@check(question=5)
def soft_margin_in_the_handout(student):
    """w, b and the slacks are right for the handout's four points."""
    expect_solution(student.soft_margin_svm(*FOUR, 1.0), [0.5], -1, [0, 0.75, 1.5, 0])


@check(question=5)
def soft_margin_at_other_prices(student):
    """They are right in two dimensions, for a low and a high C."""
    got = student.soft_margin_svm(*SIX, 0.4)
    expect_solution(got, [-0.769, 0.154], 1.462, [0.462, 0, 0.615, 0, 0.308, 1.692])
    got = student.soft_margin_svm(*SIX, 3.0)
    expect_solution(got, [-1.6, 0.2], 3.6, [0.2, 0, 0, 0, 0, 2])


@check(question=5)
def soft_margin_without_slack(student):
    """On separable points, a large C gives the hard margin."""
    X = floats([1, 2, 0], [2, 2, 1], [5, 0, 3])
    expect_solution(student.soft_margin_svm(X, labels("+--"), 50.0), [-1, 0, -1], 2, [0, 0, 0])


@check(question=5, diagnose=False)
def several_best_biases(student):
    """Where several values of b are equally good, it returns one of them."""
    w, b, xi = parts(student.soft_margin_svm(column(1, 3), labels("-+"), 0.25), "w", "b", "xi")
    expect(w, [0.5], "w", SOLVER)
    b = numbers(b, (), "b")
    if not abs(b + 1) <= 0.5 + 2 * SOLVER:
        fail(f"expected b from -1.5 to -0.5, got {show(b)}")
    expect(xi, [1.5 + b, -0.5 - b], "xi", 3 * SOLVER)


@check(question=6)
def zero_one_losses(student):
    """zero_one_loss is 1 on the wrong side, and 0 on the right side."""
    expect(student.zero_one_loss(floats(-2, 0.5, 3, -0.25, 1)), [1, 0, 0, 1, 0])
    expect(student.zero_one_loss(floats(-1000)), [1])


@check(question=6)
def zero_one_loss_on_the_boundary(student):
    """A margin of exactly 0 is a mistake, and one just above it is not."""
    expect(student.zero_one_loss(floats(0, 0.0001, -0.0001)), [1, 0, 1])


@check(question=6)
def logistic_losses(student):
    """logistic_loss is right for the handout's moderate margins."""
    expect(
        student.logistic_loss(floats(-2, 0, 0.5, 3)),
        [2.126928011, 0.693147181, 0.474076984, 0.048587352],
    )


@check(question=6)
def logistic_losses_at_the_extremes(student):
    """logistic_loss is right for very large and very small margins."""
    expect(student.logistic_loss(floats(-5000, -1000, -40, 40, 5000)), [5000, 1000, 40, 0, 0])
    expect(student.logistic_loss(floats(-800)), [800])


@check(question=7)
def sigmoids(student):
    """The sigmoid is right for moderate scores."""
    expect(student.sigmoid(floats(0, 2, -2, 0.5)), [0.5, 0.880797078, 0.119202922, 0.622459331])
    expect(student.sigmoid(floats(-12)), [0.000006144])


@check(question=7)
def sigmoids_at_the_extremes(student):
    """It is right for very large and very small scores."""
    expect(student.sigmoid(floats(-5000, -40, 40, 5000)), [0, 0, 1, 1])


# (w, b, X, y, C)
TABLE = floats(1, 0.5), -1.0, floats([1, 2], [3, 0]), labels("+-"), 2.0
START = floats(0, 0), 0.0, *HANDOUT[2:], 3.0
FAR = floats(2), 1.0, column(1000, -2500, 500), labels("--+"), 0.5


@check(question=8)
def objective_in_the_handout(student):
    """L is right for the handout's two points."""
    expect(student.logistic_objective(*TABLE), 5.505379397, "L")


@check(question=8)
def objective_of_other_inputs(student):
    """L is right for other points and other values of C, and at w = 0."""
    expect(student.logistic_objective(*WIDE, 0.25), 6.758457215, "L")
    expect(student.logistic_objective(*ONE, 0.5), 0.387651151, "L")
    expect(student.logistic_objective(*START), 6.238324625, "L")


@check(question=8)
def objective_at_the_extremes(student):
    """L is right for very large and very small margins."""
    expect(student.logistic_objective(*FAR), 1002.5, "L")


G = ("g_w", "g_b")


@check(question=8)
def gradient_in_the_handout(student):
    """The gradient is right for the handout's two points."""
    expect(student.logistic_gradient(*TABLE), ([5.746899625, -0.575765685], 1.223711313), G)


@check(question=8)
def gradient_of_other_inputs(student):
    """The gradient is right for other points and other values of C, and at w = 0."""
    wanted = [1.248982466, -2.242671942, 2.740636873], 0.006310523
    expect(student.logistic_gradient(*WIDE, 0.25), wanted, G)
    expect(student.logistic_gradient(*ONE, 0.5), ([0.675085919], 0.266180973), G)
    expect(student.logistic_gradient(*START), ([-4.5, 0.375], 1.5), G)


@check(question=8)
def gradient_at_the_extremes(student):
    """The gradient is right for very large and very small margins."""
    expect(student.logistic_gradient(*FAR), ([502], 0.5), G)


@check(question=9, diagnose=False)
def minimum_in_the_handout(student):
    """It finds the minimum for the handout's four points."""
    expect_solution(student.train_logistic(*FOUR, 1.0), [0.6], -1.463)


# Solvers differ in their last digits, so these mistakes are known by where (w, b) roughly ends.
WRONG_MINIMA = {
    "trained_with_C_inverted": [-0.374, -0.067, 1.143],
    "bias_trained_as_a_weight": [-0.79, 0.25, 1.337],
    "unpacked_in_another_order": [5.009, -1.715, -0.171],
}


def trained_on_six(student, C):
    """The student's (w, b), as one vector."""
    got = student.train_logistic(*SIX, C)
    if isinstance(got, np.ndarray) and got.shape == (3,):
        fail(f"expected (w, b), got {show(got)}", mistake="still_packed")
    w, b = parts(got, "w", "b")
    return np.append(numbers(w, (2,), "w"), numbers(b, (), "b"))


def mistake_behind(student, z):
    if close(z, [0, 0, 0], SOLVER):
        return "never_leaves_the_start"
    if z[-1] == 0:
        return "bias_never_trained"
    if close(z, trained_on_six(student, 0.5)):
        return "trained_without_C"
    known = (name for name, wrong in WRONG_MINIMA.items() if close(z, wrong, SOLVER))
    return next(known, "not_at_the_minimum")


@check(question=9, diagnose=False)
def minimum_in_a_valley(student):
    """It finds the minimum for two features and another C, at the end of a long valley."""
    z, wanted = trained_on_six(student, 4.0), floats(-1.715, -0.171, 5.009)
    if not close(z, wanted, SOLVER):
        mistake = mistake_behind(student, z)
        got = student.train_logistic(*SIX, 4.0)  # again, since the last call is the one shown
        expect(got, (wanted[:2], wanted[2]), ("w", "b"), SOLVER, mistake=mistake)


def expect_easy_minimum(student):
    X, y = floats([1, 0, 2], [0, 1, -1], [-1, 2, 0], [2, -1, 1]), labels("-+++")
    expect_solution(student.train_logistic(X, y, 0.25), [-0.058, 0.058, -0.292], 1.288)


@check(question=9, diagnose=False)
def minimum_of_five_features(student):
    """It finds the minimum for five features, which takes a longer search."""
    mistake = ""
    with contextlib.suppress(Failure):  # if easy data fails too, the check above says why
        expect_easy_minimum(student)
        mistake = "not_at_the_minimum"
    X = floats(
        [1.4, 1.6, 1.7, 0.3, -1],
        [1.4, 3.1, -0.8, 0.5, -0.5],
        [3.4, -0.2, 1.8, -2, 0.7],
        [3.3, 2.9, -0.8, 3.7, 0.5],
    )
    got = student.train_logistic(X, labels("+--+"), 4.0)
    wanted = [-0.092, -0.184, 1.1, 1.481, -0.472], -0.906
    expect(got, wanted, ("w", "b"), SOLVER, mistake=mistake)


@check(question=9, diagnose=False)
def minimum_at_a_low_price(student):
    """It finds the minimum for three features and a small C."""
    expect_easy_minimum(student)


MODEL = ("priors", "means", "variances")


@check(question=10)
def model_in_the_handout(student):
    """The priors, means and variances of the handout's five points are right."""
    X = floats([1, 2], [3, 2], [4, 1], [4, 4], [7, 7])
    wanted = [0.4, 0.6], [[2, 2], [5, 4]], [[1.5, 0.5], [2.5, 6.5]]
    expect(student.fit_naive_bayes(X, labels("--+++"), 0.5), wanted, MODEL)


@check(question=10)
def model_of_mixed_rows(student):
    """They are right when the classes' rows are mixed, and without smoothing."""
    X = floats([0, 0, 0], [1, 2, 2], [2, -2, 5], [3, 4, 1], [0, 1, -1], [1, 0, 2])
    means, variances = [[1, 0.25, 2], [1.5, 2, 0.5]], [[0.5, 2.1875, 4.5], [2.25, 4, 0.25]]
    got = student.fit_naive_bayes(X, labels("+--+--") * 1.0, 0.0)
    expect(got, ([4 / 6, 2 / 6], means, variances), MODEL)


@check(question=10)
def model_of_a_lone_point(student):
    """They are right for one feature, and for a class of one point."""
    got = student.fit_naive_bayes(column(5, 1, 4), labels("+--"), 0.125)
    expect(got, ([2 / 3, 1 / 3], [[2.5], [5]], [[2.375], [0.125]]), MODEL)


# (priors, means, variances)
BELLS = floats(0.75, 0.25), column(0, 3), column(1, 4)
CLOUDS = floats(0.2, 0.8), floats([1, -2, 0], [4, 3, -5]), floats([4, 0.25, 9], [0.16, 9, 2.25])


@check(question=11)
def log_odds_in_the_handout(student):
    """The log-odds of the handout's point are right."""
    expect(student.log_odds(*BELLS, column(2)), [0.083240531], tolerance=1e-6)


@check(question=11)
def log_odds_of_other_shapes(student):
    """They are right for several points and several features."""
    expect(
        student.log_odds(*BELLS, column(-1, 0, 4)),
        [-3.291759469, -2.916759469, 6.083240531],
        tolerance=1e-6,
    )
    expect(
        student.log_odds(*CLOUDS, floats([3, -1, -2], [4, 0, -4])),
        [-1.394546682, 11.188786652],
        tolerance=1e-6,
    )


@check(question=11)
def log_odds_of_tiny_densities(student):
    """They are right far from both classes, and for hundreds of features."""
    expect(student.log_odds(*BELLS, column(100)), [3822.083240531], tolerance=1e-6)
    model = floats(0.5, 0.5), np.zeros((2, 400)), np.repeat(column(100, 120), 400, axis=1)
    expect(student.log_odds(*model, np.ones((1, 400))), [-36.130978025], tolerance=1e-6)


@check(question=12, diagnose=False)
def form_of_a_sample(student):
    """X and y have the right shapes, also for one point or one feature, and labels are -1 or +1."""
    for model, n in [(CLOUDS, 12), (CLOUDS, 1), (BELLS, 7), (BELLS, 2)]:
        expect_labels(draw(student, model, n, 1)[1])


@check(question=12, diagnose=False)
def sample_follows_the_model(student):
    """A large sample has the model's priors, means and variances, and independent normal noise."""
    expect_the_model(CLOUDS, *draw(student, CLOUDS, 2000, 1))


@check(question=12, diagnose=False)
def sample_is_repeatable(student):
    """The same seed gives the same sample, and another seed another."""
    for seed in (7, 0, 2**32 - 1):
        expect_repeatable(student, CLOUDS, seed)


@check(question=12, diagnose=False)
def classes_are_drawn(student):
    """The number of points in each class varies from seed to seed."""
    expect_random_counts(student, BELLS, 1)
