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
from dataclasses import dataclass

from svmkit.model.spec import Spec
from svmkit.views.code import MAX_SHOWN, STRING

MIN_TOKENS = 200  # of a student's own. Independent solutions that are shorter do coincide.

_TOKEN = re.compile(rf"[a-zA-Z]{{0,2}}(?:{STRING})|#.*|(\w+|\S)")
_SOLUTION = re.compile(r"(?s)# BEGIN SOLUTION.*?(# END SOLUTION|\Z)|(?m:^[^\n]*# SOLUTION)")
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


@dataclass(frozen=True)
class _Definition:
    name: str
    size: int  # in tokens
    shape: str  # its tokens, with each of its own names as the order in which that appears
    helpers: list[str]  # the names that it may take from the top level
    is_stub: bool


def _body(text: str) -> tuple[str, list[str]]:
    """The name that a statement defines, and its tokens after any signature, without strings."""
    tokens = list(filter(None, _TOKEN.findall(text)))
    if tokens[1:2] == ["="]:
        return tokens[0], tokens[2:]
    start = next((at for at, token in enumerate(tokens[:-1]) if token in ("def", "class")), None)
    if start is not None:
        depth = 0
        for at, token in enumerate(tokens[start:], start):
            depth += _DEPTH.get(token, 0)
            if token == ":" and not depth:
                return tokens[start + 1], tokens[at + 1 :]
    return "", []


@functools.lru_cache(256)  # much of a submission is the handout's
def _definition(text: str, fixed: frozenset[str]) -> _Definition:
    name, body = _body(text)
    numbers: dict[str, str] = {}
    shape, helpers = [], []
    for before, token, after in zip(["", *body], body, [*body[1:], ""], strict=False):
        if token.isidentifier() and before != "." and token not in fixed:
            shape.append(numbers.setdefault(token, f"${len(numbers)}"))
            # Other names, such as X, are those of an experiment's variables too.
            if after == "(" or len(token) > 1 and token.isupper():
                helpers.append(token)
        elif token not in "(),":  # a formatter adds and removes these
            shape.append(token)
    return _Definition(name, len(body), " ".join(shape), helpers, "NotImplementedError" in body)


class Fingerprints:
    def __init__(self, spec: Spec, solution: str) -> None:
        functions = [name for question in spec.graded for name in question.functions]
        self.graded = list(dict.fromkeys(name.partition(".")[0] for name in functions))
        self.fixed = frozenset([*keyword.kwlist, *dir(builtins), *self.graded]) - {"_"}
        lines, nodes = solution.split("\n"), ast.parse(solution).body  # the instructor's
        texts = ["\n".join(lines[node.lineno - 1 : node.end_lineno]) for node in nodes]
        self.published = self._definitions(texts)
        # What the handout gives, as a helper or round a solution, is nobody's own.
        bodies = (_body(_SOLUTION.sub("", text)) for text in texts)
        self.given = {name: len(body) for name, body in bodies}

    def __call__(self, statements: Sequence[str]) -> tuple[str, bool]:
        """A digest of the work, or "" if it is too short to tell; and whether it is published."""
        if sum(map(len, statements)) > MAX_SHOWN:
            return "", False
        theirs = self._definitions(statements)
        started = [name for name in self.graded if name in theirs]
        work = _with_helpers(started, theirs)
        if sum(max(its.size - self.given.get(its.name, 0), 0) for its in work) < MIN_TOKENS:
            return "", False
        shapes = [its.shape for its in work]
        is_published = shapes == [its.shape for its in _with_helpers(started, self.published)]
        return hashlib.sha256(repr((started, shapes)).encode()).hexdigest(), is_published

    def _definitions(self, texts: Iterable[str]) -> dict[str, _Definition]:
        """The last of each name, but for stubs."""
        found = (_definition(text, self.fixed) for text in texts)
        return {its.name: its for its in found if its.name and not its.is_stub}


def _with_helpers(names: list[str], definitions: dict[str, _Definition]) -> list[_Definition]:
    found, seen = [definitions[name] for name in names if name in definitions], set(names)
    for definition in found:  # which grows
        for helper in definition.helpers:
            if helper in definitions and helper not in seen:
                seen.add(helper)
                found.append(definitions[helper])
    return found
