"""Reading an order as people type it: "2 garlic naan 3.50 each (well done)".

A number that could be read two ways gets a question, since a guess would reach the bill.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from core.dinner.model import OrderLine
from core.dishes.food_words import FLESH, UNKNOWN, Role, lexicon
from core.dishes.vocabulary import shipped_vocabulary
from core.errors import UserError
from core.menus.judge import judge_name
from core.money import Money, parse_money
from core.requests.sentence import key_of
from core.text import clip, visible

LONGEST_DISH, LONGEST_REMARK, LONGEST_LINE = 120, 100, 300
_AMOUNT = r"(?:[£$€¥₹]\d(?:[.,]?\d)*+|\d+[.,]\d\d(?!\d| ?(?:[cm]?l|kg)\b)[£$€¥₹]?|\d+[£$€¥₹])"
_JOINER = re.compile(r"\s(?:and|&|plus)\s", re.I)
_AFTER_A_PRICE = re.compile(
    rf"(?:(?<=[\w@=)] )|(?<=\w \())({_AMOUNT}(?: ?(?:each|ea|apiece|total|in all|altogether|for both)\b)?+\)?+"
    r"(?: [x×] ?\d+(?= and | & | plus ))?(?: \([^()]*\))?+)"
    rf"(?: (?:and|&|plus|then|also|/) |(?: with|\.)? (?=\w.*{_AMOUNT}))",
    re.I,
)
"""A price, with the words that belong to it, where another dish follows."""
_BETWEEN_DISHES = re.compile(
    r"(?:;|(?:(?<!\d),|,(?!\d))(?: and\b)?+|\s\+\s"
    r"|\s(?:and|&|plus)(?= (?:an?|\d+[x×]?|one|two|three|four|five|six|seven|eight|nine) ))(?![^()]*\))"
    r"(?!\s*(?:no|not|without|extra|add|with|but|mild|medium|well done|please|i'?m|i am|x ?\d+|hold|sub|easy on|less"
    r"|(?:spicy|hot)(?= *(?:$|,))|(?:dressing|sauce) on the side|one (?:with|without|no))\b)"
    rf"(?! *{_AMOUNT} *(?:$|[,;(]|ea))"
    # After a price, an extra with one of its own is another dish.
    rf"|(?:(?<=[.,]\d\d)|(?<=[£$€]\d)|(?<=[£$€]\d\d))(?:,| \+)(?= (?:extra|add) [^,;()]*{_AMOUNT})(?![^()]*\))",
    re.I,
)
_FILLERS = re.compile(
    r"(?i)^(?:[-•*]|\d+[.)](?!\d))\s*|!|\.$"
    r"| ?\b(?:i'?ll have|i'?d like|can i (?:get|have)|just|please|pls|thanks|thank you)\b"
)
_NO_DISH = re.compile(r"(?i)(?:nothing|(?:the )?same as)\b")
_DISCOUNT = re.compile(rf"(?i)(?<!\S)[-−]{_AMOUNT}|(?:{_AMOUNT}|%) off\b|\b(?:coupon|discount|voucher|promo)\b")
_NO_LEADING_ZERO = re.compile(r"(?<![\w.])(?=\.\d\d\b)")
_EMOJI = re.compile("[\U0001f300-\U0001faff]")
_NUMBERS = dict(zip(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"), "123456789", strict=True))
_TIMES = re.compile(r"^(\d+)(?:[x×*] ?| [x×*] | ×)|^[x×](\d+) |(?<!\w)\(?(?:[x×*] ?(\d+)|(\d+) ?[x×])\)?$", re.I)
_COUNT = re.compile(rf"^(\d\d?|an?|{'|'.join(_NUMBERS)}) | ([2-9])$", re.I)
_NUMBER_IN_NAME = re.compile(
    r"(?i)(?:\d+ (?:inch|oz|pcs?|pieces?|[cm]l|k?g|lb|course|layer|topping|for|x|×)"
    r"|7 up|5 spice|4 seasons?|8 treasures?|4 cheeses|4 cheese pizza|[35] bean (?:chill?i|salad|soup))\b"
)
_NUMBER_IN_DOUBT = re.compile(
    r"(?i)[3-9] (?:bean|cheese|spice|egg|meat|mushroom|chocolate|pepper|berry|grain|veg) \w"
    r"|(?:[7-9]|1\d) (?!.*s\b)|.* \d$"
)
"""It may count ingredients, as in "3 egg omelette", or be a dish's own, as in "14 chow mein" and "set meal 2"."""
_IN_BRACKETS = re.compile(r"\((?!\d\))([^()]*)\)$")
_REMARK = re.compile(r"(?:,| -) (.*)| ((?:no|without|extra|add|hold) .*)", re.I)
_BEFORE_AN_EXTRA = re.compile(r"(?i)^(?:.*(?:\b(?:with|w/|extra|add|and|plus)|&) (?:an? )?|.*)")
"""All of a remark but what it adds to the dish."""
_LEFT_OVER = re.compile(rf"(?i){_AMOUNT}|\b(?:x\d+|\d+x)\b|\([^)]*$")
"""A price or a count that was not read, or a bracket whose price was taken for the dish's."""
_DEFINING_WORDS = re.compile(
    r"(?i)\b(?:diet|zero|free|vegan|virgin|kids?|child|children|mini|small|large|half|double|family|fried|tikka"
    r"|\w+(?=[^\w()]*(?:$|[(,&]| (?:with|and|in|on|-) )))\b(?![^()]*\))"
)
"""The words of an item's name that say which dish it is: a diet, size or style, and the last word of each part."""
_WITH_A_SAUCE = re.compile(r"(?i)( (?:&|and|with) .*) (?:sauce|dip)$")
_PRICE = re.compile(
    r"(?:[ ,:·@(-]+|(?<=[a-z])(?=[£$€¥₹]))(?i:at |(?P<for>for |= ?))?"
    r"(?P<price>(?:[A-Z]{0,2}[^\w\s()]|[A-Z]{3} ?)?\d[\d.,]*(?: ?(?:[^\w\s()]|[A-Za-zł]{1,6}))??)"
    r"\)?(?i: ?(?P<each>each|ea|apiece)| (?P<total>total|in all|altogether|for both))?\)?$"
)
_PRICE_FIRST, _PENCE = re.compile(rf"^({_AMOUNT}) (for )?(.+)"), re.compile(r"(?<= )(\d\d)p\b")
_FOR_ONE = re.compile(rf"{_AMOUNT},? ?[x×]|(?:@ ?| [x×] ){_AMOUNT}")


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
        if _DISCOUNT.search(text := _NO_LEADING_ZERO.sub("0", text)):
            raise UserError("Leave a discount out. It is shared when whoever paid gives the total.")
        text = _PENCE.sub(r"£0.\1", _FILLERS.sub("", visible(text)).strip(" ,"))
        if _NO_DISH.match(text):
            raise UserError("Name each dish, or leave the form empty.")
        parts = [part.strip(" ,-•*") for part in _BETWEEN_DISHES.split(_AFTER_A_PRICE.sub(r"\1, ", text))]
        if parts[1:] and _BETWEEN_DISHES.search(self._taken_apart(text)[0]) and self._is_on_menu(text):
            parts = [text]
        dishes = [dish for part in parts if part for dish in self._joined(part)]
        return [line for dish in dishes for line in self._lines(dish, ends_list=dish in dishes[1:][-1:])]

    def _joined(self, text: str) -> list[str]:
        """Split "korma and rice" in two, if the menu lists each of them and no such whole."""
        for joiner in () if self._is_on_menu(text) else _JOINER.finditer(text):
            if self._is_on_menu(first := text[: joiner.start()]):
                rest = self._joined(text[joiner.end() :])
                return [first, *rest] if self._is_on_menu(rest[0]) else [text]
        return [text]

    def _is_on_menu(self, text: str) -> bool:
        name = self._taken_apart(text)[0]
        return bool(self._listed_in_part(name) or self._listed_in_part(_COUNT.sub("", name, 1)))

    def _taken_apart(self, text: str) -> tuple[str, str, re.Match[str] | None, str]:
        """Return the name, a count such as "x2", the price and the remark. What the menu lists stays whole."""
        text, count, priced, remark = _PRICE_FIRST.sub(r"\3 \2\1", text), "", None, ""
        while not (self._listed(text) or self._listed(_COUNT.sub("", text, 1))):
            if not count and (found := _TIMES.search(text)):
                count = found[found.lastindex or 0]
            elif not priced and (found := _PRICE.search(text)) and self._price(found["price"]):
                priced = found
            elif not remark and (found := _IN_BRACKETS.search(text) or _REMARK.search(text)) and found.start():
                remark = found[found.lastindex or 0].strip() or " "
            else:
                break
            text = f"{text[: found.start()]}{text[found.end() :]}".strip(" ,")
        return text, count, priced, clip(remark.strip(), LONGEST_REMARK)

    def _counted(self, name: str) -> tuple[str, str]:
        """Return the name and any count, in a text where no "x" tells them apart."""
        if self._listed(name) or not (found := _COUNT.search(name)):
            return name, ""
        rest, count = _COUNT.sub("", name, 1), _in_digits(found[0].strip())
        if count.isalpha() or count == "1":
            return rest, ""
        is_named, words = _NUMBER_IN_NAME.match(_in_digits(name)), {*name_words(name)}
        if listed := self._listed(rest):  # A portion of "Spring rolls" may well be four.
            is_in_doubt = bool(is_named or found[2] or (int(count) > 2 and listed.name.endswith("s")))
        elif is_named:
            return name, ""
        else:  # "6 wings" may be one "Chicken wings (6)".
            is_in_doubt = bool(_NUMBER_IN_DOUBT.match(_in_digits(name))) or any(map(words.issubset, self._menu))
        if is_in_doubt:
            raise UserError(
                f"Is “{name}” one dish, or {count}? Write “1 x {name}” or “{count} x {rest}”, and a price as 9.00."
            )
        return rest, count

    def _lines(self, text: str, ends_list: bool) -> list[OrderLine]:
        """Read one dish. A total that does not divide evenly gives two lines, whose prices differ by a cent."""
        name, count, priced, remark = self._taken_apart(text)
        if not count:
            name, count = self._counted(name)
        if not count and priced and priced["each"]:
            raise UserError(f"How many is “{text}”? Begin it with a number, such as “2 x”.")
        if not (quantity := int(count or 1)):
            raise UserError("To take a dish off, delete its line.")
        if not name or (name.isdecimal() and priced and priced["for"]):
            raise UserError(f"“{text}” has a number, but no dish.")
        listed = self._listed_in_part(name)
        line = replace(listed or OrderLine(clip(name, LONGEST_DISH)), quantity=quantity, remark=remark)
        extra = _BEFORE_AN_EXTRA.sub("", remark)
        if _LEFT_OVER.search(remark if listed else name + remark) or self._is_on_menu(extra):
            raise UserError(f"Is “{text}” one dish? Give each dish or extra its own line, with any price last.")
        if not (priced and (price := self._price(priced["price"]))):
            return [line]
        # How many the price would buy, going by the menu.
        buys = price.amount / (line.price.amount or 1) if line.price else 0
        if (ends_list and (priced["total"] or buys > quantity + 1)) or (remark and 0 < buys < 0.5):
            raise UserError(f"Is the price in “{text}” for all of it? Give each dish its own line and price.")
        is_total = (priced["for"] or priced["total"]) and not re.search(r" \d$", name)  # "6 tacos 3 for £10"
        if quantity == 1 or priced["each"] or _FOR_ONE.search(text) or (not is_total and 0.75 < buys < 1.25):
            return [replace(line, price=price)]
        if not (is_total or 0.75 < buys / quantity < 1.25):
            typed = priced["price"]
            raise UserError(f"In “{text}”, is {typed} for one or for all? Write “{typed} each” or “for {typed}”.")
        each, odd = divmod(price.amount, quantity)
        return [
            replace(line, quantity=some, price=Money(amount, price.currency))
            for some, amount in ((quantity - odd, each), (odd, each + 1))
            if some
        ]

    def _listed(self, text: str) -> OrderLine | None:
        return self._menu.get(name_words(text))

    def _listed_in_part(self, text: str) -> OrderLine | None:
        """Return the item of this name, or the only one that it is short for."""
        words = {*name_words(text)}
        found = [line for own, line in self._menu.items() if words.issubset(own)]
        return found[0] if len(found) == 1 and _is_short_for(text, found[0].name) else self._listed(text)

    def _price(self, text: str) -> Money | None:
        """A number with no sign and no decimals is part of the name, as in "chicken 65"."""
        with suppress(UserError):
            return None if text.isdecimal() else parse_money(text, self._country)
        return None


def _is_short_for(text: str, name: str) -> bool:
    """Whether some of a name's words are the same dish. Chicken tikka is no tikka masala."""
    name, words, key = _WITH_A_SAUCE.sub(r"\1", name), name_words(text), key_of(text)
    left_out = set(name_words(" ".join(_DEFINING_WORDS.findall(name)))).difference(words)
    if dish := shipped_vocabulary().get(key):
        if key_of(name) in dish.keys:  # "Tom yum" and "tom yum soup"
            return True
        if dish.cuisine == "Italian":  # Its pasta goes without saying.
            left_out = {word for word in left_out if lexicon().get(word) is not lexicon()["pasta"]}
    # A korma needs a filling, so the only one is meant. Fried rice is a dish without the pork.
    is_open = lexicon().get(key, UNKNOWN).role is Role.OPEN_DISH
    adds_meat = judge_name(name).contains & ~judge_name(text).contains & FLESH
    return not left_out and (is_open or (len(words) > 1 and not adds_meat))


def _in_digits(text: str) -> str:
    return " ".join(_NUMBERS.get(word.lower(), word) for word in re.split("[ -]", text))


@lru_cache(4096)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(sorted(key_of(_EMOJI.sub("", _in_digits(name))).removeprefix("the ").split() or [name]))
