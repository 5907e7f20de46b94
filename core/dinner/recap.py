"""A summary of past outings, made only from what is public."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from core.dinner.model import Dinner
from core.places.cuisines import main_cuisines
from core.places.guide import WELL_RATED
from core.places.place import Place

MIN_OUTINGS = 3
_LISTED = 5


@dataclass(frozen=True)
class Recap:
    """How often a group went out, with its leading places and cuisines. Each list has the highest first."""

    outings: int
    places: int
    since: date
    most_visited: list[tuple[str, int]]
    cuisines: list[tuple[str, int]]
    best_rated: list[tuple[str, float]]

    @classmethod
    def of(cls, outings: Sequence[Dinner], places: Mapping[str, Place], stars: Mapping[str, float]) -> "Recap":
        """`outings` are newest first, which settles ties. `stars` are the server's published averages."""
        visited = [dinner.went_to for dinner in outings if dinner.went_to]
        names = dict(reversed(visited))
        visits = Counter(place_id for place_id, _ in visited)
        served = (main_cuisines(places[one].categories) for one in visits.elements() if one in places)
        cuisines = Counter(cuisine.label for each in served for cuisine in each[:1])
        rated = sorted((one for one in visits if stars.get(one, 0) >= WELL_RATED), key=stars.__getitem__, reverse=True)
        return cls(
            outings=len(visited),
            places=len(visits),
            since=outings[-1].request.at.date(),
            most_visited=[(names[one], count) for one, count in visits.most_common(_LISTED)],
            cuisines=cuisines.most_common(_LISTED),
            best_rated=[(names[one], stars[one]) for one in rated[:_LISTED]],
        )
