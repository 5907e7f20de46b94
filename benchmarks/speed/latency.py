"""How long one member waits in Discord. `/help` is the baseline: the same round trips with next to no work."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.speed.measure import Peak
from benchmarks.speed.members import random_yelp_id
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.servers import Servers, finished, serving
from benchmarks.speed.workspace import NAMES, PAPER, Workspace
from tests.standins.discord_api import Exchange

Ask = Callable[[], Awaitable[Exchange]]
_SETTLE_SECONDS = 0.01
_PLAIN_COMMANDS = ("taste", "history", "me show", "me export")


async def commands(workspace: Workspace) -> AsyncIterator[Figure]:
    for town in (*workspace.real, PAPER):
        async with serving(workspace, town, servers=workspace.scaled(10)) as servers:
            first = await finished(await servers.dinner())
            asks = {f"`/dinner`, {town}": servers.dinner, f"`/menu`, {town}": servers.menu}
            async for figure in _figures(servers, asks, workspace.scaled(300, least=5), under=0.05):
                yield figure
            if town == PAPER:
                yield Figure("The first `/dinner` after a start", first)
                async for figure in _figures(servers, dict(_other_features(servers)), workspace.scaled(40)):
                    yield figure


async def largest_server(workspace: Workspace) -> AsyncIterator[Figure]:
    """250 members, 5,000 ratings and the most corrections that a server may make."""
    async with serving(workspace, PAPER, 1, workspace.scaled(250, least=25), edits=999) as servers:
        asks = {
            "`/dinner` for 4 in the largest server": servers.dinner,
            "`/dinner` for 25 there": partial(servers.dinner, 25),
            "`/menu` for 25 there": partial(servers.menu, 25),
            "Autocomplete there": servers.type_name,
        }
        async for figure in _figures(servers, asks, workspace.scaled(100, least=2)):
            yield figure


async def autocomplete(workspace: Workspace) -> AsyncIterator[Figure]:
    async with serving(workspace, NAMES, servers=1) as servers:
        asks = {f"Autocomplete over {len(servers.area.places):,} names": servers.type_name}
        async for figure in _figures(servers, asks, workspace.scaled(1000, least=5), under=0.02):
            yield figure


def _other_features(servers: Servers) -> Iterator[tuple[str, Ask]]:
    discord, random = servers.discord, servers.random

    async def press(label: str) -> Exchange:
        dinner = await servers.dinner()
        await dinner.card()
        await asyncio.sleep(_SETTLE_SECONDS)
        return await discord.press(dinner.member, dinner.answer, label)

    def as_admin(command: str, **options: object) -> Awaitable[Exchange]:
        return discord.slash(servers.next_member().guild.admin, command, **options)

    yield from ((f"The {label} button", partial(press, label)) for label in ("Vote", "Why for me?", "Decide now"))
    yield "`/rate`", lambda: servers.slash("rate", restaurant=servers.any_place(), stars=4, note="Great ramen.")
    yield "`/place add`", lambda: servers.slash("place add", name=f"Stall {random.random()}", cuisine="thai")
    yield "`/place veto`", lambda: servers.slash("place veto", restaurant=servers.any_place())
    yield from ((f"`/{command}`", partial(servers.slash, command)) for command in _PLAIN_COMMANDS)
    yield "`/me link`", lambda: servers.slash("me link", yelp=random_yelp_id(servers.area, random))
    yield "`/admin status`", partial(as_admin, "admin status")
    yield "`/me forget`", partial(servers.slash, "me forget")


async def _figures(
    servers: Servers, asks: dict[str, Ask], times: int, under: float | None = None
) -> AsyncIterator[Figure]:
    await finished(await servers.type_name())  # Loads the area.
    baseline = Baseline("`/help`", await _p95(partial(servers.slash, "help"), times))
    for work, ask in asks.items():
        with Peak(servers.bot.pid, children=False) as peak:
            seconds = await _p95(ask, times)
        yield Figure(f"{work}, p95", seconds, baseline, peak.mb, under=under)


async def _p95(ask: Ask, times: int) -> float:
    seconds = []
    for _ in range(times):
        seconds.append(await finished(await ask()))
        await asyncio.sleep(_SETTLE_SECONDS)  # For what follows a card, such as the ping.
    return float(np.percentile(seconds, 95))
