"""The transitions in which the host settles a question about the request, or changes it in words."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind, Rerank
from core.dinner.model import Dinner, Party, Stage
from core.dinner.rules import check_voting
from core.dinner.voting import change_request, decide_if_all_voted, start, with_named_places
from core.errors import UserError
from core.requests.request import DinnerRequest, check_party_size
from core.requests.understood import Question


def check_refining(dinner: Dinner, member: int) -> None:
    if member != dinner.host:
        raise UserError("Only the person who called this dinner can change what it asks for.")
    if not dinner.awaits_answer:
        check_voting(dinner)


def open_question(dinner: Dinner, member: int, tag: str) -> Question:
    """The question that a button with this tag was made for."""
    check_refining(dinner, member)
    if (question := dinner.request.question) and question.tag == tag:
        return question
    raise UserError("That question is no longer open. Refine is under More…")


def restart(
    dinner: Dinner, request: DinnerRequest, remark: str, alternatives: Sequence[datetime], now: datetime
) -> Change:
    """Start a dinner that was waiting for an answer, on the card that it has. `now` is in the server's time zone."""
    if not dinner.awaits_answer:
        raise UserError("That question is no longer open.")
    where = dinner.id, dinner.server, dinner.channel
    minutes = request.typed[-1].deadline
    change = start(*where, dinner.host, dinner.party, request, now, minutes, remark, alternatives=alternatives)
    change = change.then(lambda started: Change(replace(started, message=dinner.message)))
    return change if change.dinner.stage is Stage.PICKING else change.sending(MessageKind.INVITATION, dinner.host)


def refine(dinner: Dinner, read: Dinner, request: DinnerRequest, party: Party, remark: str, now: datetime) -> Change:
    """Change the request and the party. `read` is the dinner as it stood when the host's words were read.

    Picks with votes stay if they still fit.
    """
    check_voting(dinner)
    if (dinner.request, dinner.party.members) != (read.request, read.party.members):
        raise UserError("The dinner changed just then. Press Refine again.")
    if not party.participants:
        raise UserError("That would leave nobody. Cancel dinner is under More…")
    check_party_size(party.size)
    has_changed = dinner.party_changed or party.members != dinner.party.members
    with_party = dinner.with_participants([dinner.participant(one.member) or one for one in party.participants])
    party = replace(party, participants=with_party.party.participants)
    dinner = with_named_places(replace(with_party, party=party, party_changed=has_changed, remark=remark), request)
    change = change_request(dinner, request, now, Rerank(dinner.picks_with_votes), dinner.host)
    if set(party.members) - set(read.party.members):
        return change.sending(MessageKind.INVITATION, dinner.host)
    return change.then(decide_if_all_voted) if party.members != read.party.members else change
