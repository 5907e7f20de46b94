"""What diners are told when something happens to a dinner. It is plain text, which a phone's notification can show."""

from collections.abc import Sequence

from discord.utils import format_dt

from bot import place_wording
from bot.discord.cards.dinner import warnings, when
from bot.discord.cards.layout import small
from bot.discord.cards.outing import bill_stands, head_count, order_by
from bot.discord.cards.text import directions_link, lines, map_link, mentions, plain, web_link
from bot.wording import attribution, dotted
from core.dinner.change import MessageKind
from core.dinner.model import Dinner, Stage
from core.dinner.weekly import UNANSWERED_TO_PAUSE
from core.places.diets import Need
from core.places.place import Place
from core.ranking.limits import Limit


def news(dinner: Dinner, kind: MessageKind) -> str:
    """Return the words that follow the diners' names, or nothing if the message is out of date."""
    link, at = card_link(dinner), f"**{when(dinner)}**"
    closing = f"the vote closes {format_dt(dinner.deadline, 'R')}"
    if dinner.stage is Stage.CANCELLED:
        return {
            MessageKind.CALLED_OFF: lines(f"{the_meal(dinner)} is called off.", bill_stands(dinner)),
            MessageKind.PAUSED: f"I have paused this regular after {UNANSWERED_TO_PAUSE} meals with nobody in. "
            "`/plans` resumes it.",
            MessageKind.NO_DAY: f"nobody can make any of the times left for {link}, so it is off.",
        }.get(kind, "")
    if kind is MessageKind.SEATED:
        return f"a seat has come free, so you are in for {link} on {at}."
    left_out = mentions(member for member in dinner.left_out if not dinner.participant(member))
    sorry = left_out and f"{left_out} sorry that you can't make it then. Press I'm in if that changes."
    if not (winner := dinner.winner):
        question = "which day can you make? Answer above." if dinner.alternatives else "where shall we eat? Vote above."
        return {
            MessageKind.INVITATION: question,
            MessageKind.DAY_CHOSEN: lines(f"{link} is on {at}. Vote for a place: {closing}.", sorry),
            MessageKind.NEW_TIME: f"{link} has a new time, {at}, and {closing}.",
            MessageKind.VOTE_AGAIN: f"a pick that had votes has left {link}. Please vote: {closing}.",
            MessageKind.NUDGE: f"where shall we eat on {at}? Vote on {link}: {closing}.",
        }.get(kind, "")
    place, name = winner.place, f"**{plain(winner.place.name, 100)}**"
    decision = card_link(dinner, "the decision", dinner.announcement)
    details = dinner.announcement and small(
        f"{card_link(dinner, 'The decision', dinner.announcement)} has the details and a new calendar file"
    )
    shut = dinner.is_at_shut_place and warnings(winner)
    match kind:
        case MessageKind.INVITATION:
            return f"{name} on {at}. Are you in? Answer above."
        case MessageKind.DAY_CHOSEN if sorry:
            return lines(f"{name} is on {at}.", sorry)
        case MessageKind.TIME_TO_BOOK if not dinner.booked_for:
            return lines(
                f"you are {dinner.head_count} at {name} on {when(dinner)}, so it is time to book.",
                dotted(plain(place.phone, 30), web_link(place.booking_url) or web_link(place.website)),
                small(f"Then press I've booked, under More… on {decision}"),
            )
        case MessageKind.MOVED:
            return lines(f"the meal at {name} has moved to {at}.", shut, details)
        case MessageKind.SWITCHED:
            return lines(f"the meal on {at} is now at {name}.", dinner.order_list and "Please order again.", details)
        case MessageKind.HEAD_COUNT if dinner.is_booked_wrongly:
            return f"{name} is booked for {dinner.booked_for}, and you are now {dinner.head_count}."
        case MessageKind.PLACE_CLOSED:
            return f"{name} is now listed as shut on {at}. The host can change the plan."
        case MessageKind.REMINDER if not dinner.request.is_night_in:
            return lines(
                f"see you at {name} at {dinner.request.at:%H:%M}, {format_dt(dinner.meal_at, 'R')}.",
                shut,
                plain(place.address, 150),
                dotted(directions_link(place), plain(place.phone, 30)),
                head_count(dinner),
                small("`/me` turns reminders off", attribution(dinner.card.source)),
            )
        case MessageKind.REMINDER if not (dinner.orders_closed or dinner.bill):
            return lines(f"what will you have from {name}? {order_by(dinner)}.", small(f"Press My order on {decision}"))
    return ""


def card_refused(dinner: Dinner) -> str:
    return f"I couldn't post your regular meal in <#{dinner.channel}>. Let me post there, or stop it in `/plans`."


def may_not_suit(dinner: Dinner, place: Place, needs: Sequence[Need], objections: Sequence[Limit]) -> str:
    going = "order from" if dinner.request.is_night_in else "go to"
    return lines(
        f"Before you {going} **{plain(place.name, 100)}** on {when(dinner)}:",
        objections and f"⚠ Not for you: {place_wording.objections(objections)}.",
        needs and Limit.NEEDS not in objections and f"⚠ {place_wording.not_confirmed(needs)}.",
        small("Only you see this", plain(place.phone, 30), map_link(place), attribution(dinner.card.source)),
    )


def the_meal(dinner: Dinner) -> str:
    where = f" at **{plain(dinner.winner.place.name, 100)}**" if dinner.winner else ""
    return f"the meal{where} on {when(dinner)}"


def ended(dinner: Dinner) -> str:
    """Return what is left of the decision of a meal that did not happen."""
    return f"{'Nobody was in for' if dinner.weekly and not dinner.head_count else 'Called off:'} {the_meal(dinner)}."


def card_link(dinner: Dinner, label: str = "this dinner", message: int | None = None) -> str:
    return f"[{label}](https://discord.com/channels/{dinner.server}/{dinner.channel}/{message or dinner.message})"
