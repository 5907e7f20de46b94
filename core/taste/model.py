"""An area's trained taste model, and the evidence about one person that it takes. Using it needs numpy alone."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints, span_of
from core.places.cuisines import all_cuisines
from core.places.place import Place
from core.reviews import Reviews, find_user
from core.taste.config import TASTE
from core.taste.features import ADDED, CONSTANT
from core.taste.learner import Learner, Posterior, update_posterior
from core.taste.listings import (
    CUISINE,
    TAG_KINDS,
    tag_matrix,
)
from core.taste.prior import own_signs
from core.taste.ratings import neutral_stars, rating_weights
from core.taste.reasons import Explainer


class Rated(NamedTuple):
    """One of a person's ratings."""

    place: int
    """A row of the model's features, or past their end one of `Evidence.corrected`."""
    stars: float
    day: int
    """Days since 1970-01-01."""


@dataclass(frozen=True)
class Evidence:
    """What is known about one person's taste."""

    yelp_id: str | None = None
    ratings: Sequence[Rated] = ()
    """Each replaces the person's Yelp rating of the same place."""
    comparisons: Sequence[tuple[int, int]] = ()
    """Answers to "this or that?", as (winner, loser)."""
    cuisines: Mapping[str, float] = field(default_factory=dict)
    """Taste brought from another area, as `TasteModel.cuisine_tastes` gives it."""
    corrected: Mapping[int, Floats] = field(default_factory=dict)
    """The features of the places that a server added or edited, by row."""
    votes: Sequence[Sequence[int]] = ()
    """Oldest first. Each is the place voted for, then the others that were on the card."""


@dataclass(frozen=True, eq=False)
class TasteModel:
    """An area's features and its reviewers' hyperplanes.

    `hyperplane @ features.T` is a person's happiness, as a z-score over the area's places.
    """

    features: Floats
    feature_names: list[str]
    user_ids: NDArray[np.bytes_]
    hyperplanes: Floats
    learner: Learner
    ratings: Reviews
    """One for each reviewer and place, sorted by reviewer and day."""
    stars: Floats
    """What an average reviewer would give each place; NaN if nothing says."""
    row_scales: Floats
    """What each row was multiplied by: 1, except for the paper's unit vectors."""

    @cached_property
    def crowd(self) -> Floats:
        """The hyperplane of someone of whom nothing is known."""
        return self.learner.standardised(self.learner.prior[None])[0]

    def columns(self, *prefixes: str) -> list[int]:
        return [column for column, name in enumerate(self.feature_names) if name.startswith(prefixes)]

    @cached_property
    def cuisine_columns(self) -> dict[str, int]:
        return {self.feature_names[column].removeprefix(CUISINE): column for column in self.columns(CUISINE)}

    def rows(self, places: Ints, corrected: Mapping[int, Floats]) -> Floats:
        """Feature rows, as a server sees them."""
        rows, is_listed = np.zeros((len(places), len(self.feature_names)), np.float32), places < len(self.features)
        rows[is_listed] = self.features[places[is_listed]]
        for number, place in enumerate(places.tolist()):
            if place in corrected:
                rows[number] = corrected[place]
        return rows

    def history(self, yelp_id: str) -> list[Rated]:
        """A reviewer's ratings, oldest first."""
        user = find_user(self.ratings.user_ids, yelp_id)
        if user is None:
            return []
        own = self.ratings[span_of(self.ratings.user, user)]
        return list(map(Rated, own.place.tolist(), own.stars.tolist(), own.day.tolist()))

    def hyperplane(self, evidence: Evidence) -> Floats:
        """The person's stored hyperplane if Yelp ratings are all their evidence, and otherwise a fresh fit."""
        if evidence.yelp_id and not (evidence.ratings or evidence.comparisons or evidence.cuisines or evidence.votes):
            stored = find_user(self.user_ids, evidence.yelp_id)
            if stored is not None:
                return self.hyperplanes[stored]
        return self.learner.standardised(self.posterior(evidence).weights[None])[0]

    def posterior(self, evidence: Evidence) -> Posterior:
        """The distribution of the person's weights after their ratings, comparisons and votes."""
        posterior = self.learner.posterior(*self._preference(evidence))
        for number, choice in enumerate([*evidence.comparisons, *evidence.votes]):
            rows = self.rows(np.array(choice), evidence.corrected)
            is_vote = number >= len(evidence.comparisons)
            posterior = update_posterior(posterior, rows[0] - rows[1:].mean(axis=0), is_vote)
        return posterior

    def cuisine_tastes(self, yelp_id: str) -> dict[str, float]:
        """How much larger a share of the person's liked meals each cuisine has than of everybody's."""
        preference, weight = self._preference(Evidence(yelp_id))
        shares = preference / (weight + TASTE.other_area_ratings)
        return {name: round(float(shares[n]), 3) for name, n in self.cuisine_columns.items() if abs(shares[n]) > 0.005}

    def describe(self, place: Place, row: int | None = None) -> Floats:
        """The features of a place that a server added, or of the one at `row` after its corrections."""
        names, tags = self.feature_names, self._tag_columns
        if row is None:
            described, scale = self.learner.mean.copy(), self.row_scales.mean() if len(self.features) else 1
            described[[names.index(CONSTANT), names.index(ADDED)]] = 1
        else:
            described, scale = self.features[row].copy(), self.row_scales[row]
        for name, value in own_signs(place).items():
            # An added place is judged only by its kind.
            if name in names and (row is not None or name == "sit-down"):
                described[names.index(name)] = value
        described[tags] = scale * tag_matrix([place], [names[column] for column in tags])[0]
        return described

    def expected_stars(self, evidence: Evidence, row: int) -> float | None:
        """The crowd's stars for a place, moved by how far the person rates above the crowd. None if it has none."""
        if row >= len(self.stars) or np.isnan(self.stars[row]):
            return None
        rated = self._ratings(evidence)
        rated = rated[rated.place < len(self.stars)]
        above = np.nansum(rated.stars - self.stars[rated.place]) / (len(rated) + TASTE.expected_stars_prior)
        return float(np.clip(self.stars[row] + above, 1, 5))

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.learner, self.feature_names)

    @cached_property
    def _tag_columns(self) -> list[int]:
        return self.columns(*TAG_KINDS)

    def _ratings(self, evidence: Evidence) -> Reviews:
        linked = self.history(evidence.yelp_id) if evidence.yelp_id else []
        by_place = {rated.place: rated for rated in (*linked, *sorted(evidence.ratings, key=lambda rated: rated.day))}
        in_order = sorted(by_place.values(), key=lambda rated: (rated.day, rated.place))
        place, stars, day = np.array(in_order, float).reshape(-1, 3).T
        return Reviews(np.array([b""]), np.zeros(len(place), int), place.astype(int), stars, day.astype(int))

    def _preference(self, evidence: Evidence) -> tuple[Floats, float]:
        """The sum of (winner - loser) over the person's ratings, and their effective number of ratings."""
        rated = self._ratings(evidence)
        recency, approval = rating_weights(rated)
        differences = self.rows(rated.place, evidence.corrected) - self.learner.baseline
        # A member may have been taken there, so a neutral rating says where they go but not what they like to eat.
        as_member = np.isin(rated.place, [one.place for one in evidence.ratings])
        neutral = as_member & (rated.stars <= neutral_stars(rated.stars.tolist())) & (approval > 0)
        differences[np.flatnonzero(neutral)[:, None], self._tag_columns] = 0
        preference = approval @ differences
        weight = recency.sum()
        if carried := evidence.cuisines.keys() & self.cuisine_columns.keys():
            for name in carried:
                preference[self.cuisine_columns[name]] += TASTE.other_area_ratings * evidence.cuisines[name]
            weight += TASTE.other_area_ratings
        return preference.astype(np.float32), float(weight)


def display_score(z: float) -> int:
    """Happiness as it is shown: from 0 to 100, with 50 for an average place. It is the same map for everybody."""
    return round(50 + 50 * z / math.hypot(z, TASTE.display_softness))


def stated_offsets(serves: Mapping[str, Ints], count: int, likes: Collection[str], dislikes: Collection[str]) -> Floats:
    """What a person's stated likes and dislikes of cuisines add to each place's happiness.

    They are added after fitting, so that a long history cannot outweigh them. A dislike wins, unless a like is an
    exception to it: sushi, but no other Japanese.
    """
    known = all_cuisines()
    offsets = np.zeros(count, np.float32)
    # The rarest comes last, so a place that serves two keeps the larger lift.
    for rows in sorted((serves[name] for name in likes if len(serves.get(name, ()))), key=len, reverse=True):
        offsets.put(rows, TASTE.like * min(1, max(TASTE.like_full_share * count, TASTE.like_full_places) / len(rows)))
    for disliked in serves.keys() & dislikes:
        rows = serves[disliked]
        for exception in (name for name in serves.keys() & likes if name in known and known[name].parent == disliked):
            rows = np.setdiff1d(rows, serves[exception])
        offsets.put(rows, TASTE.dislike)
    return offsets
