"""A fast trainer for a linear SVM. You need not read it."""

import numpy as np


def train_linear(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Return the (w, b) that minimise ½‖w‖² + C Σ max(0, 1 − y (w·x + b))², for labels of ±1.

    With the hinge squared, the objective is a quadratic for as long as the same points are inside
    the street. So each step solves a linear system, and a few steps reach the exact minimum.
    """
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if y.shape != (len(X),) or not set(y.tolist()) <= {-1, 1}:
        raise ValueError("train_linear needs a label for each row, and each must be -1 or +1")
    A = y.astype(float)[:, None] * np.column_stack([X, np.ones(len(X))])
    penalty = np.append(np.ones(X.shape[1]), 1e-12)  # next to none on b, which comes last

    def value_at(z: np.ndarray) -> float:
        return 0.5 * penalty @ z**2 + C * np.sum(np.maximum(0, 1 - A @ z) ** 2)

    z = np.zeros(A.shape[1])
    for _ in range(200):
        inside = A @ z < 1
        curvature = np.diag(penalty) + 2 * C * A[inside].T @ A[inside]
        target = np.linalg.solve(curvature, 2 * C * A[inside].sum(axis=0))
        if np.array_equal(A @ target < 1, inside):
            return target[:-1], float(target[-1])
        step, lowest = target - z, value_at(z)
        while value_at(z + step) > lowest:
            step /= 2
        z = z + step
    return z[:-1], float(z[-1])  # only rounding keeps a point moving across the street's edge
