"""A few days in one server, in steps that use everything that the bot stores or announces."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from bot.discord.cards.controls import Action, custom_id
from tests.bot.operations.helpers import query, until
from tests.harness import WEDNESDAY
from tests.standins.discord_guilds import CREATE_EVENTS, EPHEMERAL, buttons, message
from tests.towns import at

PLACES = [at(n, name) for n, name in enumerate(("Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel"))]
MENU = b"Leek pie 14\nChickpea curry 12\nRoast chicken 18\nFish stew 17\n"
THURSDAY = WEDNESDAY.replace(hour=0) + timedelta(days=1)
# A dinner counts once the bot knows its card. Random IDs, and what only records a message's sending, are left out.
_DINNERS = "JOIN dinners ON dinners.id = dinner WHERE dinners.server = ? AND message"
STORED = {
    "profiles": "SELECT member, details FROM profiles WHERE server = ? AND details != '{}'",
    "ratings": "SELECT member, place, stars FROM ratings WHERE server = ?",
    "notes": "SELECT member, place, note FROM notes WHERE server = ?",
    "saves": "SELECT member, place, kind, why FROM saves WHERE server = ?",
    "answers": "SELECT member, place, topic, value, is_public FROM answers WHERE server = ?",
    "corrections": "SELECT json_extract(changes, '$.name') FROM corrections WHERE server = ?",
    "menus": "SELECT place, summary, items FROM menus WHERE server = ?",
    "spots": "SELECT name, lat, lon FROM spots WHERE server = ?",
    "defaults": "SELECT details FROM channel_defaults WHERE server = ?",
    "weeklies": "SELECT due_at, json_remove(details, '$.id') FROM weeklies WHERE server = ?",
    "jobs": "SELECT kind, json_extract(details, '$.succeeded') FROM admin_jobs WHERE server = ?",
    "dinners": "SELECT host, stage, meal_at, deadline, remind_at, went_to,"
    " json_remove(details, '$.announcement', '$.event', '$.order_list', '$.bill_message'),"
    " json_type(details, '$.announcement'),"
    " json_type(details, '$.event') FROM dinners WHERE server = ? AND message",
    "candidates": f"SELECT meal_at, number, place, origin, added_by, passed_over, position FROM candidates {_DINNERS}",
    "participants": "SELECT meal_at, member, json_remove(participants.details, '$.happiness')"
    f" FROM participants {_DINNERS}",
    "ledger": "SELECT dinner IS NULL, max(creditor, 0), max(debtor, 0), amount, currency FROM ledger WHERE server = ?",
    "baskets": "SELECT member, place, lines FROM baskets WHERE server = ?",
    "votes": f"SELECT meal_at, member, place FROM votes {_DINNERS}",
}


class Server:
    """A server of five. Each use of the bot is returned ready to be made, so that a kill can be aimed at it alone."""

    def __init__(self, discord, guild, state):
        self.discord, self.guild, self._state = discord, guild, state
        self.ana, self.ben, self.chi, self.dev, self.eve = guild.members
        guild.everyone_may |= CREATE_EVENTS

    def stored(self):
        """What the state holds on this server, in a form that is the same for all servers with the same past."""
        guild = self.guild
        names = {str(one.id): one.name for one in guild.members} | {str(guild.id): "server", str(guild.channel): "here"}
        rows = [(table, *row) for table, sql in STORED.items() for row in query(self._state, sql, guild.id)]
        rows += [
            ("opt-outs", *row) for row in query(self._state, "SELECT member FROM opt_outs") if guild.member(row[0])
        ]
        return sorted(re.sub(r"\d{19}", lambda found: names.get(found[0], found[0]), repr(row)) for row in rows)

    def sent(self):
        """The bot's messages in the channel and by DM, apart from the direct replies, and its events."""
        here = {str(self.guild.channel), *(str(one.id) for one in self.guild.members)}
        messages = [one for one in (*self.discord.posted, *self.discord.follow_ups) if not one["flags"] & EPHEMERAL]
        events = [one for one in self.discord.events.values() if one["guild_id"] == str(self.guild.id)]
        return {one["id"]: one for one in (*(one for one in messages if one["channel_id"] in here), *events)}

    def latest(self, column, table="dinners"):
        shown = "AND message" if table == "dinners" else ""
        sql = f"SELECT {column} FROM {table} WHERE server = ? {shown} ORDER BY rowid"
        return query(self._state, sql, self.guild.id)[-1][0]

    def command(self, member, name, **options):
        return partial(self.discord.slash, member, name, **options)

    @property
    def _panel(self):
        return message(self.guild.channel, {}) | {"flags": EPHEMERAL}

    async def in_a_form(self, member, action, *arguments, **fields):
        """The form that a control on a private message opens."""
        opened = await self.on_a_panel(member, action, *arguments)()
        return partial(self.discord.fill, member, self._panel, await opened.card(), **fields)

    def on_a_panel(self, member, action, *arguments, chosen=(), **fields):
        """A control or form on a private message."""
        panel, control = self._panel, custom_id(action, *arguments)
        if fields:
            return partial(self.discord.submit, member, panel, control, **fields)
        return partial(self.discord.use, member, panel, control, *chosen)

    def under_more(self, member, action, *arguments, **fields):
        return self.on_a_panel(member, action, self.latest("id"), *arguments, **fields)

    def on_the_card(self, member, action, *arguments, chosen=(), card="message"):
        shown = self.discord.messages[str(self.latest(card))]
        return partial(self.discord.use, member, shown, custom_id(action, self.latest("id"), *arguments), *chosen)

    def on_the_decision(self, member, action):
        return self.on_the_card(member, action, card="json_extract(details, '$.announcement')")

    def supply_a_menu(self):
        return self._confirming(self.on_a_panel(self.ben, Action.MENU_TEXT, "csv:0", file=MENU), ":save$")

    def add_a_place(self):
        return self._confirming(self.command(self.dev, "place", restaurant="Quince Kitchen"), ":add$")

    async def _confirming(self, ask, pattern):
        asked = await ask()
        card = await asked.card()
        await until(lambda: any(re.search(pattern, one) for one in buttons(card, "")))
        [control] = (one for one in buttons(card, "") if re.search(pattern, one))
        return partial(self.discord.use, asked.member, card, control)


@dataclass(frozen=True)
class Step:
    """Something that a member does, or else a time that comes."""

    name: str
    use: Callable | None = None
    """Given a server, it returns the use of the bot, or a coroutine that leads up to it."""
    at: datetime | None = None
    sends: int | None = 0
    """How many messages and events it brings. None is for a job, whose result is in the reply or else in a DM."""
    in_parts: bool = False
    """It makes two changes. A kill before the reply may leave only the first, and doing it again adds the second."""


def _thursday(hours, minutes=0):
    return THURSDAY + timedelta(hours=hours, minutes=minutes)


STORY = (
    Step("rating", lambda s: s.command(s.ben, "rate", restaurant="Birch", stars=4, note="Good soup")),
    Step("needs", lambda s: s.on_a_panel(s.ben, Action.TASTE, needs=["step-free"])),
    Step("save", lambda s: s.on_a_panel(s.ben, Action.SAY_WHY, "csv:2", text="The terrace")),
    Step("veto", lambda s: s.on_a_panel(s.eve, Action.VETO_PLACE, 1, "csv:6")),
    Step("correction", lambda s: s.on_a_panel(s.eve, Action.DETAILS, "csv:6", name="Gorse Inn")),
    Step("favourites", lambda s: s.on_a_panel(s.chi, Action.FAVOURITES, names="Alder\nBirch")),
    Step("list import", lambda s: s.on_a_panel(s.dev, Action.IMPORT, file=b"name\nAlder\nElm\nFir\n")),
    Step(
        "mixed import", lambda s: s.on_a_panel(s.ana, Action.IMPORT, file=b"name,stars\nElm,4\nFir,\n"), in_parts=True
    ),
    Step("removing a save", lambda s: s.on_a_panel(s.dev, Action.REMOVE_RECORDS, "saves", 1, chosen=["csv:5"])),
    Step("starting point", lambda s: s.on_a_panel(s.chi, Action.START, text="Cedar")),
    Step("reminders off", lambda s: s.on_a_panel(s.dev, Action.REMINDERS, 0)),
    Step("member's menu", Server.supply_a_menu),
    Step("named spot", lambda s: s.on_a_panel(s.ana, Action.SPOT, name="the office", address="Birch")),
    Step("defaults", lambda s: s.in_a_form(s.ana, Action.ASK_DEFAULTS, where="near the office, 20 km")),
    Step("weekly dinner", lambda s: s.command(s.ana, "dinner", who=s.ben.mention, when="every fri 7pm")),
    Step(
        "skipping a date",
        lambda s: s.on_a_panel(s.ben, Action.SKIP_WEEKLY, s.latest("id", "weeklies"), chosen=["2026-01-16"]),
    ),
    Step("admin's job", lambda s: s.command(s.ana, "admin retrain"), sends=None),
    Step("dinner", lambda s: s.command(s.ana, "dinner", who=s.ben.mention, when="thu 7pm or sat 7pm"), sends=1),
    Step("vote on times", lambda s: s.on_the_card(s.ana, Action.CAN_MAKE, chosen=["20260108T1900"])),
    Step("last vote on times", lambda s: s.on_the_card(s.ben, Action.CAN_MAKE, chosen=["20260108T1900"]), sends=1),
    Step("joining a vote", lambda s: s.on_the_card(s.chi, Action.JOIN)),
    Step("suggestion", lambda s: s.under_more(s.chi, Action.SUGGEST, text="Hazel")),
    Step("editing", lambda s: s.in_a_form(s.ana, Action.ASK_EDIT, s.latest("id"), unwanted="pizza")),
    Step("changing the time", lambda s: s.under_more(s.ana, Action.CHANGE_TIME, "20260108T2000"), sends=1),
    Step("vote", lambda s: s.on_the_card(s.ana, Action.VOTE, 0)),
    Step("nudge", at=_thursday(15, 30), sends=1),
    Step("decision", at=_thursday(16), sends=3),
    Step("joining the meal", lambda s: s.on_the_decision(s.eve, Action.JOIN)),
    Step("guest", lambda s: s.under_more(s.eve, Action.GUEST, 1)),
    Step("booking", lambda s: s.under_more(s.ben, Action.BOOKED)),
    Step("dropping out", lambda s: s.under_more(s.chi, Action.LEAVE), sends=1),
    Step("moving the meal", lambda s: s.under_more(s.ana, Action.CHANGE_TIME, "20260108T2100"), sends=1),
    Step("runner-up", lambda s: s.under_more(s.ana, Action.SWITCH, chosen=[1]), sends=2),
    Step("order", lambda s: s.under_more(s.ana, Action.TYPED_ORDER, dishes="2 leek pie 14.00 each"), sends=1),
    Step("closing the orders", lambda s: s.under_more(s.ana, Action.CLOSE_ORDERS, 1)),
    Step("reminder", at=_thursday(20), sends=1),
    Step("how was it", at=_thursday(23), sends=1),
    Step("stars", lambda s: s.under_more(s.eve, Action.STARS, 5)),
    Step("answer about the place", lambda s: s.under_more(s.eve, Action.ANSWER_FACT, "price", 1, 2)),
    Step("bill", lambda s: s.under_more(s.ana, Action.BILL, total="40"), sends=1),
    Step("correcting the bill", lambda s: s.under_more(s.ana, Action.BILL, total="EUR 80")),
    Step("marking it paid", lambda s: s.on_a_panel(s.eve, Action.MARK_PAID, s.ana.id, -4000, "EUR")),
    Step("weekly vote", at=_thursday(24 + 12), sends=2),
    Step("answering a weekly", lambda s: s.on_the_card(s.ben, Action.JOIN)),
    Step("stopping a weekly", lambda s: s.on_a_panel(s.ana, Action.STOP_WEEKLY, s.latest("id", "weeklies")), sends=1),
    Step("meet-up at a named place", lambda s: s.command(s.dev, "dinner", who="at Elm sun 7pm, 2 seats"), sends=1),
    Step("last seat", lambda s: s.on_the_card(s.chi, Action.JOIN)),
    Step("waiting list", lambda s: s.on_the_card(s.eve, Action.JOIN)),
    Step("seat comes free", lambda s: s.on_the_card(s.chi, Action.LEAVE), sends=1),
    Step("more seats", lambda s: s.under_more(s.dev, Action.SEATS, text="5")),
    Step("could eat", lambda s: s.on_a_panel(s.ben, Action.COULD_EAT, 0, "yes", "csv:2")),
    Step("added place", Server.add_a_place),
    Step("forgetting", lambda s: s.on_a_panel(s.ben, Action.FORGET)),
)
