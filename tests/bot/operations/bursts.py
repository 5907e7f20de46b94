"""Killing the live bot in a burst of votes and ratings. A write counts as acknowledged once its reply was shown."""

import asyncio
from collections import Counter

from bot.services.areas import load_area
from storage.files import DataFolder
from storage.state.database import open_database
from storage.state.dinners import load_dinner
from tests.bot.operations.helpers import query, until
from tests.standins.discord_api import DiscordStandIn
from tests.standins.discord_guilds import buttons, text_of
from tests.standins.discord_process import running_bot


async def kill_bursts(data_dir, rng, kills, servers):
    folder, landed, burst = DataFolder(data_dir), Counter(), None
    places = [place for place in load_area(folder, "demo").places if not place.closed]
    async with DiscordStandIn(servers, members=3) as discord:
        for number in range(kills + 1):
            async with running_bot(discord, data_dir) as bot:
                if burst:
                    landed += await burst.check(folder.state)
                else:
                    await asyncio.gather(
                        *(discord.ask(one.admin, "admin setup", area="demo") for one in discord.guilds)
                    )
                if number < kills:
                    burst = Burst(discord)
                    await burst.run_partly(rng, places[number % len(places)])
            assert "Traceback" not in bot.log, bot.log
    return landed


class Burst:
    def __init__(self, discord):
        self._discord, self._cards, self._ballots, self._votes, self._ratings = discord, {}, {}, {}, {}

    async def run_partly(self, rng, place):
        """Everyone votes and rates at once. Returns when a random share of them have had their replies."""
        discord, self._place = self._discord, place
        for guild in discord.guilds:
            who = " ".join(member.mention for member in guild.members)
            card = self._cards[guild] = await (
                await discord.slash(guild.admin, "dinner", who=who, when="tomorrow 7pm")
            ).card()
            self._ballots[guild] = dict(card)  # The buttons as they were, like a phone that has not caught up.
        members = [member for guild in discord.guilds for member in guild.members]
        for member in rng.sample(members, len(members)):
            offer, stars = rng.randrange(3), rng.randint(3, 5)
            self._votes[member] = offer, await discord.press(member, self._cards[member.guild], "Vote", offer)
            self._ratings[member] = stars, await discord.slash(member, "rate", restaurant=place.id, stars=stars)
        exchanges = [exchange for _, exchange in (*self._votes.values(), *self._ratings.values())]
        share = rng.randrange(1, len(exchanges))
        await until(lambda: sum(bool(exchange.answer) for exchange in exchanges) >= share, 0.001)

    async def check(self, state):
        """With the bot started again."""
        ratings = {member: stars for member, (stars, exchange) in self._ratings.items() if exchange.answer}
        votes = {member: offer for member, (offer, exchange) in self._votes.items() if exchange.answer}
        kept = dict(query(state, "SELECT member, stars FROM ratings WHERE place = ?", self._place.id))
        assert {member: kept.get(member.id) for member in ratings} == ratings
        async with open_database(state) as db:
            for guild in self._discord.guilds:
                await self._finish_dinner(db, guild, votes)
        return Counter(
            {"acknowledged votes": len(votes), "acknowledged ratings": len(ratings), "dinners": len(self._cards)}
        )

    async def _finish_dinner(self, db, guild, votes):
        discord, card = self._discord, self._cards[guild]
        dinner_id = int(buttons(self._ballots[guild], "Vote")[0].split(":")[1])
        dinner = await load_dinner(db, guild.id, dinner_id)
        for member in guild.members:
            saved = dinner.votes.get(member.id)
            assert member not in votes or saved.place_id == dinner.candidates[votes[member]].place_id
            if saved is None:
                await (await discord.press(member, card, "Vote")).card()

        def announcements():
            return [sent for sent in discord.posted if str(dinner_id) in str(sent)]

        await until(lambda: announcements() and "Decided" in text_of(card))
        [announcement], winner = announcements(), (await load_dinner(db, guild.id, dinner_id)).winner
        assert dinner.winner in (None, winner)
        assert winner.place.name in text_of(announcement).replace("\\", "")
