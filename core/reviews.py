"""An area's reviews as columns, without their text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Reviews:
    """Reviews as columns, without their text."""

    user_ids: NDArray[np.bytes_]
    """Sorted and unique, in UTF-8."""
    user: Ints
    """Index into `user_ids`."""
    place: Ints
    """Index into the area's places."""
    stars: Floats
    day: Ints
    """Days since 1970-01-01."""

    @classmethod
    def none(cls) -> "Reviews":
        empty = np.zeros(0, np.int32)
        return cls(np.zeros(0, "S1"), empty, empty, np.zeros(0, np.float32), empty)

    def __len__(self) -> int:
        return len(self.stars)

    def __getitem__(self, rows: Ints | Mask | slice) -> "Reviews":
        return Reviews(self.user_ids, self.user[rows], self.place[rows], self.stars[rows], self.day[rows])


def find_user(user_ids: NDArray[np.bytes_], user_id: str) -> int | None:
    wanted = user_id.encode()
    row = int(user_ids.searchsorted(wanted))
    return row if row < len(user_ids) and user_ids[row] == wanted else None
