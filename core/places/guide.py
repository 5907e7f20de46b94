"""A server's guide: its places in three lists, made only from what is public."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

import msgspec

from core.places.place import Place
from core.places.saves import Save, SaveKind

WELL_RATED = 3.5


class Section(StrEnum):
    """One of the guide's lists."""

    FAVOURITES = auto()
    TO_TRY = auto()
    BEST_RATED = auto()


class Entry(msgspec.Struct, gc=False):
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
    """The lists, each in order. A place may be in several."""

    sections: Mapping[Section, Sequence[Entry]]

    @classmethod
    def of(cls, places: Mapping[str, Place], saves: Iterable[Save], stars: Mapping[str, float]) -> "Guide":
        """Saves and stars of anything but `places` are left out."""
        by_place = defaultdict(list)
        for save in saves:
            by_place[save.place].append(save)
        entries = [Entry(place, by_place[place_id], stars.get(place_id)) for place_id, place in places.items()]
        entries.sort(key=lambda entry: (entry.place.name.casefold(), entry.place.id))
        rated = [entry for entry in entries if entry.stars and entry.stars >= WELL_RATED]
        return cls(
            {
                Section.FAVOURITES: _most_saved(entries, SaveKind.FAVOURITE),
                Section.TO_TRY: _most_saved(entries, SaveKind.WANT_TO_TRY),
                Section.BEST_RATED: sorted(rated, key=lambda entry: -(entry.stars or 0)),
            }
        )

    @property
    def is_empty(self) -> bool:
        return not any(self.sections.values())

    def entries(self) -> list[Entry]:
        """Each place once."""
        return list({entry.place.id: entry for entries in self.sections.values() for entry in entries}.values())


def _most_saved(entries: Iterable[Entry], kind: SaveKind) -> list[Entry]:
    """Those that most members saved come first, and among equals the one saved last."""
    saved = ((entry, [save.day for save in entry.saves if save.kind is kind]) for entry in entries)
    ranked = [((-len(days), -max(days)), entry) for entry, days in saved if days]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]
