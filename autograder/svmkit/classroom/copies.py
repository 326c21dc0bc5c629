"""Recognise whole submissions that are the same but for names, comments and layout.

Students' code is hostile, so it is only split into tokens, and only up to a size.
"""

import ast
import builtins
import functools
import hashlib
import keyword
import re
from collections.abc import Iterable, Sequence

from svmkit.model.spec import Spec
from svmkit.views.code import MAX_SHOWN, STRING

MIN_TOKENS = 200  # of a student's own. Independent solutions that are shorter do coincide.

_TOKEN = re.compile(rf"(?P<text>[a-zA-Z]{{0,2}}(?:{STRING}))|#.*|(?P<code>\w+|\S)")
_FIXED = {*keyword.kwlist, *dir(builtins)}
_SOLUTION = re.compile(r"(?s)# BEGIN SOLUTION.*?(# END SOLUTION|\Z)|(?m:^[^\n]*# SOLUTION)")
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


@functools.lru_cache(256)
def _definition(text: str) -> tuple[str, tuple[str, ...]]:
    """The name that a statement defines, and its tokens after any signature, without strings."""
    tokens = [match["code"] for match in _TOKEN.finditer(text) if match["code"]]
    if tokens[1:2] == ["="]:
        return tokens[0], tuple(tokens[2:])
    start = next((at for at, token in enumerate(tokens[:-1]) if token in ("def", "class")), None)
    if start is None:
        return "", ()
    depth = 0
    for at, token in enumerate(tokens[start:], start):
        depth += _DEPTH.get(token, 0)
        if token == ":" and not depth:
            return tokens[start + 1], tuple(tokens[at + 1 :])
    return "", ()


def _definitions(texts: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The last of each name, but for stubs."""
    found = map(_definition, texts)
    return {name: body for name, body in found if name and "NotImplementedError" not in body}


class Fingerprints:
    def __init__(self, spec: Spec, solution: str) -> None:
        self.graded = list(
            dict.fromkeys(name.partition(".")[0] for q in spec.graded for name in q.functions)
        )
        nodes = ast.parse(solution).body  # the instructor's
        lines = solution.split("\n")
        texts = ["\n".join(lines[node.lineno - 1 : node.end_lineno]) for node in nodes]
        self.published = _definitions(texts)
        # What the handout gives, as a helper or round a solution, is nobody's own.
        self.given = {
            name: len(body) for name, body in (_definition(_SOLUTION.sub("", t)) for t in texts)
        }

    def __call__(self, statements: Sequence[str]) -> tuple[str, bool]:
        """A digest of the work, or "" if it is too short to tell; and whether it is published."""
        if sum(map(len, statements)) > MAX_SHOWN:
            return "", False
        theirs = _definitions(statements)
        started = [name for name in self.graded if name in theirs]
        shape, size = self._shape(theirs, started)
        if size < MIN_TOKENS:
            return "", False
        published, _ = self._shape(self.published, started)
        return hashlib.sha256(repr((started, shape)).encode()).hexdigest(), shape == published

    def _shape(
        self, bodies: dict[str, tuple[str, ...]], started: list[str]
    ) -> tuple[list[list[str | int]], int]:
        """These functions and their helpers, with each name as the order in which it appears."""
        todo, seen = list(started), set(self.graded)
        shapes, size = [], 0
        for name in todo:
            body = bodies.get(name, ())
            numbers: dict[str, int] = {}
            shape: list[str | int] = []
            for before, token in zip(("", *body), body, strict=False):
                if token in "(),":  # a formatter adds and removes these
                    continue
                is_fixed = before == "." or token in _FIXED or token in self.graded
                if is_fixed or not token.isidentifier():
                    shape.append(token)
                else:
                    shape.append(numbers.setdefault(token, len(numbers)))
                    if token in bodies and token not in seen and _is_helper(token, body):
                        seen.add(token)
                        todo.append(token)
            shapes.append(shape)
            size += max(len(body) - self.given.get(name, 0), 0)
        return shapes, size


def _is_helper(name: str, body: tuple[str, ...]) -> bool:
    """A name that is called, or a constant. Others, such as X, are experiments' variables too."""
    return (name, "(") in zip(body, body[1:], strict=False) or len(name) > 1 and name.isupper()
