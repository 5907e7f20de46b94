"""Erasing what is held on members who have left a server."""

from collections.abc import Awaitable, Callable, Collection, Sequence

from bot.services.context import Context
from bot.services.members.privacy import KEPT_AFTER_LEAVING
from storage.state.personal import absent_since, erase_in_server, members_on_record, record_absences

StillThere = Callable[[Sequence[int]], Awaitable[Collection[int]]]
"""Which of these members are in the server. It raises an error when that cannot be told."""


async def check_members(context: Context, server: int, still_there: StillThere) -> None:
    """Note who has left or come back, and erase those who have been gone for as long as a server's data is kept."""
    if not (members := await members_on_record(context.db, server)):
        return
    absent, now = set(members) - set(await still_there(members)), context.now()
    async with context.db.transaction() as writing:
        await record_absences(writing, server, absent, now)
        expired = await absent_since(writing, server, now - KEPT_AFTER_LEAVING)
        for member in expired:
            await erase_in_server(writing, server, member, now)
    if expired:
        await context.db.scrub()
