"""Shut a process in. The fork server prepares this once, and each child applies it to itself.

| Mode     | Files are kept out of reach by        | Needs                     |
| landlock | Landlock                              | Linux 5.13                |
| jail     | chroot, and a user of its own         | root                      |
| user     | a user of its own, and no writing     | root, a throwaway machine |
| none     | nothing                               |                           |
"""

import ctypes
import os
import resource
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from svmkit.model.limits import MAX_FILE_SIZE, MAX_OPEN_FILES, MAX_THREADS

_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


class Confinement:
    """One mode, made ready for the children of one fork server."""

    def __init__(self, mode: str, cache: Path, packages: set[str]) -> None:
        """`packages` can be read beside the usual ones."""
        self.mode, self.cache, self.packages = mode, cache, packages
        self.root: Path | None = None
        self.user = 50_000 + os.getpid() % 10_000 if mode != "none" and os.geteuid() == 0 else 0
        if mode != "none":
            from svmkit.sandbox.confinement.syscalls import syscall_filter

            self.syscalls = syscall_filter(may_write=mode != "user")
        if mode == "jail":
            from svmkit.sandbox.confinement.jail import jail

            self.root = jail(cache, packages)
        self.scratch = Path(tempfile.mkdtemp("", "svmkit-", self.root and self.root / "scratch"))
        if self.user:
            os.chown(self.scratch, self.user, self.user)
        if self.mode == "landlock":
            self.files = _landlock(self.scratch, self.packages)

    def apply(self) -> None:
        """Confine this process, for good."""
        os.chdir(self.scratch)
        if self.root:
            os.chroot(self.root)
        tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = os.getcwd()
        resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_SIZE, MAX_FILE_SIZE))
        resource.setrlimit(resource.RLIMIT_NOFILE, (MAX_OPEN_FILES, MAX_OPEN_FILES))
        if self.user:
            resource.setrlimit(resource.RLIMIT_NPROC, (2 * MAX_THREADS, 2 * MAX_THREADS))
            os.setgroups([])
            os.setresgid(self.user, self.user, self.user)
            os.setresuid(self.user, self.user, 0 if self.mode == "landlock" else self.user)
        if self.mode == "landlock":
            if self.user:
                _libc.setfsuid(0)  # Python may live under /root; Landlock decides what is opened
            self.files.apply()
        die_with_parent()  # a change of user cancels it
        if self.mode != "none":
            self.syscalls.load()


def die_with_parent() -> None:
    """Have the kernel kill this process when the fork server ends."""
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _landlock(scratch: Path, packages: set[str]) -> Any:
    from landlock import FSAccess, Ruleset

    from svmkit.sandbox.confinement.readable import STANDARD_LIBRARY, package_folders, readable

    rules, paths = Ruleset(), readable(packages)
    for path in paths:
        rules.allow(path, rules=FSAccess.READ_FILE)
    rules.allow(STANDARD_LIBRARY, *package_folders(packages), rules=FSAccess.READ_DIR)
    rules.allow(*(path for path in paths if path.is_dir()), rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch)
    return rules
