"""The transitions of the vote, from the first picks to the winner."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import reduce

import numpy as np
from msgspec.structs import replace

from core.dinner.change import Change, Message, MessageKind, Rerank
from core.dinner.model import Actor, Dinner, Origin, Party, Shortlist, Stage, Status, Win, WonBy
from core.dinner.rules import (
    SHORTEST_VOTE,
    check_changing_picks,
    check_host,
    check_steering,
    check_voting,
    default_deadline,
    scheduling_deadline,
)
from core.errors import UserError
from core.ranking.fairness import compromises
from core.ranking.picks import Pick
from core.ranking.recommend import FIRST_PICKS
from core.requests.request import DinnerRequest, Topic, check_party_size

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
    weekly: int | None = None,
    alternatives: Sequence[datetime] = (),
) -> Change:
    """Return a new dinner, which first asks which day if there are alternatives. `now` is in the server's zone."""
    check_party_size(party.size)
    if len(alternatives) > MOST_ALTERNATIVES:
        raise UserError(f"I can ask about up to {MOST_ALTERNATIVES} times, so please name fewer.")
    meal_at, stage = request.at.replace(tzinfo=now.tzinfo), Stage.SCHEDULING if alternatives else Stage.VOTING
    deadline = scheduling_deadline(meal_at, now) if alternatives else default_deadline(meal_at, now)
    if minutes:
        deadline = min(now.astimezone(deadline.tzinfo) + timedelta(minutes=minutes), max(meal_at, deadline))
    # Only the host of a one-off has said that they are coming.
    asked = [
        one if one.member == host and not weekly else replace(one, status=Status.INVITED) for one in party.participants
    ]
    party = Party(asked, party.is_open or request.is_meetup)
    if party.coming.size > request.seats:
        raise UserError("There are not enough seats for you and your guests.")
    dinner = Dinner(dinner_id, server_id, channel, host, party, request, meal_at, deadline, stage, deadline)
    dinner = _with_named_places(replace(dinner, weekly=weekly, alternatives=list(alternatives)), request)
    # A plan's card is its decision, so the messages that would follow a vote are left out.
    change = Change(dinner, rerank=None if alternatives else Rerank()).then(
        lambda one: Change(decide_if_named(one).dinner)
    )
    return change.sending(MessageKind.CARD) if weekly else change


def veto(dinner: Dinner, actor: Actor, numbers: Collection[int]) -> Change:
    check_changing_picks(dinner, actor)
    places = [one.place_id for number, one in enumerate(dinner.candidates) if number in numbers]
    return Change(dinner.marking(places, vetoed=True), rerank=Rerank(dinner.picks))


def check_suggesting(dinner: Dinner, actor: Actor) -> None:
    check_changing_picks(dinner, actor)
    _check_room(dinner)


def _check_room(dinner: Dinner) -> None:
    if len(dinner.suggestions) >= min(MOST_SUGGESTIONS, MOST_ON_CARD - len(dinner.ranked_picks)):
        raise UserError(
            f"The card is full: it holds {MOST_ON_CARD} places, of which {MOST_SUGGESTIONS} can be suggestions. "
            "Vetoing a suggestion makes room."
        )


def suggest(dinner: Dinner, actor: Actor, place_id: str) -> Change:
    """Put a place on the card whatever the limits say, since leaving it off would give away someone's veto or need."""
    check_changing_picks(dinner, actor)
    if place_id in dinner.shown:
        raise UserError("That place is on the card already. Press Vote beside it.")
    return Change(_with_suggestion(dinner, actor.member, place_id), rerank=Rerank(dinner.picks))


def _with_named_places(dinner: Dinner, request: DinnerRequest) -> Dinner:
    """Make the places that a request names the host's suggestions. Any that it has dropped cease to be."""
    named = request.place_ids(wanted=True)
    dropped = {*request.place_ids(wanted=False), *dinner.request.place_ids(wanted=True)} - {*named}
    dropped &= {*dinner.suggestions}
    dinner = dinner.marking(dropped, origin=Origin.RANKING)
    for place_id in named:
        if place_id not in dinner.suggestions + dinner.vetoed:
            dinner = _with_suggestion(dinner, dinner.host, place_id)
    return dinner


def _with_suggestion(dinner: Dinner, member: int | None, place_id: str) -> Dinner:
    _check_room(dinner)
    if place_id in dinner.vetoed:
        raise UserError("That place has been vetoed for this dinner. Suggest another.")
    return dinner.marking([place_id], origin=Origin.MEMBER, added_by=member, passed_over=False)


def more_picks(dinner: Dinner, actor: Actor) -> Change:
    """Lengthen the list or, once it is full, replace the picks that nobody voted for. Suggestions stay."""
    check_steering(dinner, actor)
    keep = dinner.picks
    count = min(MOST_PICKS if dinner.ranked_picks else FIRST_PICKS, MOST_ON_CARD - len(dinner.suggestions))
    if len(dinner.ranked_picks) >= count:
        keep = dinner.picks_with_votes
        dinner = dinner.marking([pick.place_id for pick in dinner.ranked_picks if pick not in keep], passed_over=True)

    def check_some_are_new(after: Dinner) -> Change:
        if {*after.shown} <= {*dinner.shown}:
            raise UserError("There are no more places that fit. The host can widen the request with Edit.")
        return Change(after)

    return Change(dinner, rerank=Rerank(keep, count)).then(check_some_are_new)


def edit(dinner: Dinner, actor: Actor, request: DinnerRequest, now: datetime) -> Change:
    """Change what is asked for. Picks with votes stay if they still fit. `now` is in the server's time zone."""
    check_voting(dinner)
    check_host(dinner, actor)
    if request.seats != dinner.request.seats:
        raise UserError("Seats, under More…, changes the number of seats.")
    return change_request(
        _with_named_places(dinner, request), request, now, Rerank(dinner.picks_with_votes), actor.member
    )


def loosen(dinner: Dinner, actor: Actor, now: datetime) -> Change:
    """Accept the wider request that the card offers when nothing fits."""
    check_steering(dinner, actor)
    if dinner.card.no_results and (loosened := dinner.card.no_results.loosened):
        return change_request(dinner, loosened, now, Rerank(), actor.member)
    return Change(dinner)


def change_request(
    dinner: Dinner, request: DinnerRequest, now: datetime, rerank: Rerank, by: int | None = None
) -> Change:
    """`now` is in the server's time zone. A meal at another moment gets a new deadline."""
    messages = [Message(MessageKind.NEW_TIME, by)] if request.at != dinner.request.at else []
    if (moved := voting_for(dinner, request.at, now)).meal_at.timestamp() != dinner.meal_at.timestamp():
        dinner = moved
    return Change(replace(dinner, request=request), messages, rerank)


def voting_for(dinner: Dinner, at: datetime, now: datetime) -> Dinner:
    """Return the dinner at this time on the wall clock, with the deadline that goes with it."""
    meal_at = at.replace(tzinfo=now.tzinfo)
    deadline = default_deadline(meal_at, now)
    return replace(dinner, request=replace(dinner.request, at=at), meal_at=meal_at, deadline=deadline, due_at=deadline)


def with_picks(change: Change, shortlist: Shortlist | None, now: datetime) -> Change:
    """Go on with a change that called for fresh picks. There is no shortlist if an optional ranking failed."""
    resumed = Change(change.dinner, change.messages)
    if shortlist:
        resumed = resumed.then(lambda dinner: _show(dinner, shortlist, now))
    return reduce(Change.then, change.waiting, resumed)


def _show(dinner: Dinner, shortlist: Shortlist, now: datetime) -> Change:
    """Put the picks on the card. Whoever voted for one that has left it is given time to vote again."""
    fresh = {pick.place_id: pick for pick in shortlist.picks}
    if dinner.winner:
        return Change(dinner.showing([*(dinner.shown | fresh).values()]))
    scored = [replace(one, happiness=shortlist.happiness.get(one.member, {})) for one in dinner.party.participants]
    dinner = replace(dinner.with_participants(scored).showing(shortlist.picks), card=shortlist.card)
    votes = {member: vote for member, vote in dinner.votes.items() if vote.place_id in fresh}
    if votes == dinner.votes:
        return Change(dinner)
    deadline = max(dinner.deadline, now + SHORTEST_VOTE)
    return Change(replace(dinner, votes=votes, deadline=deadline, due_at=deadline)).sending(MessageKind.VOTE_AGAIN)


def decide_now(dinner: Dinner, actor: Actor) -> Change:
    check_steering(dinner, actor)
    if not dinner.head_count:
        raise UserError("Nobody is in yet. Vote, or press I'm in.")
    if not _contenders(dinner):
        raise UserError("There is nothing to choose yet: a suggestion needs a vote to win.")
    return decide(dinner)


def decide_if_all_voted(dinner: Dinner) -> Change:
    all_voted = len(dinner.votes) == len(dinner.party.expected.members)
    return decide(dinner) if all_voted and not dinner.party.is_open else Change(dinner)


def decide(dinner: Dinner) -> Change:
    """Rank once more, since a place may have closed or a diner added a need. If that costs a vote, voting goes on."""
    return Change(dinner, rerank=Rerank(dinner.picks, optional=True)).then(
        lambda after: _choose_winner(after) if _contenders(after) and after.votes == dinner.votes else Change(after)
    )


def decide_if_named(dinner: Dinner) -> Change:
    is_settled = dinner.request.is_plan and dinner.stage is Stage.VOTING and dinner.picks and not dinner.ranked_picks
    return _announce(with_winner(dinner, dinner.picks[0], Win(WonBy.NAMED))) if is_settled else Change(dinner)


def _contenders(dinner: Dinner) -> list[Pick]:
    """The picks with votes, or else the ranking's first, or else those of the host's own ballot that suit everyone.

    Any other suggestion needs a vote, since a diner may have ruled it out.
    """
    ballot = [pick for pick in dinner.picks if dinner.request.wish(Topic.ONLY_NAMED) and not pick.ruled_out]
    return dinner.picks_with_votes or dinner.ranked_picks[:1] or ballot


def _choose_winner(dinner: Dinner) -> Change:
    """The most votes win.

    A tie goes to a place that nobody ruled out, to whoever's turn it is, to one that fits the request, then by max-min.
    """
    turn_vote = dinner.card.turn and dinner.votes.get(dinner.card.turn.member)
    their_choice = turn_vote.place_id if turn_vote and not turn_vote.is_secret else None

    def standing(pick: Pick) -> tuple[int, bool, bool, bool, float]:
        least = min((one.happiness.get(pick.place_id, 0) for one in dinner.party.coming.participants), default=0)
        return dinner.votes_for(pick), not pick.ruled_out, pick.place_id == their_choice, not pick.beyond, least

    winner = max(_contenders(dinner), key=standing)
    votes, won_by = dinner.votes_for(winner), WonBy.VOTES
    if not votes:
        won_by = WonBy.NO_VOTES
    elif sum(dinner.votes_for(pick) == votes for pick in dinner.picks) > 1:
        won_by = WonBy.TURN if winner.place_id == their_choice else WonBy.TIE
    return _announce(with_winner(dinner, winner, Win(won_by, votes, len(dinner.votes))))


def _announce(dinner: Dinner) -> Change:
    dinner = replace(dinner, stage=Stage.DECIDED, due_at=dinner.ends_at)
    return Change(dinner).sending(MessageKind.REDRAW).sending(MessageKind.DECISION).sending(MessageKind.EVENT)


def with_winner(dinner: Dinner, winner: Pick, win: Win) -> Dinner:
    """Record the winner and each diner's compromise. Whoever joined after the decision has no scores, and made none."""
    scored = (one for one in dinner.party.coming.participants if winner.place_id in one.happiness)
    scores = {one.member: one.happiness[winner.place_id] for one in scored}
    owed = dict(zip(scores, compromises(np.array([*scores.values()])).tolist(), strict=True)) if scores else {}
    dinner = dinner.with_participants(
        [replace(one, owed=owed.get(one.member, 0.0)) for one in dinner.party.participants]
    )
    went_to = winner.place_id, winner.place.name
    return replace(dinner, winner_number=dinner.number_of(winner), win=win, went_to=went_to)


def call_off(dinner: Dinner) -> Change:
    cancelled = replace(dinner, stage=Stage.CANCELLED, due_at=None, remind_at=None, went_to=None)
    return Change(cancelled).sending(MessageKind.REDRAW)
