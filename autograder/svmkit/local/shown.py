"""A verdict, as a notebook displays it."""

import html
from dataclasses import dataclass


@dataclass
class Shown:
    text: str
    passed_all: bool

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        edge = f"border-left: 4px solid {'#2a8a4a' if self.passed_all else '#c8452f'}"
        style = f"{edge}; padding: 0.3em 0.8em; white-space: pre-wrap"
        return f'<pre style="{style}">{html.escape(self.text)}</pre>'
