"""Wrong solutions of questions 1 and 2. A name is a mistake's id, and a docstring its hint.

A function imported from hw2 is the reference's version.
"""

import numpy as np
from hw2 import functional_margins, geometric_margins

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
