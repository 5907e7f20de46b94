"""Guessing a cuisine from a place's name, by a model-labelled list of words that the town's tagged places weigh."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from core.places.cuisines import all_cuisines, cuisines_of, with_parents
from core.places.data import read_csv
from core.places.names import written_names
from core.places.place import Kind, Place
from core.places.table import DIETS
from core.places.websites import host_and_page
from core.text import UNSPACED, words_of

_PRIORS = {"sure": 0.95, "alias": 0.75, "likely": 0.5}
"""How often a listed term is taken to be right, until the town shows otherwise."""
_PRIOR_PLACES = 2
"""How many of the town's places count for as much as what the list says."""
_LIKELY_ENOUGH = 0.6
_SECOND_GUESS = 0.9
_SHORTEST_PART = 5
_NEVER_GUESSED = frozenset({*DIETS, "Gluten-Free", "Halal", "Kosher", "Regional"})
"""Somebody may rely on a diet, and "local" tells nothing."""


class _Hint(NamedTuple):
    """What a row of the list says of its terms."""

    cuisine: str
    strength: str


def with_guessed_cuisines(places: Sequence[Place]) -> list[Place]:
    """The places, with a guess for each that has no cuisine: a branch's, or what its name suggests."""
    tagged = {place.chain: place for place in places if cuisines_of(place.categories)}
    served = defaultdict[_Hint, list[frozenset[str]]](list)
    for place in tagged.values():
        for hint in _hints(place):
            served[hint].append(with_parents(place.categories))

    def guess(place: Place) -> tuple[str, ...]:
        if branch := tagged.get(place.chain):
            return tuple(one.name for one in cuisines_of(branch.categories) if one.name not in _NEVER_GUESSED)[:1]
        return _likeliest({hint: served[hint] for hint in _hints(place)})

    return [
        place if cuisines_of(place.categories) else replace(place, guessed_cuisines=guess(place)) for place in places
    ]


def _likeliest(hints: Mapping[_Hint, list[frozenset[str]]]) -> tuple[str, ...]:
    """The cuisines that a name suggests. Each of its hints comes with what the town's places that share it serve."""
    chances = defaultdict[str, float](float)
    for hint, served in hints.items():
        prior = dict.fromkeys(with_parents((hint.cuisine,)), _PRIORS[hint.strength] * _PRIOR_PLACES)
        votes = Counter(chain(*served)) + Counter(prior)
        for name in votes.keys() - _NEVER_GUESSED:
            chances[name] = max(chances[name], votes[name] / (len(served) + _PRIOR_PLACES))
    likely = [name for name in sorted(chances) if chances[name] >= _LIKELY_ENOUGH]
    likely.sort(key=lambda name: -chances[name])
    kept = [*likely[:1], *(name for name in likely[1:] if chances[name] >= _SECOND_GUESS)]
    # Mappers often tag a sushi bar only as Japanese, which says nothing against sushi.
    named = {hint.cuisine for hint in hints} - _NEVER_GUESSED
    kept += sorted(name for name in named.difference(kept) if all_cuisines()[name].parent in kept)
    parents = {all_cuisines()[name].parent for name in kept}
    return tuple(name for name in kept if name not in parents)


def _hints(place: Place) -> set[_Hint]:
    """What the list says of the words, phrases and endings of its names, and of words inside them or its website's."""
    terms = {"kind:cafe"} if place.kind is Kind.CAFE else set()
    for words in written_names(place):
        terms.update(" ".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words)))
        for word in words:
            if UNSPACED.match(word):  # Chinese and Japanese do not show where a word ends.
                terms.update(word[at : at + size] for size in (1, 2, 3, 4) for at in range(len(word)))
            # Finnish and German join words, as in "sushibaari", and an ending such as "-ucci" tells the language.
            terms.update(_sure_words().findall(word))
            terms.update(f"-{word[-size:]}" for size in range(3, min(len(word) - 1, 8)))
    terms.update(_sure_words().findall(host_and_page(place.website)[0]))
    hints = {_listed()[term] for term in terms if term in _listed()}
    # A sure term silences those of other cuisines, so "Luigi's Tacos" neither suggests nor teaches Italian.
    sure = with_parents(tuple(hint.cuisine for hint in hints if hint.strength == "sure"))
    return {hint for hint in hints if not sure or sure & with_parents((hint.cuisine,))}


@cache
def _sure_words() -> re.Pattern[str]:
    sure = (term for term, hint in _listed().items() if hint.strength == "sure")
    long = [term for term in sure if term.isalpha() and (len(term) >= _SHORTEST_PART or term == "thai")]
    return re.compile("|".join(sorted(long, key=len, reverse=True)))


@cache
def _listed() -> dict[str, _Hint]:
    """The list's terms, after the cuisines' own names and aliases. All but the shortest may take an "s"."""
    listed = {"kind:cafe": _Hint("Coffee & Tea", "alias")}
    for cuisine in all_cuisines().values():
        for word in (cuisine.label, *cuisine.aliases):
            is_nationality = word.endswith(("an", "ese", "ish"))
            listed[_term(word)] = _Hint(cuisine.name, "sure" if is_nationality else "alias")
    for row in read_csv("name_words.csv"):
        listed |= dict.fromkeys(map(_term, row["words"].split(";")), _Hint(row["cuisine"], row["strength"]))
    return {f"{term}s": hint for term, hint in listed.items() if term.isascii() and len(term) > 3} | listed


def _term(written: str) -> str:
    return written if written.startswith("-") else " ".join(words_of(written))
