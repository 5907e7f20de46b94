"""Comparing text as people type it, and showing it safely."""

import re
import unicodedata

from anyascii import anyascii

UNSPACED = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u3005\u3041-\u30fa\u30fc\uac00-\ud7a3"  # Kana, Hangul
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+)"  # Han
)
"""A run of a script in which names are written without spaces between the words."""
_VARIANTS = {katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)} | {ord("臺"): ord("台")}
_SPELLING = re.compile("[\u200c\u200d\u180e\u0600-\u0605\u06dd\U000e0020-\U000e007f]")
"""Format characters that are part of a word or an emoji: joiners, Arabic number signs and the tags of a flag."""
_STRAY_TAGS = re.compile("(\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f)|[\U000e0020-\U000e007f]")
_LOWER_OR_BLANK = bytes(ord(char.lower() if char.isalnum() else " ") for char in map(chr, range(128))).ljust(256)


def fold(text: str) -> str:
    """Drop case, accents, script and punctuation, so that "Café Léon's" and "cafe leons" are equal."""
    plain = anyascii(text).replace("&", " and ").encode().translate(_LOWER_OR_BLANK, b"'`")
    return " ".join(plain.decode().split())


def words_of(text: str) -> list[str]:
    """Like `fold`, but scripts without spaces stay as written: 利家 and 李家 sound alike and are different names."""
    if text.isascii():
        return fold(text).split()
    parts = UNSPACED.split(unicodedata.normalize("NFKC", text))
    return [
        word
        for at, part in enumerate(parts)
        for word in ([part.translate(_VARIANTS)] if at % 2 else fold(part).split())
    ]


def visible(text: str) -> str:
    """On one line, and without the characters that steer a terminal, reorder a line or hide in it."""
    if text.strip() and not text.isprintable():
        # Discord refuses an empty label.
        text = _STRAY_TAGS.sub(r"\1", "".join(map(_shown, text))).strip() or "\N{REPLACEMENT CHARACTER}"
    return " ".join(text.split())


def _shown(character: str) -> str:
    if character.isspace():
        return " "
    steers = unicodedata.category(character) in ("Cc", "Cf", "Cs") and not _SPELLING.match(character)
    return "" if steers else character


def clip(text: str, limit: int) -> str:
    text = visible(text)
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
