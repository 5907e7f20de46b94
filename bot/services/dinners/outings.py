"""After the decision: warnings, reminders, ratings, where the group really went, and the history of outings."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.lifecycle import fetch
from bot.services.dinners.picks import explain
from bot.services.members.settings import profile_of
from bot.services.servers import Snapshot
from core.days import day_number
from core.dinner.change import Change
from core.dinner.model import Dinner, Rating
from core.dinner.plans import correct_outing
from core.dinner.rules import check_diner, place_visited
from core.errors import UserError
from core.places.answers import findings
from core.places.diets import Need
from core.places.place import MET, Place
from core.ranking.limits import Limit
from storage.state.answers import load_answers, withdraw_answers
from storage.state.database import Session
from storage.state.dinners import Visit, coming_dinners, latest_outings, save_change, visits_to
from storage.state.members import Profile, delete_rating, load_profiles, load_ratings, save_ratings


async def latest(context: Context, server_id: int) -> list[Dinner]:
    return await latest_outings(context.db, server_id, 120)


async def coming(context: Context, server_id: int) -> list[Dinner]:
    return await coming_dinners(context.db, server_id)


async def visits(context: Context, server: Snapshot, place: Place, viewer: int) -> list[Visit]:
    return await visits_to(context.db, server.id, place.id, viewer, server.now)


async def wanting_reminders(context: Context, server_id: int, members: Sequence[int]) -> list[int]:
    profiles = await load_profiles(context.db, server_id, members)
    return [member for member in members if profiles.get(member, Profile()).wants_reminders]


async def unconfirmed_needs(context: Context, dinner: Dinner, place: Place, member: int) -> list[Need]:
    """Return the member's needs that the place is not known to meet, by its facts or their own answers."""
    needs = dinner.request.needs_that_count((await profile_of(context, dinner.server, member)).preferences.needs)
    found = findings([place], {place.id: 0}, await load_answers(context.db, dinner.server, member))
    return [need for need in needs if (found.get((0, need)) or place.support(need)) not in MET]


async def objections(context: Context, dinner: Dinner, member: int) -> Sequence[Limit]:
    """Return which of the member's own limits rule out the winner, as far as that can be told just now."""
    with suppress(UserError):
        return (await explain(context, dinner, member))[0].objections
    return ()


async def rate(context: Context, server: Snapshot, dinner_id: int, member: int, stars: int) -> Dinner:
    """Rate the meal. If an import has dropped its place since, the rating waits for its return."""
    async with context.lock("dinner", dinner_id), context.db.transaction() as writing:
        dinner = (await fetch(context, server.id, dinner_id)).attended_by(member)
        place, _ = place_visited(dinner, member)
        return await _save_rating(writing, dinner, member, Rating(member, place, stars, day_number(server.now.date())))


async def correct(context: Context, dinner: Dinner, member: int, place: Place | None) -> Dinner:
    """Record that they went to this place or, without one, nowhere.

    The member's own rating follows, and their answers go. Nobody changes what another has said.
    """
    async with context.lock("dinner", dinner.id), context.db.transaction() as writing:
        dinner = correct_outing(await fetch(context, dinner.server, dinner.id), place)
        moved = None
        if rating := check_diner(dinner, member).rating:
            moved = replace(rating, place=place.id) if place else None
            if moved != rating:
                day = day_number(dinner.request.at.date())
                await withdraw_answers(writing, dinner.server, member, rating.place, day)
        return await _save_rating(writing, dinner, member, moved)


async def _save_rating(db: Session, dinner: Dinner, member: int, rating: Rating | None) -> Dinner:
    """Save the dinner, with this in place of the member's rating of it. One given since with /rate stays."""

    async def stored(place: str) -> Rating | None:
        return next((one for one in await load_ratings(db, dinner.server, member) if one.place == place), None)

    rater = check_diner(dinner, member)
    if rater.rating and rater.rating == await stored(rater.rating.place):
        await delete_rating(db, dinner.server, rater.rating)
        await save_ratings(db, dinner.server, filter(None, [rater.replaced_rating]))
    if rating:
        if earlier := await stored(rating.place):
            # The new one must be the newest, even if a change of time zone has set the date back.
            rating = replace(rating, day=max(rating.day, earlier.day))
        await save_ratings(db, dinner.server, [rating])
        dinner = dinner.with_participant(rater, rating=rating, replaced_rating=earlier)
    await save_change(db, Change(dinner))
    return dinner
