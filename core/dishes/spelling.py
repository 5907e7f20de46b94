"""Normalising words, so that case, accents, plurals, other spellings and typos all give one key."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from anyascii import anyascii
from rapidfuzz.distance import OSA

from core.places.data import read_csv

_ACCENT = "\x01"  # stands in for a combining mark, which takes up a position but is no letter
_WORD_CHARS = bytes(
    ord(char.lower()) if char.isascii() and (char.isalnum() or char in f"'&${_ACCENT}") else ord(" ")
    for char in map(chr, range(256))
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_QUOTE = re.compile(r"'(?:(?<= ')|(?= ))")  # an apostrophe with a space before or after it
_NOT_PLURALS = frozenset({"fries", "greens", "chips", "this", "does", "bites", "tips", "sticks", "tenders", "frites"})
_STEM_FROM = 4
_TYPOS_FROM = 7  # shorter words too often have the outline of another word
_DOUBLED = re.compile(r"([^aeiou])(?=\1)")
_MASK_VOWELS = str.maketrans("aeiou", "*****")


def read_table(name: str, package: str = "core.dishes") -> Iterator[tuple[list[str], list[str]]]:
    """Yield the rows of a word list in `data/`: the leading columns, and the last one split at semicolons."""
    for row in read_csv(f"data/{name}.csv", package):
        *columns, entries = row.values()
        yield columns, entries.split(";")


def as_ascii(text: str) -> str:
    """Return the text in ASCII, character for character, so that offsets into it hold."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda found: _ascii_char(found[0]), text)


@lru_cache(1 << 12)
def _ascii_char(char: str) -> str:
    if unicodedata.combining(char):
        return _ACCENT
    if char in "€£":
        return "$"
    if char in "’‘´…。！？" or unicodedata.name(char, "").startswith("LATIN"):
        return anyascii(char)[:1] or " "
    # A dash, a bullet or an emoji parts one remark from the next.
    return "," if char in "–—•，" or unicodedata.category(char) == "So" else " "


def only_words(text: str) -> str:
    """Return the text in lower-case ASCII, with a space for each punctuation or quotation mark. Offsets hold."""
    letters = as_ascii(f" {text} ").encode().translate(_WORD_CHARS).decode()
    return _QUOTE.sub(" ", letters)[1:-1]


def split_words(text: str) -> list[str]:
    return only_words(text).split()


def key_of(phrase: str) -> str:
    """Return the base forms of a phrase's words: the same for "Crème Brûlées" and "creme brulee"."""
    return " ".join(map(base_form, split_words(phrase)))


@lru_cache(1 << 14)
def base_form(word: str) -> str:
    """Return the key of a word from `split_words`. It is never shown, so "hummus" may safely lose its "s"."""
    stem = _stem(word)
    return _spellings().get(stem, stem)


@cache
def _spellings() -> dict[str, str]:
    """The base form for each stem that is another spelling of it. A lone accent leaves no stem, but is a word."""
    rows = read_table("spellings")
    return {"": _ACCENT} | {_stem(variant): _stem(word) for (word,), variants in rows for variant in variants}


def _stem(word: str) -> str:
    word = word.replace(_ACCENT, "").replace("n't", "nt").replace("'s", "s")
    if word.startswith("$"):
        return "$"
    if word[:1].isdigit():
        return "0"
    if len(word) >= _STEM_FROM and word.endswith("s") and not word.endswith("ss") and word not in _NOT_PLURALS:
        word = word[:-1]
    if len(word) < _STEM_FROM:
        return word
    # The plural leaves the singular in doubt: cookies and curries, quiches and peaches.
    if word.endswith("ie"):
        return f"{word[:-2]}y"
    return word[:-1] if word.endswith(("oe", "xe", "che", "she", "sse")) else word


class Typos:
    """Corrects the mistakes that foreign names invite: one wrong vowel, and letters doubled or not."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._by_outline: dict[str, list[tuple[str, str]]] = {}
        for key in sorted(key for key in keys if len(key) >= _TYPOS_FROM):
            undoubled = _DOUBLED.sub("", key)
            self._by_outline.setdefault(undoubled.translate(_MASK_VOWELS), []).append((key, undoubled))

    def correct(self, key: str) -> str:
        """Return the first known key that is near this one, or else `key` itself."""
        if len(key) < _TYPOS_FROM:
            return key
        typed = _DOUBLED.sub("", key)
        similar = self._by_outline.get(typed.translate(_MASK_VOWELS), ())
        return next((known for known, undoubled in similar if OSA.distance(typed, undoubled) <= 1), key)
