"""The checks that carry hw1's points. Each tries inputs that can be worked by hand first."""

import numpy as np
from check_tools import (
    expect_allowed,
    expect_between,
    expect_even,
    expect_integers,
    expect_repeatable,
    expect_shuffled,
    expect_size,
    folds,
    split,
    train,
)
from inputs import seed_from
from libsvm import settles

from svmkit.checks import check, expect, expect_answer, fail, numbers, parts, raises, stored

SMALL = [(3, 2), (5, 3)]  # (n, d)
LARGE = [(5, 5), (6, 1), (4, 9), (40, 4)]
GRID = [0.01, 0.1, 1.0, 10.0, 100.0]


def margins(w, b, X, y):
    return y * (X @ w + b)


def model(rng, n, d, labels=int):
    """(w, b, X, y) in round numbers, with no margin near 0 or 1, and some on each side of both."""
    while True:
        w, b = (
            rng.choice([-2, -1, -0.5, 0.5, 1.5], d),
            float(rng.choice([-1.25, -0.75, 0.75, 1.25])),
        )
        X, y = rng.integers(-6, 7, (n, d)) / 2, rng.choice([-1, 1], n).astype(labels)
        m = margins(w, b, X, y)
        is_mixed = (m < 0).any() and (m > 1).any() and ((m > 0) & (m < 1)).any()
        X[(m == 0) | (m == 1)] += 0.125 * np.sign(w[0]) * np.eye(d)[0]
        if (is_mixed and y[margins(w, b, X, y) < 1].sum()) or (n == 1 and m[0] < 0):
            return w, b, X, y


@stored
def models(seed, sizes):
    rng = np.random.default_rng(seed)
    return [model(rng, n, d, (int, float)[i % 2]) for i, (n, d) in enumerate(sizes)]


def uneven(rng, sizes):
    """As `models`, but not in round numbers, so that rounding a result shows."""
    return [(w + rng.normal(0, 0.01, len(w)), *rest) for w, *rest in models(seed_from(rng), sizes)]


def price(rng):
    return float(rng.choice([0.25, 0.5, 2, 3, 10]))


# Questions 1 to 3


@check(question=1, weight=3.5)
def losses_of_a_few_points(student, reference, rng):
    """The losses of a few points have the right values."""
    for args in models(seed_from(rng), SMALL):
        got = student.hinge_loss(*args)
        is_column = np.shape(got) == (len(args[2]), 1)  # which only the next checks charge for
        expect(np.ravel(got) if is_column else got, reference.hinge_loss(*args))


@check(question=1, weight=1.5)
def losses_for_any_shape(student, reference, rng):
    """The losses are right, and of shape (n,), for any number of points and features."""
    for args in models(seed_from(rng), LARGE):
        expect(student.hinge_loss(*args), reference.hinge_loss(*args))


@check(question=1)
def loss_of_one_point_and_of_many(student, reference, rng):
    """One point gives an array of one loss, and no loss is rounded."""
    for args in uneven(rng, [(1, 2), (4, 2), (150, 3)]):
        expect(student.hinge_loss(*args), reference.hinge_loss(*args))


def compare_objectives(student, reference, rng, cases):
    for args in cases:
        args = (*args, price(rng))
        expect(student.svm_objective(*args), reference.svm_objective(*args), "J")


@check(question=2, weight=3)
def objective_of_a_few_points(student, reference, rng):
    """J is right for a few points."""
    compare_objectives(student, reference, rng, models(seed_from(rng), SMALL))


@check(question=2, weight=2)
def objective_for_any_shape(student, reference, rng):
    """J is right for any number of points and features."""
    compare_objectives(student, reference, rng, models(seed_from(rng), LARGE))


@check(question=2)
def objective_of_one_point_and_of_many(student, reference, rng):
    """J is right for one point and for many, and is not rounded."""
    compare_objectives(student, reference, rng, uneven(rng, [(1, 2), (4, 2), (150, 3)]))


def compare_subgradients(student, reference, rng, cases, which=(0, 1)):
    for args in cases:
        args = (*args, price(rng))
        got = parts(student.svm_subgradient(*args), "g_w", "g_b")
        for at in which:
            expect(got[at], reference.svm_subgradient(*args)[at], ("g_w", "g_b")[at])


@check(question=3, weight=3)
def gradient_for_w(student, reference, rng):
    """g_w is right."""
    compare_subgradients(student, reference, rng, models(seed_from(rng), SMALL), which=[0])


@check(question=3, weight=3)
def gradient_for_b(student, reference, rng):
    """g_b is right."""
    compare_subgradients(student, reference, rng, models(seed_from(rng), SMALL), which=[1])


@check(question=3, weight=5)
def subgradient_for_any_shape(student, reference, rng):
    """Both are right for any number of points and features."""
    compare_subgradients(student, reference, rng, models(seed_from(rng), LARGE))


@check(question=3, weight=2)
def subgradient_at_the_extremes(student, reference, rng):
    """Both are right when no point, every point or a single point is fined."""
    (w, b, X, y), *others = uneven(rng, [(4, 2), (1, 2), (150, 3)])
    scores = X @ w + b
    scale = 2 / np.abs(scores).min()
    cases = [(scale * w, scale * b, X, np.sign(scores)), (0 * w, 0.0, X, y), *others]
    compare_subgradients(student, reference, rng, cases)


@check(question=3)
def subgradient_at_the_kink(student, reference, rng):
    """With a margin of exactly 1, the result is a valid subgradient."""
    for w, b, X, y in models(seed_from(rng), SMALL):
        w, C = np.append(w, 1.0), price(rng)
        X = np.column_stack([X, np.zeros(len(y))])
        X[0, -1] = y[0] - (X[0] @ w + b)
        sides = [reference.svm_subgradient(w, b + nudge, X, y, C) for nudge in (-1e-6, 1e-6)]
        expect_between(student, w, b, X, y, C, *sides)


# Question 4. Most long runs have float labels, with which a step is about a tenth quicker.


def objective(w, b, X, y, C):
    return w @ w / 2 + C * np.maximum(0, 1 - margins(w, b, X, y)).sum()


def objectives_on_the_way(X, y, C, steps):
    """J at each point visited, or None if rounding could decide anything on the way."""
    point, values = np.zeros(X.shape[1] + 1), []
    signed = y[:, None] * np.column_stack([X, np.ones(len(y))])
    for s in [*steps, 0]:
        values.append(objective(point[:-1], point[-1], X, y, C))
        g = np.append(point[:-1], 0) - C * signed[signed @ point < 1].sum(axis=0)
        if np.abs(signed @ point - 1).min() < 1e-4 or np.linalg.norm(g) < 1e-2:
            return None
        point = point - s * g / np.linalg.norm(g)
    return values if np.diff(np.sort(values)).min(initial=1) > 1e-5 else None


@stored
def short_run(seed, n, d, count, best):
    """(X, y, C, steps) for `count` steps, on which point number `best` has the lowest J."""
    rng = np.random.default_rng(seed)
    while True:
        y = rng.permutation([1, -1, *rng.choice([-1, 1], n - 2)])
        X = rng.integers(-3, 4, (n, d)) + y[:, None] * 1.0
        steps = rng.choice([0.02, 0.05, 0.1, 0.2, 0.3, 0.5], count).tolist()
        if best < count:
            steps[best] = float(rng.choice([5, 8]))
        values = objectives_on_the_way(X, y, C := price(rng), steps)
        if y.sum() and values and np.argmin(values) == best:
            return X, y, C, steps


def compare_runs(student, reference, *runs):
    for args in runs:
        expect(student.train_svm(*args), reference.train_svm(*args), ("w", "b"), tolerance=1e-7)


@check(question=4, weight=2)
def one_step(student, reference, rng):
    """One step has the right direction and length."""
    compare_runs(student, reference, *(short_run(seed_from(rng), 3, d, 1, 1) for d in (2, 2, 1)))


@check(question=4, weight=3)
def several_steps(student, reference, rng):
    """Several steps follow the stated method."""
    sizes = [(3, 2, 2), (3, 2, 3), (5, 2, 4), (5, 5, 6), (15, 3, 6), (21, 4, 8)]
    runs = [short_run(seed_from(rng), n, d, count, count) for n, d, count in sizes]
    compare_runs(student, reference, *runs)


@check(question=4, weight=2)
def best_point(student, reference, rng):
    """The result is the best point visited, wherever on the way that was."""
    plans = [(2, 1), (1, 0), (3, 2), (4, 2), (5, 3)]
    runs = [short_run(seed_from(rng), 3, 2, count, best) for count, best in plans]
    X, y, C, steps = short_run(seed_from(rng), 3, 2, 1, 1)
    compare_runs(student, reference, *runs, comeback(seed_from(rng)), (X, y, C, steps))


@stored
def comeback(seed):
    """A run on which J rises before its lowest point, falls after it, and ends below its start."""
    rng = np.random.default_rng(seed)
    while True:
        X, y, C, _ = short_run(seed_from(rng), 5, 2, 1, 1)
        steps = rng.choice([0.1, 0.3, 0.6, 1, 2], 7).tolist()
        values = objectives_on_the_way(X, y, C, steps)
        if values and 3 < (best := np.argmin(values)) < 6:
            changes = np.diff(values)
            if changes[:best].max() > 0 > changes[best:].min() and values[-1] < values[0]:
                return X, y, C, steps


@check(question=4)
def nothing_to_do(student, reference, rng):
    """Steps may be an array or empty, and a subgradient of zero ends the walk."""
    X, y, C, _ = short_run(seed_from(rng), 3, 2, 1, 1)
    twins = np.array([X[0], X[0]]), np.array([1, -1]), C, [1.0, 0.5]
    size = float(rng.choice([0.125, 0.25]))  # one step of 2 * size lands on the minimum
    exact = np.array([[size], [-size]]), np.array([1, -1]), 1.0, np.array([2 * size, 1, 0.5])
    unit = np.array([[0.5], [-0.5]]), np.array([1, -1]), 1.0, [size, size]  # a norm of exactly 1
    compare_runs(student, reference, (X, y, C, []), (X, y, C, np.array([])), twins, exact, unit)


@check(question=4)
def default_steps(student, reference, rng):
    """Without step_sizes, it takes the thousand default steps."""
    size = float(rng.choice([0.001, 0.002]))  # the minimum is so far away that w is their sum
    compare_runs(student, reference, (np.array([[size], [-size]]), np.array([1.0, -1.0]), 1e6))


@stored
def solved_by_svc(seed, n, d, C):
    """Overlapping blobs, off the origin so that b matters, and the lowest J according to SVC."""
    from sklearn.svm import SVC

    rng = np.random.default_rng(seed)
    while True:
        y = rng.permutation(np.arange(n) % 2 * 2 - 1)
        X = np.round(rng.normal(size=(n, d)) + y[:, None] / np.sqrt(d) + 2 / np.sqrt(d), 1)
        if not settles(svc := SVC(kernel="linear", C=C), X, y):
            continue
        through_origin = SVC(kernel="linear", C=C / 2).fit(np.r_[X, -X], np.r_[y, -y])
        lowest = objective(svc.coef_[0], svc.intercept_[0], X, y, C)
        if objective(through_origin.coef_[0], 0, X, y, C) > 1.25 * lowest:
            return X, y, float(lowest)


def expect_optimum(student, X, y, lowest, C):
    w, b = parts(student.train_svm(X, y, C, np.geomspace(1, 0.01, 200).tolist()), "w", "b")
    got = objective(numbers(w, X.shape[1:], "w"), numbers(b, (), "b"), X, y, C)
    if not got <= 1.03 * lowest:
        fail(f"expected J within 3% of scikit-learn's {lowest:.4f}, got {got:.4f}")


@check(question=4, weight=4.5)
def optimum_of_a_small_problem(student, rng):
    """With 200 shrinking steps, J comes within 3% of scikit-learn's on 8 points."""
    expect_optimum(student, *solved_by_svc(seed_from(rng), 8, 2, 0.5), 0.5)


@check(question=4, weight=4.5)
def optimum_of_a_larger_problem(student, rng):
    """With 200 shrinking steps, J comes within 3% of scikit-learn's on 24 points."""
    X, y, lowest = solved_by_svc(seed_from(rng), 24, 3, 0.3)
    expect_optimum(student, X, y.astype(float), lowest, 0.3)


# Question 5


@check(question=5, weight=3)
def predictions(student, reference, rng):
    """predict gives -1 or +1 by the sign of the score."""
    for w, b, X, _ in models(seed_from(rng), SMALL + LARGE):
        expect(student.predict(w, b, X), reference.predict(w, b, X))


@check(question=5)
def predictions_on_the_boundary(student, reference, rng):
    """A score of exactly 0 gives +1, and one point gives an array of one label."""
    for w, _, X, _ in models(seed_from(rng), [*SMALL, (1, 2), (30, 2)]):
        for b in (-float(X[0] @ w), -float(X[0] @ w) - 2**-12):
            expect(student.predict(w, b, X), reference.predict(w, b, X))


@stored
def accuracy_score(y_true, y_pred):
    from sklearn.metrics import accuracy_score

    return accuracy_score(y_true, y_pred)


def compare_accuracies(student, rng, cases):
    for n, wrong in cases:
        y_true = rng.permutation(np.where(np.arange(n) % 3, 1, -1))
        y_pred = y_true * rng.permutation(np.where(np.arange(n) < wrong, -1.0, 1.0))
        expect(student.accuracy(y_true, y_pred), accuracy_score(y_true, y_pred))


@check(question=5, weight=3)
def accuracies(student, rng):
    """accuracy agrees with scikit-learn's accuracy_score."""
    compare_accuracies(student, rng, [(4, 1), (5, 3), (10, 1), (20, 7), (50, 11)])


@check(question=5)
def extreme_accuracies(student, rng):
    """accuracy is 1 when all are right and 0 when none is, and is not rounded."""
    compare_accuracies(student, rng, [(3, 0), (3, 3), (1, 0), (7, 2)])


# Questions 6 and 7. Any shuffle is right, so these test properties.


@check(question=6, weight=3)
def split_sizes(student, rng):
    """The two parts share out the rows, in the right numbers."""
    for n, fraction, wanted in [(8, 0.25, 2), (16, 0.75, 12), (40, 0.125, 5), (2, 0.5, 1)]:
        expect_size(student, n, fraction, seed_from(rng), wanted)


@check(question=6, weight=2)
def split_size_rounds_up(student, rng):
    """The number of validation rows is rounded up, and row numbers are integers."""
    for n, fraction, wanted in [(9, 0.25, 3), (7, 0.3, 3), (32, 0.4, 13), (50, 0.001, 1)]:
        expect_size(student, n, fraction, seed_from(rng), wanted)
    expect_integers([student.train_val_split(6, 0.3, seed_from(rng))], "")


@check(question=6)
def split_is_repeatable(student, rng):
    """The seed alone decides the split."""
    seeds = [0, seed_from(rng), 2**32 - 1]
    expect_repeatable(lambda s: split(student, 36, 0.375, s), seeds, "split_ignores_seed")


@check(question=6, weight=2)
def split_is_shuffled(student, rng):
    """The rows are shuffled, and another seed gives another split."""
    seeds = [seed_from(rng) for _ in range(2)]
    make = lambda seed: [split(student, 80, 0.375, seed)]  # noqa: E731
    expect_shuffled(make, seeds, "split_not_shuffled", "split_has_fixed_seed")


@check(question=7, weight=3)
def folds_share_out_the_rows(student, rng):
    """Each row is validated once, and each training set is the rest."""
    for n, k in [(6, 3), (8, 2), (20, 5)]:
        folds(student, n, k, seed_from(rng))


@check(question=7, weight=2)
def leftover_rows_are_validated(student, rng):
    """That holds also when k does not divide n."""
    for n, k in [(8, 3), (7, 2), (14, 5), (103, 10)]:
        folds(student, n, k, seed_from(rng))


@check(question=7, weight=1.5)
def folds_are_even(student, rng):
    """The folds' sizes differ by at most 1."""
    for n, k in [(8, 3), (7, 3), (9, 4), (13, 7)]:
        expect_even(student, n, k, seed_from(rng))


@check(question=7, weight=1.5)
def folds_are_repeatable(student, rng):
    """The seed alone decides the folds."""
    seeds = [0, seed_from(rng), 2**32 - 1]
    expect_repeatable(lambda s: folds(student, 30, 3, s), seeds, "folds_ignore_seed")


@check(question=7, weight=3)
def folds_are_shuffled(student, rng):
    """The rows are shuffled, and another seed puts other rows together."""
    seeds = [seed_from(rng) for _ in range(2)]
    make = lambda seed: folds(student, 90, 3, seed)  # noqa: E731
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
    folds(student, n, n, seed_from(rng))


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
def score_of_a_few_points(student, rng):
    """The score of a few points agrees with scikit-learn's cross_val_score."""
    compare_scores(student, rng, ([2, 2], 1), ([2, 2, 2], 1), ([2] * 5, 2))


@check(question=8, weight=3)
def score_of_more_points(student, rng):
    """It agrees for more points, features and folds."""
    compare_scores(student, rng, ([5] * 4, 3), ([10] * 5, 2), ([2] * 10, 2))


@check(question=8, weight=2)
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
    for sizes, d in [([3, 3], 1), ([4, 4, 4], 2)]:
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


# Question 11


@check(question=11)
def margin_width(student, reference):
    """11a: the width of the street."""
    why = {
        0.2: "That is from the boundary to one edge. The street has two sides.",
        0.08: "The width is 2 over the norm of w, not over its square.",
        "else": "The norm of (3, 4) is 5, the width is 2 over the norm, and b plays no part.",
    }
    expect_answer(student, reference, "answer_margin_width", why)


@check(question=11)
def support_vectors(student, reference):
    """11b: deleting a point that is not a support vector."""
    why = {
        "a": "The blue support vectors are still there, so the boundary has no room to move.",
        "b": "An SVM does not balance the classes' averages. Only support vectors hold it.",
        "d": "The street's edges rest on the support vectors, and those have not changed.",
    }
    expect_answer(student, reference, "answer_support_vectors", why)


@check(question=11)
def hinge_by_hand(student, reference):
    """11c: a hinge loss by hand."""
    why = {
        0: "The score is 3.5, but the label is -1, so the margin is -3.5.",
        3.5: "The score, with b, is 3.5. The loss is 1 minus the margin of -3.5.",
        "else": "The score is 4 - 1.5 + 1 = 3.5, the margin is -3.5, and the loss is 1 minus that.",
    }
    expect_answer(student, reference, "answer_hinge", why)


@check(question=11)
def large_C(student, reference):
    """11d: raising C."""
    why = {
        "a": "That is what lowering C does. A large C makes hinge loss expensive.",
        "c": "A large C fits the training points more closely. New points may gain or lose.",
        "d": "C scales only one of J's two terms, so it shifts the balance between them.",
    }
    expect_answer(student, reference, "answer_large_C", why)


@check(question=11)
def why_the_best_point(student, reference):
    """11e: why the best point is kept."""
    why = {
        "a": "J is convex, so it has no bad local minima. But a step can overshoot.",
        "b": "The best point fits J at least as closely as the last. C controls over-fitting.",
        "c": "Nothing in the method is random: each step uses all the points.",
    }
    expect_answer(student, reference, "answer_best_point", why)


@check(question=11)
def hyperparameters(student, reference):
    """11f: which are hyperparameters."""
    why = {
        "b": "b is fitted by training, just as w is, so it is a parameter.",
        "c": "The centres are fitted by training, so they are parameters.",
        "d": "Both of these are fitted by training, so both are parameters.",
    }
    expect_answer(student, reference, "answer_hyperparameter", why)


@check(question=11)
def training_accuracy(student, reference):
    """11g: choosing C by training accuracy."""
    why = {
        "a": "It does change with C: a very small C gets many training points wrong.",
        "b": "It leans the other way: a large C fits the training points more closely.",
        "d": "Comparing a few numbers needs no gradient. Validation uses accuracy too.",
    }
    expect_answer(student, reference, "answer_training_accuracy", why)


@check(question=11)
def cross_validated_error(student, reference):
    """11h: a cross-validated error by hand."""
    why = {
        3
        / 11: "That pools all the points. Here each fold counts the same: average 1/4, 2/4 and 0.",
        0.75: "That is the accuracy. The question asks for the error.",
        "else": "The folds' errors are 1/4, 2/4 and 0. Take their plain mean.",
    }
    expect_answer(student, reference, "answer_cv_error", why)


@check(question=11)
def number_of_fits(student, reference):
    """11i: how many models are trained."""
    why = {
        35: "That is the search alone. The final model, on all the training rows, is one more.",
        "else": "Each of the 7 values is trained on each of the 5 folds, then one final model.",
    }
    expect_answer(student, reference, "answer_fits", why)


@check(question=11)
def choosing_on_the_test_set(student, reference):
    """11j: choosing C on the test rows."""
    why = {
        "a": "C was fitted to them, by the search. The best of 50 scores is partly luck.",
        "c": "New emails are not trained on either. Picking the best of 50 pushes the number up.",
        "d": "Shuffling does not undo picking the luckiest of 50 scores on the same rows.",
    }
    expect_answer(student, reference, "answer_test_set", why)
