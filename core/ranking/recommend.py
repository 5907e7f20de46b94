"""The main use case: the places to offer some diners for one request."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from core.area import Area
from core.menus.menu import Note, NotesByRow
from core.ranking.context import RankingContext, StarTotal
from core.ranking.diner import Diner, PublicView
from core.ranking.limits import Limit, left_by, public_limits, ruled_out
from core.ranking.no_results import NoResults, explain_no_results, widened
from core.ranking.picks import Pick, describe_pick
from core.ranking.rank import Ranking, rank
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


@dataclass(frozen=True)
class Recommendation:
    """The chosen places, best first, or the reason why there are none."""

    request: DinnerRequest
    happiness: dict[str, list[float]]
    """For each chosen place's ID, each diner's happiness there."""
    no_results: NoResults | None
    _rankings: Mapping[int, Ranking]
    _view: PublicView
    _beyond_request: Collection[int]

    def picks(self, notes: Mapping[int, Sequence[Note]] = {}) -> list[Pick]:
        """The places with their reasons and dishes. It is a step apart so that only their notes need be loaded."""
        return [
            describe_pick(ranking, row, self._view, notes.get(row, ()), row in self._beyond_request)
            for row, ranking in self._rankings.items()
        ]


def recommend(
    area: Area,
    request: DinnerRequest,
    diners: Sequence[Diner],
    selection: Selection,
    *,
    stars: Mapping[int, StarTotal] = {},
    notes: NotesByRow = (),
    now: datetime | None = None,
    public: bool = False,
) -> Recommendation:
    """A `public` result is for readers who may not know the diners' data: see `core.ranking.diner`.

    `now` is on the area's wall clock. A dead end suggests no time before it.
    """
    context = RankingContext.for_meal(area, request, notes, stars)
    kept, passed_over, vetoed = map(area.rows_of, (selection.kept, selection.passed_over, selection.vetoed))
    chosen: dict[int, Ranking] = {}
    for wider in widened(context) if public else [request]:
        ranking = rank(context.for_request(wider), diners, vetoed)
        count, so_far = FIRST_PICKS if chosen else selection.count, list(dict.fromkeys([*chosen, *kept]))
        if selection.varied:
            rows = ranking.shortlist(count, so_far, passed_over) or ranking.shortlist(count)
        else:
            rows = ranking.best(count, passed_over)
        chosen |= {row: ranking for row in rows if row not in chosen}
        if len(chosen) >= FIRST_PICKS:
            break

    limits = public_limits(context) if public else ruled_out(context, diners, vetoed)
    fitting = left_by(limits.values())
    no_results = None if chosen else NoResults((Limit.PERSONAL,))
    if not fitting.any():
        no_results = explain_no_results(context, limits, now or request.at)
    return Recommendation(
        request,
        {area.places[row].id: ranking.happiness_at(row).tolist() for row, ranking in chosen.items()},
        no_results,
        chosen,
        PublicView.of(diners) if public else PublicView.unrestricted(diners),
        [row for row in chosen if not fitting[row]],
    )
