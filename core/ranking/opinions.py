"""What a server's members think of places: their stars, their favourites and the places that they want to try."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Ints
from core.places.saves import Save, SaveKind

NEUTRAL_STARS = 3.5
FAVOURITE_STARS = 5.0
"""What a favourite counts as."""
NEVER_AGAIN_STARS = 2.0
"""A diner's own rating of this or less rules a place out."""
_NEUTRAL_RATINGS = 2
"""An average starts from so many neutral ratings, so that a place gains from each further member who likes it."""


class Savers(NamedTuple):
    """The saves of one kind: each one's row, and the name of the member who made it."""

    rows: Ints
    names: Sequence[str]

    def at(self, row: int) -> tuple[str, ...]:
        return tuple(self.names[number] for number in np.flatnonzero(self.rows == row).tolist())


class Opinions(NamedTuple):
    """One server's opinions, by the places' rows. All but `rated` and `stars` are public within it."""

    rated: Ints
    stars: Floats
    """With `rated`, the row and the stars of each rating and each favourite."""
    published_stars: Mapping[int, float]
    favourites: Savers
    wanted: Savers

    @classmethod
    def of(
        cls,
        rows: Mapping[str, int],
        saves: Sequence[Save],
        ratings: Iterable[tuple[str, float]] = (),
        published_stars: Mapping[str, float] = {},
    ) -> Self:
        """Gather what members said by row. Places that are not in `rows` are left out."""

        def savers(kind: SaveKind) -> Savers:
            own = [save for save in saves if save.kind is kind and save.place in rows]
            return Savers(np.array([rows[save.place] for save in own], int), [save.member_name for save in own])

        favourites, known = savers(SaveKind.FAVOURITE), [one for one in ratings if one[0] in rows]
        return cls(
            np.array([rows[place] for place, _ in known] + favourites.rows.tolist(), int),
            np.array([stars for _, stars in known] + [FAVOURITE_STARS] * len(favourites.rows)),
            {rows[place]: average for place, average in published_stars.items() if place in rows},
            favourites,
            savers(SaveKind.WANT_TO_TRY),
        )

    def approval(self, size: int) -> Floats:
        """Return how far above neutral the average of each of so many places is. It is private."""
        above = np.bincount(self.rated, self.stars - NEUTRAL_STARS, size)
        return (above / (np.bincount(self.rated, minlength=size) + _NEUTRAL_RATINGS)).astype(np.float32)


NO_OPINIONS = Opinions.of({}, [])
