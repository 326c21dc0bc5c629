"""Wrong solutions of hw1. The name is the mistake's id, and the docstring is its hint.

A function imported from hw1 is the reference's version.
"""

import numpy as np
from hw1 import (
    accuracy,
    cross_val_score,
    fit_and_test,
    hinge_loss,
    kfold_split,
    predict,
    select_C,
    svm_objective,
    svm_subgradient,
    train_svm,
    train_val_split,
)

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


# Question 3


def pull(X, y, counted):
    """The sums of y_i x_i and of y_i over the counted points."""
    return y[counted] @ X[counted], y[counted].sum()


def gradient_over(counted, w, X, y, C):
    on_w, on_b = pull(X, y, counted)
    return w - C * on_w, -C * on_b


@mistake("svm_subgradient")
def hinge_gradient_sign_flipped(w, b, X, y, C):
    """The points' part of your gradient has the wrong sign. Differentiate 1 − y(w·x + b) again."""
    return svm_subgradient(w, b, X, y, -C)


@mistake("svm_subgradient", like=hinge_gradient_sign_flipped)
def g_w_sign_flipped(w, b, X, y, C):
    return svm_subgradient(w, b, X, y, -C)[0], svm_subgradient(w, b, X, y, C)[1]


@mistake("svm_subgradient")
def downhill_direction(w, b, X, y, C):
    """You return the way downhill. A gradient points uphill; question 4 supplies the minus."""
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return -g_w, -g_b


@mistake("svm_subgradient")
def g_b_sign_flipped(w, b, X, y, C):
    """Your g_b has the wrong sign. If a +1 point is fined, does raising b raise J or lower it?"""
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w, -g_b


@mistake("svm_subgradient")
def w_missing(w, b, X, y, C):
    """Your g_w has only the points' part. J has another term that depends on w."""
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w - w, g_b


@mistake("svm_subgradient")
def w_for_each_point(w, b, X, y, C):
    """You add w again and again. How many times does the regulariser appear in J?"""
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w + (len(y) - 1) * w, g_b


@mistake("svm_subgradient", like=w_for_each_point)
def w_for_each_violator(w, b, X, y, C):
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w + (np.sum(y * (X @ w + b) < 1) - 1) * w, g_b


@mistake("svm_subgradient")
def regulariser_gradient_scaled(w, b, X, y, C):
    """The regulariser's part of your g_w has a factor too many. Differentiate ½‖w‖² on its own."""
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w + w, g_b


@mistake("svm_subgradient", like=regulariser_gradient_scaled)
def regulariser_gradient_halved(w, b, X, y, C):
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w - w / 2, g_b


@mistake("svm_subgradient", like=regulariser_gradient_scaled)
def regulariser_gradient_times_C(w, b, X, y, C):
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w + (C - 1) * w, g_b


@mistake("svm_subgradient")
def g_b_without_C(w, b, X, y, C):
    """Your g_b is the same for every C. In J, does C multiply the part that depends on b?"""
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w, g_b / C


@mistake("svm_subgradient")
def g_w_without_C(w, b, X, y, C):
    """Your g_w is the same for every C. The price multiplies each loss, and so its gradient."""
    return svm_subgradient(w, b, X, y, 1)[0], svm_subgradient(w, b, X, y, C)[1]


@mistake("svm_subgradient", like=g_w_without_C)
def subgradient_without_C(w, b, X, y, C):
    return svm_subgradient(w, b, X, y, 1)


@mistake("svm_subgradient")
def gradient_regularises_bias(w, b, X, y, C):
    """Your g_b contains b itself. Look at J again: which terms depend on b?"""
    g_w, g_b = svm_subgradient(w, b, X, y, C)
    return g_w, g_b + b


@mistake("svm_subgradient")
def g_b_is_zero(w, b, X, y, C):
    """Your g_b is always 0. The regulariser leaves b out, but do the losses?"""
    return svm_subgradient(w, b, X, y, C)[0], 0.0


@mistake("svm_subgradient")
def g_b_over_all_points(w, b, X, y, C):
    """Your g_b adds up every label. Does a safe point's loss depend on b?"""
    return svm_subgradient(w, b, X, y, C)[0], -C * y.sum()


@mistake("svm_subgradient")
def g_b_counts_points(w, b, X, y, C):
    """Your g_b counts the fined points. Do a +1 and a −1 point pull b the same way?"""
    return svm_subgradient(w, b, X, y, C)[0], -C * np.sum(y * (X @ w + b) < 1)


@mistake("svm_subgradient")
def g_w_without_labels(w, b, X, y, C):
    """Your g_w adds up the fined points without their labels. Do both classes pull the same way?"""
    return w - C * X[y * (X @ w + b) < 1].sum(axis=0), svm_subgradient(w, b, X, y, C)[1]


@mistake("svm_subgradient")
def only_misclassified_points(w, b, X, y, C):
    """You count only points on the wrong side. Does a point inside the street pay a fine?"""
    return gradient_over(y * (X @ w + b) < 0, w, X, y, C)


@mistake("svm_subgradient", like=only_misclassified_points)
def only_misclassified_or_undecided(w, b, X, y, C):
    return gradient_over(y * (X @ w + b) <= 0, w, X, y, C)


@mistake("svm_subgradient")
def all_points_counted(w, b, X, y, C):
    """You count every point. What is the slope of the hinge where it is flat?"""
    return gradient_over(y != 0, w, X, y, C)


@mistake("svm_subgradient")
def safe_points_counted(w, b, X, y, C):
    """You count the safe points, and not the fined ones. Check which way your comparison goes."""
    return gradient_over(y * (X @ w + b) > 1, w, X, y, C)


@mistake("svm_subgradient")
def violators_found_without_bias(w, b, X, y, C):
    """You pick the fined points by a wrong margin. It is the label times the whole score, with
    b."""
    return svm_subgradient(w, 0, X, y, C)


@mistake("svm_subgradient", like=violators_found_without_bias)
def violators_found_without_labels(w, b, X, y, C):
    return gradient_over(X @ w + b < 1, w, X, y, C)


@mistake("svm_subgradient", like=violators_found_without_bias)
def violators_and_kinks_found_without_labels(w, b, X, y, C):
    return gradient_over(X @ w + b <= 1, w, X, y, C)


@mistake("svm_subgradient", like=violators_found_without_bias)
def violators_and_kinks_found_without_bias(w, b, X, y, C):
    return gradient_over(y * (X @ w) <= 1, w, X, y, C)


@mistake("svm_subgradient", like=violators_found_without_bias)
def violators_found_with_bias_outside(w, b, X, y, C):
    return gradient_over(y * (X @ w) + b < 1, w, X, y, C)


@mistake("svm_subgradient")
def gradient_averaged(w, b, X, y, C):
    """You average over the points. J adds their losses up, and so does its gradient."""
    return svm_subgradient(w, b, X, y, C / len(y))


@mistake("svm_subgradient", like=gradient_averaged)
def gradient_averaged_over_violators(w, b, X, y, C):
    return svm_subgradient(w, b, X, y, C / max(1, np.sum(y * (X @ w + b) < 1)))


@mistake("svm_subgradient")
def only_the_last_violator(w, b, X, y, C):
    """Only the last fined point shows in your result. Does your loop add to it, or overwrite it?"""
    last = np.flatnonzero(y * (X @ w + b) < 1)[-1:]
    return svm_subgradient(w, b, X, y, C)[0], gradient_over(last, w, X, y, C)[1]


@mistake("svm_subgradient", like=only_the_last_violator)
def only_the_last_violator_in_both(w, b, X, y, C):
    return gradient_over(np.flatnonzero(y * (X @ w + b) < 1)[-1:], w, X, y, C)


@mistake("svm_subgradient")
def summed_over_features(w, b, X, y, C):
    """Your sum runs over the features as well as the points. Which axis should it run along?"""
    on_w, on_b = pull(X, y, y * (X @ w + b) < 1)
    return w - C * on_w.sum(), -C * on_b


@mistake("svm_subgradient")
def changed_argument(w, b, X, y, C):
    """You change w. After `g_w = w` both names mean one array, and `-=` works in place."""
    on_w, on_b = pull(X, y, y * (X @ w + b) < 1)
    w -= C * on_w
    return w, -C * on_b


@mistake("svm_subgradient", like=changed_argument)
def w_changed_in_the_loop(w, b, X, y, C):
    g_b = 0
    for x, label in zip(X, y, strict=True):
        if label * (x @ w + b) < 1:
            w -= C * label * x
            g_b -= C * label
    return w, g_b


@mistake("svm_subgradient")
def kink_counted_in_one_only(w, b, X, y, C):
    """At a margin of exactly 1 you may count a point or not, but g_w and g_b must agree."""
    return gradient_over(y * (X @ w + b) <= 1, w, X, y, C)[0], svm_subgradient(w, b, X, y, C)[1]


# Question 4


def step(w, b, g_w, g_b, s):
    norm = np.sqrt(g_w @ g_w + g_b**2)
    return w - s * g_w / norm, b - s * g_b / norm


def walk(X, y, C, steps, move=step):
    """The points visited, when `move` makes each step."""
    points = [(np.zeros(X.shape[1]), 0.0)]
    for s in np.geomspace(1, 1e-3, 1000) if steps is None else steps:
        g_w, g_b = svm_subgradient(*points[-1], X, y, C)
        if not (np.any(g_w) or g_b):
            break
        points.append(move(*points[-1], g_w, g_b, s))
    return points


def lowest(points, X, y, C):
    return min(points, key=lambda point: svm_objective(*point, X, y, C))


def descend(X, y, C, steps, move):
    return lowest(walk(X, y, C, steps, move), X, y, C)


@mistake("train_svm")
def returns_the_start(X, y, C, step_sizes=None):
    """You always return the start. Either your steps go uphill (check their sign), or the best
    point is never updated (check that comparison)."""
    return descend(X, y, C, step_sizes, lambda w, b, g_w, g_b, s: step(w, b, g_w, g_b, -s))


@mistake("train_svm", like=returns_the_start)
def best_never_updated(X, y, C, step_sizes=None):
    return walk(X, y, C, step_sizes)[0]


@mistake("train_svm")
def bias_never_updated(X, y, C, step_sizes=None):
    """Your b stays at 0, so the boundary must pass through the origin. Each step moves b too."""
    return descend(X, y, C, step_sizes, lambda w, b, *rest: (step(w, b, *rest)[0], b))


@mistake("train_svm")
def bias_moves_uphill(X, y, C, step_sizes=None):
    """Your w moves against its gradient, but b moves along with its own. Check that sign."""
    return descend(X, y, C, step_sizes, lambda w, b, g_w, g_b, s: step(w, b, g_w, -g_b, s))


@mistake("train_svm")
def last_point_for_best(X, y, C, step_sizes=None):
    """You return the last point, but a step can make J worse. Which point is asked for?"""
    return walk(X, y, C, step_sizes)[-1]


@mistake("train_svm")
def best_point_overwritten(X, y, C, step_sizes=None):
    """You return the best b with the last w. `w -= ...` changes the very array that you saved."""
    points = walk(X, y, C, step_sizes)
    return points[-1][0], lowest(points, X, y, C)[1]


@mistake("train_svm", like=best_point_overwritten)
def best_point_overwritten_after_the_start(X, y, C, step_sizes=None):
    points = walk(X, y, C, step_sizes)
    best = lowest(points, X, y, C)
    return best if best is points[0] else (points[-1][0], best[1])


@mistake("train_svm")
def best_bias_not_kept(X, y, C, step_sizes=None):
    """You return the best w with the last b. A point is both, so remember them together."""
    points = walk(X, y, C, step_sizes)
    return lowest(points, X, y, C)[0], points[-1][1]


@mistake("train_svm")
def start_not_counted(X, y, C, step_sizes=None):
    """If every step makes things worse, the start is the best point. Do you count it?"""
    points = walk(X, y, C, step_sizes)
    return lowest(points[1:] or points, X, y, C)


@mistake("train_svm")
def last_point_not_counted(X, y, C, step_sizes=None):
    """Your last step never counts. Do you look at J before each step, or after it?"""
    points = walk(X, y, C, step_sizes)
    has_stopped = step_sizes is not None and len(points) <= len(step_sizes)
    return lowest(points if has_stopped else points[:-1] or points, X, y, C)


@mistake("train_svm", like=last_point_not_counted)
def last_step_skipped(X, y, C, step_sizes=None):
    return train_svm(
        X, y, C, (np.geomspace(1, 1e-3, 1000) if step_sizes is None else step_sizes)[:-1]
    )


@mistake("train_svm", like=last_point_not_counted)
def stopping_point_not_counted_either(X, y, C, step_sizes=None):
    points = walk(X, y, C, step_sizes)
    return lowest(points[:-1] or points, X, y, C)


@mistake("train_svm")
def highest_point_kept(X, y, C, step_sizes=None):
    """You keep the point with the highest J. Check which way your comparison goes."""
    return max(walk(X, y, C, step_sizes), key=lambda point: svm_objective(*point, X, y, C))


@mistake("train_svm")
def lowest_objective_not_updated(X, y, C, step_sizes=None):
    """You keep a point that is not the lowest. Compare each J with the lowest so far: not with the
    start's, and not with the one before."""
    points = walk(X, y, C, step_sizes)
    values = [svm_objective(*point, X, y, C) for point in points]
    return points[max(t for t, value in enumerate(values) if t == 0 or value < values[0])]


@mistake("train_svm", like=lowest_objective_not_updated)
def compared_with_the_previous_point(X, y, C, step_sizes=None):
    points = walk(X, y, C, step_sizes)
    values = [svm_objective(*point, X, y, C) for point in points]
    return points[max(t for t, value in enumerate(values) if t == 0 or value < values[t - 1])]


@mistake("train_svm")
def gives_up_on_a_bad_step(X, y, C, step_sizes=None):
    """You stop, or go back, when a step raises J. The method walks on from wherever it lands."""
    points = walk(X, y, C, step_sizes)
    values = [svm_objective(*point, X, y, C) for point in points] + [np.inf]
    return points[np.argmax(np.diff(values) > 0)]


@mistake("train_svm", like=gives_up_on_a_bad_step)
def bad_steps_undone(X, y, C, step_sizes=None):
    def move(w, b, *rest):
        return lowest([(w, b), step(w, b, *rest)], X, y, C)

    return descend(X, y, C, step_sizes, move)


@mistake("train_svm")
def not_normalised(X, y, C, step_sizes=None):
    """Your step is s times the whole subgradient. How long should a step be?"""
    return descend(X, y, C, step_sizes, lambda w, b, g_w, g_b, s: (w - s * g_w, b - s * g_b))


@mistake("train_svm")
def normalised_separately(X, y, C, step_sizes=None):
    """You scale g_w and g_b each by its own size, which changes the direction. They share a
    norm."""

    def move(w, b, g_w, g_b, s):
        return w - s * g_w / (np.linalg.norm(g_w) or 1), b - s * np.sign(g_b)

    return descend(X, y, C, step_sizes, move)


def scaled_by(norm):
    return lambda w, b, g_w, g_b, s: (w - s * g_w / norm(g_w, g_b), b - s * g_b / norm(g_w, g_b))


@mistake("train_svm")
def norm_without_bias(X, y, C, step_sizes=None):
    """Your norm leaves g_b out, so your steps are too long. The subgradient has d + 1 entries."""
    return descend(X, y, C, step_sizes, scaled_by(lambda g_w, g_b: np.linalg.norm(g_w) or 1))


@mistake("train_svm")
def norm_without_root(X, y, C, step_sizes=None):
    """You divide by the squared norm. What length does your step then have?"""
    return descend(X, y, C, step_sizes, scaled_by(lambda g_w, g_b: g_w @ g_w + g_b**2))


@mistake("train_svm")
def norms_added(X, y, C, step_sizes=None):
    """You add the sizes of g_w and g_b. A length is the root of the sum of all the squares."""
    return descend(X, y, C, step_sizes, scaled_by(lambda g_w, g_b: np.linalg.norm(g_w) + abs(g_b)))


@mistake("train_svm")
def bias_step_not_normalised(X, y, C, step_sizes=None):
    """You divide g_w by the norm, but not g_b. Both belong to one step."""

    def move(w, b, g_w, g_b, s):
        return step(w, b, g_w, g_b, s)[0], b - s * g_b

    return descend(X, y, C, step_sizes, move)


@mistake("train_svm")
def bias_updated_from_the_new_w(X, y, C, step_sizes=None):
    """You move w, and then take a new subgradient for b. One subgradient should move both."""

    def move(w, b, g_w, g_b, s):
        moved = step(w, b, g_w, g_b, s)[0]
        return moved, b - s * svm_subgradient(moved, b, X, y, C)[1] / np.sqrt(g_w @ g_w + g_b**2)

    return descend(X, y, C, step_sizes, move)


def walk_regardless(X, y, C, steps, divide):
    points = [(np.zeros(X.shape[1]), 0.0)]
    for s in np.geomspace(1, 1e-3, 1000) if steps is None else steps:
        (w, b), (g_w, g_b) = points[-1], svm_subgradient(*points[-1], X, y, C)
        scale = divide(s, np.sqrt(g_w @ g_w + g_b**2))
        points.append((w - scale * g_w, b - scale * g_b))
    return points[np.argmin([svm_objective(*point, X, y, C) for point in points])]


@mistake("train_svm")
def divides_by_a_zero_norm(X, y, C, step_sizes=None):
    """Here the subgradient becomes exactly zero, and you divide by its norm. What should happen?"""
    return walk_regardless(X, y, C, step_sizes, np.divide)


@mistake("train_svm", like=divides_by_a_zero_norm)
def divides_by_zero_in_python(X, y, C, step_sizes=None):
    return walk_regardless(X, y, C, step_sizes, lambda s, norm: float(s) / float(norm))


@mistake("train_svm")
def empty_steps_taken_for_none(X, y, C, step_sizes=None):
    """An empty list means no steps, but you take the default ones. Test for None with `is None`."""
    return train_svm(X, y, C, None if step_sizes is None or not len(step_sizes) else step_sizes)


@mistake("train_svm")
def array_used_as_a_condition(X, y, C, step_sizes=None):
    """step_sizes may be an array, which has no single truth value. Test for None with `is None`."""
    return train_svm(X, y, C, step_sizes or None)


@mistake("train_svm", like=array_used_as_a_condition)
def array_compared_with_none(X, y, C, step_sizes=None):
    return train_svm(X, y, C, None if step_sizes == None else step_sizes)  # noqa: E711


@mistake("train_svm")
def given_steps_ignored(X, y, C, step_sizes=None):
    """You take the default steps even when others are given. When does the default apply?"""
    return train_svm(X, y, C)


@mistake("train_svm")
def wrong_default_steps(X, y, C, step_sizes=None):
    """Your method is right when steps are given. Compare your default with the handout's."""
    return train_svm(X, y, C, np.linspace(1, 1e-3, 1000) if step_sizes is None else step_sizes)


# Question 5


@mistake("predict")
def sign_gives_zero(w, b, X):
    """You predict 0 for a point on the boundary, as np.sign does. Which label should it get?"""
    return np.sign(X @ w + b)


@mistake("predict")
def boundary_is_negative(w, b, X):
    """You predict −1 for a score of exactly 0. Which label should it get?"""
    return np.where(X @ w + b > 0, 1, -1)


@mistake("predict")
def labels_zero_and_one(w, b, X):
    """Your labels are 0 and 1, or False and True. Which two labels does an SVM use?"""
    return (X @ w + b >= 0).astype(int)


@mistake("predict", like=labels_zero_and_one)
def labels_false_and_true(w, b, X):
    return X @ w + b > 0


@mistake("predict")
def scores_for_labels(w, b, X):
    """You return the scores. A prediction keeps only the side of the boundary."""
    return X @ w + b


@mistake("predict")
def prediction_without_bias(w, b, X):
    """Your score leaves b out, or subtracts it. It is the same score as in question 1."""
    return predict(w, 0, X)


@mistake("predict", like=prediction_without_bias)
def prediction_subtracts_bias(w, b, X):
    return predict(w, -b, X)


@mistake("predict")
def threshold_not_zero(w, b, X):
    """You switch labels at a score above 0. Where is the boundary, as against the street's edge?"""
    return predict(w, b - 1, X)


@mistake("predict", like=threshold_not_zero)
def threshold_one_half(w, b, X):
    return predict(w, b - 0.5, X)


@mistake("predict")
def labels_reversed(w, b, X):
    """Your labels are the wrong way round. Which label goes with a positive score?"""
    return -predict(w, b, X)


@mistake("accuracy")
def error_for_accuracy(y_true, y_pred):
    """You return the fraction that is wrong. That is the error."""
    return 1 - accuracy(y_true, y_pred)


@mistake("accuracy")
def percent_for_fraction(y_true, y_pred):
    """You return a percentage. The accuracy is a fraction from 0 to 1."""
    return 100 * accuracy(y_true, y_pred)


@mistake("accuracy")
def count_for_fraction(y_true, y_pred):
    """You return how many are right. Out of how many?"""
    return np.sum(y_true == y_pred)


@mistake("accuracy")
def accuracy_rounded(y_true, y_pred):
    """You round the accuracy, which would make false ties later. Return it as it is."""
    return round(accuracy(y_true, y_pred), 2)


@mistake("accuracy", like=accuracy_rounded)
def accuracy_to_three_places(y_true, y_pred):
    return round(accuracy(y_true, y_pred), 3)


@mistake("accuracy", like=accuracy_rounded)
def accuracy_to_four_places(y_true, y_pred):
    return round(accuracy(y_true, y_pred), 4)


@mistake("accuracy", like=accuracy_rounded)
def accuracy_floored(y_true, y_pred):
    return np.sum(y_true == y_pred) // len(y_true)


# Question 6


def shuffled(n, seed):
    return np.random.default_rng(seed).permutation(n)


def cut(rows, n_val):
    return rows[n_val:], rows[:n_val]


@mistake("train_val_split")
def size_not_rounded_up(n, val_fraction, seed):
    """You have one validation row too few. int() and round() can round down; which way do we?"""
    return cut(shuffled(n, seed), int(val_fraction * n))


@mistake("train_val_split", like=size_not_rounded_up)
def size_rounded_to_nearest(n, val_fraction, seed):
    return cut(shuffled(n, seed), round(val_fraction * n))


@mistake("train_val_split")
def whole_size_rounded_up(n, val_fraction, seed):
    """You have one validation row too many. What does rounding up do to a whole number?"""
    return cut(shuffled(n, seed), int(val_fraction * n) + 1)


@mistake("train_val_split")
def parts_swapped(n, val_fraction, seed):
    """Your two parts have each other's sizes. Which is val_fraction for, and which comes first?"""
    return train_val_split(n, val_fraction, seed)[::-1]


@mistake("train_val_split")
def parts_overlap(n, val_fraction, seed):
    """A row that was trained on tells you nothing in validation. Cut one shuffle at one place."""
    return shuffled(n, seed), train_val_split(n, val_fraction, seed)[1]


@mistake("train_val_split")
def split_loses_rows(n, val_fraction, seed):
    """Each of the rows 0 to n − 1 belongs to one part. Does one slice start where the other
    ends?"""
    train_idx, val_idx = train_val_split(n, val_fraction, seed)
    return train_idx[1:], val_idx


@mistake("train_val_split")
def drawn_with_replacement(n, val_fraction, seed):
    """You draw rows with replacement, so one can come up twice. A shuffle has each row once."""
    val_idx = np.random.default_rng(seed).choice(n, int(np.ceil(val_fraction * n)))
    return np.setdiff1d(np.arange(n), val_idx), val_idx


@mistake("train_val_split")
def masks_for_row_numbers(n, val_fraction, seed):
    """You return True and False for each row. The question asks for the rows' numbers."""
    is_held_out = np.isin(np.arange(n), train_val_split(n, val_fraction, seed)[1])
    return ~is_held_out, is_held_out


@mistake("train_val_split")
def split_not_shuffled(n, val_fraction, seed):
    """You cut the rows in their own order. What would that do to a file sorted by label? (Note that
    `permutation` returns its result, and `shuffle` works in place.)"""
    return cut(np.arange(n), int(np.ceil(val_fraction * n)))


@mistake("train_val_split")
def split_ignores_seed(n, val_fraction, seed):
    """Your shuffle does not come from the seed. Does the generator that you use get it, even 0?"""
    return train_val_split(n, val_fraction, None)


@mistake("train_val_split", like=split_ignores_seed)
def split_ignores_seed_zero(n, val_fraction, seed):
    return train_val_split(n, val_fraction, seed or None)


@mistake("train_val_split")
def split_has_fixed_seed(n, val_fraction, seed):
    """You shuffle in the same way whatever the seed. Is there a number where `seed` should be?"""
    return train_val_split(n, val_fraction, 42)


# Question 7


def allowed(n, k):
    if not 2 <= k <= n:
        raise ValueError("bad k")
    return k


def with_rest(n, folds):
    return [(np.setdiff1d(np.arange(n), fold), fold) for fold in folds]


def cut_every(size, n, k, seed):
    return [shuffled(n, seed)[i * size : (i + 1) * size] for i in range(k)]


@mistake("kfold_split")
def leftover_rows_dropped(n, k, seed):
    """k folds of n // k rows do not add up to n. What happens to the remainder?"""
    return with_rest(n, cut_every(n // allowed(n, k), n, k, seed))


@mistake("kfold_split")
def leftovers_in_one_fold(n, k, seed):
    """One fold gets all the leftover rows. How could they be shared out more evenly?"""
    return with_rest(n, np.split(shuffled(n, seed), n // allowed(n, k) * np.arange(1, k)))


@mistake("kfold_split")
def fold_size_rounded_up(n, k, seed):
    """Your early folds are all large, so the last is short. Only n % k folds need an extra row."""
    return with_rest(n, cut_every(-(-n // allowed(n, k)), n, k, seed))


@mistake("kfold_split")
def wrong_number_of_folds(n, k, seed):
    """There must be exactly k folds. Check your loop's range, and where the leftover rows go."""
    size = n // allowed(n, k)
    return with_rest(n, np.split(shuffled(n, seed), range(size, n, size)))


@mistake("kfold_split")
def folds_not_shuffled(n, k, seed):
    """Your folds follow the rows' own order. What would that do to a file sorted by label? Shuffle
    the rows before you cut them, and cut the shuffled array."""
    return with_rest(n, np.array_split(np.arange(n), allowed(n, k)))


@mistake("kfold_split", like=folds_not_shuffled)
def only_the_folds_order_shuffled(n, k, seed):
    return with_rest(n, [np.arange(i, n, k) for i in shuffled(allowed(n, k), seed)])


@mistake("kfold_split")
def folds_ignore_seed(n, k, seed):
    """Your shuffle does not come from the seed. Does the generator that you use get it, even 0?"""
    return kfold_split(n, k, None)


@mistake("kfold_split")
def folds_have_fixed_seed(n, k, seed):
    """You shuffle in the same way whatever the seed. Is there a number where `seed` should be?"""
    return kfold_split(n, k, 42)


@mistake("kfold_split")
def folds_overlap(n, k, seed):
    """Your folds overlap. Shuffle once, not for each fold, and start each where the last ended."""
    rng = np.random.default_rng(seed)
    return with_rest(n, [np.array_split(rng.permutation(n), k)[i] for i in range(allowed(n, k))])


@mistake("kfold_split")
def same_fold_every_time(n, k, seed):
    """All your pairs are the same. Does the fold move on as your loop does?"""
    return kfold_split(n, k, seed)[:1] * k


@mistake("kfold_split")
def pairs_swapped(n, k, seed):
    """You train on one fold and validate on the rest. Which comes first in each pair?"""
    return [pair[::-1] for pair in kfold_split(n, k, seed)]


@mistake("kfold_split")
def trains_on_its_own_fold(n, k, seed):
    """A fold's own rows must be left out of its training set. If you do remove them, is it by row
    number, or by position in the shuffled array?"""
    return [(np.arange(n), fold) for _, fold in kfold_split(n, k, seed)]


@mistake("kfold_split", like=trains_on_its_own_fold)
def positions_for_row_numbers(n, k, seed):
    return [(np.delete(shuffled(n, seed), fold), fold) for _, fold in kfold_split(n, k, seed)]


@mistake("kfold_split")
def training_set_is_not_the_rest(n, k, seed):
    """A training set is every row outside its fold, once: those before it and those after it."""
    folds = [fold for _, fold in kfold_split(n, k, seed)]
    return [(np.concatenate([folds[0][:0], *folds[i + 1 :]]), folds[i]) for i in range(k)]


@mistake("kfold_split")
def folds_not_pairs(n, k, seed):
    """You return the validation folds alone. Each must come in a pair, after its training rows."""
    return [fold for _, fold in kfold_split(n, k, seed)]


@mistake("kfold_split")
def row_numbers_are_floats(n, k, seed):
    """Row numbers must be integers. Joining an array to an empty list, [], turns it into floats."""
    return [(np.concatenate([[], rest]), fold) for rest, fold in kfold_split(n, k, seed)]


@mistake("kfold_split")
def bad_k_accepted(n, k, seed):
    """Check k before you use it, and raise ValueError (not an assert) if it is below 2 or above
    n."""
    return with_rest(n, np.array_split(shuffled(n, seed), k))


@mistake("kfold_split")
def good_k_refused(n, k, seed):
    """k = 2 and k = n are both allowed. Check for < against <= in your test of k."""
    return kfold_split(n, k + (k == n), seed)


# Question 8


def each_score(train, X, y, C, folds):
    return [cross_val_score(train, X, y, C, [fold]) for fold in folds]


@mistake("cross_val_score")
def scored_on_training_rows(train, X, y, C, folds):
    """You score each model on the rows that it was trained on. Which rows has it not seen?"""
    return cross_val_score(train, X, y, C, [(rows, rows) for rows, _ in folds])


@mistake("cross_val_score")
def scored_on_all_rows(train, X, y, C, folds):
    """You score each model on all the rows, though it has seen most of them."""
    return cross_val_score(train, X, y, C, [(rows, np.arange(len(y))) for rows, _ in folds])


@mistake("cross_val_score")
def trained_on_all_rows(train, X, y, C, folds):
    """You train on all the rows, so each model has already seen its validation rows."""
    return cross_val_score(train, X, y, C, [(np.arange(len(y)), rows) for _, rows in folds])


@mistake("cross_val_score")
def trained_on_validation_rows(train, X, y, C, folds):
    """You train on the validation rows. Which of each pair comes first?"""
    return cross_val_score(train, X, y, C, [fold[::-1] for fold in folds])


@mistake("cross_val_score", like=trained_on_validation_rows)
def trained_and_scored_on_validation_rows(train, X, y, C, folds):
    return cross_val_score(train, X, y, C, [(rows, rows) for _, rows in folds])


@mistake("cross_val_score")
def only_the_first_fold(train, X, y, C, folds):
    """Only the first fold counts. Is `return` inside your loop, or does it always use folds[0]?"""
    return each_score(train, X, y, C, folds)[0]


@mistake("cross_val_score")
def only_the_last_fold(train, X, y, C, folds):
    """Only the last fold counts. Does your loop collect the scores, or overwrite them?"""
    return each_score(train, X, y, C, folds)[-1]


@mistake("cross_val_score", like=only_the_last_fold)
def last_fold_over_k(train, X, y, C, folds):
    return each_score(train, X, y, C, folds)[-1] / len(folds)


@mistake("cross_val_score")
def sum_for_mean(train, X, y, C, folds):
    """You add the folds' accuracies up, but do not divide by the number of folds."""
    return sum(each_score(train, X, y, C, folds))


@mistake("cross_val_score", like=sum_for_mean)
def divided_by_rows(train, X, y, C, folds):
    return sum(each_score(train, X, y, C, folds)) / len(y)


@mistake("cross_val_score", like=sum_for_mean)
def divided_by_five(train, X, y, C, folds):
    return sum(each_score(train, X, y, C, folds)) / 5


@mistake("cross_val_score")
def scores_not_averaged(train, X, y, C, folds):
    """You return every fold's accuracy, as scikit-learn does. This question wants their mean."""
    return each_score(train, X, y, C, folds)


@mistake("cross_val_score")
def best_fold_for_mean(train, X, y, C, folds):
    """You return the best fold's accuracy, which is the luckiest. Every fold should count."""
    return max(each_score(train, X, y, C, folds))


@mistake("cross_val_score")
def folds_weighted_by_size(train, X, y, C, folds):
    """You pool all the points, so large folds count for more. Each fold should count the same."""
    return np.average(each_score(train, X, y, C, folds), weights=[len(rows) for _, rows in folds])


@mistake("cross_val_score")
def error_for_score(train, X, y, C, folds):
    """You return the mean error. The score is the mean accuracy."""
    return 1 - cross_val_score(train, X, y, C, folds)


@mistake("cross_val_score")
def C_not_passed_on(train, X, y, C, folds):
    """Your score is the same for every C. Which C do you hand to `train`?"""
    return cross_val_score(train, X, y, 1.0, folds)


@mistake("cross_val_score", diagnose=False)
def own_trainer(train, X, y, C, folds):
    """You never call `train`. Use the trainer that you are given, not the global train_svm."""
    return cross_val_score(train_svm, X, y, C, folds)


@mistake("cross_val_score", like=own_trainer, diagnose=False)
def own_trainer_with_fewer_steps(train, X, y, C, folds):
    return cross_val_score(lambda *data: train_svm(*data, [0.1] * 20), X, y, C, folds)


@mistake("cross_val_score")
def training_rows_recomputed(train, X, y, C, folds):
    """You train on all the rows outside a fold. Use the training rows that come with it."""
    return cross_val_score(train, X, y, C, with_rest(len(y), [rows for _, rows in folds]))


# Question 9


def choosing(choose, train, X, y, Cs, folds):
    scores = np.array(select_C(train, X, y, Cs, folds)[1])
    return choose(np.array(Cs), scores), scores


@mistake("select_C")
def worst_C(train, X, y, Cs, folds):
    """You choose the C with the lowest score. Is a score an error, or an accuracy?"""
    return choosing(lambda Cs, scores: Cs[np.argmin(scores)], train, X, y, Cs, folds)


@mistake("select_C", like=worst_C)
def smallest_worst_C(train, X, y, Cs, folds):
    return choosing(lambda Cs, scores: Cs[scores == min(scores)].min(), train, X, y, Cs, folds)


@mistake("select_C")
def index_for_C(train, X, y, Cs, folds):
    """You return where the best C is in Cs, not the C itself."""
    return choosing(lambda Cs, scores: np.argmax(scores), train, X, y, Cs, folds)


@mistake("select_C", like=index_for_C)
def index_of_the_smallest_best_C(train, X, y, Cs, folds):
    best_C, scores = select_C(train, X, y, Cs, folds)
    return list(Cs).index(best_C), scores


@mistake("select_C")
def score_for_C(train, X, y, Cs, folds):
    """You return the best score, not the C that achieved it."""
    return choosing(lambda Cs, scores: max(scores), train, X, y, Cs, folds)


@mistake("select_C")
def last_C(train, X, y, Cs, folds):
    """You always return the last C. Is it your loop's variable, or is the best score never
    raised?"""
    return choosing(lambda Cs, scores: Cs[-1], train, X, y, Cs, folds)


@mistake("select_C")
def scores_ignored(train, X, y, Cs, folds):
    """You always return the smallest C, or the first. Size matters only among the best scores."""
    return choosing(lambda Cs, scores: min(Cs), train, X, y, Cs, folds)


@mistake("select_C", like=scores_ignored)
def first_C(train, X, y, Cs, folds):
    return choosing(lambda Cs, scores: Cs[0], train, X, y, Cs, folds)


@mistake("select_C")
def tie_to_the_largest(train, X, y, Cs, folds):
    """In a tie you choose the largest C. Which has the wider street?"""
    return choosing(lambda Cs, scores: Cs[scores == max(scores)].max(), train, X, y, Cs, folds)


@mistake("select_C")
def tie_by_position(train, X, y, Cs, folds):
    """In a tie you go by position in Cs, as argmax does. But Cs need not be sorted."""
    return choosing(lambda Cs, scores: Cs[np.argmax(scores)], train, X, y, Cs, folds)


@mistake("select_C", like=tie_by_position)
def tie_to_the_last(train, X, y, Cs, folds):
    return choosing(lambda Cs, scores: Cs[scores == max(scores)][-1], train, X, y, Cs, folds)


@mistake("select_C")
def scores_in_sorted_order(train, X, y, Cs, folds):
    """You have sorted something. scores[i] must belong to Cs[i] as it was given."""
    return select_C(train, X, y, sorted(Cs), folds)


@mistake("select_C", like=scores_in_sorted_order)
def scores_ranked(train, X, y, Cs, folds):
    best_C, scores = select_C(train, X, y, Cs, folds)
    return best_C, sorted(scores, reverse=True)


@mistake("select_C")
def only_the_best_score(train, X, y, Cs, folds):
    """You return one score. The second result is the list of all of them."""
    best_C, scores = select_C(train, X, y, Cs, folds)
    return best_C, max(scores)


@mistake("select_C")
def results_swapped(train, X, y, Cs, folds):
    """Your two results are in the wrong order. Look at the docstring."""
    return select_C(train, X, y, Cs, folds)[::-1]


@mistake("select_C")
def selected_on_training_rows(train, X, y, Cs, folds):
    """You train and score on the same rows, and do not use the folds. Question 8 does that job."""
    return select_C(train, X, y, Cs, [(np.arange(len(y)), np.arange(len(y)))])


@mistake("select_C")
def nothing_beats_zero(train, X, y, Cs, folds):
    """When every score is 0 you choose nothing. What does your best score start at?"""
    best_C, scores = select_C(train, X, y, Cs, folds)
    return best_C if max(scores) > 0 else None, scores


@mistake("select_C", diagnose=False)
def selection_uses_own_trainer(train, X, y, Cs, folds):
    """You never call `train`. Pass on the trainer that you are given, not the global train_svm."""
    return select_C(train_svm, X, y, Cs, folds)


# Question 10


def finish(C, model, X, y):
    return C, *model, accuracy(y, predict(*model, X))


def best_on(X, y, train, X_train, y_train, Cs):
    return max(sorted(Cs), key=lambda C: finish(C, train(X_train, y_train, C), X, y)[3])


@mistake("fit_and_test")
def C_chosen_on_the_test_rows(train, X_train, y_train, X_test, y_test, Cs, folds):
    """Your choice of C depends on the test rows, so they no longer give an honest figure."""
    C = best_on(X_test, y_test, train, X_train, y_train, Cs)
    return finish(C, train(X_train, y_train, C), X_test, y_test)


@mistake("fit_and_test", like=C_chosen_on_the_test_rows)
def folds_of_the_test_rows(train, X_train, y_train, X_test, y_test, Cs, folds):
    C, _ = select_C(train, X_test, y_test, Cs, folds)
    return finish(C, train(X_train, y_train, C), X_test, y_test)


@mistake("fit_and_test", like=C_chosen_on_the_test_rows)
def first_C_that_is_best_on_the_test_rows(train, X_train, y_train, X_test, y_test, Cs, folds):
    results = [finish(C, train(X_train, y_train, C), X_test, y_test) for C in Cs]
    return max(results, key=lambda result: result[3])


@mistake("fit_and_test")
def C_chosen_on_training_accuracy(train, X_train, y_train, X_test, y_test, Cs, folds):
    """You choose C by its accuracy on the rows that it was trained on. What are the folds for?"""
    C = best_on(X_train, y_train, train, X_train, y_train, Cs)
    return finish(C, train(X_train, y_train, C), X_test, y_test)


@mistake("fit_and_test")
def no_retraining(train, X_train, y_train, X_test, y_test, Cs, folds):
    """Your final model comes from the folds. Once C is chosen, why hold any training rows back?"""
    (C, _), (rows, _) = select_C(train, X_train, y_train, Cs, folds), folds[-1]
    return finish(C, train(X_train[rows], y_train[rows], C), X_test, y_test)


@mistake("fit_and_test", like=no_retraining)
def first_folds_model(train, X_train, y_train, X_test, y_test, Cs, folds):
    (C, _), (rows, _) = select_C(train, X_train, y_train, Cs, folds), folds[0]
    return finish(C, train(X_train[rows], y_train[rows], C), X_test, y_test)


@mistake("fit_and_test")
def trained_on_the_test_rows(train, X_train, y_train, X_test, y_test, Cs, folds):
    """Your final model is trained on test rows. They may affect test_accuracy and nothing else."""
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    return finish(C, train(np.r_[X_train, X_test], np.r_[y_train, y_test], C), X_test, y_test)


@mistake("fit_and_test", like=trained_on_the_test_rows)
def trained_on_the_test_rows_alone(train, X_train, y_train, X_test, y_test, Cs, folds):
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    return finish(C, train(X_test, y_test, C), X_test, y_test)


@mistake("fit_and_test")
def retrained_with_another_C(train, X_train, y_train, X_test, y_test, Cs, folds):
    """You return the right C, but train the final model with another one."""
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    return finish(C, train(X_train, y_train, Cs[-1]), X_test, y_test)


@mistake("fit_and_test", like=retrained_with_another_C)
def retrained_with_C_of_one(train, X_train, y_train, X_test, y_test, Cs, folds):
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    return finish(C, train(X_train, y_train, 1.0), X_test, y_test)


@mistake("fit_and_test", like=retrained_with_another_C)
def retrained_with_the_first_C(train, X_train, y_train, X_test, y_test, Cs, folds):
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    return finish(C, train(X_train, y_train, Cs[0]), X_test, y_test)


@mistake("fit_and_test")
def training_accuracy_reported(train, X_train, y_train, X_test, y_test, Cs, folds):
    """You report the accuracy on the training rows. Which rows has the final model not seen?"""
    return fit_and_test(train, X_train, y_train, X_train, y_train, Cs, folds)


@mistake("fit_and_test")
def validation_score_reported(train, X_train, y_train, X_test, y_test, Cs, folds):
    """You report the winning cross-validated score, which is partly luck. Use the test rows."""
    C, scores = select_C(train, X_train, y_train, Cs, folds)
    return C, *train(X_train, y_train, C), max(scores)


@mistake("fit_and_test")
def final_tie_by_position(train, X_train, y_train, X_test, y_test, Cs, folds):
    """In a tie you go by position in Cs. Question 9's function already knows the rule."""
    C = Cs[np.argmax(select_C(train, X_train, y_train, Cs, folds)[1])]
    return finish(C, train(X_train, y_train, C), X_test, y_test)


@mistake("fit_and_test")
def final_model_from_own_trainer(train, X_train, y_train, X_test, y_test, Cs, folds):
    """Your final model does not come from `train`. Use that, not the global train_svm."""
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    return finish(C, train_svm(X_train, y_train, C), X_test, y_test)
