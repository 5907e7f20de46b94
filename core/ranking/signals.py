"""Stage 2: the signals whose contributions add up to a score, each with its words.

Amounts are in standard deviations of a person's happiness, and are added after fitting so that no history drowns them.
To add a signal, write its function, put its weight in `weights.py`, and name it in one of the three lists at the end.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from core.arrays import Floats, Mask
from core.geo import Point, distance_km
from core.menus.model import MenuModel
from core.places.cuisines import all_cuisines, with_parents
from core.places.diets import Support
from core.places.hours import UNKNOWN
from core.places.table import DIETS
from core.ranking.context import RankingContext, cached_per_context
from core.ranking.contributions import Contribution, saying
from core.ranking.diner import Diner, avoided_by_all
from core.ranking.fairness import recency_penalty
from core.ranking.menu_signals import (
    affordable_diets,
    choice_of_mains,
    craving_on_menu,
    menu_prices,
    own_menu_prices,
    price_levels,
)
from core.ranking.needs import food_to_eat, needs
from core.ranking.repetition import break_after_visit, meatless_kitchens
from core.ranking.travel import distance_cost, journeys
from core.ranking.weights import MEALS, RATINGS, REASONS, REQUEST
from core.ranking.wishes import food_wishes, money_by_level, new_to_the_diners, occasion
from core.requests.times import Meal, meal_at
from core.taste.model import stated_offsets
from core.taste.ratings import neutral_stars

Contributions = Iterator[Contribution]
_ASPECTS = ("its food", "its service", "its value", "its atmosphere")


def craving(context: RankingContext) -> Contributions:
    if (scores := context.craving) is not None:
        reason = f"does {context.request.craving} well"
        amounts = REQUEST.worst_at_craving * (1 - scores)
        yield Contribution("craving", amounts, lambda row, _: saying(reason, scores[row] > REASONS.good_at_craving))


def server_opinions(context: RankingContext) -> Contributions:
    opinions = context.opinions
    yield Contribution("server ratings", context.approval, lambda row, _: opinions.praise(row), steers=True)
    (rows, interest), amounts = opinions.interest, np.zeros(len(context.table), np.float32)
    amounts[rows] = context.star_weight * RATINGS.wanted_stars * interest
    amounts[list(context.visits)] = 0  # A wish is met once the group has been.
    yield Contribution("want to try", amounts, lambda row, amount: opinions.wishes(row) if amount else [], steers=True)


def vouched_for(context: RankingContext) -> Contributions:
    """A listing only guesses. What it holds against a place that the server likes, such as its branches, is dropped."""
    if context.opinions.approval[0].size and not context.area.facts.reviews:
        amounts = np.minimum(-context.area.crowd_happiness, context.approval).clip(min=0)
        yield Contribution("vouched for", amounts, steers=True)


def usual_districts(context: RankingContext) -> Contributions:
    """Of the places that the server likes, those among others that it likes gain. With reviews, hyperplanes do this."""
    table, approval = context.table, context.approval
    rows = np.flatnonzero((approval > 0) & ~np.isnan(table.lat))
    if len(rows) and not (context.request.near or context.area.facts.reviews):
        rows = rows[np.argsort(-approval[rows], kind="stable")[: RATINGS.most_neighbours]]
        lat, lon = table.lat[rows], table.lon[rows]
        km = np.array([distance_km(spot, lat, lon) for spot in map(Point, lat, lon)])
        nearby = np.log(np.exp(-km / RATINGS.district_km).sum(axis=1))
        yield Contribution(
            "usual districts", RATINGS.usual_district * (nearby - nearby.mean()), rows=rows.tolist(), steers=True
        )


def past_outings(context: RankingContext) -> Contributions:
    """It has words alone. What a visit does to the score is private: see `past_dinners`."""
    opinions, today = context.opinions, context.request.at.date()

    def words(row: int, _: float) -> list[str]:
        if day := context.visits.get(row):
            is_ambiguous = (today.year, today.month) >= (day.year + 1, day.month)
            return [f"last there in {day:%B %Y}" if is_ambiguous else f"last there in {day:%B}"]
        return saying("new to all of you", row not in opinions.favourites and row not in opinions.published_stars)

    if context.visits:
        yield Contribution("past outings", 0.0, words, steers=True)


def crowd_taste(context: RankingContext) -> Contributions:
    area = context.area

    def words(row: int, _: float) -> list[str]:
        reasons = area.taste.crowd_reasons(area.features(row))[:1]
        if area.model_row(row) is None:
            return reasons
        lead = np.fmax(area.menus.aspects[row], 0) - _high_aspects(area.menus)
        return reasons + saying(f"praised for {_ASPECTS[lead.argmax()]}", lead.max() > 0)

    yield Contribution("crowd taste", area.crowd_happiness, words)


def distance(context: RankingContext) -> Contributions:
    if context.request.origin:
        yield Contribution("distance", distance_cost(context))


def time_of_day(context: RankingContext) -> Contributions:
    table, meal = context.table, meal_at(context.request.at.time())
    unknown_hours = context.opening == UNKNOWN
    # Hours that say "open" answer the doubt that a breakfast place serves dinner.
    for_breakfast = table.serving(["Breakfast & Brunch"]) & (unknown_hours | (meal is Meal.BREAKFAST))
    fit = table.by_kind(MEALS[meal].fit) + _where(for_breakfast, MEALS[meal].breakfast_place)
    yield Contribution("kind of place", fit)
    yield Contribution("unknown hours", _where(unknown_hours, REQUEST.unknown_hours))


def requested_price(context: RankingContext) -> Contributions:
    if context.request.max_price:
        yield Contribution("unknown price", _price_doubt(context, context.request.max_price))


def diet_as_cuisine(context: RankingContext) -> Contributions:
    if DIETS.keys() & context.request.cuisines:
        sideline = ~context.table.offering(context.request.cuisines, [Support.ONLY])
        yield Contribution("diet as cuisine", _where(sideline, REQUEST.diet_as_sideline))


def guessed_cuisine(context: RankingContext) -> Contributions:
    if context.request.cuisines:
        guessed = context.table.only_guessed(context.request.cuisines)
        yield Contribution("guessed cuisine", _where(guessed, REQUEST.guessed_cuisine), steers=True)


def own_tastes(context: RankingContext, diners: Sequence[Diner], wanted: Mask) -> Contributions:
    """Each hyperplane's departure from the crowd's. It is the costly one, so it is told which places are in play."""
    area = context.area

    def words(diner: Diner, row: int, _: float) -> list[str]:
        return area.taste.reasons(diner.hyperplane, area.features(row), area.places[row])

    departures = area.happiness(np.stack([diner.hyperplane for diner in diners]) - area.taste.crowd, wanted)
    for number, diner in enumerate(diners):
        yield Contribution("own taste", departures[number], partial(words, diner), diner=number)


def stated_cuisines(context: RankingContext, diner: Diner) -> Contributions:
    table, likes, dislikes = context.table, diner.preferences.likes, diner.preferences.dislikes

    def words(row: int, amount: float) -> list[str]:
        opinion, cuisines = ("love", likes) if amount > 0 else ("would rather not have", dislikes)
        served = with_parents(context.area.places[row].likely_categories)
        return [f"you {opinion} {all_cuisines()[name].label}" for name in cuisines if name in served]

    if likes or dislikes:
        yield Contribution("stated cuisines", stated_offsets(table.serves, len(table), likes, dislikes), words)


def own_price_limit(context: RankingContext, diner: Diner) -> Contributions:
    if diner.preferences.max_price:
        yield Contribution("unknown price", _price_doubt(context, diner.preferences.max_price))


def own_ratings(context: RankingContext, diner: Diner) -> Contributions:
    area, given = context.area, diner.stars
    if given:
        rows, stars = np.fromiter(given, int), np.fromiter(given.values(), float)
        amounts = RATINGS.own_star * (stars - RATINGS.neutral_stars)
        # Having gone to a place counts in its favour, but must not lift one that the diner found only middling.
        lukewarm = stars <= neutral_stars(given.values())
        lift = area.taste.rows(rows[lukewarm], area.corrected) @ (diner.hyperplane - area.taste.crowd)
        amounts[lukewarm] -= np.maximum(lift, 0)
        yield Contribution("own rating", amounts, lambda row, _: [f"you gave it {given[row]:.2g} stars"], list(given))


def past_dinners(_: RankingContext, diner: Diner) -> Contributions:
    days = diner.days_since_visit

    def words(row: int, _: float) -> list[str]:
        reason = f"marked down because you {'went lately' if days[row] > 0 else 'are going soon'}"
        return saying(reason, 0 < abs(days[row]) < REASONS.lately_days)

    if days:
        yield Contribution("recent visit", -recency_penalty(np.array([*days.values()])), words, list(days))
    if diner.credit:
        # Max-min listens to whoever is lowest, so counting someone as less happy gives them more say.
        yield Contribution("credit", -diner.credit)


def edible_craving(context: RankingContext, diners: Sequence[Diner]) -> Contributions:
    if (scores := context.craving) is not None:
        edible = context.craving_without(avoided_by_all(diners))
        amounts = REQUEST.worst_at_craving * (scores - edible)
        yield Contribution("edible craving", amounts.astype(np.float32), steers=True)


@cached_per_context
def _price_doubt(context: RankingContext, max_price: int) -> Floats:
    dear, unknown = context.table.price > max_price, ~context.table.price_known & np.isnan(price_levels(context))
    return _where(unknown & dear, REQUEST.probably_too_dear) + _where(unknown & ~dear, REQUEST.unknown_price)


def _where(places: Mask, amount: float) -> Floats:
    return places * np.float32(amount)


@cached(WeakKeyDictionary(), key=lambda menus: menus)
def _high_aspects(menus: MenuModel) -> Floats:
    """The food, service, price and ambience scores that only the best places exceed."""
    known = [column[~np.isnan(column)] for column in menus.aspects.T]
    return np.array([np.quantile(scores, REASONS.praised_quantile) if len(scores) else np.inf for scores in known])


PUBLIC_SIGNALS: Sequence[Callable[[RankingContext], Contributions]] = (
    craving,
    craving_on_menu,
    occasion,
    server_opinions,
    vouched_for,
    usual_districts,
    crowd_taste,
    past_outings,
    distance,
    time_of_day,
    requested_price,
    menu_prices,
    diet_as_cuisine,
    guessed_cuisine,
    food_wishes,
    money_by_level,
)
"""These are given no diner, so their words may go on the card, in this order."""
PERSONAL_SIGNALS: Sequence[Callable[[RankingContext, Diner], Contributions]] = (
    stated_cuisines,
    own_price_limit,
    own_menu_prices,
    choice_of_mains,
    own_ratings,
    past_dinners,
)
"""These count for one diner, and only that diner sees their words."""
GROUP_SIGNALS: Sequence[Callable[[RankingContext, Sequence[Diner]], Contributions]] = (
    needs,
    food_to_eat,
    meatless_kitchens,
    affordable_diets,
    edible_craving,
    break_after_visit,
    new_to_the_diners,
    journeys,
)
"""These weigh the diners together. Their words are seen only by a diner whom the contribution names."""
