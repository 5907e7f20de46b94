"""What admins are shown."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime

from discord import ui
from discord.utils import format_dt

from bot.services.homes import Home
from bot.services.links import Link
from bot.services.status import AreaStatus
from bot.services.towns import Town
from bot.views.cards import GREEN, card, row, ruled, small
from bot.views.controls import Action, button
from bot.views.text import advice, lines, plain
from bot.wording import OSM_CREDIT, counted, credit, dotted
from storage.state.runs import Run
from storage.state.servers import Server


def link_outcome(link: Link) -> str:
    if link.ratings_here:
        return f"I found {counted(link.ratings_here, 'rating')} in this area."
    if link.ratings_elsewhere:
        return (
            f"I found {counted(link.ratings_elsewhere, 'rating')} in another area, and will use their cuisine tastes."
        )
    return (
        "I found no ratings for that ID. Check it, though Yelp's dataset covers few cities and ends in 2022. "
        "`/taste` and `/rate` work without it."
    )


def spreadsheet(rows: Iterable[Sequence[object]]) -> bytes:
    """A cell that a spreadsheet would run as a formula gets a leading apostrophe, which the importers drop."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if str(cell).lstrip().startswith(("=", "+", "-", "@")) else cell for cell in cells]
        for cells in rows
    )
    return text.getvalue().encode("utf-8-sig")


def towns_card(towns: Sequence[Town]) -> ui.LayoutView:
    return card(
        "### Is this your town?" if len(towns) == 1 else "### Which one is your town?",
        *(ui.Section(plain(town.name, 200), accessory=button("This one", Action.TOWN, town.key)) for town in towns[:5]),
        small(f"Not here? Run `/admin setup` again with the region or country. · {OSM_CREDIT}"),
    )


def setup_card(home: Home, on_offer: Sequence[AreaStatus] = ()) -> ui.LayoutView:
    area = home.area
    if not area.places:
        choices = f", or choose an `area`: {plain(', '.join(one.name for one in on_offer), 500)}" if on_offer else ""
        return card(
            f"### No places yet\nRun `/admin setup` with your `town`{choices}. Or start a list with `/place add`."
        )
    open_places = counted(int((~area.table.closed).sum()), "place")
    return card(
        f"### Ready\n{open_places} from {plain(area.facts.name) or 'your own list'}. Try `/dinner`.",
        *ruled(_settings(home.settings, str(home.now.tzinfo))),
        row(button("Set my own taste", Action.PORTRAIT)),
        small(credit(area.facts.source)),
        colour=GREEN,
    )


def status_card(
    server: Server, area: AreaStatus | None, run: Run | None, training: bool, next_run: datetime, links: int
) -> ui.LayoutView:
    if area is None:
        return card("### Status\nNo area is chosen, so only this server's own places count. `/admin setup` adds one.")
    model = f"trained {format_dt(area.trained_at, 'R')}" if area.trained_at else "none usable: run `/admin retrain`"
    last = "none yet"
    if run:
        verdict = "succeeded" if run.succeeded else "**failed**, and the earlier model stays in use"
        last = f"{format_dt(run.finished, 'R')}, {verdict}\n{small(advice(run.outcome))}"
    return card(
        f"### Status of {plain(area.name)}",
        lines(
            advice(area.problem or "") or dotted(counted(area.places, "place"), counted(area.reviews, "review")),
            f"**Model:** {model}{', older than the data' * (area.trained and not area.up_to_date)}",
            f"**Last run:** {last}",
            f"**Next run:** {'going on now' if training else format_dt(next_run, 'R')}",
            f"**Linked members:** {links}",
        ),
        *ruled(_settings(server, server.timezone or area.timezone or "UTC")),
        small(credit(area.source)),
    )


def _settings(server: Server, zone: str) -> str:
    guessed = zone == "UTC" and not server.timezone
    return lines(
        f"**Time zone:** {plain(zone)}" + " ⚠ Set yours with `/admin setup timezone`" * guessed,
        f"**Centre:** {server.centre.lat:.4f}, {server.centre.lon:.4f}" if server.centre else "",
        f"**Distances:** {'miles' if server.miles else 'kilometres'}",
        f"**Places are edited by:** {'admins' if server.only_admins_edit else 'anyone'}",
    )
