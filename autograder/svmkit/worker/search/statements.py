"""Edits of a statement."""

import ast
from collections.abc import Iterator

from svmkit.worker.search.expressions import OPERATORS
from svmkit.worker.search.sites import Edit, Site, Variables, is_print

_LOOPS = (ast.For, ast.While)
_BLOCKS = (*_LOOPS, ast.If)


def slips(site: Site, variables: Variables) -> Iterator[Edit]:
    """Another operator, or the statement dropped."""
    node = site.node
    if isinstance(node, ast.AugAssign):
        yield from (site.but(op=other()) for other in OPERATORS.get(type(node.op), []))
        yield site.put(site.new(ast.Assign, [node.target], node.value))
    if isinstance(node, ast.If | ast.Break | ast.Continue | ast.Raise | ast.AugAssign):
        yield site.put()


def moved(site: Site, variables: Variables) -> Iterator[Edit]:
    """An indent or the order changed, or a statement dropped or of another kind."""
    node, block, at = site.node, site.siblings, site.index or 0
    outer, before = site.outer, block[at - 1] if at else None
    if outer and isinstance(outer.node, _BLOCKS) and outer.index is not None:
        without = site.put().changes
        if at == len(block) - 1:
            yield Edit(node, without + outer.put(outer.node, node).changes)
            around = outer.outer  # as when `else: return` belongs after the loop
            if around and isinstance(around.node, _LOOPS):
                yield Edit(node, without + around.put(around.node, node).changes)
        if isinstance(node, ast.Assign | ast.Expr):
            yield Edit(node, without + outer.put(node, outer.node).changes)
    if isinstance(before, _BLOCKS):
        yield Edit(node, [*site.put().changes, (before, "body", [*before.body, node])])
    if before is not None and not isinstance(node, ast.Return):
        yield Edit(
            node, [(site.parent, site.field, [*block[: at - 1], node, before, *block[at + 1 :]])]
        )
    loop = next((later for later in block[at + 1 :] if isinstance(later, _LOOPS)), None)
    if loop and isinstance(node, ast.Assign):
        yield Edit(node, [*site.put().changes, (loop, "body", [node, *loop.body])])
    yield from _of_another_kind(site)


def _of_another_kind(site: Site) -> Iterator[Edit]:
    node = site.node
    if isinstance(node, ast.Assign | ast.Expr | ast.Return | ast.Assert | ast.For):
        yield site.put()
    if isinstance(node, ast.If):
        yield site.put(*node.body)
    if isinstance(node, ast.Break):
        yield site.put(site.new(ast.Continue))
    if isinstance(node, ast.Continue | ast.Return):
        yield site.put(site.new(ast.Break))
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        yield site.put(site.new(ast.AugAssign, node.targets[0], ast.Add(), node.value))
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    if isinstance(target, ast.Tuple):
        yield Edit(target, [(target, "elts", target.elts[::-1])])
    if isinstance(node, ast.AugAssign) and isinstance(target, ast.Name):  # not in place
        value = site.new(ast.BinOp, site.spelled(target.id), node.op, node.value)
        yield site.put(site.new(ast.Assign, [target], value))
    if site.field == "body" and isinstance(site.parent, ast.If) and node is site.siblings[-1]:
        yield site.put(node, site.new(ast.Break))


def returns(site: Site, variables: Variables) -> Iterator[Edit]:
    """A `return` added, or one that gives something else."""
    node, names = site.node, variables.at(site.node.end_lineno or site.line)[::-1]
    values = [*names, "False", "True", *(f"len({name})" for name in variables.parameters)]
    if isinstance(node, ast.Expr):
        value = node.value.args[0] if is_print(node.value) and node.value.args else node.value  # type: ignore[attr-defined]
        yield site.put(site.new(ast.Return, value))
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Call):
        yield site.put(site.new(ast.Raise, node.value, None))
    if isinstance(node, ast.Return | ast.Break | ast.Pass):
        yield from (site.put(site.new(ast.Return, site.spelled(value))) for value in values)
    elif isinstance(site.parent, ast.FunctionDef) and node is site.siblings[-1]:
        values += [f"{one}, {other}" for one in names[:4] for other in names[:4] if one != other]
        for value in values:
            yield site.put(node, site.new(ast.Return, site.spelled(value)))


def copies(site: Site, variables: Variables) -> Iterator[Edit]:
    """A variable that the statement may change in place is copied first."""
    if not isinstance(site.node, ast.Assign | ast.AugAssign | ast.Expr):
        return
    changed = site.node.targets[0] if isinstance(site.node, ast.Assign) else site.node
    for name in dict.fromkeys(n.id for n in ast.walk(changed) if isinstance(n, ast.Name)):
        if name in variables.first_set and not isinstance(changed, ast.Name | ast.Tuple):
            copy = site.spelled(f"__import__('copy').deepcopy({name})")
            target = site.new(ast.Name, name, ast.Store())
            yield site.put(site.new(ast.Assign, [target], copy), site.node)


def forgotten(site: Site, variables: Variables) -> Iterator[Edit]:
    """A variable that is set before a loop and read in it is updated at the end of a block."""
    node, loop = site.node, site
    while loop and not isinstance(loop.parent, _LOOPS):
        loop = loop.outer  # type: ignore[assignment]
    if not loop or node is not site.siblings[-1]:
        return
    read = {inner.id for inner in ast.walk(loop.parent) if isinstance(inner, ast.Name)}
    for name in variables.set_once:
        if name in read and variables.first_set[name] < loop.parent.lineno:
            target = site.new(ast.Name, name, ast.Store())
            for other in [*variables.like(name, site.line), "1"]:
                for value in (other, f"{name} + {other}"):
                    yield site.put(node, site.new(ast.Assign, [target], site.spelled(value)))
