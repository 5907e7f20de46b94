"""A ranked place, with everything that is said about it to the group."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import numpy as np

from core.area import Area
from core.menus.model import Note
from core.places.diets import Need, Support
from core.places.hours import OPEN, closes_at, hours_on
from core.places.place import Kind, Place
from core.ranking.orders import SuggestedDish, TableOrder, table_order
from core.ranking.privacy import MIN_GROUP, PublicView
from core.ranking.rank import Ranking

MOST_REASONS = 2
SHORT_WALK_KM = 0.8
_PRAISE = {"food": "its food", "service": "its service", "price": "its value", "ambience": "its atmosphere"}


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
    area, wishes, place = context.area, context.wishes, context.area.places[row]
    happiness = ranking.happiness_at(row)
    is_open = bool(context.opening[row] == OPEN)
    order = table_order(area, row, view, notes, wishes.craving)
    return Pick(
        place=msgspec.structs.replace(place, attributes={}),
        least=float(happiness.min()),
        average=float(happiness.mean()),
        km=None if np.isnan(context.km[row]) else float(context.km[row]),
        open=is_open or None,
        closes=closes_at(place, wishes.at) if is_open else None,
        hours=hours_on(place, wishes.at.date()),
        order=order.dishes,
        reasons=_reasons(area, ranking, row),
        doubtful=any(doubts(place, diner.preferences.needs) for diner in view.diners),
        shows_figures=view.shows_figures,
        suits_everyone=order.suits_everyone,
        unfed=order.unfed,
        beyond_request=beyond_request,
    )


def doubts(place: Place, needs: Sequence[Need]) -> list[Need]:
    return [need for need in needs if place.support(need) not in (Support.ONLY, Support.YES)]


def _reasons(area: Area, ranking: Ranking, row: int) -> list[str]:
    place, reasons = area.places[row], []
    if ranking.context.craving is not None and ranking.context.craving[row] > 0.6:
        reasons.append(f"does {ranking.context.wishes.craving} well")
    total, raters = ranking.server_stars.get(row, (0.0, 0))
    if raters >= MIN_GROUP and total >= 4 * raters:
        reasons.append("a favourite in this server")
    reasons += area.taste.crowd_reasons(area.features(row))[:1]
    if (model_row := area.model_row(row)) is not None:
        scores = np.nan_to_num(area.menus.aspects[model_row]) - area.high_aspects
        if scores.max() > 0:
            reasons.append(f"praised for {list(_PRAISE.values())[int(scores.argmax())]}")
    if ranking.context.km[row] <= SHORT_WALK_KM:
        reasons.append("a short walk")
    if place.kind is Kind.RESTAURANT and not area.facts.reviews:
        reasons.append("a sit-down meal")
    return reasons[:MOST_REASONS] or ["among the best fits for this table"]
