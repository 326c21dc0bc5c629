"""Run a student's program in a child process, on any system, where it cannot touch their files."""

import atexit
import contextlib
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from typing import Any

from svmkit.local.kit import FOLDER
from svmkit.model import wire
from svmkit.model.errors import GraderFault, OutOfTime, Stopped
from svmkit.model.spec import Spec
from svmkit.upload.libraries import first_layers

_START = (
    "import json, sys; sys.path[0] = sys.argv[1]; "
    "from svmkit.worker.main import main; main(*json.loads(sys.argv[2]))"
)
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
_ENDED = object()

_spares: list["SubprocessWorker"] = []


class SubprocessWorker:
    """A `launcher.Process`. Its time is the clock's."""

    def __init__(self, spec: Spec, layers: int) -> None:
        self.spent, self.layers = 0.0, layers
        self._folder = tempfile.TemporaryDirectory(prefix="svmkit-", ignore_cleanup_errors=True)
        environment = {
            **os.environ,
            **dict.fromkeys(_ONE_THREAD, "1"),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._folder.name),
            "MPLBACKEND": "Agg",
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
        }
        self._process: Any = subprocess.Popen(
            [
                sys.executable,
                "-c",
                _START,
                str(FOLDER),
                json.dumps([layers, spec.libraries, spec.imports]),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder.name,
            env=environment,
            start_new_session=True,  # an interrupt is for the notebook to handle
        )
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self.close)

    def _listen(self) -> None:
        with contextlib.suppress(EOFError, ValueError, OSError), self._process.stdout as replies:
            while True:
                self._messages.put(wire.receive(replies.read))
        self._messages.put(_ENDED)

    def is_ready(self) -> bool:
        try:
            return self.receive(120) == "ready" and self._process.poll() is None
        except Stopped:
            return False
        finally:
            self.spent = 0.0

    def send(self, request: Any, seconds: float) -> None:
        with contextlib.suppress(OSError):  # then `receive` reports it
            self._process.stdin.write(wire.pack(request))
            self._process.stdin.flush()

    def receive(self, seconds: float) -> Any:
        began = time.monotonic()
        try:
            message = self._messages.get(timeout=max(seconds, 0.01))
        except queue.Empty:
            raise OutOfTime from None
        finally:
            self.spent += time.monotonic() - began
        if message is _ENDED:
            raise Stopped("It ended Python itself, where it should have returned a result.")
        return message

    def is_clean(self) -> bool:
        return True

    def close(self) -> None:
        atexit.unregister(self.close)
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._folder.cleanup()


def keep_one_ready(spec: Spec) -> None:
    """Start a worker ahead of need, so that a check does not wait for it."""
    if not _spares:
        _spares.append(SubprocessWorker(spec, first_layers(spec)))


def start(spec: Spec, layers: int) -> SubprocessWorker:
    for is_spare in (True, False) if _spares and _spares[0].layers == layers else (False,):
        worker = _spares.pop() if is_spare else SubprocessWorker(spec, layers)
        if worker.is_ready():
            return worker
        worker.close()
    raise GraderFault(f"The checks could not start another Python ({sys.executable}).")
