"""Amounts: how far to go, and how much to pay."""

import re

from core.money import PRICE_SIGNS, currency_named, local_currency, local_sign
from core.requests.people import has_crowd, read_party
from core.requests.reading import ParsedRequest, Setting
from core.requests.request import MAX_DINERS, Topic, Wish
from core.requests.sentence import NUMBER, Sentence, number

KM_PER_MILE = 1.609344
NEAREST_KM, FARTHEST_KM = 0.05, 500.0
WALK_KM_A_MINUTE = 0.08
_KM_A_MINUTE = {"bik": 0.25, "cyc": 0.25, "dri": 0.5, "car": 0.5}
_METRES_FROM = 100
_KM_IN = {
    r"km?s?|kilomet(?:er|re)s?": 1.0,
    r"mi|miles?": KM_PER_MILE,
    r"m|met(?:er|re)s?": 0.001,
    r"blocks?": 0.1,
}
_AT_MOST = (
    r"under|below|less th[ae]n|up ?to|at most"
    r"|(?:no|not|nothing|nowhere) (?:more th[ae]n|over|above|f[au]rther than)"
    r"|max(?:imum)?|cheaper than|<=?|≤"
    r"|(?:won'?t|don'?t want to|can'?t|cannot|rather not|not) (?:spend|pay|afford|go|walk|travel)(?:ing)?"
    r" (?:more th[ae]n|over)"
)
_AT_LEAST = r"at least|over|above|(?:more|f[au]rther) th[ae]n|minimum|>=?|from(?= [$€£])"
_LIMIT = rf"(?:(?:{_AT_MOST}|with ?in|inside) ?)?"
_LEAD = rf"{_LIMIT}(?:an? )?(?:\d{{1,4}} ?(?:-|to) ?)?"
_REACH = r"(?: (?:radius|away|max|or less|tops|distance)){0,2}"
_BY = r"(?P<by>walk(?:ing)?|stroll|foot|driv(?:e|ing)|car|bike(?: ride)?|cycle)"
_MINUTES = r"(?P<amount>\d\d?) ?-? ?(?:m|mins?|minutes?)'?s?"
_TRAVEL_TIMES = (
    rf"{_LEAD}{_MINUTES} (?:(?:by|on|of) )?{_BY}{_REACH}",
    rf"{_BY} {_LIMIT}{_MINUTES}{_REACH}",
    rf"(?!\w* ?\d+ ?m\b)(?:with ?in |{_LIMIT}(?=\d+ ?\w+ (?:away|from))){_MINUTES}(?P<by>){_REACH}",
)
_LENGTH = (
    rf"{_LEAD}(?:(?P<half>(?:a )?half(?: an?)?|1/2)[ -]|an? (?!m\b)|(?P<amount>{NUMBER}) ?-? ?)"
    rf"(?P<unit>{'|'.join(_KM_IN)})(?: walk)?{_REACH}"
)

_CURRENCY = (
    r"[$€£¥₹](?![$€£¥₹\d])|dollars?|bucks?|usd|euros?|eur|e|pounds?|quid|gbp"
    r"|kr|kron[ae]r|kronor|sek|nok|dkk|chf|francs?|yen|rupees?|zl|pesos?|denars?"
)
_NOTES = {"fiver": 5.0, "tenner": 10.0}
_NOTE = rf"(?:an? )?(?:{'|'.join(_NOTES)})"
_A_HEAD = r"(?:a|per|/) ?(?:head|person|plate|meal|dish|entree|main)|each|pp|p\.p\.?|apiece"
_IN_ALL = (
    r"(?:in )?total|altogether|in all|between us|for (?:(?:all|both)(?: of us)?|the (?:table|group|lot))"
    r"|(?=(?:for|between) (?:the |all )?\d+(?: of us)?\b)"
)
_SUM = (
    rf"(?P<limit>(?:{_AT_MOST}|budget(?: is| of|:)?|only (?:have|got|spend|afford)) ?)?(?:(?:around|about|~) ?)?"
    r"(?:(?P<between>between )?(?P<first_sign>[$€£])?\d{1,5} ?(?(between)and|(?:-|to)) ?)?"
    rf"(?:(?P<sign>[$€£¥₹]) ?)?(?<!\+)(?P<amount>\d{{1,3}},\d{{3}}|\d{{1,6}}(?:[.,]\d\d?| 00)?|{_NOTE})"
    rf"(?![.,:]?\d)(?: ?(?P<unit>{_CURRENCY}))?(?:-?ish)?"
    rf"(?: max(?= (?:{_A_HEAD}|{_IN_ALL})))?(?: ?(?P<each>{_A_HEAD})| (?P<all>{_IN_ALL}))?"
    r"(?: (?P<cap>max|or (?:less|under)|tops|budget|to spend))?"
)
_NO_MONEY = r"[ap]\.?m|min\w*|hours?|hrs?|people|of us|stars?|calories|years?|s"


def read_minimums(sentence: Sentence, found: ParsedRequest) -> None:
    """Report an amount such as "over 40" as unread, since a request has only upper limits."""
    for match in sentence.find(rf"({_AT_MOST})|(?:{_AT_LEAST}) ?[$€£]?{NUMBER}(?! ?[ap]m|:)\w*"):
        if not match[1]:
            found.unread.append(sentence.take_match(match))


def read_distance(sentence: Sentence, setting: Setting, found: ParsedRequest) -> None:
    for match in (match for pattern in _TRAVEL_TIMES for match in sentence.find(pattern)):
        minutes, speed = number(match["amount"]), _KM_A_MINUTE.get(match["by"][:3])
        _keep_distance(sentence, match, minutes * (speed or WALK_KM_A_MINUTE), found, 0 if speed else minutes)
    for match in sentence.find(_LENGTH):
        amount = 0.5 if match["half"] else number(match["amount"] or "1")
        unit = next(km for pattern, km in _KM_IN.items() if re.fullmatch(pattern, match["unit"]))
        _keep_distance(sentence, match, amount * unit, found)
    for match in sentence.find(rf"with ?in ({NUMBER})(?! ?(?:{_CURRENCY}|{_NO_MONEY}|days?|weeks?)\b)"):
        amount = number(match[1])
        unit = 0.001 if amount >= _METRES_FROM else KM_PER_MILE if setting.miles else 1
        _keep_distance(sentence, match, amount * unit, found)
    walkable = sentence.take_all(r"(?:(?:with)?in )?(?:walking distance|walkable|a short walk|on foot)")
    if walkable and not found.has(Topic.DISTANCE, Topic.WALK):
        found.add(Wish(Topic.WALK, amount=15))


def _keep_distance(sentence: Sentence, match: re.Match[str], km: float, found: ParsedRequest, walk: float = 0) -> None:
    typed = sentence.take_match(match)
    if not NEAREST_KM <= km <= FARTHEST_KM:
        found.problem = f"How far? “{typed}” is not between 50 m and {FARTHEST_KM:.0f} km."
    else:
        found.add(Wish(Topic.WALK, amount=walk) if walk else Wish(Topic.DISTANCE, amount=round(km, 3)))


def read_money(sentence: Sentence, setting: Setting, found: ParsedRequest) -> None:
    """Read the budget, and then the party's size, by which a total is divided."""
    sums, local, sign = [], local_currency(setting.country), local_sign(setting.country)
    for match in sentence.find(_SUM):
        currency = match["sign"] or match["first_sign"] or match["unit"] or ""
        is_money = currency or any(match.group("limit", "each", "cap")) or match["amount"].endswith(tuple(_NOTES))
        if not is_money or sentence.after(match.end(), _NO_MONEY) or not (amount := _sum_of(match["amount"])):
            continue
        typed = sentence.take_match(match)
        named = currency_named(currency, setting.country)
        if local and named != local and (named or sign):  # An unknown word, such as "kronor", may be the local money.
            found.doubts.append(f"Prices here are in {sign or local}. How much is “{typed}”?")
        if not (currency or match["each"]) and amount <= MAX_DINERS and has_crowd(found):
            found.doubts.append(f"I took “{typed}” for a budget. For a limit on who joins, say “{amount:g} seats”.")
        sums.append((typed, amount, match["all"]))
    for match in sentence.take_all(rf"(?<![{PRICE_SIGNS}])([{PRICE_SIGNS}])\1{{0,3}}(?![{PRICE_SIGNS}\d])"):
        found.add(Wish(Topic.PRICE, f"1-{len(match[0])}"))
    read_party(sentence, found)
    for typed, amount, in_all in sums:
        if in_all is not None and found.party:
            amount = round(amount / found.party, 2)
        if in_all is not None and not (in_all and found.party):
            found.doubts.append(f"How much is “{typed}” a head?")
        found.add(Wish(Topic.BUDGET, sign, amount=amount))


def _sum_of(text: str) -> float:
    return _NOTES.get(text.split()[-1]) or number(re.sub(r",(?=\d{3})|\s+00", "", text))
