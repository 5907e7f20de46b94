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
_Columns = LRUCache[Hashable, tuple[MenusByRow, Floats]]


class MenuBook:
    """Menus by the row of their place. Use it from one thread."""

    def __init__(self, menus: MenusByRow | None = None, columns: _Columns | None = None) -> None:
        self._menus: MenusByRow = menus or {}
        self._columns: _Columns = LRUCache(128) if columns is None else columns

    def __len__(self) -> int:
        return len(self._menus)

    def summary(self, row: int) -> MenuSummary | None:
        return self._menus[row].summary if row in self._menus else None

    def menu(self, row: int) -> PublishedMenu | None:
        return self._menus[row].load() if row in self._menus else None

    def update(self, changes: Mapping[int, StoredMenu | None]) -> None:
        """Add, replace or, for None, remove these menus."""
        self._menus = {row: menu for row, menu in {**self._menus, **changes}.items() if menu}

    def clear(self) -> None:
        self._menus = {}

    def under(self, menus: MenusByRow) -> "MenuBook":
        """A view in which these menus take the place of the book's own."""
        return MenuBook({**self._menus, **menus}, self._columns)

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
