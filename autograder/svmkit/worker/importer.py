"""What `import` does in student code: libraries that are allowed, and the student's own files."""

import builtins
import contextlib
import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from svmkit.model.spec import Spec
from svmkit.upload.libraries import IDLE, find_file, is_library
from svmkit.worker.errors import NotAllowed
from svmkit.worker.proxies import Idle


class Importer:
    """Python's own machinery does the importing. This finds the files, and has them run."""

    def __init__(
        self,
        files: list[str],
        spec: Spec,
        own_builtins: ModuleType,
        run: Callable[[str, ModuleType], None],
    ) -> None:
        self.home = ""  # the file whose neighbours are meant
        self.modules: dict[str, ModuleType] = {}  # the student's part of sys.modules
        self._files, self._spec, self._builtins, self._run = files, spec, own_builtins, run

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
            with contextlib.suppress(ValueError):
                sys.meta_path.remove(self)
            for name in self.modules:
                sys.modules.pop(name, None)
            sys.modules.update(hidden)

    def add(self, name: str, module: ModuleType) -> None:
        self._hide(name)
        sys.modules[name] = self.modules[name] = module

    def _hide(self, name: str) -> None:
        """Take away a module of this name that is not the student's."""
        if name in sys.modules and name not in self.modules:
            self._hidden[name] = sys.modules.pop(name)

    def __call__(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """The student's `__import__`."""
        if level and (globals or {}).get("__package__"):
            return builtins.__import__(name, globals, locals, fromlist, level)
        if not name:  # `from . import helpers`, outside any package
            return type("Folder", (), {own: self(own) for own in fromlist})
        package = name.partition(".")[0]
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
        if name in ("ipynb", "ipynb.fs", "ipynb.fs.full", "ipynb.fs.defs"):
            is_package = True
        if not (file or is_package):
            return None
        loader: Any = self
        return ModuleSpec(name, loader, origin=file, is_package=is_package)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.modules[module.__name__] = module
        if module.__spec__ and module.__spec__.origin:
            self._run(module.__spec__.origin, module)


def _with_submodules(package: ModuleType) -> ModuleType:
    """`import concurrent` gives `concurrent.futures` in a kernel, which has imported it before."""

    def submodule(name: str) -> ModuleType:
        if name.startswith("_") or not importlib.util.find_spec(f"{package.__name__}.{name}"):
            raise AttributeError(f"module {package.__name__!r} has no attribute {name!r}")
        return importlib.import_module(f"{package.__name__}.{name}")

    if package.__name__ in sys.stdlib_module_names and "__path__" in vars(package):
        vars(package).setdefault("__getattr__", submodule)
    return package
