"""hw2: Margins, losses and other linear classifiers

The questions are explained in hw2.ipynb. Work there or here, as you prefer.
To check this file, run `pytest` in its folder.
"""

import numpy as np
from qp import solve_qp
from scipy.optimize import minimize


def functional_margins(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each point's functional margin, as an array of shape (n,)."""
    raise NotImplementedError


def geometric_margins(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each point's geometric margin, as an array of shape (n,)."""
    raise NotImplementedError


def hard_margin_svm(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (w, b) of the widest empty street. Raise ValueError if there is none."""
    raise NotImplementedError


def find_support_vectors(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, tol: float
) -> np.ndarray:
    """Return the row numbers of the support vectors, as a one-dimensional integer array."""
    raise NotImplementedError


def soft_margin_svm(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float, np.ndarray]:
    """Return (w, b, xi) at the minimum of the soft-margin program. xi has shape (n,)."""
    raise NotImplementedError


def zero_one_loss(m: np.ndarray) -> np.ndarray:
    """Return the 0/1 loss of each margin, as an array of shape (n,)."""
    raise NotImplementedError


def logistic_loss(m: np.ndarray) -> np.ndarray:
    """Return the logistic loss of each margin, as an array of shape (n,)."""
    raise NotImplementedError


def sigmoid(s: np.ndarray) -> np.ndarray:
    """Return the sigmoid of each entry of the float array s, as an array of shape (n,)."""
    raise NotImplementedError


def logistic_objective(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float) -> float:
    """Return L(w, b)."""
    raise NotImplementedError


def logistic_gradient(
    w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """Return (g_w, g_b), the gradient of L at (w, b). g_w has shape (d,)."""
    raise NotImplementedError


def train_logistic(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimises L."""

    raise NotImplementedError


def fit_naive_bayes(
    X: np.ndarray, y: np.ndarray, smoothing: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (priors, means, variances), of shapes (2,), (2, d) and (2, d)."""
    raise NotImplementedError


def log_odds(
    priors: np.ndarray, means: np.ndarray, variances: np.ndarray, X: np.ndarray
) -> np.ndarray:
    """Return the log-odds of +1 against -1 for each row of X, as an array of shape (n,)."""
    raise NotImplementedError


def sample_naive_bayes(
    priors: np.ndarray, means: np.ndarray, variances: np.ndarray, n: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return (X, y), of shapes (n, d) and (n,): n independent draws from the model."""
    raise NotImplementedError


# Read the concept questions in the notebook, and answer them here.
answer_distance = ...
answer_rescaling = ...
answer_deleting = ...
answer_slack = ...
answer_small_C = ...
answer_zero_one = ...
answer_safe_point = ...
answer_posterior = ...
answer_naive = ...
answer_more_data = ...
