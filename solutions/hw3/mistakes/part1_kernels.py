"""Wrong solutions of questions 1 to 3. A name is a mistake's id, and a docstring its hint.

A function imported from hw3 is the reference's version.
"""

import itertools

import numpy as np
from hw3 import polynomial_kernel, quadratic_features, rbf_kernel

from svmkit.checks import mistake

# Question 1

ROOT = 2**0.5


def weighted(X, constant=1, linear=ROOT, squares=1, cross=ROOT, pairs=None):
    """The feature map, with these weights on its four kinds of term."""
    pairs = itertools.combinations(range(X.shape[1]), 2) if pairs is None else pairs
    products = [cross * X[:, j] * X[:, k] for j, k in pairs]
    return np.column_stack([np.full(len(X), constant), linear * X, squares * X**2, *products])


@mistake("quadratic_features")
def root_two_missing(X):
    """You have the right terms, but not all their weights. Multiply out (x·z + 1)²: which terms
    appear twice?"""
    return weighted(X, linear=1, cross=1)


@mistake("quadratic_features", like=root_two_missing)
def root_two_missing_from_pairs(X):
    return weighted(X, cross=1)


@mistake("quadratic_features", like=root_two_missing)
def root_two_missing_from_coordinates(X):
    return weighted(X, linear=1)


@mistake("quadratic_features")
def two_for_root_two(X):
    """Your weights are too large. A weight enters the inner product twice, once from x and once
    from z."""
    return weighted(X, linear=2, cross=2)


@mistake("quadratic_features")
def root_two_everywhere(X):
    """The squares, or the 1, count double in your inner products. In (x·z + 1)², how often does a
    square appear, and the 1?"""
    return weighted(X, squares=ROOT)


@mistake("quadratic_features", like=root_two_everywhere)
def root_two_on_the_constant(X):
    return weighted(X, constant=ROOT)


@mistake("quadratic_features")
def constant_missing(X):
    """Your inner products are 1 too small. Which feature does not depend on x?"""
    return weighted(X, constant=0)


@mistake("quadratic_features")
def linear_terms_missing(X):
    """The coordinates themselves are missing. The map holds products of at most two, not of exactly
    two."""
    return weighted(X, linear=0)


@mistake("quadratic_features", like=linear_terms_missing)
def only_degree_two(X):
    return weighted(X, constant=0, linear=0)


@mistake("quadratic_features")
def cross_terms_missing(X):
    """You never multiply two different coordinates, so your ellipses could not be tilted."""
    return weighted(X, pairs=[])


@mistake("quadratic_features")
def squares_missing(X):
    """The squares are missing. The pairs j < k do not include a coordinate with itself."""
    return weighted(X, squares=0)


@mistake("quadratic_features")
def pairs_counted_twice(X):
    """Your products of two different coordinates count double. One column, with the weight √2,
    stands for both x_j·x_k and x_k·x_j."""
    return weighted(X, pairs=itertools.permutations(range(X.shape[1]), 2))


@mistake("quadratic_features", like=pairs_counted_twice)
def all_ordered_pairs(X):
    return weighted(X, squares=0, pairs=itertools.product(range(X.shape[1]), repeat=2))


@mistake("quadratic_features")
def squares_counted_as_pairs(X):
    """Your squares count three times. They have columns of their own, so the pairs j < k leave out
    a coordinate with itself."""
    return weighted(X, pairs=itertools.combinations_with_replacement(range(X.shape[1]), 2))


@mistake("quadratic_features")
def only_neighbouring_pairs(X):
    """The product of the first and the third coordinate is missing. With three coordinates, how
    many pairs are there?"""
    return weighted(X, pairs=itertools.pairwise(range(X.shape[1])))


@mistake("quadratic_features")
def only_two_coordinates(X):
    """You use only the first two coordinates, as in the example. X may have any number of
    columns."""
    return quadratic_features(X[:, :2])


@mistake("quadratic_features")
def kernel_for_features(X):
    """You return the inner products. This question wants the feature vectors that produce them."""
    return (X @ X.T + 1) ** 2


@mistake("quadratic_features")
def features_transposed(X):
    """Your result has a column for each point. Like X, it should have a row for each."""
    return quadratic_features(X).T


# Question 2


@mistake("polynomial_kernel")
def constant_ignored(X, Z, degree, c):
    """Your kernel does not depend on c. Is it left out, or fixed at the example's value?"""
    return polynomial_kernel(X, Z, degree, 0)


@mistake("polynomial_kernel", like=constant_ignored)
def constant_always_one(X, Z, degree, c):
    return polynomial_kernel(X, Z, degree, 1)


@mistake("polynomial_kernel")
def constant_after_the_power(X, Z, degree, c):
    """You add c after taking the power. Check your brackets."""
    return (X @ Z.T) ** degree + c


@mistake("polynomial_kernel", like=constant_after_the_power)
def only_the_constant_raised(X, Z, degree, c):
    return X @ Z.T + c**degree


@mistake("polynomial_kernel")
def degree_ignored(X, Z, degree, c):
    """Your kernel does not depend on degree. Is the power left out, or fixed at the example's
    value?"""
    return polynomial_kernel(X, Z, 2, c)


@mistake("polynomial_kernel", like=degree_ignored)
def no_power(X, Z, degree, c):
    return polynomial_kernel(X, Z, 1, c)


@mistake("polynomial_kernel")
def times_for_power(X, Z, degree, c):
    """You multiply by the degree. One star is a product; which operator is a power?"""
    return (X @ Z.T + c) * degree


@mistake("polynomial_kernel")
def polynomial_transposed(X, Z, degree, c):
    """Your matrix is transposed. Its rows belong to X, and its columns to Z."""
    return polynomial_kernel(Z, X, degree, c)


@mistake("polynomial_kernel")
def polynomial_ignores_Z(X, Z, degree, c):
    """You compare X with itself. The columns belong to the rows of Z."""
    return polynomial_kernel(X, X, degree, c)


@mistake("polynomial_kernel")
def constant_added_per_coordinate(X, Z, degree, c):
    """You add c once for each coordinate. It is added once, to the whole inner product."""
    return polynomial_kernel(X, Z, degree, c * X.shape[1])


@mistake("polynomial_kernel")
def product_scaled_by_dimension(X, Z, degree, c):
    """You divide the inner product by d, as scikit-learn does by default. Our kernel has no such
    factor."""
    return polynomial_kernel(X / X.shape[1], Z, degree, c)


@mistake("polynomial_kernel")
def rows_paired_off(X, Z, degree, c):
    """You pair row i of X only with row i of Z. The matrix holds every pair of rows."""
    return ((X * Z).sum(axis=1) + c) ** degree


@mistake("polynomial_kernel", like=rows_paired_off)
def elementwise_product(X, Z, degree, c):
    return (X * Z + c) ** degree


# Question 3


def gaps(X, Z):
    return X[:, None] - Z


def squared(X, Z):
    return (gaps(X, Z) ** 2).sum(axis=2)


@mistake("rbf_kernel")
def distance_not_squared(X, Z, gamma):
    """You use the distance itself. np.linalg.norm and cdist take a square root; does the
    formula?"""
    return np.exp(-gamma * np.sqrt(squared(X, Z)))


@mistake("rbf_kernel", like=distance_not_squared)
def absolute_differences(X, Z, gamma):
    return np.exp(-gamma * np.abs(gaps(X, Z)).sum(axis=2))


@mistake("rbf_kernel")
def distance_squared_twice(X, Z, gamma):
    """You square a distance that is already squared."""
    return np.exp(-gamma * squared(X, Z) ** 2)


@mistake("rbf_kernel")
def exponent_positive(X, Z, gamma):
    """Your kernel grows with the distance. Should far points be more alike than near ones?"""
    return rbf_kernel(X, Z, -gamma)


@mistake("rbf_kernel")
def gamma_as_a_width(X, Z, gamma):
    """You treat gamma as a width, as books do with σ. Here a larger gamma makes a narrower bump."""
    return rbf_kernel(X, Z, 1 / (2 * gamma**2))


@mistake("rbf_kernel", like=gamma_as_a_width)
def divided_by_gamma(X, Z, gamma):
    return rbf_kernel(X, Z, 1 / gamma)


@mistake("rbf_kernel")
def exponent_halved(X, Z, gamma):
    """Your exponent is half what it should be. The normal density has a ½ there; this kernel does
    not."""
    return rbf_kernel(X, Z, gamma / 2)


@mistake("rbf_kernel")
def gamma_squared(X, Z, gamma):
    """You square gamma along with the distance. Check your brackets."""
    return rbf_kernel(X, Z, gamma**2)


@mistake("rbf_kernel")
def gamma_not_in_the_exponent(X, Z, gamma):
    """gamma does not reach your exponent. It sets how fast the kernel fades, not how high it
    starts."""
    return rbf_kernel(X, Z, 1)


@mistake("rbf_kernel", like=gamma_not_in_the_exponent)
def gamma_in_front(X, Z, gamma):
    return gamma * rbf_kernel(X, Z, 1)


@mistake("rbf_kernel")
def summed_before_squaring(X, Z, gamma):
    """You add the differences and then square, so +1 and −1 cancel. Which comes first in a
    distance?"""
    return np.exp(-gamma * gaps(X, Z).sum(axis=2) ** 2)


@mistake("rbf_kernel")
def coordinates_not_summed(X, Z, gamma):
    """The exponent should hold the sum over the coordinates, taken before exp. Where is your sum,
    and is it a mean?"""
    return np.exp(-gamma * gaps(X, Z) ** 2).sum(axis=2)


@mistake("rbf_kernel", like=coordinates_not_summed)
def mean_over_the_coordinates(X, Z, gamma):
    return rbf_kernel(X, Z, gamma / X.shape[1])


@mistake("rbf_kernel", like=coordinates_not_summed)
def no_sum_at_all(X, Z, gamma):
    return np.exp(-gamma * gaps(X, Z) ** 2)


@mistake("rbf_kernel")
def exp_missing(X, Z, gamma):
    """You return the exponent. The kernel of a point with itself should be 1."""
    return -gamma * squared(X, Z)


@mistake("rbf_kernel")
def square_expanded_wrongly(X, Z, gamma):
    """Check the middle term in your expansion of ‖x − z‖². Does it give 0 when x = z?"""
    return np.exp(-gamma * (squared(X, Z) + X @ Z.T))


@mistake("rbf_kernel", like=square_expanded_wrongly)
def middle_term_added(X, Z, gamma):
    return rbf_kernel(X, -Z, gamma)


@mistake("rbf_kernel")
def rbf_transposed(X, Z, gamma):
    """Your matrix is transposed. Its rows belong to X, and its columns to Z."""
    return rbf_kernel(Z, X, gamma)


@mistake("rbf_kernel")
def rbf_ignores_Z(X, Z, gamma):
    """You compare X with itself. The columns belong to the rows of Z."""
    return rbf_kernel(X, X, gamma)


@mistake("rbf_kernel")
def one_norm_for_all(X, Z, gamma):
    """You take one norm of everything. Each pair of rows has a distance of its own."""
    return np.exp(-gamma * np.linalg.norm(X - Z) ** 2)


@mistake("rbf_kernel", like=one_norm_for_all)
def one_norm_of_all_pairs(X, Z, gamma):
    return np.exp(-gamma * np.linalg.norm(gaps(X, Z)) ** 2)


@mistake("rbf_kernel")
def only_the_last_coordinate(X, Z, gamma):
    """Only the last coordinate counts in your distance. Does your loop add to it, or overwrite
    it?"""
    return rbf_kernel(X[:, -1:], Z[:, -1:], gamma)


@mistake("rbf_kernel")
def columns_counted_by_X(X, Z, gamma):
    """You are right only when X and Z have equally many rows. What does your inner loop run
    over?"""
    K = np.zeros((len(X), len(Z)))
    K[:, np.arange(len(X))] = rbf_kernel(X, Z[np.arange(len(X))], gamma)
    return K
