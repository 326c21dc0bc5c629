"""How the handouts draw points and lines."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, GREY = "#2166ac", "#d95f02", "#1b9e77", "#8c8c8c"


def panels(count: int = 1, width: float = 4.2, height: float = 3.6, **options: Any) -> Any:
    """A row of axes, or one alone."""
    size = (count * width, height)
    figure, axes = plt.subplots(1, count, figsize=size, layout="constrained", **options)
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
    return axes


def points(
    ax: Axes, X: np.ndarray, y: np.ndarray, labels: tuple[str, str] = ("y = +1", "y = −1")
) -> None:
    """Two classes in the plane. The axes' limits are then fixed, so that lines fit them."""
    ax.scatter(X[y > 0, 0], X[y > 0, 1], s=28, c=BLUE, marker="o", label=labels[0], zorder=3)
    ax.scatter(X[y < 0, 0], X[y < 0, 1], s=28, c=ORANGE, marker="s", label=labels[1], zorder=3)
    ax.margins(0.15)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim(), xlabel="$x_1$", ylabel="$x_2$")


def grid(ax: Axes, size: int = 200) -> np.ndarray:
    """The points of a grid that covers `ax`, with shape (size, size, 2)."""
    sides = np.linspace(*ax.get_xlim(), size), np.linspace(*ax.get_ylim(), size)
    return np.stack(np.meshgrid(*sides), axis=-1)


def boundary(ax: Axes, w: Any, b: float, margin: bool = True, color: str = "black") -> None:
    """The line w·x + b = 0 and, dashed, the lines where it is ±1."""
    w = np.asarray(w, dtype=float).ravel()
    for level in (-1, 0, 1) if margin else (0,):
        start = (level - b) * w / (w @ w)
        style = "--" if level else "-"
        end = start + np.array([-w[1], w[0]]) / np.linalg.norm(w)
        ax.axline(tuple(start), tuple(end), color=color, ls=style, lw=1 if level else 1.6)


def circle(ax: Axes, X: np.ndarray, label: str = "support vector") -> None:
    ax.scatter(
        X[:, 0], X[:, 1], s=150, facecolors="none", edgecolors="black", label=label, zorder=4
    )
