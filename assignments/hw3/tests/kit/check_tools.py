"""What the public and the hidden checks of hw3 share."""

import contextlib
import re

import numpy as np

from svmkit.checks import Failure, close, expect, fail, numbers, parts, show, stand_in

CONSTRAINT_SLACK, OBJECTIVE_GAP, LINE_TOLERANCE = 1e-4, 1e-3, 0.01  # as the handout states them


@contextlib.contextmanager
def naming(mistake, saying):
    """Name `mistake` if the student's call in this block raises an error that matches `saying`."""
    try:
        yield
    except Failure as failure:
        if failure.error and re.search(saying, failure.message.splitlines()[-1]):
            failure.mistake = mistake
        raise


def features(student, X):
    got = student.quadratic_features(X)
    if got is None:
        fail("expected a 2-D array, got None", "A function that ends without `return` gives None.")
    if np.ndim(got) != 2 or len(got) != len(X):
        n, d = X.shape
        is_transposed = np.shape(got)[1:] == (n,) and n != d
        fail(
            f"expected a 2-D array with a row for each row of X, got shape {np.shape(got)}",
            mistake="features_transposed" if is_transposed else "",
        )
    return numbers(got, np.shape(got))


def expect_products(student, X, wanted, mistake=""):
    """The features may come in any order, so only their inner products are compared."""
    rows = features(student, X)
    expect(np.inner(rows, rows), wanted, "the rows' inner products", mistake=mistake)


def expect_one_map(student, X, Z, wanted):
    first, second = features(student, X), features(student, Z)
    if first.shape[1] != second.shape[1]:
        fail(f"This has {second.shape[1]} features, but X={show(X)} had {first.shape[1]}.")
    expect(np.inner(first, second), wanted, f"the products with the features of {show(X)}")


def dual_value(alpha, K, y):
    return np.sum(alpha) - (alpha * y) @ K @ (alpha * y) / 2


def expect_optimal(student, K, y, C, best, gap=OBJECTIVE_GAP):
    """The student's alpha is allowed, and its D falls short of `best`'s by at most this share."""
    alpha = numbers(student.solve_dual(K, y, C), y.shape, "alpha")
    got = f"got alpha = {show(alpha.round(5))}"
    if not np.all((alpha >= -CONSTRAINT_SLACK) & (alpha <= C + CONSTRAINT_SLACK)):
        fail(f"expected every alpha from 0 to C, {got}")
    if abs(alpha @ y) > CONSTRAINT_SLACK:
        fail(f"expected the sum of alpha_i * y_i to be 0, not {alpha @ y:.5g}; {got}")
    value, highest = dual_value(alpha, K, y), dual_value(best, K, y)
    if value < highest * (1 - gap):
        wanted = f"D = {highest:.6g}, as at alpha = {show(np.round(best, 5))}"
        fail(f"expected {wanted}; {got}, where D = {value:.6g}")


def expect_bias_between(student, args, low, high):
    with naming("no_plan_without_free_vectors", saying="Error"):
        b = numbers(student.dual_bias(*args), (), "b")
    if not low - 1e-8 <= b <= high + 1e-8:
        fail(
            f"expected b from {show(low)} to {show(high)}, got {show(b)}",
            mistake="no_plan_without_free_vectors" if np.isnan(b) else "bias_outside_its_limits",
        )


def expect_scores(student, kernel, X_sv, coef, b, Z, wanted):
    with naming("kernel_given_single_points", saying="kernel takes two 2-D arrays"):
        expect(student.kernel_scores(kernel, X_sv, coef, b, Z), wanted)


@stand_in
def overlap(A, B):
    """returns, for each pair of rows, the sum over the coordinates of the smaller value."""
    if np.ndim(A) != 2 or np.ndim(B) != 2:
        raise ValueError(f"kernel takes two 2-D arrays, not shapes {np.shape(A)} and {np.shape(B)}")
    return np.array([[np.minimum(a, b).sum() for b in np.asarray(B)] for a in np.asarray(A)], float)


def listed(student, grid):
    got = student.combinations_of(grid)
    if not isinstance(got, list) or not all(isinstance(params, dict) for params in got):
        fail(f"expected a list of dicts, got {show(got)}")
    return got


def expect_combinations(student, grid, wanted, ordered=True):
    got = listed(student, grid)
    if len(got) != len(wanted):
        message = f"expected a list of length {len(wanted)}, got length {len(got)}: {show(got)}"
        fail(message, mistake="" if grid or got else "empty_grid_has_nothing")
    for at, params in enumerate(wanted):
        if params not in got:
            fail(f"{show(params)} is missing from {show(got)}")
        if ordered and got[at] != params:
            fail(f"expected {show(params)} at position {at}, got {show(got[at])}")


def expect_integers_kept(student, grid, name):
    for params in listed(student, grid):
        was_a_float = any(type(value) is float and value == params[name] for value in grid[name])
        if isinstance(params[name], float) and not was_a_float:
            mistake = "values_converted" if params[name] in grid[name] else ""
            fail(f"expected an integer for {name}, got {params[name]!r}", mistake=mistake)


@stand_in
def remember(X, y, **params):
    """returns its hyperparameters, as a dict."""
    return params


@stand_in
def look_up(model, X, y, table=None):
    """returns table[C][gamma], whatever the rows."""
    return table[model["C"]][model["gamma"]]


def search(student, fit, *args):
    """The student's (best_params, scores)."""
    with (
        naming("params_not_passed_by_name", saying=rf"\b{fit.name}\(\) takes 2 positional"),
        naming("model_used_directly", saying="'dict' object has no attribute '(score|predict)'"),
    ):
        return parts(student.grid_search(fit, *args), "best_params", "scores")


def expect_params(got, wanted, hint=""):
    if not isinstance(got, dict) or got != wanted:
        fail(f"expected best_params = {show(wanted)}, got {show(got)}", hint)


def expect_search(student, args, best_params, scores):
    got = search(student, *args)
    expect(got[1], scores, "scores")
    expect_params(got[0], best_params)


def expect_table_search(student, grid, scores, best_params):
    """A search over C and gamma in which every fold gives these scores."""
    rows = np.reshape(scores, (len(grid["C"]), -1)).tolist()
    table = {
        C: dict(zip(grid["gamma"], row, strict=True))
        for C, row in zip(grid["C"], rows, strict=True)
    }
    folds = [(np.array([0, 1]), np.array([2, 3])), (np.array([2, 3]), np.array([0, 1]))]
    data = np.arange(4.0)[:, None], np.array([1, -1, 1, -1])
    args = remember, look_up.using(table=table), *data, grid, folds
    expect_search(student, args, best_params, scores)


@stand_in
def look_up_by_fold(model, X, y, table=None):
    """returns table[C][j], where j is the validation row."""
    return table[model["C"]][int(np.ravel(X)[0])]


def expect_the_best_mean(student, top):
    """C = 1 wins the most folds, C = 100 has the `top` score, and C = 10 the best mean."""
    table = {1: [0.625, 0.625, 0.25], 10: [0.5, 0.5, 0.875], 100: [0, 0, top]}
    folds = [(np.delete(range(3), j), np.array([j])) for j in range(3)]
    data = np.arange(3.0)[:, None], np.array([1, -1, 1])
    got = search(
        student, remember, look_up_by_fold.using(table=table), *data, {"C": [*table]}, folds
    )
    hint = "Your scores are right. The winner is the one with the highest of just those means."
    expect_params(got[0], {"C": 10}, hint if close(got[1], [0.5, 0.625, top / 3]) else "")


def expect_line(student, args, w, low, high=None):
    """The student's w is the one best w, and b is among the best, which go from low to high."""
    got_w, got_b = parts(student.fit_svr(*args), "w", "b")
    got_w, got_b = numbers(got_w, np.shape(w), "w"), numbers(got_b, (), "b")
    if not close(got_w - w, np.zeros(len(w)), LINE_TOLERANCE):
        fail(f"expected w = {show(np.round(w, 4))}, got {show(got_w.round(4))}")
    high = low if high is None else high
    if not low - LINE_TOLERANCE <= got_b <= high + LINE_TOLERANCE:
        wanted = f"= {low:.5g}" if high - low < 1e-4 else f"from {low:.5g} to {high:.5g}"
        fail(f"expected b {wanted}, got {got_b:.5g}")
