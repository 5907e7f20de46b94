"""What every kind of document is reduced to, and how much a line looks like a title."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import msgspec

from core.text import fold
from storage.sources.menu_documents.words import CONNECTIVES

HEADING = "heading"
"""The style of a line that is written as a heading, with "#" or a colon."""
_ADD_ON = re.compile(r"(?i)\+|(?:add|substitute|upgrade|make it)\b(?! ?-?ons?\b)|sub (?-i:[a-z])")
_ASIDE = re.compile(r"\([^()]*\)")


class Line(msgspec.Struct, eq=False):
    """A line of a document, and how it is set."""

    text: str
    """A tab stands wherever the type changes or a wide space falls."""
    style: str = ""
    """Equal for lines that start in the same type."""
    emphasis: float = 0
    """0 for body text, about 0.7 for bold, more for a heading and less for small print."""
    gap: float = 0
    """How far it stands from the line before. Only its order among the neighbouring gaps means anything."""
    navigation: bool = False
    """Whether it is in a link or a page's footer."""


def mean_by(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    """The mean of the values for each style."""
    values = defaultdict(list)
    for style, value in pairs:
        values[style].append(value)
    return {style: sum(each) / len(each) for style, each in values.items()}


def is_add_on(text: str) -> bool:
    return bool(_ADD_ON.match(text))


def continues(text: str) -> bool:
    """Whether the text continues the line above, as "with fries" and "+ bacon" do."""
    return text.startswith(("(", "&")) or is_add_on(text) or CONNECTIVES.start(fold(text[:12]))


@lru_cache(4096)
def title_likeness(text: str) -> float:
    """From 1 for "Fish Pie" down to -2 for a sentence or a list of ingredients."""
    bare = _ASIDE.sub("", text).strip() or text
    words = bare.split()
    long_words = [word for word in words if len(word) > 3 and word[0].isalpha()] or words
    capitalised = sum(not word[0].islower() for word in long_words) > 0.7 * len(long_words)
    likeness = -0.2 if bare[0].islower() else 1.0 if capitalised else 0.4
    likeness -= min(1.2, 0.15 * max(0, len(words) - (6 if capitalised else 4)))
    likeness -= min(1.2, 0.45 * sum(map(bare.count, ",|、•")))
    likeness -= 0.7 * (bare[-1] in ".!?。" and len(words) > 2) + 1.2 * continues(text)
    return max(-2, likeness)
