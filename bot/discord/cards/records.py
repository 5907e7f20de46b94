"""The cards of /me list and /me remove."""

from collections.abc import Sequence

from discord import ui

from bot.discord.cards.controls import Action, button, custom_id, select
from bot.discord.cards.layout import card, row, small
from bot.discord.cards.paging import Page
from bot.discord.cards.text import calendar_day, clip, lines, listed, plain
from bot.services.members.ratings import day_of
from bot.services.members.records import Record, RecordKind
from bot.wording import dotted
from core.places.place import Place

_HOW_TO_ADD = {
    RecordKind.RATINGS: "`/rate` gives a place stars.",
    RecordKind.NOTES: "`/rate` takes a note on the dishes.",
    RecordKind.SAVES: "`/place save` adds a favourite, or a place to try.",
    RecordKind.VETOES: "`/place veto` keeps a place out of your dinners.",
}


def records_card(kind: RecordKind, page: Page[Record], removed: Sequence[Place] = ()) -> ui.LayoutView:
    labels = {one.place.id: place_label(one.place) for one in page.items}
    prompt = "Remove, with their notes…" if kind is RecordKind.RATINGS else "Remove…"
    remove = select(custom_id(Action.REMOVE_RECORDS, kind, page.number), prompt, labels, max_values=len(labels))
    turns = page.buttons(Action.RECORDS, kind)
    return card(
        lines(f"### Your {kind}", *map(_record, page.items), not page.items and f"None here. {_HOW_TO_ADD[kind]}"),
        small(dotted(page.position, removed and removed_reply(kind, removed))),
        row(remove) if labels else None,
        row(*turns) if turns else None,
        row(*(button(other.capitalize(), Action.RECORDS, other, 0) for other in RecordKind if other is not kind)),
    )


def removed_reply(kind: RecordKind, places: Sequence[Place]) -> str:
    return f"Removed from your {kind}: {listed([plain(place.name, 40) for place in places], most=4)}."


def place_label(place: Place) -> str:
    return dotted(clip(place.name, 55), place.address)


def _record(record: Record) -> str:
    stars, day = record.stars and f"{record.stars:g}★", record.day and calendar_day(day_of(record.day))
    heading = dotted(f"**{plain(record.place.name, 60)}**", stars, record.saved_as, day)
    return lines(heading, small(plain(record.words, 200)))
