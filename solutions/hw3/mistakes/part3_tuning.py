"""Wrong solutions of questions 7 and 8. A name is a mistake's id, and a docstring its hint.

A function imported from hw3 is the reference's version.
"""

import itertools

import numpy as np
from hw3 import combinations_of, grid_search

from svmkit.checks import mistake

# Question 7


def named(names, rows):
    return [dict(zip(names, row, strict=False)) for row in rows]


@mistake("combinations_of")
def values_zipped(grid):
    """You pair the first values, then the second ones, and so on. Each value must meet all the
    values of the other names."""
    return named(grid, zip(*grid.values(), strict=False))


@mistake("combinations_of")
def one_name_at_a_time(grid):
    """Each of your dicts sets one name. A combination gives a value to every name."""
    return [{name: value} for name in grid for value in grid[name]]


@mistake("combinations_of")
def tuples_for_dicts(grid):
    """Your combinations have lost their names. Each should be a dict."""
    return list(itertools.product(*grid.values()))


@mistake("combinations_of")
def one_dict_reused(grid):
    """All your combinations are the last one. Does the list hold the same dict many times over?"""
    found, params = [], {}
    for row in itertools.product(*grid.values()):
        params.update(zip(grid, row, strict=True))
        found.append(params)
    return found


@mistake("combinations_of")
def first_name_fastest(grid):
    """Your first name changes fastest. On an odometer it is the last."""
    return combinations_of(dict(reversed(grid.items())))


@mistake("combinations_of")
def grid_sorted(grid):
    """You sort the names or the values. Both keep the order that they have in the grid."""
    return combinations_of(dict(sorted(grid.items())))


@mistake("combinations_of", like=grid_sorted)
def values_sorted(grid):
    return combinations_of({name: sorted(values) for name, values in grid.items()})


@mistake("combinations_of")
def only_two_names(grid):
    """Your code expects exactly two names. A fixed number of nested loops cannot serve every
    grid."""
    first, second = grid
    return [{first: a, second: b} for a in grid[first] for b in grid[second]]


@mistake("combinations_of", like=only_two_names)
def further_names_ignored(grid):
    return combinations_of(dict(list(grid.items())[:2]))


@mistake("combinations_of")
def lists_not_unpacked(grid):
    """Your dicts hold whole lists of values. itertools.product wants each list as a separate
    argument."""
    return named(grid, itertools.product(grid.values()))


@mistake("combinations_of")
def empty_grid_has_nothing(grid):
    """With no names there is still one way to train: with no hyperparameters at all."""
    return combinations_of(grid) if grid else []


@mistake("combinations_of")
def values_converted(grid):
    """Your integers became floats, which a model may refuse. A numpy array gives all its entries
    one type."""
    return named(grid, np.array(list(itertools.product(*grid.values()))))


# Question 8


def each_score(fit, score, X, y, grid, folds):
    """A row for each combination, and a column for each fold."""
    return np.array(
        [
            [score(fit(X[a], y[a], **params), X[b], y[b]) for a, b in folds]
            for params in combinations_of(grid)
        ]
    )


def winner(grid, scores, choose=np.argmax):
    return combinations_of(grid)[choose(scores)], scores


@mistake("grid_search")
def lowest_score_wins(fit, score, X, y, grid, folds):
    """You choose the lowest score. Whatever `score` measures, higher is better."""
    return winner(grid, grid_search(fit, score, X, y, grid, folds)[1], np.argmin)


@mistake("grid_search")
def best_single_fold_wins(fit, score, X, y, grid, folds):
    """Your winner has the best score on some one fold, which may be luck. Go by the means."""
    scores = each_score(fit, score, X, y, grid, folds)
    return combinations_of(grid)[scores.max(axis=1).argmax()], scores.mean(axis=1)


@mistake("grid_search")
def last_combination_wins(fit, score, X, y, grid, folds):
    """You always return the last combination. Is it your loop's variable, or is the best score
    never raised?"""
    return winner(grid, grid_search(fit, score, X, y, grid, folds)[1], lambda scores: -1)


@mistake("grid_search")
def ties_to_the_latest(fit, score, X, y, grid, folds):
    """A later combination wins a tie. Should an equal score replace the best so far?"""
    return winner(
        grid,
        grid_search(fit, score, X, y, grid, folds)[1],
        lambda s: len(s) - 1 - np.argmax(s[::-1]),
    )


@mistake("grid_search")
def ties_to_the_smallest(fit, score, X, y, grid, folds):
    """You break ties by the values, as homework 1 did for C. Values may be text here, so the
    earliest combination wins."""
    scores = grid_search(fit, score, X, y, grid, folds)[1]
    tied = [p for p, s in zip(combinations_of(grid), scores, strict=True) if s == max(scores)]
    return min(tied, key=lambda params: list(params.values())), scores


@mistake("grid_search")
def best_score_starts_at_zero(fit, score, X, y, grid, folds):
    """You find no winner when all the scores are negative. What does your best score start at?"""
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return (best if max(scores) > 0 else None), scores


@mistake("grid_search", like=best_score_starts_at_zero)
def first_wins_unless_positive(fit, score, X, y, grid, folds):
    return winner(
        grid, grid_search(fit, score, X, y, grid, folds)[1], lambda s: np.argmax(np.maximum(s, 0))
    )


@mistake("grid_search")
def winner_without_names(fit, score, X, y, grid, folds):
    """best_params should be the winning dict, not its position or its bare values."""
    scores = grid_search(fit, score, X, y, grid, folds)[1]
    return np.argmax(scores), scores


@mistake("grid_search", like=winner_without_names)
def values_for_params(fit, score, X, y, grid, folds):
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return tuple(best.values()), scores


@mistake("grid_search")
def only_the_best_score(fit, score, X, y, grid, folds):
    """You return one score. The heat map needs the mean score of every combination."""
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return best, max(scores)


@mistake("grid_search")
def scores_not_a_flat_list(fit, score, X, y, grid, folds):
    """scores should be flat, with one number for each combination: not one for each fold, and not a
    table."""
    return grid_search(fit, score, X, y, grid, folds)[0], each_score(fit, score, X, y, grid, folds)


@mistake("grid_search", like=scores_not_a_flat_list)
def scores_as_a_table(fit, score, X, y, grid, folds):
    best, scores = grid_search(fit, score, X, y, grid, folds)
    return best, np.reshape(scores, [len(values) for values in grid.values()] or -1)


@mistake("grid_search")
def scored_on_training_rows(fit, score, X, y, grid, folds):
    """You score each model on the rows that it was trained on, which rewards over-fitting."""
    return grid_search(fit, score, X, y, grid, [(a, a) for a, _ in folds])


@mistake("grid_search")
def trained_on_validation_rows(fit, score, X, y, grid, folds):
    """Your models see their validation rows in training. Fit each to its fold's training rows
    only."""
    return grid_search(fit, score, X, y, grid, [(np.arange(len(y)), b) for _, b in folds])


@mistake("grid_search", like=trained_on_validation_rows)
def parts_swapped(fit, score, X, y, grid, folds):
    return grid_search(fit, score, X, y, grid, [(b, a) for a, b in folds])


@mistake("grid_search")
def training_rows_recomputed(fit, score, X, y, grid, folds):
    """You train on all the rows outside a fold. Use the training rows that come with it."""
    return grid_search(
        fit, score, X, y, grid, [(np.setdiff1d(range(len(y)), b), b) for _, b in folds]
    )


@mistake("grid_search")
def only_one_fold(fit, score, X, y, grid, folds):
    """Only one fold counts. Does your loop collect the folds' scores, or overwrite them, or end
    early?"""
    return grid_search(fit, score, X, y, grid, folds[-1:])


@mistake("grid_search", like=only_one_fold)
def only_the_first_fold(fit, score, X, y, grid, folds):
    return grid_search(fit, score, X, y, grid, folds[:1])


@mistake("grid_search")
def folds_not_averaged(fit, score, X, y, grid, folds):
    """You add the folds' scores up, but do not divide by the number of folds."""
    return winner(grid, each_score(fit, score, X, y, grid, folds).sum(axis=1))


@mistake("grid_search", like=folds_not_averaged)
def divided_by_five(fit, score, X, y, grid, folds):
    return winner(grid, each_score(fit, score, X, y, grid, folds).sum(axis=1) / 5)


@mistake("grid_search")
def folds_weighted_by_size(fit, score, X, y, grid, folds):
    """Large folds count for more in your mean. Each fold should count the same."""
    sizes = [len(b) for _, b in folds]
    return winner(
        grid, np.average(each_score(fit, score, X, y, grid, folds), axis=1, weights=sizes)
    )


@mistake("grid_search")
def fold_scores_carried_over(fit, score, X, y, grid, folds):
    """Only your first score is right. Do you start afresh for each combination?"""
    totals = np.cumsum(grid_search(fit, score, X, y, grid, folds)[1])
    return winner(grid, totals / np.arange(1, len(totals) + 1))


@mistake("grid_search", like=fold_scores_carried_over)
def total_carried_over(fit, score, X, y, grid, folds):
    return winner(grid, np.cumsum(grid_search(fit, score, X, y, grid, folds)[1]))


@mistake("grid_search")
def params_not_passed(fit, score, X, y, grid, folds):
    """Every combination gets the same score. Which hyperparameters do you hand to `fit`?"""
    return grid_search(lambda X, y, **params: fit(X, y), score, X, y, grid, folds)


@mistake("grid_search")
def params_not_passed_by_name(fit, score, X, y, grid, folds):
    """You hand `fit` the dict, or its values, by position. It takes each hyperparameter by name:
    see the two stars in the handout."""
    return grid_search(lambda X, y, **params: fit(X, y, params), score, X, y, grid, folds)


@mistake("grid_search", like=params_not_passed_by_name)
def values_by_position(fit, score, X, y, grid, folds):
    return grid_search(lambda X, y, **params: fit(X, y, *params.values()), score, X, y, grid, folds)


@mistake("grid_search")
def model_used_directly(fit, score, X, y, grid, folds):
    """You call a method of the model, but it may have none. Only `score` knows how to use it."""
    return grid_search(fit, lambda model, X, y: model.score(X, y), X, y, grid, folds)


@mistake("grid_search")
def only_C_and_gamma(fit, score, X, y, grid, folds):
    """Your search knows the names C and gamma. It should work with whatever names the grid has."""
    return grid_search(fit, score, X, y, {"C": grid["C"], "gamma": grid["gamma"]}, folds)
