"""Who is coming: mentions, those who are out, guests and the size of the party."""

import re

from core.requests.reading import ParsedRequest
from core.requests.request import MAX_DINERS, Topic, Wish
from core.requests.sentence import Sentence

_MENTION = r"<(?:@[!&]?|#)\d+>|@(?!\d|noon\b)\w+(?:\.\w+)*"
_WITHOUT = r"without|w/o|except(?: for)?|excluding|minus|(?:but )?not|but no|no|apart from|(?:all|every\w+) but"
_MAKE_IT = r"(?:make it|come|join(?: us)?|go|attend|be there|be coming|be joining)"
_IS_OUT = (
    rf"(?:can'?t|can ?not|won'?t|couldn'?t|(?:is |are )?unable to)(?: {_MAKE_IT}|(?= ?(?:$|[,.;)])))"
    r"|(?:(?:is|are|am|ai)n'?t|(?:'?s |is |are |am )?not) (?:coming|joining(?: us)?|going|eating(?! \w)|free|available)"
    r"|(?:'?s|is|are|am) (?:out|away|sick|ill|busy|on holiday|on vacation)|(?:has )?(?:dropped out|bailed|cancell?ed)"
)
_CALLER_OUT = (
    rf"(?:{_WITHOUT}) (?:me|myself)|(?<!\w)-me|count me out|i(?:'?m| am) (?:out|away)(?! \w)|i(?:'?m)? (?:{_IS_OUT})"
)
_EVERYONE = r"(?<!\w\s)(?:everyone|anyone)(?!'| (?:is|are|has|can|likes?|loves?|wants?|hates?)\b)"
_CALLER_IN = r"(?:(?:just|only) )?(?:me|myself)|solo|alone|on my own|^ ?i ?$"
_ADDRESSING = r"near|to|by|around|from|find|get|give|show|tell|help|take|book|let|surprise"
_COMPANION = (
    r"(?:mum|mom|mother|dad|father|wife|husband|partner|missus|hubby|girlfriend|boyfriend|bf|sister|brother|son|daughter|friend"
    r"|mate|colleague|coworker|cousin|aunt|uncle|grandma|grandpa|granny|nan|boss|flatmate|roommate|guest|parents)"
)
_GIRLFRIEND = r"(?:my|his|her|their|the) gf(?:'s)?(?! (?:option|menu|food|friend|mate|one|place|diet|stuff|pizza)s?\b)"
"""Elsewhere "gf" is gluten-free."""
_COUNT = r"(\d{1,3})"
_GUESTS = (
    rf"(?:\+|plus|bringing) ?{_COUNT}(?![:.]\d)(?: (?:more|others?|people|{_COMPANION}s?))?"
    rf"|{_COUNT} (?:(?:extra|more)(?: people| guests?)?|others|{_COMPANION}s?)"
)
_ONE_GUEST = (
    rf"(?:bringing|with|plus|and|\+) (?:my|a|an|the|his|her|their|our) {_COMPANION}(?!'s)|my {_COMPANION} and (?:i|me)"
    rf"|(?:my )?{_COMPANION}(?:'?s| is| are| will be)? (?:coming|joining|visiting)"
    rf"|(?:bringing|with|plus|and|\+) {_GIRLFRIEND}|{_GIRLFRIEND}(?: is)? (?:coming|joining|and (?:i|me))"
)
_PARTY = (
    rf"(?:for the )?(?:\d\d?(?:-| to | or ))?{_COUNT}(?:-?ish)?"
    r" (?:people|persons?|ppl|pax|adults?|diners|of us|heads|seats)"
    rf"|(?:(?:party|group|table) of|seats?|feed) {_COUNT}"
    rf"|(?:we are|we'?re|we'?ll be|there(?: are|'?ll be| will be)) {_COUNT}(?! \w)"
)
_AS_BEFORE = "as (?:last (?:time|week)|before)"
_CROWD = "<@&|<#|@?(?:here|everyone|anyone)$"
_SEATS = (
    rf"(?:(?:max|only|up to) )?{_COUNT} (?:seats|spots|spaces|people max)(?: (?:max|left|only|available))?"
    rf"|(?:room for|(?:max|up to|limit(?:ed to)?)(?= \d+ (?:people|ppl|of us))) {_COUNT}(?: people| ppl| of us)?"
)
_SOME_OF_US = (
    rf"{_COUNT} of us(?= (?:is|are|has|have|needs?|eats?|uses?|can'?t|do(?:es)?n'?t)\b"
    r"(?! (?:going|coming|meeting|eating|looking|hungry|free)\b))"
)
_DIET = (
    r"veg|halal|kosher|gf|df|gluten|co?eliac|pesc|plant|meatless|mild|wheel|disabled|handicap|non |no (?:gluten|st)"
    r"|\w+[ -](?:free|allerg|intoleran)"
)
ON_A_DIET = rf"[1-4] (?:{_DIET})\w*|[1-9] (?:veg|pesc|co?eliac)\w*s"
"""How many diners have a need, as in "2 veggie" and "6 vegans". In "fri 7 vegan", the number is the hour."""
_FOR = rf"for {_COUNT}(?![:./]\d| ?(?:[ap]\.?\s?m\b|o'? ?clock|ish|sec|min|h(?:ou)?r|day|week|month|year)| for 1\b)"


def read_mentions(sentence: Sentence, found: ParsedRequest) -> None:
    is_out: dict[str, bool] = {}
    last_end, excluding, joined = 0, False, list[str]()
    for match in sentence.find(f"{_MENTION}|{_EVERYONE}"):
        name, between = sentence.typed(*match.span()), sentence.left[last_end : match.start()].strip()
        listed = between in ("and", "&", "or", "nor")
        all_but = bool(is_out) and between == "but" and bool(sentence.after(match.end(), r"$|[,.;<@]|and"))
        excluding = sentence.take_before(match.start(), _WITHOUT) or all_but or (excluding and (listed or not between))
        minus = sentence.left[: match.start()].endswith("-")
        is_out[name] = is_out.get(name, False) or excluding or minus
        # In "@a @b and @c can't come", only those who are joined by "and" are out.
        joined = [*joined, name] if listed else [name]
        sentence.take_match(match)
        if absent := sentence.after(match.end(), _IS_OUT):
            sentence.take_match(absent)
            is_out |= dict.fromkeys(joined, True)
        last_end = match.end()
    found.mentions = [name for name, out in is_out.items() if not out]
    found.out = [name for name, out in is_out.items() if out]
    found.caller_out = bool(sentence.take_all(_CALLER_OUT))
    found.picks_diners = bool(sentence.take_all(r"(?<!\w\s)pick(?= ?(?:$|[,;]|(?!up|a |some|any)\w))"))
    for match in sentence.find(_CALLER_IN):
        if not sentence.before(match.start(), _ADDRESSING):
            found.caller_in = True
            sentence.take_match(match)
    # After another word, as in "pizza again", it is about that word.
    found.again = bool(sentence.take_all(rf"same (?:group|people|lot)(?: again| {_AS_BEFORE})?|(?<!\w\s)again"))
    found.same_place = bool(sentence.take_all(rf"same (?:place|spot|restaurant)(?: again| {_AS_BEFORE})?"))
    if sentence.take_all(rf"same {_AS_BEFORE}"):
        found.same_place, found.again = True, found.again or not (found.mentions or found.caller_in)
    _read_seats(sentence, found)


def _read_seats(sentence: Sentence, found: ParsedRequest) -> None:
    """Read a limit on who may join. Where the diners are named, "4 seats" is the size of their table."""
    is_named = found.mentions or found.caller_in or found.again
    if not is_named or has_crowd(found):
        for match in sentence.take_all(_SEATS):
            found.add(Wish(Topic.SEATS, amount=int(match[1] or match[2])))
            if not 2 <= found.wishes[-1].amount <= MAX_DINERS:
                found.problem = f"A meet-up has from 2 to {MAX_DINERS} seats."


def has_crowd(found: ParsedRequest) -> bool:
    return any(re.match(_CROWD, name.lower()) for name in found.mentions)


def without_names(text: str) -> str:
    """The text with each mention replaced by the same short one."""
    return re.sub(_MENTION, "@x", text)


def has_seats(sentence: Sentence) -> bool:
    return any(sentence.find(_SEATS))


def read_party(sentence: Sentence, found: ParsedRequest) -> None:
    """Read the party's size and guests. Amounts must be taken first, or "for 20 euros" is a party of twenty."""
    sentence.take_all(_SOME_OF_US)  # "One of us is vegan" is no party of one.
    for match in sentence.take_all(_PARTY) or sentence.take_all(_FOR + rf"(?! {_COMPANION})"):
        found.party = int(match[match.lastindex or 0])
        sentence.take_all(rf"(?<=,\s)(?={ON_A_DIET})\d")
    found.guests = sum(int(match[1] or match[2]) for match in sentence.take_all(_GUESTS))
    found.guests += sum(2 if "parents" in match[0] else 1 for match in sentence.take_all(_ONE_GUEST))
    sentence.take_all(_GIRLFRIEND)
