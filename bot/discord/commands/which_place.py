"""Asking a member which place they mean, and then carrying on with it. No place is added without asking."""

from collections.abc import Awaitable, Callable

from bot.discord.cards.controls import Action, chosen_values, form_texts
from bot.discord.cards.forms import simple_form
from bot.discord.cards.which_place import which_place_card
from bot.discord.commands.base import Cog, Interaction, control, editor_of, recall, remember, snapshot_of
from bot.discord.delivery import public_message
from bot.discord.replies import Reply, send_ephemeral
from bot.services.members.settings import profile_of
from bot.services.places import editing
from bot.services.places.resolving import Resolved, resolve
from core.places.place import Place

Then = Callable[[Interaction, Place], Awaitable[Reply]]
Otherwise = Callable[[Interaction], Awaitable[Reply]]


async def with_place(interaction: Interaction, text: str, then: Then, town: str | None = None) -> Reply:
    """Call `then` with the place that a name or a link means, at once or when the member has said which."""
    context, server = interaction.client.context, await snapshot_of(interaction, text, town)
    return await with_resolved(interaction, await resolve(context, server, text), then)


async def with_resolved(
    interaction: Interaction, found: Resolved, then: Then, otherwise: Otherwise | None = None, heading: str = ""
) -> Reply:
    if isinstance(found, Place):
        return await then(interaction, found)
    server = await snapshot_of(interaction)
    area, token = server.area, remember(interaction, (found, then, otherwise, server.town))
    labels = {place.id: area.finder.label(area.rows[place.id]) for place in found.choices}
    reply = which_place_card(found, labels, token, heading, bool(otherwise))
    if not public_message(interaction):
        return reply
    await send_ephemeral(interaction, reply)
    return None


class WhichPlaceControls(Cog):
    """The answers to "Which place do you mean?", and any button that opens a simple form."""

    @control(Action.ASK, None)
    async def ask(self, interaction: Interaction, action: Action, argument: str = "") -> Reply:
        profile = await profile_of(self.context, interaction.guild_id or 0, interaction.user.id)
        return simple_form(action, argument, profile)

    @control(Action.WHICH_PLACE, per_minute=30)
    async def answer(self, interaction: Interaction, token: str, answer: str) -> Reply:
        question, then, otherwise, town = recall(interaction, token)
        if answer == "skip":
            return await otherwise(interaction) if otherwise else "Nothing was changed."
        server = await snapshot_of(interaction, town=town)
        if answer == "typed":
            found = await resolve(self.context, server, form_texts(interaction)["text"])
        elif answer == "add":
            found = await editing.add(self.context, editor_of(interaction), question.new)
        else:
            found = server.place((chosen_values(interaction) or [question.choices[0].id])[0])
        return await with_resolved(interaction, found, then, otherwise)
