"""The "Save to Fairfork" message command, and the form that asks for favourites."""

from collections.abc import Sequence

import discord
from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values, form_texts, form_values
from bot.discord.cards.saves import favourites_card, favourites_form, saved_list
from bot.discord.cards.text import lines
from bot.discord.commands.base import (
    Cog,
    Interaction,
    at_most,
    control,
    editor_of,
    recall,
    remember,
    server_of,
    snapshot_of,
)
from bot.discord.commands.place import place_reply
from bot.discord.commands.which_place import with_resolved
from bot.discord.replies import Reply, acknowledge, acknowledge_privately, show
from bot.services.dinners.questions import could_eat
from bot.services.places import saves
from bot.services.places.resolving import Resolved, resolve_message
from bot.services.places.saves import Saved
from bot.services.servers import last_snapshot
from core.errors import UserError
from core.places.place import Place
from core.places.saves import SaveKind


class Saves(Cog):
    """The ways to save a place besides its own card."""

    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.tree.add_command(app_commands.ContextMenu(name="Save to Fairfork", callback=self.save_message))

    @at_most(30, seconds=60)
    async def save_message(self, interaction: Interaction, message: discord.Message) -> None:
        """It reads the message's words, those that it forwards and the titles of its links' previews."""
        acknowledge(interaction)

        async def save(asked: Interaction, place: Place) -> Reply:
            await saves.save(self.context, editor_of(asked), [place.id])
            return await place_reply(asked, place, "Saved.")

        parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
        text = lines(*(part.content for part in parts), *(embed.title for part in parts for embed in part.embeds))
        found = await resolve_message(self.context, await snapshot_of(interaction), text)
        await show(interaction, await with_resolved(interaction, found, save))

    @control(Action.ASK_FAVOURITES, None)
    async def ask_favourites(self, interaction: Interaction) -> Reply:
        server = last_snapshot(self.context, server_of(interaction))
        return favourites_form(saves.friends_favourites(server, interaction.user.id) if server else [])

    @control(Action.FAVOURITES, acknowledge_privately, per_minute=30)
    async def save_favourites(self, interaction: Interaction) -> Reply:
        server = await snapshot_of(interaction)
        found = await saves.resolve_list(self.context, server, form_texts(interaction)["names"])
        known = [*(one.id for one in found if isinstance(one, Place)), *form_values(interaction)["places"]]
        if not (found or known):
            raise UserError("Name at least one place that you love.")
        return await self._save_list(interaction, known, [one for one in found if not isinstance(one, Place)])

    @control(Action.LOVE, acknowledge)
    async def love(self, interaction: Interaction) -> Reply:
        """Make favourites of places that were just imported. The reply is new, so that the report stays."""
        return await self._save_list(interaction, chosen_values(interaction), [])

    async def _save_list(
        self,
        interaction: Interaction,
        place_ids: Sequence[str],
        unsure: Sequence[Resolved],
        earlier: Sequence[Saved] = (),
    ) -> Reply:
        """Save these as favourites, and then ask about each unsure name in turn."""
        new = [place for place in place_ids if place not in {one.place.id for one in earlier}]
        saved = [*earlier, *await saves.save(self.context, editor_of(interaction), new, SaveKind.FAVOURITE)]
        if not unsure:
            question = await could_eat(self.context, editor_of(interaction), [one.place.id for one in saved])
            return favourites_card(saved, remember(interaction, saved), question)

        async def carry_on(asked: Interaction, place: Place | None = None) -> Reply:
            return await self._save_list(asked, [place.id] if place else [], unsure[1:], saved)

        return await with_resolved(interaction, unsure[0], carry_on, carry_on, saved_list(saved))

    @control(Action.UNDO_SAVES)
    async def undo(self, interaction: Interaction, token: str) -> Reply:
        await saves.undo(self.context, editor_of(interaction), recall(interaction, token))
        return "Undone. A save that you have changed since stays as it is."
