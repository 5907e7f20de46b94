"""One restaurant under several IDs: mapped twice, or redrawn between two imports."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from core.geo import KM_A_DEGREE, distance_km
from core.places.cuisines import find_cuisine
from core.places.diets import Need, Support
from core.places.names import without_fillers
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

_TRADE_WORDS = frozenset(
    words_of(
        "cafe caffe kahvila kafe bar baari pub krog bistro grill grilli kitchen keittiö kök house shop takeaway"
        " lounasravintola restauracja restaurace étterem restoranas restorant gasthaus gasthof lokanta taverna"
    )
)
_MOST_CAUTIOUS_FIRST = (Support.NO, Support.LIMITED, Support.YES, Support.ONLY)


class Candidate:
    """A place with the details that tell neighbouring branches apart. Without tags they come from its address."""

    def __init__(self, place: Place, tags: Tags | None = None) -> None:
        street = place.address.partition(",")[0]
        door = street if re.search(r"\d", street) else ""
        if tags is not None:
            door = f"{tags.get('addr:street', '')} {tags.get('addr:housenumber', '')}"
        self.place, self.door = place, frozenset(words_of(door))
        self.floors = frozenset(re.findall(r"-?[\d.]+", (tags or {}).get("level", "")))
        self.branch = frozenset(words_of((tags or {}).get("branch", "")))
        self.is_outline = place.id.startswith(("osm:way/", "osm:relation/"))
        self.joined_name = "".join(words_of(place.name))
        spellings = (without_closed_mark(place.name), *place.other_names)
        self.names = [frozenset(without_fillers(words_of(name))) for name in spellings]
        # Twins share a key, which is a name without words such as "pizza", and are at most one band of latitude apart.
        proper = ({word for word in name - _TRADE_WORDS if not find_cuisine(word)} or name for name in self.names)
        self.keys = {" ".join(sorted(words)) for words in proper if words} | {self.joined_name or place.name}
        self.band = int((place.lat or 0) * KM_A_DEGREE * 1000 // _SAME_BUILDING)


class _Index:
    """Candidates by name and latitude."""

    def __init__(self) -> None:
        self._candidates: defaultdict[tuple[str, int], list[Candidate]] = defaultdict(list)

    def add(self, candidate: Candidate) -> None:
        for key in candidate.keys:
            self._candidates[key, candidate.band].append(candidate)

    def near(self, candidate: Candidate) -> list[Candidate]:
        """The nearest first."""
        cells = ((key, candidate.band + step) for key in candidate.keys for step in (-1, 0, 1))
        found = {other.place.id: other for cell in cells for other in self._candidates.get(cell, [])[-_MOST_COMPARED:]}
        return sorted(found.values(), key=lambda other: (_metres(candidate, other), other.place.id))


def merge_twins(candidates: Iterable[Candidate]) -> list[Place]:
    """One place for each set of twins, with the ID of its oldest node. Each twin must match that one directly."""
    in_order = sorted(
        candidates, key=lambda candidate: (candidate.is_outline, len(candidate.place.id), candidate.place.id)
    )
    index, groups, chains = _Index(), dict[str, list[Candidate]](), _names_with_branches(in_order)
    for candidate in in_order:
        near = index.near(candidate)
        twins = (other for other in near if _metres(candidate, other) <= _most_metres(candidate, other, chains))
        if first := next(twins, None):
            groups[first.place.id].append(candidate)
        else:
            groups[candidate.place.id] = [candidate]
            index.add(candidate)
    return sorted((_merged([one.place for one in group]) for group in groups.values()), key=lambda place: place.id)


def inherit_ids(places: Sequence[Place], before: Sequence[Place]) -> list[Place]:
    """Give each place the IDs that it had in the last import, under which members' ratings may still be stored."""
    holders = {key: place.id for place in places for key in _ids(place)}
    known = {key for place in before for key in _ids(place)}
    newcomers = _Index()
    for place in places:
        if known.isdisjoint(_ids(place)):
            newcomers.add(Candidate(place))
    inherited = defaultdict[str, set[str]](set)
    for old in before:
        successor = next((holders[key] for key in _ids(old) if key in holders), None) or _replacement_of(old, newcomers)
        if successor:
            inherited[successor].update(key for key in _ids(old) if key not in holders)
    return [replace(place, other_ids=tuple(sorted({*place.other_ids, *inherited[place.id]}))) for place in places]


def _replacement_of(place: Place, newcomers: _Index) -> str | None:
    """The ID of the new element that replaced a vanished one. They may be further apart than twins."""
    old = Candidate(place)
    for new in newcomers.near(old):
        reach = _SAME_BLOCK if _differ(old.door, new.door) else _SAME_BUILDING
        if _is_named_alike(old, new) and _metres(old, new) <= (reach if _has_same_name(old, new) else reach / 2):
            return new.place.id
    return None


def _names_with_branches(candidates: Sequence[Candidate]) -> set[frozenset[str]]:
    """The names that turn up in several spots, which marks a local chain that has no `brand`."""
    last = {candidate.names[0]: candidate for candidate in candidates}
    pairs = ((candidate, last[candidate.names[0]]) for candidate in candidates)
    return {one.names[0] for one, other in pairs if one is not other and _metres(one, other) > _SAME_BUILDING}


def _most_metres(one: Candidate, other: Candidate, chains: set[frozenset[str]]) -> float:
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
        return _SAME_PREMISES if agree or in_building else _SAME_SPOT
    if _differ(one.door, other.door):
        return _SAME_SPOT if is_chain and not in_building else _SAME_PREMISES  # A corner has two addresses.
    if is_chain:
        return _SAME_BLOCK if in_building else _SAME_PREMISES
    return _SAME_BUILDING if in_building and one.door and other.door else _SAME_BLOCK


def _has_same_name(one: Candidate, other: Candidate) -> bool:
    """Whether one's main name is among the other's names. Translations are not enough: both may be "Noodle Shop"."""
    return one.names[0] in other.names or other.names[0] in one.names or one.joined_name == other.joined_name


def _is_named_alike(one: Candidate, other: Candidate) -> bool:
    """Whether one name is the other or only adds words: Lotus may be Lotus Thai, but Lotus Sushi is not."""
    return _has_same_name(one, other) or not _differ(one.names[0], other.names[0])


def _differ(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether each set has something that the other lacks. An empty one differs from none."""
    return not (one <= other or other <= one)


def _metres(one: Candidate, other: Candidate) -> float:
    here, there = one.place.position, other.place.position
    return 1000 * float(distance_km(here, *there)) if here and there else float("inf")


def _ids(place: Place) -> tuple[str, ...]:
    return place.id, *place.other_ids


def _merged(twins: Sequence[Place]) -> Place:
    """Each fact from the first that has it. Where they disagree on who can eat there, the more cautious holds."""
    first = twins[0]
    if len(twins) == 1:
        return first
    supports = {need: _support(twins, need) for twin in twins for need in twin.supports}
    refused = {need.title() for need, support in supports.items() if support is Support.NO}
    attributes = [twin.attributes for twin in twins]
    texts = ("hours", "kitchen_hours", "website", "menu_url", "booking_url", "phone", "brand")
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
