"""The facts that ranking needs, as one array a fact, so that a dinner never loops over places."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Mask, any_of
from core.places.cuisines import main_cuisines, with_narrower, with_parents
from core.places.diets import RULED_OUT_BY, Food, Need, Support, implied_support
from core.places.place import MET, Kind, Place

KIND_CODE = {kind: code for code, kind in enumerate(Kind)}
NEED_COLUMN = {need: column for column, need in enumerate(Need)}
SUPPORT_CODE: dict[Support | None, int] = {support: code for code, support in enumerate((None, *Support))}
DIETS = {need.title(): need for need in Need if RULED_OUT_BY[need]}
"""The needs that can be asked for as a cuisine, by that cuisine's name."""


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
    lowest_main: Floats
    highest_main: Floats
    """The ends of the main courses' prices. NaN is unknown."""
    closed: Mask
    site_is_down: Mask
    takeaway_only: Mask
    is_counter: Mask
    guessed: Mask
    """Whether the cuisines that `serves` gives a place are only guessed from its name."""
    built_on: Ints
    """The foods that all of a place's cuisines rest on; 0 if any of them rests on none."""
    support: Ints
    """Places by needs, with each need's values side by side in memory."""
    serves: Mapping[str, Ints]

    @classmethod
    def of(cls, places: Sequence[Place]) -> "PlaceTable":
        support = [_support_codes(*place.supports.items()) for place in places]
        return cls(
            lat=np.array([place.lat for place in places], np.float32),
            lon=np.array([place.lon for place in places], np.float32),
            kind=np.array([KIND_CODE[place.kind] for place in places], np.int8),
            price=np.array([place.likely_price for place in places], np.int8),
            price_known=np.array([place.price is not None for place in places], bool),
            lowest_main=np.array([place.mains and place.mains.low for place in places], np.float32),
            highest_main=np.array([place.mains and place.mains.high for place in places], np.float32),
            closed=np.array([place.closed for place in places], bool),
            site_is_down=np.array([place.site_is_down for place in places], bool),
            takeaway_only=np.array([place.takeaway_only for place in places], bool),
            is_counter=np.array([place.is_counter for place in places], bool),
            guessed=np.array([bool(place.guessed_cuisines) for place in places], bool),
            built_on=np.array([_staples(place.categories) for place in places], np.int32),
            support=np.array(support, np.int8, order="F").reshape(-1, len(Need)),
            serves=cuisine_rows(places),
        )

    def __len__(self) -> int:
        return len(self.kind)

    def with_rows(self, rows: Ints, changes: "PlaceTable") -> "PlaceTable":
        """Return a copy with `changes` at `rows`. Rows past the end are added."""
        size, columns = int(rows.max(initial=len(self) - 1)) + 1, {}
        for name in (field.name for field in fields(self) if field.name != "serves"):
            old = getattr(self, name)
            columns[name] = np.asfortranarray(np.resize(old, (size, *old.shape[1:])))
            columns[name][rows] = getattr(changes, name)
        kept = np.ones(size, bool)
        kept[rows] = False
        serves = {name: serving[kept[serving]] for name, serving in self.serves.items()}
        for name, serving in changes.serves.items():
            serves[name] = np.append(serves.get(name, serving[:0]), rows[serving])
        return PlaceTable(**columns, serves=serves)

    @property
    def is_priced(self) -> Mask:
        return self.price_known | ~np.isnan(self.lowest_main)

    def of_kinds(self, kinds: Collection[str]) -> Mask:
        return np.array([kind in kinds for kind in Kind]).take(self.kind)

    def by_kind(self, amounts: ByKind) -> Floats:
        return np.array(amounts, np.float32).take(self.kind)

    def meets(self, need: Need, *levels: Support | None) -> Mask:
        return is_at(self.support[:, NEED_COLUMN[need]], levels)

    def serving(self, cuisines: Collection[str]) -> Mask:
        """Return the places that serve one of these or a cuisine within it, or that cater for such a diet."""
        mask = np.zeros(len(self), bool)
        for name in self.serves.keys() & with_narrower(cuisines):
            mask[self.serves[name]] = True
        for name in DIETS.keys() & cuisines:
            mask |= self.meets(DIETS[name], *MET)
        return mask

    def only_guessed(self, cuisines: Collection[str]) -> Mask:
        """Return the places that are `serving` one of these by a guess alone."""
        return self.guessed & self.serving(cuisines) & ~self.serving(DIETS.keys() & cuisines)

    @cached_property
    def known_to_serve(self) -> dict[str, Ints]:
        """`serves`, without the guesses."""
        return {name: rows[~self.guessed[rows]] for name, rows in self.serves.items()}

    def rests_on(self, foods: Food) -> Mask:
        """The places whose cuisines have little but these foods: a steakhouse, for someone who avoids all meat."""
        return (self.built_on != 0) & (self.built_on & ~int(foods) == 0)

    def has_only(self, foods: Food) -> Mask:
        """`rests_on`, less the places that are known to serve food without them."""
        return self.rests_on(foods) & (self.built_on & ~self.catered_without != 0)

    @cached_property
    def catered_without(self) -> Ints:
        """The foods that each place is confirmed to do without, by the diets that it caters for."""
        return np.bitwise_or.reduce([self.meets(need, *MET) * RULED_OUT_BY[need].value for need in DIETS.values()])


def is_at(support: Ints, levels: Collection[Support | None]) -> Mask:
    """Return which of these `SUPPORT_CODE` numbers stand for one of the levels."""
    return any_of(support == SUPPORT_CODE[level] for level in levels)


def cuisine_rows(places: Sequence[Place]) -> dict[str, Ints]:
    """For each cuisine, the rows of the places that serve it. A sushi bar is listed under Japanese too."""
    rows = defaultdict(list)
    for row, place in enumerate(places):
        for name in with_parents(place.likely_categories):
            rows[name].append(row)
    return {name: np.array(rows[name]) for name in sorted(rows)}


@lru_cache(4096)
def _staples(categories: tuple[str, ...]) -> int:
    kitchens = [cuisine.built_on for cuisine in main_cuisines(categories)]
    return int(np.bitwise_or.reduce(kitchens)) if kitchens and all(kitchens) else 0


@lru_cache(4096)
def _support_codes(*stated: tuple[Need, Support]) -> list[int]:
    return [SUPPORT_CODE[implied_support(dict(stated), need)] for need in Need]
