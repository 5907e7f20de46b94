"""From the options that people type, in Discord or the terminal, to a `DinnerRequest`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol

from rapidfuzz import fuzz, process

from core.errors import UserError
from core.geo import Point
from core.places.cuisines import all_cuisines, find_cuisine
from core.places.finder import Finder
from core.places.place import Place
from core.requests.request import DinnerRequest, UnknownCravingError
from core.requests.times import DINNER_TIME, parse_when
from core.text import fold, visible

KM_PER_MILE = 1.609344
NEAR_KM = 5.0
FARTHEST_KM = 500.0
_DISTANCE = re.compile(r"(\d+(?:\.\d+|,\d\d?)?|\.\d+) ?(km|k|kilomet(?:er|re)s?|m|met(?:er|re)s?|mi|miles?)?")


@dataclass(frozen=True)
class RequestOptions:
    """A request as it was typed."""

    when: str = ""
    near: str = ""
    within: str = ""
    price: int | None = None
    cuisine: str = ""
    craving: str = ""


class Locality(Protocol):
    """What reading needs to know of an area."""

    @property
    def places(self) -> Sequence[Place]: ...
    @property
    def finder(self) -> Finder: ...
    @property
    def centre(self) -> Point | None: ...
    def default_origin(self, within_km: float | None) -> Point | None: ...
    def craving_named(self, text: str) -> str: ...


def read_request(
    area: Locality,
    options: RequestOptions,
    now: datetime,
    origin: Point | None = None,
    miles: bool = False,
    allow_past: bool = False,
) -> DinnerRequest:
    """`origin` is where `options.near` was found to be, or else the server's centre."""
    craving = options.craving and area.craving_named(options.craving)
    if not craving and find_cuisine(options.craving):
        options = replace(options, cuisine=f"{options.cuisine},{options.craving}", craving="")
    if options.craving and not craving:
        raise UnknownCravingError(options.craving)
    within = read_distance(options.within, miles) if options.within else NEAR_KM if options.near else None
    if within and area.centre is None:
        raise UserError(
            "The places here have no coordinates, so I can't tell how far they are. Leave the distance out."
        )
    chosen = area.finder.chosen(options.near) if options.near else []
    return DinnerRequest(
        at=read_time(options.when, now, allow_past=allow_past),
        origin=origin or area.default_origin(within),
        within_km=within,
        max_price=options.price,
        cuisines=read_cuisines(options.cuisine),
        craving=craving,
        near=visible(area.places[chosen[0]].name if chosen else options.near),
    )


def read_time(text: str, now: datetime, instead_of: datetime | None = None, allow_past: bool = False) -> datetime:
    """On the wall clock of `now`. With `allow_past` an ISO time may have passed, so that a result can be reproduced."""
    if allow_past:
        with suppress(ValueError):
            at = datetime.fromisoformat(text)
            if ":" not in text and "T" not in text and " " not in text:
                return datetime.combine(at.date(), DINNER_TIME)
            return (at.astimezone(now.tzinfo) if at.tzinfo else at).replace(tzinfo=None)
    return parse_when(text, now, instead_of).replace(tzinfo=None)


def read_price(text: str) -> int | None:
    levels = {"": None} | {spelling: level for level in range(1, 5) for spelling in (str(level), "$" * level)}
    if text not in levels:
        raise UserError("--price takes 1 to 4, or '$' to '$$$$'.")
    return levels[text]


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
