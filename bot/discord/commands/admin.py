"""/admin."""

import asyncio
from dataclasses import replace
from typing import Any, Literal

import discord
from discord import app_commands

from bot.discord.cards.admin import link_outcome, setup_card, spreadsheet, status_card, towns_card
from bot.discord.cards.controls import Action
from bot.discord.cards.layout import acknowledge, show
from bot.discord.cards.text import plain, within
from bot.discord.commands.base import (
    Choices,
    Cog,
    Interaction,
    Short,
    at_most,
    check_admin,
    choices,
    control,
    guild_of,
    is_admin,
    read_upload,
    server_of,
)
from bot.discord.commands.link_sheets import import_links
from bot.services.members import links
from bot.services.operations import setup
from bot.services.operations.status import area_status
from bot.services.operations.timezones import timezones
from bot.services.servers import open_server
from bot.wording import counted
from core.errors import UserError
from core.text import fold
from storage.state.jobs import Job, Kind, load_job
from storage.state.runs import load_run
from storage.state.servers import load_server


async def _areas(interaction: Interaction, typed: str) -> Choices:
    # A command's checks do not run for its autocomplete.
    if not is_admin(interaction):
        return []
    names = [area.name for area in await setup.areas_on_offer(interaction.client.context, server_of(interaction))]
    return choices((name, name) for name in (*names, setup.OWN_LIST) if fold(typed) in fold(name))


async def _timezones(interaction: Interaction, typed: str) -> Choices:
    zones = await asyncio.to_thread(timezones) if is_admin(interaction) else []
    return choices((zone, zone) for zone in zones if fold(typed) in fold(zone))


def _job(interaction: Interaction, kind: Kind, **details: Any) -> Job:
    return Job(server_of(interaction), kind, interaction.channel_id or 0, **details)


class Admin(Cog):
    admin = app_commands.Group(
        name="admin", description="Set Fairfork up", default_permissions=discord.Permissions(manage_guild=True)
    )

    def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        check_admin(interaction)
        return True

    @admin.command(name="setup", description="Choose this server's town, time zone and units")
    @app_commands.describe(
        town="A town to fetch from OpenStreetMap, such as Leeds, UK",
        area="Or an area that the operator has imported",
        centre="Where distances are measured from: an address, a restaurant or coordinates",
        timezone="Only if the one from the map is wrong",
        units="For distances",
        edits="Who may add and change places",
    )
    @app_commands.autocomplete(area=_areas, timezone=_timezones)
    @at_most(15, seconds=600)
    async def configure(
        self,
        interaction: Interaction,
        town: Short = "",
        area: Short = "",
        centre: Short = "",
        timezone: Short = "",
        units: Literal["kilometres", "miles"] | None = None,
        edits: Literal["anyone", "admins"] | None = None,
    ) -> None:
        await acknowledge(interaction)
        server = server_of(interaction)
        if town and (area or centre or timezone):
            raise UserError("Give `town` first. Then run this again for the centre or time zone, or for another area.")
        anywhere = setup.Choices(
            miles=units == "miles" if units else None, only_admins_edit=edits == "admins" if edits else None
        )
        if area and (untrained := await setup.untrained_choice(self.context, server, area)):
            await setup.configure(self.context, server, anywhere)
            job = _job(interaction, Kind.SETUP, area=untrained, centre=centre, timezone=timezone)
            await self.bot.jobs.start(interaction, job, "Training that area first. I'll tell you when it is ready.")
            return
        await setup.configure(self.context, server, replace(anywhere, area=area, centre=centre, timezone=timezone))
        if town:
            await show(interaction, towns_card(await setup.find_towns(self.context, town)))
        else:
            home = await open_server(self.context, server, needs_places=False)
            await show(interaction, setup_card(home, await setup.areas_on_offer(self.context, server)))

    @control(Action.TOWN)
    async def adopt_town(self, interaction: Interaction, key: str) -> None:
        check_admin(interaction)
        setup.check_downloads(self.context)
        await interaction.response.defer()
        promise = "Fetching the town's restaurants. This usually takes a minute or two, and I'll tell you how it went."
        await self.bot.jobs.start(interaction, _job(interaction, Kind.SETUP, town=key), promise)

    @admin.command(description="The area, the model's age and how the last training run went")
    async def status(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        context, retrainer, server_id = self.context, self.bot.retrainer, server_of(interaction)
        server, area = await load_server(context.db, server_id), None
        if server.area:
            area = await asyncio.to_thread(area_status, context.settings.folder, server.area, verify=True)
        run, job = await load_run(context.db, server.area or ""), await load_job(context.db, server_id, Kind.SETUP)
        next_run = None if retrainer.training == server.area else retrainer.next_run()
        linked = await links.list_links(context, server_id)
        await show(interaction, status_card(server, area, run, next_run, len(linked), job))

    @admin.command(description="Bring the model up to date now")
    @at_most(3, seconds=600)
    async def retrain(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        area = (await load_server(self.context.db, server_of(interaction))).area
        if area is None:
            raise UserError("There is no area to train. Choose one with `/admin setup`.")
        promise = "Retraining. Dinners go on meanwhile, and I'll tell you how it went."
        await self.bot.jobs.start(interaction, _job(interaction, Kind.RETRAIN, area=area), promise)

    @admin.command(description="Link a member to their Yelp reviews")
    @app_commands.describe(member="Who", yelp="Their Yelp user ID, or the address of their profile")
    async def link(
        self, interaction: Interaction, member: discord.Member, yelp: app_commands.Range[str, 1, 500]
    ) -> None:
        await acknowledge(interaction)
        if member.bot:
            raise UserError("Bots don't eat. Choose a person.")
        link = await links.link(self.context, server_of(interaction), member.id, yelp, by_admin=True)
        await show(interaction, f"Linked **{plain(member.display_name)}**. {link_outcome(link)}")

    @admin.command(description="Remove a member's Yelp link")
    @app_commands.describe(member="Who")
    async def unlink(self, interaction: Interaction, member: discord.User) -> None:
        await acknowledge(interaction)
        await links.unlink(self.context, server_of(interaction), member.id, by_admin=True)
        await show(interaction, f"Unlinked **{plain(member.display_name)}**.")

    @admin.command(name="links", description="Who is linked to Yelp")
    async def list_links(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        linked = await links.list_links(self.context, server_of(interaction))
        if not linked:
            raise UserError("Nobody is linked yet. Use `/admin link`, or let members use `/taste`.")
        entries = (f"<@{member}> · {plain(yelp_id or 'linked by themselves')}" for member, yelp_id in linked.items())
        # As mentions, since a spreadsheet would round a bare Discord ID.
        sheet = spreadsheet([("member", "yelp_id"), *((f"<@{m}>", yelp) for m, yelp in linked.items() if yelp)])
        await show(interaction, f"### {counted(len(linked), 'link')}\n{within(entries, 3000)}", {"links.csv": sheet})

    @admin.command(name="import-links", description="Link many members from a spreadsheet")
    @app_commands.describe(
        file="A spreadsheet with member and yelp_id columns",
        columns="Only if I ask: which column is which, such as member=Wer, yelp_id=Profil",
    )
    @at_most(5, seconds=600)
    async def import_links(
        self, interaction: Interaction, file: discord.Attachment, columns: app_commands.Range[str, 1, 500] = ""
    ) -> None:
        await acknowledge(interaction)
        summary, sheet = await import_links(self.context, guild_of(interaction), await read_upload(file), columns)
        await show(interaction, summary, {"report.csv": sheet})
