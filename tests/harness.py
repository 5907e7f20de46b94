"""The real bot under simcord, with people who use it as people do."""

import logging
import re
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing
from datetime import UTC, datetime, timedelta
from functools import cache

import discord
import simcord

from bot.discord.cards.controls import Action
from bot.discord.client import TICK_SECONDS, Fairfork
from bot.discord.launch import COGS
from bot.services.context import open_context
from bot.settings import Settings
from storage.files import make_private_file
from storage.state.database import MIGRATIONS
from storage.state.dinners import load_dinner

WEDNESDAY = datetime(2026, 1, 7, 16, tzinfo=UTC)
ROW, BUTTON, SELECTS = 1, 2, (3, 5)
MOST_PUBLIC_BUTTONS, MOST_PRIVATE_BUTTONS = 5, 8


def parts(message):
    """Every component of a message, however deeply it is nested."""

    def walk(component):
        yield component
        for child in (*component.get("components", ()), *filter(None, [component.get("accessory")])):
            yield from walk(child)

    tops = [top if isinstance(top, dict) else top.to_dict() for top in message.components]
    return [part for top in tops for part in walk(top)]


def text_of(message):
    embedded = [embed["description"] if isinstance(embed, dict) else embed.description for embed in message.embeds]
    return "\n".join(filter(None, [message.content, *embedded, *(part.get("content") for part in parts(message))]))


def controls(message, label=""):
    return [part for part in parts(message) if "custom_id" in part and part.get("label", "").startswith(label)]


def values_by_label(select):
    values = {option["label"]: option["value"] for option in select.get("options", ())}
    return values | {"$" * len(label): value for label, value in values.items() if not label.strip("£€¥₹")}


def filled_in(opened):
    """The text that a form's fields hold when it opens."""
    fields = (label.get("component", label) for label in opened.result.modal["components"])
    return {field["custom_id"]: field["value"] for field in fields if field.get("value")}


def check_button_limit(message):
    """Links, votes and the button in place of missing picks are not counted. A question's answers count once."""
    rows = [part["components"] for part in parts(message) if part["type"] == ROW]
    buttons = [part["custom_id"] for row in rows for part in row if part["type"] == BUTTON and "url" not in part]
    buttons = [one for one in buttons if not one.startswith((Action.LOOSEN, f"{Action.VOTE}:"))]
    buttons = [one for one in buttons if not one.startswith(Action.COULD_EAT) or ":yes" in one]
    choices = {
        one.rpartition(":")[0] if one.startswith((Action.STARS, Action.ANSWER_FACT, Action.JUDGE_DISH)) else one
        for one in buttons
    }
    assert len(choices) <= (MOST_PRIVATE_BUTTONS if message.flags.ephemeral else MOST_PUBLIC_BUTTONS), buttons


def picks_on(message):
    return [name.replace("\\", "") for name in re.findall(r"^\*\*\d · (.*)\*\*$", text_of(message), re.MULTILINE)]


class Reply:
    """What a person sees after doing something."""

    def __init__(self, result):
        self.result = result
        self.messages = [message for message in (result.response, *result.followups) if message]
        for message in self.messages:
            check_button_limit(message)

    @property
    def message(self):
        """The card, rather than the ping that may follow it."""
        return next(message for message in reversed(self.messages) if message.components)

    @property
    def text(self):
        return text_of(self.message)

    @property
    def private(self):
        return self.message.ephemeral

    @property
    def picks(self):
        return picks_on(self.message)


class Person:
    def __init__(self, actor, channel):
        self.actor, self.channel, self.id, self.mention = actor, channel, actor.id, actor.mention

    async def do(self, command, **options):
        options = {name: value.actor if isinstance(value, Person) else value for name, value in options.items()}
        return Reply(await self.actor.slash(self.channel, command, **options))

    async def dinner(self, *others, **options):
        return await self.do("dinner", who=" ".join(other.mention for other in others) or "me", **options)

    async def press(self, card, label, number=0):
        """Looks under More… for a button that is not on the card."""
        message = card.message if isinstance(card, Reply) else card
        if not controls(message, label) and controls(message, "More…"):
            message = (await self.press(message, "More…")).message
        return Reply(await self.actor.click(message, custom_id=controls(message, label)[number]["custom_id"]))

    async def choose(self, card, *values):
        """Takes options by their labels, and people as they are. "$$" is that price level in any money."""
        message = card.message if isinstance(card, Reply) else card
        selects = [part for part in parts(message) if part["type"] in SELECTS]
        [select] = [one for one in selects if values_by_label(one).keys() & values] or selects
        by_label = values_by_label(select)
        chosen = [value.actor if isinstance(value, Person) else by_label[value] for value in values]
        return Reply(await self.actor.select(message, chosen, custom_id=select["custom_id"]))

    async def submit(self, opened, **values):
        return Reply(await self.actor.submit_modal(opened.result, values))

    async def state_taste(self, share=False, **values):
        card = await self.do("taste")
        form = await self.press(card, "Start" if controls(card.message, "Start") else "Edit")
        reply = await self.submit(form, **values)
        if controls(reply.message, "Share them"):
            return await self.press(reply, "Share them" if share else "Keep them private")
        return reply

    async def fill(self, card, label, **values):
        """Presses a button that opens a form, and sends that. A field that is not named stays as it was filled in."""
        opened = await self.press(card, label)
        if not opened.result.modal:
            return opened
        return await self.submit(opened, **(filled_in(opened) | values))

    async def save(self, restaurant, kind="Favourite", why=""):
        card = await self.press(await self.do("place", restaurant=restaurant), kind)
        return await self.fill(card, "Say why", text=why) if why else card

    async def veto(self, restaurant):
        return await self.press(await self.do("place", restaurant=restaurant), "Veto")

    async def add_place(self, name, *choices, **details):
        card = await self.press(await self.do("place", restaurant=name), "Add “")
        return await self.edit_place(card, *choices, **details) if choices or details else card

    async def edit_place(self, place, *choices, **details):
        """Takes a name or a place's card. `choices` are options' labels, such as "Vegan options" or "$$"."""
        card = await self.press(await self.do("place", restaurant=place) if isinstance(place, str) else place, "Edit")
        if details:
            card = await self.fill(card, "Name, address, hours", **details)
        for choice in choices:
            card = await (self.press if controls(card.message, choice) else self.choose)(card, choice)
        return card

    async def give_menu(self, restaurant, **link_file_or_text):
        """Returns the card that asks whether the menu was read rightly."""
        return await self.fill(await self.edit_place(restaurant), "Give its menu", **link_file_or_text)

    async def in_me(self, label, **values):
        return await self.fill(await self.do("me"), label, **values)

    async def in_plans(self, label, **values):
        return await self.fill(await self.do("plans"), label, **values)

    async def forget(self):
        return await self.press(await self.in_me("Forget me"), "Forget me")

    async def suggestions(self, command, option, typed):
        return await self.actor.autocomplete(self.channel, command, option, typed)


class Server:
    def __init__(self, env, name):
        self.env, self.guild = env, env.create_guild(name)
        self.channel = self.guild.create_text_channel("dinner")
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.admin = self.member("Admin", roles=[managers])

    def member(self, name, user=None, **more):
        return Person(self.guild.add_member(user or self.env.create_user(name), **more), self.channel)

    async def link(self, yelp_ids):
        people = [self.member(name) for name in yelp_ids]
        for person, yelp_id in zip(people, yelp_ids.values(), strict=True):
            await self.admin.do("admin link", member=person, yelp=yelp_id)
        return people

    def posted(self, containing):
        return [m for m in self.channel.history() if containing in text_of(m) and not m.flags.ephemeral]


class World(Server):
    """One server, and the bot's process and clock."""

    def __init__(self, settings, start, web):
        self.settings, self.now, self._process = settings, start, AsyncExitStack()
        self.web, self.faults = web, []

    async def boot(self):
        self.context = await self._process.enter_async_context(open_context(self.settings, lambda: self.now, self.web))
        self.bot = Fairfork(self.context, COGS)
        self.bot.shard_count = 1
        self._process.callback(self.bot.retrainer.stop)
        return self.bot

    async def restart(self, **downtime):
        old_process, self._process = self._process, AsyncExitStack()
        self.now += timedelta(**downtime)
        await self.env.restart_bot(await self.boot())
        await old_process.aclose()
        await self.env.settle()

    async def wait(self, **duration):
        self.now += timedelta(**duration)
        await self.env.advance_time(TICK_SECONDS)

    async def saved(self, card):
        dinner_id = int(controls(card.message)[0]["custom_id"].split(":")[1])
        return await load_dinner(self.context.db, self.guild.id, dinner_id)


@cache
def _empty_state():
    """A new state file. Running every migration for each test would take a tenth of the suite's time."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("\n;".join([*MIGRATIONS, f"PRAGMA user_version = {len(MIGRATIONS)}"]))
        return database.serialize()


@asynccontextmanager
async def running(data_dir, start=WEDNESDAY, web=None, **settings):
    """Unless a test brings a stand-in for the map services, or the `web` policy of one for websites, they are off."""
    settings = {"town_downloads": "overpass_url" in settings, "retrain_cron": "0 4 29 2 *"} | settings
    world = World(Settings(_env_file=None, data_dir=data_dir, menu_downloads=web is not None, **settings), start, web)
    if world.settings.data_dir.is_dir() and not (state := world.settings.folder.state).exists():
        make_private_file(state)
        state.write_bytes(_empty_state())
    # simcord counts every refusal as an error. The bot's log holds only the real ones.
    watcher = logging.Handler(logging.ERROR)
    watcher.emit = lambda record: world.faults.append(watcher.format(record))
    logging.getLogger().addHandler(watcher)
    try:
        async with simcord.run(await world.boot(), settle_timeout=120, check_errors=False) as env:
            Server.__init__(world, env, "Friends")
            await env.settle()
            yield world
            assert not world.faults
            for message in world.channel.history():
                check_button_limit(message)
    finally:
        logging.getLogger().removeHandler(watcher)
        await world._process.aclose()
