"""The checks that carry the points of questions 1 and 2. Each tries its smallest inputs first."""

import numpy as np
from check_tools import clone, expect_fresh, expect_line, fitted
from hidden_checks.shared import NAMES, blobs

from svmkit.checks import applied, check, expect, fail, raises, show


def compare_fits(student, reference, X, y, C):
    theirs, ours = fitted(student, X, y, C), fitted(reference, X, y, C)
    expect_line(theirs, ours.coef_, ours.intercept_)
    expect(theirs.classes_, ours.classes_, "classes_")


@check(question=1, weight=2)
def signs_as_labels(student, reference, rng):
    """The fit is right for labels of -1 and +1, and several C."""
    for n, C in ((6, 0.25), (30, 4.0)):
        X, y = blobs(rng, n, 2, (-1, 1))
        compare_fits(student, reference, X[y.argsort()], np.sort(y), C)


@check(question=1, weight=4)
def other_labels(student, reference, rng):
    """The fit is right for other numbers and for text, whichever label comes first."""
    for classes in ((0, 1), (8, 2), rng.choice(NAMES, 2, replace=False)):
        X, y = blobs(rng, 9, 3, classes)
        for order in (y.argsort(), y.argsort()[::-1]):
            compare_fits(student, reference, X[order], y[order], 1.0)


@check(question=1, weight=1.5)
def chaining(student, rng):
    """fit returns the fitted model itself."""
    model = student.LinearSVM()
    if (returned := model.fit(*blobs(rng, 6, 2, (-1, 1)))) != model:
        fail(f"expected the model itself, got {show(returned)}", mistake="self_not_returned")
    expect(sorted(model.classes_), [-1, 1], "classes_")


@check(question=1, weight=1.5)
def cloning_and_refitting(student, reference, rng):
    """A new model has learnt nothing. After clone and set_params, a second fit starts afresh."""
    first, second = blobs(rng, 6, 2, (-1, 1)), blobs(rng, 9, 3, (0, 1))
    expect_fresh(student, *first)
    model = applied(clone, fitted(student, *first))
    model.fit(*first)
    model.set_params(C=0.5)
    model.fit(*second)
    ours = fitted(reference, *second, 0.5)
    expect_line(model, ours.coef_, ours.intercept_)
    expect(model.classes_, [0, 1], "classes_")
    expect(model.C, 0.5, "C")


@check(question=1)
def wrong_number_of_classes(student, rng):
    """Two classes are accepted, and one or three raise ValueError."""
    X, y = blobs(rng, 6, 2, (-1, 1))
    fitted(student, X, y)
    for wrong in (np.ones(6, dtype=int), np.arange(6) % 3):
        model = student.LinearSVM()
        with raises(ValueError, "Count the different labels first."):
            model.fit(X, wrong)


def compare_method(student, reference, rng, method, classes):
    for rows in (7, 1, 40):
        X, y = blobs(rng, 12, 3, classes)
        X_new, y_new = blobs(rng, rows, 3, classes)
        arguments = (X_new, y_new) if method == "score" else (X_new,)
        got = getattr(fitted(student, X, y), method)(*arguments)
        expect(got, getattr(fitted(reference, X, y), method)(*arguments), tolerance=1e-6)


@check(question=2, weight=1.5)
def decision_scores(student, reference, rng):
    """decision_function is right for one row and for many."""
    compare_method(student, reference, rng, "decision_function", (0, 1))


@check(question=2, weight=1.5)
def predicted_signs(student, reference, rng):
    """predict is right for labels of -1 and +1."""
    compare_method(student, reference, rng, "predict", (-1, 1))


@check(question=2, weight=3.5)
def predicted_labels(student, reference, rng):
    """predict is right for other numbers and for text."""
    compare_method(student, reference, rng, "predict", (8, 2))
    compare_method(student, reference, rng, "predict", ("ham", "spam"))


@check(question=2, weight=1.5)
def accuracies(student, reference, rng):
    """score is right for numbers and for text."""
    compare_method(student, reference, rng, "score", (0, 1))
    compare_method(student, reference, rng, "score", ("ham", "spam"))
