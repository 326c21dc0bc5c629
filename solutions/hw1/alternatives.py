"""Correct solutions of hw1, written differently. Each function's first is in plain loops.

A function imported from hw1 is the reference's version.
"""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pandas as pd
from hw1 import (
    accuracy,
    cross_val_score,
    hinge_loss,
    predict,
    select_C,
    svm_objective,
    svm_subgradient,
)

from svmkit.checks import alternative


def score(w, b, x):
    total = b
    for j in range(len(w)):
        total += w[j] * x[j]
    return total


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


@alternative("hinge_loss")
def losses_in_loops(w, b, X, y):
    return [max(0, 1 - y[i] * score(w, b, X[i])) for i in range(len(y))]


@alternative("hinge_loss")
def losses_by_absolute_value(weights, bias, data, labels, margin=1):
    shortfall = margin - labels * (with_ones(data) @ np.append(weights, bias))
    return (shortfall + np.abs(shortfall)) / 2


@alternative("hinge_loss")
def losses_as_a_series(w, b, X, y):
    return pd.Series(1 - np.einsum("i,ij,j->i", y, X, w) - y * b).clip(lower=0)


@alternative("svm_objective")
def objective_in_loops(w, b, X, y, C):
    total = sum(value * value for value in w) / 2
    for i in range(len(y)):
        total += C * max(0, 1 - y[i] * score(w, b, X[i]))
    return total


@alternative("svm_objective")
def objective_as_a_matrix(w, b, X, y, C):
    row = np.matrix(w)
    return row * row.T / 2 + C * np.sum(hinge_loss(w, b, X, y))


@alternative("svm_objective")
def objective_over_violators(w, b, X, y, C):
    margins = y * (X @ w + b)
    return np.linalg.norm(w) ** 2 / 2 + C * (np.sum(margins < 1) - margins[margins < 1].sum())


@alternative("svm_subgradient")
def subgradient_in_loops(w, b, X, y, C):
    g_w, g_b = [float(value) for value in w], 0
    for i in range(len(y)):
        if y[i] * score(w, b, X[i]) <= 1:
            for j in range(len(w)):
                g_w[j] -= C * y[i] * X[i][j]
            g_b -= C * y[i]
    return np.array(g_w), g_b


@alternative("svm_subgradient")
def subgradient_halfway_at_the_kink(w, b, X, y, C):
    g = -C * (np.heaviside(1 - y * (X @ w + b), 0.5) * y) @ with_ones(X)
    return [w + g[:-1], g[-1]]


@alternative("svm_subgradient")
def subgradient_from_the_losses(w, b, X, y, C):
    weights = np.where(np.asarray(hinge_loss(w, b, X, y)) > 0, -C * y, 0)
    return w + (weights[:, None] * X).sum(axis=0), weights.sum()


@alternative("train_svm")
def training_in_loops(X, y, C, step_sizes=None):
    if step_sizes is None:
        step_sizes = [10 ** (-3 * t / 999) for t in range(1000)]
    w, b = [0.0] * len(X[0]), 0.0
    best = svm_objective(np.array(w), b, X, y, C), list(w), b
    for s in step_sizes:
        g_w, g_b = svm_subgradient(np.array(w), b, X, y, C)
        norm = math.hypot(*g_w, g_b)
        if norm < 1e-12:
            break
        for j in range(len(w)):
            w[j] -= s / norm * g_w[j]
        b -= s / norm * g_b
        if (value := svm_objective(np.array(w), b, X, y, C)) <= best[0]:
            best = value, list(w), b
    return best[1], best[2]


@alternative("train_svm")
def training_one_vector(X, y, C, step_sizes=None):
    signed, path = y[:, None] * with_ones(X), [np.zeros(X.shape[1] + 1)]
    for s in np.logspace(0, -3, 1000) if step_sizes is None else step_sizes:
        g = np.append(path[-1][:-1], 0) - C * signed[signed @ path[-1] <= 1].sum(axis=0)
        path.append(path[-1] - s * g / (np.linalg.norm(g) + 1e-12))
    path = np.array(path)
    values = (path[:, :-1] ** 2).sum(axis=1) / 2 + C * (1 - path @ signed.T).clip(0).sum(axis=1)
    return path[values.argmin(), :-1], path[values.argmin(), -1:]


DEFAULT_STEPS = np.geomspace(1, 1e-3, 1000)


class Descent:
    def __init__(self, *problem):
        self.problem, self.w, self.b = problem, np.zeros(problem[0].shape[1]), 0

    def points(self, lengths):
        yield self.w.copy(), self.b
        for length in lengths:
            g_w, g_b = svm_subgradient(self.w, self.b, *self.problem)
            if not (norm := np.linalg.norm([*g_w, g_b])):
                return
            self.w -= length * (g_w / norm)
            self.b -= length * (g_b / norm)
            yield self.w.copy(), self.b


@alternative("train_svm")
def training_with_a_class(X, y, C, step_sizes=DEFAULT_STEPS, verbose=True):
    points = list(Descent(X, y, C).points(step_sizes))
    if verbose:
        print(f"visited {len(points)} points")
    return min(points, key=lambda point: svm_objective(*point, X, y, C))


@alternative("predict")
def predictions_in_loops(w, b, X):
    return np.array([-1 if score(w, b, x) < 0 else 1 for x in X])


@alternative("predict")
def predictions_by_sign(w, b, X):
    labels = np.sign(X.dot(w) + b)
    labels[labels == 0] = 1
    return labels


@alternative("predict")
def predictions_by_arithmetic(w, b, X):
    return (2 * (X @ w >= -b) - 1).tolist()


@alternative("accuracy")
def accuracy_in_loops(y_true, y_pred):
    return sum(1 for i in range(len(y_true)) if y_true[i] == y_pred[i]) / len(y_true)


@alternative("accuracy")
def accuracy_by_products(y_true, y_pred):
    return (1 + np.dot(y_true, y_pred) / len(y_true)) / 2


@alternative("accuracy")
def accuracy_as_a_fraction(y_true, y_pred):
    return 1 - Fraction(int(np.count_nonzero(y_true - y_pred)), len(y_true))


@alternative("train_val_split")
def split_in_loops(n, val_fraction, seed):
    rng, train_idx, val_idx = random.Random(seed), list(range(n)), []
    while len(val_idx) < val_fraction * n:
        val_idx.append(train_idx.pop(rng.randrange(len(train_idx))))
    return train_idx, val_idx


@alternative("train_val_split")
def split_with_the_global_seed(n, val_fraction, seed):
    np.random.seed(seed)
    val_idx = np.sort(np.random.choice(n, math.ceil(n * val_fraction), replace=False))
    return np.delete(np.arange(n), val_idx), val_idx


@alternative("train_val_split")
def split_by_random_keys(n, val_fraction, seed):
    order = np.argsort(np.random.RandomState(seed).rand(n))
    return np.split(order, [n - math.ceil(n * val_fraction)])


@alternative("kfold_split")
def folds_in_loops(n, k, seed):
    if k < 2 or k > n:
        raise ValueError("k is out of range")
    rows, folds, start = list(range(n)), [], 0
    random.Random(seed).shuffle(rows)
    for i in range(k):
        end = start + n // k + (i < n % k)
        folds.append([rows[:start] + rows[end:], rows[start:end]])
        start = end
    return folds


class BadK(ValueError):
    pass


@alternative("kfold_split")
def folds_dealt_like_cards(n, k, seed):
    if k not in range(2, n + 1):
        raise BadK(k)
    np.random.seed(seed)
    fold_of = np.random.permutation(n) % k
    for i in range(k):
        yield np.flatnonzero(fold_of != i), np.flatnonzero(fold_of == i)


@alternative("kfold_split")
def folds_between_even_edges(n, k, seed):
    if min(k - 2, n - k) < 0:
        raise ValueError
    rows = np.random.RandomState(seed).permutation(n)
    folds = [rows[i * n // k : (i + 1) * n // k] for i in range(k)]
    return tuple((np.concatenate(folds[:i] + folds[i + 1 :]), folds[i]) for i in range(k))


@alternative("cross_val_score")
def score_in_loops(train, X, y, C, folds):
    total = 0
    for train_idx, val_idx in folds:
        w, b = train([X[i] for i in train_idx], [y[i] for i in train_idx], C)
        right = sum((score(w, b, X[i]) >= 0) == (y[i] > 0) for i in val_idx)
        total += right / len(val_idx) / len(folds)
    return total


@alternative("cross_val_score")
def score_in_threads(train, X, y, C, folds):
    def one_fold(fold):
        w, b = train(X[fold[0]], y[fold[0]], C=C)
        return accuracy(y[fold[1]], predict(w, b, X[fold[1]]))

    with ThreadPoolExecutor(len(folds)) as pool:
        return np.mean(list(pool.map(one_fold, folds)))


@alternative("cross_val_score")
def score_from_the_errors(train, X, y, C, folds):
    models = [train(X[np.sort(rows)], y[np.sort(rows)], C) for rows, _ in folds]
    wrong = [np.asarray(predict(*model, X)) != y for model in models]
    return 1 - math.fsum(wrong[i][rows].mean() for i, (_, rows) in enumerate(folds)) / len(folds)


@alternative("select_C")
def selection_in_loops(train, X, y, Cs, folds):
    best_C, best_score, scores = None, -1, []
    for C in Cs:
        scores.append(cross_val_score(train, X, y, C, folds))
        if scores[-1] > best_score or (scores[-1] == best_score and best_C > C):
            best_C, best_score = C, scores[-1]
    return best_C, scores


@alternative("select_C")
def selection_by_sorting(train, X, y, Cs, folds):
    scores = np.array([cross_val_score(train, X, y, C, folds) for C in Cs], dtype=float)
    return np.asarray(Cs)[np.lexsort((Cs, -scores))[0]], scores


@alternative("select_C")
def selection_with_a_dict(train, X, y, Cs, folds):
    scores = {C: cross_val_score(train, X, y, C, folds) for C in sorted(Cs)}
    return max(scores, key=scores.get), (scores[C] for C in Cs)


@alternative("fit_and_test")
def procedure_in_loops(train, X_train, y_train, X_test, y_test, Cs, folds):
    best_C, best_score = None, -1
    for C in sorted(Cs):
        if (value := cross_val_score(train, X_train, y_train, C, folds)) > best_score:
            best_C, best_score = C, value
    w, b = train(X_train, y_train, best_C)
    right = sum((score(w, b, x) >= 0) == (y_test[i] > 0) for i, x in enumerate(X_test))
    return [best_C, list(w), b, right / len(y_test)]


@alternative("fit_and_test")
def procedure_trains_every_C_first(train, X_train, y_train, X_test, y_test, Cs, folds):
    models = {C: train(X_train, y_train, C) for C in Cs}
    C = select_C(train, X_train, y_train, Cs, folds)[0]
    return C, *models[C], np.mean(predict(*models[C], X_test) == y_test)


@alternative("fit_and_test")
def procedure_with_the_test_as_a_fold(train, X_train, y_train, X_test, y_test, Cs, folds):
    C, _ = select_C(train, X_train, y_train, Cs, folds)
    X, y = np.vstack([X_train, X_test]), np.concatenate([y_train, y_test])
    last = np.split(np.arange(len(y)), [len(y_train)])
    return C, *train(X_train, y_train, C), cross_val_score(train, X, y, C, [last])
