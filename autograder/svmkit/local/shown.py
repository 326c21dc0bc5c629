"""A verdict, as a notebook displays it."""

import base64
import html
import io
import logging
from dataclasses import dataclass

from svmkit.checks.figure import Draw


@dataclass
class Shown:
    """Text with a green or a red edge."""

    text: str
    passed_all: bool
    picture: bytes = b""  # a PNG file

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        edge = f"border-left: 4px solid {'#2a8a4a' if self.passed_all else '#c8452f'}"
        wrapping = "white-space: pre-wrap; word-break: normal; text-indent: 4ch hanging each-line"
        style = f"{edge}; padding: 0.3em 0.8em; font-size: 12.5px; {wrapping}"
        page = f'<pre style="{style}">{html.escape(self.text)}</pre>'
        if self.picture:
            source = f"data:image/png;base64,{base64.b64encode(self.picture).decode()}"
            page += f'<img src="{source}" alt="Your result, beside the expected one">'
        return page


def drawn(draw: Draw) -> bytes:
    """Nothing, if the student's result is too far from the expected form to be drawn."""
    try:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        figure, data = Figure((6, 2.8), dpi=90, layout="constrained"), io.BytesIO()
        draw(figure.subplots())
        FigureCanvasAgg(figure).print_png(data)
    except Exception as error:
        logging.getLogger(__name__).debug("no picture: %r", error)
        return b""
    return data.getvalue()
