"""Wrong solutions of questions 6 to 9. A name is a mistake's id, and a docstring its hint.

A function imported from hw2 is the reference's version.
"""

import math

import numpy as np
from hw2 import logistic_gradient, logistic_loss, logistic_objective, sigmoid, train_logistic
from scipy.optimize import minimize

from svmkit.checks import mistake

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
