"""Talk to one child of the fork server, and stop it when it goes past a limit."""

import contextlib
import math
import os
import random
import select
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import psutil

from svmkit.model import wire
from svmkit.model.errors import GraderFault, OutOfTime, WorkerLost
from svmkit.model.limits import MAX_REPLY, MAX_SCRATCH, MAX_SCRATCH_FILES, MAX_THREADS, MB
from svmkit.sandbox.clock import POLL_EVERY, Clock
from svmkit.sandbox.launcher import GARBLED, write_files

# The signals that a process can bring on itself without sending one, which student code cannot.
_OWN_SIGNALS = "SEGV BUS ILL FPE TRAP ABRT SYS PIPE ALRM VTALRM PROF XFSZ"
_KILLED = "a grading process was killed from outside ({}); is the machine out of memory?"


class Child:
    """A worker, the parser or a probe. `end` has the fork server kill it, and gives its status."""

    def __init__(
        self,
        pid: int,
        connection: socket.socket,
        scratch: str,
        end: Callable[[int], int],
        on_writing: Callable[[], None],
    ) -> None:
        self._connection, self._scratch, self._end, self._on_writing = (
            connection,
            scratch,
            end,
            on_writing,
        )
        self._process = psutil.Process(pid)
        self._clock = Clock(self._process)
        self._status: int | None = None
        self._deadline = self._next_poll = 0.0
        self._furnished = 0  # bytes
        self._unread = b""
        self._events = select.poll()
        self._events.register(connection)
        connection.setblocking(False)

    @property
    def spent(self) -> float:
        return self._clock.spent

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> int:
        if self._status is None:
            self._status = self._end(self._process.pid)
            self._connection.close()
        return self._status

    def await_ready(self) -> None:
        """Wait for a step in which no student code runs, so that a failure is the grader's."""
        try:
            reply = self.receive(seconds=30)
        except WorkerLost as stop:
            reply = str(stop)
        if reply != "ready":
            self.close()
            raise GraderFault(f"a grading process did not start: {reply}")
        self.mark()

    def furnish(self, files: Mapping[str, bytes]) -> None:
        write_files(self._scratch, files)
        self._furnished = sum(map(len, files.values()))

    def ask(self, request: Any, seconds: float, limit: int = MAX_REPLY) -> Any:
        self.send(request, seconds)
        return self.receive(seconds, limit)

    def send(self, request: Any, seconds: float) -> None:
        data = memoryview(wire.pack(request))
        with self._within(seconds):
            while data:
                try:
                    data = data[self._connection.send(data) :]
                except BlockingIOError:
                    self._wait(select.POLLOUT)

    def receive(self, seconds: float, limit: int = MAX_REPLY) -> Any:
        with self._within(seconds):
            message = wire.receive(self._read, limit)
            self._clock.count_cpu()
        if isinstance(message, dict) and message.get("wrote"):
            self._on_writing()
        return message

    @contextlib.contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        """If anything goes wrong, close the child and raise `WorkerLost`."""
        self._deadline = self.spent + seconds
        self._clock.begin_waiting()
        try:
            yield
        except (EOFError, ConnectionError):
            raise WorkerLost(self._why_ended()) from None
        except ValueError:
            self.close()
            raise WorkerLost(GARBLED) from None
        except WorkerLost:
            self.close()
            raise

    def mark(self) -> None:
        self._marked = self._holdings()

    def is_clean(self, room: int = 100 * MB) -> bool:
        """Whether it has gained no thread, few files, and less than `room` of memory."""
        if self._status is not None or self._process.status() == psutil.STATUS_ZOMBIE:
            return False
        most = 0, room, MAX_SCRATCH / 10, MAX_SCRATCH_FILES / 10
        rows = zip(self._holdings(), self._marked, most, strict=True)
        return all(now - marked <= allowed for now, marked, allowed in rows)

    def _holdings(self) -> tuple[float, ...]:
        """Its threads and its memory, and the size and the number of its files."""
        memory = self._process.memory_info().vms
        return self._process.num_threads(), memory, *_disk_use(self._scratch)

    def _read(self, size: int) -> bytes:
        if not self._unread:
            self._wait(select.POLLIN)
            self._unread = self._connection.recv(2**18)
        block, self._unread = self._unread[:size], self._unread[size:]
        return block

    def _wait(self, event: int) -> None:
        self._events.modify(self._connection, event)
        while True:
            is_due = self._events.poll(max(0, self._next_poll - time.monotonic()) * 1000)
            if time.monotonic() >= self._next_poll:
                self._watch(is_waiting=not is_due)
            if is_due:
                return

    def _watch(self, is_waiting: bool) -> None:
        self._clock.poll(is_waiting)
        pause = POLL_EVERY * random.uniform(0.5, 1.5)  # so that it cannot be timed
        self._next_poll = time.monotonic() + pause
        if is_waiting and self._process.status() == psutil.STATUS_STOPPED:
            self.close()
            raise GraderFault("a grading process was suspended from outside.")
        if is_waiting and self.spent > self._deadline:
            raise OutOfTime
        if self._process.num_threads() > MAX_THREADS:
            raise WorkerLost(f"It started more than {MAX_THREADS} threads.")
        size, files = _disk_use(self._scratch)
        if size > MAX_SCRATCH + self._furnished or files > MAX_SCRATCH_FILES:
            raise WorkerLost(f"It wrote more than {MAX_SCRATCH // MB} MB, or too many files.")

    def _why_ended(self) -> str:
        """The message for a child that has hung up. Raises if that was not its own doing."""
        began = self.spent
        while not (has_ended := self._has_ended()) and self.spent < began + 1:
            time.sleep(POLL_EVERY / 8)  # a process closes its files just before it ends
            self._clock.poll(is_waiting=True)
        status = self.close()
        if status >= 0 or not has_ended:
            return "It ended Python itself, where it should have returned a result."
        if signal.Signals(-status).name.removeprefix("SIG") not in _OWN_SIGNALS.split():
            raise GraderFault(_KILLED.format(signal.strsignal(-status)))
        return f"It crashed Python ({signal.strsignal(-status)})."

    def _has_ended(self) -> bool:
        is_zombie = self._process.status() == psutil.STATUS_ZOMBIE
        return is_zombie and (sys.platform != "linux" or self._process.num_threads() <= 1)


def _disk_use(folder: str) -> tuple[float, float]:
    """The size and the number of the files in `folder`, counted no further than the limit."""
    size, files, todo = 0, 0, [folder]
    while todo and files <= MAX_SCRATCH_FILES:
        try:
            for entry in list(os.scandir(todo.pop())):
                files += 1
                size += entry.stat().st_size
                if entry.is_dir():
                    todo.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return math.inf, math.inf  # it hid a folder, or nested it out of reach
    return size, files
