"""Keep the statements that a graded name needs, and no others."""

import __future__

import ast
import base64
import marshal
import types
import warnings
from dataclasses import dataclass, field

from svmkit.submission.libraries import is_library
from svmkit.submission.parse import syntax_message
from svmkit.submission.program import Plan, Program, Step
from svmkit.submission.project import Module, Project
from svmkit.submission.reach import Names, names_in
from svmkit.submission.statements import DEFINITIONS, IMPORTS, Statement

_EXPERIMENT = "It comes from an experiment or a file, and the grader runs no experiments."


@dataclass
class _Facts:
    """A compiled statement, and what it asks for."""

    step: Step
    names: Names = field(default_factory=Names)
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)
    is_deferred: bool = False  # it holds a function, which reads its globals later


class Slicer:
    def __init__(self, project: Project, program: Program) -> None:
        self.project, self.program = project, program
        self._facts: dict[tuple[Statement, bool], _Facts] = {}
        self._numbers: dict[int, int] = {}

    def plan(self, module: Module, name: str) -> Plan:
        # A concept answer may be worked out with the graded functions.
        graded = self.project.functions if name in self.project.functions else set()
        kept: dict[Statement, tuple[Module, _Facts]] = {}
        whole: set[Module] = set()  # imported as `import helpers`
        attributes: set[str] = set()
        asked: set[tuple[Module, str, int | None]] = set()
        todo: list[tuple[Module, str, int | None]] = [(module, name, None)]
        while todo:
            asked.add(need := todo.pop())
            home, wanted, before = need
            for statement in home.writers(wanted) or _library_stars(home):
                if before is not None and home.position[statement] >= before:
                    continue
                if statement in home.stars and (helper := home.helper(statement)):
                    todo += {(helper, wanted, None)} - asked
                if statement in kept:
                    continue
                facts = self._compiled(statement, home, graded)
                kept[statement] = home, facts
                at = None if facts.is_deferred else home.position[statement]
                needs = {(home, n, at) for n in facts.names.globals - statement.temporary}
                for node in facts.imports:
                    needs |= self._import(node, home, whole)
                attributes |= facts.names.attributes
                todo += (needs | {(m, a, None) for m in whole for a in attributes}) - asked
        order = sorted(kept, key=lambda s: (kept[s][0].file, kept[s][0].position[s]))
        uses = {wanted for _, wanted, _ in asked} & self.project.functions - {name}
        return Plan(module.file, [self._number(kept[s][1].step) for s in order], sorted(uses))

    def _number(self, step: Step) -> int:
        if id(step) not in self._numbers:
            self._numbers[id(step)] = len(self.program.steps)
            self.program.steps.append(step)
        return self._numbers[id(step)]

    def _import(
        self, node: ast.Import | ast.ImportFrom, home: Module, whole: set[Module]
    ) -> set[tuple[Module, str, int | None]]:
        """Note what an import statement loads, and return the names that it takes from helpers."""
        source = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            dotted = f"{source}.{alias.name}".strip(".")
            if is_library(dotted):
                self.program.imports = sorted({*self.program.imports, dotted})
            elif module := self._register(dotted, home):
                whole.add(module)
        helper = self._register(source, home)
        return {(helper, alias.name, None) for alias in node.names} if helper else set()

    def _register(self, dotted: str, home: Module) -> Module | None:
        module = self.project.find(dotted, home.file)
        if module:
            self.program.modules[dotted] = module.file
            while dotted := dotted.rpartition(".")[0]:
                self.program.modules.setdefault(dotted, "")
        return module

    def _compiled(self, statement: Statement, home: Module, graded: set[str]) -> _Facts:
        key = statement, self.project.is_experiment(statement, home, graded)
        if key not in self._facts:
            self._facts[key] = self._compile(statement, home, is_experiment=key[1])
        return self._facts[key]

    def _compile(self, statement: Statement, home: Module, is_experiment: bool) -> _Facts:
        piece, node = statement.piece, statement.node
        names = self.project.graded if statement in home.stars else statement.binds
        binds = {name for name in names if statement in home.writers(name)}
        binds |= statement.binds & {"*"}
        defines = node is None or isinstance(node, DEFINITIONS + IMPORTS)
        step = Step(home.file, piece.place, piece.line, piece.text, sorted(binds), defines)
        if node is None or is_experiment:
            step.reason = piece.error or _EXPERIMENT
            return _Facts(step)
        try:
            code = _code(node, piece.place)
        except (SyntaxError, RecursionError) as error:
            line = getattr(error, "lineno", None) or piece.line
            text = piece.text.split("\n")[line - piece.line]
            step.reason = syntax_message(piece.place, line, text, str(error.args[0]))
            return _Facts(step)
        step.code = base64.b64encode(marshal.dumps(code)).decode()
        facts = _Facts(step, names_in(code))
        facts.is_deferred = any(isinstance(c, types.CodeType) for c in code.co_consts)
        if facts.names.imports:
            facts.imports = [inner for inner in ast.walk(node) if isinstance(inner, IMPORTS)]
        return facts


def _library_stars(module: Module) -> list[Statement]:
    return [statement for statement in module.stars if not module.helper(statement)]


def _code(node: ast.stmt, place: str) -> types.CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        flags = __future__.annotations.compiler_flag  # annotations then need nothing to be loaded
        return compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
