"""The figures of hw1. Nothing here is graded, and you need not read it."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from examples import blobs, overlapping_blobs
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from plots import BLUE, GREEN, GREY, ORANGE, boundary, circle, grid, panels, points
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC


def margin() -> None:
    X = np.array(
        [[0.5, 2.5], [2, 4], [0.5, 4], [0, 3.2], [3, 1], [4, 0.5], [2.5, -0.5], [4.5, 1.6]]
    )
    y = np.repeat([1, -1], 4)
    left, right = panels(2)
    for ax in (left, right):
        points(ax, X, y)
        ax.set(xlim=(-0.8, 5.4), ylim=(-1, 4.8), aspect="equal")
    for w, b in (([0, 1], -2.3), ([-1, 0], 2.15), ([-0.5, 0.5], 0)):
        boundary(left, w, b, margin=False, color=GREY)
    boundary(right, [-0.5, 0.5], 0)
    circle(right, X[[0, 1, 4]])
    left.set_title("Three lines with no mistakes")
    right.set_title("The one with the widest street")
    plt.gcf().legend(*right.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    plt.show()


def hinge() -> None:
    ax = panels(width=6.5, height=3.2)
    ax.plot([-2, 1, 3], [3, 0, 0], color="black", lw=2)
    zones = [
        (-2, 0, ORANGE, "wrong side"),
        (0, 1, GREY, "right side,\ntoo close"),
        (1, 3, BLUE, "safe"),
    ]
    for start, end, color, label in zones:
        ax.axvspan(start, end, color=color, alpha=0.12, lw=0)
        ax.text((start + end) / 2, 3.1, label, ha="center", va="top")
    for name, at in (("P", (2, 0)), ("Q", (0.5, 0.5)), ("R", (-1, 2))):
        ax.plot(*at, "o", color="black")
        ax.annotate(name, at, xytext=(5, 6), textcoords="offset points")
    ax.set(xlabel="margin  $m = y\\,(w \\cdot x + b)$", ylabel="hinge loss", xlim=(-2, 3))
    plt.show()


def price() -> None:
    X, y = overlapping_blobs()
    for ax, C in zip(panels(3, width=3.4, height=3.4, sharey=True), (0.01, 0.1, 10), strict=True):
        model = SVC(kernel="linear", C=C).fit(X, y)
        points(ax, X, y)
        boundary(ax, model.coef_, model.intercept_[0])
        circle(ax, model.support_vectors_)
        ax.set_title(f"C = {C}: width {2 / np.linalg.norm(model.coef_):.1f}")
        ax.label_outer()
    plt.show()


def kink() -> None:
    ax = panels(width=6.5, height=3.2)
    ax.plot([-0.5, 1, 2.5], [1.5, 0, 0], color="black", lw=2.5, label="hinge loss", zorder=3)
    for slope, color in ((-0.75, BLUE), (-0.5, GREEN), (-0.25, ORANGE)):
        ax.axline((1, 0), slope=slope, color=color, ls="--", label=f"slope {slope}")
    ax.set(
        xlabel="margin $m$", ylim=(-0.8, 1.5), title="At the kink, many lines stay below the loss"
    )
    ax.legend()
    plt.show()


def bouncing() -> None:
    left, right = panels(2, height=3.2, sharey=True)
    for ax, path, title in (
        (left, [-1.3, -0.3, 0.7, -0.3, 0.7], "Steps of length 1 bounce for ever"),
        (
            right,
            [-1.3, -0.3, 0.4, -0.09, 0.253, 0.013],
            "Shrinking steps close in, but not steadily",
        ),
    ):
        ax.plot([-1.5, 0, 1.5], [1.5, 0, 1.5], color="black")
        for start, end in zip(path, path[1:], strict=False):
            arrow = {"arrowstyle": "->", "color": BLUE, "connectionstyle": "arc3,rad=-0.2"}
            ax.annotate("", (end, abs(end)), (start, abs(start)), arrowprops=arrow)
        ax.plot(path, np.abs(path), "o", color=BLUE, ms=4)
        ax.set(title=title, xlabel="a parameter")
    left.set_ylabel("objective")
    plt.show()


def descent(steps: Sequence[int], curves: Mapping[str, Sequence[float]], optimum: float) -> None:
    ax = panels(width=6.5)
    for (label, values), color in zip(curves.items(), (ORANGE, BLUE), strict=False):
        ax.plot(steps, values, "o-", color=color, label=label)
        print(f"{label}: {values[-1] / optimum - 1:.1%} above the optimum after {steps[-1]} steps")
    ax.axhline(optimum, color="black", ls="--", label="the optimum, from scikit-learn")
    ax.set(xscale="log", xlabel="number of steps", ylabel="lowest objective so far")
    ax.legend()
    plt.show()


def regions() -> None:
    ax = panels(width=4.6)
    ax.fill([-1, 3, -1], [-1, 3, 3], color=BLUE, alpha=0.12)
    ax.fill([-1, 3, 3], [-1, -1, 3], color=ORANGE, alpha=0.12)
    boundary(ax, [-1, 1], 0, margin=False)
    for at, label in (
        ((0, 2), "score 2: +1"),
        ((1, 1), "score 0: +1"),
        ((1.5, 0), "score −1.5: −1"),
    ):
        ax.plot(*at, "o", color="black")
        ax.annotate(label, at, xytext=(7, -9), textcoords="offset points")
    ax.set(xlim=(-1, 3), ylim=(-1, 3), xlabel="$x_1$", ylabel="$x_2$", title="w = (−1, 1), b = 0")
    plt.show()


def mixtures() -> None:
    rng = np.random.RandomState(2)
    X, fresh = (
        0.45 * rng.randn(n, 2) + np.tile([[-1.3, 1.3], [1.3, -1.3]], (n // 2, 1))
        for n in (40, 1000)
    )
    for ax, K in zip(panels(3, width=3.4, height=3.4, sharey=True), (1, 2, 8), strict=True):
        model = GaussianMixture(K, random_state=0, reg_covar=0.01).fit(X)
        ax.scatter(*X.T, s=12, color="black", zorder=3)
        ax.set(xlim=(-3, 3), ylim=(-3, 3))
        at = grid(ax)
        density = np.exp(model.score_samples(at.reshape(-1, 2))).reshape(at.shape[:2])
        ax.contourf(at[..., 0], at[..., 1], np.sqrt(density), 8, cmap="Blues")
        ax.set_title(
            f"K = {K}\nthese points {model.score(X):.1f}, new points {model.score(fresh):.1f}"
        )
    plt.show()


def splits(validation: Sequence[Sequence[int]], n: int, notes: Sequence[str] = ()) -> None:
    """One line for each split, with its validation rows marked."""
    ax = panels(width=6.5, height=1.2 + 0.36 * len(validation))
    marked = [np.isin(np.arange(n), rows) for rows in validation]
    ax.pcolormesh(marked, cmap=ListedColormap(["#c9dbee", ORANGE]), edgecolors="white", lw=2)
    ax.set_xticks(np.arange(n) + 0.5, map(str, range(n)))
    ax.set_yticks(np.arange(len(notes)) + 0.5, notes)
    ax.invert_yaxis()
    ax.set_xlabel("row")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    keys = [Patch(color="#c9dbee", label="training"), Patch(color=ORANGE, label="validation")]
    ax.legend(handles=keys, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()


def true_boundary() -> None:
    ax = panels(width=4.6)
    points(ax, *blobs())
    boundary(ax, [-1, 1], 0, margin=False)
    ax.set(aspect="equal", title="The two blobs, and the true boundary")
    plt.show()


def hold_out(Cs: Sequence[float], models: Sequence[tuple], accuracies: Sequence[float]) -> None:
    w = np.array([np.ravel(w) for w, _ in models])
    b = np.array([np.ravel(b)[0] for _, b in models])
    curves = [
        (-w[:, 0] / w[:, 1], 1, "slope of the boundary"),
        (-b / w[:, 1], 0, "intercept of the boundary"),
        (np.array(accuracies), None, "validation accuracy"),
    ]
    for ax, (values, truth, title) in zip(panels(3, width=3.4, height=3), curves, strict=True):
        ax.plot(Cs, values, "o-", color=BLUE)
        ax.set(xscale="log", xlabel="C", title=title)
        if truth is not None:
            ax.axhline(truth, color="black", ls="--", label="true boundary")
            ax.legend()
        if truth == 0:
            ax.set_yscale("symlog", linthresh=1)
            ax.yaxis.set_major_formatter("{x:g}")
    plt.show()


def choices(Cs: Sequence[float], chosen: Sequence[float]) -> None:
    ax = panels(width=6.5, height=3)
    ax.plot(np.arange(len(chosen)), chosen, "o", color=BLUE)
    ax.set(yscale="log", ylim=(min(Cs) / 2, max(Cs) * 2), xticks=range(0, len(chosen), 2))
    ax.set(xlabel="seed of the split", ylabel="chosen C", title="The same 32 points every time")
    plt.show()


def selection(Cs: Sequence[float], scores: Sequence[float], best: float) -> None:
    ax = panels(width=6.5, height=3)
    ax.plot(Cs, scores, "o-", color=BLUE)
    ax.axvline(best, color=GREEN, ls="--", label=f"chosen: C = {best:g}")
    ax.set(xscale="log", xlabel="C", ylabel="cross-validated accuracy")
    ax.legend()
    plt.show()


def roles() -> None:
    ax = panels(width=8, height=1.9)
    bars = [
        (1, 0, 4.8, "#c9dbee", "training rows: fit w and b"),
        (1, 4.8, 2.2, "#f3c4a0", "validation: score C"),
        (0, 0, 7, "#c9dbee", "all training rows: fit w and b again, with the chosen C"),
        (0, 7.2, 2.4, "#b5e0d2", "test rows: score once"),
    ]
    for row, start, width, color, label in bars:
        ax.barh(row, width, 0.8, start, color=color)
        ax.text(start + width / 2, row, label, ha="center", va="center")
    ax.text(8.4, 1, "locked away", ha="center", va="center", color=GREY)
    ax.set_yticks([1, 0], ["each fold, each C", "at the end"])
    ax.set_xticks([])
    ax.spines[:].set_visible(False)
    plt.show()


def weights(names: Sequence[str], yours: np.ndarray, theirs: np.ndarray) -> None:
    yours, theirs = np.ravel(yours), np.ravel(theirs)
    ends = np.argsort(yours)[np.r_[:6, -6:0]]
    ax = panels(width=6.5, height=4)
    ax.barh([names[i] for i in ends], yours[ends], color=np.where(yours[ends] > 0, BLUE, ORANGE))
    ax.plot(theirs[ends], range(len(ends)), "k|", ms=14, mew=2, label="scikit-learn")
    ax.set(xlabel="weight: negative for real mail, positive for spam", title="Your largest weights")
    ax.legend(loc="lower right")
    plt.show()
