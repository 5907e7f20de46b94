"""A small made-up town whose people each have a favourite cuisine and a side of the river."""

import numpy as np

from core.places.place import Place
from core.reviews import Reviews

CUISINES = ("Sushi Bars", "Pizza", "Thai", "Mexican", "Indian", "Burgers")
PLACES, PEOPLE = 120, 150


def places(located=True):
    return [
        Place(
            f"csv:{n:03}",
            f"Table {n}",
            categories=("Restaurants", CUISINES[n % 6]),
            attributes={"OutdoorSeating": n % 5 == 0} if n % 7 else {},
            hours=("24/7", "Tu-Su 17:00-22:00", "")[n % 11 // 4],
            lat=50 + 0.1 * (n >= 60) + 0.002 * (n % 10) if located else None,
            lon=8 + 0.003 * (n % 60 // 10) if located else None,
        )
        for n in range(PLACES)
    ]


def serving(cuisine):
    return np.arange(CUISINES.index(cuisine), PLACES, 6)


def quality():
    return np.random.default_rng(1).uniform(2.5, 4.7, PLACES)


def rows():
    """Person n loves cuisine n % 6, and every fifth person has rated only one to four places."""
    random, place, good = np.random.default_rng(2), np.arange(PLACES), quality()
    for n in range(PEOPLE):
        pull = (1 + 9 * (place % 6 == n % 6)) * (1 + 3 * ((place >= 60) == (n % 12 < 6)))
        visits = random.choice(PLACES, 24 if n % 5 else 1 + n % 4, replace=False, p=pull / pull.sum())
        for visit in visits:
            stars = np.clip(round(good[visit] + random.normal(0, 0.6)), 1, 5)
            yield f"person-{n:03}", visit, stars, 19000 + random.integers(700)


def reviews(of=None):
    user, place, stars, day = zip(*(of or rows()), strict=True)
    user_ids, user = np.unique(np.array(user, np.bytes_), return_inverse=True)
    return Reviews(
        user_ids, user.astype(np.int32), np.array(place, np.int32), np.array(stars, np.float32), np.array(day, np.int32)
    )
