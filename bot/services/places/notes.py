"""What a server's notes say of each dish, kept until a note changes."""

from weakref import WeakKeyDictionary

from bot.services.context import Context
from bot.services.servers import ServerContext
from core.menus.model import MenuModel, Note, NoteIndex, NotesByRow
from storage.state.notes import all_notes, notes_version

_INDEXES: WeakKeyDictionary[MenuModel, dict[int, tuple[object, NoteIndex]]] = WeakKeyDictionary()
"""For each server, the version that was indexed and the index. They go when their area is unloaded."""


async def notes_for_cravings(context: Context, home: ServerContext) -> NotesByRow:
    area, indexes = home.area, _INDEXES.setdefault(home.area.menus, {})
    version = await notes_version(context.db, home.id), area.facts.version
    indexed, index = indexes.get(home.id) or (None, area.menus.note_index())
    if indexed != version:
        stored, rows = await all_notes(context.db, home.id), area.rows
        notes = ((rows[place], Note(text, stars)) for place, text, stars in stored if place in rows)
        await context.compute(lambda: index.update(list(notes)))
        indexes[home.id] = version, index
    return index.verdicts
