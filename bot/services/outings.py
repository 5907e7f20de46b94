"""After the meal: ratings, where the group really went, and one fact that the map lacks."""

from datetime import timedelta

from bot.services import places, ratings
from bot.services.context import Context
from bot.services.homes import open_home
from bot.services.lookup import identify
from core.diets import Need, Support
from core.errors import UserError
from core.places import Place
from storage.state.dinners import Dinner

ASK_AFTER = timedelta(hours=2)
PRICE = "price"
FACTS = (PRICE, Need.STEP_FREE, Need.VEGAN)


async def missing_fact(context: Context, dinner: Dinner) -> str | None:
    """Chosen by the place alone: a question that followed the diners' needs would give them away."""
    home = await open_home(context, dinner.server, needs_places=False)
    if not dinner.went_to or dinner.went_to[0] not in home.area.rows or home.settings.only_admins_edit:
        return None
    place = home.area.places[home.area.rows[dinner.went_to[0]]]
    return next((fact for fact in FACTS if (place.price if fact == PRICE else place.support(Need(fact))) is None), None)


async def answer_fact(context: Context, dinner: Dinner, editor: places.Editor, fact: str, answer: str) -> Place:
    changes = {"price": int(answer)} if fact == PRICE else {"supports": {Need(fact): Support(answer)}}
    return await places.correct(context, editor, _visited(dinner, editor.member)[0], changes)


async def rate(context: Context, dinner: Dinner, member: int, stars: int) -> str:
    """Return the place's name. If an import has dropped the place since, the rating waits for its return."""
    place, name = _visited(dinner, member)
    await ratings.rate_place(context, await open_home(context, dinner.server), member, place, stars)
    return name


def did_not_go(dinner: Dinner, member: int) -> None:
    check_diner(dinner, member)
    dinner.went_to = None


async def went_elsewhere(context: Context, dinner: Dinner, member: int, name: str) -> None:
    check_diner(dinner, member)
    advice = "Give its full name, with the street if it has branches. A new place needs `/place add` first."
    place = await identify(context, await open_home(context, dinner.server), name, advice)
    dinner.went_to = place.id, place.name
    for seat in dinner.party.seats:
        seat.owed = 0.0  # Nobody made the compromise that the vote asked for.


def check_diner(dinner: Dinner, member: int) -> None:
    if dinner.seat_of(member) is None:
        raise UserError("That is for those who were at this dinner. You can rate any place with `/rate`.")


def _visited(dinner: Dinner, member: int) -> tuple[str, str]:
    check_diner(dinner, member)
    if dinner.went_to is None:
        raise UserError("Someone said that you didn't go. If you did, say where with “Somewhere else”.")
    return dinner.went_to
