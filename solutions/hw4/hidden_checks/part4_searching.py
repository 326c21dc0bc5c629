"""The checks that carry the points of questions 9 to 11. Each tries its smallest inputs first."""

import numpy as np
from check_tools import (
    expect_axes,
    expect_curves,
    expect_legend,
    expect_nesting,
    neighbours,
    scaled_ridge,
    watcher,
)
from hidden_checks.shared import blobs, uneven_folds
from inputs import seed_from

from svmkit.checks import check, expect, fail, plot_of, show, stored, table


def problem(rng, n, are_balanced=False):
    X, y = blobs(rng, n, 3, ("ham", "spam"))
    return X, y, uneven_folds(rng, y, are_balanced)


def compare_columns(student, reference, rng, model, grid, columns):
    arguments = model.made(), grid, *problem(rng, 150, are_balanced=True)
    got, wanted = (table(owner.search_table(*arguments)) for owner in (student, reference))
    for name in columns:
        if name not in got:
            fail(f"The table has no column {name!r}. It has {show(list(got))}.")
        expect(np.sort(got[name].to_numpy(float)), np.sort(wanted[name]), f"{name}, sorted")


@check(question=9, weight=3)
def validation_column(student, reference, rng):
    """The column validation is right."""
    grid = {"ridge__alpha": [300.0, 0.1, 30.0]}
    compare_columns(student, reference, rng, scaled_ridge, grid, ["validation"])


@check(question=9, weight=1.5)
def train_column(student, reference, rng):
    """The column train is right."""
    compare_columns(student, reference, rng, neighbours, {"n_neighbors": [3, 7]}, ["train"])


@check(question=9, weight=1.5)
def spread_column(student, reference, rng):
    """The column spread is right."""
    compare_columns(student, reference, rng, neighbours, {"n_neighbors": [5, 1]}, ["spread"])


@check(question=9, weight=2)
def whole_table(student, reference, rng):
    """For two hyperparameters, the table has just the right rows and columns."""
    grid = {"weights": ["uniform", "distance"], "n_neighbors": [5, 3]}
    while True:  # until no sorting by the scores could leave the rows as they are
        arguments = neighbours.made(), grid, *problem(rng, 90)
        wanted = reference.search_table(*arguments)
        if np.ptp(np.sign(np.diff(table(wanted)["validation"]).round(6))) == 2:
            break
    expect(student.search_table(*arguments), wanted)


def curves(student, reference, rng, model, name, values, are_balanced=False):
    """The student's plot, and the numbers that it should show, which differ from each other."""
    while True:
        arguments = model.made(), name, values, *problem(rng, 150, are_balanced)
        train, validation = plot_of(reference.plot_validation_curve, *arguments).series
        if np.abs(train.y - validation.y).max() > 0.001:
            return plot_of(student.plot_validation_curve, *arguments), values, train.y, validation.y


@check(question=10, weight=3.5)
def both_curves(student, reference, rng):
    """The plot shows the mean training and validation scores."""
    expect_curves(
        *curves(student, reference, rng, scaled_ridge, "ridge__alpha", [0.1, 30.0, 100.0], True)
    )


@check(question=10, weight=2)
def named_curves(student, reference, rng):
    """The curves are balanced accuracies, and the legend names each."""
    expect_legend(*curves(student, reference, rng, neighbours, "n_neighbors", [1, 5]))


@check(question=10, weight=0.5)
def labelled_axes(student, rng):
    """The x-axis is logarithmic, and both axes are labelled."""
    X, y, folds = problem(rng, 18)
    expect_axes(student, neighbours.made(), "n_neighbors", [1, 2], X, y, folds[:1])


GRID = {"n_neighbors": [15, 1]}


@stored
def telling_problem(seed, inner_k):
    """One on which no search ends in a tie, and the usual shortcuts change a winner."""
    from sklearn.model_selection import GridSearchCV

    def lead(X, y, scoring="balanced_accuracy"):
        search = GridSearchCV(neighbours(), GRID, cv=inner_k, scoring=scoring, refit=False)
        return np.subtract(*search.fit(X, y).cv_results_["mean_test_score"])

    rng = np.random.default_rng(seed)
    while True:
        X, y, folds = problem(rng, 90)
        rows = folds[0][0]
        first = lead(X[rows], y[rows])
        if first > -1e-6 or lead(X[rows], y[rows], "accuracy") < 1e-6:
            continue
        if abs(lead(X[folds[1][0]], y[folds[1][0]])) > 1e-6 and lead(X, y) > 1e-6:
            return X, y, folds


@check(question=11, weight=5)
def the_search_is_nested(student, rng):
    """Only the outer training rows reach the search, and its winner is scored on the others."""
    for best in rng.permutation(3)[:2].tolist():
        size = 2 * int(rng.integers(3, 8))
        expect_nesting(student, range(size, size + 12), range(size), best)


@check(question=11, weight=2)
def nothing_to_choose(student, reference, rng):
    """With one combination, the scores are those of plain cross-validation."""
    arguments = scaled_ridge.made(), {"ridge__alpha": [20.0]}, *problem(rng, 150), 2
    expect(student.nested_scores(*arguments), reference.nested_scores(*arguments))


@check(question=11, weight=2.5)
def a_search_in_each_fold(student, reference, rng):
    """Each outer fold is scored on the winner of its own search."""
    for inner_k in (2, 3):
        arguments = neighbours.made(), GRID, *telling_problem(seed_from(rng), inner_k), inner_k
        expect(student.nested_scores(*arguments), reference.nested_scores(*arguments))


@check(question=11, weight=0.5)
def folds_as_given(student):
    """The search has inner_k folds, and only the given training rows."""
    # The training rows are too few for five folds, and the last four rows are in neither part.
    X, folds = np.arange(16.0)[:, None], [(np.arange(4, 12), np.arange(4))]
    model = watcher.made(held_out=[0, 1, 2, 3, 12, 13, 14, 15], best=1)
    scores = student.nested_scores(model, {"choice": [0, 1]}, X, np.arange(16) % 2, folds, 2)
    expect(scores, [0.5])
