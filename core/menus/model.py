"""An area's trained menu model: what reviews say of dishes, and the menus and cravings that come from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from core.arrays import Floats, Ints, Mask, span_of
from core.dishes.lexicon import ASPECTS, Learnt
from core.dishes.vocabulary import Vocabulary
from core.menus.combinations import ordered_together
from core.menus.config import MENUS
from core.menus.cravings import CravingIndex
from core.menus.guesses import typical_for_place
from core.menus.menu import Dish, DishPreferences, Menu, Note
from core.menus.notes import NoteReader
from core.menus.ordering import dishes_to_skip, meals_from, not_ruled_out, signature_dishes, worth_asking_about
from core.menus.profiles import DishProfiles, area_shares, personal_lift
from core.menus.prospects import Prospects
from core.menus.published import PublishedMenu, dishes_on
from core.menus.scoring import (
    attached,
    distinct,
    informativeness,
    most_specific,
    never_served,
    reviewed_dishes,
    written_about,
)
from core.places.chains import find_chain
from core.places.place import Place
from core.reviews import find_user


@dataclass(frozen=True, eq=False)
class MenuModel:
    """What an area's reviews say of each dish, by place and by person."""

    vocabulary: Vocabulary
    learnt: Learnt
    places: DishProfiles
    people: DishProfiles
    user_ids: NDArray[np.bytes_]
    """Sorted; one for each row of `people`."""
    meals: Ints
    """As `find_meals` gives them."""
    aspects: Floats
    """Places by `ASPECTS`, from 0 to 1; NaN is unknown."""
    chains: Mask
    """Whether each place is one of several branches in the area."""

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

    def dishes_at(
        self, place: Place, row: int | None, notes: Sequence[Note] = (), published: PublishedMenu | None = None
    ) -> list[Dish]:
        """The items of a place's own menu in its order, or else the dishes that reviews and notes name, best first.

        `row` is None if the model does not know the place, and `notes` are members' notes on it.
        """
        kitchen = never_served(place)
        items = dishes_on(published, kitchen) if published else []
        reviewed = reviewed_dishes(self.vocabulary, self.places[row], self._shares, self._informativeness, kitchen)
        written = written_about(place, reviewed, self.notes.remarks(notes, [item.term for item in items]))
        return attached(items, written) if items else written

    def menu(
        self, dishes: list[Dish], row: int | None, diets: Sequence[int] = (0,), notes: Sequence[Note] = ()
    ) -> Menu:
        """Sort a place's dishes into a menu for diners who avoid these sets of foods."""
        dishes = [
            replace(dish, question=dish.contents.question(diets)) for dish in dishes if not_ruled_out(dish, diets)
        ]
        suiting = [dish for dish in dishes if any(map(dish.contents.can_suit, diets))]
        good = [dish for dish in suiting if dish.good]
        best = signature_dishes(most_specific(good))
        had = [dish for dish in suiting if dish.in_notes and not dish.noted and dish.liked >= dish.disliked]
        had.sort(key=lambda dish: -dish.ordered)
        meals = ordered_together(self.notes.read([note for note in notes if note.ordered])) + self._meals_at(row)
        scores = [] if row is None else zip(ASPECTS, self.aspects[row].tolist(), strict=True)
        return Menu(
            dishes=best,
            combinations=meals_from(meals, [dish for dish in suiting if dish.is_sought], diets),
            skip=dishes_to_skip(dishes, best),
            had=[dish for dish in had if dish not in best][: MENUS.signature_dishes],
            to_ask=worth_asking_about((dish for dish in dishes if dish.orderable), diets),
            aspects={aspect: round(score, 2) for aspect, score in scores if not np.isnan(score)},
            items=[dish for dish in dishes if dish.item],
        )

    def guesses(
        self, place: Place, row: int | None, known: Sequence[Dish] = (), diets: Sequence[int] = (0,), craving: str = ""
    ) -> list[Dish]:
        """Dishes typical of the cuisine, the craved one first, less the `known` ones that have had a verdict here."""
        has_branches = row is not None and self.chains[row]
        if has_branches or place.brand or find_chain(place.name, {}, place.kind, place.categories):
            return []  # A chain's menu is its own.
        judged = {dish.name for dish in known if dish.good or dish.sentiment < 0}
        dishes = [
            replace(dish, question=dish.contents.question(diets))
            for dish in typical_for_place(place, self.cravings.dish_named(craving))
            if dish.name not in judged and any(map(dish.contents.can_suit, diets))
        ]
        return distinct(dishes, MENUS.guesses)

    def personalised(self, dishes: list[Dish], diners: Sequence[DishPreferences]) -> list[Dish]:
        """The same dishes, scored again by what these diners have liked and disliked elsewhere."""
        known = [diner for diner in diners if diner.yelp_id or diner.notes]
        if not known or not dishes:
            return dishes
        numbers = np.array([self.vocabulary.numbers.get(dish.term.keys[0], -1) for dish in dishes])
        lift = np.ones(len(dishes))
        for diner in known:
            person = self.people[find_user(self.user_ids, diner.yelp_id) if diner.yelp_id else None]
            lift *= personal_lift(person, numbers, self._shares)
            lift *= self.notes.lift(diner.notes, [dish.term for dish in dishes])
        lift **= 1 / len(diners)
        return [replace(dish, score=dish.score * own) for dish, own in zip(dishes, lift.tolist(), strict=True)]

    def _meals_at(self, row: int | None) -> list[list[str]]:
        meals = [] if row is None else self.meals[span_of(self.meals[:, 0], row), 1:].tolist()
        return [[self.vocabulary.entries[dish].name for dish in meal if dish >= 0] for meal in meals]
