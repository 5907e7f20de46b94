"""Discord waits three seconds for a first answer, and a large area can take half of them to load."""

import asyncio
from functools import partial
from types import SimpleNamespace

import discord
import pytest

from bot.discord.cards.controls import Action
from tests.evenings import cards, decisions, start_regular
from tests.harness import BUTTON, Reply, controls, text_of

OPENERS = {action for action in Action if action.startswith("ask_")} - {Action.ASK_TOWN}  # It comes before any area.
OPENERS |= {Action.MORE, Action.CANCEL, Action.WHY, Action.GIVE_MENU, Action.EDIT_PLACE, Action.WHICH_PLACE}
ENDINGS = (Action.FORGET, Action.CALL_OFF, Action.LEAVE, Action.DECIDE, Action.STOP_WEEKLY, Action.LEAVE_WEEKLY)
"""These would take away what the other controls act on."""
LEADING_ON = (Action.MORE, Action.EDIT_PLACE, Action.REGULAR, Action.RECORDS, Action.ORDER)
"""These bring up a card with further forms, and change nothing."""


@pytest.fixture
def kept_waiting(world, monkeypatch):
    """The IDs of the controls that asked for the area before they had answered, or set the time at which they would."""
    latest, late, load, route = [], [], world.context.areas.get, world.bot.on_interaction

    async def on_interaction(interaction):
        latest[:] = [interaction] if "custom_id" in interaction.data else []
        await route(interaction)

    async def get(*arguments):
        late.extend(one.data["custom_id"] for one in latest if not (one.response.is_done() or "timer" in one.extras))
        return await load(*arguments)

    monkeypatch.setattr(world.bot, "on_interaction", on_interaction)
    monkeypatch.setattr(world.context.areas, "get", get)
    return late


class Explorer:
    """Uses every control that can be reached from a card, once each."""

    def __init__(self, world, person):
        self.world, self.person, self.used = world, person, set()

    async def explore(self, bring_up):
        """`bring_up` gives the card afresh, since a control may replace the one that it is on."""
        for kind in [*map(kind_of, controls(await bring_up()))]:
            if kind[0] in ENDINGS or kind in self.used:
                continue
            reply = await self.use(bring_up, kind)
            opened = [*map(kind_of, controls(reply))] if reply else []
            if kind[0] in LEADING_ON and not self.used.issuperset(opened):
                await self.explore(partial(self.use, bring_up, kind))

    async def use(self, bring_up, kind):
        """Return the private card that the control brings up, if there is one."""
        message, actor = await bring_up(), self.person.actor
        self.world.context.snapshots.clear()
        for control in [one for one in controls(message) if kind_of(one) == kind][:1]:
            self.used.add(kind)
            if control["type"] == BUTTON:
                result = await actor.click(message, custom_id=control["custom_id"])
            else:
                chosen = control["options"][0]["value"] if "options" in control else actor
                result = await actor.select(message, [chosen], custom_id=control["custom_id"])
            return next((one for one in Reply(result).messages if one.ephemeral), None)
        return None


def kind_of(control):
    return control["custom_id"].split(":")[0], control.get("label")


async def test_no_control_waits_for_the_area_before_it_answers(world, friends, kept_waiting):
    ana, ben, *_ = friends
    explorer = Explorer(world, ana)

    async def explore_public(message):
        async def as_it_is_now():
            return next(one for one in world.posted("") if one.id == message.id)

        await explorer.explore(as_it_is_now)

    async def explore_reply(command, **options):
        async def run_again():
            await world.env.advance_time(10)  # Keeps within the limits on how often a command is run.
            return (await ana.do(command, **options)).message

        await explorer.explore(run_again)

    await ana.save("Saffron Court")
    await start_regular(ana, ben.mention, "sun 7pm")
    await explore_public(*world.posted("Where do you love to eat?"))
    for name in ("Saffron Court", "Zuzu's Hatch"):
        await explore_reply("place", restaurant=name)
    for command in ("me", "plans", "taste", "guide"):
        await explore_reply(command)
    await explore_reply("dinner", who="me blorp")
    await explore_public((await ana.dinner(ben, when="fri or sat")).message)
    await explore_public((await ana.do("dinner", who=f"{ben.mention} @here thu 7pm")).message)
    await ana.press(await ana.dinner(ben, when="7pm"), "Decide now")
    explorer.used = {kind for kind in explorer.used if kind[0] != Action.MORE}
    await explore_public(decisions(world)[-1])
    await world.wait(hours=12)
    await explore_public(world.posted("How was")[-1])

    assert {action for action, _ in explorer.used} >= OPENERS
    assert not kept_waiting


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("menu", {"restaurant": "Saffron Court"}),
        ("rate", {"restaurant": "Saffron Court", "stars": 4}),
        ("dinner", {"who": "me"}),
    ],
)
async def test_a_quick_reply_takes_one_request(world, friends, command, options):
    await friends[0].save("Saffron Court")  # Loads the area.
    before = len(world.env.http_requests)
    reply = await friends[0].do(command, **options)
    assert len(world.env.http_requests) == before + 1
    assert reply.private == (command != "dinner")


async def test_a_vote_takes_one_request(world, friends):
    ana, ben, chi, *_ = friends
    card = await ana.dinner(ben, chi)
    before = len(world.env.http_requests)
    await ben.press(card, "Vote")
    assert len(world.env.http_requests) == before + 1
    assert "Waiting for Chi" in text_of(cards(world)[0])


async def test_a_slow_vote_is_deferred_in_time(world, friends, request):
    ana, ben, chi, *_ = friends
    card = await ana.dinner(ben, chi)
    request.getfixturevalue("slow_area")
    await ben.press(card, "Vote")
    assert "Waiting for Chi" in text_of(cards(world)[0])


@pytest.fixture
def slow_area(world, monkeypatch):
    """The next command waits for its area for longer than Discord would."""
    load, delays = world.context.areas.get, [3.3]

    async def get(*arguments):
        await asyncio.sleep(delays.pop() if delays else 0)
        return await load(*arguments)

    monkeypatch.setattr(world.context.areas, "get", get)


async def test_a_slow_reply_is_deferred_in_time(world, friends, slow_area):
    reply = await friends[0].do("menu", restaurant="Saffron Court")
    assert reply.private and "Saffron Court" in reply.text


async def test_a_slow_dinner_still_gets_a_public_card(world, friends, slow_area):
    ana, ben, *_ = friends
    card = await ana.dinner(ben)
    assert card.messages[0].ephemeral and not card.private
    await ben.press(card, "Vote")
    assert ben.id in (await world.saved(card)).votes


async def test_a_card_works_though_discord_calls_it_a_second_response(world, friends, monkeypatch):
    send = discord.InteractionResponse.send_message

    async def send_and_lose_the_answer(response, **what):
        await send(discord.InteractionResponse(response._parent), **what)
        raise discord.HTTPException(SimpleNamespace(status=400, reason=""), {"code": 40060})

    monkeypatch.setattr(discord.InteractionResponse, "send_message", send_and_lose_the_answer)
    card = await friends[0].dinner(friends[1])
    assert (await world.saved(card)).message == card.message.id
