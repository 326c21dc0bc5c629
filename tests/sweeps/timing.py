"""What a command costs."""

import contextlib
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

import psutil

REPEATS = 5


@dataclass
class Cost:
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.cpu:7.2f} s CPU {self.megabytes:5.0f} MB"


def busy_seconds():
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def measure(*commands, workers=1, watch=False):
    """CPU is the whole machine's. Memory is the peak of the processes' summed shares (PSS)."""

    def run(command):
        subprocess.run(command, check=True, capture_output=True)

    began, busy, peak = time.perf_counter(), busy_seconds(), 0
    with ThreadPoolExecutor(workers) as pool:
        runs = [pool.submit(run, command) for command in commands]
        while watch and not all(future.done() for future in runs):
            with contextlib.suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_full_info().pss for child in children))
            wait(runs, watch)
        for future in runs:
            future.result()
    return Cost(time.perf_counter() - began, busy_seconds() - busy, peak / 2**20)


def typical(command):
    """The median run, with the memory of one more, since watching it takes time."""
    megabytes = measure(command, watch=0.02).megabytes
    cost = sorted((measure(command) for _ in range(REPEATS)), key=lambda c: c.seconds)[REPEATS // 2]
    return Cost(cost.seconds, cost.cpu, megabytes)
