"""Putting a recommendation on a dinner."""

from collections.abc import Sequence

from bot.services.context import Context
from bot.services.dinners.recommendations import recommend_for_members
from bot.services.servers import ServerContext
from core.ranking.picks import Pick
from core.ranking.recommend import FIRST_PICKS, Selection
from storage.state.dinners import Dinner

MOST_PICKS = 6


async def refresh_picks(
    context: Context, server: ServerContext, dinner: Dinner, count: int = 0, kept: Sequence[Pick] = ()
) -> None:
    """Rank afresh and put `count` picks on the dinner, `kept` first. A vote for a pick that goes is dropped."""
    seats, count = dinner.party.seats, count or max(len(dinner.picks), FIRST_PICKS)
    selection = Selection(count, [pick.place_id for pick in kept], dinner.passed_over, dinner.vetoed)
    members = [seat.member for seat in seats]
    found = await recommend_for_members(context, server, dinner.wishes, members, dinner.party.guests, selection)
    dinner.picks, dinner.impasse, dinner.strangers = found.picks, found.no_results, found.strangers
    dinner.source, dinner.miles = server.area.facts.source, server.settings.miles
    dinner.zone_is_guessed = server.zone_is_guessed
    dinner.offered += [pick.place_id for pick in dinner.picks if pick.place_id not in dinner.offered]
    for seat in seats:
        seat.happiness = found.happiness[seat.member]
        seat.vote = seat.vote if seat.vote in seat.happiness else None
