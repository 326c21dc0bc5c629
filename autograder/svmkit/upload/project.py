"""The files of an upload as modules, each translated when it is first asked for."""

from dataclasses import replace
from pathlib import PurePosixPath

from svmkit.model.spec import Spec, top
from svmkit.upload.files import Cell
from svmkit.upload.libraries import IDLE, find_file, find_script, is_library
from svmkit.upload.program import ANYTHING
from svmkit.upload.python.magics import file_named
from svmkit.upload.python.translate import Context, Translated, translate

FIGURES = "figures.py"
EARLIER = " (as it was written earlier: {})"


class Project:
    def __init__(self, code: dict[str, list[Cell]], spec: Spec, has_figures: bool) -> None:
        self.code, self.spec, self._has_figures = code, spec, has_figures
        self.files = list(code)  # and those that %%writefile makes
        self._modules: dict[str, list[Translated]] = {}
        for file, cells in code.items():
            if any("writefile" in cell.text or "%%file" in cell.text for cell in cells):
                self.module(file)

    def module(self, file: str) -> list[Translated]:
        if file not in self._modules:
            functions, given = frozenset(self.spec.functions), frozenset(self.spec.given)
            context = Context(functions, given, self.draws(file))
            found: list[Translated] = []
            self._modules[file] = found
            for cell in (cell for cell in self.code[file] if cell.is_code):
                found += _placed(translate(cell.text, context), cell, len(found))
            for writing in (t for t in found if t.writes):
                self._write(writing, file)
        return self._modules[file]

    def _write(self, writing: Translated, file: str) -> None:
        """The last version has the file's name, and an earlier one is kept under another."""
        name = PurePosixPath(file_named(writing.writes))
        path = str(PurePosixPath(file).parent / (name.name if name.is_absolute() else name))
        appends = {"-a", "--append"} & set(writing.writes.split())
        before = self.module(path) if appends and path in self.files else []
        version = path + EARLIER.format(len(self._modules))
        self._modules[path] = self._modules[version] = before + writing.written
        self.files += [path] * (path not in self.files)
        writing.statement.writes = [path, version]

    def helpers(self, one: Translated, file: str) -> list[str]:
        """The files that a statement of `file` may import or run."""
        found = []
        for module in one.names.modules | one.names.modules_later:
            if not is_library(module, self.spec) and module.partition(".")[0] not in IDLE:
                parts = module.split(".")
                packages = [".".join(parts[: n + 1]) for n in range(len(parts))]
                found += [find_file(package, file, self.files) for package in packages]
            if module in one.names.scripts or (one.names.acts and module in one.names.modules):
                found.append(find_script(module, file, self.files))
        return sorted({*filter(None, found), *one.statement.writes})

    def reachable(self, file: str, with_figures: bool = True) -> list[str]:
        found = [file]
        for importer in found:
            for one in self.module(importer):
                new = [helper for helper in self.helpers(one, file) if helper not in found]
                found += [helper for helper in new if with_figures or not self.draws(helper)]
        return found

    def draws(self, file: str) -> bool:
        """Whether it is the handout's module of figures."""
        return self._has_figures and PurePosixPath(file).name == FIGURES

    def work(self, file: str, name: str, seen: frozenset[str] = frozenset()) -> Translated | None:
        """The student's last statement for `name`, here or in a helper, that is not a stub."""
        for one in reversed(self.module(file)):
            takes_all = ANYTHING in one.names.binds
            if top(name) not in one.names.binds and not takes_all:
                continue
            if one.statement.imports or takes_all:
                theirs = one.statement.imports.partition(":")[2] + name.removeprefix(top(name))
                theirs = name if takes_all else theirs
                others = set(self.helpers(one, file)) - seen - {file}
                found = [self.work(other, theirs, seen | {file}) for other in sorted(others)]
                if work := next(filter(None, found), None):
                    return work
            elif not one.statement.is_stub and self._looks_like_work(one, name, file):
                return one
        return None

    def _looks_like_work(self, one: Translated, name: str, file: str) -> bool:
        """An experiment's variable may have a function's name."""
        names = one.names
        if "." in name:
            return name not in names.unwritten and (
                one.statement.defines or name.split(".")[1] in one.statement.text
            )
        if one.statement.defines or name in self.spec.answers or "lambda" in one.statement.text:
            return True
        if names.is_constant or names.calls & set(self.spec.functions):
            return False
        own = {
            n for other in self.module(file) if other.statement.defines for n in other.names.binds
        }
        return not names.acts or bool(names.reads & own)


def _placed(cell_statements: list[Translated], cell: Cell, start: int) -> list[Translated]:
    """Copies that know where they stand."""
    is_cell = cell.kind == "code"
    is_rescued = is_cell and any(one.statement.error for one in cell_statements)
    return [
        Translated(
            replace(
                one.statement,
                place=cell.place + one.statement.place,
                cell=start if is_cell else -1,
                is_rescued=is_rescued,
            ),
            one.names,
            one.writes,
            _placed(one.written, replace(cell, kind="script"), 0) if one.written else [],
        )
        for one in cell_statements
    ]
