"""What members should order, given their tastes and the notes on the server's ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.places.advice import Advice, advise
from bot.services.servers import ServerContext, open_server
from core.menus.menu import Note, NotedDish, NotesByRow
from core.menus.model import MenuModel
from core.menus.notes import NoteIndex
from core.places.finder import PlaceNotFoundError
from core.places.place import Place
from core.ranking.diner import PublicView
from storage.state.members import all_notes, load_notes, notes_version

_INDEXES: WeakKeyDictionary[MenuModel, dict[int, tuple[object, NoteIndex]]] = WeakKeyDictionary()
"""For each server, the version that was indexed and the index. They go when their area is unloaded."""


@dataclass(frozen=True)
class NotFound:
    """Why a name gave no place, and the places that it comes closest to."""

    problem: str
    nearest: list[Place]


async def advise_members(
    context: Context, server_id: int, name: str, caller: int, members: Sequence[int]
) -> Advice | NotFound:
    """Return a place's menu for the caller, with an order that also meets the needs that the others have shared."""
    server = await open_server(context, server_id)
    try:
        branches = await context.compute(lambda: server.area.branches(name, server.settings.centre))
    except PlaceNotFoundError as error:
        return NotFound(error.problem, [server.area.places[row] for row in error.nearest])
    everyone = list(dict.fromkeys([caller, *members]))
    diners = dict(zip(everyone, await load_diners(context, server, everyone), strict=True))
    table = PublicView.of([diners[member] for member in members], diners[caller]) if len(everyone) > 1 else None
    place = server.area.places[branches[0]]
    notes = [Note(one.note, one.stars) for one in await load_notes(context.db, server_id, [place.id])]
    return await context.compute(lambda: advise(server.area, branches, [diners[caller]], table, notes))


async def dishes_in_note(context: Context, server_id: int, place: Place, note: str, stars: int) -> list[NotedDish]:
    area = (await open_server(context, server_id)).area
    row = area.rows[place.id]
    return await context.compute(lambda: area.menus.understood(Note(note, stars), area.published.menu(row)))


async def notes_for_cravings(context: Context, server: ServerContext) -> NotesByRow:
    area, indexes = server.area, _INDEXES.setdefault(server.area.menus, {})
    version = await notes_version(context.db, server.id), area.facts.version
    indexed, index = indexes.get(server.id) or (None, area.menus.note_index())
    if indexed != version:
        stored, rows = await all_notes(context.db, server.id), area.rows
        notes = ((rows[place], Note(text, stars)) for place, text, stars in stored if place in rows)
        await context.compute(lambda: index.update(list(notes)))
        indexes[server.id] = version, index
    return index.verdicts
