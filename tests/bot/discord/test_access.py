"""Every command, autocomplete and control, tried by people who should get nothing from it.

Discord hides most of these from such people, but that is a setting which any server can change. So the interactions
are handed to the bot as Discord would send them if it hid nothing.
"""

import sqlite3
from contextlib import closing

import pytest
from discord import app_commands

from bot.discord.cards.controls import Action, button, select, text_form
from bot.discord.cards.layout import card, row
from bot.services.areas import load_area
from storage.sources.demo_town import FRIENDS
from storage.state.weeklies import load_weeklies
from tests.harness import Reply, Server, controls

FOR_ANYONE_IN_THE_SERVER = {Action.CLEAR_DEFAULTS, Action.REMOVE_SPOT, Action.JOIN, Action.JOIN_MEAL}
FOR_THE_HOST = {
    *(Action.CHOOSE_DINERS, Action.CHOOSE_DAY, Action.ANSWER, Action.ASK_REFINE, Action.REFINE),
    *(Action.CANCEL, Action.CALL_OFF),
    *(Action.ASK_MOVE, Action.MOVE_TO, Action.MOVE, Action.ASK_SWITCH, Action.SWITCH),
}
ON_ONE_S_OWN_DATA = {
    Action.FORGET: "",  # First, or it would clear the reasons on every card, in case one named them.
    Action.LOVE: "0",
    Action.ASK_FAVOURITES: "",
    Action.FAVOURITES: "",
    Action.SHARE_NEEDS: "yes",
    Action.MENU: "Saffron Court",
    Action.MENU_PAGE: "Saffron Court:0",
    Action.GUIDE: "0:all:0",
    Action.GUIDE_FILES: "0",
    Action.RECORDS: "saves:0",
    Action.REMOVE_RECORDS: "saves:0",
    Action.LEAVE_WEEKLY: "",
    Action.ASK_TASTE: "",
    Action.TASTE: "",
    Action.COMPARE: "1:0:0",
    Action.SHOW_TASTE: "",
}
"""With the arguments for each one's ID."""
FORMS = {
    *(Action.SAVE_TEXT, Action.MENU_TEXT, Action.TIME, Action.MOVE_TO, Action.REFINE, Action.SUGGEST),
    *(Action.ELSEWHERE, Action.FAVOURITES, Action.TASTE),
}
STORING_A_VALUE = (
    *(Action.SAVE_TEXT, Action.SUGGEST, Action.SUGGEST_CHOSEN, Action.VETO, Action.REFINE, Action.CAN_MAKE),
    *(
        Action.SKIP_WEEKLY,
        Action.LEAVE_WEEKLY,
        Action.REMOVE_SPOT,
        Action.REMOVE_RECORDS,
        Action.LOVE,
        Action.ELSEWHERE,
    ),
)
FINE_IN_A_DM = {"help", "me export", "me forget"}


def state(data_dir):
    with closing(sqlite3.connect(data_dir / "state.sqlite")) as database:
        return list(database.iterdump())


def commands_of(world):
    return [command for command in world.bot.tree.walk_commands() if isinstance(command, app_commands.Command)]


def required_options(command, member):
    examples = {"member": member, "file": ("a.csv", b"a,b\n"), "stars": 5, "yelp": FRIENDS["Ana"], "when": "thu 7"}
    return {one.name: examples.get(one.name, "Saffron Court") for one in command.parameters if one.required}


async def test_no_admin_command_serves_a_non_admin(world, friends, data_dir):
    mallory = world.member("Mallory")
    [group] = [command for command in await world.bot.tree.fetch_commands() if command.name == "admin"]
    world.guild.set_command_permissions(group, {mallory.actor: True})
    before = state(data_dir)
    admin_commands = [command for command in commands_of(world) if command.qualified_name.startswith("admin")]
    assert len(admin_commands) == 7
    for command in admin_commands:
        reply = await mallory.do(command.qualified_name, **required_options(command, friends[0]))
        assert reply.private
        assert "Manage Server" in reply.text
        for option in (one.name for one in command.parameters if one.autocomplete):
            assert not await mallory.suggestions(command.qualified_name, option, "")
    assert state(data_dir) == before


async def test_no_command_reaches_a_server_from_a_dm(world, friends, data_dir):
    user = world.admin.actor.user
    offered = {command.qualified_name for command in commands_of(world) if command.qualified_name.startswith("me ")}
    assert len(user.available_commands()) == len(offered)
    for command in world.bot.tree.get_commands():
        command.allowed_contexts = app_commands.AppCommandContext(guild=True, dm_channel=True)
        command.default_permissions = None
    await world.bot.tree.sync()
    before = state(data_dir)
    for command in commands_of(world):
        reply = Reply(await user.slash(command.qualified_name, **required_options(command, user)))
        refused = any(reason in reply.text for reason in ("only in a server", "Manage Server"))
        assert refused == (command.qualified_name not in FINE_IN_A_DM), command.qualified_name
        for option in (one.name for one in command.parameters if one.autocomplete and one.name != "cuisine"):
            assert not await user.autocomplete(command.qualified_name, option, "s")
    assert state(data_dir) == before


async def test_no_autocomplete_offers_another_server_s_places(world):
    other = Server(world.env, "Other")
    await other.admin.do("admin setup", area="demo")
    await world.admin.do("place add", name="Zuzu's Hatch")
    options = [(c.qualified_name, one.name) for c in commands_of(world) for one in c.parameters if one.autocomplete]

    async def offering(person):
        return {option for option in options if "Hatch" in str(await person.suggestions(*option, "Zuzu"))}

    assert {("place save", "restaurant"), ("defaults", "address")} <= await offering(world.admin)
    assert not await offering(other.admin)


@pytest.mark.parametrize("intruder", ["diner but not host", "non-diner", "another server's admin", "in a DM"])
async def test_no_control_serves_an_outsider(world, friends, data_dir, intruder):
    ana, ben, *_ = friends
    voting, picking = await world.saved(await ana.dinner(ben)), await world.saved(await ana.do("dinner", who="pick"))
    ballot = await ana.dinner(ben)
    decided = await world.saved(ballot)
    await ana.press(ballot, "Decide now")
    await ana.do("weekly start", who=ben.mention, when="sun 7")
    [weekly] = await load_weeklies(world.context.db)
    after_the_meal = (Action.STAYED_HOME, Action.ASK_ELSEWHERE, Action.ELSEWHERE)
    arguments = dict.fromkeys(Action, voting.id) | dict.fromkeys(after_the_meal, decided.id)
    arguments |= {Action.CHOOSE_DINERS: picking.id, Action.VOTE: f"{voting.id}:0", Action.STARS: f"{decided.id}:1"}
    arguments |= {Action.FACT: f"{decided.id}:price", Action.TOWN: "r1", Action.STOP_WEEKLY: weekly.id}
    scheduling = await world.saved(await ana.dinner(ben, when="fri or sat"))
    arguments |= dict.fromkeys((Action.CAN_MAKE, Action.CHOOSE_DAY), scheduling.id)
    asking = await world.saved(await ana.do("dinner", who="me around 20"))
    arguments |= {Action.ANSWER: f"{asking.id}:{asking.request.question.tag}:0"}
    on_the_decision = (Action.JOIN_MEAL, Action.BOOKED, Action.PLAN, Action.DROP_OUT, Action.GUEST)
    arguments |= dict.fromkeys((*on_the_decision, Action.ASK_MOVE, Action.MOVE_TO, Action.ASK_SWITCH), decided.id)
    arguments |= {Action.MOVE: f"{decided.id}:20260109T2000", Action.SWITCH: f"{decided.id}:1"}
    arguments |= {Action.ANSWER_FACT: f"{decided.id}:price:1:2"}
    for action, label in ((Action.UNDO_PLACE, "Undo"), (Action.ANSWER_PLACE, "Add as a new place")):
        [control] = controls((await ana.do("place add", name="Zuzu's Hatch")).message, label)
        arguments[action] = control["custom_id"].partition(":")[2]
    arguments |= {Action.CHANGE_TIME: f"{voting.id}:20260109T2000", Action.CALL_OFF: f"{decided.id}:1"}
    [control] = controls((await ana.do("place save", restaurant="Saffron Court")).message, "Undo")
    token = control["custom_id"].split(":")[1]
    arguments |= {Action.SAVE: f"{token}:undo", Action.SAVE_TEXT: f"{token}:why"}
    [control] = controls((await ana.do("place menu", restaurant="Saffron Court")).message, "Paste")
    token = control["custom_id"].split(":")[1]
    arguments |= {Action.MENU_DRAFT: f"{token}:paste", Action.MENU_TEXT: token}
    await ana.do("defaults", request="12:15", spot="the office", address="Saffron Court")
    arguments |= dict.fromkeys((Action.CLEAR_DEFAULTS, Action.REMOVE_SPOT), world.channel.id)
    assert world.bot.controls.keys() == set(Action)

    arguments |= {Action.SKIP_WEEKLY: ""} | ON_ONE_S_OWN_DATA
    places = load_area(world.settings.folder, "demo").places
    saved = next(place.id for place in places if place.name == "Saffron Court")
    picked = {pick.place.chain for pick in (*voting.picks, *decided.picks)}
    unpicked = [one for one in places if one.chain not in picked and not one.closed]
    values = dict.fromkeys((Action.LOVE, Action.REMOVE_RECORDS), saved) | {
        Action.CAN_MAKE: "20260109T1900",
        Action.SKIP_WEEKLY: f"{weekly.id}:2026-01-11:skip",
        Action.LEAVE_WEEKLY: str(weekly.id),
        Action.REMOVE_SPOT: "office",
        Action.SUGGEST_CHOSEN: unpicked[0].id,
        Action.SUGGEST: unpicked[1].name,
        Action.ELSEWHERE: unpicked[2].name,
        Action.MENU_TEXT: "Leek pie 14",
    }

    tried = set(Action) - ON_ONE_S_OWN_DATA.keys()
    if intruder == "diner but not host":
        actor, channel, tried = ben.actor, world.channel, FOR_THE_HOST
    elif intruder == "non-diner":
        actor, channel, tried = world.member("Mallory").actor, world.channel, tried - FOR_ANYONE_IN_THE_SERVER
    elif intruder == "in a DM":
        actor = ana.actor.user
        channel = actor.dm_channel
    else:
        other = Server(world.env, "Other")
        await other.admin.do("admin setup", area="demo")
        actor, channel = other.admin.actor, other.channel

    async def use(action, actor=actor, channel=channel):
        custom_id = f"{action}:{arguments[action]}".removesuffix(":")
        return await use_control(
            world, actor, channel, custom_id, action, values.get(action, "8pm" if action in FORMS else "1")
        )

    before = state(data_dir)
    for action in sorted(tried):
        reply = await use(action)
        assert not reply.result.modal
        assert not any(name in reply.text for name in ("Ana", "Ben", *(pick.place.name for pick in voting.picks)))
    assert state(data_dir) == before

    if intruder in ("non-diner", "another server's admin"):
        marking_any_change = tuple(f'INSERT INTO "{one}"' for one in ("servers", "changed_places", "sqlite_sequence"))
        theirs = {line for line in before if not line.startswith(marking_any_change)}
        for action in ON_ONE_S_OWN_DATA:
            await use(action)
            assert theirs <= set(state(data_dir)), f"{action} changed what is somebody else's"
    elif intruder == "in a DM":
        for action in sorted(ON_ONE_S_OWN_DATA.keys() - {Action.FORGET}):
            assert "only in a server" in (await use(action)).text, action
    else:  # The refusals would show nothing if the values that were tried could change nothing.
        for action in STORING_A_VALUE:
            before = state(data_dir)
            reply = await use(action, ana.actor, world.channel)
            assert state(data_dir) != before, f"{action}: {reply.text}"


async def use_control(world, actor, channel, custom_id, action, value):
    """Put the control within the actor's reach, in the form that it normally has, and use it."""
    where = world.bot.get_partial_messageable(channel.id)
    if action in FORMS:

        async def open_form(interaction):
            await interaction.response.send_modal(text_form("Form", custom_id, "Text", ""))

        world.bot.controls["open"] = open_form
        message = await where.send(view=card(row(button("Open", "open"))))
        return Reply(await actor.submit_modal(await actor.click(message, label="Open"), {"text": value}))
    message = await where.send(view=card(row(select(custom_id, "Choose", {value: "One"}))))
    return Reply(await actor.select(message, [value]))


async def test_admins_are_told_of_damage_but_not_the_machine_s_paths(world, data_dir):
    (data_dir / "areas/demo/catalogue.sqlite").write_bytes(b"damaged" * 1000)
    for command in ("admin retrain", "admin status"):
        text = (await world.admin.do(command)).text.replace("\\", "")
        assert "damaged" in text
        assert data_dir.parent.name not in text
    world.faults.clear()
