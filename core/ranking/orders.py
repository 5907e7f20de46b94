"""The dishes to name for a table, and whether they may be called its order."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import reduce
from operator import or_

import msgspec

from core.area import Area
from core.dishes.food_words import MEAT
from core.dishes.vocabulary import MEAL_COURSES, Course
from core.menus.items import Mark, MenuItem
from core.menus.judge import Contents, KitchenQuestion, Verdict, diets_of
from core.menus.menu import Dish, Note
from core.menus.ordering import TableNeeds, choose_order, cost_a_head, worth_asking_about
from core.menus.scoring import distinct, most_specific
from core.menus.serving import is_served
from core.places.diets import RULED_OUT_BY, Food, Need, Support
from core.places.place import Kind, Place
from core.ranking.diner import PublicView
from core.requests.request import Preferences

_MOST_GUESSES, _MOST_TO_ASK = 3, 2
_LABELLED_DIETS = (Need.VEGAN, Need.VEGETARIAN)
"""A dish's words can show that it meets these. Of any other diet they can only show that it may break it."""


class SuggestedDish(msgspec.Struct, frozen=True):
    """One dish, as it is named to a table. It is stored with a dinner's picks."""

    name: str
    basis: str
    vegetarian: bool
    course: Course
    ask: bool = False
    """Whether some diner must ask the kitchen before eating it."""
    remark: str = ""
    """The menu's own warning."""
    price: float | None = None
    currency: str = ""
    question: KitchenQuestion = KitchenQuestion()
    diet: Need | None = None
    """The diners' diet that it suits, where other dishes of the order do not."""
    avoided: int = 0
    """The foods in it that some diner avoids."""
    meat_must_be: tuple[Need, ...] = ()
    """As `unconfirmed_meat` gives it."""


class TableOrder(msgspec.Struct, frozen=True):
    """Known dishes or, where there are none, guesses. For a diner with no main course, some worth asking about."""

    dishes: list[SuggestedDish]
    suits_everyone: bool
    unfed: list[str]
    """Each diet for which no main course is known here: its needs and foods joined by "+", as in "vegan+NUTS"."""
    cost_a_head: float | None = None
    """One of its main courses, on average, and a share of the rest. None unless every dish has a price."""


def table_order(
    area: Area,
    row: int,
    view: PublicView,
    notes: Sequence[Note] = (),
    craving: str = "",
    budget: float | None = None,
    unwanted: Sequence[str] = (),
    at: datetime | None = None,
) -> TableOrder:
    """What the diners might order together. `at` is the meal's local time, and None is dinner on no particular day."""
    menus, published = area.menus, area.published.menu(row)
    place, model_row = area.places[row], area.model_row(row)
    stated = [diner.preferences for diner in view.diners]
    tastes = [diner.dish_preferences for diner in view.diners]
    diets = [taste.avoids.value for taste in tastes] or [0]
    avoided = reduce(or_, (one.avoids.value for one in stated), 0)
    table = TableNeeds(diets, view.size, avoided, budget, needs_mains=place.kind is not Kind.SWEETS)

    def wanted(dishes: list[Dish]) -> list[Dish]:
        refused = {dish.name for name in unwanted for dish in menus.cravings.satisfying(name, dishes)}
        return [dish for dish in dishes if dish.name not in refused]

    known = menus.dishes_at(place, model_row, notes, published)
    on_offer = [dish for dish in known if dish.orderable and (is_served(dish.item, at) if dish.item else not published)]
    on_offer = menus.personalised(most_specific(wanted(on_offer)), tastes)
    order = choose_order(on_offer, table, menus.cravings.satisfying(craving, on_offer))
    hungry = [diet for diet in dict.fromkeys(diets) if not table.is_fed(diet, order)]
    for diet in hungry:
        to_ask = [dish for dish in worth_asking_about(on_offer, [diet]) if dish.course in MEAL_COURSES]
        order += [dish for dish in to_ask[: max(1, _MOST_TO_ASK // len(hungry))] if dish not in order]
    # Under dishes that do not suit, only a kitchen devoted to the diet needs no warning.
    enough = [Support.ONLY] if order or published else [Support.ONLY, Support.YES]
    if not order and not published:
        each = [wanted(menus.guesses(place, model_row, known, [diet | avoided], craving)) for diet in hungry]
        order = distinct([guesses[0] for guesses in each if guesses] + each[0], _MOST_GUESSES)

    needs = {need for one in stated for need in one.needs}
    unfed = (
        _diet_key(one)
        for one, diet in zip(stated, diets, strict=False)
        if diet in hungry and (one.avoids or any(place.support(need) not in enough for need in _diets_of(one)))
    )
    return TableOrder(
        [_suggested(dish, order, table, needs, place) for dish in order],
        suits_everyone=view.is_complete and not hungry,
        unfed=list(dict.fromkeys(unfed)),
        cost_a_head=cost_a_head(order, view.size),
    )


def _suggested(dish: Dish, order: list[Dish], table: TableNeeds, needs: set[Need], place: Place) -> SuggestedDish:
    """The dish with what tells each diner whether it is for them."""
    contents, item = dish.contents, dish.item or MenuItem(dish.name)
    diet, avoided = None, table.off_the_table
    for need in sorted(needs, reverse=True):
        foods = RULED_OUT_BY[need].value
        suiting = [other for other in order if other.contents.verdict(foods) is Verdict.SUITS]
        # With no dish to label, one that is ruled out would look the safest.
        if need not in _LABELLED_DIETS or not suiting:
            avoided |= foods
        elif dish in suiting and not all(other.contents.can_suit(foods) for other in order):
            diet = need
    meat_must_be = unconfirmed_meat(contents, item, needs, place)
    question = contents.question(table.diets)
    return SuggestedDish(
        dish.name,
        dish.basis,
        bool(diets_of(contents)[Need.VEGETARIAN]),
        dish.course,
        bool(any(question) or meat_must_be),
        item.warning,
        item.price,
        item.currency,
        question,
        diet,
        contents.contains & avoided,
        meat_must_be,
    )


def unconfirmed_meat(
    contents: Contents, item: MenuItem | None, needs: Collection[Need], place: Place
) -> tuple[Need, ...]:
    """Halal or kosher, where it is needed, and neither the place nor its menu confirms it of this dish's meat."""
    # A dish that may have pork is asked about already. One that may have chicken stock would pass.
    doubted = 0 if contents.unsure & Food.PORK.value else contents.unsure
    return tuple(
        need
        for need in (Need.HALAL, Need.KOSHER)
        if need in needs and not (item and Mark(need) in item.marks) and place.support(need) is not Support.ONLY
        if (contents.contains | doubted) & MEAT and not contents.contains & RULED_OUT_BY[need].value
    )


def _diets_of(stated: Preferences) -> list[Need]:
    return [need for need in stated.needs if RULED_OUT_BY[need]]


def _diet_key(stated: Preferences) -> str:
    return "+".join([*_diets_of(stated), *(str(food.name) for food in stated.avoids)])
