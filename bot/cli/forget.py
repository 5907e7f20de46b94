"""`fairfork forget`."""

from typing import Annotated

import typer


def forget(member: Annotated[int, typer.Argument(metavar="DISCORD_ID", min=1, max=2**63 - 1)]) -> None:
    """Erase a person, as /me forget does, when they can no longer reach the bot."""
    import asyncio
    from datetime import UTC, datetime

    from bot.services.context import open_context
    from bot.services.members import privacy
    from bot.settings import load_settings

    async def erase() -> None:
        async with open_context(load_settings(), lambda: datetime.now(UTC)) as context:
            await privacy.forget(context, member)

    asyncio.run(erase())
    typer.echo(f"Nothing is held on {member} now, except the mark that stops admins from linking them.")
