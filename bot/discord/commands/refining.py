"""The controls with which a host answers a question about a request, or refines it in words."""

from msgspec.structs import replace

from bot.discord.cards.controls import Action, custom_id, form_values, text_form
from bot.discord.cards.dinner import question_panel
from bot.discord.cards.layout import confirm
from bot.discord.commands.base import Cog, Interaction, control, server_of
from bot.discord.commands.who import find_people
from bot.discord.delivery import public_message
from bot.services.dinners import lifecycle
from bot.services.dinners.requests import read_server_request
from bot.services.servers import open_server
from core.dinner import refining
from core.dinner.change import Change
from core.dinner.model import Dinner
from core.requests.reader import MAX_LENGTH
from core.requests.reading import answered
from core.requests.request import RequestOptions


class Refining(Cog):
    """Reads the host's words against a dinner that exists already."""

    @control(Action.ASK_REFINE)
    async def ask(self, interaction: Interaction, dinner_id: str) -> None:
        refining.check_refining(await self._fetch(interaction, dinner_id), interaction.user.id)
        example, hint = "cheap, not sushi, +1", "To take a wish back, write: any price, any food or start over."
        identifier = custom_id(Action.REFINE, dinner_id)
        form = text_form("Refine", identifier, "What should change?", example, MAX_LENGTH, hint)
        await interaction.response.send_modal(form)

    @control(Action.REFINE)
    async def refine(self, interaction: Interaction, dinner_id: str) -> None:
        await interaction.response.defer()
        dinner = await self._fetch(interaction, dinner_id)
        refining.check_refining(dinner, interaction.user.id)
        await self._read(interaction, dinner, RequestOptions(text="".join(form_values(interaction)["text"])))

    @control(Action.ANSWER)
    async def answer(self, interaction: Interaction, dinner_id: str, tag: str, number: str) -> None:
        await interaction.response.defer()
        dinner = await self._fetch(interaction, dinner_id)
        question = refining.open_question(dinner, interaction.user.id, tag)
        options = answered(dinner.request.typed[-1], question, question.answers[int(number)])
        await self._read(interaction, dinner, options, is_answer=True)

    async def _fetch(self, interaction: Interaction, dinner_id: str) -> Dinner:
        return await lifecycle.fetch(self.context, server_of(interaction), int(dinner_id))

    async def _read(
        self, interaction: Interaction, dinner: Dinner, options: RequestOptions, is_answer: bool = False
    ) -> None:
        server = await open_server(self.context, dinner.server, needs_places=False)
        base, pressed = None if dinner.awaits_answer else dinner.request, public_message(interaction)
        reading = await read_server_request(self.context, server, dinner.channel, options, base)
        party, remark = dinner.party, dinner.remark
        if not is_answer:  # Otherwise the people were found when the words were first read.
            coming = await find_people(interaction, reading.said, dinner.party)
            party, remark = coming.party, coming.remark
        remark = f"{remark} {reading.remark if dinner.awaits_answer else reading.remark_without_asking}".strip()

        def transition(current: Dinner) -> Change:
            current = replace(current, message=current.message or pressed)
            if dinner.awaits_answer:
                return refining.restart(current, reading.request, remark, reading.alternatives, server.now)
            return refining.refine(current, dinner, reading.request, party, remark, server.now)

        after = await lifecycle.apply(self.context, dinner.server, dinner.id, transition)
        if not pressed:
            reply = question_panel(after) if after.request.question else "The card has been changed."
            await confirm(interaction, reply)
        await self.bot.notifier.send_due(dinner.server, dinner.id, interaction, redraw=True)
