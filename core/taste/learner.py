"""The closed-form fit of a person's hyperplane. docs/taste.md states the loss that it minimises."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.taste.comparisons import Belief
from core.taste.habits import Regulars
from core.taste.moments import blocks, moments
from core.taste.rating_weights import RatingMatrix

_RIDGE = 0.06
_USUAL_DOUBT = 3.0
_PERSONAL_SHARE = 0.12
"""Until an area's people show otherwise, taste varies this much beside the crowd's scores."""
_LEAST_VARIANCE = 0.25
"""On a list of places that are all alike, trifles must not be stretched into large differences."""
_FEWEST_REGULARS = 50
_DOUBT_HALVING_RATINGS = 5


@dataclass(frozen=True)
class Learner:
    """Everybody's loss has the same curvature, so one inverse serves all. Feature 0 is the constant."""

    prior: Floats
    """The crowd's weights."""
    rival: Floats
    """The average place that a chosen one was preferred to; well-known places count more."""
    axes: Floats
    doubts: Floats
    """Along each of the axes, the crowd weighs as much as this many ratings of one's own."""
    gain: Floats
    """From a person's average preference along the axes to the change in their weights."""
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
        exposure: Floats | None,
        strength: float,
    ) -> "Learner":
        """`freedom` says how far personal weights may go in each family of features, named by prefixes."""
        rival, curvature = moments(features, exposure)
        scale, identity = np.zeros(len(names)), np.eye(len(names))
        for prefixes, room in freedom.items():
            family = np.array([name.startswith(prefixes) for name in names])
            spread = curvature.diagonal()[family].sum() ** 0.5
            scale[family] = room / spread if spread > 1e-4 else 0
        scales = np.outer(scale, scale)
        gain = strength * scales * np.linalg.inv(scales * curvature + _RIDGE * identity)
        prior = np.array([crowd.get(name, 0) for name in names])
        mean, covariance = moments(features)
        variety = (
            gain
            * _PERSONAL_SHARE
            * max(prior @ covariance @ prior, _LEAST_VARIANCE)
            / max(np.vdot(gain, covariance), 1e-9)
        )
        parts = prior, rival, identity, np.full(len(names), _USUAL_DOUBT), gain, variety, mean, covariance
        return cls(*(part.astype(np.float32) for part in parts))

    def knowing(self, regulars: Regulars, features: Floats) -> "Learner":
        """With the guesses about habits and variety replaced by what the area's own people show."""
        if len(regulars.people) < _FEWEST_REGULARS:
            return self
        axes, doubts = regulars.habit_axes(features, self.rival)
        gain = np.linalg.solve(axes, self.gain).astype(np.float32)
        steady = replace(self, axes=axes.astype(np.float32), doubts=doubts.astype(np.float32), gain=gain)
        _, variety = moments(steady.weights(*regulars.votes.tally(regulars.people, features, self.rival)))
        return replace(steady, variety=variety.astype(np.float32))

    def weights(self, preferences: Floats, evidence: Floats) -> Floats:
        """One row a person, from their weighted sum of (winner - loser) and how many ratings' worth that is."""
        return self.prior + (preferences @ self.axes / (evidence[:, None] + self.doubts)) @ self.gain

    def belief(self, preference: Floats, evidence: float) -> Belief:
        doubt = self.variety * (_DOUBT_HALVING_RATINGS / (_DOUBT_HALVING_RATINGS + evidence))
        return Belief(self.weights(preference[None], np.array([evidence], np.float32))[0], doubt)

    def standardised(self, weights: Floats) -> Floats:
        """Shift and scale each row so that its scores are z-scores over the area's places."""
        variance = np.einsum("pf,pf->p", weights @ self.covariance, weights)
        hyperplanes = weights / np.sqrt(np.maximum(variance, _LEAST_VARIANCE))[:, None]
        hyperplanes[:, 0] -= hyperplanes @ self.mean
        return hyperplanes

    def hyperplanes(self, votes: RatingMatrix, people: Ints, features: Floats) -> Floats:
        fitted = np.empty((len(people), features.shape[1]), np.float32)
        for block in blocks(len(people)):
            fitted[block] = self.standardised(self.weights(*votes.tally(people[block], features, self.rival)))
        return fitted
