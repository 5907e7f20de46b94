"""Words as offsets into one array of letters, since a Python string for each would hold the interpreter's lock."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints

Hashes = NDArray[np.uint64]
PADDING = np.frombuffer(b" " * 8, np.uint8)
LONGEST_WORD = 16
"""Hashes tell no longer ones apart."""
_KEEP_BYTES = np.array([(1 << 8 * min(size, 8)) - 1 for size in range(LONGEST_WORD + 1)], np.uint64)


class WordRun(NamedTuple):
    letters: Ints
    """ASCII, with a space after each word and `PADDING` at the end, since words are read eight bytes at a time."""
    start: Ints
    end: Ints

    @classmethod
    def of(cls, words: Iterable[str]) -> "WordRun":
        return cls.from_text(" ".join([*words, ""]))

    @classmethod
    def from_text(cls, text: str) -> "WordRun":
        """Each word is followed by one space."""
        letters = np.frombuffer(text.encode(), np.uint8)
        end = np.flatnonzero(letters == PADDING[0])
        return cls(np.append(letters, PADDING), np.append(0, end + 1)[:-1], end)

    def text(self, chosen: Ints) -> str:
        """Those words, each followed by one space."""
        start, stop = self.start[chosen], self.end[chosen] + 1
        sizes = stop - start
        return self.letters[np.repeat(stop - np.cumsum(sizes), sizes) + np.arange(sizes.sum())].tobytes().decode()

    def hashes(self) -> Hashes:
        """From each word's length and its first and last eight bytes, each read as one integer."""
        eights = np.ndarray(len(self.letters) - 7, "<u8", self.letters.data, strides=(1,))
        size = self.end - self.start
        hashes = (eights[self.start] & _KEEP_BYTES.take(size, mode="clip")) * np.uint64(0x9E3779B97F4A7C15)
        long = np.flatnonzero(size > 8)
        hashes[long] ^= eights[self.end[long] - 8] * np.uint64(0xC2B2AE3D27D4EB4F) + size[long].astype(np.uint64)
        return hashes ^ hashes >> np.uint64(32)
