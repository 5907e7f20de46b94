"""What a server thinks of its places, and where a channel has been, in the form that ranking takes."""

import sys
from collections.abc import Mapping, Sequence
from datetime import date, datetime

from bot.services.context import Context
from bot.services.servers import ServerContext
from core.menus.menu import Note, NotesByRow
from core.menus.notes import NoteIndex
from core.ranking.opinions import Opinions
from storage.state.dinners import last_visits
from storage.state.opinions import ChangeCursor, PlaceOpinions, notes_since, opinions_since


async def load_opinions(context: Context, server: ServerContext) -> Opinions:
    """The server's ratings and saves. Only the places that have been rated or saved since last time are read."""
    area, key = server.area, (server.id, "opinions")
    known, seen = context.cache.get(key, area.row_version) or (Opinions(), ChangeCursor())
    places, latest = await opinions_since(context.db, server.id, seen)
    if latest.generation != seen.generation:
        known = Opinions()
    if places:
        await context.compute(lambda: _update(known, area.rows, places))
    if latest != seen:
        context.cache.put(key, area.row_version, (known, latest), len(known))
    return known


def _update(known: Opinions, rows: Mapping[str, int], places: Sequence[PlaceOpinions]) -> None:
    listed = [(row, one) for one in places if (row := rows.get(one.place)) is not None]
    fresh = Opinions(
        {row: (one.stars, one.raters) for row, one in listed if one.raters},
        {row: one.published_stars for row, one in listed if one.published_stars},
        {row: _shared(one.favourite_of) for row, one in listed if one.favourite_of},
        {row: _shared(one.wanted_by) for row, one in listed if one.wanted_by},
    )
    known.update([row for row, _ in listed], fresh)


def _shared(names: Sequence[str]) -> tuple[str, ...]:
    """Keep one copy of each name, however many places its member has saved."""
    return tuple(map(sys.intern, names))


async def notes_for_cravings(context: Context, server: ServerContext) -> NotesByRow:
    """What members' notes say of each dish. Only the places whose notes may have changed are read."""
    area, key = server.area, (server.id, "notes")
    index, seen = context.cache.get(key, area.row_version) or (NoteIndex(), ChangeCursor())
    places, latest = await notes_since(context.db, server.id, seen)
    if latest.generation != seen.generation:
        index = NoteIndex()

    def update() -> None:
        by_row: dict[int, list[Note]] = {}
        for place, notes in places.items():
            if (row := area.rows.get(place)) is not None:
                by_row.setdefault(row, []).extend(Note(*note) for note in notes)
        index.update(by_row, area.menus.notes)

    if places:
        await context.compute(update)
    if latest != seen:
        context.cache.put(key, area.row_version, (index, latest), len(index))
    return index.verdicts


async def load_visits(context: Context, server: ServerContext, channel: int) -> dict[int, date]:
    """The day of the latest outing to each place. Only the channel's own count, as others may be private."""
    visits = await last_visits(context.db, server.id, channel, server.now)
    rows = ((server.area.rows.get(place), at) for place, at in visits)
    return {row: datetime.fromtimestamp(at, server.now.tzinfo).date() for row, at in rows if row is not None}
