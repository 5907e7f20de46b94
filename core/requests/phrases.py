"""The phrases that the reader knows: its own word list, the cuisines and the dishes."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from core.dishes.spelling import read_table
from core.dishes.vocabulary import Detail, shipped_vocabulary
from core.places.cuisines import all_cuisines
from core.places.data import read_csv
from core.requests.occasions import OCCASIONS
from core.requests.sentence import Word, compiled, key_of
from core.requests.times import TIME_WORD

LONGEST = 6
_AVOIDED = ("{} free", "{} allergy", "{} intolerant", "{} intolerance", "non {}")
_TYPOS_FROM = {"cuisine": 4, "need": 4, "price": 5, "dish": 7, "want": 6}
"""The shortest word that may be taken for a typo of each sort. The more phrases, the likelier a chance likeness."""


class Meaning(NamedTuple):
    """What a phrase stands for."""

    sort: str
    """"cuisine", "dish", "want" for an occasion, or a sort in `data/phrases.csv`, where "other" is left unread."""
    value: str = ""


@cache
def _listed() -> list[tuple[Meaning, str]]:
    rows = read_table("phrases", "core.requests")
    return [(Meaning(*meaning), phrase) for meaning, phrases in rows for phrase in phrases]


@cache
def ingredients() -> dict[str, str]:
    """For the key of each word that names something to avoid, the names of its `Food`s, between spaces."""
    return {key_of(phrase): value for (sort, value), phrase in _listed() if sort == "ingredient"}


@cache
def meanings() -> dict[str, Meaning]:
    """Each phrase's meaning, by key. Later sources win: "pho" is a dish, but "pizza" is a cuisine."""
    cuisines = all_cuisines().values()
    known = {key: Meaning("dish", key) for key in ingredients()}
    known |= {key_of(alias): Meaning("cuisine", cuisine.name) for cuisine in cuisines for alias in cuisine.aliases}
    for term in shipped_vocabulary().entries:
        if term.detail > Detail.NOT_FOOD:
            known |= dict.fromkeys(term.keys, Meaning("dish", term.name))
    known |= {key_of(name): Meaning("cuisine", one.name) for one in cuisines for name in (one.name, one.label)}
    known |= {
        key_of(form.format(key)): Meaning("avoid", food) for key, food in ingredients().items() for form in _AVOIDED
    }
    known |= {key_of(phrase): Meaning("want", name) for name, one in OCCASIONS.items() for phrase in one.phrases}
    known |= {key_of(phrase): meaning for meaning, phrase in _listed() if meaning.sort != "ingredient"}
    known = {key_of(chain["brand"]): Meaning("name") for chain in read_csv("chains.csv")} | known
    return {key: meaning for key, meaning in known.items() if meaning.sort != "unknown"}


def phrase_at(words: Sequence[Word], at: int) -> tuple[int, Meaning | None]:
    """The longest known phrase that starts at a word, and its number of words; 1 and None if there is none."""
    keys = [word.key for word in words[at : at + LONGEST]]
    for size in range(len(keys), 0, -1):
        if meaning := meanings().get(" ".join(keys[:size])):
            return size, meaning
    return 1, None


def phrases_in(words: Sequence[Word]) -> Iterator[tuple[Sequence[Word], str]]:
    """Split words into phrases, each with its sort. A word that is not known counts as a name."""
    while words:
        size, meaning = phrase_at(words, 0)
        yield words[:size], meaning.sort if meaning else "name"
        words = words[size:]


def is_time_word(word: Word) -> bool:
    return bool(compiled(TIME_WORD).fullmatch(word.text))


@cache
def _spelt_with(initial: str) -> list[str]:
    return [key for key, meaning in meanings().items() if key[:1] == initial and meaning.sort in _TYPOS_FROM]


@cache
def _english() -> frozenset[str]:
    return frozenset(word for word, count in SpellChecker().word_frequency.items() if count > 100)


def is_english(word: str) -> bool:
    """Whether it is an ordinary word in lower case."""
    return word in _english()


@lru_cache(1 << 10)
def respelt(word: str) -> str | None:
    """Return the key of the known phrase that this is a typo of. An ordinary English word is no typo."""
    if is_english(word):
        return None
    for key in (key_of(word), word):
        for known, *_ in process.extract(key, _spelt_with(key[:1]), scorer=OSA.distance, score_cutoff=1):
            if len(key) >= _TYPOS_FROM[meanings()[known].sort]:
                return known
    return None
