"""The figures of hw2. Nothing here is graded, and you need not read it."""

from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from examples import FOUR_POINTS, MEASURED, OVERLAPPING, SIZES, Penguins, vector
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse
from matplotlib.ticker import MultipleLocator, PercentFormatter
from plots import BLUE, GREEN, GREY, ORANGE, boundary, circle, grid, panels, points
from scipy.interpolate import CubicSpline
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

# Curves through stored values, since their formulas are questions.
LOGISTIC = CubicSpline(
    range(-4, 5), [4.018, 3.049, 2.127, 1.313, 0.693, 0.313, 0.127, 0.049, 0.018]
)
SIGMOID = CubicSpline(range(-4, 5), [0.018, 0.047, 0.119, 0.269, 0.5, 0.731, 0.881, 0.953, 0.982])
SPAN = np.linspace(-4, 4, 200)


def _note(ax: Axes, text: str, at: Any, offset: tuple[int, int] = (7, 6), **style: Any) -> None:
    ax.annotate(text, at, xytext=offset, textcoords="offset points", **style)


def _draw(penguins: Penguins, ax: Axes, *data: np.ndarray) -> None:
    """All these birds, or the (X, y) given in their place."""
    X, y = data or penguins.load()
    points(ax, X, y, (f"{penguins.species} (+1)", "Adelie (−1)"))
    ax.set(xlabel=penguins.axis_name(0), ylabel=penguins.axis_name(1))


def _legend_below(ax: Axes) -> None:
    plt.gcf().legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4)


def distances() -> None:
    X, y = np.array([[3, 1.5], [1, 1], [-1, 0.75]]), np.array([1, -1, -1])
    feet = [(1.8, -0.1), (0.76, 0.68), (-0.4, 1.55)]
    versions = {"w = (3, 4), b = −5": "10 −2 5", "w = (0.6, 0.8), b = −1": "2 −0.4 1"}
    for ax, (title, margins) in zip(panels(2, height=3.3), versions.items(), strict=True):
        points(ax, X, y)
        boundary(ax, [3, 4], -5, margin=False)
        offsets = [(-25, 8), (7, 4), (-25, -16)]
        for name, x, foot, m, offset in zip("ABC", X, feet, margins.split(), offsets, strict=True):
            ax.plot(*np.transpose([x, foot]), color=GREEN, lw=2)
            _note(ax, f"{name}: m = {m}", x, offset)
        ax.set(xlim=(-2, 4), ylim=(-1, 2.6), aspect="equal", title=title)
    _legend_below(ax)
    plt.show()


def program() -> None:
    ax, w = panels(width=6.5), np.array([0, 1, 2.5])
    ax.fill_between(w[1:], 1 - 3 * w[1:], -1 - w[1:], color=GREEN, alpha=0.2, lw=0)
    ax.plot(w, -1 - w, color=ORANGE, label="x = 1: stay below")
    ax.plot(w, 1 - 3 * w, color=BLUE, label="x = 3: stay above")
    ax.plot(w, 1 - 6 * w, color=BLUE, ls="--", label="x = 6: stay above")
    ax.plot(1, -2, "o", color="black")
    _note(ax, "the smallest |w|", (1, -2))
    ax.text(2.1, -4.3, "allowed", ha="center")
    ax.set(xlabel="$w$", ylabel="$b$", xlim=(0, 2.5), ylim=(-6.5, 1.5))
    ax.legend(loc="upper right")
    plt.show()


def birds(penguins: Penguins) -> None:
    ax = panels(width=5)
    _draw(penguins, ax)
    _legend_below(ax)
    plt.show()


def streets(penguins: Penguins, models: dict[str, tuple]) -> None:
    """A panel for each title's (X, y, w, b, rows of the support vectors)."""
    axes = panels(len(models), width=3.5, height=4)
    for ax, (title, (X, y, w, b, rows)) in zip(axes, models.items(), strict=True):
        _draw(penguins, ax, X, y)
        boundary(ax, vector(w), np.asarray(b).item())
        circle(ax, X[vector(rows).astype(int)])
        ax.set(xlim=axes[0].get_xlim(), ylim=axes[0].get_ylim(), title=title)
        ax.label_outer()
    _legend_below(axes[0])
    plt.show()


def slack() -> None:
    ax, (X, y) = panels(width=6.5, height=3.3), FOUR_POINTS
    points(ax, np.column_stack([X, y]), y)
    ax.axline((0, -1), (4, 1), color="black", label="the score, 0.5x − 1")
    for level in (-1, 0, 1):
        ax.axhline(level, color=GREY, lw=0.8, ls="--" if level else "-")
    ax.vlines([2.5, 3], [0.25, -1], [1, 0.5], color=GREEN, lw=2.5, label="slack")
    _note(ax, r"$\xi_2 = 0.75$", (2.5, 0.6), (-55, 0))
    _note(ax, r"$\xi_3 = 1.5$", (3, -0.5))
    ax.set(xlabel="$x$", ylabel="score", title="Slack is how far a score falls short of its label")
    _legend_below(ax)
    plt.show()


def losses() -> None:
    ax = panels(width=6.5, height=3.3)
    ax.plot([-4, 0, 0, 4], [1, 1, 0, 0], color="black", lw=2, label="0/1")
    ax.plot([-4, 1, 4], [5, 0, 0], color=ORANGE, lw=2, ls="--", label="hinge")
    ax.plot(SPAN, LOGISTIC(SPAN), color=BLUE, lw=2, label="logistic")
    ax.set(xlabel="functional margin $m$", ylabel="loss", xlim=(-3, 4), ylim=(-0.1, 4))
    ax.legend()
    plt.show()


def squeeze() -> None:
    ax = panels(width=6.5, height=2.8)
    ax.plot(SPAN, SIGMOID(SPAN), color=BLUE, lw=2)
    for at in ((-2, 0.119), (0, 0.5), (2, 0.881)):
        ax.plot(*at, "o", color="black")
        _note(ax, str(at[1]), at, (6, -11))
    ax.set(xlabel="score $s$", ylabel=r"$\sigma(s)$", ylim=(0, 1))
    plt.show()


def pulls() -> None:
    ax = panels(width=6.5, height=2.8)
    ax.plot([-4, 1, 1, 4], [1, 1, 0, 0], color=ORANGE, lw=2, ls="--", label="hinge")
    ax.plot(SPAN, SIGMOID(-SPAN), color=BLUE, lw=2, label="logistic")
    ax.plot([1, -2], [0.269, 0.881], "o", color="black", label="the table's points")
    ax.set(xlabel="functional margin $m$", ylabel="pull")
    ax.legend()
    plt.show()


def bowl(objective: Callable) -> None:
    ax, ws, bs = panels(width=5.5), np.linspace(-1, 2, 50), np.linspace(-5, 2.5, 50)
    L = [[np.asarray(objective(w, b, *FOUR_POINTS, 1.0)).item() for w in ws[:, None]] for b in bs]
    ax.clabel(ax.contour(ws, bs, L, levels=[2.5, 2.8, 3.5, 5, 8, 12], colors=BLUE))
    ax.plot(0.6, -1.463, "o", color="black")
    ax.set(xlabel="$w$", ylabel="$b$", title="Contours of $L(w, b)$")
    plt.show()


def probabilities(w: Iterable, b: Any, logistic_w: Iterable, logistic_b: Any) -> None:
    left, right = panels(2, height=4, sharey=True)
    for ax, title in ((left, "SVM: a street"), (right, "Logistic regression: P(Chinstrap)")):
        _draw(OVERLAPPING, ax)
        ax.set_title(title)
        ax.label_outer()
    boundary(left, vector(w), np.asarray(b).item())
    places = grid(right)
    _chances(right, places, places @ vector(logistic_w) + logistic_b)
    _legend_below(left)
    plt.show()


def curved(score: Callable) -> None:
    ax = panels(width=5, height=4)
    _draw(OVERLAPPING, ax)
    places = grid(ax, 80)
    _chances(ax, places, vector(score(places.reshape(-1, 2))).reshape(80, 80))
    ax.set_title("Naive Bayes: P(Chinstrap)")
    _legend_below(ax)
    plt.show()


def _chances(ax: Axes, places: np.ndarray, scores: np.ndarray) -> None:
    """The lines on which these scores stand for probabilities of 10, 50 and 90%."""
    names = {-2.197: "10%", 0.0: "50%", 2.197: "90%"}
    x1, x2 = places[..., 0], places[..., 1]
    lines = ax.contour(x1, x2, scores, list(names), colors=[ORANGE, "black", BLUE])
    low = [line[np.argmin(np.abs(line[:, 1] + 2.2))] for line in map(np.vstack, lines.allsegs)]
    ax.clabel(lines, fmt=names, manual=low)


def bells() -> None:
    X, y = MEASURED.load()
    model = GaussianNB(var_smoothing=0).fit(X, y)
    for j, ax in enumerate(panels(2, height=3.2)):
        span = np.linspace(0.93 * X[:, j].min(), 1.05 * X[:, j].max(), 200)
        for k, (name, color) in enumerate([("Adelie", ORANGE), ("Gentoo", BLUE)]):
            ax.hist(X[y == model.classes_[k], j], 10, density=True, color=color, alpha=0.3)
            bell = norm(model.theta_[k, j], model.var_[k, j] ** 0.5)
            ax.plot(span, bell.pdf(span), color=color, lw=2, label=name)
        ax.set(xlabel=MEASURED.axis_name(j), ylabel="density", yticks=[])
    plt.gcf().suptitle("One bell for each class and each feature")
    _legend_below(ax)
    plt.show()


def bayes() -> None:
    ax, x = panels(width=6.5, height=3), np.linspace(-3.5, 8, 300)
    ax.plot(x, 0.75 * norm(0, 1).pdf(x), color=ORANGE, lw=2, label="class −1")
    ax.plot(x, 0.25 * norm(3, 2).pdf(x), color=BLUE, lw=2, label="class +1")
    ax.axvline(2, color=GREY, ls="--", label="x = 2")
    ax.set(xlabel="$x$", ylabel="prior × density", title="The higher curve wins")
    ax.legend()
    plt.show()


def stretch() -> None:
    ax = panels(width=6.5, height=3.8)
    rings = [((0, 0), 2, 2, GREY), ((5, 4), 4, 1, BLUE)]
    for centre, width, height, color in rings:
        for size in (1, 2):
            ax.add_patch(Ellipse(centre, size * width, size * height, color=color, alpha=0.2, lw=0))
    ax.plot([1, 7], [-2, 3], "o", color="black")
    ax.annotate("", (7, 3), (1, -2), arrowprops={"arrowstyle": "->", "shrinkA": 6, "shrinkB": 6})
    _note(ax, r"$\varepsilon = (1, -2)$", (1, -2), (9, -8))
    _note(ax, "$x = (7, 3)$", (7, 3), (7, -10))
    ax.text(0, 0, "noise", ha="center", va="center")
    ax.text(5, 4, "the class", ha="center", va="center")
    ax.set(
        xlim=(-2.5, 10), ylim=(-3, 5.5), aspect="equal", title="Stretch the noise, then shift it"
    )
    plt.show()


def real_and_invented(X_new: np.ndarray, y_new: np.ndarray) -> None:
    axes = panels(2, height=4, sharex=True, sharey=True)
    samples = {"Real": MEASURED.load(), "Invented": (X_new, y_new)}
    for ax, (name, (X, y)) in zip(axes, samples.items(), strict=True):
        _draw(MEASURED, ax, X, y)
        tilt = round(np.corrcoef(X[y > 0].T)[0, 1], 2) + 0.0  # not -0.00
        ax.set(xlim=(160, 245), ylim=(2000, 7000), title=f"{name}: Gentoos' correlation {tilt:.2f}")
        ax.label_outer()
    _legend_below(ax)
    plt.show()


def learning(curves: dict[str, np.ndarray]) -> None:
    for ax, (world, errors) in zip(panels(2, sharey=True), curves.items(), strict=True):
        ax.plot(SIZES, errors[:, 0], "s-", color=ORANGE, label="naive Bayes, shared variances")
        ax.plot(SIZES, errors[:, 1], "o-", color=BLUE, label="logistic regression")
        ax.set(
            xscale="log", xlabel="training emails", ylabel="test error", title=world.capitalize()
        )
        ax.set_xticks(SIZES, map(str, SIZES))
        ax.minorticks_off()
        ax.yaxis.set_major_locator(MultipleLocator(0.03))
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.label_outer()
    _legend_below(ax)
    plt.show()
