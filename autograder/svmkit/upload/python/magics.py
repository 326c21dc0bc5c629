"""IPython's magics. Its own transformer spells them as calls, and these few have a meaning here."""

import ast
import functools
import importlib
import importlib.util
import re
import sys
from typing import Any

from svmkit.model.spec import top

RUNS_BODY = ("time", "capture", "prun")
WRITES_BODY = ("writefile", "file")

_WITHOUT_PERCENT = re.compile(
    r"(pip3?|conda|cd|ls|cat|mkdir|run|time|timeit|pylab|matplotlib|load_ext) +[^=(\s].*\s*"
)
_OPTIONS = re.compile(r"^(\s*(-[nrpslT] *\w+|-[oqct]|--[\w-]+)(?=\s))*\s*")
_PYLAB = """
import numpy, matplotlib, numpy as np, matplotlib.pyplot as plt
from matplotlib import pylab, pyplot
"""
_PYLAB_NAMES = "from pylab import *\nfrom numpy import *"


@functools.cache
def transformer() -> Any:
    """IPython's, without the rest of IPython, which takes forty times as long to import."""
    name, spec = "IPython.core.inputtransformer2", importlib.util.find_spec("IPython")
    if spec is None or "IPython" in sys.modules:
        return importlib.import_module(name).TransformerManager()
    sys.modules["IPython"] = importlib.util.module_from_spec(spec)
    try:
        return importlib.import_module(name).TransformerManager()
    finally:
        for loaded in [module for module in sys.modules if top(module) == "IPython"]:
            del sys.modules[loaded]


def as_calls(source: str) -> str:
    """`source` with each magic as a call of `get_ipython()`, or as it is if that cannot be done."""
    try:
        return transformer().transform_cell(
            f"%{source}" if _WITHOUT_PERCENT.fullmatch(source) else source
        )
    except (SyntaxError, RuntimeError, ValueError, LookupError, AssertionError):
        return source


def magic_call(node: ast.AST | None) -> list[str]:
    """The name, the arguments and any body of the magic that `node` calls, or nothing."""
    if not isinstance(node, ast.Call):
        return []
    method = getattr(node.func, "attr", "")
    texts = [a.value for a in node.args if isinstance(a, ast.Constant) and type(a.value) is str]
    if method == "magic" and len(texts) == 1:  # as older versions of nbconvert wrote it
        name, _, arguments = texts[0].lstrip("%").partition(" ")
        return [name, arguments]
    return texts if (method, len(texts)) in (("run_line_magic", 2), ("run_cell_magic", 3)) else []


def file_named(arguments: str) -> str:
    """The first word that is no option."""
    words = ["".join(w) for w in re.findall(r"\"([^\"]*)\"|'([^']*)'|(\S+)", arguments)]
    return next((word for word in words if not word.startswith("-")), "").replace("\\", "/")


def _meaning(name: str, arguments: str) -> str | None:
    """A line magic in plain Python."""
    if name in ("time", "prun"):
        return _OPTIONS.sub("", arguments)
    if name == "run":
        return f"__run__({file_named(arguments)!r}, globals(), {'-i' in arguments.split()})"
    if name == "pylab":
        return _PYLAB if "--no-import-all" in arguments else _PYLAB + _PYLAB_NAMES
    return None


class LineMagics(ast.NodeTransformer):
    """Replaces the line magics that have a meaning with it. The others call an idle shell."""

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self._statements(node.value) or self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        statements = self._statements(node)
        if len(statements) == 1 and isinstance(statements[0], ast.Expr):
            return statements[0].value
        return self.generic_visit(node)

    def _statements(self, node: ast.expr) -> list[ast.stmt]:
        magic = magic_call(node)
        source = _meaning(*magic) if len(magic) == 2 else None
        try:
            tree = ast.parse(source or "")
        except (SyntaxError, ValueError):
            return []
        for inner in ast.walk(tree):
            ast.copy_location(inner, node)
        return tree.body
