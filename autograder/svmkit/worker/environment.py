"""Make a worker's process a place where all that the rules allow works, and works the same."""

import contextlib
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

from svmkit.upload.libraries import LAST_LAYER, LAYERS, PERMITTED, SUPPORT, layer_of
from svmkit.worker.proxies import Idle
from svmkit.worker.server import Server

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


def serve(
    receive: Callable[[], Any],
    send: Callable[[Any], None],
    layers: int,
    kind: type[Server],
    packages: set[str],
) -> None:
    """Be a worker, in the current folder, which is the only one that it may write to.

    `packages` are the assignment's own libraries, with those that they need.
    """

    def ask_for_libraries(needed: int) -> None:
        send({"layers": needed})
        os._exit(0)

    libraries: list[str] = []
    finder = _finder(layers, libraries, PERMITTED | SUPPORT | packages, ask_for_libraries)
    sys.meta_path[sys.meta_path.index(PathFinder)] = finder
    random.seed(0)
    np.random.seed(0)
    sys.setrecursionlimit(3_000)  # as in a notebook
    sys.argv = ["notebook"]
    threading.stack_size(2 * 2**20)
    vars(os).update(cpu_count=lambda: CORES, process_cpu_count=lambda: CORES)
    vars(os).update(sched_getaffinity=lambda pid: set(range(CORES)))
    folder = _Folder()
    sys.addaudithook(folder.on_event)
    server = kind(lambda message: send({**message, "wrote": True} if folder.wrote else message))
    while True:
        request = receive()
        if request[0] == "load":
            program, spec = request[1]["program"], request[1]["spec"]
            libraries[:] = spec["libraries"]
            folder.furnish([*program["folders"], *spec["folders"]], program["scripts"])
        server.answer(request)
        folder.go_back()


def _finder(
    layers: int, libraries: list[str], packages: set[str], ask_for_libraries: Callable[[int], None]
) -> Any:
    class PermittedOnly(PathFinder):
        """Other packages cannot be read. They must seem absent, for libraries that try them."""

        @classmethod
        def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
            if layer_of(name, libraries) > layers:
                ask_for_libraries(layer_of(name, libraries))
            package = name.partition(".")[0]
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


class _Folder:
    """Stands for the folder of the student's notebook, whose subfolders the grader cannot know."""

    def __init__(self) -> None:
        self.path, self.wrote = os.getcwd(), False

    def furnish(self, folders: list[str], files: dict[str, str]) -> None:
        """Only a full disk counts here as a wish to write."""
        try:
            for folder in folders:
                os.makedirs(folder, exist_ok=True)
            for path, text in files.items():
                if not os.path.isabs(path) and ".." not in path:
                    Path(path).write_text(text, "utf-8")
        except OSError as error:
            if error.errno == errno.ENOSPC:
                return
        self.wrote = False

    def go_back(self) -> None:
        with contextlib.suppress(OSError):
            os.chdir(self.path)

    def on_event(self, event: str, details: tuple) -> None:
        is_writing = event == "os.mkdir" or (event == "open" and details[2] & _WRITING)
        if is_writing and not isinstance(details[0], int):
            path = os.path.abspath(os.fsdecode(details[0]))
            if path.startswith(self.path + os.sep):
                self.wrote = True
                if event == "open":
                    with contextlib.suppress(OSError):
                        os.makedirs(os.path.dirname(path), exist_ok=True)
