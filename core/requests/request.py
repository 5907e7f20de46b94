"""What is asked of a meal: the group's request, and each person's standing preferences."""

from datetime import datetime
from functools import lru_cache

import msgspec

from core.dishes.spelling import key_of
from core.dishes.vocabulary import shipped_vocabulary
from core.errors import UserError
from core.geo import Point
from core.places.cuisines import all_cuisines
from core.places.diets import RULED_OUT_BY, Food, Need
from core.places.place import Kind
from core.requests.occasions import OCCASIONS
from core.requests.understood import Question

MAX_DINERS = 25
WALKING_MINUTES_A_KM = 15
"""For a kilometre in a straight line, which is about a quarter longer along the streets."""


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


class UnknownCravingError(UserError):
    """No dish has the name that was asked for."""

    def __init__(self, craving: str) -> None:
        super().__init__(f"I don't know a dish called “{craving}”. Try another name for it, or ask for a cuisine.")


def check_party_size(size: int) -> None:
    if size > MAX_DINERS:
        raise UserError(f"A dinner takes up to {MAX_DINERS} people, guests included.")


def dish_of(cuisine: str) -> str:
    """The dish that a cuisine such as pizza is named after, or nothing."""
    dish = shipped_vocabulary().get(key_of(all_cuisines()[cuisine].label))
    return dish.name if dish else ""


class RequestOptions(msgspec.Struct, frozen=True, omit_defaults=True):
    """A request as it was typed: the named options, and the sentence."""

    when: str = ""
    near: str = ""
    within: str = ""
    price: int | None = None
    cuisine: str = ""
    craving: str = ""
    text: str = ""
    deadline: int = 0
    """Minutes until the vote closes."""


class NamedPlace(msgspec.Struct, frozen=True):
    """A place that a request names. Any of its IDs finds it."""

    id: str
    name: str


class DinnerRequest(msgspec.Struct, frozen=True, omit_defaults=True):
    """When and where a group wants to eat, and what. All of it is public, except `typed` and the origin."""

    at: datetime
    """On the wall clock of the area."""
    origin: Point | None = None
    within_km: float | None = None
    max_price: int | None = None
    cuisines: tuple[str, ...] = ()
    """Any one of the cuisines, `dishes` and `kinds` will do."""
    craving: str = ""
    """A dish that must be served as well."""
    near: str = ""
    """What the origin is called, if someone named it."""
    on_foot: bool = False
    """The distance was given in minutes of walking."""
    min_price: int | None = None
    budget: float | None = None
    """The most to pay a head."""
    currency: str = ""
    """The sign of the budget's currency, where it is known."""
    dishes: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    every_food: bool = False
    """They were joined by "and", so the places that have them all come first."""
    not_cuisines: tuple[str, ...] = ()
    not_dishes: tuple[str, ...] = ()
    not_kinds: tuple[Kind, ...] = ()
    needs: tuple[Need, ...] = ()
    """For this meal only, as is `avoids`."""
    avoids: Food = Food.NONE
    wants: tuple[str, ...] = ()
    """The occasion, as in `Understood.wants`."""
    not_wants: tuple[str, ...] = ()
    places: tuple[NamedPlace, ...] = ()
    """Those that are suggested."""
    not_places: tuple[NamedPlace, ...] = ()
    typed: tuple[RequestOptions, ...] = ()
    """The host's own words, with nobody else's name in them: the request, and then each refinement."""
    question: Question | None = None
    """About the last of `typed`, which takes effect once it is answered."""

    @property
    def minds_distance(self) -> bool:
        return bool(self.within_km) or "nearby" in self.wants

    @property
    def unwanted_dishes(self) -> list[str]:
        """The dishes that are ruled out. "No pizza" covers the dish as well as the cuisine."""
        return [*self.not_dishes, *filter(None, map(dish_of, self.not_cuisines))]

    def with_any_food(self) -> "DinnerRequest":
        """The request without the foods that it asks for. What was ruled out stays so."""
        return msgspec.structs.replace(self, cuisines=(), dishes=(), kinds=(), every_food=False)

    def without_amenities(self) -> "DinnerRequest":
        return msgspec.structs.replace(self, wants=tuple(want for want in self.wants if not OCCASIONS[want].is_limit))

    def without_hosts_words(self) -> "DinnerRequest":
        """What stays when the host is forgotten. The spot goes too, since it may be their home."""
        request = msgspec.structs.replace(self, typed=(), question=None)
        return msgspec.structs.replace(request, origin=None, within_km=None, near="") if self.near else request
