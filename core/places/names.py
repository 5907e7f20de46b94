"""The words of places' names, and how alike two names are."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz

from core.places.chains import names_a_trade
from core.places.cuisines import cuisines_of, find_cuisine, with_parents
from core.places.place import Place
from core.text import fold, words_of

FILLERS = frozenset(fold("the and at on in restaurant restaurante ristorante restaurang restoran ravintola").split())
KINDS = frozenset({"bar", "bistro", "cafe", "grill", "kitchen", "pizzeria", "pub"})
MAX_NAME_WORDS = 20
"""Only so many words of a name are compared, and members cannot give a place more. An emoji is a word or several."""
SAME, PART_OF, ALIKE = 90, 88, 82
"""The `likeness` of names that differ by a filler or a letter, of one that is within the other, and of near misses."""

_CYRILLIC = re.compile("[\u0400-\u04ff]")
_DIGRAPHS = {"zh": "z", "sh": "s", "ch": "c", "kh": "h", "ts": "c"}


def without_fillers(words: list[str]) -> list[str]:
    return [word for word in words if word not in FILLERS] or words


def significant_words(words: Iterable[str]) -> list[str]:
    """The words other than those that any name may have, such as "the" and "cafe"."""
    return [word for word in words if word not in FILLERS and word not in KINDS]


def numbers_in(words: Iterable[str]) -> set[str]:
    return set(filter(str.isdigit, words))


def written_names(place: Place) -> list[list[str]]:
    """The words of each name. A script without spaces stays as written: 素食 sounds like "sushi" and is not."""
    names = [place.name, *place.other_names]
    # In the Balkans "Жито" is typed "zito", elsewhere "zhito".
    cyrillic = map(fold, filter(_CYRILLIC.search, names))
    names += [re.sub("|".join(_DIGRAPHS), lambda pair: _DIGRAPHS[pair[0]], name) for name in cyrillic]
    return [words[:MAX_NAME_WORDS] for words in map(words_of, names) if words]


def category_words(place: Place) -> set[str]:
    """The words for what sort of place it is, such as "indian" or "cafe"."""
    return {*place.kind.split(), *_cuisine_words(place.categories)}


@lru_cache(4096)
def _cuisine_words(categories: tuple[str, ...]) -> list[str]:
    cuisines = cuisines_of(with_parents(categories))
    names = (" ".join([one.name, one.label, *one.aliases, "food cuisine place"]) for one in cuisines)
    return fold(" ".join(names)).split()


def likeness(name: str, place: Place) -> float:
    """How alike the name and the closest of the place's names are, from 0 to 100, in any order of words."""
    words = words_of(name)[:MAX_NAME_WORDS]
    return max((_likeness(words, known, place) for known in written_names(place)), default=0)


def _likeness(one: list[str], other: list[str], place: Place) -> float:
    if numbers_in(one) and numbers_in(other) and numbers_in(one) != numbers_in(other):
        return 0
    shorter, longer = sorted((significant_words(name) or name for name in (one, other)), key=len)
    ratio = max(fuzz.ratio("".join(order(shorter)), "".join(order(longer))) for order in (list, sorted))
    # "Saffron" may be "Saffron Court Indian", but "Thai" is not every Thai restaurant.
    if not set(shorter) <= set(longer) or all(map(find_cuisine, shorter)):
        return ratio
    # To a name of one word, only a chain adds more than a trade or a street: "Savoy Theatre" is a neighbour.
    added = set(significant_words(one)).difference(other, words_of(place.address))
    return max(ratio, PART_OF if len(shorter) > 1 or place.brand or all(map(names_a_trade, added)) else ALIKE)
