"""Linking members to Yelp user IDs, one at a time or from a spreadsheet."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from bot.services.context import Context
from bot.services.status import all_statuses
from core.area import Area
from core.columns import ColumnUse
from core.errors import UserError
from storage.areas.models import knows_any
from storage.sources.member_links import read_links, read_yelp_id
from storage.state.members import (
    changing_profile,
    has_opted_out,
    links_without_tastes,
    load_profile,
    load_profiles,
    opt_out,
    save_profile,
)
from storage.state.servers import load_server

MOST_LINKS = 500
FindMembers = Callable[[set[str]], Awaitable[Mapping[str, int]]]
"""From IDs and names as a spreadsheet has them to the IDs of those who are people in the server."""


@dataclass
class Link:
    """A saved link, with how many ratings were found for it."""

    ratings_here: int
    ratings_elsewhere: int
    shared_with: Sequence[int] = ()
    """The other members whom an admin linked to the same ID. A member's own link is private, and never shows here."""
    by_admin: bool = False
    private_links: bool = False
    """Whether any members have linked themselves, to whatever ID."""


class RowReport(NamedTuple):
    """What became of one row of a spreadsheet: its link, or why it has none."""

    line: int
    member: str
    outcome: Link | str


async def link(context: Context, server_id: int, member: int, text: str, by_admin: bool) -> Link:
    [outcome] = (await link_all(context, server_id, {member: read_yelp_id(text)}, by_admin)).values()
    if isinstance(outcome, str):
        raise UserError(outcome)
    return outcome


async def import_links(
    context: Context, server_id: int, data: bytes, columns: str, find_members: FindMembers
) -> tuple[list[RowReport], ColumnUse]:
    """Return a report on each row, and how the columns were read."""
    rows, used = await asyncio.to_thread(read_links, data, columns)
    if len(rows) > MOST_LINKS:
        raise UserError(f"I link up to {MOST_LINKS} members from one file. Please split it.")
    members = await find_members({row.member for row in rows if not row.problem})
    first_rows = {members.get(row.member): row for row in reversed(rows) if not row.problem}
    yelp_ids = {member: row.yelp_id for member, row in first_rows.items() if member}
    outcomes = await link_all(context, server_id, yelp_ids, by_admin=True)
    reports = []
    for row in rows:
        member = members.get(row.member)
        outcome: Link | str = row.problem or "There is no such person in this server."
        if member and not row.problem:
            outcome = outcomes[member] if first_rows[member] is row else "An earlier row has the same member."
        reports.append(RowReport(row.line, row.member, outcome))
    return reports, used


async def link_all(
    context: Context, server_id: int, yelp_ids: Mapping[int, str], by_admin: bool
) -> dict[int, Link | str]:
    """Link several members, and return each one's link or why there is none."""
    own, areas = (await load_server(context.db, server_id)).area, await _areas_that_know(context, yelp_ids.values())
    outcomes: dict[int, Link | str] = {}
    for member, yelp_id in yelp_ids.items():
        found, cuisines = await context.compute(partial(_look_up, areas, own, yelp_id))
        async with context.db.transaction() as writing:
            profile = await load_profile(writing, server_id, member)
            if by_admin and profile.yelp_id and not profile.linked_by_admin:
                outcomes[member] = "That member has linked themselves. They can change it with `/me`."
            elif by_admin and await has_opted_out(writing, server_id, member):
                outcomes[member] = "That member has opted out of admin links. They can use `/me`."
            else:
                profile.yelp_id, profile.linked_by_admin, profile.cuisines_elsewhere = yelp_id, by_admin, cuisines
                await save_profile(writing, server_id, member, profile)
                outcomes[member] = found
    linked = await list_links(context, server_id)
    for member, outcome in outcomes.items():
        if isinstance(outcome, Link):
            outcome.shared_with = [other for other in linked if linked[other] == yelp_ids[member] and other != member]
            outcome.by_admin, outcome.private_links = by_admin, None in linked.values()
    return outcomes


async def refresh_links(context: Context) -> None:
    """Look again for the reviews of links that found none, since their area may have been imported since."""
    waiting = await links_without_tastes(context.db)
    areas = await _areas_that_know(context, {yelp_id for _, _, yelp_id in waiting}) if waiting else []
    for server_id, member, yelp_id in waiting if areas else ():
        _, cuisines = await context.compute(partial(_look_up, areas, None, yelp_id))
        if cuisines:
            async with changing_profile(context.db, server_id, member) as profile:
                if profile.yelp_id == yelp_id:
                    profile.cuisines_elsewhere = cuisines


async def unlink(context: Context, server_id: int, member: int, by_admin: bool) -> None:
    async with context.db.transaction() as writing:
        profile = await load_profile(writing, server_id, member)
        if profile.yelp_id is None:
            raise UserError("There is no Yelp link to remove.")
        profile.yelp_id, profile.linked_by_admin, profile.cuisines_elsewhere = None, False, {}
        await save_profile(writing, server_id, member, profile)
        if not by_admin:
            await opt_out(writing, server_id, member, context.now())


async def list_links(context: Context, server_id: int) -> dict[int, str | None]:
    """Return each linked member's Yelp ID, or None where they linked themselves, since that ID is private."""
    profiles = await load_profiles(context.db, server_id)
    return {member: one.yelp_id if one.linked_by_admin else None for member, one in profiles.items() if one.yelp_id}


async def _areas_that_know(context: Context, yelp_ids: Collection[str]) -> list[Area]:
    """Load the areas that have reviews by any of these IDs, and no others, since there may be many."""
    folder = context.settings.folder

    def names() -> list[str]:
        trained = [one.name for one in all_statuses(folder) if one.reviews and one.trained]
        return [name for name in trained if knows_any(folder.model(name), yelp_ids)]

    return [await context.areas.get(name, context.now()) for name in await asyncio.to_thread(names)]


def _look_up(areas: list[Area], own: str | None, yelp_id: str) -> tuple[Link, dict[str, float]]:
    counts = {area: len(area.taste.history(yelp_id)) for area in areas}
    here = sum(count for area, count in counts.items() if area.facts.name == own)
    cuisines = max(counts, key=counts.__getitem__).taste.cuisine_tastes(yelp_id) if any(counts.values()) else {}
    return Link(here, sum(counts.values()) - here), cuisines
