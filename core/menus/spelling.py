"""One key for all the ways of writing a word: case, accents, plurals and other spellings."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from anyascii import anyascii
from rapidfuzz.distance import OSA

from core.menus.tables import read_table

_ACCENT = "\x01"  # stands in for a combining mark, which takes up a position but is no letter
WORD_BYTES = bytes(
    ord(char.lower()) if char.isascii() and (char.isalnum() or char in f"'&${_ACCENT}") else ord(" ")
    for char in map(chr, range(256))
)
_UNUSUAL = re.compile(r"[^\x00-\x7f]")
_NOT_PLURALS = ("fries", "greens", "chips", "this", "does", "bites", "tips", "sticks", "tenders", "frites")
_STEMMING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" \$\S+", " $"),
        (r" \d\S*", " 0"),
        (r"s (?<=\S\S[^ s]s )" + "".join(f"(?<! {word} )" for word in _NOT_PLURALS), " "),
        # Where the plural leaves the singular in doubt: cookies and curries, quiches and peaches.
        (r"ie (?<=\S{4} )", "y "),
        (r"e (?:(?<=\S\S[ox]e )|(?<=\S[cs]he )|(?<=\Ssse ))", " "),
    )
]
_TYPOS_FROM = 7  # shorter words too often have the outline of another word
_DOUBLED = re.compile(r"([^aeiou])(?=\1)")
_VOWELS = str.maketrans("aeiou", "*****")


def as_ascii(text: str) -> bytes:
    """Of the same length, so that offsets into the text hold."""
    return _UNUSUAL.sub(lambda found: _stand_in(found[0]), text).encode()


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


def split_words(text: str) -> list[str]:
    """In lower case and without quotation marks, as `tokenize` finds them in bulk."""
    return as_ascii(f" {text} ").translate(WORD_BYTES).decode().replace(" '", " ").replace("' ", " ").split()


def key_of(phrase: str) -> str:
    """The same for "Crème Brûlées" and "creme brulee"."""
    return " ".join(map(base_form, split_words(phrase)))


@lru_cache(1 << 14)
def base_form(word: str) -> str:
    return base_forms([word])[0]


def base_forms(words: Iterable[str]) -> list[str]:
    """Keys, never shown, so "hummus" may safely lose its "s"."""
    spellings = _spellings()
    return [spellings.get(stem, stem) or _ACCENT for stem in _stems(words)]


@cache
def _spellings() -> dict[str, str]:
    rows = [_stems([word, *variants]) for (word,), variants in read_table("spellings")]
    return {variant: word for word, *variants in rows for variant in variants}


def _stems(words: Iterable[str]) -> list[str]:
    """Each rule makes one pass over all the words, which is quicker than taking them in turn."""
    text = " ".join(["", *words, ""]).replace(_ACCENT, "").replace("n't", "nt").replace("'s", "s")
    for pattern, replacement in _STEMMING:
        text = pattern.sub(replacement, text)
    return text.split(" ")[1:-1]


class Typos:
    """Corrects the mistakes that foreign names invite: one wrong vowel, and letters doubled or not."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._by_outline: dict[str, list[tuple[str, str]]] = {}
        for key, undoubled, outline in sorted(_outlined(keys)):
            self._by_outline.setdefault(outline, []).append((key, undoubled))

    def meant(self, keys: Iterable[str]) -> dict[str, str]:
        """For those of `keys` that are near a known one."""
        return {
            key: known
            for key, typed, outline in _outlined(keys)
            if outline in self._by_outline
            for known, undoubled in reversed(self._by_outline[outline])
            if OSA.distance(typed, undoubled) <= 1
        }


def _outlined(keys: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """The long keys, each also without doubled letters, and then with its vowels masked."""
    long = [key for key in keys if len(key) >= _TYPOS_FROM]
    undoubled = _DOUBLED.sub("", "\n".join(long))
    return zip(long, undoubled.splitlines(), undoubled.translate(_VOWELS).splitlines(), strict=True)
