"""The transitions that come from outside the vote: the clock, Discord's answers, a member's erasure."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from core.dinner.change import Change, Message, MessageKind, QueuedMessage, Rerank
from core.dinner.model import Candidate, Dinner, Stage, WonBy
from core.dinner.party import seat_waiting
from core.dinner.plans import revised, with_head_count
from core.dinner.reminders import remind
from core.dinner.rules import SAME_MEAL
from core.dinner.scheduling import all_answered, choose_time
from core.dinner.voting import call_off, change_request, decide, decide_if_all_voted

_NAMES_ERASED_WITHIN = timedelta(days=30)
"""A forgotten member's name is taken off the posted orders and bills of meals that are no older."""


def advance(dinner: Dinner, now: datetime, called_again: bool) -> Change:
    """Take the step that the clock has made due, if there is one.

    `now` is in the server's time zone. `called_again` says that the host has since started the same dinner.
    """
    if dinner.due_at is None or now < dinner.due_at:
        return remind(dinner, now)
    if dinner.is_decided:
        return _follow_plan(dinner, now) if dinner.message or dinner.weekly else call_off(dinner)
    # A look at the options, or a first try at the command, must not count as an outing.
    is_trial = (dinner.party.size == 1 and not dinner.weekly) or not dinner.message or called_again
    if dinner.stage is Stage.SCHEDULING:
        change = _schedule(dinner, now, is_trial)
    elif dinner.deadline <= now:
        change = _close(dinner, now, is_trial)
    else:  # The server's places or time zone have changed, or a diner was forgotten.
        waiting, rerank = replace(dinner, due_at=dinner.deadline), Rerank(dinner.picks, optional=True)
        change = change_request(waiting, dinner.request, now, rerank).then(decide_if_all_voted)
    return change.then(lambda after: Change(after, [Message(MessageKind.REDRAW)] if after.is_being_planned else []))


def _follow_plan(dinner: Dinner, now: datetime) -> Change:
    """Ask how the meal was. Until then, describe its place afresh, and say so if that has turned out to be shut."""
    if now >= dinner.ends_at:
        if not dinner.head_count:
            return call_off(dinner)
        return Change(replace(dinner, stage=Stage.OVER, due_at=None)).sending(MessageKind.HOW_WAS_IT)

    def tell_if_shut(after: Dinner) -> Change:
        has_shut = after.is_at_shut_place and not dinner.is_at_shut_place
        return Change(after).sending(MessageKind.PLACE_CLOSED) if has_shut else Change(after)

    return revised(replace(dinner, due_at=dinner.ends_at)).then(tell_if_shut)


def _schedule(dinner: Dinner, now: datetime, is_trial: bool) -> Change:
    """Choose the time, at the deadline or once all have answered. Forgetting a diner can bring on the latter."""
    if now < dinner.deadline and not all_answered(dinner):
        return Change(replace(dinner, due_at=dinner.deadline))
    if all(one.can_make is None for one in dinner.party.participants) and is_trial:
        return call_off(dinner)
    return choose_time(dinner, now, Rerank(optional=True))


def _close(dinner: Dinner, now: datetime, is_trial: bool) -> Change:
    """Decide at the deadline, or call off a dinner that nobody took up."""
    too_late = now > max(dinner.meal_at, dinner.deadline) + SAME_MEAL
    abandoned = not dinner.votes and (too_late or is_trial)
    if abandoned or not dinner.head_count:
        return call_off(dinner)
    return decide(dinner).then(lambda after: Change(after) if after.winner or now < after.deadline else call_off(after))


def card_shown(dinner: Dinner, message_id: int | None) -> Change:
    """Record the card's message and invite the diners. With no card, call the dinner off rather than decide unseen."""
    change = Change(replace(dinner, message=message_id))
    if message_id is None:
        return call_off(change.dinner)
    if dinner.win and dinner.win.won_by is WonBy.NAMED and dinner.stage is Stage.DECIDED:
        change = Change(replace(change.dinner, stage=Stage.ANNOUNCED, announcement=message_id))
        change = change.sending(MessageKind.REDRAW).sending(MessageKind.EVENT)
    elif not dinner.is_being_planned:
        return change
    # Nobody has just typed a regular, so its host needs the ping too.
    change = change.sending(MessageKind.INVITATION, None if dinner.weekly else dinner.host)
    return change.sending(MessageKind.THREAD) if dinner.request.is_meetup else change


_KEPT_IN = {MessageKind.EVENT: "event", MessageKind.ORDER_LIST: "order_list", MessageKind.BILL: "bill_message"}
"""The dinner's field for the ID of what each of these makes."""
RECORDED_KINDS = MessageKind.CARD, MessageKind.DAY_CHOSEN, MessageKind.DECISION, *_KEPT_IN
"""The messages whose sending changes their dinner."""


def message_sent(dinner: Dinner, message: QueuedMessage, made: int | None) -> Change:
    """Record that a message went out. `made` is the ID of the card, decision or event, if Discord made one."""
    match message.kind:
        case kind if made and kind in _KEPT_IN:
            return Change(replace(dinner, **{_KEPT_IN[kind]: made}))
        case MessageKind.DAY_CHOSEN:
            return Change(replace(dinner, left_out=[]))
        case MessageKind.DECISION:
            # One that was called off meanwhile still needs the ID, to take the decision back.
            stage = Stage.ANNOUNCED if dinner.stage is Stage.DECIDED else dinner.stage
            return Change(replace(dinner, stage=stage, announcement=made or dinner.announcement))
        case MessageKind.CARD if made and not dinner.message:
            return card_shown(dinner, made)
        case MessageKind.CARD if not dinner.message and dinner.due_at:
            return call_off(dinner).sending(MessageKind.CARD_REFUSED)
    return Change(dinner)


def forget_member(dinner: Dinner, member: int, now: datetime) -> Change:
    """Remove the member, and whatever would let someone work out their home. A dinner that is not over is redrawn."""
    before, was_host = dinner, dinner.host == member

    def anonymous(one: Candidate) -> Candidate:
        # Distances would give the host's spot.
        pick = one.pick and replace(one.pick, ruled_out=False, km=None if was_host else one.pick.km)
        return replace(one, pick=pick, added_by=None if one.added_by == member else one.added_by)

    left_out = [other for other in dinner.left_out if other != member]
    dinner = replace(dinner.without(member), left_out=left_out, candidates=[*map(anonymous, dinner.candidates)])
    if was_host:
        dinner = replace(dinner, request=dinner.request.without_spot(), card=replace(dinner.card, no_results=None))
    is_in_view = (dinner.order_list or dinner.bill_message) and now < dinner.meal_at + _NAMES_ERASED_WITHIN
    change = Change(dinner).sending(MessageKind.REDRAW) if is_in_view else Change(dinner)
    if dinner.due_at is None or not dinner.message:
        return change
    if not dinner.party.participants:
        return call_off(dinner)
    change = change.then(lambda dinner: seat_waiting(replace(dinner, due_at=now)))
    return with_head_count(change, before)
