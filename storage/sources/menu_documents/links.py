"""A page's links and images, and which of them are likely to lead to the menu."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, NamedTuple
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from core.text import fold
from storage.sources.menu_documents.result import Link, LinkKind
from storage.sources.menu_documents.schema_org import listed, nodes_in, text_of
from storage.sources.menu_documents.words import ELSEWHERE, HEADINGS, MEALS, MENU, OCCASIONAL, SITE, course_of

_DOCUMENTS = (".pdf", ".jpg", ".jpeg", ".png", ".webp")
_UNREADABLE = (".doc", ".docx", ".zip", ".mp4", ".svg", ".css", ".js", ".ics", ".gif")
_MENU_ENDINGS = ("menu", "karte", "kaart", "meny", "lista")
_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-bg", "data-background", "data-image", "src", "poster")
_BACKGROUND = re.compile(r"url\(\s*['\"]?([^'\")]+)")
_SMALLEST_IMAGE = 200
_DECLARED, _LIKELY, _POSSIBLE, _ANY = 6, 1.5, 1.3, 0.1


class Anchor(NamedTuple):
    """A link or a frame, as the page writes it."""

    address: str
    label: str
    tag: str
    words: str
    address_words: str
    host: str
    """These three are folded: its label, its path and query, and its host."""


def anchors_of(page: LexborHTMLParser) -> list[Anchor]:
    """The links and frames of a page, or the entries of a sitemap."""
    anchors = []
    for node in page.css("a[href], iframe, frame, embed, object, loc"):
        written = next(filter(None, map(node.attributes.get, ("href", "data-src", "src", "data"))), "")
        address, label = (node.text(), "") if node.tag == "loc" else (written, _label(node)[:200])
        with suppress(ValueError):  # It is no address at all.
            parts = urlsplit(address := address.strip())
            folded = map(fold, (label, unquote(f"{parts.path} {parts.query}"), parts.hostname or ""))
            anchors.append(Anchor(address, label, node.tag or "", *folded))
    return list(dict.fromkeys(anchors))


def _label(link: LexborNode) -> str:
    described = (
        node.attributes.get(name) for node in [link, *link.css("img")] for name in ("title", "aria-label", "alt")
    )
    return link.text(separator=" ").strip() or " ".join(filter(None, described))


def images_of(page: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """The address of each image or background that is not known to be small, and its folded text and classes."""
    for node in page.css('img, video, [style*="url("], [data-bg], [data-background]'):
        stated = node.attributes
        addresses = [*map(stated.get, _SOURCES), *_BACKGROUND.findall(stated.get("style") or "")]
        address = next((one.strip() for one in addresses if one and not one.startswith("data:")), "")
        width = stated.get("width") or ""
        if address and not (width.isdecimal() and len(width) < 4 and int(width) < _SMALLEST_IMAGE):
            yield address, fold(f"{stated.get('alt') or ''} {stated.get('class') or ''}")


def menu_links(
    page: LexborHTMLParser, anchors: Sequence[Anchor], data: Any, url: str, wants_pictures: bool
) -> list[Link]:
    """The http and https links of the page at `url`, the likeliest first. One that says "Menu" scores 3 or more."""
    titles = " ".join(node.text() for node in page.css("title, h1, h2")[:2])
    is_menu = bool(_word_score(fold(urlsplit(url).path))) or MENU.within(fold(titles))
    links = [_link(anchor, is_menu) for anchor in anchors]
    for node in page.css('meta[http-equiv="refresh" i]'):
        targets = re.split(r"(?i)[;,]\s*(?:url\s*=)?", node.attributes.get("content") or "", maxsplit=1)[1:]
        links += [Link(address.strip("'\" "), _DECLARED, LinkKind.MOVED) for address in targets]
    for thing in nodes_in(data):
        menus = map(text_of, listed(thing.get("hasMenu") or thing.get("menu")) if "@type" in thing else [])
        links += [Link(menu, _DECLARED) for menu in menus if "/" in menu]
    if wants_pictures and find_spec("rapidocr"):
        for address, words in images_of(page):
            words = f"{words} {fold(address.rpartition('/')[2])}"
            if "logo" not in words and "icon" not in words:
                links.append(Link(address, _LIKELY * (is_menu + (_word_score(words) == 1)), LinkKind.PICTURE))

    base, best = base_of(page, url), dict[str, Link]()
    site = (urlsplit(url).hostname or "").removeprefix("www.")
    for address, score, kind, label in links:
        with suppress(ValueError):
            target = urldefrag(urljoin(base, address)).url
            parts = urlsplit(target)
            path = parts.path.lower()
            if parts.scheme not in ("http", "https") or not parts.hostname or path.endswith(_UNREADABLE):
                continue
            if kind is LinkKind.PAGE and path.endswith(_DOCUMENTS):
                kind = LinkKind.DOCUMENT
                score += 0.5 if score > _ANY or path.endswith(".pdf") else 0
            if kind in (LinkKind.PAGE, LinkKind.DOCUMENT) and parts.hostname.removeprefix("www.") != site:
                score = 0.7 * score if score > _ANY else 0
            if target != urldefrag(url).url and score > (best[target].score if target in best else 0):
                best[target] = Link(target, score, kind, label)
    return sorted(best.values(), key=lambda link: -link.score)


def base_of(page: LexborHTMLParser, url: str) -> str:
    with suppress(ValueError):
        if base := page.css_first("base[href]"):
            return urljoin(url, base.attributes["href"])
    return url


def _link(anchor: Anchor, on_menu: bool) -> Link:
    """Judge a link by its text and its address. On the menu's own page, it may lead to another part of the menu."""
    label, address = anchor.words, anchor.address_words
    if SITE["languages"].all & {label, address}:
        return Link(anchor.address, _POSSIBLE, LinkKind.LANGUAGE)
    score = 3 * _word_score(label) / (1 + len(label.split()) // 6) + 2 * _word_score(address)
    if SITE["contact"].within(f"{label} {address.removesuffix(' html').rpartition(' ')[2]}") and score < 2:
        return Link(anchor.address, _POSSIBLE, LinkKind.CONTACT)
    if anchor.tag.endswith("frame") and not re.search("map|youtu|vimeo|tagmanager|captcha", anchor.address):
        return Link(
            anchor.address, score + (3 if on_menu else _POSSIBLE) - 3 * ELSEWHERE.within(anchor.host), LinkKind.FRAME
        )
    if on_menu and (label.isdigit() or SITE["next_page"].start(label) or (len(label) < 30 and course_of(label))):
        score = max(score, _LIKELY)
    if anchor.tag == "loc" and address.endswith(" xml"):  # An index of sitemaps.
        score = _POSSIBLE if "page" in address else 0.6
    if OCCASIONAL.within(f"{label} {address}"):
        score /= 3
    if ELSEWHERE.within(f"{label} {address} {anchor.host}"):
        score -= 3
    return Link(anchor.address, score or _ANY, label=label)


def _word_score(folded: str) -> float:
    """1 if the text names a menu, 0.5 if it names a meal or a course, and otherwise 0."""
    if MENU.within(folded) or any(word.endswith(_MENU_ENDINGS) for word in folded.split()):
        return 1
    return 0.5 if MEALS.within(folded) or HEADINGS.within(folded) else 0
