"""A dinner's picks: for its card, and under one diner's "For me"."""

import asyncio
import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.members.diners import evidence_of, load_diners
from bot.services.servers import Snapshot, open_server, with_places
from core.dinner.change import Rerank
from core.dinner.model import CardContext, Dinner, Shortlist
from core.dinner.rules import check_participant
from core.errors import UserError
from core.places.diets import Need
from core.places.landmarks import spot_key
from core.places.place import MET, Place
from core.ranking.context import RankingContext
from core.ranking.diner import Diner, PublicView
from core.ranking.fairness import BREAK_DAYS
from core.ranking.history import CARDS_REMEMBERED, History, PastCard, Turn, whose_turn
from core.ranking.limits import Limit, broken_at, personal_limits
from core.ranking.orders import TableOrder
from core.ranking.picks import order_at
from core.ranking.reasons import Reason, own_reasons, public_reasons
from core.ranking.recommend import FIRST_PICKS, Selection, recommend
from core.ranking.signals import taste
from core.requests.request import Topic
from storage.state.dinners import last_visits
from storage.state.histories import load_past_cards
from storage.state.members import load_profile


async def ranking_context(context: Context, server: Snapshot, dinner: Dinner) -> RankingContext:
    """Gather what the server knows for this meal. Only the channel's own outings count, as others may be private."""
    request, rows, zone = dinner.request, server.area.rows, server.now.tzinfo
    spot = request.wish(Topic.SPOT)
    if spot and (named := server.stored.spots.get(spot_key(spot.value))):
        request = request.with_wishes(replace(spot, point=named.point))  # The server may have moved it.
    visits = await last_visits(context.db, server.id, dinner.channel, server.now)
    days = {rows[place]: datetime.fromtimestamp(at, zone).date() for place, at in visits if place in rows}
    notes = await context.compute(lambda: server.verdicts) if request.craving else ()
    return RankingContext(server.area, request, server.settings.centre, server.opinions, days, notes)


async def shortlist_for(context: Context, dinner: Dinner, rerank: Rerank) -> Shortlist:
    async with context.rankings:  # The snapshot is opened after the wait, in which a member may have been forgotten.
        server = await open_server(context, dinner.server, dinner.request.town)
        return await _shortlist(context, with_places(server) if rerank.optional else server, dinner, rerank)


async def _shortlist(context: Context, server: Snapshot, dinner: Dinner, rerank: Rerank) -> Shortlist:
    # Once there is a place, its order is for those who are in.
    party = dinner.party.coming if dinner.winner and dinner.head_count else dinner.party.expected
    area, members = server.area, party.members
    card = CardContext(area.facts.source, server.settings.miles, server.zone_is_guessed, has_places=bool(area.places))
    if not area.places:
        return Shortlist([], {}, card)
    meal, diners, cards = await asyncio.gather(
        ranking_context(context, server, dinner),
        load_diners(context, server, members, dinner.meal_at),
        load_past_cards(context.db, dinner, CARDS_REMEMBERED),
    )
    guests, now = [Diner(area.taste.crowd)] * party.guests, server.now.replace(tzinfo=None)

    def shortlist() -> Shortlist:
        turn = None if dinner.request.is_meetup else whose_turn(cards, members)
        history = _history(server, cards, turn, members, is_regular=bool(dinner.weekly))
        selection = _selection(dinner, rerank, meal, diners)
        found = recommend(dataclasses.replace(meal, history=history), diners + guests, selection, now, public=True)
        happiness = {
            member: {area.places[row].id: float(own[row]) for row in found.rows}
            for member, own in zip(members, found.ranking.happiness, strict=False)
        }
        newcomers = sum(not (own or one.has_used_taste) for own, one in zip(history.favourites, diners, strict=True))
        facts = replace(card, newcomers=newcomers, turn=turn, no_results=found.no_results, unknown=found.unknown)
        return Shortlist(found.picks(server.notes_at), happiness, facts)

    return await context.compute(shortlist)


def _history(
    server: Snapshot, cards: Sequence[PastCard], turn: Turn | None, members: Sequence[int], is_regular: bool
) -> History:
    rows_of = server.area.rows_of
    return History(
        shown=[rows_of(card.shown) for card in cards],
        passed_over=[rows_of(place for place in card.shown if place != card.went_to) for card in cards],
        turn=rows_of([*turn.lost, *(save.place for save in server.saves[turn.member])]) if turn else [],
        favourites=[rows_of(server.favourites_of(one)) for one in members],
        is_regular=is_regular,
    )


def _selection(dinner: Dinner, rerank: Rerank, meal: RankingContext, diners: Sequence[Diner]) -> Selection:
    if dinner.winner:
        return Selection(0, varied=False, suggested=[*(pick.place_id for pick in dinner.picks), rerank.adding])
    is_own_ballot = dinner.request.wish(Topic.ONLY_NAMED) and dinner.suggestions and not dinner.ranked_picks
    # A pick with no votes is ranked afresh if a diner has since gone there, or is about to.
    visits = (visit for diner in diners for visit in diner.days_since_visit.items())
    visited = {meal.area.places[row].id for row, days in visits if abs(days) * meal.break_speed < BREAK_DAYS[0]}
    return Selection(
        rerank.count or (0 if is_own_ballot else max(len(dinner.ranked_picks), FIRST_PICKS)),
        [pick.place_id for pick in rerank.keep if dinner.votes_for(pick) or pick.place_id not in visited],
        [one.place_id for one in dinner.candidates if one.passed_over],
        dinner.vetoed,
        suggested=dinner.suggestions,
    )


@dataclass(frozen=True)
class Explanation:
    """What one pick holds for one diner."""

    place: Place
    happiness: float | None
    """None in an area without reviews, where a score would mean little."""
    expected_stars: float | None
    reasons: list[Reason]
    order: TableOrder
    unconfirmed: list[Need]
    objections: Sequence[Limit]
    """The diner's own limits that rule out a suggested place."""


async def explain(context: Context, dinner: Dinner, member: int) -> list[Explanation]:
    """Return what each pick, or the winner, holds for one diner. Only they may see it."""
    check_participant(dinner, member)
    server = await open_server(context, dinner.server, dinner.request.town)
    area, meal = server.area, await ranking_context(context, server, dinner)
    [diner] = (one.at_meal(dinner.request) for one in await load_diners(context, server, [member], dinner.meal_at))
    profile = await load_profile(context.db, server.id, member)
    rows = area.rows_of(pick.place_id for pick in ([dinner.winner] if dinner.winner else dinner.picks))
    if not rows:
        raise UserError("That is no longer on this server's list of places.")

    def explanations() -> list[Explanation]:
        evidence = evidence_of(area, profile, server.ratings[member], server.saves[member])
        [happiness], objections = taste(meal, [diner]), personal_limits(area.table, [diner])
        view = PublicView.unrestricted([diner])
        return [
            Explanation(
                area.places[row],
                float(happiness[row]) if area.facts.reviews and area.model_row(row) is not None else None,
                area.taste.expected_stars(evidence, row),
                list(own_reasons(area, diner, row)) or list(public_reasons(meal, row)),
                order_at(meal, row, view, server.notes_at(row)),
                [need for need in diner.preferences.needs if diner.support_at(area.places[row], row, need) not in MET],
                broken_at(objections, row),
            )
            for row in rows
        ]

    return await context.compute(explanations)
