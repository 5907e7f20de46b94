"""A trained area: its places with their facts, and its taste and menu models."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial

import msgspec
import numpy as np
from cachetools import LRUCache

from core.arrays import Floats, Ints
from core.dishes.lexicon import ASPECTS
from core.dishes.spelling import key_of
from core.dishes.vocabulary import DishTerm
from core.geo import Point, distance_km, middle
from core.menus.book import MenuBook, StoredMenu
from core.menus.config import MENUS
from core.menus.cravings import Craving, cuisine_covered_by
from core.menus.facts import menu_facts
from core.menus.measures import mains_without, offers
from core.menus.menu import NotesByRow
from core.menus.model import MenuModel
from core.menus.prospects import Prospect
from core.places.diets import Food
from core.places.facts import is_added, with_facts
from core.places.finder import Finder
from core.places.hours.timetable import Timetable
from core.places.landmarks import Landmarks
from core.places.name_index import NameIndex
from core.places.place import Fact, Place, rows_by_id
from core.places.regions import currency_in
from core.places.table import PlaceTable
from core.taste.model import TasteModel

ANOTHER_TOWN_KM = 150
_PRAISED_QUANTILE = 0.75


class AreaFacts(msgspec.Struct, frozen=True):
    """Where an area's model came from."""

    name: str
    version: str
    """Changes whenever a hyperplane fitted to this area would."""
    source: str
    reviews: int = 0
    timezone: str | None = None
    method: str = "fairfork"
    trained: datetime | None = None


@dataclass(frozen=True, eq=False)
class Area:
    """Places and the models trained on them. Menus and a server's members add facts, in a copy."""

    facts: AreaFacts
    places: Sequence[Place]
    taste: TasteModel
    menus: MenuModel
    timetable: Timetable
    table: PlaceTable
    rows: Mapping[str, int]
    shared: "Area | None" = None
    """The area as imported, if this is a copy with more facts."""
    corrected: Mapping[int, Floats] = field(default_factory=dict)
    """By row, the features of the places that members changed or added."""
    landmarks: Landmarks = field(default_factory=Landmarks)
    published: MenuBook = field(default_factory=MenuBook)
    site_facts: Mapping[int, Sequence[Fact]] = field(default_factory=dict)
    """By row, what the places' own sites say."""
    _columns: LRUCache[Food | DishTerm, Ints] = field(default_factory=partial(LRUCache, 64), init=False)
    """Filled by hand, since a `cachedmethod` refers back to its area and would keep it in memory."""

    @classmethod
    def of(
        cls, facts: AreaFacts, places: Sequence[Place], taste: TasteModel, menus: MenuModel, timetable: Timetable
    ) -> "Area":
        return cls(facts, places, taste, menus, timetable, PlaceTable.of(places), rows_by_id(places))

    def with_facts(
        self,
        facts: Mapping[str, Sequence[Fact]],
        menus: Mapping[str, StoredMenu],
        sites: Mapping[str, Sequence[Fact]] = {},
    ) -> "Area":
        """Return a copy with members' facts, menus and sites' facts, by place ID. The last two replace earlier ones."""
        if not (facts or menus or sites):
            return self
        imported = self.imported
        added = [Place(place, "") for place, own in facts.items() if place not in self.rows and is_added(place, own)]
        places, rows = [*self.places, *added], self.rows
        if added:
            rows = {**rows, **{place.id: row for row, place in enumerate(added, len(self.places))}}
        edits = {rows[place]: own for place, own in facts.items() if place in rows}
        by_row = {rows[place]: menu for place, menu in menus.items() if place in rows}
        has_price_levels, listed = bool(currency_in(self.facts.timezone)), [*imported.places, *added]
        visited = {rows[place]: own for place, own in sites.items() if place in rows}
        published, site_facts = MenuBook({**self.published.menus, **by_row}), {**self.site_facts, **visited}
        for row in {*by_row, *visited}:
            menu = published.summary(row)
            from_menu = menu_facts(listed[row], menu, has_price_levels) if menu else ()
            places[row] = with_facts(listed[row], [*site_facts.get(row, ()), *from_menu])
        for row, own in edits.items():
            places[row] = with_facts(places[row], own)
        changed = np.array([*{*edits, *by_row, *visited}], np.intp)
        table = self.table.with_rows(changed, PlaceTable.of([places[row] for row in changed]))
        new = slice(len(imported.places), None)
        table.closed[new] |= np.array([bool(place.town) for place in places[new]], bool)
        if imported.centre:  # What a server added in its last town stays there.
            table.closed[new] |= distance_km(imported.centre, table.lat[new], table.lon[new]) > ANOTHER_TOWN_KM
        return replace(
            self,
            places=places,
            table=table,
            rows=rows,
            shared=imported,
            corrected={row: self.taste.describe(places[row], self.model_row(row)) for row in edits},
            published=published,
            site_facts=site_facts,
            timetable=self._timetable_with(places, list(visited)) if visited else self.timetable,
        )

    def _timetable_with(self, places: Sequence[Place], rows: list[int]) -> Timetable:
        """Return the timetable with only these rows' hours read again."""
        old, new = self.timetable.spans, Timetable.build([places[row] for row in rows]).spans
        new[0] = np.take(rows, new[0])
        return Timetable(places, np.hstack([old[:, ~np.isin(old[0], rows)], new]))

    @property
    def imported(self) -> "Area":
        """The area without its menus and members' facts."""
        return self.shared or self

    @cached_property
    def current_ids(self) -> dict[str, str]:
        """From each place's other IDs to its own."""
        return {other: place.id for place in self.places for other in place.other_ids}

    def warmed(self) -> "Area":
        """Build what every command needs now, off the event loop."""
        _ = self.centre, self.names, self.current_ids, self.menus.prospects, self.best_aspects
        self.craving("pizza")
        self.menus.notes.reader.read("The pizza was good.")
        return self

    def happiness(self, hyperplanes: Floats) -> Floats:
        """Return diners by places: each hyperplane times each place's features."""
        features = self.taste.features
        happiness = np.empty((len(hyperplanes), len(self.places)), np.float32)
        happiness[:, : len(features)] = hyperplanes.astype(np.float32) @ features.T
        if self.corrected:
            happiness[:, list(self.corrected)] = hyperplanes @ np.stack([*self.corrected.values()]).T
        return happiness

    @cached_property
    def crowd_happiness(self) -> Floats:
        return self.happiness(self.taste.crowd[None])[0]

    @cached_property
    def best_aspects(self) -> dict[int, str]:
        """By row, what a place's reviews praise more than those of most places do, such as its service."""
        scores = self.menus.aspects
        if np.isnan(scores).all(axis=0).any():
            return {}
        lead = np.nan_to_num(scores - np.nanquantile(scores, _PRAISED_QUANTILE, axis=0))
        return {row: ASPECTS[best] for row, best in enumerate(lead.argmax(axis=1)) if lead[row, best] > 0}

    def opening(self, at: datetime, minutes: int) -> Ints:
        """Return OPEN, UNKNOWN or CLOSED for each place, for so many minutes from a time on the wall clock."""
        status = np.resize(self.timetable.status(at, minutes), len(self.places))
        if self.corrected:
            status[list(self.corrected)] = self._corrected_timetable.status(at, minutes)
        return status

    @cached_property
    def _corrected_timetable(self) -> Timetable:
        return Timetable.build([self.places[row] for row in self.corrected])

    def main_course_prospects(self, avoided: Food) -> Ints:
        """Return a `Prospect` for each place: how likely it is to have a main course without these foods."""
        if avoided in self._columns:
            return self._columns[avoided]
        catered = self.table.catered_without & avoided.value
        by_diets = np.select([catered == avoided.value, catered != 0], [Prospect.LIKELY, Prospect.UNKNOWN])
        prospects = np.maximum(self.menus.prospects.of(self.table.known_to_serve, len(self.places), avoided), by_diets)
        # A menu settles it. Dishes are judged warily, so finding none there costs only a step.
        mains = self.measure_menus(mains_without, avoided.value)
        unfed = (mains == 0) & (catered == 0)
        prospects[unfed] = np.clip(prospects[unfed] - 1, Prospect.UNLIKELY, Prospect.UNKNOWN)
        prospects[mains > 0] = Prospect.KNOWN
        return self._columns.setdefault(avoided, prospects.astype(np.int8))

    def craving(self, text: str, notes: NotesByRow = (), avoided: Food = Food.NONE) -> Craving | None:
        """Return how well each place does a dish, by reviews, notes, names and menus, or None if no dish is named."""
        found = self.menus.cravings.search(text, self.table, self._named_after, notes, avoided)
        if found:
            offered = self.on_menus(text, avoided)
            found.scores[offered == 0] *= MENUS.craving_off_menu
            found.scores[offered == 1] = np.maximum(found.scores[offered == 1], MENUS.craving_on_menu)
        return found

    def _named_after(self, dish: DishTerm) -> Ints:
        """Return the places that have the dish in their name. A map may tag Ramen Ya only as Japanese."""
        if dish not in self._columns:
            key, rows = f" {dish.keys[0]} ", self.finder.with_prefix(dish.keys[0].split()[0][:3])
            self._columns[dish] = np.array([row for row in rows if key in f" {key_of(self.places[row].name)} "], int)
        return self._columns[dish]

    def on_menus(self, craving: str, avoided: Food) -> Floats:
        """For each place, 1 if its own menu has the dish without these foods, 0 if not, and NaN if that is unknown."""
        dish = self.menus.cravings.dish_named(craving)
        assert dish
        offered = self.measure_menus(offers, dish, avoided.value)
        if cuisine_covered_by(dish):  # A menu can be full of curries and never use the word.
            offered[offered == 0] = np.nan
        return offered

    def measure_menus(self, measure: Callable[..., float], *arguments: Hashable) -> Floats:
        """One of `core.menus.measures` for each place; NaN where there is no menu."""
        return self.published.column(len(self.places), measure, *arguments)

    def craving_named(self, text: str) -> str:
        """The dish that the text names, as the area spells it, or nothing."""
        return dish.name if (dish := self.menus.cravings.dish_named(text)) else ""

    def rows_of(self, place_ids: Iterable[str]) -> list[int]:
        """The rows of those places that the area has."""
        return [row for row in map(self.rows.get, place_ids) if row is not None]

    def features(self, row: int) -> Floats:
        return self.corrected[row] if row in self.corrected else self.taste.features[row]

    def model_row(self, row: int) -> int | None:
        """The place's row in the models, or None for one that the server added."""
        return row if row < len(self.taste.features) else None

    @cached_property
    def centre(self) -> Point | None:
        return (self.shared and self.shared.centre) or middle((place.lat, place.lon) for place in self.places)

    @cached_property
    def finder(self) -> Finder:
        own = NameIndex({row: self.places[row] for row in self.corrected if not self.places[row].town})
        return Finder(self.places, self.rows, self.imported.names, own)

    @cached_property
    def favourites(self) -> list[int]:
        """What to suggest before anything is typed."""
        liked = np.argsort(-self.crowd_happiness, kind="stable")
        return liked[~self.table.closed[liked]][:25].tolist()

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(dict(enumerate(self.places)))
