"""Correct solutions of hw3, written differently. Each function's first is in plain loops.

A function imported from hw3 is the reference's version.
"""

import functools
import itertools
import math
import statistics
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from hw3 import combinations_of
from qp import solve_qp
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from svmkit.checks import alternative


def dot(one, other):
    total = 0
    for j in range(len(one)):
        total += one[j] * other[j]
    return total


@alternative("quadratic_features")
def features_in_loops(X):
    rows = []
    for x in X:
        row = [1]
        for j in range(len(x)):
            row += [math.sqrt(2) * x[j], x[j] ** 2]
            for k in range(j):
                row.append(math.sqrt(2) * x[j] * x[k])
        rows.append(row)
    return rows


@alternative("quadratic_features")
def features_from_a_triangle(points):
    padded = np.column_stack([points, np.ones(len(points))])
    j, k = np.triu_indices(padded.shape[1])
    return padded[:, j] * padded[:, k] * np.where(j == k, 1, 2**0.5)


@alternative("quadratic_features")
def features_as_an_outer_product(X):
    return pd.DataFrame([np.kron(np.append(1, x), np.append(1, x)) for x in X])


@alternative("polynomial_kernel")
def polynomial_in_loops(X, Z, degree, c):
    return [[math.pow(dot(x, z) + c, degree) for z in Z] for x in X]


@alternative("polynomial_kernel")
def polynomial_by_repeated_products(A, B, p=2, offset=1):
    return functools.reduce(np.multiply, [np.einsum("id,jd->ij", A, B) + offset] * p)


@alternative("polynomial_kernel")
def polynomial_by_the_binomial_theorem(X, Z, degree, c):
    products = np.inner(X, Z)
    return sum(math.comb(degree, k) * products**k * c ** (degree - k) for k in range(degree + 1))


@alternative("rbf_kernel")
def rbf_in_loops(X, Z, gamma):
    K = np.zeros((len(X), len(Z)))
    for i in range(len(X)):
        for j in range(len(Z)):
            for k in range(X.shape[1]):
                K[i, j] += (X[i, k] - Z[j, k]) ** 2
            K[i, j] = math.exp(-gamma * K[i, j])
    return K


@alternative("rbf_kernel")
def rbf_by_expanding_the_square(X, Z, gamma):
    return np.exp(gamma * (2 * X @ Z.T - (X * X).sum(1)[:, None] - (Z * Z).sum(1)))


@alternative("rbf_kernel")
def rbf_from_scipy(A, B, gamma=1.0):
    return math.exp(-gamma) ** cdist(A, B, "sqeuclidean")


@alternative("solve_dual")
def dual_in_loops(K, y, C):
    n, G, h = len(y), [], []
    P = [[y[i] * y[j] * K[i][j] for j in range(n)] for i in range(n)]
    for i in range(n):
        G += [[int(j == i) for j in range(n)], [-int(j == i) for j in range(n)]]
        h += [C, 0]
    return list(solve_qp(P, [-1] * n, G, h, [list(y)], [0]))


@alternative("solve_dual")
def dual_in_signed_unknowns(K, y, C):
    G = np.vstack([np.diag(y), -np.diag(y)])
    h = np.repeat([C, 0], len(y))
    return np.clip(y * solve_qp(K, -y, G, h, A=np.ones(len(y)), c=0), 0, C)


@alternative("solve_dual")
def dual_by_scipy(K, y, C):
    Q = np.diag(y) @ K @ np.diag(y)
    return minimize(
        lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
        np.full(len(y), C / 2),
        jac=True,
        bounds=[(0, C)] * len(y),
        constraints={"type": "eq", "fun": lambda a: a @ y, "jac": lambda a: y * 1.0},
        options={"ftol": 1e-15, "maxiter": 300},
    ).x


@alternative("solve_dual")
def dual_two_unknowns_at_a_time(K, y, C):
    signed, low, high = np.zeros(len(y)), np.minimum(0, C * y), np.maximum(0, C * y)
    while True:
        slope = y - K @ signed
        i = np.argmax(np.where(signed < high - 1e-14, slope, -np.inf))
        j = np.argmin(np.where(signed > low + 1e-14, slope, np.inf))
        if slope[i] - slope[j] < 1e-9:
            return signed * y
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        step = min((slope[i] - slope[j]) / curvature, high[i] - signed[i], signed[j] - low[j])
        signed[[i, j]] += step, -step


@alternative("dual_bias")
def bias_in_loops(alpha, K, y, C):
    free, lowest = [], -math.inf
    for i in range(len(y)):
        r = y[i] - sum(alpha[j] * y[j] * K[i][j] for j in range(len(y)))
        if 1e-6 * C < alpha[i] < C - 1e-6 * C:
            free.append(r)
        elif (alpha[i] < C / 2) == (y[i] == 1):
            lowest = max(lowest, r)
    return sum(free) / len(free) if free else lowest


@alternative("dual_bias")
def bias_from_the_freest_vector(alpha, K, y, C):
    r, i = y - (K * y) @ alpha, np.argmin(np.abs(alpha - C / 2))
    if min(alpha[i], C - alpha[i]) > 1e-6 * C:
        return r[[i]]
    return r[(alpha > C / 2) == (y > 0)].min()


@alternative("dual_bias")
def bias_by_the_least_hinge_loss(alpha, K, y, C):
    scores = np.einsum("j,j,ji->i", alpha, y, K)
    return min(y - scores, key=lambda b: np.maximum(0, 1 - y * (scores + b)).sum())


@alternative("support_set")
def support_in_loops(alpha, X, y, C):
    X_sv, coef = [], []
    for i in range(len(y)):
        if alpha[i] / C > 1e-6:
            X_sv.append(list(X[i]))
            coef.append(alpha[i] if y[i] == 1 else -alpha[i])
    return X_sv, coef


@alternative("support_set")
def support_by_deleting(alpha, X, y, C, tolerance=1e-6):
    zeros = np.flatnonzero(alpha <= tolerance * C)
    return [np.delete(X, zeros, axis=0), np.delete(np.copysign(alpha, y), zeros)]


@alternative("support_set")
def support_from_a_table(alpha, X, y, C):
    table = pd.DataFrame(X).assign(coef=alpha * y)[alpha > C / 1e6]
    return table.drop(columns="coef"), table["coef"]


@alternative("kernel_scores")
def scores_in_loops(kernel, X_sv, coef, b, Z):
    scores = []
    for z in Z:
        total = b
        for i in range(len(coef)):
            total += coef[i] * kernel(np.array([X_sv[i]]), np.array([z]))[0, 0]
        scores.append(total)
    return scores


@alternative("kernel_scores")
def scores_with_the_new_points_first(k, vectors, weights, bias, points):
    return (k(points, vectors) * weights).sum(axis=1) + bias


@alternative("kernel_scores")
def scores_one_bump_at_a_time(kernel, X_sv, coef, b, Z):
    return sum((c * kernel(x[None], Z).ravel() for c, x in zip(coef, X_sv, strict=True)), b)


@alternative("combinations_of")
def combinations_in_loops(grid):
    found = [{}]
    for name in grid:
        longer = []
        for params in found:
            for value in grid[name]:
                longer.append({**params, name: value})
        found = longer
    return found


def extensions(start, items):
    if not items:
        yield start
        return
    name, values = items[0]
    for value in values:
        yield from extensions(start | {name: value}, items[1:])


@alternative("combinations_of")
def combinations_by_recursion(grid):
    return extensions({}, list(grid.items()))


@alternative("combinations_of")
def combinations_by_position(options):
    return tuple(
        {name: options[name][i] for name, i in zip(options, at, strict=True)}
        for at in np.ndindex(*map(len, options.values()))
    )


@alternative("grid_search")
def search_in_loops(fit, score, X, y, grid, folds):
    best, highest, scores = None, -math.inf, []
    for params in combinations_of(grid):
        total = 0
        for train_idx, val_idx in folds:
            model = fit(np.array([X[i] for i in train_idx]), [y[i] for i in train_idx], **params)
            total += score(model, np.array([X[i] for i in val_idx]), [y[i] for i in val_idx])
        scores.append(total / len(folds))
        if scores[-1] > highest:
            best, highest = params, scores[-1]
    return best, scores


@alternative("grid_search")
def search_fold_by_fold(fit, score, X, y, grid, folds):
    candidates = [dict(zip(grid, row, strict=True)) for row in itertools.product(*grid.values())]
    table = pd.DataFrame(
        [score(fit(X[a], y[a], **params), X[b], y[b]) for params in candidates] for a, b in folds
    )
    return candidates[table.mean().idxmax()], table.mean()


@alternative("grid_search")
def search_in_threads(train, judge, X, y, grid, folds, workers=2):
    def mean_score(params):
        return statistics.fmean(judge(train(X[a], y[a], **params), X[b], y[b]) for a, b in folds)

    candidates = list(combinations_of(grid))
    with ThreadPoolExecutor(workers) as pool:
        scores = list(pool.map(mean_score, candidates))
    return [candidates[scores.index(max(scores))], np.array(scores)]


@alternative("fit_least_squares")
def least_squares_in_loops(X, y):
    columns = [[1.0] * len(y)] + [list(X[:, j]) for j in range(X.shape[1])]
    rows = [[dot(one, other) for other in [*columns, y]] for one in columns]
    for i in range(len(rows)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for k in range(len(rows)):
            if k != i:
                rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i], strict=True)]
    return [row[-1] for row in rows[1:]], rows[0][-1]


@alternative("fit_least_squares")
def least_squares_on_centred_data(X, y):
    w = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=None)[0]
    return w, y.mean() - X.mean(axis=0) @ w


@alternative("fit_least_squares")
def least_squares_by_pseudo_inverse(X, y):
    theta = np.linalg.pinv(np.insert(X, 0, 1, axis=1)) @ y
    return theta[1:], theta[:1]


@alternative("epsilon_loss")
def losses_in_loops(y_true, y_pred, epsilon):
    losses = []
    for i in range(len(y_true)):
        miss = abs(y_pred[i] - y_true[i])
        losses.append(0 if miss <= epsilon else miss - epsilon)
    return losses


@alternative("epsilon_loss")
def losses_as_distances_from_the_tube(y_true, y_pred, epsilon):
    return np.abs(y_true - np.clip(y_true, y_pred - epsilon, y_pred + epsilon))


@alternative("epsilon_loss")
def losses_as_two_hinges(targets, predictions, eps=0.1):
    residuals = pd.Series(targets - predictions)
    return (residuals - eps).clip(lower=0) + (-residuals - eps).clip(lower=0)


@alternative("fit_svr")
def svr_in_loops(X, y, C, epsilon):
    n, d = X.shape  # the unknowns are the slacks, then b, then w
    P = [[int(i == j > n) for j in range(n + 1 + d)] for i in range(n + 1 + d)]
    G, h = [], []
    for i in range(n):
        slack = [-int(j == i) for j in range(n)]
        for sign in (1, -1, 0):
            G.append(slack + [sign] + [sign * value for value in X[i]])
            h.append(abs(sign) * epsilon + sign * y[i])
    z = solve_qp(P, [C] * n + [0] * (1 + d), G, h)
    return list(z[n + 1 :]), z[n]


@alternative("fit_svr")
def svr_with_a_slack_for_each_side(X, y, C, epsilon):
    n, d = X.shape
    line = np.c_[X, np.ones(n)]
    G = np.r_[np.c_[np.r_[line, -line], -np.eye(2 * n)], -np.eye(2 * n, d + 1 + 2 * n, d + 1)]
    P = np.diag(np.arange(d + 1 + 2 * n) < d)
    q = np.r_[np.zeros(d + 1), np.full(2 * n, C)]
    z = solve_qp(P, q, G, np.r_[y + epsilon, epsilon - y, np.zeros(2 * n)])
    return z[:d], z[d : d + 1]


@alternative("fit_svr")
def svr_by_its_dual(X, y, C, epsilon):
    signed, signs = np.vstack([X, -X]), np.repeat([1, -1], len(y))
    G, h = np.kron([[1], [-1]], np.eye(len(signs))), np.repeat([C, 0], len(signs))
    w = solve_qp(signed @ signed.T, epsilon - np.append(y, -y), G, h, signs, 0) @ signed
    return w, np.median(np.append(y - X @ w - epsilon, y - X @ w + epsilon))


@alternative("fit_svr")
def svr_by_scipy(X, y, C, epsilon):
    n, d = X.shape

    def room(z):
        residuals = y - X @ z[:d] - z[d]
        return np.append(epsilon + z[d + 1 :] - residuals, epsilon + z[d + 1 :] + residuals)

    z = minimize(
        lambda z: z[:d] @ z[:d] / 2 + C * z[d + 1 :].sum(),
        np.zeros(d + 1 + n),
        bounds=[(None, None)] * (d + 1) + [(0, None)] * n,
        constraints={"type": "ineq", "fun": room},
        tol=1e-12,
    ).x
    return z[:d], z[d]
