"""/taste."""

from discord import app_commands

from bot.discord.cards.controls import Action, form_values
from bot.discord.cards.taste import (
    SKIP,
    comparison_card,
    read_taste_form,
    sharing_card,
    summary_card,
    taste_form,
)
from bot.discord.commands.base import Cog, Interaction, control, editor_of, snapshot_of
from bot.discord.replies import Reply, acknowledge_privately, show
from bot.services.dinners.questions import could_eat
from bot.services.members import tastes
from bot.services.members.settings import change_profile


class Taste(Cog):
    """The /taste command, and the controls of the taste form."""

    @app_commands.command(description="Tell me your taste in a minute, or see what I have learnt")
    async def taste(self, interaction: Interaction) -> None:
        await show(interaction, await self.summary(interaction))

    @control(Action.ASK_TASTE, None)
    async def ask_taste(self, interaction: Interaction) -> Reply:
        contents = await tastes.form_contents(self.context, editor_of(interaction))
        return taste_form(*contents)

    @control(Action.TASTE, acknowledge_privately)
    async def save_taste(self, interaction: Interaction) -> Reply:
        preferences = read_taste_form(form_values(interaction))
        before = await tastes.state_preferences(self.context, editor_of(interaction), preferences)
        if before.shares_needs is None:
            return sharing_card()
        return await self._ask(interaction, 1, not before.questions)

    @control(Action.SHARE_NEEDS)
    async def share_needs(self, interaction: Interaction, answer: str) -> Reply:
        profile = await change_profile(self.context, editor_of(interaction), shares_needs=answer == "yes")
        return await self._ask(interaction, 1, not profile.questions)

    @control(Action.COMPARE)
    async def compare(self, interaction: Interaction, step: int, number: int, side: int) -> Reply:
        if side != SKIP:
            await tastes.answer(self.context, editor_of(interaction), number, side)
        return await self._ask(interaction, step + 1, step < tastes.QUESTIONS_A_ROUND)

    @control(Action.SHOW_TASTE, acknowledge_privately)
    async def summary(self, interaction: Interaction) -> Reply:
        asker, server = editor_of(interaction), await snapshot_of(interaction)
        question = await could_eat(self.context, asker, server.favourites_of(asker.member))
        return summary_card(await tastes.summarise(self.context, asker), question)

    async def _ask(self, interaction: Interaction, step: int, is_due: bool) -> Reply:
        """Show a comparison if one is due and there is one to make, and otherwise the summary."""
        if is_due and (comparison := await tastes.ask(self.context, editor_of(interaction))):
            return comparison_card(comparison, step)
        return await self.summary(interaction)
