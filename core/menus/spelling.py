"""One key for all the ways of writing a word: case, accents, plurals and other spellings."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from anyascii import anyascii
from rapidfuzz.distance import OSA

from core.menus.tables import read_table

TEXT_BREAK = "\x02"
_ACCENT = "\x01"  # stands in for a combining mark, which takes up a position but is no letter
_UNUSUAL = re.compile(r"[^\x03-\x7f]")
_WORD_BYTES = bytes(
    ord(char.lower()) if char.isascii() and (char.isalnum() or char in f"'&${_ACCENT}") else ord(" ")
    for char in map(chr, range(256))
)
_NOT_PLURALS = frozenset({"fries", "greens", "chips", "this", "does", "bites", "tips", "sticks", "tenders", "frites"})
_ENDINGS = {"ie": "y", "oe": "o", "che": "ch", "she": "sh", "sse": "ss", "xe": "x"}
_TYPOS_FROM = 7  # shorter words too often have the outline of another word
_DOUBLED = re.compile(r"([^aeiou])(?=\1)")
_VOWELS = str.maketrans("aeiou", "*****")


def as_ascii(text: str) -> str:
    """Of the same length, so that offsets into the text hold."""
    if text.isascii() and TEXT_BREAK not in text:
        return text
    return _UNUSUAL.sub(lambda found: _stand_in(found[0]), text)


@lru_cache(1 << 12)
def _stand_in(char: str) -> str:
    name = unicodedata.name(char, "")
    if unicodedata.combining(char):
        return _ACCENT
    if char in "€£":
        return "$"
    if char in "’‘´…。！？" or name.startswith("LATIN"):
        return anyascii(char)[:1] or " "
    # A dash, a bullet or an emoji parts one remark from the next.
    return "," if char in "–—•，" or unicodedata.category(char) == "So" else " "


def only_words(text: bytes) -> bytes:
    """In lower case, with everything but words blanked, quotation marks included."""
    return text.translate(_WORD_BYTES).replace(b" '", b"  ").replace(b"' ", b"  ")


def split_words(text: str) -> list[str]:
    return only_words(f" {as_ascii(text)} ".encode()).decode().split()


def key_of(phrase: str) -> str:
    """The same for "Crème Brûlées" and "creme brulee"."""
    return " ".join(map(base_form, split_words(phrase)))


@lru_cache(1 << 14)
def base_form(word: str) -> str:
    """A key, never shown, so "hummus" may safely lose its "s"."""
    if word[0] == "$":
        return "$"
    if word[0].isdigit():
        return "0"
    word = _singular(word.replace(_ACCENT, "").replace("n't", "nt").replace("'s", "s"))
    return _spellings().get(word, word) or _ACCENT


@cache
def _spellings() -> dict[str, str]:
    rows = read_table("spellings")
    return {_singular(variant): _singular(word) for (word,), variants in rows for variant in variants}


def _singular(word: str) -> str:
    if word in _NOT_PLURALS or len(word) < 4:
        return word
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    ending = word[-2:] if word[-2:] in _ENDINGS else word[-3:]
    return word.removesuffix(ending) + _ENDINGS.get(ending, ending)


class Typos:
    """Corrects the mistakes that foreign names invite: one wrong vowel, and letters doubled or not."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._by_outline: dict[str, list[str]] = {}
        for key in sorted(key for key in keys if len(key) >= _TYPOS_FROM):
            self._by_outline.setdefault(_undoubled(key).translate(_VOWELS), []).append(key)

    def meant(self, key: str) -> str | None:
        if len(key) < _TYPOS_FROM:
            return None
        typed = _undoubled(key)
        similar = self._by_outline.get(typed.translate(_VOWELS), ())
        return next((word for word in similar if OSA.distance(typed, _undoubled(word)) <= 1), None)


def _undoubled(key: str) -> str:
    return _DOUBLED.sub("", key)
