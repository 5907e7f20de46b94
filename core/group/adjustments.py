"""Stage 2: bounded offsets to happiness, in standard deviations, added after fitting so that no history drowns them."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np

from core.arrays import Floats
from core.diets import Support
from core.group.fairness import recency_penalty
from core.group.occasion import Occasion
from core.group.request import Diner, Preferences
from core.group.table import PlaceTable
from core.hours import UNKNOWN
from core.taste.stated import stated_offsets
from core.when import Meal, meal_at

# In the order of Kind: restaurant, fast food, cafe, pub, sweets.
MEAL_FIT = {
    Meal.BREAKFAST: (-0.8, -1.2, 0.0, -2.0, -0.8),
    Meal.LUNCH: (0.0, -1.0, -0.7, -0.6, -2.5),
    Meal.DINNER: (0.0, -2.0, -2.5, -0.5, -4.0),
    Meal.LATE: (0.0, -0.5, -2.0, -0.2, -2.0),
}
BREAKFAST_PLACE_FIT = {Meal.BREAKFAST: 1.0, Meal.LUNCH: 0.0, Meal.DINNER: -1.5, Meal.LATE: -1.5}
FARTHEST = 1.2
FARTHEST_WITHIN_REACH = 0.5
"""The group has said how far it will go, so nearness only settles close calls."""
HALF_AS_FAR_KM = 8.0
UNKNOWN_HOURS = 0.3
UNKNOWN_PRICE = 0.2
PROBABLY_TOO_DEAR = 0.6
UNKNOWN_NEED = 1.0
LIMITED_NEED = 0.6
# Chains are the best-tagged places on the map, so all of one diner's doubts cost less than fast food at dinner.
MOST_DOUBT = 1.3
LITTLE_TO_EAT = 2.0
CRAVING = 3.0
OWN_STAR = 0.35
SERVER_STAR = 0.4
NEUTRAL_STARS = 3.5
NEUTRAL_VOICES = 2


ServerStars = Mapping[int, tuple[float, int]]
"""For each row that the server's members rated: the sum of their stars, and how many they were."""


def adjust(happiness: Floats, occasion: Occasion, diners: Sequence[Diner], server_stars: ServerStars) -> Floats:
    """Take and return a diners-by-places matrix."""
    adjusted, table = happiness + _shared_offsets(occasion, server_stars), occasion.table
    price_doubt = cache(partial(_price_doubt, table))
    for scores, diner in zip(adjusted, diners, strict=True):
        _add_stated(scores, table, diner.preferences, price_doubt(diner.preferences.max_price))
        scores[list(diner.stars)] += OWN_STAR * (np.fromiter(diner.stars.values(), float) - NEUTRAL_STARS)
        scores[list(diner.days_since_visit)] -= recency_penalty(np.fromiter(diner.days_since_visit.values(), float))
        # Max-min listens to whoever is lowest, so counting someone as less happy gives them more say.
        scores -= diner.credit
    return adjusted


def _shared_offsets(occasion: Occasion, server_stars: ServerStars) -> Floats:
    table, wishes = occasion.table, occasion.wishes
    meal = meal_at(wishes.at.time())
    offsets = np.array(MEAL_FIT[meal], np.float32).take(table.kind)
    unknown_hours = occasion.opening == UNKNOWN
    offsets -= np.float32(UNKNOWN_HOURS) * unknown_hours
    # Hours that say "open" answer the doubt that a breakfast place serves dinner.
    in_question = table.serving(["Breakfast & Brunch"]) & (unknown_hours | (meal is Meal.BREAKFAST))
    offsets += np.float32(BREAKFAST_PLACE_FIT[meal]) * in_question
    if wishes.origin:
        farthest = FARTHEST_WITHIN_REACH if wishes.within_km else FARTHEST
        offsets -= farthest * np.nan_to_num(occasion.km / (occasion.km + HALF_AS_FAR_KM), nan=0.5)
    if wishes.max_price:
        offsets -= _price_doubt(table, wishes.max_price)
    if occasion.craving is not None:
        offsets += CRAVING * (occasion.craving - 1)
    total, count = np.array(list(server_stars.values())).reshape(-1, 2).T
    offsets[list(server_stars)] += SERVER_STAR * (total - NEUTRAL_STARS * count) / (count + NEUTRAL_VOICES)
    return offsets


def _add_stated(scores: Floats, table: PlaceTable, preferences: Preferences, doubt: Floats) -> None:
    if preferences.likes or preferences.dislikes:
        scores += stated_offsets(table.serves, len(table), preferences.likes, preferences.dislikes)
    if preferences.needs or preferences.max_price:
        for need in preferences.needs:
            doubt = doubt + np.float32(UNKNOWN_NEED) * table.meets(need, None)
            doubt += np.float32(LIMITED_NEED) * table.meets(need, Support.LIMITED)
        scores -= np.minimum(doubt, MOST_DOUBT)
    if foods := preferences.off_the_plate:
        scores -= np.float32(LITTLE_TO_EAT) * table.has_only(foods)


def _price_doubt(table: PlaceTable, max_price: int | None) -> Floats:
    if not max_price:
        return np.zeros(len(table), np.float32)
    too_dear = table.price > max_price
    guessed = ~table.price_known
    return np.float32(PROBABLY_TOO_DEAR) * (guessed & too_dear) + np.float32(UNKNOWN_PRICE) * (guessed & ~too_dear)
