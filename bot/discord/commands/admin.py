"""/admin."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import discord
from discord import app_commands

from bot.discord.cards.admin import (
    link_outcome,
    links_report,
    setup_card,
    spreadsheet,
    status_card,
    town_form,
    towns_card,
)
from bot.discord.cards.controls import Action, AnyInteraction, form_texts
from bot.discord.cards.saves import invitation_card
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
from bot.discord.members import member_named, members_by_id
from bot.discord.replies import Reply, acknowledge_privately, show
from bot.services.members import links
from bot.services.operations import setup
from bot.services.operations.jobs import Job, Kind
from bot.services.operations.timezones import timezones
from bot.services.servers import open_server, stored_server
from bot.wording import counted
from core.errors import UserError
from core.text import fold

MOST_NAMES = 100
"""In a spreadsheet of links. Each name costs one gateway request, of which Discord allows 120 a minute."""
_MEMBER_ID = re.compile(r"(?:<@!?)?(\d{15,19})>?")


async def _find_members(guild: discord.Guild, written: set[str]) -> dict[str, int]:
    ids = {text: int(match[1]) for text in written if (match := _MEMBER_ID.fullmatch(text))}
    names = written - ids.keys()
    if len(names) > MOST_NAMES:
        raise UserError(f"A file can name {MOST_NAMES} members by username. Use Discord IDs for more, or split it.")
    present = {member.id: member for member in await members_by_id(guild, ids.values())}
    found = {text: present.get(ids[text]) for text in ids} | {name: await member_named(guild, name) for name in names}
    return {text: member.id for text, member in found.items() if member and not member.bot}


async def _areas(interaction: Interaction, typed: str) -> Choices:
    # A command's checks do not run for its autocomplete.
    if not is_admin(interaction):
        return []
    names = [area.name for area in await setup.available_areas(interaction.client.context, server_of(interaction))]
    return choices((name, name) for name in (*names, setup.OWN_LIST) if fold(typed) in fold(name))


async def _timezones(interaction: Interaction, typed: str) -> Choices:
    zones = await asyncio.to_thread(timezones) if is_admin(interaction) else []
    return choices((zone, zone) for zone in zones if fold(typed) in fold(zone))


def _job(interaction: Interaction, kind: Kind, **details: Any) -> Job:
    return Job(server_of(interaction), kind, interaction.channel_id or 0, **details)


class Admin(Cog):
    """The /admin commands."""

    admin = app_commands.Group(
        name="admin", description="Set Fairfork up", default_permissions=discord.Permissions(manage_guild=True)
    )

    async def interaction_check(self, interaction: AnyInteraction, /) -> bool:
        check_admin(interaction)
        return await super().interaction_check(interaction)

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
        server_id = server_of(interaction)
        if town and (area or centre or timezone):
            raise UserError("Give `town` first. Then run this again for the centre or time zone, or for another area.")
        anywhere = setup.Choices(
            miles=units == "miles" if units else None, only_admins_edit=edits == "admins" if edits else None
        )
        if area and (untrained := await setup.untrained_choice(self.context, server_id, area)):
            await setup.configure(self.context, server_id, anywhere)
            job = _job(interaction, Kind.SETUP, area=untrained, centre=centre, timezone=timezone)
            await self.bot.jobs.start(interaction, job, "Training that area first. I'll tell you when it is ready.")
            return
        earlier_area = (await stored_server(self.context, server_id)).settings.area
        await setup.configure(self.context, server_id, replace(anywhere, area=area, centre=centre, timezone=timezone))
        if town:
            await show(interaction, towns_card(await setup.find_towns(self.context, town)))
        else:
            server = await open_server(self.context, server_id)
            await show(interaction, setup_card(server, await setup.available_areas(self.context, server_id)))
            if server.settings.area not in (None, earlier_area):
                with suppress(discord.HTTPException):  # `/taste` still asks each member for their favourites.
                    await self.bot.get_partial_messageable(interaction.channel_id or 0).send(view=invitation_card())

    @control(Action.ASK_TOWN, None)
    async def ask_town(self, interaction: Interaction) -> Reply:
        check_admin(interaction)
        setup.check_downloads(self.context)
        return town_form()

    @control(Action.FIND_TOWN, acknowledge_privately, per_minute=5)
    async def find_town(self, interaction: Interaction) -> Reply:
        check_admin(interaction)
        return towns_card(await setup.find_towns(self.context, form_texts(interaction)["town"]))

    @control(Action.TOWN)
    async def choose_town(self, interaction: Interaction, key: str) -> None:
        check_admin(interaction)
        setup.check_downloads(self.context)
        promise = "Fetching the town's restaurants. I'll tell you how it went."
        await self.bot.jobs.start(interaction, _job(interaction, Kind.SETUP, town=key), promise)

    @admin.command(description="The area, the model's age and how the last training run went")
    async def status(self, interaction: Interaction) -> None:
        status = await setup.server_status(self.context, self.bot.retrainer, server_of(interaction))
        await show(interaction, status_card(status, self.bot.menu_downloader.progress_of(status.settings.area)))

    @admin.command(description="Bring the model up to date now")
    @at_most(3, seconds=600)
    async def retrain(self, interaction: Interaction) -> None:
        area = (await stored_server(self.context, server_of(interaction))).settings.area
        if area is None:
            raise UserError("There is no area to train. Choose one with `/admin setup`.")
        promise = "Retraining. Dinners go on meanwhile, and I'll tell you how it went."
        await self.bot.jobs.start(interaction, _job(interaction, Kind.RETRAIN, area=area), promise)

    @admin.command(description="Link a member to their Yelp reviews")
    @app_commands.describe(member="Who", yelp="Their Yelp user ID, or the address of their profile")
    async def link(
        self, interaction: Interaction, member: discord.Member, yelp: app_commands.Range[str, 1, 500]
    ) -> None:
        if member.bot:
            raise UserError("Bots don't eat. Choose a person.")
        link = await links.link(self.context, server_of(interaction), member.id, yelp, by_admin=True)
        await show(interaction, f"Linked **{plain(member.display_name)}**. {link_outcome(link)}")

    @admin.command(description="Remove a member's Yelp link")
    @app_commands.describe(member="Who")
    async def unlink(self, interaction: Interaction, member: discord.User) -> None:
        await links.unlink(self.context, server_of(interaction), member.id, by_admin=True)
        await show(interaction, f"Unlinked **{plain(member.display_name)}**.")

    @admin.command(name="links", description="Who is linked to Yelp")
    async def list_links(self, interaction: Interaction) -> None:
        linked = await links.list_links(self.context, server_of(interaction))
        if not linked:
            raise UserError("Nobody is linked yet. Use `/admin link`, or let members press Link Yelp in `/me`.")
        rows = (f"<@{member}> · {plain(yelp_id or 'linked by themselves')}" for member, yelp_id in linked.items())
        # As mentions, since a spreadsheet would round a bare Discord ID.
        sheet = spreadsheet([("member", "yelp_id"), *((f"<@{m}>", yelp) for m, yelp in linked.items() if yelp)])
        await show(interaction, f"### {counted(len(linked), 'link')}\n{within(rows, 3000)}", {"links.csv": sheet})

    @admin.command(name="import-links", description="Link many members from a spreadsheet")
    @app_commands.describe(
        file="A spreadsheet with member and yelp_id columns",
        columns="Only if I ask: which column is which, such as member=Wer, yelp_id=Profil",
    )
    @at_most(5, seconds=600)
    async def import_links(
        self, interaction: Interaction, file: discord.Attachment, columns: app_commands.Range[str, 1, 500] = ""
    ) -> None:
        guild, data = guild_of(interaction), await read_upload(interaction)
        rows, used = await links.import_links(self.context, guild.id, data, columns, partial(_find_members, guild))
        summary, sheet = links_report(rows, used)
        await show(interaction, summary, {"report.csv": sheet})
