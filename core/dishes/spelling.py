"""One key for all the ways of writing a word: case, accents, plurals and other spellings."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from anyascii import anyascii

from core.dishes.tables import read_table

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
    others = spellings()
    return [others.get(stem, stem) for stem in _stems(words)]


@cache
def spellings() -> dict[str, str]:
    """The base form for each stem that is another spelling of it. A lone accent leaves no stem, but is a word."""
    rows = [_stems([word, *variants]) for (word,), variants in read_table("spellings")]
    return {"": _ACCENT} | {variant: word for word, *variants in rows for variant in variants}


def _stems(words: Iterable[str]) -> list[str]:
    return stemmed(" ".join([*words, ""])).split(" ")[:-1]


def stemmed(words: str) -> str:
    """Each word is followed by a space. A rule makes one pass over them all, which is quicker than taking turns."""
    text = f" {words}".replace(_ACCENT, "").replace("n't", "nt").replace("'s", "s")
    for pattern, replacement in _STEMMING:
        text = pattern.sub(replacement, text)
    return text[1:]
