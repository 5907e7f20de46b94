"""What a server's members think of places: their stars, their favourites and the places that they want to try."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from core.arrays import Floats, Ints
from core.places.saves import Save
from core.ranking.weights import RATINGS

StarTotal = tuple[float, int]
"""The sum of the stars that a server's members gave a place, and how many they were."""
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"}


@dataclass(frozen=True, eq=False)
class Opinions:
    """One server's opinions, by the places' rows. All but `stars` are public within it."""

    stars: dict[int, StarTotal] = field(default_factory=dict)
    published_stars: dict[int, float] = field(default_factory=dict)
    favourites: dict[int, Sequence[str]] = field(default_factory=dict)
    wanted: dict[int, Sequence[str]] = field(default_factory=dict)
    """Like `favourites`, the names of those who saved each place."""

    @classmethod
    def of_saves(cls, saves: Iterable[Save], rows: Mapping[str, int]) -> Self:
        favourites: dict[int, list[str]] = {}
        wanted: dict[int, list[str]] = {}
        for save in saves:
            (favourites if save.is_favourite else wanted).setdefault(rows[save.place], []).append(save.member_name)
        return cls(favourites={**favourites}, wanted={**wanted})

    def __len__(self) -> int:
        return sum(map(len, self._tables))

    @property
    def _tables(self) -> tuple[dict[int, Any], ...]:
        return self.stars, self.published_stars, self.favourites, self.wanted

    def update(self, rows: Sequence[int], fresh: "Opinions") -> None:
        """Take from `fresh` all that there is to say of the places in `rows`."""
        for name in ("approval", "interest"):  # To work them out again would take a pass over every place.
            (at, amounts), (new_at, new_amounts) = getattr(self, name), getattr(fresh, name)
            kept = ~np.isin(at, rows)
            vars(self)[name] = np.append(at[kept], new_at), np.append(amounts[kept], new_amounts)
        for table, new in zip(self._tables, fresh._tables, strict=True):
            for row in rows:
                table.pop(row, None)
            table.update(new)

    @cached_property
    def approval(self) -> tuple[Ints, Floats]:
        """The places that are rated or favourites, and how far above neutral each one's stars are. It is private.

        The average starts from a few neutral ratings, so a place gains from each further member who likes it.
        """
        rated, (saved, savers) = np.fromiter(self.stars, np.intp), _head_counts(self.favourites)
        stars, raters = np.fromiter(chain.from_iterable(self.stars.values()), float).reshape(-1, 2).T
        both = np.append(rated, saved)
        sums = np.bincount(both, np.append(stars, RATINGS.favourite_stars * savers))
        counts = np.bincount(both, np.append(raters, savers))
        rows = np.flatnonzero(counts)
        return rows, ((sums - RATINGS.neutral_stars * counts) / (counts + RATINGS.neutral_voices))[rows]

    @cached_property
    def interest(self) -> tuple[Ints, Floats]:
        """The places that somebody wants to try, and how much: a half for one member, rising towards 1."""
        rows, counts = _head_counts(self.wanted)
        return rows, counts / (counts + 1)

    def praise(self, row: int) -> list[str]:
        """Whose favourite the place is, and its published average."""
        names, words = self.favourites.get(row, ()), []
        if names:
            few = len(names) <= 2
            words.append(f"{' and '.join(names)}'s favourite" if few else f"a favourite of {_count(len(names))} of you")
        if row in self.published_stars:
            stars = self.published_stars[row]
            words.append(f"{half_stars(stars)} {'star' if stars == 1 else 'stars'} from this server")
        return words

    def wishes(self, row: int) -> list[str]:
        """Who wants to try the place."""
        if not (names := self.wanted.get(row)):
            return []
        return [f"{names[0]} wants to try it" if len(names) == 1 else f"{_count(len(names))} want to try it"]


NO_OPINIONS = Opinions()


def half_stars(stars: float) -> str:
    """A published average as it is written, such as 4½."""
    return f"{int(stars)}{'½' if stars % 1 else ''}"


def _head_counts(names: Mapping[int, Sequence[str]]) -> tuple[Ints, Floats]:
    return np.fromiter(names, np.intp), np.fromiter(map(len, names.values()), float)


def _count(people: int) -> str:
    return _COUNTS.get(people, str(people))
