"""Wrong solutions of questions 9 to 11. A name is a mistake's id, and a docstring its hint.

A function imported from hw3 is the reference's version.
"""

import numpy as np
from hw3 import epsilon_loss, fit_least_squares, fit_svr
from qp import solve_qp

from svmkit.checks import mistake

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
def bias_is_the_mean_residual(X, y, C, epsilon):
    """Your w is right, but your b is the mean residual, as in least squares. Here b is one of the
    program's unknowns."""
    w, _ = fit_svr(X, y, C, epsilon)
    return w, np.mean(y - X @ w)


@mistake("fit_svr")
def whole_vector_returned(X, y, C, epsilon):
    """You return all the unknowns. Pick w and b out of them; the slacks have done their job."""
    return unknowns(X, y, C, epsilon)
