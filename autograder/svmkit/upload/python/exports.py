"""Put back the magics that Colab, Databricks and jupytext comment out in a notebook's script.

Every line stays where it is. nbconvert needs nothing here: it writes magics as Python.
"""

import itertools
import re

from svmkit.upload.python.magics import RUNS_BODY, WRITES_BODY, file_named

_COLAB = "# Commented out IPython magic to ensure Python compatibility."
_COLAB_MAGIC = re.compile(r"# (\s*(?:[\w, ]+= *)?%\s?\w.*)")
_DATABRICKS = "# Databricks notebook source"
_JUPYTEXT = re.compile(r"(?m)^# +jupyte(?:r|xt):$|^# %%(?: |$)")
_JUPYTEXT_MAGIC = re.compile(r"(\s*)# ((?:[\w, ]+= *)?%%?[a-z].*)")
_MARKER = re.compile(r"# (%%|\+|-)( |$)")
_CELL_MAGIC = re.compile(r"%%(\w+) *(.*)")


def with_magics(text: str) -> str:
    """A script, with the magics that an export has commented out."""
    if text.startswith(_DATABRICKS):
        return "\n".join(_from_databricks(text.split("\n")))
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


def _from_databricks(lines: list[str]) -> list[str]:
    """A cell that begins with a magic has `# MAGIC` before each of its lines."""
    found = []
    for is_magic, group in itertools.groupby(lines, lambda line: line.startswith("# MAGIC")):
        commented = list(group)
        cell = [re.sub("^# MAGIC ?", "", line) for line in commented]
        first = next((at for at, line in enumerate(cell) if line.strip()), 0)
        name, _, rest = cell[first].strip().partition(" ")
        if not is_magic or name in ("%md", "%md-sandbox", "%sql", "%sh", "%r", "%scala", "%fs"):
            found += commented
        elif name == "%run":  # which shares its variables, and may have its path on the next line
            found += [f"%run -i {' '.join([rest, *cell[first + 1 :]]).strip()}"]
            found += [""] * (len(cell) - 1)
        elif name in ("%python", "%py"):
            found += [*cell[:first], rest, *cell[first + 1 :]]
        else:
            found += cell[:first] + (_as_python(cell[first:]) if name[:2] == "%%" else cell[first:])
    return found


def _from_jupytext(lines: list[str]) -> list[str]:
    is_code, is_fenced, has_header = True, False, "# ---" in lines[:3]
    for at, line in enumerate(lines):
        if marker := _MARKER.match(line):
            is_code = not re.search(r"\[(markdown|md|raw)\]|language=", line)
            is_fenced = marker[1] != "-"
        elif is_code and (magic := _JUPYTEXT_MAGIC.fullmatch(line)):
            if not (cell_magic := _CELL_MAGIC.match(magic[2])):
                lines[at] = magic[1] + magic[2]
            elif _is_no_title(cell_magic[1], cell_magic[2], has_header):
                end = _end_of_cell(lines, at + 1, is_fenced)
                lines[at:end] = _as_python([magic[2], *lines[at + 1 : end]])
    return lines


def _is_no_title(name: str, arguments: str, has_header: bool) -> bool:
    """Whether `# %%name` changes what its cell means. Anything else stays a comment."""
    if name in WRITES_BODY:
        return "." in file_named(arguments)
    return name == "timeit" and has_header  # without one, the student has commented it out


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
