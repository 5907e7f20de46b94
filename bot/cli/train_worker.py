"""`fairfork` as the bot's child, which ends when the bot does, even if the bot is killed outright."""

import os
import sys
import threading
import time
from contextlib import suppress

from bot.cli.app import main


def _exit_when_nobody_listens() -> None:
    # A write fails once the pipe's reader is gone. Blocking on standard input instead can hang imports on Windows.
    with suppress(OSError):
        while os.write(sys.stdout.fileno(), b"\n"):
            time.sleep(0.25)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_when_nobody_listens, daemon=True).start()
    main()
