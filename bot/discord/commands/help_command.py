"""/help."""

from discord import app_commands

from bot.discord.cards.layout import card, ruled
from bot.discord.commands.base import Cog, Interaction
from bot.discord.replies import show
from bot.services.servers import stored_server

_NO_AREA = "**First, an admin names your town with `/admin setup`.** Or start your own list with `/place`."
_HELP = """\
### Fairfork settles where you eat
Say who is coming and what you want. You get three places that are fair to everyone, and a vote.
`/dinner @a @b fri 7, under 25 a head, not pizza`
Or say `at Dishoom`, `every thu`, `takeaway at mine` or `in Glasgow`. The decision takes orders and splits the bill.
### Get better picks
`/taste` your favourites and diet
`/place` see, save, veto, fix or add one
`/rate` somewhere you ate
### Look things up
`/menu` what to order
`/guide` what friends love
`/plans` meals, regulars and who owes what
`/me` your settings and data"""


class Help(Cog):
    """The /help command."""

    @app_commands.command(description="What Fairfork does, and what to do first")
    async def help(self, interaction: Interaction) -> None:
        area = (await stored_server(self.context, interaction.guild_id or 0)).settings.area
        await show(interaction, card(_HELP) if area else card(_NO_AREA, *ruled(_HELP)))
