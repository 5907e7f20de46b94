"""Which place is meant? `Finder.resolve` is the one answer, for typed names, links and imported rows alike."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from core.geo import Point, distance_km
from core.places.addresses import is_at, may_be_at
from core.places.cuisines import find_cuisine
from core.places.name_index import DOT, NameIndex, description
from core.places.name_matching import Fit, fit
from core.places.names import (
    ALIKE,
    MAX_NAME_WORDS,
    PART_OF,
    SAME,
    likeness,
    significant_words,
)
from core.places.place import Place, rows_by_id
from core.text import UNSPACED, visible, words_of

SAME_DOOR_KM = 0.05
_MAX_TEXT = 200
_NUMBERED = re.compile(r"(.*) \(([1-9]\d{0,2})\)(?: near .*)?")
_LONGEST_LABEL = 100
_CANDIDATES = 60
_ANOTHER_BRANCH_KM = 1.0
_ALIKE_NEXT_DOOR = 70


class Resolution(NamedTuple):
    """What some text means: found, ambiguous with the `rows` to choose from, or missing with none."""

    is_found: bool
    rows: list[int]

    @property
    def row(self) -> int | None:
        """The place, if it was found."""
        return self.rows[0] if self.is_found else None


class Finder:
    """One server's view of the places: its area's shared index, under that of the places which it changed or added."""

    def __init__(
        self, places: Sequence[Place], rows: Mapping[str, int], shared: NameIndex, own: NameIndex | None = None
    ) -> None:
        self._places, self._rows, self._shared, self._own = places, rows, shared, own or NameIndex({})

    @classmethod
    def of(cls, places: Sequence[Place]) -> "Finder":
        """A finder for places that no server has changed."""
        return cls(places, rows_by_id(places), NameIndex(dict(enumerate(places))))

    def resolve(
        self,
        text: str,
        accept: Fit = Fit.PART,
        *,
        position: Point | None = None,
        address: str = "",
        any_branch: bool = False,
    ) -> Resolution:
        """The place that a name, an ID or a label means. A closed place counts only if no open one fits.

        `accept` is the loosest fit to take: the default never guesses at a typo, so its result may be written to.
        A `position` or an `address`, as links and imported rows have, chooses among branches and rules out namesakes.
        With `any_branch`, the branches of one restaurant count as found, and `rows` holds them all.
        """
        text = text[:_MAX_TEXT]
        rows = self.chosen(text)
        if position and not rows:
            rows = self._named_near(text, accept, position)
        if not rows:
            rows = [
                row
                for row in self._best_fits(text, accept)
                if not (position and self._places[row].position) and may_be_at(self._places[row].address, address)
            ]
        rows = [row for row in rows if not self._places[row].closed] or rows
        if rows and any_branch and (branches := self._one_restaurant(text, rows)):
            return Resolution(True, branches)
        return Resolution(len(rows) == 1, rows)

    def _best_fits(self, text: str, accept: Fit) -> list[int]:
        """The places that the text fits best, if that is well enough."""
        if (named := self.named(text)) or accept is Fit.EXACT:
            return named
        if accept is Fit.WHOLE:  # An import asks this of every row, and a search takes a hundred times as long.
            return self._look_up(NameIndex.named_without_fillers, text)
        typed, uses = words_of(text)[:MAX_NAME_WORDS], cache(self._uses)
        fit_of = cache(lambda row: fit(typed, self._places[row], uses))
        candidates = self.search(text, _CANDIDATES)
        best = min([*filter(None, map(fit_of, candidates)), accept])
        names = dict.fromkeys(self._places[row].name for row in candidates if fit_of(row) is best)
        # A chain can have more branches than there are candidates.
        rows = (row for name in names for row in self.named(name))
        return [row for row in dict.fromkeys(rows) if fit_of(row) is best]

    def _named_near(self, text: str, accept: Fit, position: Point) -> list[int]:
        """The places by the position that have much this name, unless one of them is clearly the nearest."""
        near = self.near(position)
        rows = [row for row in self._best_fits(text, accept) if row in near]
        rows = rows or [
            row
            for row, km in near.items()
            if likeness(text, self._places[row]) >= (PART_OF if km <= SAME_DOOR_KM else SAME)
        ]
        nearest = min(map(near.__getitem__, rows), default=0)
        return [row for row in rows if near[row] <= 2 * nearest + 0.02]

    def _one_restaurant(self, text: str, rows: list[int]) -> list[int]:
        """Those of the rows that are branches of the restaurant meant; none if that is unclear."""
        [(chain, branches)] = Counter(_chain(self._places[row]) for row in rows).most_common(1)
        if branches == len(rows) or self.named(text):
            return rows
        if branches > len(rows) / 2 and not find_cuisine(text):
            return [row for row in rows if _chain(self._places[row]) == chain]
        return []

    def search(self, text: str, limit: int = 25, loosely: bool = False) -> list[int]:
        """The places whose names resemble the text, best first. With `loosely`, one word in common is enough."""
        loosely = loosely or UNSPACED.search(text) is not None  # There, a word's ends cannot be told.
        scores = self._own.scores(text[:_MAX_TEXT], loosely) | self._shared.scores(text[:_MAX_TEXT], loosely)

        def order(row: int) -> tuple[float, ...]:
            place = self._places[row]
            return -scores[row], place.closed, len(place.name), -place.review_count, row

        return sorted(scores, key=order)[:limit]

    def suggest(self, text: str) -> list[int]:
        """The places to offer for the text: a label's own place, or search results, or else the nearest names."""
        return self.chosen(text) or self.search(text) or self.search(text, loosely=True)

    def duplicates_of(self, new: Place) -> list[Place]:
        """The known places that one which somebody wants to add may be, likeliest first."""
        near = self.near(new.position) if new.position else {}
        scores = {}
        for row in [*near, *self.search(new.name), *self.search(new.name, loosely=True)]:
            known, score = self._places[row], likeness(new.name, self._places[row])
            if new.position and known.position:
                may_be_there = float(distance_km(new.position, *known.position)) <= _ANOTHER_BRANCH_KM
            else:
                may_be_there = may_be_at(known.address, new.address)
            if may_be_there and score >= (_ALIKE_NEXT_DOOR if row in near else ALIKE):
                scores[row] = score
        return [self._places[row] for row in sorted(scores, key=lambda row: -scores[row])]

    def label(self, row: int) -> str:
        """What a list of choices calls a place: 100 characters at most, and no other place's label."""
        label = description(self._places[row])
        alike = self._look_up(NameIndex.described_as, label)
        if len(alike) < 2:
            return label
        label += f" ({alike.index(row) + 1})"
        longer = visible(f"{label} {self.whereabouts(row)}")
        return longer if len(longer) <= _LONGEST_LABEL else label

    def chosen(self, text: str) -> list[int]:
        """The place whose ID or label this is. Discord sends the label when a filled-in command is edited."""
        if (row := self._rows.get(text.strip())) is not None:
            return [row]
        if DOT not in (text := visible(text[:_MAX_TEXT])):
            return []
        alike = self._look_up(NameIndex.described_as, text)
        if not alike and (numbered := _NUMBERED.fullmatch(text)):
            return self._look_up(NameIndex.described_as, numbered[1])[int(numbered[2]) - 1 :][:1]
        return alike

    def whereabouts(self, row: int) -> str:
        """Where a place with no address is, such as "near 4 Mill Lane", by its nearest neighbour that has one."""
        place = self._places[row]
        near = self.near(place.position) if place.position and not place.address else {}
        addresses = (self._places[other].address for other in near)
        return next((f"near {address.partition(',')[0]}" for address in addresses if address), "")

    def named(self, name: str) -> list[int]:
        """The places with this very name, apart from case, accents, spaces and punctuation."""
        return self._look_up(NameIndex.named, name)

    def with_prefix(self, prefix: str) -> list[int]:
        """The places that have a word with this prefix in a name."""
        return self._look_up(NameIndex.with_prefix, prefix)

    def at(self, text: str) -> list[int]:
        """The places at an address, on a street or in a postcode."""
        rows = self._look_up(NameIndex.perhaps_at, text)
        return [row for row in rows if is_at(text[:_MAX_TEXT], self._places[row].address)]

    def near(self, position: Point) -> dict[int, float]:
        """The places that another map might put at this position, nearest first, with their distances in km."""
        shared = {row: km for row, km in self._shared.near(position).items() if row not in self._own.places}
        return dict(sorted((shared | self._own.near(position)).items(), key=itemgetter(1)))

    def warm(self) -> None:
        """Build the parts of the indexes that are put off until their first use."""
        self.suggest(f"a{DOT}b")

    def _uses(self, word: str) -> int:
        """How many different restaurants have this word in a name."""
        return len({_chain(self._places[row]) for row in self._look_up(NameIndex.using, word)[:_CANDIDATES]})

    def _look_up(self, method: Callable[[NameIndex, str], list[int]], text: str) -> list[int]:
        """Ask both indexes. The server's own speaks for every place that it holds."""
        shared = [row for row in method(self._shared, text[:_MAX_TEXT]) if row not in self._own.places]
        return sorted(shared + method(self._own, text[:_MAX_TEXT]))


def _chain(place: Place) -> str:
    """A key that a chain's branches share, even if some add "Cafe" to the name."""
    words = words_of(place.brand or place.name)
    return "".join(significant_words(words) or words)
