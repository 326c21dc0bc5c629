"""The data and the helpers of hw2's experiments. Nothing here is graded."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from data.loaders import load_penguins, load_spambase
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit, train_test_split
from sklearn.preprocessing import scale

SIZES = [10, 20, 40, 80, 160, 320, 640, 1280]  # of the learning curves' training sets
FOUR_POINTS = np.array([[0], [2.5], [3], [4]]), np.array([-1, 1, -1, 1])
AXIS_NAMES = {
    "bill_length_mm": ("bill length", "mm"),
    "bill_depth_mm": ("bill depth", "mm"),
    "flipper_length_mm": ("flipper length", "mm"),
    "body_mass_g": ("body mass", "g"),
}


@dataclass
class Penguins:
    """Two measurements of one species, labelled +1, and of the Adelies, labelled -1."""

    species: str
    columns: list[str]
    count: int | None = None
    standardised: bool = True

    def load(self) -> tuple[np.ndarray, np.ndarray]:
        X, species = load_penguins(self.columns)
        wanted = np.isin(species, [self.species, "Adelie"])
        X, y = X[wanted], np.where(species[wanted] == self.species, 1, -1)
        if self.standardised:
            X = scale(X)
        if self.count:
            X, _, y, _ = train_test_split(X, y, train_size=self.count, stratify=y, random_state=0)
        return X, y

    def axis_name(self, feature: int) -> str:
        name, unit = AXIS_NAMES[self.columns[feature]]
        return f"{name} ({'standardised' if self.standardised else unit})"


SEPARABLE = Penguins("Gentoo", ["bill_depth_mm", "body_mass_g"])
OVERLAPPING = Penguins("Chinstrap", ["bill_length_mm", "bill_depth_mm"], count=80)
MEASURED = Penguins("Gentoo", ["flipper_length_mm", "body_mass_g"], standardised=False)


def spam() -> tuple[np.ndarray, np.ndarray]:
    X, y, _ = load_spambase()
    return scale(np.log1p(X)), y


def trials(X: np.ndarray, y: np.ndarray, size: int) -> Iterator[tuple[np.ndarray, ...]]:
    """Several (X, y, X_test, y_test), with `size` training rows. Small sizes get more trials."""
    count = int(np.clip(640 // size, 3, 10))
    splitter = StratifiedShuffleSplit(count, train_size=size, test_size=1000, random_state=0)
    for train, test in splitter.split(X, y):
        yield X[train], y[train], X[test], y[test]


def affordable(train: Callable) -> Callable:
    """`train`, or scikit-learn's logistic regression if `train` is too slow for many emails."""
    X, y, *_ = next(trials(*spam(), SIZES[0]))
    began = time.thread_time()
    train(X, y, 1.0)
    if time.thread_time() - began < 0.05:
        return train
    print("Your train_logistic would take long here, so this uses scikit-learn's, which finds")
    print("the same minimum. That costs no marks.")
    return _train_by_scikit_learn


def _train_by_scikit_learn(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    model = LogisticRegression(tol=1e-6, max_iter=1000).fit(X, y, np.full(len(y), C))
    return model.coef_[0], model.intercept_[0]


def vector(values: Iterable) -> np.ndarray:
    """A flat float array, from whatever kind of sequence a function returned."""
    return np.array(list(values), dtype=float).ravel()


def arrays(results: Iterable) -> list[np.ndarray]:
    """A float array for each of the things that a function returned."""
    return [np.array(list(result), dtype=float) for result in results]


def spell(w: Iterable, b: Any) -> str:
    first, second = vector(w)
    return f"w = ({first:5.2f}, {second:5.2f}), b = {np.asarray(b).item():5.2f}"
