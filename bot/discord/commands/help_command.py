"""/help."""

from discord import app_commands

from bot.discord.cards.layout import acknowledge, show
from bot.discord.cards.text import lines
from bot.discord.commands.base import Cog, Interaction
from bot.services.servers import chosen_area

_GUIDE = """\
### Fairfork settles where you eat
It picks the places where the least happy of you is happiest, and remembers who gave way last time.

**Start here**
`/taste` · a minute, and the picks are yours
`/dinner @a @b` · picks, a vote and a decision
`/menu` · what to order

**Say it in one sentence**
`/dinner @a @b fri 7, under 25 a head, near the station, not pizza`
`/dinner @a +1 sushi or thai, gluten-free, 10 min walk`
`/dinner me quick lunch, somewhere new`

**Your guide**
`/place save` · a favourite, or a place to try
`/guide` · everyone's favourites, places to try and best rated
`/place show` · one place's facts and links

**Regulars**
`/dinner again` · the same group as last time
`/weekly start @a @b mon-fri 12:15` · a meal that posts itself
`/defaults` · this channel's usual spot, time and budget
`/rate` and `/history` · how it went

**Put me right**
`/place` · add, edit, close or veto a place
`/me start` · where you set out from, in private, to meet halfway
`/me list` · see or remove your ratings, notes, saves and vetoes
`/me` · link Yelp, import ratings, export or erase your data
`/admin` · the town, members' links and the model"""
_NO_AREA = "\n**First, an admin names your town with `/admin setup`.** Or start your own list with `/place add`."


class Help(Cog):
    """The /help command."""

    @app_commands.command(description="What Fairfork does, and what to do first")
    async def help(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        area = await chosen_area(self.context, interaction.guild_id or 0)
        await show(interaction, lines(_GUIDE, not area and _NO_AREA))
