"""/guide."""

import asyncio

import discord
from discord import app_commands

from bot.discord.cards.controls import Action
from bot.discord.cards.guide import MOST_CUISINES, OVERVIEW, overview_card, read_filter, section_card
from bot.discord.cards.guide_files import guide_files
from bot.discord.commands import completions
from bot.discord.commands.base import Cog, Interaction, Short, at_most, control, server_of
from bot.discord.replies import Reply, acknowledge, acknowledge_privately, make_public, show
from bot.services.places.guides import GuideFilter, load_guide
from core.errors import UserError
from core.places.guide import Section
from core.requests.forms import read_cuisines


class GuideCommand(Cog):
    """The /guide command."""

    @app_commands.command(description="This server's favourites, places to try and best rated")
    @app_commands.describe(cuisine="Only these, such as thai, pizza", person="Only what this member has saved")
    @app_commands.autocomplete(cuisine=completions.cuisines)
    @at_most(20, seconds=60)
    async def guide(self, interaction: Interaction, cuisine: Short = "", person: discord.Member | None = None) -> None:
        asked = GuideFilter(read_cuisines(cuisine), person.id if person else None)
        if len(asked.cuisines) > MOST_CUISINES:
            raise UserError(f"Name at most {MOST_CUISINES} cuisines.")
        await show(interaction, overview_card(await load_guide(self.context, server_of(interaction), asked)))

    @control(Action.GUIDE, acknowledge_privately)
    async def turn(self, interaction: Interaction, asked: str, section: str, page: int) -> Reply:
        found = await load_guide(self.context, server_of(interaction), read_filter(asked))
        return overview_card(found) if section == OVERVIEW else section_card(found, Section(section), page)

    @control(Action.GUIDE_FILES, acknowledge)
    async def download(self, interaction: Interaction, asked: str) -> None:
        found = await load_guide(self.context, server_of(interaction), read_filter(asked))
        if not found.sections:
            raise UserError("There is nothing to download now. `/place` saves a place.")
        files = await asyncio.to_thread(guide_files, found)
        await show(interaction, "The CSV opens in a spreadsheet, and the KML in Google My Maps or Organic Maps.", files)

    @control(Action.POST_GUIDE, acknowledge, per_minute=3)
    async def post(self, interaction: Interaction, asked: str) -> Reply:
        make_public(interaction)
        return overview_card(await load_guide(self.context, server_of(interaction), read_filter(asked)), is_posted=True)
