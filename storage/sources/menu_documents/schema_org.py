"""The JSON in a page, and the items that it declares: in schema.org's terms, or in a script's own."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from price_parser import Price
from selectolax.lexbor import LexborHTMLParser

from core.menus.items import MenuItem
from storage.sources.menu_documents.dishes import are_food
from storage.sources.menu_documents.lines import Line
from storage.sources.menu_documents.marks import Legend, marks_in

_JSON_START = re.compile(r"\s*(?:[\w .\[\]'\"$]{1,60}=\s*)?(?=[{\[])")
"""All of a script, or what it assigns to a name."""


def page_data(page: LexborHTMLParser) -> list[Any]:
    """The JSON in a page's scripts: its JSON-LD, and the state from which a script would draw it."""
    found = []
    for script in page.css("script:not([src])"):
        text = script.text()
        if start := _JSON_START.match(text):
            with suppress(ValueError, RecursionError):  # The visible page is still there to be read.
                found.append(json.JSONDecoder(strict=False).raw_decode(text, start.end())[0])
    return found


def nodes_in(data: Any) -> Iterator[dict[str, Any]]:
    """Every object within some JSON, each before those that it holds."""
    pending = [data]
    while pending:
        if isinstance(node := pending.pop(), dict):
            yield node
            pending += reversed(node.values())
        elif isinstance(node, list):
            pending += reversed(node)


def declared_items(data: Any, lines: Sequence[Line]) -> list[MenuItem]:
    """The items in a page's JSON. Its `lines` may hold the legend of the marks in their names."""
    nodes = list(filter(_is_item, nodes_in(data)))
    if not nodes:
        return []
    items = list(dict.fromkeys(_items(data, "", "", Legend([line.text for line in lines]))))
    # A script's objects may as well be a shop's goods.
    return items if any("@type" in node for node in nodes) or are_food(items, 0.5) else []


def _is_item(node: dict[str, Any]) -> bool:
    """Whether schema.org calls it a dish, or it is a script's own object with a name and a price."""
    if "@type" in node:
        return "MenuItem" in str(node["@type"])
    return bool(_field(node, "name", "title")) and any("price" in key.lower() for key in node)


def _field(node: dict[str, Any], *endings: str) -> Any:
    """The value whose key is one of these, or else ends in one, as "itemName" does."""
    keys = [key for key in node if key.lower().endswith(endings)]
    return node[min(keys, key=len)] if keys else None


def _items(node: Any, part: str, section: str, legend: Legend) -> Iterator[MenuItem]:
    if isinstance(node, list):
        for each in node:
            yield from _items(each, part, section, legend)
    elif isinstance(node, dict):
        name = text_of(_field(node, "name", "title"))
        if not _is_item(node):
            if "Menu" in listed(node.get("@type")):
                part = name
            elif name and "MenuSection" in str(node.get("@type", "MenuSection")):
                part, section = f"{part} {section}", name
            yield from _items(list(node.values()), part, section, legend)
            return
        name, tags = legend.take_tags(name)
        description, more = legend.take_tags(text_of(_field(node, "description", "desc", "ingredients")))
        diets = re.sub(r"Diet\b", "", str(node.get("suitableForDiet")))
        allergens = [f"contains {text_of(one)}" for one in listed(_field(node, "allergens")) if text_of(one)]
        if name.strip():
            item = MenuItem(name, section, description, *_price(node), part=part)
            yield legend.item(item, [*tags, *more, *allergens, *marks_in(diets)])


def _price(item: dict[str, Any]) -> tuple[float | None, str]:
    offer = next(nodes_in(item.get("offers")), item)
    written, cents = _field(offer, "price"), _field(offer, "cents")
    price = Price.fromstring(text_of(cents or written))
    currency = text_of(_field(offer, "currency"))[:3] or price.currency or ""
    if cents and price.amount_float:
        return price.amount_float / 100, currency
    # In a script's own data, 1250 may be yen or cents.
    is_unsure = "@type" not in item and not price.currency and (price.amount_float or 0) >= 200
    return None if is_unsure else price.amount_float, currency


def listed(value: Any) -> list[Any]:
    """JSON-LD writes a list of one as the value alone."""
    return value if isinstance(value, list) else [value]


def text_of(value: Any) -> str:
    """The plain text of a value, of the first in a list, or of an object that stands for one."""
    value = next(iter(listed(value)), None)
    if isinstance(value, dict):
        value = next(filter(None, map(value.get, ("@value", "url", "amount", "value", "name", "en"))), None)
    return " ".join(re.sub("<[^<>]*>", " ", html.unescape(str(value or ""))).split())[:2000]
