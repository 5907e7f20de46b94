"""Where to eat: named restaurants, and the spot to be near."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from core.area import Area
from core.places.landmarks import spot_key
from core.requests.days import WEEKDAY
from core.requests.people import has_seats
from core.requests.phrases import LONGEST, is_english, is_time_word, phrases_in
from core.requests.reading import ParsedRequest
from core.requests.request import FOODS, Topic, Wish
from core.requests.sentence import TAKEN, Sentence, Word, compiled
from core.requests.times import TIME_WORD

_NEAR = r"near(?:by| to| by)?|nr|close(?:st)? (?:to|by)|nearest to|next to|not (?:too )?far from|opposite|across from"
_DISTANCE = r"walk|stroll|drive|ride|distance|away|\d*(?:k?ms?|mi|miles?|mins?|minutes?|\w*met(?:er|re)s?|blocks?)"
_FROM = r"(?:of|from)(?: the)?"
_NOT = r"(?:not|no|except|any\w+ but|other than|avoid|skip|without|sick of|tired of|bored of)(?: (?:at|to|the))*"
_AFTER_A_REFUSED_FOOD = rf"{_NOT} (?:\w+ ){{1,2}}n?or"
_STREET = (
    r"st|street|rd|road|ave?|avenue|blvd|boulevard|lane|square|sq|park|quarter|district|station|market|town|village"
    r"|hill|bridge|mall|cent(?:er|re)|campus|highway"
)
_LOOSELY_NEAR = rf"in|around|by|outside|{TAKEN} (?:of|from)|(?:on|at)(?= (?:\w+ ){{1,3}}(?:{_STREET})\b)"
_ADDRESS = (
    r"-?\d\d?\.\d{2,9}, ?-?\d{1,3}\.\d{2,9}"
    rf"|\d{{1,5}}[a-z]? (?:(?!on |in |at |near |by |[ap]m )\w+ ){{1,3}}(?:{_STREET})"
    r"|\w+(?:katu|tie|strasse|strase|gatan|vagen|gade|vej|straat|weg|platz) \d{1,4}[a-z]?(?![:.]\d| ?[ap]m)"
)
_WITHIN_A_SPOT = rf"(?:{_NEAR}|by)(?: the)? (?!to\b|by\b)\w+|in(?: the)?"
_HEDGE = "or|maybe|perhaps|possibly|(?:how|what) about|suggest|could"
_EXAMPLE = r"(?<!['’]d )(?<!would )(?<!feel )like (?:the )?#|#\W(?:style|vibe)"
_NOT_THERE = rf"{_NOT}|interested|speciali[sz]\w+"
_CAPITALISED = rf"(?!(?i:{TIME_WORD})\b)[A-Z]\w*"
_REST_OF_A_TOWN = r"(?i:(?<=\bst)\. \w+|(?:-\w+)+| (?:city|town)(?! cent))?"
"""What ends any other phrase, but not "St. Louis", "Stoke-on-Trent" or "Kansas City"."""
_MOST_TOWNS = 2
_ARTICLES = ("the", "a", "an", "our", "my")


def read_address(sentence: Sentence, found: ParsedRequest) -> None:
    for match in sentence.take_all(rf"(?:{_NEAR}|at|on|by|around) ({_ADDRESS})")[:1]:
        found.add(Wish(Topic.SPOT, sentence.typed(*match.span(1))))


def read_home(sentence: Sentence) -> None:
    """Take "at mine" where food is ordered in. Anywhere else it may mean cooking, and stays unread."""
    if any(sentence.find(r"take ?(?:aways?|out)|deliver\w*|uber ?eats|doordash|wolt|(?:order(?:ing)?|night) in")):
        sentence.take_all(
            rf"(?:at|to|round(?: at| to)?) (?:mine|ours|(?:my|our) (?:place|flat|house)|home|{TAKEN}+ ?'s)"
        )


def read_spots(sentence: Sentence, spots: Sequence[str], found: ParsedRequest) -> None:
    """Read a spot that is known by name. One of everyday words counts only after "near" or the like."""
    index = _spot_index(tuple(spots))
    for words, [row, *_] in _named(sentence, lambda name: index.get(spot_key(name).replace(" ", ""))):
        start, end = words[0].start, words[-1].end
        lead = rf"(?:{_NEAR}|{_LOOSELY_NEAR}|at|from)(?: (?:the|our))?"
        if found.has(Topic.SPOT) or sentence.before(start, rf"{_NOT}(?: {lead})?"):
            continue
        if sentence.after(end, rf"{_STREET}|(?:train|railway|bus) station|metro|subway|tube"):
            continue  # "Victoria Street" is not Victoria.
        if sentence.take_before(start, lead) or (_is_distinctive(words) and not is_english(sentence.typed(start, end))):
            sentence.take(start, end)
            found.add(Wish(Topic.SPOT, spots[row]))


def read_title(sentence: Sentence, area: Area | None, found: ParsedRequest) -> None:
    """Read a meet-up's title, which stands in quotation marks or before a colon. It comes before every other reader."""
    title = re.search(r'["“]([^"“”]{2,60})["”]|^([^:<@]{2,60}): ', sentence.text)
    if title and has_seats(sentence) and not (area and area.finder.named(title[1] or title[2])):
        sentence.take_match(title)
        found.add(Wish(Topic.TITLE, (title[1] or title[2]).strip()))


def read_places(sentence: Sentence, area: Area, found: ParsedRequest) -> list[Word]:
    """Read places' names, and return the words of those that are wanted.

    A name of everyday words, such as "Thai Food", needs its capitals or an "at".
    """
    wanted = []
    for words, rows in _named(sentence, lambda name: area.finder.named(name) or area.finder.named(f"the {name}")):
        start, end = words[0].start, words[-1].end
        places = [area.places[row] for row in rows if not area.places[row].closed]
        pointed_at = sentence.typed(start, end).istitle() or sentence.before(start, "at|go to|try")
        has_number = re.search(r"\d{3}", sentence.typed(start, end))  # "Pizzeria 1926" is no time.
        may_be_name = len(words) > 1 and (pointed_at or has_number) and not all(map(is_time_word, words))
        if not places or not (may_be_name or _is_distinctive(words)):
            continue
        if sentence.after(end, _STREET) or sentence.before(start, _WITHIN_A_SPOT):
            continue  # "Near the bus station" is not about a restaurant called Station.
        sentence.take(start, end)
        lead = _FROM if sentence.before(start, rf"(?<!take\s)(?:{_DISTANCE}) {_FROM}") else f"{_NEAR}|by|around"
        if not found.has(Topic.SPOT) and sentence.take_before(start, lead):
            found.add(Wish(Topic.SPOT, places[0].name))
            continue
        if follows_food := sentence.before(start, _AFTER_A_REFUSED_FOOD):
            found.doubts.append(f"Is {places[0].name} ruled out too?")
        is_wanted = not (sentence.take_before(start, _NOT) or follows_food or sentence.continues_refusal(start))
        found.add(Wish(Topic.PLACE, places[0].name, is_wanted, places=tuple(place.id for place in places)))
        if not is_wanted:
            sentence.refusal_ends.append(end)
        else:
            wanted += words
            if len(words) == 1 and is_english(sentence.typed(start, end)):
                found.doubts.append(f"I took “{words[0].text}” to be the restaurant {places[0].name}.")
    return wanted


def read_firmness(sentence: Sentence, named: Sequence[Word], found: ParsedRequest) -> None:
    """Tell a plan or a ballot from a suggestion, as in "maybe Dishoom" and "thai or Dishoom"."""
    before, after = sentence.text[: named[0].start].lower(), sentence.text[named[-1].end :].lower()
    between = sentence.text[named[0].start : named[-1].end].lower()
    has_food = any(wish.wanted and wish.topic in FOODS for wish in found.wishes)
    is_hedged = re.search(rf"\b(?:{_HEDGE}) (?:(?:go|to|at|the|try) )*$", before) or re.match(
        rf"\W*(?:{_HEDGE})\b", after
    )
    # In "like Dishoom" and "Dishoom but cheaper", the place is only an example.
    is_example = re.search(_EXAMPLE, f"{before}#{after}") or found.has(Topic.PRICE)
    if is_example or re.search(rf"\b(?:{WEEKDAY}) or ", between):
        found.doubts.append("I put each place that you name on the card, for any day.")
    if not (is_hedged or is_example) and (not has_food or re.search(r"\b(?:at|from) (?:the )?$", before)):
        found.add(Wish(Topic.ONLY_NAMED))


def read_near(sentence: Sentence, found: ParsedRequest) -> None:
    """Read the words after "near", "in" and the like, up to the next that mean something else."""
    for lead in (_NEAR, _LOOSELY_NEAR):
        for match in sentence.find(rf"(?:{lead}) (?=\w)"):
            if found.has(Topic.SPOT) or sentence.before(match.start(), _NOT_THERE):
                continue
            if name := _spot_name(sentence, match.end()):
                found.add(Wish(Topic.SPOT, sentence.typed(name[0].start, name[-1].end)))
                sentence.take(match.start(), name[-1].end)


def find_towns(sentence: Sentence, area: Area, phrases: Sequence[str]) -> dict[str, str]:
    """Return each name after "in" that may be a town's, with the text that is left without it.

    It is one of the `phrases` or else, like Nice or New York, everyday words with capitals.
    """
    read_title(sentence, area, ParsedRequest())
    read_places(sentence, area, ParsedRequest())
    text, named = sentence.text, {}
    known = "|".join([*map(re.escape, sorted(phrases, key=len, reverse=True)), f"{_CAPITALISED}(?: {_CAPITALISED})*"])
    # The reader takes "new" for a wish, so its phrase starts a word later and may run on, as "york with sam" does.
    after_new = rf"(?i:new )(?={known})\w+(?: {_CAPITALISED})*"
    for lead in [*sentence.find(r"in (?=[^\W\d])")][-_MOST_TOWNS:]:
        name = re.match(rf"(?:{after_new}|{known}){_REST_OF_A_TOWN}\b", text[lead.end() :])
        if name and not sentence.before(lead.start(), _NOT_THERE):
            named[name[0]] = text[: lead.start()] + name.string[name.end() :]
    return named


def _spot_name(sentence: Sentence, start: int) -> list[Word]:
    runs = ([word for word in run if word.start >= start] for run in sentence.runs())
    run = next(filter(None, runs), list[Word]())
    first = end = int(bool(run) and run[0].text in _ARTICLES)
    for words, sort in phrases_in(run[first:]):
        # "The French quarter" is no cuisine, and "the high street" no price.
        ahead = run[max(end, first + 1) : end + len(words) + 1]
        is_street = sort not in ("filler", "yes", "not") and any(compiled(_STREET).fullmatch(one.text) for one in ahead)
        is_name = sort == "name" and not is_time_word(words[0])
        if words[0].text == "next" or not (is_name or is_street):
            break
        end += len(words)
    return run[:end] if end > first else []


def _is_distinctive(words: Sequence[Word]) -> bool:
    """Whether one of the words means nothing else to the reader."""
    return any(sort == "name" and not is_time_word(one) and len(one.text) > 2 for (one, *_), sort in phrases_in(words))


def _named(sentence: Sentence, look_up: Callable[[str], list[int] | None]) -> Iterator[tuple[list[Word], list[int]]]:
    """Yield the longest names in the sentence, with the rows that `look_up` gives for them."""
    for run in sentence.runs():
        for at in range(len(run)):
            for end in range(min(at + LONGEST, len(run)), at, -1):
                name = sentence.text[run[at].start : run[end - 1].end]
                if sentence.left[run[at].start] != TAKEN and (rows := look_up(name)):
                    yield run[at:end], rows
                    break


@lru_cache(64)
def _spot_index(spots: tuple[str, ...]) -> dict[str, list[int]]:
    return {spot_key(name).replace(" ", ""): [row] for row, name in enumerate(spots)}
