"""The parent of all workers. It holds the libraries, and never a solution or a submission.

There is one worker at a time, so that workers can take turns at one scratch folder. For each of
libraries.LAYERS there is another fork server, a child of the one before, started when it is needed.
"""

import decimal  # noqa: F401  # for fractions and statistics; it may need a system library
import gc
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path
from typing import Any, NoReturn

import numpy.ma  # numpy imports these on first use, which would be in every child
import numpy.random  # noqa: F401

from svmkit.model import wire
from svmkit.sandbox import tasks
from svmkit.sandbox.confinement.modes import Confinement
from svmkit.upload.libraries import LAST_LAYER, with_requirements
from svmkit.worker.environment import import_layer


def main(mode: str, cache: str, fd: str) -> None:
    """Serve the judge on the socket `fd`, until it closes that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that the judge can tell it from an exception
    _serve_anew(socket.socket(fileno=int(fd)), mode, Path(cache), 0, set())


def _serve_anew(
    control: socket.socket, mode: str, cache: Path, layers: int, packages: set[str]
) -> None:
    """Serve with a confinement, and a scratch folder, of this fork server's own."""
    try:
        confinement = Confinement(mode, cache, packages)
    except Exception as error:
        _give_up(control, error)
    try:
        _serve(control, confinement, layers)
    finally:
        _empty(confinement.scratch)
        confinement.scratch.rmdir()
        os._exit(0)


def _give_up(control: socket.socket, error: Exception) -> NoReturn:
    wire.send(control.fileno(), {"fault": f"{type(error).__name__}: {error}"})
    os._exit(0)


def _serve(control: socket.socket, confinement: Confinement, layers: int) -> None:
    children: dict[int, str] = {}
    try:
        wire.send(control.fileno(), {"scratch": str(confinement.scratch)})
        while True:
            request = wire.receive(control.recv)
            if "end" in request:
                reply = _end(request["end"], children.pop(request["end"]))
                _empty(confinement.scratch)
            else:
                reply = _start(request, control, confinement, layers)
                children[reply] = request["task"]
            wire.send(control.fileno(), reply)
    except (EOFError, ConnectionError):
        pass  # the judge has finished, or was killed
    finally:
        for pid, task in children.items():
            _end(pid, task)


def _start(
    request: dict[str, Any], control: socket.socket, confinement: Confinement, layers: int
) -> int:
    _, fds, _, _ = socket.recv_fds(control, 1, 1)
    if not fds:
        raise EOFError
    gc.freeze()  # or each child's collector copies all these pages
    pid = os.fork()
    if pid == 0:
        try:
            control.close()
            if request["task"] == "forkserver":
                _add_layer(request, socket.socket(fileno=fds[0]), confinement, layers + 1)
            else:
                gc.enable()
                os.dup2(1, 2)
                tasks.serve(request, fds[0], confinement, layers)
        finally:
            os._exit(1)
    os.close(fds[0])
    return pid


def _add_layer(
    request: dict[str, Any], control: socket.socket, confinement: Confinement, layers: int
) -> None:
    try:
        import_layer(layers, request["libraries"], request["imports"])
    except Exception as error:
        _give_up(control, error)
    if layers == LAST_LAYER:  # whose workers may read more
        packages = with_requirements(request["libraries"])
        _serve_anew(control, confinement.mode, confinement.cache, layers, packages)
    _serve(control, confinement, layers)


def _end(pid: int, task: str) -> int:
    if task != "forkserver":  # which ends by itself, once it has ended its own workers
        os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _empty(folder: Path) -> None:
    """Remove what a worker left, however deep and whatever its permissions."""
    try:
        for path in folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    except (OSError, RecursionError):
        subprocess.run(["chmod", "-R", "u+rwX", folder], check=True)
        subprocess.run(["find", folder, "-mindepth", "1", "-delete"], check=True)
