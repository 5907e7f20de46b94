"""A dinner, the people at it and the places that they choose between. Only a transition makes a changed copy."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from core.geo import parse_point
from core.menus.menu import Note
from core.money import Money
from core.ranking.history import Turn
from core.ranking.no_results import NoResults
from core.ranking.picks import Pick
from core.requests.request import DinnerRequest, Topic, Wish

OVER_AFTER = timedelta(hours=2)
DELIVERY_TAKES = timedelta(minutes=40)


class Stage(StrEnum):
    """How far a dinner has got. The names are stored."""

    SCHEDULING = auto()
    """The diners are saying which of several times they can make."""
    VOTING = auto()
    DECIDED = auto()
    ANNOUNCED = auto()
    OVER = auto()
    CANCELLED = auto()


class Rating(msgspec.Struct, frozen=True, gc=False):
    """A member's stars for a place. `day` counts from 1970."""

    member: int
    place: str
    stars: float
    day: int
    note: str = ""
    """Notes are stored apart, so that a later rating leaves them. A rating that is read back has none."""


class Status(StrEnum):
    """Whether a participant is coming. The names are stored."""

    IN = auto()
    INVITED = auto()
    """They have yet to answer."""
    WAITLISTED = auto()


EXPECTED = Status.IN, Status.INVITED


class Actor(NamedTuple):
    """The member who asks for a change that not everyone may make."""

    member: int
    is_admin: bool = False


class OrderLine(msgspec.Struct, frozen=True, omit_defaults=True):
    """One dish in a diner's order."""

    name: str
    quantity: int = 1
    price: Money | None = None
    """Of one."""
    remark: str = ""
    is_shared: bool = False
    verdict: int = 0
    """After the meal, 1 if they liked it and -1 if they did not."""


class Basket(NamedTuple):
    """An order that a member ate at a place."""

    member: int
    place: str
    lines: list[OrderLine]

    @property
    def note(self) -> Note:
        return Note("", 0, tuple({line.name: line.verdict for line in self.lines}.items()))


class Bill(msgspec.Struct, frozen=True):
    """What one member paid for a meal. A member who has been forgotten has a negative ID here."""

    payer: int
    currency: str
    shares: dict[int, int]
    """By member, in minor units. The payer's own is among them, if they have one."""

    @property
    def total(self) -> Money:
        return Money(sum(self.shares.values()), self.currency)


class Participant(msgspec.Struct, frozen=True, omit_defaults=True):
    """A member of the server who is in, invited or waiting for a seat."""

    member: int
    name: str
    happiness: dict[str, float] = {}
    """By place ID, at each pick."""
    owed: float = 0.0
    """How far below the group's average happiness the winner left them."""
    rating: Rating | None = None
    """What they gave the meal when asked. It is taken back if they say that they went elsewhere, or nowhere."""
    replaced_rating: Rating | None = None
    """Their earlier rating of the same place, which comes back if the meal's is withdrawn."""
    can_make: list[datetime] | None = None
    """Which of the dinner's alternatives suit them. None until they have said."""
    guests: int = 0
    """How many they bring who are not in the server."""
    spare_seats: int = 0
    """How many of those only make up "a table for six", and so give way to members who join.

    Only the first participant has any. It is -1 for a member who has taken one.
    """
    status: Status = Status.IN
    is_uninvited: bool = False
    """They joined by themselves."""
    order: list[OrderLine] = []

    def with_spare_seats(self, more: int) -> "Participant":
        return replace(self, guests=self.guests + more, spare_seats=self.spare_seats + more)


class Party(msgspec.Struct, frozen=True, omit_defaults=True):
    """Everyone who is in, invited or waiting for a seat."""

    participants: list[Participant] = []
    is_open: bool = False
    """Others are expected to join, so the vote does not close just because those present have voted."""

    def who_are(self, *statuses: Status) -> "Party":
        return replace(self, participants=[one for one in self.participants if one.status in statuses])

    @property
    def coming(self) -> "Party":
        """Those who are in. Head counts, reminders and history follow them."""
        return self.who_are(Status.IN)

    @property
    def expected(self) -> "Party":
        """Those who are in or have yet to answer. The picks suit them."""
        return self.who_are(*EXPECTED)

    @property
    def waiting(self) -> "Party":
        """The waiting list, in its order."""
        return self.who_are(Status.WAITLISTED)

    @property
    def members(self) -> list[int]:
        return [one.member for one in self.participants]

    @property
    def guests(self) -> int:
        return sum(one.guests for one in self.participants)

    @property
    def size(self) -> int:
        return len(self.participants) + self.guests

    def without(self, member: int) -> "Party":
        """A spare seat that they took goes to whoever joined and found none, or else back to the first's guests."""
        rest = [one for one in self.participants if one.member != member]
        if self.members[:1] == [member]:
            rest = [replace(one, spare_seats=0) for one in rest]
        elif any(one.member == member and one.spare_seats < 0 for one in self.participants):
            at = next((at for at, one in enumerate(rest) if one.is_uninvited and not one.spare_seats), 0)
            one = rest[at]
            rest[at] = replace(one, spare_seats=-1) if at else one.with_spare_seats(1)
        return replace(self, participants=rest)

    def sized(self, size: int | None, guests: int) -> "Party":
        """Return the party with the first member bringing these guests, and any more that make up its size."""
        if not (self.participants and (size or guests)):
            return self
        first, *others = self.participants
        spare = max((size or 0) - len(self.participants) - guests, 0)
        return replace(self, participants=[replace(first, guests=guests).with_spare_seats(spare), *others])

    def adding(self, new: Participant) -> "Party":
        """Return the party with this member, who takes a spare seat if they are new and there is one."""
        if new.member in self.members:
            return self
        first, *others = *self.participants, new
        if first.spare_seats > 0:
            first, others[-1] = first.with_spare_seats(-1), replace(new, spare_seats=-1)
        return replace(self, participants=[first, *others])

    def host_after(self, host: int | None, leaving: int) -> int | None:
        """Return the host once this member has gone. If it was them, that is the first other, of those in if any."""
        others = self.without(leaving)
        return next(iter(others.coming.members + others.members), None) if host == leaving else host


class Origin(StrEnum):
    """What put a candidate on the card. The names are stored."""

    RANKING = auto()
    MEMBER = auto()


class Candidate(msgspec.Struct, frozen=True):
    """A place that is, or once was, on the card."""

    place_id: str
    origin: Origin = Origin.RANKING
    added_by: int | None = None
    vetoed: bool = False
    """Nothing records whose veto it was."""
    passed_over: bool = False
    """It had no votes when other picks were asked for."""
    position: int | None = None
    pick: Pick | None = None
    """Its description on the card. It goes with the position, since it tells of diners who may then leave."""


class Vote(msgspec.Struct, frozen=True):
    """A participant's choice, and the places on the card when they made it."""

    place_id: str
    shown: list[str]
    is_secret: bool = False
    """It was cast when votes were secret, and so is counted but never named."""


class WonBy(StrEnum):
    """How a place came to be the winner. The names are stored."""

    VOTES = auto()
    TIE = auto()
    TURN = auto()
    """It was a tie, and the choice of the diner whose turn it was."""
    NAMED = auto()
    NO_VOTES = auto()
    REPLACING = auto()


class Win(msgspec.Struct, frozen=True):
    """Why the winner won, as things stood then."""

    won_by: WonBy
    votes: int = 0
    of: int = 0


class CardContext(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the latest ranking found that a card needs besides the picks."""

    source: str = ""
    miles: bool = False
    zone_is_guessed: bool = False
    newcomers: int = 0
    """How many of the diners have neither used /taste nor named a favourite."""
    no_results: NoResults | None = None
    has_places: bool = True
    turn: Turn | None = None
    unknown: list[Wish] = []
    """The wishes that no fitting place is known to meet."""


class Dinner(msgspec.Struct, frozen=True):
    """One meal that a group is planning or has had."""

    id: int
    server: int
    channel: int
    host: int | None
    party: Party
    request: DinnerRequest
    meal_at: datetime
    deadline: datetime
    stage: Stage
    due_at: datetime | None
    """When the bot must next act on this dinner by itself."""
    candidates: list[Candidate] = []
    """Only ever added to. Buttons name a candidate by its number, which is its index here."""
    votes: dict[int, Vote] = {}
    """By member."""
    winner_number: int | None = None
    win: Win | None = None
    went_to: tuple[str, str] | None = None
    """The ID and name of the place: the winner's, unless the diners said otherwise."""
    weekly: int | None = None
    message: int | None = None
    announcement: int | None = None
    """The decision's message. For a plan that had no vote, it is the card."""
    event: int | None = None
    card: CardContext = CardContext()
    alternatives: list[datetime] = []
    """The times on offer until one is chosen, on the wall clock and soonest first. The request has the first."""
    left_out: list[int] = []
    """The members who cannot make the chosen time, until they have been told."""
    revision: int = 0
    """How many times the plan has changed since the decision."""
    booked_for: int = 0
    """The head count when someone said that they had booked."""
    was_asked_to_book: bool = False
    remind_at: datetime | None = None
    """When the nudge or the reminder is due, if one is."""
    orders_closed: bool = False
    order_list: int | None = None
    """The message that lists the orders."""
    bill: Bill | None = None
    is_split_by_order: bool = False
    bill_message: int | None = None

    @property
    def is_being_planned(self) -> bool:
        """Whether its card is waiting for the diners."""
        return self.stage in (Stage.SCHEDULING, Stage.VOTING)

    @property
    def is_decided(self) -> bool:
        """Whether it has a place, and is not over."""
        return self.stage in (Stage.DECIDED, Stage.ANNOUNCED)

    @property
    def head_count(self) -> int:
        return self.party.coming.size

    @property
    def audience(self) -> list[int]:
        """The members who are told of changes. A regular leaves in peace those who have not answered."""
        return (self.party.coming if self.weekly else self.party.expected).members

    @property
    def ends_at(self) -> datetime:
        """When the meal is taken to be over, and its diners are asked how it was."""
        return self.meal_at + OVER_AFTER

    @property
    def order_by(self) -> datetime:
        """When a night in must be ordered, to come in time."""
        return self.meal_at - DELIVERY_TAKES

    @property
    def ate_what_was_ordered(self) -> bool:
        return bool(self.went_to and self.winner and self.went_to[0] == self.winner.place_id)

    @property
    def is_at_shut_place(self) -> bool:
        return self.winner is not None and self.winner.open is False

    @property
    def is_booked_wrongly(self) -> bool:
        return self.booked_for not in (0, self.head_count)

    @property
    def times(self) -> list[datetime]:
        """The meal's time or, until that is chosen, those on offer."""
        return self.alternatives or [self.request.at]

    @property
    def shown(self) -> dict[str, Pick]:
        """The card, from the top and by place ID. Two candidates that turn out to be one place are shown once."""
        in_order = sorted(self.candidates, key=lambda one: one.position or 0)
        return {one.place_id: one.pick for one in in_order if one.pick}

    @property
    def picks(self) -> list[Pick]:
        return list(self.shown.values())

    @property
    def ranked_picks(self) -> list[Pick]:
        """Those that the ranking chose. They come before the suggestions."""
        return [pick for pick in self.picks if pick.place_id not in self.suggestions]

    @property
    def suggestions(self) -> list[str]:
        """The IDs of the places that members put on the card. They stay, whatever the ranking says, until vetoed."""
        return [one.place_id for one in self.candidates if one.origin is Origin.MEMBER and not one.vetoed]

    @property
    def vetoed(self) -> list[str]:
        return [one.place_id for one in self.candidates if one.vetoed]

    @property
    def picks_with_votes(self) -> list[Pick]:
        return [pick for pick in self.picks if self.votes_for(pick)]

    @property
    def winner(self) -> Pick | None:
        return None if self.winner_number is None else self.candidates[self.winner_number].pick

    @property
    def whose_turn(self) -> Participant | None:
        return self.participant(self.card.turn.member) if self.card.turn else None

    def number_of(self, pick: Pick) -> int:
        return [one.place_id for one in self.candidates].index(pick.place_id)

    def participant(self, member: int) -> Participant | None:
        return next((one for one in self.party.participants if one.member == member), None)

    def diner(self, member: int) -> Participant | None:
        """Return the participant, if they are in."""
        return next((one for one in self.party.coming.participants if one.member == member), None)

    def able_to_make(self, at: datetime) -> list[Participant]:
        return [one for one in self.party.participants if at in (one.can_make or ())]

    def votes_for(self, pick: Pick) -> int:
        return sum(vote.place_id == pick.place_id for vote in self.votes.values())

    def with_participants(self, participants: list[Participant]) -> "Dinner":
        """Anyone who is no longer among them takes their vote along."""
        party = replace(self.party, participants=participants)
        return replace(self, party=party, votes={who: vote for who, vote in self.votes.items() if who in party.members})

    def with_participant(self, who: Participant, **changes: Any) -> "Dinner":
        """Return the dinner with these fields of one participant changed."""
        return self.with_participants(
            [replace(one, **changes) if one.member == who.member else one for one in self.party.participants]
        )

    def with_everyone(self, **changes: Any) -> "Dinner":
        return self.with_participants([replace(one, **changes) for one in self.party.participants])

    def attended_by(self, member: int) -> "Dinner":
        """Return the dinner with the member in, if they were invited and came without answering."""
        invited = self.participant(member)
        if invited and invited.status is Status.INVITED:
            return self.with_participant(invited, status=Status.IN)
        return self

    def without(self, member: int) -> "Dinner":
        """Their vote and their guests go too. If they were the host, another diner is.

        A host's coordinates go with them, since they may be their home and the next host can export the request.
        """
        left = self.with_participants(self.party.without(member).participants)
        card = replace(self.card, turn=None) if self.card.turn and self.card.turn.member == member else self.card
        if member == self.host and any(map(parse_point, self.request.wanted(Topic.SPOT))):
            left = replace(left, request=self.request.without_spot())
        return replace(left, host=self.party.host_after(self.host, member), card=card)

    def marking(self, places: Collection[str], **marks: Any) -> "Dinner":
        """Return the dinner with these fields set on each place's candidate. A place that has none gets one."""
        known = {one.place_id for one in self.candidates}
        candidates = [*self.candidates, *(Candidate(place) for place in places if place not in known)]
        return replace(
            self, candidates=[replace(one, **marks) if one.place_id in places else one for one in candidates]
        )

    def showing(self, picks: list[Pick]) -> "Dinner":
        """Return the dinner with these picks on its card. A candidate that leaves keeps its number and its marks."""
        dinner = self.marking(self.shown, position=None, pick=None)
        for position, pick in enumerate(picks):
            dinner = dinner.marking([pick.place_id], position=position, pick=pick)
        return dinner


class Shortlist(msgspec.Struct, frozen=True):
    """A ranking's answer for a dinner."""

    picks: list[Pick]
    happiness: Mapping[int, dict[str, float]]
    """By member, then by place."""
    card: CardContext
