"""Attaching what reviews and notes say to the items of a restaurant's own menu."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import median
from threading import Lock

from cachetools import LRUCache, cached
from msgspec.structs import replace

from core.dishes.spelling import key_of
from core.dishes.vocabulary import ANYTHING, Course, Detail, DishTerm
from core.menus.config import COURSE_WEIGHTS, MENUS
from core.menus.menu import MEAL_COURSES, Basis
from core.menus.published import Entry, PublishedMenu, searched_words
from core.menus.scoring import ScoredDish

_FILLERS = frozenset(("the", "a", "and", "with", "of", "our", "|"))
_ANYTHING = ANYTHING.value


class MenuItems:
    """A menu's items as dishes, with an index by the words of their names."""

    def __init__(self, menu: PublishedMenu) -> None:
        self.menu, self.terms = menu, [_term(entry) for entry in menu.entries]
        usual = _usual_prices(menu.entries)
        self._unreviewed = [
            ScoredDish(term, Basis.MENU, _unreviewed_score(entry, usual), item=entry.item)
            for entry, term in zip(menu.entries, self.terms, strict=True)
        ]
        self._by_word = defaultdict[str, list[int]](list)
        for number, term in enumerate(self.terms):
            for word in term.keys[1].split():
                self._by_word[word].append(number)

    def attached(self, scored: Iterable[ScoredDish]) -> list[ScoredDish]:
        """The items in the menu's order, each with the figures of the dish that names it. Other dishes drop out.

        A name that fits several items, as "burger" may, gives its figures to none of them, but praise lifts them all.
        """
        naming, lifted = dict[int, ScoredDish](), set[int]()
        # What members said goes first, and then the name that was used most.
        for dish in sorted(scored, key=lambda dish: (not dish.noted, -dish.mentions)):
            found = self._named_by(dish.term)
            if len(found) == 1:
                naming.setdefault(found[0], dish)
            elif dish.good:
                lifted.update(found)
        items = list(self._unreviewed)
        for number in lifted:
            items[number] = replace(items[number], score=items[number].score * MENUS.praised_kind_lift)
        for number, dish in naming.items():
            item, score = items[number], items[number].score + dish.score * dish.good
            items[number] = replace(dish, term=item.term, score=score, item=item.item, written_as=dish.term.name)
        return items

    def named_in(self, text: str) -> list[DishTerm]:
        """The items whose whole names are in the text."""
        words = f" {key_of(text)} "
        likely = sorted({number for word in words.split() for number in self._by_word.get(word, ())})
        return [*{term.keys[0]: term for n in likely if f" {(term := self.terms[n]).keys[0]} " in words}.values()]

    def _named_by(self, dish: DishTerm) -> list[int]:
        """The first item of that very name, or else those whose names add to it, or else those that it adds to."""
        longer, shorter = {}, {}
        for key in dish.keys:
            words = _words(key)
            for number in self._by_word.get(key.rpartition(" ")[2], ()):
                (name, with_section), course = map(_words, self.terms[number].keys), self.terms[number].course
                if words in (name, with_section):
                    return [number]
                if course is dish.course or {course, dish.course} <= MEAL_COURSES:
                    if words < with_section:
                        longer[name] = number
                    elif name < words and len(name) > 1:
                        shorter[name] = number
        return list((longer or shorter).values())


@cached(LRUCache(10_000, getsizeof=lambda items: len(items.terms)), key=id, lock=Lock())
def items_of(menu: PublishedMenu) -> MenuItems:
    """Cached for the menus that `MenuBook` keeps."""
    return MenuItems(menu)


def _term(entry: Entry) -> DishTerm:
    """Its second key has its section's words too."""
    key = entry.key.removeprefix("the ") or entry.item.name
    keys = (key, searched_words(entry) if entry.key else key)
    return DishTerm(entry.item.name, keys, Detail.SPECIFIC, entry.course, entry.contains, False, "", entry.optional)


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
