"""A member's menu for their server: read it from a link, a file or text, then save it once they confirm."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.services.context import Context
from bot.services.places.documents import read_in_turn
from bot.services.places.editing import Editor, server_to_edit
from bot.services.places.menu_search import MenuSearch
from bot.services.places.menu_storing import remove_supplied_menu, supply_menu
from bot.services.servers import ServerContext, identify
from core.errors import UserError
from core.menus.published import MenuSource, Provider, PublishedMenu
from core.places.place import Place
from core.places.regions import currency_in
from storage.sources.menu_documents.isolation import Reading
from storage.sources.menu_documents.limits import MOST_BYTES as MOST_BYTES
from storage.sources.place_links import with_scheme


@dataclass(frozen=True)
class MenuDraft:
    """A place, where its present menu came from, and the menu that was read for it but is not saved yet."""

    place: Place
    present: MenuSource | None
    menu: PublishedMenu | None = None
    warning: str = ""
    """For the member, if their file's encoding had to be assumed."""

    @property
    def has_own(self) -> bool:
        """Whether the server has a menu of its own for the place."""
        return self.present is not None and self.present.provider is Provider.MEMBER


async def start(context: Context, editor: Editor, restaurant: str) -> MenuDraft:
    server = await server_to_edit(context, editor)
    place = await identify(context, server, restaurant)
    summary = server.area.published.summary(server.area.rows[place.id])
    return MenuDraft(place, summary.source if summary else None)


async def read_link(context: Context, editor: Editor, draft: MenuDraft, link: str) -> MenuDraft:
    """Read the menu at the link or, if that is a front page, a click or two away."""
    read = partial(read_in_turn, context, "members")
    search = MenuSearch(context.need_websites(), read, draft.place, vouched=True)

    async def items() -> tuple[Reading, str]:
        found = await search.find(with_scheme(link))
        return Reading(found.items), found.url

    return await _read(context, editor, draft, items)


async def read_document(
    context: Context, editor: Editor, draft: MenuDraft, content: Callable[[], Awaitable[bytes]]
) -> MenuDraft:
    async def items() -> tuple[Reading, str]:
        return await read_in_turn(context, "members", await content()), ""

    return await _read(context, editor, draft, items)


async def save(context: Context, editor: Editor, draft: MenuDraft, adding: bool = False) -> PublishedMenu:
    """Save the draft in place of the server's menu or, with `adding`, as another page of it."""
    async with context.lock("save menu", editor.server):
        server = await server_to_edit(context, editor)
        row, menu = _row_of(server, draft.place), draft.menu
        if menu is None:
            raise UserError("There is nothing to save yet. Run `/place menu` with a link or a file.")
        if adding and (earlier := await context.compute(lambda: server.area.published.menu(row))):
            names = {entry.item.name.casefold() for entry in menu.entries}
            kept = [entry for entry in earlier.entries if entry.item.name.casefold() not in names]
            menu = await asyncio.to_thread(PublishedMenu.of, [entry.item for entry in kept + menu.entries], menu.source)
        await supply_menu(context, server.id, server.area.places[row], menu)
    return menu


async def remove(context: Context, editor: Editor, draft: MenuDraft) -> None:
    server = await server_to_edit(context, editor)
    if not await remove_supplied_menu(context, server.id, server.area.places[_row_of(server, draft.place)]):
        raise UserError("This server has no menu of its own for that place.")


async def _read(
    context: Context, editor: Editor, draft: MenuDraft, read: Callable[[], Awaitable[tuple[Reading, str]]]
) -> MenuDraft:
    """A server reads one menu at a time, so that it cannot fill the queue for all the others."""
    server = await server_to_edit(context, editor)
    if (turn := context.lock("read menu", server.id)).locked():
        raise UserError("I am reading another menu for this server. Try again in a minute.")
    async with turn:
        reading, url = await read()
    source = MenuSource(Provider.MEMBER, server.now.date(), url)
    currency = currency_in(server.area.facts.timezone)
    menu = await asyncio.to_thread(PublishedMenu.of, reading.items, source, currency)
    return replace(draft, menu=menu, warning=reading.warning)


def _row_of(server: ServerContext, place: Place) -> int:
    if place.id not in server.area.rows:
        raise UserError("That place is no longer in this server's list.")
    return server.area.rows[place.id]
