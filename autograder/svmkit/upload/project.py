"""The files of an upload as modules, each translated when it is first asked for."""

from dataclasses import replace
from pathlib import PurePosixPath

from svmkit.model.spec import Spec, top
from svmkit.upload.behind import FileIndex
from svmkit.upload.files import Cell
from svmkit.upload.libraries import IDLE, find_file, find_script, is_library
from svmkit.upload.program import ANYTHING, Program, Statement
from svmkit.upload.python.magics import file_named
from svmkit.upload.python.translate import Handout, translate

EARLIER = " (as it was written earlier: {})"


class Project:
    """The modules of one upload, and the work that each holds."""

    def __init__(self, code: dict[str, list[Cell]], spec: Spec, handout: Handout) -> None:
        self.code, self.spec, self._handout = code, spec, handout
        self.files = list(code)  # and those that %%writefile makes
        self._modules: dict[str, list[Statement]] = {}
        for file, cells in code.items():
            if any("writefile" in cell.text or "%%file" in cell.text for cell in cells):
                self.module(file)

    def module(self, file: str) -> list[Statement]:
        """The statements of a file."""
        if file not in self._modules:
            found = self._modules[file] = []
            for number, cell in enumerate(self.code[file], 1):
                if cell.is_code:
                    found += self._placed(cell.text, cell.place, number * (cell.kind == "code"))
            for statement in found:
                if statement.writefile:
                    statement.writes = self._write(*statement.writefile, statement.place, file)
        return self._modules[file]

    def _placed(self, text: str, place: str, cell: int) -> list[Statement]:
        statements = translate(text, self._handout)
        return [replace(s, place=place + s.place, cell=cell) for s in statements]

    def _write(self, arguments: str, text: str, place: str, file: str) -> list[str]:
        """Carry out %%writefile. Returns the file's name, and a name for this version of it."""
        name = PurePosixPath(file_named(arguments))
        path = str(PurePosixPath(file).parent / (name.name if name.is_absolute() else name))
        appends = {"-a", "--append"} & set(arguments.split())
        before = self.module(path) if appends and path in self.files else []
        added = [s for s in self._placed(text, place, 0) if not s.writefile]
        version = path + EARLIER.format(len(self._modules))
        self._modules[path] = self._modules[version] = before + added
        if path not in self.files:
            self.files.append(path)
        return [path, version]

    def helpers(self, statement: Statement, file: str) -> list[str]:
        """The files that a statement of `file` may import or run."""
        found = list(statement.writes)
        for module in statement.names.modules | statement.names.modules_later:
            if not is_library(module, self.spec) and top(module) not in IDLE:
                parts = module.split(".")
                packages = [".".join(parts[: n + 1]) for n in range(len(parts))]
                found += [find_file(package, file, self.files) for package in packages]
            if module.endswith(".py") or not statement.is_simple:
                found.append(find_script(module, file, self.files))
        return sorted(set(found) - {""})

    def program(self, homes: dict[str, str]) -> Program:
        """The files in `homes`, which says where each graded name is, and those that they use."""
        program = Program(homes=homes)
        numbers: dict[int, int] = {}  # by identity: the versions of a written file share statements
        todo = [(home, home) for home in dict.fromkeys(homes.values())]
        for file, home in todo:
            if file in program.files:
                continue
            for statement in self.module(file):
                if id(statement) not in numbers:
                    numbers[id(statement)] = len(program.statements)
                    program.statements.append(statement)
                    statement.helpers = self.helpers(statement, home)
                    program.scripts |= self._scripts(statement, home)
                    todo += [(helper, home) for helper in statement.helpers]
            program.files[file] = [numbers[id(statement)] for statement in self.module(file)]
        graded = set(map(top, self.spec.functions))
        indexes = {home: FileIndex(program, home, graded) for home in set(homes.values())}
        program.behind = {name: indexes[home].behind(top(name)) for name, home in homes.items()}
        return program

    def _scripts(self, statement: Statement, home: str) -> dict[str, str]:
        """The uploaded scripts that a statement may open by itself, as for exec."""
        paths = statement.names.modules | statement.names.modules_later
        files = {path: find_script(path, home, self.code) for path in paths if path.endswith(".py")}
        return {
            path: self.code[file][0].text for path, file in files.items() if self.code.get(file)
        }

    def work(self, file: str, name: str, seen: frozenset[str] = frozenset()) -> Statement | None:
        """The student's last statement for `name`, here or in a helper, that is not a stub."""
        for statement in reversed(self.module(file)):
            names = statement.names
            takes_all = ANYTHING in names.binds
            may_be_changed = "." in name or name in self.spec.variables
            is_set = top(name) in names.binds or (may_be_changed and top(name) in names.changes)
            if not (is_set or takes_all):
                continue
            if statement.imports or takes_all:
                theirs = statement.imports.partition(":")[2] + name.removeprefix(top(name))
                for other in sorted(set(self.helpers(statement, file)) - seen - {file}):
                    if work := self.work(other, name if takes_all else theirs, seen | {file}):
                        return work
            if is_set and not statement.imports and self._looks_like_work(statement, name, file):
                return statement
        return None

    def _looks_like_work(self, statement: Statement, name: str, file: str) -> bool:
        """Whether it is neither a stub, nor an experiment's variable with a function's name."""
        names = statement.names
        if statement.is_stub or name in statement.stub_methods:
            return False
        if name in self.spec.variables:
            return not statement.is_given
        if top(name) in names.defines or name in self.spec.answers:
            return True
        if "." in name:
            return name.partition(".")[2] in statement.text
        if "lambda" in statement.text:
            return True
        if statement.is_literal or names.calls & set(self.spec.functions):
            return False
        own = {defined for other in self.module(file) for defined in other.names.defines}
        return statement.is_simple or bool(names.reads & own)
