"""Turning a file's bytes into text."""

import math
import re
from itertools import islice
from typing import NamedTuple

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding, iana_name

from core.text import clip

_WESTERN = "cp1252"
_SUPERSETS = {
    "ascii": _WESTERN,
    "latin_1": _WESTERN,
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
}
"""Browsers read these encodings as larger ones, so pages that declare them use the extra characters, such as €."""
_WORD = re.compile(r'[^\s,;|"<>]+')


class Decoded(NamedTuple):
    """A file's text."""

    text: str
    warning: str
    """For the user, if the encoding had to be assumed; otherwise empty."""


def decode(data: bytes, charset: str = "") -> Decoded | None:
    """The text in Unicode, in the `charset` of its HTTP header, in the one that it declares, or else in Windows-1252.

    None if it is not text.
    """
    declared = [iana_name(name, strict=False) for name in (charset, any_specified_encoding(data)) if name]
    # A short list is too little to detect an encoding from: left to itself, the library takes "Café Léon" for Urdu.
    known = ["utf_8", "utf_16", "utf_32", *(_SUPERSETS.get(name, name) for name in declared)]
    encodings = [*known, _WESTERN]
    readings = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    reading = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    if reading is None or "\0" in (text := str(reading)):
        return None
    return Decoded(text, "" if reading.encoding in known else _warning(text))


def _warning(text: str) -> str:
    """It quotes a word for each of the first few special characters, since only some of them may be wrong."""
    lines = islice((line for line in text.splitlines() if not line.isascii()), 100)
    words = (word for line in lines for word in _WORD.findall(line[:1000]))
    by_character = {character: word for word in words for character in word if not character.isascii()}
    examples = ", ".join(clip(word, 20) for word in islice(dict.fromkeys(by_character.values()), 6))
    return (
        f"The file is not UTF-8, so I read it as Western European text: {examples}. "
        "If that is garbled, save the file as UTF-8 and try again."
    )
