"""Food, needs, price words and the occasion, each of which may be wanted or ruled out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.dishes.vocabulary import shipped_modifiers, shipped_vocabulary
from core.places.diets import Food, Need
from core.requests.days import TOMORROW, WEEKDAY
from core.requests.phrases import Meaning, ingredients, is_time_word, meanings, phrase_at, phrases_in, respelt
from core.requests.reading import ParsedRequest, Setting
from core.requests.request import FOODS, Topic, Wish
from core.requests.sentence import TAKEN, Sentence, Word, compiled, key_of
from core.requests.times import TIME_WORD

_MAX_MODIFIERS = 2
_RULED_OUT_AFTER = (
    r"(?:(?:is|are) |(?<='s.))(?:out|a no(?:[ -]go)?|off the table|banned|gross)|sucks"
    r"|[,.]* ?(?:no wait|wait no|scratch that)"
    r"|(?:(?:again)?\? ?)?(?:no|nope|nah)(?: thanks| way)?(?= ?(?:$|[,.!]))"
    r"|(?:(?:options?|access|food) )?(?:(?:is |are )?not|isn'?t|aren'?t) (?:needed|necessary|required)"
)
_NAME_LEAD = (
    r"(?:at|called|named|call|does|^ ?is|(?:where|how \w+)(?: is|'?s)|am i from"
    r"|(?:directions?|number|reviews?|range) (?:to|for|of|on))"
    r"(?: the)?(?: nearest| closest)?"
)
_VENUES = "grille?|steakhouse|diner|bakery|deli|bistro|pizzeria|trattoria"
_CANNOT_EAT = r"(?:allergic|allergy|allergies|intolerant) to|(?:can'?t|cannot) (?:eat|have)"
_MAY_EAT = r"eats|(?:can|do(?:es)?) (?:eat|have)|(?:ok(?:ay)?|fine|alright) with"
_IS_ALLOWED = r"(?:(?:is|are) )?(?:(?:both|all) )?(?:ok(?:ay)?|fine|alright|allowed)(?! dining)"
_ARE_ALLOWED = rf"(?:(?:and|&) \w+ )?(?=is|are){_IS_ALLOWED}"
"""After a food, which may be the first of two: "dairy and eggs are fine"."""
_PLAIN_REFUSAL = (
    r"(?: ?(?:the|an?|any\w*|some\w*|to|too|that|very|really|wants?|do|eat|get|have|like|feel(?:ing)?"
    r"|in the mood for|places? with))* ?"
)
"""All that may stand between a "not" and what it rules out. Other words may turn it round: "can't we have pizza"."""
_WHO_FANCIES = r"any\w+|who|you|u|ya|i|we|(?<!n't\s)really|might|do|would|could"
_FRIENDLY_SIGNS = "+👍👌🙏🙌🎉🥳❤♥😀😁😃😄😊🙂😋🤤😍🔥👀🍽🍴🥂✨"
_FREE_OF = r"free|allerg(?:y|ies)|intoleran(?:t|ces?)"
_NEVER_CRAVED = Food.GLUTEN | Food.DAIRY | Food.EGG | Food.PEANUTS | Food.NUTS | Food.SOY | Food.SESAME
_DROPPED = {
    "price": (
        r"any (?:price|budget)|no (?:budget|price limit)|(?:price|money)(?:'s| is)? (?:no object|doesn'?t matter)"
        r"|(?:doesn'?t (?:have|need) to|needn'?t) be cheap"
    ),
    "food": r"any (?:food|cuisine)(?! (?:but|except))|^ ?anything ?$",
    "distance": r"any distance|anywhere(?= ?(?:$|,))",
    "all": r"no defaults",
}


class _Phrase(NamedTuple):
    """Some words of the sentence, and their meaning."""

    start: int
    end: int
    meaning: Meaning


def read_dropped(sentence: Sentence, found: ParsedRequest) -> None:
    for subject, pattern in _DROPPED.items():
        if sentence.take_all(pattern):
            found.add(Wish(Topic.NO_LIMIT, subject))


def read_idioms(sentence: Sentence, setting: Setting, found: ParsedRequest) -> None:
    """Take the words that only look like a wish: "fancy thai?" is no price, and in Britain "for tea" no drink."""
    sentence.take_all(r"works(?: for \w+)?")
    if setting.is_abroad or setting.country in ("GB", "IE", "AU", "NZ"):
        sentence.take_all(r"(?<=for\s)tea(?! (?:and|&))")
        if sentence.take_all(rf"(?<!\w\s)tea(?= (?:at|on|this|next|{TIME_WORD})\b)"):
            found.doubts.append("I took “tea” to be the evening meal. For the drink, ask for a tea room.")
    for match in sentence.take_all(
        rf"(?:({_WHO_FANCIES}) |(?<!\w\s))fancy(?= (?!place|restaurant|dinner|or|but|and)\w)"
    ):
        if not match[1] and not sentence.after(match.end(), r"\w+ing|an?|some\w*|[^,.;!]*\?"):
            found.doubts.append("I took “fancy” to mean “would like”, and not a price.")
    # Neither says when the meal is.
    for match in sentence.take_all(rf"last (?:night|week(?:end)?|{WEEKDAY})|(?:this|same) time(?= next| {TOMORROW})"):
        found.unread.append(sentence.typed(*match.span()))
    if any(sentence.find(r"(?<!n't\s)(?<!never\s)had")):
        found.doubts.append("I took what you “had” to be ruled out. Is the day right?")


def _read_avoided_lists(sentence: Sentence, found: ParsedRequest) -> None:
    """Read ingredients that share one refusal, as in "no gluten, dairy or nuts" and "egg and dairy free"."""
    one = rf"(?:{'|'.join(sorted(ingredients(), key=len, reverse=True))})s?\b"
    listed = rf"{one}(?:-?(?: ?[,/&] ?(?!\w+ {_ARE_ALLOWED})|,? (?:and|n?or) ){one})+"
    for match in sentence.find(
        rf"(?:({_CANNOT_EAT}|do(?:es)?n'?t (?:eat|have)) |(no|without) )?({listed})(?:[ -]({_FREE_OF}))?"
    ):
        cannot_eat, no, words, free_of = match.groups()
        foods = [ingredients()[key_of(word.removesuffix("s"))] for word in re.findall(one, words)]
        # "No pork, chicken or fish" may ask for the last two, and "chicken, nut free" for the first.
        doubtful = " ".join(foods[1:] if no else foods[:-1]).split()
        if cannot_eat or ((no or free_of) and Food.named(doubtful) & _NEVER_CRAVED):
            sentence.take_match(match)
            _avoid(" ".join(foods), found)
            if sentence.after(match.end(), _IS_ALLOWED):
                found.doubts.append(f"Is all of “{sentence.typed(*match.span(3))}” ruled out?")


def _avoid(foods: str, found: ParsedRequest) -> None:
    for food in foods.split():
        found.add(Wish(Topic.NEED, Need.GLUTEN_FREE) if food == "gluten" else Wish(Topic.INGREDIENT, food, False))


def read_wishes(sentence: Sentence, found: ParsedRequest) -> None:
    """Read the known phrases, each as wanted or ruled out."""
    _read_avoided_lists(sentence, found)
    foods: list[_Phrase] = []
    refused = None
    for phrase, negation in _with_negations(sentence, found):
        start, end, (sort, _) = phrase
        typed, after, count = sentence.typed(start, end), sentence.after(end, _RULED_OUT_AFTER), len(found.wishes)
        negated = bool(negation or after) or f" {sentence.text[:start]}".endswith(" -")
        negated |= sort in FOODS and sentence.continues_refusal(start)
        if key_of(typed) not in ingredients() and sentence.before(start, _CANNOT_EAT):
            found.doubts.append(f"I can leave out dishes called “{typed}”, but cannot tell which others have it.")
        if refused and not negated:
            negated = _continues_refusal(sentence, refused, phrase, found)
        is_turned = negation and not re.fullmatch(_PLAIN_REFUSAL, sentence.text[negation.end : start].lower())
        # "Pizza? no sushi" may ask for sushi, and "no pizza and sushi is fine" allow it.
        if is_turned or sentence.before(start, r"\? ?no") or (negated and sentence.after(end, _IS_ALLOWED)):
            found.doubts.append(f"Is “{typed}” ruled out?")
        if not negated and _is_only_allowed(sentence, phrase):
            found.doubts.append(f"I took “{typed}” to be allowed, and not asked for.")
            sentence.take(start, end)
            continue
        if not _record(phrase.meaning, typed, negated, found):
            continue
        # "Pizza can do one" asks for none, and "vegan or vegetarian" not for both.
        is_alternative = sort not in FOODS and (
            sentence.before(start, f"(?:{TAKEN}|out|in) or|also do(?:es)?")
            or sentence.after(end, "or (?:eat|go|din)\\w*")
        )
        if not negated and (is_alternative or sentence.after(end, "can|should|must|ha(?:s|ve) to")):
            found.doubts.append(f"Is “{typed}” a must?")
        sentence.take(start if negated else _past_own_day(sentence, start, end), after.end() if after else end)
        if negation:
            sentence.take(negation.start, negation.end)
        refused = phrase if negated and not after else None
        if sort in FOODS and not negated and len(found.wishes) > count:
            foods.append(phrase)
    _read_links(sentence, foods, found)
    avoided = Food.named(wish.value for wish in found.wishes if wish.topic is Topic.INGREDIENT)
    for typed in (sentence.typed(one.start, one.end) for one in foods):
        if (named := ingredients().get(key_of(typed))) and Food.named(named.split()) in avoided | _NEVER_CRAVED:
            found.doubts.append(f"Is “{typed}” wanted, or ruled out?")


def _is_only_allowed(sentence: Sentence, phrase: _Phrase) -> bool:
    """Whether it is an ingredient that somebody may eat, as in "veggie but eats fish" and "peanuts are fine"."""
    is_ingredient = key_of(sentence.typed(phrase.start, phrase.end)) in ingredients()
    is_allowed = sentence.before(phrase.start, _MAY_EAT) or sentence.after(phrase.end, f"{_IS_ALLOWED}|{_ARE_ALLOWED}")
    return is_ingredient and bool(is_allowed) and not sentence.before(phrase.start, "or")


def _continues_refusal(sentence: Sentence, refused: _Phrase, phrase: _Phrase, found: ParsedRequest) -> bool:
    """Whether a phrase is listed with one that was ruled out. "No pizza, sushi" may mean either, and gets a doubt."""
    link = sentence.text[refused.end : phrase.start].strip().lower()
    are_foods = refused.meaning.sort in FOODS and phrase.meaning.sort in FOODS
    if link in ("or", "nor", "/") or (are_foods and link in ("and", "&")):
        return True
    is_asked_for = "or" not in link and sentence.after(phrase.end, r"please|pls|instead|maybe|\?")
    if not are_foods or is_asked_for or not re.fullmatch(r",?(?: ?(?:n?or|and)\b[\w ]*)?", link):
        return False
    found.doubts.append(f"Is “{sentence.typed(phrase.start, phrase.end)}” ruled out too?")
    return bool("or" in link or sentence.after(phrase.end, ",|n?or|and") or sentence.before(refused.start, ","))


def _record(meaning: Meaning, typed: str, negated: bool, found: ParsedRequest) -> bool:
    """Add the wish that a phrase makes, and return whether it makes one."""
    sort, value = meaning
    if negated and (foods := ingredients().get(key_of(typed))):
        _avoid(foods, found)
        if sort != "cuisine":
            return True
    match sort:
        case "cuisine" | "dish" | "kind":
            found.add(Wish(Topic(sort), value, not negated))
        case "want":
            found.add(Wish(Topic.OCCASION, value, not negated))
        case "need" if not negated:
            found.add(Wish(Topic.NEED, value))
        case "avoid" if not negated:
            _avoid(value, found)
        case "price":
            found.add(Wish(Topic.PRICE, ("2-4" if value[0] == "1" else "1-2") if negated else value))
        case _:
            return False
    return True


def _read_links(sentence: Sentence, foods: Sequence[_Phrase], found: ParsedRequest) -> None:
    """Tell from the words between the wanted foods whether they are wanted together, or any one will do."""
    links = [sentence.text[one.end : other.start].strip().lower() for one, other in pairwise(foods)]
    if not all(re.search(r"^\W*$|[,/?]|\b(?:or|and|with|n)\b", link) for link in links):
        found.doubts.append("Will any of these foods do?")
    is_list = all(re.fullmatch(r",? ?(?:and|&|\+|with|n)?(?: an?| some)?", link) for link in links)
    if links and is_list and links[-1] != "," and "between" not in sentence.text.lower():
        found.add(Wish(Topic.EVERY_FOOD))


def _past_own_day(sentence: Sentence, start: int, end: int) -> int:
    """Where a phrase starts, but for a day in its name that is the only one given: a Sunday roast is on Sunday."""
    day = compiled(rf"(?:{WEEKDAY})(?= \w)").match(sentence.left, start, end)
    return day.end() if day and len(list(sentence.find(rf"{WEEKDAY}|{TOMORROW}|today|tonight"))) == 1 else start


def _with_negations(sentence: Sentence, found: ParsedRequest) -> Iterator[tuple[_Phrase, _Phrase | None]]:
    """Yield each phrase that may make a wish, with the "not" that it is the first to follow."""
    for run in sentence.runs():
        at, negation = 0, None
        while at < len(run):
            size, meaning = _meaning_at(sentence, run, at, found)
            phrase = _Phrase(run[at].start, run[at + size - 1].end, meaning or Meaning("filler"))
            if phrase.meaning.sort in (*FOODS, "want", "need", "avoid", "price"):
                yield phrase, negation
            if phrase.meaning.sort != "filler":
                negation = phrase if phrase.meaning.sort == "not" else None
            at += size


def _meaning_at(sentence: Sentence, run: Sequence[Word], at: int, found: ParsedRequest) -> tuple[int, Meaning | None]:
    """Return the number of words and the meaning of the phrase that starts here, allowing for a typo."""
    (size, meaning), word = phrase_at(run, at), run[at]
    if (longer := _dish_with_modifiers(run, at)) > size:
        size, meaning = longer, Meaning("dish", " ".join(word.text for word in run[at : at + longer]))
    if size == 1 and is_time_word(word):
        return 1, Meaning("time")  # "Brunch" is a time before it is a cuisine.
    if meaning and meaning.sort in FOODS and _is_in_name(sentence, run, at, size):
        return size, Meaning("name")
    if not meaning and (key := respelt(word.text)):
        meaning = meanings()[key]
        found.corrections[sentence.typed(word.start, word.end)] = meaning.value if meaning.sort in FOODS else key
    return size, meaning


def _is_in_name(sentence: Sentence, run: Sequence[Word], at: int, size: int) -> bool:
    """Whether a food is part of a name, as in "Luigi's Pizza", "Taco Palace" or "in Turkey"."""
    if run[at].text in ("chili's", "chilis"):  # The one chain whose name has a food's key.
        return "'" in run[at].text or not sentence.before(run[at].start, "no|not|without")
    first, end = at, at + size
    if phrase_at(run, end)[1] == Meaning("name") or sentence.before(run[at].start, r"(?<!interested\s)in|near"):
        return True
    while first and _is_unknown(run, first - 1):
        first -= 1
    if first < at and (sentence.before(run[at].start, r"\w*(?:'|[^su])s") or sentence.after(run[at].start, _VENUES)):
        return True
    if end < len(run) and _is_unknown(run, end):
        end += 1
    has_capitals = first > 0 and sentence.typed(run[first].start, run[end - 1].end).istitle()
    return end - first > size and (has_capitals or bool(sentence.before(run[first].start, _NAME_LEAD)))


def _is_unknown(run: Sequence[Word], at: int) -> bool:
    return phrase_at(run, at)[1] in (None, Meaning("name")) and not (is_time_word(run[at]) or respelt(run[at].text))


def _dish_with_modifiers(run: Sequence[Word], at: int) -> int:
    """The number of words in a name such as "spicy lamb burger"; 0 if none starts here."""
    longest = 0
    for head in range(at + 1, min(at + _MAX_MODIFIERS + 1, len(run))):
        modifier, meaning = shipped_modifiers().get(run[head - 1].key), meanings().get(run[head - 1].key)
        if not modifier or (meaning and meaning.sort != "dish" and modifier != "filling"):
            break
        size, meaning = phrase_at(run, head)
        name = " ".join(word.key for word in run[head : head + size])
        if meaning and meaning.sort in FOODS and shipped_vocabulary().get(name):
            longest = head - at + size
    return longest


def unread_words(sentence: Sentence) -> Iterator[str]:
    """What no reader took, less the words at either end that ask for nothing."""
    for run in sentence.runs():
        kept = [word for words, sort in phrases_in(run) if sort not in ("filler", "yes") for word in words]
        if kept:
            yield sentence.text[kept[0].start : kept[-1].end]
    # A sign can turn a wish round, as in "❌ pizza", "~~sushi~~" and "thai > indian".
    signs = (
        sign for sign in sentence.left if unicodedata.category(sign) in ("So", "Sm") and sign not in _FRIENDLY_SIGNS
    )
    yield from dict.fromkeys([*signs, *re.findall(r"\d\+|/s\b|:-?[(/]", sentence.text)])
