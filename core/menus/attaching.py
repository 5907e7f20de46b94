"""Attaching what reviews and notes say to the items of a restaurant's own menu."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from core.dishes.vocabulary import ANYTHING, Course, Detail, DishTerm
from core.menus.config import COURSE_WEIGHTS, MENUS
from core.menus.menu import MEAL_COURSES, Basis
from core.menus.published import Entry, PublishedMenu, searched_words
from core.menus.scoring import ScoredDish

_FILLERS = frozenset(("the", "a", "and", "with", "of", "our", "|"))
_ANYTHING = ANYTHING.value


def item_terms(menu: PublishedMenu) -> list[DishTerm]:
    """Each item as a dish. Its second key has its section's words too."""
    terms = []
    for entry in menu.entries:
        key = entry.key.removeprefix("the ") or entry.item.name
        keys = (key, searched_words(entry) if entry.key else key)
        terms.append(
            DishTerm(entry.item.name, keys, Detail.SPECIFIC, entry.course, entry.contains, False, "", entry.optional)
        )
    return terms


def attached(menu: PublishedMenu, terms: Sequence[DishTerm], scored: Iterable[ScoredDish]) -> list[ScoredDish]:
    """The menu's items in its own order, each with the figures of the dish that names it. Other dishes drop out.

    A name that fits several items, as "burger" may, gives its figures to none of them, but praise lifts them all.
    """
    index, naming, lifted = _ItemIndex(terms), dict[int, ScoredDish](), set[int]()
    # What members said goes first, and then the name that was used most.
    for dish in sorted(scored, key=lambda dish: (not dish.noted, -dish.mentions)):
        found = index.named_by(dish.term)
        if len(found) == 1:
            naming.setdefault(found[0], dish)
        elif dish.good:
            lifted.update(found)
    usual, dishes = _usual_prices(menu.entries), []
    for number, (entry, term) in enumerate(zip(menu.entries, terms, strict=True)):
        score = _unreviewed_score(entry, usual) * (MENUS.praised_kind_lift if number in lifted else 1)
        if number in naming:
            dish = naming[number]
            score += dish.score * dish.good
            dishes.append(dish._replace(term=term, score=score, item=entry.item, written_as=dish.term.name))
        else:
            dishes.append(ScoredDish(term, Basis.MENU, score, item=entry.item))
    return dishes


class _ItemIndex:
    """A menu's items by the words of their names."""

    def __init__(self, terms: Sequence[DishTerm]) -> None:
        self._terms = terms
        self._names = [_words(term.keys[0]) for term in terms]
        self._with_section = [_words(term.keys[1]) for term in terms]
        self._by_word = defaultdict[str, list[int]](list)
        for number, words in enumerate(self._with_section):
            for word in words:
                self._by_word[word].append(number)

    def named_by(self, dish: DishTerm) -> list[int]:
        """The first item of that very name, or else those whose names add to it, or else those that it adds to."""
        longer, shorter = {}, {}
        for key in dish.keys:
            words = _words(key)
            for number in self._by_word.get(key.rpartition(" ")[2], ()):
                name, course = self._names[number], self._terms[number].course
                if words in (name, self._with_section[number]):
                    return [number]
                if course is dish.course or {course, dish.course} <= MEAL_COURSES:
                    if words < self._with_section[number]:
                        longer[name] = number
                    elif name < words and len(name) > 1:
                        shorter[name] = number
        return list((longer or shorter).values())


def _words(key: str) -> frozenset[str]:
    return frozenset(key.split()) - _FILLERS


def _usual_prices(entries: Iterable[Entry]) -> dict[Course, float]:
    prices = defaultdict(list)
    for entry in entries:
        if entry.item.price:
            prices[entry.course].append(entry.item.price)
    return {course: median(found) for course, found in prices.items()}


def _unreviewed_score(entry: Entry, usual: Mapping[Course, float]) -> float:
    """A score that favours known dishes at their course's usual price, over children's portions and platters."""
    score, price = MENUS.unreviewed_item * COURSE_WEIGHTS[entry.course], entry.item.price
    if entry.course in usual:
        ratio = price / usual[entry.course] if price else 0.5
        score *= min(ratio, 1 / ratio, MENUS.usual_price_share)
    return score / 2 if entry.contains == _ANYTHING else score
