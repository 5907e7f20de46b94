"""Reading a document in a child process, so that no document can stall or crash the program that asked."""

import asyncio
import os
import time
from asyncio.subprocess import DEVNULL
from contextlib import suppress

import msgspec
import psutil

from core.errors import UserError
from storage.children import child_process
from storage.sources.menu_documents.limits import MOST_BYTES, MOST_MEMORY, MOST_SECONDS
from storage.sources.menu_documents.result import Reading

_NICENESS = 10
_CHILD = "storage.sources.menu_documents.child"


async def read_isolated(data: bytes, url: str = "", charset: str = "") -> Reading:
    """Give a fetched page's `url` and `charset`, to learn its links and whose it is. Any failure is a `UserError`."""
    if len(data) > MOST_BYTES:
        raise UserError(f"That is larger than {MOST_BYTES // 10**6} MB. Give me a smaller copy, or just the menu.")
    async with child_process(_CHILD, stderr=DEVNULL, is_detached=False) as child:
        with suppress(AttributeError, OSError):  # The bot's replies come first. Windows lacks this.
            os.setpriority(os.PRIO_PROCESS, child.pid, _NICENESS)
        answer = asyncio.create_task(child.communicate(msgspec.msgpack.encode((data, url, charset))))
        deadline = time.monotonic() + MOST_SECONDS
        while not (await asyncio.wait([answer], timeout=0.02))[0]:
            if _memory_of(child.pid) > MOST_MEMORY:
                raise UserError("That takes too much memory to read. Give me a simpler copy, or paste its text.")
            if time.monotonic() > deadline:
                raise UserError("That takes too long to read. Give me a simpler copy, or paste its text.")
    if child.returncode:
        raise UserError("I could not read that. Save it again in another format, or paste its text.")
    reading = msgspec.json.decode(answer.result()[0], type=Reading | str)
    if isinstance(reading, str):
        raise UserError(reading)
    return reading


def _memory_of(pid: int) -> int:
    """On Windows a virtual environment's Python is a launcher, with the interpreter as its child."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in [process, *(process.children() if psutil.WINDOWS else [])])
    return 0
