"""Finding the place that somebody named."""

from bot.services.context import Context
from bot.services.servers import ServerContext
from core.errors import UserError
from core.places.finder import Finder
from core.places.name_matching import Fit
from core.places.place import Place

_CHOOSE = "Choose from the list that appears as you type, or add the place with `/place add`."


async def identify(context: Context, home: ServerContext, name: str, advice: str = _CHOOSE) -> Place:
    """For writes, which must not land on a guess: a choice from the list, or words that only one place fits."""
    places = home.area.places
    fitting, nearest = await context.compute(lambda: _fitting(home.area.finder, name))
    if len(fitting) == 1:
        return places[fitting[0]]
    if fitting:
        raise UserError(f"Several places fit “{name}”. {advice}")
    if nearest:
        raise UserError(f"Did you mean “{places[nearest[0]].name}”? {advice}")
    raise UserError(f"I can't find “{name}”. {advice}")


def _fitting(finder: Finder, name: str) -> tuple[list[int], list[int]]:
    """The rows that the name fits with no guessing, or else those that it resembles."""
    fits = finder.fits(name)
    for worst in (Fit.EXACT, Fit.PART):
        if rows := [row for row, how in fits.items() if how <= worst]:
            return rows, []
    return [], finder.search(name, 1)
