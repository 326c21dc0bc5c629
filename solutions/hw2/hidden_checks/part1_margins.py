"""The checks that carry the points of questions 1 and 2. Each tries its smallest inputs first."""

from hidden_checks.shared import LARGE, SMALL, compare, compare_values, models, uneven

from svmkit.checks import check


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
