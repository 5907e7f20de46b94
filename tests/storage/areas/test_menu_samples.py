"""Every release opens the menus, and the record of visits to websites, that every earlier one stored."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from math import isnan
from pathlib import Path

import pytest

from core.menus.items import Mark, MenuItem
from core.menus.judge import Verdict
from core.menus.measures import mains_without
from core.menus.published import MenuSource, Provider, PublishedMenu, dishes_on
from core.places.diets import RULED_OUT_BY, Food, Need
from storage import menu_encoding
from storage.areas.menus import FORMAT_VERSION, Visit, load_records, save_menu

SAMPLES = Path(__file__).with_name("samples")
STATES = Path(__file__).parents[2] / "bot" / "operations" / "samples"
MENU_ADDRESS = "https://mill.example/menu"


def stored(sample, folder):
    with closing(sqlite3.connect(folder / "old")) as database:
        database.executescript((SAMPLES / sample).read_text(encoding="utf-8"))
    return folder / "old"


def menus_in(path):
    return {place: record.menu for place, record in load_records(path).items()}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_stored_menus_of_every_format_open_whole(tmp_path, version):
    menus = menus_in(stored(f"menus-{version}.sql", tmp_path))
    assert list(menus) == ["north", "south", "removed"]
    assert menus["removed"] is None
    assert menus["south"].summary.source == MenuSource(Provider.WEBSITE, date(2027, 1, 2), MENU_ADDRESS)
    assert menus["south"].summary.prices(0) == [12.5, 16]
    assert [(item.name, item.price, item.marks) for item in menus["north"].load().items] == [
        ("Lentil stew", 12.5, (Mark.VEGAN,)),
        ("Lamb pie", 16, ()),
        ("Crème brûlée", 7, ()),
    ]


def test_stored_visits_open_whole(tmp_path):
    visit = Visit((MENU_ADDRESS,), datetime(2027, 2, 1, tzinfo=UTC), {MENU_ADDRESS: {"If-None-Match": "a"}}, failures=1)
    assert load_records(stored("menus-3.sql", tmp_path))["north"].visit == visit


def test_a_menu_that_lost_its_warnings_claims_nothing_but_still_rules_dishes_out(tmp_path):
    stored_menu = menus_in(stored("menus-1.sql", tmp_path))["north"]
    vegan = RULED_OUT_BY[Need.VEGAN].value
    assert [dish.contents.verdict(vegan) for dish in dishes_on(stored_menu.load())] == [
        Verdict.ASK,
        Verdict.RULED_OUT,
        Verdict.RULED_OUT,
    ]
    assert isnan(mains_without(stored_menu.summary, vegan)) and not stored_menu.summary.marked


def test_a_menu_can_be_saved_beside_those_of_an_earlier_format(tmp_path):
    path, source = stored("menus-1.sql", tmp_path), MenuSource(Provider.OPERATOR, date(2027, 3, 1))
    save_menu(path, ["south"], PublishedMenu.of([MenuItem("Dal")], source))
    menus = menus_in(path)
    assert [menus[place].summary.outdated for place in ("north", "south")] == [True, False]


def test_a_members_menu_from_the_last_release_opens_whole_and_claims_nothing(tmp_path):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((STATES / "state-0.2.0.sql").read_text(encoding="utf-8"))
        [row] = database.execute("SELECT summary, items FROM menus")
    [dish] = dishes_on(menu_encoding.stored_menu(*row).load())
    assert (dish.name, dish.price, dish.contents.verdict(Food.NUTS.value)) == ("Chana masala", 14, Verdict.ASK)
