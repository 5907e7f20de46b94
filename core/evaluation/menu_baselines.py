"""The menu paper's methods, to compare with Fairfork's: its four recommenders and its sentiment.

Where the paper leaves room, each recommender is built in the reading that scored best.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from core.arrays import Floats, Ints, span_of
from core.dishes.lexicon import vader_words
from core.dishes.mining import Remarks
from core.dishes.spelling import base_form
from core.dishes.tokens import Gap, WordIds, tokenize
from core.menus.combinations import frequent_menus
from core.menus.profiles import DishProfile, DishProfiles, area_shares, demand, in_blocks, personal_lift, values_for
from core.reviews import Reviews

_MIN_SUPPORT = 0.5
_FAMILIAR_MENU = 0.5


class Recommenders:
    """Each method scores the dishes of a place's profile for one person. Only those above 0 are recommended."""

    def __init__(self, training: Remarks, reviews: Reviews, places: int, dishes: int, tested: Ints) -> None:
        """Only `tested` people can be asked about, since everybody's frequent sets would take gigabytes."""
        place, user, people = reviews.place[training.review], reviews.user[training.review], len(reviews.user_ids)
        self.places = DishProfiles.count(place, training.dish, training.sentiment, places)
        self._people = DishProfiles.count(user, training.dish, training.sentiment, people)
        self._shares = area_shares(self.places, dishes)
        self._place_menus, own = _menus_of(training, place), np.isin(user, tested)
        self._own_menus = _menus_of(training.where(own), user[own])
        weight = (training.sentiment + 1) / 2
        self._tastes = normalize(sparse.csr_array((weight, (user, training.dish)), (people, dishes)))
        order = np.argsort(place, kind="stable")
        self._mentions = place[order], user[order], training.dish[order], weight[order]

    def all(self) -> dict[str, Callable[[int, int], Floats]]:
        return {
            "zero-sent": self.zero_sent,
            "avg-sent": self.avg_sent,
            "user-words": self.user_words,
            "menu-words": self.menu_words,
            "most mentioned": self.most_mentioned,
            "fairfork": self.fairfork,
        }

    def best(self, place: int, scores: Floats) -> Ints:
        """The recommended dishes in order. Ties go to the dish that is commoner in the area."""
        dishes = self.places[place].dish
        order = np.lexsort((-self._shares[dishes], -scores))
        return dishes[order[scores[order] > 0]]

    def most_mentioned(self, user: int, place: int) -> Floats:
        """The same for every user."""
        return self.places[place].mentions

    def zero_sent(self, user: int, place: int) -> Floats:
        """The most frequent dishes that are in both profiles."""
        here = self.places[place]
        return here.mentions * np.isin(here.dish, self._people[user].dish)

    def avg_sent(self, user: int, place: int) -> Floats:
        """The same, less those that are below average in either profile."""
        here, person = self.places[place], self._people[user]
        return here.mentions * _above_average(here) * values_for(person, _above_average(person), here.dish)

    def user_words(self, user: int, place: int) -> Floats:
        """Collaborative filtering: the place's reviewers vote, each as strongly as their tastes are like the user's."""
        here = span_of(self._mentions[0], place)
        _, reviewer, dish, weight = (column[here] for column in self._mentions)
        similarity = self._tastes[reviewer] @ self._tastes[[user]].toarray()[0]
        dishes = self.places[place].dish
        return np.bincount(np.searchsorted(dishes, dish), weight * (1 + similarity), len(dishes)).astype(float)

    def menu_words(self, user: int, place: int) -> Floats:
        """Each dish's best fuzzy menu here, single dishes included. A menu of the user's own counts for more."""
        best: defaultdict[int, float] = defaultdict(float)
        for menu, support in self._place_menus[place].items():
            score = support * (1 + _FAMILIAR_MENU * len(menu) * (menu in self._own_menus[user]))
            for dish in menu:
                best[dish] = max(best[dish], score)
        return np.array([best[dish] for dish in self.places[place].dish.tolist()])

    def fairfork(self, user: int, place: int) -> Floats:
        here = self.places[place]
        return demand(here, self._shares) * personal_lift(self._people[user], here.dish, self._shares)


def _above_average(profile: DishProfile) -> Floats:
    mean = profile.sentiment @ profile.mentions / max(profile.mentions.sum(), 1)
    return ((profile.sentiment > 0) & (profile.sentiment >= mean - 1e-9)).astype(float)


def _menus_of(remarks: Remarks, owner: Ints) -> defaultdict[int, dict[tuple[int, ...], float]]:
    """Each place's or person's frequent sets. A single dish needs one kind mention; a set more than one review."""
    menus: defaultdict[int, dict[tuple[int, ...], float]] = defaultdict(dict)
    for block in in_blocks(owner):
        for owners, (sets, support) in frequent_menus(remarks.where(block), owner[block], _MIN_SUPPORT):
            for at in np.flatnonzero((support > 1) | (sets.shape[1] == 1)):
                menus[owners[at]][tuple(sets[at].tolist())] = support[at].item()
    return menus


@cache
def _polarities() -> tuple[WordIds, Ints]:
    signs = {base_form(word): 1 if valence > 0 else -1 for word, valence in vader_words().items()}
    words = WordIds(signs)
    return words, words.table(signs.items(), int)


def paper_sentiment(texts: Sequence[str], unit: Gap = Gap.TEXT) -> Floats:
    """(p - n) / (p + n) for each text or sentence that has words; NaN if none is positive or negative.

    VADER's words stand in for the proprietary LIWC.
    """
    words, signs = _polarities()
    tokens = tokenize(texts, words)
    part, sign = np.cumsum(tokens.gap >= unit) - 1, signs[tokens.ids]
    with np.errstate(invalid="ignore"):
        return np.bincount(part, sign) / np.bincount(part, np.abs(sign))


def mixed_shares(texts: Sequence[str]) -> dict[str, float]:
    """The share of sentences, and of whole reviews, that hold both positive and negative words."""
    units = {"sentences": paper_sentiment(texts, Gap.SENTENCE), "reviews": paper_sentiment(texts)}
    return {name: round(int((np.abs(values) < 1).sum()) / max(len(values), 1), 4) for name, values in units.items()}
