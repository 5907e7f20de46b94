"""Linking members to Yelp user IDs."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from bot.services.context import Context
from bot.services.operations.status import all_statuses
from core.area import Area
from core.errors import UserError
from storage.areas.models import knows_any
from storage.sources.member_links import read_yelp_id
from storage.state.database import Session
from storage.state.members import (
    has_opted_out,
    links_without_tastes,
    load_profile,
    load_profiles,
    opt_out,
    save_profile,
)
from storage.state.servers import load_server


@dataclass(frozen=True)
class Link:
    yelp_id: str
    ratings_here: int
    ratings_elsewhere: int
    shared_with: tuple[int, ...] = ()
    """The other members whom an admin linked to the same ID. A member's own link is private, and never shows here."""
    by_admin: bool = False
    private_links: bool = False
    """Whether any members have linked themselves, to whatever ID."""


async def link(context: Context, server: int, member: int, text: str, by_admin: bool) -> Link:
    [outcome] = (await link_all(context, server, {member: read_yelp_id(text)}, by_admin)).values()
    if isinstance(outcome, UserError):
        raise outcome
    return outcome


async def link_all(
    context: Context, server: int, yelp_ids: Mapping[int, str], by_admin: bool
) -> dict[int, Link | UserError]:
    """One outcome a member. A refusal leaves that member as they were and the rest linked."""
    own, areas = (await load_server(context.db, server)).area, await _areas_that_know(context, yelp_ids.values())
    outcomes: dict[int, Link | UserError] = {}
    for member, yelp_id in yelp_ids.items():
        found, cuisines = await context.compute(partial(_look_up, areas, own, yelp_id))
        async with context.db.transaction() as writing:
            outcomes[member] = await _save_link(writing, server, member, found, cuisines, by_admin)
    holders = defaultdict(list)
    for member, known_id in (await list_links(context, server)).items():
        holders[known_id].append(member)
    for member, outcome in outcomes.items():
        if isinstance(outcome, Link):
            others = tuple(other for other in holders[outcome.yelp_id] if other != member)
            outcomes[member] = replace(
                outcome, shared_with=others, by_admin=by_admin, private_links=bool(holders[None])
            )
    return outcomes


async def _save_link(
    writing: Session, server: int, member: int, link: Link, cuisines: dict[str, float], by_admin: bool
) -> Link | UserError:
    profile = await load_profile(writing, server, member)
    if by_admin and profile.yelp_id and not profile.linked_by_admin:
        return UserError("That member has linked themselves. They can change it with `/me link`.")
    if by_admin and await has_opted_out(writing, server, member):
        return UserError("That member has opted out of admin links. They can use `/me link`.")
    profile.yelp_id, profile.linked_by_admin, profile.cuisines_elsewhere = link.yelp_id, by_admin, cuisines
    await save_profile(writing, server, member, profile)
    return link


async def look_again(context: Context) -> None:
    """A link may have been made before the area with that person's reviews was imported."""
    waiting = await links_without_tastes(context.db)
    areas = await _areas_that_know(context, {yelp_id for _, _, yelp_id in waiting}) if waiting else []
    for server, member, yelp_id in waiting if areas else ():
        _, cuisines = await context.compute(partial(_look_up, areas, None, yelp_id))
        if cuisines:
            async with context.db.transaction() as writing:
                if (profile := await load_profile(writing, server, member)).yelp_id == yelp_id:
                    profile.cuisines_elsewhere = cuisines
                    await save_profile(writing, server, member, profile)


async def unlink(context: Context, server: int, member: int, by_admin: bool) -> None:
    async with context.db.transaction() as writing:
        profile = await load_profile(writing, server, member)
        if profile.yelp_id is None:
            raise UserError("There is no Yelp link to remove.")
        profile.yelp_id, profile.linked_by_admin, profile.cuisines_elsewhere = None, False, {}
        await save_profile(writing, server, member, profile)
        if not by_admin:
            await opt_out(writing, server, member, context.now())


async def list_links(context: Context, server: int) -> dict[int, str | None]:
    """An ID that a member linked themselves is theirs to share, so admins see only that there is one."""
    profiles = await load_profiles(context.db, server)
    return {member: one.yelp_id if one.linked_by_admin else None for member, one in profiles.items() if one.yelp_id}


async def _areas_that_know(context: Context, yelp_ids: Collection[str]) -> list[Area]:
    """Only these are loaded, since an operator may have imported every metro."""
    folder = context.settings.folder

    def names() -> list[str]:
        trained = [one.name for one in all_statuses(folder) if one.reviews and one.trained]
        return [name for name in trained if knows_any(folder.model(name), yelp_ids)]

    return [await context.areas.get(name, context.now()) for name in await asyncio.to_thread(names)]


def _look_up(areas: list[Area], own: str | None, yelp_id: str) -> tuple[Link, dict[str, float]]:
    counts = {area: len(area.taste.history(yelp_id)) for area in areas}
    here = sum(count for area, count in counts.items() if area.facts.name == own)
    richest = max(counts, key=counts.__getitem__, default=None)
    cuisines = richest.taste.cuisine_tastes(yelp_id) if richest and counts[richest] else {}
    return Link(yelp_id, here, sum(counts.values()) - here), cuisines
