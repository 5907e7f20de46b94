"""The hand-set sizes of the ranking's adjustments, in standard deviations of a person's happiness."""

from typing import NamedTuple

from core.places.table import ByKind
from core.requests.times import Meal


class MealWeights(NamedTuple):
    fit: ByKind
    breakfast_place: float
    """For a place that is known for breakfast."""


class RequestWeights(NamedTuple):
    unknown_hours: float = -0.3
    farthest: float = -1.2
    farthest_within_reach: float = -0.5
    """The group has said how far it will go, so nearness only settles close calls."""
    half_as_far_km: float = 8.0
    unknown_price: float = -0.2
    probably_too_dear: float = -0.6
    worst_at_craving: float = -3.0
    diet_as_sideline: float = -1.0
    """For a diet asked for as a cuisine, where a place caters for it but is not devoted to it."""


class NeedWeights(NamedTuple):
    confirmed: ByKind = ByKind(restaurant=4.0, fast_food=1.5, cafe=3.0, pub=4.0, sweets=1.0)
    """For each need. At a sit-down place it outweighs what a listing can say for a rival. At a counter it does not,
    because chains are the best-tagged places on the map."""
    devoted_share: float = 1.1
    limited_share: float = 0.4
    by_prospect: tuple[float, ...] = (-5.0, -2.4, -1.5, 0.0)
    """Where a main course for the diner is unlikely, unknown, likely and known."""
    benchmark_rank: int = 5
    """Amounts count from the place that ranks so on them, so that a need which no place confirms costs nothing."""


class RatingWeights(NamedTuple):
    own_star: float = 0.35
    server_star: float = 0.4
    neutral_stars: float = 3.5
    neutral_voices: int = 2
    """The server's average starts from so many neutral ratings."""


class VarietyWeights(NamedTuple):
    repeated_cuisine: float = -1.0
    loved_cuisine: float = 2.5
    """For the first pick of a cuisine that a diner loves. It is less than a confirmed need is worth."""


MEALS = {
    Meal.BREAKFAST: MealWeights(ByKind(restaurant=-0.8, fast_food=-1.2, cafe=0.0, pub=-2.0, sweets=-0.8), 1.0),
    Meal.LUNCH: MealWeights(ByKind(restaurant=0.0, fast_food=-1.0, cafe=-0.7, pub=-0.6, sweets=-2.5), 0.0),
    Meal.DINNER: MealWeights(ByKind(restaurant=0.0, fast_food=-2.0, cafe=-2.5, pub=-0.5, sweets=-4.0), -1.5),
    Meal.LATE: MealWeights(ByKind(restaurant=0.0, fast_food=-0.5, cafe=-2.0, pub=-0.2, sweets=-2.0), -1.5),
}
REQUEST, NEEDS, RATINGS, VARIETY = RequestWeights(), NeedWeights(), RatingWeights(), VarietyWeights()
