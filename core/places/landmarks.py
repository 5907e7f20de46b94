"""The stations, districts and squares that come with a map, and finding the one that somebody means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import msgspec

from core.geo import Point, distance_km
from core.text import fold


class LandmarkKind(StrEnum):
    """What a landmark is. Of several with one name, the earliest kind is meant."""

    DISTRICT = "district"
    SQUARE = "square"
    STATION = "station"
    METRO = "metro station"
    BUS = "bus station"


_STATIONS = {
    r"(?:metro|subway|underground|tube|u bahn)(?: station| stop)?": (LandmarkKind.METRO,),
    r"(?:bus|coach) (?:station|terminal)": (LandmarkKind.BUS,),
    r"(?:train|rail|railway|railroad) station": (LandmarkKind.STATION,),
    r"station|stn": (LandmarkKind.STATION, LandmarkKind.METRO, LandmarkKind.BUS),
}
"""Words for a station, and the kinds that they may mean, the likeliest first."""
_MAIN = re.compile(r"\b(?:main|union|hbf|hb|[cz]entraa?l\w*|hauptbahnhof|glown[ya]|hlavni)\b")
_AFTER_TOWN = re.compile(r"(?:new \w+|(?!(?:st|saint|kings?|queens?|old|new|upper|lower|great|little) )\w+) (.+)")
_COMMON_WORDS = frozenset(
    fold(
        "north south east west city town center village park parkway road street lane avenue square hill green common"
        " cross bridge junction gateway market beach bay harbour quay wharf gardens heights end high"
    ).split()
)
"""These alone name no station: "the park" is not Exley Park."""


class Spot(NamedTuple):
    """A point to eat near, and what to call it."""

    name: str
    point: Point


class Landmark(msgspec.Struct, frozen=True, omit_defaults=True):
    """A named point on the map that is no place to eat."""

    name: str
    kind: LandmarkKind
    point: Point
    other_names: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.other_names

    @property
    def short_names(self) -> set[str]:
        """The keys of a station's names without the word "station" and, as maps often put it first, the town."""
        if self.kind in (LandmarkKind.DISTRICT, LandmarkKind.SQUARE):
            return set()
        bare = {_split_station(spot_key(name))[0] for name in self.names}
        if self.kind is LandmarkKind.STATION:
            bare |= {match[1] for name in bare if (match := _AFTER_TOWN.fullmatch(name))}
        return bare

    @property
    def spot(self) -> Spot:
        is_plain = self.kind in (LandmarkKind.DISTRICT, LandmarkKind.SQUARE) or "station" in self.name.lower()
        return Spot(self.name if is_plain else f"{self.name} {self.kind}", self.point)


def spot_key(name: str) -> str:
    """The same for "The Office", "our office" and "office"."""
    return re.sub("^(?:the|our) ", "", fold(name)).replace("centre", "center")


class Landmarks:
    """An area's landmarks, by name."""

    def __init__(self, landmarks: Iterable[Landmark] = ()) -> None:
        self.all = list(landmarks)
        self._by_name, self._by_short_name = (defaultdict[str, list[Landmark]](list) for _ in range(2))
        for landmark in self.all:
            for name in landmark.names:
                self._by_name[spot_key(name)].append(landmark)
            for key in sorted(landmark.short_names):
                self._by_short_name[key].append(landmark)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Those that mean one landmark, as "Station" and "Central Station" do not."""
        whole = [name for one in self.all for name in one.names if not is_any_station(name)]
        return (*whole, *map(str.title, filter(_stands_alone, self._by_short_name)))

    def find(self, text: str, centre: Point, here: Point | None = None) -> Landmark | None:
        """The landmark that is named. "The station" is the one nearest `here` or, without that, the town's main one."""
        key = spot_key(text)
        name, kinds = _split_station(key)
        if not is_any_station(text):
            stations = self._by_short_name.get(name, []) if kinds or _stands_alone(name) else []
            named = self._by_name.get(key) or [one for one in stations if not kinds or one.kind in kinds]
            return _nearest(_likeliest(named, list(LandmarkKind)), here or centre)
        if name in ("nearest", "closest") or (here and not name):
            on_rails = [one for one in self.all if one.kind in kinds[:2]]
            return _nearest(on_rails or _likeliest(self.all, kinds), here or centre)
        stations = _likeliest(self.all, kinds)
        called_main = [one for one in stations if _MAIN.search(fold(" ".join(one.names)))]
        return _nearest(called_main or stations, centre)


def is_any_station(text: str) -> bool:
    """Whether the words ask for a station without naming it, as "the metro" and "the main station" do."""
    name, kinds = _split_station(spot_key(text))
    return bool(kinds) and name in ("", "main", "central", "nearest", "closest")


def _stands_alone(short_name: str) -> bool:
    return not _COMMON_WORDS.issuperset(short_name.split()) and not _MAIN.fullmatch(short_name)


def _split_station(key: str) -> tuple[str, Sequence[LandmarkKind]]:
    """The name before a word for a station, and the kinds that the word may mean."""
    for words, kinds in _STATIONS.items():
        if match := re.search(rf"(?:^| )(?:{words})$", key):
            return key[: match.start()], kinds
    return key, ()


def _likeliest(landmarks: Sequence[Landmark], kinds: Sequence[LandmarkKind]) -> list[Landmark]:
    """Those of the first kind of which there are any."""
    return next(filter(None, ([one for one in landmarks if one.kind is kind] for kind in kinds)), [])


def _nearest(landmarks: Sequence[Landmark], to: Point) -> Landmark | None:
    return min(landmarks, key=lambda one: float(distance_km(to, *one.point)), default=None)
