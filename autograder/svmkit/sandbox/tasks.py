"""What a child of the fork server does: parse uploads, try its confinement, or be a worker."""

import functools
import os
from typing import Any

from svmkit.model import wire
from svmkit.model.spec import Spec
from svmkit.sandbox.confinement.modes import Confinement, die_with_parent
from svmkit.sandbox.confinement.probe import holes
from svmkit.upload.choose import read_program
from svmkit.worker import main as worker
from svmkit.worker.memory import SIZES_FD, Memory


def serve(request: dict[str, Any], fd: int, confinement: Confinement, layers: int) -> None:
    """Say "ready", or why not, before anything of the student's is read. Then do the task."""
    task = request["task"]
    receive = functools.partial(wire.receive, open(fd, "rb", closefd=False).read)  # noqa: SIM115
    send = functools.partial(wire.send, fd)
    try:
        die_with_parent()
        memory = Memory()
        memory.limit(request["memory"])
        if task != "parse":
            confinement.apply()
            os.closerange(3, fd)  # such as Landlock's rules
            os.closerange(fd + 1, SIZES_FD)
    except Exception as error:
        send(f"{type(error).__name__}: {error}")
        return
    send("ready")
    if task == "parse":
        while True:
            send(_parse(receive()))
    elif task == "probe":
        send(holes(**receive()))
    else:
        worker.serve(receive, send, layers, confinement.packages, memory)


def _parse(request: dict[str, Any]) -> dict[str, Any]:
    """A `Program`; nothing, if the upload is too much to read; or a fault of our own."""
    try:
        spec = Spec.from_json(request["spec"])
        return read_program(request["paths"], spec, request["provided"]).to_json()
    except (MemoryError, RecursionError):
        return {}
    except Exception as error:
        return {"fault": f"{type(error).__name__}: {error}"}
