"""One server that has reached every stated limit."""

from collections.abc import AsyncIterator, Awaitable
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random

import numpy as np
from msgspec.structs import replace

from benchmarks.speed.latency import ANY_REPLY_SECONDS, slowest_replies
from benchmarks.speed.measure import resident_mb
from benchmarks.speed.members import random_notes, random_saves, settle_in
from benchmarks.speed.menus import best_liked, random_menus
from benchmarks.speed.report import Figure
from benchmarks.speed.servers import finished, serving
from benchmarks.speed.workspace import PAPER, Workspace
from bot.discord.cards.controls import Action
from bot.services.dinners.defaults import MOST_SPOTS
from bot.services.places.editing import MOST_CORRECTIONS
from core.area import Area
from core.days import day_number
from core.dinner.change import Change
from core.dinner.model import Dinner, Participant, Party, Stage, Vote
from core.menus.published import MOST_ITEMS
from core.places.answers import Answer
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
from storage.state.members import MOST_IN_A_SERVER, MOST_RATINGS, save_ratings
from storage.state.menus import MOST_MENUS, save_supplied_menu
from storage.state.outbox import new_id
from storage.state.saves import MOST_SAVES_IN_A_SERVER, store_saves
from tests.standins.discord_api import Exchange
from tests.standins.discord_guilds import Guild

_MEMBERS, _OUTINGS = 100, 520
"""These have no limit. The outings are a year of ten weekly meals."""
_KEENEST = 10
"""So many members have all the ratings and notes that one may have."""
_ANSWERS = ("price", "2", True), (Need.VEGETARIAN, "yes", True), (Need.HALAL, "yes", False)
_ROOM = 20
"""What is left free under each limit, for the commands to add."""


async def full_server(workspace: Workspace) -> AsyncIterator[Figure]:
    guild = Guild(workspace.scaled(_MEMBERS, least=MAX_DINERS))
    async with serving(workspace, PAPER, 1, also=(guild, partial(_fill, workspace, guild)), with_menus=True) as others:
        full, [longest_menu] = others.among([guild]), best_liked(others.area, 1)

        async def after(change: Awaitable[Exchange]) -> Exchange:
            await finished(await change)
            return await full.dinner(MAX_DINERS, craving="pizza")

        asks = {
            "The first `/dinner` after a start, for 25 with a craving": partial(full.dinner, MAX_DINERS, craving="pho"),
            "Such a `/dinner` just after a rating": lambda: after(full.write()),
            "Just after a correction": lambda: after(
                full.on_a_panel(Action.SET_FIELD, "price", longest_menu.id, chosen=[4])
            ),
            "`/menu` of 1,000 items for 25": partial(full.menu, MAX_DINERS, longest_menu.id),
        }
        for work, ask in asks.items():
            yield Figure(f"{work}, at the limits", await finished(await ask()), under=ANY_REPLY_SECONDS)
        for figure in await slowest_replies(full, workspace.scaled(3), "at the limits"):
            yield figure
        yield Figure("Memory there", resident_mb(full.bot.pid), unit="MB")


async def _fill(workspace: Workspace, guild: Guild, db: Session, area: Area) -> None:
    def filled(limit: int) -> int:
        return workspace.scaled(limit - _ROOM)

    members, random, half = [one.id for one in guild.members], Random(0), filled(MOST_CORRECTIONS) // 2
    await settle_in(db, area, guild.id, members, ratings=0, edits=half)
    for number, place in enumerate(random.choices(area.places, k=half)):
        facts = {fact: getattr(place, fact) for fact in ("categories", "address", "lat", "lon", "hours")}
        await save_correction(db, guild.id, f"own:{number}", {"name": f"{place.name} {number}", **facts})
    share = (MOST_IN_A_SERVER - _KEENEST * MOST_RATINGS) // (_MEMBERS - _KEENEST)
    await save_ratings(db, guild.id, random_notes(area, members[_KEENEST:], share))
    await save_ratings(db, guild.id, random_notes(area, members[:_KEENEST], MOST_RATINGS - _ROOM))
    for one in guild.members[: MOST_SAVES_IN_A_SERVER // MOST_SAVES + 1]:
        saves = random_saves(area, [one.id], MOST_SAVES - _ROOM, Random(one.id))
        await store_saves(db, guild.id, [replace(save, member_name=one.name) for save in saves])
    menus = random_menus(random, MOST_ITEMS)
    for place in best_liked(area, filled(MOST_MENUS)):
        await save_supplied_menu(db, guild.id, place.id, encode_menu(next(menus)), area.rows)
    for number in range(MOST_SPOTS - 1):
        await save_spot(db, guild.id, Spot(f"Gate {number}", area.centre))
    for days_ago in np.linspace(365, 1, workspace.scaled(_OUTINGS)):
        await _add_outing(db, guild, random.sample(area.places, 3), random.sample(members, MAX_DINERS), days_ago)


async def _add_outing(db: Session, guild: Guild, shown: list[Place], diners: list[int], days_ago: float) -> None:
    """Everybody voted, and answered two public questions and a private one."""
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
        for answer in _ANSWERS:
            await save_answer(db, guild.id, Answer(member, ids[0], *answer, day_number(at.date())))
