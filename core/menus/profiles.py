"""What is said of each dish, counted for each place or for each person."""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Arrays, Floats, Ints, Mask

LIKED = 0.25
DISLIKED = -0.25


class Remarks(NamedTuple):
    """One element for each dish in each review, in the order of the reviews."""

    review: Ints
    dish: Ints
    sentiment: Floats

    def where(self, keep: Ints | Mask) -> "Remarks":
        return Remarks(self.review[keep], self.dish[keep], self.sentiment[keep])


class Profile(NamedTuple):
    dish: Ints
    mentions: Floats
    liked: Floats
    disliked: Floats
    sentiment: Floats


@dataclass(frozen=True)
class Profiles:
    """A sparse table: the dishes of row `n`, in rising order, lie from `starts[n]` to `starts[n + 1]`."""

    starts: Ints
    dish: Ints
    mentions: Ints
    liked: Ints
    disliked: Ints
    percent: Ints
    """The mean sentiment, times 100."""

    @classmethod
    def count(cls, row: Ints, dish: Ints, sentiment: Floats, rows: int) -> Self:
        # Packed into one integer and sorted in place, which is the fastest and smallest way to group millions.
        packed = row.astype(np.int64) << 32
        packed |= dish.astype(np.uint32) << 8
        packed |= np.rint(sentiment * 100 + 100).astype(np.uint8)
        packed.sort()
        percent = (packed.astype(np.uint8) - np.uint8(100)).view(np.int8)
        packed >>= 8
        first = np.flatnonzero(np.append(True, packed[1:] != packed[:-1])[: len(packed)])
        mentions = np.diff(first, append=len(packed)).astype(np.int32)
        liked, disliked, total = (
            np.add.reduceat(values, first, dtype=np.int32)
            for values in (percent >= LIKED * 100, percent <= DISLIKED * 100, percent)
        )
        packed = packed[first]
        starts = np.searchsorted(packed, np.arange(rows + 1) << 24)
        dish, mean = packed & 0xFFFFFF, np.rint(total / mentions).astype(np.int8)
        return cls(_narrow(starts), _narrow(dish), _narrow(mentions), _narrow(liked), _narrow(disliked), mean)

    def __getitem__(self, row: int | None) -> Profile:
        """Empty for None."""
        part = slice(0) if row is None else slice(self.starts[row], self.starts[row + 1])
        mentions, liked, disliked = (
            column[part].astype(float) for column in (self.mentions, self.liked, self.disliked)
        )
        return Profile(self.dish[part].astype(int), mentions, liked, disliked, self.percent[part] / 100)

    def row_of(self, cells: Ints) -> Ints:
        return np.searchsorted(self.starts, cells, side="right") - 1

    def to_arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}_{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> Self:
        return cls(*(arrays[f"{prefix}_{field.name}"] for field in fields(cls)))


def _narrow(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
