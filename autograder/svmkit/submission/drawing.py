"""Plots that student code makes: none is shown, and a check can ask what one holds."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np


@contextlib.contextmanager
def nothing_drawn() -> Iterator[None]:
    """Nobody will see the figures that a graded function makes, so none is shown or saved."""
    plt = sys.modules.get("matplotlib.pyplot")
    if plt is None:
        yield
        return
    theirs = set(plt.get_fignums())

    def close(*args: Any, **kwargs: Any) -> None:
        for number in set(plt.get_fignums()) - theirs:
            plt.close(number)

    idle = [(plt, name) for name in ("pause", "savefig", "tight_layout", "draw")]
    idle += [(plt.Figure, name) for name in ("savefig", "tight_layout", "show")]
    real = [(owner, name, getattr(owner, name)) for owner, name in [*idle, (plt, "show")]]
    for owner, name in idle:
        setattr(owner, name, lambda *args, **kwargs: None)
    vars(plt)["show"] = close
    try:
        yield
    finally:
        close()
        for owner, name, function in real:
            setattr(owner, name, function)


def plots_made(draw: Callable[[], Any]) -> list[dict[str, Any]]:
    """Each set of axes that `draw` draws on, whether it returns, shows or closes the figure."""
    import matplotlib.pyplot as plt

    figures, create = [], plt.Figure.__init__

    def noted(figure: Any, *args: Any, **kwargs: Any) -> None:
        figures.append(figure)
        create(figure, *args, **kwargs)

    with nothing_drawn():
        plt.Figure.__init__ = noted  # type: ignore[method-assign,assignment]
        try:
            plt.figure()  # so that it draws on none that was there
            draw()
        finally:
            plt.Figure.__init__ = create  # type: ignore[method-assign]
        axes = [ax for figure in figures for ax in figure.axes if ax.get_label() != "<colorbar>"]
        return [described for described in map(_described, axes) if described["series"]]


def _described(ax: Any) -> dict[str, Any]:
    legends = [legend for legend in [ax.get_legend(), *ax.figure.legends] if legend]
    texts = [text.get_text() for legend in legends for text in legend.get_texts()]
    series = list(_series(ax))
    unnamed = [one for one in series if one[1].startswith("_")]
    if len(unnamed) == len(series):  # as after legend(["a", "b"])
        series = [
            (kind, text, x, y)
            for (kind, _, x, y), text in zip(series, texts + [""] * len(series), strict=False)
        ]
    titles = [ax.get_title(side) for side in ("center", "left", "right")]
    ticks = (
        ax.xaxis.get_major_formatter().format_ticks(ax.get_xticks())
        if ax.get_xscale() == "linear"
        else []
    )
    return {
        "title": next(filter(None, [*titles, ax.figure.get_suptitle()]), ""),
        "xlabel": ax.get_xlabel() or ax.figure.get_supxlabel(),
        "ylabel": ax.get_ylabel() or ax.figure.get_supylabel(),
        "xscale": ax.get_xscale(),
        "yscale": ax.get_yscale(),
        "xticks": ticks,
        "legend": texts,
        "series": [
            (kind, "" if label.startswith("_") else label, x, y) for kind, label, x, y in series
        ],
    }


def _series(ax: Any) -> Iterator[tuple[Any, ...]]:
    """The kind, label, x and y of each."""
    labels: dict[Any, str] = {}
    for container in ax.containers:
        parts = container.get_children()
        labels |= dict.fromkeys(parts[:1], container.get_label())
        if hasattr(container, "patches"):
            is_upright = container.orientation != "horizontal"
            places = [bar.get_center()[0 if is_upright else 1] for bar in parts]
            yield (
                "bars",
                str(container.get_label()),
                np.array(places),
                np.array(container.datavalues),
            )
    for line in (line for line in ax.lines if line.get_transform() is ax.transData):
        kind = "points" if line.get_linestyle() == "None" else "line"
        yield kind, str(labels.get(line, line.get_label())), *line.get_xydata().T
    for dots in (c for c in ax.collections if type(c).__name__ == "PathCollection"):
        yield "points", str(dots.get_label()), *np.asarray(dots.get_offsets()).T
    for image in ax.images:
        yield "image", "_", np.zeros(0), np.asarray(image.get_array())
