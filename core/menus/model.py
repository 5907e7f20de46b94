"""An area's trained menu model: its saved arrays, and the menus, orders and cravings that come from them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from core.arrays import Arrays, Floats, Ints, Mask
from core.dishes.extractor import DishExtractor, Mention
from core.dishes.lexicon import ASPECTS, Learnt
from core.dishes.vocabulary import DishTerm, Vocabulary
from core.menus.attaching import items_of
from core.menus.config import MENUS
from core.menus.cravings import CravingIndex
from core.menus.guesses import typical_for_place
from core.menus.menu import MEAL_COURSES, Dish, DishPreferences, Menu, Note, NotedDish
from core.menus.notes import NoteReader
from core.menus.ordering import dishes_to_skip, meals_from, own_order, signature_dishes, table_order
from core.menus.profiles import Profiles, area_shares, personal_lift
from core.menus.prospects import Prospects
from core.menus.published import PublishedMenu
from core.menus.scoring import (
    ScoredDish,
    alike,
    as_served,
    dishes_at,
    distinct,
    edible,
    informativeness,
    most_specific,
    reviewed_dishes,
)
from core.places.chains import find_chain
from core.places.place import Kind, Place
from core.reviews import find_user


@dataclass(frozen=True, eq=False)
class MenuModel:
    """What an area's reviews say of each dish, by place and by person."""

    vocabulary: Vocabulary
    learnt: Learnt
    places: Profiles
    people: Profiles
    user_ids: NDArray[np.bytes_]
    """Sorted; one for each row of `people`."""
    meals: Ints
    """As `find_meals` gives them."""
    aspects: Floats
    """Places by `ASPECTS`, from 0 to 1; NaN is unknown."""
    chains: Mask
    """Whether each place is one of several branches in the area."""

    def to_arrays(self) -> Arrays:
        words = msgspec.json.encode((self.vocabulary.entries, self.learnt.forms))
        return {
            "words": np.frombuffer(words, np.uint8),
            "word_weights": self.learnt.weights,
            "pair_weights": self.learnt.pairs,
            **self.places.to_arrays("places"),
            **self.people.to_arrays("people"),
            "user_ids": self.user_ids,
            "meals": self.meals,
            "aspects": self.aspects,
            "chains": self.chains,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        entries, forms = msgspec.json.decode(arrays["words"].tobytes(), type=tuple[list[DishTerm], list[str]])
        learnt = Learnt(forms, arrays["word_weights"], arrays["pair_weights"])
        places, people = Profiles.from_arrays(arrays, "places"), Profiles.from_arrays(arrays, "people")
        columns = (arrays[name] for name in ("user_ids", "meals", "aspects", "chains"))
        return cls(Vocabulary(entries), learnt, places, people, *columns)

    @property
    def reader(self) -> DishExtractor:
        return self.notes.reader

    @cached_property
    def notes(self) -> NoteReader:
        return NoteReader(self.vocabulary, self.learnt)

    @cached_property
    def cravings(self) -> CravingIndex:
        return CravingIndex(self.vocabulary, self.places, self._shares)

    @cached_property
    def prospects(self) -> Prospects:
        return Prospects(self.vocabulary, self.places)

    @cached_property
    def _shares(self) -> Floats:
        return area_shares(self.places, len(self.vocabulary.entries))

    @cached_property
    def _informativeness(self) -> Floats:
        return informativeness(self.vocabulary, self.places)

    def read(self, text: str) -> list[Mention]:
        """The dishes that a text mentions."""
        return [mention for _, mention in self.reader.read(text)]

    def menu(
        self,
        place: Place,
        row: int | None,
        diners: Sequence[DishPreferences] = (),
        notes: Sequence[Note] = (),
        published: PublishedMenu | None = None,
    ) -> Menu:
        """A place's menu. `row` is None if the model does not know the place; `notes` are members' notes on it."""
        scored = self._scored(place, row, notes, published)
        good = edible((dish for dish in scored if dish.orderable), diners)
        named = most_specific(good)
        best = signature_dishes([dish for dish in named if dish.good])
        for_you = own_order(self._personalised(named, diners), diners[0], place) if len(diners) == 1 else []
        scores = [] if row is None else zip(ASPECTS, self.aspects[row].tolist(), strict=True)
        suitable = edible(scored, diners)
        skip = dishes_to_skip(suitable, best + for_you)
        unlisted = {term.keys[0] for term, _ in self.notes.remarks(notes)} - {dish.term.keys[0] for dish in best + skip}
        had = [dish for dish in suitable if dish.term.keys[0] in unlisted and dish.liked >= dish.disliked]
        return Menu(
            dishes=[dish.for_menu() for dish in best],
            combinations=meals_from(self._meals_at(row), good, diners),
            skip=[dish.for_menu() for dish in skip],
            for_you=[dish.for_menu() for dish in for_you],
            had=[dish.for_menu() for dish in had[: MENUS.signature_dishes]],
            aspects={aspect: round(score, 2) for aspect, score in scores if not np.isnan(score)},
            items=[dish.for_menu() for dish in suitable] if published else [],
        )

    def order(
        self,
        place: Place,
        row: int | None,
        diners: Sequence[DishPreferences],
        notes: Sequence[Note] = (),
        craving: str = "",
        published: PublishedMenu | None = None,
        budget: float | None = None,
        unwanted: Sequence[str] = (),
    ) -> list[Dish]:
        """About three dishes, with a main course for everyone where one is known. None costs more than `budget`."""
        scored = self._scored(place, row, notes, published)
        refused = {dish.term.name for name in unwanted for dish in self.cravings.satisfying(name, scored)}
        scored = [dish for dish in scored if dish.term.name not in refused]
        if budget:
            scored = [dish for dish in scored if not (dish.item and (dish.item.price or 0) > budget)]
        good = edible((dish for dish in scored if dish.orderable), diners)
        dishes = self._personalised(most_specific(good), diners)
        first = self.cravings.satisfying(craving, dishes)[:1] if craving else []
        return [dish.for_menu() for dish in table_order(dishes, diners, first, place)]

    def guesses(
        self,
        place: Place,
        row: int | None,
        diners: Sequence[DishPreferences] = (),
        notes: Sequence[Note] = (),
        craving: str = "",
    ) -> list[Dish]:
        """Dishes typical of the cuisine on which nobody has given a verdict here, the craved one first."""
        if self._is_chain(place, row):  # A chain's menu is its own.
            return []
        scored = self._scored(place, row, notes)
        judged = {dish.term.name for dish in scored if dish.good or dish.sentiment < 0}
        typical = typical_for_place(place, self.cravings.guess(craving, place) if craving else None)
        typical = edible((dish for dish in typical if dish.term.name not in judged), diners)
        meals = [dish for dish in typical if dish.term.course in MEAL_COURSES]
        is_restaurant = place.kind not in (Kind.SWEETS, Kind.CAFE)
        return [dish.for_menu() for dish in distinct(meals if is_restaurant else typical, MENUS.guesses)]

    def understood(self, note: Note, published: PublishedMenu | None = None) -> list[NotedDish]:
        """The dishes in one note, as menus will count them."""
        on_menu = self.notes.item_remarks([note], items_of(published)) if published else []
        others = [one for one in self.notes.remarks([note]) if not any(alike(one[0], term) for term, _ in on_menu)]
        return [NotedDish(term.name, round(sentiment, 2)) for term, sentiment in on_menu + others]

    def dish_names(self, prefix: str, limit: int) -> list[str]:
        return self.cravings.complete(prefix, limit)

    def _is_chain(self, place: Place, row: int | None) -> bool:
        has_branches = row is not None and self.chains[row]
        return bool(place.brand or has_branches or find_chain(place.name, {}, place.kind, place.categories))

    def _scored(
        self, place: Place, row: int | None, notes: Sequence[Note], published: PublishedMenu | None = None
    ) -> list[ScoredDish]:
        """The dishes that reviews and notes name, best first, or the items of the place's own menu, in its order."""
        reviewed = reviewed_dishes(self.vocabulary, self.places[row], self._shares, self._informativeness)
        remarks = self.notes.remarks(notes)
        if published is None:
            return dishes_at(place, reviewed, remarks)
        items = items_of(published)
        written = dishes_at(place, reviewed, remarks + self.notes.item_remarks(notes, items))
        return as_served(place, items.attached(written))

    def _personalised(self, dishes: list[ScoredDish], diners: Sequence[DishPreferences]) -> list[ScoredDish]:
        """The same dishes, reordered by what these diners have liked and disliked elsewhere."""
        known = [diner for diner in diners if diner.yelp_id or diner.notes]
        if not known or not dishes:
            return dishes
        numbers = np.array([self.vocabulary.numbers.get(dish.term.keys[0], -1) for dish in dishes])
        lift = np.ones(len(dishes))
        for diner in known:
            person = self.people[find_user(self.user_ids, diner.yelp_id) if diner.yelp_id else None]
            lift *= personal_lift(person, numbers, self._shares)
            lift *= self.notes.lift(diner.notes, [dish.term for dish in dishes])
        scores = np.array([dish.score for dish in dishes]) * lift ** (1 / len(diners))
        return [replace(dishes[n], score=float(scores[n])) for n in np.argsort(-scores, kind="stable")]

    def _meals_at(self, row: int | None) -> list[list[str]]:
        places = self.meals[:, 0]  # numpy's own search would first copy the column.
        start, stop = (0, 0) if row is None else (bisect_left(places, row), bisect_left(places, row + 1))
        entries = self.vocabulary.entries
        return [[entries[dish].name for dish in meal if dish >= 0] for meal in self.meals[start:stop, 1:].tolist()]
