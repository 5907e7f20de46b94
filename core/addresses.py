"""Comparing addresses, whichever way round and however abbreviated they are written."""

from core.text import words_of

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


def shortened(word: str) -> str:
    """A folded word of an address in its shortest usual form."""
    return _SHORT.get(word) or word.replace("strasse", "str")


def address_words(text: str) -> list[str]:
    """The words by which to compare: "5th" and "ave" for Fifth Avenue."""
    return [shortened(word) for word in words_of(text)]
