"""A worker that is only a part of this process. It is for the instructor's own code."""

import time
from collections import deque
from typing import Any

from svmkit.model.errors import OutOfTime
from svmkit.model.spec import Spec
from svmkit.worker.alarm import time_limit
from svmkit.worker.server import Server

PATIENCE = 3  # clock time, in multiples of a limit on CPU time


class InProcess:
    def __init__(self, spec: Spec, layers: int, kind: type[Server] = Server) -> None:
        self.spent = 0.0
        self._messages: deque[Any] = deque()
        self._server = kind(self._messages.append)

    def send(self, request: Any, seconds: float) -> None:
        began = time.thread_time()
        try:
            with time_limit(PATIENCE * seconds):
                self._server.answer(request)
        except OutOfTime:
            self.spent += seconds
        else:  # a load imports libraries, which a real worker has been given
            self.spent += min(time.thread_time() - began, 0.1 * seconds)

    def receive(self, seconds: float) -> Any:
        if not self._messages:
            raise OutOfTime
        return self._messages.popleft()

    def is_clean(self) -> bool:
        return True

    def close(self) -> None:
        pass
