"""Where every worker begins: in the grader's sandbox, and on a student's own machine."""

import functools
import os
import queue
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from svmkit.model import wire
from svmkit.upload.libraries import LAST_LAYER, with_requirements
from svmkit.worker import environment
from svmkit.worker.fence import Fence
from svmkit.worker.memory import Memory
from svmkit.worker.server import Server


def serve(
    receive: Callable[[], Any],
    send: Callable[[Any], None],
    layers: int,
    packages: set[str],
    memory: Memory,
) -> None:
    """Answer requests until the judge ends this process. The first is to run a program.

    The worker has `layers` of libraries.LAYERS, may also import `packages`, and may write only
    in the current folder.
    """

    def ask_for_libraries(needed: int) -> None:
        send({"layers": needed})
        os._exit(0)

    request = receive()
    program, spec = request[1]["program"], request[1]["spec"]
    environment.prepare(layers, spec["libraries"], packages, ask_for_libraries)
    folder = environment.Folder()
    folder.add(program["scripts"])
    server = Server(
        lambda message: send({**message, "wrote": folder.wrote}), folder.path, memory.size
    )
    while True:
        server.answer(request)
        request = receive()


def serve_on_students_machine(
    layers: int, libraries: list[str], imports: list[str], most_memory: int
) -> None:
    """Serve over standard input and output, behind a fence in place of the sandbox."""
    incoming, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[incoming, requests], daemon=True).start()
    for number in range(1, layers + 1):
        environment.import_layer(number, libraries, imports)
    packages = with_requirements(libraries if layers == LAST_LAYER else [])
    memory = Memory()
    memory.limit(most_memory)
    sys.dont_write_bytecode = True
    installed = [sys.prefix, sys.base_prefix, *filter(None, sys.path)]
    sys.addaudithook(Fence([os.getcwd()], readable=installed))
    send = functools.partial(wire.send, replies)
    send({"ready": os.getpid()})
    serve(requests.get, send, layers, packages, memory)


def _listen(incoming: IO[bytes], requests: "queue.SimpleQueue[Any]") -> None:
    """Pass requests on, and end the worker when the kernel does, even in an endless loop."""
    try:
        while True:
            requests.put(wire.receive(incoming.read))
    finally:
        os._exit(1)
