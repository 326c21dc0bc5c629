"""Wrong solutions of hw2. The name is the mistake's id, and the docstring is its hint.

A function imported from hw2 is the reference's version.
"""

import math

import numpy as np
from hw2 import (
    find_support_vectors,
    fit_naive_bayes,
    functional_margins,
    geometric_margins,
    hard_margin_svm,
    log_odds,
    logistic_gradient,
    logistic_loss,
    logistic_objective,
    sample_naive_bayes,
    sigmoid,
    soft_margin_svm,
    train_logistic,
)
from qp import solve_qp
from scipy.optimize import minimize

from svmkit.checks import mistake

# Question 1


@mistake("functional_margins")
def scores_for_margins(w, b, X, y):
    """Your result does not depend on y. A score of −5 is good for one label and bad for the
    other."""
    return X @ w + b


@mistake("functional_margins")
def margin_without_bias(w, b, X, y):
    """Your margins do not depend on b. What is a point's score?"""
    return y * (X @ w)


@mistake("functional_margins")
def bias_subtracted(w, b, X, y):
    """Your b moves the score the wrong way. Some books write w·x − b; which sign do we use?"""
    return y * (X @ w - b)


@mistake("functional_margins")
def bias_outside_the_product(w, b, X, y):
    """The label multiplies only part of your score. Check your brackets: b is in the score too."""
    return y * (X @ w) + b


@mistake("functional_margins", like=bias_outside_the_product)
def label_times_bias_only(w, b, X, y):
    return X @ w + b * y


@mistake("functional_margins")
def margin_never_negative(w, b, X, y):
    """Your margins are never negative. How should a point on the wrong side show?"""
    return np.abs(X @ w + b)


@mistake("functional_margins", like=margin_never_negative)
def margin_clipped(w, b, X, y):
    return np.maximum(0, y * (X @ w + b))


@mistake("functional_margins")
def margin_already_divided(w, b, X, y):
    """You divide by the length of w. That is question 2; this margin is not a distance."""
    return y * (X @ w + b) / np.linalg.norm(w)


@mistake("functional_margins")
def smallest_margin_only(w, b, X, y):
    """You return one number. Books call the smallest margin the data's margin, but we want each
    point's."""
    return functional_margins(w, b, X, y).min()


@mistake("functional_margins")
def margins_summed(w, b, X, y):
    """You return the sum of the margins. Between two vectors, `@` adds up the products and `*` does
    not."""
    return y @ (X @ w + b)


@mistake("functional_margins")
def margins_broadcast_to_a_square(w, b, X, y):
    """Your result is n by n. A column (n, 1) times a vector (n,) broadcasts: print both shapes."""
    return y[:, None] * (X @ w + b)


@mistake("functional_margins", like=margins_broadcast_to_a_square)
def scores_as_a_column(w, b, X, y):
    return y * (X @ w + b)[:, None]


@mistake("functional_margins")
def margins_as_a_column(w, b, X, y):
    """The values are right, but they form a column, (n, 1). That will broadcast badly later on."""
    return functional_margins(w, b, X, y)[:, None]


@mistake("functional_margins")
def margins_cut_to_integers(w, b, X, y):
    """Your margins lose their fractions when y holds integers. What dtype has np.zeros_like(y)?"""
    return functional_margins(w, b, X, y).astype(y.dtype)


# Question 2


@mistake("geometric_margins")
def not_a_distance(w, b, X, y):
    """These are the functional margins. What must change so that doubling w and b makes no
    difference?"""
    return functional_margins(w, b, X, y)


@mistake("geometric_margins")
def divided_by_the_squared_norm(w, b, X, y):
    """You divide by the square of the length of w. Is a square root missing?"""
    return functional_margins(w, b, X, y) / (w @ w)


@mistake("geometric_margins")
def multiplied_by_the_norm(w, b, X, y):
    """Your margins grow with the length of w. A distance should not depend on it."""
    return functional_margins(w, b, X, y) * np.linalg.norm(w)


@mistake("geometric_margins")
def bias_in_the_norm(w, b, X, y):
    """Your norm includes b. Only w sets how fast the score changes as a point moves."""
    return functional_margins(w, b, X, y) / np.sqrt(w @ w + b**2)


@mistake("geometric_margins")
def norm_of_absolute_values(w, b, X, y):
    """You measure w by the sum of its absolute values. The length of (3, 4) is 5, not 7."""
    return functional_margins(w, b, X, y) / np.abs(w).sum()


@mistake("geometric_margins")
def only_w_normalised(w, b, X, y):
    """You scale w but not b, which moves the boundary. The whole score must be scaled."""
    return functional_margins(w / np.linalg.norm(w), b, X, y)


@mistake("geometric_margins")
def distance_without_sign(w, b, X, y):
    """Your distances have lost their sign. A point on the wrong side has a negative margin."""
    return np.abs(geometric_margins(w, b, X, y))


@mistake("geometric_margins")
def distance_without_label(w, b, X, y):
    """Your sign says which side a point is on. It should say whether that is the point's own
    side."""
    return y * geometric_margins(w, b, X, y)


@mistake("geometric_margins")
def smallest_distance_only(w, b, X, y):
    """You return the smallest margin alone. This question wants each point's own."""
    return geometric_margins(w, b, X, y).min()


@mistake("geometric_margins")
def distances_rounded(w, b, X, y):
    """Your margins are rounded. Return them in full, and round only when you print."""
    return geometric_margins(w, b, X, y).round(4)


# Question 3


def signed(X, y, last=1):
    return y[:, None] * np.column_stack([X, np.full(len(y), last)])


def street(G, h, bias_cost=0):
    d = G.shape[1] - 1
    z = solve_qp(np.diag([1] * d + [bias_cost]), np.zeros(d + 1), G, np.full(len(G), h))
    return z[:d], z[d]


@mistake("hard_margin_svm")
def zero_is_allowed(X, y):
    """Your w is 0, so your constraints allow it. Put z = 0 into Gz ≤ h: each row should then be
    false. Look at h."""
    return street(-signed(X, y), 1)


@mistake("hard_margin_svm", like=zero_is_allowed)
def at_most_for_at_least(X, y):
    return street(signed(X, y), 1)


@mistake("hard_margin_svm", like=zero_is_allowed)
def margin_of_zero(X, y):
    return street(-signed(X, y), 0)


@mistake("hard_margin_svm")
def street_faces_backwards(X, y):
    """Your w and b have the wrong sign. When an "at least" becomes an "at most", both of its sides
    change sign."""
    return street(signed(X, y), -1)


@mistake("hard_margin_svm")
def bias_in_the_objective(X, y):
    """Your program pays for b as it does for w, which drags the street towards the origin. Look at
    the last entry of P."""
    return street(-signed(X, y), -1, bias_cost=1)


@mistake("hard_margin_svm")
def label_missing_from_a_column(X, y):
    """Your program is met by w = 0 and b = ±1. The label multiplies the whole score, so it belongs
    in every column of G."""
    return street(-np.column_stack([y[:, None] * X, np.ones(len(y))]), -1)


@mistake("hard_margin_svm", like=label_missing_from_a_column)
def labels_missing_from_G(X, y):
    return street(-np.column_stack([X, np.ones(len(y))]), -1)


@mistake("hard_margin_svm", like=label_missing_from_a_column)
def bias_column_of_ones(X, y):
    return street(np.column_stack([-y[:, None] * X, np.ones(len(y))]), -1)


@mistake("hard_margin_svm")
def bias_has_the_wrong_sign(X, y):
    """w is right, but b has the wrong sign. Compare the last column of your G with the
    handout's."""
    return street(-signed(X, y, -1), -1)


@mistake("hard_margin_svm")
def street_through_the_origin(X, y):
    """Your b is always 0, so the street must pass through the origin. b is an unknown too, with its
    own column in G."""
    return street(-signed(X, y, 0), -1, bias_cost=1)


@mistake("hard_margin_svm")
def street_normalised(X, y):
    """Your boundary is right, but you scaled w to length 1. Keep the scale at which the smallest
    functional margin is 1."""
    w, b = hard_margin_svm(X, y)
    return w / np.linalg.norm(w), b / np.linalg.norm(w)


@mistake("hard_margin_svm")
def z_returned_whole(X, y):
    """You return the solver's whole vector. Take it apart into w and b."""
    return np.append(*hard_margin_svm(X, y))


@mistake("hard_margin_svm")
def z_cut_in_the_wrong_place(X, y):
    """The numbers are right, but in the wrong places. Is b first or last among your unknowns?"""
    z = np.append(*hard_margin_svm(X, y))
    return z[1:], z[0]


@mistake("hard_margin_svm")
def two_features_assumed(X, y):
    """Your function works for two features only. Take every size from the shape of X."""
    z = solve_qp(np.diag([1, 1, 0]), np.zeros(3), -signed(X, y), -np.ones(len(y)))
    return z[:2], z[2]


@mistake("hard_margin_svm", like=two_features_assumed)
def unpacked_as_two_features(X, y):
    z = np.append(*hard_margin_svm(X, y))
    return z[:2], z[2]


@mistake("hard_margin_svm")
def features_cut_to_integers(X, y):
    """Your program loses the fractions of X. An array that was made of integers stays one, whatever
    you store in it."""
    return hard_margin_svm(X.astype(int), y)


@mistake("hard_margin_svm")
def no_street_not_reported(X, y):
    """When no line separates the classes, you still return something. The caller needs the
    ValueError."""
    try:
        return hard_margin_svm(X, y)
    except ValueError:
        return None, None


@mistake("hard_margin_svm", like=no_street_not_reported)
def no_street_returns_nothing(X, y):
    try:
        return hard_margin_svm(X, y)
    except ValueError:
        return None


@mistake("hard_margin_svm", like=no_street_not_reported)
def no_street_returns_zeros(X, y):
    try:
        return hard_margin_svm(X, y)
    except ValueError:
        return np.zeros(X.shape[1]), 0.0


# Question 4


@mistake("find_support_vectors")
def exact_equality(w, b, X, y, tol):
    """You ask for a margin of exactly 1. A solver is never that exact, and points inside the street
    count too."""
    return np.flatnonzero(functional_margins(w, b, X, y) == 1)


@mistake("find_support_vectors")
def edges_only(w, b, X, y, tol):
    """You find the points on the edges only. Those inside the street or beyond it hold it in place
    too."""
    return np.flatnonzero(np.abs(functional_margins(w, b, X, y) - 1) <= tol)


@mistake("find_support_vectors")
def tolerance_unused(w, b, X, y, tol):
    """You miss a margin of 1.0000003. Where does tol come in?"""
    return np.flatnonzero(functional_margins(w, b, X, y) <= 1)


@mistake("find_support_vectors", like=tolerance_unused)
def strictly_inside(w, b, X, y, tol):
    return np.flatnonzero(functional_margins(w, b, X, y) < 1)


@mistake("find_support_vectors")
def limit_left_out(w, b, X, y, tol):
    """You miss a margin of exactly 1 + tol. Look at the sign in the handout's condition."""
    return np.flatnonzero(functional_margins(w, b, X, y) < 1 + tol)


@mistake("find_support_vectors")
def tolerance_subtracted(w, b, X, y, tol):
    """Your tolerance shuts out the points on the edges. It is there to let them in."""
    return np.flatnonzero(functional_margins(w, b, X, y) <= 1 - tol)


@mistake("find_support_vectors")
def tolerance_fixed(w, b, X, y, tol):
    """You use a tolerance of your own, whatever tol is."""
    return find_support_vectors(w, b, X, y, 0.001)


@mistake("find_support_vectors", like=tolerance_fixed)
def tolerance_fixed_and_small(w, b, X, y, tol):
    return find_support_vectors(w, b, X, y, 1e-6)


@mistake("find_support_vectors")
def far_mistakes_left_out(w, b, X, y, tol):
    """You leave out points that are far on the wrong side. Look at the margin with its sign, not at
    the size of the score."""
    return np.flatnonzero(np.abs(X @ w + b) <= 1 + tol)


@mistake("find_support_vectors")
def scores_compared(w, b, X, y, tol):
    """You compare the score with 1, so every point far on the −1 side counts. What does the label
    do?"""
    return np.flatnonzero(X @ w + b <= 1 + tol)


@mistake("find_support_vectors")
def distances_compared(w, b, X, y, tol):
    """You compare distances with 1. The street's edges are where the functional margin is 1."""
    return np.flatnonzero(geometric_margins(w, b, X, y) <= 1 + tol)


@mistake("find_support_vectors")
def safe_points_returned(w, b, X, y, tol):
    """You return the points that are clear of the street. Which way should the comparison face?"""
    return np.flatnonzero(functional_margins(w, b, X, y) > 1 + tol)


@mistake("find_support_vectors", like=safe_points_returned)
def constraint_copied(w, b, X, y, tol):
    return np.flatnonzero(functional_margins(w, b, X, y) >= 1 - tol)


@mistake("find_support_vectors")
def mask_for_row_numbers(w, b, X, y, tol):
    """You return True or False for each row. The question wants the numbers of the rows that are
    True."""
    return functional_margins(w, b, X, y) <= 1 + tol


@mistake("find_support_vectors")
def points_for_row_numbers(w, b, X, y, tol):
    """You return the points themselves. The question wants their row numbers."""
    return X[find_support_vectors(w, b, X, y, tol)]


@mistake("find_support_vectors")
def rows_in_two_dimensions(w, b, X, y, tol):
    """Your rows are right, but wrapped: np.where gives a tuple of arrays, and np.argwhere a
    column."""
    return np.where(functional_margins(w, b, X, y) <= 1 + tol)


@mistake("find_support_vectors", like=rows_in_two_dimensions)
def rows_as_a_column(w, b, X, y, tol):
    return np.argwhere(functional_margins(w, b, X, y) <= 1 + tol)


@mistake("find_support_vectors")
def rows_as_floats(w, b, X, y, tol):
    """Your array holds floats, so X[rows] would fail. An empty array does, unless you give it a
    dtype."""
    return np.array(list(find_support_vectors(w, b, X, y, tol)))


@mistake("find_support_vectors")
def one_row_squeezed(w, b, X, y, tol):
    """With one support vector you return a bare number. squeeze removes every axis of length 1."""
    return find_support_vectors(w, b, X, y, tol).squeeze()


# Question 5


def soft(X, y, C, slack_sign=1, floor=1, bias_cost=0, slack_cost=0, margin=1):
    n, d = X.shape
    P = np.diag([1] * d + [bias_cost] + [slack_cost] * n)
    G = -np.block(
        [[signed(X, y), slack_sign * np.eye(n)], [np.zeros((n, d + 1)), floor * np.eye(n)]]
    )
    h, rows = np.repeat([-margin, 0], n), 2 * n if floor else n
    z = solve_qp(P, np.repeat([0, C], [d + 1, n]), G[:rows], h[:rows])
    return z[:d], z[d], z[d + 1 :]


@mistake("soft_margin_svm")
def price_ignored(X, y, C):
    """Your result is the one for C = 1, whatever C is. Where does the price of slack go in the
    program?"""
    return soft_margin_svm(X, y, 1.0)


@mistake("soft_margin_svm")
def price_inverted(X, y, C):
    """A large C makes your slack cheap. C multiplies the slacks, not the norm of w."""
    return soft_margin_svm(X, y, 1 / C)


@mistake("soft_margin_svm")
def price_averaged(X, y, C):
    """You charge C for the mean slack. The program charges it for the sum."""
    return soft_margin_svm(X, y, C / len(y))


@mistake("soft_margin_svm")
def half_applied_twice(X, y, C):
    """Your result is the one for twice this C. solve_qp already puts ½ in front of P."""
    return soft_margin_svm(X, y, 2 * C)


@mistake("soft_margin_svm")
def half_cancelled(X, y, C):
    """Your result is the one for half this C. solve_qp's ½ is the one in our objective, so P need
    not make up for it."""
    return soft_margin_svm(X, y, C / 2)


@mistake("soft_margin_svm")
def slack_is_free(X, y, C):
    """Your slack costs nothing, so w is 0. Which entries of q belong to the slacks?"""
    return soft(X, y, 0)


@mistake("soft_margin_svm")
def slack_squared(X, y, C):
    """You charge for the squares of the slacks. Their cost is linear: does that belong in P or in
    q?"""
    return soft(X, y, 0, slack_cost=C)


@mistake("soft_margin_svm", like=slack_squared)
def slack_squared_in_full(X, y, C):
    return soft(X, y, 0, slack_cost=2 * C)


@mistake("soft_margin_svm", like=slack_squared)
def slack_in_both_terms(X, y, C):
    return soft(X, y, C, slack_cost=1)


@mistake("soft_margin_svm")
def soft_bias_in_the_objective(X, y, C):
    """Your program pays for b as it does for w. Only the first d entries of the diagonal of P are
    1."""
    return soft(X, y, C, bias_cost=1)


@mistake("soft_margin_svm", like=soft_bias_in_the_objective)
def P_is_the_identity(X, y, C):
    return soft(X, y, C, bias_cost=1, slack_cost=1)


@mistake("soft_margin_svm")
def price_cut_to_an_integer(X, y, C):
    """Your C loses its fraction. An array that was made of integers stays one, whatever you store
    in it."""
    return soft(X, y, int(C))


@mistake("soft_margin_svm")
def slack_at_most_zero(X, y, C):
    """Your slacks may not be above 0. How is "at least 0" written as an "at most"?"""
    return soft(X, y, C, floor=-1)


@mistake("soft_margin_svm")
def slack_tightens(X, y, C):
    """Your slack makes a constraint harder to meet, so overlapping classes have no solution. Check
    its sign in G."""
    return soft(X, y, C, slack_sign=-1)


@mistake("soft_margin_svm")
def slack_below_zero(X, y, C):
    """Your slacks can be negative, so safe points earn a refund. Each point has two constraints."""
    return soft(X, y, C, floor=0)


@mistake("soft_margin_svm")
def no_margin_demanded(X, y, C):
    """Your w is 0 and needs no slack, so your constraints ask for too little. Look at the first n
    entries of h."""
    return soft(X, y, C, margin=-1)


@mistake("soft_margin_svm", like=no_margin_demanded)
def margin_of_zero_demanded(X, y, C):
    return soft(X, y, C, margin=0)


@mistake("soft_margin_svm")
def soft_street_faces_backwards(X, y, C):
    """Your slacks are right, but w and b have the wrong sign. Compare a row of your G with the
    handout's."""
    return soft_margin_svm(X, -y, C)


@mistake("soft_margin_svm")
def slacks_left_out(X, y, C):
    """w and b are right, but the slacks are missing. Return three things."""
    return soft_margin_svm(X, y, C)[:2]


@mistake("soft_margin_svm")
def slacks_start_at_b(X, y, C):
    """Your xi has one entry too many, and the first is b. Count where the slacks begin in z."""
    w, b, xi = soft_margin_svm(X, y, C)
    return w, b, np.append(b, xi)


@mistake("soft_margin_svm")
def slacks_summed(X, y, C):
    """You return the total slack. The question wants each point's own."""
    w, b, xi = soft_margin_svm(X, y, C)
    return w, b, xi.sum()


@mistake("soft_margin_svm")
def slacks_not_clipped(X, y, C):
    """Your xi is negative for safe points. A point that is clear of the street needs no slack at
    all."""
    w, b, _ = soft_margin_svm(X, y, C)
    return w, b, 1 - functional_margins(w, b, X, y)


# Question 6


@mistake("zero_one_loss")
def boundary_is_free(m):
    """A margin of exactly 0 costs you nothing. Then w = 0 and b = 0 would be a perfect
    classifier."""
    return m < 0


@mistake("zero_one_loss")
def boundary_costs_half(m):
    """A margin of exactly 0 costs you ½, because np.sign(0) is 0. It should count as a whole
    mistake."""
    return (1 - np.sign(m)) / 2


@mistake("zero_one_loss")
def right_answers_counted(m):
    """You give 1 to the points that are right. A loss is for the ones that are wrong."""
    return m > 0


@mistake("zero_one_loss", like=right_answers_counted)
def right_answers_and_boundary_counted(m):
    return m >= 0


@mistake("zero_one_loss")
def street_counts_as_wrong(m):
    """You fine points inside the street. The 0/1 loss asks only which side of the boundary a point
    is on."""
    return m < 1


@mistake("zero_one_loss", like=street_counts_as_wrong)
def street_and_edge_count_as_wrong(m):
    return m <= 1


@mistake("zero_one_loss")
def mistakes_totalled(m):
    """You return one number for all the margins. The question wants a loss for each."""
    return np.sum(m <= 0)


@mistake("zero_one_loss", like=mistakes_totalled)
def mistakes_averaged(m):
    return np.mean(m <= 0)


@mistake("logistic_loss")
def loss_overflows(m):
    """Your loss is right until the margin is very negative, and then the exponential overflows.
    Which form is safe there?"""
    return np.log(1 + np.exp(-m))


@mistake("logistic_loss", like=loss_overflows)
def loss_overflows_in_math(m):
    return [math.log(1 + math.exp(-value)) for value in m]


@mistake("logistic_loss")
def loss_overflows_on_the_safe_side(m):
    """Your loss overflows for very positive margins. Each of the two forms is safe on one side
    only."""
    return -m + np.log(1 + np.exp(m))


@mistake("logistic_loss")
def unsafe_form_on_each_side(m):
    """You use each form just where it overflows. The power of e should never be large and
    positive."""
    return np.where(m < 0, np.log(1 + np.exp(-m)), -m + np.log(1 + np.exp(m)))


@mistake("logistic_loss")
def loss_capped(m):
    """Your loss stops growing for very negative margins. Clipping, or adding a tiny number, hides
    the overflow but changes the answer."""
    return logistic_loss(np.clip(m, -500, 500))


@mistake("logistic_loss", like=loss_capped)
def loss_capped_at_700(m):
    return logistic_loss(np.clip(m, -700, 700))


@mistake("logistic_loss", like=loss_capped)
def loss_capped_at_709(m):
    return logistic_loss(np.clip(m, -709, 709))


@mistake("logistic_loss", like=loss_capped)
def loss_with_epsilon(m):
    return -np.log(1 / (1 + np.exp(-m)) + 1e-12)


@mistake("logistic_loss", like=loss_capped)
def loss_with_smaller_epsilon(m):
    return -np.log(1 / (1 + np.exp(-m)) + 1e-15)


@mistake("logistic_loss")
def loss_mirrored(m):
    """Your loss grows as a point gets safer. Check the sign of the power."""
    return logistic_loss(-m)


@mistake("logistic_loss", like=loss_mirrored)
def loss_mirrored_and_overflowing(m):
    return np.log(1 + np.exp(m))


@mistake("logistic_loss")
def loss_in_another_base(m):
    """Your losses are all off by one factor. Here log is the natural logarithm."""
    return logistic_loss(m) / np.log(2)


@mistake("logistic_loss", like=loss_in_another_base)
def loss_in_base_ten(m):
    return logistic_loss(m) / np.log(10)


@mistake("logistic_loss")
def one_for_its_logarithm(m):
    """Your loss never falls below 1. logaddexp takes the two powers of e: which power gives 1?"""
    return np.logaddexp(1, -m)


@mistake("logistic_loss")
def linear_part_missing(m):
    """Your loss is small for very wrong points too. The second form has a term outside the
    logarithm."""
    return np.log1p(np.exp(-np.abs(m)))


@mistake("logistic_loss")
def linear_part_has_the_wrong_sign(m):
    """Your loss is negative for wrong points. Check the sign of the term outside the logarithm."""
    return np.log1p(np.exp(-np.abs(m))) + np.minimum(m, 0)


@mistake("logistic_loss")
def logistic_losses_totalled(m):
    """You return one number for all the margins. The question wants a loss for each."""
    return logistic_loss(m).sum()


@mistake("logistic_loss", like=logistic_losses_totalled)
def logistic_losses_averaged(m):
    return logistic_loss(m).mean()


# Question 7


@mistake("sigmoid")
def sigmoid_mirrored(s):
    """Your sigmoid falls as the score rises. Check the sign of the power."""
    return 1 / (1 + np.exp(s))


@mistake("sigmoid")
def infinity_over_infinity(s):
    """For a large score you divide one overflow by another, which gives nan. Which form is safe
    there?"""
    return np.exp(s) / (1 + np.exp(s))


@mistake("sigmoid")
def sigmoid_overflows_in_math(s):
    """math.exp raises an error when it overflows. Choose the form by the sign of the score."""
    return [1 / (1 + math.exp(-value)) for value in s]


@mistake("sigmoid")
def sigmoid_without_brackets(s):
    """Your values are above 1. Division comes before addition, so check your brackets."""
    return 1 / 1 + np.exp(-s)


@mistake("sigmoid")
def sigmoid_of_the_size(s):
    """Your sigmoid is never below ½. A negative score needs the other form."""
    return sigmoid(np.abs(s))


@mistake("sigmoid")
def sigmoid_thresholded(s):
    """You return predictions. The question wants the probabilities themselves."""
    return sigmoid(s) >= 0.5


# Question 8


@mistake("logistic_objective")
def objective_of_the_mean_loss(w, b, X, y, C):
    """You take the mean of the losses. L has their sum."""
    return logistic_objective(w, b, X, y, C / len(y))


@mistake("logistic_objective")
def objective_without_C(w, b, X, y, C):
    """Your L does not depend on C. What is C the price of?"""
    return logistic_objective(w, b, X, y, 1)


@mistake("logistic_objective")
def C_on_the_regulariser(w, b, X, y, C):
    """Your C multiplies the regulariser. It is the price of the losses."""
    return C * logistic_objective(w, b, X, y, 1 / C)


@mistake("logistic_objective", like=C_on_the_regulariser)
def C_on_both_terms(w, b, X, y, C):
    return C * logistic_objective(w, b, X, y, 1)


@mistake("logistic_objective")
def regulariser_missing(w, b, X, y, C):
    """Your L holds only the losses. What keeps w small?"""
    return logistic_objective(w, b, X, y, C) - w @ w / 2


@mistake("logistic_objective")
def half_missing(w, b, X, y, C):
    """Your regulariser is twice as large as it should be."""
    return logistic_objective(w, b, X, y, C) + w @ w / 2


@mistake("logistic_objective")
def norm_not_squared(w, b, X, y, C):
    """Your regulariser uses the length of w. L has its square."""
    return logistic_objective(w, b, X, y, C) + (np.linalg.norm(w) - w @ w) / 2


@mistake("logistic_objective")
def objective_regularises_b(w, b, X, y, C):
    """Your regulariser includes b. It should measure w alone."""
    return logistic_objective(w, b, X, y, C) + b**2 / 2


@mistake("logistic_objective")
def loss_of_the_scores(w, b, X, y, C):
    """Your L does not depend on y. The loss is a function of the margin, not of the score."""
    return logistic_objective(w, b, X, np.ones(len(y)), C)


@mistake("logistic_objective")
def cross_entropy_of_signs(w, b, X, y, C):
    """You use the cross-entropy formula for labels 0 and 1. Ours are −1 and +1, so work from the
    margins."""
    scores = X @ w + b
    return w @ w / 2 + C * np.sum(y * logistic_loss(scores) + (1 - y) * logistic_loss(-scores))


@mistake("logistic_objective")
def objective_overflows(w, b, X, y, C):
    """Your L overflows for a very negative margin. You have already written a loss that does
    not."""
    return w @ w / 2 + C * np.log(1 + np.exp(-y * (X @ w + b))).sum()


def pulled(w, X, y, C, pulls):
    return w - C * (pulls * y) @ X, -C * pulls @ y


@mistake("logistic_gradient")
def safe_points_pull(w, b, X, y, C):
    """Your safest points pull hardest. The pull is the probability of the wrong label."""
    return pulled(w, X, y, C, sigmoid(y * (X @ w + b)))


@mistake("logistic_gradient")
def pull_of_the_score(w, b, X, y, C):
    """Your pull depends on the score, so it is wrong for one class. It should depend on the
    margin."""
    return pulled(w, X, y, C, sigmoid(-(X @ w + b)))


@mistake("logistic_gradient", like=pull_of_the_score)
def pull_of_the_positive_score(w, b, X, y, C):
    return pulled(w, X, y, C, sigmoid(X @ w + b))


@mistake("logistic_gradient")
def pull_is_the_loss(w, b, X, y, C):
    """You weight each point by its loss. The chain rule wants the loss's slope."""
    return pulled(w, X, y, C, logistic_loss(y * (X @ w + b)))


@mistake("logistic_gradient")
def pull_has_the_wrong_sign(w, b, X, y, C):
    """The points' part of your gradient has the wrong sign. The loss falls as the margin grows."""
    return logistic_gradient(w, b, X, y, -C)


@mistake("logistic_gradient")
def downhill_for_gradient(w, b, X, y, C):
    """You return the direction downhill. The gradient points uphill, and the optimiser turns it
    round."""
    g_w, g_b = logistic_gradient(w, b, X, y, C)
    return -g_w, -g_b


@mistake("logistic_gradient")
def gradient_without_w(w, b, X, y, C):
    """Your g_w holds only the points' part. What is the gradient of the regulariser?"""
    g_w, g_b = logistic_gradient(w, b, X, y, C)
    return g_w - w, g_b


@mistake("logistic_gradient")
def gradient_regularises_b(w, b, X, y, C):
    """Your g_b contains b itself. Look at L again: is b in the regulariser?"""
    g_w, g_b = logistic_gradient(w, b, X, y, C)
    return g_w, g_b + b


@mistake("logistic_gradient")
def C_missing_from_the_gradient(w, b, X, y, C):
    """C is missing from g_b, or from both parts. It multiplies every loss, and so every slope."""
    g_w, g_b = logistic_gradient(w, b, X, y, C)
    return g_w, g_b / C


@mistake("logistic_gradient", like=C_missing_from_the_gradient)
def C_missing_from_both_parts(w, b, X, y, C):
    return logistic_gradient(w, b, X, y, 1)


@mistake("logistic_gradient")
def gradient_of_the_mean_loss(w, b, X, y, C):
    """You average over the points. L adds their losses up, and so must its gradient."""
    return logistic_gradient(w, b, X, y, C / len(y))


@mistake("logistic_gradient")
def residuals_of_signs(w, b, X, y, C):
    """Probability minus label is the formula for labels 0 and 1. Ours are −1 and +1."""
    residuals = sigmoid(X @ w + b) - y
    return w + C * residuals @ X, C * residuals.sum()


@mistake("logistic_gradient")
def gradient_overflows(w, b, X, y, C):
    """Your pull is nan for a very negative margin. You have already written a sigmoid that is
    not."""
    powers = np.exp(-y * (X @ w + b))
    return pulled(w, X, y, C, powers / (1 + powers))


# Question 9


@mistake("train_logistic")
def never_leaves_the_start(X, y, C):
    """You return w = 0 and b = 0, as if there had been no search. Print each vector that your
    search tries, with the objective and the gradient that it gets there."""
    return np.zeros(X.shape[1]), 0.0


@mistake("train_logistic")
def trained_without_C(X, y, C):
    """Your result is the same whatever C is. Both L and its gradient need the C that you are
    given."""
    return train_logistic(X, y, 1.0)


@mistake("train_logistic")
def trained_with_C_inverted(X, y, C):
    """Your result is the one for 1 / C. C multiplies the losses, not the regulariser."""
    return train_logistic(X, y, 1 / C)


@mistake("train_logistic")
def bias_never_trained(X, y, C):
    """Your b stays at exactly 0. It must go from the optimiser's vector into both L and its
    gradient, and from there into your result."""
    return minimize(lambda w: logistic_objective(w, 0, X, y, C), np.zeros(X.shape[1])).x, 0.0


@mistake("train_logistic")
def bias_trained_as_a_weight(X, y, C):
    """Your result is the minimum with b regularised, as if b were the weight of a column of ones.
    L leaves b out of the regulariser."""
    ones = np.column_stack([X, np.ones(len(y))])
    z = minimize(lambda z: logistic_objective(z, 0, ones, y, C), np.zeros(ones.shape[1])).x
    return z[:-1], z[-1]


@mistake("train_logistic")
def unpacked_in_another_order(X, y, C):
    """The numbers are right, but in the wrong places. Is b first or last in your vector?"""
    z = np.roll(np.append(*train_logistic(X, y, C)), 1)
    return z[:-1], z[-1]


@mistake("train_logistic")
def still_packed(X, y, C):
    """You return the optimiser's whole vector. Take it apart into w and b."""
    return np.append(*train_logistic(X, y, C))


@mistake("train_logistic")
def not_at_the_minimum(X, y, C):
    """This is not the bottom of the bowl. At your result, print logistic_objective and
    logistic_gradient, and beside them what your search computes for the two. If they differ, it is
    not minimising L. If they agree, it ends before the gradient is tiny."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(50):
        g_w, g_b = logistic_gradient(w, b, X, y, C)
        w, b = w - 0.01 * g_w, b - 0.01 * g_b
    return w, b


def cut_short(method, X, y, C):
    def objective(z):
        return logistic_objective(z[:-1], z[-1], X, y, C)

    z = minimize(objective, np.zeros(X.shape[1] + 1), method=method, options={"maxiter": 10}).x
    return z[:-1], z[-1]


@mistake("train_logistic", like=not_at_the_minimum)
def ten_iterations(X, y, C):
    return cut_short("BFGS", X, y, C)


@mistake("train_logistic", like=not_at_the_minimum)
def ten_iterations_of_l_bfgs(X, y, C):
    return cut_short("L-BFGS-B", X, y, C)


@mistake("train_logistic", like=not_at_the_minimum)
def a_thousand_small_steps(X, y, C):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(1000):
        g_w, g_b = logistic_gradient(w, b, X, y, C)
        w, b = w - 0.01 * g_w, b - 0.01 * g_b
    return w, b


# Question 10


def of_each_class(statistic, X, y):
    return np.array([statistic(X[y == label]) for label in (-1, 1)])


def with_variances(variances, X, y):
    priors, means, _ = fit_naive_bayes(X, y, 0)
    return priors, means, variances


@mistake("fit_naive_bayes")
def classes_swapped(X, y, smoothing):
    """Your two classes are the wrong way round. Index 0 is the class −1."""
    return fit_naive_bayes(X, -y, smoothing)


@mistake("fit_naive_bayes")
def classes_in_order_of_appearance(X, y, smoothing):
    """Your index 0 is whichever class comes first in y. It must always be the class −1."""
    return fit_naive_bayes(X, -y[0] * y, smoothing)


@mistake("fit_naive_bayes")
def class_zero_sought(X, y, smoothing):
    """You look for points labelled 0, and there are none. The index is 0, but the label is −1."""
    classes = [X[y == 0], X[y == 1]]
    means = [rows.mean(axis=0) for rows in classes]
    variances = [rows.var(axis=0) + smoothing for rows in classes]
    return [len(rows) / len(X) for rows in classes], means, variances


@mistake("fit_naive_bayes")
def counts_for_priors(X, y, smoothing):
    """Your priors are counts. As probabilities, they should add up to 1."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors * len(y), means, variances


@mistake("fit_naive_bayes")
def equal_priors(X, y, smoothing):
    """Your priors are always ½. They should say how common each class is in y."""
    return [0.5, 0.5], *fit_naive_bayes(X, y, smoothing)[1:]


@mistake("fit_naive_bayes")
def priors_in_another_order(X, y, smoothing):
    """Your priors are right, but not always in the order of the classes. Index 0 is the class −1,
    however rare it is."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return np.sort(priors)[::-1], means, variances


@mistake("fit_naive_bayes", like=priors_in_another_order)
def priors_swapped(X, y, smoothing):
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors[::-1], means, variances


@mistake("fit_naive_bayes")
def priors_smoothed(X, y, smoothing):
    """Your smoothing changes the priors. It is for the variances only."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return (priors * len(y) + smoothing) / (len(y) + 2 * smoothing), means, variances


@mistake("fit_naive_bayes")
def means_over_all_points(X, y, smoothing):
    """You divide a class's sum by the number of all points. How many points are in the sum?"""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors, means * priors[:, None], variances


@mistake("fit_naive_bayes")
def features_pooled(X, y, smoothing):
    """You have one mean and one variance for each class. Each feature needs its own: along which
    axis do you average?"""
    priors = fit_naive_bayes(X, y, smoothing)[0]
    return priors, of_each_class(np.mean, X, y), of_each_class(np.var, X, y) + smoothing


@mistake("fit_naive_bayes")
def classes_as_columns(X, y, smoothing):
    """Your tables have a column for each class. They should have a row for each."""
    priors, means, variances = fit_naive_bayes(X, y, smoothing)
    return priors, means.T, variances.T


@mistake("fit_naive_bayes")
def divided_by_one_less(X, y, smoothing):
    """Your variances divide by one less than the class's size, as pandas and np.cov do. See the
    handout's divisor."""
    return with_variances(of_each_class(lambda A: A.var(axis=0, ddof=1), X, y) + smoothing, X, y)


@mistake("fit_naive_bayes")
def variances_over_all_points(X, y, smoothing):
    """Your variances divide by the number of all points. How many points are in the sum?"""
    priors, _, variances = fit_naive_bayes(X, y, 0)
    return with_variances(variances * priors[:, None] + smoothing, X, y)


@mistake("fit_naive_bayes")
def deviations_for_variances(X, y, smoothing):
    """You return standard deviations. A variance is the square of one."""
    return with_variances(of_each_class(lambda A: A.std(axis=0), X, y) + smoothing, X, y)


@mistake("fit_naive_bayes")
def variances_of_all_points(X, y, smoothing):
    """Both your classes get the variances of all the points. Each has its own, around its own
    means."""
    return with_variances(np.tile(X.var(axis=0), (2, 1)) + smoothing, X, y)


@mistake("fit_naive_bayes")
def smoothing_unused(X, y, smoothing):
    """Your variances do not depend on smoothing."""
    return fit_naive_bayes(X, y, 0)


@mistake("fit_naive_bayes")
def smoothing_as_a_floor(X, y, smoothing):
    """You smooth only the variances that are small or zero. The handout adds to every one."""
    return with_variances(np.maximum(fit_naive_bayes(X, y, 0)[2], smoothing), X, y)


@mistake("fit_naive_bayes", like=smoothing_as_a_floor)
def smoothing_for_zeros_only(X, y, smoothing):
    variances = fit_naive_bayes(X, y, 0)[2]
    return with_variances(np.where(variances == 0, smoothing, variances), X, y)


@mistake("fit_naive_bayes")
def smoothing_scaled(X, y, smoothing):
    """You scale smoothing by the largest variance, as scikit-learn does. Here it is added as it
    is."""
    return fit_naive_bayes(X, y, smoothing * X.var(axis=0).max())


# Question 11


def squares(means, variances, X):
    """Of shape (n, 2, d)."""
    return (X[:, None] - means) ** 2 / variances


def densities(means, variances, X):
    return np.exp(-squares(means, variances, X) / 2) / np.sqrt(2 * np.pi * variances)


def difference(priors, terms):
    return np.diff(np.log(priors) + terms.sum(axis=2)).ravel()


@mistake("log_odds")
def odds_reversed(priors, means, variances, X):
    """Your log-odds have the wrong sign. They are positive where +1, which has index 1, is the
    likelier class."""
    return -log_odds(priors, means, variances, X)


@mistake("log_odds")
def priors_left_out(priors, means, variances, X):
    """Your log-odds do not depend on the priors. A rare class needs more evidence."""
    return log_odds(np.ones(2), means, variances, X)


@mistake("log_odds")
def priors_without_logarithm(priors, means, variances, X):
    """You add the priors themselves. Everything else in the sum is a logarithm."""
    return log_odds(np.exp(priors), means, variances, X)


@mistake("log_odds")
def prior_for_each_feature(priors, means, variances, X):
    """You count the prior once for each feature. Nature picks the class only once."""
    return log_odds(priors ** X.shape[1], means, variances, X)


@mistake("log_odds")
def bell_height_left_out(priors, means, variances, X):
    """You leave out the term in log v. It does not cancel: a wider bell is also a lower one."""
    return difference(priors, -squares(means, variances, X) / 2)


@mistake("log_odds")
def bell_height_not_halved(priors, means, variances, X):
    """Your term in log v is twice too large. The density has the square root of the variance below
    the line."""
    return difference(priors, -np.log(variances) - squares(means, variances, X) / 2)


@mistake("log_odds")
def square_not_halved(priors, means, variances, X):
    """Your squared distances count double. Look at what they are divided by."""
    return difference(priors, -np.log(variances) / 2 - squares(means, variances, X))


@mistake("log_odds")
def square_times_the_variance(priors, means, variances, X):
    """You multiply by the variance where you should divide. `a / 2 * v` is not `a / (2 * v)`."""
    return difference(priors, -np.log(variances) / 2 - squares(means, 1 / variances, X) / 2)


@mistake("log_odds")
def variances_squared(priors, means, variances, X):
    """You treat the variances as standard deviations. Which of the two does your formula, or
    scipy's `scale`, expect?"""
    return log_odds(priors, means, variances**2, X)


@mistake("log_odds")
def features_averaged(priors, means, variances, X):
    """You average over the features. Independent evidence adds up."""
    odds = np.log(priors[1] / priors[0])
    return odds + (log_odds(priors, means, variances, X) - odds) / X.shape[1]


@mistake("log_odds")
def densities_underflow(priors, means, variances, X):
    """You form the densities and then take logarithms, and by then they have underflowed to 0. Work
    with logarithms throughout."""
    return np.diff(np.log(priors * densities(means, variances, X).prod(axis=2))).ravel()


@mistake("log_odds", like=densities_underflow)
def each_density_underflows(priors, means, variances, X):
    return difference(priors, np.log(densities(means, variances, X)))


@mistake("log_odds", like=densities_underflow)
def ratio_underflows(priors, means, variances, X):
    joint = priors * densities(means, variances, X).prod(axis=2)
    return np.log(joint[:, 1] / joint[:, 0])


@mistake("log_odds")
def probability_for_log_odds(priors, means, variances, X):
    """You return the probability of +1. The question wants the score that goes into the sigmoid."""
    return sigmoid(log_odds(priors, means, variances, X))


@mistake("log_odds")
def labels_for_log_odds(priors, means, variances, X):
    """You return predictions. The question wants the log-odds, which also say how sure the model
    is."""
    return np.sign(log_odds(priors, means, variances, X))


# Question 12


def around(means, variances, k, noise):
    return means[k] + np.sqrt(variances[k]) * noise, 2 * k - 1


def begun(priors, n, seed):
    """A generator, and each point's class index."""
    rng = np.random.default_rng(seed)
    return rng, rng.choice(2, size=n, p=priors)


@mistake("sample_naive_bayes")
def variance_for_deviation(priors, means, variances, n, seed):
    """Your spread is the square of what it should be. Does your generator expect a variance or a
    standard deviation?"""
    return sample_naive_bayes(priors, means, variances**2, n, seed)


@mistake("sample_naive_bayes")
def drawn_with_the_wrong_spread(priors, means, variances, n, seed):
    """Your points are not spread as the model says. Each feature's noise is scaled by the root of
    its own variance, in the point's own class."""
    return sample_naive_bayes(priors, means, np.ones_like(variances), n, seed)


@mistake("sample_naive_bayes", like=drawn_with_the_wrong_spread)
def spread_of_the_first_class(priors, means, variances, n, seed):
    return sample_naive_bayes(priors, means, variances[[0, 0]], n, seed)


@mistake("sample_naive_bayes")
def drawn_around_the_wrong_centre(priors, means, variances, n, seed):
    """Your points are not centred on their class's means. A point is its class's row of means,
    which is row 0 for the label −1, plus noise that is centred on 0."""
    return sample_naive_bayes(priors, means[[1, 1]], variances, n, seed)


@mistake("sample_naive_bayes", like=drawn_around_the_wrong_centre)
def labels_used_as_indices(priors, means, variances, n, seed):
    return sample_naive_bayes(priors, means[[1, 1]], variances[[1, 1]], n, seed)


@mistake("sample_naive_bayes", like=drawn_around_the_wrong_centre)
def means_stretched_too(priors, means, variances, n, seed):
    return sample_naive_bayes(priors, means * np.sqrt(variances), variances, n, seed)


@mistake("sample_naive_bayes")
def noise_is_not_gaussian(priors, means, variances, n, seed):
    """Your noise has no tails. `random` and `rand` are uniform between 0 and 1; a bell needs normal
    noise."""
    rng, k = begun(priors, n, seed)
    return around(means, variances, k, rng.random(means[k].shape))


@mistake("sample_naive_bayes")
def priors_not_used(priors, means, variances, n, seed):
    """About half of your points are in each class. The chance of +1 should be priors[1]."""
    return sample_naive_bayes(np.full(2, 0.5), means, variances, n, seed)


@mistake("sample_naive_bayes")
def priors_reversed(priors, means, variances, n, seed):
    """Each class's share is near the other's prior. priors[1] is the probability of +1."""
    return sample_naive_bayes(priors[::-1], means, variances, n, seed)


@mistake("sample_naive_bayes")
def one_class_for_all(priors, means, variances, n, seed):
    """All your points have one class. Each point draws its own, and a seed is set only once."""
    rng, k = begun(priors, 1, seed)
    return around(means, variances, np.repeat(k, n), rng.normal(size=(n, means.shape[1])))


@mistake("sample_naive_bayes")
def counts_fixed(priors, means, variances, n, seed):
    """Your classes have the same sizes for every seed. Each point should draw its class at random,
    from a generator made from that seed."""
    k = (np.arange(n) < round(n * priors[1])).astype(int)
    return around(means, variances, k, np.random.default_rng(seed).normal(size=means[k].shape))


@mistake("sample_naive_bayes")
def indices_for_labels(priors, means, variances, n, seed):
    """You use 0 as a label. 0 and 1 are the classes' indices: which label does 0 stand for?"""
    X, y = sample_naive_bayes(priors, means, variances, n, seed)
    return X, (y + 1) // 2


@mistake("sample_naive_bayes")
def same_noise_for_every_feature(priors, means, variances, n, seed):
    """A point's features rise and fall together. Each needs a random number of its own."""
    rng, k = begun(priors, n, seed)
    return around(means, variances, k, rng.normal(size=(n, 1)))


@mistake("sample_naive_bayes")
def same_noise_for_every_point(priors, means, variances, n, seed):
    """All the points of a class are the same. Each needs noise of its own, from a generator that is
    seeded only once."""
    rng, k = begun(priors, n, seed)
    return around(means, variances, k, rng.normal(size=means.shape[1]))


@mistake("sample_naive_bayes")
def wrong_number_of_points(priors, means, variances, n, seed):
    """n is the number of points in all, not the number in each class."""
    return sample_naive_bayes(priors, means, variances, 2 * n, seed)


@mistake("sample_naive_bayes")
def labels_before_points(priors, means, variances, n, seed):
    """You return the labels first. The order is (X, y)."""
    return sample_naive_bayes(priors, means, variances, n, seed)[::-1]


@mistake("sample_naive_bayes")
def seed_ignored(priors, means, variances, n, seed):
    """Some of your random numbers do not come from the seed. Draw both the classes and the noise
    from a generator made from it."""
    return sample_naive_bayes(priors, means, variances, n, None)


@mistake("sample_naive_bayes")
def seed_fixed(priors, means, variances, n, seed):
    """Two seeds give you the same points. Make your generator from the seed that you are given."""
    return sample_naive_bayes(priors, means, variances, n, 42)
