"""A ranked place, with everything that is said about it to the group."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import numpy as np

from core.menus.menu import Note
from core.menus.published import PriceRange
from core.places.hours import CLOSED, OPEN, closes_at, hours_on
from core.places.place import Place
from core.ranking.context import RankingContext
from core.ranking.diner import Diner, PublicView
from core.ranking.limits import Limit, ruled_out
from core.ranking.needs import doubts
from core.ranking.orders import SuggestedDish, TableOrder, table_order
from core.ranking.rank import Ranking


class Pick(msgspec.Struct):
    """A place on the card. Only its two figures and `ruled_out` depend on anything private."""

    place: Place
    """As it stood when picked, without its attributes."""
    least: float
    average: float
    """Both without anyone's journey, or the credit for past compromises."""
    km: float | None
    open: bool | None
    """None if that is unknown. Only a place that a member suggested can be shut."""
    closes: datetime | None
    hours: str
    order: list[SuggestedDish]
    reasons: list[str]
    doubtful: bool
    """The place is not known to meet, in full, some need that was shared."""
    shows_figures: bool = False
    suits_everyone: bool = False
    unfed: list[str] = []
    """With `order` and `suits_everyone`, as in `TableOrder`."""
    beyond_request: bool = False
    """It does not fit what was asked: a member suggested it, or too few places do."""
    ruled_out: bool = False
    """A diner's own limits exclude it, and it is here only as a suggestion. This is never shown."""
    reviewed: bool = True
    """The area's source says how good it is. Without that, its figures tell little."""
    mains: PriceRange | None = None
    """With `cost_a_head`, from the restaurant's own menu."""
    cost_a_head: float | None = None

    @property
    def place_id(self) -> str:
        return self.place.id

    @property
    def table_order(self) -> TableOrder:
        return TableOrder(self.order, self.suits_everyone, self.unfed, self.cost_a_head)


def objections(context: RankingContext, diners: Sequence[Diner], row: int) -> list[Limit]:
    """Those of the diners' own limits that rule the place out."""
    out = ruled_out(context, diners)
    return [limit for limit in (Limit.VETOES, Limit.NEEDS, Limit.BUDGET) if limit in out and out[limit][row]]


def describe_pick(
    ranking: Ranking, row: int, view: PublicView, notes: Sequence[Note], beyond_request: bool, is_suggested: bool
) -> Pick:
    context = ranking.context
    area, request, place = context.area, context.request, context.area.as_published(row)
    happiness = ranking.figures_at(row)
    is_shut = context.opening[row] == CLOSED or context.table.closed[row]
    is_open = bool(context.opening[row] == OPEN and not is_shut)
    order = table_order(area, row, view, notes, request.craving, request.budget, request.unwanted_dishes)
    return Pick(
        place=msgspec.structs.replace(place, attributes={}),
        least=float(happiness.min()),
        average=float(happiness.mean()),
        km=None if np.isnan(context.km[row]) else float(context.km[row]),
        open=False if is_shut else is_open or None,
        closes=closes_at(place, request.at) if is_open else None,
        hours=hours_on(place, request.at.date()),
        order=order.dishes,
        reasons=ranking.public_reasons(row),
        doubtful=any(doubts(place, diner.preferences.needs) for diner in view.diners),
        # Anyone could suggest a place in order to read a diner's opinion of it from the figures.
        shows_figures=view.shows_figures and not is_suggested,
        suits_everyone=order.suits_everyone,
        unfed=order.unfed,
        beyond_request=beyond_request,
        ruled_out=is_suggested and bool(objections(context, ranking.diners, row)),
        reviewed=bool(area.facts.reviews and area.model_row(row) is not None) or place.stars is not None,
        mains=menu.price_range if (menu := area.published.summary(row)) else None,
        cost_a_head=order.cost_a_head,
    )
