"""The private reply to /me location."""

from discord import ui

from bot.discord.cards.layout import card, small
from bot.discord.cards.text import lines
from bot.wording import OSM_ATTRIBUTION
from core.geo import Point


def starting_point_card(start: Point | None) -> ui.LayoutView:
    state = "You have no starting point here. Give a district, station or street with `/me location near:`."
    if start:
        link = f"https://www.openstreetmap.org/?mlat={start.lat}&mlon={start.lon}#map=14/{start.lat}/{start.lon}"
        state = f"You start from [about here]({link}). `/me location remove:True` erases that."
    return card(
        lines("### Meet halfway", state),
        "Unless a dinner names a spot, its picks spare whoever has furthest to go.",
        small(
            "I keep the point, rounded to about a kilometre, and not what you typed. Nobody is shown it, "
            "but friends may notice which part of town the picks lean towards."
        ),
        small(OSM_ATTRIBUTION) if start else None,
    )
