"""The time that another process has used: its CPU time, and its sleep while a reply was due.

Waiting for a CPU or a disk does not count, so a busy machine changes no grade.
"""

import sys
import time

import psutil

POLL_EVERY = 0.04  # seconds, on average

_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Clock:
    """The clock of one process. Call `poll` every POLL_EVERY seconds while waiting for it."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._cpu = self._asleep = 0.0
        self._polled = time.monotonic()

    @property
    def spent(self) -> float:
        return self._cpu + self._asleep

    def begin_waiting(self) -> None:
        """The time since the last reply was not the process's."""
        self._polled = time.monotonic()

    def poll(self, is_waiting: bool) -> None:
        """Bring `spent` up to date. If it has not replied and is asleep, that counts too."""
        now, cpu = time.monotonic(), self._cpu
        self.count_cpu()
        is_asleep = is_waiting and (self._sleeps() if sys.platform == "linux" else cpu == self._cpu)
        if is_asleep:
            self._asleep += min(now - self._polled, 2 * POLL_EVERY)
        self._polled = now

    def count_cpu(self) -> None:
        """Bring the CPU time up to date."""
        try:
            if sys.platform == "linux":  # the ID that clock_getcpuclockid(3) gives
                self._cpu = time.clock_gettime(~self._process.pid << 3 | 2)
            else:
                self._cpu = sum(self._process.cpu_times()[:2])
        except (OSError, psutil.NoSuchProcess):
            return  # it has ended, which whoever waits for it is about to find

    def _sleeps(self) -> bool:
        try:
            threads = [psutil.Process(thread.id) for thread in self._process.threads()]
            return not any(thread.status() in _BUSY for thread in threads)
        except psutil.NoSuchProcess:
            return False  # a thread has just ended
