"""What hw4's public and hidden checks share."""

import re
from collections import Counter
from numbers import Real

import numpy as np
from inputs import given

from svmkit.checks import (
    Failure,
    applied,
    close,
    expect,
    fail,
    numbers,
    parts,
    plot_of,
    show,
    stand_in,
)


@stand_in
def neighbours():
    """is a KNeighborsClassifier."""
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(algorithm="kd_tree")
    settings = model.get_params()
    model.is_unchanged = lambda: model.get_params() == settings
    return model


@stand_in
def scaled_ridge():
    """is a Pipeline of a StandardScaler named scale, and a RidgeClassifier named ridge."""
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    return Pipeline([("scale", StandardScaler()), ("ridge", RidgeClassifier())])


@stand_in
def clone(model):
    from sklearn.base import clone

    return clone(model)


@stand_in
def steps_of(model):
    return {name: type(step).__name__ for name, step in getattr(model, "steps", [])}


@stand_in
def settings_of(model):
    steps = dict(getattr(model, "steps", []))
    return {
        "classes": [name for name, step in steps.items() if isinstance(step, type)],
        "k": getattr(steps.get("select"), "k", None),
        "C": getattr(steps.get("svm"), "C", None),
    }


@stand_in
def learnt_attributes(model):
    return [name for name in vars(model) if name.endswith("_")]


@stand_in
def watcher(held_out, best):
    """is a classifier that notes its rows, whose numbers are in X. Only `best` predicts well."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    class Watcher(ClassifierMixin, BaseEstimator):
        def __init__(self, choice=0):
            self.choice = choice

        def fit(self, X, y):
            rows = np.asarray(X)[:, 0].astype(int).tolist()
            if set(rows) & set(held_out):  # no search catches this kind of error
                raise SystemExit(f"fitted to {sorted(rows)}")
            self.classes_ = np.array([0, 1])
            return self

        def predict(self, X):
            rows = np.asarray(X)[:, 0].astype(int)
            is_wrong = np.isin(rows, held_out[:2]) if self.choice == best else rows >= 0
            return rows % 2 ^ is_wrong

    return Watcher()


def expect_nesting(student, train, held_out, best):
    """The rows alternate between two classes. The winner gets two of `held_out` wrong."""
    X = np.arange(len(train) + len(held_out), dtype=float)[:, None]
    model, folds = watcher.made(held_out=list(held_out), best=best), given((train, held_out))
    try:
        scores = student.nested_scores(
            model, {"choice": [0, 1, 2]}, X, X[:, 0].astype(int) % 2, folds, 2
        )
    except Failure as failure:
        if not (seen := re.search(r"SystemExit: fitted to \[(.*)\]", failure.message)):
            raise
        rows = [int(row) for row in seen[1].split(",")]
        fail(
            f"The model was fitted to the rows {show(rows)}, and "
            f"{show([row for row in rows if row in held_out])} are the outer fold's test rows.",
            mistake="test_rows_in_the_search",
        )
    expect(scores, [1 - 2 / len(held_out)])


def expect_fresh(student, X, y):
    model = student.LinearSVM()
    if names := applied(learnt_attributes, model):
        model.fit(X, y)
        fail(
            f"A new model already has {', '.join(names)}.", "Only fit may set names that end in _."
        )


def fitted(student, X, y, C=1.0):
    model = student.LinearSVM(C=C)
    model.fit(X, y)
    return model


def expect_line(model, w, b):
    """`coef_` may also have scikit-learn's own shape, (1, d)."""
    coef = model.coef_
    expect(coef[0] if np.shape(coef) == (1, len(w)) else coef, w, "coef_", 1e-6)
    expect(model.intercept_, b, "intercept_", 1e-6)


def frame(index, **columns):
    import pandas as pd

    return pd.DataFrame(columns, index)


def held_out(student, y, fraction, seed):
    """The test rows of a sound split. Each row's first feature is its number."""
    X = np.column_stack([np.arange(len(y)), np.arange(len(y)) % 3]).astype(float)
    names = "X_train", "X_test", "y_train", "y_test"
    X_train, X_test, y_train, y_test = parts(student.hold_out(X, y, fraction, seed), *names)
    size = round(fraction * len(y))
    if np.ndim(X_test) == 1:
        fail(f"expected X_test second, got {show(X_test)}", mistake="parts_in_another_order")
    test = numbers(X_test, (size, 2), "X_test")[:, 0].astype(int)
    train = numbers(X_train, (len(y) - size, 2), "X_train")[:, 0].astype(int)
    if sorted([*train, *test]) != list(range(len(y))):
        fail("Some rows are in both parts, or in neither.")
    expect(y_train, y[train], "y_train", hint="Each row must keep its own label.")
    expect(y_test, y[test], "y_test", hint="Each row must keep its own label.")
    return sorted(test.tolist())


def expect_stratified_split(student, y, fraction, seeds):
    wanted = {label: round(fraction * count) for label, count in Counter(y.tolist()).items()}

    def counted(seed):
        return Counter(y[held_out(student, y, fraction, seed)].tolist())

    found = []
    for seed in seeds:
        found.append(counted(seed))
        if found[-1] != wanted:
            found += map(counted, range(8))
            counts = counted(seed)  # again, since a failure shows the last call
            is_chance = any(other != counts for other in found)
            message = f"expected the test set to hold {wanted}, got {dict(counts)}"
            is_even = len(set(counts.values())) == 1 and len(counts) > 1
            hint = "Stratified does not mean equally many of each. Each class keeps its share."
            fail(message, hint * is_even, mistake="split_not_stratified" if is_chance else "")


def expect_seeded(split, seeds, what):
    """`split(seed)` gives the rows that are held out."""
    first, *others = [split(seed) for seed in seeds]
    if split(seeds[0]) != first:
        fail("The same seed gave another split.", mistake=f"{what}_not_repeatable")
    if all(other == first for other in others):
        fail(f"The seeds {show(seeds)} all give one split.", mistake=f"{what}_always_the_same")


def validation_rows(student, y, k, seed):
    """Those of each fold, if the folds are sound."""
    folds, everything = student.make_folds(y, k, seed), list(range(len(y)))
    if not isinstance(folds, list):
        fail(f"expected a list of pairs, got {show(folds)}", mistake="splitter_for_folds")
    if len(folds) != k:
        fail(f"expected {k} pairs, got {len(folds)}")
    found = []
    for fold in folds:
        train, val = (
            numbers(p, None, "a fold's rows") for p in parts(fold, "train_idx", "val_idx")
        )
        if sorted([*train, *val]) != everything:
            fail(f"The training rows {show(train)} are not all the rows but {show(val)}.")
        found.append(sorted(map(int, val)))
    if sorted(row for rows in found for row in rows) != everything:
        message = f"Not every row is validated exactly once: {show(found)}"
        if sum(map(len, found)) == len({row for rows in found for row in rows}):
            fail(message, "Some rows are in no fold. What becomes of a class's leftover rows?")
        fail(message, mistake="folds_that_overlap")
    return sorted(found)


def class_counts(student, y, k, seed):
    """For each class, its numbers of rows in the validation folds, smallest first."""
    folds = validation_rows(student, y, k, seed)
    return {
        label: sorted(int(np.sum(y[rows] == label)) for rows in folds) for label in np.unique(y)
    }


def expect_stratified_folds(student, y, k, seeds):
    for seed in seeds:
        for label, counts in class_counts(student, y, k, seed).items():
            if counts[-1] - counts[0] > 1:
                others = [class_counts(student, y, k, other)[label] for other in [*range(6), seed]]
                is_chance, is_lumped = any(o != counts for o in others), len({*counts[:-1]}) == 1
                mistake = (
                    "folds_not_stratified" if is_chance else "leftovers_in_one_fold" * is_lumped
                )
                message = f"The validation folds hold {counts} rows of class {show(label)}."
                fail(message, mistake=mistake)


def expect_a_list(student, y, k, seed):
    validation_rows(student, y, k, seed)
    if student.gave_an_iterator:
        fail("expected a list, got a generator", mistake="folds_read_only_once")


COLUMNS = {
    "train": "the mean of each fold's model's score on that fold's own training rows",
    "validation": "the mean of the folds' validation scores",
    "spread": "the standard deviation of the folds' validation scores, as np.std gives it",
}


def what_is_off(got, wanted):
    """A hint for a search's table of which only one thing is wrong."""
    if len(got) != len(wanted):
        return f"You have {len(got)} rows. Each value meets each value of the other name, once."
    if set(got) != set(wanted) or got.isna().to_numpy().any():
        return ""
    if not all(isinstance(item, Real) for item in got.to_numpy().flat):
        return ""
    ours, theirs = wanted.to_numpy(float), got[list(wanted)].to_numpy(float)
    wrong = [name for name in wanted if not close(got[name].to_numpy(float), wanted[name], 1e-6)]
    if wrong and close(sorted(theirs.tolist()), sorted(ours.tolist()), 1e-6):
        return "Your rows are right, but in another order. Keep the search's own."
    if wrong and not COLUMNS.keys() & wrong:
        return "Your scores are right, but stand beside other hyperparameters than their own."
    if 0 < len(wrong) < len(COLUMNS) and set(wrong) <= set(COLUMNS):
        return " ".join(f"The column {name} is wrong: it is {COLUMNS[name]}." for name in wrong)
    return ""


def expect_curves(plot, values, train, validation):
    for series in plot.series:
        if series.shows(series.x, validation) and not series.shows(values, validation):
            message = f"expected the scores at x = {show(values)}, got them at {show(series.x)}"
            fail(message, "Your scores are right. Plot them against `values` themselves.")
    has_both = all(any(s.shows(values, y) for s in plot.series) for y in (train, validation))
    if sum(len(series.x) == len(values) for series in plot.series) > 2 and not has_both:
        fail(f"expected two curves, got {len(plot.series)}", mistake="a_curve_for_each_fold")
    plot.find(values, train, "training curve")
    plot.find(values, validation, "validation curve")


def expect_legend(plot, values, train, validation):
    for word, scores in (("train", train), ("val", validation)):
        named = [s for s in plot.series if word in s.label.lower() and s.label in plot.legend]
        if not named:
            message = f"expected train and validation in the legend, got {show(plot.legend)}"
            fail(message, "A line's label is shown only after plt.legend().")
        if not any(series.shows(values, scores) for series in named):
            other = validation if word == "train" else train
            mistake = "curves_swapped" if named[0].shows(values, other) else ""
            message = (
                f"expected the curve {named[0].label!r} at {show(scores)}, got {show(named[0].y)}"
            )
            fail(message, mistake=mistake)


def expect_axes(student, model, name, values, X, y, folds):
    plot = plot_of(student.plot_validation_curve, model, name, values, X, y, folds)
    expect(plot.xscale, "log", "the x-axis's scale")
    if name.lower() not in plot.xlabel.lower():
        fail(f"expected the x-axis to be labelled {name!r}, got {plot.xlabel!r}")
    if "balanced accuracy" not in plot.ylabel.lower().replace("_", " "):
        fail(f"expected the y-axis to be labelled 'balanced accuracy', got {plot.ylabel!r}")
