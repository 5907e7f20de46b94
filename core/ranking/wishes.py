"""How places stand towards what a request wishes for: several foods, none of some, a budget and the occasion.

Nearly all the signals here only steer, since a wish is the table's and no part of any one diner's happiness.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time
from functools import reduce
from operator import or_
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from core.area import Area
from core.arrays import Floats, Ints, Mask
from core.menus.cravings import Craving
from core.menus.measures import usual_price
from core.menus.model import MenuModel
from core.places.diets import Support
from core.places.hours import OPEN
from core.places.place import Kind, Place
from core.places.table import KIND_CODE
from core.ranking.context import RankingContext
from core.ranking.contributions import Contribution, saying
from core.ranking.diner import Diner
from core.ranking.weights import MEALS, REQUEST, WISHES
from core.requests.occasions import BRIEF, OCCASIONS
from core.requests.request import DinnerRequest
from core.requests.times import meal_at

YES, UNKNOWN, NO = 1, 0, -1
_LATE = time(23)
_STATED: WeakKeyDictionary[MenuModel, dict[str, Ints]] = WeakKeyDictionary()
"""By a model that every copy of an area shares. Reading each place's attributes is too slow for every dinner."""


def with_meal_needs(diner: Diner, request: DinnerRequest) -> Diner:
    """What is needed at this meal is needed by everyone at it, since nothing says whose need it is."""
    own = diner.preferences
    needs = tuple(dict.fromkeys(own.needs + request.needs))
    return replace(diner, preferences=msgspec.structs.replace(own, needs=needs, avoids=own.avoids | request.avoids))


def meal_diner(request: DinnerRequest) -> Diner:
    """Somebody with this meal's needs and no taste."""
    return with_meal_needs(Diner(np.zeros(0, np.float32)), request)


def foods_offered(context: RankingContext) -> list[Floats]:
    """For each of the cuisines, kinds and dishes, how surely each place has it, from 0 to 1.

    A kind that the area has none of is left out, since its source may not tell them apart.
    """
    table, request = context.table, context.request
    masks = [table.offering([name]) for name in request.cuisines]
    masks += [mask for kind in request.kinds if (mask := _of_kinds(context, [kind])).any()]
    dishes = [found.scores / (found.scores.max() or 1) for found in _cravings(context, request.dishes)]
    return [*(mask.astype(np.float32) for mask in masks), *dishes]


def left_out(context: RankingContext) -> Mask:
    """For a dish, that is the places which are named or tagged after it."""
    request = context.request
    out = context.table.serving(request.not_cuisines) | _of_kinds(context, request.not_kinds)
    out[context.area.rows_of(place.id for place in request.not_places)] = True
    for found in _cravings(context, request.unwanted_dishes):
        out[found.devoted] = True
    return out


def lacking(context: RankingContext) -> Mask:
    """The places that are known to lack something, provided that some place is known to have it."""
    answers = (_answers(context, want) for want in context.request.wants if OCCASIONS[want].is_limit)
    return reduce(or_, (each == NO for each in answers if (each == YES).any()), np.zeros(len(context.table), bool))


def unknown_wishes(context: RankingContext, fitting: Mask) -> list[str]:
    """The wishes that none of the fitting places is known to meet."""
    request, table = context.request, context.table
    asked = [want for want in request.wants if want not in ("indoor", "nearby")] + list(request.not_wants)
    unknown = [OCCASIONS[want].label for want in asked if not (_answers(context, want)[fitting] == YES).any()]
    unknown += [kind for kind in request.kinds if not _of_kinds(context, [kind]).any()]
    if not context.area.published:  # A menu may show what the map does not.
        unknown += [need for need in request.needs if table.meets(need, None)[fitting].all()]
    if request.budget or request.max_price:
        by_level = table.price_known & bool(request.currency or not request.budget)
        unknown += ["prices"] * (not (by_level | _priced(context))[fitting].any())
    return unknown


def food_wishes(context: RankingContext) -> Iterator[Contribution]:
    request, table = context.request, context.table
    if (request.dishes or request.every_food) and len(offered := np.array(foods_offered(context))):
        yield Contribution("foods asked for", REQUEST.worst_at_craving * (1 - offered.max(axis=0)), steers=True)
        if request.every_food:
            yield Contribution("every food", WISHES.every_food * offered.mean(axis=0), steers=True)
    for found in _cravings(context, request.unwanted_dishes):
        yield Contribution("unwanted dish", WISHES.unwanted_dish * found.scores, steers=True)
    for need in request.needs:
        confirmed = table.meets(need, Support.ONLY, Support.YES)
        yield Contribution("need of the meal", confirmed * np.float32(WISHES.confirmed_need), steers=True)
    # Whoever asks for a cafe, or for something quick or cheap, has said that such a place suits this meal.
    is_cheap = request.max_price == 1 or bool(request.currency and (request.budget or 0) < WISHES.meal_by_level[1])
    if kinds := [*request.kinds, *[Kind.FAST_FOOD] * (is_cheap or not BRIEF.isdisjoint(request.wants))]:
        usual = table.by_kind(MEALS[meal_at(request.at.time())].fit)
        yield Contribution("kind asked for", -usual * _of_kinds(context, kinds))


def money_by_level(context: RankingContext) -> Iterator[Contribution]:
    """Where a restaurant's own menu has prices, those count instead."""
    request, table = context.request, context.table
    if request.budget and request.currency:
        costs = np.array(WISHES.meal_by_level, np.float32).take(table.price - 1)
        excess = np.clip(2 * np.log2(costs / request.budget), 0, 2)
        yield Contribution("budget", WISHES.over_budget * _sureness(context) * excess * ~_priced(context), steers=True)
    if request.max_price:
        off = np.abs(table.price - np.clip(table.price, request.min_price or 1, request.max_price))
        yield Contribution("price level", WISHES.level_off * _sureness(context) * off * ~_priced(context), steers=True)


def occasion(context: RankingContext) -> Iterator[Contribution]:
    request = context.request
    for want in request.wants:
        if want == "nearby":
            beyond = np.maximum(np.nan_to_num(context.km, nan=WISHES.half_as_near_km) - WISHES.next_door_km, 0)
            yield Contribution(want, WISHES.not_nearby * beyond / (beyond + WISHES.half_as_near_km), steers=True)
        elif want == "well rated":
            yield Contribution(want, context.area.crowd_happiness + context.approval, steers=True)
        else:
            yield _wish(context, want)
    for want in request.not_wants:
        yield Contribution(f"not {want}", (_answers(context, want) == YES) * np.float32(-WISHES.met), steers=True)


def new_to_the_diners(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    if "new" in context.request.wants:
        known = {row for diner in diners for row in (*diner.stars, *diner.days_since_visit)}
        rows = sorted(known)
        yield Contribution("been before", -WISHES.met - np.maximum(context.approval[rows], 0), rows=rows, steers=True)


def _wish(context: RankingContext, want: str) -> Contribution:
    answers, (label, attributes, is_limit) = _answers(context, want), OCCASIONS[want]

    def words(row: int, _: float) -> list[str]:
        if want == "takeaway" and context.table.takeaway_only[row]:
            return ["takeaway only"]
        if answers[row] == YES:
            return saying(label, bool(attributes) or want == "open late")
        return saying(f"{label}: not known", is_limit and answers[row] == UNKNOWN)

    amounts = np.array([WISHES.unmet, 0, WISHES.met], np.float32).take(answers + 1)
    if want == "new":  # The server's liking must not bring back what it asked to avoid.
        amounts -= np.maximum(context.approval, 0) * (answers == NO)
    return Contribution(want, amounts, words, steers=True)


def _answers(context: RankingContext, want: str) -> Ints:
    """YES, UNKNOWN or NO for each place, from what is public."""
    area, opinions, answers = context.area, context.opinions, _stated(context.area, want)
    liked = [*opinions.favourites, *(row for row, stars in opinions.published_stars.items() if stars >= 4)]
    match want:
        case "quick":
            answers[_of_kinds(context, [Kind.FAST_FOOD])] = YES
        case "takeaway":
            answers[context.table.takeaway_only] = YES
        case "new":
            answers[:] = YES
            answers[[*context.visits, *opinions.favourites, *opinions.published_stars]] = NO
        case "favourite":
            answers[liked] = YES
        case "well rated":
            answers[slice(None) if area.facts.reviews else liked] = YES
        case "open late":
            answers[area.opening(datetime.combine(context.request.at.date(), _LATE), 15) == OPEN] = YES
    return answers


def _stated(area: Area, want: str) -> Ints:
    answers, attributes = np.zeros(len(area.places), np.int8), OCCASIONS[want].attributes
    if attributes:
        known = _STATED.setdefault(area.menus, {})
        if want not in known:
            known[want] = np.array([_answer(place, attributes) for place in area.imported], np.int8)
        answers[: len(area.imported)] = known[want]
        for row in area.overlay.entries:
            answers[row] = _answer(area.places[row], attributes)
    return answers


def _answer(place: Place, attributes: Sequence[str]) -> int:
    stated = place.attributes
    met = [stated[key] == (key == name) for name in attributes if (key := name.removeprefix("!")) in stated]
    return YES if any(met) else NO if met else UNKNOWN


def _sureness(context: RankingContext) -> Floats:
    return np.where(context.table.price_known, 1, WISHES.estimated_price_share).astype(np.float32)


def _priced(context: RankingContext) -> Mask:
    return ~np.isnan(context.area.measure_menus(usual_price, 0))


def _of_kinds(context: RankingContext, kinds: Sequence[Kind]) -> Mask:
    return np.isin(context.table.kind, [KIND_CODE[kind] for kind in kinds])


def _cravings(context: RankingContext, dishes: Sequence[str]) -> list[Craving]:
    return [found for dish in dishes if (found := context.area.craving(dish, context.notes))]
