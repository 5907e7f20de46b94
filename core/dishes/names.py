"""Names that no training has seen, pieced together from the words around a known dish or ingredient."""

from typing import NamedTuple

from core.dishes.lexicon import never_in_names
from core.dishes.tokens import Tokens
from core.dishes.vocabulary import FLESH, Detail, DishTerm, Vocabulary, shipped_modifiers

MAX_MODIFIERS = 3
_ARTICLES = frozenset({"the", "their", "a", "an"})
_LINKS = frozenset({"with", "in", "on", "over"})


class Name(NamedTuple):
    entry: DishTerm
    first: int
    last: int


def full_name(vocabulary: Vocabulary, text: str, tokens: Tokens, name: Name) -> Name:
    """From "tacos" to "grilled shrimp tacos", or from "chicken" to "chicken with garlic sauce"."""
    entry, first, last = name
    before = _modifiers_before(text, tokens, first)
    after = _served_with(tokens, last)
    if not (entry.detail is Detail.PART and not before) and not _brings_flesh(after, entry):
        after = []
    if not before and not after:
        return name
    first, last = first - len(before), last + len(after)
    written = " ".join(text[tokens.start[first] : tokens.end[last]].lower().split())
    return Name(vocabulary.compose(written, entry, before, after), first, last)


def _brings_flesh(after: list[str], dish: DishTerm) -> bool:
    """A "grilled cheese with ham" must not pass for a grilled cheese."""
    adds = (shipped_modifiers()[form].adds for form in after if form in shipped_modifiers())
    return after[:1] == ["with"] and not dish.contains & FLESH.value and any(food & FLESH.value for food in adds)


def _modifiers_before(text: str, tokens: Tokens, first: int) -> list[str]:
    """Ingredients and ways of cooking, and a word such as "Godzilla" in "the Godzilla roll"."""
    reach = 0
    while reach <= MAX_MODIFIERS and not tokens.gap[first - reach]:
        reach += 1
    forms = tokens.forms(tokens.start[first - reach], tokens.start[first])
    start = reach
    while size := _modifier_ending(forms[max(reach - MAX_MODIFIERS, 0) : start]):
        start -= size
    if start >= 2 and forms[start - 2] in _ARTICLES and forms[start - 1] not in never_in_names():
        at = first - reach + start - 1
        word = text[tokens.start[at] : tokens.end[at]]
        start -= word.istitle() and word.isalpha()
    return forms[start:]


def _modifier_ending(forms: list[str]) -> int:
    """How many of the last words make one modifier."""
    return next((n for n in range(len(forms), 0, -1) if " ".join(forms[-n:]) in shipped_modifiers()), 0)


def _served_with(tokens: Tokens, last: int) -> list[str]:
    stop = last + 1
    while stop < min(len(tokens), last + 2 + MAX_MODIFIERS) and not tokens.gap[stop]:
        stop += 1
    link, *forms = tokens.forms(tokens.end[last], tokens.end[stop - 1]) or [""]
    size = 0
    while size < len(forms) and (_modifier_ending(forms[: size + 1]) or (size and forms[size] == "sauce")):
        size += 1
    return [link, *forms[:size]] if size and link in _LINKS else []
