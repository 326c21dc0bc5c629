"""Mutate each reference solution, and grade the mutants. Usage: mutants.py [ASSIGNMENT]

A mutant that keeps full marks must be listed in equivalent.toml, with the reason why it is correct.
"""

import ast
import copy
import functools
import sys
from pathlib import Path

import tomli

from svmkit.course.folders import assignment_folders
from svmkit.grading.judge import judge
from svmkit.grading.parallel import spread
from svmkit.grading.prepare import open_key
from svmkit.submission.here import Here

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.Is: [ast.IsNot],
}
PAIRS = "sum:mean max:min maximum:minimum argmax:argmin ceil:floor zeros:ones geomspace:linspace"
PAIRS += " sqrt:abs exp:abs var:std train_idx:val_idx X_train:X_test y_train:y_test g_w:w g_b:b"
NAMES = {a: b for pair in PAIRS.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}


def changes(node):
    """What `node` could be replaced with."""

    def but(**fields):
        return type(node)(**{**dict(ast.iter_fields(node)), **fields})

    if isinstance(node, ast.BinOp):
        yield from (but(op=op()) for op in OPERATORS.get(type(node.op), []))
        yield from (node.left, node.right)
    elif isinstance(node, ast.Compare):
        for at, op in enumerate(node.ops):
            for other in OPERATORS.get(type(op), []):
                yield but(ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (ast.Constant(node.value + 1), ast.Constant(node.value - 1))
    elif isinstance(node, ast.Name) and node.id in NAMES and isinstance(node.ctx, ast.Load):
        yield but(id=NAMES[node.id])
    elif isinstance(node, ast.Attribute) and node.attr in NAMES:
        yield but(attr=NAMES[node.attr])
    elif isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Load) and len(node.elts) > 1:
        yield but(elts=node.elts[::-1])
    elif isinstance(node, ast.If | ast.Break | ast.Raise | ast.AugAssign):
        yield ast.Pass()


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(key):
    """(the function, its changed line, the whole source)."""
    tree = ast.parse(key.reference_text)
    before = ast.unparse(tree).split("\n")
    for function in (n for n in tree.body if getattr(n, "name", "") in key.spec.functions):
        for node in (node for statement in function.body for node in ast.walk(statement)):
            for change in changes(node):
                copies = {}
                mutant = copy.deepcopy(tree, copies)
                source = ast.unparse(Replace(copies[id(node)], change).visit(mutant))
                if source.split("\n") == before:  # as when (n, n) is reversed
                    continue
                old, new = next(
                    p for p in zip(before, source.split("\n"), strict=False) if p[0] != p[1]
                )
                line = f"no {old.strip()}" if new.strip() == "pass" else new.strip()
                yield function.name, line, source


def grader(folder):
    key = open_key(folder)

    def survives(mutant):
        program, question = key.load(mutant[2]), key.spec.question_of[mutant[0]]
        result = judge(key, program, Here, [question])
        return result.score == result.points

    return survives


def main(name=None):
    equivalent = tomli.loads(Path(__file__).with_name("equivalent.toml").read_text())
    unexplained = 0
    for folder in assignment_folders(name):
        results = list(spread(functools.partial(grader, folder), mutants(open_key(folder))))
        survivors = sorted({f"{m[0]}: {m[1]}" for m, survives in results if survives})
        new = [line for line in survivors if line not in equivalent.get(folder.name, {})]
        print(
            f"{folder.name}: {len(results)} mutants, {len(survivors)} survive, {len(new)} unexplained"
        )
        print(*(f"  {line}\n" for line in new), sep="", end="")
        unexplained += len(new)
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    main(*sys.argv[1:])
