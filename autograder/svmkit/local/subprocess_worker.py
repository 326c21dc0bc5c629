"""Run a student's program in a child process, on any system, where it cannot touch their files."""

import atexit
import json
import logging
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from typing import Any

import psutil

from svmkit.local.kit import FOLDER
from svmkit.model import wire
from svmkit.model.errors import GraderFault, OutOfTime, WorkerLost
from svmkit.model.limits import worker_memory
from svmkit.model.spec import Spec
from svmkit.sandbox.clock import POLL_EVERY, Clock
from svmkit.sandbox.launcher import WORKER_VARIABLES, write_files
from svmkit.upload.libraries import first_layers

START_SECONDS = 120  # by the clock, for its imports

_START = (
    "import json, sys; sys.path[0] = sys.argv[1]; from svmkit.worker import main; "
    "main.serve_on_students_machine(*json.loads(sys.argv[2]))"
)
_ENDED = object()

_spares: list["SubprocessWorker"] = []

log = logging.getLogger(__name__)


class SubprocessWorker:
    """A `launcher.Worker` in a temporary folder. Ask `is_ready` before any other use."""

    def __init__(self, spec: Spec, layers: int) -> None:
        self.layers = layers
        self._folder = tempfile.TemporaryDirectory(prefix="svmkit-", ignore_cleanup_errors=True)
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._folder.name)
        libraries = json.dumps(
            [layers, spec.libraries, spec.imports, worker_memory(spec.data_size)]
        )
        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", _START, str(FOLDER), libraries],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder.name,
            env={**os.environ, **WORKER_VARIABLES, **temporary},
            start_new_session=True,  # an interrupt is for the notebook to handle
        )
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self.close)

    def _listen(self) -> None:
        try:
            with self._process.stdout as replies:
                while True:
                    self._messages.put(wire.receive(replies.read))
        except (EOFError, ValueError, OSError):
            self._messages.put(_ENDED)

    def is_ready(self) -> bool:
        """Wait for its imports. It tells its ID, since on Windows ours may be a launcher's."""
        try:
            greeting = self._messages.get(timeout=START_SECONDS)
            if greeting is _ENDED or self._process.poll() is not None:
                return False
            self._clock = Clock(psutil.Process(greeting["ready"]))
        except (queue.Empty, psutil.NoSuchProcess):
            return False
        self._clock.count_cpu()
        self._imports = self._clock.spent
        return True

    @property
    def spent(self) -> float:
        return self._clock.spent - self._imports

    def furnish(self, files: Mapping[str, bytes]) -> None:
        write_files(self._folder.name, files)

    def send(self, request: Any, seconds: float) -> None:
        try:
            wire.send(self._process.stdin.fileno(), request)
        except OSError as error:  # `receive` will find that it has ended
            log.debug("a worker did not take a request: %s", error)

    def receive(self, seconds: float, limit: int = 0) -> Any:
        deadline = self.spent + seconds
        self._clock.begin_waiting()
        while True:
            try:
                message = self._messages.get(timeout=POLL_EVERY)
                break
            except queue.Empty:
                self._clock.poll(is_waiting=True)
            if self.spent > deadline:
                raise OutOfTime
        self._clock.count_cpu()
        if message is _ENDED:
            raise WorkerLost("It ended Python itself, where it should have returned a result.")
        return message

    def mark(self) -> None:
        pass

    def is_clean(self) -> bool:
        return True

    def close(self) -> None:
        atexit.unregister(self.close)
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()
        self._folder.cleanup()


def keep_one_ready(spec: Spec) -> None:
    """Start a worker ahead of need, so that a check does not wait for it."""
    if not _spares:
        _spares.append(SubprocessWorker(spec, first_layers(spec)))


def start(spec: Spec, layers: int) -> SubprocessWorker:
    """A worker that is ready: the spare one, if that fits and is still alive."""
    while True:
        is_spare = bool(_spares) and _spares[0].layers == layers
        worker = _spares.pop() if is_spare else SubprocessWorker(spec, layers)
        if worker.is_ready():
            return worker
        worker.close()
        if not is_spare:
            raise GraderFault(f"The checks could not start another Python ({sys.executable}).")
