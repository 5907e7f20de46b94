"""Local chains, recognised by their branches: names that differ only by the branch, or one website."""

import re
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace
from scipy.cluster.hierarchy import DisjointSet

from core.places.chains import BRANCH_WORDS, names_a_trade
from core.places.cuisines import with_parents
from core.places.names import FILLERS, KINDS, MAX_NAME_WORDS, numbers_in
from core.places.place import Place
from core.places.websites import host_and_page
from core.text import fold, words_of

_MARKED_BRANCH = re.compile(r"\s[-–—|/]\s|\s?[(（@#,]|\sat\s|(?<=[^\x00-\u2e7f])[-－\s](?=\S+(?:店|門市|门市)$)")
_COMMON_WORDS = BRANCH_WORDS.union(
    KINDS, fold("a da de del di el il la las le los of casa chez new old little big mr san").split()
)


def with_local_brands(places: Sequence[Place]) -> list[Place]:
    """The places, with one `brand` for branches whose names alone would not show them to be a chain."""
    chains = DisjointSet(place.chain for place in places)
    names, first_with = {place.name for place in places}, dict[tuple[str, ...], str]()
    for place in places:
        for sign in _signs(place, names):
            chains.merge(place.chain, first_with.setdefault(sign, place.chain))
    # The brand that the map gives one of them, or else the shortest name.
    brands: dict[str, str] = {}
    for place in sorted(places, key=lambda place: (not place.brand, len(place.brand or _unmarked(place.name)))):
        if chains.subset_size(place.chain) > 1:
            brands.setdefault(chains[place.chain], place.brand or _unmarked(place.name))
    return [replace(place, brand=place.brand or brands.get(chains[place.chain], "")) for place in places]


def _unmarked(name: str) -> str:
    """The name without a branch that punctuation sets apart, as in "Lotus (Harbour)"."""
    return _MARKED_BRANCH.split(name, maxsplit=1)[0] or name


def _signs(place: Place, names: Collection[str]) -> Iterator[tuple[str, ...]]:
    """What a place has in common with its branches, and with nobody else. `names` are all those in town."""
    name = _unmarked(place.name)
    if name.endswith(("店", "門市", "门市")):  # The branch runs on from the name: 青山麵館河畔店.
        name = next((name[:cut] for cut in range(3, len(name) - 2) if name[:cut] in names), name)
    words = [word for word in words_of(name)[:MAX_NAME_WORDS] if word not in FILLERS]
    # A bare number is part of the name: "Pier 17" is no branch of "Pier 39".
    locations = BRANCH_WORDS.union(word for word in words_of(place.address) if not word.isdigit())
    while len(words) > 1 and words[-1] in locations:
        words.pop()
    own = [word for word in words if word not in _COMMON_WORDS and not word.isdigit() and not names_a_trade(word)]
    if not own:
        return
    yield "name", *words
    if len(words) > 1 and own[0] in words[:2] and not numbers_in(words) and words[1] not in _COMMON_WORDS | locations:
        yield from (("start", *words[:2], cuisine) for cuisine in with_parents(place.categories))
    host, page = host_and_page(place.website)
    if host and (fold(own[0]).replace(" ", "") in host or not page):  # Unrelated places share Facebook or a mall.
        yield "site", host, own[0]
