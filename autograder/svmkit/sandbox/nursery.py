"""The parent of all children. It holds the libraries, and never a solution or a submission.

Beside a loader it has one child at a time, so that children can take turns at one scratch folder.
"""

import contextlib
import functools
import gc
import importlib
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy.ma  # numpy imports these on first use, which would be in every child
import numpy.random  # noqa: F401

from svmkit.sandbox import wire, worker
from svmkit.sandbox.confine import Confinement

# Imported here when a submission first asks for them: once for a class, and not on its time.
# The standard ones need system libraries, which a child cannot read.
_PRELOADED = {
    "scipy": ["scipy.linalg", "scipy.special"],
    "scipy.optimize": ["scipy.optimize"],
    "scipy.spatial": ["scipy.spatial"],
    "scipy.stats": ["scipy.stats"],
    "pandas": ["pandas"],
    "matplotlib": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
    "pylab": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
    "tqdm": ["tqdm.auto"],
    **{
        name: [name]
        for name in ("asyncio", "decimal", "fractions", "sqlite3", "ssl", "statistics", "uuid")
    },
}


def main(mode: str, cache: str, fd: str) -> None:
    control = socket.socket(fileno=int(fd))
    confinement = None
    children: set[int] = set()
    try:
        try:
            confinement = Confinement(mode, Path(cache))
            confinement.prepare()
        except Exception as error:
            wire.send(control.fileno(), {"fault": f"{type(error).__name__}: {error}"})
            return
        wire.send(control.fileno(), {"scratch": str(confinement.scratch)})
        while True:
            request = wire.receive(control.recv)
            if "end" in request:
                children.remove(request["end"])
                reply = _end(request["end"])
                _empty(confinement.scratch)
            else:
                children.add(reply := _start(request, control, confinement))
            wire.send(control.fileno(), reply)
    except (EOFError, ConnectionError):
        pass  # the judge has finished, or was killed
    finally:
        for pid in children:
            _end(pid)
        if confinement:
            _empty(confinement.scratch)
            confinement.scratch.rmdir()
        os._exit(0)


def _start(request: dict[str, Any], control: socket.socket, confinement: Confinement) -> int:
    _, fds, _, _ = socket.recv_fds(control, 1, 1)
    if not fds:
        raise EOFError
    for prefix, modules in _PRELOADED.items():
        if any(f"{name}.".startswith(f"{prefix}.") for name in request["imports"]):
            for module in modules:
                _preload(module)
    gc.freeze()  # or each child's collector copies all these pages
    pid = os.fork()
    if pid == 0:
        try:
            gc.enable()
            control.close()
            os.dup2(1, 2)
            worker.serve(request["task"], fds[0], confinement)
        finally:
            os._exit(1)
    os.close(fds[0])
    return pid


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


@functools.cache
def _preload(name: str) -> None:
    if name in sys.stdlib_module_names:
        with contextlib.suppress(ImportError):  # this Python was built without it
            importlib.import_module(name)
        return
    module = importlib.import_module(name)
    if name == "matplotlib.pyplot":  # nobody will see the figures, so none is drawn
        for function in ("pause", "savefig", "tight_layout", "draw"):
            setattr(module, function, lambda *args, **kwargs: None)
        module.Figure.savefig = lambda *args, **kwargs: None
        vars(module)["show"] = lambda *args, **kwargs: module.close("all")


def _empty(folder: Path) -> None:
    """Remove what a child left, however deep and whatever its permissions."""
    if os.listdir(folder):
        subprocess.run(["chmod", "-R", "u+rwX", folder], check=True)
        subprocess.run(["find", folder, "-mindepth", "1", "-delete"], check=True)
