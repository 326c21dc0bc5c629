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

    def exactly(size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (block := read(min(size - len(data), 2**20))):
                raise EOFError
            data += block
        return data

    size = int.from_bytes(exactly(4), "big")
    if size > limit:
        raise ValueError("message too long")
    return bytes(exactly(size))


def unpack(data: bytes) -> Any:
    """Raises ValueError for anything malformed."""
    try:
        return json.loads(data)
    except RecursionError:
        raise ValueError("message nested too deeply") from None
