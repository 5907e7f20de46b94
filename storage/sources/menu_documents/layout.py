"""Putting the pieces of text on a printed page into reading order, column by column."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from statistics import mean

import msgspec

from storage.sources.menu_documents.lines import Line, title_likeness
from storage.sources.menu_documents.prices import find_prices, is_only_prices


class Box(msgspec.Struct):
    """Text with no wide space in it. `y` is its middle, and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    height: float
    style: str = ""
    emphasis: float = 0
    priced: bool = False

    def take(self, other: "Box") -> None:
        """Add what stands further along the same row."""
        self.text, self.right = f"{self.text}\t{other.text}", max(self.right, other.right)
        self.priced |= other.priced


def printed_lines(boxes: Sequence[Box], *, slack: float = 0.6) -> list[Line]:
    """The boxes as lines in reading order. A price may stand `slack` line heights above or below its name."""
    for box in boxes:
        box.priced = bool(find_prices(box.text))
    ordered = _join_wrapped_names(list(_in_order(_join_prices(boxes, slack))))
    steps = [box.y - above.y for above, box in zip([*ordered[:1], *ordered], ordered, strict=False)]
    downward = sorted(step for step in steps if step > 0) or [0]
    leading = downward[len(downward) // 4]
    return [
        Line(box.text, box.style, box.emphasis, gap=not 0 <= step < 1.3 * leading)
        for box, step in zip(ordered, steps, strict=True)
    ]


def _join_prices(boxes: Sequence[Box], slack: float) -> list[Box]:
    """Give each price to the text on its left, so that the space between them is not taken for a gutter."""
    prices: list[Box] = []
    texts: list[Box] = []
    for box in boxes:
        (prices if is_only_prices(box.text) else texts).append(box)
    alone = []
    for price in sorted(prices, key=lambda box: box.left):
        near = [box for box in texts if abs(box.y - price.y) < 2.5 * max(box.height, price.height)]
        beside = [
            box
            for box in near
            if box.right < price.left + price.height and abs(box.y - price.y) < slack * max(box.height, price.height)
        ]
        if not beside or any(_is_set_under(price, box) for box in near):
            alone.append(price)
            continue
        nearest = max(beside, key=lambda box: box.right)
        column = [box for box in beside if box.right > nearest.left]
        min(column, key=lambda box: _mismatch(box, price)).take(price)
    return texts + alone


def _is_set_under(price: Box, box: Box) -> bool:
    centred = abs(box.left + box.right - price.left - price.right) < price.height
    aligned = centred or abs(box.left - price.left) < price.height / 4
    return aligned and box.y < price.y and not box.priced and box.right - box.left > 2 * (price.right - price.left)


def _mismatch(box: Box, price: Box) -> float:
    """How badly a price fits the text beside it. The lowest gets the price."""
    return abs(box.y - price.y) / price.height - 0.4 * title_likeness(box.text) + 0.5 * box.priced


def _in_order(boxes: list[Box]) -> Iterator[Box]:
    """Order the boxes by XY-cut: at the leftmost gutter, around titles that cross one, or at the widest gap."""
    pending = [boxes] if boxes else []
    while pending:
        group = pending.pop()
        columns = _cuts(group, _span)
        if columns:
            left, right = group[: columns[0][1]], group[columns[0][1] :]
            if _is_table(left, right):
                yield from _rows(group)
            else:
                pending += [right, left]
        elif bands := _bands(group):
            pending += reversed(bands)
        elif spaces := _cuts(group, lambda box: (box.y - box.height / 4, box.y + box.height / 4)):
            _, at = max(spaces)
            pending += [group[at:], group[:at]]
        else:
            yield from sorted(group, key=lambda box: box.y)


def _span(box: Box) -> tuple[float, float]:
    """A box's horizontal extent, trimmed so that a slightly long line does not close a gutter."""
    margin = min(box.height / 3, (box.right - box.left) / 3)
    return box.left + margin, box.right - margin


def _bands(boxes: Sequence[Box]) -> list[list[Box]]:
    """Split the boxes, top first, into the few titles that cross a gutter and the stretches of columns between them."""
    starts, ends = (sorted(_span(box)[side] for box in boxes) for side in (0, 1))
    fifth = len(boxes) // 5
    crossings = [(bisect_left(starts, x) - at, x) for at, x in enumerate(ends, 1) if at > fifth]
    crossed, gutter = min(
        (each for each in crossings if bisect_left(starts, each[1]) < len(boxes) - fifth), default=(0, 0)
    )
    if not 0 < crossed <= len(boxes) / 6:
        return []
    from_top = sorted(boxes, key=lambda box: box.y)
    bands = [list(band) for _, band in groupby(from_top, lambda box: _span(box)[0] < gutter < _span(box)[1])]
    return bands if len(bands) > 1 else []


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


def _same_row(one: Box, other: Box) -> bool:
    return abs(one.y - other.y) < 0.4 * max(one.height, other.height)


def _is_table(left: Sequence[Box], right: Sequence[Box]) -> bool:
    """Whether the names on the left go with what is on their right, or prices on the left with the names."""
    if all(is_only_prices(box.text) for box in left):
        return all(any(_same_row(box, other) for other in right) for box in left)
    priced = [box for box in right if box.priced]
    if len(left) < 2 or not priced or sum(box.priced for box in left) > len(left) / 4:
        return False
    paired = sum(any(_same_row(box, other) for other in left) for box in priced)
    on_left, on_right = (mean(title_likeness(box.text) + box.emphasis for box in side) for side in (left, priced))
    return paired >= max(2, 0.7 * len(priced)) and on_left > on_right


def _rows(boxes: Sequence[Box]) -> Iterator[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.y):
        if rows and _same_row(rows[-1][0], box):
            rows[-1].append(box)
        else:
            rows.append([box])
    for row in rows:
        first, *others = sorted(row, key=lambda box: box.left)
        for other in others:
            first.take(other)
        yield first


def _join_wrapped_names(boxes: Sequence[Box]) -> list[Box]:
    """In a style kept for names, two lines set close with one price between them are one name."""
    counts, priced = Counter(box.style for box in boxes), Counter(box.style for box in boxes if box.priced)
    joined: list[Box] = []
    for box, after in zip(boxes, [*boxes[1:], None], strict=False):
        above = joined[-1] if joined else None
        if (
            above
            and above.style == box.style != ""
            and priced[box.style] > 0.7 * counts[box.style]
            and above.priced != box.priced
            and 0 < box.y - above.y < 1.35 * box.height
            and (after is None or after.style != box.style or after.y - box.y > 1.2 * (box.y - above.y))
            and above.text.split("\t")[0].isupper() == box.text.split("\t")[0].isupper()
            and title_likeness(box.text) > 0
            and ("\t" in above.text or not above.priced)
        ):
            name, tab, rest = above.text.partition("\t")
            above.text, above.priced = f"{name} {box.text}{tab}{rest}", True
        else:
            joined.append(box)
    return joined
