"""What servers had under way when the bot was upgraded goes on, in the channel as well as in the database."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime, time

import discord
import pytest

from bot.services.operations.backups import restore
from core.geo import Point
from core.places.diets import Food
from core.requests.request import Topic, Wish
from storage.state.backups import copy_database
from storage.state.database import open_database
from storage.state.dinners import load_dinner
from storage.state.servers import load_stored_server
from storage.state.weeklies import load_weeklies
from tests.bot.discord.panels import heading_of, people_on
from tests.bot.operations.helpers import query, until
from tests.bot.operations.sample_state import SAMPLES, load_sample
from tests.harness import controls, picks_on, running, text_of
from tests.towns import at, install

BUSY = SAMPLES / "busy" / "state-0.2.0.sql"
"""Release 0.2.0 wrote it in this town, up to this time. It has a dinner in each stage, a weekly and defaults."""
NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel"]
CUISINES = ["Thai", "Pizza", "Indian", "Greek", "Sushi Bars", "Burgers", "French", "Mexican"]
PLACES = [at(number, *named) for number, named in enumerate(zip(NAMES, CUISINES, strict=True))]
STOPPED = datetime(2026, 1, 7, 21, tzinfo=UTC)
OFFICE = Wish(Topic.SPOT, "the office", point=Point(50.01, 10))


async def upgrade(world, sample, *changes):
    """Restart on a sample's state, after these statements, as if this server had made it. Returns its members."""
    folder, text = world.settings.data_dir, sample.read_text(encoding="utf-8")
    load_sample(sample, folder / "read.sqlite")
    async with open_database(folder / "read.sqlite") as db:
        dinners = [await load_dinner(db, *key) for key in await db.run("SELECT server, id FROM dinners")]
    named = {one.member: one.name for dinner in dinners for one in dinner.party.participants}
    people = {member: world.member(named[member]) for member in sorted(named)}
    ids = {dinners[0].server: world.guild.id, dinners[0].channel: world.channel.id}
    ids |= {member: person.id for member, person in people.items()}
    for dinner in dinners:
        row = discord.ui.ActionRow(discord.ui.Button(label="Old", custom_id=f"vote:{dinner.id}:1"))
        posted = await world.bot.get_channel(world.channel.id).send(view=discord.ui.LayoutView().add_item(row))
        ids[dinner.message] = posted.id
    ported = re.sub(r"\b1456\d{15}\b", lambda found: str(ids.get(int(found[0]), int(found[0]) + 10**17)), text)
    (folder / "ported.sql").write_text(";\n".join([ported, *changes]), encoding="utf-8")
    load_sample(folder / "ported.sql", folder / "ported.sqlite")
    copy_database(folder / "ported.sqlite", world.settings.folder.state)
    await world.restart()
    await world.wait()
    return list(people.values())


@asynccontextmanager
async def after_the_busy_sample(data_dir, *changes):
    install(data_dir, "town", PLACES)
    async with running(data_dir, start=STOPPED) as world:
        yield world, await upgrade(world, BUSY, *changes)


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("state-0.[12].*")), ids=lambda path: path.stem)
async def test_an_open_vote_is_redrawn_and_finished_and_a_decided_dinner_gets_a_working_decision(world, sample):
    ana, ben, chi = await upgrade(world, sample)
    assert not any(controls(message, "Old") for message in world.channel.history())

    [decision] = world.posted("Table for 2")
    await chi.press(decision, "I'm in")
    assert world.posted("Table for 3")

    [card] = world.posted("1 of 3 voted")
    assert "🗳️ 1 unnamed" in text_of(card) and text_of(card).count("Ana") == 1
    assert "🗳️ Ben and 1 unnamed" in (await ben.press(card, "Vote", 1)).text
    await chi.press(card, "Vote", 0)
    [decision] = world.posted("Won with 2 of 3 votes")
    assert picks_on(card)[1] in decision.content and ana.mention in decision.content


async def test_each_dinner_goes_on_from_its_stage_with_its_guests(tmp_path):
    async with after_the_busy_sample(tmp_path) as (world, (ana, ben, chi, dev)):
        [decision] = world.posted("**Table for 5**, including 2 guests · ✓ booked")
        await chi.press(decision, "Can't come")
        assert world.posted("**Table for 3**, including 1 guest · ⚠ booked for 5")

        [vote] = world.posted("In: Ben, Ana, Chi and 2 guests")
        assert picks_on(vote) == ["Cedar", "Damson", "Gorse"]
        assert heading_of(vote).startswith("Fri 9 Jan, 19:00 · up to €30 · within 20 km of the office")
        await ben.press(vote, "Can't come")
        assert world.posted("In: Ana and Chi\n")

        [which_day] = world.posted("**Sun 11 Jan, 19:00** · Chi")
        await dev.choose(which_day, "Sun 11 Jan, 19:00")
        assert people_on(*world.posted("Dinner · Sun 11 Jan, 19:00")) == "In: Chi and Dev"

        [never_begun] = world.posted("Wed 14 Jan")
        assert "Called off" in text_of(never_begun) and not controls(never_begun)
        assert "Elm" in (await ana.in_plans("Past outings")).text


async def test_notes_answers_defaults_and_a_regular_meal_carry_over(tmp_path):
    async with after_the_busy_sample(tmp_path) as (world, (ana, ben, *_)):
        records = await ana.in_me("My records")
        assert "**Birch** · 3★" in records.text
        assert re.search(r"\*\*Birch\*\* · 5★.*\n.*The margherita was great", (await ana.press(records, "Notes")).text)
        elm = (await ana.do("place", restaurant="Elm")).text
        assert "after a meal**\nPrice: €€ · January 2026\nVegan options: yes · January 2026" in elm

        defaults = (await load_stored_server(world.context.db, world.guild.id)).defaults[world.channel.id]
        assert defaults.usual_time == time(12, 15)
        assert {*defaults.wishes} == {OFFICE, Wish(Topic.DISTANCE, amount=20), Wish(Topic.BUDGET, "€", amount=30)}

        [weekly] = await load_weeklies(world.context.db)
        assert [(one.member, one.guests) for one in weekly.party.participants] == [(ben.id, 2), (ana.id, 0)]
        assert "Every other Mon and Tue at 19:00" in (await ana.do("plans")).text
        await world.wait(days=4, hours=15)
        assert world.posted(
            "Mon 12 Jan, 19:00\nup to €30 · within 20 km of the office · no pizza\nWaiting for Ben, Ana and 2 guests"
        )


async def test_cards_get_their_warnings_back_once_the_model_has_been_rebuilt_for_this_release(tmp_path):
    install(tmp_path, "town", PLACES)
    async with running(tmp_path, start=STOPPED) as world:
        world.settings.folder.model("town").unlink()
        await upgrade(world, BUSY)
        await until(lambda: query(world.settings.folder.state, "SELECT 1 FROM training_runs"))
        await world.wait()
        for [card] in (world.posted("1 of 3 voted"), world.posted("Table for 5")):
            assert "Not confirmed: vegan options" in text_of(card)


async def test_restoring_the_state_from_before_the_upgrade_posts_no_second_decision(tmp_path):
    async with after_the_busy_sample(tmp_path) as (world, _):
        await asyncio.to_thread(restore, world.settings.folder, tmp_path / "ported.sqlite")
        await world.wait()
        assert len(world.posted("Table for 5")) == 1


async def test_a_diner_takes_over_from_a_host_who_was_forgotten(tmp_path):
    forgotten = "UPDATE dinners SET host = NULL", "UPDATE weeklies SET details = json_set(details, '$.host', NULL)"
    async with after_the_busy_sample(tmp_path, *forgotten) as (world, (ana, ben, *_)):
        [decision] = world.posted("Table for 5")
        assert controls((await ana.press(decision, "More…")).message, "It's full")
        assert [weekly.host for weekly in await load_weeklies(world.context.db)] == [ben.id]


async def test_what_is_stored_above_a_lower_limit_stays_whole_and_can_still_be_changed(tmp_path):
    numbers = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {})"
    added = "json_object('name', 'Stall ' || n, 'categories', json_array('Thai'))"
    filled = (
        f"{numbers.format(1000)} INSERT INTO corrections SELECT id, 'own:' || n, {added} FROM servers, numbers",
        f"{numbers.format(500)} INSERT INTO saves"
        " SELECT server, min(member), 'Ana', 'own:' || n, 'favourite', 20000, '' FROM profiles, numbers GROUP BY n",
    )
    async with after_the_busy_sample(tmp_path, *filled) as (world, (ana, *_)):
        assert "500 saves" in (await ana.do("me")).text
        assert "Favourites (500)" in [one["label"] for one in controls((await ana.do("guide")).message)]
        assert "Price" in (await ana.edit_place("Stall 1000", "$$$")).text
        assert "Ana wants to try it" in (await ana.save("Stall 500", "Want to try")).text
        assert "You can save 300 places" in (await ana.save("Alder")).text
        assert "can add or change 500 places" in (await ana.edit_place("Alder", "$")).text
        counts = "SELECT (SELECT count(*) FROM saves), (SELECT count(*) FROM corrections)"
        assert query(world.settings.folder.state, counts) == [(500, 1000)]


def refusing(topic, *values):
    return [Wish(topic, value, wanted=False) for value in values]


THAI, TOGETHER = Wish(Topic.CUISINE, "Thai"), Wish(Topic.EVERY_FOOD)
NEAR = {"near": "the office", "origin": [50.01, 10]}
REQUESTS = [
    ({"typed": [{"text": "me fri 7"}], "origin": [50, 10]}, []),
    ({"cuisines": ["Thai"], "not_cuisines": ["Pizza"]}, [THAI, *refusing(Topic.CUISINE, "Pizza")]),
    ({"cuisines": ["Thai", "Noodles"], "every_food": True}, [THAI, Wish(Topic.CUISINE, "Noodles"), TOGETHER]),
    ({"craving": "ramen"}, [Wish(Topic.DISH, "ramen")]),
    ({"cuisines": ["Thai"], "craving": "curry"}, [Wish(Topic.DISH, "curry"), THAI, TOGETHER]),
    ({"kinds": ["pub"], "craving": "pie"}, [Wish(Topic.DISH, "pie"), Wish(Topic.KIND, "pub"), TOGETHER]),
    ({"dishes": ["pad thai"], "kinds": ["cafe"]}, [Wish(Topic.DISH, "pad thai"), Wish(Topic.KIND, "cafe")]),
    ({"not_dishes": ["pho"], "not_kinds": ["pub"]}, [*refusing(Topic.DISH, "pho"), *refusing(Topic.KIND, "pub")]),
    ({"budget": 25.0, "currency": "$"}, [Wish(Topic.BUDGET, "$", amount=25)]),
    ({"budget": 200.0}, [Wish(Topic.BUDGET, amount=200)]),
    ({"max_price": 1}, [Wish(Topic.PRICE, "1-1")]),
    ({"max_price": 4, "min_price": 3}, [Wish(Topic.PRICE, "3-4")]),
    (NEAR | {"within_km": 5.0, "wants": ["nearby"]}, [OFFICE]),
    (NEAR | {"within_km": 5.0}, [OFFICE, Wish(Topic.DISTANCE, amount=5)]),
    ({"origin": [50, 10], "within_km": 2 / 3, "on_foot": True}, [Wish(Topic.WALK, amount=10)]),
    ({"origin": [50, 10], "wants": ["nearby"]}, [Wish(Topic.OCCASION, "nearby")]),
    ({"needs": ["vegan"]}, [Wish(Topic.NEED, "vegan")]),
    ({"avoids": Food.NUTS | Food.PORK}, refusing(Topic.INGREDIENT, "pork", "peanuts", "nuts")),
    ({"avoids": ~Food.NONE}, refusing(Topic.INGREDIENT, *(food.name.lower() for food in Food))),
    (
        {"wants": ["outdoor"], "not_wants": ["quiet"]},
        [Wish(Topic.OCCASION, "outdoor"), *refusing(Topic.OCCASION, "quiet")],
    ),
    (
        {"places": [{"id": "csv:0", "name": "Alder"}], "not_places": [{"id": "csv:1", "name": "Birch"}]},
        [Wish(Topic.PLACE, "Alder", places=("csv:0",)), Wish(Topic.PLACE, "Birch", wanted=False, places=("csv:1",))],
    ),
]


@pytest.mark.parametrize(("fields", "wishes"), REQUESTS)
async def test_a_request_of_any_shape_asks_for_the_same_afterwards(tmp_path, fields, wishes):
    load_sample(BUSY, state := tmp_path / "state.sqlite")
    request = json.dumps({"at": "2026-01-09T19:00:00"} | fields)
    query(state, "UPDATE dinners SET request = ?", request)
    query(state, "UPDATE weeklies SET details = json_set(details, '$.wishes', json(?))", request)
    async with open_database(state) as db:
        dinners = [await load_dinner(db, *key) for key in await db.run("SELECT server, id FROM dinners")]
        for one in (*dinners, *await load_weeklies(db)):
            assert (one.request.at, list(one.request.wishes)) == (datetime(2026, 1, 9, 19), wishes)
