"""What a child of the forkserver does: parse uploads, try its confinement, or run student code."""

import functools
import os
from typing import Any

from svmkit.model import wire
from svmkit.model.limits import LOADER_MEMORY, MAX_MEMORY, MAX_OPEN_FILES
from svmkit.model.spec import Spec
from svmkit.sandbox.confinement.modes import Confinement, die_with_parent, limit_memory
from svmkit.sandbox.confinement.probe import holes
from svmkit.upload.choose import load
from svmkit.worker import environment
from svmkit.worker.search.server import Searching


def serve(task: str, fd: int, confinement: Confinement, layers: int) -> None:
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
        environment.serve(receive, send, layers, Searching, confinement.packages)


def _load(request: dict[str, Any]) -> dict[str, Any]:
    try:
        program = load(request["paths"], Spec.from_json(request["spec"]), request["provided"])
    except (MemoryError, RecursionError):
        return {}
    except Exception as error:
        return {"fault": f"{type(error).__name__}: {error}"}
    return program.to_json()
