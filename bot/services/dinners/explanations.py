"""The private answer to "For me"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.services.context import Context
from bot.services.dinners.recommendations import notes_by_row
from bot.services.members.diners import evidence_of, load_diners
from bot.services.servers import open_server
from core.dinner.model import Dinner
from core.errors import UserError
from core.places.diets import Need
from core.ranking.context import RankingContext
from core.ranking.diner import PublicView
from core.ranking.limits import Limit
from core.ranking.needs import doubts
from core.ranking.orders import TableOrder, table_order
from core.ranking.picks import Pick, objections
from core.ranking.rank import Ranking, rank
from core.ranking.wishes import with_meal_needs
from core.requests.request import DinnerRequest
from storage.state.members import load_profile, load_ratings
from storage.state.saves import load_saves


@dataclass(frozen=True)
class Explanation:
    """What one pick holds for one diner."""

    pick: Pick
    happiness: float | None
    """None where nothing is known of either the place or the diner's taste, or they joined after the decision."""
    expected_stars: float | None
    reasons: list[str]
    order: TableOrder
    doubts: list[Need]
    objections: Sequence[Limit] = ()
    """The diner's own limits that rule out a suggested place."""
    can_veto: bool = False


async def explain(context: Context, dinner: Dinner, member: int) -> list[Explanation]:
    """What each pick, or the winner, holds for one diner. Only they may see it."""
    participant = dinner.participant(member)
    if participant is None:
        raise UserError("That is for the diners. `/menu` says what to order anywhere.")
    server = await open_server(context, dinner.server)
    area, [diner] = server.area, await load_diners(context, server, [member], dinner.meal_at)
    profile = await load_profile(context.db, server.id, member)
    ratings = await load_ratings(context.db, server.id, [member])
    picks = [pick for pick in ([dinner.winner] if dinner.winner else dinner.picks) if pick.place_id in area.rows]
    if not picks:
        raise UserError("That is no longer on this server's list of places.")
    evidence = evidence_of(area, profile, ratings, await load_saves(context.db, server.id, [member]))
    notes = await notes_by_row(context, server, [pick.place_id for pick in picks])
    has_taste = diner.stars or not np.allclose(diner.hyperplane, area.taste.crowd, atol=1e-4)

    def explanation(pick: Pick, ranking: Ranking) -> Explanation:
        row = area.rows[pick.place_id]
        place, model_row, request = area.as_published(row), area.model_row(row), dinner.request
        stars = None if model_row is None else area.taste.expected_stars(evidence, row)
        reasons = ranking.private_reasons(row, diner=0) or pick.reasons
        view = PublicView.unrestricted([with_meal_needs(diner, request)])
        order = table_order(area, row, view, notes[row], request.craving, request.budget, request.unwanted_dishes)
        happiness = participant.happiness.get(place.id) if pick.reviewed or has_taste else None
        unconfirmed = doubts(diner.as_found(place, row), diner.preferences.needs)
        against = objections(ranking.context, [diner], row)
        return Explanation(pick, happiness, stars, reasons, order, unconfirmed, against, can_veto=not dinner.winner)

    def explanations() -> list[Explanation]:
        rows = area.rows_of(pick.place_id for pick in picks)
        # The request's limits change none of a diner's own reasons.
        ranking = rank(RankingContext.for_meal(area, DinnerRequest(dinner.request.at)), [diner], also_scored=rows)
        return [explanation(pick, ranking) for pick in picks]

    return await context.compute(explanations)
