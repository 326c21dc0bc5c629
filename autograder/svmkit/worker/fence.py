"""Keep code from changing a student's files by accident. It is no defence against an attack."""

import errno
import os
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events that change files, each with the number of paths that it begins with.
_CHANGES = {
    **dict.fromkeys(["os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.utime"], 1),
    **dict.fromkeys(["os.chmod", "os.chown", "shutil.rmtree", "sqlite3.connect"], 1),
    **dict.fromkeys(["os.rename", "os.link", "os.symlink", "shutil.move"], 2),
}
_LEAVES = {
    *("os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg", "os.posix_spawn", "os.spawn"),
    *("os.startfile", "os.system", "subprocess.Popen", "_winapi.CreateProcess", "webbrowser.open"),
    *("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"),
}


class Fence:
    """An audit hook. With `readable`, nothing outside those folders can be read either."""

    def __init__(self, writable: Sequence[str], readable: Sequence[str] | None = None) -> None:
        self.was_hit = False
        self._writable = _prefixes([*writable, os.devnull])
        self._readable = None if readable is None else self._writable + _prefixes(readable)

    def __call__(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            self._allow(details[0], self._writable if details[2] & _WRITING else self._readable)
        elif event in _LEAVES:
            self._refuse(event)
        for path in details[: _CHANGES.get(event, 0)]:
            self._allow(path, self._writable)

    @staticmethod
    def concerns(event: str) -> bool:
        """Whether an audit event is one that it may refuse."""
        return event == "open" or event in _CHANGES or event in _LEAVES

    def _allow(self, path: Any, prefixes: tuple[str, ...] | None) -> None:
        if prefixes is None or isinstance(path, int) or path in ("", ":memory:"):
            return
        name = os.fsdecode(path)
        if name.startswith("file:"):  # as sqlite3 takes it
            name = re.sub("^/(?=[A-Za-z]:)", "", unquote(urlsplit(name).path))
        is_inside = (os.path.normcase(os.path.realpath(name)) + os.sep).startswith(prefixes)
        if not is_inside:
            self._refuse(name)

    def _refuse(self, what: str) -> None:
        self.was_hit = True
        raise PermissionError(errno.EACCES, "Permission denied", what)


def _prefixes(paths: Sequence[str]) -> tuple[str, ...]:
    return tuple(os.path.normcase(os.path.realpath(path)) + os.sep for path in paths)
