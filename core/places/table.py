"""The facts that ranking needs, as one array a fact, so that a dinner never loops over places."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from core.arrays import Arrays, Floats, Ints, Mask
from core.places.cuisines import cuisines_of, with_parents
from core.places.diets import RULED_OUT_BY, Food, Need, Support
from core.places.place import Kind, Place

KIND_CODE = {kind: code for code, kind in enumerate(Kind)}
NEED_COLUMN = {need: column for column, need in enumerate(Need)}
SUPPORT_CODE: dict[Support | None, int] = {support: code for code, support in enumerate((None, *Support))}
DIETS = {need.title(): need for need in Need if RULED_OUT_BY[need]}
"""The needs that can be asked for as a cuisine, by that cuisine's name."""
_SERVES = "serves."


class ByKind(NamedTuple):
    """A number for each kind of place, in the order of `KIND_CODE`."""

    restaurant: float
    fast_food: float
    cafe: float
    pub: float
    sweets: float


@dataclass(frozen=True)
class PlaceTable:
    """An area's places as columns."""

    lat: Floats
    lon: Floats
    kind: Ints
    price: Ints
    price_known: Mask
    closed: Mask
    takeaway_only: Mask
    guessed: Mask
    """Whether the cuisines that `serves` gives a place are only guessed from its name."""
    built_on: Ints
    """The foods that all of a place's cuisines rest on; 0 if any of them rests on none."""
    support: Ints
    """Places by needs."""
    serves: Mapping[str, Ints]

    @classmethod
    def of(cls, places: Sequence[Place]) -> "PlaceTable":
        support = np.zeros((len(places), len(Need)), np.int8, order="F")
        for row, place in enumerate(places):
            if place.supports:
                support[row] = [SUPPORT_CODE[place.support(need)] for need in Need]
        staples = {categories: _staples(categories) for categories in {place.categories for place in places}}
        return cls(
            lat=np.array([place.lat for place in places], np.float32),
            lon=np.array([place.lon for place in places], np.float32),
            kind=np.array([KIND_CODE[place.kind] for place in places], np.int8),
            price=np.array([place.likely_price for place in places], np.int8),
            price_known=np.array([place.price is not None for place in places], bool),
            closed=np.array([place.closed for place in places], bool),
            takeaway_only=np.array([place.takeaway_only for place in places], bool),
            guessed=np.array([bool(place.guessed_cuisines) for place in places], bool),
            built_on=np.array([staples[place.categories] for place in places], np.int32),
            support=support,
            serves=cuisine_rows(places),
        )

    def to_arrays(self) -> Arrays:
        return self._columns() | {_SERVES + name: rows for name, rows in self.serves.items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "PlaceTable":
        serves = {name.removeprefix(_SERVES): rows for name, rows in arrays.items() if name.startswith(_SERVES)}
        return cls(**{name: column for name, column in arrays.items() if not name.startswith(_SERVES)}, serves=serves)

    def _columns(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "serves"}

    def __len__(self) -> int:
        return len(self.kind)

    def with_rows(self, rows: Ints, changes: "PlaceTable", served: Iterable[str]) -> "PlaceTable":
        """A copy with `changes` at `rows`, which `served` these cuisines before. Rows past the end are added."""
        size = max(len(self), int(rows.max()) + 1)
        columns, kept = {}, np.ones(size, bool)
        for name, old in self._columns().items():
            columns[name] = np.resize(old, (size, *old.shape[1:])) if size > len(old) else old.copy()
            columns[name][rows] = getattr(changes, name)
        kept[rows] = False
        serves = {**self.serves, **{name: self.serves[name][kept[self.serves[name]]] for name in served}}
        for name, serving in changes.serves.items():
            serves[name] = np.concatenate([serves.get(name, serving[:0]), rows[serving]])
        return PlaceTable(**columns, serves=serves)

    def by_kind(self, amounts: ByKind) -> Floats:
        return np.array(amounts, np.float32).take(self.kind)

    def by_support(self, need: Need, amounts: Mapping[Support, float]) -> Floats:
        """Each place's amount for how well it meets the need; 0 for a level that has none."""
        by_code = np.zeros(len(SUPPORT_CODE), np.float32)
        by_code[[SUPPORT_CODE[level] for level in amounts]] = list(amounts.values())
        return by_code.take(self.support[:, NEED_COLUMN[need]])

    def meets(self, need: Need, *levels: Support | None) -> Mask:
        column = self.support[:, NEED_COLUMN[need]]
        return reduce(or_, (column == SUPPORT_CODE[level] for level in levels))

    def serving(self, cuisines: Sequence[str]) -> Mask:
        mask = np.zeros(len(self), bool)
        for name in self.serves.keys() & cuisines:
            mask[self.serves[name]] = True
        return mask

    def offering(self, cuisines: Sequence[str], levels: Sequence[Support] = (Support.ONLY, Support.YES)) -> Mask:
        """The places that serve one of these, where a diet's name also stands for the places that cater for it."""
        catering = (self.meets(DIETS[name], *levels) for name in cuisines if name in DIETS)
        return reduce(or_, catering, self.serving(cuisines))

    def only_guessed(self, cuisines: Sequence[str]) -> Mask:
        """The places that are `offering` one of these by a guess alone."""
        return self.guessed & self.serving(cuisines) & ~self.offering([name for name in cuisines if name in DIETS])

    @cached_property
    def known_to_serve(self) -> dict[str, Ints]:
        """`serves`, without the guesses."""
        return {name: rows[~self.guessed[rows]] for name, rows in self.serves.items()}

    def rests_on(self, foods: Food) -> Mask:
        """The places whose cuisines have little but these foods: a steakhouse, for someone who avoids all meat."""
        return (self.built_on != 0) & (self.built_on & ~int(foods) == 0)

    def has_only(self, foods: Food) -> Mask:
        """`rests_on`, less the places that are known to serve food without them."""
        return self.rests_on(foods) & ~self._does_without_staples

    @cached_property
    def catered_without(self) -> Ints:
        """The foods that each place is confirmed to do without, by the diets that it caters for."""
        by_diet = (self.meets(need, Support.ONLY, Support.YES) * RULED_OUT_BY[need].value for need in DIETS.values())
        return reduce(or_, by_diet).astype(np.int32)

    @cached_property
    def _does_without_staples(self) -> Mask:
        vegetarian, vegan = (self.meets(need, Support.ONLY, Support.YES) for need in (Need.VEGETARIAN, Need.VEGAN))
        on_flesh = self.built_on & RULED_OUT_BY[Need.VEGETARIAN].value != 0
        return vegan | (vegetarian & on_flesh)


def cuisine_rows(places: Sequence[Place]) -> dict[str, Ints]:
    """For each cuisine, the rows of the places that serve it. A sushi bar is listed under Japanese too."""
    rows = defaultdict(list)
    for row, place in enumerate(places):
        for name in with_parents(place.likely_categories):
            rows[name].append(row)
    return {name: np.array(rows[name], np.int32) for name in sorted(rows)}


def _staples(categories: Sequence[str]) -> int:
    cuisines = cuisines_of(categories)
    parents = {cuisine.parent for cuisine in cuisines}
    # "Japanese" beside "Sushi Bars" describes the same kitchen, not a second one.
    kitchens = [cuisine.built_on for cuisine in cuisines if cuisine.name not in parents]
    return int(np.bitwise_or.reduce(kitchens)) if kitchens and all(kitchens) else 0
