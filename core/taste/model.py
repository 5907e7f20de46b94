"""An area's trained taste model. Using it needs numpy alone."""

from dataclasses import dataclass, fields

import numpy as np

from core.arrays import Arrays, Floats
from core.cuisines import cuisines_of, with_parents
from core.places import Kind, Place
from core.reviews import find_user
from core.taste.evidence import Evidence, Rated

__all__ = ["Evidence", "Rated", "TasteModel"]


@dataclass(frozen=True)
class TasteModel:
    features: Floats
    names: np.ndarray
    user_ids: np.ndarray
    hyperplanes: Floats
    crowd: Floats
    reviewers: np.ndarray
    rated: np.ndarray

    @property
    def feature_names(self) -> list[str]:
        return self.names.tolist()

    def to_arrays(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "TasteModel":
        return cls(**{field.name: arrays[field.name] for field in fields(cls)})

    def history(self, yelp_id: str) -> list[Rated]:
        user = find_user(self.reviewers, yelp_id)
        return [Rated(int(p), float(s), int(d)) for _, p, s, d in self.rated[self.rated[:, 0] == user]]

    def hyperplane(self, evidence: Evidence) -> Floats:
        rows = self.features if evidence.added is None else np.vstack([self.features, evidence.added])
        ratings = {r.place: r for r in (*self.history(evidence.yelp_id or ""), *evidence.ratings)}.values()
        if not len(self.features):
            return self.crowd
        centre = self.features.mean(axis=0)
        pull = sum((r.stars - 2.5) * (rows[r.place] - centre) for r in ratings)
        pull = pull + sum(rows[won] - rows[lost] for won, lost in evidence.duels)
        plane = self.crowd + (np.arange(len(centre)) > 2) * pull / (len(ratings) + len(evidence.duels) + 3)
        scores = self.features @ plane
        plane[0] -= scores.mean()
        return (plane / (scores.std() or 1)).astype(np.float32)

    def cuisine_tastes(self, yelp_id: str) -> dict[str, float]:
        return self.leanings(self.hyperplane(Evidence(yelp_id)))

    def describe(self, place: Place, row: int | None = None) -> Floats:
        known = [1, 4, 2] if row is None else self.features[row, :3]
        served = with_parents(place.categories)
        tags = [name in served for name in self.feature_names[4:]]
        return np.array([*known, place.kind is Kind.RESTAURANT, *tags], np.float32)

    def expected_stars(self, evidence: Evidence, row: int) -> float | None:
        return float(self.features[row, 1]) if len(self.rated) and row < len(self.features) else None

    def reasons(self, hyperplane: Floats, feature_row: Floats, place: Place) -> list[str]:
        leanings = self.leanings(hyperplane)
        liked = [f"you often go for {c.label}" for c in cuisines_of(place.categories) if leanings.get(c.name, 0) > 0]
        return liked + self.crowd_reasons(feature_row, place)

    def crowd_reasons(self, feature_row: Floats, place: Place) -> list[str]:
        return ["highly rated"] if feature_row[1] > 4 else []

    def leanings(self, hyperplane: Floats) -> dict[str, float]:
        return {n: float(w) for n, w in zip(self.feature_names[4:], hyperplane[4:], strict=True) if w}
