"""Fitting one person's weights: in closed form from ratings, then by Bayesian updates from comparisons.

docs/taste.md states the loss that the closed form minimises.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.config import TASTE
from core.taste.ratings import RatingMatrix, counts_by_user, later_ratings

BLOCK_ROWS = 8192
_MARGIN_RANGE = (-1.0, 4.0)
_MAX_ACTIVE_USERS = 4000


def blocks(count: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, count, BLOCK_ROWS)]


def moments(rows: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The weighted mean and covariance of the rows, a block at a time so that a tall matrix is never copied."""
    weights = np.ones(len(rows)) if weights is None else weights.astype(float)
    shares = weights / (weights.sum() or 1)
    mean, covariance = np.zeros(rows.shape[1]), np.zeros((rows.shape[1],) * 2)
    for block in blocks(len(rows)):
        mean += shares[block] @ rows[block]
    for block in blocks(len(rows)):
        centred = (rows[block] - mean.astype(np.float32)) * np.sqrt(shares[block, None], dtype=np.float32)
        covariance += centred.T @ centred
    return mean, covariance


class Posterior(NamedTuple):
    """A Gaussian over one person's weights."""

    weights: Floats
    covariance: Floats


def update_posterior(posterior: Posterior, differences: Iterable[Floats]) -> Posterior:
    """Update on each (winner - loser) under a probit likelihood, by matching the mean and covariance."""
    weights, covariance = posterior
    for difference in differences:
        direction = covariance @ difference
        deviation = _deviation(difference, direction)
        margin, step = _probit_step(weights @ difference / deviation)
        direction /= deviation
        weights = weights + step * direction
        covariance = covariance - step * (step + margin) * np.outer(direction, direction)
    return Posterior(weights, covariance)


def update_on_votes(posterior: Posterior, differences: Floats) -> Posterior:
    """Take a fraction of a comparison's step for each row. Votes say too little to narrow the covariance."""
    weights, covariance = posterior
    for difference, direction in zip(differences, differences @ covariance, strict=True):
        deviation = _deviation(difference, direction)
        _, step = _probit_step(weights @ difference / deviation)
        weights = weights + TASTE.vote_weight * step / deviation * direction
    return Posterior(weights, covariance)


def _deviation(difference: Floats, direction: Floats) -> float:
    return math.sqrt((1 + TASTE.answer_noise) * max(float(difference @ direction), 0) + 1e-6)


def _probit_step(expected_margin: Floats) -> tuple[float, float]:
    """The margin within its range, and how far a win by it moves the mean. An expected win moves it least."""
    margin = float(np.clip(expected_margin, *_MARGIN_RANGE))
    return margin, math.sqrt(2 / math.pi) * math.exp(-(margin**2) / 2) / math.erfc(-margin / math.sqrt(2))


class ActiveUsers:
    """The people with enough ratings to estimate how tastes differ, and how stable they are over time."""

    def __init__(self, ratings: Reviews, places: int) -> None:
        counts = counts_by_user(ratings)
        self.people: Ints = np.flatnonzero(counts >= TASTE.active_user_ratings)[:_MAX_ACTIVE_USERS]
        own = ratings[np.isin(ratings.user, self.people)]
        recent = later_ratings(own) < counts[own.user] // 2
        self.ratings = RatingMatrix(own, places)
        self._halves = RatingMatrix(own[recent], places), RatingMatrix(own[~recent], places)
        self._visited = own.place[:: 1 + len(own) // (3 * BLOCK_ROWS)]

    def shrinkage_axes(self, features: Floats, baseline: Floats) -> tuple[Floats, Floats]:
        """Directions in feature space, as columns, and how much to shrink a short history along each.

        A direction's reliability is how well the two halves of people's histories agree on it, against the noise of one
        visit. Districts are stable over time, for example, so a few visits suffice there.
        """
        from scipy.linalg import eigh

        sums = (half.sum_preferences(self.people, features, baseline) for half in self._halves)
        recent, early = (preference / evidence[:, None] for preference, evidence in sums)
        agreement = (recent - recent.mean(axis=0)).T @ (early - early.mean(axis=0)) / len(self.people)
        _, noise = moments(features[self._visited])
        noise += np.diag(0.02 * noise.diagonal() + 1e-6)
        reliability, axes = eigh((agreement + agreement.T) / 2, noise)
        return axes, TASTE.min_shrinkage + TASTE.shrinkage_scale / np.maximum(reliability, TASTE.min_reliability)


@dataclass(frozen=True)
class Learner:
    """The matrices that turn a person's ratings into their weights.

    Everybody's loss has the same curvature, so one inverse serves all. Feature 0 is the constant.
    """

    prior: Floats
    """The crowd's weights."""
    baseline: Floats
    """The average place that a chosen one was preferred to; well-known places count more."""
    axes: Floats
    shrinkage: Floats
    """Along each of the axes, the crowd weighs as much as this many ratings of one's own."""
    gain: Floats
    """From a person's average preference along the axes to the change in their weights."""
    weight_covariance: Floats
    """The covariance of different people's weights."""
    mean: Floats
    covariance: Floats

    @classmethod
    def over(
        cls,
        features: Floats,
        names: Sequence[str],
        crowd: Mapping[str, float],
        personal_scales: Mapping[tuple[str, ...], float],
        exposure: Floats | None,
        strength: float,
    ) -> "Learner":
        """The learner for these features. `exposure` is how likely each place is to be known.

        `personal_scales` says how far personal weights may move in each family of features, named by its prefixes.
        """
        baseline, curvature = moments(features, exposure)
        scale, identity = np.zeros(len(names)), np.eye(len(names))
        for prefixes, allowed in personal_scales.items():
            family = np.array([name.startswith(prefixes) for name in names])
            spread = curvature.diagonal()[family].sum() ** 0.5
            scale[family] = allowed / spread if spread > 1e-4 else 0
        scales = np.outer(scale, scale)
        gain = strength * scales * np.linalg.inv(scales * curvature + TASTE.ridge * identity)
        prior = np.array([crowd.get(name, 0) for name in names])
        mean, covariance = moments(features)
        crowd_variance = float(prior @ covariance @ prior)
        personal_variance = TASTE.personal_variance_share * max(crowd_variance, TASTE.min_score_variance)
        weight_covariance = gain * personal_variance / max(float(np.vdot(gain, covariance)), 1e-9)
        shrinkage = np.full(len(names), TASTE.default_shrinkage)
        parts = prior, baseline, identity, shrinkage, gain, weight_covariance, mean, covariance
        return cls(*(part.astype(np.float32) for part in parts))

    def calibrated_on(self, active_users: ActiveUsers, features: Floats) -> "Learner":
        """A copy with shrinkage and weight covariance estimated from these users, if there are enough of them."""
        if len(active_users.people) < TASTE.min_active_users:
            return self
        axes, shrinkage = active_users.shrinkage_axes(features, self.baseline)
        gain = np.linalg.solve(axes, self.gain).astype(np.float32)
        calibrated = replace(self, axes=axes.astype(np.float32), shrinkage=shrinkage.astype(np.float32), gain=gain)
        sums = active_users.ratings.sum_preferences(active_users.people, features, self.baseline)
        _, weight_covariance = moments(calibrated.weights(*sums))
        return replace(calibrated, weight_covariance=weight_covariance.astype(np.float32))

    def weights(self, preferences: Floats, evidence: Floats) -> Floats:
        """One row a person, from their weighted sum of (winner - loser) and their effective number of ratings."""
        return self.prior + (preferences @ self.axes / (evidence[:, None] + self.shrinkage)) @ self.gain

    def posterior(self, preference: Floats, evidence: float) -> Posterior:
        """One person's posterior, whose covariance narrows as their ratings grow."""
        halving = TASTE.variance_halving_ratings
        covariance = self.weight_covariance * (halving / (halving + evidence))
        return Posterior(self.weights(preference[None], np.array([evidence], np.float32))[0], covariance)

    def standardised(self, weights: Floats) -> Floats:
        """Shift and scale each row so that its scores are z-scores over the area's places."""
        variance = np.einsum("pf,pf->p", weights @ self.covariance, weights)
        hyperplanes = weights / np.sqrt(np.maximum(variance, TASTE.min_score_variance))[:, None]
        hyperplanes[:, 0] -= hyperplanes @ self.mean
        return hyperplanes

    def hyperplanes(self, ratings: RatingMatrix, people: Ints, features: Floats) -> Floats:
        """The standardised weights of these people, one a row."""
        fitted = np.empty((len(people), features.shape[1]), np.float32)
        for block in blocks(len(people)):
            sums = ratings.sum_preferences(people[block], features, self.baseline)
            fitted[block] = self.standardised(self.weights(*sums))
        return fitted
