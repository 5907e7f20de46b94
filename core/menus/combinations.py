"""Dishes that people order together at one place and enjoy."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Ints, Mask
from core.menus.apriori import FrequentSets, frequent_sets
from core.menus.profiles import Remarks, in_blocks

MEAL_SIZE = 3
_MIN_SUPPORT = 1.2  # more than one review can give
_MEALS_KEPT = 20
_LONGEST_REVIEW = 10  # a review that names more dishes describes the menu, not a meal


def frequent_menus(remarks: Remarks, owner: Ints, min_support: float) -> Iterator[tuple[Ints, FrequentSets]]:
    """The paper's menus, with the place or person that each belongs to. `owner` is given for each remark."""
    items = owner.astype(np.int64) << 24 | remarks.dish
    membership = (remarks.sentiment.astype(float) + 1) / 2
    for sets, support in frequent_sets(remarks.review, items, membership, min_support, MEAL_SIZE):
        yield sets[:, 0] >> 24, FrequentSets(sets & 0xFFFFFF, support)


def find_meals(remarks: Remarks, place: Ints, orderable: Mask) -> Ints:
    """Rows of a place and its dishes, padded with -1; by place, best first."""
    blocks = (block[orderable[remarks.dish[block]]] for block in in_blocks(place))
    return np.concatenate([_best_meals(remarks.where(block), place[block]) for block in blocks])


def _best_meals(remarks: Remarks, place: Ints) -> Ints:
    _, review, length = np.unique(remarks.review, return_inverse=True, return_counts=True)
    short = length[review] <= _LONGEST_REVIEW
    rows, scores = [np.zeros((0, MEAL_SIZE + 1), np.int32)], [np.zeros(0)]
    for owner, (sets, support) in frequent_menus(remarks.where(short), place[short], _MIN_SUPPORT):
        if (size := sets.shape[1]) > 1:
            rows.append(np.column_stack([owner, sets, np.full((len(sets), MEAL_SIZE - size), -1)]).astype(np.int32))
            scores.append(support * size)
    meals = np.concatenate(rows)
    meals = meals[np.lexsort((-np.concatenate(scores), meals[:, 0]))]
    return meals[np.arange(len(meals)) - np.searchsorted(meals[:, 0], meals[:, 0]) < _MEALS_KEPT]
