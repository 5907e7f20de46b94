"""After the decision: ratings, where the group really went, and the history of outings."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.lifecycle import fetch
from bot.services.members.ratings import day_number
from bot.services.servers import identify, open_server
from core.dinner.change import Change
from core.dinner.model import Dinner, Participant, Rating
from core.dinner.recap import MIN_OUTINGS, Recap
from core.dinner.rules import check_attended, place_visited
from core.dinner.voting import correct_outing
from core.places.answers import agreed
from core.places.diets import Need, Support
from core.places.place import Place
from core.ranking.needs import doubts
from core.ranking.picks import Pick
from storage.state.answers import private_answers
from storage.state.database import Session
from storage.state.dinners import latest_outings, save_change
from storage.state.members import delete_rating, load_profile, load_ratings, save_ratings
from storage.state.stars import published_stars


async def latest(context: Context, server_id: int, count: int) -> list[Dinner]:
    return await latest_outings(context.db, server_id, count)


async def recap(context: Context, server_id: int, dinners: Sequence[Dinner]) -> Recap | None:
    """Summarise those of the dinners that have happened, if there are enough."""
    past = [dinner for dinner in dinners if dinner.meal_at <= context.now()]
    if len(past) < MIN_OUTINGS:
        return None
    area = (await open_server(context, server_id, needs_places=False)).area
    rows = area.rows_of(dinner.went_to[0] for dinner in past if dinner.went_to)
    places = {area.places[row].id: area.places[row] for row in rows}
    return Recap.of(past, places, await published_stars(context.db, server_id))


async def unconfirmed_needs(context: Context, dinner: Dinner, winner: Pick, member: int) -> list[Need]:
    needs = (await load_profile(context.db, dinner.server, member)).preferences.needs
    found = agreed((await private_answers(context.db, dinner.server, [member]))[member])
    return [need for need in doubts(winner.place, needs) if found.get((winner.place_id, need)) != Support.YES]


async def rate(context: Context, server_id: int, dinner_id: int, member: int, stars: int) -> str:
    """Return the place's name. If an import has dropped the place since, the rating waits for its return."""
    today = (await open_server(context, server_id)).now.date()
    async with _locked(context, server_id, dinner_id) as (writing, dinner):
        rater, (place, name) = check_attended(dinner, member), place_visited(dinner, member)
        await _withdraw(writing, server_id, rater)
        rater = await _give(writing, server_id, rater, Rating(member, place, stars, day_number(today)))
        participants = [rater if one.member == member else one for one in dinner.party.participants]
        await save_change(writing, Change(dinner.with_participants(participants)))
    return name


async def did_not_go(context: Context, server_id: int, dinner_id: int, member: int) -> Dinner:
    return await _move(context, server_id, dinner_id, member, None)


async def went_elsewhere(context: Context, server_id: int, dinner_id: int, member: int, name: str) -> Dinner:
    check_attended(await fetch(context, server_id, dinner_id), member)
    advice = "Give its full name, with the street if it has branches. A new place needs `/place add` first."
    place = await identify(context, await open_server(context, server_id), name, advice)
    return await _move(context, server_id, dinner_id, member, place)


@asynccontextmanager
async def _locked(context: Context, server_id: int, dinner_id: int) -> AsyncIterator[tuple[Session, Dinner]]:
    """Yield a transaction and the dinner, so that an outing and its ratings change together."""
    async with context.lock("dinner", dinner_id):
        dinner = await fetch(context, server_id, dinner_id)
        async with context.db.transaction() as writing:
            yield writing, dinner


async def _move(context: Context, server_id: int, dinner_id: int, member: int, place: Place | None) -> Dinner:
    """Move the outing and its ratings. With no place, the participants keep the ratings, which count for nothing."""
    async with _locked(context, server_id, dinner_id) as (writing, dinner):
        moved, participants = correct_outing(dinner, member, place).dinner, []
        for one in moved.party.participants:
            if dinner.went_to:
                await _withdraw(writing, server_id, one)
            rating = place and one.rating and replace(one.rating, place=place.id, note="", note_stars=None)
            participants.append(await _give(writing, server_id, one, rating) if rating else one)
        await save_change(writing, change := Change(moved.with_participants(participants)))
    return change.dinner


async def _give(db: Session, server_id: int, rater: Participant, rating: Rating) -> Participant:
    earlier = await _rating_of(db, server_id, rater.member, rating.place)
    # This one must be the newest, even if a change of time zone has set the date back.
    await save_ratings(db, server_id, [replace(rating, day=max(rating.day, earlier.day)) if earlier else rating])
    return replace(rater, rating=await _rating_of(db, server_id, rater.member, rating.place), replaced_rating=earlier)


async def _withdraw(db: Session, server_id: int, rater: Participant) -> None:
    """Take back the rater's rating of the meal, unless they have since rated the place by name."""
    if rater.rating and rater.rating == await _rating_of(db, server_id, rater.member, rater.rating.place):
        await delete_rating(db, server_id, rater.rating)
        await save_ratings(db, server_id, filter(None, [rater.replaced_rating]))


async def _rating_of(db: Session, server_id: int, member: int, place: str) -> Rating | None:
    return next((one for one in await load_ratings(db, server_id, [member]) if one.place == place), None)
