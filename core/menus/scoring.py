"""The dishes that one place could be recommended for, best first."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from core.arrays import Floats
from core.dishes.spelling import key_of
from core.dishes.vocabulary import Course, Detail, DishTerm, Vocabulary, shipped_vocabulary
from core.menus.menu import Basis, Dish, DishPreferences
from core.menus.profiles import DISLIKED, LIKED, Profile, Profiles
from core.menus.recommending import demand
from core.places.cuisines import with_parents
from core.places.diets import NOT_KOSHER, RULED_OUT_BY, Food, Support
from core.places.place import Place

_CONSIDERED = 80
_VOUCHED = 3
_WELL_DESCRIBED = 5
_IF_ASKED = 0.7
_VAGUE = 0.2  # "the soup" says little, but a member who names it should see it
NOTE_WEIGHT = 3.0  # a friend's word counts for more than a stranger's
_BY_COURSE = {Course.MAIN: 1.0, Course.STARTER: 0.75, Course.DESSERT: 0.7, Course.SIDE: 0.45, Course.DRINK: 0.35}
_BY_DETAIL = {Detail.SPECIFIC: 1.0, Detail.PLAIN: 0.4}


class ScoredDish(NamedTuple):
    entry: DishTerm
    basis: Basis
    score: float
    mentions: int = 0
    liked: int = 0
    disliked: int = 0
    sentiment: float = 0.0
    noted: bool = False
    """Whether members gave a verdict on it."""
    without: int = 0

    @property
    def good(self) -> bool:
        return bool(is_good(self.mentions, self.liked, self.disliked, self.sentiment))

    def suits(self, palate: DishPreferences) -> bool:
        return not self.entry.contains & int(palate.avoids)

    def dish(self) -> Dish:
        entry, sentiment = self.entry, round(self.sentiment, 2)
        contents = Food(entry.contains), entry.course, bool(self.without), Food(self.without)
        return Dish(entry.name, self.basis, self.mentions, self.liked, sentiment, *contents)


def is_good(mentions: Any, liked: Any, disliked: Any, sentiment: Any) -> Any:
    """For one dish's figures, or for columns of them."""
    return (liked > disliked) & (4 * liked > mentions) & (sentiment > 0)


def edible(offers: Iterable[ScoredDish], palates: Sequence[DishPreferences]) -> list[ScoredDish]:
    """Those that suit some diner, each as the table should ask for it."""
    diets = {palate.avoids.value for palate in palates} or {0}
    asked = (_as_asked(offer, diets) for offer in offers)
    return [offer for offer in asked if any(not offer.entry.contains & avoids for avoids in diets)]


def _as_asked(offer: ScoredDish, diets: set[int]) -> ScoredDish:
    entry, without = offer.entry, 0
    for avoids in diets:
        if entry.contains & avoids and not entry.essential & avoids:
            left_out = entry.optional & avoids
            if entry.without(left_out).contains & avoids:  # Meat with dairy: one of the two must go.
                left_out |= entry.optional & Food.DAIRY.value or entry.optional & Food.MEAT.value
            without |= left_out
    if not without:
        return offer
    return offer._replace(entry=entry.without(without), without=without, score=offer.score * _IF_ASKED)


def _appeal(entry: DishTerm) -> float:
    return _BY_COURSE[entry.course] * _BY_DETAIL.get(entry.detail, 0.0)


def worth_naming(vocabulary: Vocabulary, places: Profiles) -> Floats:
    """For each dish, how much it tells a diner: little for the fries that everyone serves, nothing for "soup"."""
    share_of_places = np.bincount(places.dish, minlength=len(vocabulary.entries)) / max(len(places.starts) - 1, 1)
    return np.array([_appeal(entry) for entry in vocabulary.entries]) / (1 + 2 * share_of_places)


def reviewed_offers(vocabulary: Vocabulary, said: Profile, shares: Floats, worth: Floats) -> list[ScoredDish]:
    approval = (said.liked + 0.5) / (said.mentions + 1)
    known_for = demand(said, shares) * worth[said.dish]
    chosen = np.argsort(-known_for, kind="stable")[:_CONSIDERED]
    chosen = chosen[known_for[chosen] > 0]
    counts = (column.astype(int) for column in (said.mentions, said.liked, said.disliked))
    columns = (column[chosen].tolist() for column in (said.dish, known_for * approval, *counts, said.sentiment))
    return [
        ScoredDish(vocabulary.entries[dish], Basis.REVIEWS, *figures) for dish, *figures in zip(*columns, strict=True)
    ]


def offers_at(place: Place, reviewed: list[ScoredDish], noted: Iterable[tuple[DishTerm, float]]) -> list[ScoredDish]:
    """What reviews and members' notes say together, but for a dish that is the place's own name."""
    offers = {offer.entry.keys[0]: offer for offer in reviewed}
    remarks: dict[str, tuple[DishTerm, list[float]]] = {}
    for entry, sentiment in noted:
        remarks.setdefault(entry.keys[0], (entry, []))[1].append(sentiment)
    for key, (entry, sentiments) in remarks.items():
        offers[key] = _with_notes(offers.get(key), entry, sentiments)
    name = key_of(place.name)
    dishes = [offer for key, offer in offers.items() if not _is_own_name(key, name)]
    ranked = sorted(_without_strays(place, dishes), key=lambda offer: -offer.score)
    return [offer._replace(entry=_as_served(place, offer.entry)) for offer in ranked] if place.supports else ranked


def _is_own_name(key: str, name: str) -> bool:
    """Joe's Pad Thai serves pad thai, but "chicken basket" at Joe's Chicken Basket is the place."""
    return key in name and (key == name or shipped_vocabulary().get(key) is None)


def _without_strays(place: Place, offers: list[ScoredDish]) -> list[ScoredDish]:
    """Where reviews say plenty, one that names a dish of another cuisine is most likely making a comparison."""
    if sum(offer.mentions > 1 for offer in offers) < _WELL_DESCRIBED:
        return offers
    cuisines = with_parents(place.categories)
    return [o for o in offers if o.mentions > 1 or o.basis is Basis.NOTES or o.entry.cuisine in cuisines]


def _with_notes(reviewed: ScoredDish | None, entry: DishTerm, sentiments: list[float]) -> ScoredDish:
    """Members' figures add to the reviews', or replace them where the two disagree."""
    liked, disliked = sum(value >= LIKED for value in sentiments), sum(value <= DISLIKED for value in sentiments)
    score = NOTE_WEIGHT * _BY_COURSE[entry.course] * _BY_DETAIL.get(entry.detail, _VAGUE) * sum(sentiments)
    own = ScoredDish(entry, Basis.NOTES, max(score, 0.01), len(sentiments), liked, disliked, fmean(sentiments))
    own = own._replace(noted=own.good or disliked > liked)
    if reviewed is None or (own.noted and not (own.good and reviewed.good)):
        return own
    mentions = reviewed.mentions + own.mentions
    return reviewed._replace(
        score=max(reviewed.score + score, reviewed.score / 2),
        mentions=mentions,
        liked=reviewed.liked + liked,
        disliked=reviewed.disliked + disliked,
        sentiment=(reviewed.sentiment * reviewed.mentions + sum(sentiments)) / mentions,
        noted=own.noted,
    )


def _never_served(place: Place) -> int:
    """The burger at a wholly vegan place holds no beef."""
    absent = 0
    for need, support in place.supports.items():
        absent |= RULED_OUT_BY[need].value if support is Support.ONLY else 0
    return absent


def _as_served(place: Place, entry: DishTerm) -> DishTerm:
    absent = _never_served(place)
    if absent & NOT_KOSHER.value and entry.usual & Food.MEAT.value:
        absent |= Food.DAIRY.value
    elif absent & NOT_KOSHER.value and entry.ingredients & Food.DAIRY.value:
        absent |= Food.MEAT.value if entry.usual & ~entry.optional & Food.DAIRY.value else Food.DAIRY.value
    return entry.without(absent) if absent else entry


def served_at(place: Place, offers: list[ScoredDish]) -> list[ScoredDish]:
    """Less what the place's own diet rules out."""
    absent = _never_served(place)
    return [o._replace(entry=_as_served(place, o.entry)) for o in offers if not o.entry.essential & absent]


def alike(one: DishTerm, other: DishTerm) -> bool:
    """Whether one name only adds words to the other, as "chicken pad thai" does to "pad thai"."""
    return any(a <= b or b <= a for a in _word_sets(one.keys) for b in _word_sets(other.keys))


@lru_cache(8192)
def _word_sets(keys: tuple[str, ...]) -> list[frozenset[str]]:
    return [frozenset(key.split()) for key in keys]


def fullest_names(offers: list[ScoredDish]) -> list[ScoredDish]:
    """A plain "burger" hands its score to the best named burger, if enough people vouch for one."""
    named = [offer for offer in offers if offer.entry.detail is Detail.SPECIFIC and offer.liked >= _VOUCHED]
    kept = {offer.entry.name: offer for offer in offers}
    for plain in offers:
        if plain.entry.detail is Detail.PLAIN and plain.mentions > 1 and not plain.noted:
            ending, course = f" {plain.entry.keys[0]}", plain.entry.course
            kinds = (o for o in named if o.entry.course is course and any(k.endswith(ending) for k in o.entry.keys))
            if (heir := next(kinds, None)) and heir.liked >= plain.liked / 15:
                kept[heir.entry.name] = heir._replace(score=max(heir.score, plain.score))
                del kept[plain.entry.name]
    return sorted(kept.values(), key=lambda offer: -offer.score)


def distinct(offers: Sequence[ScoredDish], limit: int) -> list[ScoredDish]:
    """The first offers that do not repeat each other."""
    chosen: list[ScoredDish] = []
    for offer in offers:
        if len(chosen) == limit:
            break
        if not any(alike(offer.entry, other.entry) for other in chosen):
            chosen.append(offer)
    return chosen
