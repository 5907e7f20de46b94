"""Picks for some members of a server."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.services.context import Context
from bot.services.dinners.opinions import load_opinions, load_visits, notes_for_cravings
from bot.services.members.diners import load_diners
from bot.services.servers import ServerContext
from core.menus.menu import Note
from core.ranking.diner import Diner
from core.ranking.no_results import NoResults
from core.ranking.picks import Pick
from core.ranking.recommend import Selection, recommend
from core.requests.request import DinnerRequest
from storage.state.members import load_notes


@dataclass(frozen=True)
class ServerPicks:
    """A recommendation as a server's channel may see it, with each member's private happiness beside it."""

    picks: list[Pick]
    happiness: dict[int, dict[str, float]]
    """By member, then by place ID."""
    no_results: NoResults | None
    strangers: int
    """How many of the members have neither used /taste nor named a favourite."""
    unknown: list[str]


async def recommend_for_members(
    context: Context,
    server: ServerContext,
    channel: int,
    request: DinnerRequest,
    members: Sequence[int],
    guests: int,
    selection: Selection,
) -> ServerPicks:
    area, now = server.area, server.now.replace(tzinfo=None)
    async with context.rankings:
        known = await load_diners(context, server, members, request.at.replace(tzinfo=server.now.tzinfo))
        diners = known + [Diner(area.taste.crowd)] * guests
        opinions, visits = await load_opinions(context, server), await load_visits(context, server, channel)
        verdicts = await notes_for_cravings(context, server) if request.craving else []
        found = await context.compute(
            lambda: recommend(
                area, request, diners, selection, opinions=opinions, visits=visits, notes=verdicts, now=now, public=True
            )
        )
        notes = await notes_by_row(context, server, list(found.happiness))
        picks = await context.compute(lambda: found.picks(notes))
    happiness = {
        member: {place: each[number] for place, each in found.happiness.items()}
        for number, member in enumerate(members)
    }
    strangers = sum(not (diner.has_used_taste or diner.has_favourites) for diner in known)
    return ServerPicks(picks, happiness, found.no_results, strangers, found.unknown)


async def notes_by_row(context: Context, server: ServerContext, place_ids: Sequence[str]) -> dict[int, list[Note]]:
    """The members' notes on these places, which must be in the area."""
    ratings = await load_notes(context.db, server.id, place_ids)
    return {server.area.rows[place]: [one.as_note for one in ratings if one.place == place] for place in place_ids}
