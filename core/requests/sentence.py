"""A request's text, from which each reader takes the words that it understands."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii

from core.dishes.spelling import base_form
from core.text import visible, words_of

TAKEN = "\0"
NUMBER = r"(?<![\d.])(?<!\d,)(?:\d{1,6}(?:\.\d{1,6}|,\d\d?)?|\.\d{1,6})(?![.,]?\d)"
_PADDING = "\x1f"  # Counts as a space, and fills the room that "seven" leaves when it becomes "7".
_WORD = re.compile(r"\w+(?:'\w+)*|[&☕🌱\U0001f32d-\U0001f37f\U0001f950-\U0001f96f]")  # The ranges are emoji of food.

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth"
_TENTHS = "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_ORDINALS = {word: value for value, word in enumerate(f"{_FIRSTS} {_TENTHS}".split(), 1)} | {"thirtieth": 30}
_VALUES = (
    {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | _ORDINALS
)
_TENS_AND_UNITS = f"(?:{_TENS.replace(' ', '|')})[ -](?:{_UNITS.replace(' ', '|')}|{_FIRSTS.replace(' ', '|')})"
_NO_DATE = r"(?:(?<=\d\s)|(?<=\ba\s)|(?<=(?:one|day|mon|tue|wed|thu|fri|sat|sun)\s))second(?! of)"
"""As in "wait a second" and "fri second choice thai"."""
_IN_WORDS = f"{_TENS_AND_UNITS}|(?!{_NO_DATE})(?:{'|'.join(_VALUES)})"


class Word(NamedTuple):
    """A word, with its place in the text."""

    text: str
    start: int
    end: int

    @property
    def key(self) -> str:
        return key_of(self.text)


@lru_cache(1 << 12)
def key_of(phrase: str) -> str:
    """A key that is the same for every case, accent, plural and usual spelling of a phrase."""
    return " ".join(base_form(word) if word.isascii() and word.isalpha() else word for word in words_of(phrase))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """A pattern that matches whole words, in which a space stands for any run of spaces."""
    spaced = pattern.replace("[ ", r"[\s").replace(" ?", r"\s*").replace(" ", r"\s+")
    # The first test only saves time: most of a request is mentions, and no pattern starts within what was taken.
    return re.compile(rf"(?!{TAKEN}{TAKEN})(?:(?<!\w)|(?!\w))(?:{spaced})(?:(?!\w)|(?<!\w))")


def number(text: str) -> float:
    return float(text.replace(",", "."))


class Sentence:
    """The text as typed and, character for character, what is left of it: in lower case, with numbers as digits."""

    def __init__(self, text: str) -> None:
        self.text = visible(", ".join(text.splitlines()))
        plain = "".join(map(_plain, self.text))
        self.left = compiled(_IN_WORDS).sub(_in_digits, plain)
        self._words = [Word(word[0], *word.span()) for word in _WORD.finditer(plain)]
        self.refusal_ends: list[int] = []
        """Where each place that is ruled out ends."""

    def find(self, pattern: str) -> Iterator[re.Match[str]]:
        return compiled(pattern).finditer(self.left)

    def take_all(self, pattern: str) -> list[re.Match[str]]:
        matches = list(self.find(pattern))
        for match in matches:
            self.take_match(match)
        return matches

    def take_match(self, match: re.Match[str]) -> str:
        """Take it, and return it as it was typed."""
        self.take(*match.span())
        return self.typed(*match.span())

    def take(self, start: int, end: int) -> None:
        end = self._past_padding(end)
        self.left = self.left[:start] + TAKEN * (end - start) + self.left[end:]

    def before(self, at: int, pattern: str) -> re.Match[str] | None:
        """The match that ends just before a position."""
        return compiled(rf"(?:{pattern}) ?$").search(self.left, max(at - 60, 0), at)

    def take_before(self, at: int, pattern: str) -> bool:
        if match := self.before(at, pattern):
            self.take_match(match)
        return bool(match)

    def after(self, at: int, pattern: str) -> re.Match[str] | None:
        """The match that starts just after a position."""
        return compiled(pattern).match(self.left, len(self.left) - len(self.left[at:].lstrip()))

    def continues_refusal(self, at: int) -> bool:
        """Whether what starts here is listed with a place that is ruled out."""
        return any(self.left[end:at].strip() in ("or", "nor", "and", "/") for end in self.refusal_ends)

    def typed(self, start: int, end: int) -> str:
        return self.text[start : self._past_padding(end)].strip()

    def runs(self) -> list[list[Word]]:
        """The words that are left, split wherever there is punctuation or something was taken."""
        runs: list[list[Word]] = []
        for word in self._words:
            if self.left[word.start] == TAKEN:
                continue
            if runs and not self.text[runs[-1][-1].end : word.start].strip(' -/*_"“”'):
                runs[-1].append(word)
            else:
                runs.append([word])
        return runs

    def _past_padding(self, end: int) -> int:
        return len(self.left) - len(self.left[end:].lstrip(_PADDING))


@lru_cache(1 << 10)
def _plain(char: str) -> str:
    if char in "’‘´–—，" or char.isdecimal() or "LATIN" in unicodedata.name(char, ""):
        char = anyascii(char) or char
    return char.lower()[0]


def _in_digits(match: re.Match[str]) -> str:
    words = re.findall(r"\w+", match[0])
    value = sum(_VALUES[word] for word in words)
    digits = f"{value}th" if words[-1] in _ORDINALS else str(value)
    return digits.ljust(len(match[0]), _PADDING)
