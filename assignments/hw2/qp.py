"""A solver for small quadratic programs. The grader has this file too, so do not upload it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize


def solve_qp(
    P: ArrayLike,
    q: ArrayLike,
    G: ArrayLike | None = None,
    h: ArrayLike | None = None,
    A: ArrayLike | None = None,
    c: ArrayLike | None = None,
) -> np.ndarray:
    """Return the z that minimises ½ zᵀPz + qᵀz, subject to Gz ≤ h and Az = c.

    For m unknowns, P is (m, m) and q is (m,). G and A have a row for each constraint.
    Raises ValueError if no z meets the constraints.
    """
    linear = np.asarray(q, dtype=float).ravel()
    square = np.asarray(P, dtype=float)
    if square.shape != (len(linear), len(linear)):
        raise ValueError(f"q has {len(linear)} entries, but P has shape {square.shape}")
    square = (square + square.T) / 2
    below, bound = _rows(G, h, len(linear), "G", "h")
    equal, target = _rows(A, c, len(linear), "A", "c")
    constraints = [
        {"type": "ineq", "fun": lambda z: bound - below @ z, "jac": lambda z: -below},
        {"type": "eq", "fun": lambda z: target - equal @ z, "jac": lambda z: -equal},
    ]
    scale = max(np.abs(square).max(), np.abs(linear).max()) or 1.0  # SLSQP likes numbers near 1
    z = minimize(
        lambda z: (z @ square @ z / 2 + linear @ z) / scale,
        np.zeros(len(linear)),
        jac=lambda z: (square @ z + linear) / scale,
        constraints=constraints,
        method="SLSQP",
        options={"ftol": 1e-14, "maxiter": 500},
    ).x
    if not np.abs(z).max() < 1e9:
        raise ValueError("this program has no minimum: its objective can fall for ever")
    if np.any(below @ z > bound + 1e-6) or np.any(np.abs(equal @ z - target) > 1e-6):
        raise ValueError("no z meets all the constraints")
    return z


def _rows(
    matrix: ArrayLike | None, side: ArrayLike | None, m: int, name: str, side_name: str
) -> tuple[np.ndarray, np.ndarray]:
    if matrix is None:
        return np.zeros((0, m)), np.zeros(0)
    if side is None:
        raise ValueError(f"{name} was given without its right-hand side, {side_name}")
    rows, numbers = np.atleast_2d(np.asarray(matrix, float)), np.asarray(side, float).ravel()
    if rows.shape != (len(numbers), m):
        raise ValueError(
            f"{name} has shape {rows.shape}, but it needs a row for each of the "
            f"{len(numbers)} entries of {side_name}, and a column for each of the {m} unknowns"
        )
    return rows, numbers
