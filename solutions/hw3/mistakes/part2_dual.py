"""Wrong solutions of questions 4 to 6. A name is a mistake's id, and a docstring its hint.

A function imported from hw3 is the reference's version.
"""

import numpy as np
from hw3 import dual_bias, kernel_scores, rbf_kernel, solve_dual, support_set
from qp import solve_qp

from svmkit.checks import mistake

# Question 4


def program(K, y, C, **changes):
    """The dual's solution, with some arguments of solve_qp changed."""
    n = len(y)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, C], n)
    right = {"P": np.outer(y, y) * K, "q": -np.ones(n), "G": G, "h": h, "A": [y], "c": [0]}
    return solve_qp(**right | changes)


@mistake("solve_dual")
def alpha_stuck_at_zero(K, y, C):
    """Your alpha is all zeros, so your program either forbids every other alpha or does not
    reward it. Try a small positive alpha by hand: does it meet your rows, and is it lower?"""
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
    """You use a capped support vector. Which kind is known to lie exactly on the edge?"""
    return averaged(edges(alpha, K, y), alpha > 1e-6 * C, alpha, K, y, C)


@mistake("dual_bias", like=capped_vectors_counted)
def first_support_vector(alpha, K, y, C):
    return edges(alpha, K, y)[alpha > 1e-6 * C][0]


@mistake("dual_bias", like=capped_vectors_counted)
def largest_alpha(alpha, K, y, C):
    return edges(alpha, K, y)[np.argmax(alpha)]


@mistake("dual_bias", like=capped_vectors_counted)
def only_the_capped(alpha, K, y, C):
    return averaged(edges(alpha, K, y), alpha >= (1 - 1e-6) * C, alpha, K, y, C)


@mistake("dual_bias")
def zeros_counted(alpha, K, y, C):
    """You use points whose alpha is 0. They may lie anywhere beyond the edge, so they do not fix
    b."""
    return edges(alpha, K, y).mean()


@mistake("dual_bias", like=zeros_counted)
def smallest_alpha(alpha, K, y, C):
    return edges(alpha, K, y)[np.argmin(alpha)]


@mistake("dual_bias", like=zeros_counted)
def only_the_zeros(alpha, K, y, C):
    return averaged(edges(alpha, K, y), alpha <= 1e-6 * C, alpha, K, y, C)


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


def from_edges(r, alpha, y, C):
    """The reference's method, on these values."""
    is_lower = np.where(alpha <= 1e-6 * C, y > 0, y < 0)
    is_free = free(alpha, C)
    return r[is_free].mean() if is_free.any() else (r[is_lower].max() + r[~is_lower].min()) / 2


@mistake("dual_bias")
def bias_negated(alpha, K, y, C):
    """Your b has the wrong sign. Write down 'score equals label', and solve that for b."""
    return -dual_bias(alpha, K, y, C)


@mistake("dual_bias", like=bias_negated)
def edges_negated(alpha, K, y, C):
    return from_edges(-edges(alpha, K, y), alpha, y, C)


@mistake("dual_bias")
def labels_missing_from_the_sum(alpha, K, y, C):
    """Each term of the sum needs the label of its own point j. Yours has none, or that of point
    i."""
    return from_edges(y - K @ alpha, alpha, y, C)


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
def kernel_of_a_weight_vector(kernel, X_sv, coef, b, Z):
    """You add the support vectors up, and then apply the kernel. That works only for the plain
    inner product: each support vector needs a value of the kernel of its own."""
    return kernel((coef @ X_sv)[None], Z)[0] + b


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
