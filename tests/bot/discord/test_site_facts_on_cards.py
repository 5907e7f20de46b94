"""From a place's own website, which a loopback server stands in for, to its cards."""

import sqlite3
from contextlib import asynccontextmanager, closing
from datetime import date

import discord
import pytest
from aiohttp import web
from discord import ui

from bot.discord.cards.layout import beside_photo, card, link_buttons, photo_of, row
from bot.discord.replies import send_card
from bot.services.operations.menu_downloads import Progress, fetch_menus
from bot.services.servers import open_server
from core.places.place import Fact, Source
from tests.bot.discord.test_refused_links import refuse
from tests.bot.operations.test_menu_downloads import DISHES
from tests.evenings import decision
from tests.harness import controls, parts, running
from tests.standins.websites import WebStandIn, answering, menu_page
from tests.storage.areas.test_menu_samples import SAMPLES
from tests.towns import install, place

NAMES = ("Alder", "Birch", "Cedar")
TOWN = [place(name, website=f"http://{name.lower()}.test/") for name in NAMES]
ALDER = TOWN[0]


def home(name, body="<p>Daily 12-22</p>", links=(("Book a table", "/book"), ("Order online", "/order online"))):
    return menu_page(name, DISHES, links).replace("</body>", f"<img src='/our room.jpg'>{body}")


PAGES = {f"{name.lower()}.test/": home(name) for name in NAMES}


@pytest.fixture
def town(tmp_path, monkeypatch):
    """The bot's own schedule is stopped, so that each test says when the sites are visited."""

    async def rest(_):
        pass

    @asynccontextmanager
    async def opened(pages=PAGES, places=TOWN):
        install(tmp_path, "town", places)
        async with WebStandIn(pages) as sites, running(tmp_path, web=sites.policy()) as world:
            await world.admin.do("admin setup", area="town")
            world.sites = sites
            yield world

    monkeypatch.setattr("bot.services.operations.menu_schedule.MenuDownloader.tick", rest)
    return opened


async def visit(world, days_later=0, most=None):
    await world.wait(days=days_later)
    await fetch_menus(world.context, "town", Progress(), most=most)


async def known(world, listed=ALDER):
    return (await open_server(world.context, world.guild.id)).place(listed.id)


def photos(message):
    return [part["media"]["url"] for part in parts(message) if "media" in part]


def links(message):
    return {part["label"]: part["url"] for part in parts(message) if "url" in part}


async def test_a_place_s_card_gains_hours_a_photo_and_links_and_a_member_has_the_last_word(town):
    contact = "<html><title>Alder</title><p>Tel 0131 496 0001<p>Tue-Sun 12-22"
    pages = {"alder.test/": home("Alder", "<a href=/find-us>Find us</a>"), "alder.test/find-us": contact}
    async with town(pages) as world:
        bare = await world.admin.do("place", restaurant="Alder")
        assert (photos(bare.message), links(bare.message)) == ([], {})
        await visit(world)
        shown = await world.admin.do("place", restaurant="Alder")
        assert photos(shown.message) == ["http://alder.test/our%20room.jpg"]
        assert links(shown.message) == {"Book": "http://alder.test/book", "Order": "http://alder.test/order%20online"}
        assert "0131 496 0001" in shown.text and "Tu-Su 12:00-22:00" in shown.text
        assert (await known(world)).fact("phone") == Fact("phone", "0131 496 0001", Source.WEBSITE, world.now.date())
        assert not any("room" in address for address in world.sites.visited)

        edited = await world.admin.edit_place(shown, "Phone", "Book link", "Photo")
        assert "Photo: shown → **none**" in edited.text
        await world.admin.edit_place("Alder", hours="daily 9-17")
        await visit(world, days_later=30)
        shown = await world.admin.do("place", restaurant="Alder")
        assert not photos(shown.message) and list(links(shown.message)) == ["Order"] and "0131" not in shown.text
        assert (await known(world)).hours == "Mo-Su 09:00-17:00"


async def test_the_picks_and_the_decision_have_photos_until_a_member_removes_one(town):
    async with town(PAGES | {"cedar.test/": menu_page("Cedar", DISHES)}) as world:
        await visit(world)
        ana, ben = world.member("Ana"), world.member("Ben")
        dinner = await ana.dinner(ben, when="7pm")
        assert sorted(photos(dinner.message)) == [f"http://{name}.test/our%20room.jpg" for name in ("alder", "birch")]
        assert [vote["label"] for vote in controls(dinner.message, "Vote")] == ["Vote 1", "Vote 2", "Vote 3"]
        await ben.edit_place("Birch", "Photo")
        await world.wait(seconds=15)
        assert photos(dinner.message) == ["http://alder.test/our%20room.jpg"]

        for diner in (ana, ben):
            await diner.press(dinner, "Vote", dinner.picks.index("Alder"))
        assert decision(world).embeds[0].thumbnail.url == "http://alder.test/our%20room.jpg"
        assert links(decision(world)).keys() == {"Book"}
        await ben.edit_place("Alder", "Photo")
        await world.wait(seconds=15)
        assert not decision(world).embeds[0].thumbnail.url
        assert links((await ana.do("dinner", who="me sat, takeaway from Alder")).message).keys() == {"Order"}


async def test_a_dinner_goes_on_if_discord_refuses_its_photos(town, monkeypatch):
    async with town() as world:
        await visit(world)
        refuse(monkeypatch, "room.jpg", 20009)
        dinner = await world.admin.dinner(when="7pm")
        assert (len(dinner.picks), photos(dinner.message)) == (3, [])
        await world.admin.press(dinner, "Vote")
        assert not decision(world).embeds[0].thumbnail.url and "Book" in links(decision(world))


async def test_a_site_that_comes_back_unchanged_regains_its_facts(town):
    async def tagged(request):
        status = 304 if "If-None-Match" in request.headers else 200
        return web.Response(status=status, text=home("Alder") if status == 200 else None, headers={"ETag": '"1"'})

    async with town() as world:
        for page in (tagged, answering(404), tagged):
            world.sites.pages["alder.test/"] = page
            await visit(world, days_later=30)
        assert (await known(world)).photo_url and not (await known(world)).site_is_down


async def test_the_contact_page_is_read_though_no_menu_can_be(town):
    menus = [("Menu", f"/{number}.pdf") for number in range(9)]
    pages = {"alder.test/": menu_page("Alder", [], [*menus, ("Contact", "/c")]), "alder.test/c": "<p>Daily 12-22"}
    async with town(pages, [inn := place("Gasthof Alder", website=ALDER.website)]) as world:
        await visit(world)
        assert (await known(world, inn)).hours == "Mo-Su 12:00-22:00"


async def test_an_old_notice_closes_no_place_whose_site_gives_its_hours(town):
    story = home("Alder", "<p>In 2020 we closed our doors.<p><a href=/contact>Contact</a>", ())
    async with town({"alder.test/": story, "alder.test/contact": home("Alder")}) as world:
        await visit(world)
        assert not (await known(world)).closed


async def test_a_site_s_hours_decide_the_picks_and_leave_its_unknown_days_as_listed(town):
    listed = place("Alder", website=ALDER.website, hours="Mo-Su 12:00-23:00")
    async with town(
        PAGES | {"alder.test/": home("Alder", "<p>Mon-Sat 8-15<p>Sunday: ask")}, [listed, *TOWN[1:]]
    ) as world:
        await visit(world)
        assert (await known(world)).hours == "Mo-Sa 08:00-15:00; Su 12:00-23:00"
        dinner = await world.admin.dinner(when="7pm")
        assert sorted(dinner.picks) == ["Birch", "Cedar"] and "open until 22:00" in dinner.text


async def test_the_places_on_an_open_card_are_read_next_and_it_is_redrawn_once(town, monkeypatch):
    monkeypatch.setattr("bot.services.operations.menu_downloads._SITES_AT_ONCE", 1)
    others = [place(name, website=f"http://{name.lower()}.test/", hours="Mo-Su 08:00-10:00") for name in ("Ash", "Elm")]
    async with town(places=[*others, *TOWN]) as world:
        dinner = await world.admin.dinner(world.member("Ben"), when="7pm")
        assert "Hours unknown" in dinner.text
        await visit(world, most=2)
        await world.wait(seconds=15)
        assert "open until" not in dinner.text
        await visit(world, most=1)
        await world.wait(seconds=15)
        assert dinner.text.count("open until 22:00") == 3

        await world.admin.save("Elm")
        await visit(world, most=1)
        assert {address.partition(".")[0] for address in world.sites.visited} == {"alder", "birch", "cedar", "elm"}


@pytest.mark.parametrize("trouble", ["gone", "parked", "no such host", "out of season"])
async def test_a_dead_site_marks_its_place_down_and_never_closes_it(town, trouble):
    async with town() as world:
        await visit(world)
        first = (await world.admin.dinner(when="7pm")).picks[0]
        listed = TOWN[NAMES.index(first)]
        page = {"gone": answering(404), "parked": "<html>This domain is for sale"}.get(trouble)
        if trouble == "no such host":
            page = answering(302, Location="http://nowhere.invalid/")
        world.sites.pages[f"{first.lower()}.test/"] = page or home(first, "<p>We are closed for the season")
        await visit(world, days_later=30)
        assert (await known(world, listed)).site_is_down == (trouble != "no such host")
        await visit(world, days_later=1)
        assert (await world.member("Ben").dinner(when="7pm")).picks[2] == first
        assert bool((await known(world, listed)).photo_url) == (trouble == "out of season")

        world.sites.pages.update(PAGES)
        await visit(world, days_later=30)
        assert not (await known(world, listed)).site_is_down


async def test_a_site_that_is_busy_or_shuns_robots_keeps_its_facts(town):
    async with town() as world:
        await visit(world)
        world.sites.pages |= {"alder.test/": answering(503), "birch.test/": answering(403)}
        for days in (30, 1, 2):
            await visit(world, days_later=days)
        for listed in TOWN[:2]:
            assert (await known(world, listed)).photo_url and not (await known(world, listed)).site_is_down


async def test_a_notice_closes_a_place_until_a_member_reopens_it(town):
    async with town(PAGES | {"alder.test/": home("Alder", "<p>Alder has closed for good.", ())}) as world:
        await visit(world)
        assert "Alder" not in (await world.admin.dinner()).picks
        await world.admin.press(
            await world.admin.press(await world.admin.do("place", restaurant="Alder"), "Edit"), "Reopen"
        )
        assert not (await known(world)).closed


async def test_nothing_comes_from_a_page_that_is_not_known_to_be_the_place_s(town):
    pages = {"alder.test/": answering(301, Location="http://casino.test/"), "casino.test/": home("Lucky Seven")}
    pages |= {"birch.test/": menu_page("Birch", [], [("Menu", "http://eats.test/1")]), "eats.test/1": home("Menu")}
    async with town(pages) as world:
        await visit(world)
        assert [(one.photo_url, one.hours) for one in [await known(world), await known(world, TOWN[1])]] == [
            ("", "")
        ] * 2
        assert (await known(world, TOWN[1])).mains


async def test_a_branch_gets_only_its_own_facts(town):
    branches = "<h2>Our restaurants</h2><p>Hillside<p>Daily 9-17"
    pages = {
        "alder.test/": home("Alder", branches, [("Hillside", "/1"), ("Quayside", "/2"), ("Contact", "/1")]),
        "alder.test/1": home("Alder", "<p>Daily 9-17"),
        "alder.test/2": home("Alder"),
        "birch.test/": home("Birch"),
    }
    chain = [place(f"Birch {side}", brand="Birch", website="http://birch.test/") for side in ("East", "West")]
    async with town(pages, [place("Alder", website=ALDER.website, address="4 Quayside"), *chain]) as world:
        await visit(world)
        assert (await known(world)).hours == "Mo-Su 12:00-22:00"
        west = await known(world, chain[1])
        assert (bool(west.photo_url), west.hours, west.booking_url) == (True, "", "")


async def test_a_site_that_the_last_release_visited_is_read_again(town):
    async with town() as world:
        with closing(sqlite3.connect(world.settings.folder.menus("town"))) as old:
            old.executescript((SAMPLES / "menus-1.sql").read_text(encoding="utf-8").replace("'north'", f"'{ALDER.id}'"))
        assert (await known(world)).fact("mains").day == date(2027, 1, 2)
        await visit(world)
        assert (await known(world)).photo_url


@pytest.mark.parametrize(("word", "kept"), [("room.jpg", {"Book", "Order"}), ("alder.test", set())])
async def test_a_card_that_discord_refuses_goes_without_its_photo_and_then_its_links(town, monkeypatch, word, kept):
    async with town() as world:
        await visit(world)
        refuse(monkeypatch, word, 50035)
        shown = await world.admin.do("place", restaurant="Alder")
        assert (photos(shown.message), links(shown.message).keys()) == ([], kept)
        assert shown.text.startswith("### Alder") and "12:00-22:00" in shown.text


async def test_any_message_can_go_without_its_photos_and_links(town, monkeypatch):
    pictured = place("Alder", photo_url="https://bad.example/a.jpg", booking_url="https://bad.example/book")
    async with town() as world:
        refuse(monkeypatch, "bad.example", 240000)
        send = world.bot.get_channel(world.channel.id).send
        view = card(*map(beside_photo, "123", [pictured, ALDER, pictured]), row(*link_buttons(pictured)))
        [container] = (await send_card(send, view=view)).components
        assert [part.content for part in container.children] == ["1", "2", "3"]

        embed = discord.Embed(description="Friday").set_thumbnail(url=photo_of(pictured))
        sent = await send_card(send, embed=embed, view=ui.View().add_item(*link_buttons(pictured)))
        assert (sent.embeds[0].thumbnail.url, sent.components) == (None, [])
