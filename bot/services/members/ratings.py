"""Members' ratings."""

from datetime import date

from bot.services.context import Context
from bot.services.members.diners import load_diners
from bot.services.places.lookup import identify
from bot.services.servers import ServerContext, open_server
from core.places.place import Place
from storage.state.members import Rating, load_ratings, save_ratings

LONGEST_NOTE = 2000
_EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - _EPOCH).days


async def rate(context: Context, server: int, member: int, name: str, stars: int, note: str = "") -> Place:
    home = await open_server(context, server)
    place = await identify(context, home, name)
    await rate_place(context, home, member, place.id, stars, note)
    return place


async def rate_place(
    context: Context, home: ServerContext, member: int, place: str, stars: int, note: str = ""
) -> None:
    # This one must be the newest, even if a change of time zone has set the date back.
    earlier = [one.day for one in await load_ratings(context.db, home.id, [member]) if one.place == place]
    day = max([day_number(home.now.date()), *earlier])
    async with context.db.transaction() as writing:
        await save_ratings(writing, home.id, [Rating(member, place, stars, day, note)])
    await load_diners(context, home, [member])  # Refits and stores their hyperplane.
