"""How long one member waits in Discord. `/help` is the baseline: the same round trips with next to no work."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

import numpy as np

from benchmarks.speed.features import Ask, Features
from benchmarks.speed.measure import Peak
from benchmarks.speed.members import random_notes
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.servers import SETTLE_SECONDS, Servers, finished, serving
from benchmarks.speed.workspace import NAMES, PAPER, Workspace
from storage.state.database import open_database
from storage.state.members import save_ratings
from tests.standins.discord_api import Exchange


async def commands(workspace: Workspace) -> AsyncIterator[Figure]:
    for town in (*workspace.real, PAPER):
        async with serving(workspace, town, servers=workspace.scaled(10)) as servers:
            first = await finished(await servers.dinner())
            asks = {f"`/dinner`, {town}": servers.dinner, f"`/menu`, {town}": servers.menu}
            async for figure in _figures(servers, asks, workspace.scaled(300, least=5), under=0.05):
                yield figure
            yield Figure(f"The first `/dinner` after a start, {town}", first)


async def other_features(workspace: Workspace) -> AsyncIterator[Figure]:
    async with serving(workspace, PAPER, servers=workspace.scaled(10)) as servers:
        async for figure in _figures(servers, Features(servers).all(), workspace.scaled(40)):
            yield figure


async def full_guide(workspace: Workspace) -> AsyncIterator[Figure]:
    """250 members with 20 ratings and 20 saves each."""
    async with serving(workspace, PAPER, 1, workspace.scaled(250, least=25)) as servers:
        asks: dict[str, Ask] = {
            "`/dinner` with 5,000 ratings and 5,000 saves": servers.dinner,
            "`/guide` there": partial(servers.slash, "guide"),
            "`/guide` for a cuisine there": partial(servers.slash, "guide", cuisine="thai, pizza"),
            "`/place show` there": lambda: servers.slash("place show", restaurant=servers.any_place()),
        }
        async for figure in _figures(servers, asks, workspace.scaled(200, least=2), under=0.05):
            yield figure


async def many_notes(workspace: Workspace) -> AsyncIterator[Figure]:
    """250 members with 120 notes each, of which no two are the same."""
    async with serving(workspace, PAPER, 1, workspace.scaled(250, least=25), ratings=0) as servers:
        [guild] = servers.discord.guilds
        notes = random_notes(servers.area, [member.id for member in guild.members], each=120)
        async with open_database(servers.folder.state) as db, db.transaction() as writing:
            await save_ratings(writing, guild.id, notes)

        async def dinner(**wishes: str) -> Exchange:
            return await servers.slash("dinner", who="me", when="fri 7pm", **wishes)

        craving = partial(dinner, craving="pizza")
        await finished(await dinner())
        yield Figure(f"The first craving after a start, with {len(notes):,} notes", await finished(await craving()))
        times = workspace.scaled(100, least=2)
        baseline = Baseline("the same with no craving", await p95(dinner, times))
        yield Figure("`/dinner` with a craving there, p95", await p95(craving, times), baseline, within=1.5)
        await finished(await servers.slash("rate", restaurant=servers.any_place(), stars=5, note="Great pizza."))
        yield Figure("The first craving after a new note", await finished(await craving()))


async def autocomplete(workspace: Workspace) -> AsyncIterator[Figure]:
    async with serving(workspace, NAMES, servers=1) as servers:
        asks = {f"Autocomplete over {len(servers.area.places):,} names": servers.type_name}
        async for figure in _figures(servers, asks, workspace.scaled(1000, least=5), under=0.02):
            yield figure


async def _figures(
    servers: Servers, asks: dict[str, Ask], times: int, under: float | None = None
) -> AsyncIterator[Figure]:
    await finished(await servers.type_name())  # Loads the area.
    baseline = Baseline("`/help`", await p95(partial(servers.slash, "help"), times))
    for work, ask in asks.items():
        with Peak(servers.bot.pid, children=False) as peak:
            seconds = await p95(ask, times)
        yield Figure(f"{work}, p95", seconds, baseline, peak.mb, under=under)


async def p95(ask: Ask, times: int) -> float:
    seconds = []
    for _ in range(times):
        seconds.append(await finished(await ask()))
        await asyncio.sleep(SETTLE_SECONDS)
    return float(np.percentile(seconds, 95))
