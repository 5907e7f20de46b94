"""The transitions of "Which day?", in which the diners say which of several times they can make."""

from collections.abc import Collection
from datetime import datetime
from functools import reduce

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind, Rerank
from core.dinner.model import Actor, Dinner, Participant, Stage
from core.dinner.party import seat_waiting, with_joined
from core.dinner.rules import check_host, check_participant, check_scheduling, has_passed
from core.dinner.voting import call_off, decide_if_named, voting_for


def answer(dinner: Dinner, who: Participant, times: Collection[datetime], now: datetime) -> Change:
    """Record which times someone can make. If there are any, they are in.

    Here and below, `now` is in the server's time zone.
    """
    check_scheduling(dinner)
    if can_make := [at for at in dinner.alternatives if at in times]:
        dinner = with_joined(dinner, who)
    dinner = dinner.with_participant(check_participant(dinner, who.member), can_make=can_make)
    return choose_time(dinner, now, Rerank()) if all_answered(dinner) else Change(dinner)


def all_answered(dinner: Dinner) -> bool:
    return not dinner.party.is_open and all(one.can_make is not None for one in dinner.party.participants)


def choose_now(dinner: Dinner, actor: Actor, now: datetime) -> Change:
    check_scheduling(dinner)
    check_host(dinner, actor)
    return choose_time(dinner, now, Rerank())


def choose_time(dinner: Dinner, now: datetime, rerank: Rerank) -> Change:
    """Take the time that most can make. A tie goes to one that the host can make, and then to the soonest.

    Whoever has not answered stays invited, as at any other dinner.
    """

    def support(at: datetime) -> tuple[int, bool]:
        able = [one.member for one in dinner.able_to_make(at)]
        return len(able), dinner.host in able

    if not (ahead := [at for at in dinner.alternatives if not has_passed(at, now)]):
        return call_off(dinner)
    at = max(ahead, key=support)
    left_out = [one.member for one in dinner.party.participants if one.can_make is not None and at not in one.can_make]
    rest = reduce(Dinner.without, left_out, dinner)
    if not rest.party.participants:
        return call_off(dinner).sending(MessageKind.NO_DAY)
    rest = voting_for(rest.with_everyone(can_make=None), at, now)
    seated = seat_waiting(replace(rest, stage=Stage.VOTING, alternatives=[], left_out=left_out))
    return Change(seated.dinner, seated.messages, rerank).then(decide_if_named).sending(MessageKind.DAY_CHOSEN)
