"""Putting the pieces of text on a printed page into reading order, column by column."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import msgspec

from storage.sources.menu_documents.lines import Line, title_likeness
from storage.sources.menu_documents.prices import find_prices, is_only_prices

_FEWEST_TABLE_ROWS = 4


class Box(msgspec.Struct, eq=False):
    """Text with no wide space in it. `y` is its middle, and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    height: float
    style: str = ""
    emphasis: float = 0


def printed_lines(boxes: Sequence[Box], *, slack: float = 0.6) -> list[Line]:
    """The boxes as lines in reading order. A price may stand `slack` line heights above or below its name."""
    ordered = list(_in_order(_join_prices(boxes, slack)))
    steps = [box.y - above.y for above, box in pairwise(ordered[:1] + ordered)]
    downward = sorted(step for step in steps if step > 0) or [0]
    leading = downward[len(downward) // 4]
    return [
        Line(box.text, box.style, box.emphasis, gap=not 0 <= step < 1.3 * leading)
        for box, step in zip(ordered, steps, strict=True)
    ]


def _join_prices(boxes: Sequence[Box], slack: float) -> list[Box]:
    """Give each price to the text on its left, so that the space between them is not taken for a gutter."""
    prices = [box for box in boxes if is_only_prices(box.text)]
    texts, alone = [box for box in boxes if box not in prices], []
    for price in sorted(prices, key=lambda box: box.left):
        beside = [
            box
            for box in texts
            if box.right < price.left + price.height and abs(box.y - price.y) < slack * max(box.height, price.height)
        ]
        if not beside:
            alone.append(price)
            continue
        nearest = max(beside, key=lambda box: box.right)
        column = [box for box in beside if box.right > nearest.left]
        owner = min(column, key=lambda box: abs(box.y - price.y) / price.height - 0.4 * title_likeness(box.text))
        owner.text, owner.right = f"{owner.text}\t{price.text}", max(owner.right, price.right)
    return texts + alone


def _in_order(boxes: list[Box]) -> Iterator[Box]:
    """Order the boxes by XY-cut: at the leftmost gutter, or else at the widest gap between rows."""
    pending = [boxes] if boxes else []
    while pending:
        group = pending.pop()
        # The margins keep a slightly long line from closing a gutter.
        gutters = _cuts(group, lambda box: (box.left + box.height / 3, box.right - box.height / 3))
        at = gutters[0][1] if gutters else 0
        # Names with no prices, beside text with prices, are the first column of a table.
        left, right = (sum(bool(find_prices(box.text)) for box in side) for side in (group[:at], group[at:]))
        if at and (left or right < _FEWEST_TABLE_ROWS):
            pending += [group[at:], group[:at]]
        elif gaps := _cuts(group, lambda box: (box.y - box.height / 4, box.y + box.height / 4)):
            _, at = max(gaps)
            pending += [group[at:], group[:at]]
        else:
            yield from sorted(group, key=lambda box: box.left)


def _cuts(boxes: list[Box], extent: Callable[[Box], tuple[float, float]]) -> list[tuple[float, int]]:
    """Sort the boxes along one axis, and return the width and position of each space that none of them crosses."""
    boxes.sort(key=extent)
    cuts, reach = [], extent(boxes[0])[1]
    for at, box in enumerate(boxes[1:], 1):
        start, end = extent(box)
        if start > reach:
            cuts.append((start - reach, at))
        reach = max(reach, end)
    return cuts
