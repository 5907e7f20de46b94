"""A diner as the ranking sees them, and the part of that which others may see.

The privacy rule: what others see is computed only from what is public. Ranking may use everything about the diners.
Whatever describes its result is given a `PublicView` of them instead.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints
from core.geo import Point
from core.menus.menu import DishPreferences, Note
from core.places.cuisines import with_narrower
from core.places.diets import Need, Support
from core.places.place import Place
from core.places.table import NEED_COLUMN, SUPPORT_CODE, PlaceTable
from core.requests.request import DinnerRequest, Preferences
from core.taste.model import Evidence, stated_offsets


@dataclass(frozen=True)
class Diner:
    """One person's taste, limits and history. Places are named by their row in the area."""

    hyperplane: Floats
    preferences: Preferences = field(default_factory=Preferences)
    stars: Mapping[int, float] = field(default_factory=dict)
    vetoes: Collection[int] = ()
    days_since_visit: Mapping[int, float] = field(default_factory=dict)
    """Negative for a visit that is planned."""
    credit: float = 0.0
    """The extra say that past compromises have earned."""
    yelp_id: str | None = None
    notes: Sequence[Note] = ()
    needs_are_public: bool = True
    """They have shared their needs, or have never used /taste and so have stated none."""
    findings: Mapping[tuple[int, Need], Support] = field(default_factory=dict)
    """How well they found that a place met a need. For them, that outranks what anyone else says."""
    start: Point | None = None
    """Roughly where they set out from."""
    has_used_taste: bool = False

    @classmethod
    def from_yelp(cls, area: Area, yelp_id: str | None = None, preferences: Preferences = Preferences()) -> Self:
        """Return someone known by their Yelp reviews alone, or with no ID a guest."""
        return cls(area.taste.hyperplane(Evidence(yelp_id)), preferences, yelp_stars(area, yelp_id), yelp_id=yelp_id)

    @classmethod
    def with_needs(cls, stated: Preferences) -> Self:
        """Return someone of whom nothing is known but these needs and avoided foods."""
        return cls(np.zeros(0), Preferences(needs=stated.needs, avoids=stated.avoids))

    def support_at(self, place: Place, row: int, need: Need) -> Support | None:
        return self.findings.get((row, need)) or place.support(need)

    def support(self, table: PlaceTable, need: Need) -> Ints:
        """Return `support_at` for every place, as `SUPPORT_CODE` numbers."""
        codes = table.support[:, NEED_COLUMN[need]].copy()
        for (row, found), support in self.findings.items():
            if found is need:
                codes[row] = SUPPORT_CODE[support]
        return codes

    def stated_cuisines(self, table: PlaceTable) -> Floats:
        """Return what their loves and dislikes add to each place. Thai can be an exception to Asian."""
        likes, dislikes = set(self.preferences.likes), set(self.preferences.dislikes)
        return stated_offsets(
            table.serves, len(table), with_narrower(likes) - dislikes, with_narrower(dislikes) - likes
        )

    def at_meal(self, request: DinnerRequest) -> "Diner":
        """Return the diner with the request's needs added to their own. At a night in, nobody sets out."""
        start = None if request.is_night_in else self.start
        return replace(self, preferences=request.added_to(self.preferences), start=start)

    @property
    def dish_preferences(self) -> DishPreferences:
        return DishPreferences(self.preferences.off_the_plate, self.yelp_id, self.notes)


def yelp_stars(area: Area, yelp_id: str | None) -> dict[int, float]:
    return {rated.place: rated.stars for rated in area.taste.history(yelp_id)} if yelp_id else {}


@dataclass(frozen=True)
class PublicView:
    """What may be known of a group of diners by whoever reads the result."""

    diners: Sequence[Diner]
    """Those whose needs may be seen, with nothing else that is private."""
    is_complete: bool
    """Whether that is everybody, so that a list of dishes can be stated to suit them all."""
    size: int
    """How many are dining in all."""

    @classmethod
    def of(cls, diners: Sequence[Diner], reader: Diner | None = None) -> Self:
        """Return the view of a whole channel, or of one `reader`, who also sees their own data."""
        seen = []
        for diner in diners:
            if diner is reader:
                seen.append(diner)
            elif diner.needs_are_public:
                seen.append(Diner.with_needs(diner.preferences))
        return cls(seen, len(seen) == len(diners), len(diners))

    @classmethod
    def unrestricted(cls, diners: Sequence[Diner]) -> Self:
        """Return the view of a reader who supplied all of the data, as in the terminal."""
        return cls(diners, is_complete=True, size=len(diners))

    def at_meal(self, request: DinnerRequest) -> "PublicView":
        """Return the view with the request's needs. Those whose own are private stand as one diner who has none."""
        unseen = [] if self.is_complete else [Diner.with_needs(Preferences())]
        return replace(self, diners=[one.at_meal(request) for one in [*self.diners, *unseen]])
