"""What `import` does in student code: libraries that are allowed, and the student's own files."""

import __future__

import ast
import builtins
import contextlib
import functools
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from svmkit.model.spec import Spec, top
from svmkit.upload.libraries import IDLE, PERMITTED, find_file, is_library
from svmkit.upload.program import ANYTHING, Program, Statement
from svmkit.upload.python.names import IMPORTS, names_in
from svmkit.worker.errors import NotAllowed
from svmkit.worker.proxies import Absent, Deferred, Graded, Idle

_NOTEBOOK_PACKAGES = ("ipynb", "ipynb.fs", "ipynb.fs.full", "ipynb.fs.defs")


class Importer:
    """The student's `__import__`. Python's own machinery imports, and this finds the files.

    `run_module` runs an uploaded file. The handout's modules are read from `folder`.
    """

    def __init__(
        self,
        program: Program,
        spec: Spec,
        folder: str,
        own_builtins: ModuleType,
        run_module: Callable[[str, ModuleType], None],
    ) -> None:
        self.home = ""  # the file whose neighbours are meant
        self.modules: dict[str, ModuleType] = {}  # the student's part of sys.modules
        self._uploaded, self._files = program.files, [*program.files, *spec.provided]
        self._spec, self._folder = spec, folder
        self._builtins, self._run_module = own_builtins, run_module
        self._bare = {name for statement in program.statements for name in statement.names.bare}
        self._depth = 0  # of top-level statements that are running

    @contextlib.contextmanager
    def active(self) -> Iterator[None]:
        """Several programs can share a process, so each takes its modules away again."""
        hidden = {name: sys.modules[name] for name in self.modules if name in sys.modules}
        self._hidden = hidden
        sys.modules.update(self.modules)
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)

    def execute(self, statement: Statement, code: CodeType, names: dict, may_wait: bool) -> None:
        """Run a top-level statement. With `may_wait`, a slow import waits until it is used."""
        if may_wait and self._can_wait(statement):
            _defer(code, min(statement.names.binds), names)
        else:
            self._run(code, names, statement.names.binds if statement.imports else ())

    def _run(self, code: CodeType, names: dict[str, Any], imported: Collection[str]) -> None:
        """If the code imports a library that is not allowed, only a later use of that fails."""
        self._depth += 1
        try:
            result = eval(code, names)
            if code.co_flags & inspect.CO_COROUTINE:  # a notebook may `await` at its top level
                importlib.import_module("asyncio").run(result)
        except NotAllowed as error:
            for name in {*imported} - {ANYTHING}:
                if name not in names or type(names[name]) is Graded:
                    names[name] = Absent(error, lambda: self._depth > 0)
            raise
        finally:
            self._depth -= 1

    def _can_wait(self, statement: Statement) -> bool:
        """A proxy serves for a module. For a name from one, it serves only to be called."""
        module, _, name = statement.imports.partition(":")
        binds = statement.names.binds
        if (
            not module
            or name == ANYTHING
            or (name and binds & {*self._bare, *self._spec.functions})
        ):
            return False
        if is_library(module, self._spec):
            return top(module) in PERMITTED - {"numpy"} and module not in sys.modules
        file = find_file(module, self.home, self._files)
        return file in self._spec.provided and file not in self._uploaded

    def import_own(self, modules: Collection[str]) -> None:
        """Import those of `modules` that were uploaded, so that no function waits for them."""
        for module in sorted(modules):
            is_own = find_file(module, self.home, self._uploaded) and module.isidentifier()
            if is_own and not is_library(module, self._spec):
                self(module)

    def add(self, name: str, module: ModuleType) -> None:
        """Make `module` one of the student's."""
        self._hide(name)
        sys.modules[name] = self.modules[name] = module

    def _hide(self, name: str) -> None:
        """Take away a module of this name that is not the student's."""
        if name in sys.modules and name not in self.modules:
            self._hidden[name] = sys.modules.pop(name)

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if level and (globals or {}).get("__package__"):
            return builtins.__import__(name, globals, locals, fromlist, level)
        if not name:  # `from . import helpers`, outside any package
            return type("Folder", (), {own: self(own) for own in fromlist})
        package = top(name)
        if package in IDLE:
            return Idle()
        if name == "builtins":
            return self._builtins
        if is_library(name, self._spec):
            return _with_submodules(builtins.__import__(name, globals, locals, fromlist))
        if package not in self.modules:
            if not self.find_spec(package):
                raise NotAllowed.library(package, self._spec)
            self._hide(package)
        return builtins.__import__(name, globals, locals, fromlist)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if is_library(name, self._spec):
            return None
        file = find_file(name, self.home, self._files)
        folder = f"/{name.replace('.', '/')}/".lower()
        is_package = any(folder in f"/{other}".lower() for other in self._files)
        if name in _NOTEBOOK_PACKAGES:
            is_package = True
        if not (file or is_package):
            return None
        loader: Any = self
        return ModuleSpec(name, loader, origin=file, is_package=is_package)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.modules[module.__name__] = module
        file = getattr(module.__spec__, "origin", None)
        if file and file in self._uploaded:
            self._run_module(file, module)
        elif file:
            self._run_provided(file, module)

    def _run_provided(self, file: str, module: ModuleType) -> None:
        """Run a module of the handout. It may import more than graded code may use."""
        path = Path(self._folder, file)
        vars(module).update(__file__=str(path), __builtins__=vars(self._builtins))
        flags = 0
        for node in ast.parse(path.read_bytes()).body:
            imported = names_in(node).binds if isinstance(node, IMPORTS) else ()
            code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            try:
                self._run(code, vars(module), imported)
            except NotAllowed:
                continue  # what needs that library is missing, and the rest works


def _defer(code: CodeType, name: str, names: dict[str, Any]) -> None:
    """Bind `name` to a proxy, whose first use runs the import in `code`."""
    earlier = names.get(name)  # `import scipy.linalg, scipy.stats` binds one name twice

    @functools.cache
    def make() -> Any:
        if type(earlier) is Deferred:
            earlier._real()
        made: dict[str, Any] = {}
        exec(code, names, made)
        if names.get(name) is deferred:
            names[name] = made[name]
        return made[name]

    names[name] = deferred = Deferred(make)


def _with_submodules(package: ModuleType) -> ModuleType:
    """`import concurrent` gives `concurrent.futures` in a kernel, which has imported it before."""

    def submodule(name: str) -> ModuleType:
        if name.startswith("_") or not importlib.util.find_spec(f"{package.__name__}.{name}"):
            raise AttributeError(f"module {package.__name__!r} has no attribute {name!r}")
        return importlib.import_module(f"{package.__name__}.{name}")

    if package.__name__ in sys.stdlib_module_names and "__path__" in vars(package):
        vars(package).setdefault("__getattr__", submodule)
    return package
