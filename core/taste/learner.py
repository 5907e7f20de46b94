"""The closed-form fit of a person's hyperplane. docs/taste.md states the loss that it minimises."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.ratings import counts_by_user, later_ratings, rating_matrix

_RIDGE = 0.06
_CROWD_RATINGS = 5.0
"""The crowd's hyperplane weighs as much as this many ratings of one's own."""
_HALF_LIFE_RATINGS = 25
"""Age is counted in later ratings, not days, so that one new rating does not erase an old history."""

_USUAL_STARS, _USUAL_WEIGHT, _HARSHEST_STARS = 3.7, 3, 3.3
_STARS_ABOVE_USUAL = (-2.25, -1.25, -0.5, 0.0, 1.0)
_APPROVAL = (-1.0, 0.0, 0.9, 1.0, 1.15)

_BLOCK_ROWS = 8192


def rating_weights(ratings: Reviews) -> tuple[Floats, Floats]:
    """For each of the sorted ratings: how much it counts, and how strongly it prefers its place to others.

    Choosing a place is a vote for it, unless the stars fall well below the person's usual ones.
    """
    total = np.bincount(ratings.user, ratings.stars, len(ratings.user_ids)) + _USUAL_WEIGHT * _USUAL_STARS
    usual = np.maximum(total / (counts_by_user(ratings) + _USUAL_WEIGHT), _HARSHEST_STARS)
    recency = 0.5 ** (later_ratings(ratings) / _HALF_LIFE_RATINGS)
    return recency, recency * np.interp(ratings.stars - usual[ratings.user], _STARS_ABOVE_USUAL, _APPROVAL)


@dataclass(frozen=True)
class Learner:
    """Everybody's loss has the same curvature, so one inverse serves all. Feature 0 is the constant."""

    prior: Floats
    """The crowd's weights."""
    rival: Floats
    """The average place that a chosen one was preferred to; well-known places count more."""
    gain: Floats
    """From a person's average preference to the change in their weights."""
    mean: Floats
    covariance: Floats

    @classmethod
    def over(
        cls,
        features: Floats,
        names: Sequence[str],
        crowd: Mapping[str, float],
        freedom: Mapping[tuple[str, ...], float],
        exposure: Floats,
        strength: float,
    ) -> "Learner":
        """`freedom` says how far personal weights may go in each family of features, named by prefixes."""
        rival, curvature = _moments(features, exposure)
        scale = np.zeros(len(names))
        for prefixes, room in freedom.items():
            family = np.array([name.startswith(prefixes) for name in names])
            spread = curvature.diagonal()[family].sum() ** 0.5
            scale[family] = room / spread if spread > 1e-4 else 0
        scales = np.outer(scale, scale)
        gain = strength * scales * np.linalg.inv(scales * curvature + _RIDGE * np.eye(len(names)))
        prior = np.array([crowd.get(name, 0) for name in names])
        parts = prior, rival, gain, *_moments(features, np.ones(len(features)))
        return cls(*(part.astype(np.float32) for part in parts))

    def weights(self, preferences: Floats, evidence: Floats) -> Floats:
        """One row a person, from the sum of their (winner - loser) features and how many comparisons that was."""
        return self.prior + (preferences / (evidence + _CROWD_RATINGS).astype(np.float32)[:, None]) @ self.gain

    def weights_for(self, ratings: Reviews, people: Ints, features: Floats) -> Iterator[Floats]:
        """The weights of `people`, a block at a time."""
        recency, approval = rating_weights(ratings)
        evidence = np.bincount(ratings.user, recency, len(ratings.user_ids))
        votes = rating_matrix(ratings, approval.astype(np.float32), len(features))
        for start in range(0, len(people), _BLOCK_ROWS):
            block = people[start : start + _BLOCK_ROWS]
            cast = votes[block]
            yield self.weights(cast @ features - np.outer(cast.sum(axis=1), self.rival), evidence[block])

    def standardised(self, weights: Floats) -> Floats:
        """Shift and scale each row so that its scores are z-scores over the area's places."""
        variance = np.einsum("pf,pf->p", weights @ self.covariance, weights)
        hyperplanes = weights / np.sqrt(np.where(variance > 1e-10, variance, 1))[:, None]
        hyperplanes[:, 0] -= hyperplanes @ self.mean
        return hyperplanes


def _moments(features: Floats, weights: Floats) -> tuple[Floats, Floats]:
    shares = weights / (weights.sum() or 1)
    blocks = [slice(start, start + _BLOCK_ROWS) for start in range(0, len(features), _BLOCK_ROWS)]
    mean, covariance = np.zeros(features.shape[1]), np.zeros((features.shape[1],) * 2)
    for block in blocks:
        mean += shares[block].astype(float) @ features[block]
    for block in blocks:
        centred = (features[block] - mean.astype(np.float32)) * np.sqrt(shares[block, None], dtype=np.float32)
        covariance += centred.T @ centred
    return mean, covariance
