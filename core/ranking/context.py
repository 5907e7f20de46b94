"""One meal as the ranking sees it: the area, the request and what the server knows. It holds nothing about a diner."""

from calendar import SATURDAY
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, reduce
from operator import add

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints, Mask
from core.geo import Point, distance_km
from core.menus.cravings import Craving
from core.menus.menu import NotesByRow
from core.places.hours.rules import CLOSED, OPEN
from core.places.place import Kind
from core.places.table import ByKind, PlaceTable
from core.ranking.history import History
from core.ranking.opinions import NO_OPINIONS, Opinions
from core.ranking.weights import Weights
from core.requests.occasions import BRIEF, OCCASIONS, ORDERED_IN
from core.requests.request import DinnerRequest, Meal, Topic, Wish

_MINUTES = ByKind(restaurant=60, fast_food=30, cafe=45, pub=60, sweets=30)
_DINNER_MINUTES = ByKind(restaurant=90, fast_food=30, cafe=90, pub=90, sweets=30)


def opening_for_meal(area: Area, request: DinnerRequest) -> Ints:
    """Return OPEN, UNKNOWN or CLOSED for each place, for as long as a meal there takes."""
    minutes = _DINNER_MINUTES if request.meal is Meal.DINNER else _MINUTES
    if BRIEF.intersection(request.wanted(Topic.OCCASION)):
        return area.opening(request.at, int(minutes.fast_food))
    needed = area.table.by_kind(minutes)
    return reduce(add, ((needed == one) * area.opening(request.at, int(one)) for one in set(minutes)))


@dataclass(frozen=True, eq=False)
class RankingContext:
    """What every limit and signal is given. Each array has a value for each of the area's places."""

    area: Area
    request: DinnerRequest
    centre: Point | None = None
    """Where the server measures from, if it has said."""
    opinions: Opinions = NO_OPINIONS
    visits: Mapping[int, date] = field(default_factory=dict)
    """By row, the day of the channel's latest outing there."""
    notes: NotesByRow = ()
    weights: Weights = field(default_factory=Weights)
    history: History = field(default_factory=History)

    @property
    def table(self) -> PlaceTable:
        return self.area.table

    @property
    def occasions(self) -> list[str]:
        return self.request.wanted(Topic.OCCASION)

    @property
    def break_speed(self) -> float:
        """How much sooner than usual a place or cuisine may come again. An office may have a usual lunch place."""
        is_working_lunch = self.request.meal is Meal.LUNCH and self.request.at.weekday() < SATURDAY
        return self.weights.lunch_break_speed if is_working_lunch else 1

    @cached_property
    def origin(self) -> Point | None:
        """Where distances are from. With reviews, tastes show where people go, so the middle of town is no default."""
        spot, minds_distance = self.request.wish(Topic.SPOT), self.request.within_km or "nearby" in self.occasions
        middle = self.area.centre if minds_distance or not self.area.facts.reviews else None
        return (spot.point if spot else None) or self.centre or middle

    @cached_property
    def km(self) -> Floats:
        """NaN where the place or the meal has no position."""
        return distance_km(self.origin, self.table.lat, self.table.lon) if self.origin else self.table.lat * np.nan

    @cached_property
    def opening(self) -> Ints:
        return opening_for_meal(self.area, self.request)

    @property
    def star_weight(self) -> float:
        return self.weights.server_star_with_reviews if self.area.facts.reviews else self.weights.server_star

    @cached_property
    def approval(self) -> Floats:
        """What the server's ratings and favourites add to each place's score."""
        return self.star_weight * self.opinions.approval(len(self.table))

    def _craving(self, dish: str) -> Craving | None:
        return self.area.craving(dish, self.notes, self.request.preferences.off_the_plate)

    @cached_property
    def unwanted_dishes(self) -> list[Craving]:
        """How well each place does each dish that the request rules out."""
        return list(filter(None, map(self._craving, self.request.unwanted_dishes)))

    @cached_property
    def foods(self) -> dict[Wish, Floats | Mask]:
        """For each cuisine, kind and dish that is asked for, how surely each place has it, from 0 to 1.

        A kind that the area has none of is left out, since its source may not tell kinds apart.
        """
        offered: dict[Wish, Floats | Mask] = {}
        for wish in (wish for wish in self.request.wishes if wish.wanted):
            if wish.topic is Topic.CUISINE:
                offered[wish] = self.table.serving([wish.value])
            elif wish.topic is Topic.KIND and (of_kind := self.table.of_kinds([wish.value])).any():
                offered[wish] = of_kind
            elif wish.topic is Topic.DISH and (craving := self._craving(wish.value)):
                offered[wish] = craving.scores
        return offered

    @cached_property
    def on_menus(self) -> dict[Wish, Floats]:
        """`Area.on_menus` for each of the `foods` that is a dish."""
        avoided = self.request.preferences.off_the_plate
        return {wish: self.area.on_menus(wish.value, avoided) for wish in self.foods if wish.topic is Topic.DISH}

    @cached_property
    def occasion_answers(self) -> dict[str, Ints]:
        """For each occasion that the request names, 1 where a place is known to suit it, -1 if known not to, else 0."""
        return {wish.value: self._answers(wish.value) for wish in self.request.wishes if wish.topic is Topic.OCCASION}

    def _answers(self, occasion: str) -> Ints:
        area, opinions = self.area, self.opinions
        answers = np.array([OCCASIONS[occasion].answer(place.attributes) for place in area.places], np.int8)
        liked = [*opinions.favourites.rows, *(row for row, stars in opinions.published_stars.items() if stars >= 4)]
        if occasion in ORDERED_IN:
            answers[(answers == 0) & [bool(place.ordering_url) for place in area.places]] = 1
        match occasion:
            case "quick":
                answers[self.table.of_kinds([Kind.FAST_FOOD])] = 1
            case "takeaway":
                answers[(answers == 0) & self.table.of_kinds([Kind.FAST_FOOD]) | self.table.takeaway_only] = 1
            case "new":
                answers[:] = 1
                answers[[*self.visits, *opinions.favourites.rows, *opinions.published_stars]] = -1
            case "well rated" if area.facts.reviews:
                answers[:] = 1
            case "favourite" | "well rated":
                answers[liked] = 1
            case "open late":
                late = area.opening(self.request.at.replace(hour=23, minute=0), 15)
                answers[late == OPEN], answers[late == CLOSED] = 1, -1
        return answers
