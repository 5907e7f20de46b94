"""Erasing what the bot holds, on request and on schedule."""

import asyncio
from collections.abc import Collection
from contextlib import AsyncExitStack
from datetime import timedelta

from bot.services.context import Context
from storage.state.dinners import delete_abandoned, dinners_of
from storage.state.jobs import disown_jobs
from storage.state.personal import erase
from storage.state.servers import delete_departed, record_presence, record_use
from storage.state.snapshots import expire_snapshots, new_snapshot_path, write_snapshot

KEPT_AFTER_LEAVING = timedelta(days=30)
ABANDONED_AFTER = timedelta(days=30)


async def forget(context: Context, member: int) -> None:
    async with AsyncExitStack() as held:
        # A change in flight would otherwise write the member's seat back.
        for dinner_id in sorted(dinner.id for dinner in await dinners_of(context.db, member)):
            await held.enter_async_context(context.lock("dinner", dinner_id))
        async with context.db.transaction() as writing:
            await erase(writing, member, context.now())
            await disown_jobs(writing, member)
    await context.db.scrub()


async def keep_server(context: Context, server: int) -> None:
    """A server that is in use is not erased, whether or not the bot is a member of it."""
    async with context.db.transaction() as writing:
        await record_use(writing, server, context.now())


async def tidy(context: Context, servers: Collection[int] | None) -> None:
    """Erase what has had its time, and take the day's backup. `servers` are those that the bot is in, if known."""
    now, state = context.now(), context.settings.folder.state
    async with context.db.transaction() as writing:
        if servers is not None:
            await record_presence(writing, servers, now)
            await delete_departed(writing, now - KEPT_AFTER_LEAVING)
        await delete_abandoned(writing, now - ABANDONED_AFTER)
    context.areas.unload_idle(now)
    await asyncio.to_thread(expire_snapshots, state, now)
    if not (today := new_snapshot_path(state, "daily", f"{now:%Y-%m-%d}")).exists():
        await asyncio.to_thread(write_snapshot, state, today)
