"""Saving places as favourites or as ones to try."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.services.context import Context
from bot.services.places.editing import Editor
from bot.services.places.resolving import Resolved, resolve
from bot.services.servers import Snapshot, open_server
from core.days import day_number
from core.errors import UserError
from core.places.place import Place
from core.places.saves import LONGEST_WHY, MOST_SAVES, Save, SaveKind
from core.text import clip, words_of
from storage.sources.table import BULLET
from storage.state.saves import delete_saves, load_saves, store_saves

MOST_AT_ONCE = 10


class Saved(NamedTuple):
    """A place that was just saved, with what it takes to undo that."""

    place: Place
    save: Save
    replaced: Save | None


async def save(
    context: Context, saver: Editor, place_ids: Collection[str], kind: SaveKind | None = None, why: str = ""
) -> list[Saved]:
    """Save places. With no `kind`, one that is saved already keeps its own, and a new one is a place to try."""
    server = await open_server(context, saver.server, saver.town)
    places, today = [server.place(place) for place in dict.fromkeys(place_ids)], day_number(server.now.date())
    async with context.db.transaction() as writing:
        earlier = {one.place: one for one in await load_saves(writing, server.id, saver.member)}
        if len({*earlier, *(place.id for place in places)}) > max(MOST_SAVES, len(earlier)):
            raise UserError(f"You can save {MOST_SAVES} places in a server. Your records in `/me` make room.")
        saved = []
        for place in places:
            before = earlier.get(place.id)
            old_kind, old_why = (before.kind, before.why) if before else (SaveKind.WANT_TO_TRY, "")
            new = Save(saver.member, saver.name, place.id, kind or old_kind, today, clip(why, LONGEST_WHY) or old_why)
            saved.append(Saved(place, new, before))
        await store_saves(writing, server.id, [one.save for one in saved])
    return saved


async def unsave(context: Context, saver: Editor, place_id: str, kind: SaveKind) -> None:
    """Take a save back, unless it has since become one of the other kind."""
    async with context.db.transaction() as writing:
        own = await load_saves(writing, saver.server, saver.member)
        if any(one.place == place_id and one.kind is kind for one in own):
            await delete_saves(writing, saver.server, saver.member, [place_id])


async def undo(context: Context, saver: Editor, saved: Sequence[Saved]) -> None:
    """Put back as they were those of the saves that still stand."""
    async with context.db.transaction() as writing:
        current = await load_saves(writing, saver.server, saver.member)
        standing = [one for one in saved if one.save in current]
        await delete_saves(writing, saver.server, saver.member, [one.place.id for one in standing])
        await store_saves(writing, saver.server, [one.replaced for one in standing if one.replaced])


async def save_listed(context: Context, saver: Editor, places: Sequence[Place]) -> tuple[list[Saved], int]:
    """Save an imported list as places to try, keeping earlier saves. Also return how many were over the limit."""
    earlier = {one.place for one in await load_saves(context.db, saver.server, saver.member)}
    new, room = [place.id for place in places if place.id not in earlier], max(MOST_SAVES - len(earlier), 0)
    return await save(context, saver, new[:room]), len(new[room:])


def friends_favourites(server: Snapshot, member: int) -> list[Place]:
    """Return the open places that most others here love, less the member's own favourites."""
    own = server.area.rows_of(server.favourites_of(member))
    loved = Counter(server.opinions.favourites.rows.tolist())
    rows = sorted(loved.keys() - own, key=lambda row: (-loved[row], row))
    return [server.area.places[row] for row in rows if not server.area.table.closed[row]]


async def resolve_list(context: Context, server: Snapshot, text: str) -> list[Resolved]:
    """Each line is a place, or several between commas. A line such as "Salt, Pepper & Co" may be one after all."""
    lines = [BULLET.sub("", line) for line in text.splitlines() if words_of(line)]
    _check_count(len(lines))
    found: list[Resolved] = []
    for line in lines:
        parts = [part for part in re.split(r"[,;](?=\s)|[、，]" if "/" in line else "[,;、，]", line) if words_of(part)]
        whole = await resolve(context, server, line)
        if len(parts) < 2 or (isinstance(whole, Place) and "/" not in line):
            found.append(whole)
        else:
            _check_count(len(found) + len(parts))
            found += [await resolve(context, server, re.sub(r"^\s*and\s+", "", part)) for part in parts]
    return found


def _check_count(places: int) -> None:
    if places > MOST_AT_ONCE:
        raise UserError(
            f"I take {MOST_AT_ONCE} places at a time here. Import, in `/me`, reads a longer list from a file."
        )
