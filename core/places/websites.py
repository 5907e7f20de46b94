"""Which places share a website, and whether a page names a place."""

import re
from collections import defaultdict
from collections.abc import Iterable

from core.places.chains import names_a_trade
from core.places.names import significant_words, without_fillers, written_names
from core.places.place import Place
from core.text import UNSPACED, words_of

_SHORTEST_INSIDE_A_WORD = 4
_OFTEN_LEFT_OUT = re.compile("cuisine|food|dining|brasserie|osteria|taverna|taberna|(?:land)?gast(?:hof|haus|statte)")
"""Words that a map has in a name, and the place's own site may not."""
_SITE = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]+)(.*?)/*$")


def host_and_page(website: str) -> tuple[str, str]:
    """The host and the path of a website; both empty if there is none."""
    address = _SITE.match(website.lower())
    return (address[1], address[2]) if address else ("", "")


def is_named_in(text: str, place: Place) -> bool:
    """Whether a heading or a host has the place's name, or the first words that set it apart from other names."""
    words = words_of(text)
    joined = "".join(words)

    def has(word: str) -> bool:
        return word in (joined if len(word) >= _SHORTEST_INSIDE_A_WORD or UNSPACED.search(word) else words)

    for name in filter(None, [*written_names(place), words_of(place.brand)]):
        distinctive = [
            word for word in significant_words(name) if not (names_a_trade(word) or _OFTEN_LEFT_OUT.fullmatch(word))
        ]
        if has("".join(without_fillers(name))) or all(map(has, distinctive[:2] or name)):
            return True
    return False


def group_by_website(places: Iterable[Place]) -> list[list[Place]]:
    """The places that have one menu between them. The first of each group has an address.

    Namesakes with sites of their own stay apart, and so do the pages of a host that many places use.
    """
    groups, siteless = defaultdict[str, list[Place]](list), []
    for place in sorted(places, key=lambda place: (not place.menu_url, place.id)):
        host, page = host_and_page(place.website or place.menu_url)
        if host:
            is_own_host = place.brand or is_named_in(host, place)
            groups[f"{place.chain} {host}{'' if is_own_host else page}"].append(place)
        elif place.brand:
            siteless.append(place)
    largest = {group[0].chain: group for group in sorted(groups.values(), key=len) if group[0].brand}
    for place in siteless:
        largest.get(place.chain, []).append(place)
    return list(groups.values())
