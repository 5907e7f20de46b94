"""Local chains, recognised by their branches: names that differ only by the branch, or one website."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from core.places.chains import BRANCH_WORDS, names_a_trade
from core.places.cuisines import with_parents
from core.places.names import FILLERS, KINDS
from core.places.place import Place
from core.text import UNSPACED, fold, words_of

_MARKED_BRANCH = re.compile(r"\s[-–—|/]\s|\s?[(（@#,]|\sat\s|(?<=[^\x00-\u2e7f])[-－\s](?=\S+(?:店|門市|门市)$)")
_UNSPACED_BRANCH = re.compile(r"(店|門市|门市)$")
_SITE = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]+)(.*?)/*$")
_COMMON_WORDS = (
    FILLERS | KINDS | set(fold("a da de del di el il la las le los of casa chez new old little big mr san st").split())
)
_LONGEST_BRANCH = 3
_MOST_COMPARED = 20
"""Bounds the work on a file whose places all have one name or website."""

Groups = Iterator[list[Place]]


def with_local_brands(places: Sequence[Place]) -> list[Place]:
    """The places, with one `brand` for branches whose names alone would not show them to be a chain."""
    joined: dict[str, str] = {}

    def root(chain: str) -> str:
        while chain in joined:
            chain = joined[chain]
        return chain

    for group in (*_by_name(places), *_by_unspaced_name(places), *_by_website(places)):
        first, *others = sorted({root(place.chain) for place in group})
        joined |= dict.fromkeys(others, first)
    chains = defaultdict[str, list[Place]](list)
    for place in places:
        chains[root(place.chain)].append(place)
    brands = {chain: _brand(chains[chain]) for chain in set(joined.values()) - joined.keys()}
    return [replace(place, brand=place.brand or brands.get(root(place.chain), "")) for place in places]


def host_and_page(place: Place) -> tuple[str, str]:
    """The host and the path of a place's website; both empty if it has none."""
    address = _SITE.match(place.website.lower())
    return (address[1], address[2]) if address else ("", "")


def _brand(branches: Iterable[Place]) -> str:
    """The brand that the map gives one of them, or else the shortest name."""
    names = ((not place.brand, place.brand or _unmarked(place.name)) for place in branches)
    return min(names, key=lambda name: (name[0], len(name[1]), name[1]))[1]


def _unmarked(name: str) -> str:
    """The name without a branch that punctuation sets apart, as in "Lotus (Harbour)"."""
    return _MARKED_BRANCH.split(name, maxsplit=1)[0] or name


def _name_words(place: Place) -> list[str]:
    return [word for word in words_of(_unmarked(place.name)) if word not in FILLERS]


def _own_words(words: Iterable[str]) -> list[str]:
    """The words that are this place's own, unlike "pizza", "the" and "north"."""
    common = _COMMON_WORDS | BRANCH_WORDS
    return [word for word in words if word not in common and not word.isdigit() and not names_a_trade(word)]


def _by_name(places: Sequence[Place]) -> Groups:
    """Group names that start alike and go on with a location. If they go on otherwise, the cuisines must agree too."""
    located, extended = defaultdict(list), defaultdict(list)
    for place in places:
        words, locations = _name_words(place), BRANCH_WORDS | set(words_of(place.address))
        for cut in range(max(len(words) - _LONGEST_BRANCH, 1), len(words) + 1):
            stem, rest = tuple(words[:cut]), words[cut:]
            # A bare number is part of the name: "Pier 17" is no branch of "Pier 39".
            if not _own_words(stem) or any(map(str.isdigit, rest)):
                continue
            if locations.issuperset(rest):
                located[stem].append(place)
            else:
                extended[stem].append((place, not any(map(names_a_trade, rest))))
    for group in located.values():
        yield from _pairs(group, group, must_be_known=False)
    for stem, longer in extended.items():
        if len(stem) > 1:
            districts = [place for place, may_be_district in longer if may_be_district]
            yield from _pairs([place for place, _ in longer], located.get(stem, []), must_be_known=True)
            if len(_own_words(stem)) > 1 or names_a_trade(stem[-1]):
                yield from _pairs(districts, districts, must_be_known=True)
                yield from _pairs(districts, located.get(stem, []), must_be_known=False)


def _by_unspaced_name(places: Sequence[Place]) -> Groups:
    """A name that is another's plus a branch, with no space between: 青山麵館 and 青山麵館河畔店."""
    named = {_unmarked(place.name): place for place in places if UNSPACED.search(place.name)}
    for name, place in named.items():
        if _UNSPACED_BRANCH.search(name):
            yield from ([place, named[name[:cut]]] for cut in range(3, len(name) - 2) if name[:cut] in named)


def _by_website(places: Sequence[Place]) -> Groups:
    """Group by one site and one first word, or one page and one cuisine. Unrelated places share Facebook or a mall."""
    sites, pages = defaultdict(list), defaultdict(list)
    for place in places:
        host, page = host_and_page(place)
        if host:
            pages[host, page].append(place)
            own = _own_words(_name_words(place))
            if own and (fold(own[0]).replace(" ", "") in host or not page):
                sites[host, own[0]].append(place)
    yield from sites.values()
    for group in pages.values():
        yield from _pairs(group, group, must_be_known=True)


def _pairs(some: Sequence[Place], others: Sequence[Place], must_be_known: bool) -> Groups:
    """The pairs that share a cuisine. Unless it `must_be_known`, a place with no cuisine pairs with any."""
    for one in some:
        for other in others[:_MOST_COMPARED]:
            ours, theirs = with_parents(one.categories), with_parents(other.categories)
            if one is not other and (ours & theirs or not (must_be_known or (ours and theirs))):
                yield [one, other]
