"""Grade a plot on what it shows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmkit.checks.compare import agree
from svmkit.checks.failure import fail
from svmkit.checks.student import Function
from svmkit.model.request import DRAW
from svmkit.model.show import show


@dataclass
class Series:
    """One line, set of points, set of bars or image in a plot."""

    kind: str  # "line", "points", "bars", or "image", whose y holds its rows
    label: str
    x: np.ndarray
    y: np.ndarray

    def shows(self, x: Any, y: Any, tolerance: float = 1e-6) -> bool:
        """Whether it has just these coordinates, in any order."""
        if not self.x.shape == self.y.shape == np.shape(y):
            return False
        wanted = _sorted(np.asarray(x, float), np.asarray(y, float))
        return bool(agree(_sorted(self.x, self.y), wanted, tolerance).all())


@dataclass
class Plot:
    """One set of axes."""

    title: str
    xlabel: str
    ylabel: str
    xscale: str
    yscale: str
    xticks: list[str]
    legend: list[str]
    bars: dict[str, float]  # each one's height, by the text of its tick
    series: list[Series]

    def find(self, x: Any, y: Any, name: str = "series", tolerance: float = 1e-6) -> Series:
        """The line, points or bars with these coordinates, in any order. Fails if there is none."""
        for series in self.series:
            if series.shows(x, y, tolerance):
                return series
        shown = "; ".join(f"x = {show(s.x)}, y = {show(s.y)}" for s in self.series[:4]) or "nothing"
        return fail(f"expected the {name} x = {show(x)}, y = {show(y)}\nThe plot shows {shown}")


def _sorted(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    order = np.lexsort((y, x))
    return np.array([x[order], y[order]])


def plots_of(function: Function, /, *args: Any, **kwargs: Any) -> list[Plot]:
    """Call a graded function, and return a `Plot` for each set of axes that it drew on.

    Args:
        function: The student's, not yet called.
        args: Its arguments.
        kwargs: Its keyword arguments.

    Example:
        left, right = plots_of(student.plot_both, errors)
    """
    drawn = replace(function, request=replace(function.request, task=DRAW))(*args, **kwargs)
    plots = []
    for axes in drawn:
        series = [
            Series(str(k), str(n), np.asarray(x, float), np.asarray(y, float))
            for k, n, x, y in axes["series"]
        ]
        fields: dict[str, Any] = {
            **{key: str(axes[key]) for key in ("title", "xlabel", "ylabel", "xscale", "yscale")},
            **{key: list(map(str, axes[key])) for key in ("xticks", "legend")},
        }
        plots.append(Plot(**fields, bars=dict(axes["bars"]), series=series))
    return plots


def plot_of(function: Function, /, *args: Any, **kwargs: Any) -> Plot:
    """Call a graded function, and return the one `Plot` that it drew. Fails for none, or several.

    Args:
        function: The student's, not yet called.
        args: Its arguments.
        kwargs: Its keyword arguments.

    Example:
        plot_of(student.plot_errors, [1, 3], [0.4, 0.2]).find([1, 3], [0.4, 0.2], "curve")
    """
    plots = plots_of(function, *args, **kwargs)
    if len(plots) != 1:
        fail(f"expected one plot, got {len(plots) or 'none'}")
    return plots[0]
