"""The cards of /admin."""

import csv
import io
from collections.abc import Iterable, Sequence

from discord import ButtonStyle, ui
from discord.utils import format_dt

from bot.clients.nominatim import USAGE_POLICY, Town
from bot.clients.overpass import reach
from bot.discord.cards.controls import Action, Button, button, form, text_field
from bot.discord.cards.imports import column_use
from bot.discord.cards.layout import GREEN, Card, Part, card, ruled, small
from bot.discord.cards.text import advice, cell, lines, plain, within
from bot.services.members.links import Link, RowReport
from bot.services.operations.jobs import Job, Kind
from bot.services.operations.menu_downloads import Progress
from bot.services.operations.setup import ServerStatus
from bot.services.servers import ServerSettings, Snapshot
from bot.services.status import AreaStatus
from bot.wording import OSM_ATTRIBUTION, attribution, counted, dotted, listed, town_title
from core.columns import ColumnUse

_FAILED = {
    Kind.SETUP: "**The set-up failed.**",
    Kind.RETRAIN: "**That failed.** The earlier model stays.",
    Kind.TRIP: "**I couldn't fetch that town.**",
}


def link_outcome(link: Link) -> str:
    if link.ratings_here:
        text = f"I found {counted(link.ratings_here, 'rating')} in this area."
    elif link.ratings_elsewhere:
        text = (
            f"I found {counted(link.ratings_elsewhere, 'rating')} in another area, and will use their cuisine tastes."
        )
    else:
        text = (
            "I found no ratings for that ID. Check it, though Yelp's dataset covers few cities and ends in 2022. "
            "`/taste` and `/rate` work without it."
        )
    if link.shared_with:
        others = listed([f"<@{member}>" for member in link.shared_with], most=4) if link.by_admin else "another member"
        text += f" This ID is also linked to {others}, so its reviews count for each."
    if link.by_admin and link.private_links:
        text += " Links that members made themselves are private, so I can't say whether one of those is the same."
    return text


def links_report(rows: Sequence[RowReport], columns: ColumnUse) -> tuple[str, bytes]:
    """Return a summary, and a spreadsheet with the outcome of every row."""
    sheet: list[Sequence[object]] = [("row", "member", "outcome")]
    remarks = []
    for line, member, outcome in rows:
        if isinstance(outcome, Link):
            text = f"Linked. {link_outcome(outcome)}"
            remarks.append(f"Row {line}: {text}" if outcome.shared_with else "")
        else:
            text = outcome
            remarks.append(f"Row {line}: {advice(text)}")
        sheet.append((line, member, text))
    headline = f"Linked {sum(isinstance(one.outcome, Link) for one in rows):,} of {counted(len(rows), 'row')}."
    return lines(headline, within(remarks, 2900), column_use(columns)), spreadsheet(sheet)


def spreadsheet(rows: Iterable[Iterable[object]]) -> bytes:
    """Write rows as CSV, in which text cannot run as a formula and numbers stay numbers."""
    text = io.StringIO()
    csv.writer(text).writerows([cell(value) if isinstance(value, str) else value for value in one] for one in rows)
    return text.getvalue().encode("utf-8-sig")


def towns_card(towns: Sequence[Town]) -> Card:
    return card(
        "### Is this your town?" if len(towns) == 1 else "### Which one is your town?",
        *town_choices(towns, Action.TOWN),
        button("Search again", Action.ASK_TOWN),
    )


def town_choices(towns: Sequence[Town], action: Action, *arguments: str) -> list[Part]:
    """Offer the likeliest towns. Each button's ID ends with its town's key."""
    sections: list[Part] = []
    for town in towns[:5]:
        text = lines(plain(town.name, 200), town.radius_km and small(reach(town.radius_km).capitalize()))
        sections.append(ui.Section(text, accessory=button("This one", action, *arguments, town.key)))
    credit = f"{OSM_ATTRIBUTION} · Search by Nominatim, under its [usage policy]({USAGE_POLICY})"
    return [*ruled(*sections), small(credit)]


def job_report(job: Job) -> str:
    if job.succeeded is None:
        waiting = "The map's servers are busy, so I'll keep trying and tell you when the town is ready."
        return waiting if job.outcome else "A set-up is under way."
    ready = job.kind is Kind.TRIP and f"**{plain(town_title(job.area))} is ready.** If no card comes, ask for it again."
    return lines(ready if job.succeeded else _FAILED[job.kind], advice(job.outcome))


def late_report(job: Job, member: int) -> str:
    ready = job.kind is Kind.SETUP and job.succeeded
    return lines(
        f"<@{member}>, about your {'trip' if job.kind is Kind.TRIP else f'`/admin {job.kind}`'} in <#{job.channel}>:",
        f"**Ready.** The server now uses {plain(town_title(job.area))}. Try `/dinner`." if ready else None,
        job_report(job),
    )


def greeting_card() -> Card:
    return card(
        "### Hello! I settle where you eat\nTo begin, someone with Manage Server tells me where you live.",
        town_button(),
    )


def town_button() -> Button:
    return button("Choose our town", Action.ASK_TOWN, style=ButtonStyle.primary)


def town_form() -> ui.Modal:
    hint = "Add the region or country if the name is a common one."
    return form("Where do you eat?", Action.FIND_TOWN, text_field("town", "Your town", "Leeds, UK", hint))


def invite_notice(link: str) -> str:
    return (
        "This server has my commands, but I am not a member of it, so I can't announce decisions or post weekly "
        f"dinners. Someone with Manage Server can [add me properly]({link}). Nothing will be lost."
    )


def setup_card(server: Snapshot, available: Sequence[AreaStatus] = (), note: str = "") -> Card:
    area = server.area
    if not area.places:
        choices = f", or an `area`: {plain(', '.join(one.name for one in available), 500)}" if available else ""
        return card(f"### No places yet\nChoose your town{choices}. Or start a list with `/place`.", town_button())
    open_places = counted(int((~area.table.closed).sum()), "place")
    return card(
        f"### Ready\n{open_places} from {plain(town_title(area.facts.name)) or 'your own list'}. Try `/dinner me`.",
        advice(note),
        *ruled(_settings(server.settings, str(server.now.tzinfo))),
        button("Set my own taste", Action.SHOW_TASTE),
        small(attribution(area.facts.source)),
        colour=GREEN,
    )


def status_card(status: ServerStatus, menus: Progress | None) -> Card:
    area, run, next_run, setup = status.area, status.last_run, status.next_run, status.setup
    unfinished = job_report(setup) if setup and not setup.succeeded else ""
    if area is None:
        no_area = "No area is chosen, so only this server's own places count. `/admin setup` adds one."
        return card(f"### Status\n{no_area}", unfinished)
    model = f"{area.model_problem}, so run `/admin retrain`"
    if area.trained_at:
        model = f"trained {format_dt(area.trained_at, 'R')}"
        if not area.up_to_date:
            model += ", older than the data"
    last = "none yet"
    if run:
        verdict = "succeeded" if run.succeeded else "**failed**, and the earlier model stays in use"
        last = f"{format_dt(run.finished, 'R')}, {verdict}\n{small(advice(run.outcome))}"
    return card(
        f"### Status of {plain(area.name)}",
        lines(
            advice(area.problem or "") or dotted(counted(area.places, "place"), counted(area.reviews, "review")),
            not area.problem and f"**Model:** {model}",
            f"**Last run:** {last}",
            f"**Next run:** {format_dt(next_run, 'R') if next_run else 'going on now'}",
            f"**Menus:** {_menu_progress(menus)}",
            f"**Linked members:** {status.links}",
        ),
        unfinished,
        *ruled(_settings(status.settings, status.settings.timezone or area.timezone or "UTC")),
        small(attribution(area.source)),
    )


def _menu_progress(menus: Progress | None) -> str:
    if menus is None:
        return "the operator has switched downloads off, so add them in `/place`"
    if not menus.sites:
        return "no websites checked so far"
    found = f"found for {counted(len(menus.with_menus), 'place')}"
    return dotted(found, f"{menus.checked:,} of {counted(menus.sites, 'website')} checked")


def _settings(settings: ServerSettings, zone: str) -> str:
    warning = " ⚠ Set yours with `/admin setup timezone`" if zone == "UTC" and not settings.timezone else ""
    return lines(
        f"**Time zone:** {plain(zone)}{warning}",
        f"**Centre:** {settings.centre.lat:.4f}, {settings.centre.lon:.4f}" if settings.centre else "",
        f"**Other towns:** {plain(listed([*map(town_title, settings.towns)]), 300)}" if settings.towns else "",
        f"**Distances:** {'miles' if settings.miles else 'kilometres'}",
        f"**Places are edited by:** {'admins' if settings.only_admins_edit else 'anyone'}",
    )
