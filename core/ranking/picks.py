"""A ranked place, with everything that is said about it to the group."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import numpy as np

from core.menus.menu import Note
from core.places.hours import OPEN, closes_at, hours_on
from core.places.place import Place
from core.ranking.diner import PublicView
from core.ranking.needs import doubts
from core.ranking.orders import SuggestedDish, TableOrder, table_order
from core.ranking.rank import Ranking
from core.ranking.weights import REASONS


class Pick(msgspec.Struct):
    """A place on the card. Only its two figures depend on anything private."""

    place: Place
    """As it stood when picked, without its attributes."""
    least: float
    average: float
    """Both without the credit for past compromises, which buys a say and not happiness."""
    km: float | None
    open: bool | None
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
    """It is here because too few places fit what was asked."""

    @property
    def place_id(self) -> str:
        return self.place.id

    @property
    def table_order(self) -> TableOrder:
        return TableOrder(self.order, self.suits_everyone, self.unfed)


def describe_pick(ranking: Ranking, row: int, view: PublicView, notes: Sequence[Note], beyond_request: bool) -> Pick:
    context = ranking.context
    area, request, place = context.area, context.request, context.area.places[row]
    happiness = ranking.happiness_at(row)
    is_open = bool(context.opening[row] == OPEN)
    order = table_order(area, row, view, notes, request.craving)
    return Pick(
        place=msgspec.structs.replace(place, attributes={}),
        least=float(happiness.min()),
        average=float(happiness.mean()),
        km=None if np.isnan(context.km[row]) else float(context.km[row]),
        open=is_open or None,
        closes=closes_at(place, request.at) if is_open else None,
        hours=hours_on(place, request.at.date()),
        order=order.dishes,
        reasons=ranking.public_reasons(row)[: REASONS.most_reasons] or ["among the best fits for this table"],
        doubtful=any(doubts(place, diner.preferences.needs) for diner in view.diners),
        shows_figures=view.shows_figures,
        suits_everyone=order.suits_everyone,
        unfed=order.unfed,
        beyond_request=beyond_request,
    )
