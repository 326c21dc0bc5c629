"""The uploaded files as modules: which statements make a name, and which are experiments."""

import ast
import builtins
import os
import re
from collections.abc import Iterator
from functools import cached_property

from svmkit.model.spec import Spec
from svmkit.submission.libraries import is_library
from svmkit.submission.statements import DEFINITIONS, IMPORTS, Statement, executed, root, statements
from svmkit.submission.upload import Cell

_INPUT_OUTPUT = re.compile(r"input|open|\.?(read_\w+|load|loadtxt|genfromtxt|sleep|show|mount)")


class Module:
    def __init__(self, file: str, cells: list[Cell], project: "Project") -> None:
        self.file, self.project = file, project
        self.text = "\n".join(cell.text for cell in cells)
        self.statements = statements(cells)
        self.position = {statement: at for at, statement in enumerate(self.statements)}
        self.stars = [s for s in self.statements if "*" in s.binds]
        self._writers: dict[str, list[Statement]] = {}
        self._touching: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.binds | statement.modifies:
                self._touching.setdefault(name, []).append(statement)

    def writers(self, name: str) -> list[Statement]:
        """The statements that give `name` its value, in order."""
        if name not in self._writers:
            self._writers[name] = []  # modules can import each other in a circle
            self._writers[name] = self._choose_writers(name)
        return self._writers[name]

    def _choose_writers(self, name: str) -> list[Statement]:
        starred = [s for s in self.stars if (h := self.helper(s)) and h.writers(name)]
        found = sorted(self._touching.get(name, []) + starred, key=self.position.__getitem__)
        definitions = [s for s in found if name in s.defines or s in starred]
        if name in self.project.functions:
            found = definitions or found
        elif (definitions or hasattr(builtins, name)) and self._is_called(name):
            found = [s for s in found if s in definitions or name not in s.binds]
        if name in self.project.graded:
            own = [s for s in found if self.helper(s) or not isinstance(s.node, IMPORTS)] or found
            found = [s for s in own if self._work(s, name, set())] or own
        if any(name in s.binds and not (s.spare or s.is_block) for s in found):
            found = [s for s in found if not s.spare]
        return found

    def _is_called(self, name: str) -> bool:
        return bool(re.search(rf"(?<![\w.]){re.escape(name)}(\.\w+)*\(", self.text))

    def work(self, name: str) -> Statement | None:
        """The student's last statement for `name`, here or in a helper, that is not a stub."""
        found = [self._work(statement, name, set()) for statement in self.writers(name)]
        return next(filter(None, reversed(found)), None)

    def _work(self, statement: Statement, name: str, seen: set[Statement]) -> Statement | None:
        if not isinstance(statement.node, IMPORTS):
            return None if statement.is_stub else statement
        helper, theirs = self.helper(statement), statement.node.names[0].name
        theirs = name if theirs == "*" else theirs
        if helper is None or statement in seen:
            return None
        seen.add(statement)
        found = (helper._work(s, theirs, seen) for s in reversed(helper.writers(theirs)))
        return next(filter(None, found), None)

    def helper(self, statement: Statement) -> "Module | None":
        """The uploaded module that a `from ... import` takes its name from."""
        if not isinstance(statement.node, ast.ImportFrom):
            return None
        return self.project.find(statement.node.module or "", self.file)

    @cached_property
    def libraries(self) -> set[str]:
        return {
            name
            for s in self.statements
            if isinstance(s.node, IMPORTS)
            and is_library(getattr(s.node, "module", None) or s.node.names[0].name)
            for name in s.binds
        }


class Project:
    def __init__(self, code: dict[str, list[Cell]], spec: Spec) -> None:
        self.code = code
        self.functions, self.graded = set(spec.functions), set(spec.question_of)
        self._modules: dict[str, Module] = {}

    def module(self, file: str) -> Module:
        if file not in self._modules:
            self._modules[file] = Module(file, self.code[file], self)
        return self._modules[file]

    def find(self, name: str, importer: str) -> Module | None:
        """The uploaded module of this dotted name that is nearest to the file `importer`."""
        if not name or is_library(name):
            return None
        stem = "/" + name.replace(".", "/")
        files = [f for f in self.code if f"/{f}".endswith((f"{stem}.py", f"{stem}/__init__.py"))]

        def distance(file: str) -> tuple[int, int]:
            shared = os.path.commonprefix([file.split("/")[:-1], importer.split("/")[:-1]])
            return -len(shared), file.count("/")

        return self.module(min(files, key=distance)) if files else None

    def is_experiment(self, statement: Statement, module: Module, graded: set[str]) -> bool:
        """Whether running `statement` would call one of `graded`, read a file or wait."""
        if statement.node is None:
            return False
        todo, seen = list(_calls([statement.node], module)), set()
        while todo:
            callee = todo.pop()
            if callee.lstrip(".") in graded:
                return True
            if callee not in seen:
                seen.add(callee)
                bodies = list(self._bodies(callee))
                if not bodies and _INPUT_OUTPUT.fullmatch(callee):
                    return True
                todo += [name for body, home in bodies for name in _calls(body, home)]
        return False

    def _bodies(self, callee: str) -> Iterator[tuple[list[ast.stmt], Module]]:
        """What may run for a call of "name" or ".method", going by the name alone."""
        for module in list(self._modules.values()):
            for node in (s.node for s in module.statements if isinstance(s.node, DEFINITIONS)):
                is_called = node.name == callee.lstrip(".")
                if not isinstance(node, ast.ClassDef):
                    if is_called:
                        yield node.body, module
                    continue
                for method in node.body:
                    if isinstance(method, ast.FunctionDef) and (
                        f".{method.name}" == callee or (is_called and method.name == "__init__")
                    ):
                        yield method.body, module


def _calls(body: list[ast.stmt], module: Module) -> Iterator[str]:
    for node in (node for statement in body for node in executed(statement)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            yield node.func.id
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            method = f".{node.func.attr}"
            if root(node.func) not in module.libraries or _INPUT_OUTPUT.fullmatch(method):
                yield method
