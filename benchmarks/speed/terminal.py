"""Whole commands from launch to exit, beside a Python that imports numpy and stops."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from functools import partial
from random import Random
from statistics import median_high

from benchmarks.speed.measure import CLI, fairfork, python
from benchmarks.speed.members import random_yelp_id
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.servers import serving
from benchmarks.speed.workspace import PAPER, Workspace
from bot.services.areas import load_area
from storage.areas.catalogue import Catalogue
from tests.standins.discord_process import LAUNCHER


def start_up(workspace: Workspace) -> Iterator[Figure]:
    yield _figure(workspace, PAPER, "`--help`", "--help", under=0.3)
    for town in (*workspace.real, PAPER):
        area, random = load_area(workspace.folder(town), town), Random(0)
        diners = [f"--diner={random_yelp_id(area, random)}" for _ in range(3)]
        yield _figure(workspace, town, f"`dinner`, {town}", "dinner", "--area", town, *diners, under=1)


def other_commands(workspace: Workspace) -> Iterator[Figure]:
    folder, area = workspace.folder(PAPER), f"--area={PAPER}"
    with Catalogue(folder.catalogue(PAPER)) as catalogue:
        figure, lines = partial(_figure, workspace, PAPER), list(catalogue.texts(0, 1000))
    yield figure("`dinner --top 99999 --json`", "dinner", area, "--top=99999", "--json")
    yield figure("`menu`, by a mistyped name", "menu", area, "safron court")
    yield figure("`owner`", "owner", area, "Saffron Court")
    yield figure("`dishes`, 1,000 reviews", "dishes", area, stdin="\n".join(" ".join(one.split()) for one in lines))
    yield figure("`export`", "export", area, workspace.root / "exported.npz")
    yield figure("`status`", "status")
    yield figure("`demo`", "demo")


def evaluations(workspace: Workspace) -> Iterator[Figure]:
    for town in (*workspace.real, PAPER):
        for kind in ("taste", "groups", "menus") if town in workspace.text_towns else ("taste", "groups"):
            run = fairfork(workspace.folder(town).root, "evaluate", kind, f"--area={town}")
            training = Baseline("`train`", workspace.trained(town).seconds)
            yield Figure(f"`evaluate {kind}`, {town}", run.seconds, training, run.peak_mb)


async def upkeep(workspace: Workspace) -> AsyncIterator[Figure]:
    """Beside a running bot, with one server and with a thousand."""
    for count in (1, workspace.scaled(1000, least=2)):
        async with serving(workspace, PAPER, count, members=10) as servers:
            folder, guild, backup = servers.folder, servers.discord.guilds[0], workspace.root / "backup.sqlite"
            baseline = Baseline("importing numpy", python(folder.root, "-c", "import numpy").seconds)
            commands = {
                "doctor": (str(LAUNCHER), servers.discord.port, "doctor"),
                "backup": (*CLI, "backup", backup),
                "restore": (*CLI, "restore", backup),
                "share": (*CLI, "share", f"--area={PAPER}", guild.id),
                "forget": (*CLI, "forget", guild.admin.id),
            }
            yield Figure(f"`run` until ready, {count * 10:,} members", servers.start_seconds, baseline)
            for name, arguments in commands.items():
                run = await asyncio.to_thread(python, folder.root, *arguments, token=servers.discord.token)
                yield Figure(f"`{name}`, {count * 10:,} members", run.seconds, baseline, run.peak_mb)
            backup.unlink()


def _figure(
    workspace: Workspace, town: str, work: str, *arguments: object, stdin: str = "", under: float | None = None
) -> Figure:
    root, times = workspace.folder(town).root, workspace.scaled(7 if under else 3)
    baseline = Baseline(
        "importing numpy", median_high(python(root, "-c", "import numpy") for _ in range(times)).seconds
    )
    run = median_high(fairfork(root, *arguments, stdin=stdin) for _ in range(times))
    return Figure(work, run.seconds, baseline, run.peak_mb, under=under)
