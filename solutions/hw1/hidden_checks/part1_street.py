"""The checks that carry the points of questions 1 and 2. Each tries its smallest inputs first."""

import numpy as np
from hidden_checks.shared import LARGE, SMALL, models, price, uneven
from inputs import seed_from

from svmkit.checks import check, expect

# Questions 1 to 3


@check(question=1, weight=3.5)
def losses_of_a_few_points(student, reference, rng):
    """The losses of a few points have the right values."""
    for args in models(seed_from(rng), SMALL):
        got = student.hinge_loss(*args)
        is_column = np.shape(got) == (len(args[2]), 1)  # which only the next checks charge for
        expect(np.ravel(got) if is_column else got, reference.hinge_loss(*args))


@check(question=1, weight=1.5)
def losses_for_any_shape(student, reference, rng):
    """The losses are right, and of shape (n,), for any number of points and features."""
    for args in models(seed_from(rng), LARGE):
        expect(student.hinge_loss(*args), reference.hinge_loss(*args))


@check(question=1)
def loss_of_one_point_and_of_many(student, reference, rng):
    """One point gives an array of one loss, and no loss is rounded."""
    for args in uneven(rng, [(1, 2), (4, 2), (150, 3)]):
        expect(student.hinge_loss(*args), reference.hinge_loss(*args))


def compare_objectives(student, reference, rng, cases):
    for args in cases:
        args = (*args, price(rng))
        expect(student.svm_objective(*args), reference.svm_objective(*args), "J")


@check(question=2, weight=3)
def objective_of_a_few_points(student, reference, rng):
    """J is right for a few points."""
    compare_objectives(student, reference, rng, models(seed_from(rng), SMALL))


@check(question=2, weight=2)
def objective_for_any_shape(student, reference, rng):
    """J is right for any number of points and features."""
    compare_objectives(student, reference, rng, models(seed_from(rng), LARGE))


@check(question=2)
def objective_of_one_point_and_of_many(student, reference, rng):
    """J is right for one point and for many, and is not rounded."""
    compare_objectives(student, reference, rng, uneven(rng, [(1, 2), (4, 2), (150, 3)]))
