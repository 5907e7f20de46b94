"""Each signal, and each of its weights, keeps a promise that is broken without it.

A case is two places, of which the second would come first if it were not for the signal. Adding a signal or a weight
means adding a case.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np
import pytest

from core.area import Area, AreaFacts
from core.geo import Point
from core.places.diets import Food, Need, Support
from core.places.place import Kind, PriceRange
from core.ranking import rank, signals
from core.ranking.context import RankingContext
from core.ranking.diner import Diner
from core.ranking.history import History
from core.ranking.opinions import Opinions
from core.ranking.recommend import Selection
from core.ranking.weights import Weights
from core.requests.request import DinnerRequest, Preferences, Topic, Wish
from tests.towns import FRIDAY, area_of, names, opinions_of, place, ranked

SIGNALS = [*signals.OWN_SIGNALS, *signals.TABLE_SIGNALS]
VARIETY = {"repeated_cuisine", "loved_cuisine", "missing_from_card"}
SHAPES = {"half_km", "half_nearby_km", "need_shares", "recent_meals", "lunch_break_speed"}
"""These shape an amount that another weight gives."""
SLOTS = {"reserved_within", "first_within", "few_confirmed"}
"""These keep a card's slots for some sorts of place. The stories in `test_stories.py` fail without them."""

CENTRE, HEAD_START = Point(50, 10), 0.01


def listed(name, serves=(), lat=CENTRE.lat, **facts):
    return place(name, *serves, lat=lat, lon=CENTRE.lon, **facts)


@dataclass
class Case:
    """`better` and `worse` are the places' facts, and `diners` the fields of each diner."""

    signal: str
    weight: str | None
    better: dict = field(default_factory=dict)
    worse: dict = field(default_factory=dict)
    wishes: tuple = ()
    diners: tuple = ({},)
    opinions: Opinions = field(default_factory=opinions_of)
    at: datetime = FRIDAY
    reviews: int = 0
    history: History = field(default_factory=History)

    def lead(self, **weights):
        """By how much the least happy diner's score of the better place exceeds that of the worse."""
        others = listed("Wren", ["Thai"]), listed("Finch", lat=NORTH["start"].lat)
        area = area_of([listed("Heron", **self.better), listed("Otter", **self.worse), *others])
        area = replace(area, facts=AreaFacts("town", "1", "yelp", self.reviews))
        diners = [Diner(area.taste.crowd, **fields) for fields in self.diners]
        request = DinnerRequest(self.at, self.wishes)
        context = RankingContext(area, request, CENTRE, self.opinions, weights=Weights(**weights), history=self.history)
        scores = rank.Ranking.of(context, [diner.at_meal(request) for diner in diners]).scores.min(axis=0)
        return scores[0] - scores[1] - HEAD_START


@pytest.fixture(autouse=True)
def no_taste_in_listings(monkeypatch):
    """What a listing suggests of a place would otherwise decide some of the cases."""
    monkeypatch.setattr(Area, "happiness", lambda area, planes: np.zeros((len(planes), len(area.places)), np.float32))


def km(distance):
    return {"lat": 50 + distance / 111}


def stating(**preferences):
    return {"preferences": Preferences(**preferences)}


def vegan(level):
    return {"supports": {Need.VEGAN: level}}


def wishing(occasion, wanted=True):
    return (Wish(Topic.OCCASION, occasion, wanted),)


THAI, GREEK, CHEAP = {"serves": ["Thai"]}, {"serves": ["Greek"]}, (Wish(Topic.PRICE, "1-1"),)
RAMEN = {"serves": ["Ramen"]}
NORTH, BOTH_LOVE_THE_WORSE = {"start": Point(50.1, 10)}, opinions_of(favourites={1: ["Ana", "Ben"]})
QUIET, LOUD = ({"attributes": {"NoiseLevel.quiet": is_quiet}} for is_quiet in (True, False))
CASES = {
    "a loved cuisine": Case("taste", None, THAI, GREEK, diners=[stating(likes=("Thai",))]),
    "a disliked cuisine": Case("taste", None, THAI, GREEK, diners=[{}, stating(dislikes=("Greek",))]),
    "one's own stars": Case("taste", "own_star", diners=[{"stars": {0: 5, 1: 4}}]),
    "the journey of whoever is otherwise least happy": Case(
        "journeys", "journey", km(5.7), km(5.42), diners=[NORTH | {"credit": 1}, {}]
    ),
    "a friend's favourite": Case("friends", "server_star", opinions=opinions_of(favourites={0: ["Ben"]})),
    "the same beside reviews": Case(
        "friends", "server_star_with_reviews", opinions=opinions_of(favourites={0: ["Ben"]}), reviews=1000
    ),
    "the server's low stars": Case("friends", "server_star", opinions=opinions_of({1: [3, 3]})),
    "a place to try": Case("friends", "wanted_stars", opinions=opinions_of(wanted={0: ["Ben"]})),
    "a place known for the dish": Case(
        "food", "wanted_food", {"serves": ["Ramen"]}, {"serves": ["Japanese"]}, (Wish(Topic.DISH, "ramen"),)
    ),
    "both of the foods": Case(
        *("food", "wanted_food", {"serves": ["Thai", "Noodles"]}, THAI),
        (Wish(Topic.CUISINE, "Thai"), Wish(Topic.CUISINE, "Noodles"), Wish(Topic.EVERY_FOOD)),
    ),
    "less of an unwanted dish": Case(
        "food", "unwanted_dish", GREEK, THAI, (Wish(Topic.DISH, "pad thai", wanted=False),)
    ),
    "a known cuisine before a guess": Case(
        "food", "guessed_cuisine", THAI, {"guessed_cuisines": ("Thai",)}, (Wish(Topic.CUISINE, "Thai"),)
    ),
    "confirmed access": Case(
        "diet",
        "confirmed_need",
        {"supports": {Need.STEP_FREE: Support.YES}},
        diners=[{}, stating(needs=(Need.STEP_FREE,))],
    ),
    "a need in the request before a favourite": Case(
        *("diet", "requested_need", vegan(Support.YES), vegan(Support.LIMITED), (Wish(Topic.NEED, "vegan"),)),
        opinions=opinions_of(favourites={1: ["Ana", "Ben", "Chi", "Dev"]}),
    ),
    "a main course to eat": Case(
        "diet", "main_course", {"serves": ["Indian"]}, {"serves": ["Pizza"]}, diners=[stating(avoids=Food.GLUTEN)]
    ),
    "no seafood place for a shellfish allergy": Case(
        *("diet", "avoided_staple", {"serves": ["Cajun/Creole"]}, {"serves": ["Cajun/Creole", "Seafood"]}),
        diners=[{}, stating(avoids=Food.SHELLFISH)],
    ),
    "a kitchen that feeds both": Case(
        "diet", "meatless_kitchen", vegan(Support.YES), vegan(Support.ONLY), diners=[{}, stating(needs=(Need.VEGAN,))]
    ),
    "somewhere fancy": Case("price", "price_level_off", {"price": 3}, {"price": 1}, (Wish(Topic.PRICE, "3-4"),)),
    "a diner's own price limit": Case("price", "unknown_price", {"price": 2}, diners=[{}, stating(max_price=2)]),
    "probably cheap": Case("price", "guessed_price_share", {"kind": Kind.FAST_FOOD}, wishes=CHEAP),
    "a menu that is mostly within the budget": Case(
        *("price", "over_budget", {"mains": PriceRange(90, 110, "kr")}, {"mains": PriceRange(90, 240, "kr")}),
        (Wish(Topic.BUDGET, amount=120),),
    ),
    "a price level that is mostly within the budget": Case(
        "price", "over_budget", {"price": 1}, {"price": 2}, (Wish(Topic.BUDGET, "£", amount=14),)
    ),
    "closer to the centre": Case("distance", "far", km(1), km(4)),
    "nearby before a favourite": Case(
        "distance", "not_nearby", km(0.2), km(3), wishing("nearby"), opinions=BOTH_LOVE_THE_WORSE
    ),
    "halfway, whoever is least happy": Case(
        "distance", "longest_journey", km(5.5), km(0), diners=[NORTH, {"credit": 1.5}]
    ),
    "known to be open": Case("hours", "unknown_hours", {"hours": "24/7"}),
    "a site that works": Case("hours", "site_is_down", worse={"site_is_down": True}),
    "known to be open at night, before a favourite": Case(
        "hours", "unknown_off_hours", {"hours": "24/7"}, opinions=BOTH_LOVE_THE_WORSE, at=FRIDAY.replace(hour=1)
    ),
    "no counter for a big table": Case("occasion", "counter_for_big_table", THAI, RAMEN, diners=[{}] * 6),
    "no counter for a treat": Case("occasion", "counter_for_treat", THAI, RAMEN, wishing("classy")),
    "a rest for a place that lost": Case("repetition", "passed_over", history=History(passed_over=[[1]])),
    "no cafe for dinner": Case("occasion", "kind_by_meal", worse={"kind": Kind.CAFE}),
    "a breakfast place for breakfast": Case(
        "occasion", "breakfast_place", {"serves": ["Breakfast & Brunch"]}, at=FRIDAY.replace(hour=8)
    ),
    "known to be quiet": Case("occasion", "wish_met", QUIET, wishes=wishing("quiet")),
    "not known to be loud": Case("occasion", "wish_unmet", worse=LOUD, wishes=wishing("quiet")),
    "not quiet": Case("occasion", "wish_met", worse=QUIET, wishes=wishing("quiet", wanted=False)),
    "somewhere new": Case("occasion", "wish_met", wishes=wishing("new"), diners=[{}, {"stars": {1: 3.5}}]),
    "well rated before a place to try": Case(
        "occasion", None, wishes=wishing("well rated"), opinions=opinions_of({0: [4.5]}, wanted={1: ["Ben"]})
    ),
    "a break even from a favourite": Case(
        "repetition", None, diners=[{}, {"days_since_visit": {1: 10}}], opinions=BOTH_LOVE_THE_WORSE
    ),
    "a change of cuisine": Case(
        "repetition", "recent_cuisine", GREEK, diners=[{"days_since_visit": {2: 7}}], worse=THAI
    ),
    "the turn of whoever gave way": Case(
        "turns", None, diners=[{"stars": {0: 5, 1: 4}, "credit": 1}, {"stars": {0: 4, 1: 5}}]
    ),
}


def zero(weight):
    if isinstance(weight, dict):
        return {key: zero(value) for key, value in weight.items()}
    return (0.0,) * len(weight) if isinstance(weight, tuple) else 0.0


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_promise_is_kept_with_its_signal_and_weight_and_broken_without(case, monkeypatch):
    assert case.lead() > 0
    if case.weight:
        assert case.lead(**{case.weight: zero(getattr(Weights(), case.weight))}) < 0
    for name in ("OWN_SIGNALS", "TABLE_SIGNALS"):
        monkeypatch.setattr(rank, name, [one for one in getattr(rank, name) if one.__name__ != case.signal])
    assert case.lead() < 0


@pytest.mark.parametrize(
    ("weight", "loved", "opinions"),
    [
        ("repeated_cuisine", (), opinions_of({row: [3.6] for row in range(4)} | {4: [3.55]})),
        ("loved_cuisine", ("Greek",), opinions_of(wanted={row: ["Ana"] for row in range(4)})),
        ("missing_from_card", (), opinions_of({4: [3.6]}, wanted={row: ["Ana"] for row in range(4)})),
    ],
)
def test_a_card_of_one_sort_of_place_makes_room_for_another(weight, loved, opinions):
    area = area_of(
        [*(listed(name, ["Thai"]) for name in ("Heron", "Otter", "Wren", "Finch")), listed("Stoat", ["Greek"])]
    )
    diners = [Diner(area.taste.crowd, Preferences(likes=loved)), Diner(area.taste.crowd)]
    without = Weights(**dict.fromkeys(VARIETY, 0))
    for weights in (without, without._replace(**{weight: getattr(Weights(), weight)})):
        found = ranked(area, diners, selection=Selection(), opinions=opinions, weights=weights)
        assert ("Stoat" in names(found)) == (weights is not without)


def test_every_signal_and_weight_has_a_case():
    assert {case.signal for case in CASES.values()} == {signal.__name__ for signal in SIGNALS}
    assert {case.weight for case in CASES.values()} - {None} == {*Weights._fields} - VARIETY - SHAPES - SLOTS
