"""/history, and the controls on the question after a meal."""

from functools import partial

from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values, custom_id, form_values, text_form
from bot.discord.cards.layout import acknowledge, show
from bot.discord.cards.outing import history_card, rating_prompt
from bot.discord.cards.questions import questions_card
from bot.discord.cards.recap import RECAP_FILE, recap_picture
from bot.discord.cards.text import plain
from bot.discord.channels import asker_can_see
from bot.discord.commands.base import Cog, Interaction, control, editor_of, server_of
from bot.services.dinners import lifecycle, outings, questions
from core.dinner.rules import check_attended

SHOWN = 12


class Outings(Cog):
    """The /history command, and the answers to "How was it?"."""

    @app_commands.command(description="Where this server's groups went")
    async def history(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        latest = await outings.latest(self.context, server_of(interaction), 10 * SHOWN)
        # A dinner planned in a private channel or thread stays with those who were there.
        seen = {one for one in {dinner.channel for dinner in latest} if await asker_can_see(interaction, one)}
        visible = [dinner for dinner in latest if dinner.participant(interaction.user.id) or dinner.channel in seen]
        recap = await outings.recap(self.context, server_of(interaction), visible)
        picture = {RECAP_FILE: await self.context.compute(partial(recap_picture, recap))} if recap else {}
        await show(interaction, history_card(visible[:SHOWN], self.context.now(), recap), picture)

    @control(Action.STARS)
    async def stars(self, interaction: Interaction, dinner_id: str, stars: str) -> None:
        await acknowledge(interaction)
        name = await outings.rate(self.context, server_of(interaction), int(dinner_id), interaction.user.id, int(stars))
        dinner, asked = await questions.ask(self.context, editor_of(interaction), int(dinner_id))
        thanks = f"{stars}★ for **{plain(name)}**. A note in `/rate` tells me which dishes were good."
        await show(interaction, questions_card(dinner, asked, thanks))

    @control(Action.STAYED_HOME)
    async def stayed_home(self, interaction: Interaction, dinner_id: str) -> None:
        await interaction.response.defer()
        dinner = await outings.did_not_go(self.context, server_of(interaction), int(dinner_id), interaction.user.id)
        await show(interaction, rating_prompt(dinner))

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
        await show(interaction, rating_prompt(dinner))

    @control(Action.FACT)
    async def answer_from_list(self, interaction: Interaction, dinner_id: str, topic: str) -> None:
        """Take an answer from the list on a message that 0.1.2 posted, and open the diner's other questions."""
        await acknowledge(interaction)
        diner, [value] = editor_of(interaction), chosen_values(interaction)
        await questions.answer(self.context, diner, int(dinner_id), topic, True, value)
        await show(interaction, questions_card(*await questions.ask(self.context, diner, int(dinner_id))))

    @control(Action.ANSWER_FACT)
    async def answer(self, interaction: Interaction, dinner_id: str, topic: str, is_public: str, value: str) -> None:
        await interaction.response.defer()
        diner = editor_of(interaction)
        await questions.answer(self.context, diner, int(dinner_id), topic, is_public == "1", value)
        await show(interaction, questions_card(*await questions.ask(self.context, diner, int(dinner_id))))
