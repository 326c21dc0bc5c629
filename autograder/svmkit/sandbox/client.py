"""The judge's side of the nursery: start it, prove that it confines, and ask it for children."""

import contextlib
import functools
import importlib.util
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from svmkit.model.errors import GraderFault
from svmkit.model.storage import cache_folder
from svmkit.sandbox.limits import MAX_SCRATCH, MAX_SCRATCH_FILES, MB
from svmkit.sandbox.watch import Child
from svmkit.submission import wire
from svmkit.submission.launcher import Stopped

# Without the collector, imports are a tenth faster. Each child turns it on again.
_START = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[4:]; "
    "from svmkit.sandbox.nursery import main; main(*sys.argv[1:4])"
)
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
_WAYS_ON = (
    "Grade on Gradescope, or in Docker (see docs/instructors.md), "
    "or pass --no-sandbox for code that you trust."
)


def confining_modes() -> list[str]:
    """The modes of confine.py to try, best first."""
    if sys.platform != "linux":
        return []
    return ["landlock", "jail"] if os.geteuid() == 0 else ["landlock"]


class Sandbox:
    """Starts at once, so that the nursery loads while the judge does. Use it in a `with`."""

    def __init__(self, modes: Sequence[str]) -> None:
        if not modes or not hasattr(os, "fork"):
            raise GraderFault(f"Student code cannot be confined on this system. {_WAYS_ON}")
        self._modes, self.scratch = list(modes), ""
        self.lacked_room = False  # whether a worker has wanted to write, and could not be let
        self._loader: Child | None = None
        self._launch()

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *details: object) -> None:
        for control in self._nurseries:
            control.close()  # at which that nursery ends its children
        self._process.wait()

    @property
    def mode(self) -> str:
        return self._modes[0]

    def _launch(self) -> None:
        ours, theirs = socket.socketpair()
        self._nurseries = [ours]  # by their number of layers
        environment = {
            **dict.fromkeys(_ONE_THREAD, "1"),
            **{
                k: v
                for k, v in os.environ.items()
                if k.startswith(("LD_LIBRARY_", "OPENBLAS_CORE"))
            },
            "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
            "TMPDIR": tempfile.gettempdir(),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "MPLBACKEND": "Agg",
            "MPLCONFIGDIR": str(cache_folder() / "matplotlib"),
        }
        path = [str(Path(__file__).parents[2])]
        path += [p for p in sys.path if os.path.isabs(p) and p != os.getcwd()]
        arguments = [self.mode, str(cache_folder()), str(theirs.fileno()), *path]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-c", _START, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=environment,
                start_new_session=True,
            )

    def prove(self, secrets: Sequence[Path] = ()) -> None:
        """Settle on the first mode in which a probe can reach nothing, `secrets` included."""
        reasons = []
        while not self.scratch:
            try:
                self.scratch = self._start(secrets)
            except (GraderFault, Stopped) as fault:
                reasons.append(f"{self.mode}: {fault}")
                self.__exit__()
                if len(self._modes) == 1:
                    raise GraderFault(
                        f"Student code cannot be confined here ({'; '.join(reasons)}). {_WAYS_ON}"
                    ) from fault
                del self._modes[0]
                self._launch()

    def _start(self, secrets: Sequence[Path]) -> str:
        greeting = _hear(self._nurseries[0])
        if "fault" in greeting:
            raise GraderFault(greeting["fault"])
        if self.mode == "none":
            return greeting["scratch"]
        with tempfile.TemporaryDirectory() as folder, self.child("probe") as probe:
            os.chmod(folder, 0o777)
            paths = [*map(str, secrets), __file__]
            paths += [s.origin for s in [importlib.util.find_spec("sklearn")] if s and s.origin]
            if found := probe.ask({"secrets": paths, "folder": folder}, seconds=10):
                raise GraderFault(f"it could {', '.join(found)}")
        return greeting["scratch"]

    def loader(self) -> Child:
        """The child that parses uploads. It runs none of their code, so one serves many."""
        if self._loader and not self._loader.is_clean(room=20 * MB):
            self._loader.close()
            self._loader = None
        self._loader = self._loader or self.child("load")
        return self._loader

    def worker(self, layers: int) -> Child:
        """A new worker, with this many of libraries.LAYERS. The last one must have been closed."""
        while len(self._nurseries) <= layers:
            self._nurseries.append(_fork(self._nurseries[-1], "nursery")[1])
            _hear(self._nurseries[-1])
        return self.child("work", layers)

    def child(self, task: str, layers: int = 0) -> Child:
        nursery = self._nurseries[layers]
        pid, line = _fork(nursery, task)
        child = Child(pid, line, self.scratch, functools.partial(_end, nursery), self._on_writing)
        child.await_ready()
        return child

    def _on_writing(self) -> None:
        disk = os.statvfs(self.scratch)
        has_files = disk.f_favail >= MAX_SCRATCH_FILES or not disk.f_files
        if self.mode == "user" or disk.f_bavail * disk.f_frsize < MAX_SCRATCH or not has_files:
            self.lacked_room = True


def _fork(nursery: socket.socket, task: str) -> tuple[int, socket.socket]:
    ours, theirs = socket.socketpair()
    with theirs, contextlib.suppress(ConnectionError):  # then _hear reports it
        nursery.sendall(wire.pack({"task": task}))
        socket.send_fds(nursery, [b"."], [theirs.fileno()])
    return _hear(nursery), ours


def _end(nursery: socket.socket, pid: int) -> int:
    with contextlib.suppress(ConnectionError):
        nursery.sendall(wire.pack({"end": pid}))
    return _hear(nursery)


def _hear(nursery: socket.socket) -> Any:
    try:
        return wire.receive(nursery.recv)
    except (EOFError, ConnectionError):
        raise GraderFault("the process that starts workers has ended") from None
