"""The main use case: the places to offer some diners for one request."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from core.area import Area
from core.menus.menu import Note, NotesByRow
from core.ranking.context import RankingContext
from core.ranking.diner import Diner, PublicView
from core.ranking.limits import Limit, left_by, public_limits, ruled_out
from core.ranking.no_results import NEGOTIABLE, NoResults, explain_no_results, widened
from core.ranking.opinions import NO_OPINIONS, Opinions
from core.ranking.picks import Pick, describe_pick
from core.ranking.rank import Ranking, rank
from core.ranking.wishes import meal_diner, unknown_wishes, with_meal_needs
from core.requests.request import DinnerRequest

FIRST_PICKS = 3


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
    holds_one_back: bool = False
    """Of two or three places that fit, one is left for later, so that a veto on one cannot be told from the picks."""
    suggested: Sequence[str] = ()
    """These follow the `count` picks, whatever the limits say."""


@dataclass(frozen=True)
class Recommendation:
    """The chosen places, best first, or the reason why there are none."""

    request: DinnerRequest
    happiness: dict[str, list[float]]
    """For each chosen place's ID, each diner's happiness there."""
    no_results: NoResults | None
    unknown: list[str]
    """The wishes that no fitting place is known to meet."""
    _rankings: Mapping[int, Ranking]
    _view: PublicView
    _beyond_request: Collection[int]
    _suggested: Collection[int]

    def picks(self, notes: Mapping[int, Sequence[Note]] = {}) -> list[Pick]:
        """The places with their reasons and dishes. It is a step apart so that only their notes need be loaded."""
        return [
            describe_pick(
                ranking, row, self._view, notes.get(row, ()), row in self._beyond_request, row in self._suggested
            )
            for row, ranking in self._rankings.items()
        ]


def recommend(
    area: Area,
    request: DinnerRequest,
    diners: Sequence[Diner],
    selection: Selection,
    *,
    opinions: Opinions = NO_OPINIONS,
    visits: Mapping[int, date] = {},
    notes: NotesByRow = (),
    now: datetime | None = None,
    public: bool = False,
) -> Recommendation:
    """A `public` result is for readers who may not know the diners' data: see `core.ranking.diner`.

    `now` is on the area's wall clock. A dead end suggests no time before it.
    """
    context = RankingContext.for_meal(area, request, notes, opinions, visits)
    if has_needs := request.needs or request.avoids:
        diners = [with_meal_needs(diner, request) for diner in diners]
    view = PublicView.of(diners) if public else PublicView.unrestricted(diners)
    if has_needs and not view.diners:
        view = replace(view, diners=[meal_diner(request)])
    vetoed, suggested = area.rows_of(selection.vetoed), area.rows_of(selection.suggested)
    attempts = widened(context) if public else [request]
    chosen = _choose(context, attempts, diners, selection, [*vetoed, *suggested])

    limits = public_limits(context) if public else ruled_out(context, diners, vetoed)
    fitting = left_by(limits.values())
    no_results = None if chosen else NoResults((Limit.PERSONAL,))
    if not fitting.any():
        no_results = explain_no_results(context, limits, now or request.at)
    if suggested:
        chosen |= dict.fromkeys(suggested, rank(context, diners, also_scored=suggested))
    asked_for = left_by(mask for limit, mask in limits.items() if limit not in (Limit.HOURS, Limit.CLOSED))
    return Recommendation(
        request,
        {area.places[row].id: ranking.happiness_at(row).tolist() for row, ranking in chosen.items()},
        no_results,
        _unknown(context.for_request(attempts[0])) if fitting.any() else [],
        chosen,
        view,
        [row for row in chosen if not asked_for[row]],
        suggested,
    )


def _choose(
    context: RankingContext,
    attempts: Sequence[DinnerRequest],
    diners: Sequence[Diner],
    selection: Selection,
    excluded: Sequence[int],
) -> dict[int, Ranking]:
    """The rows to offer, each with the ranking that gave it. Wider requests are tried until there are enough."""
    kept, passed_over = map(context.area.rows_of, (selection.kept, selection.passed_over))
    chosen: dict[int, Ranking] = {}
    held_back: list[int] = []
    for wider in attempts:
        ranking = rank(context.for_request(wider), diners, [*excluded, *held_back])
        count, so_far = FIRST_PICKS if chosen else selection.count, list(dict.fromkeys([*chosen, *kept]))
        if selection.varied:
            rows = ranking.shortlist(count, so_far, passed_over) or ranking.shortlist(count)
        else:
            rows = ranking.best(count, passed_over)
        if selection.holds_one_back and not chosen and _is_every_fit(ranking.context, rows):
            held_back = [row for row in rows if row not in kept][-1:]
        chosen |= {row: ranking for row in rows if row not in chosen and row not in held_back}
        if len(chosen) >= FIRST_PICKS:
            break
    return chosen


def _unknown(context: RankingContext) -> list[str]:
    return unknown_wishes(context, left_by(public_limits(context).values()))


def _is_every_fit(context: RankingContext, rows: Sequence[int]) -> bool:
    """Whether these are all of the two or three places that fit the request, and there are others to offer instead."""
    limits = public_limits(context)
    is_open = left_by(mask for limit, mask in limits.items() if limit not in NEGOTIABLE or limit is Limit.HOURS)
    return 1 < len(rows) == left_by(limits.values()).sum() <= FIRST_PICKS < is_open.sum()
