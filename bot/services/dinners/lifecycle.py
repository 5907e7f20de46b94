"""Changing a dinner: load it, apply a transition, get the picks that it calls for, and save it with its messages."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from datetime import datetime

from bot.services.context import Context
from bot.services.dinners.recommendations import recommend_for_members
from bot.services.servers import ServerContext, follow_places, open_server
from core.dinner import events, reminders, voting
from core.dinner.change import Change, Rerank, Transition
from core.dinner.model import CardContext, Dinner, Party, Shortlist
from core.dinner.rules import TIMING
from core.errors import UserError
from core.ranking.recommend import FIRST_PICKS, Selection
from core.requests.request import DinnerRequest
from storage.state import dinners, members
from storage.state.outbox import new_id


async def start(
    context: Context,
    server: ServerContext,
    channel: int,
    host: int,
    party: Party,
    request: DinnerRequest,
    minutes: int = 0,
    remark: str = "",
    alternatives: Sequence[datetime] = (),
) -> Dinner:
    change = voting.start(
        new_id(), server.id, channel, host, party, request, server.now, minutes, remark, alternatives=alternatives
    )
    return await _save(context, await complete(context, change, server))


async def fetch(context: Context, server_id: int, dinner_id: int) -> Dinner:
    await follow_places(context, server_id)
    if dinner := await dinners.load_dinner(context.db, server_id, dinner_id):
        return dinner
    raise UserError("That dinner is gone. Start a new one with `/dinner`.")


async def apply(context: Context, server_id: int, dinner_id: int, transition: Transition) -> Dinner:
    """Change a dinner under its lock, so that simultaneous clicks each count and only one of them can decide."""
    async with context.lock("dinner", dinner_id):
        return await _apply(context, await fetch(context, server_id, dinner_id), transition)


async def advance(context: Context, server_id: int, dinner_id: int) -> None:
    """Take the step that the clock has made due."""
    async with context.lock("dinner", dinner_id):
        dinner, zone = await fetch(context, server_id, dinner_id), None
        if dinner.remind_at and dinner.due_at and context.now() < dinner.due_at:
            await _apply(context, dinner, lambda due: reminders.remind(due, context.now()))
            return
        called_again = await dinners.was_called_again(context.db, dinner, TIMING.same_meal)
        if dinner.is_being_planned:
            with suppress(UserError):
                zone = (await local_time(context, server_id)).tzinfo
        await _apply(context, dinner, lambda due: events.advance(due, context.now(), zone, called_again))


async def local_time(context: Context, server_id: int) -> datetime:
    return (await open_server(context, server_id, needs_places=False)).now


async def last_party(context: Context, server_id: int, member: int) -> Party:
    if party := await dinners.last_party(context.db, server_id, member):
        return party
    raise UserError("You have no earlier dinner to repeat. Mention the diners, or type `pick`.")


async def known_members(context: Context, server_id: int) -> list[int]:
    """The members who have a profile or have been to a dinner."""
    return await members.known_members(context.db, server_id)


async def complete(context: Context, change: Change, server: ServerContext | None = None) -> Change:
    """Give a change the picks that it calls for, until it calls for none."""
    while rerank := change.rerank:
        shortlist = None
        with suppress(UserError) if rerank.optional else nullcontext():
            server = server or await open_server(context, change.dinner.server, needs_places=rerank.optional)
            shortlist = await _shortlist(context, server, change.dinner, rerank)
        change = voting.with_picks(change, shortlist, context.now())
    return change


async def _shortlist(context: Context, server: ServerContext, dinner: Dinner, rerank: Rerank) -> Shortlist:
    selection = Selection(
        rerank.count or max(len(dinner.ranked_picks), FIRST_PICKS),
        [pick.place_id for pick in rerank.keep],
        [one.place_id for one in dinner.candidates if one.passed_over],
        [one.place_id for one in dinner.candidates if one.vetoed],
        # With more diners, a missing place points at none of them.
        holds_one_back=len(set(dinner.party.members) - {dinner.host}) == 1 and not dinner.picks,
        suggested=[one.place_id for one in dinner.candidates if one.is_suggested],
    )
    request, party = server.centred(dinner.request), dinner.party
    if not server.area.places:
        card = CardContext(miles=server.settings.miles, zone_is_guessed=server.zone_is_guessed, has_places=False)
        return Shortlist(request, [], {member: {} for member in party.members}, card)
    found = await recommend_for_members(
        context, server, dinner.channel, request, party.members, party.guests, selection
    )
    source, miles = server.area.facts.source, server.settings.miles
    card = CardContext(source, miles, server.zone_is_guessed, found.strangers, found.no_results, unknown=found.unknown)
    return Shortlist(request, found.picks, found.happiness, card)


async def _apply(context: Context, dinner: Dinner, transition: Transition) -> Dinner:
    change = await complete(context, transition(dinner))
    if change.dinner.winner:
        # Last, so that not even the timing of a public message depends on anyone's needs.
        warned = dinner.party.members if change.dinner.winner_number == dinner.winner_number else []
        diners = [member for member in change.dinner.party.members if member not in warned]
        profiles = await members.load_profiles(context.db, dinner.server, diners)
        needs = {member: profile.preferences.needs for member, profile in profiles.items()}
        change = change.then(lambda decided: voting.warn_about_needs(decided, needs))
    return await _save(context, change)


async def _save(context: Context, change: Change) -> Dinner:
    change = change.then(lambda dinner: reminders.schedule(dinner, context.now()))
    async with context.db.transaction() as writing:
        await dinners.save_change(writing, change)
    return change.dinner
