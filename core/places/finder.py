"""From what somebody typed, or chose from a list, to the places that they mean."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product, starmap

from core.errors import UserError
from core.geo import Point, distance_km
from core.places.addresses import clearly_differ, is_at
from core.places.chains import names_a_trade
from core.places.cuisines import cuisines_of, find_cuisine
from core.places.name_index import MAX_TEXT, SAME_PLACE_KM, NameIndex
from core.places.name_matching import Fit, fit
from core.places.names import ALIKE, significant_words, similarity, written_names
from core.places.place import Place
from core.text import clip, visible, words_of

_DOT = " · "
_NUMBERED = re.compile(r"(.*) \(([1-9]\d{0,2})\)(?: near .*)?")
_LONGEST_LABEL = 100
_CANDIDATES = 60
_SUGGESTED = 5
_MAX_WORDS = 16
_RARE_USES = 2
_ANOTHER_BRANCH_KM = 1.0
_ALIKE_NEXT_DOOR = 70


class PlaceNotFoundError(UserError):
    """The text names no place, or several different ones. `nearest` holds the rows to choose from, best first."""

    def __init__(self, problem: str, nearest: Sequence[int], names: Sequence[str]) -> None:
        choices = ", ".join(f"“{clip(name, 60)}”" for name in names)
        advice = f"The nearest names are {choices}." if names else "Check the spelling, or try part of the name."
        super().__init__(f"{problem} {advice}")
        self.problem, self.nearest = problem, list(nearest)


class Finder:
    """Searches an area's shared index together with those of the places that a server changed or added."""

    def __init__(
        self, places: Sequence[Place], rows: Mapping[str, int], indexes: Sequence[tuple[NameIndex, Sequence[int]]]
    ) -> None:
        """Each index comes with the rows of its places."""
        self._places, self._rows, self._indexes = places, rows, indexes

    def search(self, text: str, limit: int = 25, loosely: bool = False) -> list[int]:
        """Places whose names resemble the text, best first."""
        found = [
            (score, tie, rows[at])
            for index, rows in self._indexes
            for score, tie, at in index.ranked(text, limit, loosely)
        ]
        return list(dict.fromkeys(row for *_, row in sorted(found)))[:limit]

    def suggest(self, text: str, limit: int = 25) -> list[int]:
        """The places to offer in autocomplete: a label's own place, or search results, or else the nearest names."""
        return self.chosen(text) or self.search(text, limit) or self.search(text, limit, loosely=True)

    def label(self, row: int) -> str:
        """What a list of choices calls a place: 100 characters at most, and no other place's label."""
        return self.labels([row])[0]

    def labels(self, rows: Sequence[int]) -> list[str]:
        describe, labels = cache(self._descriptions), []  # A chain's branches are gone through once.
        for row in rows:
            description = _description(self._places[row])
            alike = describe(*_name_in(description)).get(description, [])
            if len(alike) > 1 and row in alike:
                description = f"{description} ({alike.index(row) + 1})"
                longer = visible(f"{description} {self.whereabouts(row)}")
                description = longer if len(longer) <= _LONGEST_LABEL else description
            labels.append(description)
        return labels

    def chosen(self, text: str) -> list[int]:
        """The place whose ID or label this is. Discord sends the label when a filled-in command is edited."""
        if (row := self._rows.get(text.strip())) is not None:
            return [row]
        text = visible(text[:MAX_TEXT])
        if _DOT not in text:
            return []
        if alike := self._described_as(text):
            return alike
        numbered = _NUMBERED.fullmatch(text)
        return self._described_as(numbered[1])[int(numbered[2]) - 1 :][:1] if numbered else []

    def fits(self, text: str) -> dict[int, Fit]:
        """Every place that the text may name, and how."""
        if chosen := self.chosen(text):
            return dict.fromkeys(chosen, Fit.EXACT)
        typed, uses = words_of(text[:MAX_TEXT])[:_MAX_WORDS], cache(self._uses)
        rows = self.search(text, _CANDIDATES) if typed else []
        rows += self.named(self._places[rows[0]].name) if rows else []
        return {row: how for row in dict.fromkeys(rows) if (how := fit(typed, self._places[row], uses))}

    def branches(self, text: str) -> list[int]:
        """The branches of the one restaurant that the text names: the open ones, if it has any."""
        fits = self.fits(text)
        if not fits:
            raise self.not_found(text)
        closest = min(fits.values())
        best = self._open([row for row, how in fits.items() if how is closest])
        chains = Counter(_chain(self._places[row]) for row in best)
        if len(chains) > 1 and closest is not Fit.EXACT:
            [(largest, size)] = chains.most_common(1)
            if size <= len(best) / 2 or find_cuisine(text):
                raise self._error(f"Several places fit “{clip(text, 100)}”.", [*best, *fits])
            best, chains = [row for row in best if _chain(self._places[row]) == largest], Counter([largest])
        names = {self._places[row].name for row in best}
        rows = [row for row in fits if _chain(place := self._places[row]) in chains or place.name in names]
        return self._open(rows)

    def at(self, text: str) -> list[int]:
        """The places at an address, on a street or in a postcode."""
        rows = self._from_all(lambda index: index.perhaps_at(text))
        return [row for row in rows if is_at(text[:MAX_TEXT], self._places[row].address)]

    def named(self, name: str) -> list[int]:
        """The places with this very name, apart from case, accents, spaces and punctuation."""
        return self._from_all(lambda index: index.exact(name))

    def near(self, position: Point) -> dict[int, float]:
        """The places that another map might put at this position, with their distances in km."""
        return {rows[at]: km for index, rows in self._indexes for at, km in index.near(position).items()}

    def duplicates_of(self, new: Place) -> list[Place]:
        """The known places that one which somebody wants to add may be, likeliest first."""
        nearby = sorted(self.near(new.position)) if new.position else []
        scores = {}
        for row in dict.fromkeys([*self.search(new.name), *self.search(new.name, loosely=True), *nearby]):
            known = self._places[row]
            km = float(distance_km(new.position, *known.position)) if new.position and known.position else math.nan
            elsewhere = clearly_differ(new.address, known.address) if math.isnan(km) else km > _ANOTHER_BRANCH_KM
            score = max(starmap(similarity, product(written_names(new), written_names(known))), default=0)
            if not elsewhere and score >= (_ALIKE_NEXT_DOOR if km <= SAME_PLACE_KM else ALIKE):
                scores[row] = score + (km <= SAME_PLACE_KM)
        return [self._places[row] for row in sorted(scores, key=lambda row: -scores[row])]

    def beginning_like(self, name: str) -> list[int]:
        """The places whose names start with this one's first word, if that is rare. People add a street to it."""
        first = significant_words(words_of(name[:MAX_TEXT]))[:1]
        if not first or len(first[0]) < 4 or names_a_trade(first[0]) or self._uses(first[0]) > _RARE_USES:
            return []
        rows = self._from_all(lambda index: index.using(first[0]))
        return [row for row in rows if significant_words(words_of(self._places[row].name))[:1] == first]

    def whereabouts(self, row: int) -> str:
        """Where a place with no address is, such as "near 4 Mill Lane", by its nearest neighbour that has one."""
        place = self._places[row]
        near = self.near(place.position) if place.position and not place.address else {}
        addresses = (self._places[other].address for other in sorted(near, key=near.__getitem__))
        return next((f"near {address.partition(',')[0]}" for address in addresses if address), "")

    def not_found(self, text: str) -> PlaceNotFoundError:
        rows = [*self.search(text), *self.search(text, loosely=True)]
        return self._error(f"Not found: I can't find a place called “{clip(text, 100)}”.", rows)

    def _error(self, problem: str, rows: list[int]) -> PlaceNotFoundError:
        by_name: dict[str, int] = {}
        for row in sorted(rows, key=lambda row: self._places[row].closed):
            by_name.setdefault(self._places[row].name, row)
        return PlaceNotFoundError(problem, list(by_name.values())[:_SUGGESTED], list(by_name)[:_SUGGESTED])

    def _open(self, rows: list[int]) -> list[int]:
        return [row for row in rows if not self._places[row].closed] or rows[:1]

    def _described_as(self, description: str) -> list[int]:
        return self._descriptions(*_name_in(description)).get(description, [])

    def _descriptions(self, name: str, is_whole: bool) -> dict[str, list[int]]:
        """The rows of the places of this name, by their descriptions."""
        found = defaultdict(list)
        for row in sorted({*self.named(name), *([] if is_whole else self.search(name, _CANDIDATES))}):
            found[_description(self._places[row])].append(row)
        return found

    def _uses(self, word: str) -> int:
        """How many different restaurants have this word in a name."""
        return len({_chain(self._places[row]) for row in self._from_all(lambda index: index.using(word)[:_CANDIDATES])})

    def _from_all(self, look_up: Callable[[NameIndex], list[int]]) -> list[int]:
        return sorted({rows[at] for index, rows in self._indexes for at in look_up(index)})


def _description(place: Place) -> str:
    detail = place.address or ", ".join(cuisine.label for cuisine in cuisines_of(place.categories)[:2])
    detail = detail or place.kind.capitalize()
    return clip(_DOT.join(filter(None, [clip(place.name, 55), "closed" * place.closed, detail])), 94)


def _name_in(description: str) -> tuple[str, bool]:
    """The name in a description, and whether it is surely whole: it may be cut short or have a dot of its own."""
    name, *details = description.split(_DOT)
    return name, not name.endswith("…") and len(details) == 1


def _chain(place: Place) -> str:
    words = words_of(place.brand or place.name)
    return "".join(significant_words(words) or words)
