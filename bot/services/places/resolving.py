"""From a typed name or a pasted link to a place of the server, or else a question."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from string import capwords

from bot.clients.websites import WebsiteError
from bot.services.context import Context
from bot.services.places import editing
from bot.services.servers import Snapshot
from core.area import Area
from core.errors import UserError
from core.places.addresses import is_at
from core.places.chains import names_a_trade
from core.places.cuisines import find_cuisine
from core.places.finder import SAME_DOOR_KM
from core.places.name_matching import Fit
from core.places.names import significant_words
from core.places.place import Place
from core.places.websites import is_named_in
from core.text import clip, visible, words_of
from storage.sources.place_links import (
    LONGEST_LINK,
    LinkKind,
    PlaceLink,
    find_links,
    read_link,
    site_of,
    with_scheme,
    without_links,
)

LONGEST_TEXT = LONGEST_LINK
LONGEST_NAME = 100
MOST_CHOICES = 25
_SIMILAR = 5
_MOST_LINKS = 5
_MOST_SHORT_HOPS, _SHORT_LINK_SECONDS = 3, 4
_LONGEST_ADDRESS = 200
_MOST_NAME_WORDS = 6
_MOST_MESSAGE_WORDS = 200
_UNKNOWN = "I can't tell which place that link is for."


@dataclass(frozen=True)
class WhichPlace:
    """A question for the member. They may answer with one of `choices`, with `new`, or by typing a name."""

    problem: str
    """A sentence, which may quote the member's own words."""
    choices: tuple[Place, ...] = ()
    new: Place | None = None
    """The place to add, which has no ID yet."""


Resolved = Place | WhichPlace


async def resolve(context: Context, server: Snapshot, text: str) -> Resolved:
    """Resolve a name, an autocomplete choice or a link. It changes nothing, and a link never becomes a name."""
    links = find_links(text[:LONGEST_TEXT])
    # A few places are called something like "Noodles.com".
    if not links or await context.compute(lambda: bool(server.area.finder.resolve(text, Fit.EXACT).rows)):
        return await context.compute(lambda: _by_name(server.area, visible(text[:LONGEST_TEXT])))
    return await resolve_message(context, server, text)


async def resolve_message(context: Context, server: Snapshot, text: str) -> Resolved:
    """Resolve free text by its links, or else by the names that it mentions. Its words never become a name."""
    text = text[: 2 * LONGEST_TEXT]
    links = await asyncio.gather(*(_read(context, url) for url in find_links(text)[:_MOST_LINKS]))
    return await context.compute(lambda: _by_message(server, links, without_links(text)))


def _no_match(name: str, similar: Sequence[Place], new: Place | None) -> WhichPlace:
    problem = "I have no exact match for" if similar else "I don't know a place called"
    choices = tuple({one.id: one for one in similar}.values())[:_SIMILAR]
    return WhichPlace(f"{problem} “{clip(name, 60)}”.", choices, new)


async def _read(context: Context, url: str) -> PlaceLink:
    """Read a link or, if it is a short one whose service answers soon, the link that it stands for."""
    with suppress(WebsiteError, TimeoutError):
        async with asyncio.timeout(_SHORT_LINK_SECONDS):
            for _ in range(_MOST_SHORT_HOPS):
                if context.websites and read_link(url).kind is LinkKind.SHORT:
                    url = await context.websites.redirect_of(with_scheme(url))
    return read_link(url)


def _by_name(area: Area, name: str) -> Resolved:
    if not words_of(name) and not area.finder.chosen(name):
        raise UserError("Type the place's name, or paste a link to it.")
    places = _places(area, area.finder.resolve(name).rows)
    if len(places) == 1 and (area.finder.named(name) or not find_cuisine(name)):
        return places[0]
    could_be_new = len(name) <= LONGEST_NAME and not find_cuisine(name)
    new = Place("", capwords(name) if name.islower() else name) if could_be_new else None
    if places:  # With only a name, one more branch could not be told from the others.
        return WhichPlace(
            f"I can't tell which “{clip(name, 60)}” you mean.", places, None if area.finder.named(name) else new
        )
    similar = _places(area, area.finder.search(name, _SIMILAR)) or area.finder.duplicates_of(Place("", name))
    first = "".join(significant_words(words_of(name))[:1])
    if not similar and len(first) > 3 and not names_a_trade(first):  # People add a street to a name's first word.
        similar = _places(area, area.finder.resolve(first).rows)
    return _no_match(name, similar, new)


def _by_message(server: Snapshot, links: list[PlaceLink], text: str) -> Resolved:
    answers = [_by_link(server, link) for link in links]
    known = {place.id: place for place in answers if isinstance(place, Place)}
    questions = [one for one in answers if isinstance(one, WhichPlace)]
    new = next((one.new for one in questions if one.new), None)
    if len(known) == 1 and not new:
        return known.popitem()[1]
    if known:
        return WhichPlace("Those links are for several places.", tuple(known.values()), new)
    question = questions[0] if questions else WhichPlace("That message has no link to a place.")
    # Failing all else, offer the places whose whole names are in the text, longest name first.
    words = words_of(text)[:_MOST_MESSAGE_WORDS]
    runs = (words[at : at + size] for size in range(_MOST_NAME_WORDS, 0, -1) for at in range(len(words) - size + 1))
    mentioned = (row for run in runs if significant_words(run) for row in server.area.finder.named(" ".join(run)))
    return replace(question, choices=question.choices or _places(server.area, mentioned))


def _by_link(server: Snapshot, link: PlaceLink) -> Resolved:
    area = server.area
    if link.place_id in area.rows:
        return server.place(link.place_id)
    match link.kind:
        case LinkKind.SHORT:
            return WhichPlace("That is a short link, which doesn't say what place it is for.")
        case LinkKind.WEBSITE:
            return _by_website(area, link.site) if link.site else WhichPlace(_UNKNOWN)
        case LinkKind.YELP:  # Its words are a name and then a town, which may be another.
            return WhichPlace(_UNKNOWN, tuple(area.finder.duplicates_of(Place("", link.name))[:_SIMILAR]))
    point = link.position or link.view
    if point and (km := editing.km_from_town(server, point)) > editing.FAR_KM:
        return WhichPlace(f"That link is for somewhere {km:,.0f} km from the places that I know here.")
    if not words_of(link.name):
        near = area.finder.near(link.position) if link.position else {}
        return WhichPlace(_UNKNOWN, _places(area, (row for row in near if near[row] <= SAME_DOOR_KM)))
    return _by_label(area, link)


def _by_label(area: Area, link: PlaceLink) -> Resolved:
    """Resolve a map's link that has a name."""
    # Part of a name is enough only if the pin, the address or the view bears it out.
    accept = Fit.PART if link.position or link.address else Fit.EXACT
    rows = area.finder.resolve(link.name, accept, position=link.position, address=link.address).rows
    named, street = area.finder.named(link.name), link.address.partition(",")[0]
    near = area.finder.near(point) if (point := link.position or link.view) and link.kind is LinkKind.PLACE else {}
    confirmed = [row for row in rows if row in near or is_at(street, area.places[row].address)]
    places = _places(area, confirmed or [row for row in rows if row in named])
    if len(places) == 1:
        return places[0]
    if places or link.kind is LinkKind.SEARCH:
        return WhichPlace(_UNKNOWN, places or _places(area, area.finder.search(link.name, _SIMILAR)))
    lat, lon = link.position or (None, None)
    new = Place("", clip(link.name, LONGEST_NAME), lat=lat, lon=lon, address=clip(link.address, _LONGEST_ADDRESS))
    similar = [*area.finder.duplicates_of(new), *_places(area, [*named, *area.finder.at(new.name)])]
    return _no_match(new.name, similar, new)


def _by_website(area: Area, site: tuple[str, ...]) -> Resolved:
    """The place whose page this is, or is under. Many places share a host such as Facebook's."""
    host = site[0]
    pages = {row: site_of(place.website) for row, place in enumerate(area.places) if host in place.website.lower()}
    pages = {row: page for row, page in pages.items() if page[:1] == (host,)}
    above = {row: len(page) for row, page in pages.items() if site[: len(page)] == page}
    deepest = max(above.values(), default=0)
    rows = [row for row, depth in above.items() if depth == deepest]
    if deepest <= 1:  # A chain's front page stands for all of its branches.
        rows += [row for row in pages if is_named_in(host, area.places[row])]
    if len(places := _places(area, rows)) == 1:
        return places[0]
    guesses = (row for label in host.split(".")[:-1] for row in area.finder.named(label))
    return WhichPlace(_UNKNOWN, places or _places(area, guesses))


def _places(area: Area, rows: Iterable[int]) -> tuple[Place, ...]:
    """Return each place once. Closed ones count only if none is open."""
    places = [area.places[row] for row in dict.fromkeys(rows)]
    return tuple([place for place in places if not place.closed] or places)[:MOST_CHOICES]
