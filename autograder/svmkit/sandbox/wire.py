"""Messages between processes: JSON, after its length."""

import json
import os
from collections.abc import Callable
from typing import Any


def pack(message: Any) -> bytes:
    data = json.dumps(message).encode()
    return len(data).to_bytes(4, "big") + data


def send(fd: int, message: Any) -> None:
    data = memoryview(pack(message))
    while data:
        data = data[os.write(fd, data) :]


def receive(read: Callable[[int], bytes]) -> Any:
    return unpack(receive_packed(read))


def receive_packed(read: Callable[[int], bytes], limit: int = 2**30) -> bytes:
    """The next message. Raises EOFError at the end, and ValueError if it is too long."""
    size = int.from_bytes(_exactly(read, 4), "big")
    if size > limit:
        raise ValueError("message too long")
    return _exactly(read, size)


def _exactly(read: Callable[[int], bytes], size: int) -> bytes:
    blocks = []
    while size:
        if not (block := read(size)):
            raise EOFError
        blocks.append(block)
        size -= len(block)
    return b"".join(blocks)


def unpack(data: bytes) -> Any:
    """Raises ValueError for anything malformed."""
    try:
        return json.loads(data)
    except RecursionError:
        raise ValueError("message nested too deeply") from None
