"""Private and archived threads, and hidden voice channels."""

from types import SimpleNamespace

import discord
import pytest
from simcord.builders import ChannelHandle

from bot.discord import channels
from tests.bot.discord.test_sent_once import around
from tests.harness import Person


def private_thread(world, *members):
    backend, owner, *_ = world.env.backend, *members
    thread = backend.create_thread(world.channel.id, "Surprise", owner, type=discord.ChannelType.private_thread.value)
    for member in members:
        backend.add_thread_member(thread.id, member)
    return ChannelHandle(world.env, world.guild, thread)


async def test_a_weekly_dinner_needs_the_bot_to_be_in_its_private_thread(world):
    ana = world.member("Ana")
    await world.bot.get_channel(world.channel.id).set_permissions(
        world.bot.get_guild(world.guild.id).me, manage_threads=False
    )
    thread = private_thread(world, ana.id)
    inside = Person(ana.actor, thread)
    assert "Mention me here" in (await inside.do("weekly start", who="me", when="thu 7")).text
    world.env.backend.add_thread_member(thread.id, world.bot.user.id)
    assert "Thursdays at 19:00" in (await inside.do("weekly start", who="me", when="thu 7")).text


async def test_an_outing_from_a_private_thread_is_shown_to_those_who_can_see_the_thread(world):
    ana, ben, chi, dev = map(world.member, ("Ana", "Ben", "Chi", "Dev"))
    moderators = world.guild.create_role("Moderators", permissions=discord.Permissions(manage_threads=True))
    inside = Person(ana.actor, private_thread(world, ana.id, ben.id, chi.id, world.bot.user.id))
    await inside.press(await inside.dinner(ben), "Decide now")
    for person, sees in ((chi, True), (world.member("Mod", roles=[moderators]), True), (dev, False)):
        assert ("Ana and Ben" in (await person.do("history")).text) == sees


async def test_a_hidden_voice_channel_shows_its_occupants_only_to_those_in_it(world):
    ana, ben, chi = map(world.member, ("Ana", "Ben", "Chi"))
    hideout = world.guild.create_voice_channel("Hideout")
    for person in (ben, chi):
        await person.actor.join_voice(hideout)
    everyone = world.bot.get_guild(world.guild.id).default_role
    await world.bot.get_channel(hideout.id).set_permissions(everyone, view_channel=False)
    await world.env.settle()
    for command, options in (("dinner", {}), ("weekly start", {"when": "thu 7"})):
        assert "Ben" not in (await ana.do(command, who=hideout.mention, **options)).text
    assert "Dinner for Ben and Chi" in (await ben.do("dinner", who=hideout.mention)).text


@pytest.fixture
async def in_a_thread(world):
    """Ana's dinner with Ben, in a public thread that Discord has since archived."""
    channels._archived.clear()
    ana, ben = map(world.member, ("Ana", "Ben"))
    thread = world.env.backend.create_thread(world.channel.id, "Friday", ana.id)
    card = await Person(ana.actor, ChannelHandle(world.env, world.guild, thread)).dinner(ben, when="7pm")

    async def refuse_while_archived():
        if thread.thread_metadata.archived:
            raise discord.HTTPException(SimpleNamespace(status=400, reason="Bad Request"), {"code": 50083})

    around(world, "PATCH", f"/channels/{thread.id}/messages/*", before=refuse_while_archived)
    await archive(world, thread)
    yield thread, card
    channels._archived.clear()


async def archive(world, thread):
    await world.bot.http.edit_channel(thread.id, archived=True)
    await world.env.settle()
    assert world.bot.get_channel(thread.id) is None


async def test_a_vote_that_closes_in_an_archived_thread_is_closed_on_its_card(world, in_a_thread):
    _, card = in_a_thread
    await world.wait(hours=8)
    assert "Decided" in card.text


async def test_an_outing_from_an_archived_thread_stays_in_everyones_history(world, in_a_thread):
    thread, _ = in_a_thread
    await world.wait(hours=8)
    await archive(world, thread)
    asked = []

    async def note():
        asked.append(thread)

    around(world, "GET", f"/channels/{thread.id}", before=note)
    for name in ("Chi", "Dev"):
        assert "Ana and Ben" in (await world.member(name).do("history")).text
    assert len(asked) == 1
