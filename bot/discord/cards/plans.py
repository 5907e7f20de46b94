"""The cards of /plans: coming dinners, regular meals, the channel's defaults, the server's spots and past outings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from itertools import islice

from babel.dates import format_date
from discord import ButtonStyle
from discord.utils import format_dt

from bot import request_wording
from bot.discord.cards.controls import Action, button, custom_id, people_select, select
from bot.discord.cards.dinner import attendance, names, when
from bot.discord.cards.layout import Card, card, row, ruled, small
from bot.discord.cards.notices import card_link
from bot.discord.cards.text import lines, plain, within
from bot.wording import LOCALE, attribution, counted, day_and_time, dotted, listed, town_title
from core.dinner.model import Dinner
from core.dinner.weekly import Weekly
from core.places.landmarks import Spot
from core.requests.request import ChannelDefaults

_PAST_SHOWN, _FEWEST_FOR_RECAP = 12, 3


def plans_card(
    remark: str,
    dinners: Sequence[Dinner],
    weeklies: Sequence[Weekly],
    usual: ChannelDefaults,
    spots: Mapping[str, Spot],
    miles: bool,
) -> Card:
    """Show what one member may see of a server's plans."""
    named = {key: spot.name for key, spot in spots.items()}
    regulars = {str(one.id): recurrence(one) for one in weeklies}
    stated = dotted(usual.usual_time and f"{usual.usual_time:%H:%M}", *request_wording.summary(usual.wishes, miles))
    coming = within(map(_coming, dinners), 1200) or small("Nothing yet. `/dinner` starts a meal.")
    repeating = within((_regular(one, miles) for one in weeklies), 1600)
    return card(
        remark,
        lines("### Coming up", coming),
        lines("### Regular meals", repeating or small("None. Try `/dinner @ben @chi every thu 7pm`.")),
        select(Action.REGULAR, "Change, skip or stop one", regulars),
        lines(
            "### Defaults in this channel",
            plain(stated, 300) or small("None. Requests here can start from a usual time, spot or budget."),
        ),
        f"**Spots:** {plain(', '.join(named.values()), 400)}" if spots else None,
        select(Action.REMOVE_SPOT, "Remove a spot", named),
        row(
            button("Set defaults", Action.ASK_DEFAULTS),
            button("Clear defaults", Action.CLEAR_DEFAULTS) if stated else None,
        ),
        button("Name a spot", Action.ASK, Action.SPOT),
        row(button("Past outings", Action.HISTORY), button("Who owes what", Action.BALANCES, 0)),
    )


def _coming(dinner: Dinner) -> str:
    where = f"**{plain(dinner.winner.place.name, 50)}**" if dinner.winner else "still being chosen"
    town = dinner.request.town and f"in {plain(town_title(dinner.request.town))}"
    return lines(dotted(card_link(dinner, when(dinner), dinner.announcement), town, where), small(attendance(dinner)))


def _regular(weekly: Weekly, miles: bool) -> str:
    meal = next(meal for meal in weekly.meals() if meal.date() not in weekly.skipped)
    coming = f"Next on {_day(meal)}", f"opens {day_and_time(weekly.opens_at(meal))}"
    skips = weekly.skipped and f"skips {listed([*map(_day, weekly.skipped)], most=4)}"
    return lines(
        f"**{recurrence(weekly)}** in <#{weekly.channel}>",
        small("Paused, since nobody was in" if weekly.is_paused else dotted(*coming, skips)),
        small(names(weekly.party), plain(dotted(*request_wording.summary(weekly.request.wishes, miles)), 160)),
    )


def recurrence(weekly: Weekly) -> str:
    return request_wording.recurrence(weekly.next_round, weekly.every_weeks, weekly.week_of_month)


def _day(day: date) -> str:
    return format_date(day, "EEE d MMM", locale=LOCALE)


def regular_panel(weekly: Weekly, viewer: int, miles: bool) -> Card:
    dates = {
        str(meal.date()): f"{'Bring back' if meal.date() in weekly.skipped else 'Skip'} {_day(meal)}"
        for meal in islice(weekly.meals(), 15)
    }
    return card(
        _regular(weekly, miles),
        select(custom_id(Action.SKIP_WEEKLY, weekly.id), "Skip a date", dates),
        people_select(custom_id(Action.ADD_REGULARS, weekly.id), "Add diners"),
        row(
            button("Resume", Action.RESUME, weekly.id, style=ButtonStyle.primary) if weekly.is_paused else None,
            button("Edit", Action.ASK_EDIT_REGULAR, weekly.id),
            button("Leave for good", Action.LEAVE_WEEKLY, weekly.id) if viewer in weekly.party.members else None,
            button("Stop", Action.STOP_WEEKLY, weekly.id, style=ButtonStyle.danger),
            button("Back", Action.PLANS),
        ),
    )


def history_card(outings: Sequence[Dinner], now: datetime) -> Card:
    """Show the latest of the outings, under a summary of all that have happened."""
    entries = [
        lines(
            dotted(f"**{plain(one.went_to[1])}**", format_dt(one.meal_at, "D"), one.meal_at > now and "planned"),
            small(names(one.party.coming)),
        )
        for one in outings[:_PAST_SHOWN]
        if one.went_to
    ]
    return card(
        lines("### Outings", _recap([one for one in outings if one.meal_at <= now])),
        *ruled(within(entries, 3000) or "No outings yet. `/dinner` starts one."),
        small(*{attribution(one.card.source) for one in outings}),
        button("Back", Action.PLANS),
    )


def _recap(past: Sequence[Dinner]) -> str:
    visits = Counter(one.went_to[1] for one in past if one.went_to)
    if visits.total() < _FEWEST_FOR_RECAP:
        return ""
    return lines(
        f"{counted(visits.total(), 'outing')} to {counted(len(visits), 'place')} since {_day(past[-1].request.at)}",
        *(f"{'🟧' * min(count, 10)} {plain(name, 40)}" for name, count in visits.most_common(5)),
    )
