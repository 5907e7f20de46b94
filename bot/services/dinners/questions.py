"""The questions that a member gets after a meal or on saving a place, and their answers."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.services.context import Context
from bot.services.members.settings import profile_of
from bot.services.places.editing import Editor
from bot.services.servers import open_server
from core.days import day_number
from core.dinner.model import Dinner
from core.dinner.rules import check_diner, place_visited
from core.errors import UserError
from core.places.answers import Answer, Question, choose_questions, findings, unknown_topics, values_for
from core.places.diets import Need, Support
from core.places.place import MET, Place
from storage.state.answers import save_answer
from storage.state.dinners import revisit_dinners


async def ask(context: Context, diner: Editor, dinner: Dinner) -> list[Question]:
    """Return this diner's questions on the place that the dinner went to, if that is the one that they rated."""
    rating, (place_id, _) = check_diner(dinner, diner.member).rating, place_visited(dinner, diner.member)
    server = await open_server(context, diner.server, dinner.request.town)
    day = day_number(dinner.request.at.date())
    if place_id not in server.area.rows or not rating or rating.place != place_id:
        return []
    profile = await profile_of(context, server.id, diner.member)
    own = [one for one in server.answers[diner.member] if one.place == place_id]
    settled = {one.topic for one in own if one.day != day} | ({*Need} - {*dinner.request.needs_that_count(Need)})
    return choose_questions(
        unknown_topics(server.place(place_id), day) - settled,
        dinner.request.needs_that_count(profile.preferences.needs),
        profile.needs_are_public,
        may_edit=diner.is_admin or not server.settings.only_admins_edit,
        answered=[Question(one.topic, one.is_public, one.value) for one in own if one.day == day],
    )


async def answer(context: Context, diner: Editor, dinner: Dinner, given: Question) -> None:
    """Save the answer to a question that the diner still has. Giving the same answer again withdraws it."""
    async with context.lock("dinner", dinner.id):
        # A question that was shown as private must not be answered in public.
        asked = next((one for one in await ask(context, diner, dinner) if one[:2] == given[:2]), None)
        if asked is None or given.answer not in values_for(given.topic):
            raise UserError("That question is no longer open, so nothing was saved. Rate the meal for any that are.")
        (place, _), day = place_visited(dinner, diner.member), day_number(dinner.request.at.date())
        value = "" if given == asked else str(given.answer)
        found = Answer(diner.member, place, given.topic, value, given.is_public, day)
        async with context.db.transaction() as writing:
            await save_answer(writing, diner.server, found)
            if given.is_public:
                await revisit_dinners(writing, diner.server)


class CouldEat(NamedTuple):
    """The question of whether a member could eat at some places, with their needs that each is not known to meet."""

    unconfirmed: list[tuple[Place, list[Need]]]
    is_public: bool


async def could_eat(context: Context, asker: Editor, place_ids: Iterable[str]) -> CouldEat:
    server = await open_server(context, asker.server, asker.town)
    profile, area = await profile_of(context, server.id, asker.member), server.area
    answered = findings(area.places, area.rows, server.answers[asker.member])
    unconfirmed = []
    for row in area.rows_of(place_ids):
        open_needs = (need for need in profile.preferences.needs if (row, need) not in answered)
        if needs := [need for need in open_needs if area.places[row].support(need) not in MET]:
            unconfirmed.append((area.places[row], needs))
    return CouldEat(unconfirmed, profile.needs_are_public and (asker.is_admin or not server.settings.only_admins_edit))


async def say_could_eat(
    context: Context, asker: Editor, place_ids: Iterable[str], could: bool, in_public: bool
) -> None:
    """Save the answer for each need. A "no" to several does not say which was not met, so it stays private."""
    question, day = await could_eat(context, asker, place_ids), day_number(context.now().date())
    async with context.db.transaction() as writing:
        for place, needs in question.unconfirmed:
            is_public = in_public and question.is_public and (could or len(needs) == 1)
            for need in needs:
                value = Support.YES if could else Support.NO
                await save_answer(writing, asker.server, Answer(asker.member, place.id, need, value, is_public, day))
        await revisit_dinners(writing, asker.server)
