"""Saving a server's named spots and its channels' defaults. They are read with the rest of a `StoredServer`."""

from core.places.landmarks import Spot, spot_key
from core.requests.request import ChannelDefaults
from storage.state.database import Session, to_json
from storage.state.servers import ensure_server


async def save_spot(db: Session, server: int, spot: Spot) -> None:
    await ensure_server(db, server)
    await db.write(
        "INSERT OR REPLACE INTO spots VALUES (?, ?, ?, ?, ?)", server, spot_key(spot.name), spot.name, *spot.point
    )


async def delete_spot(db: Session, server: int, key: str) -> None:
    await db.write("DELETE FROM spots WHERE server = ? AND key = ?", server, key)


async def save_defaults(db: Session, server: int, channel: int, defaults: ChannelDefaults) -> None:
    if defaults == ChannelDefaults():
        await db.write("DELETE FROM channel_defaults WHERE server = ? AND channel = ?", server, channel)
    else:
        await ensure_server(db, server)
        await db.write("INSERT OR REPLACE INTO channel_defaults VALUES (?, ?, ?)", server, channel, to_json(defaults))
