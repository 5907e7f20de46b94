"""Fairfork and its baselines, trained on one split's training ratings and on nothing else."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from core.arrays import Floats
from core.errors import UserError
from core.evaluation.measures import Evaluator, Scorer, linear, same_for_all
from core.evaluation.splits import FEWEST_RATINGS, Split, split_by_calendar, split_by_person
from core.places.place import Place
from core.reviews import Reviews
from core.taste import paper
from core.taste.model import Evidence
from core.taste.ratings import average_stars, one_per_place
from core.taste.training import fit_taste

Progress = Callable[[str], None]
PER_PERSON, CALENDAR = "per_person", "calendar"
_MOST_PEOPLE = 5000


class Experiment:
    def __init__(self, places: Sequence[Place], split: Split) -> None:
        self.places, self.train = places, split.train
        self.evaluator = Evaluator(split.sample(_MOST_PEOPLE), len(places))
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
        units = vectors * paper.unit_scales(vectors)
        normals = paper.fit_svms(units, self.train, self.evaluator.people)
        return normals, linear(normals, units)


def contests(places: Sequence[Place], reviews: Reviews, progress: Progress) -> Iterator[tuple[str, Experiment]]:
    """The per-person split, then the calendar one if anybody's ratings span its day."""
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
