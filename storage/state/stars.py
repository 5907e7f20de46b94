"""A server's stars for each place: the exact totals, which are private, and the averages that it may see.

An average is published in half stars, and only once the ratings of three different members are new or changed. So no
change in it gives one rating away, however often somebody changes their own.
"""

from collections.abc import Collection

from core.ranking.diner import MIN_GROUP
from storage.state.database import Session, to_json

_AT_PLACES = "server = ?1 AND place IN (SELECT value FROM json_each(?2))"


async def star_totals(db: Session, server: int) -> list[tuple[str, float, int]]:
    """Each rated place with the sum and the number of its ratings. They may steer the picks, but are never shown."""
    return await db.run("SELECT place, sum(stars), count(*) FROM ratings WHERE server = ? GROUP BY place", server)


async def published_stars(db: Session, server: int) -> dict[str, float]:
    """By place ID, the averages that anybody in the server may see."""
    return dict(await db.run("SELECT place, stars FROM published_stars WHERE server = ?", server))


async def publish_stars(db: Session, server: int, places: Collection[str]) -> None:
    """Bring the averages of these places up to date, where enough members' ratings have changed."""
    due = f"FROM ratings WHERE {_AT_PLACES} GROUP BY place HAVING sum(NOT counted) >= {MIN_GROUP}"
    values = server, to_json(list(places))
    await db.write(f"REPLACE INTO published_stars SELECT server, place, round(2 * avg(stars)) / 2 {due}", *values)
    await db.write(f"UPDATE ratings SET counted = 1 WHERE server = ?1 AND place IN (SELECT place {due})", *values)


async def opinions_version(db: Session, server: int) -> int:
    """Return a number that changes whenever one of the server's ratings or saves does."""
    rows = await db.run("SELECT opinions_version FROM servers WHERE id = ?", server)
    return rows[0][0] if rows else 0
