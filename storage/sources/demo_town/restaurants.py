"""The fictional town's restaurants: how good each really is, and how Yelp would list it."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from storage.sources.demo_town.words import ENDINGS, STEMS, TOPICS, kitchen_number, random_ids, words

TOWN_NAME = "Little Forking"
_CENTRE = (44.2, -89.9)
_CHAIN = "Bun Voyage"
_WEEK = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_CAFE_HOURS = dict.fromkeys(_WEEK, "7:0-16:0")
_CHAIN_HOURS = dict.fromkeys(_WEEK, "0:0-0:0")
_USUAL_HOURS = (
    dict.fromkeys(_WEEK, "11:0-22:0"),
    dict.fromkeys(_WEEK, "11:30-23:0"),
    dict.fromkeys(_WEEK, "11:0-22:0") | {"Friday": "11:0-1:0", "Saturday": "11:0-1:0"},
    dict.fromkeys(_WEEK[1:], "12:0-22:30"),
    dict.fromkeys(_WEEK, "17:0-2:0"),
    None,
)


class Restaurants:
    """The restaurants, with their true quality and popularity."""

    def __init__(self, rng: np.random.Generator, count: int) -> None:
        self._rng = rng
        self.ids = random_ids(rng, count)
        self.kitchen = np.arange(count) % len(words().kitchens)
        burger_bars = np.flatnonzero(self.kitchen == kitchen_number("Burgers"))
        self._branches = set(burger_bars[2:][: max(4, count // 300)].tolist())
        self.quality = rng.normal(0, 0.5, count)
        self.quality[list(self._branches)] = -0.5
        self.popularity = np.exp(0.6 * self.quality + rng.normal(0, 0.6, count))
        self.topic_quality = (self.quality[:, None] + rng.normal(0, 0.8, (count, TOPICS))).astype(np.float32)

    def __len__(self) -> int:
        return len(self.ids)

    def listings(self, review_counts: Ints, star_totals: Floats) -> Iterator[dict[str, Any]]:
        spread_degrees = 0.012 * (len(self) / 120) ** 0.25
        positions = _CENTRE + spread_degrees * self._rng.normal(size=(len(self), 2)).clip(-3, 3)
        stars = np.where(review_counts, np.round(2 * star_totals / np.maximum(review_counts, 1)) / 2, 3)
        for row, name in enumerate(self._names()):
            yield {
                "business_id": self.ids[row].decode(),
                "name": name,
                "address": f"{self._rng.integers(1, 400)} {self._any(words().streets)}",
                "city": TOWN_NAME,
                "state": "XX",
                "postal_code": "00000",
                "latitude": round(float(positions[row, 0]), 6),
                "longitude": round(float(positions[row, 1]), 6),
                "stars": float(stars[row]),
                "review_count": int(review_counts[row]),
                "is_open": int(row % 20 != 19),
                **self._details(row),
            }

    def _names(self) -> Iterator[str]:
        """The best names go first, then pairs of words, then invented owners."""
        stock = words()
        pairs = list(product(stock.adjectives, stock.mascots))
        shuffled = self._rng.permutation(len(pairs))
        for row in range(len(self)):
            turn, number = divmod(row, len(stock.kitchens))
            kitchen = stock.kitchens[number]
            if row in self._branches:
                yield _CHAIN
            elif turn < len(kitchen.names):
                yield kitchen.names[turn]
            elif row < len(pairs):
                yield " ".join((*pairs[shuffled[row]], kitchen.venue))
            else:
                yield f"{self._any(STEMS)}{self._any(ENDINGS[:300])}'s {self._any(stock.mascots)} {kitchen.venue}"

    def _details(self, row: int) -> dict[str, Any]:
        categories = [*words().kitchens[self.kitchen[row]].categories, "Restaurants"]
        if row in self._branches:
            categories.append("Fast Food")
            hours, price, has_waiters = _CHAIN_HOURS, 1, False
        elif "Cafes" in categories:
            hours, price, has_waiters = _CAFE_HOURS, 1, False
        else:
            hours, price, has_waiters = self._any(_USUAL_HOURS), self._any((1, 1, 2, 2, 2, 2, 2, 3, 3, 4)), True
        attributes = self._attributes(price, has_waiters)
        return {"attributes": attributes, "categories": ", ".join(categories), "hours": hours}

    def _attributes(self, price: int, has_waiters: bool) -> dict[str, str]:
        """Python literals in strings, with gaps, as Yelp writes them."""
        chances = {"OutdoorSeating": 0.4, "RestaurantsTakeOut": 0.85, "RestaurantsDelivery": 0.4}
        chances |= {"RestaurantsReservations": 0.22 * price, "WheelchairAccessible": 0.85}
        diets = {"vegetarian": 0.6, "vegan": 0.25, "gluten-free": 0.25, "halal": 0.05, "kosher": 0.03}
        optional = {
            **self._random_flags(chances),
            "DietaryRestrictions": self._random_flags(diets),
            "Ambience": self._random_flags({"casual": 1.2 - 0.25 * price, "romantic": 0.15 * price}),
            "Alcohol": self._any(("u'none'", "u'beer_and_wine'", "u'full_bar'")) if has_waiters else "u'none'",
            "WiFi": self._any(("u'free'", "u'no'")),
        }
        known = {name: str(value) for name, value in optional.items() if self._rng.random() < 0.8}
        return known | {"RestaurantsPriceRange2": str(price), "RestaurantsTableService": str(has_waiters)}

    def _random_flags(self, chances: dict[str, float]) -> dict[str, bool]:
        return {name: self._rng.random() < chance for name, chance in chances.items()}

    def _any(self, choices: Any) -> Any:
        return choices[int(self._rng.random() * len(choices))]
