"""Money in whole minor units: reading it as people type it, and dividing it without losing any."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from babel import UnknownLocaleError
from babel.numbers import (
    get_currency_name,
    get_currency_precision,
    get_currency_symbol,
    get_territory_currencies,
    is_currency,
)

from core.errors import UserError

PRICE_SIGNS = "$€£¥₹₩₪₱₫"
"""The signs that a price level, such as "££", may be written in."""
_SIGNS = {"£": "GBP", "pound": "GBP", "€": "EUR", "euro": "EUR", "$": "USD", "dollar": "USD"}
_SIGNS |= {"¥": "JPY", "円": "JPY", "yen": "JPY", "₹": "INR", "rupee": "INR"}
_SLANG = {"quid": "pound", "e": "euro", "buck": "dollar", "bucks": "dollar", "rs": "rupee", "￥": "¥"}
_AMOUNT = re.compile(
    r"(?P<before>[^\d\s.,+-]*)\.? ?"
    r"(?P<whole>\d{1,9}|[1-9]\d{0,2}(?:(?P<group>[., '’])(?:\d{2,3}(?P=group)){0,2}\d{3}))"
    r"(?:(?!(?P=group))[.,](?P<part>\d{1,3}|-))? ?(?P<after>[^\d\s.,+-]*)\.?"
)
_KNOWN_PRICES = {"GBP": "£", "EUR": "€"} | dict.fromkeys(("USD", "CAD", "AUD", "NZD"), "$")
"""The currencies in which a meal costs about the same, with their signs."""
_DOUBTFUL_A_HEAD = dict.fromkeys((*_KNOWN_PRICES, "CHF"), 300)
"""More than this is likelier a lost decimal point than a meal."""


class Money(NamedTuple):
    """An amount in minor units, such as cents. The currency is an ISO code, or empty if it is unknown."""

    amount: int
    currency: str

    @classmethod
    def of(cls, number: float | str, currency: str) -> "Money":
        return cls(round(Decimal(str(number)).scaleb(get_currency_precision(currency))), currency)

    @property
    def number(self) -> Decimal:
        return Decimal(self.amount).scaleb(-get_currency_precision(self.currency))

    def is_doubtful_for(self, heads: int) -> bool:
        return self.number > heads * _DOUBTFUL_A_HEAD.get(self.currency, 5_000_000)


def local_currency(country: str) -> str:
    return next(iter(get_territory_currencies(country)), "")


def local_sign(country: str) -> str:
    """Return the sign of the country's money, if price levels can be told from amounts in it, or else nothing."""
    return _KNOWN_PRICES.get(local_currency(country), "")


def currency_named(sign: str, country: str) -> str | None:
    """Return the code that a sign or a word stands for in that country. With no sign, it is the country's own."""
    local, word = local_currency(country), sign.lower().rstrip(".")
    word = _SLANG.get(word, word.removesuffix("s"))
    with suppress(UnknownLocaleError, ValueError, IndexError):
        signs = [get_currency_symbol(local, one).lower().rstrip(".") for one in ("en", f"und_{country}")]
        names = [local.lower(), get_currency_name(local, locale="en").lower().split()[-1], *signs]
        if word in (name.removesuffix("s") for name in names) or (word == "$" and "$" in signs[0]):
            return local
    # Many codes are words too, such as "all" and "cup".
    is_code = is_currency(sign) or sign.upper() in _SIGNS.values()
    return sign.upper() if is_code else _SIGNS.get(word) if sign else local


def parse_money(text: str, country: str, usual: str = "") -> Money:
    """Read an amount such as "84.50", "£84", "84,50 €" or "1 250 kr". One that could be two amounts is refused.

    With no sign, it is in the `usual` currency, or else in the country's.
    """
    text = " ".join(text.split())
    if re.match(r"\D*[-−–]", text):
        raise UserError(f"“{text}” is less than nothing. How much was it?")
    found = _AMOUNT.fullmatch(text)
    currencies = {currency_named(sign, country) for sign in found.group("before", "after") if sign} if found else {None}
    if not found or None in currencies or len(currencies) > 1:
        raise UserError(f"How much is “{text}”? Give one number, such as 84.50 or €84,50.")
    currency = next(iter(currencies), None) or usual or local_currency(country)
    whole, part = found["whole"], (found["part"] or "").strip("-")
    if len(part) > (digits := get_currency_precision(currency)):
        if len(part) == 3 and len(whole) <= 3 and not digits:
            whole, part = whole + part, ""
        elif len(part) == 3 and len(whole) <= 3:
            raise UserError(f"Is “{text}” {whole}{part}, or {whole}.{part[:2]}? Write it as one of those.")
        elif int(part[digits:]) or digits:
            raise UserError(f"“{text}” has more decimals than {currency or 'money'} has. How much was it?")
    return Money.of(f"{re.sub(r'[^0-9]', '', whole) or whole}.{part}", currency)


def divide(amount: int, weights: Mapping[int, Fraction]) -> dict[int, int]:
    """Divide an amount in proportion. Odd units go to the largest remainders, and among equals to the first."""
    whole = sum(weights.values())
    exact = {key: amount * weight / whole for key, weight in weights.items()}
    shares = {key: int(share) for key, share in exact.items()}
    for key in sorted(exact, key=lambda key: shares[key] - exact[key])[: amount - sum(shares.values())]:
        shares[key] += 1
    return shares
