"""The lines of a web page."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import chain
from math import log2
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from core.text import fold
from storage.sources.menu_documents.grids import day_columns, with_ticks_in_words
from storage.sources.menu_documents.lines import Line
from storage.sources.menu_documents.marks import marks_in
from storage.sources.menu_documents.words import ALLERGENS

_UNREAD = {
    *("script", "style", "noscript", "template", "head", "title", "nav", "select", "textarea", "iframe"),
    *("del", "s", "strike", "video", "audio", "-comment"),
}
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "data", "em", "font", "i", "ins", "label", "mark", "small"),
    *("span", "strong", "sub", "sup", "time", "u", "wbr"),
}
_TAG_EMPHASIS = {f"h{level}": 1.9 - 0.15 * level for level in range(1, 7)}
_TAG_EMPHASIS |= {"b": 0.7, "strong": 0.7, "dt": 0.7, "th": 0.7, "summary": 1, "caption": 1}
_TAG_EMPHASIS |= {"i": -0.3, "em": -0.3, "small": -0.4, "dd": -0.3}
_CLASS_EMPHASIS = (
    (re.compile(r"desc|ingredient|subtitle|muted|excerpt|caption|italic|text-(?:xs|sm)"), -0.6),
    (re.compile(r"(?:section|category|group)[-_]*(?:title|name|head)"), 1.3),
    (re.compile(r"name|title|heading|bold|font-medium"), 0.7),
)
_FONT_SIZE = re.compile(r"font-size:\s*(\d+(?:\.\d+)?)(px|pt|r?em)")
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_PIXELS = {"px": 1, "pt": 4 / 3, "em": 16, "rem": 16}
_UNSEEN = re.compile(r"sr-only|screen-reader|visually-?hidden|w-condition-invisible")
_RUN_TOGETHER = re.compile(r"[a-zà-ÿ)][A-Z\d$€£]|[A-Z][\d$€£]|\d[A-Z]")


class _Format(NamedTuple):
    """How the text inside an element is set."""

    block: str = ""
    inline: str = ""
    weight: float = 0
    size: float = 0
    navigation: bool = False


def page_lines(page: LexborHTMLParser) -> list[Line]:
    """A tab stands wherever the format changes.

    A line's gap is the larger, the nearer to the root is the element that it shares with the line before.
    """
    _turn_grids(page)
    lines: list[Line] = []
    text, first, last, shallowest = "", None, _Format(), 0
    for piece, setting, depth in _pieces(page):
        if piece is None:
            if text:
                text = "\t".join(" ".join(part.split()) for part in text.strip().split("\t"))
                first = first or last
                style = f"{first.block} {first.inline} {first.weight:.1f} {first.size:.1f}"
                lines.append(Line(text, style, first.weight + first.size, -shallowest, first.navigation))
                text, first, shallowest = "", None, depth
            shallowest = min(shallowest, depth)
        elif words := " ".join(piece.split()):
            if (
                text
                and piece[0] not in ".,"
                and (setting[1:4] != last[1:4] or _RUN_TOGETHER.match(text[-1] + piece[0]))
            ):
                text += "\t"
            if first is None and any(map(str.isalpha, words)):
                first = setting
            text += " " * piece[0].isspace() + words + " " * piece[-1].isspace()
            last = setting
        elif piece and text:
            text += " "
    return lines


def _pieces(page: LexborHTMLParser) -> Iterator[tuple[str | None, _Format, int]]:
    """Each run of text with its format and depth, and None wherever a line ends."""
    # A stack, since pages may nest deeper than Python recurses. None stands for the end of a block.
    pending: list[tuple[LexborNode | None, _Format, int]] = [(page.body, _Format(), 0)]
    while pending:
        node, setting, depth = pending.pop()
        if node is None:
            yield None, setting, depth
            continue
        if depth and (sibling := node.next):
            pending.append((sibling, setting, depth))
        tag = node.tag or ""
        if tag == "-text":
            yield node.text_content or "", setting, depth
        elif tag not in _UNREAD:
            attributes = node.attributes
            classes, child = attributes.get("class") or "", node.first_child
            if classes and _UNSEEN.search(classes):
                continue
            if tag in ("img", "svg") or (child is None and tag in _INLINE):
                label = " ".join(attributes.get(name) or "" for name in ("alt", "title", "aria-label"))
                yield _icon(label.strip() or classes), setting, depth
            elif tag == "sup":  # A price's cents or currency, a diet mark, or the codes of allergens.
                text = node.text(strip=True)
                yield f" [{text.strip('()')}] " if any(map(str.isalnum, text)) else text, setting, depth
            else:
                if tag not in _INLINE:
                    yield None, setting, depth
                    pending.append((None, setting, depth))
                if child:
                    style = attributes.get("style") or ""
                    inside = _format_inside(setting, tag, classes, style if "font" in style else "")
                    pending.append((child, inside, depth + 1))


def _turn_grids(page: LexborHTMLParser) -> None:
    """Rewrite each table of a week's dishes a day at a time, and put the ticks of an allergen grid into words."""
    for table in page.css("table:not(:has(table))"):
        rows = [row.css("th, td") for row in table.css("tr")]
        written = [[cell.inner_html or "" for cell in row] for row in rows]
        for cell, before, after in zip(
            chain(*rows), chain(*written), chain(*with_ticks_in_words(written)), strict=True
        ):
            if after != before:
                cell.inner_html = after
        if days := day_columns(written):
            html = (f"<h3>{escape(day)}</h3><div>{'</div><div>'.join(cells)}</div>" for day, *cells in days)
            table.replace_with(LexborHTMLParser(f"<div>{''.join(html)}").css("div")[0])


@lru_cache(4096)
def _format_inside(outer: _Format, tag: str, classes: str, style: str) -> _Format:
    """The format of an element's contents, from its parent's and from its own tag, classes and inline style."""
    classes = classes.lower()
    hint = next((emphasis for pattern, emphasis in _CLASS_EMPHASIS if pattern.search(classes)), 0)
    own = _TAG_EMPHASIS.get(tag, 0.7 * bool(_BOLD.search(style)))
    # Small print inside a bold name is small print, but a heading stays one.
    weight = own + min(hint, 0) if own >= 1 else min(own, hint, 0) or max(own, hint, outer.weight, key=abs)
    font = _FONT_SIZE.search(style)
    size = max(-0.5, min(1, log2(max(1, float(font[1]) * _PIXELS[font[2]]) / 16))) if font else outer.size
    # Site builders make up a class for each element, with digits in it.
    kind = next((name for name in classes.split() if not re.search(r"\d", name)), "")
    navigation = outer.navigation or tag in ("a", "footer")
    if tag in _INLINE:
        return _Format(outer.block, kind or outer.inline, weight, size, navigation)
    return _Format(f"{tag}.{kind or outer.block.partition('.')[2]}", "", weight, size, navigation)


@lru_cache(1024)
def _icon(label: str) -> str:
    """The diets or allergen that an icon's label names, such as " (vegan) ". A label that says more is a photo's."""
    words = re.sub(r"(?i)\b(?:icon|fa|symbol|logo|diet\w*|label|tag|badge|menu|item)\b", "", re.sub("[-_]", " ", label))
    allergen = re.sub(r"\b(?:may )?(?:contains?|allergens?|enthalt)\b", "", fold(words)).strip()
    if allergen in ALLERGENS.all:
        return f" (contains {allergen}) "
    marks = marks_in(words)
    named = len(set(words.split())) <= sum(len(re.split("[- ]", mark)) for mark in marks)
    return f" ({', '.join(sorted(marks))}) " if marks and named else ""
