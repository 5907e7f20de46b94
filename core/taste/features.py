"""An area's places as rows of features, with the crowd's weights on them and the room left for personal taste."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.places.place import Place
from core.reviews import Reviews
from core.taste.districts import DISTRICT, district_shares, find_districts, positions_of
from core.taste.habits import Regulars
from core.taste.learner import Learner
from core.taste.prior import PRIOR_WEIGHTS, chain_numbers, listed_stars, prior_columns
from core.taste.ratings import counts_by_user
from core.taste.settings import TasteSettings
from core.taste.tags import ATTRIBUTE, CATEGORY, CUISINE, TOWN, tag_matrix, telling_tags

CONSTANT, ADDED = "constant", "added by members"
STARS, WELL_LIKED, RECENT_VISITS, REVIEW_COUNT = "stars", "well liked", "recent visits", "review count"
COVISIT = "co-visit:"

_SEASONED = 20
_EXPERIENCE_POWER = 0.6
_BACKGROUND_VISITS = 3.0
"""Added to every place's visits, in multiples of the average, so that only real fame stands out."""
_RATINGS_THAT_HALVE_THE_PRIOR = 2.0


@dataclass(frozen=True)
class Listings:
    """All that is read from the places themselves."""

    tag_names: list[str]
    tags: Floats
    positions: Floats
    chains: Ints
    prior: dict[str, Floats]
    stars: Floats
    review_counts: Floats

    @classmethod
    def of(cls, places: Sequence[Place]) -> "Listings":
        names, chains = telling_tags(places), chain_numbers(places)
        counts = np.array([place.review_count for place in places], float)
        tags, prior = tag_matrix(places, names), prior_columns(places, chains)
        return cls(names, tags, positions_of(places), chains, prior, listed_stars(places), counts)


class Features:
    """The listings' own stars and counts are used only if there are no ratings, since they may include later ones."""

    def __init__(self, listings: Listings, ratings: Reviews) -> None:
        count = len(listings.chains)
        self._ratings = ratings
        self.stars = listings.stars
        self.districts: Floats = np.zeros((0, 3))
        factors: Floats = np.zeros((count, 0), np.float32)
        self._regulars: Regulars | None = None
        if len(ratings):
            # These bring in scipy and scikit-learn, which the live bot does without.
            from core.taste.covisits import covisit_factors
            from core.taste.quality import fit_stars

            self.stars = fit_stars(ratings, listings.chains, listings.tags == 1)
            self.districts = find_districts(listings.positions, np.bincount(ratings.place, minlength=count))
            factors, self._regulars = covisit_factors(ratings, count), Regulars(ratings, count)
        self._popularity = RECENT_VISITS if len(ratings) else REVIEW_COUNT
        standing = _standard_scores(self.stars)
        columns = {
            CONSTANT: np.ones(count),
            ADDED: np.zeros(count),
            STARS: standing,
            WELL_LIKED: _well_liked(standing),
            self._popularity: _fame(listings.review_counts),
            **listings.prior,
        }
        self.names = [*columns, *listings.tag_names]
        self.names += [f"{DISTRICT}{n}" for n in range(len(self.districts))]
        self.names += [f"{COVISIT}{n}" for n in range(factors.shape[1])]
        shares = district_shares(listings.positions, self.districts)
        self.matrix = np.hstack([np.array(list(columns.values()), np.float32).T, listings.tags, shares, factors])

    def learner(self, settings: TasteSettings) -> Learner:
        """Also brings the popularity column in line with `settings`."""
        popularity = self.matrix[:, self.names.index(self._popularity)]
        if len(self._ratings):
            popularity[:] = _fame(self._recent_visits(settings.popularity_half_life_days))
        crowd, freedom = self._crowd(settings), self._freedom(settings)
        learner = Learner.over(self.matrix, self.names, crowd, freedom, np.exp(popularity), settings.personal)
        return learner.knowing(self._regulars, self.matrix) if self._regulars else learner

    def _recent_visits(self, half_life_days: float) -> Floats:
        ratings = self._ratings
        experience = np.minimum(counts_by_user(ratings), _SEASONED) ** _EXPERIENCE_POWER
        weights = 0.5 ** ((ratings.day.max() - ratings.day) / half_life_days) * experience[ratings.user]
        return np.bincount(ratings.place, weights, len(self.matrix)).astype(float)

    def _crowd(self, settings: TasteSettings) -> dict[str, float]:
        trust = 1 / (1 + len(self._ratings) / max(len(self.matrix), 1) / _RATINGS_THAT_HALVE_THE_PRIOR) ** 2
        prior = {name: trust * weight for name, weight in PRIOR_WEIGHTS.items()}
        return {WELL_LIKED: settings.quality, self._popularity: 1.0, **prior}

    def _freedom(self, settings: TasteSettings) -> dict[tuple[str, ...], float]:
        # Co-visits carry much of what cuisines would say. Without them, cuisines must say it all.
        cuisine = 0.5 if self.names[-1].startswith(COVISIT) else 0.8
        return {
            (COVISIT,): 1.0,
            (CUISINE, CATEGORY): cuisine,
            (ATTRIBUTE,): 0.4,
            (DISTRICT, TOWN): settings.neighbourhood,
            (self._popularity,): 0.3,
        }


def _standard_scores(stars: Floats) -> Floats:
    known = stars[~np.isnan(stars)]
    if not len(known):
        return np.zeros(len(stars))
    # Differences of a few hundredths of a star must not be blown up into a ranking.
    return np.nan_to_num((stars - known.mean()) / max(known.std(), 0.1))


def _well_liked(standing: Floats) -> Floats:
    """Steepest just below average: bad places sink, while among good ones taste decides."""
    return 0.5 + 0.5 * np.tanh(standing + 0.5)


def _fame(visits: Floats) -> Floats:
    return np.log1p(visits * len(visits) / (visits.sum() or 1) / _BACKGROUND_VISITS)
