"""What the hidden checks of several parts use."""

import numpy as np
from inputs import seed_from

from svmkit.checks import stored

SMALL = [(3, 2), (5, 3)]  # (n, d)
LARGE = [(5, 5), (6, 1), (4, 9), (40, 4)]


def margins(w, b, X, y):
    return y * (X @ w + b)


def model(rng, n, d, labels=int):
    """(w, b, X, y) in round numbers, with no margin near 0 or 1, and some on each side of both."""
    while True:
        w, b = (
            rng.choice([-2, -1, -0.5, 0.5, 1.5], d),
            float(rng.choice([-1.25, -0.75, 0.75, 1.25])),
        )
        X, y = rng.integers(-6, 7, (n, d)) / 2, rng.choice([-1, 1], n).astype(labels)
        m = margins(w, b, X, y)
        is_mixed = (m < 0).any() and (m > 1).any() and ((m > 0) & (m < 1)).any()
        X[(m == 0) | (m == 1)] += 0.125 * np.sign(w[0]) * np.eye(d)[0]
        if (is_mixed and y[margins(w, b, X, y) < 1].sum()) or (n == 1 and m[0] < 0):
            return w, b, X, y


@stored
def models(seed, sizes):
    rng = np.random.default_rng(seed)
    return [model(rng, n, d, (int, float)[i % 2]) for i, (n, d) in enumerate(sizes)]


def uneven(rng, sizes):
    """As `models`, but not in round numbers, so that rounding a result shows."""
    return [(w + rng.normal(0, 0.01, len(w)), *rest) for w, *rest in models(seed_from(rng), sizes)]


def price(rng):
    return float(rng.choice([0.25, 0.5, 2, 3, 10]))
