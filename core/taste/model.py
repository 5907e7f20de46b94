"""An area's trained taste model. Using it needs numpy alone."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Arrays, Floats, Ints
from core.places.place import Place
from core.reviews import Reviews, find_user
from core.taste import reasons
from core.taste.comparisons import Belief, after_comparisons
from core.taste.districts import DISTRICT, district_shares, positions_of
from core.taste.evidence import Evidence, Rated
from core.taste.features import ADDED, CONSTANT
from core.taste.learner import Learner
from core.taste.prior import SIT_DOWN, WELL_DESCRIBED, how_described
from core.taste.rating_weights import middling, rating_weights
from core.taste.stars import personal_stars
from core.taste.tags import CUISINE, TAG_KINDS, tag_matrix

__all__ = ["Evidence", "Rated", "TasteModel"]

_CARRIED_RATINGS = 5.0
"""Taste brought from another area weighs as much as this many ratings."""
_RAREST_SHOWN = 0.002
"""A leaning towards a smaller share of the places is about those few places, not about their cuisine."""


@dataclass(frozen=True, eq=False)
class TasteModel:
    """`hyperplane @ features.T` is a person's happiness, as a z-score over the area's places."""

    features: Floats
    feature_names: list[str]
    user_ids: NDArray[np.bytes_]
    hyperplanes: Floats
    learner: Learner
    ratings: Reviews
    """One for each reviewer and place, sorted by reviewer and day."""
    stars: Floats
    """What an average reviewer would give each place; NaN if nothing says."""
    chains: Ints
    districts: Floats
    row_scales: Floats
    """What each row was multiplied by: 1, except for the paper's unit vectors."""

    def to_arrays(self) -> Arrays:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in ("learner", "ratings"):
            arrays |= {f"{name}_{part}": values for part, values in vars(arrays.pop(name)).items()}
        return arrays | {"feature_names": np.array(self.feature_names)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "TasteModel":
        built: dict[str, Any] = {
            "learner": Learner(*(arrays[f"learner_{field.name}"] for field in fields(Learner))),
            "ratings": Reviews(*(arrays[f"ratings_{field.name}"] for field in fields(Reviews))),
            "feature_names": arrays["feature_names"].tolist(),
        }
        built |= {field.name: arrays[field.name] for field in fields(cls) if field.name not in built}
        return cls(**built)

    @cached_property
    def crowd(self) -> Floats:
        return self.learner.standardised(self.learner.prior[None])[0]

    def columns(self, *prefixes: str) -> list[int]:
        return [column for column, name in enumerate(self.feature_names) if name.startswith(prefixes)]

    @cached_property
    def cuisine_columns(self) -> dict[str, int]:
        return {self.feature_names[column].removeprefix(CUISINE): column for column in self.columns(CUISINE)}

    def rows(self, places: Ints, corrected: Mapping[int, Floats]) -> Floats:
        """Feature rows, as a server sees them."""
        rows = [corrected[row] if row in corrected else self.features[row] for row in places.tolist()]
        return np.array(rows, np.float32).reshape(-1, len(self.feature_names))

    def history(self, yelp_id: str) -> list[Rated]:
        """Oldest first."""
        user = find_user(self.ratings.user_ids, yelp_id)
        if user is None:
            return []
        own = self.ratings[slice(*np.searchsorted(self.ratings.user, np.array([user, user + 1], np.int32)))]
        return list(map(Rated, own.place.tolist(), own.stars.tolist(), own.day.tolist()))

    def hyperplane(self, evidence: Evidence) -> Floats:
        if evidence.yelp_id and not (evidence.ratings or evidence.comparisons or evidence.cuisines):
            stored = find_user(self.user_ids, evidence.yelp_id)
            if stored is not None:
                return self.hyperplanes[stored]
        return self.learner.standardised(self.belief(evidence).weights[None])[0]

    def belief(self, evidence: Evidence) -> Belief:
        winners, losers = np.array(evidence.comparisons, int).reshape(-1, 2).T
        differences = self.rows(winners, evidence.corrected) - self.rows(losers, evidence.corrected)
        return after_comparisons(self.learner.belief(*self._preference(evidence)), differences)

    def cuisine_tastes(self, yelp_id: str) -> dict[str, float]:
        """How much larger a share of the person's liked meals each cuisine has than of everybody's."""
        preference, weight = self._preference(Evidence(yelp_id))
        shares = preference / (weight + _CARRIED_RATINGS)
        return {name: round(float(shares[n]), 3) for name, n in self.cuisine_columns.items() if abs(shares[n]) > 0.005}

    def describe(self, place: Place, row: int | None = None) -> Floats:
        """The features of a place that a server added, or of the one at `row` after its corrections."""
        names, (tags, districts, sit_down, well_described) = self.feature_names, self._listed_columns
        if row is None:
            described, scale = self.learner.mean.copy(), self.row_scales.mean() if len(self.features) else 1
            described[[names.index(CONSTANT), names.index(ADDED)]] = 1
        else:
            described, scale = self.features[row].copy(), self.row_scales[row]
            described[well_described] = how_described(place)
        described[tags] = scale * tag_matrix([place], [names[column] for column in tags])[0]
        described[districts] = district_shares(positions_of([place]), self.districts)[0]
        described[sit_down] = SIT_DOWN[place.kind]
        return described

    def expected_stars(self, evidence: Evidence, row: int) -> float | None:
        if row >= len(self.stars) or np.isnan(self.stars[row]):
            return None
        return float(self.stars_for(evidence, np.array([row]))[0])

    def stars_for(self, evidence: Evidence, rows: Ints) -> Floats:
        return personal_stars(self.stars, self.features, self.feature_names, self.chains, self._ratings(evidence), rows)

    def reasons(self, hyperplane: Floats, feature_row: Floats, place: Place) -> list[str]:
        """Why this person would like the place, strongest first."""
        return reasons.for_person(self.learner, self.feature_names, hyperplane, feature_row, place)

    def crowd_reasons(self, feature_row: Floats) -> list[str]:
        """Why anybody would; these give nobody away."""
        return reasons.for_anybody(self.learner, self.feature_names, self.crowd, feature_row)

    def leanings(self, hyperplane: Floats) -> dict[str, float]:
        """By how many deviations the person puts each cuisine's places above or below where the crowd does."""
        leanings = reasons.leanings(self.learner, hyperplane)
        telling = (np.abs(leanings) > 0.01) & (self.learner.mean >= _RAREST_SHOWN)
        return {name: float(leanings[n]) for name, n in self.cuisine_columns.items() if telling[n]}

    @cached_property
    def _listed_columns(self) -> tuple[list[int], ...]:
        return self.columns(*TAG_KINDS), self.columns(DISTRICT), self.columns("sit-down"), self.columns(WELL_DESCRIBED)

    def _ratings(self, evidence: Evidence) -> Reviews:
        linked = self.history(evidence.yelp_id) if evidence.yelp_id else []
        by_place = {rated.place: rated for rated in (*linked, *sorted(evidence.ratings, key=lambda rated: rated.day))}
        in_order = sorted(by_place.values(), key=lambda rated: (rated.day, rated.place))
        place, stars, day = np.array(in_order, float).reshape(-1, 3).T
        return Reviews(np.array([b""]), np.zeros(len(place), int), place.astype(int), stars, day.astype(int))

    def _preference(self, evidence: Evidence) -> tuple[Floats, float]:
        """The sum of (winner - loser) over the person's ratings, and how many ratings' worth that is."""
        rated = self._ratings(evidence)
        recency, approval = rating_weights(rated)
        leads = self.rows(rated.place, evidence.corrected) - self.learner.rival
        # A member may have been taken there, so a middling rating says where they go but not what they like to eat.
        tags, *_ = self._listed_columns
        as_member = np.isin(rated.place, [one.place for one in evidence.ratings])
        lukewarm = as_member & (rated.stars <= middling(rated.stars.tolist())) & (approval > 0)
        leads[np.flatnonzero(lukewarm)[:, None], tags] = 0
        preference = approval @ leads
        weight = recency.sum()
        if carried := evidence.cuisines.keys() & self.cuisine_columns.keys():
            for name in carried:
                preference[self.cuisine_columns[name]] += _CARRIED_RATINGS * evidence.cuisines[name]
            weight += _CARRIED_RATINGS
        return preference.astype(np.float32), float(weight)
