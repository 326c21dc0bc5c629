"""Plots that student code makes: none is shown, and a check can ask what one holds."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np


@contextlib.contextmanager
def nothing_drawn() -> Iterator[Callable[[], None]]:
    """Nobody will see the figures made within this, so none is shown or saved.

    It gives a function that closes those made so far.
    """
    plt = sys.modules.get("matplotlib.pyplot")
    if plt is None:
        yield lambda: None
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
        yield close
    finally:
        close()
        for owner, name, function in real:
            setattr(owner, name, function)


def plots_made(draw: Callable[[], Any]) -> list[dict[str, Any]]:
    """Each set of axes that `draw` draws on, whether it returns, shows or closes the figure."""
    import matplotlib.pyplot as plt
    from matplotlib.legend import Legend

    with nothing_drawn(), _noting(plt.Figure) as figures, _noting(Legend) as legends:
        plt.figure()  # so that it draws on none that was there
        draw()
        # A legend does not keep what it was told to name.
        names = {
            id(h): str(text)
            for _, _, *given in legends
            for h, text in zip(*given[:2], strict=False)
        }
        axes = [
            ax for figure, *_ in figures for ax in figure.axes if ax.get_label() != "<colorbar>"
        ]
        return [described for ax in axes if (described := _described(ax, names))["series"]]


@contextlib.contextmanager
def _noting(kind: Any) -> Iterator[list[tuple[Any, ...]]]:
    """Each object of this class that is made, followed by its positional arguments."""
    made, create = [], kind.__init__

    def noted(*args: Any, **kwargs: Any) -> None:
        made.append(args)
        create(*args, **kwargs)

    kind.__init__ = noted
    try:
        yield made
    finally:
        kind.__init__ = create


def _described(ax: Any, names: dict[int, str]) -> dict[str, Any]:
    def label(artist: Any) -> str:
        own = str(artist.get_label() or "")
        return names.get(id(artist), "" if own.startswith("_") else own)

    legends = [legend for legend in [ax.get_legend(), *ax.figure.legends] if legend]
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
        "legend": [text.get_text() for legend in legends for text in legend.get_texts()],
        "bars": dict(_named_bars(ax)),
        "series": [(kind, label(artist), x, y) for kind, artist, x, y in _series(ax)],
    }


def _named_bars(ax: Any) -> Iterator[tuple[str, float]]:
    """The text of the tick that stands at each bar, and its height."""
    for bars in (container for container in ax.containers if hasattr(container, "patches")):
        is_upright = bars.orientation != "horizontal"
        axis = ax.xaxis if is_upright else ax.yaxis
        places = axis.get_majorticklocs()
        ticks = list(zip(places, axis.get_major_formatter().format_ticks(places), strict=True))
        for bar, height in zip(bars, bars.datavalues, strict=True):
            low, high = sorted(bar.get_bbox().intervalx if is_upright else bar.get_bbox().intervaly)
            if near := [tick for tick in ticks if low <= tick[0] <= high]:
                yield min(near, key=lambda tick: abs(2 * tick[0] - low - high))[1], float(height)


def _series(ax: Any) -> Iterator[tuple[Any, ...]]:
    """The kind of each, the artist that has its label, and its x and y."""
    holders: dict[Any, Any] = {}  # of the lines that have error bars
    for container in ax.containers:
        parts = container.get_children()
        holders |= dict.fromkeys(parts[:1], container)
        if hasattr(container, "patches"):
            places = [bar.get_center()[int(container.orientation == "horizontal")] for bar in parts]
            yield "bars", container, np.array(places), np.array(container.datavalues)
    for line in (line for line in ax.lines if line.get_transform() is ax.transData):
        kind = "points" if line.get_linestyle() == "None" else "line"
        yield kind, holders.get(line, line), *line.get_xydata().T
    for dots in (c for c in ax.collections if type(c).__name__ == "PathCollection"):
        yield "points", dots, *np.asarray(dots.get_offsets()).T
    for image in ax.images:
        yield "image", image, np.zeros(0), np.asarray(image.get_array())
