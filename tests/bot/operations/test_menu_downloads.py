"""The bot finds menus on its places' websites, which a loopback server stands in for."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing
from datetime import timedelta
from unittest.mock import AsyncMock

import pytest
from aiohttp import web
from msgspec.structs import replace
from typer.testing import CliRunner

from bot.cli.app import app
from bot.services.context import open_context
from bot.services.operations.menu_downloads import Progress, fetch_menus
from bot.services.places.menu_storing import import_menu
from bot.settings import Settings
from core.places.websites import group_by_website
from storage.areas.catalogue import write_catalogue
from storage.areas.menus import Record, load_records
from storage.files import DataFolder
from tests.harness import WEDNESDAY, running
from tests.standins.websites import WebStandIn, answering, menu_page
from tests.storage.areas.test_menu_samples import SAMPLES
from tests.towns import install, place

DISHES = [("Leek pie", "With mash", 14), ("Chickpea curry", "With rice", 12), ("Roast chicken", "With potatoes", 18)]
OTHERS = [("Fish stew", "With bread", 17), ("Beef burger", "With fries", 16), ("Lamb pie", "With peas", 19)]
MILL = place("Old Mill", website="http://mill.test/", lat=50.0, lon=8.0)
OTTER = place("Otter", website="http://otter.test/", lat=50.001, lon=8.0)
OTTER_SITE = {"otter.test/": menu_page("Otter", OTHERS)}


def mill_site(menu):
    return {"mill.test/": menu_page("Old Mill", [], [("About", "/about"), ("Menu", "/menu")]), "mill.test/menu": menu}


class Town:
    """An area whose menus are fetched as `fairfork fetch-menus` does it, by a new process each time."""

    def __init__(self, data_dir, sites):
        self.folder, self.sites, self.now = DataFolder(data_dir), sites, WEDNESDAY

    async def fetch(self, days_later=0, **limits):
        self.now += timedelta(days=days_later)
        self.sites.visits.clear()
        settings = Settings(_env_file=None, data_dir=self.folder.root, menu_downloads=True)
        async with open_context(settings, lambda: self.now, self.sites.policy(**limits)) as context:
            await fetch_menus(context, "town", Progress())
        return [address for address in self.sites.visited if not address.endswith("robots.txt")]

    def menu(self, place):
        stored = load_records(self.folder.menus("town")).get(place.id, Record()).menu
        return stored and stored.load()

    def dishes(self, place):
        return [item.name for item in self.menu(place).items] if self.menu(place) else []


@pytest.fixture
def town_of(tmp_path, in_one_process):
    @asynccontextmanager
    async def opened(places, pages):
        write_catalogue(DataFolder(tmp_path).catalogue("town"), "osm", places)
        async with WebStandIn(pages) as sites:
            yield Town(tmp_path, sites)

    return opened


async def never_ending(_):
    await asyncio.Event().wait()


async def more_links(request):
    return web.Response(text=menu_page("Old Mill", [], [("Menu", f"{request.path}/menu{n}") for n in range(9)]))


RESTAURANTS = [(name, "Pizza, burgers and chicken", 2) for name in ("Otter", "Pizza Barn", "Curry Cabin", "Old Mill")]
TROUBLE = {
    "slow": mill_site(never_ending),
    "huge": mill_site(menu_page("Old Mill", DISHES * 500)),
    "looping": mill_site(answering(302, Location="/menu")),
    "endless": {f"mill.test/{path}": more_links for path in ("", "/menu0", "/menu0/menu0")},
    "forbidden": mill_site(answering(403)),
    "closed to robots": mill_site(menu_page("Menu", DISHES)) | {"mill.test/robots.txt": "User-agent: *\nDisallow: /m"},
    "broken": {"mill.test/": answering(500)},
    "garbled": mill_site(b"%PDF-1.4 \0\1"),
    "parked": {"mill.test/": menu_page("mill.test", DISHES, [("Buy this domain", "/offer")])},
    "sold": {"mill.test/": answering(301, Location="http://otter.test/")},
    "sent to another's menu": mill_site(answering(302, Location="http://otter.test/")),
    "a listing": mill_site(answering(302, Location="http://eats.test/"))
    | {"eats.test/": menu_page("Places like Old Mill", RESTAURANTS)},
}


@pytest.mark.parametrize("trouble", TROUBLE)
async def test_a_bad_site_costs_only_its_own_menu(town_of, trouble):
    async with town_of([MILL, OTTER, place("Pizza Barn"), place("Curry Cabin")], TROUBLE[trouble] | OTTER_SITE) as town:
        visited = await town.fetch(most_bytes=50_000, seconds=1 if trouble == "slow" else 5)
        assert (town.dishes(MILL), len(town.dishes(OTTER))) == ([], 3)
        assert len({address for address in visited if address.startswith("mill")}) <= 5
        assert not await town.fetch()


async def test_a_platform_s_page_counts_if_it_names_the_place(town_of):
    pages = mill_site(answering(302, Location="http://eats.test/1")) | {"eats.test/1": menu_page("Old Mill", DISHES)}
    async with town_of([MILL], pages) as town:
        assert await town.fetch() == ["mill.test/", "mill.test/menu", "eats.test/1"]
        assert (town.menu(MILL).source.url, len(town.dishes(MILL))) == ("http://eats.test/1", 3)


async def test_a_menu_is_refreshed_monthly_if_it_has_changed_and_outlasts_failures(town_of, monkeypatch):
    def tagged(page):
        async def handler(request):
            same = request.headers.get("If-None-Match") == (tag := f'"{hash(page)}"')
            sent.extend([] if same else [request.path])
            return web.Response(status=304 if same else 200, text=None if same else page, headers={"ETag": tag})

        return handler

    sent, front = [], menu_page("Old Mill", OTHERS, [("Menu", "/menu")])
    async with town_of([MILL], {"mill.test/": tagged(front), "mill.test/menu": tagged(menu_page("", DISHES))}) as town:
        await town.fetch()
        assert not await town.fetch(days_later=29)
        assert len(await town.fetch(days_later=1)) == 2
        assert (sent, town.menu(MILL).source.read) == (["/", "/menu"], town.now.date())
        monkeypatch.setattr("bot.services.operations.menu_downloads.READER", 99)
        await town.fetch(days_later=30)
        assert sent == ["/", "/menu"] * 2

        town.sites.pages["mill.test/menu"] = answering(503)
        assert [bool(await town.fetch(days)) for days in (30, 1, 1, 1, 3, 1)] == [True, True, False, True, False, True]
        assert "Leek pie" in town.dishes(MILL)
        town.sites.pages["mill.test/menu"] = menu_page("", [("Mushroom pie", "With mash", 15), *DISHES[1:]])
        await town.fetch(days_later=8)
        assert {"Mushroom pie", "Leek pie"} & {*town.dishes(MILL)} == {"Mushroom pie"}


async def test_a_chain_is_read_once_and_an_imported_menu_is_left_alone(town_of, tmp_path):
    sites = {
        "North": "http://otter.test/",
        "South": "http://otter.test/south",
        "West": "",
        "East": "http://otter.test/",
    }
    north, south, west, east = (place(f"Otter {side}", brand="Otter", website=site) for side, site in sites.items())
    (file := tmp_path / "menu.txt").write_text("Leek pie 14")
    async with town_of([north, south, west, east], OTTER_SITE) as town:
        await asyncio.to_thread(import_menu, town.folder, "town", east.id, file, WEDNESDAY.date(), print)
        assert await town.fetch() == ["otter.test/", "otter.test/menu"]
        assert [len(town.dishes(branch)) for branch in (north, south, west, east)] == [3, 3, 3, 1]
        assert not await town.fetch()
        write_catalogue(
            town.folder.catalogue("town"), "osm", [north, south, west, east, new := replace(west, id="new")]
        )
        assert (await town.fetch(), len(town.dishes(new))) == (["otter.test/", "otter.test/menu"], 3)


def test_namesakes_with_their_own_sites_or_pages_are_no_chain():
    sites = ("http://lotus.test", "http://lotusgarden.test", "http://pages.test/1", "http://pages.test/2")
    assert len(group_by_website(place("Lotus", website=site) for site in sites)) == 4


def test_the_command_refuses_when_downloads_are_off(data_dir):
    settings = {"FAIRFORK_DATA_DIR": str(data_dir), "FAIRFORK_TOWN_DOWNLOADS": "false", "FAIRFORK_MENU_DOWNLOADS": ""}
    assert "downloads off" in str(CliRunner(env=settings).invoke(app, ["fetch-menus", "--area=demo"]).exception)


async def test_the_bot_begins_after_a_set_up_with_saved_places_and_answers_meanwhile(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.services.operations.menu_downloads._SITES_AT_ONCE", 1)
    install(tmp_path, "town", [MILL, OTTER])
    install(tmp_path, "unused", [place("Heron", website="http://heron.test/")])
    pages = OTTER_SITE | mill_site(never_ending)
    async with WebStandIn(pages) as sites, running(tmp_path, web=sites.policy(seconds=600)) as world:
        await world.admin.do("admin setup", area="town")
        await world.admin.save("Otter")
        await world.bot.menu_downloader.tick()  # simcord would wait for a task that the bot's clock started.
        await sites.reached("mill.test/menu")
        assert "found for 1 place · 1 of 2 websites checked" in (await world.admin.do("admin status")).text
        assert (await world.admin.dinner()).picks
        assert sites.visited[0] == "otter.test/robots.txt"

        sites.pages["mill.test/menu"] = menu_page("Menu", DISHES)
        sites.visits.clear()
        world.context.background["menus"].cancel()
        with monkeypatch.context() as held:  # simcord gives a restart five seconds, which reading a menu may exceed.
            held.setattr("bot.discord.client.MenuDownloader.tick", AsyncMock())
            await world.restart()
        await world.bot.menu_downloader.tick()
        await world.context.background["menus"]
        assert "found for 2 places" in (await world.admin.do("admin status")).text
        assert sites.visited == ["mill.test/robots.txt", "mill.test/", "mill.test/menu"]


async def test_a_vegan_on_a_budget_gets_real_dishes_at_real_prices(tmp_path):
    install(tmp_path, "town", [MILL, OTTER])
    vegan = [("Chickpea curry (vegan)", "With rice", 9), ("Lentil stew (vegan)", "With bread", 8), DISHES[2]]
    pages = OTTER_SITE | mill_site(menu_page("Menu", vegan))
    async with WebStandIn(pages) as sites, running(tmp_path, web=sites.policy()) as world:
        await world.admin.do("admin setup", area="town")
        await world.wait(seconds=15)
        vera = world.member("Vera")
        await vera.state_taste(share=True, needs=["vegan"])
        card = await vera.dinner(price=1)
        assert card.picks[0] == "Old Mill"
        assert "Chickpea curry $9" in card.text or "Lentil stew $8" in card.text
        assert not any(name in card.text for name, *_ in (DISHES[2], *OTHERS))


@pytest.mark.parametrize(
    ("dish", "encoding", "header"),
    [
        ("Борщ with beef", "cp1251", "windows-1251"),
        ("Żurek soup", "iso8859-2", '"ISO-8859-2"'),
        ("Beef noodles 牛肉麵", "big5", "Big5"),
        ("Bœuf stew", "cp1252", "iso-8859-1"),
        ("Bœuf stew", "utf-8", "iso-8859-1"),
        ("Bœuf stew", "cp1252", "no-such-charset"),
    ],
)
async def test_a_page_is_read_in_the_charset_of_its_header(town_of, dish, encoding, header):
    async def page(_):
        body = menu_page("Old Mill", [(dish, "With bread", 9), *DISHES]).encode(encoding)
        return web.Response(body=body, headers={"Content-Type": f"text/html; charset={header}"})

    async with town_of([MILL], {"mill.test/": page}) as town:
        await town.fetch()
    assert town.dishes(MILL)[0] == dish


async def test_a_menu_that_lost_its_warnings_is_read_again_at_once_and_kept_if_that_fails(town_of):
    async with town_of([MILL, OTTER], mill_site(menu_page("Menu", DISHES)) | OTTER_SITE) as town:
        await town.fetch()
        with (
            closing(sqlite3.connect(":memory:")) as sample,
            closing(sqlite3.connect(town.folder.menus("town"))) as menus,
        ):
            sample.executescript((SAMPLES / "menus-1.sql").read_text(encoding="utf-8"))
            menus.execute(
                "UPDATE menus SET summary = ?, items = ?", *sample.execute("SELECT summary, items FROM menus")
            )
            menus.execute("UPDATE records SET visit = 'null'")
            menus.commit()
        town.sites.pages["otter.test/"] = answering(500)
        await town.fetch()
        assert town.dishes(MILL) == [name for name, *_ in DISHES]
        assert [item.incomplete for item in town.menu(OTTER).items] == [True] * 3
        assert not await town.fetch()
