"""What goes into a ranking: the diners, and what they ask of this meal."""

import operator
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import reduce

import msgspec

from core.arrays import Floats
from core.errors import UserError
from core.geo import Point
from core.menus.model import DishPreferences, Note
from core.places.diets import RULED_OUT_BY, Food, Need

MAX_DINERS = 25


class Preferences(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a person has said about themselves."""

    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    avoids: Food = Food.NONE
    needs: tuple[Need, ...] = ()
    max_price: int | None = None

    @property
    def off_the_plate(self) -> Food:
        foods = self.avoids
        for need in self.needs:
            foods |= RULED_OUT_BY[need]
        return foods


@dataclass(frozen=True)
class Diner:
    """Places are named by their row in the area."""

    hyperplane: Floats
    preferences: Preferences = field(default_factory=Preferences)
    stars: Mapping[int, float] = field(default_factory=dict)
    vetoes: Collection[int] = ()
    days_since_visit: Mapping[int, float] = field(default_factory=dict)
    credit: float = 0.0
    yelp_id: str | None = None
    notes: Sequence[Note] = ()
    known: bool = False
    """Whether anything sets this diner apart from the crowd."""
    has_used_taste: bool = False
    shares_needs: bool = False

    @property
    def needs_are_public(self) -> bool:
        """Someone who has never used /taste has stated none."""
        return self.shares_needs or not self.has_used_taste

    @property
    def palate(self) -> DishPreferences:
        return DishPreferences(self.preferences.off_the_plate, self.yelp_id, self.notes)


def avoided_by_all(diners: Sequence[Diner]) -> Food:
    return reduce(operator.and_, (diner.preferences.off_the_plate for diner in diners))


def check_party_size(size: int) -> None:
    if size > MAX_DINERS:
        raise UserError(f"A dinner takes up to {MAX_DINERS} people, guests included.")


class DinnerRequest(msgspec.Struct, frozen=True, omit_defaults=True):
    at: datetime
    """On the wall clock of the area."""
    origin: Point | None = None
    within_km: float | None = None
    max_price: int | None = None
    cuisines: tuple[str, ...] = ()
    craving: str = ""
    near: str = ""
    """What the origin is called, if someone named it."""

    def without_spot(self) -> "DinnerRequest":
        return msgspec.structs.replace(self, origin=None, within_km=None, near="") if self.near else self
