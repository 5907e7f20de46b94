"""/taste."""

from discord import app_commands

from bot.discord.cards.controls import Action, form_values
from bot.discord.cards.layout import acknowledge_privately, show
from bot.discord.cards.taste import (
    SKIP,
    comparison_card,
    read_taste_form,
    sharing_card,
    summary_card,
    taste_form,
)
from bot.discord.commands.base import Cog, Interaction, control, editor_of, snapshot_of
from bot.services.dinners.questions import could_eat
from bot.services.members import tastes
from bot.services.members.settings import change_profile


class Taste(Cog):
    """The /taste command, and the controls of the taste form."""

    @app_commands.command(description="Tell me your taste in a minute, or see what I have learnt")
    async def taste(self, interaction: Interaction) -> None:
        await self.show_summary(interaction)

    @control(Action.ASK_TASTE, None)
    async def ask_taste(self, interaction: Interaction) -> None:
        contents = await tastes.form_contents(self.context, editor_of(interaction))
        await interaction.response.send_modal(taste_form(*contents))

    @control(Action.TASTE, acknowledge_privately)
    async def save_taste(self, interaction: Interaction) -> None:
        preferences = read_taste_form(form_values(interaction))
        before = await tastes.state_preferences(self.context, editor_of(interaction), preferences)
        if before.shares_needs is None:
            await show(interaction, sharing_card())
        else:
            await self._ask(interaction, 1, not before.questions)

    @control(Action.SHARE_NEEDS)
    async def share_needs(self, interaction: Interaction, answer: str) -> None:
        profile = await change_profile(self.context, editor_of(interaction), shares_needs=answer == "yes")
        await self._ask(interaction, 1, not profile.questions)

    @control(Action.COMPARE)
    async def compare(self, interaction: Interaction, step: int, number: int, side: int) -> None:
        if side != SKIP:
            await tastes.answer(self.context, editor_of(interaction), number, side)
        await self._ask(interaction, step + 1, step < tastes.QUESTIONS_A_ROUND)

    @control(Action.SHOW_TASTE, acknowledge_privately)
    async def show_summary(self, interaction: Interaction) -> None:
        asker, server = editor_of(interaction), await snapshot_of(interaction)
        question = await could_eat(self.context, asker, server.favourites_of(asker.member))
        await show(interaction, summary_card(await tastes.summarise(self.context, asker), question))

    async def _ask(self, interaction: Interaction, step: int, is_due: bool) -> None:
        """Show a comparison if one is due and there is one to make, and otherwise the summary."""
        if is_due and (comparison := await tastes.ask(self.context, editor_of(interaction))):
            await show(interaction, comparison_card(comparison, step))
        else:
            await self.show_summary(interaction)
