"""Wrong solutions of questions 1 and 2. A name is a mistake's id, and a docstring its hint.

A function imported from hw1 is the reference's version.
"""

import numpy as np
from hw1 import hinge_loss, svm_objective

from svmkit.checks import mistake

# Question 1


@mistake("hinge_loss")
def no_clipping(w, b, X, y):
    """Some of your losses are negative. What should a point pay that is well clear of the
    street?"""
    return 1 - y * (X @ w + b)


@mistake("hinge_loss")
def clipped_on_the_wrong_side(w, b, X, y):
    """Your losses are never above 0. Which of the two numbers should a point pay?"""
    return np.minimum(0, 1 - y * (X @ w + b))


@mistake("hinge_loss")
def loss_without_bias(w, b, X, y):
    """Your loss does not depend on b. What is a point's score?"""
    return hinge_loss(w, 0, X, y)


@mistake("hinge_loss")
def bias_subtracted(w, b, X, y):
    """Your b moves the score the wrong way. Some books write w·x − b; which sign do we use?"""
    return hinge_loss(w, -b, X, y)


@mistake("hinge_loss")
def bias_outside_the_product(w, b, X, y):
    """The label multiplies only part of your score. Check your brackets: b is in the score too."""
    return np.maximum(0, 1 - (y * (X @ w) + b))


@mistake("hinge_loss", like=bias_outside_the_product)
def bias_outside_all_brackets(w, b, X, y):
    return np.maximum(0, 1 - y * (X @ w) + b)


@mistake("hinge_loss")
def perceptron_loss(w, b, X, y):
    """You fine only points on the wrong side. From which margin on is a point free?"""
    return np.maximum(0, -y * (X @ w + b))


@mistake("hinge_loss", like=perceptron_loss)
def only_misclassified_points_fined(w, b, X, y):
    return hinge_loss(w, b, X, y) * (y * (X @ w + b) < 0)


@mistake("hinge_loss")
def loss_without_labels(w, b, X, y):
    """Your loss does not depend on y. A score of −3 is good for one label and bad for the other."""
    return np.maximum(0, 1 - (X @ w + b))


@mistake("hinge_loss")
def margin_sign_flipped(w, b, X, y):
    """Your loss grows as a point gets safer. Should the margin be added to 1, or taken from it?"""
    return hinge_loss(w, b, X, -y)


@mistake("hinge_loss", like=margin_sign_flipped)
def shortfall_reversed(w, b, X, y):
    return np.maximum(0, y * (X @ w + b) - 1)


@mistake("hinge_loss")
def squared_hinge(w, b, X, y):
    """You square the loss. Look at the picture: how does the hinge grow with the distance?"""
    return hinge_loss(w, b, X, y) ** 2


@mistake("hinge_loss")
def loss_of_the_prediction(w, b, X, y):
    """You use only the sign of the score. The hinge needs to know how far a point has strayed."""
    return np.maximum(0, 1 - y * np.sign(X @ w + b))


@mistake("hinge_loss")
def one_loss_for_all(w, b, X, y):
    """You return one number for all the points. This question wants each point's own loss."""
    return hinge_loss(w, b, X, y).sum()


@mistake("hinge_loss", like=one_loss_for_all)
def mean_loss(w, b, X, y):
    return hinge_loss(w, b, X, y).mean()


@mistake("hinge_loss")
def max_over_the_points(w, b, X, y):
    """You return the largest loss. np.max reduces an array; which function compares elementwise?"""
    return np.max(1 - y * (X @ w + b), 0)


@mistake("hinge_loss", like=max_over_the_points)
def max_over_the_losses(w, b, X, y):
    return hinge_loss(w, b, X, y).max()


@mistake("hinge_loss")
def broadcast_to_a_square(w, b, X, y):
    """Your result is n by n. A column (n, 1) times a vector (n,) broadcasts: print both shapes."""
    return np.maximum(0, 1 - y * (X @ w + b)[:, None])


@mistake("hinge_loss", like=broadcast_to_a_square)
def labels_as_a_column(w, b, X, y):
    return np.maximum(0, 1 - y[:, None] * (X @ w + b))


@mistake("hinge_loss")
def losses_as_a_column(w, b, X, y):
    """Your numbers are right, but shape (n, 1) is not (n,), and it would broadcast badly later."""
    return hinge_loss(w, b, X, y)[:, None]


@mistake("hinge_loss")
def losses_stored_as_integers(w, b, X, y):
    """Your losses lose their fractions when y holds integers. What dtype has np.zeros_like(y)?"""
    return hinge_loss(w, b, X, y).astype(y.dtype)


# Question 2


def total(w, b, X, y):
    return hinge_loss(w, b, X, y).sum()


@mistake("svm_objective")
def mean_for_sum(w, b, X, y, C):
    """You average the losses. Some books do, but what does our J do with them?"""
    return svm_objective(w, b, X, y, C / len(y))


@mistake("svm_objective")
def no_half(w, b, X, y, C):
    """Your regulariser is twice too large. Look at the factor in front of it."""
    return w @ w + C * total(w, b, X, y)


@mistake("svm_objective")
def norm_not_squared(w, b, X, y, C):
    """Your regulariser uses the length of w. Which power of the length is in J?"""
    return np.linalg.norm(w) / 2 + C * total(w, b, X, y)


@mistake("svm_objective")
def sum_squared(w, b, X, y, C):
    """You add up w and then square. In a squared length, which comes first?"""
    return w.sum() ** 2 / 2 + C * total(w, b, X, y)


@mistake("svm_objective")
def C_on_the_regulariser(w, b, X, y, C):
    """Your C multiplies the regulariser. What is C the price of?"""
    return C * (w @ w) / 2 + total(w, b, X, y)


@mistake("svm_objective", like=C_on_the_regulariser)
def C_on_both_terms(w, b, X, y, C):
    return C * svm_objective(w, b, X, y, 1)


@mistake("svm_objective")
def objective_without_C(w, b, X, y, C):
    """Your J is the same for every C. Where does the price come in?"""
    return svm_objective(w, b, X, y, 1)


@mistake("svm_objective")
def objective_regularises_bias(w, b, X, y, C):
    """Your regulariser includes b. Does b change the width of the street?"""
    return svm_objective(w, b, X, y, C) + b**2 / 2


@mistake("svm_objective")
def no_regulariser(w, b, X, y, C):
    """Your J has only the fines. What makes the SVM prefer a wide street?"""
    return C * total(w, b, X, y)


@mistake("svm_objective")
def losses_not_added_up(w, b, X, y, C):
    """You return a number for each point. J is one number for all of them."""
    return w @ w / 2 + C * hinge_loss(w, b, X, y)


@mistake("svm_objective")
def regulariser_for_each_point(w, b, X, y, C):
    """You count the regulariser once for each point. Is it inside the sum, or outside?"""
    return np.sum(w @ w / 2 + C * hinge_loss(w, b, X, y))


@mistake("svm_objective")
def losses_squared(w, b, X, y, C):
    """You square the losses. In J, only the norm of w is squared."""
    return w @ w / 2 + C * (hinge_loss(w, b, X, y) ** 2).sum()
