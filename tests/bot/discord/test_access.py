"""Every command, autocomplete and control, tried by people who should get nothing from it.

Discord hides most of these from such people, but that is a setting which any server can change. So the interactions
are handed to the bot as Discord would send them if it hid nothing.
"""

import sqlite3
from contextlib import closing
from typing import NamedTuple

import pytest
from discord import app_commands

from bot.discord.cards.controls import Action, button, form, select, text_field
from bot.discord.cards.layout import card, row
from bot.discord.replies import send_ephemeral
from bot.services.servers import open_server
from storage.sources.demo_town import FRIENDS
from storage.state.weeklies import load_weeklies
from tests.evenings import all_in, decision
from tests.harness import Reply, Server, controls

FINE_IN_A_DM = {"help", "me"}


def state(data_dir):
    with closing(sqlite3.connect(data_dir / "state.sqlite")) as database:
        return list(database.iterdump())


def commands_of(world):
    return [command for command in world.bot.tree.walk_commands() if isinstance(command, app_commands.Command)]


def required_options(command, member):
    examples = {"member": member, "file": ("a.csv", b"a,b\n"), "stars": 5, "yelp": FRIENDS["Ana"]}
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
    assert list(user.available_commands()) == ["me"]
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
    await world.admin.add_place("Zuzu's Hatch")
    options = [(c.qualified_name, one.name) for c in commands_of(world) for one in c.parameters if one.autocomplete]

    async def offering(person):
        return {option for option in options if "Hatch" in str(await person.suggestions(*option, "Zuzu"))}

    assert {("place", "restaurant"), ("dinner", "near")} <= await offering(world.admin)
    assert not await offering(other.admin)


class Use(NamedTuple):
    """The arguments in a control's ID, and what is chosen in it or, for a form, typed in its fields."""

    arguments: object = ""
    given: str | dict[str, str] = "1"


class Controls(NamedTuple):
    """A use of every control, by whom it is for."""

    host: dict[Action, Use]
    diners: dict[Action, Use]
    author: dict[Action, Use]
    """On a private card of Ana's."""
    editors: dict[Action, Use]
    """For any member, unless only admins may edit."""
    members: dict[Action, Use]
    """For any member, on their own data or on what the whole server sees."""
    anyone: dict[Action, Use]
    """These need no server."""
    admins: dict[Action, Use]
    joining: dict[Action, Use]


def arguments_of(card, label):
    return controls(card.message, label)[0]["custom_id"].partition(":")[2]


async def set_the_scene(world, ana, ben):
    """Give every control something to act on. Ana is the host of it all, and Ben a diner."""
    ballot = await ana.dinner(ben)
    decided = (await world.saved(ballot)).id
    await ana.press(await all_in(ballot, ben), "Decide now")
    await ana.fill(await ana.press(decision(world), "My order"), "Type it", dishes="Leek pie 14.00")
    await ana.fill(decision(world), "I paid", total="30")
    paid = await ben.press(await ben.in_plans("Who owes what"), "Mark paid")
    await ana.fill(decision(world), "I paid", total="40")
    owing = await ben.in_plans("Who owes what")
    meetup = await world.saved(await ana.do("dinner", who=f"{ben.mention} sun 1pm, 3 seats"))
    voting = await world.saved(await ana.dinner(ben, when="thu"))
    days = await world.saved(await ana.dinner(ben, when="fri or sat"))
    await ana.dinner(ben, when="every sun 7")
    [weekly] = await load_weeklies(world.context.db)
    await ana.in_plans("Name a spot", name="the office", address="Saffron Court")
    await ana.in_plans("Set defaults", budget="90")
    await ana.press(await ana.give_menu("Saffron Court", text="Leek pie 14"), "Save")
    added = arguments_of(await ana.add_place("Zuzu's Hatch"), "Edit")
    place = arguments_of(await ana.save("Saffron Court"), "Edit")
    await ana.do("rate", restaurant="Saffron Court", stars=4)
    places = (await open_server(world.context, world.guild.id)).area.places
    picked = {pick.place.chain for pick in voting.picks}
    unpicked = next(one.id for one in places if one.chain not in picked and not one.closed)

    async def draft():
        return arguments_of(await ana.do("dinner", who="me, xylophone"), "Post it")

    listed = await ana.fill(await ana.do("taste"), "Add favourites", names="Zuzu's Hatch")
    return voting, Controls(
        host={
            **dict.fromkeys((Action.ASK_EDIT, Action.CANCEL, Action.CALL_OFF), Use(voting.id)),
            Action.INVITE: Use(voting.id, str(world.admin.id)),
            Action.CHOOSE_DAY: Use(days.id),
            Action.ASK_SWITCH: Use(decided),
            Action.SWITCH: Use(decided),
            Action.SWITCH_TO: Use(decided, {"text": unpicked}),
            Action.SEATS: Use(meetup.id, {"text": "9"}),
            Action.ASK_TIME: Use(decided),
            Action.CLOSE_ORDERS: Use(f"{decided}:1"),
            **dict.fromkeys((Action.ASK_BILL, Action.WITHDRAW_BILL), Use(decided)),
            Action.BILL: Use(decided, {"total": "99"}),
            Action.TIME: Use(decided, {"text": "8pm"}),
            Action.CHANGE_TIME: Use(f"{decided}:20260107T2000"),
        },
        diners={
            **dict.fromkeys((Action.WHY, Action.MORE, Action.ASK_VETO, Action.ASK_SUGGESTION), Use(voting.id)),
            **dict.fromkeys((Action.MORE_PICKS, Action.LOOSEN, Action.VETO, Action.DECIDE), Use(voting.id)),
            Action.GUEST: Use(f"{voting.id}:1"),
            Action.SUGGEST: Use(voting.id, {"text": unpicked}),
            Action.LEAVE: Use(voting.id),
            **dict.fromkeys((Action.BOOKED, Action.STAYED_HOME, Action.ASK_ELSEWHERE), Use(decided)),
            Action.ELSEWHERE: Use(decided, {"text": unpicked}),
            Action.JUDGE_DISH: Use(f"{decided}:0:1"),
            Action.MARK_PAID: Use(arguments_of(owing, "Mark paid")),
            Action.UNDO_PAYMENT: Use(arguments_of(paid, "Undo")),
            Action.STARS: Use(f"{decided}:1"),
            Action.ANSWER_FACT: Use(f"{decided}:price:1:2"),
            **dict.fromkeys((Action.REGULAR, Action.ASK_EDIT_REGULAR, Action.STOP_WEEKLY), Use(weekly.id)),
            Action.RESUME: Use(weekly.id),
            Action.ADD_REGULARS: Use(weekly.id, str(world.admin.id)),
            Action.SKIP_WEEKLY: Use(weekly.id, "2026-01-18"),
            Action.LEAVE_WEEKLY: Use(weekly.id),
        },
        author={
            Action.TRIP: Use(f"{await draft()}:r1"),
            Action.POST: Use(await draft()),
            Action.ASK_EDIT_DRAFT: Use(await draft()),
            Action.EDIT: Use(await draft(), {"when": "mon 8pm"}),
            Action.DRAFT_DINERS: Use(arguments_of(await ana.do("dinner", who="pick"), "Post it"), str(ben.id)),
            Action.WHICH_PLACE: Use(arguments_of(await ana.do("place", restaurant="Wren Dumplings"), "Add")),
            Action.UNDO_PLACE: Use(arguments_of(await ana.edit_place("Saffron Court", "$"), "Undo")),
            Action.UNDO_SAVES: Use(arguments_of(listed, "Undo")),
            Action.MENU_DRAFT: Use(arguments_of(await ana.give_menu("Zuzu's Hatch", text="Bean stew 9"), "Save")),
        },
        editors={
            Action.EDIT_PLACE: Use(place),
            Action.DETAILS: Use(place, {"address": "1 Quay"}),
            Action.SET_FIELD: Use(f"price:{place}", "4"),
            Action.MENU_TEXT: Use(place, {"text": "Fish pie 15"}),
            Action.REMOVE_MENU: Use(place),
            Action.REMOVE_PLACE: Use(added),
            Action.SPOT: Use("", {"name": "the lab", "address": "Saffron Court"}),
            Action.REMOVE_SPOT: Use("", "office"),
            Action.CLEAR_DEFAULTS: Use(),
        },
        members={
            **dict.fromkeys((Action.PLACE, Action.MENU), Use(place, "")),
            Action.MENU_PAGE: Use(f"{place}:0"),
            **dict.fromkeys((Action.UNSAVE, Action.SAVE), Use(f"favourite:{place}")),
            Action.SAY_WHY: Use(place, {"text": "The naan"}),
            Action.RATE: Use(place, {"stars": "2"}),
            Action.VETO_PLACE: Use(f"1:{place}"),
            Action.LOVE: Use("", place),
            Action.COULD_EAT: Use(f"1:yes:{place}", ""),
            Action.FAVOURITES: Use("", {"names": "Saffron Court"}),
            **dict.fromkeys((Action.ASK_FAVOURITES, Action.ASK_TASTE, Action.SHOW_TASTE), Use()),
            Action.TASTE: Use("", {"likes": "Thai"}),
            Action.SHARE_NEEDS: Use("yes"),
            Action.COMPARE: Use("1:0:0"),
            **dict.fromkeys((Action.PLANS, Action.HISTORY, Action.ASK_DEFAULTS, Action.UNLINK), Use()),
            Action.START: Use("", {"text": "Saffron Court"}),
            **dict.fromkeys((Action.REMINDERS, Action.BALANCES), Use(0)),
            Action.HOW_TO_PAY: Use("", {"text": "Cash"}),
            Action.LINK: Use("", {"text": FRIENDS["Ben"]}),
            Action.IMPORT: Use("", {"columns": ""}),
            Action.RECORDS: Use("saves:0"),
            Action.SEARCH_RECORDS: Use("saves", {"text": "court"}),
            Action.REMOVE_RECORDS: Use("saves:0", place),
            Action.GUIDE: Use("0:all:0"),
            **dict.fromkeys((Action.GUIDE_FILES, Action.POST_GUIDE), Use(0)),
        },
        anyone={
            Action.ASK: Use(Action.START),
            Action.GIVE_MENU: Use(place),
            **dict.fromkeys((Action.ME, Action.EXPORT, Action.ASK_FORGET, Action.FORGET), Use()),
        },
        admins={Action.ASK_TOWN: Use(), Action.FIND_TOWN: Use("", {"town": "Exley"}), Action.TOWN: Use("r1")},
        joining={
            Action.JOIN: Use(voting.id),
            **dict.fromkeys((Action.ORDER, Action.REPEAT_ORDER, Action.ASK_TYPED_ORDER), Use(decided, "")),
            Action.ADD_DISHES: Use(f"{decided}:0:0"),
            Action.TYPED_ORDER: Use(decided, {"dishes": "Soup"}),
            Action.VOTE: Use(f"{voting.id}:0"),
            Action.CAN_MAKE: Use(days.id, "20260109T1900"),
        },
    )


async def use_control(world, actor, channel, action, use):
    """Put the control on a private card of the actor's, or in a form on one, and use it."""
    custom_id = f"{action}:{use.arguments}".removesuffix(":")

    async def show_control(interaction, _):
        is_select = use.given and isinstance(use.given, str)
        control = select(custom_id, "Choose", {use.given: "One"}) if is_select else button("Press", custom_id)
        await send_ephemeral(interaction, card(row(control), row(button("Form", "form"))))

    async def show_form(interaction, _):
        fields = (text_field(name, "Text", required=False) for name in use.given)
        await interaction.response.send_modal(form("Form", custom_id, *fields))

    world.bot.controls |= {"open": show_control, "form": show_form}
    opener = await world.bot.get_partial_messageable(channel.id).send(view=card(row(button("Open", "open"))))
    message = (await actor.click(opener, label="Open")).response
    if isinstance(use.given, dict):
        return Reply(await actor.submit_modal(await actor.click(message, label="Form"), use.given))
    return Reply(await (actor.select(message, [use.given]) if use.given else actor.click(message, label="Press")))


async def test_every_control_has_a_handler_and_is_tried_below(world, friends):
    _, groups = await set_the_scene(world, *friends[:2])
    assert sorted(action for group in groups for action in group) == sorted(world.bot.controls) == sorted(Action)


@pytest.mark.parametrize("intruder", ["diner but not host", "non-diner", "another server's admin", "in a DM"])
async def test_no_control_serves_an_outsider(world, friends, data_dir, intruder):
    ana, ben, *_ = friends
    voting, groups = await set_the_scene(world, ana, ben)
    await world.admin.do("admin setup", edits="admins")
    tried, channel = groups.host | groups.diners | groups.author, world.channel
    if intruder == "diner but not host":
        actor, tried = ben.actor, groups.host | groups.author | groups.editors | groups.admins
    elif intruder == "non-diner":
        actor, tried = world.member("Mallory").actor, tried | groups.editors | groups.admins
    elif intruder == "in a DM":
        actor, channel = ana.actor.user, ana.actor.user.dm_channel
        tried |= groups.editors | groups.members | groups.admins | groups.joining
        del tried[Action.ASK_EDIT_DRAFT]  # It only shows her own words again.
    else:
        other = Server(world.env, "Other")
        await other.admin.do("admin setup", area="demo")
        actor, channel, tried = other.admin.actor, other.channel, tried | groups.joining

    before = state(data_dir)
    for action, use in tried.items():
        reply = await use_control(world, actor, channel, action, use)
        assert not reply.result.modal, action
        secrets = ("Ana", "Ben", *(pick.place.name for pick in voting.picks))
        if intruder == "in a DM":
            assert "only in a server" in reply.text or "Manage Server" in reply.text, action
        else:
            assert not any(name in reply.text for name in secrets), action
        assert state(data_dir) == before, action

    if intruder in ("non-diner", "another server's admin"):
        marking_any_change = ('INSERT INTO "servers"', 'INSERT INTO "sqlite_sequence"')
        theirs = {line for line in before if not line.startswith(marking_any_change)}
        own = groups.members if intruder == "non-diner" else groups.members | groups.editors
        for action, use in own.items():
            await use_control(world, actor, channel, action, use)
            assert theirs <= set(state(data_dir)), f"{action} changed what is somebody else's"


async def test_the_values_that_outsiders_try_do_change_things_for_the_right_person(world, friends, data_dir):
    ana, ben, *_ = friends
    _, groups = await set_the_scene(world, ana, ben)
    uses = groups.host | groups.diners | groups.author | groups.editors | groups.joining
    for action in (
        *(Action.TYPED_ORDER, Action.CLOSE_ORDERS, Action.BILL, Action.WITHDRAW_BILL),
        *(Action.SUGGEST, Action.VETO, Action.INVITE, Action.CAN_MAKE, Action.SWITCH, Action.ELSEWHERE),
        *(Action.SEATS, Action.SWITCH_TO),
        *(Action.SKIP_WEEKLY, Action.LEAVE_WEEKLY, Action.POST, Action.EDIT, Action.DRAFT_DINERS, Action.WHICH_PLACE),
        *(Action.UNDO_PLACE, Action.UNDO_SAVES, Action.MENU_DRAFT, Action.DETAILS, Action.SET_FIELD),
        *(Action.REMOVE_MENU, Action.REMOVE_PLACE, Action.SPOT, Action.REMOVE_SPOT, Action.CLEAR_DEFAULTS),
    ):
        before = state(data_dir)
        reply = await use_control(world, ana.actor, world.channel, action, uses[action])
        assert state(data_dir) != before, f"{action}: {reply.text}"


async def test_admins_are_told_of_damage_but_not_the_machine_s_paths(world, data_dir):
    (data_dir / "areas/demo/catalogue.sqlite").write_bytes(b"damaged" * 1000)
    for command in ("admin retrain", "admin status"):
        text = (await world.admin.do(command)).text.replace("\\", "")
        assert "damaged" in text
        assert data_dir.parent.name not in text
    world.faults.clear()
