"""The files that student code may read: the standard library and the permitted packages."""

import os
import sys
from collections.abc import Collection
from pathlib import Path

from svmkit.upload.libraries import PERMITTED, SUPPORT

STANDARD_LIBRARY = Path(os.__file__).parent

_NOT_STANDARD = {"site-packages", "dist-packages", "test", "idlelib", "ensurepip"}


def package_folders(extra: Collection[str]) -> list[Path]:
    """The folders on the import path that hold a permitted package."""
    return [
        path
        for path in map(Path, sys.path)
        if any((path / p).is_dir() for p in {*PERMITTED, *extra})
    ]


def readable(extra: Collection[str]) -> list[Path]:
    """`extra` has the assignment's own libraries, and those that they need."""
    standard = [
        path
        for path in STANDARD_LIBRARY.iterdir()
        if path.name not in _NOT_STANDARD and not path.name.startswith("config-")
    ]
    extensions = [Path(path) for path in sys.path if path.endswith("lib-dynload")]
    packages = [
        path
        for folder in package_folders(extra)
        for path in folder.iterdir()
        if path.name.partition(".")[0] in {*PERMITTED, *SUPPORT, *extra}
    ]
    return sorted(path for path in {*standard, *extensions, *packages} if path.exists())
