"""/defaults."""

from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values
from bot.discord.cards.layout import acknowledge, show
from bot.discord.cards.regulars import defaults_card
from bot.discord.commands import completions
from bot.discord.commands.base import Cog, Interaction, Short, at_most, control, editor_of, server_of
from bot.services.dinners import defaults
from bot.services.dinners.requests import channel_defaults
from bot.services.servers import ServerContext, open_server
from core.errors import UserError


class Defaults(Cog):
    """The /defaults command, and the controls on its card."""

    @app_commands.command(name="defaults", description="See or set this channel's usual spot, time and budget")
    @app_commands.describe(
        request="Such as: 12:15, near the office, 10 min walk, under 15",
        spot="Name a spot for the whole server, such as the office",
        address="Where that spot is: an address, a restaurant, a station or coordinates",
    )
    @app_commands.autocomplete(address=completions.restaurants)
    @at_most(30, seconds=60)
    async def see_or_set(
        self,
        interaction: Interaction,
        request: app_commands.Range[str, 1, 500] = "",
        spot: app_commands.Range[str, 1, 40] = "",
        address: Short = "",
    ) -> None:
        await acknowledge(interaction)
        server, editor, remark = await self._server(interaction), editor_of(interaction), ""
        channel = interaction.channel_id or 0
        if bool(spot) != bool(address):
            raise UserError("To name a spot, give both `spot` and `address`.")
        if spot:
            await defaults.name_spot(self.context, server, editor, spot, address)
        if request:
            remark = await defaults.set_defaults(self.context, server, editor, channel, request)
        await self._show(interaction, server, channel, remark)

    @control(Action.CLEAR_DEFAULTS)
    async def clear(self, interaction: Interaction, channel: str) -> None:
        await interaction.response.defer()
        server = await self._server(interaction)
        await defaults.clear_defaults(self.context, server, editor_of(interaction), int(channel))
        await self._show(interaction, server, int(channel))

    @control(Action.REMOVE_SPOT)
    async def remove_spot(self, interaction: Interaction, channel: str) -> None:
        [key] = chosen_values(interaction)
        await interaction.response.defer()
        server = await self._server(interaction)
        await defaults.remove_spot(self.context, server, editor_of(interaction), key)
        await self._show(interaction, server, int(channel))

    async def _server(self, interaction: Interaction) -> ServerContext:
        return await open_server(self.context, server_of(interaction), needs_places=False)

    async def _show(self, interaction: Interaction, server: ServerContext, channel: int, remark: str = "") -> None:
        usual, spots = await channel_defaults(self.context, server.id, channel)
        await show(interaction, defaults_card(channel, usual, spots, server.now, server.settings.miles, remark))
