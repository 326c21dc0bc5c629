"""Edits of a call of a library. The candidates come from its signature, and the names in scope."""

import ast
import difflib
import functools
import inspect
import itertools
import re
from collections.abc import Iterator
from typing import Any

from svmkit.worker.search.sites import Edit, Site, Variables


def likely_keywords(site: Site, variables: Variables) -> Iterator[Edit]:
    """Brackets added; an unused parameter passed on; a setting as the program has it elsewhere."""
    node = site.node
    if site.field != "func" and not isinstance(site.parent, ast.Attribute):
        is_a_method = isinstance(node, ast.Attribute) and _looked_up(node, variables) is None
        if isinstance(_looked_up(node, variables), type) or (is_a_method):
            yield site.put(site.spelled("_0()", node))
    if not isinstance(node, ast.Call):
        return
    unused = [name for name in variables.unused if name in variables.parameters]
    free = _free_parameters(node, variables)
    for parameter in [*free, *(keyword.arg for keyword in node.keywords if keyword.arg)]:
        for value in _settings(tuple(variables.texts), parameter):
            yield from _with_keyword(site, parameter, value)
    for name in unused if free else ():
        for parameter in sorted(free, key=lambda own: -_likeness(own, name, variables))[:3]:
            yield from _with_keyword(site, parameter, name)
            for flag in (own for own, default in free.items() if default is False):
                if _likeness(parameter, name, variables) > 1:  # a seed may need a shuffle
                    flagged = [*node.keywords, site.new(ast.keyword, flag, site.spelled("True"))]
                    yield site.but(
                        keywords=[*flagged, site.new(ast.keyword, parameter, site.spelled(name))]
                    )


def other_keywords(site: Site, variables: Variables) -> Iterator[Edit]:
    """Any switch turned, any variable for a parameter that is None, or a keyword's name changed."""
    if not isinstance(node := site.node, ast.Call):
        return
    free = _free_parameters(node, variables)
    for parameter, default in free.items():
        if isinstance(default, bool):
            yield from _with_keyword(site, parameter, str(not default))
    for keyword in node.keywords:
        for parameter in difflib.get_close_matches(keyword.arg or "", free, 2, 0.5):
            yield Edit(keyword, [(keyword, "arg", parameter)])
    for one, other in itertools.combinations(range(min(len(node.args), 5)), 2):
        if other > one + 1:  # neighbours are swapped by expressions.rearranged
            swapped = list(node.args)
            swapped[one], swapped[other] = swapped[other], swapped[one]
            yield site.but(args=swapped)
    for first, second in itertools.combinations(node.keywords[:4], 2):
        yield Edit(first, [(first, "value", second.value), (second, "value", first.value)])


def any_keywords(site: Site, variables: Variables) -> Iterator[Edit]:
    """Any of the function's own parameters, for any that the call leaves at None."""
    free = _free_parameters(site.node, variables) if isinstance(site.node, ast.Call) else {}
    for parameter in (parameter for parameter, default in free.items() if default is None):
        for name in variables.parameters:
            yield from _with_keyword(site, parameter, name)


def _with_keyword(site: Site, parameter: str, value: str) -> Iterator[Edit]:
    """The call with this keyword argument, unless it has just that already."""
    keywords = site.node.keywords
    old = next((keyword for keyword in keywords if keyword.arg == parameter), None)
    if old is None or ast.unparse(old.value) != value:
        new = site.new(ast.keyword, parameter, site.spelled(value))
        yield site.but(
            old, keywords=[*(keyword for keyword in keywords if keyword is not old), new]
        )


def _looked_up(node: Any, variables: Variables) -> Any:
    """What a dotted global name stands for, or None. No code of the student's is run for it."""
    if isinstance(node, ast.Attribute):
        return inspect.getattr_static(_looked_up(node.value, variables), node.attr, None)
    is_global = isinstance(node, ast.Name) and node.id not in variables.first_set
    return variables.scope.get(node.id) if is_global else None


def _free_parameters(call: ast.Call, variables: Variables) -> dict[str, Any]:
    """The callee's parameters that the call leaves at their defaults, with those."""
    callee = _looked_up(call.func, variables)
    try:
        parameters = (
            list(inspect.signature(callee).parameters.values()) if callee is not None else []
        )
    except (TypeError, ValueError):
        return {}
    by_position = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD][
        : len(call.args)
    ]
    given = {*by_position, *(keyword.arg for keyword in call.keywords)}
    return {
        p.name: p.default for p in parameters if p.default is not p.empty and p.name not in given
    }


def _likeness(parameter: str, name: str, variables: Variables) -> float:
    """Above 1 if the program or the checks pass that name under that keyword anywhere."""
    is_seen = any(f"{parameter}={name}" in text for text in variables.texts)
    return is_seen + difflib.SequenceMatcher(None, parameter.lower(), name.lower()).ratio() + 0.01


@functools.lru_cache(256)
def _settings(texts: tuple[str, ...], parameter: str) -> list[str]:
    """The texts and truth values that are passed under this keyword anywhere in `texts`."""
    pattern = re.compile(rf"""\b{re.escape(parameter)} ?= ?(True|False|"\w+"|'\w+')""")
    found = (value.replace('"', "'") for text in texts for value in pattern.findall(text))
    return list(dict.fromkeys(found))[:3]
