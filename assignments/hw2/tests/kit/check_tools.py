"""What the public and the hidden checks of hw2 share.

A correct sampler fails each comparison below with a probability under 1e-12. The bounds are
Hoeffding's for a share, the normal tail for a mean, and Laurent and Massart's for a variance.
"""

import numpy as np

from svmkit.checks import close, expect, fail, numbers, parts, show

SOLVER = 0.01  # how far a solver's numbers may be off, as the handout says
RARE = 29  # 2 * exp(-RARE) is below 1e-12
SIGMAS = np.sqrt(2 * RARE)


def expect_rows(got, wanted, strict=False):
    """Fail unless `got` holds these row numbers, in any order. `strict` minds their form too."""
    is_wrapped = np.ndim(got) == 2 and 1 in np.shape(got)
    if isinstance(got, int) and [got] == list(wanted):
        fail(f"expected {show(wanted)}, got {got}", mistake="one_row_squeezed")
    if np.size(got) and np.asarray(got).dtype == bool:
        fail(f"expected the row numbers {show(wanted)}, got {show(got)}")
    rows = numbers(np.ravel(got) if is_wrapped else got, None, "the row numbers")
    if sorted(rows) != sorted(wanted):
        fail(f"expected the rows {show(wanted)}, got {show(got)}")
    if strict and is_wrapped:
        fail(f"expected one dimension, got {show(got)}", mistake="rows_in_two_dimensions")
    if strict and isinstance(got, np.ndarray) and got.dtype == float:
        fail(f"expected integers, got {show(got)} as floats", mistake="rows_as_floats")


def draw(student, model, n, seed):
    """The student's (X, y), once they are seen to have the right form."""
    X, y = parts(student.sample_naive_bayes(*model, n, seed), "X", "y")
    if np.ndim(X) == 1 and np.ndim(y) == 2:
        fail("expected (X, y), got (y, X)", mistake="labels_before_points")
    if np.ndim(X) == 2 and len(X) == len(y) != n:
        mistake = "wrong_number_of_points" if len(X) == 2 * n else ""
        fail(f"expected {n} points, got {len(X)}", mistake=mistake)
    X, y = numbers(X, (n, model[1].shape[1]), "X"), numbers(y, (n,), "y")
    if not np.isfinite(X).all():
        fail(f"expected finite numbers in X, got {show(X)}")
    return X, y


def expect_labels(y):
    if not set(y) <= {-1, 1}:
        mistake = "indices_for_labels" if set(y) <= {0, 1} else ""
        fail(f"expected labels of -1 and +1, got {show(np.unique(y))}", mistake=mistake)


def classes(X, y):
    """(index, name, points) of each class."""
    groups = [(0, "-1", X[y <= 0]), (1, "+1", X[y > 0])]
    for _, name, points in groups:
        if len(points) < 50:
            mistake = "one_class_for_all" if np.ptp(y) == 0 else ""
            fail(f"Only {len(points)} of {len(y)} points have the label {name}.", mistake=mistake)
    return groups


def expect_priors(model, X, y):
    classes(X, y)
    share, wanted, room = np.mean(y > 0), model[0][1], np.sqrt(RARE / (2 * len(y)))
    if abs(share - wanted) > room:
        known = {"priors_reversed": 1 - wanted, "priors_not_used": 0.5}
        mistake = next((name for name, at in known.items() if abs(share - at) < room), "")
        fail(f"expected about {wanted:.0%} of the labels to be +1, got {share:.0%}", "", mistake)


def expect_centres(model, X, y):
    _, means, variances = model
    for k, name, points in classes(X, y):
        centre = np.average(points, axis=0)
        room = SIGMAS * np.maximum(variances[k] ** 0.5, points.std(axis=0)) / len(points) ** 0.5
        if (np.abs(centre - means[k]) > room).any():
            fail(
                f"expected class {name} to have means near {show(means[k])}, got {show(centre)}",
                mistake="drawn_around_the_wrong_centre",
            )


def expect_spreads(model, X, y):
    for k, name, points in classes(X, y):
        got, wanted = points.std(axis=0, ddof=1) ** 2, model[2][k]
        if not _could_be(got, wanted, len(points)):
            is_squared = _could_be(got, wanted**2, len(points))
            fail(
                f"expected class {name} to have variances near {show(wanted)}, got {show(got)}",
                mistake="variance_for_deviation" if is_squared else "drawn_with_the_wrong_spread",
            )


def _could_be(got, variances, n):
    room, ratios = RARE / (n - 1), got / variances
    return np.all((ratios > 1 - 2 * room**0.5) & (ratios < 1 + 2 * room**0.5 + 2 * room))


def expect_fresh_noise(model, X, y):
    """For a model of three features or more, so that no two points agree by chance."""
    for _, name, points in classes(X, y):
        if (distinct := len(np.unique(points, axis=0))) < len(points):
            message = f"Class {name} has {len(points)} points, but only {distinct} different."
            fail(message, mistake="same_noise_for_every_point" if distinct == 1 else "")
        correlation = np.abs(np.triu(np.corrcoef(points.T), 1)).max()
        if correlation > SIGMAS / np.sqrt(len(points) - 2):
            message = f"In class {name}, two features have a correlation of ±{correlation:.2f}."
            fail(message, mistake="same_noise_for_every_feature" if correlation > 0.999 else "")


def expect_bells(model, X, y):
    """For thousands of values, of which a bell puts one in 22 beyond two standard deviations."""
    far = [np.abs(p - np.average(p, axis=0)) > 2 * p.std(axis=0) for _, _, p in classes(X, y)]
    if not any(values.any() for values in far):
        message = "No value lies more than two standard deviations from its mean."
        fail(message, mistake="noise_is_not_gaussian")


def expect_the_model(model, X, y):
    for test in (expect_priors, expect_fresh_noise, expect_bells, expect_centres, expect_spreads):
        test(model, X, y)


def expect_repeatable(student, model, seed):
    first, other, second = (draw(student, model, 40, s) for s in (seed, seed // 2 + 1, seed))
    if not all(map(close, first, second)):
        fail("Two calls with this same seed gave different samples.", mistake="seed_ignored")
    if close(first[0], other[0]):
        fail(f"Seed {seed // 2 + 1} gave the same sample.", mistake="seed_fixed")


def expect_random_counts(student, model, seed):
    """For priors from 0.2 to 0.8, with which no count has a probability above 0.16."""
    counts = set()
    for other in range(seed, seed + 18):
        counts.add(int(np.sum(draw(student, model, 41, other)[1] > 0)))
        if len(counts) > 1:
            return
    message = f"With each of 18 seeds, exactly {min(counts)} of the 41 labels were +1."
    is_seeded = not close(*(draw(student, model, 41, s)[0] for s in (seed, seed + 1)))
    fail(message, mistake="counts_fixed" if is_seeded and 0 < min(counts) < 41 else "")


def expect_solution(got, *wanted):
    """Compare (w, b), or (w, b, xi), as closely as a solver can be asked to."""
    expect(got, wanted, ("w", "b", "xi")[: len(wanted)], SOLVER)
