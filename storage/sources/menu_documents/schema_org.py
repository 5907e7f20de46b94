"""The items that a page declares in schema.org's terms, as JSON-LD or as microdata."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from price_parser import Price
from selectolax.lexbor import LexborHTMLParser, LexborNode

from core.menus.items import MenuItem
from storage.sources.menu_documents.dishes import make_item
from storage.sources.menu_documents.lines import Line
from storage.sources.menu_documents.marks import Legend, marks_in, marks_of_section


def declared_items(page: LexborHTMLParser, lines: Sequence[Line]) -> list[MenuItem]:
    """The page's `lines` may hold the legend of the marks in the items' names."""
    declared = []
    for script in page.css('script[type="application/ld+json"]'):
        with suppress(ValueError, RecursionError):  # The visible page is still there to be read.
            declared += [json.loads(script.text(), strict=False)] if "MenuItem" in script.text() else []
    if not declared and page.body and page.css_first('[itemtype*="MenuItem"]'):
        with suppress(RecursionError):
            declared.append(_microdata(page.body, {}))
    return list(dict.fromkeys(_items(declared, "", Legend(line.text for line in lines)))) if declared else []


def _microdata(element: LexborNode, scope: dict[str, Any]) -> dict[str, Any]:
    """Add the properties under an element to `scope`, in JSON-LD's shape."""
    for child in element.iter():
        attributes = child.attributes
        name = attributes.get("itemprop") or ""
        if "itemscope" in attributes:
            scope.setdefault(name, []).append(_microdata(child, {"@type": attributes.get("itemtype")}))
            continue
        if name:
            stated = attributes.get("content") or (attributes.get("href") if name == "suitableForDiet" else None)
            scope.setdefault(name, []).append(stated or child.text(separator=" "))
        _microdata(child, scope)
    return scope


def _items(node: Any, section: str, legend: Legend) -> Iterator[MenuItem]:
    if isinstance(node, list):
        for each in node:
            yield from _items(each, section, legend)
    elif isinstance(node, dict):
        kinds = re.findall(r"\w+", str(node.get("@type")))
        if "MenuItem" not in kinds:
            section = _text(node.get("name")) if "MenuSection" in kinds else section
            yield from _items(list(node.values()), section, legend)
            return
        name, marks = legend.take_marks(_text(node.get("name")))
        description, more = legend.take_marks(_text(node.get("description")))
        diets = re.sub(r"Diet\b", "", str(node.get("suitableForDiet")))
        offer = _first(node.get("offers"))
        offer = offer if isinstance(offer, dict) else node
        price = Price.fromstring(_text(offer.get("price") or offer.get("lowPrice")))
        currency = _text(offer.get("priceCurrency"))[:3] or price.currency or ""
        if name.strip():
            marks |= more | marks_in(diets) | marks_of_section(section)
            yield make_item(name, section, description, price.amount_float, currency, marks)


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value


def _text(value: Any) -> str:
    value = _first(value)
    value = value.get("@value") if isinstance(value, dict) else value
    return " ".join(re.sub("<[^<>]*>", " ", html.unescape(str(value or ""))).split())[:1000]
