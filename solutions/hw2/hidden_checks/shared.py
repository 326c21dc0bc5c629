"""What the hidden checks of several parts use."""

import numpy as np

from svmkit.checks import expect

SMALL = [(3, 2), (4, 2), (5, 3)]  # (n, d)
LARGE = [(4, 4), (6, 1), (3, 7), (40, 3)]


def margins(w, b, X, y):
    return y * (X @ w + b)


def both_labels(rng, n):
    """Shuffled labels, with more of one class if n > 2. They are floats when n is odd."""
    y = rng.permutation(np.where(np.arange(n) < max(1, (n - 1) // 2), 1, -1))
    return y * rng.choice([-1, 1]) * (1.0 if n % 2 else 1)


def models(rng, sizes):
    """(w, b, X, y) in round numbers, with points on both sides of the boundary."""
    for n, d in sizes:
        w, b = rng.choice([-2, -1.5, -0.5, 0.5, 1.5], d), float(rng.choice([-1.125, 0.625, 1.375]))
        X, y = rng.integers(-4, 5, (n, d)) / 2, both_labels(rng, n)
        while np.ptp(np.sign(margins(w, b, X, y))) == 0:
            X = rng.integers(-6, 7, (n, d)) / 2
        yield w, b, X, y


def uneven(rng):
    """One point and then many, not in round numbers, so that rounding a result shows."""
    for n in (1, 60):
        yield rng.normal(size=2), rng.normal(), rng.normal(size=(n, 2)), both_labels(rng, n)


# Questions 1 and 2


def compare(student, reference, function, cases, name="the result"):
    for args in cases:
        expect(getattr(student, function)(*args), getattr(reference, function)(*args), name)


def compare_values(student, reference, function, cases):
    """As `compare`, but a column or a rounded result passes, so that those slips cost less."""
    for args in cases:
        got, wanted = getattr(student, function)(*args), getattr(reference, function)(*args)
        expect(np.ravel(got) if np.shape(got) == (len(wanted), 1) else got, wanted, tolerance=1e-3)


# Questions 3 to 5


def blobs(rng, n, d, gap):
    """Two clouds, off the origin so that b matters."""
    y = both_labels(rng, n)
    towards = rng.choice([-1, 1], d) / np.sqrt(d)
    return np.round(rng.normal(size=(n, d)) + (gap * y[:, None] + 2) * towards, 1), y
