"""/guide, its downloads, and /place."""

import csv
import io
import re
import zipfile
from operator import attrgetter
from xml.etree import ElementTree

import discord
import pytest

from bot.discord import replies
from core.places.diets import Need, Support
from core.places.saves import Save, SaveKind
from storage.sources.places_csv import read_places
from storage.state.saves import load_saves, store_saves
from tests.bot.discord.panels import records
from tests.harness import Person, Server, controls, running
from tests.towns import install, place

ODD_NAME = "=1+1 <b>&amp; **Grill** @everyone"
PLACES = [
    place("Siam", "Thai", lat=55.95, lon=-3.19, address="1 Mill Lane", hours="Mo-Su 12:00-22:00", price=1),
    place("Forno", "Pizza", lat=55.96, lon=-3.2, website="https://forno.example", supports={Need.VEGAN: Support.NO}),
    place(ODD_NAME, "Greek", lat=55.97, lon=-3.21, phone="+44 131 496 0000"),
    *(place(f"Canteen {number:02}", "Indian", lat=55.9 + number / 1000, lon=-3.1) for number in range(25)),
]
IDS = {one.name: one.id for one in PLACES}


@pytest.fixture
def town(tmp_path):
    install(tmp_path, "town", PLACES)
    return tmp_path


async def settled(server):
    await server.admin.do("admin setup", area="town")
    return [server.member(name) for name in ("Ana", "Ben", "Chi")]


async def save(world, person, *names, kind=SaveKind.FAVOURITE, why="", member_name=""):
    saves = [Save(person.id, member_name or person.actor.name, IDS[name], kind, 20_000, why) for name in names]
    async with world.context.db.transaction() as writing:
        await store_saves(writing, world.guild.id, saves)


def names_on(reply):
    return re.findall(r"^\*\*(.*?)\*\*", reply.text, re.MULTILINE)


async def downloads(person, guide):
    return {file.filename: await file.read() for file in (await person.press(guide, "Download")).message.attachments}


async def test_the_guide_lists_saves_and_published_stars_and_can_be_narrowed(town):
    async with running(town) as world:
        ana, ben, chi = await settled(world)
        assert "`/place`" in (await ana.do("guide")).text
        await save(world, ana, "Forno", "Siam")
        await save(world, ben, "Siam", why="The green curry")
        await save(world, ben, "Canteen 01", kind=SaveKind.WANT_TO_TRY)
        for person, stars in ((ana, 5), (ben, 4)):
            await person.do("rate", restaurant="Canteen 02", stars=stars)
        assert names_on(await chi.do("guide")) == ["Siam", "Forno", "Canteen 01"]

        await chi.do("rate", restaurant="Canteen 02", stars=5)
        guide = await chi.do("guide")
        assert "Best rated\n**Canteen 02** · Indian · 4½★" in guide.text
        assert "Ana and Ben · “The green curry” (Ben)" in guide.text
        assert names_on(await chi.do("guide", cuisine="pizza, indian")) == ["Forno", "Canteen 01", "Canteen 02"]
        bens = await chi.do("guide", person=ben)
        assert names_on(bens) == ["Siam", "Canteen 01"]
        assert "Ana" not in bens.text
        assert "Nothing in the guide fits" in (await ana.do("guide", person=chi)).text

        await ana.edit_place("Siam", "Closed for good")
        assert "Siam" not in (await ana.do("guide")).text
        stranger, *_ = await settled(Server(world.env, "Other"))
        assert "Nothing is in it yet" in (await stranger.do("guide")).text


async def test_a_long_list_has_pages_that_keep_the_filter(town):
    async with running(town) as world:
        ana, ben, _ = await settled(world)
        canteens = [name for name in IDS if name.startswith("Canteen")]
        await save(world, ana, *canteens[:23], "Siam", why="*" * 200, member_name="_" * 32)
        await save(world, ben, *canteens[23:])
        guide = await ben.do("guide", cuisine="indian", person=ana)
        await ben.press(guide, "Favourites (23)")
        seen = names_on(guide)
        while controls(guide.message, "Next"):
            await ben.press(guide, "Next")
            seen += names_on(guide)
        assert seen == canteens[:23]
        assert "21 to 23 of 23" in guide.text


async def test_downloads_keep_text_as_text_and_import_again(town):
    async with running(town) as world:
        ana, ben, chi = await settled(world)
        await save(world, ana, "Siam", ODD_NAME, why="<img src=x>\x07\uffff", member_name="=Ana")
        await save(world, ben, "Siam", "Forno", kind=SaveKind.WANT_TO_TRY)
        for person in (ana, ben, chi):
            await person.do("rate", restaurant="Siam", stars=5)
        guide = await ana.do("guide")
        assert not re.search("@everyone|<b>|<img", guide.text.replace("\\<", ""))
        files = await downloads(ana, guide)

        rows = list(csv.DictReader(io.StringIO(files["guide.csv"].decode("utf-8-sig"))))
        assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in row.values())
        assert [row["longitude"] for row in rows] == ["-3.21", "-3.19", "-3.2"]
        assert {row["price"] for row in rows} == {"£", ""}
        assert "<img" not in "".join(ElementTree.fromstring(files["guide.kml"]).itertext())

        def facts(places, fields):
            return {attrgetter("name", "position", "address", *fields)(one) for one in places}

        for name, data in files.items():
            listing, fields = read_places(data), ("price", "website", "hours") if name == "guide.csv" else ()
            assert facts(listing.places, fields) == facts(PLACES[:3], fields)
            assert not listing.warnings
            newcomer = world.member(name)
            await newcomer.in_me("Import", file=(name, data))
            assert "None here" in (await records(newcomer, "Ratings")).text
            imported = await load_saves(world.context.db, world.guild.id, newcomer.id)
            assert {(one.place, one.why) for one in imported} == {(one.id, "") for one in PLACES[:3]}


async def test_a_place_s_facts_are_shown_under_their_sources(town):
    async with running(town) as world:
        ana, ben, _ = await settled(world)
        await save(world, ben, "Forno", why="Thin crust")
        before = (await ana.do("place", restaurant="forno")).text
        assert re.search(
            r"From OpenStreetMap\*\*.*Vegan options: no\n\*\*Guessed\*\*\nPrice: probably ££", before, re.DOTALL
        )
        assert all(part in before for part in ("A favourite of Ben", "Thin crust", "forno.example", "Reviews", "Map"))

        priced = await ana.edit_place("Forno", "$$$")
        await world.wait(days=1)
        await ben.edit_place("Forno", "Vegan options")
        after = (await ana.do("place", restaurant="Forno")).text
        assert "**From a member**\nPrice: £££ · 7 Jan 2026\nVegan options: yes · 8 Jan 2026\n" in after
        assert not re.search("Guessed|options: no", after)
        await ana.press(priced, "Undo")
        assert "7 Jan" not in (await ana.do("place", restaurant="Forno")).text
        assert "don't know" in (await ana.do("place", restaurant="Qqqq")).text


async def test_a_diner_s_answer_replaces_a_guess_and_does_not_name_them(town):
    async with running(town) as world:
        ana, ben, chi = await settled(world)
        await ana.press(await ana.dinner(ben, cuisine="pizza"), "Decide now")
        await world.wait(days=1)
        [prompt] = world.posted("How was Forno")
        await ben.press(await ben.press(prompt, "3★"), "£££ dear")
        shown = (await chi.do("place", restaurant="Forno")).text
        assert "**From diners, after a meal**\nPrice: £££ · January 2026" in shown
        assert not re.search("Guessed|Ben", shown)


async def test_the_last_outing_comes_only_from_channels_that_one_can_see(town):
    async with running(town) as world:
        ana, ben, _ = await settled(world)
        hidden = {world.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
        hidden |= {one: discord.PermissionOverwrite(view_channel=True) for one in (world.guild.me, ana.actor)}
        secret = world.guild.create_text_channel("secret", overwrites=hidden)

        async def last_outing(person):
            return re.findall(r"Last outing: <t:(\d+)", (await person.do("place", restaurant="Forno")).text)

        async def go(channel):
            host = Person(ana.actor, channel)
            card = await host.dinner(when="tomorrow 7pm", cuisine="pizza")
            dinner = await world.saved(card)
            await host.press(card, "Vote", card.picks.index("Forno"))
            return [str(int(dinner.meal_at.timestamp()))]

        in_public = await go(world.channel)
        assert await last_outing(ben) == []
        await world.wait(days=2)
        in_secret = await go(secret)
        await world.wait(days=2)
        assert await last_outing(ben) == in_public
        assert await last_outing(ana) == in_secret


async def test_a_download_that_is_too_large_for_discord_is_zipped_or_else_refused(town, monkeypatch):
    async with running(town) as world:
        ana, *_ = await settled(world)
        await save(world, ana, "Forno", "Siam")
        guide = await ana.do("guide")
        files = await downloads(ana, guide)
        monkeypatch.setattr(replies, "MOST_FILE_BYTES", sum(map(len, files.values())) - 1)
        archive = zipfile.ZipFile(io.BytesIO((await downloads(ana, guide))["fairfork.zip"]))
        assert {name: archive.read(name) for name in archive.namelist()} == files
        monkeypatch.setattr(replies, "MOST_FILE_BYTES", 100)
        assert "Even zipped" in (await ana.press(guide, "Download")).text
