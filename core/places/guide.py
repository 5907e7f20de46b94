"""A server's guide: its places in three lists, made only from what is public."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from operator import attrgetter

from core.places.place import Place
from core.places.saves import Save, SaveKind

WELL_RATED = 3.5


class Section(StrEnum):
    """One of the guide's lists."""

    FAVOURITES = auto()
    TO_TRY = auto()
    BEST_RATED = auto()


@dataclass(frozen=True)
class Entry:
    """A place with what the server has said of it in public."""

    place: Place
    saves: list[Save]
    stars: float | None
    """The published average."""

    def saved_as(self, kind: SaveKind) -> list[Save]:
        """Newest first."""
        return sorted((save for save in self.saves if save.kind is kind), key=lambda save: (-save.day, save.member))


@dataclass(frozen=True)
class Guide:
    """The lists, each in order. A place may be in several. Entries are made only for the places that are shown."""

    sections: Mapping[Section, Sequence[Place]]
    saves: Sequence[Save]
    stars: Mapping[str, float]

    @classmethod
    def of(cls, places: Mapping[str, Place], saves: Sequence[Save], stars: Mapping[str, float]) -> "Guide":
        """Saves and stars of anything but `places` are left out."""
        listed = [save for save in saves if save.place in places]
        rated = [places[one] for one in stars if one in places and stars[one] >= WELL_RATED]
        sections = {
            Section.FAVOURITES: _most_saved(places, listed, SaveKind.FAVOURITE),
            Section.TO_TRY: _most_saved(places, listed, SaveKind.WANT_TO_TRY),
            Section.BEST_RATED: sorted(rated, key=lambda place: (-stars[place.id], place.name, place.id)),
        }
        return cls(sections, listed, stars)

    @property
    def is_empty(self) -> bool:
        return not any(self.sections.values())

    def entries(self, places: Iterable[Place]) -> list[Entry]:
        """One for each place, even if it is given twice."""
        entries = {place.id: Entry(place, [], self.stars.get(place.id)) for place in places}
        for save in self.saves:
            if save.place in entries:
                entries[save.place].saves.append(save)
        return list(entries.values())


def _most_saved(places: Mapping[str, Place], saves: Iterable[Save], kind: SaveKind) -> list[Place]:
    """Those that most members saved come first, and among equals the one saved last."""
    ordered = sorted((save for save in saves if save.kind is kind), key=attrgetter("place"))
    ordered.sort(key=attrgetter("day"), reverse=True)
    counts = Counter(save.place for save in ordered)
    return [places[place_id] for place_id in sorted(counts, key=counts.__getitem__, reverse=True)]
