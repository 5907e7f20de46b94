"""Stage 2: bounded offsets to happiness, in standard deviations, added after fitting so that no history drowns them."""

from collections.abc import Mapping, Sequence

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


def adjust(happiness: Floats, occasion: Occasion, diners: Sequence[Diner], server_stars: ServerStars) -> None:
    """Change a diners-by-places matrix in place."""
    happiness += _shared_offsets(occasion, server_stars)
    table, (sorts, sort) = occasion.table, occasion.table.sorts
    price_doubt = _price_doubt(sorts, occasion.wishes.max_price)
    for scores, diner in zip(happiness, diners, strict=True):
        stated = diner.preferences
        # Max-min listens to whoever is lowest, so counting someone as less happy gives them more say.
        scores -= (price_doubt + _misgivings(sorts, stated) + diner.credit).astype(np.float32).take(sort)
        if stated.likes or stated.dislikes:
            scores += stated_offsets(table.serves, len(table), stated.likes, stated.dislikes)
        scores[list(diner.stars)] += OWN_STAR * (np.fromiter(diner.stars.values(), float) - NEUTRAL_STARS)
        scores[list(diner.days_since_visit)] -= recency_penalty(np.fromiter(diner.days_since_visit.values(), float))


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
        offsets -= farthest * np.where(np.isnan(occasion.km), 0.5, occasion.km / (occasion.km + HALF_AS_FAR_KM))
    if occasion.craving is not None:
        offsets += CRAVING * (occasion.craving - 1)
    total, count = np.array(list(server_stars.values())).reshape(-1, 2).T
    offsets[list(server_stars)] += SERVER_STAR * (total - NEUTRAL_STARS * count) / (count + NEUTRAL_VOICES)
    return offsets


def _misgivings(table: PlaceTable, preferences: Preferences) -> Floats:
    doubt = _price_doubt(table, preferences.max_price)
    for need in preferences.needs:
        doubt += UNKNOWN_NEED * table.meets(need, None) + LIMITED_NEED * table.meets(need, Support.LIMITED)
    return np.minimum(doubt, MOST_DOUBT) + LITTLE_TO_EAT * table.has_only(preferences.off_the_plate)


def _price_doubt(table: PlaceTable, max_price: int | None) -> Floats:
    if not max_price:
        return np.zeros(len(table))
    return np.where(table.price > max_price, PROBABLY_TOO_DEAR, UNKNOWN_PRICE) * ~table.price_known
