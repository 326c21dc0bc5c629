"""Correct solutions of hw2, written differently. Each function's first is in plain loops.

A function imported from hw2 is the reference's version.
"""

import math
import random
import statistics

import numpy as np
import pandas as pd
from hw2 import (
    functional_margins,
    logistic_gradient,
    logistic_loss,
    logistic_objective,
    sigmoid,
)
from qp import solve_qp
from scipy import special, stats
from scipy.optimize import LinearConstraint, linprog, lsq_linear, minimize, root

from svmkit.checks import alternative


def score(w, b, x):
    total = b
    for j in range(len(w)):
        total += w[j] * x[j]
    return total


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def softplus(t):
    return t + math.log(1 + math.exp(-t)) if t > 0 else math.log(1 + math.exp(t))


def squash(t):
    return 1 / (1 + math.exp(-t)) if t > 0 else math.exp(t) / (1 + math.exp(t))


@alternative("functional_margins")
def margins_in_loops(w, b, X, y):
    return [y[i] * score(w, b, X[i]) for i in range(len(y))]


@alternative("functional_margins")
def margins_of_signed_rows(weights, bias, data, labels):
    return np.diag(labels) @ with_ones(data) @ np.append(weights, bias)


@alternative("functional_margins")
def margins_as_a_series(w, b, X, y):
    scores = pd.DataFrame(X).dot(w) + b
    return scores.where(y > 0, -scores)


@alternative("geometric_margins")
def distances_in_loops(w, b, X, y):
    length = math.sqrt(sum(value * value for value in w))
    return [y[i] * score(w, b, X[i]) / length for i in range(len(y))]


@alternative("geometric_margins")
def distances_of_a_unit_model(w, b, X, y):
    length = math.hypot(*w)
    return functional_margins(w / length, b / length, X, y)


@alternative("geometric_margins")
def distances_by_projection(w, b, X, y):
    on_the_boundary = -b * w / (w @ w)
    return y * np.einsum("ij,j->i", X - on_the_boundary, w / np.sqrt(w @ w))


@alternative("hard_margin_svm")
def street_in_loops(X, y):
    n, d = X.shape
    P = [[int(i == j < d) for j in range(d + 1)] for i in range(d + 1)]
    G = [[-y[i] * X[i][j] for j in range(d)] + [-y[i]] for i in range(n)]
    *w, b = solve_qp(P, [0] * (d + 1), G, [-1] * n)
    return w, b


@alternative("hard_margin_svm")
def street_with_the_bias_first(X, y):
    P = 2 * np.eye(X.shape[1] + 1)
    P[0, 0] = 0
    G = -np.diag(y) @ np.insert(X, 0, 1, axis=1)
    z = solve_qp(P, np.zeros((len(P), 1)), G, -np.ones((len(y), 1)))
    return z[1:], z[:1]


@alternative("hard_margin_svm")
def street_by_scipy(X, y):
    clear = LinearConstraint(y[:, None] * with_ones(X), lb=1)
    start = linprog(np.zeros(X.shape[1] + 1), -clear.A, -clear.lb, bounds=(None, None))
    if not start.success:
        raise ValueError("not separable")
    objective = lambda z: (z[:-1] @ z[:-1] / 2, np.append(z[:-1], 0))  # noqa: E731
    z = minimize(objective, start.x, jac=True, constraints=clear, tol=1e-12).x
    return z[:-1], z[-1]


@alternative("hard_margin_svm")
def street_by_least_distance(X, y):
    """Without b, each pair from the two classes demands w·(x⁺ − x⁻) ≥ 2."""
    gaps = (X[y > 0][:, None] - X[y < 0]).reshape(-1, X.shape[1])
    system, target = with_ones(gaps / 2).T, np.eye(X.shape[1] + 1)[-1]
    residual = lsq_linear(system, target, (0, np.inf), "bvls", tol=1e-14).fun
    if np.linalg.norm(residual) < 1e-7:
        raise ValueError("the classes' hulls meet")
    w = -residual[:-1] / residual[-1]
    return w, 1 - (X[y > 0] @ w).min()


@alternative("find_support_vectors")
def support_vectors_in_loops(w, b, X, y, tol):
    return [i for i in range(len(y)) if y[i] * score(w, b, X[i]) <= 1 + tol]


@alternative("find_support_vectors")
def support_vectors_by_closeness(w, b, X, y, tol=1e-6):
    m = np.asarray(functional_margins(w, b, X, y))
    return np.nonzero((m < 1) | np.isclose(m, 1, rtol=0, atol=tol))[0]


@alternative("find_support_vectors")
def support_vectors_by_elimination(w, b, X, y, tol):
    safe = np.argwhere(y * (X @ w + b) - 1 > tol).ravel()
    return set(range(len(y))) - set(safe.tolist())


@alternative("soft_margin_svm")
def soft_street_in_loops(X, y, C):
    n, d = X.shape
    size, G, h = d + 1 + n, [], []
    for i in range(n):
        slack = [-int(j == i) for j in range(n)]
        G += [[-y[i] * x for x in X[i]] + [-y[i]] + slack, [0] * (d + 1) + slack]
        h += [-1, 0]
    P = [[int(i == j < d) for j in range(size)] for i in range(size)]
    z = list(solve_qp(P, [0] * (d + 1) + [C] * n, G, h))
    return z[:d], z[d], z[d + 1 :]


@alternative("soft_margin_svm")
def soft_street_with_the_slacks_first(X, y, C):
    n, d = X.shape
    P = np.diag(np.r_[np.zeros(n + 1), np.full(d, 1 / C)])
    G = -np.vstack([np.eye(n, n + 1 + d), np.c_[np.eye(n), y, y[:, None] * X]])
    z = solve_qp(P, np.arange(n + 1 + d) < n, G, np.repeat([0, -1], n))
    w, b = z[n + 1 :], z[n]
    return w, b, np.maximum(0, 1 - y * (X @ w + b))


@alternative("soft_margin_svm")
def soft_street_by_the_dual(X, y, C):
    n, rows = len(y), y[:, None] * X
    box = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, C], n)
    w = solve_qp(rows @ rows.T, -np.ones(n), *box, [y], [0]) @ rows
    needed = lambda b: np.maximum(0, 1 - y * (X @ w + b))  # noqa: E731
    b = min(y - X @ w, key=lambda b: needed(b).sum())
    return w, b, needed(b)


@alternative("soft_margin_svm")
def soft_street_by_scipy(X, y, C):
    n, d = X.shape
    z = minimize(
        lambda z: z[:d] @ z[:d] / 2 + C * z[d + 1 :].sum(),
        np.r_[np.zeros(d + 1), np.ones(n)],
        jac=lambda z: np.r_[z[:d], 0, np.full(n, C)],
        bounds=[(None, None)] * (d + 1) + [(0, None)] * n,
        constraints=LinearConstraint(np.c_[y[:, None] * with_ones(X), np.eye(n)], lb=1),
        tol=1e-12,
    ).x
    return z[:d], z[d], z[d + 1 :]


@alternative("zero_one_loss")
def mistakes_in_loops(m):
    return [0 if value > 0 else 1 for value in m]


@alternative("zero_one_loss")
def mistakes_as_booleans(margins):
    return ~(margins > 0)


@alternative("zero_one_loss")
def mistakes_by_a_step(m):
    return np.heaviside(-m, 1)


@alternative("logistic_loss")
def logistic_losses_in_loops(m):
    return [softplus(-value) for value in m]


@alternative("logistic_loss")
def logistic_losses_in_one_form(m):
    return np.maximum(0, -m) + np.log1p(np.exp(-np.abs(m)))


@alternative("logistic_loss")
def logistic_losses_with_a_threshold(m):
    return np.where(m < -30, -m, np.log(1 + np.exp(-m)))


@alternative("logistic_loss")
def logistic_losses_by_scipy(m):
    return -special.log_expit(m)


@alternative("sigmoid")
def sigmoids_in_loops(s):
    return [squash(value) for value in s]


@alternative("sigmoid")
def sigmoids_with_a_harmless_overflow(s):
    return 1 / (1 + np.exp(-s))


@alternative("sigmoid")
def sigmoids_by_tanh(s):
    return (1 + np.tanh(s / 2)) / 2


@alternative("sigmoid")
def sigmoids_of_clipped_scores(s):
    return special.expit(np.clip(s, -30, 30))


@alternative("logistic_objective")
def objective_in_loops(w, b, X, y, C):
    total = sum(value * value for value in w) / 2
    for i in range(len(y)):
        total += C * softplus(-y[i] * score(w, b, X[i]))
    return total


@alternative("logistic_objective")
def objective_as_cross_entropy(w, b, X, y, C):
    scores = X @ w + b
    return np.linalg.norm(w) ** 2 / 2 + C * np.sum(np.logaddexp(0, scores) - (y > 0) * scores)


@alternative("logistic_objective")
def objective_from_the_mean(w, b, X, y, C):
    losses = logistic_loss(y * (with_ones(X) @ np.append(w, b)))
    return np.square(w).sum() / 2 + C * len(y) * statistics.fmean(losses)


@alternative("logistic_gradient")
def gradient_in_loops(w, b, X, y, C):
    g_w, g_b = list(w), 0
    for i in range(len(y)):
        pull = squash(-y[i] * score(w, b, X[i]))
        g_b -= C * pull * y[i]
        for j in range(len(w)):
            g_w[j] -= C * pull * y[i] * X[i][j]
    return g_w, g_b


@alternative("logistic_gradient")
def gradient_of_residuals(w, b, X, y, C):
    residuals = np.asarray(sigmoid(X @ w + b)) - (y + 1) / 2
    return w + C * X.T @ residuals, C * residuals.sum(keepdims=True)


@alternative("logistic_gradient")
def gradient_as_one_vector(w, b, X, y, C):
    rows, z = y[:, None] * with_ones(X), np.append(w, b)
    g = np.append(w, 0) - C * (rows / (1 + np.exp(rows @ z))[:, None]).sum(axis=0)
    return g[:-1], g[-1]


@alternative("train_logistic")
def descent_in_loops(X, y, C):
    rows = [
        [label * value for value in [*x, 1]]
        for x, label in zip(X.tolist(), y.tolist(), strict=True)
    ]
    z = [0.0] * len(rows[0])
    step = 1 / (1 + C * sum(value * value for row in rows for value in row) / 4)
    while True:
        g = [*z[:-1], 0]
        for row in rows:
            pull = squash(-score(z, 0, row))
            for j in range(len(z)):
                g[j] -= C * pull * row[j]
        if math.hypot(*g) < 1e-4:
            return z[:-1], z[-1]
        z = [z[j] - step * g[j] for j in range(len(z))]


@alternative("train_logistic")
def minimum_without_a_gradient(X, y, C):
    z = minimize(lambda z: logistic_objective(z[1:], z[0], X, y, C), np.ones(X.shape[1] + 1)).x
    return z[1:], z[0]


@alternative("train_logistic")
def minimum_by_newton(X, y, C):
    rows, z = with_ones(X), np.zeros(X.shape[1] + 1)
    for _ in range(15):
        p = np.asarray(sigmoid(rows @ z))
        curvature = np.diag([1] * X.shape[1] + [0]) + C * (rows.T * p * (1 - p)) @ rows
        z -= np.linalg.solve(curvature, np.append(*logistic_gradient(z[:-1], z[-1], X, y, C)))
    return z[:-1], z[-1]


@alternative("train_logistic")
def minimum_as_a_root(X, y, C):
    def gradient(z):
        return np.append(*logistic_gradient(z[:-1], z[-1], X, y, C))

    *w, b = root(gradient, np.zeros(X.shape[1] + 1), method="lm").x
    return w, b


@alternative("fit_naive_bayes")
def model_in_loops(X, y, smoothing):
    priors, means, variances = [], [[], []], [[], []]
    for k, label in enumerate([-1, 1]):
        rows = [X[i] for i in range(len(y)) if y[i] == label]
        priors.append(len(rows) / len(y))
        for values in zip(*rows, strict=True):
            mean = sum(values) / len(values)
            means[k].append(mean)
            variances[k].append(sum((x - mean) ** 2 for x in values) / len(values) + smoothing)
    return priors, means, variances


@alternative("fit_naive_bayes")
def model_by_grouping(X, y, smoothing=0):
    groups = pd.DataFrame(X).groupby(y)
    return groups.size() / len(y), groups.mean(), groups.var(ddof=0) + smoothing


@alternative("fit_naive_bayes")
def model_by_moments(X, y, smoothing):
    members = np.array([y < 0, y > 0], dtype=float)
    weights = members / members.sum(axis=1, keepdims=True)
    return members.mean(axis=1), weights @ X, weights @ X**2 - (weights @ X) ** 2 + smoothing


@alternative("log_odds")
def log_odds_in_loops(priors, means, variances, X):
    odds = []
    for x in X:
        a = [math.log(prior) for prior in priors]
        for k in (0, 1):
            for j in range(len(x)):
                a[k] -= math.log(2 * math.pi * variances[k][j]) / 2
                a[k] -= (x[j] - means[k][j]) ** 2 / (2 * variances[k][j])
        odds.append(a[1] - a[0])
    return odds


@alternative("log_odds")
def log_odds_by_scipy(priors, means, variances, X):
    a = stats.norm.logpdf(X[:, None], means, np.sqrt(variances)).sum(axis=2) + np.log(priors)
    return a @ [-1, 1]


@alternative("log_odds")
def log_odds_as_a_quadratic(priors, means, variances, X):
    constants = np.log(priors) - (np.log(variances) + means**2 / variances).sum(axis=1) / 2
    a = constants + X @ (means / variances).T - X**2 @ (0.5 / variances).T
    return a[:, 1] - a[:, 0]


@alternative("sample_naive_bayes")
def sample_in_loops(priors, means, variances, n, seed):
    rng, X, y = random.Random(seed), [], []
    for _ in range(n):
        k = 1 if rng.random() < priors[1] else 0
        X.append([rng.gauss(m, math.sqrt(v)) for m, v in zip(means[k], variances[k], strict=True)])
        y.append(1 if k else -1)
    return X, y


@alternative("sample_naive_bayes")
def sample_class_by_class(priors, means, variances, n, seed):
    np.random.seed(seed)
    counts = np.random.multinomial(n, priors)
    X = [np.random.multivariate_normal(means[k], np.diag(variances[k]), counts[k]) for k in (0, 1)]
    return np.vstack(X), np.repeat([-1.0, 1.0], counts)


@alternative("sample_naive_bayes")
def sample_by_inversion(priors, means, variances, n, seed):
    uniform = np.random.RandomState(seed).rand(n, means.shape[1] + 1)
    noise, is_first = special.ndtri(uniform[:, 1:]), uniform[:, :1] < priors[0]
    both = means[:, None] + variances[:, None] ** 0.5 * noise
    return np.where(is_first, *both), np.where(is_first.ravel(), -1, 1)
