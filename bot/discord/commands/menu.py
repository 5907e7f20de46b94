"""/menu."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values
from bot.discord.cards.menu import menu_card, not_found_card
from bot.discord.cards.paging import PAGE_SIZE
from bot.discord.cards.published_menu import page_card
from bot.discord.commands import completions
from bot.discord.commands.base import (
    Cog,
    Interaction,
    Short,
    at_most,
    control,
    recall,
    remember,
    snapshot_of,
)
from bot.discord.commands.who import find_people
from bot.discord.replies import Reply, show
from bot.services.branches import PlaceNotFoundError
from bot.services.members.menus import advise_members
from bot.services.servers import with_places
from core.requests.forms import read_people
from core.requests.request import DinnerRequest, Preferences, check_party_size

_TOKEN = re.compile("(~([0-9a-f]{8})):")
"""Begins the argument of a control that stands for a table, which would not fit in its ID."""


class _Table(NamedTuple):
    """Whom an order is for."""

    members: Sequence[int]
    guest: Preferences | None = None
    """The diets of those who are only described, as in "and a vegetarian"."""
    remark: str = ""


class MenuCommand(Cog):
    """The /menu command."""

    @app_commands.command(description="What to order at a restaurant")
    @app_commands.describe(restaurant="Its name", who="Mention the others for an order that suits the whole table")
    @app_commands.autocomplete(restaurant=completions.restaurants)
    @at_most(20, seconds=60)
    async def menu(
        self, interaction: Interaction, restaurant: Short, who: app_commands.Range[str, 1, 1500] = ""
    ) -> None:
        if who:
            said = read_people(who)
            party, remark = await find_people(interaction, said, said.unread, must_see=False)
            check_party_size(party.size)
            guest = DinnerRequest(self.context.now(), tuple(said.wishes)).preferences
            table = _Table(party.members or [interaction.user.id], None if guest == Preferences() else guest, remark)
            restaurant = f"~{remember(interaction, table)}:{restaurant}"
        await show(interaction, await self._menu(interaction, restaurant))

    @control(Action.MENU)
    async def choose(self, interaction: Interaction, arguments: str = "") -> Reply:
        """Show the place that was chosen from a list, or that is in the ID."""
        return await self._menu(interaction, ":".join(filter(None, [arguments, *chosen_values(interaction)])))

    @control(Action.MENU_PAGE)
    async def turn_page(self, interaction: Interaction, arguments: str) -> Reply:
        place, _, number = arguments.rpartition(":")
        page = int(number) if number.isdigit() else int(chosen_values(interaction)[0]) // PAGE_SIZE
        return await self._menu(interaction, place, page)

    async def _menu(self, interaction: Interaction, name: str, page: int | None = None) -> Reply:
        """The place's name may follow a table's token."""
        caller = interaction.user.id
        table, token = _Table([caller]), []
        if found := _TOKEN.match(name):
            table, token, name = recall(interaction, found[2]), [found[1]], name[found.end() :]
        server = with_places(await snapshot_of(interaction, name))
        try:
            advice = await advise_members(self.context, server, name, caller, table.members, table.guest)
        except PlaceNotFoundError as error:
            return not_found_card(error.problem, error.nearest, token)
        if page is not None and advice.published:
            return page_card(advice, advice.published, page, token)
        return menu_card(advice, token, table.remark)
