"""Whatever is stored, erased or restored, the bot ranks with the same data as one that has just started."""

import asyncio
from dataclasses import replace
from random import Random

import pytest

from bot.services.areas import AreaCache
from bot.services.cache import VersionedCache
from bot.services.context import open_context
from bot.services.dinners.opinions import load_opinions, notes_for_cravings
from bot.services.members.diners import load_diners
from bot.services.operations.backups import back_up, restore
from bot.services.servers import open_server
from bot.settings import Settings
from core.dinner.model import Rating
from core.places.diets import Need
from core.places.saves import Save, SaveKind
from core.requests.request import Preferences
from storage.state.corrections import save_correction
from storage.state.members import Profile, save_profile, save_ratings
from storage.state.personal import erase, erase_notes, erase_ratings
from storage.state.place_ids import move_to_current_ids
from storage.state.saves import delete_saves, store_saves
from storage.state.servers import ServerSettings, save_server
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
        lambda: save_correction(db, SERVER, [place], {"name": "Otter", "price": random.randint(1, 4)}),
        lambda: save_correction(db, SERVER, [place], {}),
        lambda: move_to_current_ids(db, SERVER, {place: other}),
        lambda: erase(db, member, WEDNESDAY),
    ]
    return random.choice(changes)()


async def ranked_with(context):
    server = await open_server(context, SERVER)
    diners = await load_diners(context, server, MEMBERS)
    diners = [{**vars(diner), "hyperplane": diner.hyperplane.tolist()} for diner in diners]
    opinions, verdicts = await load_opinions(context, server), await notes_for_cravings(context, server)
    notes = sorted((key, *each) for key, *columns in verdicts for each in zip(*columns, strict=True))
    tables = opinions.stars, opinions.published_stars, opinions.favourites, opinions.wanted
    steering = [sorted(zip(*columns, strict=True)) for columns in (opinions.approval, opinions.interest)]
    return list(server.area.places), diners, tables, steering, notes


@pytest.mark.parametrize("seed", range(3))
async def test_what_is_kept_in_memory_follows_every_change(seed, data_dir):
    random, settings = Random(seed), Settings(_env_file=None, data_dir=data_dir, town_downloads=False)
    async with open_context(settings, lambda: WEDNESDAY) as context:
        async with context.db.transaction() as writing:
            await save_server(writing, SERVER, ServerSettings("demo"))
        listed = (await open_server(context, SERVER)).area.places
        places, others = [listed[0].id, listed[1].id, "own:a", "own:b"], AreaCache(settings.folder)
        for step in range(40):
            if step == 20:
                backup = await asyncio.to_thread(back_up, settings.folder, None)
            if step == 30:
                await asyncio.to_thread(restore, settings.folder, backup)
            async with context.db.transaction() as writing:
                for _ in range(random.randint(1, 3)):
                    await any_change(writing, random, places)
            others._corrected.clear()
            just_started = replace(context, areas=others, cache=VersionedCache())
            assert await ranked_with(context) == await ranked_with(just_started)
