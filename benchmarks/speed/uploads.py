"""The files that members and admins upload, of an everyday size and near their limits."""

import csv
import io
from collections.abc import AsyncIterator, Iterable

from benchmarks.speed.measure import Peak
from benchmarks.speed.members import random_yelp_id
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.servers import Servers, finished, serving
from benchmarks.speed.workspace import PAPER, Workspace


async def both_kinds(workspace: Workspace) -> AsyncIterator[Figure]:
    async with serving(workspace, PAPER, 1, workspace.scaled(2000, least=20), ratings=0) as servers:
        await finished(await servers.type_name())  # Loads the area.
        baseline, since = Baseline("`/help`", await finished(await servers.slash("help"))), len(servers.bot.log)
        uploads = [
            *(("me import", rows, _ratings) for rows in (100, workspace.scaled(20_000))),
            *(("admin import-links", rows, _links) for rows in (20, workspace.scaled(2000))),
        ]
        for command, rows, content in uploads:
            with Peak(servers.bot.pid, children=False) as peak:
                seconds = await finished(await servers.as_admin(command, file=content(servers, rows)))
            yield Figure(f"`/{command}`, {rows:,} rows", seconds, baseline, peak.mb)
        blank = b"restaurant,stars\n" + b"\n" * 5_000_000
        seconds = await finished(await servers.as_admin("me import", file=blank))
        yield Figure("`/me import`, 5 MB of blank lines", seconds, baseline, under=1)
        yield Figure("Longest event-loop stall in those uploads", servers.longest_stall(since), under=0.1)


def spreadsheet(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _ratings(servers: Servers, rows: int) -> bytes:
    """By name and position, as Google's export has them."""
    random, heading = servers.random, ("restaurant", "lat", "lon", "stars", "date", "note")
    rated = (
        (place.name, place.lat, place.lon, random.randint(1, 5), f"{2000 + n % 25}-03-{1 + n % 28}", "Good ramen.")
        for n, place in enumerate(random.choices(servers.area.places, k=rows))
    )
    return spreadsheet([heading, *rated])


def _links(servers: Servers, rows: int) -> bytes:
    members = servers.discord.guilds[0].members[:rows]
    links = ((member.id, random_yelp_id(servers.area, servers.random)) for member in members)
    return spreadsheet([("member", "yelp_id"), *links])
