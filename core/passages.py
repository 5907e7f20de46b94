"""Many texts as one run of bytes, so that they can go from a file to numpy without each becoming a string."""

from collections.abc import Iterable, Iterator

import numpy as np

_END = b"\xff"  # It never occurs in UTF-8.
KEEP_HALVES = "surrogatepass"
"""A text that was cut in the middle of an emoji holds half of it."""


class Passages:
    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        """Each text in UTF-8, and then a byte that ends it."""
        self.ends = np.flatnonzero(np.frombuffer(packed, np.uint8) == ord(_END)) + 1

    @staticmethod
    def pack(texts: Iterable[str]) -> bytes:
        return _END.join([text.encode("utf-8", KEEP_HALVES) for text in texts] + [b""])

    @staticmethod
    def of(texts: Iterable[str]) -> "Passages":
        return texts if isinstance(texts, Passages) else Passages(Passages.pack(texts))

    def __iter__(self) -> Iterator[str]:
        return (text.decode("utf-8", KEEP_HALVES) for text in self.packed.split(_END)[:-1])

    def part(self, start: int, stop: int) -> "Passages":
        first, last = np.append(0, self.ends).take([start, stop], mode="clip")
        return Passages(self.packed[first:last])
