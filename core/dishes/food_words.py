"""The lexicon of what is in food, and splitting a text into its words and phrases."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii

from core.dishes.spelling import base_form, read_table
from core.dishes.vocabulary import Course, Detail, shipped_dishes
from core.places.diets import EVERY_FOOD, NOT_KOSHER, NOT_VEGAN, Food
from core.text import UNSPACED

# Foods are plain integers here, since combining flags is slow.
MEAT, DAIRY, GLUTEN = Food.MEAT.value, Food.DAIRY.value, Food.GLUTEN.value
FLESH = MEAT | Food.SEAFOOD.value
DAIRY_AND_EGG = DAIRY | Food.EGG.value
NUTS = (Food.NUTS | Food.PEANUTS).value

_SPECIAL_FOODS = {
    "peanuts": NUTS,
    "unknown": EVERY_FOOD,
    "unkosher": NOT_KOSHER,
    "animal": NOT_VEGAN,
    "varies": FLESH | DAIRY_AND_EGG,
}
"""Most people who avoid nuts mean peanuts too, so a dish with peanuts counts as having nuts."""
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+(?<!'s)|'s\b)?|\d+|[&,.]")
_ELISION, _CAPITAL = re.compile(r"\b(all|dell|[dl])'"), re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_PAUSE, _STOP = re.compile(r"[:/+]| -+ "), re.compile(r"[;|()\[\]!?\n]")
_LONGEST_PHRASE, _LONGEST_STEM, _SHORTEST_STEM = 5, 14, 5
_JOINTS = {"", "n", "s", "e", "en", "er", "es", "ns", "a", "i", "t"}
"""What may follow a part of a compound, as the "n" in "Tomatensuppe" does."""


class Role(StrEnum):
    """The part that a word or phrase plays in the name or description of a dish."""

    FILLING = "filling"
    """An ingredient that a dish can be made of, such as chicken or mushrooms."""
    PROTEIN = "protein"
    """A filling that takes the place of a dish's usual meat, as in "tofu burger"."""
    FRUIT = "fruit"
    """It fills a tart, but not a curry."""
    SEASONING = "seasoning"
    """An ingredient, sauce or way of cooking that leaves the filling open."""
    DISH = "dish"
    ADAPTABLE_DISH = "adaptable dish"
    """A meat dish that is often made with something else, such as a burger."""
    OPEN_DISH = "open dish"
    """A dish whose name leaves its filling open, such as a sandwich."""
    BASE = "base"
    """An open dish where it is the dish, and plain where it comes with one, such as salad."""
    DIET = "diet"
    """A word such as "vegan". Its `usual` foods are those that the diet leaves out."""
    AND = "and"
    WITH = "with"
    WITHOUT = "without"
    CHOICE = "choice"
    OPTION = "option"
    """A word such as "available", beside a diet that is served only on request."""
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"


OPEN_ROLES = {Role.OPEN_DISH, Role.BASE}
DISH_ROLES = {Role.DISH, Role.ADAPTABLE_DISH, *OPEN_ROLES}


class FoodWord(NamedTuple):
    """A word or phrase, with the foods that it brings, from the surest to the least sure."""

    role: Role
    named: int = 0
    """It says that they are there, so no mark can overrule it."""
    usual: int = 0
    """They are in the dish unless the menu says otherwise."""
    optional: int = 0
    """Kitchens leave them out when asked, as they do the ghee in a dal."""
    unsure: int = 0
    course: Course | None = None

    @property
    def foods(self) -> int:
        return self.named | self.usual | self.optional | self.unsure

    def without(self, foods: int, unsure: int = 0) -> "FoodWord":
        """Return the word less these foods, and with some `unsure` ones."""
        kept = ~foods
        return FoodWord(
            self.role,
            self.named & kept,
            self.usual & kept,
            self.optional & kept,
            self.unsure & kept | unsure,
            self.course,
        )


UNKNOWN = FoodWord(Role.UNKNOWN, unsure=EVERY_FOOD)


def combined(words: Iterable[FoodWord]) -> FoodWord:
    """Return one word with the foods of all of these."""
    named = usual = optional = unsure = 0
    for word in words:
        if word.role is not Role.DIET:
            named |= word.named
            usual |= word.usual
            optional |= word.optional
            unsure |= word.unsure
    return FoodWord(Role.DISH, named, usual, optional, unsure)


def food_words(text: str) -> list[FoodWord]:
    """Return a text's words, less the neutral ones. The longest phrase wins, so that "coconut milk" is not dairy."""
    forms, known, words = _forms(text), lexicon(), []
    while forms:
        for size in range(min(_LONGEST_PHRASE, len(forms)), 0, -1):
            if word := known.get(" ".join(forms[:size])):
                words.append(word)
                break
        else:
            words += _compound(forms[0])
        forms = forms[size:]
    return [word for word in words if word.role is not Role.NEUTRAL]


def _forms(text: str) -> list[str]:
    """Return base forms in Latin letters, with "," and "." for punctuation. A run of Chinese or the like is one."""
    forms = []
    for run in UNSPACED.split(text):
        if UNSPACED.match(run):
            forms.append(run)
        else:
            plain = _STOP.sub(".", _PAUSE.sub(",", _ELISION.sub(r"\1 ", _CAPITAL.sub(" ", anyascii(run)).lower())))
            forms += map(base_form, _TOKEN.findall(plain))
    return forms


@lru_cache(1 << 12)
def _compound(form: str) -> list[FoodWord]:
    """Return the parts of a word such as "lohikeitto" or "porkbelly", and `UNKNOWN` if they are not all of it."""
    stems, parts, gaps, start = _stems(), [], [""], 0
    while start < len(form):
        end = next(
            (end for end in range(min(start + _LONGEST_STEM, len(form)), start, -1) if form[start:end] in stems), 0
        )
        if end:
            parts.append((start, form[start:end]))
            gaps.append("")
        else:
            gaps[-1] += form[start]
        start = end or start + 1
    if not gaps[0] and _JOINTS.issuperset(gaps):
        return [stems[stem] for _, stem in parts]
    # A short stem may be inside an unknown word by chance.
    likely = (stems[stem] for at, stem in parts if len(stem) + (not at) >= _SHORTEST_STEM or not stem.isascii())
    return [combined(likely)._replace(role=Role.UNKNOWN, unsure=EVERY_FOOD)]


@cache
def lexicon() -> dict[str, FoodWord]:
    """Return every known word and phrase by its base forms. The ingredients' list overrules that of dishes."""
    ingredients = _listed("ingredients") | {",": FoodWord(Role.AND), ".": FoodWord(Role.WITH)}
    opinions = (opinion for _, listed in read_table("opinions") for opinion in listed if opinion.isalpha())
    words = dict.fromkeys(map(base_form, opinions), FoodWord(Role.NEUTRAL))
    for term, contents in shipped_dishes().items():
        if term.detail > Detail.NOT_FOOD:
            dish = _word(Role.OPEN_DISH if "varies" in contents else Role.DISH, contents, term.course)
            for key in term.keys:
                # The cheese in "mac and cheese" is named, but "chicken fried steak" has no chicken.
                named = combined(ingredients.get(form, UNKNOWN) for form in key.split()).named & dish.foods
                words[key] = dish._replace(named=dish.named | named)
    return words | ingredients


@cache
def _stems() -> dict[str, FoodWord]:
    """Return the parts of compounds: those that are listed as such, and every longer word for a food."""
    foods = {
        key: word for key, word in lexicon().items() if len(key) >= _SHORTEST_STEM and word.role is not Role.NEUTRAL
    }
    return foods | _listed("stems")


def _listed(table: str) -> dict[str, FoodWord]:
    words: dict[str, FoodWord] = {}
    for (role, course, contents), phrases in read_table(table):
        word = _word(Role(role), contents, Course(course) if course else None)
        words |= {" ".join(_forms(phrase)): word for phrase in phrases}
    return words


@cache
def _word(role: Role, contents: str, course: Course | None) -> FoodWord:
    """Read a list's contents, such as "beef dairy? gluten~". A "?" is for optional, and a "~" for unsure."""
    foods = {"": 0, "?": 0, "~": 0}
    for written in contents.split():
        name = written.rstrip("?~")
        if written != "varies":
            foods[written[len(name) :]] |= int(_SPECIAL_FOODS.get(name) or Food[name.upper()])
    named = sure = foods[""]
    if role is Role.DISH:
        named &= FLESH
    elif role in DISH_ROLES or role is Role.DIET:
        named = 0
    if named & MEAT == MEAT:  # A sausage is meat, but a halal one is not pork.
        named &= ~Food.PORK.value
    return FoodWord(role, named, sure, foods["?"] & ~sure, foods["~"] & ~sure, course)
