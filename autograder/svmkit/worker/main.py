"""A worker on a student's own machine. apart.py starts it, in an empty temporary folder."""

import functools
import os
import sys
import threading
import time

from svmkit.model import wire
from svmkit.upload.libraries import LAST_LAYER, with_requirements
from svmkit.worker import environment
from svmkit.worker.fence import Fence
from svmkit.worker.search.server import Searching

MEMORY = 448 * 2**20  # beyond the libraries, as on the grader


def main(layers: int, libraries: list[str], imports: list[str]) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    for number in range(1, layers + 1):
        environment.import_layer(number, libraries, imports)
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    _limit_memory()
    packages = with_requirements(libraries if layers == LAST_LAYER else [])
    installed = [sys.prefix, sys.base_prefix, *filter(None, sys.path)]
    sys.addaudithook(Fence([os.getcwd()], readable=installed))
    wire.send(replies, "ready")
    receive = functools.partial(wire.receive, requests.read)
    environment.serve(receive, functools.partial(wire.send, replies), layers, Searching, packages)


def _end_with(parent: int) -> None:
    """An endless loop must not outlive a kernel that is restarted."""
    pause, deadline = threading.Event(), time.monotonic() + 3_600
    while os.getppid() == parent and time.monotonic() < deadline:
        pause.wait(1)
    os._exit(1)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (limit, resource.getrlimit(resource.RLIMIT_AS)[1]))
