"""The names of dishes, the words that build longer names, and what each is likely to contain."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, StrEnum
from functools import cache, cached_property, reduce
from operator import or_

import msgspec

from core.dishes.spelling import Typos, key_of, read_table
from core.places.diets import NOT_KOSHER, Food, on_one_plate

FLESH = Food.MEAT | Food.SEAFOOD
ANY_FILLING = FLESH | Food.DAIRY | Food.EGG
ANYTHING = ~Food.NONE | NOT_KOSHER
_ANY_FILLING = ANY_FILLING.value
_SPECIAL_NAMES = {"unknown": ANYTHING, "unkosher": NOT_KOSHER, "varies": Food.NONE}
_LEFT_OUT_BY = {"meatless": Food.MEAT, "vegetarian": FLESH, "vegan": ANY_FILLING}
_FREE_OF = {"gluten-free": Food.GLUTEN, "dairy-free": Food.DAIRY}


class Course(StrEnum):
    """The part of a meal that a dish is."""

    STARTER = "starter"
    MAIN = "main"
    SIDE = "side"
    DESSERT = "dessert"
    DRINK = "drink"


class Detail(IntEnum):
    """How specific a name is."""

    NOT_FOOD = 0
    """"Burger King" and "wine glass", listed to hide the dish inside them."""
    PART = 1
    """"Chicken" and "roll", which are dishes only inside a longer name."""
    CLASS = 2
    """"Soup" and "wine", which are talked about but cannot be ordered as such."""
    PLAIN = 3
    """"Burger" and "tacos", which give way to a fuller name."""
    SPECIFIC = 4


class DishTerm(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A dish or other food in a vocabulary, with what it is likely to contain."""

    name: str
    keys: tuple[str, ...]
    """One for each way of writing it, that of `name` first."""
    detail: Detail
    course: Course = Course.MAIN
    usual: int = 0
    """The `Food` in it whatever the filling."""
    varies: bool = False
    """Whether it comes with a filling that the name leaves open."""
    cuisine: str = ""
    optional: int = 0
    """What of its contents a kitchen often leaves out when asked, such as the ghee in a dal."""

    @property
    def ingredients(self) -> int:
        return self.usual | _ANY_FILLING if self.varies else self.usual

    @property
    def contains(self) -> int:
        return on_one_plate(self.ingredients)

    @property
    def essential(self) -> int:
        """What it contains however one asks for it."""
        return on_one_plate(self.ingredients & ~self.optional)

    def without(self, foods: int) -> "DishTerm":
        return msgspec.structs.replace(self, usual=self.ingredients & ~foods, varies=False)


class Modifier(msgspec.Struct, frozen=True):
    """An ingredient or a way of cooking that goes before a dish's name."""

    role: str
    """A "topping" or a "style" only adds; a "filling" also settles what was open; others take foods out."""
    adds: int


class Vocabulary:
    """A numbered list of dish terms that can be looked up by key."""

    def __init__(self, entries: Sequence[DishTerm]) -> None:
        self.entries = entries

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each key's index in `entries`."""
        return {key: number for number, term in enumerate(self.entries) for key in term.keys}

    def get(self, key: str) -> DishTerm | None:
        return self.entries[self.numbers[key]] if key in self.numbers else None

    def compose(self, name: str, head: DishTerm, before: Sequence[str], after: Sequence[str] = ()) -> DishTerm:
        """The dish called `name`, which is `head` between the base forms in `before` and `after`."""
        modifiers = [found or Modifier("style", ANYTHING.value) for _, found in self._split([*before, *after])]
        roles = {modifier.role for modifier in modifiers}
        varies = head.varies and roles <= {"topping", "style", *_FREE_OF}
        # Naming the filling says nothing of the cheese or the mayonnaise.
        usual = head.usual | (Food.DAIRY | Food.EGG).value * head.varies
        for role in roles & _LEFT_OUT_BY.keys():
            usual &= ~_LEFT_OUT_BY[role].value
        if "meatless" in roles:  # "Vegetable beef stew" is not meatless.
            modifiers += filter(None, map(shipped_modifiers().get, head.keys[0].split()))
        optional = head.optional if varies else head.optional & ~FLESH.value
        for modifier in modifiers:
            usual, optional = usual | modifier.adds, optional & ~modifier.adds
        # Unlike "vegetable", this speaks for the whole dish, unless it is only of what the dish comes with.
        for role in _FREE_OF.keys() & {modifier.role for _, modifier in self._split(before) if modifier}:
            usual, varies = (usual | ANY_FILLING.value * varies) & ~_FREE_OF[role].value, False
        keys = tuple(" ".join([*before, key, *after]) for key in head.keys)
        return DishTerm(name, keys, Detail.SPECIFIC, head.course, usual, varies, head.cuisine, optional)

    def unknown_in(self, forms: Sequence[str]) -> list[str]:
        """The words that are no ingredient, way of cooking or dish, and so could mean anything."""
        return [key for key, modifier in self._split(forms) if modifier is None]

    def _split(self, forms: Sequence[str]) -> Iterator[tuple[str, Modifier | None]]:
        """Longest phrases first, so that "peanut butter" is not dairy."""
        while forms:
            for size in range(len(forms), 0, -1):
                key = " ".join(forms[:size])
                if modifier := shipped_modifiers().get(key):
                    break
                if (term := self.get(key)) and term.detail > Detail.NOT_FOOD:
                    modifier = Modifier("topping", term.ingredients)
                    break
            yield key, modifier
            forms = forms[size:]


@cache
def foods_named(names: str) -> int:
    """The `Food` that a word list's column names."""
    listed = names.replace("?", "").split()
    foods = (_SPECIAL_NAMES[name] if name in _SPECIAL_NAMES else Food[name.upper()] for name in listed)
    return reduce(or_, foods, Food.NONE).value


@cache
def _optional(names: str) -> int:
    """The foods that a question mark follows. With "varies?", the filling is the diner's choice."""
    essential = foods_named(" ".join(name for name in names.split() if not name.endswith("?")))
    return (foods_named(names) | _ANY_FILLING * ("varies?" in names)) & ~essential


@cache
def shipped_modifiers() -> dict[str, Modifier]:
    rows = read_table("modifiers")
    return {key_of(word): Modifier(role, foods_named(adds)) for (role, adds), words in rows for word in words}


@cache
def shipped_vocabulary() -> Vocabulary:
    entries, seen = [], set[str]()
    for table in ("dishes", "wordnet"):
        for (cuisine, course, detail, contains), names in read_table(table):
            traits = Detail[detail.upper() or "SPECIFIC"], Course(course), foods_named(contains), "varies" in contains
            for name in names:
                spellings = name.split("/")
                if keys := tuple(key for key in dict.fromkeys(map(key_of, spellings)) if key not in seen):
                    seen.update(keys)
                    entries.append(DishTerm(spellings[0], keys, *traits, cuisine, _optional(contains)))
    return Vocabulary(entries)


@cache
def food_typos() -> Typos:
    """Corrects the words of the shipped dishes' names."""
    dishes = (term for term in shipped_vocabulary().entries if term.detail > Detail.NOT_FOOD)
    return Typos({form for term in dishes for form in term.keys[0].split()})


@cache
def typical_dishes() -> dict[str, list[DishTerm]]:
    """What most places of each cuisine serve, the best known first."""
    return _dishes_by_cuisine("typical")


@cache
def style_dishes() -> dict[str, list[DishTerm]]:
    """For each style of cooking, such as barbecue, the dishes that different nations make in it."""
    return _dishes_by_cuisine("styles")


def _dishes_by_cuisine(table: str) -> dict[str, list[DishTerm]]:
    known, rows = shipped_vocabulary(), read_table(table)
    return {cuisine: [known.entries[known.numbers[key_of(name)]] for name in names] for (cuisine,), names in rows}
