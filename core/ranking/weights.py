"""Every hand-set number of the ranking. Weights are in standard deviations of a person's happiness."""

from datetime import timedelta
from typing import NamedTuple

from core.places.table import ByKind
from core.requests.times import Meal


class MealWeights(NamedTuple):
    """How well each kind of place suits one meal of the day, and how long that meal takes there."""

    fit: ByKind
    breakfast_place: float
    """For a place that is known for breakfast."""
    minutes: ByKind = ByKind(restaurant=60, fast_food=30, cafe=45, pub=60, sweets=30)


class RequestWeights(NamedTuple):
    """For how a place stands towards the request."""

    unknown_hours: float = -0.1
    farthest: float = -1.2
    farthest_within_reach: float = -0.5
    """The group has said how far it will go, so nearness only settles close calls."""
    half_as_far_km: float = 8.0
    unknown_price: float = -0.2
    probably_too_dear: float = -0.6
    worst_at_craving: float = -3.0
    diet_as_sideline: float = -1.0
    """For a diet asked for as a cuisine, where a place caters for it but is not devoted to it."""
    guessed_cuisine: float = -20.0
    """For a place that only its name says serves the cuisine asked for. It follows all that are known to."""


class TravelWeights(NamedTuple):
    """For the journey from a diner's starting point."""

    farthest: float = -4.0
    longest_without_reviews: float = -16.0
    """Where how good a place is can only be guessed, the longest journey counts for more. It counts for all diners
    alike, since in one diner's score it would drown the others' tastes and needs."""
    free_km: float = 1.0
    """A starting point is only so exact."""
    close_km: float = 2.0
    far_km: float = 4.0
    """With `close_km`, for the words under For me."""


class WishWeights(NamedTuple):
    """For what a request wishes for, beyond its limits."""

    met: float = 6.0
    """It outweighs what a listing can say for a place where the wish is unknown."""
    unmet: float = -1.0
    """Where a place is known to lack something that is a matter of opinion."""
    confirmed_need: float = 4.0
    """A need that was asked for is the point of the meal, so it counts at a counter too."""
    every_food: float = 6.0
    unwanted_dish: float = -4.0
    not_nearby: float = -6.0
    next_door_km: float = 0.3
    half_as_near_km: float = 1.0
    meal_by_level: tuple[float, ...] = (10, 20, 45, 80)
    """A meal at each price level, in dollars, euros or pounds."""
    over_budget: float = -3.0
    """Where that is 40% over the budget. It doubles as that reaches twice the budget."""
    level_off: float = -3.0
    """For each `$` too few, or by an estimate too many."""
    estimated_price_share: float = 0.5


class NeedWeights(NamedTuple):
    """For diet and access needs."""

    confirmed: ByKind = ByKind(restaurant=4.0, fast_food=1.5, cafe=3.0, pub=4.0, sweets=1.0)
    """For each need. At a sit-down place it outweighs what a listing can say for a rival. At a counter it does not,
    because chains are the best-tagged places on the map."""
    devoted_share: float = 1.1
    limited_share: float = 0.4
    meatless_kitchen: float = -1.0
    """At a table of vegetarians and others, for a kitchen that cooks no meat or fish. One that feeds both is better."""
    by_prospect: tuple[float, ...] = (-5.0, -2.4, -1.5, 0.0)
    """Where a main course for the diner is unlikely, unknown, likely and known."""
    benchmark_rank: int = 5
    """Amounts count from the place that ranks so on them, so that a need which no place confirms costs nothing."""


class PublishedWeights(NamedTuple):
    """For what a restaurant's own menu says."""

    craving: float = 1.5
    wide_choice: float = 1.0
    half_choice: float = 4.0
    """So many main courses that suit a diner earn half of `wide_choice`."""
    unmarked_share: float = 0.8
    """Of a confirmed diet's worth, where the dishes look right but the menu does not mark them."""
    within_budget: float = 1.0
    over_budget: float = -3.0
    """Where even the cheap main courses cost more. It doubles as they reach twice the budget."""
    level_over: float = -1.5
    """For each `$` too many."""
    level_quantiles: tuple[float, ...] = (1 / 3, 0.8, 0.95)
    """Where `$`, `$$` and `$$$` end among the town's prices."""
    enough_prices: int = 3


class RatingWeights(NamedTuple):
    """For the stars that a diner or the server's members gave, and the places that they saved."""

    own_star: float = 0.35
    neutral_stars: float = 3.5
    server_star: float = 4.0
    server_star_with_reviews: float = 0.4
    """Where the crowd has spoken, a few friends add less."""
    neutral_voices: int = 2
    """The server's average of a place starts from so many neutral ratings."""
    favourite_stars: float = 5.0
    wanted_stars: float = 1.0
    """What a place that many want to try gains, in stars. One member's wish is worth half."""
    usual_district: float = 1.0
    """For each factor of e in the number of liked places around one."""
    district_km: float = 3.0
    most_neighbours: int = 100
    """Only so many of the best liked are compared."""
    never_again_stars: float = 2.0
    """A diner's own rating of this or less rules a place out."""


class VarietyWeights(NamedTuple):
    """For choosing the runners-up, and the order of the picks."""

    repeated_cuisine: float = -1.0
    recent_cuisine: float = -1.5
    """During a place's break, for the others of its cuisine. It is well under what a confirmed need is worth."""
    recent_meals: int = 3
    """Only so many meals count for that, or daily lunches would mark down every cuisine in town."""
    loved_cuisine: float = 2.5
    """For the first pick of a cuisine that a diner loves. It is less than a confirmed need is worth."""
    mix: float = 2.0
    """What the last pick may give up, so that a shortlist has both a place that the server likes and one new to it."""
    contenders: int = 40
    """How many of the best places are looked at first."""


class FairnessWeights(NamedTuple):
    """For past dinners."""

    credit_limit: float = 1.5
    credit_fade: float = 0.85
    """The share of a compromise that is still remembered one dinner later."""
    credit_rate: float = 1.7
    """Above 1, people take turns at a place they love, which costs less than meeting in the middle each time."""
    recent_visit: float = 3.0
    recent_half_life_days: float = 14.0
    break_after_visit: float = 6.0
    """More than a diner's own five stars can add. The server's approval is withheld as well."""
    break_days: tuple[int, int] = (14, 28)
    """The break holds in full until the first, and is over by the second."""


class ReasonThresholds(NamedTuple):
    """What a pick must reach for a reason to be given, and how much is said of it."""

    good_at_craving: float = 0.6
    praised_quantile: float = 0.75
    lately_days: int = 30
    most_reasons: int = 3
    most_guessed_dishes: int = 3


class LooseningLimits(NamedTuple):
    """How far beyond a narrow request to look."""

    enough_places: int = 10
    most_extra_km: float = 3.0
    time_step: timedelta = timedelta(minutes=30)
    time_steps: int = 48


MEALS = {
    Meal.BREAKFAST: MealWeights(ByKind(restaurant=-0.8, fast_food=-1.2, cafe=0.0, pub=-2.0, sweets=-0.8), 1.0),
    Meal.LUNCH: MealWeights(ByKind(restaurant=0.0, fast_food=-1.0, cafe=-0.7, pub=-0.6, sweets=-2.5), 0.0),
    Meal.DINNER: MealWeights(
        ByKind(restaurant=0.0, fast_food=-2.0, cafe=-2.5, pub=-0.5, sweets=-4.0),
        -1.5,
        ByKind(restaurant=90, fast_food=30, cafe=90, pub=90, sweets=30),
    ),
    Meal.LATE: MealWeights(ByKind(restaurant=0.0, fast_food=-0.5, cafe=-2.0, pub=-0.2, sweets=-2.0), -1.5),
}
REQUEST, NEEDS, RATINGS, VARIETY = RequestWeights(), NeedWeights(), RatingWeights(), VarietyWeights()
PUBLISHED, WISHES = PublishedWeights(), WishWeights()
FAIRNESS, REASONS, LOOSENING = FairnessWeights(), ReasonThresholds(), LooseningLimits()
TRAVEL = TravelWeights()
