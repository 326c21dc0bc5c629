"""The memory of a worker's process."""

import mmap
import os
import sys

from svmkit.model.limits import MAX_OPEN_FILES

SIZES_FD = MAX_OPEN_FILES - 1  # out of the way of the files that student code opens


class Memory:
    """Make it before the worker is confined, since it opens a file that tells the size."""

    def __init__(self) -> None:
        if sys.platform == "linux":
            with open("/proc/self/statm") as sizes:
                os.dup2(sizes.fileno(), SIZES_FD)
        else:
            import psutil

            self._process = psutil.Process()

    def size(self) -> int:
        """In bytes. On Linux it is the address space, which is what `limit` limits."""
        if sys.platform != "linux":
            return self._process.memory_info().rss
        return int(os.pread(SIZES_FD, 64, 0).split()[0]) * mmap.PAGESIZE

    def limit(self, extra: int) -> None:
        """Let the process grow by `extra` bytes, and leave no core dump. Only Linux can."""
        if sys.platform == "linux":
            import resource

            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (self.size() + extra,) * 2)
