"""The transitions that people cause, from the invitation to the outing."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from functools import reduce

import numpy as np
from msgspec.structs import replace

from core.dinner.change import Change, Message, MessageKind, Rerank
from core.dinner.model import Candidate, Dinner, Origin, Participant, Party, Shortlist, Stage, Vote
from core.dinner.rules import (
    TIMING,
    check_attended,
    check_cancelling,
    check_host_or_voter,
    check_new_time,
    check_voter,
    check_voting,
    default_deadline,
    scheduling_deadline,
)
from core.errors import UserError
from core.places.diets import Need
from core.places.place import Place
from core.ranking.fairness import compromises
from core.ranking.needs import doubts
from core.ranking.picks import Pick
from core.requests.request import DinnerRequest, check_party_size

MOST_PICKS = 6
MOST_SUGGESTIONS = 6
MOST_ALTERNATIVES = 10
MOST_ON_CARD = 9
"""Picks and suggestions together. A Discord message has components for no more."""


def start(
    dinner_id: int,
    server_id: int,
    channel: int,
    host: int | None,
    party: Party,
    request: DinnerRequest,
    now: datetime,
    minutes: int = 0,
    remark: str = "",
    weekly: int | None = None,
    alternatives: Sequence[datetime] = (),
) -> Change:
    """A new dinner. With nobody in the party, it waits for the host to pick them. `now` is in the server's zone."""
    check_party_size(party.size)
    if len(alternatives) > MOST_ALTERNATIVES:
        raise UserError(f"I can ask about up to {MOST_ALTERNATIVES} times, so please name fewer.")
    meal_at = request.at.replace(tzinfo=now.tzinfo)
    deadline = scheduling_deadline(meal_at, now) if alternatives else default_deadline(meal_at, now)
    if minutes:
        deadline = min(now.astimezone(deadline.tzinfo) + timedelta(minutes=minutes), max(meal_at, deadline))
    dinner = Dinner(dinner_id, server_id, channel, host, party, request, meal_at, deadline, Stage.PICKING, deadline)
    dinner = replace(dinner, remark=remark, weekly=weekly, alternatives=list(alternatives))
    dinner = with_named_places(dinner, request)
    change = ask_diners(dinner) if party.participants and not request.question else Change(dinner)
    return change.sending(MessageKind.CARD) if weekly else change


def ask_diners(dinner: Dinner) -> Change:
    """Ask which day they can make if there are alternatives, and otherwise where to eat."""
    if dinner.alternatives:
        return Change(replace(dinner, stage=Stage.SCHEDULING))
    return Change(replace(dinner, stage=Stage.VOTING), rerank=Rerank())


def choose_party(dinner: Dinner, member: int, participants: list[Participant]) -> Change:
    if member != dinner.host or dinner.stage is not Stage.PICKING:
        raise UserError("Only the person who called this dinner picks the diners, and only once.")
    if not participants:
        raise UserError("Bots don't eat. Pick at least one person.")
    dinner = dinner.with_participants(participants)
    check_party_size(dinner.party.size)
    return ask_diners(dinner).sending(MessageKind.INVITATION, member)


def vote(dinner: Dinner, member: int, number: int) -> Change:
    check_voter(dinner, member)
    chosen, shown = _place_id(dinner, number), [pick.place_id for pick in dinner.picks]
    if chosen not in shown:
        raise UserError("That pick has just left the list. Vote for one of the others.")
    dinner = replace(dinner, votes=dinner.votes | {member: Vote(chosen, shown)})
    return decide_if_all_voted(replace(dinner, votes_fell=dinner.votes_fell and not _all_voted(dinner)))


def veto(dinner: Dinner, member: int, numbers: Collection[int]) -> Change:
    check_voter(dinner, member)
    places = {_place_id(dinner, number) for number in numbers}
    candidates = [replace(one, vetoed=True) if one.place_id in places else one for one in dinner.candidates]
    return Change(replace(dinner, candidates=candidates), rerank=Rerank(dinner.picks))


def _place_id(dinner: Dinner, number: int) -> str:
    """The candidate's place. A button may name one that a dinner restored from a backup does not have."""
    if number >= len(dinner.candidates):
        raise UserError("That pick is no longer on the list. Choose one of the others.")
    return dinner.candidates[number].place_id


def check_suggesting(dinner: Dinner, member: int) -> None:
    check_host_or_voter(dinner, member)
    _check_room(dinner)


def _check_room(dinner: Dinner) -> None:
    if _suggestion_count(dinner) >= min(MOST_SUGGESTIONS, MOST_ON_CARD - len(dinner.ranked_picks)):
        raise UserError(
            f"The card is full: it holds {MOST_ON_CARD} places, of which {MOST_SUGGESTIONS} can be suggestions. "
            "Vetoing a suggestion makes room."
        )


def suggest(dinner: Dinner, member: int, place_id: str) -> Change:
    """Put a place on the card whatever the limits say, since leaving it off would give away someone's veto or need."""
    check_host_or_voter(dinner, member)
    return Change(_with_suggestion(dinner, member, place_id), rerank=Rerank(dinner.picks))


def with_named_places(dinner: Dinner, request: DinnerRequest) -> Dinner:
    """The places that a request names become the host's suggestions, and those that it rules out cease to be any."""
    refused = {place.id for place in request.not_places}
    candidates = [replace(one, origin=Origin.RANKING) if one.place_id in refused else one for one in dinner.candidates]
    dinner = replace(dinner, candidates=candidates)
    for place in request.places:
        if not any(one.place_id == place.id and (one.vetoed or one.is_suggested) for one in dinner.candidates):
            dinner = _with_suggestion(dinner, dinner.host, place.id)
    return dinner


def _with_suggestion(dinner: Dinner, member: int | None, place_id: str) -> Dinner:
    _check_room(dinner)
    candidates = list(dinner.candidates)
    number = next((n for n, one in enumerate(candidates) if one.place_id == place_id), len(candidates))
    known = candidates[number] if number < len(candidates) else Candidate(place_id)
    if known.vetoed:
        raise UserError("That place has been vetoed for this dinner. Suggest another.")
    if known.is_suggested:
        raise UserError("That place is on the card already. Press Vote beside it.")
    candidates[number : number + 1] = [replace(known, origin=Origin.MEMBER, added_by=member, passed_over=False)]
    return replace(dinner, candidates=candidates)


def _suggestion_count(dinner: Dinner) -> int:
    return sum(one.is_suggested for one in dinner.candidates)


def join(dinner: Dinner, participant: Participant) -> Change:
    if not (is_scheduling := dinner.stage is Stage.SCHEDULING):
        check_voting(dinner)
    if dinner.participant(participant.member):
        advice = "Tick the times that you can make." if is_scheduling else "Leave is under More…"
        raise UserError(f"You are already in. {advice}")
    dinner = dinner.with_participants([*dinner.party.participants, participant])
    check_party_size(dinner.party.size)
    if is_scheduling:
        return Change(dinner)
    return Change(replace(dinner, party_changed=True), rerank=Rerank(dinner.picks_with_votes))


def leave(dinner: Dinner, member: int) -> Change:
    check_voter(dinner, member)
    dinner = replace(dinner.without(member), party_changed=True)
    if not dinner.party.participants:
        return call_off(dinner)
    return Change(dinner, rerank=Rerank(dinner.picks_with_votes)).then(decide_if_all_voted)


def more_picks(dinner: Dinner, member: int) -> Change:
    """Lengthen the list or, once it is full, replace the picks that nobody voted for. Suggestions stay."""
    check_host_or_voter(dinner, member)
    before, keep = {pick.place_id for pick in dinner.picks}, dinner.picks
    count = min(MOST_PICKS, MOST_ON_CARD - _suggestion_count(dinner))
    if len(dinner.ranked_picks) >= count:
        keep = dinner.picks_with_votes
        unwanted = {pick.place_id for pick in dinner.ranked_picks if not dinner.votes_for(pick)}
        candidates = [replace(one, passed_over=True) if one.place_id in unwanted else one for one in dinner.candidates]
        dinner = replace(dinner, candidates=candidates)

    def check_some_are_new(after: Dinner) -> Change:
        if {pick.place_id for pick in after.picks} <= before:
            raise UserError(
                "There are no more places that fit. Try another time, or a new `/dinner` with wider limits."
            )
        return Change(after)

    return Change(dinner, rerank=Rerank(keep, count)).then(check_some_are_new)


def change_time(dinner: Dinner, member: int, at: datetime, now: datetime) -> Change:
    """`at` is on the wall clock, and `now` in the server's time zone."""
    check_host_or_voter(dinner, member)
    check_new_time(at, now)
    return change_request(dinner, replace(dinner.request, at=at), now, Rerank(dinner.picks_with_votes), member)


def loosen(dinner: Dinner, member: int, now: datetime) -> Change:
    """Accept the wider request that the card offers when nothing fits."""
    check_host_or_voter(dinner, member)
    if dinner.card.no_results and (loosened := dinner.card.no_results.loosened):
        return change_request(dinner, loosened, now, Rerank(), member)
    return Change(dinner)


def change_request(
    dinner: Dinner, request: DinnerRequest, now: datetime, rerank: Rerank, by: int | None = None
) -> Change:
    """`now` is in the server's time zone. A meal at another moment gets a new deadline."""
    messages = [Message(MessageKind.NEW_TIME, by)] if request.at != dinner.request.at else []
    meal_at = request.at.replace(tzinfo=now.tzinfo)
    if meal_at.timestamp() != dinner.meal_at.timestamp():
        deadline = default_deadline(meal_at, now)
        dinner = replace(dinner, meal_at=meal_at, deadline=deadline, due_at=deadline)
    return Change(replace(dinner, request=request), messages, rerank)


def with_picks(change: Change, shortlist: Shortlist | None, now: datetime) -> Change:
    """Go on with a change that called for fresh picks. There is no shortlist if an optional ranking failed."""
    resumed = Change(change.dinner, change.messages)
    if shortlist:
        resumed = resumed.then(lambda dinner: _drop_stranded_votes(_show(dinner, shortlist), now))
    return reduce(Change.then, change.waiting, resumed)


def _show(dinner: Dinner, shortlist: Shortlist) -> Dinner:
    scored = [replace(one, happiness=shortlist.happiness[one.member]) for one in dinner.party.participants]
    dinner = dinner.with_participants(scored).showing(shortlist.picks)
    return replace(dinner, request=shortlist.request, card=shortlist.card)


def _drop_stranded_votes(dinner: Dinner, now: datetime) -> Change:
    """Drop the votes for picks that have left the card, and give those voters time to vote again."""
    shown = {pick.place_id for pick in dinner.picks}
    votes = {member: vote for member, vote in dinner.votes.items() if vote.place_id in shown}
    if not (asked := [Message(MessageKind.VOTE_AGAIN, member) for member in dinner.votes if member not in votes]):
        return Change(dinner)
    deadline = max(dinner.deadline, now + TIMING.shortest_vote)
    dinner = replace(dinner, votes=votes, votes_fell=True, deadline=deadline, due_at=deadline)
    return Change(dinner, [Message(MessageKind.VOTES_FELL), *asked])


def decide_now(dinner: Dinner, member: int) -> Change:
    check_host_or_voter(dinner, member)
    if not dinner.picks:
        raise UserError("There is nothing to decide between yet.")
    if not _contenders(dinner):
        raise UserError("A suggestion needs a vote to win. Press Vote beside one.")
    return decide(dinner)


def decide_if_all_voted(dinner: Dinner) -> Change:
    return decide(dinner) if _all_voted(dinner) and not dinner.party.is_open else Change(dinner)


def _all_voted(dinner: Dinner) -> bool:
    return len(dinner.votes) == len(dinner.party.participants)


def decide(dinner: Dinner) -> Change:
    """Rank once more, since a place may have closed or a diner added a need. If that costs a vote, voting goes on."""
    return Change(dinner, rerank=Rerank(dinner.picks, optional=True)).then(
        lambda after: _choose_winner(after) if _contenders(after) and after.votes == dinner.votes else Change(after)
    )


def _contenders(dinner: Dinner) -> list[Pick]:
    """The picks with votes, or else the ranking's first. A suggestion needs a vote: a diner may have ruled it out."""
    return dinner.picks_with_votes or dinner.ranked_picks[:1]


def _choose_winner(dinner: Dinner) -> Change:
    """The most votes win. A tie goes to a place that nobody has ruled out, that is not shut, and then by max-min."""
    participants = dinner.party.participants

    def standing(pick: Pick) -> tuple[int, bool, bool, float]:
        least = min(one.happiness[pick.place_id] for one in participants)
        return dinner.votes_for(pick), not pick.ruled_out, pick.open is not False, least

    dinner = with_winner(dinner, max(_contenders(dinner), key=standing))
    dinner = replace(dinner, stage=Stage.DECIDED, due_at=dinner.meal_at + TIMING.ask_after)
    return Change(dinner, [Message(MessageKind.REDRAW), Message(MessageKind.DECISION), Message(MessageKind.EVENT)])


def with_winner(dinner: Dinner, winner: Pick) -> Dinner:
    """Record the winner and each diner's compromise. Whoever joined after the decision has no scores, and made none."""
    scores = {one.member: one.happiness[winner.place_id] for one in dinner.party.participants if one.happiness}
    owed = dict(zip(scores, compromises(np.array([*scores.values()])).tolist(), strict=True)) if scores else {}
    participants = [replace(one, owed=owed.get(one.member, 0.0)) for one in dinner.party.participants]
    dinner = dinner.with_participants(participants)
    return replace(dinner, winner_number=dinner.number_of(winner), went_to=(winner.place_id, winner.place.name))


def warn_about_needs(dinner: Dinner, needs: Mapping[int, Sequence[Need]]) -> Change:
    """Tell in private those whose needs the winner is not known to meet."""
    doubtful = [member for member in needs if dinner.winner and doubts(dinner.winner.place, needs[member])]
    return Change(dinner, [Message(MessageKind.UNCONFIRMED_NEEDS, member) for member in doubtful])


def cancel(dinner: Dinner, member: int, is_admin: bool, announcement: int | None, now: datetime) -> Change:
    check_cancelling(dinner, member, is_admin, announcement, now)
    return call_off(replace(dinner, announcement=announcement)).sending(MessageKind.CALLED_OFF, member)


def call_off(dinner: Dinner) -> Change:
    return Change(replace(dinner, stage=Stage.CANCELLED, due_at=None, went_to=None)).sending(MessageKind.REDRAW)


def correct_outing(dinner: Dinner, member: int, place: Place | None) -> Change:
    """Record that they went elsewhere, or nowhere. Elsewhere, nobody made the compromise that the vote asked for."""
    check_attended(dinner, member)
    if place:
        dinner = dinner.with_participants([replace(one, owed=0.0) for one in dinner.party.participants])
    return Change(replace(dinner, went_to=(place.id, place.name) if place else None))
