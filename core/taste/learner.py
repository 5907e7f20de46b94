"""The closed-form fit of a person's hyperplane. docs/taste.md states the loss that it minimises."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.duels import Belief
from core.taste.ratings import counts_by_user, later_ratings, rating_matrix

_RIDGE = 0.06
_CROWD_RATINGS = 3.0
"""The crowd's hyperplane weighs as much as this many ratings of one's own."""
_HALF_LIFE_RATINGS = 25
"""Age is counted in later ratings, not days, so that one new rating does not erase an old history."""

_USUAL_STARS, _USUAL_WEIGHT, _HARSHEST_STARS = 3.7, 3, 3.3
_STARS_ABOVE_USUAL = (-2.25, -1.25, -0.5, 0.0, 1.0)
_APPROVAL = (-1.0, 0.0, 0.9, 1.0, 1.15)

_PERSONAL_SHARE = 0.5
"""Until an area's people show otherwise, personal taste is taken to vary this much beside the crowd's scores."""
_GUESS_PEOPLE = 20
_DOUBT_HALVING_RATINGS = 5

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
    variety: Floats
    """The covariance of different people's weights."""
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
        mean, covariance = _moments(features, np.ones(len(features)))
        variety = gain * _PERSONAL_SHARE * (prior @ covariance @ prior) / max(np.vdot(gain, covariance), 1e-9)
        return cls(*(part.astype(np.float32) for part in (prior, rival, gain, variety, mean, covariance)))

    def knowing(self, weights: Floats) -> "Learner":
        """With `variety` moved from its guess towards what these people's weights show."""
        _, seen = _moments(weights, np.ones(len(weights)))
        trust = len(weights) / (len(weights) + _GUESS_PEOPLE)
        return replace(self, variety=(trust * seen + (1 - trust) * self.variety).astype(np.float32))

    def belief(self, preference: Floats, evidence: float) -> Belief:
        doubt = self.variety * (_DOUBT_HALVING_RATINGS / (_DOUBT_HALVING_RATINGS + evidence))
        return Belief(self.weights(preference[None], np.array([evidence]))[0], doubt)

    def weights(self, preferences: Floats, evidence: Floats) -> Floats:
        """One row a person, from the sum of their (winner - loser) features and how many comparisons that was."""
        return self.prior + (preferences / (evidence + _CROWD_RATINGS).astype(np.float32)[:, None]) @ self.gain

    def weights_for(self, ratings: Reviews, people: Ints, features: Floats) -> Iterator[Floats]:
        """The weights of `people`, a block at a time."""
        recency, approval = rating_weights(ratings)
        evidence = np.bincount(ratings.user, recency, len(ratings.user_ids))
        votes = rating_matrix(ratings, approval.astype(np.float32), len(features))
        for block in _blocks(len(people)):
            cast = votes[people[block]]
            yield self.weights(cast @ features - np.outer(cast.sum(axis=1), self.rival), evidence[people[block]])

    def standardised(self, weights: Floats) -> Floats:
        """Shift and scale each row so that its scores are z-scores over the area's places."""
        variance = np.einsum("pf,pf->p", weights @ self.covariance, weights)
        hyperplanes = weights / np.sqrt(np.where(variance > 1e-10, variance, 1))[:, None]
        hyperplanes[:, 0] -= hyperplanes @ self.mean
        return hyperplanes


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + _BLOCK_ROWS) for start in range(0, count, _BLOCK_ROWS)]


def _mean(features: Floats, weights: Floats) -> Floats:
    shares = weights.astype(float) / (weights.sum(dtype=float) or 1)
    return sum((shares[block] @ features[block] for block in _blocks(len(features))), np.zeros(features.shape[1]))


def _moments(features: Floats, weights: Floats) -> tuple[Floats, Floats]:
    mean, covariance = _mean(features, weights), np.zeros((features.shape[1],) * 2)
    roots = np.sqrt(weights / (weights.sum() or 1), dtype=np.float32)
    for block in _blocks(len(features)):
        centred = (features[block] - mean.astype(np.float32)) * roots[block, None]
        covariance += centred.T @ centred
    return mean, covariance
