"""The checks that carry the points of questions 1 to 3. Each tries its smallest inputs first."""

from check_tools import expect_one_map, expect_products
from hidden_checks.shared import halves, pick

from svmkit.checks import check, expect, stored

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
    X, Z = rng.normal(size=(2, 2, 3))
    X[:, 1] = 0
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
