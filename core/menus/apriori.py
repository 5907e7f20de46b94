"""Fuzzy Apriori: a basket supports a set as much as it holds the set's weakest member."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints


class FrequentSets(NamedTuple):
    items: Ints
    """One set a row, in rising order."""
    support: Floats


def frequent_sets(
    basket: Ints, item: Ints, membership: Floats, min_support: float, max_size: int
) -> Iterator[FrequentSets]:
    """The sets of each size whose support, summed over baskets, reaches `min_support`, which is above 0.

    The arrays hold one element for each item in each basket. Only frequent sets are grown, and only by frequent
    items of a basket that holds them, so the work follows the data and not the number of possible sets.
    """
    labels, item = np.unique(item, return_inverse=True)
    support: Floats = np.bincount(item, membership, len(labels)).astype(float)
    order = np.lexsort((item, basket))
    order = order[support[item[order]] >= min_support]
    basket, item, membership = basket[order], item[order], membership[order]
    basket_end = np.searchsorted(basket, basket, side="right")

    # One element for each time that a set occurs: which set, where its last item stands, and how strongly.
    sets, which, at, degree = np.arange(len(labels))[:, None], item, np.arange(len(item)), membership
    while (frequent := support >= min_support).any():
        yield FrequentSets(labels[sets[frequent]], support[frequent])
        if sets.shape[1] == max_size:
            return
        later = (basket_end[at] - at - 1) * frequent[which]
        parent = np.repeat(np.arange(len(at)), later)
        at = at[parent] + 1 + np.arange(len(parent)) - (np.cumsum(later) - later)[parent]
        degree = np.minimum(degree[parent], membership[at])
        grown, which = np.unique(which[parent] * len(labels) + item[at], return_inverse=True)
        sets = np.column_stack([sets[grown // len(labels)], grown % len(labels)])
        support = np.bincount(which, degree, len(sets)).astype(float)
