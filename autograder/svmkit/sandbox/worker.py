"""What a child of the nursery does: parse uploads, try its confinement, or run student code."""

import functools
import os
import random
import sys
import threading
from collections.abc import Callable
from importlib.machinery import PathFinder
from typing import Any

import numpy as np

from svmkit.model.plain import decode, encode
from svmkit.model.spec import Spec
from svmkit.sandbox import wire
from svmkit.sandbox.confine import Confinement, die_with_parent, limit_memory
from svmkit.sandbox.limits import LOADER_MEMORY, MAX_MEMORY, MAX_OPEN_FILES, MB
from svmkit.sandbox.probe import holes
from svmkit.submission.choose import load
from svmkit.submission.libraries import is_library
from svmkit.submission.program import Program
from svmkit.submission.runtime import Loaded, substitutes


def serve(task: str, fd: int, confinement: Confinement) -> None:
    """Say "ready", or why not, before anything of the student's is read. Then do `task`."""
    receive = functools.partial(wire.receive, open(fd, "rb", closefd=False).read)  # noqa: SIM115
    send = functools.partial(wire.send, fd)
    try:
        die_with_parent()
        limit_memory(LOADER_MEMORY if task == "load" else MAX_MEMORY)
        if task != "load":
            confinement.apply()
            for other in set(range(3, MAX_OPEN_FILES)) - {fd}:  # such as Landlock's rules
                os.closerange(other, other + 1)
    except Exception as error:
        send(f"{type(error).__name__}: {error}")
        return
    send("ready")
    if task == "load":
        while True:
            send(_load(receive()))
    elif task == "probe":
        send(holes(**receive()))
    else:
        _work(receive, send)


def _load(request: dict[str, Any]) -> dict[str, Any]:
    try:
        program = load(request["paths"], Spec.from_json(request["spec"]), request["provided"])
    except (MemoryError, RecursionError):
        return {}
    except Exception as error:
        return {"fault": f"{type(error).__name__}: {error}"}
    return program.to_json()


class _PermittedOnly(PathFinder):
    """Other packages cannot be read. They must seem absent, for libraries that try them."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        return super().find_spec(name, path, target) if is_library(name) or name[0] == "_" else None


def _work(receive: Callable[[], Any], send: Callable[[Any], None]) -> None:
    sys.meta_path[sys.meta_path.index(PathFinder)] = _PermittedOnly
    random.seed(0)
    np.random.seed(0)
    sys.setrecursionlimit(3_000)  # as in a notebook
    threading.stack_size(2 * MB)
    request = receive()
    functions, program = request["functions"], Program.from_json(request["program"])
    reference = request["reference"] and Program.from_json(request["reference"])
    student = Loaded(program, functions, substitutes(reference, functions))
    send("ready")
    while True:
        name, args = receive()
        outcome = vars(student.call(name, decode(args, trusted=True)))
        send(encode({key: item for key, item in outcome.items() if key == "value" or item}))
