"""Keep what student code prints, warns of or asks for away from the real streams."""

import contextlib
import io
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

MAX_PRINTED = 400  # bytes
DEFAULT_FLOAT_ERRORS: Any = {"all": "warn", "under": "ignore"}  # numpy's own


class Printed(io.RawIOBase):
    """A stream that keeps the beginning of what is written to it."""

    kept = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.kept += bytes(data[: MAX_PRINTED - len(self.kept)])
        return len(data)

    def close(self) -> None:
        """Stay open: a logging handler made in one call still writes here in the next."""


class Strictness:
    """What code has asked for so far with `np.seterr` and `warnings.filterwarnings("error")`."""

    def __init__(self) -> None:
        self.float_errors: Any = np.geterr()
        self.filters = list(warnings.filters)


@contextlib.contextmanager
def quiet(printed: Any = None, strictness: Strictness | None = None) -> Iterator[None]:
    """Within this, input() raises, output goes to `printed`, and no warning is shown."""
    streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin = io.StringIO()
    sink: Any = printed or Printed()
    sys.stdout = sys.stderr = io.TextIOWrapper(sink, "utf-8", "replace", write_through=True)
    float_errors = strictness.float_errors if strictness else DEFAULT_FLOAT_ERRORS
    try:
        with warnings.catch_warnings(), np.errstate(**float_errors):
            warnings.showwarning = lambda *args, **kwargs: None
            warnings.filters[:] = strictness.filters if strictness else []  # type: ignore[index]
            yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
