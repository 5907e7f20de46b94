"""Turning a batch of texts into one array of word IDs, so that numpy can do all later work."""

import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints, Mask
from core.dishes.spelling import Typos, as_ascii, base_form, only_words

UNKNOWN = 0
_SLOTS = 262_139  # a prime
_FIRST_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)


class Gap(IntEnum):
    """What comes before a word, from the weakest break to the strongest."""

    SPACE = 0
    PAUSE = 1
    CLAUSE = 2
    SENTENCE = 3
    TEXT = 4


_GAP_OF_MARK = dict.fromkeys(",:()/", Gap.PAUSE) | {";": Gap.CLAUSE} | dict.fromkeys(".!?\n", Gap.SENTENCE)
_GAP_OF_CHAR = bytes(_GAP_OF_MARK.get(chr(code), Gap.SPACE) for code in range(256))
_DASH = re.compile(r"-(?:(?=-)|(?<= -)(?= ))")  # "--" or " - ", but not a hyphen
_NO_FULL_STOP = re.compile(r"\.(?:(?=\d)|(?<=\b(?:[Dd]r|[Ss]t|[Mm]r|oz|lb|vs)\.))")  # "12.5 oz." and "Dr."


class WordIds:
    """Numbers the listed base forms. Any other word is `UNKNOWN`, unless `typos` corrects it to a listed one."""

    def __init__(self, forms: Iterable[str], typos: Typos | None = None) -> None:
        self.forms = list(dict.fromkeys(["", *forms]))
        self.ids = {form: number for number, form in enumerate(self.forms)}
        self._typos, self._lock = typos or Typos(), threading.Lock()
        self._heads, self._tails = np.zeros((2, _SLOTS), np.uint64)
        self._cached_ids = np.zeros(_SLOTS, np.int32)

    def look_up(self, letters: str, start: Ints, end: Ints) -> Ints:
        """Return the ID of the word between each start and end, or `UNKNOWN` for a word of over 16 letters.

        With a dict look-up for every word, mining and training miss their speed targets. So the cache is a hash table
        in arrays. Its key is a word's letters, read as two 64-bit integers: the head and the tail.
        """
        integer_at = np.ndarray(len(letters) + 8, "<u8", letters.encode() + bytes(16), strides=(1,))
        size = end - start
        head, tail = (integer_at[start + skip] & _FIRST_BYTES.take(size - skip, mode="clip") for skip in (0, 8))
        slot = ((head + 31 * tail) % _SLOTS).astype(int)
        with self._lock:
            ids = self._cached_ids.take(slot)
            new = np.flatnonzero((self._heads.take(slot) != head) | (self._tails.take(slot) != tail))
        distinct, which = np.unique(np.column_stack([head[new], tail[new]]).view("S16").ravel(), return_inverse=True)
        forms = (base_form(word.decode()) for word in distinct.tolist())
        found = [self.ids.get(form) or self.ids.get(self._typos.correct(form), UNKNOWN) for form in forms]
        ids[new] = np.take(found, which)
        with self._lock:
            self._heads[slot[new]], self._tails[slot[new]], self._cached_ids[slot[new]] = head[new], tail[new], ids[new]
        ids[size > 16] = UNKNOWN
        return ids

    def table(self, values: Iterable[tuple[str, float]], dtype: type) -> NDArray[Any]:
        """Return an array indexed by ID, from pairs of base form and value."""
        table: NDArray[Any] = np.zeros(len(self.forms), dtype)
        for form, value in values:
            table[self.ids[form]] = value
        return table

    def mask(self, forms: Iterable[str]) -> Mask:
        """Return an array indexed by ID that is true for these base forms."""
        return self.table(((form, True) for form in forms), bool)


@dataclass(frozen=True)
class Tokens:
    """The words of some texts. `ids`, `gap`, `start` and `end` have one element for each word."""

    ids: Ints
    gap: Ints
    start: Ints
    end: Ints
    """With `start`, offsets into the texts, which are joined by one space."""
    text_ends: Ints
    letters: str
    """The joined texts, as `only_words` leaves them."""

    def __len__(self) -> int:
        return len(self.ids)

    def text_of(self, tokens: Ints) -> Ints:
        """Return the number of the text that each of these tokens is in."""
        return np.searchsorted(self.text_ends, self.start[tokens], side="right")

    def forms(self, start: int, end: int) -> list[str]:
        """Return the base forms between two offsets, unknown words included."""
        return list(map(base_form, self.letters[start:end].split()))


def tokenize(texts: Sequence[str], words: WordIds) -> Tokens:
    joined = " ".join(map(as_ascii, texts))
    letters = only_words(joined)
    in_word = np.frombuffer(f" {letters} ".encode(), np.uint8) != ord(" ")
    edges = np.flatnonzero(np.diff(in_word))
    start, end = edges[::2].copy(), edges[1::2]
    ids = words.look_up(letters, start, end)
    text_ends = np.cumsum([len(text) + 1 for text in texts], dtype=int)
    gap = _gaps(joined, start)
    gap[np.searchsorted(start, np.append(0, text_ends))] = Gap.TEXT
    return Tokens(ids, gap[:-1], start, end, text_ends, letters)


def _gaps(text: str, start: Ints) -> Ints:
    """The strongest punctuation mark before each word, and after the last."""
    chars = _DASH.sub(",", _NO_FULL_STOP.sub(" ", text)).encode()
    strength = np.frombuffer(chars.translate(_GAP_OF_CHAR), np.uint8)
    marks = np.flatnonzero(strength != 0)
    gap = np.zeros(len(start) + 1, np.uint8)
    np.maximum.at(gap, np.searchsorted(start, marks), strength[marks])
    return gap
