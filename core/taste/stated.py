"""Stated likes and dislikes, added after fitting so that no history drowns them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.places.cuisines import all_cuisines, with_parents
from core.places.place import Place

LIKE = 0.4
_RARE_SHARE = 0.03
"""Loving a cuisine that is everywhere says less, so beyond this share of the places a like counts for less."""
_FEW_PLACES = 20
DISLIKE = -12.0
"""Enough to take a person's very best place below their average one."""


def cuisine_rows(places: Sequence[Place]) -> dict[str, Ints]:
    """For each cuisine, the rows of the places that serve it. A sushi bar is listed under Japanese too."""
    rows = defaultdict(list)
    for row, place in enumerate(places):
        for name in with_parents(place.categories):
            rows[name].append(row)
    return {name: np.array(rows[name], np.int32) for name in sorted(rows)}


def stated_offsets(serves: Mapping[str, Ints], count: int, likes: Collection[str], dislikes: Collection[str]) -> Floats:
    """One offset a place. A dislike wins, unless a like is an exception to it: sushi, but no other Japanese."""
    known = all_cuisines()
    offsets = np.zeros(count, np.float32)
    # The rarest comes last, so a place that serves two keeps the larger lift.
    for rows in sorted((serves[name] for name in likes if len(serves.get(name, ()))), key=len, reverse=True):
        offsets.put(rows, LIKE * min(1, max(_RARE_SHARE * count, _FEW_PLACES) / len(rows)))
    for disliked in serves.keys() & dislikes:
        rows = serves[disliked]
        for exception in (name for name in serves.keys() & likes if name in known and known[name].parent == disliked):
            rows = np.setdiff1d(rows, serves[exception])
        offsets.put(rows, DISLIKE)
    return offsets
