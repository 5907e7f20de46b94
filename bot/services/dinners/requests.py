"""From the options that people type, in Discord or the terminal, to a meal's wishes."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import datetime

from rapidfuzz import fuzz, process

from core.area import Area
from core.errors import UserError
from core.geo import Point, middle, parse_point
from core.places.cuisines import all_cuisines, find_cuisine
from core.places.name_matching import Fit
from core.requests.request import DinnerRequest
from core.requests.times import parse_when
from core.text import fold, visible

KM_PER_MILE = 1.609344
NEAR_KM = 5.0
FARTHEST_KM = 500.0
Geocoder = Callable[[str, Point | None], Awaitable[Point | None]]
_DISTANCE = re.compile(r"(\d+(?:\.\d+|,\d\d?)?|\.\d+) ?(km|k|kilomet(?:er|re)s?|m|met(?:er|re)s?|mi|miles?)?")


@dataclass(frozen=True)
class Options:
    when: str = ""
    near: str = ""
    within: str = ""
    price: int | None = None
    cuisine: str = ""
    craving: str = ""


def read_request(
    area: Area, options: Options, now: datetime, origin: Point | None = None, miles: bool = False
) -> DinnerRequest:
    """`origin` is where `options.near` was found to be, or else the server's centre."""
    if find_cuisine(options.craving) and not area.known_craving(options.craving):
        options = replace(options, cuisine=f"{options.cuisine},{options.craving}", craving="")
    within = read_distance(options.within, miles) if options.within else NEAR_KM if options.near else None
    if within and area.centre is None:
        raise UserError(
            "The places here have no coordinates, so I can't tell how far they are. Leave the distance out."
        )
    return DinnerRequest(
        at=parse_when(options.when, now).replace(tzinfo=None),
        origin=origin or default_origin(area, within),
        within_km=within,
        max_price=options.price,
        cuisines=read_cuisines(options.cuisine),
        craving=area.craving(options.craving).dish if options.craving else "",
        near=_spot_name(area, options.near),
    )


def _spot_name(area: Area, near: str) -> str:
    chosen = area.finder.chosen(near) if near else []
    return visible(area.places[chosen[0]].name if chosen else near)


def default_origin(area: Area, within_km: float | None) -> Point | None:
    """Ratings already tell where each person goes. Without them, the middle of town is the best guess."""
    return area.centre if within_km or not area.facts.reviews else None


def read_distance(text: str, miles: bool) -> float:
    if match := _DISTANCE.fullmatch(text.strip().lower()):
        unit = match[2] or ("mi" if miles else "km")
        km = float(match[1].replace(",", ".")) * (KM_PER_MILE if unit[:2] == "mi" else 0.001 if unit[0] == "m" else 1)
        if 0.05 <= km <= FARTHEST_KM:
            return km
    raise UserError(f"I can't use “{text}” as a distance. Try 3, 2.5 km, 800 m or 2 mi, up to {FARTHEST_KM:.0f} km.")


def read_cuisines(text: str) -> tuple[str, ...]:
    """Such as "thai, sushi or mexcian"."""
    words = [text] if find_cuisine(text) else re.split(r"[,;/]|\bor\b", text)
    return tuple(dict.fromkeys(name for word in words if word.strip() for name in _cuisines(word.strip())))


def _cuisines(word: str) -> list[str]:
    if cuisine := find_cuisine(word):
        return [cuisine.name]
    parts = [find_cuisine(part) for part in re.split(r"\band\b|&|\s", word) if part and part != "food"]
    if parts and all(parts):
        return [part.name for part in parts if part]
    labels = {name: cuisine.label for name, cuisine in all_cuisines().items()}
    if close := process.extractOne(word, labels, scorer=fuzz.ratio, processor=fold, score_cutoff=82):
        return [close[2]]
    raise UserError(f"I don't know the cuisine “{word}”. Try one such as Thai, pizza or sushi.")


async def locate(area: Area, text: str, geocode: Geocoder | None) -> Point:
    """Coordinates, a place or a street that the area knows, or else an address for the map service."""
    point = parse_point(text) or await asyncio.to_thread(_known_spot, area, text)
    if point is None and geocode and area.facts.source != "demo":
        point = await geocode(text, area.centre)
    if point is None:
        raise UserError(f"I can't find “{text}”. Try a restaurant's name, an address, or coordinates like 60.17,24.94.")
    return point


def _known_spot(area: Area, text: str) -> Point | None:
    """Part of a name is not enough: "the station" is not the Station Grill."""
    if min(area.finder.fits(text).values(), default=None) is Fit.EXACT:
        rows = area.branches(text)[:1]
    else:
        rows = area.finder.at(text)
    return middle((area.places[row].lat, area.places[row].lon) for row in rows)
