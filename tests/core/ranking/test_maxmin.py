import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.ranking.maxmin import rank_max_min


def algorithm_1(hyperplanes, restaurants):
    """As the paper prints it."""
    scored = []
    for identity, features in enumerate(restaurants):
        score = math.inf
        for hyperplane in hyperplanes:
            score = min(score, sum(w * x for w, x in zip(hyperplane, features, strict=True)))
        scored.append((identity, score))
    return sorted(scored, key=lambda restaurant: -restaurant[1])


def matrices(most_rows):
    """Small whole numbers, so that sums are exact and ties are common."""
    return arrays(np.float32, st.tuples(st.integers(1, most_rows), st.just(4)), elements=st.integers(-4, 4))


@given(matrices(6), matrices(30), st.integers(1, 35))
def test_the_max_min_stage_is_algorithm_1(hyperplanes, restaurants, top):
    literal = algorithm_1(hyperplanes.tolist(), restaurants.tolist())
    happiness = hyperplanes @ restaurants.T
    ranked = rank_max_min(happiness).tolist()

    assert sorted(ranked) == list(range(len(restaurants)))
    assert [dict(literal)[row] for row in ranked] == [score for _, score in literal]
    assert rank_max_min(happiness, top).tolist() == ranked[:top]
    assert rank_max_min(happiness[::-1]).tolist() == ranked


def test_a_tie_goes_to_the_next_least_happy():
    assert rank_max_min(np.array([[1, 1, 0], [2, 3, 9], [9, 3, 9]])).tolist() == [1, 0, 2]
