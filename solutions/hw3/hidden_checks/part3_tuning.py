"""The checks that carry the points of questions 7 and 8. Each tries its smallest inputs first."""

import numpy as np
from check_tools import (
    expect_combinations,
    expect_integers_kept,
    expect_params,
    expect_search,
    expect_table_search,
    expect_the_best_mean,
    search,
)
from inputs import seed_from

from svmkit.checks import check, expect, stand_in, stored

# Questions 7 and 8


def some_grid(rng, *sizes):
    """Neither the names nor the values are in ascending order."""
    names = sorted(rng.choice(["depth", "k", "rate", "size", "width"], len(sizes), replace=False))
    return {
        str(name): np.roll(np.sort(rng.choice(20, size, replace=False)), 1).tolist()
        for name, size in zip(names[::-1], sizes, strict=True)
    }


def compare_combinations(student, reference, *grids, ordered=False):
    for grid in grids:
        expect_combinations(student, grid, reference.combinations_of(grid), ordered)


@check(question=7, weight=1.5)
def pairs_of_values(student, reference, rng):
    """A grid with two names gives each combination once."""
    compare_combinations(student, reference, some_grid(rng, 2, 2), some_grid(rng, 3, 4))


@check(question=7, weight=1.5)
def any_number_of_names(student, reference, rng):
    """So does a grid with one name, three or four."""
    grids = some_grid(rng, 3), some_grid(rng, 2, 1, 3), some_grid(rng, 2, 2, 3, 2)
    compare_combinations(student, reference, *grids)


@check(question=7)
def order_of_the_combinations(student, reference, rng):
    """The last name changes fastest, and names and values keep their order."""
    grids = some_grid(rng, 2, 3), some_grid(rng, 2, 3, 2)
    compare_combinations(student, reference, *grids, ordered=True)


@check(question=7, weight=0.6)
def values_stay_as_they_are(student, reference, rng):
    """Integers stay integers, values may be text or None, and may come in a tuple or an array."""
    k = int(rng.integers(2, 9))
    expect_integers_kept(student, {"k": [k, 10], "rate": [0.5]}, "k")
    expect_integers_kept(student, {"share": [0.5, k]}, "share")
    grid = {"depth": (k, None), "rule": ["gini", "entropy"], "rate": np.array([0.5, 0.1])}
    compare_combinations(student, reference, grid)


@check(question=7, weight=0.4)
def smallest_grids(student, reference, rng):
    """A grid of single values has one combination, and so has a grid with no names."""
    compare_combinations(student, reference, some_grid(rng, 1, 1), {})


@stand_in
def neighbours(X, y, *, n_neighbors=1, p=2, weights="uniform"):
    """returns a model like scikit-learn's KNeighborsRegressor."""
    return {"X": np.asarray(X), "y": np.asarray(y), "k": n_neighbors, "p": p, "weights": weights}


@stand_in
def closeness(model, X, y):
    """returns 1 / (1 + the model's mean squared error)."""
    distances = np.linalg.norm(np.asarray(X)[:, None] - model["X"], model["p"], axis=2)
    nearest = np.argsort(distances)[:, : model["k"]]
    weights = np.sort(distances)[:, : model["k"]] ** (-1 if model["weights"] == "distance" else 0)
    predictions = (weights * model["y"][nearest]).sum(axis=1) / weights.sum(axis=1)
    return 1 / (1 + np.mean((predictions - y) ** 2))


@stored
def searched_by_sklearn(seed, sizes, grid, left_out=0):
    """(X, y, folds), a clear winner that is neither first nor last, and the scores.

    The grid's names must be in ascending order, which is the one that scikit-learn uses.
    """
    from sklearn.metrics import make_scorer, mean_squared_error
    from sklearn.model_selection import GridSearchCV
    from sklearn.neighbors import KNeighborsRegressor

    rng, n = np.random.default_rng(seed), sum(sizes)
    scorer = make_scorer(lambda y, predictions: 1 / (1 + mean_squared_error(y, predictions)))
    while True:
        X, rows = rng.normal(size=(n, 2)), rng.permutation(n)
        y = X.sum(axis=1) + rng.normal(size=n)
        groups = np.split(rows, np.cumsum(sizes)[:-1])
        folds = [(rows[~np.isin(rows, group)][left_out:], group) for group in groups]
        model = GridSearchCV(KNeighborsRegressor(), grid, scoring=scorer, cv=folds, refit=False)
        scores = model.fit(X, y).cv_results_["mean_test_score"]
        if 0 < model.best_index_ < len(scores) - 1 and np.diff(np.sort(scores))[-1] > 1e-4:
            return (X, y, folds), model.best_params_, scores


def searched(rng, sizes, grid, left_out=0):
    (X, y, folds), best, scores = searched_by_sklearn(seed_from(rng), sizes, grid, left_out)
    return (neighbours, closeness, X, y, grid, folds), best, scores


TWO_NAMES = {"n_neighbors": [2, 3], "weights": ["uniform", "distance"]}


@check(question=8, weight=3)
def mean_scores(student, rng):
    """The scores agree with scikit-learn's GridSearchCV."""
    args, _, scores = searched(rng, [3, 3, 3], TWO_NAMES)
    expect(search(student, *args)[1], scores, "scores")


@check(question=8, weight=3)
def winning_combination(student, rng):
    """The winner agrees with scikit-learn's GridSearchCV."""
    for sizes, grid in [([4, 4], {"n_neighbors": [1, 2, 3, 4]}), ([3, 3, 3], TWO_NAMES)]:
        args, best, _ = searched(rng, sizes, grid)
        expect_params(search(student, *args)[0], best)
    expect_the_best_mean(student, rng.uniform(0.9, 1))


@check(question=8, weight=2)
def any_grid(student, reference, rng):
    """A grid may have three names, in any order, or none."""
    args, _, _ = searched(rng, [5, 5], TWO_NAMES)
    for grid in ({"weights": ["distance"], "p": (2, 1), "n_neighbors": np.array([3, 2])}, {}):
        args = (*args[:4], grid, args[5])
        expect_search(student, args, *reference.grid_search(*args))


@check(question=8, weight=1.5)
def folds_are_used_as_given(student, rng):
    """Folds of different sizes count the same, and their training rows are the ones given."""
    expect_search(student, *searched(rng, [5, 2, 3], {"n_neighbors": [1, 2, 3]}, left_out=2))


@check(question=8, weight=0.75)
def ties_go_to_the_earliest(student, rng):
    """A tie goes to the earliest combination, whether its values are small or large."""
    for Cs in ([1, 10], [10, 1]):
        low, high = rng.integers(1, 4) / 8, rng.integers(5, 8) / 8
        grid = {"C": Cs, "gamma": [0.5, 2]}
        expect_table_search(student, grid, [low, high, high, low], {"C": Cs[0], "gamma": 2})
    expect_table_search(student, grid, [low, high, high + 2**-14, low], {"C": 1, "gamma": 0.5})


@check(question=8, weight=0.75)
def negative_scores(student, rng):
    """The highest score wins also when all are negative."""
    scores, best = -rng.integers(20, 90, 4).astype(float), int(rng.integers(1, 3))
    scores[best] = -rng.integers(2, 20)
    wanted = {"C": [1, 10][best // 2], "gamma": [0.5, 2][best % 2]}
    for shift in (0, scores[best]):  # and when the highest is exactly 0
        expect_table_search(student, {"C": [1, 10], "gamma": [0.5, 2]}, scores - shift, wanted)
