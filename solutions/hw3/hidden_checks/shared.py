"""What the hidden checks of several parts use."""


def halves(rng, *shape):
    """Round numbers, none of them 0."""
    return rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2, 2.5], shape)


def pick(rng, *values):
    return values[rng.integers(len(values))]
