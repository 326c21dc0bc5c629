"""What the hidden checks of several parts use."""

import numpy as np

NAMES = np.array(["ant", "bee", "cat", "dog", "eel"])


def blobs(rng, n, d, classes=(0, 1)):
    """Overlapping classes, in random order. A third of the rows are of the second."""
    is_second = rng.permutation(np.arange(n) % 3 == 0)
    X = rng.normal(size=(n, d)) + np.outer(is_second, np.linspace(1.2, 0, d))
    return (X * rng.uniform(0.5, 4, d) + 1).round(2), np.array(classes)[is_second.astype(int)]


def uneven_folds(rng, y, are_balanced=False):
    """Two folds of different sizes that leave some rows out. Each part has both classes.

    If they `are_balanced`, it has as many of each, so that plain accuracy does no harm.
    """
    place = np.zeros(len(y))
    for label in np.unique(y):
        place[y == label] = rng.permutation(np.linspace(0, 1, np.sum(y == label)))
    parts = [(place > 0.35, place <= 0.35), (place < 0.5, place > 0.55)]
    rows = [[np.flatnonzero(is_in) for is_in in pair] for pair in parts]
    return [tuple(evened(own, y) if are_balanced else own for own in pair) for pair in rows]


def evened(rows, y):
    classes = [rows[y[rows] == label] for label in np.unique(y)]
    return np.sort(np.concatenate([own[: min(map(len, classes))] for own in classes]))
