"""After the meal: ratings, where the group really went, and one fact that the map lacks."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners import voting
from bot.services.members.ratings import day_number
from bot.services.places import editing
from bot.services.places.lookup import identify
from bot.services.servers import open_server
from core.errors import UserError
from core.places.diets import Need, Support
from core.places.place import Place
from storage.state.database import Session
from storage.state.dinners import Dinner, Participant, save_dinner
from storage.state.members import Rating, delete_rating, load_ratings, save_ratings

PRICE = "price"
FACTS = (PRICE, Need.STEP_FREE, Need.VEGAN)


async def missing_fact(context: Context, dinner: Dinner) -> str | None:
    """Chosen by the place alone: a question that followed the diners' needs would give them away."""
    home = await open_server(context, dinner.server, needs_places=False)
    if not dinner.went_to or dinner.went_to[0] not in home.area.rows or home.settings.only_admins_edit:
        return None
    place = home.area.places[home.area.rows[dinner.went_to[0]]]
    return next((fact for fact in FACTS if (place.price if fact == PRICE else place.support(Need(fact))) is None), None)


async def answer_fact(context: Context, dinner: Dinner, editor: editing.Editor, fact: str, answer: str) -> Place:
    changes = {"price": int(answer)} if fact == PRICE else {"supports": {Need(fact): Support(answer)}}
    return await editing.correct(context, editor, _visited(dinner, editor.member)[0], changes)


async def rate(context: Context, server: int, dinner_id: int, member: int, stars: int) -> str:
    """Return the place's name. If an import has dropped the place since, the rating waits for its return."""
    today = (await open_server(context, server)).now.date()
    async with _changing(context, server, dinner_id) as (writing, dinner):
        seat, (place, name) = check_diner(dinner, member), _visited(dinner, member)
        await _withdraw(writing, server, seat)
        await _give(writing, server, seat, Rating(member, place, stars, day_number(today)))
    return name


async def did_not_go(context: Context, server: int, dinner_id: int, member: int) -> Dinner:
    async with _changing(context, server, dinner_id) as (writing, dinner):
        check_diner(dinner, member)
        await _move(writing, dinner, None)
    return dinner


async def went_elsewhere(context: Context, server: int, dinner_id: int, member: int, name: str) -> Dinner:
    check_diner(await voting.fetch(context, server, dinner_id), member)
    advice = "Give its full name, with the street if it has branches. A new place needs `/place add` first."
    place = await identify(context, await open_server(context, server), name, advice)
    async with _changing(context, server, dinner_id) as (writing, dinner):
        await _move(writing, dinner, (place.id, place.name))
        for seat in dinner.party.seats:
            seat.owed = 0.0  # Nobody made the compromise that the vote asked for.
    return dinner


def check_diner(dinner: Dinner, member: int) -> Participant:
    if seat := dinner.seat_of(member):
        return seat
    raise UserError("That is for those who were at this dinner. You can rate any place with `/rate`.")


def _visited(dinner: Dinner, member: int) -> tuple[str, str]:
    check_diner(dinner, member)
    if dinner.went_to is None:
        raise UserError("Someone said that you didn't go. If you did, say where with “Somewhere else”.")
    return dinner.went_to


@asynccontextmanager
async def _changing(context: Context, server: int, dinner_id: int) -> AsyncIterator[tuple[Session, Dinner]]:
    """An outing and its ratings change in one transaction."""
    async with context.lock("dinner", dinner_id):
        dinner = await voting.fetch(context, server, dinner_id)
        async with context.db.transaction() as writing:
            yield writing, dinner
            await save_dinner(writing, dinner)


async def _move(db: Session, dinner: Dinner, went_to: tuple[str, str] | None) -> None:
    """The meal's ratings go along. With nowhere to go, they wait on the seats and count for nothing."""
    for seat in dinner.party.seats:
        if dinner.went_to:
            await _withdraw(db, dinner.server, seat)
        if went_to and seat.rating:
            await _give(db, dinner.server, seat, replace(seat.rating, place=went_to[0], note="", note_stars=None))
    dinner.went_to = went_to


async def _give(db: Session, server: int, seat: Participant, rating: Rating) -> None:
    earlier = await _rating_of(db, server, seat.member, rating.place)
    # This one must be the newest, even if a change of time zone has set the date back.
    await save_ratings(db, server, [replace(rating, day=max(rating.day, earlier.day)) if earlier else rating])
    seat.rating, seat.replaced_rating = await _rating_of(db, server, seat.member, rating.place), earlier


async def _withdraw(db: Session, server: int, seat: Participant) -> None:
    """A rating that they have since given the place by name is theirs to keep."""
    if seat.rating and seat.rating == await _rating_of(db, server, seat.member, seat.rating.place):
        await delete_rating(db, server, seat.rating)
        await save_ratings(db, server, filter(None, [seat.replaced_rating]))


async def _rating_of(db: Session, server: int, member: int, place: str) -> Rating | None:
    return next((one for one in await load_ratings(db, server, [member]) if one.place == place), None)
