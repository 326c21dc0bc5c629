"""Start the fork server, prove that it confines, and ask it for children."""

import functools
import importlib.util
import logging
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from svmkit.model import wire
from svmkit.model.errors import GraderFault, WorkerLost
from svmkit.model.limits import (
    MAX_MEMORY,
    MAX_SCRATCH,
    MAX_SCRATCH_FILES,
    MB,
    PARSER_MEMORY,
    worker_memory,
)
from svmkit.model.spec import Spec
from svmkit.model.storage import cache_folder
from svmkit.sandbox.child import Child
from svmkit.sandbox.launcher import WORKER_VARIABLES
from svmkit.upload.libraries import LAST_LAYER, first_layers

# Without the collector, imports are a tenth faster. Each child turns it on again.
_START = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[4:]; "
    "from svmkit.sandbox.forkserver import main; main(*sys.argv[1:4])"
)
_ENDED = "the process that starts workers has ended"
_WAYS_ON = (
    "Grade as root (as in Docker), on Linux 5.13 or later, or on Gradescope; "
    "or pass --no-sandbox for code that you trust."
)

log = logging.getLogger(__name__)


def confining_modes() -> list[str]:
    """The modes of confinement/modes.py to try, best first."""
    if sys.platform != "linux" or not hasattr(os, "fork"):
        return []
    return ["landlock", "jail"] if os.geteuid() == 0 else ["landlock"]


def modes_here(no_sandbox: bool) -> list[str]:
    """The modes that a command may use. There are none where grading needs a container."""
    return ["none"] if no_sandbox and hasattr(os, "fork") else confining_modes()


class _ForkServer:
    """The connection to one fork server."""

    def __init__(self, control: socket.socket) -> None:
        self.control, self.scratch = control, ""

    def await_ready(self) -> None:
        greeting = self._hear()
        if "fault" in greeting:
            raise GraderFault(greeting["fault"])
        self.scratch = greeting["scratch"]

    def fork(self, request: dict[str, Any]) -> tuple[int, socket.socket]:
        """Have it start a child. Returns that one's ID, and a connection to it."""
        ours, theirs = socket.socketpair()
        with theirs:
            return self._ask(request, theirs), ours

    def end(self, pid: int) -> int:
        """Have it kill a child. Returns that one's exit status."""
        return self._ask({"end": pid})

    def _ask(self, request: dict[str, Any], connection: socket.socket | None = None) -> Any:
        try:
            self.control.sendall(wire.pack(request))
            if connection:
                socket.send_fds(self.control, [b"."], [connection.fileno()])
        except ConnectionError:
            raise GraderFault(_ENDED) from None
        return self._hear()

    def _hear(self) -> Any:
        try:
            return wire.receive(self.control.recv)
        except (EOFError, ConnectionError):
            raise GraderFault(_ENDED) from None


class Sandbox:
    """Starts at once, so that the fork server loads while the judge does. Use it in a `with`."""

    def __init__(self, modes: Sequence[str]) -> None:
        if not modes or not hasattr(os, "fork"):
            raise GraderFault("This system grades only in Docker or Podman, by `svmkit grade`.")
        self._modes, self.scratch = list(modes), ""
        self.lacked_room = False  # whether a worker has tried to write where it could not
        self._parser: Child | None = None
        self._secrets: Sequence[Path] = ()
        self._launch()

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *details: object) -> None:
        for forkserver in self._forkservers.values():
            forkserver.control.close()  # at which it ends its children
        self._process.wait()

    @property
    def mode(self) -> str:
        return self._modes[0]

    def _launch(self) -> None:
        ours, theirs = socket.socketpair()
        self._forkservers = {(0, ""): _ForkServer(ours)}  # by their layers, and what is in the last
        environment = {
            **WORKER_VARIABLES,
            **{
                k: v
                for k, v in os.environ.items()
                if k.startswith(("LD_LIBRARY_", "OPENBLAS_CORE"))
            },
            "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
            "TMPDIR": tempfile.gettempdir(),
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

    def prove(self, secrets: Sequence[Path] = (), libraries: Sequence[str] = ()) -> None:
        """Settle on the first mode in which a probe can reach nothing, `secrets` included."""
        reasons, self._secrets = [], secrets
        while not self.scratch:
            try:
                self.scratch = self._proven(self._forkservers[0, ""], libraries)
            except GraderFault as fault:
                reasons.append(f"{self.mode}: {fault}")
                log.debug("passing over mode %s", reasons[-1])
                self.__exit__()
                if len(self._modes) == 1:
                    raise GraderFault(
                        f"Student code cannot be confined here ({'; '.join(reasons)}). {_WAYS_ON}"
                    ) from fault
                del self._modes[0]
                self._launch()

    def _proven(self, forkserver: _ForkServer, libraries: Sequence[str]) -> str:
        forkserver.await_ready()
        if self.mode == "none":
            return forkserver.scratch
        with tempfile.TemporaryDirectory() as folder, self._child(forkserver, "probe") as probe:
            os.chmod(folder, 0o777)
            paths = [*map(str, self._secrets), __file__]
            if not libraries and (sklearn := importlib.util.find_spec("sklearn")):
                paths.append(str(sklearn.origin))
            try:
                found = probe.ask({"secrets": paths, "folder": folder}, seconds=10)
            except WorkerLost as stop:
                raise GraderFault(f"the probe of the confinement failed. {stop}") from None
            if found:
                raise GraderFault(f"it could {', '.join(found)}")
        return forkserver.scratch

    def parser(self) -> Child:
        """The child that parses uploads. It runs none of their code, so one serves many."""
        self.drop_swollen_parser()
        self._parser = self._parser or self._child(self._forkservers[0, ""], "parse", PARSER_MEMORY)
        return self._parser

    def drop_swollen_parser(self) -> None:
        """End the parser if it has grown or died, so that a worker can have its memory."""
        if self._parser and not self._parser.is_clean(room=20 * MB):
            self._parser.close()
            self._parser = None

    def get_ready(self, spec: Spec) -> None:
        """Import what the first worker will need, while the parser is busy."""
        self._forkserver(spec, first_layers(spec))

    def worker(self, spec: Spec, layers: int) -> Child:
        """A new worker, with this many layers of libraries. The last one must have been closed."""
        return self._child(self._forkserver(spec, layers), "work", worker_memory(spec.data_size))

    def _forkserver(self, spec: Spec, layers: int) -> _ForkServer:
        request = {"task": "forkserver", "libraries": spec.libraries, "imports": spec.imports}
        key = layers, str(request) if layers == LAST_LAYER else ""
        if key not in self._forkservers:
            _, connection = self._forkserver(spec, layers - 1).fork(request)
            forkserver = self._forkservers[key] = _ForkServer(connection)
            log.debug("importing layer %d of the libraries", layers)
            if layers == LAST_LAYER:  # whose workers may read more
                self._proven(forkserver, spec.libraries)
            else:
                forkserver.await_ready()
        return self._forkservers[key]

    def _child(self, forkserver: _ForkServer, task: str, memory: int = MAX_MEMORY) -> Child:
        pid, connection = forkserver.fork({"task": task, "memory": memory})
        on_writing = functools.partial(self._on_writing, forkserver.scratch)
        child = Child(pid, connection, forkserver.scratch, forkserver.end, on_writing)
        child.await_ready()
        return child

    def _on_writing(self, scratch: str) -> None:
        disk = os.statvfs(scratch)
        has_files = disk.f_favail >= MAX_SCRATCH_FILES or not disk.f_files
        if self.mode == "user" or disk.f_bavail * disk.f_frsize < MAX_SCRATCH or not has_files:
            self.lacked_room = True
