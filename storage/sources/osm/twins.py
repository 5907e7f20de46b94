"""One restaurant under several IDs: mapped twice, or redrawn between two imports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from core.geo import KM_A_DEGREE, Point, distance_km
from core.places.cuisines import find_cuisine
from core.places.diets import Need, Support
from core.places.place import Kind, Place
from core.text import words_of
from storage.sources.osm.elements import Tags
from storage.sources.osm.lifecycle import without_closed_mark

# Metres between two elements that can still be one place.
_SAME_SPOT = 6
_SAME_PREMISES = 20
_SAME_BLOCK = 50
_SAME_BUILDING = 100
_MOST_COMPARED = 20
"""Bounds the work on a file that puts thousands of namesakes in one spot."""

_FILLER = frozenset(words_of("the and restaurant restaurante ristorante restaurang restoran ravintola ресторан"))
_TRADE = frozenset(words_of("cafe caffe kahvila bar pub kitchen house shop takeaway"))
_MOST_CAUTIOUS_FIRST = (Support.NO, Support.LIMITED, Support.YES, Support.ONLY)
_DIET_CATEGORIES = {need.value.title(): need for need in Need}


@dataclass(frozen=True)
class Entry:
    """A place as one element gives it, with the details that tell neighbouring branches apart."""

    place: Place
    door: frozenset[str] = frozenset()
    """The words of its street and house number."""
    floors: frozenset[str] = frozenset()
    branch: frozenset[str] = frozenset()

    @classmethod
    def tagged(cls, place: Place, tags: Tags) -> "Entry":
        door = words_of(f"{tags.get('addr:street', '')} {tags.get('addr:housenumber', '')}")
        floors = re.findall(r"-?[\d.]+", tags.get("level", ""))
        return cls(place, frozenset(door), frozenset(floors), frozenset(words_of(tags.get("branch", ""))))

    @classmethod
    def stored(cls, place: Place) -> "Entry":
        door = place.address.partition(",")[0]
        return cls(place, frozenset(words_of(door) if re.search(r"\d", door) else ()))

    @cached_property
    def names(self) -> list[frozenset[str]]:
        """The words of each, the name on the door first."""
        spellings = (without_closed_mark(self.place.name), *self.place.other_names)
        return [frozenset(words) - _FILLER or frozenset(words) for words in map(words_of, spellings)]

    @cached_property
    def keys(self) -> set[str]:
        """What is left of each name without words such as "pizza" and "bar"."""
        proper = ({word for word in name - _TRADE if not find_cuisine(word)} or name for name in self.names)
        whole = "".join(words_of(self.place.name))
        return {" ".join(sorted(words)) for words in proper if words} | {whole or self.place.name}

    @property
    def is_outline(self) -> bool:
        return self.place.id.startswith(("osm:way/", "osm:relation/"))

    @property
    def band(self) -> int:
        """Of latitude. Any twin is in this one or the next."""
        return int((self.place.lat or 0) * KM_A_DEGREE * 1000 // _SAME_BUILDING)


class _Index:
    """Entries by name and latitude."""

    def __init__(self) -> None:
        self._entries: defaultdict[tuple[str, int], list[Entry]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        for key in entry.keys:
            self._entries[key, entry.band].append(entry)

    def near(self, entry: Entry) -> list[Entry]:
        """The nearest first."""
        cells = ((key, entry.band + step) for key in entry.keys for step in (-1, 0, 1))
        found = {other.place.id: other for cell in cells for other in self._entries.get(cell, [])[-_MOST_COMPARED:]}
        return sorted(found.values(), key=lambda other: (_metres(entry, other), other.place.id))


def merge_twins(entries: Iterable[Entry]) -> list[Place]:
    """A merged place takes the ID of its oldest node. Each twin must match that one, so a row never links up."""
    in_order = sorted(entries, key=lambda entry: (entry.is_outline, len(entry.place.id), entry.place.id))
    index, groups, chains = _Index(), dict[str, list[Entry]](), _names_with_branches(in_order)
    for entry in in_order:
        twins = (other for other in index.near(entry) if _metres(entry, other) <= _reach(entry, other, chains))
        if first := next(twins, None):
            groups[first.place.id].append(entry)
        else:
            groups[entry.place.id] = [entry]
            index.add(entry)
    return sorted((_merged([one.place for one in group]) for group in groups.values()), key=lambda place: place.id)


def inherit_ids(places: Sequence[Place], before: Sequence[Place]) -> list[Place]:
    """Give each place the IDs that it had in the last import, under which members' ratings may still be stored."""
    holders = {key: place.id for place in places for key in _ids(place)}
    known = {key for place in before for key in _ids(place)}
    newcomers = _Index()
    for place in places:
        if known.isdisjoint(_ids(place)):
            newcomers.add(Entry.stored(place))
    inherited = defaultdict[str, set[str]](set)
    for old in before:
        heir = next((holders[key] for key in _ids(old) if key in holders), None) or _redrawn(old, newcomers)
        if heir:
            inherited[heir].update(key for key in _ids(old) if key not in holders)
    return [replace(place, other_ids=tuple(sorted({*place.other_ids, *inherited[place.id]}))) for place in places]


def _redrawn(place: Place, newcomers: _Index) -> str | None:
    """That one went as the other came is evidence in itself, so they may be further apart than twins."""
    old = Entry.stored(place)
    for new in newcomers.near(old):
        reach = _SAME_BLOCK if _differ(old.door, new.door) else _SAME_BUILDING
        if _is_named_alike(old, new) and _metres(old, new) <= (reach if _has_same_name(old, new) else reach / 2):
            return new.place.id
    return None


def _names_with_branches(entries: Sequence[Entry]) -> set[frozenset[str]]:
    """A local chain seldom has a `brand`, but its name turns up elsewhere in town."""
    last = {entry.names[0]: entry for entry in entries}
    pairs = ((entry, last[entry.names[0]]) for entry in entries)
    return {one.names[0] for one, other in pairs if one is not other and _metres(one, other) > _SAME_BUILDING}


def _reach(one: Entry, other: Entry, chains: set[frozenset[str]]) -> float:
    """How many metres apart the two can be and still be one place; below zero if they are two wherever they are."""
    a, b = one.place, other.place
    in_building = one.is_outline != other.is_outline
    if (
        not _is_named_alike(one, other)
        or _differ(one.branch, other.branch)
        or (not in_building and _differ(one.floors, other.floors))
        or any(old.last_day and new.first_day and old.last_day <= new.first_day for old, new in ((a, b), (b, a)))
    ):
        return -1
    if not in_building and (a.closed, a.last_day is None) != (b.closed, b.last_day is None):
        return _SAME_SPOT  # Any further, and it has moved.
    is_chain = bool(a.brand or b.brand) or one.names[0] in chains
    if not _has_same_name(one, other):
        # A restaurant often has a café of the same name next door.
        agree = (a.kind is Kind.CAFE) == (b.kind is Kind.CAFE) and not _differ(one.door, other.door)
        return _SAME_PREMISES if agree else _SAME_SPOT
    if _differ(one.door, other.door):
        return _SAME_SPOT if is_chain else _SAME_PREMISES  # A corner has two addresses.
    if is_chain:
        return _SAME_BLOCK if in_building else _SAME_PREMISES
    return _SAME_BUILDING if in_building and one.door and other.door else _SAME_BLOCK


def _has_same_name(one: Entry, other: Entry) -> bool:
    """Two translations that agree are not enough: they may both be "Noodle Shop"."""
    unspaced = {"".join(words_of(entry.place.name)) for entry in (one, other)}
    return one.names[0] in other.names or other.names[0] in one.names or len(unspaced) == 1


def _is_named_alike(one: Entry, other: Entry) -> bool:
    """Lotus may be Lotus Thai, but Lotus Sushi is not."""
    return _has_same_name(one, other) or not _differ(one.names[0], other.names[0])


def _differ(one: frozenset[str], other: frozenset[str]) -> bool:
    return not (one <= other or other <= one)


def _metres(one: Entry, other: Entry) -> float:
    a, b = one.place, other.place
    if a.lat is None or a.lon is None or b.lat is None or b.lon is None:
        return float("inf")
    return 1000 * float(distance_km(Point(a.lat, a.lon), b.lat, b.lon))


def _ids(place: Place) -> tuple[str, ...]:
    return place.id, *place.other_ids


def _merged(twins: Sequence[Place]) -> Place:
    """Each fact from the first that has it. Where they disagree on who can eat there, the more cautious holds."""
    first = twins[0]
    if len(twins) == 1:
        return first
    supports = {need: _support(twins, need) for twin in twins for need in twin.supports}
    refused = {category for category, need in _DIET_CATEGORIES.items() if supports.get(need) is Support.NO}
    attributes = [twin.attributes for twin in twins]
    texts = ("hours", "kitchen_hours", "website", "brand")
    return replace(
        first,
        **{field: next(filter(None, (getattr(twin, field) for twin in twins)), "") for field in texts},
        categories=_distinct((name for twin in twins for name in twin.categories), without=refused),
        attributes={key: all(one.get(key, True) for one in attributes) for one in attributes for key in one},
        supports=supports,
        address=max((twin.address for twin in twins), key=len),
        first_day=max((twin.first_day for twin in twins if twin.first_day), default=None),
        last_day=min((twin.last_day for twin in twins if twin.last_day), default=None),
        takeaway_only=any(twin.takeaway_only for twin in twins),
        closed=any(twin.closed for twin in twins),
        other_names=_distinct((name for twin in twins for name in (twin.name, *twin.other_names)), {first.name}),
        other_ids=tuple(sorted({key for twin in twins for key in _ids(twin)} - {first.id})),
    )


def _support(twins: Sequence[Place], need: Need) -> Support:
    if any(twin.support(need) is Support.NO for twin in twins):
        return Support.NO
    return min((twin.supports[need] for twin in twins if need in twin.supports), key=_MOST_CAUTIOUS_FIRST.index)


def _distinct(names: Iterable[str], without: set[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if name not in without)
