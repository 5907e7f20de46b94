"""What ranking asks of each published menu. Every answer is one number, for `MenuBook.column`; NaN is unknown."""

from math import nan

from core.dishes.vocabulary import MEAL_COURSES, Detail, DishTerm
from core.menus.published import MenuSummary

A_CHOICE = 2
"""So many main courses that suit a diet confirm it. One is "limited"."""
_ENOUGH_MAINS = 6
"""With fewer than so many that are understood, a menu may be a part of the whole, and what it lacks is unknown."""
_MOST_IMITATIONS = 2
"""So many main courses may always be imitations, as the "chicken burger" of a vegan cafe is."""


def mains_without(menu: MenuSummary, avoided: int) -> float:
    """How many main courses, up to `A_CHOICE`, are free of these foods. It is 0 only if most are ruled out."""
    suiting = 0
    for foods, _ in menu.mains:
        if not foods & avoided:
            suiting += 1
            if suiting == A_CHOICE:
                break
    if suiting:
        return suiting
    ruled_out = sum([number for foods, number in menu.understood.items() if foods & avoided])
    return 0 if ruled_out >= max(_ENOUGH_MAINS, len(menu.mains) / 2) else nan


def offers(menu: MenuSummary, dish: DishTerm, avoided: int) -> float:
    """1 if an item is a kind of this dish and free of these foods, or else 0. A crab cake is no cake."""
    courses = MEAL_COURSES if dish.course in MEAL_COURSES else {dish.course}
    for key in (f" {key} " for key in dish.keys):
        at, line = 0, 0
        while (found := menu.words.find(key, at)) >= 0:
            at, line = found + 1, line + menu.words.count("\n", at, found)
            if not menu.foods[line] & avoided and (dish.detail <= Detail.PART or menu.courses[line] in courses):
                return 1
    return 0 if len(menu.mains) >= _ENOUGH_MAINS else nan


def mostly_holds(menu: MenuSummary, foods: int) -> bool:
    holding = sum(number for own, number in menu.understood.items() if own & foods)
    return holding > max(_MOST_IMITATIONS, sum(menu.understood.values()) / 2)
