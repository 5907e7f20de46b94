"""One server that has reached every stated limit, among a thousand others that are all in use."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random

import numpy as np
from msgspec.structs import replace

from benchmarks.speed.features import Ask, Features
from benchmarks.speed.measure import resident_mb
from benchmarks.speed.members import random_notes, random_saves, settle_in
from benchmarks.speed.menus import random_menus
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.servers import SETTLE_SECONDS, Servers, finished, serving
from benchmarks.speed.workspace import PAPER, Workspace
from bot.services.dinners.defaults import MOST_SPOTS
from bot.services.places.editing import MOST_CORRECTIONS
from core.area import Area
from core.dinner.change import Change
from core.dinner.model import Dinner, Participant, Party, Stage, Vote
from core.menus.published import MOST_ITEMS
from core.places.answers import Question
from core.places.diets import Need
from core.places.landmarks import Spot
from core.places.place import Place
from core.places.saves import MOST_SAVES
from core.requests.request import MAX_DINERS, DinnerRequest
from storage.menu_encoding import encode_menu
from storage.state.answers import save_answer
from storage.state.corrections import save_correction
from storage.state.database import Session
from storage.state.defaults import save_spot
from storage.state.dinners import save_change
from storage.state.members import save_ratings
from storage.state.menus import MOST_MENUS, save_supplied_menu
from storage.state.outbox import new_id
from storage.state.saves import store_saves
from tests.standins.discord_api import Exchange
from tests.standins.discord_guilds import Guild

_OTHERS, _MEMBERS, _NOTES_EACH, _OUTINGS = 1000, 250, 120, 520
"""The last three have no limit. The outings are a year of ten weekly meals."""
_ASKED = (
    Question("price", True, "2"),
    Question(Need.VEGETARIAN, True, "yes"),
    Question(Need.HALAL, False, "yes"),
    Question(Need.STEP_FREE, False, "limited"),
)


async def full_server(workspace: Workspace) -> AsyncIterator[Figure]:
    """Between any two of its commands, another server has its turn, and every fifth time a member rates or saves."""
    guild = Guild(workspace.scaled(_MEMBERS, least=MAX_DINERS))
    fill = partial(_fill, workspace, guild)
    async with serving(workspace, PAPER, workspace.scaled(_OTHERS), members=8, also=(guild, fill)) as others:
        full, times = others.among([guild]), workspace.scaled(200, least=2)
        with_menu = partial(_menu_among, full, _best_liked(full.area, workspace.scaled(MOST_MENUS)))
        for _ in range(workspace.scaled(_OTHERS)):
            await finished(await others.dinner())
        first, *unread = [await finished(await dinner) for dinner in _everyone_dines(full, guild)]
        yield Figure("The first `/dinner` at the limits after a start, for 25 with a craving", first)
        yield Figure("The slowest for 25 others who have not dined since the start", max(unread, default=first))
        asks: dict[str, Ask] = {
            "`/dinner` for 4": full.dinner,
            "`/dinner` for 25": partial(full.dinner, MAX_DINERS),
            "`/menu` of 1,000 items for 4": partial(with_menu, 4),
            "`/menu` of 1,000 items for 25": partial(with_menu, MAX_DINERS),
        }
        for work, ask in asks.items():
            seconds, between = np.percentile([await _turn(ask, full, others) for _ in range(times)], 95, axis=0)
            yield Figure(f"{work} at the limits, p95", seconds, Baseline("`/dinner` elsewhere", between), under=0.05)
        edited = _best_liked(full.area, 1)[0].id
        await finished(await full.as_admin("place edit", restaurant=edited, price=4))
        yield Figure("`/dinner` for 4 just after a correction there", await finished(await full.dinner()))
        yield Figure(f"Memory with {workspace.scaled(_OTHERS):,} servers", resident_mb(others.bot.pid), unit="MB")


def _everyone_dines(full: Servers, guild: Guild) -> Iterator[Awaitable[Exchange]]:
    for start in range(0, len(guild.members), MAX_DINERS):
        caller, *others = guild.members[start : start + MAX_DINERS]
        yield full.discord.slash(caller, "dinner", who=" ".join(one.mention for one in others), craving="pizza")


async def other_features(workspace: Workspace) -> AsyncIterator[Figure]:
    """Every other command and control in that server, which is left room for what they add."""
    guild = Guild(workspace.scaled(_MEMBERS, least=MAX_DINERS))
    async with serving(workspace, PAPER, 1, also=(guild, partial(_fill, workspace, guild, room=0.1))) as others:
        full, times = others.among([guild]), workspace.scaled(4)
        await finished(await full.slash("dinner", who="me", craving="pizza"))
        since = len(full.bot.log)
        for work, ask in Features(full).all().items():
            seconds = [await finished(await ask()) for _ in range(times)]
            yield Figure(f"{work} at the limits, the slowest of {times}", max(seconds))
        yield Figure("Longest event-loop stall there", full.longest_stall(since), under=0.1)


async def _turn(ask: Ask, full: Servers, others: Servers) -> tuple[float, float]:
    if full.random.random() < 0.1:
        await finished(await full.slash("rate", restaurant=full.any_place(), stars=4, note="Great pizza."))
    elif full.random.random() < 0.1:
        await finished(await full.slash("place save", restaurant=full.any_place()))
    between = await finished(await others.dinner())
    await asyncio.sleep(SETTLE_SECONDS)
    seconds = await finished(await ask())
    await asyncio.sleep(SETTLE_SECONDS)
    return seconds, between


async def _menu_among(full: Servers, places: Sequence[Place], diners: int) -> Exchange:
    return await full.menu(diners, full.random.choice(places).id)


def _best_liked(area: Area, count: int) -> list[Place]:
    return [area.places[row] for row in (-area.crowd_happiness).argsort()[:count]]


async def _fill(workspace: Workspace, guild: Guild, db: Session, area: Area, room: float = 0) -> None:
    """`room` is the share of each limit to leave, besides ten saves a member and one correction."""

    def filled(limit: int) -> int:
        return workspace.scaled(int(limit * (1 - room)))

    members, random, half = [one.id for one in guild.members], Random(0), filled(MOST_CORRECTIONS // 2)
    await settle_in(db, area, guild.id, members, ratings=0, edits=half - 1)
    for number, place in enumerate(random.choices(area.places, k=half)):
        facts = {fact: getattr(place, fact) for fact in ("categories", "address", "lat", "lon", "hours")}
        await save_correction(db, guild.id, [f"own:{number}"], {"name": f"{place.name} {number}", **facts})
    await save_ratings(db, guild.id, random_notes(area, members, _NOTES_EACH))
    for one in guild.members:
        saves = random_saves(area, [one.id], MOST_SAVES - 10, Random(one.id))
        await store_saves(db, guild.id, [replace(save, member_name=one.name) for save in saves])
    menus = random_menus(random, MOST_ITEMS)
    for place in _best_liked(area, filled(MOST_MENUS)):
        await save_supplied_menu(db, guild.id, place.id, encode_menu(next(menus)))
    for number in range(filled(MOST_SPOTS)):
        await save_spot(db, guild.id, Spot(f"Gate {number}", area.centre))
    for days_ago in np.linspace(365, 1, workspace.scaled(_OUTINGS)):
        await _add_outing(db, guild, random.sample(area.places, 3), random.sample(members, MAX_DINERS), days_ago)


async def _add_outing(db: Session, guild: Guild, shown: list[Place], diners: list[int], days_ago: float) -> None:
    """Everybody voted, and answered two public and two private questions."""
    at, ids = datetime.now(UTC) - timedelta(days_ago), [place.id for place in shown]
    party = Party([Participant(member, "Diner", dict.fromkeys(ids, 0.5), owed=0.1) for member in diners])
    request, votes = DinnerRequest(at.replace(tzinfo=None)), dict.fromkeys(diners, Vote(ids[0], ids))
    dinner = Dinner(
        *(new_id(), guild.id, guild.channel, diners[0], party, request, at, at, Stage.OVER, None),
        votes=votes,
        went_to=(ids[0], shown[0].name),
    )
    await save_change(db, Change(dinner))
    for member in diners:
        for question in _ASKED:
            await save_answer(db, guild.id, member, dinner.id, question)
