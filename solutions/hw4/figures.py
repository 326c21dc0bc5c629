"""The figures of hw4. Nothing here is graded, and you need not read it."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from plots import BLUE, GREEN, GREY, ORANGE, grid, panels, points
from sklearn.model_selection import KFold, StratifiedKFold


def regions(model: Any, X: np.ndarray, y: np.ndarray) -> None:
    """What a fitted model predicts for every bill."""
    ax = panels(width=5.6)
    points(ax, X, np.where(y == "Chinstrap", 1, -1), ("Chinstrap", "Adelie"))
    plane = grid(ax)
    predicted = np.array(list(model.predict(plane.reshape(-1, 2)))) == "Chinstrap"
    shades = predicted.reshape(plane.shape[:2]).astype(float)
    ax.contourf(*plane.transpose(2, 0, 1), shades, [-1, 0.5, 2], colors=[ORANGE, BLUE], alpha=0.15)
    ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()


def stratification() -> None:
    y = np.repeat([1, 0], [10, 90])
    splitters = {"KFold": KFold, "StratifiedKFold": StratifiedKFold}
    for ax, (name, kind) in zip(panels(2, height=2.8, sharey=True), splitters.items(), strict=True):
        counts = [y[rows].sum() for _, rows in kind(5, shuffle=True, random_state=3).split(y, y)]
        ax.bar_label(ax.bar(range(1, 6), counts, color=BLUE))
        ax.set(title=name, xlabel="validation fold", yticks=range(6), ylim=(0, 5.5))
    plt.gcf().axes[0].set_ylabel("rare rows in the fold")
    plt.show()


def dots(scores: Mapping[str, Sequence[float]], truth: float) -> None:
    """Each data set's scores by several methods, joined by a line, and each method's mean."""
    ax = panels(width=6)
    values = np.array([np.ravel(list(own)) for own in scores.values()], dtype=float)
    ax.plot(values, "o-", color=GREY, alpha=0.5, lw=1, ms=4)
    for at, (mean, color) in enumerate(zip(values.mean(axis=1), [ORANGE, BLUE], strict=True)):
        ax.plot([at - 0.12, at + 0.12], [mean, mean], color=color, lw=3)
        beside, paper = at + (0.24 if at else -0.24), {"color": "white"}
        ax.text(beside, mean, f"{mean:.2f}", color=color, ha="center", va="center", bbox=paper)
    ax.axhline(truth, color="black", ls="--", lw=1, label="the truth: guessing")
    ax.set_xticks(range(len(scores)), list(scores))
    ax.set(xlim=(-0.5, 1.5), ylabel="balanced accuracy")
    ax.legend(frameon=False, loc="upper right")
    plt.show()


def heat_map(table: pd.DataFrame) -> None:
    """The columns train and validation of a search over select__k and svm__C."""
    for ax, column in zip(panels(2, height=3.2), ["train", "validation"], strict=True):
        cells = table.pivot(index="select__k", columns="svm__C", values=column).astype(float)
        ax.imshow(cells, cmap="Blues", vmin=0.5, vmax=1, origin="lower", aspect="auto")
        for (row, col), score in np.ndenumerate(cells.to_numpy()):
            color = "white" if score > 0.78 else "black"
            ax.text(col, row, f"{score:.2f}", ha="center", va="center", color=color)
        ax.set_xticks(range(cells.shape[1]), [f"{C:g}" for C in cells.columns])
        ax.set_yticks(range(len(cells)), [f"{k:g}" for k in cells.index])
        ax.set(title=column, xlabel="svm__C", ylabel="select__k")
    plt.show()


def nesting() -> None:
    """The roles of twelve rows in the first of three outer folds."""
    rows = {"outer fold 1": [0] * 8 + [2] * 4}
    for inner in range(2):
        roles = [1 if at // 4 == inner else 0 for at in range(8)]
        rows[f"search, inner fold {inner + 1}"] = roles + [3] * 4
    rows |= {"refit the winner": [0] * 8 + [3] * 4, "score it": [3] * 8 + [2] * 4}
    colors = [BLUE, ORANGE, GREEN, "#eeeeee"]
    ax = panels(width=7.5, height=2.6)
    ax.pcolormesh(list(rows.values()), cmap=ListedColormap(colors), edgecolors="white", lw=3)
    ax.set_yticks(np.arange(len(rows)) + 0.5, list(rows))
    ax.set(xticks=[], xlabel="rows", ylim=(len(rows), 0), frame_on=False)
    names = ["train", "validate", "test", "not used"]
    patches = [Patch(color=color, label=name) for color, name in zip(colors, names, strict=True)]
    ax.legend(handles=patches, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    plt.show()
