"""The main use case: the places to offer some diners for one request."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
import numpy as np

from core.arrays import Mask
from core.menus.menu import Note
from core.places.diets import Need
from core.ranking.context import RankingContext
from core.ranking.diner import Diner, PublicView
from core.ranking.limits import Limit, Limits, broken_at, left_by, personal_limits, request_limits
from core.ranking.no_results import NoResults, explain_no_results
from core.ranking.picks import Pick, is_open, order_at
from core.ranking.rank import Ranking
from core.ranking.reasons import public_reasons
from core.requests.request import Topic, Wish

FIRST_PICKS = 3
_NEAR_MISS_KM = 3.0
_GIVEN_UP = (Limit.FOOD, Limit.DISTANCE, Limit.PRICE, Limit.OCCASION)
"""When few places fit, these limits are given up in turn."""


@dataclass(frozen=True)
class Selection:
    """How many picks are wanted, and what the group has already said of some places, by their IDs."""

    count: int = FIRST_PICKS
    kept: Sequence[str] = ()
    """These come first, for as long as the limits allow them."""
    passed_over: Collection[str] = ()
    """These are offered only if nothing else is left."""
    vetoed: Collection[str] = ()
    varied: bool = True
    """Otherwise the picks are in pure max-min order."""
    suggested: Sequence[str] = ()
    """These follow the `count` picks, whatever the limits say."""


@dataclass(frozen=True)
class Recommendation:
    """The chosen places, best first, or the reason why there are none."""

    ranking: Ranking
    rows: list[int]
    limits: Limits
    """The request's own."""
    accepted: Mask
    """The places that no diner's own limits rule out."""
    view: PublicView
    no_results: NoResults | None

    def picks(self, notes_at: Callable[[int], Sequence[Note]] = lambda _: ()) -> list[Pick]:
        """Describe the places, given members' notes on each row."""
        return [self._describe(row, notes_at(row)) for row in self.rows]

    def _describe(self, row: int, notes: Sequence[Note]) -> Pick:
        context, beyond = self.ranking.context, broken_at(self.limits, row)
        area, place, order = context.area, context.area.places[row], order_at(context, row, self.view, notes)
        if (order.cost_a_head or 0) > (context.request.budget or np.inf):
            beyond.append(Limit.PRICE)
        return Pick(
            place=msgspec.structs.replace(place, attributes={}),
            km=None if np.isnan(context.km[row]) else float(context.km[row]),
            open=is_open(context, row),
            order=order,
            reasons=list(public_reasons(context, row)),
            needs=[need for need in Need if any(need in one.preferences.needs for one in self.view.diners)],
            beyond=beyond,
            ruled_out=not self.accepted[row],
            is_for_turn=row in context.history.turn,
            reviewed=bool(area.facts.reviews and area.model_row(row) is not None) or place.stars is not None,
        )

    @property
    def unknown(self) -> list[Wish]:
        """The wishes that none of the places that fit is known to meet."""
        context, fitting = self.ranking.context, left_by(self.limits)

        def is_known(wish: Wish) -> Any:
            match wish.topic:
                case Topic.OCCASION if wish.wanted and wish.value not in ("indoor", "nearby"):
                    return context.occasion_answers[wish.value][fitting] > 0
                case Topic.KIND if wish.wanted:
                    return wish in context.foods
                case Topic.NEED:
                    return ~context.table.meets(Need(wish.value), None)[fitting]
                case Topic.PRICE | Topic.BUDGET:
                    return context.table.is_priced[fitting]
                case Topic.DISTANCE | Topic.WALK:
                    return ~np.isnan(context.km[fitting])
            return True

        return [wish for wish in context.request.wishes if fitting.any() and not np.any(is_known(wish))]


def recommend(
    context: RankingContext,
    diners: Sequence[Diner],
    selection: Selection,
    now: datetime | None = None,
    public: bool = False,
) -> Recommendation:
    """Rank the places and choose the picks.

    A `public` result is for readers who may not know the diners' data: see `core.ranking.diner`. `now` is on the area's
    wall clock, and a dead end suggests no time before it.
    """
    area, request = context.area, context.request
    view = (PublicView.of(diners) if public else PublicView.unrestricted(diners)).at_meal(request)
    ranking = Ranking.of(context, [diner.at_meal(request) for diner in diners])
    limits, personal = request_limits(context, view.diners), personal_limits(context.table, ranking.diners)
    suggested, eligible = area.rows_of(selection.suggested), left_by(personal)
    eligible[[*area.rows_of(selection.vetoed), *suggested]] = False
    rows, no_results = [], None
    if selection.count:
        rows = _choose(ranking, (fitting & eligible for fitting in _ever_wider(context, limits, public)), selection)
        if not rows:
            no_results = explain_no_results(context, limits if public else limits | personal, now or request.at)
    return Recommendation(ranking, [*rows, *dict.fromkeys(suggested)], limits, left_by(personal), view, no_results)


def _ever_wider(context: RankingContext, limits: Limits, public: bool) -> Iterator[Mask]:
    """Yield the places that fit the request, then those a little too far away, and then those that fit ever less of it.

    If only one place fitted, its absence would show that a diner had ruled it out. If none does, that is public anyway.
    """
    yield (fitting := left_by(limits))
    if public and fitting.any():
        near = limits | {Limit.DISTANCE: context.km > (context.request.within_km or np.inf) + _NEAR_MISS_KM}
        yield from (left_by(near, but=_GIVEN_UP[:count]) for count in range(len(_GIVEN_UP) + 1))


def _choose(ranking: Ranking, choices: Iterable[Mask], selection: Selection) -> list[int]:
    """Choose from the first of the masks, and from each later one until there are enough picks."""
    kept, passed_over = map(ranking.context.area.rows_of, (selection.kept, selection.passed_over))
    chosen: list[int] = []
    for allowed in choices:
        fresh = allowed.copy()
        fresh[passed_over] = False
        if not selection.varied:
            return ranking.best(fresh, selection.count)
        count = FIRST_PICKS if chosen else selection.count
        so_far = list(dict.fromkeys([*chosen, *(row for row in kept if allowed[row])]))
        chosen = ranking.shortlist(fresh, count, so_far) or ranking.shortlist(allowed, count)
        if len(chosen) >= FIRST_PICKS:
            break
    return chosen
