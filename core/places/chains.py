"""Well-known chains. Mappers often leave out the brand, and a town's only branch would then pass for an independent."""

import csv
import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import NamedTuple

from core.places.cuisines import find_cuisine, with_parents
from core.places.place import Kind
from core.text import fold


class Chain(NamedTuple):
    brand: str
    kind: Kind
    cuisines: frozenset[str]
    """Given only where the brand is an ordinary name or phrase, which an independent may have too."""
    words: frozenset[str]
    """Those that its own signs add to the brand."""


_CHAINS = {
    fold(row["brand"]): Chain(
        row["brand"],
        Kind(row["kind"]),
        frozenset(filter(None, row["cuisines"].split(";"))),
        frozenset(row["words"].split()),
    )
    for row in csv.DictReader((files("core.places") / "data/chains.csv").read_text(encoding="utf-8").splitlines())
}
_STARTS_WITH_BRAND = re.compile(rf"({'|'.join(_CHAINS)})\b(.*)")
_BRANCH_WORDS = frozenset(
    fold(
        "restaurant express drive thru through in delivery to go at the north south east west central city centre"
        " center downtown station airport terminal harbour harbor mall plaza retail park square street st road avenue"
    ).split()
)
_TRADE_WORDS = frozenset(
    fold(
        "bar bistro cafe cantina corner cottage eatery family farm garden home house hut inn kitchen lounge pantry"
        " place pub shack shop table tavern takeaway truck"
    ).split()
)
_WHEREABOUTS = ("branch", "addr:street", "addr:place", "addr:housename", "addr:suburb", "addr:district", "addr:city")


def find_chain(name: str, tags: Mapping[str, str], kind: Kind, categories: Iterable[str]) -> Chain | None:
    """By its `brand` tag on the map, or else by a name that is the brand's and says no more than which branch it is."""
    match = _STARTS_WITH_BRAND.match(fold(tags.get("brand") or name))
    if not match or any(key.startswith("not:brand") for key in tags):
        return None
    chain = _CHAINS[match[1]]
    whereabouts = fold(" ".join(tags.get(key, "") for key in _WHEREABOUTS)).split()
    rest = {word for word in match[2].split() if not word.isdigit()} - chain.words - _BRANCH_WORDS - {*whereabouts}
    if tags.get("brand"):
        return None if rest and chain.cuisines else chain
    website = tags.get("website") or tags.get("contact:website", "")
    links_to_chain = re.search(rf"(^|[/.]){match[1].replace(' ', '')}\.", website.lower())
    if not chain.cuisines or links_to_chain or "brand:wikidata" in tags:
        return chain
    cuisines = with_parents(tuple(categories))
    serves_the_same = bool(cuisines & chain.cuisines)
    if not rest:
        return chain if serves_the_same or not cuisines else None
    # What is left may be a district that the address does not name, if all else is as the chain has it.
    names_a_trade = any(word in _TRADE_WORDS or find_cuisine(word) for word in rest)
    return chain if serves_the_same and kind is chain.kind and not names_a_trade else None
