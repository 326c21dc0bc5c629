"""Wrong solutions of questions 6 to 10. A name is a mistake's id, and a docstring its hint.

A function imported from hw1 is the reference's version.
"""

import numpy as np
from hw1 import (
    accuracy,
    cross_val_score,
    fit_and_test,
    kfold_split,
    predict,
    select_C,
    train_svm,
    train_val_split,
)

from svmkit.checks import mistake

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
    """Your model has already seen its validation rows. Is it made from all the rows?"""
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


@mistake("fit_and_test", like=no_retraining)
def folds_models_averaged(train, X_train, y_train, X_test, y_test, Cs, folds):
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    ws, bs = zip(*(train(X_train[rows], y_train[rows], C) for rows, _ in folds), strict=True)
    return finish(C, (np.mean(ws, axis=0), np.mean(bs)), X_test, y_test)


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
