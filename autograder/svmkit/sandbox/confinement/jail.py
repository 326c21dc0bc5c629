"""A folder to chroot into, for root on a kernel without Landlock. It holds the readable files."""

import hashlib
import os
import shutil
import stat
import tempfile
from collections.abc import Collection
from pathlib import Path

from svmkit.sandbox.confinement.readable import readable


def jail(cache: Path, extra: Collection[str]) -> Path:
    """The jail for this Python, which is made on first use."""
    paths = readable(extra)
    state = [(str(path), path.stat().st_mtime_ns) for path in paths if path.name != "__pycache__"]
    folder = cache / f"jail-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as temporary:
            _fill(Path(temporary, "jail"), paths)
            try:
                Path(temporary, "jail").rename(folder)
            except OSError:
                if not folder.exists():  # or else another grader has made it meanwhile
                    raise
    return folder


def _fill(folder: Path, paths: list[Path]) -> None:
    for path in paths:
        copy = folder / path.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, copy, copy_function=_link, ignore_dangling_symlinks=True)
        else:
            _link(str(path), str(copy))
    (folder / "dev").mkdir()
    for inner, _, _ in os.walk(folder):
        os.chmod(inner, 0o755)
    (folder / "scratch").mkdir()
    (folder / "scratch").chmod(0o711)
    try:
        os.mknod(folder / "dev/null", stat.S_IFCHR, os.stat(os.devnull).st_rdev)
    except PermissionError:
        return  # a container may forbid it, and then only code that opens /dev/null fails
    os.chmod(folder / "dev/null", 0o666)


def _link(source: str, target: str) -> None:
    """A hard link, if others may read the file and not write it; or else a copy that is so."""
    if os.stat(source).st_mode & 0o006 != 0o004:
        return _copy(source, target)
    try:
        return os.link(os.path.realpath(source), target)
    except OSError:  # as from another file system
        return _copy(source, target)


def _copy(source: str, target: str) -> None:
    shutil.copy2(source, target)
    os.chmod(target, 0o555)
