"""Wrong solutions of questions 3 to 5. A name is a mistake's id, and a docstring its hint.

A function imported from hw2 is the reference's version.
"""

import numpy as np
from hw2 import (
    find_support_vectors,
    functional_margins,
    geometric_margins,
    hard_margin_svm,
    soft_margin_svm,
)
from qp import solve_qp

from svmkit.checks import mistake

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
