"""Correcting, closing and removing a place."""

from typing import Any

from bot.discord.cards.controls import Action, chosen_values, form_texts
from bot.discord.cards.place_edits import REMOVABLE, differences, edit_card, removed_card
from bot.discord.cards.text import lines
from bot.discord.commands.base import Cog, Interaction, control, editor_of, recall, remember, snapshot_of
from bot.discord.commands.place import place_reply
from bot.discord.replies import Reply
from bot.services.places import editing
from bot.services.places.editing import Edit
from core.errors import UserError
from core.places.place import Kind, Place


class PlaceEdits(Cog):
    """The controls under Edit, on a place's card."""

    @control(Action.EDIT_PLACE)
    async def offer(self, interaction: Interaction, place: Place) -> Reply:
        server = await editing.server_to_edit(self.context, editor_of(interaction))
        return edit_card(server, place)

    @control(Action.DETAILS, per_minute=30)
    async def edit_details(self, interaction: Interaction, place: Place) -> Reply:
        details = form_texts(interaction)
        return await _changes(
            interaction, await editing.edit_details(self.context, editor_of(interaction), place, details)
        )

    @control(Action.SET_FIELD, per_minute=30)
    async def set_field(self, interaction: Interaction, field: str, place: Place) -> Reply:
        chosen = chosen_values(interaction)
        changes: dict[str, Any]
        match field:
            case "supports":
                changes = {field: dict(choice.split() for choice in chosen)}
                if len(changes[field]) < len(chosen):
                    raise UserError("Choose one answer for each diet. Nothing was changed.")
            case "price":
                changes = {field: int(chosen[0])}
            case "kind":
                changes = {field: Kind(chosen[0])}
            case "open" | "closed":
                changes = {"closed": field == "closed"}
            case _:
                changes = dict.fromkeys(REMOVABLE.keys() & {field, *chosen}, "")
        return await _changes(
            interaction, await editing.edit_fields(self.context, editor_of(interaction), place, changes)
        )

    @control(Action.REMOVE_PLACE)
    async def remove(self, interaction: Interaction, place: Place) -> Reply:
        edit = await editing.remove(self.context, editor_of(interaction), place)
        return await _changes(
            interaction, edit, "Members have records of it, which they keep, so it is closed and not removed."
        )

    @control(Action.UNDO_PLACE)
    async def undo(self, interaction: Interaction, token: str) -> Reply:
        edit = recall(interaction, token)
        await snapshot_of(interaction, edit.before.id)
        await editing.undo(self.context, editor_of(interaction), edit)
        return await place_reply(interaction, edit.before, "Undone.")


async def _changes(interaction: Interaction, edit: Edit, remark: str = "") -> Reply:
    token = remember(interaction, edit)
    if edit.after is None:
        return removed_card(edit.before, token)
    server = await snapshot_of(interaction)
    changes = lines(remark, differences(edit.before, edit.after, server.country))
    return edit_card(server, edit.after, changes, token)
