"""The messages to and from the engine. src/bridge/wire.ts, the other end, gives their format."""

import io
import json
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from ._errors import InvalidInputError

HEADER = struct.Struct("<II")


def encode(content: dict[str, Any]) -> bytes:
    pieces: list[bytes] = []
    size = 0

    def stand_in(value: object) -> object:
        nonlocal size
        if isinstance(value, bytes | bytearray | memoryview):
            value = np.frombuffer(value, np.uint8)
        if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"found a {type(value).__name__}")
        offset, padding = size, -value.nbytes % 8
        pieces.extend((value.tobytes(), bytes(padding)))
        size += value.nbytes + padding
        return {"$array": [value.dtype.str[1:], offset, value.size]}

    text = to_json(content, stand_in).encode()
    return b"".join([HEADER.pack(len(text), size), text, *pieces])


def to_json(content: object, stand_in: Callable[[object], object]) -> str:
    try:
        return json.dumps(content, default=stand_in, allow_nan=False)
    except (TypeError, ValueError) as error:
        message = f"The engine takes finite numbers, text, lists and dicts: {error}."
        raise InvalidInputError("INVALID_ARGUMENT", message) from None


def decode(body: memoryview, text_bytes: int) -> Any:
    """The arrays are writable views of `body`, which belongs to this reply alone."""

    def revive(fields: dict[str, Any]) -> object:
        if "$array" not in fields:
            return fields
        dtype, offset, count = fields["$array"]
        return np.frombuffer(body, dtype, count, text_bytes + offset)

    return json.loads(str(body[:text_bytes], "utf-8"), object_hook=revive)


class Transfer:
    """Moves a buffer through a pipe. After any exception, `finish` goes on where it stopped."""

    def __init__(self, move: Callable[[memoryview], int], buffer: bytes | bytearray) -> None:
        self.buffer = buffer
        self._move = move
        self._counts = [0]

    def finish(self) -> None:
        while (done := sum(self._counts)) < len(self.buffer):
            self._counts = [done]
            # Ctrl-C can strike between any two bytecodes. This moves and counts within one.
            self._counts.extend(map(self._move, [memoryview(self.buffer)[done:]]))
            if not self._counts[-1]:
                raise EOFError


class Exchange:
    """One request and its reply."""

    def __init__(self, requests: io.FileIO, replies: io.FileIO, message: bytes) -> None:
        self._read = replies.readinto
        self._request = Transfer(requests.write, message)
        self._header = Transfer(self._read, bytearray(HEADER.size))
        self._body: Transfer | None = None
        self.reply_bytes = 0

    def finish(self) -> Any:
        self._request.finish()
        self._header.finish()
        text_bytes, data_bytes = HEADER.unpack(self._header.buffer)
        self.reply_bytes = HEADER.size + text_bytes + data_bytes
        self._body = self._body or Transfer(self._read, bytearray(text_bytes + data_bytes))
        self._body.finish()
        return decode(memoryview(self._body.buffer), text_bytes)
