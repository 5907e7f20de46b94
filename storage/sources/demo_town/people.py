"""The fictional town's people: what they like, where that takes them and how they rate it."""

import numpy as np

from core.arrays import Floats, Ints
from storage.sources.demo_town.restaurants import Restaurants
from storage.sources.demo_town.words import kitchen_number, random_ids, words

FRIENDS = {
    "Ana": "AnaOfLittleForking0001",
    "Ben": "BenOfLittleForking0002",
    "Chi": "-ChiOfLittleForking003",
    "Dev": "DevOfLittleForking0004",
    "Eli": "EliOfLittleForking0005",
}
# Three loved cuisines, then a disliked one. The friends have these tastes in order; others stray from them.
_TASTES = (
    ("Thai", "Indian", "Vietnamese", "Barbeque"),
    ("Barbeque", "Burgers", "Mexican", "Vegan"),
    ("Sushi Bars", "Korean", "Chinese", "Pizza"),
    ("Vegan", "Middle Eastern", "Indian", "Seafood"),
    ("Italian", "French", "Greek", "Korean"),
    ("Pizza", "Burgers", "Cafes", "Sushi Bars"),
    ("Seafood", "French", "Sushi Bars", "Burgers"),
)
_PLACES_PER_FRIEND = 32
_SHARE_OF_VISITS_TO_LOVED = 0.5


class People:
    """The reviewers, with their tastes."""

    def __init__(self, rng: np.random.Generator, count: int, restaurants: Restaurants) -> None:
        self._rng, self._restaurants = rng, restaurants
        count = max(count, len(FRIENDS) + 1)
        self.ids = random_ids(rng, count)
        self.ids[: len(FRIENDS)] = list(FRIENDS.values())
        tastes = np.array([[kitchen_number(cuisine) for cuisine in taste] for taste in _TASTES], np.int8)
        self._taste = tastes[np.arange(count) % len(tastes)]
        others = np.arange(len(FRIENDS), count)
        self._taste[others, rng.integers(4, size=len(others))] = rng.integers(len(words().kitchens), size=len(others))
        self._generosity = rng.normal(0, 0.3, count)
        self._activity = np.cumsum(rng.lognormal(0, 1.0 if count < 1000 else 1.5, len(others)))
        self._by_kitchen = np.argsort(restaurants.kitchen, kind="stable")
        self._popularity = np.concatenate([[0], np.cumsum(restaurants.popularity[self._by_kitchen])])
        kitchens = np.arange(len(words().kitchens) + 1)
        self._kitchen_edges = self._popularity[np.searchsorted(restaurants.kitchen[self._by_kitchen], kitchens)]

    def friends_visits(self) -> tuple[Ints, Ints]:
        """People and places: each friend goes to enough different places for their taste to show."""
        everywhere = np.arange(len(self._restaurants))
        each = min(_PLACES_PER_FRIEND, len(everywhere))
        places = []
        for friend in range(len(FRIENDS)):
            loves = np.isin(self._restaurants.kitchen, self._taste[friend, :3])
            pull = self._restaurants.popularity * np.where(loves, 8, 1)
            places.append(self._rng.choice(everywhere, each, replace=False, p=pull / pull.sum()))
        return np.repeat(np.arange(len(FRIENDS)), each), np.concatenate(places)

    def visits(self, count: int) -> tuple[Ints, Ints]:
        """People and places. A few people write most reviews, and only some go back to review a place again."""
        person = len(FRIENDS) + np.searchsorted(self._activity, self._rng.random(count) * self._activity[-1])
        place = self._choose_places(person)
        for _ in range(3):
            repeats = np.ones(count, bool)
            repeats[np.unique(person * len(self._restaurants) + place, return_index=True)[1]] = False
            place[repeats] = self._choose_places(person[repeats])
        return person, place

    def stars(self, person: Ints, place: Ints) -> Floats:
        matches = self._taste[person] == self._restaurants.kitchen[place, None]
        liking = 0.8 * matches[:, :3].any(axis=1) - 1.4 * matches[:, 3]
        expected = 3.4 + self._restaurants.quality[place] + liking + self._generosity[person]
        return self._rng.normal(expected, 0.65).round().clip(1, 5)

    def _choose_places(self, person: Ints) -> Ints:
        """By popularity, within a loved cuisine or across the whole town."""
        loved = self._taste[person, self._rng.integers(3, size=len(person))]
        low, high = self._kitchen_edges[loved], self._kitchen_edges[loved + 1]
        anywhere = (self._rng.random(len(person)) > _SHARE_OF_VISITS_TO_LOVED) | (low == high)
        low[anywhere], high[anywhere] = 0, self._popularity[-1]
        return self._by_kitchen[np.searchsorted(self._popularity[1:-1], self._rng.uniform(low, high), side="right")]
