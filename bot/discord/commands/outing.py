"""The controls on the question after a meal."""

from functools import partial

from bot.discord.cards.controls import Action, form_texts
from bot.discord.cards.layout import Part
from bot.discord.cards.my_order import dish_questions
from bot.discord.cards.outing import rating_prompt
from bot.discord.cards.place import offer_to_unsave
from bot.discord.cards.questions import questions_card
from bot.discord.cards.text import plain
from bot.discord.commands.base import Cog, Interaction, control, editor_of, server_of
from bot.discord.commands.which_place import with_place
from bot.discord.replies import Reply, acknowledge, confirm
from bot.services.dinners import lifecycle, outings, questions
from bot.services.servers import open_server
from core.dinner.model import Dinner
from core.dinner.orders import check_has_place, judge_dish
from core.dinner.rules import place_visited
from core.places.answers import Question
from core.places.place import Place


class Outings(Cog):
    """The answers to "How was it?"."""

    @control(Action.STARS, acknowledge)
    async def stars(self, interaction: Interaction, dinner_id: int, stars: int) -> Reply:
        member, server = interaction.user.id, await open_server(self.context, server_of(interaction))
        dinner = await outings.rate(self.context, server, dinner_id, member, stars)
        place_id, name = place_visited(dinner, member)
        thanks = f"{stars}★ for **{plain(name)}**. A note in `/rate` tells me which dishes were good."
        return await self._ask_on(interaction, dinner, thanks, *offer_to_unsave(server, member, place_id, stars))

    @control(Action.STAYED_HOME)
    async def correct(self, interaction: Interaction, dinner: Dinner, did_go: str = "") -> Reply:
        place = check_has_place(dinner).place if did_go else None
        return rating_prompt(await outings.correct(self.context, dinner, interaction.user.id, place))

    @control(Action.ELSEWHERE, per_minute=20)
    async def elsewhere(self, interaction: Interaction, dinner: Dinner) -> Reply:
        async def went(latest: Interaction, place: Place) -> Reply:
            """If the member was asked which place, `latest` is their answer, on a private card."""
            corrected = await outings.correct(self.context, dinner, interaction.user.id, place)
            await confirm(interaction, rating_prompt(corrected))
            return None if latest is interaction else "Noted."

        return await with_place(interaction, form_texts(interaction)["text"], went, dinner.request.town)

    @control(Action.ANSWER_FACT)
    async def answer(self, interaction: Interaction, dinner: Dinner, topic: str, is_public: bool, value: str) -> Reply:
        await questions.answer(self.context, editor_of(interaction), dinner, Question(topic, is_public, value))
        return await self._ask_on(interaction, dinner)

    @control(Action.JUDGE_DISH, per_minute=30)
    async def judge(self, interaction: Interaction, dinner_id: int, key: str, verdict: int) -> Reply:
        judging = partial(judge_dish, member=interaction.user.id, key=key, verdict=verdict)
        return await self._ask_on(
            interaction, await lifecycle.apply(self.context, server_of(interaction), dinner_id, judging)
        )

    async def _ask_on(self, interaction: Interaction, dinner: Dinner, *heading: Part) -> Reply:
        diner = editor_of(interaction)
        about = f"About **{plain(place_visited(dinner, diner.member)[1])}**. Skip what you don't know."
        asked = await questions.ask(self.context, diner, dinner)
        parts = *(heading or [about]), *dish_questions(dinner, diner.member)
        return questions_card(dinner, asked, *parts)
