"""What the public and the hidden checks of hw1 share."""

from collections import Counter

import numpy as np
import pictures

from svmkit.checks import Failure, close, expect, fail, figure, numbers, parts, show, stand_in


@stand_in
def train(X, y, C):
    """returns w = the mean of y_i * x_i over its rows, and b = log10(C)."""
    X, y = np.asarray(X, dtype=float), np.ravel(y)
    return y @ X / len(y), float(np.log10(C))


def expect_a_near_tie_decided(student, rows):
    """C = 10 gets one more of the validation rows right than C = 1 does."""
    X, y = np.append([1.0, -0.5], np.full(rows - 1, 2.0))[:, None], np.ones(rows + 1)
    got = student.select_C(train, X, y, [1.0, 10.0], [(np.array([0]), np.arange(1, rows + 1))])
    best_C, scores = parts(got, "best_C", "scores")
    expect(scores, [1 - 1 / rows, 1], "scores")
    expect(best_C, 10.0, "best_C", hint="The scores are close, and only an exact tie is a tie.")


def expect_between(student, w, b, X, y, C, one, other):
    """`one` is the gradient just below this b, `other` just above. At b, any mixture is right."""
    expect(student.svm_subgradient(w, b - 2**-10, X, y, C), one, ("g_w", "g_b"))
    expect(student.svm_subgradient(w, b + 2**-10, X, y, C), other, ("g_w", "g_b"))
    g_w, g_b = parts(student.svm_subgradient(w, b, X, y, C), "g_w", "g_b")
    g = np.append(numbers(g_w, np.shape(one[0]), "g_w"), numbers(g_b, (), "g_b"))
    start, end = np.append(*one), np.append(*other)
    share = np.clip((g - start) @ (end - start) / ((end - start) @ (end - start)), 0, 1)
    if not close(g, start + share * (end - start)):
        is_mixed = close(g, np.append(one[0], other[1])) or close(g, np.append(other[0], one[1]))
        fail(
            f"expected {show(tuple(one))} or {show(tuple(other))}, got {show((g[:-1], g[-1]))}",
            mistake="kink_counted_in_one_only" if is_mixed else "",
        )


def rows_of(value, name):
    """A list of row numbers."""
    rows = numbers(value, None, name)
    if len(rows) and np.asarray(value).dtype == bool:
        fail(f"{name} is {show(value)}", mistake="masks_for_row_numbers")
    if (rows != rows.astype(int)).any():
        fail(f"{name} should hold row numbers, but it is {show(rows)}")
    return rows.astype(int).tolist()


def pair_of(value):
    train_idx, val_idx = parts(value, "train_idx", "val_idx")
    return rows_of(train_idx, "train_idx"), rows_of(val_idx, "val_idx")


def expect_integers(pairs, mistake):
    for indices in (indices for pair in pairs for indices in pair):
        if np.asarray(indices).dtype.kind == "f":
            fail(f"{show(indices)} holds floats, so X[...] cannot use it.", mistake=mistake)


def split(student, n, fraction, seed):
    """The student's validation rows, once the two parts are seen to share out the rows."""
    train_idx, val_idx = pair_of(student.train_val_split(n, fraction, seed))
    if sorted(train_idx + val_idx) == list(range(n)):
        return frozenset(val_idx)
    got = f"got train_idx = {show(train_idx)}, val_idx = {show(val_idx)}"
    if len(set(val_idx)) < len(val_idx):
        fail(f"A row is in val_idx twice: {got}", mistake="drawn_with_replacement")
    if both := sorted(set(train_idx) & set(val_idx)):
        fail(f"Rows {show(both)} are in both parts: {got}", mistake="parts_overlap")
    return fail(f"expected each of the rows 0 to {n - 1} once, {got}", mistake="split_loses_rows")


def expect_size(student, n, fraction, seed, wanted):
    size, mistake = len(split(student, n, fraction, seed)), ""
    if size == n - wanted or abs(size - (n - fraction * n)) < 1 < abs(size - fraction * n):
        mistake = "parts_swapped"
    elif size == wanted - 1 and fraction * n != wanted:
        mistake = "size_not_rounded_up"
    elif size == wanted + 1 and fraction * n == wanted:
        mistake = "whole_size_rounded_up"
    if size != wanted:
        fail(f"expected {wanted} validation rows, got {size}", mistake=mistake)


def pairs(student, n, k, seed):
    result = student.kfold_split(n, k, seed)
    if not isinstance(result, list | np.ndarray):
        fail(f"expected a list of {k} pairs (train_idx, val_idx), got {show(result)}")
    if len(result) and all(np.ndim(item) == 0 for fold in result for item in fold):
        fail(f"expected pairs (train_idx, val_idx), got {show(result)}", mistake="folds_not_pairs")
    return [pair_of(pair) for pair in result]


def folds(student, n, k, seed):
    """The student's validation folds, once they are seen to be a cross-validation of n rows."""
    got, everything = pairs(student, n, k, seed), list(range(n))
    lists = [[row for _, val in got for row in val], *(rest + val for rest, val in got)]
    if len(got) != k or any(sorted(rows) != everything for rows in lists):
        with figure(pictures.of_folds(got, n)):
            explain_folds(got, n, k)
    return tuple(frozenset(val) for _, val in got)


def explain_folds(got, n, k):
    """Fail, naming the first thing that is wrong with these pairs."""
    everything, validated = list(range(n)), Counter(row for _, val in got for row in val)
    shown = f"The validation folds are {show([sorted(val) for _, val in got])}."
    if len(got) != k:
        fail(f"expected {k} folds, got {len(got)}. {shown}", mistake="wrong_number_of_folds")
    are_whole = all(sorted([*rows, *val]) == everything for rows, val in got)
    if k > 2 and are_whole and sorted(row for rows, _ in got for row in rows) == everything:
        fail(f"Each row is trained on only once. {shown}", mistake="pairs_swapped")
    if again := sorted(row for row, times in validated.items() if times > 1):
        is_one_fold = len({frozenset(val) for _, val in got}) == 1
        mistake = "same_fold_every_time" if is_one_fold else "folds_overlap"
        fail(f"Rows {show(again)} are validated more than once. {shown}", mistake=mistake)
    for number, (train_idx, val_idx) in enumerate(got, 1):
        if both := sorted(set(train_idx) & set(val_idx)):
            message = f"In fold {number}, rows {show(both)} are both trained on and validated."
            fail(message, mistake="trains_on_its_own_fold")
    if missing := sorted(set(everything) - validated.keys()):
        mistake = "leftover_rows_dropped" if len(missing) == n % k else ""
        fail(f"Rows {show(missing)} are in no fold. {shown}", mistake=mistake)
    if len(validated) != n:
        fail(f"expected only the rows 0 to {n - 1}. {shown}")
    for number, (train_idx, val_idx) in enumerate(got, 1):
        if sorted(train_idx + val_idx) != everything:
            rest = sorted(set(everything) - set(val_idx))
            message = f"In fold {number}, expected train_idx = {show(rest)}, got {show(train_idx)}"
            fail(message, mistake="training_set_is_not_the_rest")


def expect_even(student, n, k, seed):
    sizes = [len(val) for val in folds(student, n, k, seed)]
    if max(sizes) - min(sizes) > 1:
        mistake = "leftovers_in_one_fold" if min(sizes) == n // k else "fold_size_rounded_up"
        fail(f"expected sizes that differ by at most 1, got {sizes}", mistake=mistake)


def expect_allowed(student, n, k):
    try:
        expect_integers(student.kfold_split(n, k, 0), "row_numbers_are_floats")
    except Failure as failure:
        if failure.error == "ValueError" and "raise ValueError" in failure.message:
            failure.mistake = "good_k_refused"
        raise


def expect_repeatable(make, seeds, mistake):
    """`make(seed)` gives the groups of rows that are validated together."""
    firsts = [make(seed) for seed in seeds]
    for seed, first in zip(seeds, firsts, strict=True):
        if make(seed) != first:
            fail("Two calls with this same seed gave different splits.", mistake=mistake)
    if firsts[0] == firsts[-1]:
        fail(f"The seed plays no part: seed {seeds[0]} gave the same split.")


def expect_shuffled(make, seeds, unshuffled, one_shuffle):
    splits = [make(seed) for seed in seeds]
    for groups in splits:
        rows = sorted(max(groups, key=len))
        [(_, times)] = Counter(np.diff(rows)).most_common(1)
        if times >= len(rows) - 2:
            fail(f"These rows are validated together: {show(rows)}", mistake=unshuffled)
    if len({frozenset(groups) for groups in splits}) < len(seeds):
        fail(f"Two of the seeds {show(seeds)} put the same rows together.", mistake=one_shuffle)
