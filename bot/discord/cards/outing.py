"""The decision, with its calendar file, and the question after the meal."""

from datetime import UTC, timedelta

import discord
from babel.dates import format_datetime
from discord import ui
from discord.utils import format_dt
from icalendar import Calendar, Event
from msgspec.structs import replace

from bot import menu_wording, place_wording
from bot.discord.cards.controls import Action, button
from bot.discord.cards.dinner import answer_buttons, attendance, known_order, provisions, title, warnings
from bot.discord.cards.layout import (
    GREEN,
    GREY,
    MOST_TEXT,
    Card,
    button_rows,
    card,
    embed,
    link_buttons,
    photo_of,
    row,
    small,
)
from bot.discord.cards.text import directions_link, lines, plain, reviews_link, unlinked, web_link, within
from bot.wording import LOCALE, attribution, capitalised, counted, dotted
from core.dinner.model import Dinner, Win, WonBy
from core.places.hours.timetable import hours_on
from core.places.place import Kind
from core.places.table import DIETS
from core.ranking.picks import Pick
from core.requests.request import Topic

CALENDAR_FILE = "dinner.ics"
MEAL_LENGTH = timedelta(minutes=90)


def decision_text(dinner: Dinner, winner: Pick) -> str:
    """Return the words that a phone's notification shows."""
    when = format_datetime(dinner.request.at, "EEEE HH:mm", locale=LOCALE)
    where = ", ordering from" if dinner.request.is_night_in else " at"
    return dotted(*map(plain, dinner.request.wanted(Topic.TITLE)), f"{when}{where} {plain(winner.place.name, 100)}")


def decision_embed(dinner: Dinner, winner: Pick) -> discord.Embed:
    """Return the decision's details. It is no card, because a card's ping reaches a phone as a blank notification."""
    place, hours = winner.place, hours_on(winner.place, dinner.request.at.date())
    is_night_in = dinner.request.is_night_in
    plan = lines(
        f"## {plain(place.name, 100)}",
        small(dinner.win and _why_it_won(dinner, dinner.win)),
        f"{format_dt(dinner.meal_at, 'F')} · {format_dt(dinner.meal_at, 'R')}",
        not is_night_in and plain(place.address, 150),
        dotted(not is_night_in and directions_link(place), web_link(place.menu_url, "Menu"), reviews_link(place)),
    )
    opening = winner.open is not False and (f"open {plain(hours)}" if hours else "hours unknown")
    facts = lines(
        capitalised(dotted(place_wording.cuisine(place, but=DIETS), plain(place_wording.price(place)), opening)),
        warnings(winner),
        known_order(dinner, winner)
        or small(plain(menu_wording.unfed(winner.order, place_wording.unknown_needs(winner)), 160)),
        provisions(winner),
    )
    has_button = place.ordering_url if is_night_in else place.booking_url
    contact = dotted(plain(place.phone, 30), not has_button and web_link(place.website))
    table = lines(
        head_count(dinner),
        attendance(dinner),
        is_night_in and order_by(dinner),
        contact and f"To {'order' if is_night_in else 'book'}: {contact}",
        small(attribution(dinner.card.source)),
    )
    return embed(within([plan, facts, table], MOST_TEXT, "\n\n"), GREEN).set_thumbnail(url=photo_of(place))


def decision_buttons(dinner: Dinner, winner: Pick) -> ui.View:
    actions = {Action.ORDER: "My order", Action.ASK_BILL: "I paid", Action.MORE: "More…"}
    own = [button(label, action, dinner.id) for action, label in actions.items()]
    is_night_in = dinner.request.is_night_in
    links = link_buttons(replace(winner.place, **{"booking_url" if is_night_in else "ordering_url": ""}))
    return button_rows(answer_buttons(dinner), own, links)


def head_count(dinner: Dinner) -> str:
    size, guests = dinner.head_count, dinner.party.coming.guests
    has_no_table = dinner.request.is_night_in or (dinner.winner and dinner.winner.place.kind is Kind.FAST_FOOD)
    count = f"{size} coming" if has_no_table else f"Table for {size}"
    booking = f"⚠ booked for {dinner.booked_for}" if dinner.is_booked_wrongly else "✓ booked"
    including = f", including {counted(guests, 'guest')}" if guests else ""
    so_far = " so far" if len(dinner.audience) > len(dinner.party.coming.members) else ""
    return dotted(f"**{count}**{so_far}{including}" if size else "Nobody is in yet", dinner.booked_for and booking)


def order_by(dinner: Dinner) -> str:
    return f"**Order by {format_dt(dinner.order_by, 't')}**, {format_dt(dinner.order_by, 'R')}"


def bill_stands(dinner: Dinner) -> str:
    return "⚠ Its bill stands until whoever paid, or an admin, withdraws it." if dinner.bill else ""


def location(dinner: Dinner, winner: Pick) -> str:
    return "A night in" if dinner.request.is_night_in else winner.place.address or winner.place.name


def _why_it_won(dinner: Dinner, win: Win) -> str:
    tie = f"A tie at {counted(win.votes, 'vote')} each"
    had_turn = dinner.whose_turn
    return {
        WonBy.VOTES: f"Won with {win.votes} of {counted(win.of, 'vote')}",
        WonBy.TIE: f"{tie}, so I chose the fairest to everyone",
        WonBy.TURN: f"{tie}, and it was {plain(had_turn.name, 24)}'s turn" if had_turn else tie,
        WonBy.NO_VOTES: f"Nobody voted, so it is {'my first pick' if dinner.ranked_picks else 'the fairest'}",
        WonBy.REPLACING: "The host chose it in place of the first choice",
    }.get(win.won_by, "")


def event_name(dinner: Dinner, winner: Pick) -> str:
    return f"{title(dinner)} {'from' if dinner.request.is_night_in else 'at'} {winner.place.name}"


def calendar_file(dinner: Dinner, winner: Pick) -> bytes:
    start = dinner.meal_at.astimezone(UTC)
    event = Event.new(
        uid=f"{dinner.id}@fairfork",
        sequence=dinner.revision,
        start=start,
        end=start + MEAL_LENGTH,
        summary=unlinked(event_name(dinner, winner), 200),
        location=unlinked(location(dinner, winner), 300),
    )
    calendar = Calendar.new(prodid="-//Fairfork//EN")
    calendar.add_component(event)
    return calendar.to_ical()


def rating_prompt(dinner: Dinner) -> Card:
    elsewhere = button("Somewhere else", Action.ASK_ELSEWHERE, dinner.id)
    paid = None if dinner.bill else button("I paid", Action.ASK_BILL, dinner.id)
    if dinner.went_to is None:
        undo = button("We did go", Action.STAYED_HOME, dinner.id, "undo")
        noted = lines("Noted: none of you went, so it is not among the past outings.", bill_stands(dinner))
        return card(noted, row(undo, elsewhere), colour=GREY)
    moved = not dinner.ate_what_was_ordered and "If you rated the other place by mistake, press your stars again."
    privacy = "Your rating is private. Giving one says that you came."
    return card(
        lines(f"**How was {plain(dinner.went_to[1], 100)}?**", small(privacy), small(moved)),
        row(*(button(f"{stars}★", Action.STARS, dinner.id, stars) for stars in range(1, 6))),
        row(button("We didn't go", Action.STAYED_HOME, dinner.id), elsewhere, paid),
    )
