"""Where svmkit keeps what it can work out again."""

import atexit
import functools
import hashlib
import json
import logging
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any


@functools.cache
def cache_folder() -> Path:
    """A folder that only this user can read, since it holds the hidden checks' answers."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "svmkit")
        folder.mkdir(0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # no home, or a read-only one
        folder = Path(tempfile.mkdtemp())
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder.absolute()


def write_whole(path: Path, data: str | bytes, mode: int | None = None) -> None:
    """Write a file so that it is never seen half-written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if mode is not None:
            partial.touch(0o600)
        partial.write_bytes(data.encode() if isinstance(data, str) else data)
        if mode is not None:
            partial.chmod(mode & 0o7777)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def rewrite(path: Path, data: bytes) -> None:
    """`write_whole` for a file of the user's own, which keeps its mode, and may be a link."""
    target = path.resolve()
    write_whole(target, data, target.stat().st_mode if target.exists() else None)


def digest(*parts: Any) -> str:
    """A short hash of the parts' `repr`."""
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:24]


def keep(data: bytes, folder: Path) -> str:
    """Put a large value into a file that is named after it. Returns that name."""
    name = f"value-{hashlib.sha256(data).hexdigest()[:32]}"
    if not (folder / name).is_file():
        write_whole(folder / name, data)
    return name


def recalled(name: str) -> Any:
    """What `remember` was given under this name, or None if that is gone or damaged."""
    try:
        stored = json.loads((cache_folder() / f"{name}.json").read_bytes())
        return stored["value"] if stored["name"] == name else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def remember(name: str, value: Any) -> Any:
    """Keep a value of JSON's types in the cache, and return it."""
    try:
        write_whole(cache_folder() / f"{name}.json", json.dumps({"name": name, "value": value}))
    except OSError as error:
        logging.getLogger(__name__).debug("%s will be worked out again: %s", name, error)
    return value
