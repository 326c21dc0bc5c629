"""The checks that carry the points of questions 6 to 8. Each tries its smallest inputs first."""

import numpy as np
from check_tools import frame, steps_of
from hidden_checks.shared import NAMES, blobs, uneven_folds

from svmkit.checks import applied, check, expect, parts


def with_gaps(rng, rows, columns, shift):
    """Skewed columns. Each has a gap, and at least three values."""
    values = (rng.exponential(10, (len(rows), len(columns))) + shift).round(2)
    for column in values.T:
        column[rng.choice(len(rows), max(1, len(rows) // 4), replace=False)] = np.nan
    return frame(rows, **dict(zip(map(str, columns), values.T, strict=True)))


def compare_filled(student, reference, rng, part):
    for n, d in ((4, 2), (21, 4)):
        rows, columns = rng.permutation(2 * n), rng.permutation(NAMES)[:d]
        tables = with_gaps(rng, rows[:n], columns, 0), with_gaps(rng, rows[n:], columns, 40)
        got = parts(student.fill_missing(*tables), "train", "test")
        expect(got[part], reference.fill_missing(*tables)[part], ("train", "test")[part])


@check(question=6, weight=1.25)
def training_gaps(student, reference, rng):
    """The gaps in train get its medians, and its labels stay."""
    compare_filled(student, reference, rng, 0)


@check(question=6, weight=2.25)
def test_gaps(student, reference, rng):
    """The gaps in test get the medians of train, and its labels stay."""
    compare_filled(student, reference, rng, 1)


@check(question=6, weight=0.5)
def gaps_only_in_test(student, reference, rng):
    """A column may have gaps in test, and none in train."""
    tables = with_gaps(rng, range(6), NAMES[:2], 0).dropna(), with_gaps(rng, range(4), NAMES[:2], 9)
    expect(student.fill_missing(*tables), reference.fill_missing(*tables), ("train", "test"))


def compare_pipelines(student, reference, rng, k, C, **params):
    X, y = blobs(rng, 24, 5, ("ham", "spam"))
    scores = []
    for owner in (student, reference):
        model = owner.make_model(k, C)
        owner.make_model(5, 100.0)  # which must not change the first
        if params:
            model.set_params(**params)
        model.fit(X, y)
        if params:  # nor must the fit of another
            owner.make_model(2, 1.0).fit(3 * X + 1, y)
        scores.append(model.decision_function(X[:4] + 1))
    expect(*scores, tolerance=1e-6)


@check(question=7, weight=5)
def pipelines(student, reference, rng):
    """The pipeline scales, keeps the k best features, and fits an SVM with the given C."""
    compare_pipelines(student, reference, rng, 1, 0.05)
    compare_pipelines(student, reference, rng, 3, 2.0)


@check(question=7, weight=3)
def pipelines_in_a_search(student, reference, rng):
    """A search can reach k and C by the steps' names."""
    steps = applied(steps_of, student.make_model(1, 1.0))
    expect(set(steps), {"scale", "select", "svm"}, "the list of steps")
    compare_pipelines(student, reference, rng, 1, 1.0, select__k=2, svm__C=0.1)


def compare_scores(student, reference, rng, sizes, are_balanced=False):
    for n, d, k, C in sizes:
        X, y = blobs(rng, n, d, ("ham", "spam"))
        arguments = X, y, k, C, uneven_folds(rng, y, are_balanced)
        expect(student.honest_score(*arguments), reference.honest_score(*arguments))


@check(question=8, weight=2.5)
def scores_with_all_features(student, reference, rng):
    """The score is right when every feature is kept."""
    compare_scores(student, reference, rng, [(60, 2, 2, 0.01), (240, 3, 3, 1.0)])


@check(question=8, weight=3.5)
def scores_with_few_features(student, reference, rng):
    """The score is right when a few of many features are kept, and the classes are even."""
    compare_scores(
        student,
        reference,
        rng,
        [(45, 60, 3, 1.0), (90, 200, 5, 0.02), (150, 300, 2, 1.0)],
        are_balanced=True,
    )
