"""An area's feature matrix, and the crowd's weights on it."""

import numpy as np

from core.arrays import Floats
from core.reviews import Reviews
from core.taste.config import TASTE, TasteSettings
from core.taste.learner import ActiveUsers, Learner
from core.taste.listings import (
    ATTRIBUTE,
    CATEGORY,
    CUISINE,
    DISTRICT,
    TOWN,
    Listings,
    district_shares,
    find_districts,
)
from core.taste.prior import LISTING_WEIGHTS
from core.taste.ratings import experience, time_decay

CONSTANT, ADDED = "constant", "added by members"
STARS, WELL_LIKED, RECENT_VISITS, REVIEW_COUNT = "stars", "well liked", "recent visits", "review count"
COVISIT = "co-visit:"


class Features:
    """An area's places as rows of features.

    The listings' own stars and review counts are used only if there are no ratings. They may include held-out ratings.
    """

    def __init__(self, listings: Listings, ratings: Reviews) -> None:
        count = len(listings.chains)
        self._ratings = ratings
        self.stars = listings.stars
        self.districts: Floats = np.zeros((0, 3))
        factors: Floats = np.zeros((count, 0), np.float32)
        self._active_users: ActiveUsers | None = None
        if len(ratings):
            # This brings in scipy and scikit-learn, which the live bot does without.
            from core.taste.factors import covisit_factors, fit_stars

            self.stars = fit_stars(ratings, listings.chains, listings.tags == 1)
            self.districts = find_districts(listings.positions, np.bincount(ratings.place, minlength=count))
            factors, self._active_users = covisit_factors(ratings, count), ActiveUsers(ratings, count)
        self._popularity = RECENT_VISITS if len(ratings) else REVIEW_COUNT
        z_scores = _z_scores(self.stars)
        columns = {
            CONSTANT: np.ones(count),
            ADDED: np.zeros(count),
            STARS: z_scores,
            WELL_LIKED: _well_liked(z_scores),
            self._popularity: _log_popularity(listings.review_counts),
            **listings.prior,
        }
        self.names = [*columns, *listings.tag_names]
        self.names += [f"{DISTRICT}{n}" for n in range(len(self.districts))]
        self.names += [f"{COVISIT}{n}" for n in range(factors.shape[1])]
        shares = district_shares(listings.positions, self.districts)
        self.matrix = np.hstack([np.array(list(columns.values()), np.float32).T, listings.tags, shares, factors])

    def learner(self, settings: TasteSettings) -> Learner:
        """The learner for these settings. It also rewrites the popularity column, which depends on them."""
        popularity = self.matrix[:, self.names.index(self._popularity)]
        if len(self._ratings):
            popularity[:] = _log_popularity(self._recent_visits(settings.popularity_half_life_days))
        crowd, personal_scales = self._crowd_weights(settings), self._personal_scales(settings)
        learner = Learner.over(self.matrix, self.names, crowd, personal_scales, np.exp(popularity), settings.personal)
        return learner.calibrated_on(self._active_users, self.matrix) if self._active_users else learner

    def _recent_visits(self, half_life_days: float) -> Floats:
        weights = time_decay(self._ratings, half_life_days) * experience(self._ratings, TASTE.popularity_experience_cap)
        return np.bincount(self._ratings.place, weights, len(self.matrix)).astype(float)

    def _crowd_weights(self, settings: TasteSettings) -> dict[str, float]:
        """The weights for a person of whom nothing is known. The listing counts for less as ratings grow."""
        trust = 1 / (1 + len(self._ratings) / max(len(self.matrix), 1) / TASTE.listing_fade_ratings) ** 2
        prior = {name: trust * weight for name, weight in LISTING_WEIGHTS.items()}
        return {WELL_LIKED: settings.quality, self._popularity: 1.0, **prior}

    def _personal_scales(self, settings: TasteSettings) -> dict[tuple[str, ...], float]:
        """How far personal weights may move in each family of features, named by its prefixes."""
        # Co-visits carry much of what cuisines would say. Without them, cuisines must say it all.
        cuisine = 0.5 if self.names[-1].startswith(COVISIT) else 0.8
        return {
            (COVISIT,): 1.0,
            (CUISINE, CATEGORY): cuisine,
            (ATTRIBUTE,): 0.4,
            (DISTRICT, TOWN): settings.neighbourhood,
            (self._popularity,): 0.3,
        }


def _z_scores(stars: Floats) -> Floats:
    known = stars[~np.isnan(stars)]
    if not len(known):
        return np.zeros(len(stars))
    # Differences of a few hundredths of a star must not be blown up into a ranking.
    return np.nan_to_num((stars - known.mean()) / max(known.std(), 0.1))


def _well_liked(z_scores: Floats) -> Floats:
    """An S-curve that is steepest just below average: bad places sink, while among good ones taste decides."""
    return 0.5 + 0.5 * np.tanh(z_scores + 0.5)


def _log_popularity(visits: Floats) -> Floats:
    return np.log1p(visits * len(visits) / (visits.sum() or 1) / TASTE.popularity_prior)
