"""Phrases about restaurants' own menus and their prices, which Discord and the terminal share."""

from collections.abc import Collection, Sequence

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_decimal, get_currency_symbol

from bot.services.places.advice import Advice
from bot.wording import LOCALE, capitalised, counted, dotted, listed
from core.menus.items import MenuItem
from core.menus.judge import Contents, KitchenQuestion, notice_of
from core.menus.menu import Basis, Dish
from core.menus.published import MenuSource, Provider
from core.places.diets import NOT_KOSHER, NOT_VEGAN, RULED_OUT_BY, Food, Need
from core.places.place import PriceRange
from core.ranking.orders import TableOrder
from core.text import clip

GUESSES, TO_ASK = "A guess, from the cuisine", "Worth asking about"
_FOOD_NAMES = {"meat": Food.MEAT.value, "seafood": Food.SEAFOOD.value}
_FOOD_NAMES |= {str(food.name).lower(): food.value for food in Food} | {"something not kosher": NOT_KOSHER.value}
_LONGEST_NAME = 60
_WRITINGS = {Basis.REVIEWS: "review", Basis.NOTES: "note", Basis.MENU: "mention"}
_PROVIDERS = {Provider.WEBSITE: "from its website", Provider.OPERATOR: "imported", Provider.MEMBER: "from a member"}


def price(amount: float | None, currency: str) -> str:
    """Write an amount as "€14", "$9.50" or "120 kr", or return nothing if there is no amount."""
    return _in_currency(format_decimal(amount, "#,##0.00", LOCALE).removesuffix(".00"), currency) if amount else ""


def mains(prices: PriceRange | None) -> str:
    """Write the main courses' price range, such as "mains €14-19"."""
    if prices is None:
        return ""
    ends = dict.fromkeys(price(int(amount + 0.5), "") for amount in (prices.low, prices.high))
    return f"mains {_in_currency('-'.join(ends), prices.currency)}"


def _in_currency(number: str, currency: str) -> str:
    """A menu's currency is as it was printed: a sign, a code or a word."""
    sign = get_currency_symbol(currency, "en")
    return f"{number} {sign}" if sign[-1:].isalpha() else sign + number


def provenance(source: MenuSource) -> str:
    return f"{_PROVIDERS[source.provider]}, read {format_date(source.read, locale=LOCALE)}"


def dishes(order: TableOrder, heading: str = "Order") -> tuple[str, list[str]]:
    """Return a heading and the dishes under it. `heading` is used only for known dishes that suit everyone."""
    names = []
    for dish in order.dishes:
        label = dish.diet if dish.diet and dish.diet not in dish.name.lower() else ""
        avoided = f"may have {_foods(dish.avoided) or 'an animal product'}" if dish.avoided else ""
        meat = about_meat(dish.meat_must_be)
        question = asking(dish.question) or ("ask" if dish.ask and not meat else "")
        names.append(
            _with_remarks(
                f"{dish.name} {price(dish.price, dish.currency)}".rstrip(), label, avoided, question, meat, dish.remark
            )
        )
    if is_guessed(order):
        return GUESSES, names
    if order.suits_everyone:
        return heading, names
    if all(dish.ask for dish in order.dishes):
        return TO_ASK, names
    return "On the menu" if order.dishes[0].basis == Basis.MENU else "Known for", names


def cost(order: TableOrder, alone: bool = False) -> str:
    """Say what an order costs each diner. Dishes that may not feed everyone are no order, and get nothing."""
    if not (order.suits_everyone and order.cost_a_head):
        return ""
    amount = price(int(order.cost_a_head + 0.5), order.dishes[0].currency)
    return f"about {amount} with one main" if alone else f"about {amount} a head, with a main each"


def is_guessed(order: TableOrder) -> bool:
    return all(dish.basis == Basis.TYPICAL for dish in order.dishes)


def unfed(order: TableOrder, warned_of: Collection[Need] = ()) -> str:
    """Name the diets that have no main course. With no dish known, that would only repeat a warning about the place."""
    said = {*warned_of} if is_guessed(order) else set()
    diets = "; ".join(diet(key) for key in order.unfed if not said.issuperset(key.split("+")))
    return diets and f"No main course is known to be {diets}, so ask"


def diet(key: str) -> str:
    """Write one of `TableOrder.unfed`, such as "vegan+NUTS", as "vegan and free of nuts"."""
    parts = [part for part in key.split("+") if part not in Food.__members__]
    if foods := Food.named(Food.__members__.keys() & key.split("+")):
        parts.append(f"free of {_foods(foods)}")
    return listed(parts)


def dish_line(dish: Dish) -> str:
    """Write a dish with its price, what to ask about it, the menu's warning and any notice that gives cause to ask."""
    item = dish.item or MenuItem(dish.name)
    named = dotted(clip(dish.name, _LONGEST_NAME), price(item.price, item.currency))
    notice = notice_of(item, dish.question.about)
    return _with_remarks(named, asking(dish.question), item.warning, notice and f"the menu says: {notice}")


def _with_remarks(dish: str, *remarks: str) -> str:
    said = "; ".join(filter(None, remarks))
    return f"{dish} ({said})" if said else dish


def asking(question: KitchenQuestion) -> str:
    """Say what to ask the kitchen, such as "ask for it without dairy" or "ask if it is vegan"."""
    foods = question.without | question.about
    if foods & NOT_VEGAN or foods & NOT_KOSHER:
        need = Need.VEGAN if foods & NOT_VEGAN else Need.KOSHER
        others = _foods(foods & ~RULED_OUT_BY[need].value)
        request = f"ask if it is {need}" if question.about else f"ask for it {need}"
        return f"{request}, without {others}" if others else request
    if question.about:
        return f"ask if it has {_foods(foods)}"
    return f"ask for it without {_foods(foods)}" if foods else ""


def against(contents: Contents, avoided: int) -> str:
    """Say what rules a dish out for a diner, or else what they should ask."""
    if found := contents.contains & avoided:
        return f"not for you: {_foods(found) or 'an animal product'}"
    return asking(contents.question([avoided]))


def about_meat(needs: Sequence[Need]) -> str:
    return f"ask if the meat is {listed(needs)}" if needs else ""


def _foods(foods: int) -> str:
    """Write foods as "meat, fish or egg"."""
    names = []
    for name, these in _FOOD_NAMES.items():
        if foods & these == these:
            names.append(name)
            foods &= ~these
    return format_list(names, "or", LOCALE)


def about(advice: Advice) -> list[str]:
    """Say how much of the restaurant's own menu suits the readers, and whether it needs to be given again."""
    if advice.published is None:
        return []
    items, total = advice.menu.items, len(advice.published.foods)
    suiting, remarks = sum(not any(dish.question) for dish in items), []
    if suiting < total:
        remarks.append(f"{suiting:,} of {counted(total, 'item')} {'looks' if suiting == 1 else 'look'} right for you")
    if advice.published.outdated:
        remarks.append("saved without its warnings by an older Fairfork, so it needs reading again")
    return remarks


def branches(advice: Advice) -> str:
    count = len(advice.other_branches)
    return f"This is the nearest of {count + 1} places of that name." if count else ""


def with_support(dish: Dish, brief: bool = False) -> str:
    """Write a dish with how many liked it, of those who wrote about it. `brief` is for under a legend."""
    tally = f"liked in {dish.liked} of {counted(dish.comments, _WRITINGS[dish.basis])}"
    if dish.ordered or (brief and dish.basis is not Basis.NOTES):
        tally = f"{dish.liked} of {dish.comments}"
    return dotted(capitalised(dish_line(dish)), tally, times_ordered(dish))


def times_ordered(dish: Dish) -> str:
    return {0: "", 1: "ordered once"}.get(dish.ordered, f"ordered {dish.ordered:,} times")
