"""/me: a member's own settings and data."""

from collections.abc import Sequence

import discord
from discord import app_commands

from bot.discord.cards.admin import link_outcome
from bot.discord.cards.controls import Action, button, chosen_values
from bot.discord.cards.imports import ratings_card
from bot.discord.cards.layout import acknowledge, card, row, show
from bot.discord.cards.paging import Page
from bot.discord.cards.plans import reminders_reply
from bot.discord.cards.records import matches_card, records_card
from bot.discord.cards.starting_point import starting_point_card
from bot.discord.commands.base import Cog, Interaction, Short, at_most, control, read_upload, server_of
from bot.discord.commands.saves import remember, saver_of
from bot.discord.commands.taste import show_summary
from bot.services.dinners.plans import set_reminders
from bot.services.members import exports, links, privacy, ratings, records, starting_points
from bot.services.members.records import RecordKind
from bot.services.places import saves
from core.errors import UserError
from core.places.place import Place

_KINDS = [app_commands.Choice(name=kind.value, value=kind.value) for kind in RecordKind]


class Me(Cog):
    """The /me commands."""

    # Export and forget span all servers, so the group is offered in DMs too.
    me = app_commands.Group(
        name="me",
        description="Your settings and data",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
    )

    @me.command(description="What I know about your taste")
    async def show(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await show_summary(interaction)

    @me.command(description="Say privately where you set out from, so that dinners meet you halfway")
    @app_commands.describe(
        near="A district, a station, a street or coordinates. OpenStreetMap may be asked where it is",
        remove="Erase your starting point",
    )
    @at_most(10, seconds=60)
    async def location(self, interaction: Interaction, near: Short = "", remove: bool = False) -> None:
        await acknowledge(interaction)
        server_id, member = server_of(interaction), interaction.user.id
        if near and remove:
            raise UserError("Give either `near` or `remove`. A new starting point replaces the old one.")
        if near:
            await starting_points.set_starting_point(self.context, server_id, member, near)
        elif remove:
            await starting_points.remove_starting_point(self.context, server_id, member)
        start = await starting_points.starting_point(self.context, server_id, member)
        await show(interaction, starting_point_card(start))

    @me.command(description="Turn reminders off, or back on")
    @app_commands.describe(on="True turns them back on")
    async def reminders(self, interaction: Interaction, on: bool = False) -> None:
        await acknowledge(interaction)
        await set_reminders(self.context, server_of(interaction), interaction.user.id, on)
        await show(interaction, reminders_reply(on))

    @me.command(description="Use your Yelp reviews")
    @app_commands.describe(yelp="Your Yelp user ID, or the address of your profile")
    @at_most(10, seconds=60)
    async def link(self, interaction: Interaction, yelp: app_commands.Range[str, 1, 500]) -> None:
        await acknowledge(interaction)
        link = await links.link(self.context, server_of(interaction), interaction.user.id, yelp, by_admin=False)
        await show(interaction, f"Linked. {link_outcome(link)}")

    @me.command(description="Stop using your Yelp reviews")
    async def unlink(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await links.unlink(self.context, server_of(interaction), interaction.user.id, by_admin=False)
        await show(interaction, "Unlinked. From now on only you can link yourself here, with `/me link`.")

    @me.command(name="import", description="Bring your Google Maps reviews, a spreadsheet of ratings or a list")
    @app_commands.describe(
        file="Google Takeout's zip, a spreadsheet, KML or a list. Places without stars are saved publicly",
        columns="Only if I ask: which column is which, such as name=Ravintola, stars=Arvosana",
        out_of="Only if I ask: the top mark, such as 10",
    )
    @at_most(5, seconds=600)
    async def import_ratings(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        columns: app_commands.Range[str, 1, 500] = "",
        out_of: app_commands.Range[int, 2, 100] | None = None,
    ) -> None:
        await acknowledge(interaction)
        server_id, member, data = server_of(interaction), interaction.user.id, await read_upload(file)
        result = await ratings.import_ratings(self.context, server_id, member, data, columns, out_of)
        saving, over_limit = await saves.save_listed(self.context, saver_of(interaction), result.listed)
        await show(interaction, ratings_card(result, saving, over_limit, remember(interaction, saving)))

    @me.command(name="list", description="See your own ratings, notes, saves or vetoes, and remove any")
    @app_commands.describe(what="Ratings, if left out", search="Only places with these words in their name or address")
    @app_commands.choices(what=_KINDS)
    @at_most(20, seconds=60)
    async def list_records(
        self, interaction: Interaction, what: str = RecordKind.RATINGS.value, search: Short = ""
    ) -> None:
        await acknowledge(interaction)
        kind = RecordKind(what)
        if not search:
            await self._show_records(interaction, kind, 0)
            return
        found = await records.search_records(self.context, server_of(interaction), interaction.user.id, kind, search)
        await show(interaction, matches_card(kind, found, search))

    @control(Action.RECORDS)
    async def turn_records(self, interaction: Interaction, what: str, page: str) -> None:
        await interaction.response.defer()
        await self._show_records(interaction, RecordKind(what), int(page))

    @control(Action.REMOVE_RECORDS)
    async def remove_chosen(self, interaction: Interaction, what: str, page: str) -> None:
        await interaction.response.defer()
        server_id, kind, chosen = server_of(interaction), RecordKind(what), chosen_values(interaction)
        removed = await records.remove_records(self.context, server_id, interaction.user.id, kind, chosen)
        await self._show_records(interaction, kind, int(page), removed)

    async def _show_records(
        self, interaction: Interaction, kind: RecordKind, page: int, removed: Sequence[Place] = ()
    ) -> None:
        own = await records.list_records(self.context, server_of(interaction), interaction.user.id, kind)
        await show(interaction, records_card(kind, Page.of(own, page), removed))

    @me.command(description="Download everything that I hold on you")
    @at_most(5, seconds=600)
    async def export(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        data = await exports.export(
            self.context, interaction.user.id, {guild.id: guild.name for guild in self.bot.guilds}
        )
        await show(interaction, "This is everything that I hold on you, in all servers.", {"fairfork.json": data})

    @me.command(description="Erase everything that I hold on you, in all servers")
    async def forget(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        warning = "This erases your tastes, ratings, notes, saves, link and dinner seats, in **all** servers, for good."
        await show(
            interaction, card(warning, row(button("Forget me", Action.FORGET, style=discord.ButtonStyle.danger)))
        )

    @control(Action.FORGET)
    async def confirm_forget(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        await privacy.forget(self.context, interaction.user.id)
        await show(
            interaction,
            "Forgotten. All that is left is your Discord ID on a list that stops admins from linking you again. "
            "Backups expire within 30 days.",
        )
