"""Messages between processes: JSON, after its length."""

import json
import os
from collections.abc import Callable
from typing import Any


def pack(message: Any) -> bytes:
    """A message as bytes."""
    data = json.dumps(message).encode()
    return len(data).to_bytes(4, "big") + data


def send(fd: int, message: Any) -> None:
    """Write a message to a file descriptor."""
    data = memoryview(pack(message))
    while data:
        data = data[os.write(fd, data) :]


def receive(read: Callable[[int], bytes], limit: int = 2**30) -> Any:
    """The next message. Raises EOFError at the end, and ValueError for anything malformed."""
    size = int.from_bytes(_exactly(read, 4), "big")
    if size > limit:
        raise ValueError("message too long")
    try:
        return json.loads(_exactly(read, size))
    except RecursionError:
        raise ValueError("message nested too deeply") from None


def _exactly(read: Callable[[int], bytes], size: int) -> bytes:
    blocks = []
    while size:
        if not (block := read(size)):
            raise EOFError
        blocks.append(block)
        size -= len(block)
    return b"".join(blocks)
