"""A way to use each command and control. An `Ask` does whatever must come first, and returns the step to be timed."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from benchmarks.speed.members import random_yelp_id
from benchmarks.speed.servers import SETTLE_SECONDS, Servers, finished
from bot.discord.cards.controls import Action, custom_id
from tests.standins.discord_api import PATIENCE, Exchange
from tests.standins.discord_guilds import Member, buttons

Ask = Callable[[], Awaitable[Exchange]]
_IN_OTHER_ROWS = {
    "help",
    "dinner",
    "menu",
    "me import",
    "admin import-links",
    "admin retrain",
    Action.MENU_PAGE,
    Action.TOWN,
}


class Features:
    """The steps that exercise each command and control."""

    def __init__(self, servers: Servers) -> None:
        self._servers, self._discord, self._random = servers, servers.discord, servers.random

    def all(self) -> dict[str, Ask]:
        commands, controls = self._commands(), self._controls()
        if untimed := {*self._discord.command_names, *Action} - {*commands, *controls, *_IN_OTHER_ROWS}:
            raise RuntimeError(f"These are not timed: {sorted(untimed)}")
        complete = partial(self._servers.autocomplete, "dinner")
        return (
            {f"`/{name}`": partial(ask, name) for name, ask in commands.items()}
            | {"Autocomplete of a cuisine": partial(complete, cuisine="thai, ind")}
            | {"Autocomplete of a dish": partial(complete, craving="ram")}
            | {f"The control `{action}`": partial(ask, action) for action, ask in controls.items()}
        )

    def _commands(self) -> dict[str, Callable[[str], Awaitable[Exchange]]]:
        servers, slash = self._servers, self._servers.slash

        def at_a_place(name: str, **options: object) -> Awaitable[Exchange]:
            return slash(name, restaurant=servers.any_place(), **options)

        return {
            **dict.fromkeys(("taste", "history", "me show", "me export", "me forget", "weekly stop"), slash),
            **dict.fromkeys(("guide", "me reminders", "me list"), slash),
            **dict.fromkeys(("place show", "place menu"), at_a_place),
            "me location": lambda name: slash(name, near=servers.any_place()),
            **dict.fromkeys(("admin status", "admin links"), servers.as_admin),
            **dict.fromkeys(("place veto", "place close", "place reopen"), at_a_place),
            **dict.fromkeys(("admin link", "admin unlink"), self._link_as_admin),
            "rate": partial(at_a_place, stars=4, note="Great ramen."),
            "place save": partial(at_a_place, why="The noodles."),
            "Save to Fairfork": self._save_from_a_message,
            "place edit": partial(at_a_place, hours="Mon-Sat 11-22"),
            "place add": lambda name: slash(name, name=self._new_name(), position=servers.any_place()),
            "place remove": self._remove_a_place,
            "admin setup": partial(servers.as_admin, units="miles"),
            "defaults": partial(slash, request="12:15, under 30"),
            "weekly start": partial(slash, who="me", when="thu 7pm"),
            **dict.fromkeys(("me link", "me unlink"), self._link_oneself),
        }

    def _controls(self) -> dict[Action, Callable[[Action], Awaitable[Exchange]]]:
        """Return a way to use each control. Those that take something away come last."""
        during, after, servers = self._during_a_vote, self._after_a_vote, self._servers
        out_of_town = f"{servers.area.centre.lat + 1},{servers.area.centre.lon}"
        pressed = Action.WHY, Action.ASK_VETO, Action.MORE, Action.MORE_PICKS, Action.ASK_TIME, Action.LEAVE
        return {
            **dict.fromkeys((*pressed, Action.DECIDE, Action.CANCEL), during),
            Action.VOTE: partial(during, more=[0]),
            Action.VETO: partial(during, chosen=[0]),
            Action.ASK_SUGGESTION: during,
            Action.SUGGEST: lambda action: during(action, text=servers.any_place()),
            Action.SUGGEST_CHOSEN: lambda action: during(action, chosen=[self._random.choice(servers.area.places).id]),
            Action.ASK_REFINE: during,
            Action.REFINE: partial(during, text="under 25, not pizza, outside"),
            Action.ANSWER: self._settle_the_request,
            Action.TIME: partial(during, text="sat 8pm"),
            Action.CHANGE_TIME: partial(during, more=[f"{datetime.now(UTC) + timedelta(days=2):%Y%m%d}T2000"]),
            Action.CALL_OFF: during,
            Action.JOIN: self._join,
            **dict.fromkeys((Action.CAN_MAKE, Action.CHOOSE_DAY), self._choose_a_day),
            Action.CHOOSE_DINERS: self._pick_diners,
            Action.LOOSEN: partial(self._on_a_new_card, "dinner", who="me", near=out_of_town, within="1 km"),
            **dict.fromkeys((Action.STAYED_HOME, Action.ASK_ELSEWHERE), after),
            **dict.fromkeys((Action.BOOKED, Action.PLAN), self._on_the_decision),
            **dict.fromkeys((Action.DROP_OUT, Action.GUEST, Action.ASK_MOVE, Action.ASK_SWITCH), self._under_more),
            Action.JOIN_MEAL: self._join_the_meal,
            Action.MOVE_TO: partial(self._under_more, text="sat 8pm"),
            Action.MOVE: partial(self._under_more, more=[f"{datetime.now(UTC) + timedelta(days=2):%Y%m%d}T2000"]),
            Action.SWITCH: self._switch_places,
            Action.STARS: partial(after, more=[4]),
            **dict.fromkeys((Action.FACT, Action.ANSWER_FACT), self._answer_a_question),
            Action.ELSEWHERE: lambda action: after(action, text=servers.any_place()),
            **dict.fromkeys((Action.ASK_TASTE, Action.COMPARE), partial(self._on_a_new_card, "taste")),
            **dict.fromkeys((Action.TASTE, Action.SHOW_TASTE, Action.SHARE_NEEDS), self._in_the_taste_quiz),
            **dict.fromkeys((Action.GUIDE, Action.GUIDE_FILES, Action.RECORDS, Action.REMOVE_RECORDS), self._in_a_list),
            Action.MENU: self._choose_a_place,
            Action.ANSWER_PLACE: partial(self._on_a_new_card, "place add", name="Far Stall", position=out_of_town),
            Action.UNDO_PLACE: lambda action: self._on_a_new_card("place add", action, name=self._new_name()),
            Action.STOP_WEEKLY: partial(self._on_a_new_card, "weekly start", who="me", when="thu 7pm"),
            Action.SKIP_WEEKLY: self._skip_a_date,
            Action.CLEAR_DEFAULTS: partial(self._on_a_new_card, "defaults", request="12:15"),
            Action.REMOVE_SPOT: self._remove_a_spot,
            Action.LEAVE_WEEKLY: self._leave_a_weekly,
            Action.FORGET: partial(self._on_a_new_card, "me forget"),
            Action.LOVE: self._love_a_listed_place,
            Action.ASK_FAVOURITES: partial(self._on_a_new_card, "taste"),
            Action.FAVOURITES: self._name_favourites,
            Action.SAVE: lambda action: self._on_a_new_card("place save", action, restaurant=servers.any_place()),
            Action.MENU_DRAFT: lambda action: self._on_a_new_card("place menu", action, restaurant=servers.any_place()),
            Action.MENU_TEXT: self._paste_a_menu,
            Action.SAVE_TEXT: self._say_why,
        }

    async def _link_as_admin(self, name: str) -> Exchange:
        member, yelp = self._servers.next_member(), random_yelp_id(self._servers.area, self._random)
        linking = await self._discord.slash(member.guild.admin, "admin link", member=member, yelp=yelp)
        if name == "admin link":
            return linking
        await _settled(linking)
        return await self._discord.slash(member.guild.admin, name, member=member)

    async def _remove_a_place(self, name: str) -> Exchange:
        stall = self._new_name()
        added = await _settled(await self._servers.slash("place add", name=stall))
        return await self._discord.slash(added.member, name, restaurant=stall)

    async def _in_a_list(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("guide"))
        arguments = {Action.GUIDE: "0:favourites:1", Action.GUIDE_FILES: "0"}.get(action, "ratings:1")
        chosen = [self._servers.any_place()] if action is Action.REMOVE_RECORDS else []
        return await self._discord.use(shown.member, shown.answer, custom_id(action, arguments), *chosen)

    def _new_name(self) -> str:
        return f"Stall {self._random.getrandbits(40)}"

    async def _link_oneself(self, name: str) -> Exchange:
        linking = await self._servers.slash("me link", yelp=random_yelp_id(self._servers.area, self._random))
        return linking if name == "me link" else await self._discord.slash((await _settled(linking)).member, name)

    async def _on_a_new_card(self, command: str, action: Action, **options: object) -> Exchange:
        shown = await _settled(await self._servers.slash(command, **options))
        control = {one.split(":")[0]: one for one in buttons(shown.answer, "")}[action]
        return await self._discord.use(shown.member, shown.answer, control)

    async def _love_a_listed_place(self, action: Action) -> Exchange:
        place = self._random.choice(self._servers.area.places).id
        shown = await _settled(await self._servers.slash("me import", file=f"place id\n{place}".encode()))
        return await self._discord.use(shown.member, shown.answer, custom_id(action, 0), place)

    async def _save_from_a_message(self, name: str) -> Exchange:
        text = f"We must try {self._random.choice(self._servers.area.places).name} soon: https://unknown.example/menu"
        return await self._discord.on_a_message(self._servers.next_member(), name, text)

    async def _name_favourites(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("taste"))
        names = "\n".join(place.name for place in self._random.sample(self._servers.area.places, 5))
        return await self._discord.submit(shown.member, shown.answer, action, names=[names])

    async def _say_why(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("place save", restaurant=self._servers.any_place()))
        token = buttons(shown.answer, "Undo")[0].split(":")[1]
        return await self._discord.submit(shown.member, shown.answer, custom_id(action, token, "why"), text=["Cosy."])

    async def _paste_a_menu(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("place menu", restaurant=self._servers.any_place()))
        token = buttons(shown.answer, "Paste")[0].split(":")[1]
        return await self._discord.submit(shown.member, shown.answer, custom_id(action, token), text=["Leek pie 12"])

    async def _skip_a_date(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("weekly start", who="me", when="thu 7pm"))
        weekly = buttons(shown.answer, "Stop")[0].split(":")[1]
        return await self._discord.use(shown.member, shown.answer, action, f"{weekly}:2099-01-01:skip")

    async def _remove_a_spot(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("defaults", spot="office", address=self._servers.any_place()))
        return await self._discord.use(shown.member, shown.answer, custom_id(action, 0), "office")

    async def _leave_a_weekly(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("weekly start", who="me", when="thu 7pm"))
        weekly = buttons(shown.answer, "Stop")[0].split(":")[1]
        return await self._discord.use(shown.member, shown.answer, action, weekly)

    async def _in_the_taste_quiz(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("taste"))
        if action is Action.SHOW_TASTE:
            return await self._discord.use(shown.member, shown.answer, action)
        if action is Action.SHARE_NEEDS:
            return await self._discord.use(shown.member, shown.answer, f"{action}:yes")
        return await self._discord.submit(shown.member, shown.answer, action, likes=["Thai"], needs=["vegan"])

    async def _choose_a_place(self, action: Action) -> Exchange:
        shown = await _settled(await self._servers.slash("menu", restaurant="No such place"))
        return await self._discord.use(shown.member, shown.answer, action, self._servers.any_place())

    async def _during_a_vote(self, action: Action, **how: object) -> Exchange:
        return await self._control(await self._dinner(), action, **how)

    async def _after_a_vote(self, action: Action, **how: object) -> Exchange:
        dinner = await self._dinner()
        ballot = replace(dinner, answer=dict(dinner.answer))
        await _settled(await self._control(dinner, Action.DECIDE))
        return await self._control(ballot, action, **how)

    async def _answer_a_question(self, action: Action) -> Exchange:
        """Answer a question after a meal, trying another dinner if everything is known of the place."""
        shown = await _settled(await self._after_a_vote(Action.STARS, more=[4]))
        if not (answers := buttons(shown.answer, "")):
            return await self._answer_a_question(action)
        if action is Action.ANSWER_FACT:
            return await self._discord.use(shown.member, shown.answer, answers[0])
        _, dinner, topic, _, value = answers[0].split(":")
        return await self._discord.use(shown.member, shown.answer, custom_id(action, dinner, topic), value)

    async def _settle_the_request(self, action: Action) -> Exchange:
        asked = await _settled(await self._servers.slash("dinner", who="me fri 7, around 20"))
        return await self._discord.use(asked.member, asked.answer, buttons(asked.answer, "20 a head")[0])

    async def _join(self, action: Action) -> Exchange:
        dinner = await _settled(await self._servers.slash("dinner", who="me"))
        return await self._control(dinner, action, by=self._others(dinner.member)[0])

    async def _decision(self, dinner: Exchange) -> Exchange:
        """Close the vote and wait for the decision, which is a message of its own."""
        more = custom_id(Action.PLAN, buttons(dinner.answer, "")[0].split(":")[1])
        await finished(await self._control(dinner, Action.DECIDE))
        async with asyncio.timeout(PATIENCE):
            while True:
                await asyncio.sleep(SETTLE_SECONDS)
                if sent := next((one for one in reversed(self._discord.posted) if more in buttons(one, "")), None):
                    return replace(dinner, answer=sent)

    async def _on_the_decision(self, action: Action) -> Exchange:
        return await self._control(await self._decision(await self._dinner()), action)

    async def _under_more(self, action: Action, **how: object) -> Exchange:
        return await self._control(await _settled(await self._on_the_decision(Action.PLAN)), action, **how)

    async def _join_the_meal(self, action: Action) -> Exchange:
        dinner = await _settled(await self._servers.slash("dinner", who="me", when="fri 7pm"))
        return await self._control(await self._decision(dinner), action, by=self._others(dinner.member)[0])

    async def _switch_places(self, action: Action) -> Exchange:
        asked = await _settled(await self._under_more(Action.ASK_SWITCH))
        [confirm] = (one for one in buttons(asked.answer, "") if one.startswith(action))
        return await self._discord.use(asked.member, asked.answer, confirm)

    async def _choose_a_day(self, action: Action) -> Exchange:
        """Choose a day for a dinner for one, where the one answer also brings the picks."""
        day = datetime.now(UTC) + timedelta(days=2)
        when = f"{day:%Y-%m-%d} or {day + timedelta(days=1):%Y-%m-%d}"
        dinner = await _settled(await self._servers.slash("dinner", who="me", when=when))
        return await self._control(dinner, action, chosen=[f"{day:%Y%m%d}T1900"] * (action is Action.CAN_MAKE))

    async def _pick_diners(self, action: Action) -> Exchange:
        dinner = await _settled(await self._servers.slash("dinner", who="pick"))
        return await self._control(dinner, action, chosen=[one.id for one in self._others(dinner.member)[:4]])

    async def _dinner(self) -> Exchange:
        """Call a dinner at an hour when most places are open, so that there are picks to act on."""
        host = self._servers.next_member()
        who = self._servers.company(host, diners=4)
        return await _settled(await self._discord.slash(host, "dinner", who=who, when="fri 7pm"))

    async def _control(
        self,
        dinner: Exchange,
        action: Action,
        more: Sequence = (),
        chosen: Sequence = (),
        text: str = "",
        by: Member | None = None,
    ) -> Exchange:
        member, card = by or dinner.member, dinner.answer
        control = custom_id(action, buttons(card, "")[0].split(":")[1], *more)
        if text:
            return await self._discord.submit(member, card, control, text=[text])
        return await self._discord.use(member, card, control, *chosen)

    def _others(self, member: Member) -> list[Member]:
        return [one for one in member.guild.members if one is not member]


async def _settled(exchange: Exchange) -> Exchange:
    await finished(exchange)
    await asyncio.sleep(SETTLE_SECONDS)
    return exchange
