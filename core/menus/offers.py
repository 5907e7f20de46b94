"""The dishes that one place could be recommended for, best first."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from core.arrays import Floats
from core.cuisines import cuisines_of, with_parents
from core.diets import RULED_OUT_BY, Food, Support
from core.menus.dishes import Basis, Dish, Palate
from core.menus.profiles import DISLIKED, LIKED, Profile, Profiles
from core.menus.recommending import demand
from core.menus.spelling import key_of
from core.menus.vocabulary import FLESH, Course, Detail, Entry, Vocabulary, shipped_vocabulary, typical_dishes
from core.places import Place

_CONSIDERED = 80
_VOUCHED = 3
_WELL_DESCRIBED = 5
NOTE_WEIGHT = 3.0  # a friend's word counts for more than a stranger's
_BY_COURSE = {Course.MAIN: 1.0, Course.STARTER: 0.75, Course.DESSERT: 0.7, Course.SIDE: 0.45, Course.DRINK: 0.35}
_BY_DETAIL = {Detail.SPECIFIC: 1.0, Detail.PLAIN: 0.4}


class Offer(NamedTuple):
    entry: Entry
    basis: Basis
    score: float
    mentions: int = 0
    liked: int = 0
    disliked: int = 0
    sentiment: float = 0.0

    @property
    def good(self) -> bool:
        return self.liked > max(self.disliked, self.mentions / 4) and self.sentiment > 0

    def suits(self, palate: Palate) -> bool:
        return not self.entry.contains & int(palate.avoids)

    def dish(self) -> Dish:
        entry, sentiment = self.entry, round(self.sentiment, 2)
        return Dish(entry.name, self.basis, self.mentions, self.liked, sentiment, Food(entry.contains), entry.course)


def _appeal(entry: Entry) -> float:
    return _BY_COURSE[entry.course] * _BY_DETAIL.get(entry.detail, 0.0)


def worth_naming(vocabulary: Vocabulary, places: Profiles) -> Floats:
    """For each dish, how much it tells a diner: little for the fries that everyone serves, nothing for "soup"."""
    share_of_places = np.bincount(places.dish, minlength=len(vocabulary.entries)) / max(len(places.starts) - 1, 1)
    return np.array([_appeal(entry) for entry in vocabulary.entries]) / (1 + 2 * share_of_places)


def reviewed_offers(vocabulary: Vocabulary, said: Profile, shares: Floats, worth: Floats) -> list[Offer]:
    approval = (said.liked + 0.5) / (said.mentions + 1)
    known_for = demand(said, shares) * worth[said.dish]
    chosen = np.argsort(-known_for, kind="stable")[:_CONSIDERED]
    chosen = chosen[known_for[chosen] > 0]
    counts = (column.astype(int) for column in (said.mentions, said.liked, said.disliked))
    columns = (column[chosen].tolist() for column in (said.dish, known_for * approval, *counts, said.sentiment))
    return [Offer(vocabulary.entries[dish], Basis.REVIEWS, *figures) for dish, *figures in zip(*columns, strict=True)]


def offers_at(place: Place, reviewed: list[Offer], noted: Iterable[tuple[Entry, float]]) -> list[Offer]:
    """What reviews and members' notes say together, but for a dish that is the place's own name."""
    offers = {offer.entry.keys[0]: offer for offer in reviewed}
    for entry, sentiment in noted:
        if _appeal(entry):
            offers[entry.keys[0]] = _with_note(offers.get(entry.keys[0]) or Offer(entry, Basis.NOTES, 0), sentiment)
    name = key_of(place.name)
    dishes = [offer for key, offer in offers.items() if not _is_own_name(key, name)]
    ranked = sorted(_without_strays(place, dishes), key=lambda offer: -offer.score)
    if absent := _never_served(place):
        return [offer._replace(entry=_without(offer.entry, absent)) for offer in ranked]
    return ranked


def _is_own_name(key: str, name: str) -> bool:
    """Joe's Pad Thai serves pad thai, but "chicken basket" at Joe's Chicken Basket is the place."""
    return key in name and (key == name or shipped_vocabulary().get(key) is None)


def _without_strays(place: Place, offers: list[Offer]) -> list[Offer]:
    """Where reviews say plenty, one that names a dish of another cuisine is most likely making a comparison."""
    if sum(offer.mentions > 1 for offer in offers) < _WELL_DESCRIBED:
        return offers
    cuisines = with_parents(place.categories)
    return [o for o in offers if o.mentions > 1 or o.basis is Basis.NOTES or o.entry.cuisine in cuisines]


def _with_note(offer: Offer, sentiment: float) -> Offer:
    return offer._replace(
        score=max(offer.score + NOTE_WEIGHT * _appeal(offer.entry) * sentiment, offer.score / 2, 0.01),
        mentions=offer.mentions + 1,
        liked=offer.liked + (sentiment >= LIKED),
        disliked=offer.disliked + (sentiment <= DISLIKED),
        sentiment=(offer.sentiment * offer.mentions + sentiment) / (offer.mentions + 1),
    )


def _never_served(place: Place) -> int:
    """The burger at a wholly vegan place holds no beef."""
    absent = 0
    for need, support in place.supports.items():
        absent |= RULED_OUT_BY[need].value if support is Support.ONLY else 0
    return absent


def _without(entry: Entry, foods: int) -> Entry:
    return msgspec.structs.replace(entry, usual=entry.contains & ~foods, varies=False)


def typical_offers(place: Place) -> list[Offer]:
    """Dishes of the place's cuisines in turn, less those that its own diet rules out."""
    return served_at(place, _typical_for(place.categories))


def is_pizza(dish: Entry) -> bool:
    return dish.cuisine == "Pizza" and dish.course is Course.MAIN


def meatless_pizzas(place: Place, said: list[Offer]) -> list[Offer]:
    """A place that is praised for its deep dish will make one without meat, which cannot be assumed of its tacos."""
    is_pizzeria = not {"Pizza", "Italian"}.isdisjoint(place.categories)
    praised = [o.entry for o in said if o.good and (is_pizzeria or o.liked >= _VOUCHED or o.basis is Basis.NOTES)]
    styles = [dish for dish in praised if is_pizza(dish) and dish.varies]
    compose, spoken_for = shipped_vocabulary().compose, {key for offer in said for key in offer.entry.keys}
    pizzas = [compose(f"vegetarian {s.name}", s, ["vegetarian"]) for s in styles if not s.usual & FLESH.value]
    return [Offer(pizza, Basis.TYPICAL, 0.01) for pizza in pizzas if spoken_for.isdisjoint(pizza.keys)]


def served_at(place: Place, offers: list[Offer]) -> list[Offer]:
    absent = _never_served(place)
    return [offer for offer in offers if not offer.entry.contains & absent]


@lru_cache(1024)
def _typical_for(categories: tuple[str, ...]) -> list[Offer]:
    typical, cuisines = typical_dishes(), cuisines_of(categories)
    parents = {cuisine.parent for cuisine in cuisines if cuisine.name in typical}
    lists = [typical.get(c.name) or typical.get(c.parent, []) for c in cuisines if c.name not in parents]
    offers = [Offer(entry, Basis.TYPICAL, 0.01 / (rank + 3)) for dishes in lists for rank, entry in enumerate(dishes)]
    return sorted(offers, key=lambda offer: -offer.score)


def alike(one: Entry, other: Entry) -> bool:
    """Whether one name only adds words to the other, as "chicken pad thai" does to "pad thai"."""
    return any(a <= b or b <= a for a in _word_sets(one.keys) for b in _word_sets(other.keys))


@lru_cache(8192)
def _word_sets(keys: tuple[str, ...]) -> list[frozenset[str]]:
    return [frozenset(key.split()) for key in keys]


def fullest_names(offers: list[Offer]) -> list[Offer]:
    """A plain "burger" hands its score to the best named burger, if enough people vouch for one."""
    named = [offer for offer in offers if offer.entry.detail is Detail.SPECIFIC and offer.liked >= _VOUCHED]
    kept = {offer.entry.name: offer for offer in offers}
    for plain in offers:
        if plain.entry.detail is Detail.PLAIN and plain.mentions > 1:
            ending, course = f" {plain.entry.keys[0]}", plain.entry.course
            kinds = (o for o in named if o.entry.course is course and any(k.endswith(ending) for k in o.entry.keys))
            if (heir := next(kinds, None)) and heir.liked >= plain.liked / 15:
                kept[heir.entry.name] = heir._replace(score=max(heir.score, plain.score))
                del kept[plain.entry.name]
    return sorted(kept.values(), key=lambda offer: -offer.score)


def distinct(offers: Sequence[Offer], limit: int) -> list[Offer]:
    """The first offers that do not repeat each other."""
    chosen: list[Offer] = []
    for offer in offers:
        if len(chosen) == limit:
            break
        if not any(alike(offer.entry, other.entry) for other in chosen):
            chosen.append(offer)
    return chosen
