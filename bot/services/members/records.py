"""Listing and removing a member's own ratings, notes, saves and vetoes."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.servers import ServerContext, open_server
from core.places.place import Place
from core.places.saves import SaveKind
from core.text import fold
from storage.state.members import changing_profile, load_profile, load_ratings
from storage.state.personal import erase_notes, erase_ratings
from storage.state.saves import delete_saves, load_saves


class RecordKind(StrEnum):
    """A kind of thing that a member has said of places."""

    RATINGS = auto()
    NOTES = auto()
    SAVES = auto()
    VETOES = auto()


@dataclass(frozen=True)
class Record:
    """One thing that a member has said of a place. `day` counts from 1970."""

    place: Place
    day: int | None = None
    stars: float | None = None
    saved_as: SaveKind | None = None
    words: str = ""


async def list_records(context: Context, server_id: int, member: int, kind: RecordKind) -> list[Record]:
    """Newest first. They include places that the area no longer has."""
    server = await open_server(context, server_id, needs_places=False)
    rows: list[tuple[Any, ...]]
    match kind:
        case RecordKind.VETOES:
            rows = [(place,) for place in (await load_profile(context.db, server_id, member)).vetoes]
        case RecordKind.SAVES:
            saves = await load_saves(context.db, server_id, [member])
            rows = [(one.place, one.day, None, one.kind, one.why) for one in saves]
        case _:
            ratings = await load_ratings(context.db, server_id, [member])
            wanted = [one for one in ratings if one.note or kind is RecordKind.RATINGS]
            rows = [(one.place, one.day, one.stars, None, one.note) for one in wanted]
    records = (Record(_place(server, place_id), *rest) for place_id, *rest in rows)
    return await context.compute(lambda: sorted(records, key=lambda one: (-(one.day or 0), one.place.name)))


async def search_records(context: Context, server_id: int, member: int, kind: RecordKind, text: str) -> list[Record]:
    """Return those whose place has all of the text's words in its name and address."""
    records, words = await list_records(context, server_id, member, kind), fold(text).split()

    def fits(place: Place) -> bool:
        description = fold(f"{place.name} {place.address}")
        return all(word in description for word in words)

    return await context.compute(lambda: [one for one in records if fits(one.place)])


async def remove_records(
    context: Context, server_id: int, member: int, kind: RecordKind, place_ids: Collection[str]
) -> list[Place]:
    """A rating takes its note along; a note leaves its rating."""
    server = await open_server(context, server_id, needs_places=False)
    places = [_place(server, place_id) for place_id in place_ids]
    current = {place.id for place in places}
    if kind is RecordKind.VETOES:
        async with changing_profile(context.db, server_id, member) as profile:
            profile.vetoes = [place for place in profile.vetoes if place not in current]
    else:
        erase = {RecordKind.RATINGS: erase_ratings, RecordKind.NOTES: erase_notes, RecordKind.SAVES: delete_saves}[kind]
        async with context.db.transaction() as writing:
            await erase(writing, server_id, member, current)
    await load_diners(context, server, [member])  # Refits and stores their hyperplane.
    await context.db.scrub()
    return places


def _place(server: ServerContext, place_id: str) -> Place:
    row = server.area.rows.get(place_id)
    return Place(place_id, "A place no longer listed", address=place_id) if row is None else server.area.places[row]
