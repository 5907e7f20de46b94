"""The questions that each diner gets after a meal, and their answers."""

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.lifecycle import fetch
from bot.services.places.editing import Editor
from bot.services.servers import open_server
from core.dinner.model import Dinner
from core.dinner.rules import place_visited
from core.errors import UserError
from core.places.answers import PRICE, Question, choose_questions, unknown_topics, values_for
from storage.state.answers import answers_at, private_answers, save_answer
from storage.state.dinners import revisit_votes
from storage.state.members import load_profile


async def ask(context: Context, diner: Editor, dinner_id: int) -> tuple[Dinner, list[Question]]:
    """Return the dinner, and this diner's questions on the place that it went to."""
    dinner = await fetch(context, diner.server, dinner_id)
    place_id, _ = place_visited(dinner, diner.member)
    server, db = await open_server(context, diner.server, needs_places=False), context.db
    if place_id not in server.area.rows:
        return dinner, []
    place, answers = server.area.places[server.area.rows[place_id]], await answers_at(db, dinner.id)
    # What this dinner's answers have settled stays open to its other diners, who may disagree.
    settled = {one.topic for _, one in answers if one.is_public}
    supports = {need: level for need, level in place.supports.items() if need not in settled}
    unknown = unknown_topics(replace(place, supports=supports, price=None if PRICE in settled else place.price))

    profile = await load_profile(db, server.id, diner.member)
    earlier = (await private_answers(db, server.id, [diner.member]))[diner.member]
    found = {one.topic for one in earlier if one.place == place_id}
    return dinner, choose_questions(
        unknown,
        [need for need in profile.preferences.needs if need not in found],
        needs_are_public=bool(profile.shares_needs) or not profile.has_used_taste,
        may_edit=diner.is_admin or not server.settings.only_admins_edit,
        answered=[one for member, one in answers if member == diner.member],
    )


async def answer(context: Context, diner: Editor, dinner_id: int, topic: str, is_public: bool, value: str) -> None:
    """Save the answer to a question that the diner still has. Giving the same answer again withdraws it."""
    async with context.lock("dinner", dinner_id):
        _, questions = await ask(context, diner, dinner_id)
        # A question that was shown as private must not be answered in public.
        question = next((one for one in questions if (one.topic, one.is_public) == (topic, is_public)), None)
        if question is None or value not in values_for(topic):
            raise UserError("That question is no longer open, so nothing was saved. Rate the meal for any that are.")
        answered = question._replace(answer=None if value == question.answer else value)
        async with context.db.transaction() as writing:
            await save_answer(writing, diner.server, diner.member, dinner_id, answered)
            if is_public:
                await revisit_votes(writing, diner.server)
