"""A request that is being written or changed, until its author goes ahead with it."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from bot import request_wording
from bot.clients.nominatim import Town
from bot.services.context import Context
from bot.services.dinners.requests import read_server_request
from bot.services.operations import trips
from bot.services.places.editing import Editor
from bot.services.servers import open_server
from core.dinner.model import Party
from core.requests.forms import adding_foods, split_items, split_where
from core.requests.reading import ParsedRequest
from core.requests.request import Topic, town_of


class Purpose(StrEnum):
    """What a draft is for, as the button that goes ahead with it says."""

    NEW_MEAL = "Post it"
    DINNER = "Apply"
    REGULAR = "Save the regular"
    DEFAULTS = "Save the defaults"


@dataclass(frozen=True)
class Draft:
    """A reading of what somebody typed, and what to do with it."""

    purpose: Purpose
    reading: ParsedRequest
    miles: bool
    target: int = 0
    """The ID of the dinner or the regular meal."""
    party: Party | None = None
    minutes: int = 0
    """Until a new dinner's vote closes, if that was given."""
    typed: Mapping[str, str] | None = None
    """The form as it was last sent, if some of it could not be read."""
    towns: Sequence[Town] = ()
    """Those that it may name, which the server lacks."""
    reread: Callable[[str], Awaitable["Draft"]] | None = None
    """Reads it again in the area of one of those, once that has been fetched."""

    @property
    def texts(self) -> dict[str, str]:
        """The reading in words, by the Edit form's fields."""
        when = request_wording.when(self.reading)
        if self.purpose is Purpose.DEFAULTS:
            when = " or ".join(f"{at:%H:%M}" for at in self.reading.times)
        items = request_wording.fields(self.reading.wishes, self.miles)
        return {"when": when} | {name: ", ".join(labels) for name, labels in items.items()}

    @property
    def needs_diners(self) -> bool:
        return self.party is not None and (self.reading.picks_diners or not self.party.participants)

    @property
    def is_ready(self) -> bool:
        """Whether it can be acted on without showing it to its author first."""
        return self.reading.is_certain and not (self.needs_diners or self.towns)


async def edited(context: Context, editor: Editor, draft: Draft, form: Mapping[str, str], chosen: str = "") -> Draft:
    """Read the Edit form. An item that stands as it was filled in keeps its wishes, and any other is read afresh."""
    before, kept, new = draft.reading, [], {}
    for name, known in request_wording.fields(before.wishes, draft.miles).items():
        items = split_items(form[name])
        kept += [wish for item in items for wish in known.get(item, ())]
        new[name] = ", ".join(item for item in items if item not in known)
    when = "" if form["when"] == draft.texts["when"] and not before.problem else form["when"]
    text = split_where(new.pop("where"))._replace(when=when, **new)
    was_in = await open_server(context, editor.server, town_of(before.wishes))
    is_posted = draft.purpose is Purpose.DINNER
    usual = was_in if is_posted or town_of(kept) else await open_server(context, editor.server)
    server, text, towns = await trips.destination(context, editor, usual, text, chosen)
    if towns and not is_posted:
        return replace(draft, typed=form, towns=towns, reread=partial(edited, context, editor, draft, form))
    draft = replace(draft, towns=())
    reading = await read_server_request(context, server, text, instead_of=before.times)
    carried = trips.carried(kept, was_in, server)
    if left := request_wording.summary([wish for wish in kept if wish not in carried and wish.topic is not Topic.TOWN]):
        reading.doubts.append(f"I left out what was for the other town: {', '.join(left)}.")
    reading.wishes = adding_foods(carried, reading.wishes)
    reading.drop_home_address()
    if is_posted and (towns or server.town != was_in.town):
        reading.problem = "A dinner stays in its town. Call it off, and start another with /dinner."
    reading.picks_diners, reading.party, reading.guests = before.picks_diners, before.party, before.guests
    if not when:
        reading.times = before.times if form["when"] or draft.purpose is not Purpose.DEFAULTS else []
    if before.is_regular and not reading.is_regular and (not when or draft.purpose is Purpose.REGULAR):
        reading.every_weeks, reading.week_of_month = before.every_weeks, before.week_of_month
    elif before.is_regular and not reading.is_regular:
        reading.doubts.append("This is now one meal. Say “every” for a regular one.")
    if draft.purpose in (Purpose.DINNER, Purpose.DEFAULTS) and (len(reading.times) > 1 or reading.is_regular):
        reading.problem = "Give one time here. A new /dinner asks about several, or starts a regular."
    # What could not be used is in the form again, and the rest stays as it was.
    if reading.problem:
        return replace(draft, reading=replace(before, problem=reading.problem, unread=[], doubts=[]), typed=form)
    return replace(draft, reading=reading, typed=None)
