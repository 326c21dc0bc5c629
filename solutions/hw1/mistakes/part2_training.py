"""Wrong solutions of questions 3 to 5. A name is a mistake's id, and a docstring its hint.

A function imported from hw1 is the reference's version.
"""

import numpy as np
from hw1 import accuracy, predict, svm_objective, svm_subgradient, train_svm

from svmkit.checks import mistake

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
def only_wrong_predictions(w, b, X, y, C):
    return gradient_over(predict(w, b, X) != y, w, X, y, C)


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


@mistake("svm_subgradient", like=safe_points_counted)
def safe_points_and_kinks_counted(w, b, X, y, C):
    return gradient_over(y * (X @ w + b) >= 1, w, X, y, C)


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
def lowest_loss_kept(X, y, C, step_sizes=None):
    """You keep the point with the lowest hinge loss. J has a second term."""
    points = walk(X, y, C, step_sizes)
    return min(points, key=lambda p: np.maximum(0, 1 - y * (X @ p[0] + p[1])).sum())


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
def stops_when_nothing_is_fined(X, y, C, step_sizes=None):
    """You stop once no point is fined. J has a second term, which may still fall."""
    points = walk(X, y, C, step_sizes)
    is_free = [np.all(y * (X @ w + b) >= 1) for w, b in points] + [True]
    return lowest(points[: is_free.index(True) + 1], X, y, C)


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
