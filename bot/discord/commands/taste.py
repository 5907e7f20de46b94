"""/taste and /rate."""

from discord import app_commands

from bot.discord.cards.controls import Action, form_values
from bot.discord.cards.layout import acknowledge, acknowledge_privately, show
from bot.discord.cards.taste import (
    SKIP,
    comparison_card,
    noted_dishes,
    read_taste_form,
    sharing_card,
    summary_card,
    taste_form,
)
from bot.discord.cards.text import lines, plain
from bot.discord.commands import completions
from bot.discord.commands.base import Cog, Interaction, Short, at_most, control, server_of
from bot.services.members import ratings, tastes
from bot.services.places.menus import dishes_in_note
from core.ranking.weights import RATINGS


class Taste(Cog):
    """The /taste and /rate commands, and the controls of the taste form."""

    @app_commands.command(description="Tell me your taste in a minute, or see what I have learnt")
    async def taste(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await show_summary(interaction)

    @app_commands.command(description="Rate a place, privately")
    @app_commands.describe(
        restaurant="Its name",
        stars="1 or 2 keeps it out of your dinners",
        note="Which dishes were good or bad. They show in /menu, without your name",
    )
    @app_commands.choices(stars=[app_commands.Choice(name="★" * stars, value=stars) for stars in range(5, 0, -1)])
    @app_commands.autocomplete(restaurant=completions.restaurants)
    @at_most(30, seconds=60)
    async def rate(
        self,
        interaction: Interaction,
        restaurant: Short,
        stars: int,
        note: app_commands.Range[str, 1, ratings.LONGEST_NOTE] = "",
    ) -> None:
        await acknowledge(interaction)
        place = await ratings.rate(self.context, server_of(interaction), interaction.user.id, restaurant, stars, note)
        effect = (
            "It stays out of your dinners."
            if stars <= RATINGS.never_again_stars
            else "It counts from your next dinner."
        )
        understood = note and noted_dishes(
            await dishes_in_note(self.context, server_of(interaction), place, note, stars)
        )
        await show(interaction, lines(f"{stars}★ for **{plain(place.name)}**. {effect}", understood))

    @control(Action.ASK_TASTE)
    async def ask_taste(self, interaction: Interaction) -> None:
        preferences, cuisines = await tastes.form_contents(self.context, server_of(interaction), interaction.user.id)
        await interaction.response.send_modal(taste_form(preferences, cuisines))

    @control(Action.TASTE)
    async def save_taste(self, interaction: Interaction) -> None:
        await acknowledge_privately(interaction)
        preferences = read_taste_form(form_values(interaction))
        before = await tastes.state_preferences(self.context, server_of(interaction), interaction.user.id, preferences)
        if before.shares_needs is None:
            await show(interaction, sharing_card())
        else:
            await self._continue(interaction, bool(before.questions))

    @control(Action.SHARE_NEEDS)
    async def share_needs(self, interaction: Interaction, answer: str) -> None:
        await interaction.response.defer()
        profile = await tastes.share_needs(self.context, server_of(interaction), interaction.user.id, answer == "yes")
        await self._continue(interaction, bool(profile.questions))

    async def _continue(self, interaction: Interaction, has_compared: bool) -> None:
        await (show_summary(interaction) if has_compared else self._ask(interaction, step=1))

    @control(Action.COMPARE)
    async def compare(self, interaction: Interaction, step: str, number: str, side: str) -> None:
        await interaction.response.defer()
        if int(side) != SKIP:
            await tastes.answer(self.context, server_of(interaction), interaction.user.id, int(number), int(side))
        await self._ask(interaction, int(step) + 1)

    @control(Action.SHOW_TASTE)
    async def finish(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        await show_summary(interaction)

    async def _ask(self, interaction: Interaction, step: int) -> None:
        more = step <= tastes.QUESTIONS_A_ROUND
        if more and (comparison := await tastes.ask(self.context, server_of(interaction), interaction.user.id)):
            await show(interaction, comparison_card(comparison, step))
        else:
            await show_summary(interaction)


async def show_summary(interaction: Interaction) -> None:
    summary = await tastes.summarise(interaction.client.context, server_of(interaction), interaction.user.id)
    await show(interaction, summary_card(summary))
