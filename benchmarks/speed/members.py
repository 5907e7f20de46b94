"""Members who have told the bot everything that it asks for, so that no feature is idle while it is timed."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime
from functools import partial
from random import Random

from msgspec.structs import replace

from bot.services.context import Context, open_context
from bot.settings import Settings
from core.area import Area
from core.dinner.model import Rating
from core.places.diets import Food, Need
from core.places.saves import Save, SaveKind
from core.requests.request import Preferences
from storage.files import DataFolder
from storage.state.corrections import save_correction
from storage.state.database import Session
from storage.state.members import Profile, save_profile, save_ratings
from storage.state.saves import store_saves
from storage.state.servers import ServerSettings, save_server

_NOTES = ("", "", "", "The {} was excellent.", "Slow service, and the {} was cold.")
_DISHES = ("pad thai", "ramen", "margherita pizza", "fish tacos", "brisket", "garlic naan", "falafel")
_A_RECENT_DAY = 20_000


def open_services(folder: DataFolder) -> AbstractAsyncContextManager[Context]:
    return open_context(Settings(data_dir=folder.root, town_downloads=False), partial(datetime.now, UTC))


def random_preferences(area: Area, random: Random) -> Preferences:
    *likes, dislike = random.sample(sorted(area.table.serves), 4)
    avoids, need = random.choice([Food.PORK, Food.SHELLFISH, Food.MEAT]), random.choice(list(Need))
    return Preferences(tuple(likes), (dislike,), avoids, (need,), max_price=random.choice([3, 4]))


def random_yelp_id(area: Area, random: Random) -> str:
    return random.choice(area.taste.user_ids).decode()


def random_ratings(area: Area, members: Iterable[int], each: int) -> list[Rating]:
    random = Random(0)
    return [
        Rating(member, place.id, random.randint(2, 5), _A_RECENT_DAY + random.randrange(500), _note(random))
        for member in members
        for place in random.sample(area.places, min(each, len(area.places) // 10))
    ]


def random_notes(area: Area, members: Iterable[int], each: int) -> list[Rating]:
    random = Random(0)
    return [
        replace(rating, note=f"Visit {number}. {random.choice(_NOTES[-2:]).format(random.choice(_DISHES))}")
        for number, rating in enumerate(random_ratings(area, members, each))
    ]


def random_saves(area: Area, members: Iterable[int], each: int, random: Random) -> list[Save]:
    kinds = list(SaveKind)
    return [
        Save(member, f"Member {member % 1000}", place.id, random.choice(kinds), _A_RECENT_DAY, _note(random))
        for member in members
        for place in random.sample(area.places, min(each, len(area.places) // 10))
    ]


async def settle_in(db: Session, area: Area, server: int, members: Sequence[int], ratings: int, edits: int) -> None:
    """Give each member a Yelp link, tastes, a veto, ratings and up to 20 saves, and correct `edits` places."""
    random = Random(server)
    await save_server(db, server, ServerSettings(area.facts.name, area.centre))
    for member in members:
        preferences, veto = random_preferences(area, random), random.choice(area.places).id
        yelp_id = random_yelp_id(area, random)
        profile = Profile(yelp_id, True, area.taste.cuisine_tastes(yelp_id), preferences, vetoes=[veto])
        profile.shares_needs = random.random() < 0.5
        await save_profile(db, server, member, profile)
    await save_ratings(db, server, random_ratings(area, members, ratings))
    await store_saves(db, server, random_saves(area, members, min(ratings, 20), Random(1)))
    for place in random.sample(area.places, min(edits, len(area.places) // 10)):
        await save_correction(db, server, place.id, {"price": random.randint(1, 3), "hours": "Mo-Su 11:00-23:00"})


def _note(random: Random) -> str:
    return random.choice(_NOTES).format(random.choice(_DISHES))
