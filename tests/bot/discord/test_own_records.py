"""Listing and removing one's own ratings, notes, saves and vetoes."""

import json
import re

from core.dinner.model import Rating
from core.places.saves import Save, SaveKind
from storage.state.members import load_hyperplanes, save_ratings
from storage.state.saves import store_saves
from tests.harness import controls, parts


def options_on(reply):
    return [option for part in parts(reply.message) for option in part.get("options", ())]


async def hyperplane(world, person):
    [weights] = (await load_hyperplanes(world.context.db, world.guild.id, [person.id])).values()
    return weights


async def test_removing_each_kind_undoes_what_it_taught(world):
    ana, ben = world.member("Ana"), world.member("Ben")
    await ana.do("place add", name="Siam", cuisine="thai")
    await ben.do("rate", restaurant="Siam", stars=2)
    await ana.do("rate", restaurant="Saffron Court", stars=4)
    before = await hyperplane(world, ana)
    await ana.do("rate", restaurant="Siam", stars=5, note="Great pad thai.")
    await ana.do("place veto", restaurant="Siam")
    assert "1 of 1 note" in (await ben.do("menu", restaurant="Siam")).text
    assert "Great pad thai" in (await ana.do("me list", what="notes")).text
    assert "None here" in (await ben.do("me list", what="notes")).text

    await ana.choose(await ana.do("me list", what="notes"), "Siam")
    assert "1 of 1 note" not in (await ben.do("menu", restaurant="Siam")).text
    assert "**Siam** · 5★ · 7 Jan 2026" in (await ana.do("me list")).text
    assert await hyperplane(world, ana) != before
    await ana.choose(await ana.do("me list", search="siam"), "Siam")
    assert await hyperplane(world, ana) == before
    assert "**Siam** · 2★" in (await ben.do("me list")).text

    vetoes = await ana.do("me list", what="vetoes")
    await ana.choose(vetoes, "Siam")
    assert "None here" in vetoes.text
    assert "stays out" in (await ana.do("place veto", restaurant="Siam")).text
    assert "None fits" in (await ana.do("me list", what="saves", search="Siam")).text


async def test_every_record_can_be_reached_however_many_there_are(world, demo_area):
    ana, ids = world.member("Ana"), [*(one.id for one in demo_area.places[:30]), "osm:node/1"]
    async with world.context.db.transaction() as writing:
        await save_ratings(writing, world.guild.id, [Rating(ana.id, one, 4, 20_000, "*" * 2000) for one in ids])
        await store_saves(writing, world.guild.id, [Save(ana.id, "Ana", one, SaveKind.FAVOURITE, 1) for one in ids])
    listing = await ana.do("me list")
    seen = options_on(listing)
    while controls(listing.message, "Next"):
        await ana.press(listing, "Next")
        seen += options_on(listing)
    assert sorted(option["value"] for option in seen) == sorted(ids)
    await ana.choose(listing, seen[-1]["label"])
    assert "21 to 30 of 30" in listing.text

    assert "More words narrow it down" in (await ana.do("me list", what="saves", search="e")).text
    found = await ana.do("me list", what="saves", search="no longer")
    [gone] = options_on(found)
    await ana.choose(found, gone["label"])
    assert "of 30" in (await ana.do("me list", what="saves")).text


async def test_a_removed_rating_is_gone_from_its_dinner_too(world):
    ana, ben = world.member("Ana"), world.member("Ben")
    card = await ana.dinner(ben, when="thu 7")
    await ana.press(card, "Decide now")
    await world.wait(days=2)
    [prompt] = world.posted("How was")
    await ana.press(prompt, "5")
    listing = await ana.do("me list")
    await ana.choose(listing, options_on(listing)[0]["label"])
    [file] = (await ana.do("me export")).message.attachments
    assert [dinner["stars"] for dinner in json.loads(await file.read())["dinners"]] == [None]
    assert not re.search("★", (await ana.do("me list")).text)
