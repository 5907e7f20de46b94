"""An area's menu model: what is saved, and the questions that it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from core.arrays import Arrays, Floats, Ints
from core.diets import Food
from core.menus.cravings import Craving, Cravings
from core.menus.dishes import Basis, Dish, Menu, Note, NotesByRow, Palate
from core.menus.lexicon import ASPECTS, Learnt
from core.menus.notes import Notes
from core.menus.offers import (
    Offer,
    distinct,
    fullest_names,
    is_pizza,
    meatless_pizzas,
    offers_at,
    reviewed_offers,
    typical_offers,
    worth_naming,
)
from core.menus.ordering import has_meals, meals_from, table_order, vouched, worst
from core.menus.profiles import Profiles
from core.menus.reader import Mention, Reader
from core.menus.recommending import area_shares, personal_lift
from core.menus.vocabulary import FLESH, Entry, Vocabulary
from core.places import Place
from core.reviews import find_user

__all__ = ["Basis", "Craving", "Dish", "Mention", "Menu", "MenuModel", "Note", "NotesByRow", "Palate"]

_SIGNATURES = 8
_FOR_YOU = 3


@dataclass(frozen=True, eq=False)
class MenuModel:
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
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        entries, forms = msgspec.json.decode(arrays["words"].tobytes(), type=tuple[list[Entry], list[str]])
        learnt = Learnt(forms, arrays["word_weights"], arrays["pair_weights"])
        places, people = Profiles.from_arrays(arrays, "places"), Profiles.from_arrays(arrays, "people")
        return cls(Vocabulary(entries), learnt, places, people, arrays["user_ids"], arrays["meals"], arrays["aspects"])

    @property
    def reader(self) -> Reader:
        return self._notes.reader

    @cached_property
    def _notes(self) -> Notes:
        return Notes(self.vocabulary, self.learnt)

    @cached_property
    def _cravings(self) -> Cravings:
        return Cravings(self.vocabulary, self.places, self._shares, self._notes)

    @cached_property
    def _shares(self) -> Floats:
        return area_shares(self.places, len(self.vocabulary.entries))

    @cached_property
    def _worth(self) -> Floats:
        return worth_naming(self.vocabulary, self.places)

    def read(self, text: str) -> list[Mention]:
        return [mention for _, mention in self.reader.read(text)]

    def menu(self, place: Place, row: int | None, palates: Sequence[Palate] = (), notes: Sequence[Note] = ()) -> Menu:
        """`row` is None for a place that the model does not know; `notes` are members' notes on this place."""
        said = self._said(place, row, notes)
        good = _edible(_worth_ordering(place, said)[0], palates)
        named = fullest_names(good)
        signatures = distinct(named, _SIGNATURES)
        for_you = distinct(self._to_taste(named, palates), _FOR_YOU) if len(palates) == 1 else []
        scores = [] if row is None else zip(ASPECTS, self.aspects[row].tolist(), strict=True)
        return Menu(
            dishes=[offer.dish() for offer in signatures],
            combinations=meals_from(self._meals_at(row), good, palates),
            skip=[offer.dish() for offer in worst(_edible(said, palates), signatures + for_you)],
            for_you=[offer.dish() for offer in for_you],
            aspects={aspect: round(score, 2) for aspect, score in scores if not np.isnan(score)},
        )

    def order(
        self, place: Place, row: int | None, palates: Sequence[Palate], notes: Sequence[Note] = (), craving: str = ""
    ) -> list[Dish]:
        """About three dishes for the table, with something for everyone where the place has it."""
        said = self._said(place, row, notes)
        good, spare = _worth_ordering(place, said)
        offers = self._to_taste(fullest_names(_edible(good, palates)), palates)
        meatless = meatless_pizzas(place, said) if any(palate.avoids & FLESH for palate in palates) else []
        craved = self._cravings.offers_for(craving, place, said, offers + meatless) if craving else []
        if not any(is_pizza(offer.entry) and not offer.entry.contains & FLESH.value for offer in vouched(offers)):
            offers = offers + _edible(meatless, palates)
        order = table_order(offers, spare, palates, _edible(craved, palates)[:1], has_meals(good))
        return [offer.dish() for offer in order]

    def craving(
        self,
        text: str,
        places: Sequence[Place],
        serves: Mapping[str, Ints] | None = None,
        notes: NotesByRow = (),
        avoided: Food = Food.NONE,
    ) -> Craving | None:
        """How well each place does the dish that `text` names. `serves` gives each cuisine's rows, to save time."""
        return self._cravings.search(text, places, serves, notes, avoided)

    def dish_names(self, prefix: str, limit: int) -> list[str]:
        return self._cravings.complete(prefix, limit)

    def _said(self, place: Place, row: int | None, notes: Sequence[Note]) -> list[Offer]:
        reviewed = reviewed_offers(self.vocabulary, self.places[row], self._shares, self._worth)
        return offers_at(place, reviewed, self._notes.remarks(notes))

    def _to_taste(self, offers: list[Offer], palates: Sequence[Palate]) -> list[Offer]:
        """The same offers, reordered by what these diners have praised and panned elsewhere."""
        tastes = [palate for palate in palates if palate.yelp_id or palate.notes]
        if not tastes or not offers:
            return offers
        dishes = np.array([self.vocabulary.numbers.get(offer.entry.keys[0], -1) for offer in offers])
        lift = np.ones(len(offers))
        for palate in tastes:
            person = self.people[find_user(self.user_ids, palate.yelp_id) if palate.yelp_id else None]
            lift *= personal_lift(person, dishes, self._shares)
            lift *= self._notes.lift(palate.notes, [offer.entry for offer in offers])
        scores = np.array([offer.score for offer in offers]) * lift ** (1 / len(palates))
        return [offers[n]._replace(score=float(scores[n])) for n in np.argsort(-scores, kind="stable")]

    def _meals_at(self, row: int | None) -> list[list[str]]:
        start, stop = (0, 0) if row is None else np.searchsorted(self.meals[:, 0], [row, row + 1])
        entries = self.vocabulary.entries
        return [[entries[dish].name for dish in meal if dish >= 0] for meal in self.meals[start:stop, 1:].tolist()]


def _edible(offers: list[Offer], palates: Sequence[Palate]) -> list[Offer]:
    return [offer for offer in offers if not palates or any(map(offer.suits, palates))]


def _worth_ordering(place: Place, said: list[Offer]) -> tuple[list[Offer], list[Offer]]:
    """What to offer, and what to keep in reserve: the cuisine's dishes are offered only where reviews praise none."""
    good = [offer for offer in said if offer.good]
    spoken_for = {offer.entry.name for offer in said if offer.good or offer.sentiment < 0}
    typical = [offer for offer in typical_offers(place) if offer.entry.name not in spoken_for]
    if any(offer.basis is Basis.REVIEWS for offer in good):
        return good, typical
    return good + typical, []
