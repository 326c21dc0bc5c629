"""hw3: Kernels, and tuning any model

The questions are explained in hw3.ipynb. Work there or here, as you prefer.
To check this file, run `pytest` in its folder.
"""

import itertools
from collections.abc import Callable
from typing import Any
import numpy as np
from qp import solve_qp


def quadratic_features(X: np.ndarray) -> np.ndarray:
    """Return a 2-D array whose row i is phi(X[i])."""
    raise NotImplementedError


def polynomial_kernel(X: np.ndarray, Z: np.ndarray, degree: int, c: float) -> np.ndarray:
    """Return the kernel matrix, of shape (n, m). degree is p, an integer of at least 1."""
    raise NotImplementedError


def rbf_kernel(X: np.ndarray, Z: np.ndarray, gamma: float) -> np.ndarray:
    """Return the kernel matrix, of shape (n, m)."""
    raise NotImplementedError


def solve_dual(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    """Return the alpha, of shape (n,), that maximises D. K has shape (n, n)."""
    raise NotImplementedError


def dual_bias(alpha: np.ndarray, K: np.ndarray, y: np.ndarray, C: float) -> float:
    """Return b, given an alpha that solves the dual problem for K, y and C."""
    raise NotImplementedError


def support_set(
    alpha: np.ndarray, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return (X_sv, coef): the s support vectors, shape (s, d), and their coefficients, (s,)."""
    raise NotImplementedError


def kernel_scores(
    kernel: Callable, X_sv: np.ndarray, coef: np.ndarray, b: float, Z: np.ndarray
) -> np.ndarray:
    """Return the score f(z) of each row of Z, as an array of shape (m,)."""
    raise NotImplementedError


def combinations_of(grid: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a list with a dict for each combination of the grid's values."""
    raise NotImplementedError


def grid_search(
    fit: Callable,
    score: Callable,
    X: np.ndarray,
    y: np.ndarray,
    grid: dict[str, Any],
    folds: list[tuple],
) -> tuple[dict[str, Any], list[float]]:
    """Return (best_params, scores): the winning dict, and a mean score for each combination."""
    raise NotImplementedError


def fit_least_squares(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the (w, b) with the smallest sum of squared residuals. w has shape (d,)."""
    raise NotImplementedError


def epsilon_loss(y_true: np.ndarray, y_pred: np.ndarray, epsilon: float) -> np.ndarray:
    """Return the loss of each prediction. All three arrays have shape (n,)."""
    raise NotImplementedError


def fit_svr(X: np.ndarray, y: np.ndarray, C: float, epsilon: float) -> tuple[np.ndarray, float]:
    """Return a (w, b) that minimises the SVR objective. w has shape (d,)."""
    raise NotImplementedError


# Read the concept questions in the notebook, and answer them here.
answer_feature_count = ...
answer_kernel_trick = ...
answer_rbf = ...
answer_huge_gamma = ...
answer_alpha_at_C = ...
answer_kernel_values = ...
answer_over_fitting = ...
answer_edge_of_grid = ...
answer_tube = ...
answer_outlier = ...
