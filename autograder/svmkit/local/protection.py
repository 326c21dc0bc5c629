"""Keep a check in the notebook's own process from changing a student's files.

A fence refuses what Python reports. Where a function could write unreported, it is not called here.
"""

import contextlib
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import psutil

from svmkit.local import kernel
from svmkit.worker.fence import Fence

# With these, code can write after its call has returned, or from compiled code.
UNSEEN_WRITERS = {"_thread", "concurrent", "joblib", "multiprocessing", "sqlite3", "threading"}

_FONTS = (".ttf", ".ttc", ".otf")

_fences: list[Fence] = []  # the one that is up, if any


@dataclass
class _KernelsOwn:
    """What the kernel had before any cell of the student's was run."""

    files: set[str]
    threads: set[threading.Thread]


def note_kernels_own() -> _KernelsOwn:
    """Call this in the first cell. It is kept in `sys`, since that cell imports svmkit anew."""
    if not hasattr(sys, "svmkit_kernels_own"):
        others = set(threading.enumerate()) - {threading.main_thread()}
        vars(sys)["svmkit_kernels_own"] = _KernelsOwn(_open_for_writing(), others)
    return vars(sys)["svmkit_kernels_own"]


def has_open_files() -> bool:
    """Whether the student has a file open for writing, such as a log."""
    return bool(_open_for_writing() - note_kernels_own().files)


def _open_for_writing() -> set[str]:
    """Only Linux tells how a file was opened. Elsewhere all count, but for matplotlib's fonts."""
    history = str(kernel.shell().history_manager.hist_file) if kernel.shell() else "\0"
    return {
        file.path
        for file in psutil.Process().open_files()
        if getattr(file, "mode", "") != "r"
        and not (file.path.startswith(history) or file.path.lower().endswith(_FONTS))
    }


@contextlib.contextmanager
def fenced(fence: Fence) -> Iterator[None]:
    """Within this, `fence` applies, but not to imports or to the kernel's own threads."""
    note_kernels_own()
    _fences.append(fence)
    try:
        yield
    finally:
        _fences.pop()


def _on_event(event: str, details: tuple) -> None:
    if _fences and Fence.concerns(event) and not _is_exempt():
        _fences[-1](event, details)


def _is_exempt() -> bool:
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_name != "_find_and_load":  # a library may keep a cache
        frame = frame.f_back
    return bool(frame) or threading.current_thread() in note_kernels_own().threads


sys.addaudithook(_on_event)
