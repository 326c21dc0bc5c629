"""The figures of hw3. Nothing here is graded, and you need not read it."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from examples import Model, rings
from matplotlib.axes import Axes
from plots import BLUE, GREEN, GREY, ORANGE, circle, grid, panels, points
from sklearn.metrics import mean_absolute_error
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC


def _legend_below(ax: Axes, columns: int = 4) -> None:
    plt.gcf().legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def _street(ax: Axes, scores: Callable) -> None:
    """Shade the two predictions, and draw the curves on which the score is -1, 0 and 1."""
    mesh = grid(ax, 90)
    values = np.reshape(scores(mesh.reshape(-1, 2)), mesh.shape[:2])
    surface = mesh[..., 0], mesh[..., 1], values
    ax.contourf(*surface, levels=[-1e9, 0, 1e9], colors=[ORANGE, BLUE], alpha=0.1)
    if np.ptp(values) > 0.05:  # the curves of a constant score would show only its rounding
        styles: dict[str, Any] = {"linestyles": ["--", "-", "--"], "linewidths": [0.7, 1.6, 0.7]}
        ax.contour(*surface, levels=[-1, 0, 1], colors="black", **styles)


def lift() -> None:
    x = np.array([-2.4, -2, -1.6, -0.9, -0.4, 0.2, 0.8, 1.7, 2.1, 2.5])
    y = np.repeat([1, -1, 1], [3, 4, 3])
    left, right = panels(2, height=3)
    points(left, np.column_stack([x, 0 * x]), y)
    left.axhline(0, color=GREY, lw=0.8)
    left.spines["left"].set_visible(False)
    left.set(xlabel="$x$", ylabel="", yticks=[], title="No threshold works")
    points(right, np.column_stack([x, x**2]), y)
    curve = np.linspace(-3, 3)
    right.plot(curve, curve**2, color=GREY, lw=0.8)
    right.axhline(1.7, color="black")
    right.set(xlabel="$x$", ylabel="$x^2$", title="A straight line works")
    left.legend()
    plt.show()


def boundaries(X: np.ndarray, y: np.ndarray, scorers: Mapping[str, Callable]) -> None:
    for ax, (title, scores) in zip(panels(len(scorers), width=3.8), scorers.items(), strict=True):
        points(ax, X, y)
        _street(ax, scores)
        ax.set(title=f"{title}: {Model(scores, X).score(X, y):.0%} right", aspect="equal")
    plt.show()


def feature_counts() -> None:
    ax, degrees = panels(width=6, height=3), range(1, 6)
    ax.plot(degrees, [math.comb(57 + p, p) for p in degrees], "o-", c=ORANGE, label="with φ")
    ax.plot(degrees, [57 + p - 1 for p in degrees], "s-", c=BLUE, label="with the kernel")
    ax.set(yscale="log", xticks=degrees, xlabel="degree $p$", ylabel="multiplications")
    ax.set_title("One inner product, for $d = 57$")
    ax.legend()
    plt.show()


def bumps() -> None:
    ax, distances = panels(width=6, height=3), np.linspace(0, 5, 200)[:, None]
    for gamma, color in [(0.1, BLUE), (1, GREEN), (10, ORANGE)]:
        ax.plot(distances, rbf_kernel(distances, [[0]], gamma), c=color, label=f"γ = {gamma}")
    ax.plot(5**0.5, 0.607, "o", color="black")
    ax.annotate("the example", (5**0.5, 0.607), xytext=(6, 4), textcoords="offset points")
    ax.set(xlabel="distance between $x$ and $z$", ylabel="$k(x, z)$")
    ax.legend()
    plt.show()


def dual() -> None:
    a = np.linspace(0, 1, 101)
    axes = panels(2, height=2.8, sharey=True)
    for ax, C, best in zip(axes, [2, 0.25], [0.5, 0.25], strict=True):
        ax.plot(a, 2 * a - 2 * a**2, color="black")
        ax.axvspan(0, C, color=BLUE, alpha=0.12, lw=0, label="allowed")
        ax.plot(best, 2 * best - 2 * best**2, "o", color=ORANGE, ms=9, label="best")
        ax.set(xlim=(0, 1), ylim=(0, 0.6), xlabel="$a$", title=f"C = {C}")
    axes[0].set_ylabel("$D$")
    axes[1].legend(loc="lower center")
    plt.show()


def kinds() -> None:
    X, y = rings()
    model = SVC(C=1, gamma=0.3, tol=1e-8).fit(X, y)
    is_capped = np.isclose(np.abs(model.dual_coef_[0]), 1)
    ax = panels(width=6.6, height=4.4)
    points(ax, X, y)
    _street(ax, model.decision_function)
    circle(ax, model.support_vectors_[~is_capped], "free: 0 < α < C")
    capped = model.support_vectors_[is_capped]
    ax.scatter(*capped.T, s=130, marker="D", fc="none", ec=GREEN, lw=1.5, label="capped: α = C")
    ax.set(aspect="equal", title="RBF kernel, γ = 0.3, C = 1")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=1)
    plt.show()


def votes() -> None:
    X, y = (
        np.array([[-2.4], [-1.8], [-0.6], [0], [0.5], [1.7], [2.2]]),
        np.repeat([1, -1, 1], [2, 3, 2]),
    )
    model, Z = SVC(C=10, gamma=0.5, tol=1e-8).fit(X, y), np.linspace(-4.5, 4.5, 300)[:, None]
    ax = panels(width=7, height=3.6)
    for x, coef in zip(model.support_vectors_, model.dual_coef_[0], strict=True):
        ax.plot(Z, coef * rbf_kernel(Z, [x], 0.5), color=BLUE if coef > 0 else ORANGE, lw=0.9)
    ax.plot(Z, model.decision_function(Z), color="black", lw=2, label="the bumps' sum, plus b")
    ax.axhline(0, color=GREY, lw=0.8)
    on_axis = np.column_stack([X, 0 * X])
    points(ax, on_axis, y)
    circle(ax, on_axis[model.support_])
    ax.set(xlim=(-4.5, 4.5), xlabel="$z$", ylabel="$f(z)$")
    _legend_below(ax)
    plt.show()


def classifiers(
    models: Mapping[str, Model],
    X: np.ndarray,
    y: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
) -> None:
    axes = panels(len(models), width=3.1, height=4, sharey=True)
    for ax, (name, model) in zip(axes, models.items(), strict=True):
        points(ax, X, y, ("Chinstrap", "Adelie or Gentoo"))
        _street(ax, model.scores)
        right = f"training {model.score(X, y):.0%}, held back {model.score(X_test, y_test):.0%}"
        ax.set_title(f"{name}\n{len(model.X_sv)} support vectors\n{right}", fontsize=11)
        ax.set(xlabel="bill length", ylabel="")
    axes[0].set_ylabel("bill depth")
    _legend_below(axes[0])
    plt.show()


def odometer() -> None:
    ax = panels(width=4.6, height=2.2)
    columns, rows = [0, 1, 2, 0, 1, 2], [0, 0, 0, 1, 1, 1]
    ax.plot(columns, rows, "o-", color=GREY, mfc="white", mec=BLUE, ms=24)
    for position, at in enumerate(zip(columns, rows, strict=True)):
        ax.annotate(str(position), at, ha="center", va="center")
    ax.set_xticks([0, 1, 2], ["0.1", "0.5", "2"])
    ax.set_yticks([0, 1], ["1", "10"])
    ax.set(xlim=(-0.4, 2.4), ylim=(1.5, -0.5), xlabel="gamma", ylabel="C")
    ax.set_title("Each combination's place in the list")
    plt.show()


def heat_map(values: Mapping[str, Any], scores: Iterable[float], title: str = "") -> None:
    """The mean scores of a grid with two names. The first of the highest is framed."""
    (row_name, rows), (column_name, columns) = values.items()
    table = np.reshape(list(scores), (len(rows), len(columns)))
    ax = panels(width=2.4 + 0.75 * len(columns), height=1.1 + 0.5 * len(rows))
    image = ax.imshow(table, cmap="Blues", aspect="auto")
    for (row, column), score in np.ndenumerate(table):
        color = "white" if image.norm(score) > 0.55 else "black"
        ax.text(column, row, f"{score:.3f}", ha="center", va="center", color=color)
    top, left = np.argwhere(table == table.max())[0] - 0.5
    ax.add_patch(plt.Rectangle((left, top), 1, 1, fill=False, ec=ORANGE, lw=3, clip_on=False))
    ax.set_xticks(range(len(columns)), map(str, columns))
    ax.set_yticks(range(len(rows)), map(str, rows))
    ax.set(xlabel=column_name, ylabel=row_name, title=title)
    plt.colorbar(image, label="mean score")
    plt.show()


def _line(ax: Axes, w: Any, b: Any, epsilon: float = 0, color: str = BLUE, label: str = "") -> None:
    """A regression line across `ax`, and its tube."""
    x = np.array(ax.get_xlim())
    heights = np.polyval(np.append(w, b), x)
    ax.plot(x, heights, color=color, label=label)
    ax.fill_between(x, heights - epsilon, heights + epsilon, color=color, alpha=0.15, lw=0)
    ax.set_xlim(*x)


def residuals() -> None:
    ax = panels(width=4.8, height=2.8)
    ax.scatter([0, 1, 2], [1, 3, 2], color="black", zorder=3)
    ax.vlines([0, 1, 2], [1, 3, 2], [1.5, 2, 2.5], color=GREY, ls=":", label="residual")
    ax.set(xlim=(-0.4, 2.4), ylim=(0.6, 3.4), xlabel="$x$", ylabel="$y$")
    _line(ax, 0.5, 1.5, color=ORANGE, label="$0.5\\,x + 1.5$")
    ax.legend(loc="lower right")
    plt.show()


def tube() -> None:
    left, right = panels(2, height=3.2)
    left.scatter([1, 2, 3], [1.75, 3.5, 0.5], color="black", zorder=3)
    left.vlines([2, 3], [2.5, 0.5], [3.5, 2], color="black", ls=":", label="loss")
    left.set(xlim=(0, 4), xlabel="$x$", ylabel="$y$", title="A tube with ε = 0.5")
    _line(left, 0.5, 1, epsilon=0.5)
    left.legend(loc="upper left")
    e = np.linspace(-2.5, 2.5, 101)
    right.plot(e, e**2, color=ORANGE, label="squared")
    right.plot([-2.5, -0.5, 0.5, 2.5], [2, 0, 0, 2], color=BLUE, label="ε-insensitive")
    right.scatter([0.25, 1.5, -2], [0, 1, 1.5], color="black", zorder=3)
    right.set(xlabel="residual $e$", ylabel="loss", ylim=(-0.2, 4), title="The two losses")
    right.legend(loc="upper center")
    plt.show()


def flattest() -> None:
    axes = panels(2, height=3, sharey=True)
    for ax, C, w, b in zip(axes, [10, 0.25], [1.5, 0.5], [1.5, 2.5], strict=True):
        ax.scatter([0, 2], [1, 5], color="black", zorder=3)
        ax.set(xlim=(-0.4, 2.4), xlabel="$x$", title=f"C = {C}: w = {w}, b = {b}")
        _line(ax, w, b, epsilon=0.5)
    axes[0].set_ylabel("$y$")
    plt.show()


def regressions(
    X: np.ndarray, fits: Mapping[str, tuple], epsilon: float, X_test: np.ndarray, y_test: np.ndarray
) -> None:
    """`fits` gives each title the masses, and the (w, b) of least squares and of SVR."""
    axes = panels(len(fits), width=4.6, height=4, sharey=True)
    for ax, (title, (y, squares, svr)) in zip(axes, fits.items(), strict=True):
        ax.scatter(X[:, 0], y, s=18, color="black", zorder=3)
        for name, (w, b), reach, color in [
            ("least squares", squares, 0, ORANGE),
            ("SVR", svr, epsilon, BLUE),
        ]:
            error = mean_absolute_error(y_test, np.polyval(np.append(w, b), X_test[:, 0]))
            _line(ax, w, b, reach, color, f"{name}: error {error:.2f} kg")
        ax.set(title=title, xlabel="flipper length, standardised")
        ax.legend(loc="upper right")
    axes[0].set_ylabel("recorded mass")
    plt.show()
