"""Dishes that people order together at one place and enjoy."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Ints, Mask
from core.menus.apriori import FrequentSets, frequent_sets
from core.menus.profiles import Remarks

MEAL_SIZE = 3
_MIN_SUPPORT = 1.2  # more than one review can give
_MEALS_KEPT = 20
_LONGEST_REVIEW = 10  # a review that names more dishes describes the menu, not a meal
_BLOCK = 500_000


def frequent_menus(remarks: Remarks, owner: Ints, min_support: float) -> Iterator[tuple[Ints, FrequentSets]]:
    """The paper's menus, with the place or person that each belongs to. `owner` is given for each remark."""
    items = owner.astype(np.int64) << 24 | remarks.dish
    membership = (remarks.sentiment.astype(float) + 1) / 2
    for sets, support in frequent_sets(remarks.review, items, membership, min_support, MEAL_SIZE):
        yield sets[:, 0] >> 24, FrequentSets(sets & 0xFFFFFF, support)


def find_meals(remarks: Remarks, place: Ints, orderable: Mask) -> Ints:
    """Rows of a place and its dishes, padded with -1; by place, best first."""
    usable = (np.bincount(remarks.review) <= _LONGEST_REVIEW)[remarks.review] & orderable[remarks.dish]
    blocks = len(place) // _BLOCK + 1
    block = (place % blocks).astype(np.uint8)
    rows, scores = [np.zeros((0, MEAL_SIZE + 1), np.int32)], [np.zeros(0)]
    for number in range(blocks):
        part = np.flatnonzero(usable & (block == number))
        for owner, (sets, support) in frequent_menus(remarks.where(part), place[part], _MIN_SUPPORT):
            if (size := sets.shape[1]) > 1:
                padding = np.full((len(sets), MEAL_SIZE - size), -1)
                rows.append(np.column_stack([owner, sets, padding]).astype(np.int32))
                scores.append(support * size)
    meals = np.concatenate(rows)
    meals = meals[np.lexsort((-np.concatenate(scores), meals[:, 0]))]
    return meals[np.arange(len(meals)) - np.searchsorted(meals[:, 0], meals[:, 0]) < _MEALS_KEPT]
