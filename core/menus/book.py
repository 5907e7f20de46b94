"""The published menus of an area's places, as columns for ranking."""

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from core.arrays import Floats
from core.menus.published import MenuSummary, PublishedMenu


class StoredMenu(NamedTuple):
    """A menu's summary, and the way to its items, which stay where they are stored until they are wanted."""

    summary: MenuSummary
    load: Callable[[], PublishedMenu | None]


MenusByRow = Mapping[int, StoredMenu]
_RECENT_ITEMS = 10_000
"""The same few menus are picked again and again, so those that were read last are kept, up to so many items."""


class MenuBook:
    """Menus by the row of their place. Use it from one thread."""

    def __init__(self) -> None:
        self._menus: MenusByRow = {}
        self._columns = LRUCache[Hashable, tuple[MenusByRow, Floats]](128)
        # These are keyed by identity. Each value holds the stored menus, so that no others can get their IDs.
        self._supplied = LRUCache[Hashable, tuple[MenusByRow, Floats]](1024)
        self._recent = LRUCache[int, tuple[StoredMenu, PublishedMenu]](_RECENT_ITEMS, lambda one: len(one[1].entries))

    def __bool__(self) -> bool:
        return bool(self._menus)

    def stored(self, row: int) -> StoredMenu | None:
        return self._menus.get(row)

    def summary(self, row: int) -> MenuSummary | None:
        return stored.summary if (stored := self.stored(row)) else None

    def menu(self, row: int) -> PublishedMenu | None:
        stored = self.stored(row)
        if stored and id(stored) not in self._recent and (menu := stored.load()):
            self._recent[id(stored)] = stored, menu
        return kept[1] if (kept := self._recent.get(id(stored))) else None

    def update(self, changes: Mapping[int, StoredMenu | None]) -> None:
        """Add, replace or, for None, remove these menus."""
        self._menus = {row: menu for row, menu in {**self._menus, **changes}.items() if menu}

    def clear(self) -> None:
        self._menus = {}

    def column(self, size: int, measure: Callable[..., float], *arguments: Hashable) -> Floats:
        """`measure(summary, *arguments)` for each of `size` places, and NaN for those without a menu.

        Measuring thousands of menus is too slow for each /dinner. So columns are kept, and only the menus that differ
        from last time are measured again.
        """
        key, menus = (measure, arguments), self._menus
        measured, earlier = self._columns.get(key) or ({}, np.zeros(0, np.float32))
        if measured is menus and len(earlier) == size:
            return earlier
        column = np.full(size, np.nan, np.float32)
        column[: len(earlier)] = earlier[:size]
        column[[row for row in measured if row not in menus and row < size]] = np.nan
        changed = [row for row, menu in menus.items() if measured.get(row) is not menu]
        column[changed] = [measure(menus[row].summary, *arguments) for row in changed]
        self._columns[key] = menus, column
        return column


class ServerMenuBook(MenuBook):
    """A view of an area's book, in which the menus that a server's members supplied take the place of its own."""

    def __init__(self, book: MenuBook, supplied: MenusByRow) -> None:
        self._book, self._menus, self._supplied, self._recent = book, supplied, book._supplied, book._recent
        self._ids = tuple(map(id, supplied.values()))

    def __bool__(self) -> bool:
        return bool(self._menus or self._book)

    def stored(self, row: int) -> StoredMenu | None:
        return self._menus.get(row) or self._book.stored(row)

    def column(self, size: int, measure: Callable[..., float], *arguments: Hashable) -> Floats:
        key, menus = (measure, arguments, self._ids), self._menus
        if key not in self._supplied:
            self._supplied[key] = menus, np.array([measure(menu.summary, *arguments) for menu in menus.values()])
        column = self._book.column(size, measure, *arguments).copy()
        column[list(menus)] = self._supplied[key][1]
        return column
