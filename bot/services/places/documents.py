"""Reading the menu in a document."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from bot.services.background import Report
from core.errors import UserError
from storage.sources.menu_documents.isolation import read_isolated
from storage.sources.menu_documents.limits import MOST_BYTES
from storage.sources.menu_documents.result import Reading

if TYPE_CHECKING:  # `fairfork read-menu` starts sooner without the rest of the bot.
    from bot.services.context import Context


async def read_in_turn(context: "Context", for_member: bool, data: bytes, url: str = "", charset: str = "") -> Reading:
    """Read a document in a child process. Members have a queue of their own, so as not to wait behind a town."""
    async with context.lock("menu reader", for_member):
        await context.after_rankings()
        return await read_isolated(data, url, charset)


def read_menu_file(file: Path, warn: Report) -> Reading:
    try:
        with file.open("rb") as opened:
            data = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"{error.strerror}.") from None
    reading = asyncio.run(read_isolated(data))
    if reading.warning:
        warn(f"{file.name}: {reading.warning}")
    return reading
