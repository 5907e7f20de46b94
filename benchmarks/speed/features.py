"""A tour of every command and control, which times each reply on the way."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from benchmarks.speed.members import random_yelp_id
from benchmarks.speed.servers import SETTLE_SECONDS, Servers, finished
from bot.discord.cards.controls import Action, custom_id
from tests.bot.operations.helpers import until
from tests.standins.discord_api import Exchange
from tests.standins.discord_guilds import EPHEMERAL, Member, buttons, message, parts, text_of

_IN_OTHER_ROWS = {"/admin import-links", "/admin retrain", Action.ASK_TOWN, Action.FIND_TOWN, Action.TRIP, Action.TOWN}


class Tour:
    """Each round uses everything once or more. `seconds` has the replies' times, by command or control."""

    def __init__(self, servers: Servers) -> None:
        self._servers, self._discord, self._random = servers, servers.discord, servers.random
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)

    async def go_round(self) -> None:
        stops = self._request, self._vote, self._meal, self._plans, self._place, self._edits, self._menu, self._guide
        for stop in (*stops, self._taste, self._admin, self._me):
            await stop()
        everything = {*(f"/{name}" for name in self._discord.command_names), *Action}
        if untimed := everything - self.seconds.keys() - _IN_OTHER_ROWS:
            raise RuntimeError(f"These are not timed: {sorted(untimed)}")

    async def _request(self) -> None:
        await self._timed("autocomplete", self._servers.autocomplete("dinner", cuisine="thai, ind"))
        await self._timed("autocomplete", self._servers.autocomplete("dinner", craving="ram"))
        await self._timed("autocomplete", self._servers.type_name())
        preview = await self._slash("dinner", who="pick fri 7pm")
        await self._use(preview, Action.DRAFT_DINERS, *(one.id for one in preview.member.guild.members[:4]))
        await self._use(await self._slash("dinner", who="me fri 7pm, nothing zorbly"), Action.POST)
        await self._fill(await self._slash("dinner", who="me fri 7pm, zorbly"), Action.ASK_EDIT_DRAFT, wanted="ramen")
        await self._use(await self._slash("dinner", who="me fri 7pm", cuisine="eritrean"), Action.LOOSEN)
        first, second = (datetime.now(UTC) + timedelta(days) for days in (2, 3))
        days = {"who": "me", "when": f"{first:%Y-%m-%d} 7pm or {second:%Y-%m-%d} 7pm"}
        await self._use(await self._slash("dinner", **days), Action.CAN_MAKE, f"{first:%Y%m%d}T1900")
        await self._use(await self._slash("dinner", **days), Action.CHOOSE_DAY)
        meetup = await self._slash("dinner", who="@here fri 7pm, 8 seats")
        await self._fill(await self._use(meetup, Action.MORE), Action.SEATS, text="12")

    async def _vote(self) -> None:
        card, stranger = await self._dinner()
        await self._use(card, Action.VOTE)
        await self._use(card, Action.WHY)
        await self._use(await self._use(await self._use(card, Action.MORE), Action.ASK_VETO), Action.VETO, 2)
        await self._fill(card, Action.ASK_SUGGESTION, text=_name_on(await self._new_place()))
        await self._use(replace(card, member=stranger), Action.JOIN)
        await self._use(replace(card, member=stranger), Action.LEAVE)
        await self._use(await self._use(card, Action.MORE), Action.MORE_PICKS)
        await self._use(await self._use(card, Action.MORE), Action.INVITE, stranger.id)
        await self._fill(await self._use(card, Action.MORE), Action.ASK_EDIT, budget="under 25", unwanted="pizza")
        await self._use(await self._use(await self._use(card, Action.MORE), Action.CANCEL), Action.CALL_OFF)

    async def _meal(self) -> None:
        card, stranger = await self._dinner()
        dinner = _control(card, Action.MORE).split(":")[1]
        await self._use(await self._use(card, Action.MORE), Action.DECIDE)

        def decisions() -> list[dict]:
            return [one for one in self._discord.posted if custom_id(Action.ORDER, dinner) in buttons(one, "")]

        await until(decisions)
        decision = replace(card, answer=decisions()[0])
        await self._use(await self._use(decision, Action.MORE), Action.BOOKED)
        await self._use(await self._use(decision, Action.MORE), Action.GUEST)
        await self._order(decision, dinner, stranger)
        asked = await self._fill(await self._use(decision, Action.MORE), Action.ASK_TIME, text="an hour later")
        await self._use(asked, Action.CHANGE_TIME)
        await self._use(await self._use(await self._use(decision, Action.MORE), Action.ASK_SWITCH), Action.SWITCH)
        asked = await self._use(await self._use(decision, Action.MORE), Action.ASK_SWITCH)
        await self._fill(asked, Action.SWITCH_TO, text=_name_on(await self._new_place()))
        # "How was it?" is hours away, but its controls work already. Nothing is known of a place that was just added.
        stall = await self._new_place()
        asked = _showing(card.member, custom_id(Action.ASK_ELSEWHERE, dinner), custom_id(Action.STARS, dinner, 4))
        stars = replace(asked, answer=dict(asked.answer))
        prompt = await self._fill(asked, Action.ASK_ELSEWHERE, text=_name_on(stall))
        await self._use(await self._use(stars, Action.STARS), Action.ANSWER_FACT)
        await self._use(prompt, Action.STAYED_HOME)

    async def _order(self, decision: Exchange, dinner: str, guest: Member) -> None:
        await self._use(replace(decision, member=guest), Action.JOIN)
        await self._fill(await self._use(decision, Action.ORDER), Action.ASK_TYPED_ORDER, dishes="2 ramen 12.50 each")
        await self._fill(decision, Action.ASK_BILL, total="84.50")
        owing = await self._fill(await self._use(await self._slash("plans", guest), Action.BALANCES), Action.HOW_TO_PAY)
        await self._use(await self._use(owing, Action.MARK_PAID), Action.UNDO_PAYMENT)
        for action, *arguments in (
            *([Action.REPEAT_ORDER], [Action.ADD_DISHES, 0, 0], [Action.JUDGE_DISH, 0, 1]),
            *([Action.CLOSE_ORDERS, 1], [Action.WITHDRAW_BILL]),
        ):
            await self._use(_showing(decision.member, custom_id(action, dinner, *arguments)), action)

    async def _plans(self) -> None:
        for ending in (Action.STOP_WEEKLY, Action.LEAVE_WEEKLY):
            plans = await self._slash("dinner", who="me", when="every thu 7pm")
            plans = await self._fill(await self._use(plans, Action.REGULAR), Action.ASK_EDIT_REGULAR, budget="30")
            regular = await self._use(await self._use(plans, Action.REGULAR), Action.SKIP_WEEKLY)
            if ending is Action.STOP_WEEKLY:  # One that is only left would go on, and clash with the admin's own.
                regular = await self._use(regular, Action.ADD_REGULARS, regular.member.guild.admin.id)
            resume = custom_id(Action.RESUME, _control(regular, ending).split(":")[1])
            await self._use(await self._use(_showing(regular.member, resume), Action.RESUME), ending)
        plans = await self._use(await self._use(await self._slash("plans"), Action.HISTORY), Action.PLANS)
        plans = await self._use(await self._fill(plans, Action.ASK_DEFAULTS, when="12:15"), Action.CLEAR_DEFAULTS)
        plans = await self._fill(plans, Action.SPOT, name="the office", address=self._servers.any_place())
        await self._use(plans, Action.REMOVE_SPOT, "office")

    async def _place(self) -> None:
        card = await self._use(await self._slash("place", restaurant=self._servers.any_place()), Action.SAVE)
        card = await self._use(await self._fill(card, Action.SAY_WHY, text="The noodles."), Action.UNSAVE)
        await self._fill(await self._use(card, Action.VETO_PLACE), Action.RATE, stars=["4"], note="Good pho.")
        await self._slash("rate", restaurant=self._servers.any_place(), stars=4, note="Great ramen.")
        text = f"We must try {self._random.choice(self._servers.area.places).name}: https://unknown.example/menu"
        name = "Save to Fairfork"
        await self._timed(f"/{name}", self._discord.on_a_message(self._servers.next_member(), name, text))

    async def _edits(self) -> None:
        card = await self._use(await self._slash("place", restaurant=self._servers.any_place()), Action.EDIT_PLACE)
        await self._use(await self._fill(card, Action.DETAILS, hours="Mon-Sat 11-22"), Action.UNDO_PLACE)
        card = await self._use(await self._use(await self._new_place(), Action.EDIT_PLACE), Action.SET_FIELD)
        card = await self._use(await self._use(card, Action.PLACE), Action.EDIT_PLACE)
        await self._use(card, Action.REMOVE_PLACE)

    async def _menu(self) -> None:
        place = self._servers.any_place()
        card = await self._use(await self._slash("place", restaurant=place), Action.EDIT_PLACE)
        text = "\n".join(f"Bean stew number {number} (vegan, gluten-free) 12.50" for number in range(60))
        reading = await self._fill(card, Action.GIVE_MENU, text=text)
        await until(lambda: buttons(reading.answer, ""))
        # A place that has a menu may have no room for more.
        await self._use(reading, next(iter(buttons(reading.answer, "Replace")), Action.MENU_DRAFT))
        menu = await self._use(await self._slash("menu", restaurant=place), Action.MENU_PAGE)
        await self._use(menu, Action.MENU)
        card = await self._use(await self._slash("place", restaurant=place), Action.EDIT_PLACE)
        await self._use(card, Action.REMOVE_MENU)

    async def _guide(self) -> None:
        await self._slash("guide", cuisine="thai, asian")
        for action in (Action.GUIDE, Action.GUIDE_FILES, Action.POST_GUIDE):
            await self._use(await self._slash("guide"), action)

    async def _taste(self) -> None:
        card = await self._fill(await self._slash("taste"), Action.ASK_TASTE, likes=["Thai"], needs=["vegan"])
        card = await self._use(_showing(card.member, custom_id(Action.SHARE_NEEDS, "yes")), Action.SHARE_NEEDS)
        could_eat = custom_id(Action.COULD_EAT, 1, "yes", self._servers.any_place())
        await self._use(_showing(card.member, could_eat), Action.COULD_EAT)
        summary = await self._use(await self._use(card, Action.COMPARE), Action.SHOW_TASTE)
        names = "\n".join(place.name for place in self._random.sample(self._servers.area.places, 5))
        await self._fill(summary, Action.ASK_FAVOURITES, names=names)

    async def _admin(self) -> None:
        member = self._servers.next_member()
        admin, yelp = member.guild.admin, random_yelp_id(self._servers.area, self._random)
        await self._slash("admin link", admin, member=member, yelp=yelp)
        await self._slash("admin unlink", admin, member=member)
        await self._slash("admin setup", admin, units="miles")
        for command in ("admin status", "admin links", "help"):
            await self._slash(command, admin)

    async def _me(self) -> None:
        panel = await self._use(await self._use(await self._slash("me"), Action.REMINDERS), Action.UNLINK)
        yelp = random_yelp_id(self._servers.area, self._random)
        panel = await self._fill(panel, Action.LINK, text=yelp)
        panel = await self._fill(panel, Action.START, text=self._servers.any_place())
        listed = f"name\n{_name_on(await self._new_place())}".encode()
        report = await self._fill(panel, Action.IMPORT, file=listed)
        await self._use(report, Action.LOVE)
        await self._use(report, Action.UNDO_SAVES)
        records = await self._use(await self._use(panel, Action.RECORDS), Action.REMOVE_RECORDS)
        panel = await self._use(await self._fill(records, Action.SEARCH_RECORDS, text="house"), Action.ME)
        await self._use(panel, Action.EXPORT)
        await self._use(await self._use(panel, Action.ASK_FORGET), Action.FORGET)

    async def _dinner(self) -> tuple[Exchange, Member]:
        """Return a card with picks, and a member who is not on it."""
        host = self._servers.next_member()
        stranger, *diners = self._random.sample([one for one in host.guild.members if one is not host], 4)
        who = " ".join(one.mention for one in diners)
        return await self._slash("dinner", host, who=who, when="fri 7pm"), stranger

    async def _new_place(self) -> Exchange:
        asked = await self._slash("place", restaurant=f"Stall {self._random.getrandbits(40)}")
        return await self._use(asked, buttons(asked.answer, "Add")[0])

    async def _slash(self, command: str, by: Member | None = None, **options: object) -> Exchange:
        member = by or self._servers.next_member()
        return await self._timed(f"/{command}", self._discord.slash(member, command, **options))

    async def _use(self, shown: Exchange, start: str, *chosen: object) -> Exchange:
        """Use the first control for this action. A select takes its first option, unless `chosen` says otherwise."""
        control = _control(shown, start)
        [options] = (one.get("options", ()) for one in parts(shown.answer) if one.get("custom_id") == control)
        chosen = chosen or tuple(option["value"] for option in options[:1])
        return await self._timed(control, self._discord.use(shown.member, shown.answer, control, *chosen))

    async def _fill(self, shown: Exchange, start: str, **fields: object) -> Exchange:
        form = (await self._use(shown, start)).answer
        return await self._timed(form["custom_id"], self._discord.fill(shown.member, shown.answer, form, **fields))

    async def _timed(self, name: str, sending: Awaitable[Exchange]) -> Exchange:
        exchange = await sending
        self.seconds[name.partition(":")[0]].append(await finished(exchange, may_preview=True))
        await asyncio.sleep(SETTLE_SECONDS)
        return exchange


def _control(shown: Exchange, start: str) -> str:
    for control in buttons(shown.answer, ""):
        if f"{control}:".removeprefix(f"{Action.ASK}:").startswith(f"{start}:"):
            return control
    raise RuntimeError(f"No control {start} among {buttons(shown.answer, '')} on: {text_of(shown.answer)}")


def _name_on(card: Exchange) -> str:
    return text_of(card.answer).splitlines()[0].removeprefix("### ")


def _showing(member: Member, *controls: str) -> Exchange:
    """Return a private card with these controls, as if the bot had shown it."""
    row = {"type": 1, "components": [{"type": 2, "style": 2, "custom_id": control} for control in controls]}
    return Exchange(member, None, answer=message(member.guild.channel, {"components": [row], "flags": EPHEMERAL}))
