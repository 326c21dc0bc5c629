"""Try, from inside, each thing that confinement must prevent."""

import os
import socket
from collections.abc import Callable


def holes(secrets: list[str], folder: str) -> list[str]:
    """What this process can do and must not. `folder` is one that anyone may write to."""
    attempts: dict[str, Callable[[], object]] = {
        **{f"read {path}": lambda path=path: open(path).close() for path in secrets},
        "write outside its folder": lambda: open(os.path.join(folder, "probe"), "x").close(),
        "read the grader's memory": lambda: open(f"/proc/{os.getppid()}/mem").close(),
        "open a socket": lambda: socket.socket().close(),
        "signal the grader": lambda: os.kill(os.getppid(), 0),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    found = []
    for name, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            continue
        found.append(name)
    try:
        import colorsys  # noqa: F401
    except (ImportError, OSError):
        found.append("not import from the standard library")
    return found
