"""Many texts turned into one array of word IDs, so that all later work is done by numpy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints
from core.menus.spelling import TEXT_BREAK, Typos, as_ascii, base_form, only_words


class Gap(IntEnum):
    """What comes before a word, from the weakest break to the strongest."""

    SPACE = 0
    PAUSE = 1
    CLAUSE = 2
    SENTENCE = 3
    TEXT = 4


UNKNOWN = 0
_ABBREVIATIONS = ("dr", "st", "mr", "mrs", "ms", "oz", "lb", "vs", "gen")
_MARKS = {",:()/": Gap.PAUSE, ";": Gap.CLAUSE, ".!?\n": Gap.SENTENCE, TEXT_BREAK: Gap.TEXT}
_GAPS = bytes(max(gap * (chr(code) in marks) for marks, gap in _MARKS.items()) for code in range(256))
_LONGEST_WORD = 16
_KEEP_BYTES = np.array([(1 << 8 * min(size, 8)) - 1 for size in range(_LONGEST_WORD + 1)], np.uint64)
_SLOTS = 1 << 18
_ID_BITS = np.uint64((1 << 20) - 1)


class Words:
    """IDs for the listed base forms. Any other word is `UNKNOWN`, unless `typos` can correct it."""

    def __init__(self, forms: Iterable[str], typos: Typos | None = None) -> None:
        self._typos = typos or Typos([])
        self.forms = list(dict.fromkeys(["", *_ABBREVIATIONS, *forms]))
        self.ids = {form: number for number, form in enumerate(self.forms)}
        # Making a Python string of every word would take most of mining's time, so words already met are
        # remembered here by hash: its low bits pick the slot, which holds its high bits and the ID.
        self._met = np.zeros(_SLOTS, np.uint64)

    def table(self, values: Iterable[tuple[str, float]], dtype: type) -> NDArray[Any]:
        """An array indexed by ID, from pairs of base form and value."""
        table: NDArray[Any] = np.zeros(len(self.forms), dtype)
        for form, value in values:
            table[self.ids[form]] = value
        return table

    def look_up(self, letters: bytes, start: Ints, end: Ints) -> Ints:
        hashes = _hashes(letters, start, end)
        met = self._met.take(hashes.view(np.int64) & (_SLOTS - 1))
        ids = (met & _ID_BITS).astype(np.int32)
        if len(missed := np.flatnonzero(met ^ hashes > _ID_BITS)):
            new, first, which = np.unique(hashes[missed], return_index=True, return_inverse=True)
            spans = zip(start[missed[first]].tolist(), end[missed[first]].tolist(), strict=True)
            found = np.array([self._id_of(letters[a:b]) for a, b in spans], np.uint64)
            self._met[new.view(np.int64) & (_SLOTS - 1)] = new & ~_ID_BITS | found
            ids[missed] = found[which]
        return ids

    def _id_of(self, word: bytes) -> int:
        if len(word) > _LONGEST_WORD:
            return UNKNOWN
        form = base_form(word.decode())
        return self.ids.get(form) or self.ids.get(self._typos.meant(form) or "", UNKNOWN)


def _hashes(letters: bytes, start: Ints, end: Ints) -> NDArray[np.uint64]:
    """From each word's length and its first and last eight bytes, each read as one integer."""
    eights = np.ndarray(len(letters), "<u8", letters + bytes(8), strides=(1,))
    size = end - start
    hashes = (eights[start] & _KEEP_BYTES.take(size, mode="clip")) * np.uint64(0x9E3779B97F4A7C15)
    long = np.flatnonzero(size > 8)
    hashes[long] ^= eights[end[long] - 8] * np.uint64(0xC2B2AE3D27D4EB4F) + size[long].astype(np.uint64)
    return hashes ^ hashes >> np.uint64(32)


@dataclass(frozen=True)
class Tokens:
    """The words of some texts, one element each."""

    ids: Ints
    gap: Ints
    start: Ints
    end: Ints
    """With `start`, offsets into the texts, which are joined by one character."""
    text_ends: Ints
    letters: bytes

    def __len__(self) -> int:
        return len(self.ids)

    def text_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.text_ends, self.start[tokens], side="right")

    def forms(self, start: int, end: int) -> list[str]:
        """The base forms between two offsets, unknown words included."""
        return list(map(base_form, self.letters[start:end].decode().split()))


def tokenize(texts: Sequence[str], words: Words) -> Tokens:
    joined = TEXT_BREAK.join(["", *map(as_ascii, texts), ""]).replace(" - ", " , ").replace("--", ", ").encode()
    letters = only_words(joined)
    inside = np.frombuffer(letters, np.uint8) != ord(" ")
    start, end = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).T.copy()
    letters = letters[1:]
    ids = words.look_up(letters, start, end)
    return Tokens(ids, _gaps(joined, start, ids), start, end, np.cumsum([len(text) + 1 for text in texts]), letters)


def _gaps(joined: bytes, start: Ints, ids: Ints) -> Ints:
    strength = np.frombuffer(joined.translate(_GAPS), np.uint8)
    marks = np.flatnonzero(strength != 0)
    following = np.searchsorted(start, marks)
    chars = np.frombuffer(joined + b" ", np.uint8)
    previous = np.append(np.int32(UNKNOWN), ids)[following]
    abbreviated = (previous > UNKNOWN) & (previous <= len(_ABBREVIATIONS))
    decimal = (chars[marks + 1] >= ord("0")) & (chars[marks + 1] <= ord("9"))
    real = (chars[marks] != ord(".")) | ~(abbreviated | decimal)
    gap = np.zeros(len(start) + 1, np.uint8)
    np.maximum.at(gap, following[real], strength[marks[real]])
    return gap[:-1]
