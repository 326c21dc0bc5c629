"""The checks that carry the points of questions 6 to 10. Each tries its smallest inputs first."""

import numpy as np
from check_tools import (
    expect_a_near_tie_decided,
    expect_allowed,
    expect_even,
    expect_integers,
    expect_repeatable,
    expect_shuffled,
    expect_size,
    folds,
    pairs,
    split,
    train,
)
from inputs import seed_from

from svmkit.checks import Failure, check, expect, parts, raises, stored

GRID = [0.01, 0.1, 1.0, 10.0, 100.0]


# Questions 6 and 7. Any shuffle is right, so these test properties.


def small_seed(rng):
    """Large seeds are tried once, so that an overflow costs one check."""
    return int(rng.integers(1, 10**6))


def either_way_round(student, n, k, seed):
    """As `folds`, but pairs that are only swapped will do."""
    try:
        return folds(student, n, k, seed)
    except Failure as failure:
        if failure.mistake != "pairs_swapped":
            raise
        return tuple(frozenset(first) for first, _ in pairs(student, n, k, seed))


@check(question=6, weight=2.25)
def split_sizes(student, rng):
    """The two parts share out the rows, in the right numbers."""
    for n, fraction, wanted in [(8, 0.25, 2), (16, 0.75, 12), (40, 0.125, 5), (2, 0.5, 1)]:
        expect_size(student, n, fraction, small_seed(rng), wanted)


@check(question=6, weight=1.25)
def split_size_rounds_up(student, rng):
    """The number of validation rows is rounded up, and row numbers are integers."""
    for n, fraction, wanted in [(9, 0.25, 3), (7, 0.3, 3), (32, 0.4, 13), (50, 0.001, 1)]:
        expect_size(student, n, fraction, small_seed(rng), wanted)
    expect_integers([student.train_val_split(6, 0.3, small_seed(rng))], "")


@check(question=6)
def split_is_repeatable(student, rng):
    """The seed alone decides the split."""
    seeds = [0, small_seed(rng), 2**32 - 1]
    expect_repeatable(lambda s: split(student, 36, 0.375, s), seeds, "split_ignores_seed")


@check(question=6, weight=3.5)
def split_is_shuffled(student, rng):
    """The rows are shuffled, and another seed gives another split."""
    seeds = [small_seed(rng) for _ in range(2)]
    make = lambda seed: [split(student, 80, 0.375, seed)]  # noqa: E731
    expect_shuffled(make, seeds, "split_not_shuffled", "split_has_fixed_seed")


@check(question=7, weight=2)
def folds_share_out_the_rows(student, rng):
    """Each row is validated once, and each training set is the rest."""
    for n, k in [(6, 3), (8, 2), (20, 5)]:
        folds(student, n, k, small_seed(rng))


@check(question=7, weight=2.5)
def leftover_rows_are_validated(student, rng):
    """Each row is validated once also when k does not divide n."""
    for n, k in [(8, 3), (7, 3), (14, 5), (103, 10)]:
        either_way_round(student, n, k, small_seed(rng))


@check(question=7, weight=1.5)
def folds_are_even(student, rng):
    """The folds' sizes differ by at most 1."""
    for n, k in [(8, 3), (7, 3), (9, 4), (13, 7)]:
        expect_even(student, n, k, small_seed(rng))


@check(question=7)
def folds_are_repeatable(student, rng):
    """The seed alone decides the folds."""
    seeds = [0, small_seed(rng), 2**32 - 1]
    expect_repeatable(lambda s: folds(student, 30, 3, s), seeds, "folds_ignore_seed")


@check(question=7, weight=4)
def folds_are_shuffled(student, rng):
    """The rows are shuffled, and another seed puts other rows together."""
    seeds = [small_seed(rng) for _ in range(2)]
    make = lambda seed: either_way_round(student, 91, 3, seed)  # noqa: E731
    expect_shuffled(make, seeds, "folds_not_shuffled", "folds_have_fixed_seed")


@check(question=7)
def limits_of_k(student, rng):
    """k can be from 2 to n, any other raises ValueError, and row numbers are integers."""
    n = int(rng.integers(5, 9))
    for k in (1, 0, -2, n + 1, 3 * n):
        with raises(ValueError, mistake="bad_k_accepted"):
            student.kfold_split(n, k, 0)
    for rows, k in [(n, n), (2, 2)]:
        expect_allowed(student, rows, k)
    folds(student, n, n, small_seed(rng))


# Questions 8 to 10


def estimator():
    """The stand-in trainer, as a scikit-learn classifier."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    class Classifier(ClassifierMixin, BaseEstimator):
        def __init__(self, C=1.0):
            self.C = C

        def fit(self, X, y):
            self.classes_ = np.array([-1, 1])
            self.w_, self.b_ = train(X, y, self.C)
            return self

        def predict(self, X):
            return np.sign(X @ self.w_ + self.b_).astype(int)

    return Classifier()


def accuracies_by_C(X, y, Cs, given):
    """An accuracy for each C and each pair of rows, or None if a score is within rounding of 0."""
    table = []
    for fit_rows, score_rows in given:
        scores = X[score_rows] @ train(X[fit_rows], y[fit_rows], 1)[0] + np.log10(Cs)[:, None]
        if np.abs(scores).min() < 1e-6:
            return None
        table.append((np.sign(scores) == y[score_rows]).mean(axis=1))
    return np.transpose(table)


def data(rng, n, d):
    y = rng.permutation(np.where(np.arange(n) < n // 2, 1, -1))
    return np.round(rng.normal(rng.choice([-0.7, 0.7]), 1.3, (n, d)) + 0.7 * y[:, None], 1), y


def some_folds(rng, sizes, keep=1.0):
    rows = rng.permutation(sum(sizes))
    validation = np.split(rows, np.cumsum(sizes)[:-1])
    rests = [rng.permutation(np.setdiff1d(rows, fold)) for fold in validation]
    return [(r[: round(keep * len(r))], fold) for r, fold in zip(rests, validation, strict=True)]


@stored
def scored_by_sklearn(seed, sizes, d, keep=1.0):
    """(X, y, C, folds) and their score, which each wrong way to train, score or average misses."""
    from sklearn.model_selection import cross_val_score

    rng = np.random.default_rng(seed)
    while True:
        (X, y), C = data(rng, sum(sizes), d), float(rng.choice([0.1, 10]))
        given, rows = some_folds(rng, sizes, keep), np.arange(sum(sizes))
        wrong = [[(t, t) for t, _ in given], [(rows, v) for _, v in given]]
        wrong += [[pair[::-1] for pair in given]] * (len(sizes) > 2)
        wrong += [[(np.setdiff1d(rows, v), v) for _, v in given]] * (keep < 1)
        tables = [accuracies_by_C(X, y, [C, 1], pairs) for pairs in (given, *wrong)]
        if any(table is None for table in tables):
            continue
        each, without_C = tables[0]
        others = [each[0], each[-1], without_C.mean(), 0.5, *(t[0].mean() for t in tables[1:])]
        others += [np.average(each, weights=sizes)] * (len(set(sizes)) > 1)
        if np.abs(np.array(others) - each.mean()).min() > 1e-3:
            score = cross_val_score(estimator().set_params(C=C), X, y, cv=given).mean()
            return (X, y, C, given), float(score)


def compare_scores(student, rng, *shapes, keep=1.0):
    for sizes, d in shapes:
        args, wanted = scored_by_sklearn(seed_from(rng), sizes, d, keep)
        expect(student.cross_val_score(train, *args), wanted)


@check(question=8, weight=4)
def models_meet_only_new_rows(student, rng):
    """Each fold's model is trained on its training rows, and scored on the others."""
    X, y = rng.integers(3, 9, (4, 1)) + np.arange(4)[:, None] / 8, np.array([1, 1, -1, -1])
    halves = np.array([0, 1]), np.array([2, 3])
    # The labels of each half contradict the other's, so no way of averaging changes the score.
    expect(student.cross_val_score(train, X, y, 0.1, [halves, halves[::-1]]), 0)
    seen = {(*np.sort(np.ravel(call["X"])), call["C"]) for call in student.received}
    expect(seen, {(*np.sort(X[rows, 0]), 0.1) for rows in halves}, "what train was given")


@check(question=8, weight=2)
def score_of_a_few_points(student, rng):
    """The score of a few points agrees with scikit-learn's cross_val_score."""
    compare_scores(student, rng, ([2, 2], 1), ([2, 2, 2], 1), ([2] * 5, 2))


@check(question=8, weight=1.5)
def score_of_more_points(student, rng):
    """It agrees for more points, features and folds."""
    compare_scores(student, rng, ([5] * 4, 3), ([10] * 5, 2), ([2] * 10, 2))


@check(question=8, weight=1.5)
def folds_of_unequal_size(student, rng):
    """Every fold counts the same, whatever its size."""
    compare_scores(student, rng, ([3, 2, 2], 1), ([1, 4, 7], 2), ([7, 7, 6], 2))


@check(question=8)
def folds_are_used_as_given(student, rng):
    """A fold's training rows are the ones given, also when they are not all the rest."""
    compare_scores(student, rng, ([4, 4], 1), ([5] * 4, 2), keep=0.5)


def has_clear_ranking(table, winners):
    """Whether just this many Cs win, with every fold's accuracy the same, by a clear gap."""
    is_top = table.mean(axis=1) > table.mean(axis=1).max() - 1e-3
    return is_top.sum() == winners and (table[is_top] == table[is_top][0]).all()


@stored
def searched_by_sklearn(seed, sizes, d, shuffled=False, winners=1):
    """(X, y, Cs, folds), and GridSearchCV's (best_C, scores). The best is at neither end of Cs."""
    from sklearn.model_selection import GridSearchCV

    rng = np.random.default_rng(seed)
    while True:
        (X, y), given = data(rng, sum(sizes), d), some_folds(rng, sizes)
        Cs = rng.permutation(GRID) if shuffled else np.array(GRID)
        table = accuracies_by_C(X, y, Cs, given)
        if table is None or not has_clear_ranking(table, winners):
            continue
        means = table.mean(axis=1)
        top = np.flatnonzero(means == means.max())
        best = top[np.argmin(Cs[top])]
        is_telling = 0 < best < len(Cs) - 1 and Cs[best] != min(GRID) and Cs[best] != best
        if shuffled:
            is_telling &= Cs[best] != GRID[best] and (winners == 1 or best != top[0])
        if is_telling:
            search = GridSearchCV(estimator(), {"C": GRID}, cv=given).fit(X, y)
            scores = search.cv_results_["mean_test_score"][np.searchsorted(GRID, Cs)]
            return (X, y, Cs.tolist(), given), (search.best_params_["C"], scores)


def compare_searches(student, rng, *shapes, **kind):
    for at, (sizes, d) in enumerate(shapes):
        (X, y, Cs, given), wanted = searched_by_sklearn(seed_from(rng), sizes, d, **kind)
        got = student.select_C(train, X, y, np.array(Cs) if at % 2 else Cs, given)
        expect(got, wanted, ("best_C", "scores"))


@check(question=9, weight=2)
def scores_of_each_C(student, rng):
    """The scores agree with scikit-learn's GridSearchCV."""
    for sizes, d in [([4, 4], 1), ([5] * 4, 2)]:
        args, (_, wanted) = searched_by_sklearn(seed_from(rng), sizes, d)
        expect(parts(student.select_C(train, *args), "best_C", "scores")[1], wanted, "scores")


@check(question=9, weight=4)
def choice_of_C(student, rng):
    """The chosen C agrees with scikit-learn's GridSearchCV."""
    for sizes, d in [([4, 4], 1), ([3, 3, 3], 1), ([5] * 4, 2)]:
        args, (wanted, _) = searched_by_sklearn(seed_from(rng), sizes, d)
        expect(parts(student.select_C(train, *args), "best_C", "scores")[0], wanted, "best_C")


@check(question=9, weight=2)
def unsorted_Cs(student, rng):
    """Cs may be an unsorted list or array, and the scores keep its order."""
    compare_searches(student, rng, ([4, 4], 1), ([3, 3, 2], 1), ([7, 7, 6], 2), shuffled=True)


@check(question=9, weight=1.5)
def ties_go_to_the_smallest(student, rng):
    """A tie goes to the smallest C, wherever that is in Cs."""
    compare_searches(student, rng, ([4, 4], 1), ([4, 4], 1), shuffled=True, winners=2)
    compare_searches(student, rng, ([4, 4], 1), winners=2)
    expect_a_near_tie_decided(student, int(rng.integers(1050, 1150)))


@check(question=9, weight=0.5)
def a_poor_choice(student, rng):
    """A C is chosen even if it is the only one, or if every score is 0."""
    X, y = np.array([[1.0], [2.0]]) * rng.integers(2, 5), np.array([1, -1])
    given = [(np.array([0]), np.array([1])), (np.array([1]), np.array([0]))]
    for Cs in ([float(rng.integers(2, 9))], [3.0, 0.5, 2.0]):
        wanted = min(Cs), [0] * len(Cs)
        expect(student.select_C(train, X, y, Cs, given), wanted, ("best_C", "scores"))


@stored
def whole_procedure(seed, sizes, d, winners=1):
    """Arguments for which test rows, or training accuracy, would choose another C."""
    rng, n = np.random.default_rng(seed), sum(sizes)
    while True:
        X, y = data(rng, n + 7, d)
        Cs, given = rng.permutation(GRID), some_folds(rng, sizes)
        rows, test = np.arange(n), np.arange(n, n + 7)
        table = accuracies_by_C(X, y, Cs, given)
        others = accuracies_by_C(X, y, Cs, [(rows, test), (rows, rows)])
        if table is None or others is None or not has_clear_ranking(table, winners):
            continue
        top = np.flatnonzero(table.mean(axis=1) == table.mean(axis=1).max())
        best = top[np.argmin(Cs[top])]
        on_test, on_training = others[best]
        is_telling = on_test < others[:, 0].max() and 0 < best < 4 and Cs[best] != 1
        is_telling &= Cs[others[:, 1] == others[:, 1].max()].min() != Cs[best] or winners > 1
        if is_telling and on_test not in (on_training, 0) and (winners == 1 or best != top[0]):
            return X[rows], y[rows], X[test], y[test], Cs.tolist(), given


def compare_procedures(student, reference, rng, *names, winners=1):
    everything = ("best_C", "w", "b", "test_accuracy")
    for sizes, d in [([3, 3], 1), ([4, 3, 5], 2)]:
        args = (train, *whole_procedure(seed_from(rng), sizes, d, winners))
        got, wanted = parts(student.fit_and_test(*args), *everything), reference.fit_and_test(*args)
        for name in names:
            expect(got[everything.index(name)], wanted[everything.index(name)], name)


@check(question=10, weight=1.5)
def C_is_cross_validated(student, reference, rng):
    """C is chosen by cross-validation on the training rows."""
    compare_procedures(student, reference, rng, "best_C")


@check(question=10, weight=2)
def final_model(student, reference, rng):
    """The final model is trained with that C, on all the training rows and no others."""
    compare_procedures(student, reference, rng, "w", "b")


@check(question=10, weight=2)
def accuracy_on_the_test_rows(student, reference, rng):
    """test_accuracy is the final model's accuracy on the test rows."""
    compare_procedures(student, reference, rng, "w", "test_accuracy")


@check(question=10, weight=0.5)
def ties_as_before(student, reference, rng):
    """A tie goes to the smallest C, as in question 9."""
    compare_procedures(student, reference, rng, "best_C", winners=2)
