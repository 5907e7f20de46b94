"""/me: a member's own settings and data."""

from contextlib import suppress

from discord import ButtonStyle, app_commands

from bot.discord.cards.admin import link_outcome
from bot.discord.cards.bills import debt_line
from bot.discord.cards.controls import Action, button, chosen_values, form_texts
from bot.discord.cards.imports import ratings_card
from bot.discord.cards.layout import card, row, small
from bot.discord.cards.me import me_card, records_card
from bot.discord.cards.paging import Page
from bot.discord.cards.text import lines, within
from bot.discord.commands.base import (
    Cog,
    Interaction,
    control,
    editor_of,
    read_upload,
    remember,
    server_of,
    snapshot_of,
)
from bot.discord.replies import Reply, acknowledge, show
from bot.services.dinners import balances
from bot.services.members import exports, links, privacy, ratings, records, settings
from bot.services.members.records import RecordKind
from bot.services.places import saves
from core.errors import UserError


class Me(Cog):
    """The /me command, and the controls on its panel."""

    # Export and forget span all servers, so it is offered in DMs too.
    @app_commands.command(description="What I hold on you: your records and settings, import, export and forget")
    @app_commands.allowed_contexts(guilds=True, dms=True)
    async def me(self, interaction: Interaction) -> None:
        await show(interaction, await self.panel(interaction))

    @control(Action.ME)
    async def panel(self, interaction: Interaction, remark: str = "") -> Reply:
        server, member = None, interaction.user.id
        with suppress(UserError):  # Export and forget must work in a DM, and while an area is being rebuilt.
            server = await snapshot_of(interaction)
        profile = await settings.profile_of(self.context, interaction.guild_id or 0, member)
        offers_yelp = any(status.reviews for status in await self.context.area_statuses())
        return me_card(server, member, profile, offers_yelp, remark)

    @control(Action.START, per_minute=10)
    async def set_start(self, interaction: Interaction) -> Reply:
        await settings.set_starting_point(self.context, editor_of(interaction), form_texts(interaction)["text"])
        return await self.panel(interaction)

    @control(Action.REMINDERS)
    async def set_reminders(self, interaction: Interaction, wanted: bool) -> Reply:
        await settings.change_profile(self.context, editor_of(interaction), wants_reminders=wanted)
        return await self.panel(interaction)

    @control(Action.LINK, per_minute=10)
    async def link(self, interaction: Interaction) -> Reply:
        link = await links.link(
            self.context, server_of(interaction), interaction.user.id, form_texts(interaction)["text"], by_admin=False
        )
        return await self.panel(interaction, f"Linked. {link_outcome(link)}")

    @control(Action.UNLINK)
    async def unlink(self, interaction: Interaction) -> Reply:
        await links.unlink(self.context, server_of(interaction), interaction.user.id, by_admin=False)
        return await self.panel(interaction, "Unlinked. From now on only you can link yourself here.")

    @control(Action.IMPORT, acknowledge, per_minute=5)
    async def import_ratings(self, interaction: Interaction) -> Reply:
        saver, typed, data = editor_of(interaction), form_texts(interaction), await read_upload(interaction)
        out_of = int(typed["out_of"]) if typed["out_of"].isdecimal() else None
        if typed["out_of"] and out_of not in range(1, 101):
            raise UserError("The top mark is a whole number from 1 to 100.")
        result = await ratings.import_ratings(self.context, saver.server, saver.member, data, typed["columns"], out_of)
        saved, over_limit = await saves.save_listed(self.context, saver, result.listed)
        return ratings_card(result, saved, over_limit, remember(interaction, saved))

    @control(Action.RECORDS)
    async def own_records(self, interaction: Interaction, kind: RecordKind, page: int, search: str = "") -> Reply:
        own = await records.list_records(self.context, editor_of(interaction), kind, search)
        return records_card(kind, Page(own, page), search)

    @control(Action.SEARCH_RECORDS)
    async def search_records(self, interaction: Interaction, kind: RecordKind) -> Reply:
        return await self.own_records(interaction, kind, 0, form_texts(interaction)["text"])

    @control(Action.REMOVE_RECORDS)
    async def remove_records(self, interaction: Interaction, kind: RecordKind, page: int) -> Reply:
        await records.remove_records(self.context, editor_of(interaction), kind, chosen_values(interaction))
        return await self.own_records(interaction, kind, page)

    @control(Action.EXPORT, acknowledge, per_minute=5)
    async def export(self, interaction: Interaction) -> None:
        data = await exports.export(
            self.context, interaction.user.id, {guild.id: guild.name for guild in self.bot.guilds}
        )
        await show(interaction, "This is everything that I hold on you, in all servers.", {"fairfork.json": data})

    @control(Action.ASK_FORGET)
    async def ask_forget(self, interaction: Interaction) -> Reply:
        warning = (
            "This erases your tastes, ratings, notes, saves, link, orders and seats, in **all** servers, for good."
        )
        found = await balances.everywhere(self.context, interaction.user.id)
        if debts := [debt_line(debt, one.names) for one in found for debt in one.debts if not debt.payment]:
            more = small("The others keep these figures, without your name. Export my data has every one.")
            warning = lines(warning, "### Still open", within(debts, 3000), more)
        return card(
            warning, row(button("Forget me", Action.FORGET, style=ButtonStyle.danger), button("Back", Action.ME))
        )

    @control(Action.FORGET)
    async def forget(self, interaction: Interaction) -> Reply:
        await privacy.forget(self.context, interaction.user.id)
        return (
            "Forgotten. All that is left is your Discord ID on a list that stops admins from linking you again. "
            "Backups expire within 30 days."
        )
