"""Dinners in another town than the server's own."""

from contextlib import asynccontextmanager

import pytest

from bot.services.members import privacy
from bot.services.operations import trips
from bot.services.operations.training import train_area
from core.requests.forms import towns_named
from storage.files import DataFolder
from tests.harness import Person, controls, filled_in, picks_on, running, text_of
from tests.standins.maps import MapStandIn, hit, node
from tests.towns import area_of, at, install, place

CUISINES = ["Thai", "Pizza", "Indian", "Greek", "Korean", "French"]
HOME, AWAY, THIRD = (55.95, -3.19), (60.17, 24.94), (48.2, 16.37)
TOWNS = [
    hit("Exley, Scotland", *HOME, osm_id=1),
    hit("Norrby, Finland", *AWAY, osm_id=2),
    hit("Sudau, Austria", *THIRD, osm_id=3),
    hit("Millbrook, Austria", *THIRD, osm_id=4),
    hit("Ashby, Austria", *THIRD, osm_id=5),
    hit("Ashby, Exley, Scotland", *HOME, kind="suburb", osm_type="node", osm_id=6, reach=0.01),
]
MAP = [
    *(
        node(100 * town + number, f"{cuisine} {word}", lat + number / 5000, lon, cuisine=cuisine.lower())
        for town, (word, (lat, lon)) in enumerate({"Bothy": HOME, "Tupa": AWAY, "Stube": THIRD}.items())
        for number, cuisine in enumerate(CUISINES, 1)
    ),
    node(900, "Millbrook", *HOME, amenity="", place="suburb"),
]


@asynccontextmanager
async def at_home(tmp_path):
    """Norrby is on disk already, as if another server had fetched it, which spares a training run."""
    async with MapStandIn(MAP, TOWNS) as maps:
        client = maps.maps(tmp_path)
        for key in ("r1", "r2"):
            town = await client.nominatim.town(key)
            await client.download(town, town.area)
            train_area(DataFolder(tmp_path), town.area)
        async with running(tmp_path, **maps.addresses) as world:
            for server in (world.context.maps.nominatim.server, *world.context.maps.overpass.servers):
                server.gap = server.pause = 0
            await world.admin.do("admin setup", area="exley-r1")
            world.maps = maps
            yield world, world.member("Ana"), world.member("Ben")


async def go_to(town, host, request="me sat 7pm"):
    return await host.press(await host.do("dinner", who=f"{request} in {town}"), "This one")


def are_all(word, picks):
    return picks and all(name.endswith(word) for name in picks)


async def test_a_town_is_confirmed_fetched_and_dined_in_on_its_own_clock_and_money(tmp_path):
    async with at_home(tmp_path) as (world, ana, ben):
        await world.admin.do("admin setup", centre="55.95,-3.19", timezone="Europe/Dublin")
        await ana.in_me("Starting point", text="55.96,-3.2")
        asked = await ana.do("dinner", who=f"{ben.mention} sat 7pm in sudau, under 30")
        assert asked.private and "Sudau, Austria" in asked.text and not controls(asked.message, "Post it")
        assert "sudau-r3" not in world.settings.folder.areas()
        card = await ana.press(asked, "This one")
        assert not card.private and are_all("Stube", card.picks) and "up to €30 · in Sudau" in card.text
        assert (await world.saved(card)).meal_at.isoformat() == "2026-01-10T19:00:00+01:00"

        assert "Stube" in (await ben.press(card, "For me")).text
        assert "don't know a place" in (await ben.fill(card, "Suggest", text="Thai Bothy")).text
        assert "stays in its town" in (await ana.fill(card, "Edit", where="Exley")).text
        await ana.fill(card, "Edit", wanted="greek", where="")
        [card] = world.posted("in Sudau")
        assert picks_on(card)[0] == "Greek Stube"
        assert "Greek Stube" in (await ben.do("menu", restaurant="Greek Stube")).text
        for diner in (ana, ben):
            await diner.press(card, "Vote")
        await world.wait(days=3, hours=5)
        [prompt] = world.posted("How was")
        assert "5★ for **Greek Stube**" in (await ana.press(prompt, "5")).text
        assert "Thai Stube" in (await ben.fill(prompt, "Somewhere else", text="Thai Stube")).text

        assert are_all("Bothy", (await ana.dinner()).picks)
        assert "at Thai Stube" in (await ana.do("dinner", who="me mon same as last time in Sudau")).text
        assert are_all("Stube", (await ana.do("dinner", who="me sun in Sudau")).picks)


async def test_what_members_said_outlasts_a_trip_the_towns_files_and_a_move(tmp_path):
    async with at_home(tmp_path) as (world, ana, ben):
        await ana.save("Thai Bothy")
        await go_to("Norrby", ana)
        assert "Norrby" in (await ana.save("Greek Tupa", why="The olives")).text
        await ben.do("rate", restaurant="Pizza Tupa", stars=4, note="Good crust")
        await ben.veto("Korean Tupa")
        guide = (await ana.do("guide")).text
        assert "**Thai Bothy** · Thai\n" in guide and "**Greek Tupa** · Greek · Norrby" in guide
        assert are_all("Bothy", (await ana.dinner()).picks)

        await world.wait(days=29)
        await trips.drop_idle_towns(world.context)
        assert "norrby-r2" in world.settings.folder.areas()
        await world.wait(days=5)
        await trips.drop_idle_towns(world.context)
        await privacy.tidy(world.context, None)
        assert world.settings.folder.areas() == ["exley-r1"]
        await world.restart()
        assert (await ana.do("guide")).text == guide
        records = await ben.in_me("My records")
        assert "**Pizza Tupa** · 4★" in records.text and "Korean Tupa" in (await ben.press(records, "Vetoes")).text
        assert "Tupa" not in str(await ana.suggestions("place", "restaurant", "Pizza T"))  # That would give Ben away.

        await ben.forget()
        assert "Pizza" not in str(await world.context.db.run("SELECT details FROM kept_places"))
        install(tmp_path, "newtown", [at(1, "Alder")])
        await world.admin.do("admin setup", area="newtown")
        assert "**Thai Bothy** · Thai · Exley" in (await ana.do("guide")).text
        assert (await ana.dinner()).picks == ["Alder"]


async def test_a_whole_name_in_another_town_wins_over_part_of_one_here_and_plans_name_the_town(tmp_path):
    async with at_home(tmp_path) as (_, ana, _):
        await ana.add_place("Greek Tupa Express")
        await go_to("Norrby", ana)
        assert "4★ for **Greek Tupa**" in (await ana.do("rate", restaurant="greek tupa", stars=4)).text
        assert "4★ for **Greek Tupa Express**" in (await ana.do("rate", restaurant="tupa express", stars=4)).text
        assert "in Norrby · still being chosen" in (await ana.do("plans")).text


@pytest.mark.parametrize("cuisine", ["Korean", "French"])
async def test_a_taste_travels(tmp_path, cuisine):
    async with at_home(tmp_path) as (_, ana, _):
        await ana.do("rate", restaurant=f"{cuisine} Bothy", stars=5)
        assert (await go_to("Norrby", ana)).picks[0] == f"{cuisine} Tupa"


async def test_a_channel_has_its_own_town_and_an_added_place_stays_in_its_town(tmp_path):
    async with at_home(tmp_path) as (world, ana, _):
        await ana.add_place("Indian Tupa")  # A namesake of one in Norrby.
        await ana.add_place("Gran's Kitchen")
        away = Person(ana.actor, world.guild.create_text_channel("norrby"))
        asked = await away.in_plans("Set defaults", where="Norrby", budget="20")
        assert "up to €20 · in Norrby" in (await away.press(asked, "This one")).text
        assert filled_in(await away.press(await away.do("plans"), "Set defaults"))["where"] == "in Norrby"
        await away.add_place("Harbour Stall")

        async def known(person):
            return {one["name"].partition(" · ")[0] for one in await person.suggestions("place", "restaurant", "")}

        assert await known(away) == {"Harbour Stall", *(f"{cuisine} Tupa" for cuisine in CUISINES)}
        assert await known(ana) == {"Indian Tupa", "Gran's Kitchen", *(f"{cuisine} Bothy" for cuisine in CUISINES)}
        assert "in Norrby" in (await away.dinner()).text
        for back in ("Exley", "Millbrook"):
            card = await away.do("dinner", who=f"me sat thai in {back}")
            assert card.picks[0] == "Thai Bothy" and "€" not in card.text and "Norrby" not in card.text

        await world.wait(days=60)
        await trips.drop_idle_towns(world.context)
        await ana.do("dinner", who="me every thu 7pm, thai, in Norrby")
        await away.in_plans("Clear")
        await trips.drop_idle_towns(world.context)
        await world.wait(days=4, hours=-6)
        assert picks_on(world.posted("in Norrby")[0])[0] == "Thai Tupa"


async def test_a_district_of_the_home_town_wins_over_a_distant_town(tmp_path):
    async with at_home(tmp_path) as (world, ana, _):
        on_the_map = await ana.do("dinner", who="me sat in Millbrook")
        assert are_all("Bothy", on_the_map.picks) and "near Millbrook" in on_the_map.text
        looked_up = await ana.do("dinner", who="me sun in Ashby")
        assert are_all("Bothy", (await ana.press(looked_up, "Post it")).picks)

        away = Person(ana.actor, world.guild.create_text_channel("norrby"))
        await away.press(await away.in_plans("Set defaults", where="Norrby"), "This one")
        assert are_all("Bothy", (await away.press(await away.do("dinner", who="me mon in Ashby"), "Post it")).picks)
        assert "**Where:** near Sudau, in Norrby" in (await ana.do("dinner", who="me in Sudau in Norrby")).text


async def test_what_holds_only_at_home_is_not_acted_on_in_another_town(tmp_path):
    async with at_home(tmp_path) as (_, ana, _):
        await go_to("Norrby", ana)
        await ana.in_plans("Name a spot", name="the office", address="Thai Bothy")
        assert "far from this town" in (await ana.do("dinner", who="me sun near the office in Norrby")).text
        assert "which the month" in (await ana.do("dinner", who="me 3/2 in Norrby")).text
        for where in ("near Thai Tupa, in Norrby", "in Norrby, near Thai Tupa"):
            moved = await ana.fill(await ana.do("dinner", who="me sun under 20, xyzzy"), "Edit", where=where)
            assert "near Thai Tupa, in Norrby" in moved.text and "for the other town: up to £20" in moved.text


async def test_limits_and_who_may_add_a_town(tmp_path, monkeypatch):
    monkeypatch.setattr(trips, "MOST_TOWNS", 1)
    async with at_home(tmp_path) as (world, ana, _):
        await world.admin.do("admin setup", edits="admins")
        assert "Only admins" in (await go_to("Norrby", ana)).text
        await world.admin.press(await go_to("Norrby", world.admin), "Vote")
        assert are_all("Tupa", (await ana.do("dinner", who="me fri in Norrby")).picks)
        await world.wait(days=2)
        assert "each of these is in use" in (await go_to("Sudau", world.admin)).text

        await world.wait(days=3)
        for _ in range(trips.MOST_DOWNLOADS_A_DAY):
            world.maps.overpass_failures = ["empty"] * 9
            assert "couldn't fetch" in (await go_to("Sudau", world.admin)).text
        assert "3 towns a day" in (await go_to("Sudau", world.admin)).text
        assert world.settings.folder.areas() == ["exley-r1"]
        await world.wait(days=1)
        assert "couldn't fetch" in (await go_to("Sudau", world.admin)).text


async def test_the_card_comes_even_if_the_town_takes_longer_than_discord_waits(tmp_path):
    async with at_home(tmp_path) as (world, ana, ben):
        world.maps.overpass_failures, world.maps.retry_after = ["429"], 200
        assert "keep trying" in (await go_to("Sudau", ana, f"{ben.mention} sat")).text
        assert "still fetching Sudau" in (await go_to("Norrby", ben)).text
        world.env.backend.advance_clock(16 * 60)
        await world.wait(minutes=16)
        [card] = world.posted("in Sudau")
        assert are_all("Stube", picks_on(card)) and world.posted(ben.mention)
        assert "Sudau is ready" in text_of(ana.actor.user.dm_channel.history()[0])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("sat in glasgow, thai", ["glasgow"]),
        ("in New York fri near the station", ["New York"]),
        ("in helsinki under 40", ["helsinki"]),
        ("in leeds next sat within 2 km", ["leeds"]),
        ("near the cathedral in glasgow 7pm", ["glasgow"]),
        ("in Newcastle upon Tyne", ["Newcastle upon Tyne"]),
        ("in St Andrews", ["St Andrews"]),
        ("in Kansas City sat", ["Kansas City"]),
        ("in cape town", ["cape town"]),
        ("in St. Louis", ["St. Louis"]),
        ("in Stoke-on-Trent, thai", ["Stoke-on-Trent"]),
        ("in new york", ["new york"]),
        ("in New York with Sam", ["New York"]),
        ("in leeds city centre", ["leeds"]),
        ("count me in", []),
        ("lunch in Nice", ["Nice"]),
        ("in São Paulo tomorrow", ["São Paulo"]),
        ("in 20 minutes", []),
        ("in half an hour", []),
        ("not in Leith", []),
        ("interested in Thai", []),
        ("in the mood for thai", []),
        ("let's go to Zorba in Paris", []),
        ("“Emily in Rome” 8 seats", []),
    ],
)
def test_the_words_that_may_name_a_town(text, names):
    assert list(towns_named(text, area_of([place("Zorba in Paris")]))) == names
