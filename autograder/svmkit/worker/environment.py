"""Make a worker's process a place where all that the rules allow works, and works the same."""

import errno
import importlib
import os
import random
import sys
import threading
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from svmkit.model.limits import MB
from svmkit.model.spec import top
from svmkit.upload.libraries import LAST_LAYER, LAYERS, PERMITTED, SUPPORT, layer_of
from svmkit.worker.proxies import Idle

CORES = 2  # that student code is told of, so that a pool has the same size everywhere

_WRITING = os.O_WRONLY | os.O_RDWR


def import_layer(number: int, libraries: list[str], imports: list[str]) -> None:
    """Import one of libraries.LAYERS, or after them the assignment's own, before confinement."""
    if number == LAST_LAYER:
        os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # so that n_jobs=-1 asks for no process
        for name in libraries:
            importlib.import_module(name)
    own = [name for name in imports if layer_of(name, libraries) == LAST_LAYER]
    for name in own if number == LAST_LAYER else LAYERS[number - 1].split():
        try:
            importlib.import_module(name)
        except ImportError:  # this Python was built without it, or a student has not installed it
            continue
        if name == "multiprocessing":
            _threads_for_processes()
        if name == "tqdm":
            _bars_without_a_screen()
        if name == "pandas" and "tqdm" in sys.modules:
            sys.modules["tqdm"].tqdm.pandas()
    if number == LAST_LAYER and "threadpoolctl" in sys.modules:
        _remember_thread_pools(sys.modules["threadpoolctl"].ThreadpoolController)


def _remember_thread_pools(controller: Any) -> None:
    """scikit-learn has them looked up in /proc/self/maps, which a worker cannot read."""
    found = controller().lib_controllers
    controller._load_libraries = lambda self: self.lib_controllers.extend(found)


def _bars_without_a_screen() -> None:
    import tqdm

    class Bar(tqdm.tqdm):
        container = Idle()

        def __init__(self, *args: Any, display: bool = True, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs)

    def bar_range(*args: int, **kwargs: Any) -> Bar:
        return Bar(range(*args), **kwargs)

    tqdm.tqdm.monitor_interval = 0  # no thread
    tqdm.tqdm.set_lock(threading.RLock())
    names = dict.fromkeys(("tqdm_notebook", "tqdm_gui", "tqdm_tk", "tqdm_rich"), Bar)
    ranges = dict.fromkeys(("tnrange", "tgrange", "ttkrange", "trrange"), bar_range)
    vars(tqdm).update(names, **ranges)
    for kind in ("notebook", "gui", "tk", "rich"):
        module = sys.modules[f"tqdm.{kind}"] = vars(tqdm)[kind] = ModuleType(f"tqdm.{kind}")
        vars(module).update(names, **ranges, tqdm=Bar, trange=bar_range)


def prepare(
    layers: int, libraries: list[str], packages: set[str], ask: Callable[[int], None]
) -> None:
    """Set up a worker that has this many layers of libraries, and may `ask` for more.

    `packages` are the assignment's own `libraries`, with those that they need.
    """
    finder = _finder(layers, libraries, PERMITTED | SUPPORT | packages, ask)
    sys.meta_path[sys.meta_path.index(PathFinder)] = finder
    random.seed(0)
    np.random.seed(0)
    sys.setrecursionlimit(3_000)  # as in a notebook
    sys.argv = ["notebook"]
    threading.stack_size(2 * MB)
    vars(os).update(cpu_count=lambda: CORES, process_cpu_count=lambda: CORES)
    vars(os).update(sched_getaffinity=lambda pid: set(range(CORES)))


def _finder(
    layers: int, libraries: list[str], packages: set[str], ask_for_libraries: Callable[[int], None]
) -> Any:
    class PermittedOnly(PathFinder):
        """Other packages cannot be read. They must seem absent, for libraries that try them."""

        @classmethod
        def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
            if layer_of(name, libraries) > layers:
                ask_for_libraries(layer_of(name, libraries))
            package = top(name)
            is_ours = package in packages or package in sys.stdlib_module_names or name[0] == "_"
            return super().find_spec(name, path, target) if is_ours else None

    return PermittedOnly


def _threads_for_processes() -> None:
    """A pool of threads takes its locks from multiprocessing, which keeps them in files."""
    from multiprocessing import context, process

    def refuse(self: Any) -> None:
        raise PermissionError(errno.EPERM, "graded code cannot start processes")

    for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore", "Condition", "Event"):
        setattr(context.BaseContext, name, staticmethod(getattr(threading, name)))
        sys.modules["multiprocessing"].__dict__[name] = getattr(threading, name)
    process.BaseProcess.start = refuse  # type: ignore[method-assign]


class Folder:
    """The current folder, which stands for that of the student's notebook.

    `wrote` says whether student code has tried to write in it.
    """

    def __init__(self) -> None:
        self.path, self.wrote = os.getcwd(), False
        sys.addaudithook(self._on_event)

    def add(self, scripts: dict[str, str]) -> None:
        """Write the uploaded scripts that the code opens by name, as for exec."""
        try:
            for path, text in scripts.items():
                if not os.path.isabs(path) and ".." not in path:
                    Path(path).write_text(text, "utf-8")
        except OSError as error:
            self.wrote = error.errno == errno.ENOSPC  # which the judge must hear of
        else:
            self.wrote = False

    def _on_event(self, event: str, details: tuple) -> None:
        """A file may be written in a subfolder that only the student's own machine has."""
        is_writing = event == "os.mkdir" or (event == "open" and details[2] & _WRITING)
        if is_writing and not isinstance(details[0], int):
            path = os.path.abspath(os.fsdecode(details[0]))
            if path.startswith(self.path + os.sep):
                self.wrote = True
                if event == "open":
                    os.makedirs(os.path.dirname(path), exist_ok=True)
