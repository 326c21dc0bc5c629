"""The data and the helpers of hw3's experiments. Nothing here is graded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from data.loaders import load_penguins, load_spambase
from sklearn.datasets import make_circles
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, train_test_split
from sklearn.preprocessing import StandardScaler

Split = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # X, y, X_test, y_test


@dataclass
class Model:
    """A trained kernel SVM: the function that scores new points, and its support vectors."""

    scores: Callable
    X_sv: np.ndarray

    def score(self, X: np.ndarray, y: np.ndarray) -> float:
        return accuracy_score(np.asarray(y) > 0, np.asarray(self.scores(X)) >= 0)


def rings() -> tuple[np.ndarray, np.ndarray]:
    X, is_inner = make_circles((40, 25), noise=0.09, factor=0.4, random_state=0)
    return 2 * X, 2 * is_inner - 1


def _standardised(X: np.ndarray, y: np.ndarray, rows: int, seed: int) -> Split:
    X, X_test, y, y_test = train_test_split(X, y, train_size=rows, random_state=seed)
    scaler = StandardScaler().fit(X)
    return scaler.transform(X), y, scaler.transform(X_test), y_test


def chinstraps() -> Split:
    """The bills of 60 penguins and of the others. The label +1 is a Chinstrap."""
    X, species = load_penguins(["bill_length_mm", "bill_depth_mm"])
    return _standardised(X, np.where(species == "Chinstrap", 1, -1), rows=60, seed=0)


def masses() -> Split:
    """The flipper lengths, and masses in kilograms, of 40 penguins and of the others."""
    table, _ = load_penguins(["flipper_length_mm", "body_mass_g"])
    return _standardised(table[:, :1], table[:, 1] / 1000, rows=40, seed=0)


def in_pounds(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The masses, with those of the three shortest flippers in the wrong unit."""
    spoiled = y.copy()
    spoiled[np.argsort(X[:, 0], kind="stable")[:3]] *= 2.2046
    return spoiled


def emails() -> Split:
    """500 emails to train on, and 1,000 others to test on."""
    X, y, _ = load_spambase()
    X, X_test, y, y_test = train_test_split(
        np.log1p(X), y, train_size=500, test_size=1000, random_state=0
    )
    return X, y, X_test, y_test


def five_folds(X: np.ndarray) -> list[tuple]:
    return list(KFold(5, shuffle=True, random_state=0).split(X))


def spell(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in params.items())
