"""A server's named spots and its channels' defaults in SQLite."""

from core.geo import Point
from core.places.landmarks import Spot, spot_key
from core.requests.request import ChannelDefaults
from storage.state.database import Session, to_json
from storage.state.servers import ensure_server


async def load_spots(db: Session, server: int) -> dict[str, Spot]:
    rows = await db.run("SELECT key, name, lat, lon FROM spots WHERE server = ? ORDER BY key", server)
    return {key: Spot(name, Point(lat, lon)) for key, name, lat, lon in rows}


async def save_spot(db: Session, server: int, spot: Spot) -> None:
    await ensure_server(db, server)
    await db.write(
        "INSERT OR REPLACE INTO spots VALUES (?, ?, ?, ?, ?)", server, spot_key(spot.name), spot.name, *spot.point
    )


async def delete_spot(db: Session, server: int, key: str) -> None:
    await db.write("DELETE FROM spots WHERE server = ? AND key = ?", server, key)


async def load_defaults(db: Session, server: int) -> dict[int, ChannelDefaults]:
    """The server's defaults, by channel."""
    query = "SELECT json_group_object(CAST(channel AS TEXT), json(details)) FROM channel_defaults WHERE server = ?"
    return await db.json(dict[int, ChannelDefaults], query, server)


async def save_defaults(db: Session, server: int, channel: int, defaults: ChannelDefaults) -> None:
    if defaults == ChannelDefaults():
        await db.write("DELETE FROM channel_defaults WHERE server = ? AND channel = ?", server, channel)
    else:
        await ensure_server(db, server)
        await db.write("INSERT OR REPLACE INTO channel_defaults VALUES (?, ?, ?)", server, channel, to_json(defaults))
