"""Scoring one place's dishes from its reviews and members' notes, and adapting them to diets."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, reduce
from operator import or_
from statistics import fmean
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from core.arrays import Floats
from core.dishes.spelling import key_of
from core.dishes.vocabulary import Detail, DishTerm, Vocabulary, shipped_vocabulary
from core.menus.config import COURSE_WEIGHTS, DETAIL_WEIGHTS, MENUS
from core.menus.items import MenuItem
from core.menus.menu import Basis, Dish, DishPreferences
from core.menus.profiles import DISLIKED, LIKED, Profile, Profiles, demand
from core.places.cuisines import with_parents
from core.places.diets import NOT_KOSHER, RULED_OUT_BY, Food, Support
from core.places.place import Place


class ScoredDish(msgspec.Struct, frozen=True, gc=False):
    """A dish at one place, with its score and the counts behind it."""

    term: DishTerm
    basis: Basis
    score: float
    mentions: int = 0
    liked: int = 0
    disliked: int = 0
    sentiment: float = 0.0
    noted: bool = False
    """Whether members gave a verdict on it."""
    without: int = 0
    """The `Food` flags to ask the kitchen to leave out."""
    item: MenuItem | None = None
    """Where the restaurant's own menu has it."""
    written_as: str = ""
    """What reviews and notes call that item."""

    @property
    def orderable(self) -> bool:
        """Whether it may be recommended. An item of the restaurant's own menu needs no praise, only no dislike."""
        return self.liked >= self.disliked if self.item else self.good

    @property
    def good(self) -> bool:
        return bool(is_good(self.mentions, self.liked, self.disliked, self.sentiment))

    def suits(self, diner: DishPreferences) -> bool:
        return not self.term.contains & int(diner.avoids)

    def for_menu(self) -> Dish:
        item = self.item or MenuItem(self.term.name)
        return Dish(
            name=self.term.name,
            basis=Basis.MENU if self.item else self.basis,
            mentions=self.mentions,
            liked=self.liked,
            sentiment=round(self.sentiment, 2),
            contains=Food(self.term.contains),
            course=self.term.course,
            ask=bool(self.without),
            without=Food(self.without),
            price=item.price,
            currency=item.currency,
            section=item.section,
            description=item.description,
            marks=item.marks,
        )


def is_good(mentions: Any, liked: Any, disliked: Any, sentiment: Any) -> Any:
    """Whether a dish is liked well enough to recommend. It takes one dish's figures, or columns of them."""
    return (liked > disliked) & (4 * liked > mentions) & (sentiment > 0)


def edible(dishes: Iterable[ScoredDish], diners: Sequence[DishPreferences]) -> list[ScoredDish]:
    """The dishes that suit some diner, each with what the table should ask to have left out."""
    diets = {diner.avoids.value for diner in diners} or {0}
    if diets == {0}:
        return list(dishes)
    suits_somebody = cache(lambda contains: any(not contains & avoids for avoids in diets))
    asked = (_as_asked(dish, diets) if dish.term.optional else dish for dish in dishes)
    return [dish for dish in asked if suits_somebody(dish.term.contains)]


def _as_asked(dish: ScoredDish, diets: set[int]) -> ScoredDish:
    term, without = dish.term, 0
    for avoids in diets:
        if term.contains & avoids and not term.essential & avoids:
            left_out = term.optional & avoids
            if term.without(left_out).contains & avoids:  # Meat with dairy: one of the two must go.
                left_out |= term.optional & Food.DAIRY.value or term.optional & Food.MEAT.value
            without |= left_out
    if not without:
        return dish
    return replace(dish, term=term.without(without), without=without, score=dish.score * MENUS.on_request_weight)


def informativeness(vocabulary: Vocabulary, places: Profiles) -> Floats:
    """For each dish, how much naming it tells a diner: little for common fries, and nothing for "soup"."""
    share_of_places = np.bincount(places.dish, minlength=len(vocabulary.entries)) / max(len(places.starts) - 1, 1)
    weights = [COURSE_WEIGHTS[term.course] * DETAIL_WEIGHTS.get(term.detail, 0.0) for term in vocabulary.entries]
    return np.array(weights) / (1 + 2 * share_of_places)


def reviewed_dishes(vocabulary: Vocabulary, profile: Profile, shares: Floats, informative: Floats) -> list[ScoredDish]:
    """The dishes that a place's reviews name most, scored by demand and approval."""
    approval = (profile.liked + 0.5) / (profile.mentions + 1)
    known_for = demand(profile, shares) * informative[profile.dish]
    chosen = np.argsort(-known_for, kind="stable")[: MENUS.candidates]
    chosen = chosen[known_for[chosen] > 0]
    counts = (column.astype(int) for column in (profile.mentions, profile.liked, profile.disliked))
    columns = (column[chosen].tolist() for column in (profile.dish, known_for * approval, *counts, profile.sentiment))
    return [ScoredDish(vocabulary.entries[n], Basis.REVIEWS, *figures) for n, *figures in zip(*columns, strict=True)]


def dishes_at(place: Place, reviewed: list[ScoredDish], noted: Iterable[tuple[DishTerm, float]]) -> list[ScoredDish]:
    """The dishes of reviews and notes together, best first, leaving out any that is the place's own name."""
    by_key = {dish.term.keys[0]: dish for dish in reviewed}
    remarks: dict[str, tuple[DishTerm, list[float]]] = {}
    for term, sentiment in noted:
        remarks.setdefault(term.keys[0], (term, []))[1].append(sentiment)
    for key, (term, sentiments) in remarks.items():
        by_key[key] = _with_notes(by_key.get(key), term, sentiments)
    name = key_of(place.name)
    dishes = [dish for key, dish in by_key.items() if not _is_own_name(key, name)]
    return as_served(place, best_first(_without_outliers(place, dishes)))


def best_first(dishes: Iterable[ScoredDish]) -> list[ScoredDish]:
    return sorted(dishes, key=lambda dish: -dish.score)


def as_served(place: Place, dishes: list[ScoredDish]) -> list[ScoredDish]:
    """The dishes, less the ingredients that the place's own diet rules out."""
    return [replace(dish, term=_as_served(place, dish.term)) for dish in dishes] if _never_served(place) else dishes


def _is_own_name(key: str, name: str) -> bool:
    """Whether a name means the place: "chicken basket" does at Joe's Chicken Basket, but a shipped dish never."""
    return key in name and (key == name or shipped_vocabulary().get(key) is None)


def _without_outliers(place: Place, dishes: list[ScoredDish]) -> list[ScoredDish]:
    """Drop single mentions of other cuisines' dishes at a well-reviewed place. They are mostly comparisons."""
    if sum(dish.mentions > 1 for dish in dishes) < MENUS.outlier_min_dishes:
        return dishes
    cuisines = with_parents(place.categories)
    return [dish for dish in dishes if dish.mentions > 1 or dish.basis is Basis.NOTES or dish.term.cuisine in cuisines]


def _with_notes(reviewed: ScoredDish | None, term: DishTerm, sentiments: list[float]) -> ScoredDish:
    """Members' figures add to the reviews', or replace them where the two disagree."""
    liked, disliked = sum(value >= LIKED for value in sentiments), sum(value <= DISLIKED for value in sentiments)
    weight = MENUS.note_weight * COURSE_WEIGHTS[term.course] * DETAIL_WEIGHTS.get(term.detail, MENUS.vague_name_weight)
    score = weight * sum(sentiments)
    own = ScoredDish(term, Basis.NOTES, max(score, 0.01), len(sentiments), liked, disliked, fmean(sentiments))
    own = replace(own, noted=own.good or disliked > liked)
    if reviewed is None or (own.noted and not (own.good and reviewed.good)):
        return own
    mentions = reviewed.mentions + own.mentions
    return replace(
        reviewed,
        score=max(reviewed.score + score, reviewed.score / 2),
        mentions=mentions,
        liked=reviewed.liked + liked,
        disliked=reviewed.disliked + disliked,
        sentiment=(reviewed.sentiment * reviewed.mentions + sum(sentiments)) / mentions,
        noted=own.noted,
    )


def _never_served(place: Place) -> int:
    """The `Food` flags that the place's own diet rules out: the burger at a wholly vegan place holds no beef."""
    return reduce(or_, (RULED_OUT_BY[need].value for need, how in place.supports.items() if how is Support.ONLY), 0)


def _as_served(place: Place, term: DishTerm) -> DishTerm:
    absent = _never_served(place)
    if absent & NOT_KOSHER.value and term.usual & Food.MEAT.value:
        absent |= Food.DAIRY.value
    elif absent & NOT_KOSHER.value and term.ingredients & Food.DAIRY.value:
        absent |= Food.MEAT.value if term.usual & ~term.optional & Food.DAIRY.value else Food.DAIRY.value
    return term.without(absent) if absent else term


def served_at(place: Place, dishes: list[ScoredDish]) -> list[ScoredDish]:
    """`as_served`, less the dishes that cannot be made without those ingredients."""
    absent = _never_served(place)
    return as_served(place, [dish for dish in dishes if not dish.term.essential & absent])


def alike(one: DishTerm, other: DishTerm) -> bool:
    """Whether one name only adds words to the other, as "chicken pad thai" does to "pad thai"."""
    return any(a <= b or b <= a for a in _word_sets(one.keys) for b in _word_sets(other.keys))


@lru_cache(8192)
def _word_sets(keys: tuple[str, ...]) -> list[frozenset[str]]:
    return [frozenset(key.split()) for key in keys]


def most_specific(dishes: list[ScoredDish]) -> list[ScoredDish]:
    """Replace a plain name such as "burger" by the best specific one, if enough people liked that."""
    named = [dish for dish in dishes if dish.term.detail is Detail.SPECIFIC and dish.liked >= MENUS.specific_name_likes]
    kept = {dish.term.name: dish for dish in dishes}
    for plain in dishes:
        if plain.term.detail is Detail.PLAIN and plain.mentions > 1 and not plain.noted:
            ending, course = f" {plain.term.keys[0]}", plain.term.course
            same_course = (dish for dish in named if dish.term.course is course)
            kinds = (dish for dish in same_course if any(key.endswith(ending) for key in dish.term.keys))
            if (specific := next(kinds, None)) and specific.liked >= plain.liked / 15:
                kept[specific.term.name] = replace(specific, score=max(specific.score, plain.score))
                del kept[plain.term.name]
    return best_first(kept.values())


def distinct(dishes: Sequence[ScoredDish], limit: int) -> list[ScoredDish]:
    """The first dishes that do not repeat each other."""
    chosen: list[ScoredDish] = []
    for dish in dishes:
        if len(chosen) == limit:
            break
        if not any(alike(dish.term, other.term) for other in chosen):
            chosen.append(dish)
    return chosen
