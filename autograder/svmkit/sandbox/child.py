"""Talk to one child, and stop it when it goes past a limit."""

import contextlib
import os
import random
import select
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import psutil

from svmkit.model import wire
from svmkit.model.errors import GraderFault, OutOfTime, Stopped
from svmkit.model.limits import MAX_REPLY, MAX_SCRATCH, MAX_SCRATCH_FILES, MAX_THREADS, MB
from svmkit.sandbox.launcher import GARBLED

LOOK_EVERY = 0.04  # seconds, on average
COUNT_EVERY = 0.01  # the kernel's count of CPU time is no finer


class Child:
    def __init__(
        self,
        pid: int,
        line: socket.socket,
        scratch: str,
        end: Callable[[int], int],
        on_writing: Callable[[], None],
    ) -> None:
        self._line, self._scratch, self._end, self._on_writing = line, scratch, end, on_writing
        self._process = psutil.Process(pid)
        self._status: int | None = None
        self._asleep = self._deadline = self._size = 0.0
        self._unread = b""
        self._looked = self._next_look = self._counted = time.monotonic()
        self._poll = select.poll()
        self._poll.register(line)
        line.setblocking(False)
        self.spent = 0.0  # seconds of CPU, and of sleep while a reply was due

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> int:
        if self._status is None:
            self._status = self._end(self._process.pid)
            self._line.close()
        return self._status

    def await_ready(self) -> None:
        """Wait for a step in which no student code runs, so that a failure is the grader's."""
        try:
            reply = self.receive(seconds=30)
        except Stopped as stop:
            reply = str(stop)
        if reply != "ready":
            self.close()
            raise GraderFault(f"a worker did not start: {reply}")
        self._size = self._process.memory_info().vms

    def ask(self, request: Any, seconds: float, limit: int = MAX_REPLY) -> Any:
        self.send(request, seconds)
        return self.receive(seconds, limit)

    def send(self, request: Any, seconds: float) -> None:
        data = memoryview(wire.pack(request))
        with self._within(seconds):
            while data:
                try:
                    data = data[self._line.send(data) :]
                except BlockingIOError:
                    self._wait(select.POLLOUT)

    def receive(self, seconds: float, limit: int = MAX_REPLY) -> Any:
        with self._within(seconds):
            message = wire.receive(self._read, limit)
            if time.monotonic() > self._counted + COUNT_EVERY:
                self._count_time()
        if isinstance(message, dict) and message.get("wrote"):
            self._on_writing()
        return message

    @contextlib.contextmanager
    def _within(self, seconds: float) -> Iterator[None]:
        """If anything goes wrong, close the child and raise `Stopped`."""
        self._deadline, self._looked = self.spent + seconds, time.monotonic()
        try:
            yield
        except (EOFError, ConnectionError):
            raise Stopped(self._why_ended()) from None
        except ValueError:
            self.close()
            raise Stopped(GARBLED) from None
        except Stopped:
            self.close()
            raise

    def is_clean(self, room: int = 100 * MB) -> bool:
        """Whether it has one thread and few files, and is within `room` of its first size."""
        if self._status is not None or self._process.status() == psutil.STATUS_ZOMBIE:
            return False
        grown = self._process.memory_info().vms - self._size
        is_alone = self._process.num_threads() == 1
        return is_alone and grown < room and not _is_fuller(self._scratch, 0.1)

    def _read(self, size: int) -> bytes:
        if not self._unread:
            self._wait(select.POLLIN)
            self._unread = self._line.recv(2**16)
        block, self._unread = self._unread[:size], self._unread[size:]
        return block

    def _wait(self, event: int) -> None:
        self._poll.modify(self._line, event)
        while True:
            is_due = self._poll.poll(max(0, self._next_look - time.monotonic()) * 1000)
            if time.monotonic() >= self._next_look:
                self._look(is_waiting=not is_due)
            if is_due:
                return

    def _look(self, is_waiting: bool) -> None:
        """Time spent waiting for a CPU is not counted, so a busy machine changes no grade."""
        now = time.monotonic()
        if is_waiting and not self._is_runnable() and not self._poll.poll(0):
            self._asleep += min(now - self._looked, 2 * LOOK_EVERY)
        self._looked = now
        self._next_look = now + LOOK_EVERY * random.uniform(0.5, 1.5)  # so it cannot be timed
        self._count_time()
        if is_waiting and self.spent > self._deadline:
            raise OutOfTime
        if self._process.num_threads() > MAX_THREADS:
            raise Stopped(f"It started more than {MAX_THREADS} threads.")
        if self._scratch and _is_fuller(self._scratch, 1):
            raise Stopped(f"It wrote more than {MAX_SCRATCH // MB} MB, or too many files.")

    def _count_time(self) -> None:
        self._counted = time.monotonic()
        with contextlib.suppress(psutil.ZombieProcess):
            cpu = sum(self._process.cpu_times()[:2])
            self.spent = cpu + self._asleep if sys.platform == "linux" else max(cpu, self._asleep)

    def _is_runnable(self) -> bool:
        if sys.platform != "linux":
            return False  # threads cannot be seen there, so the clock counts
        with contextlib.suppress(psutil.NoSuchProcess):
            threads = [psutil.Process(thread.id) for thread in self._process.threads()]
            return any(thread.status() == psutil.STATUS_RUNNING for thread in threads)
        return True

    def _why_ended(self) -> str:
        deadline = time.monotonic() + 1  # the line closes a moment before the process ends
        while not (ended := self._has_ended()) and time.monotonic() < deadline:
            time.sleep(0.005)
        self.spent += 0 if ended else 1
        status = self.close()
        if ended and status == -signal.SIGKILL:  # which student code cannot send
            raise GraderFault("a worker was killed from outside; is the machine out of memory?")
        if ended and status < 0:
            return f"It crashed Python ({signal.strsignal(-status)})."
        return "It ended Python itself, where it should have returned a result."

    def _has_ended(self) -> bool:
        is_zombie = self._process.status() == psutil.STATUS_ZOMBIE
        return is_zombie and (sys.platform != "linux" or self._process.num_threads() <= 1)


def _is_fuller(folder: str, share: float) -> bool:
    """Whether `folder` holds more than this share of what it may."""
    size, files, todo = 0, 0, [folder]
    while todo and files <= MAX_SCRATCH_FILES:
        try:
            for entry in list(os.scandir(todo.pop())):
                files += 1
                size += entry.stat().st_size
                todo += [entry.path] if entry.is_dir() else []
        except FileNotFoundError:
            continue
        except OSError:
            return True  # it hid a folder, or nested it out of reach
    return size > share * MAX_SCRATCH or files > share * MAX_SCRATCH_FILES
