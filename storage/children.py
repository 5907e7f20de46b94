"""Running one of Fairfork's own modules in a child process, for work that would stall or endanger the bot."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def child_process(
    module: str, *arguments: str, stderr: int | None = None, is_detached: bool = True, **environment: str
) -> AsyncIterator[Process]:
    """Yield the child, with its input and output piped, and end it afterwards. It inherits no token or setting."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.upper().startswith(("DISCORD", "FAIRFORK"))
    }
    child = await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        "-m",
        module,
        *arguments,
        stdin=PIPE,
        stdout=PIPE,
        stderr=stderr,
        env=inherited | environment,
        start_new_session=is_detached,  # Ctrl-C is then for the parent alone, which ends the child itself.
    )
    try:
        yield child
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
