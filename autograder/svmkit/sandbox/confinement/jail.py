"""A folder to chroot into, for root on a kernel without Landlock. It holds the readable files."""

import contextlib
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
            with contextlib.suppress(OSError):  # another grader made it meanwhile
                Path(temporary, "jail").rename(folder)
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
    with contextlib.suppress(PermissionError):
        os.mknod(folder / "dev/null", stat.S_IFCHR, os.stat(os.devnull).st_rdev)
        os.chmod(folder / "dev/null", 0o666)


def _link(source: str, target: str) -> None:
    """A hard link, if others may read the file and not write it; or else a copy that is so."""
    with contextlib.suppress(OSError):  # as from another file system
        if os.stat(source).st_mode & 0o006 == 0o004:
            return os.link(os.path.realpath(source), target)
    shutil.copy2(source, target)
    return os.chmod(target, 0o555)
