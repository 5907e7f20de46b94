"""What one server knows, as a snapshot that is rebuilt whenever its data or its area changes."""

import asyncio
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache, partial
from heapq import nlargest
from itertools import chain
from typing import TypeVar
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from bot.services.context import Clock, Context
from core.area import Area, AreaFacts
from core.dinner.model import Basket, Rating
from core.errors import UserError
from core.menus.menu import Note, NotesByRow
from core.menus.training import fit_menus
from core.places.answers import Answer
from core.places.facts import edited_facts, is_added, members_facts, with_facts
from core.places.hours.timetable import Timetable
from core.places.name_matching import Fit
from core.places.place import Fact, Place, Source
from core.places.regions import country_of
from core.places.saves import Save
from core.ranking.opinions import Opinions
from core.requests.request import town_of
from core.reviews import Reviews
from core.taste.training import fit_taste
from storage.areas.catalogue import Catalogue, timezone_of
from storage.menu_encoding import stored_menu
from storage.state.answers import load_answers
from storage.state.baskets import load_baskets
from storage.state.corrections import defer_to_listing, load_corrections, unlisted_places
from storage.state.members import load_notes, load_ratings
from storage.state.menus import load_supplied_menus
from storage.state.place_ids import move_to_current_ids
from storage.state.saves import load_saves
from storage.state.servers import ServerSettings as ServerSettings
from storage.state.servers import StoredServer, areas_in_use, load_stored_server
from storage.state.stars import published_stars
from storage.state.towns import load_kept_places, save_kept_places, unkept_places

_OWN_LIST = "our own list"
"""Stands for the area of a server that has none."""
_CRAVING_NOTES = 2000
"""So many notes count when places are ranked for a dish. All count for their own place's order."""
_decoded_menu = lru_cache(500)(stored_menu)
"""What ranking measures of a menu is remembered by its identity, which must outlast a correction."""
_Record = TypeVar("_Record", Rating, Save, Answer, Basket)


class ByMember(dict[int, list[_Record]]):
    """Records of one kind. A member who has none has an empty list."""

    def __init__(self, records: Iterable[_Record]) -> None:
        for record in records:
            self.setdefault(record.member, []).append(record)

    def __missing__(self, _: int) -> list[_Record]:
        return []


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One server in one town: its settings, the places with their facts, and what each member has said."""

    id: int
    town: str
    """The area of a trip, or nothing in the server's own."""
    stored: StoredServer
    shared: Area | None
    """Its area as every server has it."""
    area: Area
    facts: Mapping[str, Sequence[Fact]]
    """What its members say of places, and all that is kept of those in its other towns, by place ID."""
    opinions: Opinions
    ratings: ByMember[Rating]
    notes: ByMember[Rating]
    saves: ByMember[Save]
    answers: ByMember[Answer]
    baskets: ByMember[Basket]
    """The newest first."""
    clock: Clock

    @property
    def size(self) -> int:
        """Roughly how much memory it takes, in ratings. Its copy of a place takes a fifth of one."""
        return (
            len(self.area.places) // 5
            + sum(len(own) for said in (self.ratings, self.saves, self.baskets) for own in said.values())
            + 100
        )

    @property
    def settings(self) -> ServerSettings:
        """The centre and the time zone that an admin chose are for the server's own town."""
        own = self.stored.settings
        return replace(own, area=self.town, centre=None, timezone=None) if self.town else own

    @property
    def now(self) -> datetime:
        """In the town's time zone."""
        return self.clock().astimezone(ZoneInfo(self.settings.timezone or self.area.facts.timezone or "UTC"))

    @property
    def zone_is_guessed(self) -> bool:
        return not (self.settings.timezone or self.area.facts.timezone)

    @property
    def country(self) -> str:
        return country_of(str(self.now.tzinfo))

    def place(self, place_id: str) -> Place:
        if place_id not in self.area.rows:
            raise UserError("That place is no longer on this server's list.")
        return self.area.places[self.area.rows[place_id]]

    def favourites_of(self, member: int) -> list[str]:
        return [save.place for save in self.saves[member] if save.is_favourite]

    def notes_at(self, row: int) -> list[Note]:
        """Return what members wrote of a place, and what they ate there."""
        place = self.area.places[row].id
        written = [Note(one.note, one.stars) for one in chain(*self.notes.values()) if one.place == place]
        return written + [one.note for one in chain(*self.baskets.values()) if one.place == place]

    @cached_property
    def verdicts(self) -> NotesByRow:
        """What the newest notes say of each dish."""
        rows = self.area.rows
        newest = nlargest(
            _CRAVING_NOTES, (one for one in chain(*self.notes.values()) if one.place in rows), lambda one: one.day
        )
        dishes = self.area.menus.notes.read([Note(one.note, one.stars) for one in newest])
        return [(rows[one.place], dish) for one, named in zip(newest, dishes, strict=True) for dish in named]


async def stored_server(context: Context, server_id: int) -> StoredServer:
    """Return the server's settings, spots and defaults, without waiting for its area."""
    return await load_stored_server(context.db, server_id)


async def open_server(context: Context, server_id: int, town: str | None = "", channel: int | None = None) -> Snapshot:
    """Return the server's snapshot, which is read afresh if anything in it has changed.

    It is of the server's own town, unless `town` is another that it still has. None stands for the channel's.
    """
    async with context.lock("snapshot", server_id, town):
        stored = await load_stored_server(context.db, server_id)
        home = stored.settings.area or ""
        if town is None:
            town = town_of(stored.defaults_in(channel).wishes)
        if town == home or town not in stored.settings.towns:
            town = ""
        shared = await context.areas.get(town or home, context.now()) if town or home else None
        server = context.snapshots.get((server_id, town))
        if server and server.stored.generation != stored.generation:
            server = None
        if shared and not (server and server.area.imported is shared.imported):
            await _follow(context, server_id, shared.imported, home)
            stored = await load_stored_server(context.db, server_id)
        if server is None or server.stored != stored or server.shared is not shared:
            server = await _read_snapshot(context, server_id, town, stored, shared, server)
            with suppress(ValueError):  # It is larger than the whole cache.
                context.snapshots[server_id, town] = server
    return server


def with_places(server: Snapshot) -> Snapshot:
    """Return the server, or refuse it if it has no places."""
    if not server.area.places:
        raise UserError(
            "This server has no places yet. An admin can name your town with `/admin setup`, "
            "or anyone can start a list with `/place`."
        )
    return server


def last_snapshot(context: Context, server_id: int) -> Snapshot | None:
    """Return what is in memory, perhaps out of date. A form must open at once, so it cannot wait for the area."""
    return context.snapshots.get((server_id, ""))


def drop_snapshots(context: Context, servers: Container[int]) -> None:
    for key in [key for key in context.snapshots if key[0] in servers]:
        context.snapshots.pop(key, None)


async def town_with(context: Context, server: Snapshot, name: str) -> Snapshot:
    """Return the server in the town that has a place of this very name, or else in the town in hand."""
    towns = server.settings.towns
    for town in dict.fromkeys([server.town, "", *towns]) if towns else ():
        with suppress(UserError):
            there = await open_server(context, server.id, town)
            resolve = partial(there.area.finder.resolve, name, Fit.WHOLE if town == server.town else Fit.EXACT)
            if any(not there.area.places[row].town for row in (await context.compute(resolve)).rows):
                return there
    return server


async def keep_places(context: Context, server_id: int, areas: Iterable[str], but: Container[str] = ()) -> None:
    """Copy from these areas the places that the server has spoken of, so that it knows them wherever it is."""

    def copies(area: str) -> dict[str, Place]:
        with suppress(UserError), Catalogue(context.settings.folder.catalogue(area)) as catalogue:
            return {key: one for one in catalogue.places() for key in (one.id, *one.other_ids) if key in wanted}
        return {}

    for area in areas:
        wanted = {one for one in await unkept_places(context.db, server_id) if one not in but}
        if wanted and (found := await asyncio.to_thread(copies, area)):
            async with context.db.transaction() as writing:
                await save_kept_places(writing, server_id, area, found)


async def _read_snapshot(
    context: Context, server_id: int, town: str, stored: StoredServer, shared: Area | None, earlier: Snapshot | None
) -> Snapshot:
    db, home, listed = context.db, stored.settings.area or _OWN_LIST, shared.rows if shared else {}
    here = town or home
    await keep_places(context, server_id, {home, *stored.settings.towns} - {here, _OWN_LIST}, but=listed)
    answers, corrections = await load_answers(db, server_id), await load_corrections(db, server_id)
    kept = await load_kept_places(db, server_id, here)

    def all_facts() -> dict[str, list[Fact]]:
        facts = members_facts(corrections, answers)
        for place, own in facts.items():
            if is_added(place, own):
                added_in = corrections[place].get("town", home)
                own.append(Fact("town", "" if added_in == here else added_in, Source.EDIT))
        for place in sorted(one for one in kept if one not in listed):
            facts[place] = [*edited_facts(kept[place], Source.LISTING), *facts.get(place, ())]
        return facts

    async def places() -> tuple[Area, dict[str, list[Fact]]]:
        facts = await context.compute(all_facts)
        # Most writes are ratings, which leave the places as they were.
        if earlier and earlier.shared is shared and earlier.facts == facts and earlier.stored.menus == stored.menus:
            return earlier.area, facts
        supplied = await load_supplied_menus(db, server_id)
        return await context.compute(lambda: _with_members_facts(shared, facts, supplied)), facts

    (area, facts), ratings, notes, saves, baskets, stars = await asyncio.gather(
        places(),
        load_ratings(db, server_id),
        load_notes(db, server_id),
        load_saves(db, server_id),
        load_baskets(db, server_id),
        published_stars(db, server_id),
    )

    def build() -> Snapshot:
        opinions = Opinions.of(area.rows, saves, ((one.place, one.stars) for one in ratings), stars)
        said = ByMember(ratings), ByMember(notes), ByMember(saves), ByMember(answers), ByMember(baskets)
        return Snapshot(server_id, town, stored, shared, area, facts, opinions, *said, context.now)

    return await context.compute(build)


def _with_members_facts(
    shared: Area | None, facts: Mapping[str, Sequence[Fact]], supplied: Iterable[tuple[str, str, bytes]]
) -> Area:
    """Return the server's area as it sees it. One that has chosen no area has only the places that members added."""
    menus = {place: _decoded_menu(summary, items) for place, summary, items in supplied}
    if shared:
        return shared.with_facts(facts, menus)
    added = [with_facts(Place(place, ""), own) for place, own in facts.items() if is_added(place, own)]
    places = [place for place in added if not place.town]
    models = fit_taste(places, Reviews.none()), fit_menus(places, Reviews.none(), lambda *_: [])
    own = Area.of(AreaFacts("", "", "own", timezone=timezone_of(places)), places, *models, Timetable.build(places))
    return own.with_facts({place.id: facts[place.id] for place in added if place.town}, menus)


async def load_busiest_area(context: Context) -> None:
    """Have it in memory, so that nobody waits for it. A model that cannot be used is left to the retrainer."""
    for name in (await areas_in_use(context.db))[:1]:
        with suppress(UserError, OSError):
            area = await context.areas.get(name, context.now())
            await asyncio.to_thread(area.finder.warm)


async def _follow(context: Context, server_id: int, area: Area, home: str) -> None:
    """Move the server's data to the IDs that the area's places have now, even of one that members added first."""
    listed = {}
    for added in await unlisted_places(context.db, server_id):
        if (added.town or home) != area.facts.name:
            continue
        resolve = partial(area.finder.resolve, added.name, Fit.EXACT, position=added.position, address=added.address)
        if (row := (await context.compute(resolve)).row) is not None and not area.places[row].closed:
            listed[added.id] = area.places[row]
    if current := area.current_ids | {own: place.id for own, place in listed.items()}:
        async with context.db.transaction() as writing:
            for own, place in listed.items():
                await defer_to_listing(writing, server_id, own, place)
            await move_to_current_ids(writing, server_id, current)


async def follow_places(context: Context, server_id: int) -> None:
    """Bring the server's stored place IDs up to date, if its model can be loaded. Call it before reading a dinner."""
    with suppress(UserError):
        await open_server(context, server_id)


async def identify(context: Context, server: Snapshot, name: str) -> Place:
    """Return the one place that the name means. It never guesses, since the result is written to."""
    found = await context.compute(lambda: server.area.finder.resolve(name))
    if found.row is None:
        problem = "Several places fit" if found.rows else "I can't find"
        raise UserError(
            f"{problem} “{name}”. Give its full name, with the street if it has branches, or add it with `/place`."
        )
    return server.area.places[found.row]
