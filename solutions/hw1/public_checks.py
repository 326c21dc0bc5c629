"""The public checks of hw1. They carry no points, and say what is wrong."""

import contextlib

import numpy as np
import pictures
from check_tools import (
    expect_a_near_tie_decided,
    expect_allowed,
    expect_between,
    expect_even,
    expect_integers,
    expect_repeatable,
    expect_shuffled,
    expect_size,
    folds,
    split,
    train,
)
from inputs import column, floats, given, labels

from svmkit.checks import Failure, check, expect, figure, raises

# (w, b, X, y)
HANDOUT = floats(1, -1), 0.5, floats([2.5, 1], [0, 1], [1.5, 1]), labels("+--")
FIVE = floats(2, 0.5), -1.5, floats([1, 0], [-1, 1], [0, 2], [2, -1], [1, 1]), labels("+-++-") * 1.0
SQUARE = floats(-1, 3), 0.75, floats([1, 0.25], [4, 0.125]), labels("+-")
ONE = floats(0.123), 0.5, column(3), labels("-")


@check(question=1)
def losses_in_the_handout(student):
    """The losses of the handout's three points are right."""
    expect(student.hinge_loss(*HANDOUT), [0, 0.5, 2])


@check(question=1)
def losses_of_other_shapes(student):
    """The losses are right for five points, for two and for one."""
    expect(student.hinge_loss(*FIVE), [0.5, 0, 1.5, 0, 2])
    expect(student.hinge_loss(*SQUARE), [0.5, 0])
    expect(student.hinge_loss(*ONE), [1.869])


@check(question=2)
def objective_in_the_handout(student):
    """J is right for the handout's three points."""
    expect(student.svm_objective(*HANDOUT, 2.0), 6, "J")


@check(question=2)
def objective_of_other_inputs(student):
    """J is right for other points and other values of C."""
    expect(student.svm_objective(*FIVE, 0.25), 3.125, "J")
    expect(student.svm_objective(*SQUARE, 3.0), 6.5, "J")
    expect(student.svm_objective(*ONE, 0.5), 0.9420645, "J")


G = ("g_w", "g_b")


@check(question=3)
def subgradient_in_the_handout(student):
    """The subgradient is right for the handout's three points."""
    expect(student.svm_subgradient(*HANDOUT, 2.0), ([4, 3], 4), G)


@check(question=3)
def subgradient_of_other_inputs(student):
    """It is right for other points and other values of C."""
    expect(student.svm_subgradient(*FIVE, 0.25), ([2, 0.25], -0.25), G)
    expect(student.svm_subgradient(*SQUARE, 3.0), ([-4, 2.25], -3), G)
    expect(student.svm_subgradient(*ONE, 0.5), ([1.623], 0.5), G)


@check(question=3)
def subgradient_at_the_extremes(student):
    """It is right when no point is fined, and when all are."""
    X, y = floats([1, 1], [-4, 0], [2, 0]), labels("+-+")
    expect(student.svm_subgradient(floats(1, 0), 2.0, X, y, 3.0), ([1, 0], 0), G)
    expect(student.svm_subgradient(floats(0, 0), 0.0, X, y, 3.0), ([-21, -3], -3), G)


@check(question=3)
def subgradient_at_the_kink(student):
    """With a margin of exactly 1, it is a valid subgradient."""
    X, y = floats([0.5, 2], [1, 1]), labels("+-")
    expect_between(student, floats(1, 0), 0.5, X, y, 2.0, ([2, -2], 0), ([3, 2], 2))


def expect_run(student, X, signs, C, steps, w, b):
    expect(student.train_svm(floats(*X), labels(signs), C, steps), (w, b), ("w", "b"), 1e-6)


def descent(student, X, signs, C, steps, path):
    def run(count):
        return student.train_svm(floats(*X), labels(signs), C, steps[:count])

    return pictures.of_descent(run, [(0, 0), *path])


@check(question=4)
def one_step(student):
    """One step has the right direction and length."""
    with figure(descent(student, [[2, 2]], "+", 1.0, [0.3], [(0.2, 0.1)])):
        expect_run(student, [[2, 2]], "+", 1.0, [0.3], [0.2, 0.2], 0.1)
    expect_run(student, [[-4, -8]], "+", 1.0, [0.09], [-0.04, -0.08], 0.01)


@check(question=4)
def several_steps(student):
    """Several steps follow the stated method."""
    X = [[-2, -2], [3, 1], [-2, 0]]
    with figure(descent(student, X, "-++", 3.0, [0.2, 0.3], [(0.138, 0.046), (0.344, 0.116)])):
        expect_run(student, X, "-++", 3.0, [0.2, 0.3], [0.34395371, 0.34395371], 0.11571934)
    X, steps = [[-2, -1], [2, 1], [-1, -1], [0, 1], [-4, -4]], floats(0.1, 0.1, 0.5, 0.2)
    path = [(0.086, -0.012), (0.172, -0.025), (0.672, -0.025), (0.563, -0.025)]
    with figure(descent(student, X, "-++--", 2.0, steps, path)):
        expect_run(student, X, "-++--", 2.0, steps, [0.562856, -0.07740993], -0.02469336)


@check(question=4)
def best_point(student):
    """The result is the best point visited, wherever on the way that was."""
    expect_run(student, [[2, 2]], "+", 1.0, [0.3, 6.0], [0.2, 0.2], 0.1)
    expect_run(student, [[2, 2]], "+", 1.0, [6.0], [0, 0], 0)
    expect_run(student, [[2], [-2]], "+-", 1.0, [0.875, 0.25], [0.625], 0)
    X, steps = [[0, 4], [-2, 0], [-2, -1]], [0.5, 0.05, 8.0, 0.1]
    expect_run(student, X, "+--", 3.0, steps, [0.3527588, 0.38276578], -0.10042476)
    X, steps = [[-1, -3], [-3, 2], [2, -2], [1, 2], [4, 3]], [0.6, 0.1, 0.1, 2.0, 1.0, 2.0, 0.6]
    expect_run(student, X, "---++", 10.0, steps, [1.0638986, 1.3666526], -2.0419974)
    X, steps = [[1, 0], [-4, -2], [0, 4], [-2, -2], [-4, -3]], [2.0, 0.6, 1.0, 0.1, 2.0, 0.6, 0.6]
    expect_run(student, X, "--+--", 0.5, steps, [0.00983071, 0.44398176], -0.87433938)


@check(question=4)
def nothing_to_do(student):
    """With no steps, or a subgradient of zero, it stops where it is."""
    expect_run(student, [[2, 2]], "+", 1.0, [], [0, 0], 0)
    expect_run(student, [[1, 2], [1, 2]], "+-", 1.0, [1.0], [0, 0], 0)
    expect_run(student, [[0.25], [-0.25]], "+-", 1.0, [0.5, 1.0], [0.5], 0)


@check(question=4, diagnose=False)
def default_steps(student):
    """Without step_sizes, it takes the thousand default steps."""
    far, length = (column(0.001, -0.001), floats(1, -1), 1e6), 144.97651806
    mistake = ""
    with contextlib.suppress(Failure):  # the default is to blame only if given steps work
        expect(student.train_svm(*far, [100, length - 100]), ([length], 0), ("w", "b"))
        mistake = "wrong_default_steps"
    hint = "The minimum is far away here, so w ends as the sum of the default steps' lengths."
    expect(student.train_svm(*far), ([length], 0), ("w", "b"), 1e-6, hint, mistake)


@check(question=4, diagnose=False)
def optimum(student):
    """After a hundred shrinking steps, it is near the optimum."""
    X, steps = floats([2, 0], [3, 1], [0, 0], [-1, -1]), np.geomspace(1, 0.01, 100).round(3)
    got = student.train_svm(X, y := floats(1, 1, -1, -1), 2.0, steps)
    with figure(pictures.of_boundary(X, y, got, ([1, 0], -1))):
        expect(got, ([1, 0], -1), ("w", "b"), tolerance=0.05)


@check(question=5)
def predictions(student):
    """predict gives -1 or +1 by the sign of the score."""
    expect(student.predict(*HANDOUT[:3]), [1, -1, 1])
    expect(student.predict(floats(2), -1.0, column(0.6, 0.4, 0.9, -3, 2)), [1, -1, 1, -1, 1])


@check(question=5)
def prediction_on_the_boundary(student):
    """A score of exactly 0 gives +1, and one just below it -1."""
    expect(student.predict(floats(2), -1.0, column(0.5, 0.4999)), [1, -1])
    expect(student.predict(floats(1, -1), 1.0, floats([2, 3])), [1])


@check(question=5)
def accuracies(student):
    """accuracy is the fraction of labels that agree."""
    expect(student.accuracy(labels("+--"), labels("++-")), 2 / 3)
    expect(student.accuracy(labels("++-+"), labels("-+-+") * 1.0), 0.75)
    expect(student.accuracy(labels("+-"), labels("-+")), 0)


@check(question=6, diagnose=False)
def split_sizes(student):
    """The two parts share out the rows, in the right numbers."""
    for n, fraction, wanted in [(8, 0.25, 2), (10, 0.25, 3), (7, 0.3, 3), (40, 0.75, 30)]:
        expect_size(student, n, fraction, 1, wanted)
    expect_integers([student.train_val_split(8, 0.25, 1)], "")


@check(question=6, diagnose=False)
def split_is_repeatable(student):
    """The seed alone decides the split."""
    seeds = [0, 2**32 - 1]
    expect_repeatable(lambda s: split(student, 36, 0.375, s), seeds, "split_ignores_seed")


@check(question=6, diagnose=False)
def split_is_shuffled(student):
    """The rows are shuffled, and another seed gives another split."""
    make = lambda seed: [split(student, 80, 0.375, seed)]  # noqa: E731
    expect_shuffled(make, [1, 2], "split_not_shuffled", "split_has_fixed_seed")


@check(question=7, diagnose=False)
def folds_share_out_the_rows(student):
    """Each row is validated once, and each training set is the rest."""
    folds(student, 12, 3, 1)
    folds(student, 20, 5, 1)


@check(question=7, diagnose=False)
def leftover_rows(student):
    """When k does not divide n, no row is lost, and sizes differ by at most 1."""
    for n, k in [(11, 3), (13, 4), (19, 5)]:
        expect_even(student, n, k, 1)


@check(question=7, diagnose=False)
def folds_are_repeatable(student):
    """The seed alone decides the folds."""
    seeds = [0, 2**32 - 1]
    expect_repeatable(lambda s: folds(student, 30, 3, s), seeds, "folds_ignore_seed")


@check(question=7, diagnose=False)
def folds_are_shuffled(student):
    """The rows are shuffled, and another seed puts other rows together."""
    make = lambda seed: folds(student, 90, 3, seed)  # noqa: E731
    expect_shuffled(make, [1, 2], "folds_not_shuffled", "folds_have_fixed_seed")


@check(question=7)
def limits_of_k(student):
    """k can be from 2 to n, any other raises ValueError, and row numbers are integers."""
    for k in (1, 0, 7):
        with raises(ValueError, mistake="bad_k_accepted"):
            student.kfold_split(6, k, 0)
    for k in (2, 6):
        expect_allowed(student, 6, k)


# (X, y) and folds
FOUR = column(0.8, 1.2, -1, -2.5), labels("++--")
HALVES = given(([1, 2], [0, 3]), ([0, 3], [1, 2]))
SEVEN = column(-1.2, -0.4, 2.5, 2.2, 0.1, 0.9, -2.3), labels("--++--+")
THIRDS = given(([0, 1, 2, 3], [4, 5, 6]), ([1, 2, 4, 5, 6], [0, 3]), ([0, 3, 4, 5, 6], [1, 2]))
MANY = (
    np.round(np.sin(np.arange(1.0, 47) ** 2).reshape(23, 2) * 3 + 0.5, 3),
    labels("+-+--++-+-+++--+-+--++-"),
)
QUARTERS = [(np.flatnonzero(np.arange(23) % 4 != i), np.arange(i, 23, 4)) for i in range(4)]


@contextlib.contextmanager
def blaming_unused_train(student, mistake):
    """Name this mistake if the call in the block gives a wrong result without calling `train`."""
    try:
        yield
    except Failure as failure:
        if not failure.problem and not student.received:
            failure.mistake = mistake
        raise


@check(question=8)
def score_of_four_points(student):
    """The score of four points in two folds is right."""
    expect(student.cross_val_score(train, *FOUR, 0.1, HALVES), 0.75)


@check(question=8)
def folds_of_unequal_size(student):
    """Every fold counts the same, whatever its size."""
    with blaming_unused_train(student, "own_trainer"):
        expect(student.cross_val_score(train, *SEVEN, 0.1, THIRDS), 4 / 9)
        expect(student.cross_val_score(train, *MANY, 2.0, QUARTERS), 68 / 120)
        expect(student.cross_val_score(train, *MANY, 0.5, QUARTERS[::-1]), 53 / 120)


@check(question=8)
def folds_are_used_as_given(student):
    """A fold's training rows are the ones given, also when they are not all the rest."""
    X, y = column(-0.1, 3.9, 0.3, -3.9, 0.8, 3.6, 1.4, -0.6), labels("-+--+++-")
    partial = given(([1, 6], [0, 2, 4, 7]), ([2, 7], [1, 3, 5, 6]))
    expect(student.cross_val_score(train, X, y, 0.1, partial), 0.625)


def expect_choice(student, X, signs, Cs, first_fold, best_C, sixths):
    rest = np.setdiff1d(range(6), first_fold)
    halves = given((rest, first_fold), (first_fold, rest))
    got = student.select_C(train, column(*X), labels(signs), Cs, halves)
    expect(got, (best_C, np.divide(sixths, 6)), ("best_C", "scores"))


@check(question=9)
def choice_of_C(student):
    """The best C is chosen, and every C's score is returned."""
    X, Cs = [1.1, 1.4, -0.4, 3.1, 1.3, -3.5], [0.01, 0.1, 1.0, 10.0, 100.0]
    with blaming_unused_train(student, "selection_uses_own_trainer"):
        expect_choice(student, X, "++-+--", Cs, [0, 1, 3], 1, [3, 4, 5, 4, 4])


@check(question=9)
def unsorted_Cs(student):
    """Cs may be an unsorted list or array, and the scores keep its order."""
    X, Cs = [0.2, 3.7, 0.5, 0.5, 1, -0.9], [100.0, 10.0, 0.01, 0.1, 1.0]
    for form in (Cs, np.array(Cs)):
        expect_choice(student, X, "++--+-", form, [2, 3, 5], 10, [3, 4, 3, 3, 1])


@check(question=9)
def ties_go_to_the_smallest(student):
    """A tie goes to the smallest C, wherever that is in Cs."""
    X, Cs = [-0.2, -2.7, -0.9, -3.5, -0.2, -2.8], [1.0, 100.0, 10.0, 0.1, 0.01]
    expect_choice(student, X, "+-+-+-", Cs, [0, 1, 4], 10, [3, 6, 6, 3, 3])
    X, Cs = [-1.5, -0.4, 3.2, -1.3, 1.3, -2.2], [0.01, 0.1, 1.0, 10.0, 100.0]
    expect_choice(student, X, "--+++-", Cs, [0, 3, 4], 0.1, [4, 5, 5, 4, 3])


@check(question=9, diagnose=False)
def a_near_tie(student):
    """A score that is only a little higher wins."""
    expect_a_near_tie_decided(student, 1100)


@check(question=9)
def a_poor_choice(student):
    """A C is chosen even if it is the only one, and its score is 0."""
    got = student.select_C(train, column(2, 4), labels("+-"), [3.0], given(([0], [1]), ([1], [0])))
    expect(got, (3, [0]), ("best_C", "scores"))


def expect_procedure(student, training, test, Cs, first_fold, wanted):
    rest = np.setdiff1d(range(6), first_fold)
    data = [column(*training[0]), labels(training[1]), column(*test[0]), labels(test[1])]
    got = student.fit_and_test(train, *data, Cs, given((rest, first_fold), (first_fold, rest)))
    expect(got, wanted, ("best_C", "w", "b", "test_accuracy"))


@check(question=10)
def whole_procedure(student):
    """C is cross-validated, the model is trained on all training rows, and then it is tested."""
    training = [-3.1, -3.4, -1.3, -2.3, -0.4, 0.1], "--+-++"
    test = [0.6, 1.1, -1.7, -0.5, -2.3, 1.9, 0.7], "-+---++"
    Cs = [0.01, 1.0, 10.0, 100.0, 0.1]
    expect_procedure(student, training, test, Cs, [0, 3, 4], (10, [1.2], 1, 5 / 7))
    training = [2.1, -0.1, 0.2, -2.8, 1.4, 2.6], "-+--++"
    test = [1.1, 0.6, 0.3, 0.9, 2.3, 2.6, 0.3], "++--+--"
    Cs = [0.1, 0.01, 100.0, 1.0, 10.0]
    expect_procedure(student, training, test, Cs, [0, 1, 2], (100, [4.4 / 6], 2, 3 / 7))
    expect_procedure(student, training, test, [100.0], [0, 1], (100, [4.4 / 6], 2, 3 / 7))


@check(question=10)
def ties_as_before(student):
    """A tie goes to the smallest C, as in question 9."""
    training = [3.3, 0.1, 1.3, 0.1, 1.1, -1], "+-+---"
    test = [2.2, 2.2, 3, 1, -1.2, 1, 0.9], "++-+--+"
    Cs = [1.0, 0.1, 100.0, 0.01, 10.0]
    expect_procedure(student, training, test, Cs, [0, 3, 4], (0.01, [4.3 / 6], -2, 2 / 7))
