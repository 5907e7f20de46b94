"""Finding the place that somebody named."""

from bot.services.context import Context
from bot.services.homes import Home
from core.errors import UserError
from core.places import Place
from core.text import fold

_CHOOSE = "Choose from the list that appears as you type, or add the place with `/place add`."


async def identify(context: Context, home: Home, name: str, advice: str = _CHOOSE) -> Place:
    """For writes, which must not land on a guess: a choice from the list, or words that only one place fits."""
    area, typed = home.area, set(fold(name).split())
    if name in area.rows:
        return area.places[area.rows[name]]
    found = [area.places[row] for row in await context.compute(lambda: area.search(name))]
    fitting = [place for place in found if fold(name) in map(fold, (place.name, *place.other_names))]
    fitting = fitting or [place for place in found if typed <= set(fold(f"{place.name} {place.address}").split())]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise UserError(f"Several places fit “{name}”. {advice}")
    raise UserError(f"Did you mean “{found[0].name}”? {advice}" if found else f"I can't find “{name}”. {advice}")
