"""/me: one's own link and data."""

import discord
from discord import app_commands

from bot.cogs.base import Cog, Interaction, at_most, control, read_upload, server_of
from bot.cogs.taste import show_portrait
from bot.services import exports, links, privacy, ratings
from bot.views.admin import link_outcome
from bot.views.cards import acknowledge, card, row, show
from bot.views.controls import Action, button
from bot.views.text import lines, listed, plain
from bot.wording import counted


class Me(Cog):
    # Export and forget span all servers, so the group is offered in DMs too.
    me = app_commands.Group(
        name="me",
        description="Your own link and data",
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
    )

    @me.command(description="What I know about your taste")
    async def show(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await show_portrait(interaction)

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

    @me.command(name="import", description="Bring your Google Maps reviews or a spreadsheet of ratings")
    @app_commands.describe(file="Reviews.json from Google Takeout, or a CSV with restaurant and stars columns")
    @at_most(5, seconds=600)
    async def import_ratings(self, interaction: Interaction, file: discord.Attachment) -> None:
        await acknowledge(interaction)
        server = server_of(interaction)
        result = await ratings.import_ratings(self.context, server, interaction.user.id, await read_upload(file))
        unmatched = listed([plain(name, 50) for name in result.unmatched], most=25)
        report = lines(
            f"Imported {counted(result.matched, 'rating')}.",
            unmatched and f"**{len(result.unmatched):,} not matched** to one place here: {unmatched}.",
            result.remarks and f"**{counted(len(result.remarks), 'row')} not read in full:**",
            *(plain(remark, 200) for remark in result.remarks[:10]),
        )
        await show(interaction, report)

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
        warning = "This erases your tastes, ratings, notes, link and seats at dinners, in **all** servers, for good."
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
