"""The checks that carry the points of question 14."""

import job_checks
import numpy as np
from job_checks import facts, fingerprint, is_weighted, part

from svmkit.checks import check, expect, fail


@check(question=14, weight=2)
def split_for_the_filter(student, reference):
    """A stratified quarter is held out, by the given seed."""
    wanted = (fingerprint(*part(reference, name)) for name in ("train", "test"))
    job_checks.expect_split(student, *wanted)


@check(question=14, weight=4.5)
def scaler_inside_the_search(student):
    """The scaler is a part of the search, and has seen only the training rows."""
    job_checks.expect_no_leak(student)


@check(question=14)
def whole_grid(student):
    """An SVC with the RBF kernel is tried with every C and gamma."""
    job_checks.expect_grid(student)


@check(question=14, weight=1.5)
def class_weights(student):
    """Both classes weigh the same in all."""
    job_checks.expect_weights(student)


def honest_scores(X, y, pairs, weights):
    """What a search without a leak finds on these rows."""
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    svms = (SVC(C=C, gamma=gamma, class_weight=weights, max_iter=10**5) for C, gamma in pairs)
    models = (make_pipeline(StandardScaler(), svm) for svm in svms)
    return [cross_val_score(m, X, y, cv=3, scoring="balanced_accuracy").mean() for m in models]


@check(question=14, weight=3)
def scores_of_the_search(student, reference):
    """Each combination has its balanced accuracy on three folds of the training rows."""
    (X, y), ours = part(student, "train"), facts(reference)
    is_usual = fingerprint(X, y) == fingerprint(*part(reference, "train"))
    found = facts(student)
    theirs = dict(zip(map(tuple, found["tried"]), found["scores"], strict=True))
    pairs = sorted(job_checks.GRID.intersection(theirs))
    if not pairs or X.size > 480 * 57:
        fail("The search has tried none of the handout's combinations on these emails.")
    if is_usual and is_weighted(found):
        wanted = dict(zip(map(tuple, ours["tried"]), ours["scores"], strict=True))
    else:
        weights = "balanced" if is_weighted(found) else None
        wanted = dict(zip(pairs, honest_scores(X, y, pairs, weights), strict=True))
    for C, gamma in pairs:
        name = f"the score of C = {C}, gamma = {gamma}"
        expect(theirs[C, gamma], np.float64(wanted[C, gamma]), name, 1e-6)


@check(question=14, weight=2)
def score_on_the_test_rows(student):
    """test_score is the winner's balanced accuracy on the test rows."""
    job_checks.expect_test_score(student)
