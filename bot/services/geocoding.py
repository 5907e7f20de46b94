"""Finding the point that somebody names."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.services.branches import find_branches
from core.area import Area
from core.errors import UserError
from core.geo import Point, middle, parse_point
from core.places.landmarks import Spot, is_any_station
from core.places.name_matching import Fit
from core.text import visible

Geocoder = Callable[[str, Point | None], Awaitable[Point | None]]


async def find_spot(area: Area, text: str, geocode: Geocoder | None, here: Point | None = None) -> Spot:
    """Coordinates, a landmark, a place or a street that the area knows, or else an address for the map service.

    `here` is where the group usually starts from, which settles "the station".
    """
    if area.centre and (landmark := await asyncio.to_thread(area.landmarks.find, text, area.centre, here)):
        return landmark.spot
    if is_any_station(text) and "central" not in text.lower():  # The map service knows a Central Station by name.
        raise UserError(f"I know of no such station here, so I can't tell which “{text}” is. Give its name or address.")
    point = parse_point(text) or await asyncio.to_thread(_known_spot, area, text)
    if point is None and geocode and area.facts.source != "demo":
        point = await geocode(text, area.centre)
    if point is None:
        raise UserError(f"I can't find “{text}”. Try a restaurant's name, an address, or coordinates like 60.17,24.94.")
    chosen = await asyncio.to_thread(area.finder.chosen, text)
    return Spot(visible(area.places[chosen[0]].name if chosen else text), point)


def _known_spot(area: Area, text: str) -> Point | None:
    """Part of a name is not enough: "the station" is not the Station Grill."""
    is_name = area.finder.resolve(text, Fit.EXACT).rows
    rows = find_branches(area, text)[:1] if is_name else area.finder.at(text)
    return middle((area.places[row].lat, area.places[row].lon) for row in rows)
