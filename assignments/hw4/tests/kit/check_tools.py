"""What hw4's public and hidden checks share."""

from collections import Counter

import numpy as np

from svmkit.checks import expect, fail, numbers, parts, plot_of, show, stand_in


@stand_in
def neighbours():
    """is a KNeighborsClassifier."""
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(algorithm="kd_tree")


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
    for seed in seeds:
        counts = Counter(y[held_out(student, y, fraction, seed)].tolist())
        if counts != wanted:
            message = f"expected the test set to hold {wanted}, got {dict(counts)}"
            fail(message, mistake="split_not_stratified")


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
        fail(message, mistake="folds_that_overlap")
    return sorted(found)


def expect_stratified_folds(student, y, k, seeds):
    for seed in seeds:
        folds = validation_rows(student, y, k, seed)
        for label in np.unique(y):
            counts = [int(np.sum(y[rows] == label)) for rows in folds]
            if max(counts) - min(counts) > 1:
                message = f"The validation folds hold {counts} rows of class {show(label)}."
                fail(message, mistake="folds_not_stratified")


def expect_curves(plot, values, train, validation):
    plot.find(values, train, "training curve")
    plot.find(values, validation, "validation curve")


def expect_legend(plot, values, train, validation):
    for word, scores in (("train", train), ("val", validation)):
        named = [s for s in plot.series if word in s.label.lower() and s.label in plot.legend]
        if not named:
            message = f"expected train and validation in the legend, got {show(plot.legend)}"
            fail(message, "A line's label is shown only after plt.legend().")
        if not any(series.shows(values, scores) for series in named):
            fail(f"The curve that the legend calls {named[0].label!r} has other scores.")


def expect_axes(student, model, name, values, X, y, folds):
    plot = plot_of(student.plot_validation_curve, model, name, values, X, y, folds)
    expect(plot.xscale, "log", "the x-axis's scale")
    if name.lower() not in plot.xlabel.lower():
        fail(f"expected the x-axis to be labelled {name!r}, got {plot.xlabel!r}")
    if "balanced accuracy" not in plot.ylabel.lower().replace("_", " "):
        fail(f"expected the y-axis to be labelled 'balanced accuracy', got {plot.ylabel!r}")
