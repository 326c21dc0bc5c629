"""Short ways to write down the inputs of a check."""

import numpy as np


def floats(*values):
    return np.array(values, dtype=float)


def column(*values):
    return floats(*values)[:, None]


def labels(signs):
    """labels("+-") is the array [1, -1]."""
    return np.array([1 if sign == "+" else -1 for sign in signs])


def given(*pairs):
    """Folds, as pairs of integer arrays."""
    return [(np.array(train_idx), np.array(val_idx)) for train_idx, val_idx in pairs]


def seed_from(rng):
    """A seed for a @stored function, which cannot take the generator itself."""
    return int(rng.integers(2**32))
