"""Finding the prices in a line."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple
from unicodedata import normalize

from price_parser.parser import parse_number

from core.text import fold
from storage.sources.menu_documents.words import PORTIONS

_SIGNS = "$€£¥￥₹₩₺₽₪฿₫₱"
_CODES = "EUR|USD|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|AED|[Kk]r"
_DOUBTFUL = r"\d\d?\ \d[059](?=\ *(?:$|\t))|(?:1[.,][01]\d\ ?[/|]\ ?[6-9]|0[.,][2-5]\d\ ?[/|]\ ?[2-9])[.,]\d\d"
"""Either number may be the price: "12 50" may count pieces, and "1.10 / 6.50" may start with a code or with litres."""
_PRICE = re.compile(
    rf"""
    (?:(?P<before>(?:\b[ACRS]|\bUS|\bNZ|\bHK|\bNT)?[{_SIGNS}]|\b(?:{_CODES}|Rs|RM|Rp|Fr)\.?)\s{{0,2}}|(?<![\d\#])(?<!\d[.,:]))
    (?P<number>(?<=[\s{_SIGNS}])(?<!\d\s)(?P<doubtful>{_DOUBTFUL})|\d{{1,3}}(?:[.,]\d{{3}})+(?:[.,]\d\d)?|\d{{1,6}}(?:[.,]\d\d?)?|(?<=[{_SIGNS}])\.\d\d)
    (?![.,:]?\d)(?P<dash>[.,:/][-–]{{1,2}})?
    (?(before)|(?:\s{{0,2}}(?P<after>[{_SIGNS}](?!\d)|[円元원]|(?:{_CODES}|[Ee]uros?|e|zł|Kč|Ft|lei|TL|руб)\b\.?))?)
    """,
    re.VERBOSE,
)
_UNIT = re.compile(
    r"\s?(?:[%\"”″°']|(?:[cdm]?l|ltr|k?g|gr|oz|lbs?|k?cals?|cm|inch|pcs?|pieces?|abv|[ap]\.?m|uhr|km|miles?|stars?)\b)"
    r"|(?<=\b[13])/[2348]\b"  # a fraction
    r"|(?<=[1-5]\.\d) ?(?:\(\d+(?:\)| r)|/ ?5$)"  # a rating
    r"|(?<=\b0[.,]\d\d)\s+\W?[1-9]|(?<=\b1[.,][01]\d)(?! each)\D+(?:[6-9]|\d\d)[.,]\d\d"  # litres or a code first
    r"|(?<=\.0[1-9]|\.1[0-2])\.",  # a date
    re.IGNORECASE,
)
_HOURS = re.compile(r"\b[012]?\d[.:][03]0\s?(?:[-–]|to|bis)\s?[012]?\d[.:][03]0\b(?!\s?[€$£])")
_BY_WEIGHT = r"\s*\(?(?:per|pro|je|por|par|les?|all?'?|/)\s*(?:100 ?gr?|kg|kilo|lb|pound|oz|ounce|etto)\b"
_SURCHARGE = re.compile(
    r"(?i)(?:\b(?:add|sub|substitute|upgrade|additional|supplement|aufpreis|save)\b[^\t)]*|\+\s?|^\+.*|^add\b.*"
    rf"|\b(?:until|till|rated) |{_BY_WEIGHT}\W*|\b100 ?g ?/ ?)$"
)
_NOT_A_COST = re.compile(
    rf"(?i)\s*(?:off|extra|more|supplement|surcharge|aufpreis|goes|donat\w+)\b(?!\s*(?:large|virgin))|{_BY_WEIGHT}"
    r"|k\b"  # thousands, as in "Rp 45K"
    rf"|[^()]*\)\s*[{_SIGNS}]?\d[\d.,]*(?! ?\w)"  # an aside before the dish's own price
)
_RESPELT: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"(?<=\d[.,])(?:\dO|O[\dO])\b"), lambda cents: cents[0].replace("O", "0")),
    (re.compile(rf"([{_SIGNS}] ?\d\d?)(?:[.,]? | [.,])(00|[4-9][059])(?= *(?:$|[\t(]|[-–|/] ))"), r"\1.\2"),
    (re.compile(r"(?<=\s)(\d\d?)[.,]? (00|[4-9][059])(?= ?€(?! ?\d))"), r"\1.\2"),
    # Raised cents. A raised 10 to 14 may be an allergen's number, and stays one.
    (re.compile(r"(?<=\d)(?<![.,]\d\d)\s+\[[.,]?(0\d|1[5-9]|[2-9]\d)\]"), r".\1"),
    (re.compile(r"(?<=\d)€(\d\d)\b"), r",\1 €"),
    (re.compile(r"(?<=\d)[·'’]?(\d\d(?<=[·'’]..)|[⁰²⁴⁵⁷⁹][⁰⁵⁹])\b"), lambda cents: f".{normalize('NFKC', cents[1])}"),
    (re.compile(r"(?i)\bwas:? \S*\d\S*(?: now:?)?|~~[^~]*~~"), ""),
    (re.compile(rf"(?<=\s)(\d\d?) for (?=[{_SIGNS}]|\d+[.,]\d\d)"), r"x\1 "),
    (re.compile(r"(?<![\d.,£])(\d\d)p(?=\s*(?:$|[\t(]| - ))"), r"£0.\1"),
    (re.compile(r"(?<![Mm]enu )(?<![\w.,])(\d\d?) (\d{3})(?= ?(?:Ft|HUF|Kč|CZK|[Kk]r\b|руб|[₽¥円₩]|[,:]-))"), r"\1\2"),
    (re.compile(rf"(?i)\s+(?=[{_SIGNS}]?[\d.,]+ ?[{_SIGNS}]?{_BY_WEIGHT})|(?={_BY_WEIGHT}\W+\d)(?<=\w)"), "\t"),
]
_ENDS = re.compile(
    r"[ *+]*(?:$|\t|[/|]\s*\d|[|•·]|[-–—] |\([^()]*\)$|(?:ea|each|pp|per \w+)$|(?:[A-Za-z]{1,2}\b[ ,/]*)+$)"
)
_STARTS = re.compile(r"(?:^|[\s|/]|\.\.|…|\s[-–—]|\)|[^\W\d]{3}\.)$")
_COUNTED = re.compile(
    r"(?i)(?:\bno\.?|\bof|\bserves|\bfor|\bto|\d{3}\)?(?= )|\d\s?[-–]|\b[13]/"
    r"|\b(?:mon|tues?|wed|thu|fri|sat|sun|\w{3,6}day)) *$"
)
_DIGIT = re.compile(r"\d")
_WORD = re.compile("[a-z]+")


class Price(NamedTuple):
    """A price, and where it stands in its line."""

    amount: float
    """Infinite if there is a price, but it cannot be told which."""
    currency: str
    start: int
    end: int
    bare: bool
    """A number with neither currency nor cents, which may be no price at all."""


def with_plain_prices(text: str) -> str:
    """Rewrite prices such as "9€50", "£9 50", "90p" and "1 890 Ft", drop old ones, and set apart one by weight."""
    for pattern, plain in _RESPELT:
        text = pattern.sub(plain, text)
    return text


def find_prices(text: str) -> list[Price]:
    """In order, without surcharges, and without the bare numbers that only count something."""
    if not (digit := _DIGIT.search(text)):
        return []
    prices = [price for found in _PRICE.finditer(text, max(0, digit.start() - 6)) if (price := _price(found))]
    if first := next((price for price in prices if price.currency), None):
        return [p for p in prices if p.start >= first.start or (not p.bare and is_filler(text[p.end : first.start]))]
    return [
        price
        for price in prices
        if not price.bare or text[price.end :].lstrip().startswith(("/", "|")) or all(other.bare for other in prices)
    ]


def _price(found: re.Match[str]) -> Price | None:
    """The price in a match, or None if the number is a surcharge, a size, a time, a year or a count."""
    text, (start, end) = found.string, found.span()
    amount, currency = parse_number(found["number"]), (found["before"] or found["after"] or "").rstrip(".")
    if found["doubtful"]:
        return Price(inf, currency, start, end, bare=False)
    if amount is None or _SURCHARGE.search(text[max(0, start - 80) : start]) or _NOT_A_COST.match(text, end):
        return None
    bare = not currency and not found["dash"] and not re.search(r"[.,]\d\d$", found["number"])
    if not currency:
        before = text[max(0, start - 12) : start]
        if _UNIT.match(text, end) or text[end : end + 1].isalpha() or not amount or _HOURS.search(text):
            return None
        if bare and (not _ENDS.match(text, end) or not _STARTS.search(before) or _COUNTED.search(before)):
            return None
        if bare and ((1900 < amount < 2040 and amount % 50) or found["number"][0] == "0" or amount > 9999):
            return None
    return Price(float(amount), "€" if currency == "e" else currency, start, end, bare)


def is_filler(text: str) -> bool:
    """Whether it says no more than "small", "2 for" or "/ glass"."""
    return PORTIONS.all.issuperset(_WORD.findall(fold(text.replace("€", "").replace("£", ""))))


def around(prices: Sequence[Price], text: str) -> list[str]:
    """The text before each of its prices, and after the last."""
    edges = [0, *(edge for price in prices for edge in (price.start, price.end)), None]
    return [text[start:end] for start, end in pairwise(edges)][::2]


def is_only_prices(text: str) -> bool:
    prices = find_prices(text)
    return bool(prices) and all(map(is_filler, around(prices, text)))
