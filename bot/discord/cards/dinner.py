"""The dinner card that the whole channel sees."""

from discord import ButtonStyle
from discord.utils import format_dt, get
from msgspec.structs import replace

from bot import menu_wording, place_wording, request_wording
from bot.discord.cards.controls import Action, Button, button
from bot.discord.cards.layout import GREEN, GREY, MOST_TEXT, Card, Part, beside_photo, card, row, ruled, small
from bot.discord.cards.orders import order_lines
from bot.discord.cards.scheduling import day_question
from bot.discord.cards.text import lines, links, plain, within
from bot.wording import attribution, capitalised, counted, day_and_time, dotted, listed
from core.dinner.model import Dinner, Party, Stage, Status
from core.dinner.voting import MOST_PICKS
from core.ranking.picks import Pick
from core.requests.request import Topic

ZONE_REMARK = "Times are in UTC until an admin sets the time zone in `/admin setup`."
_NOTHING_KNOWN = "I don't know yet if these are any good. Suggest a place, or name your favourites with `/taste`."
_NO_PLACES = (
    "**This server has no places yet.** An admin can name your town with `/admin setup`. "
    "Until then, press **Suggest a place** for each that you have in mind."
)


def dinner_card(dinner: Dinner) -> Card:
    if dinner.stage is Stage.SCHEDULING:
        return card(heading(dinner), *day_question(dinner))
    if dinner.stage is Stage.CANCELLED:
        why = "Nobody was in." if dinner.party.members and not dinner.head_count else "Called off."
        return card(heading(dinner), f"{why} `/dinner` starts another.", colour=GREY)
    if dinner.winner:
        tally = [f"{plain(pick.place.name)} · {who}" for pick in dinner.picks if (who := _voters(dinner, pick))]
        result = [
            f"Decided: **{plain(dinner.winner.place.name)}**",
            *map(small, [*tally, attribution(dinner.card.source)]),
        ]
        return card(heading(dinner), within(result, 3000), colour=GREEN)
    top = lines(heading(dinner), attendance(dinner), small(plain(request_wording.unknown(dinner.card.unknown), 300)))
    footer, (dead_end, loosen) = _footer(dinner), _dead_end(dinner)
    room = (MOST_TEXT - len(top) - len(footer) - len(dead_end)) // max(len(dinner.picks), 1)
    picks = [_pick(dinner, rank, pick, room) for rank, pick in enumerate(dinner.picks, 1)]
    listing = ruled(*picks) if len(picks) < MOST_PICKS else picks  # A longer list has no components to spare.
    votes = [
        button(f"Vote {rank}", Action.VOTE, dinner.id, dinner.number_of(pick), style=ButtonStyle.primary)
        for rank, pick in enumerate(dinner.picks, 1)
    ]
    return card(
        top,
        *listing,
        dead_end,
        loosen,
        *ruled(footer),
        row(*votes[:5]),
        row(*votes[5:]),
        # Two rows, each narrow enough for a phone.
        row(*answer_buttons(dinner), button("For me", Action.WHY, dinner.id) if dinner.picks else None),
        row(button("Suggest a place", Action.ASK_SUGGESTION, dinner.id), button("More…", Action.MORE, dinner.id)),
    )


def names(party: Party) -> str:
    guests = [counted(party.guests, "guest")] if party.guests else []
    return listed([plain(participant.name, 24) for participant in party.participants] + guests, most=7)


def known_order(dinner: Dinner, pick: Pick) -> str:
    """Return the table's order, unless it is only a guess from the cuisine."""
    if menu_wording.is_guessed(pick.order):
        return ""
    size = dinner.head_count if dinner.winner else dinner.party.expected.size
    return order_lines(pick.order, alone=size == 1)


def title(dinner: Dinner) -> str:
    """Return a meet-up's title, or else the meal's name."""
    meals = {replace(dinner.request, at=at).meal for at in dinner.times}
    return next(iter(dinner.request.wanted(Topic.TITLE)), meals.pop() if len(meals) == 1 else "A meal")


def heading(dinner: Dinner) -> str:
    wishes = [wish for wish in dinner.request.wishes if wish.topic not in (Topic.TITLE, Topic.SEATS, Topic.BRUNCH)]
    asked = plain(dotted(*request_wording.summary(wishes, dinner.card.miles)), 300)
    time = "Which day?" if dinner.stage is Stage.SCHEDULING else when(dinner)
    return lines(f"### {plain(title(dinner))} · {time}", asked)


def attendance(dinner: Dinner) -> str:
    """Say who is in, who has yet to answer, and how a meet-up's seats stand."""
    coming, invited, waiting = (names(dinner.party.who_are(status)) for status in Status)
    return dotted(
        coming and f"In: {coming}",
        invited and f"Waiting for {invited}",
        dinner.request.wish(Topic.SEATS) and f"{dinner.head_count} of {dinner.request.seats} seats",
        waiting and f"Waiting list: {waiting}",
    )


def when(dinner: Dinner) -> str:
    return " or ".join(map(day_and_time, dinner.times))


def _pick(dinner: Dinner, rank: int, pick: Pick, room: int) -> Part:
    """Return one pick and its photo. When room is short, the links go first and the voters' names never."""
    reasons = [plain(reason, 70) for reason in place_wording.distinctive_reasons(pick, dinner.picks)]
    turn, diner, whose_turn = dinner.card.turn, dinner.whose_turn, ""
    if turn and diner and pick == get(dinner.picks, is_for_turn=True):
        lost = "their last choice lost" if len(turn.lost) == 1 else f"their last {len(turn.lost)} choices lost"
        whose_turn = f"{plain(diner.name, 24)}'s turn: {lost}"
    description = [
        f"**{rank} · {plain(pick.place.name, 70)}**",
        plain(capitalised(dotted(*place_wording.facts(pick, dinner.request.at, dinner.card.miles))), 110),
        warnings(pick),
        whose_turn,
        capitalised(within([_suggested_by(dinner, pick), *reasons], 150, " · ")),
        provisions(pick),
        known_order(dinner, pick),
    ]
    voters = _voters(dinner, pick)
    text = lines(within(description, room - len(voters) - 4), voters and f"🗳️ {voters}")
    text = within([text, small(*links(pick.place, "Website"))], room)
    return beside_photo(text, pick.place) if len(dinner.picks) <= MOST_PICKS else text


def _voters(dinner: Dinner, pick: Pick) -> str:
    """Name the pick's voters. Secret votes are counted until the decision, after which a drop-out would show one."""
    public = {member for member, vote in dinner.votes.items() if vote.place_id == pick.place_id and not vote.is_secret}
    voters = [plain(one.name, 24) for one in dinner.party.participants if one.member in public]
    if not dinner.winner and (unnamed := dinner.votes_for(pick) - len(public)):
        voters.append(f"{unnamed} unnamed")
    return listed(voters, most=6)


def provisions(pick: Pick) -> str:
    return small(capitalised(dotted(*place_wording.provisions(pick.place, pick.needs))))


def warnings(pick: Pick) -> str:
    text = dotted(*place_wording.warnings(pick))
    return text and f"⚠ {text}"


def _suggested_by(dinner: Dinner, pick: Pick) -> str:
    if pick.place_id not in dinner.suggestions or pick.place_id in dinner.request.place_ids(wanted=True):
        return ""
    member = dinner.candidates[dinner.number_of(pick)].added_by
    if diner := dinner.participant(member or 0):
        return f"suggested by {plain(diner.name, 24)}"
    return f"suggested by <@{member}>" if member else "suggested by a member"


def _dead_end(dinner: Dinner) -> tuple[str, Part]:
    """Return why the ranking found nothing, and a button for the nearest request that would find something."""
    no_results = dinner.card.no_results
    cause = place_wording.dead_end(no_results) if no_results else ""
    if no_results and no_results.loosened:
        label = request_wording.loosening(dinner.request, no_results.loosened, dinner.card.miles)
        loosen = button(label, Action.LOOSEN, dinner.id, style=ButtonStyle.primary)
        return f"**Nothing {'else fits' if dinner.picks else 'fits'}.** {cause}", loosen
    if dinner.picks:
        return "", None
    if not dinner.card.has_places:
        return _NO_PLACES, None
    return f"**Nothing fits.** {cause} If you know of somewhere, press **Suggest a place**.", None


def _footer(dinner: Dinner) -> str:
    voted = f"{len(dinner.votes)} of {len(dinner.party.expected.members)} voted · votes are public"
    turn = dinner.whose_turn
    from_centre = not dinner.request.wish(Topic.SPOT) and any(pick.km is not None for pick in dinner.picks)
    remarks = [
        dinner.party.size > 1 and len(dinner.ranked_picks) > 1 and "Ranked so that the least happy of you is happiest",
        turn and f"It is {plain(turn.name, 24)}'s turn to break a tie",
        dinner.card.zone_is_guessed and ZONE_REMARK,
        _tip(dinner),
        dotted(from_centre and "Distances are from the centre", attribution(dinner.card.source)),
    ]
    return lines(
        dotted(voted, f"closes {format_dt(dinner.deadline, 'R')}", dinner.party.is_open and "anyone can join"),
        *map(small, remarks),
    )


def _tip(dinner: Dinner) -> str:
    """Return the one thing that would most improve the picks, if there is one."""
    if dinner.request.is_off_hours and dinner.picks and not any(pick.open for pick in dinner.picks):
        return "None of these is known to be open then, so check before you set out."
    if dinner.picks and not dinner.suggestions and place_wording.nothing_is_known(dinner.picks):
        return _NOTHING_KNOWN
    who = f"{dinner.card.newcomers} of you" if len(dinner.party.participants) > 1 else "You"
    return f"{who} could tell me more with `/taste`" if dinner.card.newcomers else ""


def answer_buttons(dinner: Dinner) -> list[Button]:
    return [
        button("I'm in", Action.JOIN, dinner.id, style=ButtonStyle.success),
        button("Can't come", Action.LEAVE, dinner.id),
    ]
