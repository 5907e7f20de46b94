"""A second fictional town, with no reviews: a map in OpenStreetMap's layout, menu pages and some friends' saves."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from random import Random

from core.dishes.spelling import key_of
from core.dishes.vocabulary import Course, shipped_vocabulary
from core.geo import Point
from core.places.saves import SaveKind
from storage.sources.demo_town.words import WORDS, Kitchen
from storage.sources.osm.elements import Element

MAP_TOWN_NAME = "Upper Forking"
SENTENCE = "@ben @chi fri 7, under 40 a head, within 3 km, not pizza"
SAVES = {
    "Ana": {
        SaveKind.FAVOURITE: ("Saffron Court", "Basil After Dark", "The Long Simmer"),
        SaveKind.WANT_TO_TRY: ("The Olive Oracle",),
    },
    "Ben": {
        SaveKind.FAVOURITE: ("Saffron Court", "The Laughing Comal", "The Leaning Oven"),
        SaveKind.WANT_TO_TRY: ("Eighteen Pleats",),
    },
    "Chi": {
        SaveKind.FAVOURITE: ("Eighteen Pleats", "The Quiet Koi", "The Leaning Oven"),
        SaveKind.WANT_TO_TRY: ("The Olive Oracle", "The Laughing Comal"),
    },
}

_KITCHENS = {name: kitchen for kitchen in WORDS.kitchens for name in kitchen.names}
_CENTRE, _SPREAD_DEGREES = (44.4, -89.9), 0.008
_HOURS = ("Mo-Su 11:00-22:00", "Mo-Su 11:30-23:00", "Tu-Su 12:00-22:30", "Mo-Th 17:00-22:00; Fr-Su 17:00-24:00")
_TAG_CHANCES = {"diet:vegetarian": 0.5, "wheelchair": 0.5, "outdoor_seating": 0.3, "takeaway": 0.6}
_USUAL_PRICES = {Course.STARTER: 8, Course.MAIN: 16, Course.SIDE: 5, Course.DESSERT: 7, Course.DRINK: 5}


def map_elements() -> Iterator[Element]:
    """The town's nodes. The IDs are negative, which no real element's is."""
    rng = Random(0)
    for number, (name, kitchen) in enumerate(_KITCHENS.items(), 1):
        position = Point(*(rng.gauss(degrees, _SPREAD_DEGREES) for degrees in _CENTRE))
        yield Element(f"node/-{number}", _tags(rng, name, kitchen), position)


def menu_pages() -> dict[str, bytes]:
    """Web pages by restaurant name. As in a real town, some places have none."""
    rng = Random(0)
    saved = {name for saves in SAVES.values() for names in saves.values() for name in names}
    return {
        name: _menu_page(rng, name, kitchen)
        for name, kitchen in _KITCHENS.items()
        if name in saved or rng.random() < 0.5
    }


def _tags(rng: Random, name: str, kitchen: Kitchen) -> dict[str, str]:
    is_cafe = "Cafes" in kitchen.categories
    return {
        "name": name,
        "amenity": "cafe" if is_cafe else "restaurant",
        "cuisine": kitchen.categories[0].lower(),
        "opening_hours": "Mo-Su 07:00-16:00" if is_cafe else rng.choice(_HOURS),
        "addr:housenumber": str(rng.randrange(1, 400)),
        "addr:street": rng.choice(WORDS.streets),
        "addr:city": MAP_TOWN_NAME,
    } | {tag: "yes" for tag, chance in _TAG_CHANCES.items() if rng.random() < chance}


def _menu_page(rng: Random, name: str, kitchen: Kitchen) -> bytes:
    dearness, rows = rng.uniform(0.8, 1.5), defaultdict(list)
    for dish in kitchen.dishes:
        course = term.course if (term := shipped_vocabulary().get(key_of(dish))) else Course.MAIN
        price = round(2 * _USUAL_PRICES[course] * dearness * rng.uniform(0.85, 1.15)) / 2
        rows[course].append(f"<li>{dish.capitalize()} <span>${price:.2f}</span></li>")
    sections = (f"<h2>{course.title()}s</h2><ul>{''.join(rows[course])}</ul>" for course in Course if rows[course])
    return f"<!doctype html><h1>{escape(name)}</h1>{''.join(sections)}".encode()
