"""`make preview`: the real bot on the demo town, in simcord's browser preview."""

import asyncio
import sys
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.services.demo import build_demo_area
from storage.files import DataFolder
from storage.importers.demo_town import FRIENDS
from tests.harness import running

HOURS_A_PRESS = 3


async def serve(data_dir):
    async with running(data_dir) as world:
        await world.admin.do("admin setup", area="demo", centre="Saffron Court")
        friends = await world.link(FRIENDS)
        await friends[0].dinner(*friends[1:3])
        viewers = [person.actor for person in (*friends, world.member("Newcomer"), world.admin)]
        preview = world.env.preview(world.channel, viewers=viewers, layout="channel", presentation_time=world.now)
        async with preview:
            print(f"Open {preview.url}\nType / for the commands, and change the viewer to act as someone else.")
            print(f"The clock stands still. Enter lets {HOURS_A_PRESS} hours pass, and Ctrl+C stops.", flush=True)

            async def let_time_pass():
                await world.wait(hours=HOURS_A_PRESS)
                await preview.refresh()
                print(f"It is now {world.now:%A %H:%M} UTC.", flush=True)

            def read_keyboard(loop):
                for _ in sys.stdin:
                    asyncio.run_coroutine_threadsafe(let_time_pass(), loop).result()

            threading.Thread(target=read_keyboard, args=[asyncio.get_running_loop()], daemon=True).start()
            await preview.wait_closed()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, suppress(KeyboardInterrupt):
        build_demo_area(DataFolder(Path(scratch)), print)
        asyncio.run(serve(Path(scratch)))
