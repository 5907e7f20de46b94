"""`fairfork`, which sends itself SIGKILL at a point in its work on SQLite: python doomed.py POINT DELAY PORT COMMAND...

Each connection and each statement is a point. If it lives, it ends by printing the time of each one.
Websites are those of the stand-in on PORT.
"""

import atexit
import json
import os
import signal
import sqlite3
import sys
import threading
import time
from functools import partial

from bot.cli.app import main


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def watch_sqlite(point, delay):
    times, connect = [], sqlite3.connect

    def reach(_=None):
        times.append(time.monotonic())
        if len(times) == point and delay:
            threading.Timer(delay, die).start()
        elif len(times) == point:
            die()

    def watched(*arguments, **options):
        reach()
        connection = connect(*arguments, **options)
        connection.set_trace_callback(reach)
        return connection

    sqlite3.connect = watched
    atexit.register(lambda: sys.stdout.write(f"\n{json.dumps([*times, time.monotonic()])}"))


def use_stand_in(port):
    from bot.services import context
    from tests.standins.websites import WebStandIn

    sites = WebStandIn()
    sites.port = port
    context.open_context = partial(context.open_context, web=sites.policy())


if __name__ == "__main__":
    _, point, delay, port, *sys.argv[1:] = sys.argv[:]
    watch_sqlite(int(point), float(delay))
    if int(port):
        use_stand_in(int(port))
    main()
