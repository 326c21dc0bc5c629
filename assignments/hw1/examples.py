"""The data and the helpers of hw1's experiments. Nothing here is graded."""

import time
from collections.abc import Callable

import numpy as np
from data.loaders import load_spambase


def blobs(seed: int = 8) -> tuple[np.ndarray, np.ndarray]:
    """Two blobs of 16 points, in random order. The true boundary is the line x2 = x1."""
    rng = np.random.RandomState(seed)
    y = rng.permutation(np.repeat([1, -1], 16))
    X = 0.5 * rng.randn(32, 2) + 0.8 * np.outer(y, [-1, 1]) + rng.randn(32, 2) / 6
    return X, y


def overlapping_blobs() -> tuple[np.ndarray, np.ndarray]:
    """Sixty points that no line separates."""
    rng = np.random.RandomState(1)
    y = np.repeat([1, -1], 30)
    return rng.randn(60, 2) + np.outer(y, [-0.8, 0.8]) + [3, 1], y


def spam(rows: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, list[str]]:
    """`rows` emails to train on and 1,000 others to test on, and the names of the features."""
    X, y, names = load_spambase()
    order = np.random.RandomState(0).permutation(len(y))
    test, train = order[:1000], order[1000 : 1000 + rows]
    X = np.log1p(X)
    X = (X - X[train].mean(axis=0)) / np.maximum(X[train].std(axis=0), 0.01)
    return X[train], y[train], X[test], y[test], names


def affordable_rows(train: Callable, fits: int, wanted: int = 600, seconds: float = 45) -> int:
    """How many emails `train` can be fitted to `fits` times in about this many seconds."""
    X, y, *_ = spam(wanted)
    began = time.perf_counter()
    train(X, y, 0.1, np.full(20, 0.1))
    needed = (time.perf_counter() - began) * (1000 / 20) * fits
    rows = int(np.clip(wanted * seconds / needed, 60, wanted))
    if rows < wanted:
        print(f"Your train_svm would need about {needed:.0f} s for {wanted} emails, so this uses")
        print(f"{rows}. That costs no marks. numpy's array operations are much faster than loops.")
    return rows
