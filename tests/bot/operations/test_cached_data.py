"""Whatever is stored, erased or restored, the bot ranks with the same data as one that has just started."""

import asyncio
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from random import Random

import msgspec
import numpy as np
import pytest
from cachetools import LRUCache

from bot.services.context import open_context
from bot.services.dinners import lifecycle
from bot.services.members.diners import load_diners
from bot.services.members.privacy import forget
from bot.services.operations.backups import back_up, restore
from bot.services.servers import open_server
from bot.settings import Settings
from core.dinner.change import Change, Rerank
from core.dinner.model import Participant, Party, Rating
from core.places.answers import Answer
from core.places.diets import Need
from core.places.saves import Save, SaveKind
from core.requests.reading import ParsedRequest
from core.requests.request import Preferences
from storage.state.answers import save_answer
from storage.state.corrections import save_correction
from storage.state.members import Profile, save_profile, save_ratings
from storage.state.personal import erase, erase_notes, erase_ratings
from storage.state.place_ids import move_to_current_ids
from storage.state.saves import delete_saves, store_saves
from storage.state.servers import ServerSettings, save_server
from tests.bot.operations.helpers import query
from tests.harness import WEDNESDAY

SERVER, MEMBERS = 1, [11, 12, 13, 14]
NOTES = ["", "Superb ramen.", "The pizza was awful.", "Lovely pizza and a cold ramen."]


def any_change(db, random, places):
    member, (place, other) = random.choice(MEMBERS), random.sample(places, 2)
    rating = Rating(member, place, random.randint(1, 5), 20_000, random.choice(NOTES))
    save = Save(member, random.choice(["Ana", "Ben"]), place, random.choice(list(SaveKind)), 20_000)
    profile = Profile(preferences=Preferences(needs=(random.choice(list(Need)),)), vetoes=[other])
    changes = [
        *[lambda: save_ratings(db, SERVER, [rating])] * 8,
        *[lambda: store_saves(db, SERVER, [save])] * 3,
        lambda: delete_saves(db, SERVER, member, [place, other]),
        lambda: erase_ratings(db, SERVER, member, [place, other]),
        lambda: erase_notes(db, SERVER, member, [place, other]),
        lambda: save_profile(db, SERVER, member, profile),
        lambda: save_correction(db, SERVER, place, {"name": "Otter", "price": random.randint(1, 4)}),
        lambda: save_correction(db, SERVER, place, {}),
        lambda: move_to_current_ids(db, SERVER, {place: other}),
        lambda: save_answer(db, SERVER, Answer(member, place, "vegan", random.choice(["yes", "no", ""]), True, 20_000)),
        lambda: erase(db, member, WEDNESDAY),
    ]
    return random.choice(changes)()


async def ranked_with(context):
    server = await open_server(context, SERVER)
    diners = await load_diners(context, server, MEMBERS)
    diners = [{**vars(diner), "hyperplane": diner.hyperplane.tolist()} for diner in diners]
    notes = sorted((row, mention.name, mention.sentiment) for row, mention in server.verdicts)
    opinions = msgspec.to_builtins(server.opinions, enc_hook=np.ndarray.tolist)
    return list(server.area.places), diners, opinions, notes


def just_started(context):
    return replace(context, snapshots=LRUCache(1))


@pytest.fixture
async def context(data_dir):
    settings = Settings(_env_file=None, data_dir=data_dir, town_downloads=False)
    async with open_context(settings, lambda: WEDNESDAY) as context:
        await store(context, save_server, ServerSettings("demo"))
        yield context


@pytest.fixture
async def places(context):
    return [place.id for place in (await open_server(context, SERVER)).area.places]


async def store(context, write, *values):
    async with context.db.transaction() as writing:
        await write(writing, SERVER, *values)


async def start_dinner(context, *members):
    party, request = (
        Party([Participant(one, "Diner") for one in members]),
        ParsedRequest(times=[datetime(2026, 1, 7, 19)]),
    )
    return await lifecycle.start(context, await open_server(context, SERVER), 5, members[0], party, request)


@pytest.mark.parametrize("seed", range(3))
async def test_what_is_kept_in_memory_follows_every_change(seed, context, places):
    random, folder = Random(seed), context.settings.folder
    places = [*places[:2], "own:a", "own:b"]
    for step in range(40):
        if step == 20:
            backup = await asyncio.to_thread(back_up, folder, None)
        if step == 30:
            await asyncio.to_thread(restore, folder, backup)
        async with context.db.transaction() as writing:
            for _ in range(random.randint(1, 3)):
                await any_change(writing, random, places)
        assert await ranked_with(context) == await ranked_with(just_started(context))


async def test_a_backup_from_before_an_upgrade_brings_back_its_corrections(context, places):
    folder, as_upgraded = context.settings.folder, "UPDATE servers SET version = 0"
    await store(context, save_correction, places[0], {"name": "Otter"})
    query(folder.state, as_upgraded)
    backup = await asyncio.to_thread(back_up, folder, None)
    await store(context, save_correction, places[0], {"name": "Heron"})
    query(folder.state, as_upgraded)
    assert (await open_server(context, SERVER)).area.places[0].name == "Heron"
    await asyncio.to_thread(restore, folder, backup)
    assert (await open_server(context, SERVER)).area.places[0].name == "Otter"


async def test_the_average_of_merged_twins_is_not_published_unnoticed(context, places):
    await store(context, save_ratings, [Rating(one, places[one % 2], 4, 20_000) for one in MEMBERS])
    await store(context, move_to_current_ids, {places[1]: places[0]})
    await ranked_with(context)
    await store(context, save_ratings, [Rating(MEMBERS[0], places[0], 1, day=10_000)])
    assert (await open_server(context, SERVER)).opinions.published_stars == {0: 4}


async def test_a_dinner_that_waited_its_turn_knows_nothing_of_a_member_erased_meanwhile(context, places):
    await store(context, store_saves, [Save(11, "Ana", one, SaveKind.FAVOURITE, 20_000) for one in places])
    assert "Ana" in str((await start_dinner(context, 12, 13)).picks)
    async with context.rankings, context.rankings:
        waiting = asyncio.create_task(start_dinner(context, 12, 13))
        await asyncio.wait([waiting], timeout=0.2)
        await forget(context, 11)
    assert "Ana" not in str((await waiting).picks)


async def test_a_forgotten_member_does_not_stay_in_memory(context, places):
    await store(context, save_ratings, [Rating(11, places[0], 5, 20_000, NOTES[1])])
    held = weakref.ref(await open_server(context, SERVER))
    await load_diners(context, held(), [11])
    await forget(context, 11)
    gc.collect()
    assert held() is None


async def test_picks_in_the_making_do_not_bring_back_a_forgotten_name(context, places, monkeypatch):
    dinner, complete, forgetting = await start_dinner(context, 12, 13), lifecycle.complete, []
    await store(context, store_saves, [Save(11, "Ana", one, SaveKind.FAVOURITE, 20_000) for one in places])

    async def ranked_and_then_forgotten(*arguments):
        change = await complete(*arguments)
        assert "Ana" in str(change.dinner.picks)
        forgetting.append(asyncio.create_task(forget(context, 11)))
        await asyncio.wait(forgetting, timeout=0.2)
        return change

    monkeypatch.setattr(lifecycle, "complete", ranked_and_then_forgotten)
    await lifecycle.apply(context, SERVER, dinner.id, lambda old: Change(old, rerank=Rerank()))
    await forgetting[0]
    assert "Ana" not in str((await lifecycle.fetch(context, SERVER, dinner.id)).picks)


async def test_a_change_that_a_restore_overtakes_is_saved_whole(context):
    backup = await asyncio.to_thread(back_up, context.settings.folder, None)
    dinner = await start_dinner(context, 12, 13)

    def overtaken(loaded):
        with ThreadPoolExecutor() as terminal:
            terminal.submit(restore, context.settings.folder, backup).result()
        return Change(loaded)

    await lifecycle.apply(context, SERVER, dinner.id, overtaken)
    assert (await lifecycle.fetch(context, SERVER, dinner.id)).picks == dinner.picks != []


async def test_dinners_at_once_leave_what_is_kept_in_memory_right(context, places):
    random = Random(0)

    async def change_and_rank():
        for _ in range(8):
            async with context.db.transaction() as writing:
                await any_change(writing, random, places[:3])
            await ranked_with(context)

    for _ in range(3):
        await asyncio.gather(*(change_and_rank() for _ in range(4)))
        assert await ranked_with(context) == await ranked_with(just_started(context))
