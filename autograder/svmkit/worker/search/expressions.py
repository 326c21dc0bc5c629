"""Edits of an expression."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

from svmkit.worker.search.sites import (
    FUNCTION,
    INDEX,
    NUMBER,
    OTHER,
    TABLE,
    VECTOR,
    Edit,
    Site,
    Variables,
)

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.Pow],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE],
    ast.LtE: [ast.Lt, ast.GtE, ast.Gt, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE],
    ast.GtE: [ast.Gt, ast.LtE, ast.Lt, ast.Eq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Is: [ast.IsNot, ast.Eq],
    ast.IsNot: [ast.Is, ast.NotEq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_FAMILIES = (
    "sum mean, mean median, max min, max maximum, min minimum, maximum minimum, argmax argmin, "
    "max argmax, min argmin, ceil floor round, zeros ones, zeros_like ones_like, any all, "
    "geomspace linspace logspace, sqrt abs square, exp log, log log2 log10, log log1p, var std, "
    "append extend, shuffle permutation, sort argsort, hstack vstack concatenate column_stack, "
    "dot outer multiply, split array_split, eye ones, normal uniform, randn rand, keys values, "
    "repeat tile, solve lstsq, inv pinv, len sum, int float, tuple list, count index"
)
_RELATED = {"empty": ["zeros", "ones"]}  # not the other way: what `empty` holds is left to chance
for _family in map(str.split, _FAMILIES.split(", ")):
    for _name in _family:
        _RELATED.setdefault(_name, []).extend(other for other in _family if other != _name)

NUMPY = "__import__('numpy')"
_LIKELY = ["-_0", "_0 / 2", "2 * _0", "_0 ** 2", "1 - _0", f"{NUMPY}.sqrt(_0)"]
_OTHER = [
    *(f"{NUMPY}.{name}(_0)" for name in ("abs", "sum", "mean", "ravel", "exp", "log")),
    *(f"{NUMPY}.maximum(0, _0)", f"{NUMPY}.where(_0, 1, -1)"),
    *(f"{NUMPY}.flatnonzero(_0)", f"{NUMPY}.asarray(_0)", f"int({NUMPY}.ceil(_0))", "_0.T"),
    *(f"{NUMPY}.mean(_0, axis={axis})" for axis in (0, 1)),
    *("_0[:, None]", "_0[0]", "_0[1]", "_0[::-1]", "len(_0)", "range(len(_0))", "int(_0)"),
    *("sorted(_0)", "list(_0)", "1 / _0", "not _0"),
]
_OF_ARRAYS = (
    "_0[",
    "_0.",
    "len(_0)",
    "sum(",
    "mean(",
    "ravel(",
    "nonzero(",
    "sorted(",
    "list(",
    "array(",
)


def slips(site: Site, variables: Variables) -> Iterator[Edit]:
    """Another operator, constant or related function; or something dropped or swapped."""
    node = site.node
    if isinstance(node, ast.BinOp | ast.BoolOp):
        yield from (site.but(op=other()) for other in OPERATORS.get(type(node.op), []))
        parts = [node.left, node.right] if isinstance(node, ast.BinOp) else node.values
        for kept, dropped in zip(parts, parts[::-1], strict=True):
            yield site.put(kept, at=dropped)
        if isinstance(node.op, ast.Sub | ast.Div | ast.MatMult):
            yield site.but(left=parts[1], right=parts[0])
    elif isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            for other in OPERATORS[type(operator)]:
                yield site.but(ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])
    elif isinstance(node, ast.UnaryOp):
        yield site.put(node.operand)
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield site.but(value=not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (site.but(value=node.value + step) for step in (1, -1))
    elif isinstance(node, ast.Tuple | ast.List):
        yield from (site.but(elts=swapped) for swapped in _swaps(node.elts))
    elif isinstance(node, ast.Attribute):
        yield from (site.but(attr=other) for other in _RELATED.get(node.attr, []))
    elif isinstance(node, ast.Name) and site.field == "func":
        for name in _RELATED.get(node.id, []):
            is_builtin = name in ("max", "min", "sum", "len", "int", "float", "any", "all")
            yield site.put(site.spelled(name if is_builtin else f"{NUMPY}.{name}"))


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for at in range(min(len(items), 8) - 1):
        yield [*items[:at], items[at + 1], items[at], *items[at + 2 :]]


def rearranged(site: Site, variables: Variables) -> Iterator[Edit]:
    """Brackets moved, a call or an index dropped, other arguments, or a very different constant."""
    node = site.node
    if isinstance(node, ast.BinOp):
        yield from _rebracketed(site)
    elif isinstance(node, ast.Call):
        yield from _other_calls(site, variables)
    elif isinstance(node, ast.Subscript) or getattr(node, "attr", "") == "T":
        yield site.put(node.value)
        if isinstance(
            getattr(index := getattr(node, "slice", None), "operand", index), ast.Constant
        ):
            for name in variables.at(site.line, INDEX):
                yield site.but(index, slice=site.spelled(name))
    elif isinstance(node, ast.Name) and isinstance(site.parent, ast.Assign | ast.Tuple | ast.Call):
        if variables.is_a(node.id, VECTOR, TABLE, OTHER) and node.id in variables.first_set:
            yield site.put(site.spelled("_0.copy()", node))
    elif isinstance(node, ast.IfExp):
        yield from (site.but(body=node.orelse, orelse=node.body), site.put(node.body))
        yield site.put(node.orelse)
    elif isinstance(node, ast.Slice):
        for field in ("lower", "upper"):
            for step in ("_0 + 1", "_0 - 1") if getattr(node, field) else ():
                yield site.but(**{field: site.spelled(step, getattr(node, field))})
        yield from (site.but(lower=None), site.but(upper=None))
        yield site.but(lower=node.upper, upper=node.lower)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        value = node.value
        others = [0, 1, -1, -value, value / 2, value * 2, value * 10, value / 10, float(value)]
        for other in dict.fromkeys(map(repr, [*others, None])):
            yield site.put(site.spelled(other))
        for infinite in ("float('inf')", "-float('inf')"):
            yield site.put(site.spelled(infinite))
    elif isinstance(node, ast.Constant) and isinstance(node.value, str | None):
        yield from (site.but(value=other) for other in (0, False, True))


def _rebracketed(site: Site) -> Iterator[Edit]:
    node = site.node
    left, right = node.left, node.right

    def binary(one: Any, operator: ast.operator, other: Any) -> Any:
        return site.new(ast.BinOp, one, operator, other)

    if isinstance(left, ast.BinOp):
        yield site.put(binary(left.left, left.op, binary(left.right, node.op, right)))
        yield site.put(binary(binary(left.left, node.op, right), left.op, left.right))
        if isinstance(left.right, ast.BinOp):  # a - b * c + d, for a - b * (c + d)
            inner = left.right
            moved = binary(inner.left, inner.op, binary(inner.right, node.op, right))
            yield site.put(binary(left.left, left.op, moved))
    if isinstance(right, ast.BinOp):
        yield site.put(binary(binary(left, node.op, right.left), right.op, right.right))
        yield site.put(binary(right.left, right.op, binary(left, node.op, right.right)))
    for part in (left, right):  # f(a) + b, for f(a + b)
        if isinstance(part, ast.Call) and part.args:
            last = part.args[-1]
            inside = binary(last, node.op, right) if part is left else binary(left, node.op, last)
            yield site.put(site.new(ast.Call, part.func, [*part.args[:-1], inside], part.keywords))


def _other_calls(site: Site, variables: Variables) -> Iterator[Edit]:
    node = site.node
    arguments, keywords = node.args, node.keywords
    yield from (site.put(argument) for argument in arguments[:2])
    if isinstance(node.func, ast.Attribute):
        yield site.put(node.func.value)
    yield from (site.but(args=swapped) for swapped in _swaps(arguments))
    for at, argument in enumerate(arguments):
        yield site.but(argument, args=[*arguments[:at], *arguments[at + 1 :]])
    for keyword in keywords:
        yield site.but(keyword, keywords=[other for other in keywords if other is not keyword])
    if isinstance(node.func, ast.Attribute) and "axis" not in [k.arg for k in keywords]:
        for axis in ("0", "1"):
            yield site.but(keywords=[*keywords, site.new(ast.keyword, "axis", site.spelled(axis))])
    for name in variables.unused:
        yield site.but(args=[*arguments, site.spelled(name)])
    last = arguments[-1] if arguments else None
    if isinstance(last, ast.BinOp):  # f(a + b), for f(a) + b
        for field, part in (("left", last.left), ("right", last.right)):
            called = site.new(ast.Call, node.func, [*arguments[:-1], part], keywords)
            sides = {"left": last.left, "right": last.right, field: called}
            yield site.put(site.new(ast.BinOp, sides["left"], last.op, sides["right"]))
    if isinstance(last, ast.Call) and last.args:  # f(g(a)), for g(f(a))
        name = getattr(node.func, "id", "")
        outer = site.spelled(f"{NUMPY}.{name}imum") if name in ("max", "min") else node.func
        inside = site.new(ast.Call, outer, [*arguments[:-1], last.args[-1]], keywords)
        yield site.put(site.new(ast.Call, last.func, [*last.args[:-1], inside], last.keywords))


def other_functions(site: Site, variables: Variables) -> Iterator[Edit]:
    """Another function of the program's, or the one that is an argument."""
    name = getattr(site.node, "id", "")
    if site.field == "func" and (name in variables.others or name in variables.parameters):
        others = variables.at(site.line, FUNCTION) + variables.others
        yield from (site.put(site.spelled(other)) for other in others if other != name)


def other_variables(site: Site, variables: Variables) -> Iterator[Edit]:
    """Another variable in place of a value."""
    node, line = site.node, site.line
    if not _is_value(site, variables):
        return
    if isinstance(node, ast.Name):
        names = variables.like(node.id, line) + ["0", "1"] * variables.is_a(node.id, NUMBER)
    elif isinstance(getattr(node, "operand", node), ast.Constant):
        names = variables.at(line, NUMBER) if site.field != "slice" else []
    else:
        names = [name for name in variables.at(line) if name in variables.unused]
    holder = getattr(getattr(site.parent, "func", None), "value", None)  # not a.append(a)
    yield from (site.put(site.spelled(n)) for n in names if n != getattr(holder, "id", ""))


def nudges(site: Site, variables: Variables) -> Iterator[Edit]:
    """One more, or one less."""
    if _can_grow(site, variables) and variables.is_a(getattr(site.node, "id", ""), NUMBER, VECTOR):
        yield from (site.put(site.spelled(step, site.node)) for step in ("_0 + 1", "_0 - 1"))


def other_pairs(site: Site, variables: Variables) -> Iterator[Edit]:
    """Arguments often come in pairs, such as some data and its labels, and go wrong in pairs."""
    arguments, known = (
        site.node.args if isinstance(site.node, ast.Call) else [],
        variables.parameters,
    )
    for at, pair in enumerate(itertools.pairwise(arguments)):
        others = [list(map(site.spelled, names)) for names in itertools.pairwise(known)]
        if len(wholes := [one.value for one in pair if isinstance(one, ast.Subscript)]) == 2:
            pair = wholes[0], wholes[1]
            others.append(wholes)
        if all(isinstance(one, ast.Name) for one in pair):
            for index in map(site.spelled, variables.at(site.line, INDEX)):
                others.append([site.spelled("_0[_1]", one, index) for one in pair])
        for other in others:
            yield site.but(arguments[at], args=[*arguments[:at], *other, *arguments[at + 2 :]])


def _is_value(site: Site, variables: Variables) -> bool:
    """Not a function or a module, and no exponent, which an edit could make enormous."""
    if site.field == "func" or isinstance(site.node, ast.Slice | ast.Starred | ast.Lambda):
        return False
    if site.field == "right" and isinstance(site.parent.op, ast.Pow):
        return False
    root = site.node
    while isinstance(root, ast.Attribute):
        root = root.value
    is_dotted = isinstance(site.parent, ast.Attribute) or root is not site.node
    return not (is_dotted and isinstance(root, ast.Name) and root.id not in variables.first_set)


def _can_grow(site: Site, variables: Variables) -> bool:
    is_idle = isinstance(site.parent, ast.Expr) or isinstance(site.node, ast.Tuple | ast.Constant)
    return _is_value(site, variables) and not is_idle


def _is_whole(site: Site) -> bool:
    return isinstance(site.parent, ast.stmt | ast.Tuple | ast.Compare)


def _suits(template: str, site: Site, variables: Variables) -> bool:
    """Whether a variable's kind of value allows it."""
    name = getattr(site.node, "id", "")
    if any(part in template for part in _OF_ARRAYS):
        return variables.is_a(name, VECTOR, TABLE, OTHER)
    return variables.is_a(name, NUMBER, VECTOR, TABLE) or template == "not _0"


def likely_additions(site: Site, variables: Variables) -> Iterator[Edit]:
    """A variable that has been forgotten, a sign, a small factor or a root."""
    if not _can_grow(site, variables):
        return
    templates = [
        f"_0 {operator} {name}"
        for name in variables.at(site.line, NUMBER, VECTOR)
        for operator in "+*-/"
        if name in variables.unused
    ]
    if isinstance(site.node, ast.Name):
        rows = [n for n in variables.at(site.line, INDEX) if variables.is_a(n, VECTOR)]
        templates += [f"_0[{name}]" for name in rows]
    for template in (t for t in templates + _LIKELY if _suits(t, site, variables)):
        yield site.put(site.spelled(template, site.node))


def other_additions(site: Site, variables: Variables) -> Iterator[Edit]:
    """A call, a factor, or a term. The last only beside the whole of a value."""
    if not _can_grow(site, variables):
        return
    templates = list(_OTHER)
    for name in variables.at(site.line, NUMBER, VECTOR):
        if _is_whole(site) or not isinstance(site.node, ast.Name):
            operators = "*+/-" if _is_whole(site) else "*"
            templates += [f"_0 {operator} {name}" for operator in operators]
    if _is_whole(site):
        templates += [f"_0 / len({name})" for name in variables.at(site.line, VECTOR, TABLE)[:2]]
    for template in (t for t in templates if _suits(t, site, variables)):
        yield site.put(site.spelled(template, site.node))
