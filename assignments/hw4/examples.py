"""The data and the helpers of hw4's experiments. Nothing here is graded."""

from pathlib import Path

import numpy as np
import pandas as pd
from data import loaders


def penguins() -> tuple[pd.DataFrame, pd.Series]:
    """The bills and the species of the Adelie and Chinstrap penguins. One was not measured."""
    table = pd.read_csv(Path(loaders.__file__).with_name("penguins.csv"))
    table = table[table["species"] != "Gentoo"]
    return table[["bill_length_mm", "bill_depth_mm"]], table["species"]


def rare_spam(rows: int = 600, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Emails of which one in ten is spam, as log(1 + x), and the labels "ham" and "spam"."""
    X, y, _ = loaders.load_spambase()
    rng = np.random.RandomState(seed)
    spam, ham = (rng.permutation(np.flatnonzero(y == label)) for label in (1, -1))
    chosen = rng.permutation(np.append(spam[: rows // 10], ham[: rows - rows // 10]))
    return np.log1p(X[chosen]), np.where(y[chosen] == 1, "spam", "ham")


def noise(seed: int, features: int = 2_000) -> tuple[np.ndarray, np.ndarray]:
    """Sixty rows of random numbers, and labels that have nothing to do with them."""
    rng = np.random.RandomState(seed)
    return rng.randn(60, features), rng.permutation(np.repeat([0, 1], 30))
