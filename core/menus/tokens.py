"""Many texts turned into one array of word IDs, so that all later work is done by numpy."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np
from anyascii import anyascii

from core.arrays import Ints
from core.menus.tables import read_table


class Gap(IntEnum):
    """What comes before a word, from the weakest break to the strongest."""

    SPACE = 0
    PAUSE = 1
    CLAUSE = 2
    SENTENCE = 3
    TEXT = 4


UNKNOWN = 0
_ABBREVIATIONS = ("dr", "st", "mr", "mrs", "ms", "oz", "lb", "vs", "gen")
_NOT_PLURALS = frozenset({"fries", "greens", "chips", "this", "does", "news", "bites", "tips", "ends", "sticks"})
_ENDINGS = {"ie": "y", "oe": "o", "che": "ch", "she": "sh", "sse": "ss", "xe": "x"}
_ACCENT = "\x01"  # stands in for a combining mark, which takes up a position but is no letter
_TEXT_BREAK = "\x02"
_UNUSUAL = re.compile(r"[^\x03-\x7f]")
_LETTERS = bytes(
    ord(char.lower()) if char.isascii() and (char.isalnum() or char in f"'&${_ACCENT}") else ord(" ")
    for char in map(chr, range(256))
)
_MARKS = {",:()/": Gap.PAUSE, ";": Gap.CLAUSE, ".!?\n": Gap.SENTENCE, _TEXT_BREAK: Gap.TEXT}
_GAPS = bytes(max(gap * (chr(code) in marks) for marks, gap in _MARKS.items()) for code in range(256))


@cache
def _spellings() -> dict[str, str]:
    return {
        _singular(variant): _singular(word) for (word,), variants in read_table("spellings") for variant in variants
    }


def _singular(word: str) -> str:
    if word in _NOT_PLURALS or len(word) < 4:
        return word
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    ending = word[-2:] if word[-2:] in _ENDINGS else word[-3:]
    return word.removesuffix(ending) + _ENDINGS.get(ending, ending)


@lru_cache(1 << 15)
def base_form(word: str) -> str:
    """What a word's plural and other spellings share. It is a key and is never shown."""
    if word[0] == "$":
        return "$"
    if word[0].isdigit():
        return "0"
    word = _singular(word.replace(_ACCENT, "").replace("n't", "nt").replace("'s", "s"))
    return _spellings().get(word, word) or _ACCENT


@lru_cache(1 << 12)
def _stand_in(char: str) -> str:
    """One ASCII character for any other, so that offsets into the text hold."""
    if unicodedata.combining(char):
        return _ACCENT
    if char in "–—":
        return ","
    if char in "€£":
        return "$"
    if char in "’‘´…。！？" or unicodedata.name(char, "").startswith("LATIN"):
        return anyascii(char)[:1] or " "
    return " "


def _ascii(text: str) -> str:
    if not text.isascii() or _TEXT_BREAK in text:
        text = _UNUSUAL.sub(lambda found: _stand_in(found[0]), text)
    return text


def _letters(text: str) -> bytes:
    """The text in lower case with everything but words blanked, quotation marks included."""
    return text.encode().translate(_LETTERS).replace(b" '", b"  ").replace(b"' ", b"  ")


def split_words(text: str) -> list[str]:
    return _letters(f" {_ascii(text)} ").decode().split()


def key_of(phrase: str) -> str:
    """The same for "Crème Brûlées" and "creme brulee"."""
    return " ".join(map(base_form, split_words(phrase)))


class Words(dict[str, int]):
    """The ID of a word as it is written; `UNKNOWN` unless its base form was listed."""

    def __init__(self, forms: Iterable[str]) -> None:
        self.forms = list(dict.fromkeys(["", *_ABBREVIATIONS, *forms]))
        self.ids = {form: number for number, form in enumerate(self.forms)}

    def __missing__(self, word: str) -> int:
        number = self.ids.get(base_form(word), UNKNOWN)
        if len(self) < 200_000:
            self[word] = number
        return number

    def table(self, values: Iterable[tuple[str, float]], dtype: type) -> np.ndarray:
        """An array indexed by ID, from pairs of base form and value."""
        table: np.ndarray = np.zeros(len(self.forms), dtype)
        for form, value in values:
            table[self.ids[form]] = value
        return table


@dataclass(frozen=True)
class Tokens:
    """The words of some texts, one element each."""

    written: list[str]
    """In lower case and without accents."""
    ids: Ints
    gap: Ints
    start: Ints
    """Offset into the texts, which are joined by one character."""
    text_ends: Ints

    def __len__(self) -> int:
        return len(self.ids)

    def text_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.text_ends, self.start[tokens], side="right")

    def span(self, first: int, last: int) -> tuple[int, int]:
        return int(self.start[first]), int(self.start[last]) + len(self.written[last])


def tokenize(texts: Sequence[str], words: Words) -> Tokens:
    joined = _TEXT_BREAK.join(["", *map(_ascii, texts), ""]).replace(" - ", " , ").replace("--", ", ")
    letters = _letters(joined)
    written = letters.decode().split()
    ids = np.fromiter(map(words.__getitem__, written), np.int32, len(written))
    inside = np.frombuffer(letters, np.uint8) != ord(" ")
    start = np.flatnonzero(inside[1:] > inside[:-1])
    text_ends = np.cumsum([len(text) + 1 for text in texts])
    return Tokens(written, ids, _gaps(joined.encode(), start, ids), start, text_ends)


def _gaps(joined: bytes, start: Ints, ids: Ints) -> Ints:
    strength = np.frombuffer(joined.translate(_GAPS), np.uint8)
    marks = np.flatnonzero(strength != 0)
    following = np.searchsorted(start, marks)
    chars = np.frombuffer(joined + b" ", np.uint8)
    previous = np.append(UNKNOWN, ids)[following]
    abbreviated = (previous > UNKNOWN) & (previous <= len(_ABBREVIATIONS))
    decimal = (chars[marks + 1] >= ord("0")) & (chars[marks + 1] <= ord("9"))
    real = (chars[marks] != ord(".")) | ~(abbreviated | decimal)
    gap = np.zeros(len(start) + 1, np.uint8)
    np.maximum.at(gap, following[real], strength[marks[real]])
    return gap[:-1]
