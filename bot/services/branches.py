"""Finding the restaurant that a command only reads about, where a typo is forgiven and any branch will do."""

from collections.abc import Sequence

import numpy as np

from core.area import Area
from core.errors import UserError
from core.geo import Point, distance_km
from core.places.name_matching import Fit
from core.places.place import Place
from core.text import clip

_SUGGESTED = 5


class PlaceNotFoundError(UserError):
    """The text names no place, or several different ones. `nearest` holds the places to choose from, best first."""

    def __init__(self, problem: str, places: Sequence[Place]) -> None:
        by_name: dict[str, Place] = {}
        for place in sorted(places, key=lambda place: place.closed):
            by_name.setdefault(place.name, place)
        self.problem, self.nearest = problem, list(by_name.values())[:_SUGGESTED]
        choices = ", ".join(f"“{clip(place.name, 60)}”" for place in self.nearest)
        advice = f"The nearest names are {choices}." if choices else "Check the spelling, or try part of the name."
        super().__init__(f"{problem} {advice}")


def find_branches(area: Area, text: str, centre: Point | None = None) -> list[int]:
    """Return the rows of the open branches that the text means, nearest the centre first."""
    is_found, rows = area.finder.resolve(text, Fit.TYPO, any_branch=True)
    if rows and not is_found:
        raise PlaceNotFoundError(f"Several places fit “{clip(text, 100)}”.", [area.places[row] for row in rows])
    if not rows:
        nearest = [area.places[row] for row in area.finder.suggest(text)]
        raise PlaceNotFoundError(f"Not found: I can't find a place called “{clip(text, 100)}”.", nearest)
    return nearest_first(area, rows, centre)


def nearest_first(area: Area, rows: list[int], centre: Point | None) -> list[int]:
    """Sort rows by their distance from this centre, or else the area's. Those with no position come last."""
    km = distance_km(centre or area.centre or Point(0, 0), area.table.lat[rows], area.table.lon[rows])
    return [rows[at] for at in np.argsort(km, kind="stable")]
