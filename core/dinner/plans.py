"""The transitions that change a plan: its time, its booking, its place, or whether it happens at all."""

from datetime import datetime

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind, Rerank
from core.dinner.model import Actor, Dinner, Win, WonBy
from core.dinner.rules import (
    check_cancelling,
    check_changing_time,
    check_decided,
    check_host,
    check_involved,
    has_passed,
)
from core.dinner.voting import call_off, change_request, with_winner
from core.errors import UserError
from core.places.place import Place
from core.ranking.picks import Pick


def revised(dinner: Dinner) -> Change:
    """Return a decided dinner as its next revision, described afresh and redrawn."""
    next_revision = replace(dinner, revision=dinner.revision + 1)
    return Change(next_revision, rerank=Rerank(optional=True)).sending(MessageKind.REDRAW)


def with_head_count(change: Change, before: Dinner) -> Change:
    """Tell the diners if their number has changed, and is not the one that the table was booked for."""
    is_news = change.dinner.is_booked_wrongly and change.dinner.head_count != before.head_count
    return change.sending(MessageKind.HEAD_COUNT) if is_news else change


def change_time(dinner: Dinner, actor: Actor, at: datetime, now: datetime) -> Change:
    """`at` is on the wall clock, and `now` in the server's time zone."""
    check_changing_time(dinner, actor, now)
    if has_passed(at, now):
        raise UserError("That time has passed. Press Change time again.")
    if at == dinner.request.at:
        raise UserError("The meal is at that time already.")
    request = replace(dinner.request, at=at)
    if not dinner.is_decided:
        return change_request(dinner, request, now, Rerank(dinner.picks_with_votes), actor.member)
    moved = replace(dinner, request=request, meal_at=at.replace(tzinfo=now.tzinfo))
    return _tell_of_new_plan(replace(moved, due_at=moved.ends_at), MessageKind.MOVED, actor.member)


def note_booking(dinner: Dinner, actor: Actor, is_booked: bool, now: datetime) -> Change:
    """A booking is for the head count as it stands, so that the decision can say when that has changed."""
    check_decided(dinner, now)
    check_involved(dinner, actor)
    return revised(replace(dinner, booked_for=dinner.head_count if is_booked else 0))


def replacements(dinner: Dinner) -> list[Pick]:
    """Return the other picks that are not shut, by votes and then from the top of the card."""
    others = [pick for pick in dinner.picks if pick != dinner.winner and pick.open is not False]
    return sorted(others, key=dinner.votes_for, reverse=True)


def check_switching(dinner: Dinner, actor: Actor, now: datetime) -> None:
    check_decided(dinner, now)
    check_host(dinner, actor)
    if dinner.bill:
        raise UserError("There is a bill for this place. Whoever paid, or an admin, must withdraw it first.")


def switch(dinner: Dinner, actor: Actor, place_id: str, now: datetime) -> Change:
    """Go to another place, as the winner is full or closed. The winner leaves the card, and its orders go."""
    check_switching(dinner, actor, now)
    if dinner.winner and dinner.winner.place_id == place_id:
        raise UserError("The meal is there already.")

    def go(described: Dinner) -> Change:
        pick = described.shown.get(place_id)
        if pick is None:
            raise UserError("That is no longer on this server's list of places.")
        rest = described.showing([one for one in described.picks if one != described.winner])
        rest = replace(rest.with_everyone(order=[]), orders_closed=False)
        return _tell_of_new_plan(with_winner(rest, pick, Win(WonBy.REPLACING)), MessageKind.SWITCHED, actor.member)

    if place_id in dinner.shown:
        return go(dinner)
    return Change(dinner, rerank=Rerank(adding=place_id)).then(go)


def _tell_of_new_plan(dinner: Dinner, news: MessageKind, member: int) -> Change:
    """Announce a new time or place, and drop the booking, which was for the old one."""
    return (
        revised(replace(dinner, booked_for=0, was_asked_to_book=False)).sending(news, member).sending(MessageKind.EVENT)
    )


def cancel(dinner: Dinner, actor: Actor, now: datetime) -> Change:
    check_cancelling(dinner, actor, now)
    return call_off(dinner).sending(MessageKind.CALLED_OFF, actor.member)


def correct_outing(dinner: Dinner, place: Place | None) -> Dinner:
    """Record that they went elsewhere, or nowhere. Elsewhere, nobody made the compromise that the vote asked for."""
    if place is None:
        return replace(dinner, went_to=None)
    return replace(dinner.with_everyone(owed=0.0), went_to=(place.id, place.name))
