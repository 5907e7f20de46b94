"""An area's menu model: what is saved, and the questions that it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from core.arrays import Arrays, Floats, Ints, Mask
from core.dishes.extractor import DishExtractor, Mention
from core.dishes.lexicon import ASPECTS, Learnt
from core.dishes.vocabulary import Course, DishTerm, Vocabulary
from core.menus.cravings import Corrected, Craving, Cravings
from core.menus.guesses import typical_offers
from core.menus.menu import Basis, Dish, DishPreferences, Menu, Note, NotedDish, NotesByRow, has_main
from core.menus.note_index import NoteIndex
from core.menus.notes import Notes
from core.menus.ordering import meals_from, own_order, signatures, table_order, worst
from core.menus.profiles import Profiles
from core.menus.prospects import Prospect, Prospects
from core.menus.recommending import area_shares, personal_lift
from core.menus.scoring import ScoredDish, distinct, edible, fullest_names, offers_at, reviewed_offers, worth_naming
from core.places.chains import find_chain
from core.places.diets import Food
from core.places.place import Kind, Place
from core.reviews import find_user

__all__ = [
    "Basis",
    "Craving",
    "Dish",
    "DishPreferences",
    "Mention",
    "Menu",
    "MenuModel",
    "Note",
    "NoteIndex",
    "NotedDish",
    "NotesByRow",
    "Prospect",
    "has_main",
]

_GUESSES = 5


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
        return self._notes.reader

    @cached_property
    def _notes(self) -> Notes:
        return Notes(self.vocabulary, self.learnt)

    @cached_property
    def _cravings(self) -> Cravings:
        return Cravings(self.vocabulary, self.places, self._shares)

    @cached_property
    def _prospects(self) -> Prospects:
        return Prospects(self.vocabulary, self.places)

    @cached_property
    def _shares(self) -> Floats:
        return area_shares(self.places, len(self.vocabulary.entries))

    @cached_property
    def _worth(self) -> Floats:
        return worth_naming(self.vocabulary, self.places)

    def read(self, text: str) -> list[Mention]:
        return [mention for _, mention in self.reader.read(text)]

    def menu(
        self, place: Place, row: int | None, palates: Sequence[DishPreferences] = (), notes: Sequence[Note] = ()
    ) -> Menu:
        """`row` is None for a place that the model does not know; `notes` are members' notes on this place."""
        said = self._said(place, row, notes)
        good = edible((offer for offer in said if offer.good), palates)
        named = fullest_names(good)
        best = signatures(named)
        for_you = (
            own_order(self._to_taste(named, palates), palates[0], _serves_meals(place)) if len(palates) == 1 else []
        )
        scores = [] if row is None else zip(ASPECTS, self.aspects[row].tolist(), strict=True)
        return Menu(
            dishes=[offer.dish() for offer in best],
            combinations=meals_from(self._meals_at(row), good, palates),
            skip=[offer.dish() for offer in worst(edible(said, palates), best + for_you)],
            for_you=[offer.dish() for offer in for_you],
            aspects={aspect: round(score, 2) for aspect, score in scores if not np.isnan(score)},
        )

    def order(
        self,
        place: Place,
        row: int | None,
        palates: Sequence[DishPreferences],
        notes: Sequence[Note] = (),
        craving: str = "",
    ) -> list[Dish]:
        """About three dishes that reviews or notes praise, with a main course for everyone where one is known."""
        good = edible((offer for offer in self._said(place, row, notes) if offer.good), palates)
        offers = self._to_taste(fullest_names(good), palates)
        craved = self._cravings.satisfying(craving, offers)[:1] if craving else []
        return [offer.dish() for offer in table_order(offers, palates, craved, _serves_meals(place))]

    def guesses(
        self,
        place: Place,
        row: int | None,
        palates: Sequence[DishPreferences] = (),
        notes: Sequence[Note] = (),
        craving: str = "",
    ) -> list[Dish]:
        """Dishes typical of the cuisine on which nobody has given a verdict here, the craved one first."""
        if self._is_chain(place, row):  # A chain's menu is its own.
            return []
        said = self._said(place, row, notes)
        spoken_for = {offer.entry.name for offer in said if offer.good or offer.sentiment < 0}
        craved = self._cravings.guess(craving, place) if craving else None
        typical = edible((o for o in typical_offers(place, craved) if o.entry.name not in spoken_for), palates)
        meals = [offer for offer in typical if offer.entry.course in (Course.MAIN, Course.STARTER)]
        is_restaurant = place.kind not in (Kind.SWEETS, Kind.CAFE)
        return [offer.dish() for offer in distinct(meals if is_restaurant else typical, _GUESSES)]

    def understood(self, note: Note) -> list[NotedDish]:
        """The dishes in one note, as menus will count them."""
        return [NotedDish(entry.name, round(sentiment, 2)) for entry, sentiment in self._notes.remarks([note])]

    def meal_prospects(self, serves: Mapping[str, Ints], places: int, avoids: Food) -> Ints:
        """A `Prospect` for each of so many places, by reviews and cuisine. `serves` gives each cuisine's rows."""
        return self._prospects.of(serves, places, avoids)

    def craving(
        self,
        text: str,
        places: Sequence[Place],
        serves: Mapping[str, Ints] | None = None,
        notes: NotesByRow = (),
        avoided: Food = Food.NONE,
        corrected: Corrected | None = None,
    ) -> Craving | None:
        """How well each place does the dish that `text` names. `serves` gives each cuisine's rows, to save time."""
        return self._cravings.search(text, places, serves, notes, avoided, corrected)

    def note_index(self) -> NoteIndex:
        """An empty one. Its `verdicts` are the notes that `craving` takes."""
        return NoteIndex(self._notes)

    def dish_names(self, prefix: str, limit: int) -> list[str]:
        return self._cravings.complete(prefix, limit)

    def _is_chain(self, place: Place, row: int | None) -> bool:
        has_branches = row is not None and self.chains[row]
        return bool(place.brand or has_branches or find_chain(place.name, {}, place.kind, place.categories))

    def _said(self, place: Place, row: int | None, notes: Sequence[Note]) -> list[ScoredDish]:
        reviewed = reviewed_offers(self.vocabulary, self.places[row], self._shares, self._worth)
        return offers_at(place, reviewed, self._notes.remarks(notes))

    def _to_taste(self, offers: list[ScoredDish], palates: Sequence[DishPreferences]) -> list[ScoredDish]:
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


def _serves_meals(place: Place) -> bool:
    return place.kind is not Kind.SWEETS
