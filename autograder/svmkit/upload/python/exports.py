"""Put back the magics that Colab and jupytext comment out when they save a notebook as a script.

Every line stays where it is. nbconvert needs nothing here: it writes magics as Python.
"""

import re

from svmkit.upload.python.magics import RUNS_BODY

_COLAB = "# Commented out IPython magic to ensure Python compatibility."
_COLAB_MAGIC = re.compile(r"# (\s*(?:[\w, ]+= *)?%\s?\w.*)")
_JUPYTEXT = re.compile(r"(?m)^# +jupyte(?:r|xt):$|^# %%(?: |$)")
_JUPYTEXT_MAGIC = re.compile(r"(\s*)# ((?:[\w, ]+= *)?%%?[a-z].*)")
_MARKER = re.compile(r"# (%%|\+|-)( |$)")
_CELL_MAGIC = re.compile(r"%%(\w+) *(.*)")


def with_magics(text: str) -> str:
    if _COLAB in text:
        return "\n".join(_from_colab(text.split("\n")))
    if _JUPYTEXT.search(text):
        return "\n".join(_from_jupytext(text.split("\n")))
    return text


def _from_colab(lines: list[str]) -> list[str]:
    """A cell with a cell magic is commented out whole, and any other only in its line magics."""
    is_marked = False
    for at, line in enumerate(lines):
        if line == _COLAB:
            is_marked, end = True, at + 1
            while end < len(lines) and lines[end].startswith("#") and lines[end] != _COLAB:
                end += 1
            cell = [commented[2:] for commented in lines[at + 1 : end]]
            if starts := [n for n, inner in enumerate(cell) if _CELL_MAGIC.match(inner)]:
                lines[at + 1 + starts[0] : end] = _as_python(cell[starts[0] :])
        elif line.startswith('"""'):  # a text cell, so the marked cell has ended
            is_marked = False
        elif is_marked and (magic := _COLAB_MAGIC.fullmatch(line)):
            lines[at] = magic[1]
    return lines


def _from_jupytext(lines: list[str]) -> list[str]:
    is_code, is_fenced = True, False
    for at, line in enumerate(lines):
        if marker := _MARKER.match(line):
            is_code = not re.search(r"\[(markdown|md|raw)\]|language=", line)
            is_fenced = marker[1] != "-"
        elif is_code and (magic := _JUPYTEXT_MAGIC.fullmatch(line)):
            lines[at] = magic[1] + magic[2]
            if _CELL_MAGIC.match(lines[at]):
                end = _end_of_cell(lines, at + 1, is_fenced)
                lines[at:end] = _as_python(lines[at:end])
    return lines


def _end_of_cell(lines: list[str], start: int, is_fenced: bool) -> int:
    """A cell ends at a marker or, in the light format, at the margin after an empty line."""
    for at in range(start, len(lines)):
        is_new_block = not lines[at - 1].strip() and lines[at][:1].strip()
        if _MARKER.match(lines[at]) or (is_new_block and not is_fenced):
            return at
    return len(lines)


def _as_python(cell: list[str]) -> list[str]:
    """A cell that begins with a cell magic, in as many lines of Python."""
    name, _, arguments = cell[0][2:].partition(" ")
    if name in RUNS_BODY:
        return ["", *cell[1:]]
    call = f"get_ipython().run_cell_magic({name!r}, {arguments!r}, {chr(10).join(cell[1:])!r})"
    return [call, *[""] * (len(cell) - 1)]
