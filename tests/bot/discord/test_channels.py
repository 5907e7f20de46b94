"""Private threads and hidden voice channels."""

import discord
from simcord.builders import ChannelHandle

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
