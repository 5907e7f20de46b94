"""Every release opens the menus, and the record of visits to websites, that every earlier one stored."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from core.menus.items import Mark
from core.menus.published import MenuSource, Provider
from storage.areas.menus import FORMAT_VERSION, ChangeCursor, menus_since
from storage.areas.visits import Visit, load_visits

SAMPLES = Path(__file__).with_name("samples")
MENU_ADDRESS = "https://mill.example/menu"


def stored(sample, folder):
    with closing(sqlite3.connect(folder / "old")) as database:
        database.executescript((SAMPLES / sample).read_text(encoding="utf-8"))
    return folder / "old"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_stored_menus_of_every_format_open_whole(tmp_path, version):
    menus, _ = menus_since(stored(f"menus-{version}.sql", tmp_path), ChangeCursor())
    assert list(menus) == ["north", "south", "removed"]
    assert menus["removed"] is None
    assert menus["south"].summary.source == MenuSource(Provider.WEBSITE, date(2027, 1, 2), MENU_ADDRESS)
    assert menus["south"].summary.prices(0) == [12.5, 16]
    assert [(one.item.name, one.item.price, one.item.marks) for one in menus["north"].load().entries] == [
        ("Lentil stew", 12.5, (Mark.VEGAN,)),
        ("Lamb pie", 16, ()),
        ("Crème brûlée", 7, ()),
    ]


def test_stored_visits_open_whole(tmp_path):
    visit = Visit([MENU_ADDRESS], datetime(2027, 2, 1, tzinfo=UTC), {MENU_ADDRESS: {"If-None-Match": "a"}}, failures=1)
    assert load_visits(stored("visits-1.sql", tmp_path)) == {"mill": visit}
