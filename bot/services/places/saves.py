"""Saving places as favourites or as ones to try."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from bot.services.context import Context
from bot.services.members.ratings import day_number
from bot.services.places.editing import Editor, remove
from bot.services.places.resolving import NewPlace, Resolved, WhichPlace, add_place, no_match, resolve, resolve_message
from bot.services.servers import ServerContext, open_server
from core.errors import UserError
from core.places.place import Place
from core.places.saves import LONGEST_WHY, MOST_SAVES, Save, SaveKind
from core.text import clip, words_of
from storage.state.dinners import dinners_at
from storage.state.saves import delete_saves, load_saves, others_favourites, saves_of_place, store_saves

MOST_AT_ONCE = 10
MOST_OFFERED = 25
_BULLET = re.compile(r"^\s*([-*•]|\d{1,2}[.)])\s+")


@dataclass(frozen=True)
class Saver(Editor):
    """The member who is saving a place."""

    name: str


@dataclass(frozen=True)
class Saving:
    """How far one request to save places has got, with what it takes to undo it."""

    kind: SaveKind | None = None
    """None keeps the kind of an earlier save, and is otherwise a want-to-try."""
    why: str = ""
    saved: tuple[tuple[Place, Save], ...] = ()
    questions: tuple[WhichPlace, ...] = ()
    added: tuple[Place, ...] = ()
    """The places that the server did not know before."""
    replaced: tuple[Save, ...] = ()


async def save_named(context: Context, saver: Saver, saving: Saving, text: str) -> Saving:
    """Save the place that a name or a link means, or else put a question first in line."""
    server = await open_server(context, saver.server, needs_places=False)
    return await save_resolved(context, saver, saving, await resolve(context, server, text))


async def save_from_message(context: Context, saver: Saver, text: str) -> Saving:
    server = await open_server(context, saver.server, needs_places=False)
    return await save_resolved(context, saver, Saving(), await resolve_message(context, server, text))


async def save_resolved(context: Context, saver: Saver, saving: Saving, found: Resolved) -> Saving:
    if isinstance(found, WhichPlace):
        return replace(saving, questions=(found, *saving.questions))
    if isinstance(found, NewPlace):
        _check_room(len(await load_saves(context.db, saver.server, [saver.member])) + 1)
        found = await add_place(context, saver, found)
        saving = replace(saving, added=(*saving.added, found))
    return await save_places(context, saver, saving, [found.id])


async def save_favourites(context: Context, saver: Saver, text: str, place_ids: Sequence[str]) -> Saving:
    """Save a typed list and some chosen places. A name that is not known may be a slip, so it is asked about."""
    server = await open_server(context, saver.server, needs_places=False)
    found = await _resolve_list(context, server, text)
    if not (found or place_ids):
        raise UserError("Name at least one place that you love.")
    unsure = [one for one in found if not isinstance(one, Place)]
    questions = tuple(no_match(one.name, (), one) if isinstance(one, NewPlace) else one for one in unsure)
    known = [*(one.id for one in found if isinstance(one, Place)), *place_ids]
    return await save_places(context, saver, Saving(SaveKind.FAVOURITE, questions=questions), known)


async def save_places(context: Context, saver: Saver, saving: Saving, place_ids: Collection[str]) -> Saving:
    """Save these places with the request's kind and words."""
    server = await open_server(context, saver.server, needs_places=False)
    places = [server.area.places[row] for row in dict.fromkeys(server.area.rows_of(place_ids))]
    if place_ids and not places:
        raise UserError("That place is no longer on this server's list.")
    if not places:
        return saving
    today, why = day_number(server.now.date()), clip(saving.why, LONGEST_WHY)
    async with context.db.transaction() as writing:
        earlier = {save.place: save for save in await load_saves(writing, server.id, [saver.member])}
        _check_room(len({*earlier, *(place.id for place in places)}))
        saved = {}
        for place in places:
            before = earlier.get(place.id) or Save(saver.member, saver.name, place.id, SaveKind.WANT_TO_TRY, today)
            save = Save(saver.member, saver.name, place.id, saving.kind or before.kind, today, why or before.why)
            saved[place.id] = place, save
        await store_saves(writing, server.id, [save for _, save in saved.values()])
    so_far = {place.id: (place, save) for place, save in saving.saved}
    replaced = [earlier[place_id] for place_id in saved if place_id in earlier and place_id not in so_far]
    return replace(saving, saved=tuple((so_far | saved).values()), replaced=(*saving.replaced, *replaced))


async def save_listed(context: Context, saver: Saver, places: Sequence[Place]) -> tuple[Saving, int]:
    """Save an imported list as places to try, keeping earlier saves. Also return how many were over the limit."""
    earlier = {save.place for save in await load_saves(context.db, saver.server, [saver.member])}
    new, room = [place.id for place in places if place.id not in earlier], MOST_SAVES - len(earlier)
    return await save_places(context, saver, Saving(), new[:room]), len(new[room:])


async def save_again(context: Context, saver: Saver, saving: Saving) -> Saving:
    """Apply a changed kind or word on why to the places that are saved so far."""
    return await save_places(context, saver, saving, [place.id for place, _ in saving.saved])


async def undo(context: Context, saver: Saver, saving: Saving) -> list[Place]:
    """Put the member's saves back as they were. One that has been removed or erased since stays so.

    The places that were added go too, or a slip would be offered for dinner. Return those that must stay.
    """
    server_id, member = saver.server, saver.member
    async with context.db.transaction() as writing:
        still = {save.place for save in await load_saves(writing, server_id, [member])}
        await delete_saves(writing, server_id, member, [place.id for place, _ in saving.saved])
        await store_saves(writing, server_id, [save for save in saving.replaced if save.place in still])
    return [place for place in saving.added if not await _withdraw(context, saver, place)]


async def _withdraw(context: Context, saver: Saver, place: Place) -> bool:
    """Remove an added place unless it has since been edited, saved or put on a card. Return whether it is gone."""
    area, db = (await open_server(context, saver.server, needs_places=False)).area, context.db
    if place.id not in area.rows:
        return True
    in_use = await saves_of_place(db, saver.server, place.id) or await dinners_at(db, saver.server, [place.id])
    if in_use or area.places[area.rows[place.id]] != place:
        return False
    with suppress(UserError):  # Editing may have been left to admins since.
        await remove(context, saver, place.id)
        return True
    return False


async def friends_favourites(context: Context, server_id: int, member: int) -> list[Place]:
    """Return the open places that most others here love, less the member's own favourites."""
    area = (await open_server(context, server_id, needs_places=False)).area
    rows = map(area.rows.get, await others_favourites(context.db, server_id, member))
    still_open = (area.places[row] for row in rows if row is not None and not area.table.closed[row])
    return list(islice(still_open, MOST_OFFERED))


async def _resolve_list(context: Context, server: ServerContext, text: str) -> list[Resolved]:
    """Each line is a place, or several between commas. A line such as "Salt, Pepper & Co" may be one after all."""
    lines = [_BULLET.sub("", line) for line in text.splitlines() if words_of(line)]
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
        raise UserError(f"I take {MOST_AT_ONCE} places at a time here. `/me import` reads a longer list from a file.")


def _check_room(saves: int) -> None:
    if saves > MOST_SAVES:
        raise UserError(f"You can save {MOST_SAVES} places in a server. `/me list` makes room.")
