"""A diner as ranking sees them, and the part of that which others may see.

The privacy rule: what others see is computed only from what is public. Ranking may use everything about the diners.
Whatever describes its result is given a `PublicView` of them instead.
"""

import operator
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple, Self

import msgspec

from core.area import Area
from core.arrays import Floats
from core.geo import Point
from core.menus.menu import DishPreferences, Note
from core.places.diets import Food, Need, Support
from core.places.place import Place
from core.requests.request import Preferences
from core.taste.model import Evidence

MIN_GROUP = 3
"""The fewest people whose figures can be shown together without revealing any one person's."""


class Finding(NamedTuple):
    """How well a diner privately said that a place met one of their needs."""

    row: int
    need: Need
    support: Support


@dataclass(frozen=True)
class Diner:
    """One person's taste, limits and history. Places are named by their row in the area."""

    hyperplane: Floats
    preferences: Preferences = field(default_factory=Preferences)
    stars: Mapping[int, float] = field(default_factory=dict)
    vetoes: Collection[int] = ()
    days_since_visit: Mapping[int, float] = field(default_factory=dict)
    credit: float = 0.0
    """The extra say that past compromises have earned."""
    yelp_id: str | None = None
    notes: Sequence[Note] = ()
    known: bool = False
    """Whether anything sets this diner apart from the crowd."""
    has_favourites: bool = False
    has_used_taste: bool = False
    shares_needs: bool = False
    findings: tuple[Finding, ...] = ()
    start: Point | None = None
    """Roughly where they set out from."""

    @classmethod
    def from_yelp(cls, area: Area, yelp_id: str | None = None, preferences: Preferences = Preferences()) -> Self:
        """Someone known by their Yelp reviews alone, or with no ID a guest."""
        stars = yelp_stars(area, yelp_id)
        return cls(area.taste.hyperplane(Evidence(yelp_id)), preferences, stars, yelp_id=yelp_id, known=bool(stars))

    def as_found(self, place: Place, row: int) -> Place:
        """The place with their own findings on top of what everybody knows."""
        found = {one.need: one.support for one in self.findings if one.row == row}
        return msgspec.structs.replace(place, supports=place.supports | found)

    @property
    def needs_are_public(self) -> bool:
        """Someone who has never used /taste has stated none."""
        return self.shares_needs or not self.has_used_taste

    @property
    def dish_preferences(self) -> DishPreferences:
        return DishPreferences(self.preferences.off_the_plate, self.yelp_id, self.notes)


def avoided_by_all(diners: Sequence[Diner]) -> Food:
    return reduce(operator.and_, (diner.preferences.off_the_plate for diner in diners))


def yelp_stars(area: Area, yelp_id: str | None) -> dict[int, float]:
    return {rated.place: rated.stars for rated in area.taste.history(yelp_id)} if yelp_id else {}


@dataclass(frozen=True)
class PublicView:
    """What may be known of a group of diners by whoever reads the result."""

    diners: Sequence[Diner]
    """Those whose needs may be seen, with nothing else that is private."""
    is_complete: bool
    """Whether that is everybody, so that a list of dishes can be stated to suit them all."""
    shows_figures: bool
    size: int
    """How many are dining in all."""

    @classmethod
    def of(cls, diners: Sequence[Diner], reader: Diner | None = None) -> Self:
        """The view of a whole channel, or of one `reader`, who also sees their own data."""
        seen = [d if d is reader else _needs_only(d) for d in diners if d is reader or d.needs_are_public]
        # A stranger has the crowd's taste, which anyone can look up, and so hides nobody's score.
        return cls(seen, len(seen) == len(diners), sum(diner.known for diner in diners) >= MIN_GROUP, len(diners))

    @classmethod
    def unrestricted(cls, diners: Sequence[Diner]) -> Self:
        """For a reader who supplied all of the data, as in the terminal."""
        return cls(diners, is_complete=True, shows_figures=True, size=len(diners))


def _needs_only(diner: Diner) -> Diner:
    stated = diner.preferences
    return Diner(diner.hyperplane[:0], Preferences(needs=stated.needs, avoids=stated.avoids))
