"""Comparing addresses, whichever way round and however abbreviated they are written."""

import re
from itertools import product

from rapidfuzz import fuzz

from core.places.names import numbers_in
from core.text import UNSPACED, words_of

_SHORT_STREETS = {
    "street": "st", "avenue": "ave", "av": "ave", "road": "rd", "boulevard": "blvd", "drive": "dr", "lane": "ln",
    "place": "pl", "square": "sq", "terrace": "ter", "highway": "hwy", "parkway": "pkwy", "court": "ct",
    "crescent": "cres", "strasse": "str",
}  # fmt: skip
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SHORT = {
    **_SHORT_STREETS,
    **{point: point[0] for point in ("north", "south", "east", "west")},
    **{word: f"{n}{word[-2:]}" for n, word in enumerate(_ORDINALS, 1)},
    "saint": "st",
}
_STREET_KINDS = frozenset(_SHORT_STREETS.values())
_NUMBER_SIGNS = frozenset({"no", "nr", "號", "号"})
_LANES = frozenset("巷弄")
_STREET_WORDS = _STREET_KINDS | {"way", "rue", "via", "calle"}
_HOUSE = re.compile(r"\d{1,4} ?[a-z]?(?:[-/]\d+[a-z]?)?", re.IGNORECASE)
_LOCALITY = re.compile(r"(?<=,)[^,]+|\w{1,4}?[市區区縣县県都]")
_AFTER_LOCALITY = re.compile(r",.*|(?<=[a-z]) [A-Z]{1,2}(?:\b|\d).*")


def shortened(word: str) -> str:
    """A folded word of an address in its shortest usual form."""
    return _SHORT.get(word) or word.replace("strasse", "str")


def address_words(text: str) -> list[str]:
    """The words by which to compare: "5th" and "ave" for Fifth Avenue."""
    return [shortened(word) for word in words_of(text) if word not in _NUMBER_SIGNS]


def localities_in(address: str) -> list[str]:
    """The towns and districts that it names after the street or, in Chinese and Japanese, before it."""
    return _LOCALITY.findall(re.sub(r"(?a)\w*\d\w*", "", address))


def locality_key(text: str) -> str:
    """The same for "St. Louis", "Saint Louis MO" and "St Louis, Missouri"."""
    return " ".join(address_words(_AFTER_LOCALITY.sub("", text)))


def is_at(text: str, address: str) -> bool:
    """Whether the text gives this address, its street or its postcode. Many addresses lack the town that it may add."""
    typed, known = address_words(text), address_words(address)
    joined = "".join(typed)
    if len(joined) < 3:
        return False
    if UNSPACED.search(text):
        # A house's number is not the lane with that number.
        in_a_lane = any(map(str.isdigit, typed)) and not _LANES.intersection(known) <= set(typed)
        return not in_a_lane and all(word in ("".join(known) if UNSPACED.match(word) else known) for word in typed)
    street = set(address_words(address.partition(",")[0]))
    locality = [word for word in known if word not in street]
    if not joined.isalpha() and set(typed) <= set(locality):
        return True
    named, others = {word for word in street if not _HOUSE.fullmatch(word)}, set(typed) - set(known)
    # "Mill" alone is no address, though "4 Mill" is.
    if not named or not (named - _STREET_KINDS if numbers_in(typed) else named) <= set(typed):
        return False
    after_comma = address_words(text.partition(",")[2])
    is_other_town = _towns(after_comma) and _towns(locality) and set(after_comma).isdisjoint(locality)
    return others.issubset(word for word in after_comma if not _HOUSE.fullmatch(word)) and not is_other_town


def may_be_at(address: str, other: str) -> bool:
    """False if both are given, and `other` has another house number or lacks the name of the street."""
    ours, theirs = address_words(address.partition(",")[0]), address_words(other)
    if not ours or not theirs:
        return True
    if numbers_in(ours) and numbers_in(theirs) and numbers_in(ours).isdisjoint(theirs):
        return False
    street = [word for word in ours if not _HOUSE.fullmatch(word)] or ours
    names = [word for word in street if len(word) > 2 and word not in _STREET_WORDS]
    if not names:  # Such as "North Street".
        return set(street) <= set(theirs)
    return any(
        fuzz.ratio(name, word) >= 80 or (UNSPACED.match(name) and (name in word or word in name))
        for name, word in product(names, theirs)
    )


def _towns(words: list[str]) -> set[str]:
    return {word for word in words if word.isalpha() and len(word) > 3}
