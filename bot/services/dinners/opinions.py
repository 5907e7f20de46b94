"""What a server thinks of its places, and where a channel has been, in the form that ranking takes."""

import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import date, datetime
from typing import TypeVar

from bot.services.context import Context
from bot.services.servers import ServerContext
from core.area import Area
from core.menus.menu import Note, NotesByRow
from core.menus.notes import NoteIndex
from core.ranking.opinions import Opinions
from storage.state.database import Session
from storage.state.dinners import last_visits
from storage.state.opinions import ChangeCursor, PlaceOpinions, notes_since, opinions_since

Summary = TypeVar("Summary", Opinions, NoteIndex)
Changes = TypeVar("Changes")


async def load_opinions(context: Context, server: ServerContext) -> Opinions:
    """The server's ratings and saves, by place."""
    return await _up_to_date(context, server, Opinions, opinions_since, _update_opinions)


async def notes_for_cravings(context: Context, server: ServerContext) -> NotesByRow:
    """What members' notes say of each dish."""
    return (await _up_to_date(context, server, NoteIndex, notes_since, _update_notes)).verdicts


async def _up_to_date(
    context: Context,
    server: ServerContext,
    kind: type[Summary],
    changes_since: Callable[[Session, int, ChangeCursor], Awaitable[tuple[Changes, ChangeCursor]]],
    update: Callable[[Summary, Area, Changes], None],
) -> Summary:
    """The server's cached summary of this kind, updated with only the places that have changed since last time."""
    area, key = server.area, (server.id, kind.__name__)
    summary, seen = context.cache.get(key, area.row_version) or (kind(), ChangeCursor())
    changes, latest = await changes_since(context.db, server.id, seen)
    if latest.generation != seen.generation:
        summary = kind()
    if changes:
        await context.compute(lambda: update(summary, area, changes))
    if latest != seen:
        context.cache.put(key, area.row_version, (summary, latest), len(summary))
    return summary


def _update_opinions(known: Opinions, area: Area, places: Sequence[PlaceOpinions]) -> None:
    listed = [(row, one) for one in places if (row := area.rows.get(one.place)) is not None]
    fresh = Opinions(
        {row: (one.stars, one.raters) for row, one in listed if one.raters},
        {row: one.published_stars for row, one in listed if one.published_stars},
        {row: _interned(one.favourite_of) for row, one in listed if one.favourite_of},
        {row: _interned(one.wanted_by) for row, one in listed if one.wanted_by},
    )
    known.update([row for row, _ in listed], fresh)


def _interned(names: Sequence[str]) -> tuple[str, ...]:
    """Keep one copy of each name, however many places its member has saved."""
    return tuple(map(sys.intern, names))


def _update_notes(index: NoteIndex, area: Area, places: Mapping[str, Sequence[tuple[str, float]]]) -> None:
    by_row: dict[int, list[Note]] = {}
    for place, notes in places.items():
        if (row := area.rows.get(place)) is not None:
            by_row.setdefault(row, []).extend(Note(*note) for note in notes)
    index.update(by_row, area.menus.notes)


async def load_visits(context: Context, server: ServerContext, channel: int) -> dict[int, date]:
    """The day of the latest outing to each place. Only the channel's own count, as others may be private."""
    visits = await last_visits(context.db, server.id, channel, server.now)
    rows = ((server.area.rows.get(place), at) for place, at in visits)
    return {row: datetime.fromtimestamp(at, server.now.tzinfo).date() for row, at in rows if row is not None}
