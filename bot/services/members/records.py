"""Listing and removing a member's own ratings, notes, saves and vetoes."""

from collections.abc import Collection
from enum import StrEnum, auto
from typing import NamedTuple

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.members.settings import own_profile, profile_of
from bot.services.places.editing import Editor
from bot.services.servers import Snapshot, open_server
from core.places.place import Place
from core.places.saves import SaveKind
from core.text import fold
from storage.state.personal import erase_notes, erase_ratings
from storage.state.saves import delete_saves


class RecordKind(StrEnum):
    """A kind of thing that a member has said of places."""

    RATINGS = auto()
    NOTES = auto()
    SAVES = auto()
    VETOES = auto()


class Record(NamedTuple):
    """One thing that a member has said of a place. `day` counts from 1970."""

    place: Place
    day: int | None = None
    stars: float | None = None
    saved_as: SaveKind | None = None
    words: str = ""


async def list_records(context: Context, owner: Editor, kind: RecordKind, search: str) -> list[Record]:
    """Return them newest first, even those of places that are gone. `search` narrows by name and address."""
    server, member = await open_server(context, owner.server), owner.member
    match kind:
        case RecordKind.VETOES:
            vetoes = (await profile_of(context, server.id, member)).vetoes
            records = [Record(_place(server, place)) for place in vetoes]
        case RecordKind.SAVES:
            saves = server.saves[member]
            records = [Record(_place(server, one.place), one.day, None, one.kind, one.why) for one in saves]
        case _:
            ratings = (server.notes if kind is RecordKind.NOTES else server.ratings)[member]
            records = [Record(_place(server, one.place), one.day, one.stars, None, one.note) for one in ratings]
    words = fold(search).split()
    found = (one for one in records if all(word in fold(f"{one.place.name} {one.place.address}") for word in words))
    return sorted(found, key=lambda one: (-(one.day or 0), one.place.name))


async def remove_records(context: Context, owner: Editor, kind: RecordKind, place_ids: Collection[str]) -> None:
    """A rating takes its note along; a note leaves its rating."""
    if kind is RecordKind.VETOES:
        async with own_profile(context, owner) as profile:
            profile.vetoes = [place for place in profile.vetoes if place not in place_ids]
    else:
        erase = {RecordKind.RATINGS: erase_ratings, RecordKind.NOTES: erase_notes, RecordKind.SAVES: delete_saves}[kind]
        async with context.db.transaction() as writing:
            await erase(writing, owner.server, owner.member, place_ids)
    await load_diners(context, await open_server(context, owner.server), [owner.member])  # Replaces their hyperplane.
    await context.db.scrub()


def _place(server: Snapshot, place_id: str) -> Place:
    row = server.area.rows.get(place_id)
    return Place(place_id, "A place no longer listed", address=place_id) if row is None else server.area.places[row]
