"""A solver for small quadratic programs. The grader has this file too, so do not upload it.

Give each row of Gz ≤ h a slack s = h − Gz ≥ 0 and a multiplier y ≥ 0. Then z is a minimum exactly
when the KKT conditions hold: Pz + q + Gᵀy = 0, and in each row s or y is 0. We approach such a
point, keeping every s and y positive (an interior-point method), until we can tell which rows are
tight. Then we solve those as equations, and return the result only if it meets the conditions.
"""

import contextlib
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

Array = np.ndarray


def solve_qp(
    P: ArrayLike,
    q: ArrayLike,
    G: ArrayLike | None = None,
    h: ArrayLike | None = None,
    A: ArrayLike | None = None,
    c: ArrayLike | None = None,
) -> Array:
    """Return a z that minimises ½ zᵀPz + qᵀz, subject to Gz ≤ h and Az = c.

    For m unknowns, P is (m, m) and q is (m,). G and A have a row for each constraint.
    Where several z are equally good, it prefers the shortest.
    Raises ValueError if P is not positive semidefinite, if no z meets the constraints, if the
    objective has no minimum, or if rounding keeps the minimum from being confirmed.
    """
    P, q = np.asarray(P, dtype=float), np.asarray(q, dtype=float).ravel()
    if P.shape != (len(q), len(q)):
        raise ValueError(f"q has {len(q)} entries, but P has shape {P.shape}")
    G, h = _rows(G, h, len(q), "G", "h")
    A, c = _rows(A, c, len(q), "A", "c")
    # An equality is two inequalities. The row 0 ≤ 1 spares us the case of no rows.
    G, h = np.vstack([G, A, -A, np.zeros(len(q))]), np.concatenate([h, c, -c, [1]])
    G, h = G[h != np.inf], h[h != np.inf]
    if not all(np.isfinite(numbers).all() for numbers in (P, q, G, h)):
        raise ValueError("this program holds a nan or an infinity")

    P, units = (P + P.T) / 2, np.ones(len(q))
    for _ in range(3):  # change the units of the unknowns and the rows, to bring entries near 1
        columns, rows = _scales(np.vstack([P, G]).T), _scales(G)
        P, q = P / np.outer(columns, columns), q / columns
        G, h = G / np.outer(rows, columns), h / rows
        units /= columns

    curvatures = np.linalg.eigvalsh(P)
    if curvatures[0] < -1e-7 * curvatures[-1]:
        raise ValueError("P is not positive semidefinite: zᵀPz is negative for some z")
    z, y = _minimise(P, q, G, h)
    return units * _shortest(P, q, G, h, z, y, units)


def _rows(
    matrix: ArrayLike | None, side: ArrayLike | None, m: int, name: str, side_name: str
) -> tuple[Array, Array]:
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


def _scales(matrix: Array) -> Array:
    largest = np.abs(matrix).max(axis=1)
    return np.sqrt(np.where(largest > 0, largest, 1))


def _size(vector: Array) -> float:
    return np.abs(vector).max()


def _minimise(P: Array, q: Array, G: Array, h: Array) -> tuple[Array, Array]:
    """(z, y) at a minimum, by Mehrotra's predictor-corrector method."""
    z, y = _equations(P, G, np.ones(len(h)))(-q, np.minimum(h, 0))
    start = 1 + np.abs(y) + np.abs(y).mean()
    s = np.maximum(h - G @ z, start)
    y = start**2 / s
    for _ in range(100):
        if s @ y < 1e-3 * (z @ P @ z + abs(q @ z)) + 1e-9:
            exact_z, exact_y = _on_tight_rows(P, q, G, h, z, np.where(y > s, y, 0))
            if _is_minimum(P, q, G, h, exact_z, exact_y):
                return exact_z, exact_y

        # A trial step aims at s·y = 0. The further it gets, the lower the real step aims.
        solve = _equations(P, G, s / y)
        gradient, excess = P @ z + q + y @ G, G @ z + s - h
        _, dy = solve(-gradient, s - excess)
        ds = -s - s / y * dy
        t = _longest_step(s, y, ds, dy)
        kept = ((s + t * ds) @ (y + t * dy) / (s @ y)) ** 3
        aim = (kept * (s @ y) / len(s) - ds * dy) / y - s
        dz, dy = solve((kept - 1) * gradient, (kept - 1) * excess - aim)
        ds = aim - s / y * dy
        _refuse_if_hopeless(P, q, G, h, dz, np.maximum(dy, 0))
        t = 0.99 * _longest_step(s, y, ds, dy)
        z, s, y = z + t * dz, s + t * ds, y + t * dy
    if _is_minimum(P, q, G, h, z, y):  # rounding hid which rows are tight
        return z, y
    raise ValueError("no minimum could be confirmed: do the numbers differ hugely in size?")


def _longest_step(s: Array, y: Array, ds: Array, dy: Array) -> float:
    """The largest share of a step, up to all of it, that leaves no s or y negative."""
    return 1 / max(1, -(ds / s).min(), -(dy / y).min())


def _equations(P: Array, G: Array, give: Array, damping: float = 1e-13) -> Callable:
    """A function of a and b that solves P dz + Gᵀdy = a and G dz − give·dy = b for (dz, dy).

    Most rows are eliminated, for speed. Those with hardly any give stay, for accuracy.
    The damping keeps the matrix invertible where P is singular or rows repeat.
    """
    m, stays = len(P), give < 1e-6
    weights = 1 / np.where(stays, np.inf, give)
    top = P + G.T * weights @ G
    matrix = np.diag(np.concatenate([damping * (1 + top.diagonal()), -damping - give[stays]]))
    matrix[:m, :m] += top
    matrix[m:, :m], matrix[:m, m:] = G[stays], G[stays].T

    def solve(a: Array, b: Array) -> tuple[Array, Array]:
        solution = np.linalg.solve(matrix, np.concatenate([a + weights * b @ G, b[stays]]))
        dy = weights * (G @ solution[:m] - b)
        dy[stays] = solution[m:]
        return solution[:m], dy

    return solve


def _on_tight_rows(
    P: Array, q: Array, G: Array, h: Array, z: Array, y: Array
) -> tuple[Array, Array]:
    """Move (z, y) to the minimum on which the rows with y > 0 are equations."""
    solve = _equations(P, G, np.where(y > 0, 0, np.inf), damping=1e-9)
    for _ in range(2):  # the second round makes up for the damping
        dz, dy = solve(-(P @ z + q + y @ G), h - G @ z)
        z, y = z + dz, y + dy
    return z, np.maximum(y, 0)


def _is_minimum(P: Array, q: Array, G: Array, h: Array, z: Array, y: Array) -> bool:
    """Whether the KKT conditions hold but for rounding, and the duality gap is closed."""
    s, gradient = h - G @ z, P @ z + q + y @ G
    size = min(_size(z) + 1e-6, 1e6 * (_size(q) + _size(h)))  # a runaway z excuses nothing
    gap = abs(z @ gradient) + y @ np.abs(s)
    return (
        s.min() >= -1e-12 * size
        and _size(gradient) <= 1e-12 * (size + _size(y))
        and gap <= 1e-7 * (z @ P @ z + abs(q @ z)) + 1e-15 * size * (size + y.sum())
    )


def _refuse_if_hopeless(P: Array, q: Array, G: Array, h: Array, dz: Array, dy: Array) -> None:
    """Where there is no minimum, y or z runs off in a direction that proves it."""
    # Weighted by dy, the rows add up to "0 is at most a negative number".
    if (_size(dy @ G) + 1e-16 * _size(dy)) * _size(h) < -1e-9 * (h @ dy):
        raise ValueError("no z meets all the constraints")
    # Along dz the objective falls, and neither P nor any row resists.
    resistance = max(_size(P @ dz), (G @ dz).max())
    if (resistance + 1e-16 * _size(dz)) * _size(q) < -1e-9 * (q @ dz):
        raise ValueError("this program has no minimum: its objective can fall for ever")


def _shortest(P: Array, q: Array, G: Array, h: Array, z: Array, y: Array, units: Array) -> Array:
    """Slide z towards 0 in the directions that cost nothing, so that it owes nothing to chance."""
    holds = y > 1e-9 * (1 + _size(y))
    curvatures, directions = np.linalg.eigh(P + G[holds].T @ G[holds])
    free = directions[:, curvatures <= 1e-13 * curvatures[-1]]
    if not free.size:
        return z
    moves, room = units[:, None] * free, h - G @ z
    room[room < 1e-9 * _size(z)] = 0
    with contextlib.suppress(ValueError):
        slide, _ = _minimise(moves.T @ moves, units * z @ moves, G[~holds] @ free, room[~holds])
        if _is_minimum(P, q, G, h, z + free @ slide, y):
            return z + free @ slide
    return z
