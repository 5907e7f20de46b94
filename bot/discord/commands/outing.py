"""/history, and the controls on the question after a meal."""

import discord
from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values, custom_id, form_values, text_form
from bot.discord.cards.layout import acknowledge, send_ephemeral, show
from bot.discord.cards.outing import history_card, rating_prompt
from bot.discord.cards.text import plain
from bot.discord.channels import can_see
from bot.discord.commands.base import Cog, Interaction, control, editor_of, server_of
from bot.services.dinners import lifecycle, outings
from core.dinner.model import Dinner
from core.dinner.rules import check_attended

SHOWN = 12


class Outings(Cog):
    """The /history command, and the answers to "How was it?"."""

    @app_commands.command(description="Where this server's groups went")
    async def history(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        latest = await outings.latest(self.context, server_of(interaction), 10 * SHOWN)
        # A dinner planned in a private channel or thread stays with those who were there.
        seen = {channel for channel in {dinner.channel for dinner in latest} if await _may_see(interaction, channel)}
        visible = [dinner for dinner in latest if dinner.participant(interaction.user.id) or dinner.channel in seen]
        await show(interaction, history_card(visible[:SHOWN], self.context.now()))

    @control(Action.STARS)
    async def stars(self, interaction: Interaction, dinner_id: str, stars: str) -> None:
        await acknowledge(interaction)
        name = await outings.rate(self.context, server_of(interaction), int(dinner_id), interaction.user.id, int(stars))
        await show(interaction, f"{stars}★ for **{plain(name)}**. A note in `/rate` tells me which dishes were good.")

    @control(Action.STAYED_HOME)
    async def stayed_home(self, interaction: Interaction, dinner_id: str) -> None:
        await interaction.response.defer()
        dinner = await outings.did_not_go(self.context, server_of(interaction), int(dinner_id), interaction.user.id)
        await self._redraw(interaction, dinner)

    @control(Action.ASK_ELSEWHERE)
    async def ask_elsewhere(self, interaction: Interaction, dinner_id: str) -> None:
        check_attended(await lifecycle.fetch(self.context, server_of(interaction), int(dinner_id)), interaction.user.id)
        modal = text_form("Somewhere else", custom_id(Action.ELSEWHERE, dinner_id), "Where did you go?", "Its name")
        await interaction.response.send_modal(modal)

    @control(Action.ELSEWHERE)
    async def elsewhere(self, interaction: Interaction, dinner_id: str) -> None:
        await interaction.response.defer()
        server, [name] = server_of(interaction), form_values(interaction)["text"]
        dinner = await outings.went_elsewhere(self.context, server, int(dinner_id), interaction.user.id, name)
        await self._redraw(interaction, dinner)

    @control(Action.FACT)
    async def fact(self, interaction: Interaction, dinner_id: str, fact: str) -> None:
        await interaction.response.defer()
        dinner = await lifecycle.fetch(self.context, server_of(interaction), int(dinner_id))
        await outings.answer_fact(self.context, dinner, editor_of(interaction), fact, *chosen_values(interaction))
        await show(interaction, rating_prompt(dinner, None))
        await send_ephemeral(
            interaction, "Thank you. That is now part of this server's map, and `/place edit` can change it."
        )

    async def _redraw(self, interaction: Interaction, dinner: Dinner) -> None:
        await show(interaction, rating_prompt(dinner, await outings.missing_fact(self.context, dinner)))


async def _may_see(interaction: Interaction, channel: int) -> bool:
    member = interaction.user
    return channel == interaction.channel_id or (isinstance(member, discord.Member) and await can_see(member, channel))
