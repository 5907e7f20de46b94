"""The signals, one for each concern. A place's score for a diner is their sum.

A signal returns an amount for each place, or a row of them for each diner. To add one, write its function, put its
weights in `weights.py`, and name it in one of the two lists at the end. What a card says of a pick is in `reasons.py`.
"""

from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.geo import distance_km
from core.menus.prospects import Prospect
from core.places.cuisines import resting_mostly_on, with_parents
from core.places.diets import RULED_OUT_BY, Need, Support
from core.places.facts import TYPICAL_MAIN
from core.places.hours.rules import UNKNOWN
from core.places.place import MET, Kind
from core.places.table import DIETS, SUPPORT_CODE
from core.ranking.context import RankingContext
from core.ranking.diner import Diner
from core.ranking.fairness import BREAK_DAYS, break_penalty, recency_penalty
from core.ranking.limits import highest_price
from core.ranking.opinions import NEUTRAL_STARS
from core.requests.occasions import BRIEF, OCCASIONS
from core.requests.request import BIG_TABLE, NEAR_KM, Meal, Topic
from core.taste.ratings import neutral_stars

Diners = Sequence[Diner]
Signal = Callable[[RankingContext, Diners], Floats]

_FREE_KM = 1.0
"""A starting point is only so exact."""
_NEXT_DOOR_KM = 0.3
_MEATLESS = RULED_OUT_BY[Need.VEGETARIAN]


def taste(context: RankingContext, diners: Diners) -> Floats:
    """Each diner's hyperplane times each place's features, plus the cuisines that they named and their own stars."""
    area = context.area
    happiness = area.happiness(np.stack([diner.hyperplane for diner in diners]))
    for own, diner in zip(happiness, diners, strict=True):
        rows, stars = np.fromiter(diner.stars, int), np.fromiter(diner.stars.values(), float)
        # Having gone to a place teaches a liking for it, which must not lift one that the diner found only middling.
        lukewarm = rows[stars <= neutral_stars(diner.stars.values())]
        own[lukewarm] = np.minimum(own[lukewarm], area.crowd_happiness[lukewarm])
        own[rows] += context.weights.own_star * (stars - NEUTRAL_STARS)
        own += diner.stated_cuisines(area.table)
    return happiness


def journeys(context: RankingContext, diners: Diners) -> Floats:
    """Each diner's own way there, from their starting point."""
    lengths = _journey_km(context, diners)
    return (
        np.zeros(1, np.float32)
        if lengths is None
        else context.weights.journey * _farness(lengths, context.weights.half_km)
    )


def friends(context: RankingContext, _: Diners) -> Floats:
    """The server's ratings and favourites, and the places that members want to try and the channel has not been to."""
    keen = np.bincount(context.opinions.wanted.rows, minlength=len(context.table)).astype(np.float32)
    keen[list(context.visits)] = 0
    amounts = context.approval + context.star_weight * context.weights.wanted_stars * keen / (keen + 1)
    if not context.area.facts.reviews:
        # A listing only guesses. What it holds against a place that the server likes, such as its branches, goes.
        amounts += np.minimum(-context.area.crowd_happiness, context.approval).clip(min=0)
    return amounts


def food(context: RankingContext, _: Diners) -> Floats:
    """How well a place does the cuisines and dishes that were asked for, and how much it rests on an unwanted dish."""
    weights, request, table = context.weights, context.request, context.table
    amounts = np.zeros(len(table), np.float32)
    if context.foods:
        combine = np.sum if request.wish(Topic.EVERY_FOOD) else np.max
        amounts += weights.wanted_food * combine([*context.foods.values()], axis=0)
        amounts += weights.guessed_cuisine * table.only_guessed(request.wanted(Topic.CUISINE))
    for craving in context.unwanted_dishes:
        amounts += weights.unwanted_dish * craving.scores
    return amounts


def diet(context: RankingContext, diners: Diners) -> Floats:
    """Whether a place is known to meet the diners' needs, and how likely it is to have a main course for each.

    It counts for all diners alike, since max-min would hear only the least happy, who may have no needs at all.
    """
    weights, table = context.weights, context.table
    amounts = np.zeros(len(table), np.float32)
    shares = np.array([weights.need_shares.get(level, 0) if level else 0 for level in SUPPORT_CODE], np.float32)
    for need in {need for diner in diners for need in diner.preferences.needs}:
        met = shares.take([one.support(table, need) for one in diners if need in one.preferences.needs]).max(axis=0)
        amounts += table.by_kind(weights.confirmed_need) * met
        if need in context.request.preferences.needs:
            amounts += weights.requested_need * (met >= 1)
    amounts += np.array(weights.main_course, np.float32).take(main_course_prospects(context, diners))
    unsuited = {name for diner in diners for name in resting_mostly_on(diner.preferences.avoids)}
    amounts[table.serving(unsuited) & ~table.guessed] += weights.avoided_staple
    if {_MEATLESS in diner.preferences.off_the_plate for diner in diners} == {True, False}:
        amounts += weights.meatless_kitchen * table.meets(Need.VEGETARIAN, Support.ONLY)
    return amounts


def price(context: RankingContext, diners: Diners) -> Floats:
    """How far a place's price, known or guessed, is from the request's limits and the diners' own."""
    weights, table, budget = context.weights, context.table, context.request.wish(Topic.BUDGET)
    lowest, highest = context.request.price_levels
    highest = min(highest, highest_price(diners))
    amounts = weights.price_level_off * np.abs(table.price - np.clip(table.price, lowest, highest))
    if budget:
        typical = (table.lowest_main + table.highest_main) / 2
        if budget.value:  # The levels need a known currency.
            typical = np.where(np.isnan(typical), np.take(TYPICAL_MAIN, table.price - 1), typical)
        amounts += weights.over_budget * np.nan_to_num(np.clip(2 * np.log2(typical / budget.amount), 0, 2))
    if budget or highest < 4:
        return np.where(table.is_priced, amounts, weights.guessed_price_share * amounts + weights.unknown_price)
    return amounts


def distance(context: RankingContext, diners: Diners) -> Floats:
    """How far a place is from the meal's spot or the centre. Where diners gave starting points, the longest journey."""
    weights, request = context.weights, context.request
    if (lengths := _journey_km(context, diners)) is not None:
        longest = 0 if context.area.facts.reviews else weights.longest_journey
        return longest * _farness(lengths.max(axis=0), weights.half_km)
    amounts = weights.far * _farness(context.km, weights.half_km)
    has_limit = request.wish(Topic.DISTANCE) or request.wish(Topic.WALK)
    is_nearby = "nearby" in context.occasions or (request.wish(Topic.SPOT) and not has_limit)
    within_km = request.within_km or (request.is_night_in and NEAR_KM)
    if near_enough := _NEXT_DOOR_KM if is_nearby else within_km:
        amounts += weights.not_nearby * _farness(np.maximum(context.km - near_enough, 0), weights.half_nearby_km)
    return amounts


def hours(context: RankingContext, _: Diners) -> Floats:
    """Whether a place is known to be open, and whether its website suggests that it has gone."""
    weights = context.weights
    unknown = weights.unknown_off_hours if context.request.is_off_hours else weights.unknown_hours
    return unknown * (context.opening == UNKNOWN) + weights.site_is_down * context.table.site_is_down


def occasion(context: RankingContext, diners: Diners) -> Floats:
    """How well the kind of place suits the meal, and whether it meets wishes such as "outside" or "somewhere new"."""
    weights, table, request = context.weights, context.table, context.request
    meal, kinds = request.meal, request.wanted(Topic.KIND)
    budget = request.wish(Topic.BUDGET)
    is_cheap = request.price_levels[1] == 1 or (budget and budget.value and budget.amount < TYPICAL_MAIN[1])
    if is_cheap or BRIEF.intersection(context.occasions):
        kinds.append(Kind.FAST_FOOD)
    amounts = table.by_kind(weights.kind_by_meal[meal]) * ~table.of_kinds(kinds)
    if meal in (Meal.BREAKFAST, Meal.BRUNCH):
        amounts += weights.breakfast_place * table.serving(["Breakfast & Brunch"])
    elif request.price_levels[0] > 1 or {"classy", "romantic"}.intersection(context.occasions):
        amounts += weights.counter_for_treat * table.is_counter
    elif len(diners) >= BIG_TABLE and not kinds:
        amounts += weights.counter_for_big_table * table.is_counter
    for name, answers in context.occasion_answers.items():
        if name not in context.occasions:
            if not OCCASIONS[name].is_limit:  # "No parking" says that it is not needed, and "not lively" more.
                amounts -= weights.wish_met * (answers > 0)
        elif name == "well rated":
            amounts += context.area.crowd_happiness + context.approval
        elif name == "new":
            is_new = answers > 0
            is_new[[row for diner in diners for row in (*diner.stars, *diner.days_since_visit)]] = False
            amounts += np.where(is_new, weights.wish_met, -context.approval.clip(min=0))
        else:
            amounts += weights.wish_met * (answers > 0) + weights.wish_unmet * (answers < 0)
    return amounts


def repetition(context: RankingContext, diners: Diners) -> Floats:
    """A break from the places that any diner went to lately or soon will, and a smaller one from their cuisines.

    A place that has lost lately gives way too, so that a group sees more of its town.
    """
    visits = [
        (abs(days) * context.break_speed, row) for diner in diners for row, days in diner.days_since_visit.items()
    ]
    days_by_row = {row: days for days, row in sorted(visits, reverse=True)}
    area, weights, stale = context.area, context.weights, np.zeros(len(context.table), np.float32)
    for age, card in enumerate(context.history.passed_over):
        stale[card] = np.minimum(stale[card], weights.passed_over * 0.8**age)
    if not days_by_row:
        return stale
    rows, days = list(days_by_row), np.array([*days_by_row.values()])
    tired = np.zeros(len(area.places), np.float32)
    if not context.foods:
        for row in sorted(rows, key=days_by_row.__getitem__)[: weights.recent_meals][::-1]:
            cuisines = with_parents(area.places[row].likely_categories) - DIETS.keys()  # Nobody tires of a diet.
            tired[area.table.serving(cuisines)] = np.interp(days_by_row[row], BREAK_DAYS, (1, 0))
    # One good meal teaches a liking for its cuisine, which would otherwise choose every meal after it.
    liking = area.happiness(np.stack([diner.hyperplane for diner in diners])) - area.crowd_happiness
    amounts = stale + tired * (weights.recent_cuisine - liking.clip(min=0))
    # However much the server likes a place, that must not cut its break short.
    approval = context.approval[rows]
    withheld = np.where((days < BREAK_DAYS[1]) & (approval > 0), approval + weights.missing_from_card, 0)
    amounts[:, rows] -= recency_penalty(days) + break_penalty(days) + withheld
    return amounts


def turns(_: RankingContext, diners: Diners) -> Floats:
    """The credit of those who gave way. Max-min hears whoever is lowest, so counting one lower gives them a say."""
    return -np.array([[diner.credit] for diner in diners], np.float32)


def main_course_prospects(context: RankingContext, diners: Diners) -> Ints:
    """Return each place's `Prospect` for the worst-served diner. One who could eat there is known to be served."""
    worst = np.full(len(context.table), Prospect.KNOWN, np.int8)
    for diner in (diner for diner in diners if diner.preferences.off_the_plate):
        own = context.area.main_course_prospects(diner.preferences.off_the_plate).copy()
        own[[row for (row, need), found in diner.findings.items() if found in MET and RULED_OUT_BY[need]]] = (
            Prospect.KNOWN
        )
        np.minimum(worst, own, out=worst)
    return worst


def _journey_km(context: RankingContext, diners: Diners) -> Floats | None:
    """Return diners by places, or None if starting points do not count. Those who gave none start from the centre.

    A diner's way to their nearest place is free: no choice can spare it, and it would only buy a say in the food.
    """
    table, centre = context.table, context.origin or context.area.centre
    # Picks for one person would gather round their home, on a card that the channel sees.
    if not centre or context.request.wish(Topic.SPOT) or len(diners) < 2 or not any(one.start for one in diners):
        return None
    km = np.array([distance_km(diner.start or centre, table.lat, table.lon) for diner in diners])
    return np.maximum(km - np.nanmin(km, axis=1, keepdims=True) - _FREE_KM, 0)


def _farness(km: Floats, half_km: float) -> Floats:
    """Map distances to the range from 0 to 1. One that is unknown gets a half, unless all are."""
    return np.where(np.isnan(km), 0 if np.isnan(km).all() else 0.5, km / (km + half_km))


OWN_SIGNALS: Sequence[Signal] = (taste, journeys)
"""These make a diner's own happiness, and depend on nothing private about anybody else."""
TABLE_SIGNALS: Sequence[Signal] = (friends, food, diet, price, distance, hours, occasion, repetition, turns)
"""These only steer the order."""
