"""What is asked of a meal: the group's request, and each person's standing preferences."""

from calendar import SATURDAY
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from enum import StrEnum, auto
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from core.dishes.spelling import key_of
from core.dishes.vocabulary import shipped_vocabulary
from core.errors import UserError
from core.geo import Point
from core.places.cuisines import all_cuisines
from core.places.diets import RULED_OUT_BY, Food, Need
from core.requests.occasions import ORDERED_IN

MAX_DINERS = 25
BIG_TABLE = 6
"""So many people need a booking, and more than a counter."""
WALKING_MINUTES_A_KM = 15
"""For a kilometre in a straight line, which is about a quarter longer along the streets."""
NEAR_KM = 5.0
"""How far from a spot to look, if no distance is given."""


class Meal(StrEnum):
    """The meals of a day, as a card names them."""

    BREAKFAST = "Breakfast"
    BRUNCH = "Brunch"
    LUNCH = "Lunch"
    DINNER = "Dinner"
    LATE = "A late bite"


def meal_at(at: datetime) -> Meal:
    if not 5 <= at.hour < 23:
        return Meal.LATE
    if at.hour < 10:
        return Meal.BREAKFAST
    if at.time() <= (time(12) if at.weekday() >= SATURDAY else time(11)):
        return Meal.BRUNCH
    return Meal.LUNCH if at.hour < 16 else Meal.DINNER


class Topic(StrEnum):
    """What a wish is about. The names are stored."""

    CUISINE = auto()
    DISH = auto()
    KIND = auto()
    EVERY_FOOD = auto()
    """The cuisines, dishes and kinds are wanted together. Without this wish, any one of them will do."""
    NEED = auto()
    INGREDIENT = auto()
    OCCASION = auto()
    PLACE = auto()
    ONLY_NAMED = auto()
    """The named places are the plan or the whole ballot. Without this wish, they are suggestions."""
    BRUNCH = auto()
    """The meal was called so, at an hour that would not show it."""
    TITLE = auto()
    SEATS = auto()
    """Either of these two makes the meal a meet-up."""
    PRICE = auto()
    """The value is a range of price levels, such as "2-3"."""
    BUDGET = auto()
    """The amount is the most to pay a head, and the value the currency's sign if that is known."""
    TOWN = auto()
    """The value is the name of an area other than the server's own."""
    SPOT = auto()
    DISTANCE = auto()
    """In kilometres."""
    WALK = auto()
    """In minutes."""
    NO_LIMIT = auto()
    """It only drops earlier wishes: those on "price", "food" or "distance", or "all"."""


FOODS = (Topic.CUISINE, Topic.DISH, Topic.KIND)
WHERE = (Topic.SPOT, Topic.DISTANCE, Topic.WALK)
_SUBJECTS = {
    **dict.fromkeys((*FOODS, Topic.EVERY_FOOD, Topic.ONLY_NAMED), "food"),
    **dict.fromkeys((Topic.PRICE, Topic.BUDGET), "price"),
    **dict.fromkeys((Topic.DISTANCE, Topic.WALK), "distance"),
    Topic.SPOT: "spot",
    Topic.TITLE: "title",
}


class Wish(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that a request asks for or rules out."""

    topic: Topic
    value: str = ""
    wanted: bool = True
    amount: float = 0
    places: tuple[str, ...] = ()
    """The IDs of a named place's branches."""
    point: Point | None = None
    """Where a spot is."""

    @property
    def subjects(self) -> set[object]:
        """A later wish replaces any earlier one with which it shares a subject."""
        if self.topic is Topic.NO_LIMIT:
            return {self.value, "spot"} if self.value == "distance" else {self.value}
        if self.wanted and self.topic in _SUBJECTS:
            return {(self.topic, self.value), _SUBJECTS[self.topic]}
        return {(self.topic, self.value)}


def merged(earlier: Iterable[Wish], later: Sequence[Wish]) -> tuple[Wish, ...]:
    """Return the later wishes, after those of the earlier ones that they do not replace."""
    replaced = {subject for wish in later for subject in wish.subjects}
    kept = [wish for wish in earlier if "all" not in replaced and replaced.isdisjoint(wish.subjects)]
    return tuple(dict.fromkeys(wish for wish in (*kept, *later) if wish.topic is not Topic.NO_LIMIT))


def town_of(wishes: Iterable[Wish]) -> str:
    """Return the area that a trip goes to, or nothing for the server's own."""
    return next((wish.value for wish in wishes if wish.topic is Topic.TOWN), "")


def is_night_in(wishes: Iterable[Wish]) -> bool:
    return any(wish.topic is Topic.OCCASION and wish.wanted and wish.value in ORDERED_IN for wish in wishes)


class DinnerRequest(msgspec.Struct, frozen=True, omit_defaults=True):
    """When a group wants to eat, and what it wishes for. All of it is public, except where its spot is."""

    at: datetime
    """On the wall clock of the area."""
    wishes: tuple[Wish, ...] = ()

    def wanted(self, topic: Topic) -> list[str]:
        return [wish.value for wish in self.wishes if wish.topic is topic and wish.wanted]

    def refused(self, topic: Topic) -> list[str]:
        return [wish.value for wish in self.wishes if wish.topic is topic and not wish.wanted]

    def wish(self, topic: Topic) -> Wish | None:
        """Return the wish on a topic that takes only one."""
        return next((wish for wish in reversed(self.wishes) if wish.topic is topic), None)

    def place_ids(self, wanted: bool) -> list[str]:
        """Return the places that are suggested, or else those that are ruled out."""
        return [place for wish in self.wishes if wish.wanted == wanted for place in wish.places]

    def without(self, *topics: Topic) -> "DinnerRequest":
        """Return the request less what it wants on these topics. What it rules out stays so."""
        return replace(self, wishes=tuple(wish for wish in self.wishes if not (wish.wanted and wish.topic in topics)))

    def with_wishes(self, *wishes: Wish) -> "DinnerRequest":
        return replace(self, wishes=merged(self.wishes, wishes))

    @property
    def meal(self) -> Meal:
        return Meal.BRUNCH if self.wish(Topic.BRUNCH) and 9 <= self.at.hour < 16 else meal_at(self.at)

    @property
    def is_off_hours(self) -> bool:
        """Whether it is in the morning or late at night, when most places are shut."""
        return self.meal not in (Meal.LUNCH, Meal.DINNER) or self.at.hour >= 22

    @property
    def is_plan(self) -> bool:
        """Whether it says where to go, so that there is nothing to vote on."""
        return bool(self.wish(Topic.ONLY_NAMED)) and len(self.wanted(Topic.PLACE)) == 1

    @property
    def is_meetup(self) -> bool:
        return bool(self.wish(Topic.SEATS) or self.wish(Topic.TITLE))

    @property
    def town(self) -> str:
        return town_of(self.wishes)

    @property
    def is_night_in(self) -> bool:
        return is_night_in(self.wishes)

    def needs_that_count(self, needs: Iterable[Need]) -> tuple[Need, ...]:
        """Return those of a diner's needs that the place must meet. Its steps do not matter at a night in."""
        return tuple(need for need in needs if need is not Need.STEP_FREE or not self.is_night_in)

    def added_to(self, own: "Preferences") -> "Preferences":
        """Return a diner's preferences at this meal. A need or an avoided food in the request counts for everyone."""
        needs = tuple(dict.fromkeys(self.needs_that_count(own.needs) + self.preferences.needs))
        return replace(own, needs=needs, avoids=own.avoids | self.preferences.avoids)

    @property
    def seats(self) -> int:
        return int(wish.amount) if (wish := self.wish(Topic.SEATS)) else MAX_DINERS

    @property
    def preferences(self) -> "Preferences":
        """What this meal needs of a place. Nothing says whose need it is, so it counts as everyone's."""
        needs = tuple(map(Need, self.wanted(Topic.NEED)))
        return Preferences(avoids=Food.named(self.refused(Topic.INGREDIENT)), needs=needs)

    @property
    def budget(self) -> float | None:
        return wish.amount if (wish := self.wish(Topic.BUDGET)) else None

    @property
    def price_levels(self) -> tuple[int, int]:
        """The lowest and the highest that will do."""
        wish = self.wish(Topic.PRICE)
        return (int(wish.value[0]), int(wish.value[-1])) if wish else (1, 4)

    @property
    def within_km(self) -> float | None:
        if walk := self.wish(Topic.WALK):
            return walk.amount / WALKING_MINUTES_A_KM
        if distance := self.wish(Topic.DISTANCE):
            return distance.amount
        return NEAR_KM if self.wish(Topic.SPOT) else None

    @property
    def craving(self) -> str:
        """The dish that an order starts with, or nothing."""
        return next(iter(self.wanted(Topic.DISH)), "")

    @property
    def unwanted_dishes(self) -> list[str]:
        """The dishes that are ruled out. "No pizza" covers the dish as well as the cuisine."""
        return [*self.refused(Topic.DISH), *filter(None, map(dish_of, self.refused(Topic.CUISINE)))]

    def without_spot(self) -> "DinnerRequest":
        """Return the request less its spot, which may be its host's home, and any distance from it."""
        return self.without(*WHERE) if self.wish(Topic.SPOT) else self


class ChannelDefaults(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a channel's requests start from."""

    usual_time: time | None = None
    wishes: tuple[Wish, ...] = ()


class Preferences(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a person has said about themselves."""

    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    avoids: Food = Food.NONE
    needs: tuple[Need, ...] = ()
    max_price: int | None = None

    @property
    def off_the_plate(self) -> Food:
        return _off_the_plate(self.avoids, self.needs)


@lru_cache(1024)  # Combining flags is slow, and one ranking asks a hundred times.
def _off_the_plate(foods: Food, needs: tuple[Need, ...]) -> Food:
    for need in needs:
        foods |= RULED_OUT_BY[need]
    return foods


def check_party_size(size: int) -> None:
    if size > MAX_DINERS:
        raise UserError(f"A dinner takes up to {MAX_DINERS} people, guests included.")


def dish_of(cuisine: str) -> str:
    """The dish that a cuisine such as pizza is named after, or nothing."""
    dish = shipped_vocabulary().get(key_of(all_cuisines()[cuisine].label))
    return dish.name if dish else ""
