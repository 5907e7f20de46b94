"""The ranking paper's own experiments, repeated with its own measure of accuracy."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.experiment import Experiment, Figures, percent
from core.taste.features import STARS
from core.taste.ratings import counts_by_user

_LAST_BAND = 100
_WELL_PREDICTED = 0.75
_EXTREMES = 3
_DROPPED = 20
_LISTED = 10


@dataclass(frozen=True)
class PaperStudy:
    """The data behind the paper's figures 1 to 8."""

    review_counts: list[int]
    accuracies: list[float]
    """With `review_counts`, one for each person tested."""
    bands: Figures
    band_deviations: dict[str, dict[str, float]]
    categories: dict[str, int]
    most_significant: dict[str, int]
    """For how many well-predicted people each feature is among the three heaviest."""
    most_significant_without_stars: dict[str, int]
    least_significant: dict[str, int]
    dropped: list[str]


def band_of(review_count: int) -> str:
    start = review_count // 10 * 10
    return f"{start}-{start + 9}" if start < _LAST_BAND else f"{_LAST_BAND}+"


def study_paper(experiment: Experiment) -> PaperStudy:
    evaluator, names, weights = experiment.evaluator, np.array(experiment.paper_names), np.abs(experiment.svms)
    # At least two features stay, however few the area has.
    weakest = np.argsort(weights.mean(axis=0), kind="stable")[: min(_DROPPED, len(names) - 2)]
    scorers = {
        "paper_svm": experiment.scorers["paper_svm"],
        "without_weakest": experiment.fit_svms(np.delete(experiment.paper_vectors, weakest, axis=1))[1],
        "fairfork": experiment.scorers["fairfork"],
    }
    runs = {name: evaluator.order(scorer, count_ties=True) for name, scorer in scorers.items()}
    counts = (counts_by_user(experiment.train) + counts_by_user(evaluator.test))[evaluator.people]
    labels = np.array([band_of(count) for count in counts])
    bands = {band: labels == band for band in map(band_of, np.unique(counts))} | {"all": counts > 0}
    good = weights[runs["paper_svm"] >= _WELL_PREDICTED]
    return PaperStudy(
        counts.tolist(),
        (100 * runs["paper_svm"]).round(1).tolist(),
        {band: {run: percent(runs[run][people]) for run in runs} for band, people in bands.items()},
        {band: {run: round(100 * float(runs[run][people].std()), 1) for run in runs} for band, people in bands.items()},
        _commonest([name for place in experiment.places for name in place.categories if name != "Restaurants"]),
        _extremes(good, names, heaviest=True),
        _extremes(good * (names != STARS), names, heaviest=True),
        _extremes(good, names, heaviest=False),
        names[weakest].tolist(),
    )


def _extremes(weights: Floats, names: np.ndarray, heaviest: bool) -> dict[str, int]:
    """The features most often among a person's heaviest or lightest. Zero means never met, and is passed over."""
    found = []
    for row in weights:
        met = np.flatnonzero(row)
        found += names[met[np.argsort(-row[met] if heaviest else row[met])[:_EXTREMES]]].tolist()
    return _commonest(found)


def _commonest(names: list[str]) -> dict[str, int]:
    return dict(Counter(names).most_common(_LISTED))
