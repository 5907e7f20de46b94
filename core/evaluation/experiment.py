"""What the evaluations share: models trained on a split, and bootstrap intervals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.errors import UserError
from core.evaluation.measures import FEWEST_RATINGS, Evaluator, Scorer, Split, linear, same_for_all, split_by_person
from core.places.place import Place
from core.reviews import Reviews
from core.taste import paper
from core.taste.model import Evidence
from core.taste.ratings import average_stars, counts_by_user, one_per_place
from core.taste.training import fit_taste

Progress = Callable[[str], None]
PER_PERSON, CALENDAR = "per_person", "calendar"
_CALENDAR_SHARE = 0.85
_RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval."""

    mean: float
    low: float
    high: float


Figures = dict[str, dict[str, Estimate | None]]
"""By row, then by measure. Every row has the same measures, with None where too few could be measured."""


def estimate(values: Floats, clusters: Ints | None = None) -> Estimate | None:
    """The mean with its 95% bootstrap interval, leaving out NaN. A cluster is resampled whole, and it takes two."""
    known = ~np.isnan(values)
    labels = np.arange(len(values)) if clusters is None else clusters
    names, cluster = np.unique(labels[known], return_inverse=True)
    if len(names) < 2:
        return None
    totals, counts = np.bincount(cluster, values[known]), np.bincount(cluster)
    draws = np.random.default_rng(0).integers(len(totals), size=(_RESAMPLES, len(totals)))
    low, high = np.percentile(totals[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return Estimate(*(round(float(figure), 3) for figure in (values[known].mean(), low, high)))


def percent(shares: Floats, clusters: Ints | None = None) -> Estimate | None:
    return estimate(100 * shares, clusters)


def split_by_calendar(ratings: Reviews) -> Split:
    """Split at one day for everybody, so that nobody's future is known. It tests those who span that day."""
    later = ratings.day > np.quantile(ratings.day, _CALENDAR_SHARE)
    train = ratings[~later]
    eligible = (counts_by_user(ratings) >= FEWEST_RATINGS) & (counts_by_user(train) >= 5)
    return Split(train, ratings[later & eligible[ratings.user]])


class Experiment:
    """Fairfork and its baselines, trained on one split's training ratings and on nothing else."""

    def __init__(self, places: Sequence[Place], split: Split) -> None:
        self.places, self.train = places, split.train
        self.evaluator = Evaluator(split, len(places))
        self.yelp_ids = [user_id.decode() for user_id in split.train.user_ids[self.evaluator.people]]
        self.model = fit_taste(places, split.train)
        self.hyperplanes = np.array([self.model.hyperplane(Evidence(yelp_id)) for yelp_id in self.yelp_ids])
        self.paper_names, self.paper_vectors = paper.paper_features(places, split.train)
        self.svms, svm_scorer = self.fit_svms(self.paper_vectors)
        self.scorers = {
            "fairfork": linear(self.hyperplanes, self.model.features),
            "paper_svm": svm_scorer,
            "average_stars": same_for_all(average_stars(split.train, len(places))),
            "popularity": same_for_all(np.bincount(split.train.place, minlength=len(places))),
        }

    def fit_svms(self, vectors: Floats) -> tuple[Floats, Scorer]:
        """The paper's SVM for each tested person, on these features: the normals, and their scorer."""
        units = vectors * paper.unit_scales(vectors)
        normals = paper.fit_svms(units, self.train, self.evaluator.people)
        return normals, linear(normals, units)


def experiments(places: Sequence[Place], reviews: Reviews, progress: Progress) -> Iterator[tuple[str, Experiment]]:
    """An experiment on the per-person split, then one on the calendar split if anybody's ratings span its day."""
    ratings = one_per_place(reviews)
    by_person = split_by_person(ratings)
    if not len(by_person.test):
        raise UserError(
            f"Nobody in this area has rated {FEWEST_RATINGS} places, so there is nothing to hold out. "
            "Evaluate an area with more reviews."
        )
    for name, split in (PER_PERSON, by_person), (CALENDAR, split_by_calendar(ratings)):
        if len(split.test):
            progress(f"Training on the {name.replace('_', '-')} split: {len(split.train):,} ratings")
            yield name, Experiment(places, split)
