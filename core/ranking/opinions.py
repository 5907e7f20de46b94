"""What a server's members think of places: their stars, their favourites and the places that they want to try."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.ranking.weights import RATINGS

StarTotal = tuple[float, int]
"""The sum of the stars that a server's members gave a place, and how many they were."""
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine"}


@dataclass(frozen=True, eq=False)
class Opinions:
    """One server's opinions, by the places' rows. All but `stars` are public within it."""

    stars: Mapping[int, StarTotal] = field(default_factory=dict)
    published_stars: Mapping[int, float] = field(default_factory=dict)
    favourites: Mapping[int, Sequence[str]] = field(default_factory=dict)
    wanted: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """Like `favourites`, the names of those who saved each place."""

    @cached_property
    def approval(self) -> tuple[Ints, Floats]:
        """The places that are rated or favourites, and how far above neutral each one's stars are. It is private.

        The average starts from a few neutral ratings, so a place gains from each further member who likes it.
        """
        totals = dict(self.stars)
        for row, names in self.favourites.items():
            total, count = totals.get(row, (0, 0))
            totals[row] = total + RATINGS.favourite_stars * len(names), count + len(names)
        sums, counts = np.array(list(totals.values())).reshape(-1, 2).T
        return np.fromiter(totals, np.intp), (sums - RATINGS.neutral_stars * counts) / (counts + RATINGS.neutral_voices)

    @cached_property
    def interest(self) -> tuple[Ints, Floats]:
        """The places that somebody wants to try, and how much: a half for one member, rising towards 1."""
        counts = np.fromiter(map(len, self.wanted.values()), float)
        return np.fromiter(self.wanted, np.intp), counts / (counts + 1)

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


def _count(people: int) -> str:
    return _COUNTS.get(people, str(people))
