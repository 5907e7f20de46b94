"""A member's menu for their server: read it from a link, a file or text, then save it once they confirm."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from bot.services.context import Context
from bot.services.places.documents import read_in_turn
from bot.services.places.editing import Editor, server_to_edit
from bot.services.places.menu_search import MenuSearch, other_dishes
from core.errors import UserError
from core.menus.published import MenuSource, Provider, PublishedMenu
from core.places.place import Place
from core.places.regions import currency_in
from storage.menu_encoding import encode_menu
from storage.sources.menu_documents.limits import MOST_BYTES as MOST_BYTES
from storage.sources.menu_documents.result import Reading
from storage.sources.place_links import with_scheme
from storage.state.menus import delete_supplied_menu, save_supplied_menu


class MenuDraft(NamedTuple):
    """A place, where its present menu came from, and the menu that was read for it but is not saved yet."""

    place: Place
    present: MenuSource | None
    menu: PublishedMenu
    warning: str
    """For the member, if their file's encoding had to be assumed."""
    skipped: Sequence[str]
    """The lines that gave no item."""


async def read(
    context: Context, editor: Editor, place: Place, document: str | Callable[[], Awaitable[bytes]]
) -> MenuDraft:
    """Read the menu at or near a link, or in the file that `document` fetches.

    A server reads one menu at a time, so that it cannot fill the queue for all the others.
    """
    server = await server_to_edit(context, editor)
    if (turn := context.lock("read menu", server.id)).locked():
        raise UserError("I am reading another menu for this server. Try again in a minute.")
    async with turn:
        if isinstance(document, str):
            items, url = await MenuSearch(context, place, vouched=True).find(with_scheme(document))
            reading = Reading(items)
        else:
            reading, url = await read_in_turn(context, True, await document()), ""
    source = MenuSource(Provider.MEMBER, server.now.date(), url)
    menu = await asyncio.to_thread(PublishedMenu.of, reading.items, source, currency_in(server.area.facts.timezone))
    present = server.area.published.summary(server.area.rows[place.id])
    return MenuDraft(place, present.source if present else None, menu, reading.warning, reading.skipped)


async def save(context: Context, editor: Editor, draft: MenuDraft, adding: bool) -> PublishedMenu:
    """Save the draft as the server's menu, with `adding` together with the menu that the place has now."""
    async with context.lock("save menu", editor.server):
        server, menu = await server_to_edit(context, editor), draft.menu
        place = server.place(draft.place.id)
        if adding and (
            earlier := await context.compute(lambda: server.area.published.menu(server.area.rows[place.id]))
        ):
            source = MenuSource(Provider.MEMBER, menu.source.read, menu.source.url or earlier.source.url)
            items = [*other_dishes(earlier.items, menu.items), *menu.items]
            menu = await asyncio.to_thread(PublishedMenu.of, items, source)
        encoded = await context.compute(lambda: encode_menu(menu))
        async with context.db.transaction() as writing:
            await save_supplied_menu(writing, server.id, place.id, encoded, server.area.rows)
    return menu


async def remove(context: Context, editor: Editor, place: Place) -> None:
    """Remove the server's own menu of a place. The area's, if there is one, then shows again."""
    server = await server_to_edit(context, editor)
    async with context.db.transaction() as writing:
        if not await delete_supplied_menu(writing, server.id, place.id):
            raise UserError("This server has no menu of its own for that place.")
