"""Wrong solutions of hw3. The name is the mistake's id, and the docstring is its hint.

A function imported from hw3 is the reference's version.
"""

import itertools

import numpy as np
from hw3 import (
    combinations_of,
    dual_bias,
    epsilon_loss,
    fit_least_squares,
    fit_svr,
    grid_search,
    kernel_scores,
    polynomial_kernel,
    quadratic_features,
    rbf_kernel,
    solve_dual,
    support_set,
)
from qp import solve_qp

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


# Question 4


def program(K, y, C, **changes):
    """The dual's solution, with some arguments of solve_qp changed."""
    n = len(y)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, C], n)
    right = {"P": np.outer(y, y) * K, "q": -np.ones(n), "G": G, "h": h, "A": [y], "c": [0]}
    return solve_qp(**right | changes)


@mistake("solve_dual")
def alpha_stuck_at_zero(K, y, C):
    """Your alpha is all zeros. solve_qp minimises, and D is to be maximised: check the sign of q.
    Then check that h matches G row by row, and that the equality involves y."""
    return program(K, y, C, q=np.ones(len(y)))


@mistake("solve_dual", like=alpha_stuck_at_zero)
def bounds_swapped(K, y, C):
    return program(K, y, C, h=np.repeat([C, 0], len(y)))


@mistake("solve_dual", like=alpha_stuck_at_zero)
def equality_without_labels(K, y, C):
    return program(K, y, C, A=[np.ones(len(y))])


@mistake("solve_dual")
def bound_cut_to_an_integer(K, y, C):
    """Your C loses its fraction. An array that was made of integers, or like y, stays one whatever
    you store in it."""
    return solve_dual(K, y, int(C))


@mistake("solve_dual", like=bound_cut_to_an_integer)
def bound_stored_like_y(K, y, C):
    return solve_dual(K, y, np.array(C).astype(y.dtype))


@mistake("solve_dual")
def quadratic_term_negated(K, y, C):
    """Your P has the wrong sign. When you negate D, what becomes of the minus before its double
    sum?"""
    return solve_dual(-K, y, C)


@mistake("solve_dual")
def labels_missing_from_P(K, y, C):
    """Your P lacks the labels. Entry (i, j) needs both y_i and y_j; y * y and y @ y do not make a
    matrix."""
    return program(K, y, C, P=K)


@mistake("solve_dual", like=labels_missing_from_P)
def labels_as_an_inner_product(K, y, C):
    return program(K, y, C, P=(y @ y) * K)


@mistake("solve_dual", like=labels_missing_from_P)
def labels_on_one_side(K, y, C):
    return program(K, y, C, P=y * K)


@mistake("solve_dual")
def matrix_product_in_P(K, y, C):
    """You multiply the labels' matrix and K as matrices. In D they meet entry by entry."""
    return program(K, y, C, P=np.outer(y, y) @ K)


@mistake("solve_dual")
def half_counted_twice(K, y, C):
    """Your P is off by a factor of 2. solve_qp puts its own ½ before P, and D has one too."""
    return solve_dual(K / 2, y, C)


@mistake("solve_dual", like=half_counted_twice)
def P_doubled(K, y, C):
    return solve_dual(2 * K, y, C)


@mistake("solve_dual")
def K_taken_for_points(K, y, C):
    """You take inner products of the rows of K. K already holds the inner products."""
    return solve_dual(K @ K.T, y, C)


@mistake("solve_dual")
def no_upper_bound(K, y, C):
    """Your alpha can exceed C, as if no point could enter the street. Each alpha has two bounds."""
    return program(K, y, C, G=-np.eye(len(y)), h=np.zeros(len(y)))


@mistake("solve_dual")
def no_lower_bound(K, y, C):
    """Your alpha can be negative. solve_qp assumes nothing: each bound needs its own row of G."""
    return program(K, y, C, G=np.eye(len(y)), h=np.full(len(y), C))


@mistake("solve_dual", like=no_lower_bound)
def bounds_of_minus_C_and_C(K, y, C):
    return program(K, y, C, h=np.full(2 * len(y), C))


@mistake("solve_dual")
def clipped_after_solving(K, y, C):
    """You cut alpha down to C after solving. The other entries must adapt, so the solver needs that
    bound."""
    return np.minimum(program(K, y, C, G=-np.eye(len(y)), h=np.zeros(len(y))), C)


@mistake("solve_dual")
def equality_missing(K, y, C):
    """The sum of alpha_i·y_i is not held at 0. That is an equality, so it belongs in A and c."""
    return program(K, y, C, A=None, c=None)


@mistake("solve_dual", like=equality_missing)
def equality_set_to_one(K, y, C):
    return program(K, y, C, c=[1])


@mistake("solve_dual")
def wrong_cap(K, y, C):
    """Your upper bound is not C. It is not 1, and not C / n as in books that average the loss."""
    return solve_dual(K, y, C / len(y))


@mistake("solve_dual", like=wrong_cap)
def cap_of_one(K, y, C):
    return solve_dual(K, y, 1.0)


@mistake("solve_dual")
def signed_alpha(K, y, C):
    """You return alpha times the labels. This question wants alpha itself, which is never
    negative."""
    return solve_dual(K, y, C) * y


@mistake("solve_dual")
def zeros_dropped(K, y, C):
    """You return only the positive entries. alpha has an entry for every training point."""
    alpha = solve_dual(K, y, C)
    return alpha[alpha > 1e-6 * C]


@mistake("solve_dual")
def changed_argument(K, y, C):
    """You change K. `*=` works in place, on the caller's matrix."""
    K *= np.outer(y, y)
    return program(K, y, C, P=K)


# Question 5


def edges(alpha, K, y):
    return y - K @ (alpha * y)


def free(alpha, C):
    return (alpha > 1e-6 * C) & (alpha < (1 - 1e-6) * C)


def averaged(values, chosen, alpha, K, y, C):
    """The mean of the chosen values, or the right answer if none is chosen."""
    return values[chosen].mean() if chosen.any() else dual_bias(alpha, K, y, C)


def guessing(guess, alpha, K, y, C):
    """The right answer if some support vector is free, and otherwise the guess."""
    return dual_bias(alpha, K, y, C) if free(alpha, C).any() else guess


@mistake("dual_bias")
def capped_vectors_counted(alpha, K, y, C):
    """You use capped support vectors too. Which kind is known to lie exactly on the edge?"""
    return averaged(edges(alpha, K, y), alpha > 1e-6 * C, alpha, K, y, C)


@mistake("dual_bias", like=capped_vectors_counted)
def first_support_vector(alpha, K, y, C):
    return edges(alpha, K, y)[alpha > 1e-6 * C][0]


@mistake("dual_bias", like=capped_vectors_counted)
def largest_alpha(alpha, K, y, C):
    return edges(alpha, K, y)[np.argmax(alpha)]


@mistake("dual_bias")
def zeros_counted(alpha, K, y, C):
    """You use points whose alpha is 0. They may lie anywhere beyond the edge, so they do not fix
    b."""
    return edges(alpha, K, y).mean()


@mistake("dual_bias", like=zeros_counted)
def all_but_the_capped(alpha, K, y, C):
    return averaged(edges(alpha, K, y), alpha < (1 - 1e-6) * C, alpha, K, y, C)


@mistake("dual_bias")
def compared_exactly(alpha, K, y, C):
    """You compare alpha with exactly 0 or exactly C. A solver misses both slightly: use the
    handout's thresholds."""
    return averaged(edges(alpha, K, y), (alpha > 0) & (alpha < C), alpha, K, y, C)


@mistake("dual_bias", like=compared_exactly)
def compared_exactly_with_C(alpha, K, y, C):
    return averaged(edges(alpha, K, y), (alpha > 1e-6 * C) & (alpha < C), alpha, K, y, C)


@mistake("dual_bias", like=compared_exactly)
def compared_exactly_with_zero(alpha, K, y, C):
    return averaged(edges(alpha, K, y), (alpha > 0) & (alpha < (1 - 1e-6) * C), alpha, K, y, C)


@mistake("dual_bias")
def zero_threshold_ignores_C(alpha, K, y, C):
    """Your threshold for "counts as 0" is the same for every C. The handout's is a share of C."""
    return averaged(edges(alpha, K, y), (alpha > 1e-6) & (alpha < (1 - 1e-6) * C), alpha, K, y, C)


@mistake("dual_bias")
def bias_negated(alpha, K, y, C):
    """Your b has the wrong sign. Write down 'score equals label', and solve that for b."""
    return -dual_bias(alpha, K, y, C)


@mistake("dual_bias")
def labels_missing_from_the_sum(alpha, K, y, C):
    """Each term of the sum needs the label of its own point j. Yours has none, or that of point
    i."""
    return averaged(y - K @ alpha, free(alpha, C), alpha, K, y, C)


@mistake("dual_bias", like=labels_missing_from_the_sum)
def label_of_the_wrong_point(alpha, K, y, C):
    return averaged(y - y * (K @ alpha), free(alpha, C), alpha, K, y, C)


@mistake("dual_bias")
def every_edge_at_plus_one(alpha, K, y, C):
    """You put every free support vector at the score +1. Where is the edge for the label −1?"""
    return averaged(1 - K @ (alpha * y), free(alpha, C), alpha, K, y, C)


@mistake("dual_bias")
def sum_over_free_vectors_only(alpha, K, y, C):
    """You leave the capped points out of the sum over j. They do not fix b, but they are part of
    every score."""
    return averaged(edges(alpha * free(alpha, C), K, y), free(alpha, C), alpha, K, y, C)


@mistake("dual_bias")
def biases_not_averaged(alpha, K, y, C):
    """You do not take the mean of the free support vectors' values. Each is already b. Do you
    divide by how many there are?"""
    return dual_bias(alpha, K, y, C) * max(1, free(alpha, C).sum())


@mistake("dual_bias", like=biases_not_averaged)
def divided_by_all_points(alpha, K, y, C):
    return dual_bias(alpha, K, y, C) * free(alpha, C).mean()


@mistake("dual_bias", like=biases_not_averaged)
def one_bias_for_each(alpha, K, y, C):
    return edges(alpha, K, y)[free(alpha, C)]


@mistake("dual_bias")
def no_plan_without_free_vectors(alpha, K, y, C):
    """Your function works when some support vector is free, and breaks down here, where none is.
    The handout's second table says what b may be."""
    return edges(alpha, K, y)[free(alpha, C)].mean()


@mistake("dual_bias", like=no_plan_without_free_vectors)
def first_of_no_free_vectors(alpha, K, y, C):
    return edges(alpha, K, y)[free(alpha, C)][0]


@mistake("dual_bias")
def bias_outside_its_limits(alpha, K, y, C):
    """With no free support vector, every point limits b from one side, those with alpha = 0 too.
    Which lower limit is the strictest, and which upper one?"""
    return guessing(0.0, alpha, K, y, C)


@mistake("dual_bias", like=bias_outside_its_limits)
def mean_of_the_capped(alpha, K, y, C):
    return guessing(edges(alpha, K, y)[alpha > 1e-6 * C].mean(), alpha, K, y, C)


@mistake("dual_bias", like=bias_outside_its_limits)
def limits_of_the_capped_only(alpha, K, y, C):
    r, kept = edges(alpha, K, y), alpha > 1e-6 * C
    return guessing((r[kept & (y < 0)].max() + r[kept & (y > 0)].min()) / 2, alpha, K, y, C)


@mistake("dual_bias", like=bias_outside_its_limits)
def loosest_limits(alpha, K, y, C):
    if free(alpha, C).any():
        return dual_bias(alpha, K, y, C)
    r, is_lower = edges(alpha, K, y), (alpha < C / 2) == (y > 0)
    return (r[is_lower].min() + r[~is_lower].max()) / 2


# Question 6


def keeping(rows, alpha, X, y):
    return X[rows], (alpha * y)[rows]


@mistake("support_set")
def nothing_dropped(alpha, X, y, C):
    """You keep every row. Which points drop out of the score's sum?"""
    return X, alpha * y


@mistake("support_set", like=nothing_dropped)
def only_coefficients_dropped(alpha, X, y, C):
    return X, support_set(alpha, X, y, C)[1]


@mistake("support_set")
def capped_vectors_dropped(alpha, X, y, C):
    """You keep only the free support vectors. That was for b; the capped ones vote too."""
    return keeping(free(alpha, C), alpha, X, y)


@mistake("support_set")
def no_threshold(alpha, X, y, C):
    """You keep an alpha such as 1e-12, which is the solver's way of writing 0."""
    return keeping(alpha > 0, alpha, X, y)


@mistake("support_set", like=no_threshold)
def all_but_exact_zeros(alpha, X, y, C):
    return keeping(alpha != 0, alpha, X, y)


@mistake("support_set")
def threshold_ignores_C(alpha, X, y, C):
    """Your threshold is a fixed number. The handout's is a share of C."""
    return keeping(alpha > 1e-6, alpha, X, y)


@mistake("support_set", like=threshold_ignores_C)
def threshold_of_its_own(alpha, X, y, C):
    return keeping(alpha > 1e-5, alpha, X, y)


@mistake("support_set", like=threshold_ignores_C)
def tiny_threshold(alpha, X, y, C):
    return keeping(alpha > 1e-8, alpha, X, y)


@mistake("support_set")
def coefficients_incomplete(alpha, X, y, C):
    """A coefficient has two factors: how loudly the point votes, and for which label. You have
    one."""
    return support_set(alpha, X, np.abs(y), C)


@mistake("support_set", like=coefficients_incomplete)
def labels_for_coefficients(alpha, X, y, C):
    return X[alpha > 1e-6 * C], y[alpha > 1e-6 * C]


@mistake("support_set")
def threshold_on_the_coefficient(alpha, X, y, C):
    """You lose the support vectors with label −1. Apply the threshold to alpha, which has no
    sign."""
    return keeping(alpha * y > 1e-6 * C, alpha, X, y)


@mistake("support_set")
def row_numbers_for_vectors(alpha, X, y, C):
    """You return the support vectors' row numbers. The model needs the points themselves."""
    return support_set(alpha, np.arange(len(y)), y, C)


@mistake("kernel_scores")
def score_without_bias(kernel, X_sv, coef, b, Z):
    """Your scores do not depend on b."""
    return kernel_scores(kernel, X_sv, coef, 0, Z)


@mistake("kernel_scores")
def bias_subtracted(kernel, X_sv, coef, b, Z):
    """Your b moves the score the wrong way. Some books subtract it; which sign do we use?"""
    return kernel_scores(kernel, X_sv, coef, -b, Z)


@mistake("kernel_scores")
def bias_inside_the_sum(kernel, X_sv, coef, b, Z):
    """Your b is inside the sum over the support vectors. It is added once, at the end."""
    return kernel_scores(kernel, X_sv, coef, b * len(coef), Z)


@mistake("kernel_scores", like=bias_inside_the_sum)
def bias_added_to_the_kernel(kernel, X_sv, coef, b, Z):
    return kernel_scores(kernel, X_sv, coef, b * coef.sum(), Z)


@mistake("kernel_scores")
def labels_for_scores(kernel, X_sv, coef, b, Z):
    """You return the predicted labels. This question wants the scores, whose signs those are."""
    return np.sign(kernel_scores(kernel, X_sv, coef, b, Z))


@mistake("kernel_scores")
def votes_not_weighted(kernel, X_sv, coef, b, Z):
    """Your votes do not use coef as it is given. It holds both a vote's weight and its sign."""
    return kernel_scores(kernel, X_sv, np.ones(len(coef)), b, Z)


@mistake("kernel_scores", like=votes_not_weighted)
def votes_without_signs(kernel, X_sv, coef, b, Z):
    return kernel_scores(kernel, X_sv, np.abs(coef), b, Z)


@mistake("kernel_scores")
def votes_averaged(kernel, X_sv, coef, b, Z):
    """You average the votes. The score is their sum."""
    return kernel_scores(kernel, X_sv, coef / len(coef), b, Z)


@mistake("kernel_scores")
def own_kernel(kernel, X_sv, coef, b, Z):
    """You never call `kernel`. Use the one that you are given: a weight vector w exists only for
    the plain inner product."""
    return kernel_scores(np.inner, X_sv, coef, b, Z)


@mistake("kernel_scores", like=own_kernel)
def always_rbf(kernel, X_sv, coef, b, Z):
    return kernel_scores(lambda A, B: rbf_kernel(A, B, 1.0), X_sv, coef, b, Z)


@mistake("kernel_scores")
def summed_over_the_wrong_axis(kernel, X_sv, coef, b, Z):
    """Check which axis of the kernel matrix belongs to the support vectors. The sum runs over that
    one alone, and leaves a score for each new point."""
    return (coef @ kernel(X_sv, Z)).sum() + b


@mistake("kernel_scores", like=summed_over_the_wrong_axis)
def votes_not_summed(kernel, X_sv, coef, b, Z):
    return coef * kernel(Z, X_sv) + b


@mistake("kernel_scores", like=summed_over_the_wrong_axis)
def one_score_for_each_vector(kernel, X_sv, coef, b, Z):
    return (coef * kernel(Z, X_sv)).sum(axis=0) + b


@mistake("kernel_scores")
def kernel_given_single_points(kernel, X_sv, coef, b, Z):
    """You hand the kernel something that is not a 2-D array. It takes two arrays with a row for
    each point, so one call can do all the pairs."""
    return [coef @ [kernel(x, z) for x in X_sv] + b for z in Z]


# Question 7


def named(names, rows):
    return [dict(zip(names, row, strict=False)) for row in rows]


@mistake("combinations_of")
def values_zipped(grid):
    """You pair the first values, then the second ones, and so on. Each value must meet all the
    values of the other names."""
    return named(grid, zip(*grid.values(), strict=False))


@mistake("combinations_of")
def one_name_at_a_time(grid):
    """Each of your dicts sets one name. A combination gives a value to every name."""
    return [{name: value} for name in grid for value in grid[name]]


@mistake("combinations_of")
def tuples_for_dicts(grid):
    """Your combinations have lost their names. Each should be a dict."""
    return list(itertools.product(*grid.values()))


@mistake("combinations_of")
def one_dict_reused(grid):
    """All your combinations are the last one. Does the list hold the same dict many times over?"""
    found, params = [], {}
    for row in itertools.product(*grid.values()):
        params.update(zip(grid, row, strict=True))
        found.append(params)
    return found


@mistake("combinations_of")
def first_name_fastest(grid):
    """Your first name changes fastest. On an odometer it is the last."""
    return combinations_of(dict(reversed(grid.items())))


@mistake("combinations_of")
def grid_sorted(grid):
    """You sort the names or the values. Both keep the order that they have in the grid."""
    return combinations_of(dict(sorted(grid.items())))


@mistake("combinations_of", like=grid_sorted)
def values_sorted(grid):
    return combinations_of({name: sorted(values) for name, values in grid.items()})


@mistake("combinations_of")
def only_two_names(grid):
    """Your code expects exactly two names. A fixed number of nested loops cannot serve every
    grid."""
    first, second = grid
    return [{first: a, second: b} for a in grid[first] for b in grid[second]]


@mistake("combinations_of", like=only_two_names)
def further_names_ignored(grid):
    return combinations_of(dict(list(grid.items())[:2]))


@mistake("combinations_of")
def lists_not_unpacked(grid):
    """Your dicts hold whole lists of values. itertools.product wants each list as a separate
    argument."""
    return named(grid, itertools.product(grid.values()))


@mistake("combinations_of")
def empty_grid_has_nothing(grid):
    """With no names there is still one way to train: with no hyperparameters at all."""
    return combinations_of(grid) if grid else []


@mistake("combinations_of")
def values_converted(grid):
    """Your integers became floats, which a model may refuse. A numpy array gives all its entries
    one type."""
    return named(grid, np.array(list(itertools.product(*grid.values()))))


# Question 8


def each_score(fit, score, X, y, grid, folds):
    """A row for each combination, and a column for each fold."""
    return np.array(
        [
            [score(fit(X[a], y[a], **params), X[b], y[b]) for a, b in folds]
            for params in combinations_of(grid)
        ]
    )


def winner(grid, scores, choose=np.argmax):
    return combinations_of(grid)[choose(scores)], scores


@mistake("grid_search")
def lowest_score_wins(fit, score, X, y, grid, folds):
    """You choose the lowest score. Whatever `score` measures, higher is better."""
    return winner(grid, grid_search(fit, score, X, y, grid, folds)[1], np.argmin)


@mistake("grid_search")
def last_combination_wins(fit, score, X, y, grid, folds):
    """You always return the last combination. Is it your loop's variable, or is the best score
    never raised?"""
    return winner(grid, grid_search(fit, score, X, y, grid, folds)[1], lambda scores: -1)


@mistake("grid_search")
def ties_to_the_latest(fit, score, X, y, grid, folds):
    """A later combination wins a tie. Should an equal score replace the best so far?"""
    return winner(
        grid,
        grid_search(fit, score, X, y, grid, folds)[1],
        lambda s: len(s) - 1 - np.argmax(s[::-1]),
    )


@mistake("grid_search")
def ties_to_the_smallest(fit, score, X, y, grid, folds):
    """You break ties by the values, as homework 1 did for C. Values may be text here, so the
    earliest combination wins."""
    scores = grid_search(fit, score, X, y, grid, folds)[1]
    tied = [p for p, s in zip(combinations_of(grid), scores, strict=True) if s == max(scores)]
    return min(tied, key=lambda params: list(params.values())), scores


@mistake("grid_search")
def best_score_starts_at_zero(fit, score, X, y, grid, folds):
    """You find no winner when all the scores are negative. What does your best score start at?"""
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return (best if max(scores) > 0 else None), scores


@mistake("grid_search", like=best_score_starts_at_zero)
def first_wins_unless_positive(fit, score, X, y, grid, folds):
    return winner(
        grid, grid_search(fit, score, X, y, grid, folds)[1], lambda s: np.argmax(np.maximum(s, 0))
    )


@mistake("grid_search")
def winner_without_names(fit, score, X, y, grid, folds):
    """best_params should be the winning dict, not its position or its bare values."""
    scores = grid_search(fit, score, X, y, grid, folds)[1]
    return np.argmax(scores), scores


@mistake("grid_search", like=winner_without_names)
def values_for_params(fit, score, X, y, grid, folds):
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return tuple(best.values()), scores


@mistake("grid_search")
def only_the_best_score(fit, score, X, y, grid, folds):
    """You return one score. The heat map needs the mean score of every combination."""
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return best, max(scores)


@mistake("grid_search")
def scores_not_a_flat_list(fit, score, X, y, grid, folds):
    """scores should be flat, with one number for each combination: not one for each fold, and not a
    table."""
    return grid_search(fit, score, X, y, grid, folds)[0], each_score(fit, score, X, y, grid, folds)


@mistake("grid_search", like=scores_not_a_flat_list)
def scores_as_a_table(fit, score, X, y, grid, folds):
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return best, np.reshape(scores, [len(values) for values in grid.values()] or -1)


@mistake("grid_search")
def scored_on_training_rows(fit, score, X, y, grid, folds):
    """You score each model on the rows that it was trained on, which rewards over-fitting."""
    return grid_search(fit, score, X, y, grid, [(a, a) for a, _ in folds])


@mistake("grid_search")
def trained_on_validation_rows(fit, score, X, y, grid, folds):
    """Your models see their validation rows in training. Fit each to its fold's training rows
    only."""
    return grid_search(fit, score, X, y, grid, [(np.arange(len(y)), b) for _, b in folds])


@mistake("grid_search", like=trained_on_validation_rows)
def parts_swapped(fit, score, X, y, grid, folds):
    return grid_search(fit, score, X, y, grid, [(b, a) for a, b in folds])


@mistake("grid_search")
def training_rows_recomputed(fit, score, X, y, grid, folds):
    """You train on all the rows outside a fold. Use the training rows that come with it."""
    return grid_search(
        fit, score, X, y, grid, [(np.setdiff1d(range(len(y)), b), b) for _, b in folds]
    )


@mistake("grid_search")
def only_one_fold(fit, score, X, y, grid, folds):
    """Only one fold counts. Does your loop collect the folds' scores, or overwrite them, or end
    early?"""
    return grid_search(fit, score, X, y, grid, folds[-1:])


@mistake("grid_search", like=only_one_fold)
def only_the_first_fold(fit, score, X, y, grid, folds):
    return grid_search(fit, score, X, y, grid, folds[:1])


@mistake("grid_search")
def folds_not_averaged(fit, score, X, y, grid, folds):
    """You add the folds' scores up, but do not divide by the number of folds."""
    return winner(grid, each_score(fit, score, X, y, grid, folds).sum(axis=1))


@mistake("grid_search", like=folds_not_averaged)
def divided_by_five(fit, score, X, y, grid, folds):
    return winner(grid, each_score(fit, score, X, y, grid, folds).sum(axis=1) / 5)


@mistake("grid_search")
def folds_weighted_by_size(fit, score, X, y, grid, folds):
    """Large folds count for more in your mean. Each fold should count the same."""
    sizes = [len(b) for _, b in folds]
    return winner(
        grid, np.average(each_score(fit, score, X, y, grid, folds), axis=1, weights=sizes)
    )


@mistake("grid_search")
def fold_scores_carried_over(fit, score, X, y, grid, folds):
    """Only your first score is right. Do you start afresh for each combination?"""
    totals = np.cumsum(grid_search(fit, score, X, y, grid, folds)[1])
    return winner(grid, totals / np.arange(1, len(totals) + 1))


@mistake("grid_search", like=fold_scores_carried_over)
def total_carried_over(fit, score, X, y, grid, folds):
    return winner(grid, np.cumsum(grid_search(fit, score, X, y, grid, folds)[1]))


@mistake("grid_search")
def params_not_passed(fit, score, X, y, grid, folds):
    """Every combination gets the same score. Which hyperparameters do you hand to `fit`?"""
    return grid_search(lambda X, y, **params: fit(X, y), score, X, y, grid, folds)


@mistake("grid_search")
def params_not_passed_by_name(fit, score, X, y, grid, folds):
    """You hand `fit` the dict, or its values, by position. It takes each hyperparameter by name:
    see the two stars in the handout."""
    return grid_search(lambda X, y, **params: fit(X, y, params), score, X, y, grid, folds)


@mistake("grid_search", like=params_not_passed_by_name)
def values_by_position(fit, score, X, y, grid, folds):
    return grid_search(lambda X, y, **params: fit(X, y, *params.values()), score, X, y, grid, folds)


@mistake("grid_search")
def model_used_directly(fit, score, X, y, grid, folds):
    """You call a method of the model, but it may have none. Only `score` knows how to use it."""
    return grid_search(fit, lambda model, X, y: model.score(X, y), X, y, grid, folds)


@mistake("grid_search")
def only_C_and_gamma(fit, score, X, y, grid, folds):
    """Your search knows the names C and gamma. It should work with whatever names the grid has."""
    return grid_search(fit, score, X, y, {"C": grid["C"], "gamma": grid["gamma"]}, folds)


# Question 9


def padded(X):
    return np.column_stack([X, np.ones(len(X))])


def solved(X, y, ridge=0):
    return np.linalg.solve(X.T @ X + ridge * np.eye(X.shape[1]), X.T @ y)


@mistake("fit_least_squares")
def line_through_the_origin(X, y):
    """Your w is that of a line through the origin. w and b must be found together: which column
    stands for b?"""
    return solved(X, y), 0.0


@mistake("fit_least_squares", like=line_through_the_origin)
def bias_fitted_afterwards(X, y):
    return solved(X, y), np.mean(y - X @ solved(X, y))


@mistake("fit_least_squares")
def bias_read_from_the_wrong_end(X, y):
    """You have the right numbers in the wrong places. On which side did you add the column of
    ones?"""
    theta = solved(padded(X), y)
    return theta[1:], theta[0]


@mistake("fit_least_squares", like=bias_read_from_the_wrong_end)
def ones_first_but_bias_last(X, y):
    theta = np.roll(solved(padded(X), y), 1)
    return theta[:-1], theta[-1]


@mistake("fit_least_squares", like=bias_read_from_the_wrong_end)
def bias_returned_first(X, y):
    return fit_least_squares(X, y)[::-1]


@mistake("fit_least_squares")
def theta_not_split(X, y):
    """Your w still contains b. Return the pair (w, b), with w of shape (d,)."""
    return solved(padded(X), y)


@mistake("fit_least_squares", like=theta_not_split)
def bias_left_in_w(X, y):
    return solved(padded(X), y), fit_least_squares(X, y)[1]


@mistake("fit_least_squares")
def ridge_for_least_squares(X, y):
    """Your solution is shrunk towards 0. Plain least squares has no regulariser."""
    theta = solved(padded(X), y, ridge=1)
    return theta[:-1], theta[-1]


@mistake("fit_least_squares")
def bias_is_the_mean(X, y):
    """Your b is the mean of y. That is the line's height at the mean of X, not at 0."""
    return fit_least_squares(X, y)[0], y.mean()


@mistake("fit_least_squares")
def features_fitted_separately(X, y):
    """You fit each feature on its own. That is right only for uncorrelated features: solve for all
    at once."""
    w = np.array([np.polyfit(x, y, 1)[0] for x in X.T])
    return w, np.mean(y - X @ w)


@mistake("fit_least_squares")
def matrix_not_inverted(X, y):
    """You multiply by the left-hand matrix, or by its entries' reciprocals. The equations have to
    be solved."""
    theta = (padded(X).T @ padded(X)) ** -1 @ padded(X).T @ y
    return theta[:-1], theta[-1]


@mistake("fit_least_squares", like=matrix_not_inverted)
def multiplied_for_solved(X, y):
    theta = padded(X).T @ padded(X) @ padded(X).T @ y
    return theta[:-1], theta[-1]


@mistake("fit_least_squares")
def one_feature_assumed(X, y):
    """You are right for one feature only. How many of the solution's entries belong to w?"""
    z = np.append(*fit_least_squares(X, y))
    return z[:1], z[1]


# Question 10


@mistake("epsilon_loss")
def one_side_of_the_tube(y_true, y_pred, epsilon):
    """You fine points on one side of the tube only. A residual may have either sign."""
    return np.maximum(0, y_true - y_pred - epsilon)


@mistake("epsilon_loss", like=one_side_of_the_tube)
def other_side_of_the_tube(y_true, y_pred, epsilon):
    return np.maximum(0, y_pred - y_true - epsilon)


@mistake("epsilon_loss")
def negative_losses(y_true, y_pred, epsilon):
    """Some of your losses are negative. What does a point inside the tube pay?"""
    return np.abs(y_true - y_pred) - epsilon


@mistake("epsilon_loss")
def distance_from_the_line(y_true, y_pred, epsilon):
    """A point outside pays its distance from your line. It should pay its distance from the tube's
    edge."""
    return np.where(np.abs(y_true - y_pred) > epsilon, np.abs(y_true - y_pred), 0)


@mistake("epsilon_loss", like=distance_from_the_line)
def edge_counted_as_outside(y_true, y_pred, epsilon):
    return np.where(np.abs(y_true - y_pred) >= epsilon, np.abs(y_true - y_pred), 0)


@mistake("epsilon_loss", like=distance_from_the_line)
def epsilon_ignored(y_true, y_pred, epsilon):
    return np.abs(y_true - y_pred)


@mistake("epsilon_loss")
def epsilon_inside_the_bars(y_true, y_pred, epsilon):
    """You subtract epsilon before taking the absolute value, which shifts the line. Check your
    brackets."""
    return np.abs(y_true - y_pred - epsilon)


@mistake("epsilon_loss")
def epsilon_as_the_whole_width(y_true, y_pred, epsilon):
    """Your tube is half as wide as it should be. It reaches epsilon on each side."""
    return epsilon_loss(y_true, y_pred, epsilon / 2)


@mistake("epsilon_loss")
def loss_squared(y_true, y_pred, epsilon):
    """You square something. This loss grows in a straight line, which is what tames wild points."""
    return epsilon_loss(y_true, y_pred, epsilon) ** 2


@mistake("epsilon_loss", like=loss_squared)
def residual_squared(y_true, y_pred, epsilon):
    return np.maximum(0, (y_true - y_pred) ** 2 - epsilon)


@mistake("epsilon_loss")
def one_loss_for_all(y_true, y_pred, epsilon):
    """You return one number for all the points: their sum, mean or largest. This question wants
    each point's own loss."""
    return epsilon_loss(y_true, y_pred, epsilon).sum()


@mistake("epsilon_loss", like=one_loss_for_all)
def mean_loss(y_true, y_pred, epsilon):
    return epsilon_loss(y_true, y_pred, epsilon).mean()


@mistake("epsilon_loss", like=one_loss_for_all)
def largest_loss(y_true, y_pred, epsilon):
    return np.max(np.abs(y_true - y_pred) - epsilon, 0)


@mistake("epsilon_loss")
def losses_truncated(y_true, y_pred, epsilon):
    """Your losses lose their fractions. An array made like y_true holds integers when y_true
    does."""
    return epsilon_loss(y_true, y_pred, epsilon).astype(y_true.dtype)


# Question 11


def unknowns(X, y, C, epsilon, on_b=0, on_slack=0, ones=1, slack=None, floor=1, blocks=(0, 1, 2)):
    """(w, b, xi) for a program with other penalties, other slacks or fewer inequalities."""
    n, d = X.shape
    line = np.column_stack([X, np.full(n, ones)])
    slack = np.eye(n) if slack is None else slack
    P = np.diag(np.repeat([1, on_b, on_slack], [d, 1, slack.shape[1]]))
    q = np.repeat([0, C], [d + 1, slack.shape[1]])
    G = [[-line, -slack], [line, -slack], [0 * line, -floor * np.abs(slack)]]
    h = [epsilon - y, epsilon + y, 0 * y]
    return solve_qp(P, q, np.block([G[i] for i in blocks]), np.concatenate([h[i] for i in blocks]))


def tube(X, y, C, epsilon, **changes):
    z = unknowns(X, y, C, epsilon, **changes)
    return z[: X.shape[1]], z[X.shape[1]]


@mistake("fit_svr")
def bias_regularised(X, y, C, epsilon):
    """Your b is pulled towards 0. Which unknowns appear in the objective's quadratic term?"""
    return tube(X, y, C, epsilon, on_b=1)


@mistake("fit_svr")
def slacks_squared(X, y, C, epsilon):
    """Your P covers the slacks. They enter the objective only through their plain sum."""
    return tube(X, y, C, epsilon, on_slack=1)


@mistake("fit_svr", like=slacks_squared)
def identity_for_P(X, y, C, epsilon):
    return tube(X, y, C, epsilon, on_b=1, on_slack=1)


@mistake("fit_svr")
def regulariser_off_by_two(X, y, C, epsilon):
    """Your regulariser is off by a factor of 2. solve_qp puts its own ½ before P."""
    return fit_svr(X, y, C / 2, epsilon)


@mistake("fit_svr", like=regulariser_off_by_two)
def half_put_into_P(X, y, C, epsilon):
    return fit_svr(X, y, 2 * C, epsilon)


@mistake("fit_svr")
def wrong_price(X, y, C, epsilon):
    """One unit of slack should cost C. Yours costs 1, or C / n, or 1 / C."""
    return fit_svr(X, y, 1.0, epsilon)


@mistake("fit_svr", like=wrong_price)
def slacks_averaged(X, y, C, epsilon):
    return fit_svr(X, y, C / len(y), epsilon)


@mistake("fit_svr", like=wrong_price)
def price_on_the_regulariser(X, y, C, epsilon):
    return fit_svr(X, y, 1 / C, epsilon)


@mistake("fit_svr")
def tube_has_no_width(X, y, C, epsilon):
    """Your line is that of epsilon = 0. Is epsilon in h, with a plus sign? And can a slack go
    negative, and earn a reward inside the tube?"""
    return fit_svr(X, y, C, 0.0)


@mistake("fit_svr", like=tube_has_no_width)
def slacks_may_be_negative(X, y, C, epsilon):
    return tube(X, y, C, epsilon, blocks=(0, 1))


@mistake("fit_svr")
def tube_half_as_wide(X, y, C, epsilon):
    """Your tube is half as wide as it should be. It reaches epsilon on each side."""
    return fit_svr(X, y, C, epsilon / 2)


@mistake("fit_svr")
def targets_negated(X, y, C, epsilon):
    """Your line is upside down. When you move y_i across an inequality, what happens to its
    sign?"""
    return fit_svr(X, -y, C, epsilon)


@mistake("fit_svr")
def bias_not_in_the_constraints(X, y, C, epsilon):
    """Your b is always 0. The residual contains b, so G needs a column for it."""
    return tube(X, y, C, epsilon, ones=0)


@mistake("fit_svr")
def bias_column_negated(X, y, C, epsilon):
    """Your w is right and your b has the wrong sign. In each row of G, b goes the same way as
    w·x."""
    return tube(X, y, C, epsilon, ones=-1)


@mistake("fit_svr")
def one_slack_for_all(X, y, C, epsilon):
    """All your points share one slack, so only the worst one pays. Each needs its own."""
    return tube(X, y, C, epsilon, slack=np.ones((len(y), 1)))


@mistake("fit_svr")
def slacks_do_not_help(X, y, C, epsilon):
    """Your program has no solution unless all the points fit in the tube. A slack should loosen its
    inequality: check its sign in G."""
    return tube(X, y, C, epsilon, slack=-np.eye(len(y)))


@mistake("fit_svr")
def slacks_at_most_zero(X, y, C, epsilon):
    """Your slacks may not be above 0. How is "at least 0" written as an "at most"?"""
    return tube(X, y, C, epsilon, floor=-1)


@mistake("fit_svr")
def both_edges_on_one_side(X, y, C, epsilon):
    """Your line is shifted by epsilon. The tube has one edge above the line, and one below."""
    return fit_svr(X, y + epsilon, C, 0.0)


@mistake("fit_svr", like=both_edges_on_one_side)
def both_edges_on_the_other_side(X, y, C, epsilon):
    return fit_svr(X, y - epsilon, C, 0.0)


@mistake("fit_svr")
def bias_read_from_a_slack(X, y, C, epsilon):
    """Your w is right, but your b is one of the slacks. Where in the solver's vector did you put
    b?"""
    z = unknowns(X, y, C, epsilon)
    return z[: X.shape[1]], z[-1]


@mistake("fit_svr")
def whole_vector_returned(X, y, C, epsilon):
    """You return all the unknowns. Pick w and b out of them; the slacks have done their job."""
    return unknowns(X, y, C, epsilon)
