"""Stage 2: bounded offsets to happiness, in standard deviations, added after fitting so that no history drowns them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np

from core.arrays import Floats, Mask
from core.places.diets import Support
from core.places.hours import UNKNOWN
from core.places.table import DIETS, PlaceTable
from core.ranking.context import RankingContext
from core.ranking.contributions import Contribution, Signal
from core.ranking.fairness import break_penalty, recency_penalty
from core.ranking.needs import needs_and_diets
from core.ranking.weights import MEALS, RATINGS, REQUEST
from core.requests.request import Diner, avoided_by_all
from core.requests.times import Meal, meal_at
from core.taste.rating_weights import middling
from core.taste.stated import stated_offsets

StarTotal = tuple[float, int]
"""The sum of the stars that a server's members gave a place, and how many they were."""


def adjustments(
    context: RankingContext, diners: Sequence[Diner], server_stars: Mapping[int, StarTotal]
) -> Iterator[Contribution]:
    """Everything that is added to the diners' tastes. A new signal is one more contribution here."""
    yield from _time_of_day(context)
    yield from _request(context)
    yield from _craving(context, diners)
    yield _server_ratings(server_stars)
    yield from _preferences(context.table, diners)
    yield from needs_and_diets(context, diners)
    yield from _own_ratings(context, diners)
    yield from _past_dinners(diners)


def _time_of_day(context: RankingContext) -> Iterator[Contribution]:
    table, meal = context.table, meal_at(context.wishes.at.time())
    unknown_hours = context.opening == UNKNOWN
    # Hours that say "open" answer the doubt that a breakfast place serves dinner.
    for_breakfast = table.serving(["Breakfast & Brunch"]) & (unknown_hours | (meal is Meal.BREAKFAST))
    fit = table.by_kind(MEALS[meal].fit) + _where(for_breakfast, MEALS[meal].breakfast_place)
    yield Contribution(Signal.KIND_OF_PLACE, fit)
    yield Contribution(Signal.UNKNOWN_HOURS, _where(unknown_hours, REQUEST.unknown_hours))


def _request(context: RankingContext) -> Iterator[Contribution]:
    table, wishes, km = context.table, context.wishes, context.km
    if wishes.origin:
        farthest = REQUEST.farthest_within_reach if wishes.within_km else REQUEST.farthest
        yield Contribution(Signal.DISTANCE, farthest * np.where(np.isnan(km), 0.5, km / (km + REQUEST.half_as_far_km)))
    if wishes.max_price:
        yield Contribution(Signal.UNKNOWN_PRICE, _price_doubt(table, wishes.max_price))
    if DIETS.keys() & wishes.cuisines:
        sideline = ~table.offering(wishes.cuisines, [Support.ONLY])
        yield Contribution(Signal.DIET_AS_CUISINE, _where(sideline, REQUEST.diet_as_sideline))


def _craving(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    if (craving := context.craving) is not None:
        edible = context.craving_without(avoided_by_all(diners))
        yield Contribution(Signal.CRAVING, REQUEST.worst_at_craving * (1 - craving))
        yield Contribution(Signal.EDIBLE_CRAVING, REQUEST.worst_at_craving * (craving - edible))


def _server_ratings(server_stars: Mapping[int, StarTotal]) -> Contribution:
    total, count = np.array(list(server_stars.values())).reshape(-1, 2).T
    above_neutral = (total - RATINGS.neutral_stars * count) / (count + RATINGS.neutral_voices)
    return Contribution(Signal.SERVER_RATINGS, RATINGS.server_star * above_neutral, rows=list(server_stars))


def _preferences(table: PlaceTable, diners: Sequence[Diner]) -> Iterator[Contribution]:
    price_doubt = cache(partial(_price_doubt, table))
    for n, said in enumerate(diner.preferences for diner in diners):
        if said.likes or said.dislikes:
            offsets = stated_offsets(table.serves, len(table), said.likes, said.dislikes)
            yield Contribution(Signal.STATED_CUISINES, offsets, n)
        if said.max_price:
            yield Contribution(Signal.UNKNOWN_PRICE, price_doubt(said.max_price), n)


def _own_ratings(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    area = context.area
    for n, diner in enumerate(diners):
        if not diner.stars:
            continue
        rows, stars = np.fromiter(diner.stars, int), np.fromiter(diner.stars.values(), float)
        amounts = RATINGS.own_star * (stars - RATINGS.neutral_stars)
        # Having gone to a place counts in its favour, but must not lift one that the diner found only middling.
        lukewarm = stars <= middling(diner.stars.values())
        lift = area.taste.rows(rows[lukewarm], area.corrected) @ (diner.hyperplane - area.taste.crowd)
        amounts[lukewarm] -= np.maximum(lift, 0)
        yield Contribution(Signal.OWN_RATING, amounts, n, list(diner.stars))


def _past_dinners(diners: Sequence[Diner]) -> Iterator[Contribution]:
    nearest: dict[int, float] = {}
    for n, diner in enumerate(diners):
        visits = diner.days_since_visit
        if visits:
            yield Contribution(Signal.RECENT_VISIT, -recency_penalty(np.array([*visits.values()])), n, list(visits))
            nearest |= {row: min(abs(days), nearest.get(row, np.inf)) for row, days in visits.items()}
        if diner.credit:
            # Max-min listens to whoever is lowest, so counting someone as less happy gives them more say.
            yield Contribution(Signal.CREDIT, -diner.credit, n)
    if nearest:
        yield Contribution(Signal.BREAK, -break_penalty(np.array([*nearest.values()])), rows=list(nearest))


def _price_doubt(table: PlaceTable, max_price: int) -> Floats:
    doubt = np.where(table.price > max_price, np.float32(REQUEST.probably_too_dear), np.float32(REQUEST.unknown_price))
    return doubt * ~table.price_known


def _where(places: Mask, amount: float) -> Floats:
    return places * np.float32(amount)
