"""The cards and forms of /me."""

from bot.discord.cards.controls import (
    ALL,
    Action,
    button,
    custom_id,
    place_options,
    select,
)
from bot.discord.cards.layout import Card, card, row, small
from bot.discord.cards.paging import Page
from bot.discord.cards.text import lines, plain
from bot.services.members.records import Record, RecordKind
from bot.services.members.settings import Profile
from bot.services.servers import Snapshot
from bot.wording import OSM_ATTRIBUTION, calendar_day, counted, dotted
from core.days import day_of

_HOW_TO_ADD = {
    RecordKind.RATINGS: "`/rate` gives a place stars.",
    RecordKind.NOTES: "`/rate` takes a note on the dishes.",
    RecordKind.SAVES: "`/place` saves a favourite, or a place to try.",
    RecordKind.VETOES: "Veto, in `/place`, keeps a place out of your dinners.",
}


def me_card(server: Snapshot | None, member: int, profile: Profile, offers_yelp: bool, remark: str) -> Card:
    """Return what is held on a member. Outside a server, it offers only what spans all of them."""
    everywhere = row(button("Export my data", Action.EXPORT), button("Forget me…", Action.ASK_FORGET))
    if server is None:
        return card("### Your data\nYour settings are in each server's own `/me`.", everywhere)
    start = profile.start and "[about here](https://www.openstreetmap.org/?mlat={0}&mlon={1}#map=14/{0}/{1})".format(
        *profile.start
    )
    yelp = profile.yelp_id and f"{plain(profile.yelp_id)}{', linked by an admin' if profile.linked_by_admin else ''}"
    link = button("Unlink Yelp", Action.UNLINK) if yelp else button("Link Yelp", Action.ASK, Action.LINK)
    return card(
        remark,
        lines(
            "### What I hold on you here",
            dotted(
                counted(len(server.ratings[member]), "rating"),
                counted(len(server.notes[member]), "note"),
                counted(len(server.saves[member]), "save"),
                f"{len(profile.vetoes)} vetoed",
            ),
            f"**Starting point:** {start or 'none'}",
            f"**Reminders:** {'on' if profile.wants_reminders else 'off'}",
            yelp and f"**Yelp:** {yelp}",
            start and small(OSM_ATTRIBUTION),
        ),
        row(button("My records", Action.RECORDS, RecordKind.RATINGS, 0), button("My taste", Action.SHOW_TASTE)),
        row(
            button("Starting point", Action.ASK, Action.START),
            button(
                f"Turn reminders {'off' if profile.wants_reminders else 'on'}",
                Action.REMINDERS,
                int(not profile.wants_reminders),
            ),
        ),
        row(button("Import", Action.ASK, Action.IMPORT), link if yelp or offers_yelp else None),
        everywhere,
    )


def records_card(kind: RecordKind, page: Page[Record], search: str) -> Card:
    others = [
        button(other.capitalize(), Action.RECORDS, other, 0) for other in RecordKind if search or other is not kind
    ]
    nothing = "None fits." if search else f"None here. {_HOW_TO_ADD[kind]}"
    labels = place_options([one.place for one in page.items])
    prompt = "Remove, with their notes…" if kind is RecordKind.RATINGS else "Remove…"
    turning = [] if search else page.buttons(Action.RECORDS, kind)
    return card(
        lines(
            dotted(f"### Your {kind}", search and f"“{plain(search)}”"),
            *map(_record, page.items),
            not page.items and nothing,
        ),
        small(page.position, search and page.position and "More words narrow it down"),
        select(custom_id(Action.REMOVE_RECORDS, kind, page.number), prompt, labels, most=ALL),
        row(*turning, button("Search", Action.ASK, Action.SEARCH_RECORDS, kind), button("Back", Action.ME)),
        row(*others),
    )


def _record(record: Record) -> str:
    stars, day = record.stars and f"{record.stars:g}★", record.day and calendar_day(day_of(record.day))
    heading = dotted(f"**{plain(record.place.name, 60)}**", stars, record.saved_as, day)
    return lines(heading, small(plain(record.words, 200)))
