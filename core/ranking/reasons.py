"""Why a place was picked, as data for the front ends to word. No reason is given without evidence for it."""

from collections.abc import Iterator
from datetime import date
from enum import StrEnum, auto

import msgspec

from core.area import Area
from core.geo import distance_km
from core.places.cuisines import with_narrower, with_parents
from core.places.place import MET
from core.ranking.context import RankingContext
from core.ranking.diner import Diner
from core.requests.occasions import OCCASIONS

_GOOD_AT_DISH = 0.6
_LATELY_DAYS = 30
_CLOSE_KM, _FAR_KM = 2.0, 4.0


class Why(StrEnum):
    """A kind of reason. The names are stored."""

    GOOD_AT = auto()
    ON_THE_MENU = auto()
    OCCASION = auto()
    OCCASION_UNKNOWN = auto()
    FAVOURITE_OF = auto()
    SERVER_STARS = auto()
    WANTED_BY = auto()
    FEATURE = auto()
    PRAISED = auto()
    LAST_VISIT = auto()
    NEW = auto()
    LOVED_CUISINE = auto()
    """This and those after it are private."""
    DISLIKED_CUISINE = auto()
    OWN_STARS = auto()
    WENT_LATELY = auto()
    GOING_SOON = auto()
    NEED_MET = auto()
    CLOSE_TO_START = auto()
    FAR_FROM_START = auto()


class Reason(msgspec.Struct, frozen=True, omit_defaults=True):
    """One reason, with the dish, occasion, people or figure that it is about."""

    why: Why
    about: tuple[str, ...] = ()
    stars: float = 0
    day: date | None = None


def public_reasons(context: RankingContext, row: int) -> Iterator[Reason]:
    """Yield what the channel may be told, the most telling first. It is given no diner, so it can give none away."""
    area, opinions = context.area, context.opinions
    for dish, on_menus in context.on_menus.items():
        if on_menus[row] > 0:
            yield Reason(Why.ON_THE_MENU, (dish.value,))
        elif context.foods[dish][row] > _GOOD_AT_DISH:
            yield Reason(Why.GOOD_AT, (dish.value,))
    for name in context.occasions:
        answer, occasion = context.occasion_answers[name][row], OCCASIONS[name]
        if answer > 0 and (occasion.attributes or name == "open late"):
            yield Reason(Why.OCCASION, (name,))
        elif answer == 0 and occasion.is_limit:
            yield Reason(Why.OCCASION_UNKNOWN, (name,))
    if fans := opinions.favourites.at(row):
        yield Reason(Why.FAVOURITE_OF, fans)
    if row in opinions.published_stars:
        yield Reason(Why.SERVER_STARS, stars=opinions.published_stars[row])
    if (keen := opinions.wanted.at(row)) and row not in context.visits:
        yield Reason(Why.WANTED_BY, keen)
    for words in area.taste.explainer.reasons(area.taste.crowd, area.features(row))[:1]:
        yield Reason(Why.FEATURE, (words,))
    if aspect := area.imported.best_aspects.get(row):
        yield Reason(Why.PRAISED, (aspect,))
    if row in context.visits:
        yield Reason(Why.LAST_VISIT, day=context.visits[row])
    elif context.visits and not fans and row not in opinions.published_stars:
        yield Reason(Why.NEW)


def own_reasons(area: Area, diner: Diner, row: int) -> Iterator[Reason]:
    """Yield what only this diner may be told."""
    place, stated = area.places[row], diner.preferences
    is_loved = diner.stated_cuisines(area.table)[row] > 0
    for name in stated.likes if is_loved else stated.dislikes:
        if with_narrower([name]) & with_parents(place.likely_categories):
            yield Reason(Why.LOVED_CUISINE if is_loved else Why.DISLIKED_CUISINE, (name,))
    if row in diner.stars:
        yield Reason(Why.OWN_STARS, stars=diner.stars[row])
    if 0 < abs(days := diner.days_since_visit.get(row, 0)) < _LATELY_DAYS:
        yield Reason(Why.WENT_LATELY if days > 0 else Why.GOING_SOON)
    for need in stated.needs:
        if diner.support_at(place, row, need) in MET:
            yield Reason(Why.NEED_MET, (need,))
    if diner.start and place.position and not _CLOSE_KM < (km := distance_km(diner.start, *place.position)) < _FAR_KM:
        yield Reason(Why.CLOSE_TO_START if km <= _CLOSE_KM else Why.FAR_FROM_START)
    for words in area.taste.explainer.reasons(diner.hyperplane, area.features(row), place):
        yield Reason(Why.FEATURE, (words,))
