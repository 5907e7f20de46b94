"""Keeping the menus in memory in step with those that are stored."""

import logging
from collections.abc import Hashable, Mapping
from functools import partial
from pathlib import Path

from cachetools import LRUCache

from core.area import Area
from core.errors import UserError
from core.menus.book import StoredMenu
from core.menus.published import PublishedMenu
from storage.areas.menus import ChangeCursor, file_stamp, menus_since
from storage.menu_encoding import decode_menu, decode_summary
from storage.state.database import Session
from storage.state.menus import load_supplied_menus
from storage.state.servers import StoredServer

log = logging.getLogger(__name__)
_KEPT_SUPPLIED_ITEMS = 300_000
"""For all servers together. Each takes about 200 bytes."""


class AreaMenus:
    """Follows an area's menu file, reading only what has changed. A file that cannot be read costs only its menus."""

    def __init__(self, path: Path, area: Area) -> None:
        self._path, self._area = path, area
        self._cursor, self._problem = ChangeCursor(), ""
        self._file: object = None

    @property
    def is_stale(self) -> bool:
        return file_stamp(self._path) != self._file

    def refresh(self) -> None:
        self._file = file_stamp(self._path)
        try:
            menus, cursor = menus_since(self._path, self._cursor)
        except UserError as error:
            self._warn(error)
            menus, cursor, self._file = {}, ChangeCursor(), None
        book, rows = self._area.published, self._area.rows
        if cursor.file != self._cursor.file:
            book.clear()
        if menus:
            book.update({rows[place]: menu and self._guarded(menu) for place, menu in menus.items() if place in rows})
        self._cursor = cursor

    def _guarded(self, menu: StoredMenu) -> StoredMenu:
        def load() -> PublishedMenu | None:
            try:
                return menu.load()
            except UserError as error:
                self._warn(error)
                return None

        return menu._replace(load=load)

    def _warn(self, error: UserError) -> None:
        if str(error) != self._problem:
            log.warning("%s", error)
        self._problem = str(error)


class SuppliedMenus:
    """A cache of the menus that members supplied, with their items still compressed."""

    def __init__(self) -> None:
        self._menus = LRUCache[Hashable, StoredMenu](_KEPT_SUPPLIED_ITEMS, lambda menu: len(menu.summary.foods))

    async def of_server(self, db: Session, server: StoredServer) -> Mapping[str, StoredMenu]:
        """The server's menus by place ID. A restore can free a menu's ID, so the generation is in the key."""
        ids, generation = server.menus, server.generation
        found = {number: menu for number in ids.values() if (menu := self._menus.get((generation, number)))}
        if missing := set(ids.values()) - found.keys():
            for number, summary, items in await load_supplied_menus(db, missing):
                menu = StoredMenu(decode_summary(summary), partial(decode_menu, items))
                found[number] = self._menus[generation, number] = menu
        return {place: found[number] for place, number in ids.items() if number in found}
