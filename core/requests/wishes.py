"""Food, needs, price words and the occasion, each of which may be wanted or ruled out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from core.dishes.vocabulary import Course, shipped_modifiers, shipped_vocabulary
from core.places.diets import Food, Need
from core.places.place import Kind
from core.requests.days import TOMORROW, WEEKDAY
from core.requests.phrases import FOODS, Meaning, ingredients, is_time_word, meanings, owner_brands, phrase_at, respelt
from core.requests.sentence import Sentence, Word, compiled, key_of
from core.requests.understood import Question, Understood

T = TypeVar("T")
_LINKS = ("or", "nor", "and", "&")
_MAX_MODIFIERS = 2
_RULED_OUT_AFTER = (
    r"(?:(?:is|are) |(?<='s.))(?:out|a no(?:[ -]go)?|off the table|banned|gross)|sucks"
    r"|[,.]* ?(?:no wait|wait no|scratch that)"
    r"|(?:(?:again)?\? ?)?(?:no|nope|nah)(?: thanks| way)?(?= ?(?:$|[,.!]))"
    r"|(?:(?:options?|access|food) )?(?:(?:is |are )?not|isn'?t|aren'?t) (?:needed|necessary|required)"
)
_BEFORE_A_COUNTRY = r"(?<!interested\s)in|near|neighbou?ring"
_CANNOT_EAT = r"(?:allergic|allergy|allergies|intolerant) to|(?:can'?t|cannot|do(?:es)?n'?t) (?:eat|have)"
_FREE_OF = r"free|allerg(?:y|ies)|intoleran(?:t|ces?)"
_NEVER_CRAVED = Food.GLUTEN | Food.DAIRY | Food.EGG | Food.PEANUTS | Food.NUTS | Food.SOY | Food.SESAME
_DROPPED = {
    "price": (
        r"any (?:price|budget)|no (?:budget|price limit)|(?:price|money)(?:'s| is)? (?:no object|doesn'?t matter)"
        r"|(?:doesn'?t (?:have|need) to|needn'?t) be cheap"
    ),
    "food": r"any (?:food|cuisine)(?! (?:but|except))|^ ?anything ?$",
    "distance": r"any distance|anywhere(?= ?(?:$|,))",
    "all": r"start over|start afresh|reset",
}


class _Phrase(NamedTuple):
    """Some words of the sentence, and their meaning if it is known."""

    start: int
    end: int
    meaning: Meaning | None
    word: Word
    """The first."""

    @property
    def sort(self) -> str:
        return self.meaning.sort if self.meaning else ""


def read_dropped(sentence: Sentence, found: Understood) -> None:
    found.dropped = [what for what, pattern in _DROPPED.items() if sentence.take_all(pattern)]


def _read_avoided_lists(sentence: Sentence, found: Understood) -> None:
    """Read ingredients that share one refusal, as in "no gluten, dairy or nuts" and "egg and dairy free"."""
    one = rf"(?:{'|'.join(sorted(ingredients(), key=len, reverse=True))})s?\b"
    listed = rf"{one}(?:-?(?: ?[,/&] ?|,? (?:and|n?or) ){one})+"
    for match in sentence.find(rf"(?:({_CANNOT_EAT}) |(no|without) )?({listed})(?:[ -]({_FREE_OF}))?"):
        cannot_eat, no, words, free_of = match.groups()
        foods = [Food.named([ingredients()[key_of(word.removesuffix("s"))]]) for word in re.findall(one, words)]
        # "No pork, chicken or fish" may ask for the last two, and "chicken, nut free" for the first.
        doubtful = foods[1:] if no else foods[:-1]
        if cannot_eat or ((no or free_of) and any(food in _NEVER_CRAVED for food in doubtful)):
            sentence.take(*match.span())
            for food in foods:
                if food is Food.GLUTEN:
                    _add(found.needs, Need.GLUTEN_FREE)
                else:
                    found.avoids |= food


def read_wishes(sentence: Sentence, found: Understood) -> None:
    _read_avoided_lists(sentence, found)
    foods: list[tuple[int, int]] = []
    for run in sentence.runs():
        phrases = list(_phrases(sentence, run, found))
        for at, (start, end, meaning, _) in enumerate(phrases):
            if not meaning:
                continue
            negation, after = _negation(sentence, phrases, at), sentence.after(end, _RULED_OUT_AFTER)
            negated = bool(negation or after) or _is_refused_outright(sentence, phrases[at])
            if _apply(meaning, sentence.typed(start, end), negated, found):
                sentence.take(start if negated else _past_own_day(sentence, start, end), after.end() if after else end)
                if negation:
                    sentence.take(negation.start, negation.end)
                    _ask_about_list(sentence, negation.start, phrases[at], found)
                elif meaning.sort in FOODS and sentence.after(end, "to go"):
                    _add(found.wants, "takeaway")
                if meaning.sort in FOODS and not negated:
                    foods.append((start, end))
    is_several = len({*found.cuisines, *found.dishes, *found.kinds}) > 1
    found.every_food = is_several and _are_joined_by_and(sentence, foods)


def _are_joined_by_and(sentence: Sentence, foods: Sequence[tuple[int, int]]) -> bool:
    """Whether the foods at these spans are wanted together, and are not alternatives."""
    links = [sentence.text[end:start].lower() for (_, end), (start, _) in pairwise(foods)]
    if "between" in sentence.text.lower() or any(re.search(r"\b(?:or|maybe|else)\b|[/>]", link) for link in links):
        return False
    return bool(links) and not re.search(r"[,;.?](?! ?(?:and|&))", links[-1])


def _is_refused_outright(sentence: Sentence, phrase: _Phrase) -> bool:
    """Whether it is ruled out without a "not", as in "-pizza" and "too expensive"."""
    is_quality = phrase.sort in ("price", "want") or phrase.word.text == "spicy"
    is_too_much = is_quality and sentence.before(phrase.start, r"(?<!me\s)too")
    return bool(is_too_much) or f" {sentence.text[: phrase.start]}".endswith(" -")


def _past_own_day(sentence: Sentence, start: int, end: int) -> int:
    """Where a phrase starts, but for a day in its name that is the only one given: a Sunday roast is on Sunday."""
    day = compiled(rf"(?:{WEEKDAY})(?= \w)").match(sentence.left, start, end)
    return day.end() if day and len(list(sentence.find(rf"{WEEKDAY}|{TOMORROW}|today|tonight"))) == 1 else start


def _negation(sentence: Sentence, phrases: Sequence[_Phrase], at: int) -> _Phrase | None:
    """The "not" that a phrase falls under. For a food it reaches past unknown words, and along a list with "or"."""
    is_food, linked = _is_edible(phrases[at]), False
    for phrase in reversed(phrases[:at]):
        linked = linked or phrase.word.text in _LINKS or sentence.text[phrase.end :].lstrip().startswith("/")
        if phrase.sort == "not":
            return phrase
        if _is_edible(phrase) and is_food and linked:
            linked = False
        elif phrase.sort != "filler" and (phrase.sort or not is_food or is_time_word(phrase.word)):
            break
    return None


def _is_edible(phrase: _Phrase) -> bool:
    return phrase.sort in FOODS or phrase.meaning == Meaning("want", "alcohol")


def _phrases(sentence: Sentence, run: Sequence[Word], found: Understood) -> Iterator[_Phrase]:
    at = 0
    while at < len(run):
        (size, meaning), word = phrase_at(run, at), run[at]
        if (longer := _dish_with_modifiers(run, at)) > size:
            size, meaning = longer, Meaning("dish", " ".join(word.text for word in run[at : at + longer]))
        elif size == 1 and is_time_word(word):
            meaning = None  # "Brunch" is a time before it is a cuisine.
        elif size == 1 and _is_name(sentence, word, meaning):
            meaning = None
        elif not meaning and (key := respelt(word.key) or respelt(word.text)):
            meaning = meanings()[key]
            if meaning.sort in ("filler", "yes"):
                sentence.take(word.start, word.end)
            else:
                found.corrections[sentence.typed(word.start, word.end)] = (
                    meaning.value if meaning.sort in FOODS else key
                )
        yield _Phrase(word.start, run[at + size - 1].end, meaning, word)
        at += size


def _is_name(sentence: Sentence, word: Word, meaning: Meaning | None) -> bool:
    """Whether a word that looks like a food names a chain, a country or a person: "in Turkey", "with Brandie"."""
    if word.text in owner_brands():
        return "'" in word.text or not sentence.before(word.start, "no|not|without")
    has_capital = sentence.typed(word.start, word.end).istitle()
    if meaning and not (meaning.sort == "dish" and has_capital):
        return False
    if sentence.before(word.start, _BEFORE_A_COUNTRY):
        return True
    term = shipped_vocabulary().get(word.key if meaning else respelt(word.key) or "")
    is_one_drink = term and term.course is Course.DRINK and not word.text.endswith("s")
    return bool(has_capital and is_one_drink and sentence.before(word.start, "with|for|and"))


def _dish_with_modifiers(run: Sequence[Word], at: int) -> int:
    """The number of words in a name such as "spicy lamb burger"; 0 if none starts here."""
    longest = 0
    for head in range(at + 1, min(at + _MAX_MODIFIERS + 1, len(run))):
        modifier, meaning = shipped_modifiers().get(run[head - 1].key), meanings().get(run[head - 1].key)
        if not modifier or (meaning and meaning.sort != "dish" and modifier.role != "filling"):
            break
        size, meaning = phrase_at(run, head)
        if (
            meaning
            and meaning.sort in FOODS
            and shipped_vocabulary().get(" ".join(w.key for w in run[head : head + size]))
        ):
            longest = head - at + size
    return longest


def _apply(meaning: Meaning, typed: str, negated: bool, found: Understood) -> bool:
    """Record the phrase's meaning, and return whether it could be used."""
    sort, value = meaning
    if negated and (food := ingredients().get(key_of(typed))):
        found.avoids |= Food.named([food])
        if sort != "cuisine":
            return True
    match sort:
        case "cuisine":
            _add(found.not_cuisines if negated else found.cuisines, value)
        case "dish":
            _add(found.not_dishes if negated else found.dishes, value)
        case "kind":
            _add(found.not_kinds if negated else found.kinds, Kind(value))
        case "want":
            _add(found.not_wants if negated else found.wants, value)
        case "need" if not negated:
            _add(found.needs, Need(value))
        case "avoid" if not negated:
            found.avoids |= Food.named([value])
        case "price":
            lowest, highest = map(int, value.split("-"))
            if negated:
                lowest, highest = (1, 2) if lowest > 1 else (2, 4)
            # "Nice but cheap" is cheap.
            found.price = min(highest, found.price or highest)
            found.min_price = lowest if 1 < lowest < found.price else None
        case _:
            return False
    return True


def _add(values: list[T], value: T) -> None:
    if value not in values:
        values.append(value)


def _ask_about_list(sentence: Sentence, start: int, last: _Phrase, found: Understood) -> None:
    """Ask whether the last two in "no pizza, sushi or thai" are ruled out as well, or are what is wanted."""
    more = sentence.after(last.end, r", ?(\w+),? or (\w+)")
    if more and {last.sort, *(meanings().get(key_of(word), Meaning("")).sort for word in more.groups())} <= {*FOODS}:
        first, rest = sentence.typed(start, last.end), f"{more[1]} or {more[2]}"
        answers = f"{rest}, {first}", f"{first} or {rest}"
        found.questions.append(Question(sentence.typed(start, more.end()), f"Do you want {rest}, or neither?", answers))


def unread_words(sentence: Sentence) -> Iterator[str]:
    """What no reader took, less the words at either end that ask for nothing."""
    for run in sentence.runs():
        at, kept = 0, list[Word]()
        while at < len(run):
            size, meaning = phrase_at(run, at)
            if not meaning or meaning.sort not in ("filler", "yes"):
                kept += run[at : at + size]
            elif kept and phrase_at(kept, 0)[1] != Meaning("not"):
                yield sentence.text[kept[0].start : kept[-1].end]
                kept = []
            at += size
        if kept:
            yield sentence.text[kept[0].start : kept[-1].end]
