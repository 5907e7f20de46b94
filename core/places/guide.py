"""A server's guide: its places in three lists, made only from what is public."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto

from core.places.place import Place
from core.places.saves import Save, SaveKind

WELL_RATED = 3.5


class Section(StrEnum):
    """One of the guide's lists."""

    FAVOURITES = auto()
    TO_TRY = auto()
    BEST_RATED = auto()


SAVES_IN = {Section.FAVOURITES: SaveKind.FAVOURITE, Section.TO_TRY: SaveKind.WANT_TO_TRY}
"""The lists that are made of saves."""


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


def sections(entries: Collection[Entry]) -> dict[Section, list[Entry]]:
    """Return the lists that have anything in them, each in order. A place may be in several."""
    rated = [entry for entry in entries if (entry.stars or 0) >= WELL_RATED]
    lists = {section: _most_saved(entries, kind) for section, kind in SAVES_IN.items()}
    lists[Section.BEST_RATED] = sorted(rated, key=lambda entry: (-(entry.stars or 0), entry.place.name))
    return {section: listed for section, listed in lists.items() if listed}


def _most_saved(entries: Collection[Entry], kind: SaveKind) -> list[Entry]:
    """Those that most members saved come first, and among equals the one saved last."""
    saved = [(saves, entry) for entry in entries if (saves := entry.saved_as(kind))]
    saved.sort(key=lambda pair: (-len(pair[0]), -pair[0][0].day, pair[1].place.id))
    return [entry for _, entry in saved]
