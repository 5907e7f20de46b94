"""Reading an order as people type it: "2 garlic naan 3.50 (well done)"."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from core.dinner.model import OrderLine
from core.dishes.food_words import FLESH
from core.errors import UserError
from core.menus.judge import judge_name
from core.money import Money, parse_money
from core.requests.sentence import key_of
from core.text import clip, visible

LONGEST_DISH, LONGEST_REMARK, LONGEST_LINE = 120, 100, 300
_AMOUNT = r"(?:[£$€¥₹]\d[\d.,]*|\d+[.,]\d\d(?!\d| ?(?:[cm]?l|kg)\b)[£$€¥₹]?|\d+[£$€¥₹])"
_JOINER = re.compile(r"\s(?:and|&|plus)\s", re.I)
_AFTER_A_PRICE = re.compile(rf"(?<=\w )({_AMOUNT})(?: (?:and|&|plus) |(?: with)? (?=\w.*{_AMOUNT}))", re.I)
_BETWEEN_DISHES = re.compile(
    r"(?:;|,(?!\d)|\s\+\s|\sand(?= (?:an?|\d+|two|three) ))(?![^()]*\))"
    r"(?!\s*(?:no|not|without|extra|add|with|but|mild|medium|well done|please|i'?m|i am)\b)",
    re.I,
)
_FILLERS = re.compile(
    r"^(?:[-•*]|\d+[.)](?!\d))\s*|\b(?:i'?ll have|i'?d like|can i (?:get|have)|please|pls|thanks)\b", re.I
)
_NO_DISH = re.compile(r"(?i)(?:nothing|(?:the )?same as)\b")
_EMOJI = re.compile("[\U0001f300-\U0001faff]")
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4}
_QUANTITY = re.compile(
    rf"^(\d+)(?:[x×*] ?| [x×*] | ×)|^[x×](\d+) |(?<!\w)[x×] ?(\d+)$"
    rf"|^(\d\d?|{'|'.join(_COUNTS)}) (?!(?:inch|oz|pcs?|pieces?|up|cheeses?|spice|for|x|×)\b)",
    re.I,
)
_IN_BRACKETS, _REMARK = re.compile(r"\(([^()]*)\)$"), re.compile(r"(?:,| -) (.*)| ((?:no|without|extra|add) .*)", re.I)
_PRICE = re.compile(
    r"[ ,·@-]+(?P<for>for |= ?)?\(?"
    r"(?P<price>(?:[A-Z]{0,2}[^\w\s()]|[A-Z]{3} ?)?\d[\d.,]*(?: ?(?:[^\w\s()]|[A-Za-zł]{1,6}))??)"
    r"\)?(?:(?P<each> each)|(?P<total> total| in all))?$"
)


class OrderReader:
    """Reads dishes, and gives those that the place's menu lists their name and price there.

    No two dishes on the menu may have one name.
    """

    def __init__(self, on_menu: Iterable[OrderLine], country: str) -> None:
        self._menu = {name_words(line.name): line for line in on_menu}
        self._country = country

    def read(self, text: str) -> list[OrderLine]:
        """Read one line, which may name several dishes."""
        if len(text) > LONGEST_LINE:
            raise UserError(f"A line takes up to {LONGEST_LINE} characters. Put each dish on its own.")
        text = _FILLERS.sub("", visible(text)).strip(" ,")
        if _NO_DISH.match(text):
            raise UserError("Name each dish, or leave the form empty.")
        parts = [part.strip(" ,-•*") for part in _BETWEEN_DISHES.split(_AFTER_A_PRICE.sub(r"\1, ", text))]
        if parts[1:] and _BETWEEN_DISHES.search((whole := self._line(text)).name) and self._listed(whole.name):
            return [whole]
        lines = [line for part in parts if part for line in self._joined(part)]
        if any(line.price and re.search(_AMOUNT, line.name) and not self._listed(line.name) for line in lines):
            raise UserError(f"“{text}” has two prices for one dish. Put each dish on its own line.")
        usual = (listed := lines[1:] and self._listed(lines[-1].name)) and listed.price
        if usual and (typed := lines[-1].price) and typed.amount > 2 * usual.amount:
            raise UserError(f"Is the last price in “{text}” for all of it? Give each dish its own, or none.")
        return lines

    def _joined(self, text: str) -> list[OrderLine]:
        """Read "korma and rice" as two dishes, if the menu lists each of them and no such whole."""
        whole = self._line(text)
        for joiner in () if self._listed(whole.name) else _JOINER.finditer(text):
            if self._listed((first := self._line(text[: joiner.start()])).name):
                rest = self._joined(text[joiner.end() :])
                return [first, *rest] if self._listed(rest[0].name) else [whole]
        return [whole]

    def _line(self, text: str) -> OrderLine:
        """Take off the quantity, the price and the remark, until what is left is on the menu."""
        quantity, remark, price, priced = 0, "", None, None
        while not (listed := self._listed(text)):
            if not quantity and (found := _QUANTITY.search(text)):
                count = found[found.lastindex or 0].lower()
                quantity = _COUNTS.get(count) or int(count)
                if not quantity:
                    raise UserError("To take a dish off, delete its line.")
            elif not price and (found := _PRICE.search(text)) and (price := self._price(found["price"])):
                priced = found
            elif not remark and (found := _IN_BRACKETS.search(text) or _REMARK.search(text)) and found.start():
                remark = found[found.lastindex or 0].strip() or " "
            else:
                break
            text = f"{text[: found.start()]}{text[found.end() :]}".strip(" ,")
        dish = listed or self._listed_in_part(text) or OrderLine(clip(text, LONGEST_DISH))
        if not dish.name:
            raise UserError("A line has a number, but no dish.")
        if price and priced and quantity and not priced["each"]:
            for_one = Money(round(price.amount / quantity), price.currency)
            price = for_one if priced["for"] or priced["total"] or for_one == dish.price else price
        return OrderLine(dish.name, quantity or 1, price or dish.price, clip(remark.strip(), LONGEST_REMARK))

    def _listed(self, text: str) -> OrderLine | None:
        return self._menu.get(name_words(text))

    def _listed_in_part(self, text: str) -> OrderLine | None:
        """Return the one item whose name adds to these words, but no meat. A coke is not the diet coke."""
        words = {*name_words(text)}
        found = [line for own, line in self._menu.items() if words.issubset(own)] if len(words) > 1 else []
        if len(found) == 1 and not judge_name(found[0].name).contains & ~judge_name(text).contains & FLESH:
            return found[0]
        return None

    def _price(self, text: str) -> Money | None:
        """A number with no sign and no decimals is part of the name, as in "chicken 65"."""
        with suppress(UserError):
            return None if text.isdecimal() else parse_money(text, self._country)
        return None


@lru_cache(4096)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(sorted(key_of(_EMOJI.sub("", name)).removeprefix("the ").split() or [name]))
