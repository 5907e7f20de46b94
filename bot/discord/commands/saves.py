"""/place save, the "Save to Fairfork" message command, and the form that asks for favourites."""

import secrets
from dataclasses import replace
from typing import Literal

import discord
from cachetools import TTLCache
from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values, form_values
from bot.discord.cards.layout import acknowledge, acknowledge_privately, show
from bot.discord.cards.saves import Step, favourites_form, saving_card, step_form
from bot.discord.commands import completions
from bot.discord.commands.base import Cog, Interaction, at_most, control, is_admin, server_of
from bot.services.places import saves
from bot.services.places.resolving import LONGEST_TEXT
from bot.services.places.saves import Saver, Saving
from core.errors import UserError
from core.places.saves import LONGEST_WHY, SaveKind

_pending = TTLCache[tuple[int, int, str], tuple[Saving, bool]](maxsize=5000, ttl=24 * 60 * 60)
"""By server, member and the token in a control's ID: the request, and whether it is a list of favourites."""


def saver_of(interaction: Interaction) -> Saver:
    return Saver(server_of(interaction), interaction.user.id, is_admin(interaction), interaction.user.display_name)


def remember(interaction: Interaction, saving: Saving, is_list: bool = False) -> str:
    """Keep a request for its card's controls, and return the token for their IDs."""
    token = secrets.token_hex(8)
    _pending[server_of(interaction), interaction.user.id, token] = saving, is_list
    return token


class Saves(Cog):
    """The ways to save a place. It adds to the /place group, so it is loaded after that."""

    async def cog_load(self) -> None:
        await super().cog_load()
        group = self.bot.tree.get_command("place")
        assert isinstance(group, app_commands.Group)
        description = "Save a favourite or a place to try. This server can see it"
        group.add_command(app_commands.Command(name="save", description=description, callback=self.save))
        self.bot.tree.add_command(app_commands.ContextMenu(name="Save to Fairfork", callback=self.save_message))

    @app_commands.describe(
        restaurant="Its name, a link from Google Maps, Apple Maps, OpenStreetMap or Yelp, or its own site",
        kind="Want to try, unless you say otherwise",
        why="A word on why, for the others",
    )
    @app_commands.rename(kind="as")
    @app_commands.autocomplete(restaurant=completions.restaurants)
    @at_most(30, seconds=60)
    async def save(
        self,
        interaction: Interaction,
        restaurant: app_commands.Range[str, 1, LONGEST_TEXT],
        kind: Literal["favourite", "want to try"] | None = None,
        why: app_commands.Range[str, 1, LONGEST_WHY] = "",
    ) -> None:
        await acknowledge(interaction)
        saving = Saving(SaveKind(kind) if kind else None, why)
        await _show(interaction, await saves.save_named(self.context, saver_of(interaction), saving, restaurant))

    @at_most(30, seconds=60)
    async def save_message(self, interaction: Interaction, message: discord.Message) -> None:
        await acknowledge(interaction)
        await _show(interaction, await saves.save_from_message(self.context, saver_of(interaction), _text(message)))

    @control(Action.ASK_FAVOURITES)
    async def ask_favourites(self, interaction: Interaction) -> None:
        offered = await saves.friends_favourites(self.context, server_of(interaction), interaction.user.id)
        await interaction.response.send_modal(favourites_form(offered))

    @control(Action.FAVOURITES)
    async def save_favourites(self, interaction: Interaction) -> None:
        await acknowledge_privately(interaction)
        values = form_values(interaction)
        names, chosen = "".join(values.get("names", ())), values.get("places", [])
        saving = await saves.save_favourites(self.context, saver_of(interaction), names, chosen)
        await _show(interaction, saving, is_list=True)

    @control(Action.LOVE)
    async def love(self, interaction: Interaction, _first: str) -> None:
        """Make favourites of places that were just imported. The reply is new, so that the report stays."""
        await acknowledge(interaction)
        favourites, chosen = Saving(SaveKind.FAVOURITE), chosen_values(interaction)
        await _show(interaction, await saves.save_places(self.context, saver_of(interaction), favourites, chosen), True)

    @control(Action.SAVE)
    async def take_step(self, interaction: Interaction, token: str, name: str) -> None:
        saving, is_list = _recall(interaction, token)
        if (step := Step(name)) in (Step.NAME, Step.WHY):
            await interaction.response.send_modal(step_form(token, step))
            return
        await interaction.response.defer()
        saver = saver_of(interaction)
        if step is Step.UNDO:
            kept = await saves.undo(self.context, saver, saving)
            stays = " What I added to this server's places stays, unless you `/place remove` it." * bool(kept)
            await show(interaction, f"Undone. Your saves are as they were.{stays}")
            return
        if step in (Step.FAVOURITE, Step.WANT_TO_TRY):
            saving = await saves.save_again(self.context, saver, replace(saving, kind=SaveKind[step.name]))
        else:
            question, saving = saving.questions[0], _answered(saving)
            if step is Step.CHOOSE:
                chosen = chosen_values(interaction) or [question.choices[0].id]
                saving = await saves.save_places(self.context, saver, saving, chosen)
            elif step is Step.ADD and question.new:
                saving = await saves.save_resolved(self.context, saver, saving, question.new)
        await _show(interaction, saving, is_list)

    @control(Action.SAVE_TEXT)
    async def take_text(self, interaction: Interaction, token: str, name: str) -> None:
        saving, is_list = _recall(interaction, token)
        await interaction.response.defer()
        saver, text = saver_of(interaction), "".join(form_values(interaction)["text"])
        if Step(name) is Step.WHY:
            saving = await saves.save_again(self.context, saver, replace(saving, why=text))
        else:
            saving = await saves.save_named(self.context, saver, _answered(saving), text)
        await _show(interaction, saving, is_list)


def _recall(interaction: Interaction, token: str) -> tuple[Saving, bool]:
    if pending := _pending.get((server_of(interaction), interaction.user.id, token)):
        return pending
    raise UserError("That card has expired. What it saved is kept: use `/place save` or `/me list` to change it.")


async def _show(interaction: Interaction, saving: Saving, is_list: bool = False) -> None:
    await show(interaction, saving_card(saving, remember(interaction, saving, is_list), is_list))


def _answered(saving: Saving) -> Saving:
    return replace(saving, questions=saving.questions[1:])


def _text(message: discord.Message) -> str:
    """Return a message's words, with those that it forwards and the titles of its links' previews."""
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    titles = [embed.title or "" for part in parts for embed in part.embeds]
    return "\n".join([*(part.content for part in parts), *titles])
