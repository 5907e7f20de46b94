"""A fictional town in the layout of Yelp's 2022 release, for the demo, the tests and the benchmarks."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from core.arrays import Ints
from storage.sources.demo_town.people import FRIENDS, People
from storage.sources.demo_town.prose import Prose
from storage.sources.demo_town.restaurants import TOWN_NAME, Restaurants
from storage.sources.demo_town.words import random_ids

__all__ = ["FRIENDS", "TOWN_NAME", "write_demo_town"]

_BATCH = 20_000
_FIRST_MOMENT = np.datetime64("2018-01-01T00:00:00")
_SECONDS = 4 * 365 * 86_400


class _ReviewLine(msgspec.Struct, gc=False):
    """A line of the review file."""

    review_id: str
    user_id: str
    business_id: str
    stars: float
    text: str
    date: str
    useful: int = 0
    funny: int = 0
    cool: int = 0


def write_demo_town(
    folder: Path, *, places: int = 120, people: int = 300, reviews: int = 6000, seed: int = 0, long_text: bool = False
) -> None:
    """The same arguments give the same files. `long_text` makes reviews as long and varied as real ones."""
    rng = np.random.default_rng(seed)
    restaurants = Restaurants(rng, places)
    population, prose = People(rng, people, restaurants), Prose(rng, restaurants, long_text)
    review_counts, star_totals = np.zeros(places, int), np.zeros(places)
    encoder = msgspec.json.Encoder()
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "yelp_academic_dataset_review.json").open("wb") as file:
        for person, place in _visits(population, reviews):
            stars = population.stars(person, place)
            np.add.at(review_counts, place, 1)
            np.add.at(star_totals, place, stars)
            ids = (random_ids(rng, len(place)), population.ids[person], restaurants.ids[place])
            columns = [list(map(bytes.decode, column.tolist())) for column in ids]
            lines = map(_ReviewLine, *columns, stars.tolist(), prose.write(place, stars), _dates(rng, len(place)))
            file.write(encoder.encode_lines(lines))
    with (folder / "yelp_academic_dataset_business.json").open("wb") as file:
        file.writelines(encoder.encode(listing) + b"\n" for listing in restaurants.listings(review_counts, star_totals))


def _visits(population: People, count: int) -> Iterator[tuple[Ints, Ints]]:
    person, place = population.friends_visits()
    yield person[:count], place[:count]
    for done in range(len(person), count, _BATCH):
        yield population.visits(min(_BATCH, count - done))


def _dates(rng: np.random.Generator, count: int) -> list[str]:
    moments = _FIRST_MOMENT + rng.integers(_SECONDS, size=count)
    return list(map(str, moments.tolist()))
