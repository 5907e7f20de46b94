"""The fictional town's word stock."""

import string
from functools import cache
from importlib.resources import files
from itertools import product

import msgspec
import numpy as np

DISHES_PER_KITCHEN = 10
ASPECTS = ("service", "price", "ambience", "visit")
TOPICS = DISHES_PER_KITCHEN + len(ASPECTS)
"""What a sentence can be about: one of the place's dishes, or an aspect."""

_SYLLABLES = ["".join(pair) for pair in product("bdfklmnprstvz", "aeiou")]
STEMS = ["".join(pair).title() for pair in product(_SYLLABLES, repeat=2)]
ENDINGS = [*"lnrsk", *(a + b for a, b in product(_SYLLABLES, "lnrsk")), *(stem.lower() for stem in STEMS)]
"""A stem and an ending make one of 19 million invented names."""


class Kitchen(msgspec.Struct):
    """A cuisine, with its restaurant names and dishes."""

    categories: list[str]
    venue: str
    names: list[str]
    dishes: list[str]


class Remarks(msgspec.Struct):
    """Fragments of reviews. Those on a topic are grouped by mood: bad, neutral and good."""

    openers: list[str]
    asides: list[str]
    dish: list[list[str]]
    service: list[list[str]]
    price: list[list[str]]
    ambience: list[list[str]]
    visit: list[list[str]]


class Words(msgspec.Struct):
    """The contents of `words.toml`."""

    streets: list[str]
    adjectives: list[str]
    mascots: list[str]
    kitchens: list[Kitchen]
    remarks: Remarks


@cache
def words() -> Words:
    return msgspec.toml.decode((files("storage.sources.demo_town") / "words.toml").read_bytes(), type=Words)


def kitchen_number(cuisine: str) -> int:
    return [kitchen.categories[0] for kitchen in words().kitchens].index(cuisine)


def random_ids(rng: np.random.Generator, count: int) -> np.typing.NDArray[np.bytes_]:
    alphabet = np.frombuffer(f"{string.ascii_letters}{string.digits}-_".encode(), np.uint8)
    return alphabet[rng.integers(len(alphabet), size=(count, 22), dtype=np.uint8)].view("S22").ravel()
