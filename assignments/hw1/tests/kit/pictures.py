"""What a failed public check draws in a notebook. Each function gives a `draw(ax)`."""

from collections import Counter

import numpy as np

YOURS, EXPECTED = "#d95f02", "#1b9e77"


def _finish(ax):
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def of_folds(pairs, n):
    """Which rows each fold trains on and validates, and which are missed or repeated."""

    def draw(ax):
        trained = [(row, k) for k, (rows, _) in enumerate(pairs, 1) for row in rows]
        validated = [(row, k) for k, (_, rows) in enumerate(pairs, 1) for row in rows]
        times = Counter(row for row, _ in validated)
        for label, color, rows in [
            ("never validated", "#f6c9c0", [row for row in range(n) if not times[row]]),
            ("validated again", "#fbe7a1", [row for row in range(n) if times[row] > 1]),
        ]:
            if rows:
                ax.bar(rows, len(pairs), width=1, bottom=0.5, color=color, label=label)
        ax.scatter(*np.reshape(trained, (-1, 2)).T, s=70, marker="s", c="#b8b8b8", label="training")
        ax.scatter(*np.reshape(validated, (-1, 2)).T, s=30, c="#2166ac", label="validation")
        ax.set(xlabel="row", ylabel="fold", ylim=(len(pairs) + 0.5, 0.5))
        ax.set(xticks=range(0, n, 1 + n // 16), yticks=range(1, len(pairs) + 1))
        _finish(ax)

    return draw


def of_descent(run, expected):
    """`run(steps)` is the student's (w, b) after that many steps. `expected` has each (w₁, b)."""

    def draw(ax):
        points = [run(steps) for steps in range(len(expected))]
        yours = [(np.ravel(w)[0], np.ravel(b)[0]) for w, b in points]
        ax.plot(*np.transpose(expected), "o-", ms=9, lw=3, color=EXPECTED, label="expected")
        ax.plot(*np.transpose(yours), "x--", color=YOURS, label="yours")
        for steps, point in enumerate(expected):
            ax.annotate(steps, point, xytext=(5, 7), textcoords="offset points", color=EXPECTED)
        ax.set(xlabel="$w_1$", ylabel="$b$", title="The result after 0, 1, 2, ... of the steps")
        ax.margins(0.15)
        _finish(ax)

    return draw


def of_boundary(X, y, yours, expected):
    """Points in the plane, with the boundary and the street's edges of two models (w, b)."""

    def draw(ax):
        ax.scatter(*X[y > 0].T, c="#2166ac", label="y = +1", zorder=3)
        ax.scatter(*X[y < 0].T, c="black", marker="s", label="y = −1", zorder=3)
        sides = [np.linspace(column.min() - 1, column.max() + 1, 2) for column in X.T]
        grid = np.stack(np.meshgrid(*sides), axis=-1)
        for (w, b), color, label in [(expected, EXPECTED, "expected"), (yours, YOURS, "yours")]:
            scores = grid @ np.ravel(w) + np.ravel(b)[0]
            ax.contour(*sides, scores, [-1, 0, 1], colors=color, linestyles=[":", "-", ":"])
            ax.plot([], color=color, label=label)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        _finish(ax)

    return draw
