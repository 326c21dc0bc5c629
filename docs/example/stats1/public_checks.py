import numpy as np

from svmkit.checks import check, expect


@check(question=1)
def mean_of_three(student):
    """The mean of three numbers is right."""
    expect(student.mean(np.array([1.0, 2.0, 6.0])), 3)


@check(question=2)
def variance_of_three(student):
    """The variance of three numbers is right."""
    expect(student.variance(np.array([1.0, 2.0, 6.0])), 7)
