"""The checks that carry the points of questions 3 to 5. Each tries its smallest inputs first."""

import numpy as np
from check_tools import (
    expect_a_list,
    expect_seeded,
    expect_stratified_folds,
    expect_stratified_split,
    held_out,
    validation_rows,
)
from hidden_checks.shared import NAMES
from inputs import seed_from

from svmkit.checks import check, expect


def seeds(rng, count):
    return [0, *(seed_from(rng) for _ in range(count - 1))]


@check(question=3)
def sound_split(student, rng):
    """The parts have the right sizes, and each row is in one of them, with its own label."""
    for counts, fraction in (([8, 4], 0.25), ([30, 10], 0.5)):
        held_out(student, rng.permutation(np.repeat([0, 1], counts)), fraction, seed_from(rng))


@check(question=3, weight=3)
def stratified_split(student, rng):
    """Both parts have the mixture of the whole, for two classes and for three."""
    expect_stratified_split(student, np.repeat([1, 0], [4, 12]), 0.25, seeds(rng, 3))
    y = rng.permutation(np.repeat(NAMES[:3], [48, 24, 8]))
    expect_stratified_split(student, y, 0.375, seeds(rng, 4))


@check(question=3)
def seeded_split(student, rng):
    """The same seed gives the same split, and other seeds give others."""
    y = np.repeat([0, 1], [24, 16])
    expect_seeded(lambda seed: held_out(student, y, 0.5, seed), seeds(rng, 3), "split")


@check(question=4, weight=0.75)
def sound_folds(student, rng):
    """Each row is validated once, and trained on in the other folds."""
    for counts, k in (([5, 3], 2), ([17, 9], 4)):
        validation_rows(student, rng.permutation(np.repeat([0, 1], counts)), k, seed_from(rng))


@check(question=4, weight=1.75)
def stratified_folds(student, rng):
    """Each fold has its share of each class, where the classes divide evenly."""
    expect_stratified_folds(student, np.repeat([1, 0], [3, 9]), 3, seeds(rng, 2))
    expect_stratified_folds(student, rng.permutation(np.repeat([1, 0], [10, 40])), 5, seeds(rng, 4))


@check(question=4, weight=1.25)
def stratified_leftovers(student, rng):
    """The rows that are left over are shared out too, also among three classes."""
    y = rng.permutation(np.repeat(NAMES[:3], [41, 23, 6]))
    expect_stratified_folds(student, y, 6, seeds(rng, 3))


@check(question=4, weight=0.75)
def seeded_folds(student, rng):
    """The same seed gives the same folds, and other seeds give others."""
    y = np.repeat([0, 1], [24, 16])
    expect_seeded(lambda seed: validation_rows(student, y, 3, seed), seeds(rng, 3), "folds")


@check(question=4, weight=0.5)
def folds_in_a_list(student, rng):
    """The folds can be read more than once."""
    expect_a_list(student, np.repeat([0, 1], [5, 3]), 2, seed_from(rng))


def guesses(rng, classes, n):
    """True labels, among which the first class is the commonest, and predictions of them."""
    y_true = rng.permutation(np.append(np.resize(classes, n - n // 3), [classes[0]] * (n // 3)))
    return y_true, np.where(rng.random(n) < 0.5, y_true, rng.choice(classes, n))


@check(question=5, weight=3)
def two_recalls(student, reference, rng):
    """The recalls are right for two classes."""
    for classes, n in (([0, 1], 8), ([0, 1], 60), (NAMES[3:], 45)):
        labels = guesses(rng, classes, n)
        expect(student.recalls(*labels), reference.recalls(*labels))


@check(question=5, weight=2)
def many_recalls(student, reference, rng):
    """The recalls are right for more classes."""
    for classes, n in (([7, -1, 3], 12), (NAMES, 80)):
        labels = guesses(rng, classes, n)
        expect(student.recalls(*labels), reference.recalls(*labels))


@check(question=5)
def labels_on_one_side(student, reference, rng):
    """A class that is never predicted has recall 0, and one that is only predicted has none."""
    y_true, y_pred = guesses(rng, [1, 2, 3], 12)
    y_pred = np.append(4, np.where(y_pred == 3, 1, y_pred)[1:])
    expect(student.recalls(y_true, y_pred), reference.recalls(y_true, y_pred))
    y_pred = np.append(0, y_true[1:])  # and one that is sorted before the others
    expect(student.recalls(y_true, y_pred), reference.recalls(y_true, y_pred))
