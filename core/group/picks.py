"""A ranked place, with everything that is said about it to the group."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import numpy as np

from core.area import Area
from core.cuisines import all_cuisines, with_parents
from core.diets import Need, Support
from core.group.candour import CROWD, Candour, palates_to_show
from core.group.ranking import Ranking
from core.group.request import Diner
from core.hours import OPEN, closes_at, hours_on
from core.menus.model import Note
from core.menus.vocabulary import Course
from core.places import Kind, Place

MOST_REASONS = 2
SHORT_WALK_KM = 0.8
_PRAISE = {"food": "its food", "service": "its service", "price": "its value", "ambience": "its atmosphere"}


class Order(msgspec.Struct, frozen=True):
    name: str
    basis: str
    vegetarian: bool
    course: Course


class Pick(msgspec.Struct):
    place: Place
    """As it stood when picked, without its attributes."""
    least: float
    average: float
    """Both without the credit for past compromises, which buys a say and not happiness."""
    candour: Candour
    km: float | None
    open: bool | None
    closes: datetime | None
    hours: str
    order: list[Order]
    reasons: list[str]
    doubtful: bool
    """Some diner has a need that the place is not known to meet in full."""

    @property
    def place_id(self) -> str:
        return self.place.id


def describe_pick(
    area: Area,
    ranking: Ranking,
    row: int,
    diners: Sequence[Diner],
    candour: Candour = Candour.FULL,
    notes: Sequence[Note] = (),
) -> Pick:
    place, occasion = area.places[row], ranking.occasion
    happiness = ranking.happiness[:, row] + [diner.credit for diner in diners]
    is_open = bool(occasion.opening[row] == OPEN)
    palates = palates_to_show(diners, candour)
    dishes = area.menus.order(place, area.model_row(row), palates, notes, occasion.wishes.craving)
    return Pick(
        place=msgspec.structs.replace(place, attributes={}),
        least=float(happiness.min()),
        average=float(happiness.mean()),
        candour=candour,
        km=None if np.isnan(occasion.km[row]) else float(occasion.km[row]),
        open=is_open or None,
        closes=closes_at(place, occasion.wishes.at) if is_open else None,
        hours=hours_on(place, occasion.wishes.at.date()),
        order=[Order(dish.name, str(dish.basis), dish.vegetarian, dish.course) for dish in dishes],
        reasons=_reasons(area, ranking, row, diners if candour is Candour.FULL else ()),
        doubtful=candour is Candour.FULL and any(doubts(place, diner.preferences.needs) for diner in diners),
    )


def doubts(place: Place, needs: Sequence[Need]) -> list[Need]:
    return [need for need in needs if place.support(need) not in (Support.ONLY, Support.YES)]


def _reasons(area: Area, ranking: Ranking, row: int, diners: Sequence[Diner]) -> list[str]:
    place, reasons = area.places[row], []
    if ranking.occasion.craving is not None and ranking.occasion.craving[row] > 0.6:
        reasons.append(f"does {ranking.occasion.wishes.craving} well")
    if diners and (loved := with_parents(place.categories).intersection(*(d.preferences.likes for d in diners))):
        reasons.append(f"{'everyone loves' if len(diners) > 1 else 'you love'} {all_cuisines()[min(loved)].label}")
    total, raters = ranking.server_stars.get(row, (0.0, 0))
    if raters >= CROWD and total >= 4 * raters:
        reasons.append("a favourite in this server")
    reasons += area.taste.crowd_reasons(area.features(row))[:1]
    if (model_row := area.model_row(row)) is not None:
        scores = np.nan_to_num(area.menus.aspects[model_row]) - area.high_aspects
        if scores.max() > 0:
            reasons.append(f"praised for {list(_PRAISE.values())[int(scores.argmax())]}")
    if ranking.occasion.km[row] <= SHORT_WALK_KM:
        reasons.append("a short walk")
    if place.kind is Kind.RESTAURANT and not area.facts.reviews:
        reasons.append("a sit-down meal")
    return reasons[:MOST_REASONS] or ["among the best fits for this table"]
