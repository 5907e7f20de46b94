"""What changing a decided dinner, and reminding its diners, need from the area and the members' profiles."""

from datetime import datetime

from bot.services.context import Context
from bot.services.servers import open_server
from core.dinner.model import Dinner
from core.places.hours import CLOSED, OPEN
from core.ranking.context import opening_for_meal
from storage.state.members import changing_profile, load_profiles


async def opening_of_picks(context: Context, dinner: Dinner, at: datetime) -> dict[str, bool | None]:
    """By place ID, whether each pick is open for a meal then, or None if that is unknown."""
    area = (await open_server(context, dinner.server, needs_places=False)).area
    if not (rows := {pick.place_id: area.rows[pick.place_id] for pick in dinner.picks if pick.place_id in area.rows}):
        return {}
    opening = await context.compute(lambda: opening_for_meal(area, at, dinner.request.wants))
    is_open = {OPEN: True, CLOSED: False}
    return {place: False if area.table.closed[row] else is_open.get(opening[row]) for place, row in rows.items()}


async def diners_to_remind(context: Context, dinner: Dinner) -> list[int]:
    profiles = await load_profiles(context.db, dinner.server, dinner.party.members)
    return [member for member in dinner.party.members if member not in profiles or profiles[member].wants_reminders]


async def set_reminders(context: Context, server_id: int, member: int, wanted: bool) -> None:
    async with changing_profile(context.db, server_id, member) as profile:
        profile.wants_reminders = wanted
