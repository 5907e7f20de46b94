"""The cuisines that people can name, and the Yelp categories that they stand for."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from core.places.data import read_csv
from core.places.diets import Food
from core.text import words_of


@dataclass(frozen=True)
class Cuisine:
    """A cuisine and the words for it."""

    name: str
    """Yelp's category name, as found in `Place.categories`."""
    label: str
    parent: str
    """The broader cuisine that includes this one, such as Japanese for Sushi Bars; empty at the top."""
    within: frozenset[str]
    """The regions and styles that a request for it may name, such as Asian. They are too broad to be one taste."""
    built_on: Food
    """Someone who avoids all of these finds little to eat there."""
    aliases: tuple[str, ...]


@cache
def all_cuisines() -> dict[str, Cuisine]:
    return {
        row["name"]: Cuisine(
            name=row["name"],
            label=row["label"] or row["name"],
            parent=row["parent"],
            within=frozenset(row["within"].split(";")),
            built_on=Food.named(row["built_on"].split()),
            aliases=tuple(filter(None, row["aliases"].split(";"))),
        )
        for row in read_csv("cuisines.csv")
    }


def _key(word: str) -> str:
    return " ".join(words_of(word))


@cache
def _by_spelling() -> dict[str, Cuisine]:
    cuisines = all_cuisines().values()
    return {_key(word): cuisine for cuisine in cuisines for word in (*cuisine.aliases, cuisine.label, cuisine.name)}


@lru_cache(4096)
def find_cuisine(word: str) -> Cuisine | None:
    """The cuisine for a Yelp category, an OpenStreetMap value or a typed word."""
    return _by_spelling().get(_key(word))


def cuisines_of(categories: Iterable[str]) -> list[Cuisine]:
    """The categories that are cuisines, which "Restaurants" and "Nightlife" are not."""
    known = all_cuisines()
    return [known[name] for name in categories if name in known]


@lru_cache(4096)
def main_cuisines(categories: tuple[str, ...]) -> Sequence[Cuisine]:
    """The narrowest cuisines, so sushi rather than Japanese. As in the table, the best known come first."""
    parents = {one.parent for one in cuisines_of(categories)}
    return [one for one in all_cuisines().values() if one.name in categories and one.name not in parents]


@lru_cache(4096)
def with_parents(categories: tuple[str, ...]) -> frozenset[str]:
    """Every cuisine name that a place counts as: a sushi bar is Japanese too."""
    return frozenset(name for cuisine in cuisines_of(categories) for name in (cuisine.name, cuisine.parent) if name)


def with_narrower(names: Collection[str]) -> set[str]:
    """Return these cuisines, and those that someone means by them: Chinese and Thai for Asian, or ramen for noodles."""
    return set(names).union(*map(_cuisines_within, names))


@cache
def _cuisines_within(region: str) -> list[str]:
    return [cuisine.name for cuisine in all_cuisines().values() if region in cuisine.within]


@cache
def resting_mostly_on(foods: Food) -> list[str]:
    """Return the cuisines that lose at least half of their `built_on` foods without these: seafood, for shellfish."""
    cuisines = (one for one in all_cuisines().values() if one.built_on)
    return [one.name for one in cuisines if 2 * (one.built_on & foods).bit_count() >= one.built_on.bit_count()]
