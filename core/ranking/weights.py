"""The ranking's hand-set numbers."""

from collections.abc import Mapping
from typing import NamedTuple

from core.places.diets import Support
from core.places.table import ByKind
from core.requests.request import Meal

_BY_MEAL = {
    Meal.BREAKFAST: ByKind(restaurant=-0.8, fast_food=-1.2, cafe=0.0, pub=-2.0, sweets=-0.8),
    Meal.BRUNCH: ByKind(restaurant=-0.5, fast_food=-2.5, cafe=0.0, pub=-1.2, sweets=-1.5),
    Meal.LUNCH: ByKind(restaurant=0.0, fast_food=-1.0, cafe=-0.7, pub=-0.6, sweets=-2.5),
    Meal.DINNER: ByKind(restaurant=0.0, fast_food=-2.0, cafe=-2.5, pub=-0.5, sweets=-4.0),
    Meal.LATE: ByKind(restaurant=-1.0, fast_food=0.0, cafe=-2.0, pub=-0.2, sweets=-2.0),
}


class Weights(NamedTuple):
    """What each signal adds to a place's score, in standard deviations of a person's happiness."""

    # Taste
    own_star: float = 0.35
    """For each star by which a diner's own rating of the place is above neutral."""

    # Friends
    server_star: float = 4.0
    """For each star by which the server's average is above neutral."""
    server_star_with_reviews: float = 0.4
    """The same in an area with reviews, where a few friends add less."""
    wanted_stars: float = 1.0
    """The stars that a place gains if many want to try it. One member's wish is worth half."""

    # Food
    wanted_food: float = 3.0
    """For a place that surely has a food that was asked for, and does it well."""
    unwanted_dish: float = -4.0
    guessed_cuisine: float = -20.0
    """Where only the name suggests the cuisine that was asked for, so that it follows all that are known to have it."""

    # Diet
    confirmed_need: ByKind = ByKind(restaurant=4.0, fast_food=1.5, cafe=3.0, pub=4.0, sweets=1.0)
    """For each need that the place is known to meet. Counters get less, since chains are the best tagged."""
    requested_need: float = 4.0
    """More for a need that the request names, which is the point of the meal."""
    need_shares: Mapping[Support, float] = {Support.ONLY: 1.1, Support.YES: 1.0, Support.LIMITED: 0.4}
    main_course: tuple[float, ...] = (-5.0, -2.4, -1.5, 0.0)
    """Where a main course for the worst-served diner is unlikely, unknown, likely and known."""
    avoided_staple: float = -4.0
    """For a cuisine that rests mostly on what somebody avoids, as seafood does on shellfish."""
    meatless_kitchen: float = -1.0
    """For a wholly vegetarian place, at a table of vegetarians and others. One that feeds both is better."""

    # Price
    price_level_off: float = -3.0
    """For each price level outside the limits."""
    over_budget: float = -3.0
    """For a typical main course that costs 40% more than the budget. It doubles at twice the budget."""
    guessed_price_share: float = 0.5
    unknown_price: float = -0.6

    # Distance. Each penalty is for a place very far away; half of it applies at `half_km`.
    far: float = -1.2
    half_km: float = 8.0
    not_nearby: float = -6.0
    """For the way beyond the request's limit, or beyond next door if it asks for somewhere near."""
    half_nearby_km: float = 1.0
    journey: float = -4.0
    longest_journey: float = -16.0
    """Only in an area without reviews, where how good a place is can only be guessed."""

    # Hours
    unknown_hours: float = -0.1
    unknown_off_hours: float = -12.0
    site_is_down: float = -1.0
    """Such a place may have closed. A favourite still outweighs it."""

    # Occasion
    kind_by_meal: Mapping[Meal, ByKind] = _BY_MEAL
    breakfast_place: float = 1.5
    counter_for_big_table: float = -2.5
    counter_for_treat: float = -8.0
    wish_met: float = 6.0
    wish_unmet: float = -1.0

    # Repetition
    recent_cuisine: float = -1.5
    recent_meals: int = 3
    """Only so many meals mark their cuisines down, or daily lunches would mark down every cuisine in town."""
    passed_over: float = -2.5
    """For a place that lost on the channel's last card. It fades by a fifth with each later card."""
    lunch_break_speed: float = 5.0

    # Choosing the runners-up
    reserved_within: float = 5.0
    """A slot that is kept for some sort of place goes unfilled if, diets apart, the best of them is further behind."""
    first_within: float = 9.0
    """The same for the first slot, which is kept for a place that is known to meet the needs."""
    few_confirmed: int = 25
    """With no more places than this confirmed for the table's needs, a slot is kept for a likely one."""
    repeated_cuisine: float = -1.0
    loved_cuisine: float = 2.5
    """For the first pick of a cuisine that a diner loves."""
    missing_from_card: float = 2.0
    """For a last pick that gives the card a loved cuisine, a place that the server likes, or one that is new to it."""
