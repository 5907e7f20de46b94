"""/me: one's own link and data."""

import discord
from discord import app_commands

from bot.discord.cards.admin import link_outcome
from bot.discord.cards.controls import Action, button
from bot.discord.cards.imports import ratings_card
from bot.discord.cards.layout import acknowledge, card, row, show
from bot.discord.commands.base import Cog, Interaction, at_most, control, read_upload, server_of
from bot.discord.commands.saves import remember, saver_of
from bot.discord.commands.taste import show_summary
from bot.services.members import exports, links, privacy, ratings, saves


class Me(Cog):
    """The /me commands."""

    # Export and forget span all servers, so the group is offered in DMs too.
    me = app_commands.Group(
        name="me",
        description="Your own link and data",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
    )

    @me.command(description="What I know about your taste")
    async def show(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await show_summary(interaction)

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
