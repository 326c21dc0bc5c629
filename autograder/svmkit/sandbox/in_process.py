"""A worker that is only a part of this process. It is for the instructor's own code."""

import tempfile
from collections import deque
from collections.abc import Mapping
from typing import Any

from svmkit.model.errors import OutOfTime
from svmkit.model.spec import Spec
from svmkit.sandbox.launcher import write_files
from svmkit.worker.alarm import Alarm
from svmkit.worker.server import Server


class InProcess:
    """A `launcher.Worker` without confinement, and without a limit on memory."""

    def __init__(self, spec: Spec, layers: int) -> None:
        self.spent = 0.0
        self._messages: deque[Any] = deque()
        self._folder = tempfile.TemporaryDirectory(prefix="svmkit-", ignore_cleanup_errors=True)
        self._server = Server(self._messages.append, self._folder.name, memory=lambda: 0)

    def furnish(self, files: Mapping[str, bytes]) -> None:
        write_files(self._folder.name, files)

    def send(self, request: Any, seconds: float) -> None:
        with Alarm(seconds) as alarm:
            self._server.answer(request)
        self.spent += alarm.spent

    def receive(self, seconds: float, limit: int = 0) -> Any:
        if not self._messages:
            raise OutOfTime
        return self._messages.popleft()

    def mark(self) -> None:
        pass

    def is_clean(self) -> bool:
        return True

    def close(self) -> None:
        self._folder.cleanup()
