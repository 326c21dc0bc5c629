"""The checks that carry the points of questions 3 to 5. Each tries its smallest inputs first."""

import numpy as np
from check_tools import expect_between
from hidden_checks.shared import LARGE, SMALL, margins, models, price, uneven
from inputs import seed_from
from libsvm import settles

from svmkit.checks import check, expect, fail, numbers, parts, stored


def compare_subgradients(student, reference, rng, cases, which=(0, 1), C=None):
    for args in cases:
        args = (*args, C or price(rng))
        got = parts(student.svm_subgradient(*args), "g_w", "g_b")
        for at in which:
            expect(got[at], reference.svm_subgradient(*args)[at], ("g_w", "g_b")[at])


TINY = 0.0005  # a C with which a w that is changed in place still fines the same points


@check(question=3, weight=3.5)
def gradient_for_w(student, reference, rng):
    """g_w is right."""
    compare_subgradients(student, reference, rng, models(seed_from(rng), SMALL), which=[0], C=TINY)


@check(question=3, weight=3.5)
def gradient_for_b(student, reference, rng):
    """g_b is right."""
    compare_subgradients(student, reference, rng, models(seed_from(rng), SMALL), which=[1], C=TINY)


@check(question=3)
def subgradient_of_one_point(student, reference, rng):
    """Both are right for a single point."""
    compare_subgradients(student, reference, rng, uneven(rng, [(1, 2), (1, 3)]))


@check(question=3, weight=3)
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


@check(question=4, weight=3.5)
def steps_between_mirror_images(student, reference, rng):
    """w takes the right steps where the two classes mirror each other, so that b stays 0."""
    for d, steps in [(2, [0.05]), (3, [0.02, 0.05, 0.03])]:
        x = rng.choice([-2.0, -1.0, 1.5, 3.0], d)
        compare_runs(student, reference, (np.array([x, -x]), np.array([1, -1]), price(rng), steps))


@check(question=4)
def one_step(student, reference, rng):
    """One step has the right direction and length."""
    compare_runs(student, reference, *(short_run(seed_from(rng), 3, d, 1, 1) for d in (2, 2, 1)))


@check(question=4, weight=1.5)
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
    far = np.array([[1.0], [-1.0]]) * rng.integers(2, 6)  # J falls on after the last fine is gone
    compare_runs(student, reference, (far, np.array([1, -1]), 1.0, [0.875, 0.25]))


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


@check(question=4, weight=0.5)
def nothing_to_do(student, reference, rng):
    """Steps may be an array or empty, and a subgradient of zero ends the walk."""
    X, y, C, _ = short_run(seed_from(rng), 3, 2, 1, 1)
    twins = np.array([X[0], X[0]]), np.array([1, -1]), C, [1.0, 0.5]
    size = float(rng.choice([0.125, 0.25]))  # one step of 2 * size lands on the minimum
    exact = np.array([[size], [-size]]), np.array([1, -1]), 1.0, np.array([2 * size, 1, 0.5])
    unit = np.array([[0.5], [-0.5]]), np.array([1, -1]), 1.0, [size, size]  # a norm of exactly 1
    compare_runs(student, reference, (X, y, C, []), (X, y, C, np.array([])), twins, exact, unit)


@check(question=4, weight=0.5)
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
