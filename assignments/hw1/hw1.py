"""hw1: Train an SVM and choose C

The questions are explained in hw1.ipynb. Work there or here, as you prefer.
To check this file, run `pytest` in its folder.
"""

from collections.abc import Callable
from collections.abc import Sequence
import numpy as np


def hinge_loss(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each point's hinge loss, as an array of shape (n,)."""
    raise NotImplementedError


def svm_objective(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float) -> float:
    """Return J(w, b)."""
    raise NotImplementedError


def svm_subgradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """Return (g_w, g_b), a subgradient of J at (w, b). g_w has shape (d,)."""
    raise NotImplementedError


def train_svm(
    X: np.ndarray, y: np.ndarray, C: float, step_sizes: Sequence[float] | np.ndarray | None = None
) -> tuple[np.ndarray, float]:
    """Return (w, b): of the points that the handout's method visits, the one with the lowest J."""
    raise NotImplementedError


def predict(w: np.ndarray, b: float, X: np.ndarray) -> np.ndarray:
    """Return each point's predicted label, -1 or +1, as an array of shape (n,)."""
    raise NotImplementedError


def accuracy(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the fraction, from 0 to 1, of places where the two arrays of labels agree."""
    raise NotImplementedError


def train_val_split(n: int, val_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (train_idx, val_idx): integer arrays that share out the rows 0, ..., n - 1."""
    raise NotImplementedError


def kfold_split(n: int, k: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return k pairs (train_idx, val_idx) of integer arrays. Raise ValueError for a bad k."""
    raise NotImplementedError


def cross_val_score(
    train: Callable, X: np.ndarray, y: np.ndarray, C: float, folds: list[tuple]
) -> float:
    """Return the mean validation accuracy over `folds`, a list of (train_idx, val_idx)."""
    raise NotImplementedError


def select_C(
    train: Callable,
    X: np.ndarray,
    y: np.ndarray,
    Cs: Sequence[float] | np.ndarray,
    folds: list[tuple],
) -> tuple[float, list[float]]:
    """Return (best_C, scores), where scores[i] is the cross-validated score of Cs[i]."""
    raise NotImplementedError


def fit_and_test(
    train: Callable,
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
    Cs: Sequence[float] | np.ndarray,
    folds: list[tuple],
) -> tuple[float, np.ndarray, float, float]:
    """Return (best_C, w, b, test_accuracy)."""
    raise NotImplementedError


# Read the concept questions in the notebook, and answer them here.
answer_margin_width = ...
answer_support_vectors = ...
answer_hinge = ...
answer_large_C = ...
answer_best_point = ...
answer_hyperparameter = ...
answer_training_accuracy = ...
answer_cv_error = ...
answer_fits = ...
answer_test_set = ...
