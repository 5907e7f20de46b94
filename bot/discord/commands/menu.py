"""/menu."""

from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values
from bot.discord.cards.layout import acknowledge, show
from bot.discord.cards.menu import menu_card, not_found_card
from bot.discord.cards.paging import PAGE_SIZE
from bot.discord.cards.published_menu import page_card
from bot.discord.commands import completions
from bot.discord.commands.base import Cog, Interaction, Short, at_most, control, server_of
from bot.discord.commands.who import read_who
from bot.services.places.menus import NotFound, advise_members
from core.requests.request import check_party_size


class MenuCommand(Cog):
    """The /menu command."""

    @app_commands.command(description="What to order at a restaurant")
    @app_commands.describe(restaurant="Its name", who="Mention the others for an order that suits the whole table")
    @app_commands.autocomplete(restaurant=completions.restaurants)
    @at_most(20, seconds=60)
    async def menu(
        self, interaction: Interaction, restaurant: Short, who: app_commands.Range[str, 1, 1500] = ""
    ) -> None:
        # Private, because the dishes follow what the caller likes and avoids.
        await acknowledge(interaction)
        table = await read_who(interaction, who)
        check_party_size(table.party.size)
        members = table.party.members or [interaction.user.id]
        await self._show(interaction, restaurant, members, table.remark)

    @control(Action.MENU)
    async def choose(self, interaction: Interaction, *place: str) -> None:
        """Show the place that was chosen from a list, or that follows in the ID, split at its own colons."""
        await interaction.response.defer()
        await self._show(interaction, ":".join(place) or chosen_values(interaction)[0], [interaction.user.id])

    @control(Action.MENU_PAGE)
    async def turn_page(self, interaction: Interaction, *arguments: str) -> None:
        await interaction.response.defer()
        *place, number = arguments
        page = int(number) if number.isdigit() else int(chosen_values(interaction)[0]) // PAGE_SIZE
        await self._show(interaction, ":".join(place), [interaction.user.id], page=page)

    async def _show(
        self, interaction: Interaction, name: str, members: list[int], remark: str = "", page: int | None = None
    ) -> None:
        found = await advise_members(self.context, server_of(interaction), name, interaction.user.id, members)
        if isinstance(found, NotFound):
            reply = not_found_card(found.problem, found.nearest)
        elif page is not None and found.published:
            reply = page_card(found, found.published, page)
        else:
            reply = menu_card(found, remark)
        await show(interaction, reply)
