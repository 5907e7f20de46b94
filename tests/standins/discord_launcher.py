"""`fairfork`, with Discord's addresses moved to a loopback port: python discord_launcher.py PORT COMMAND..."""

import os
import sys
from datetime import datetime
from pathlib import Path

import discord
import yarl
from discord.gateway import DiscordWebSocket

from bot.cli.app import main


def ready_sooner(state, **options):
    """discord.py waits two seconds for more servers, all of which the stand-in sends at once."""
    return connection_state(state, **options, guild_ready_timeout=0.2)


def follow(clock):
    """Take the time from the stand-in's file, and act on it at once."""
    from bot.discord.client import Fairfork

    discord.utils.utcnow = lambda: datetime.fromisoformat(clock.read_text())
    Fairfork._tick.change_interval(seconds=0.05)


if __name__ == "__main__":
    port = int(sys.argv.pop(1))
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    discord.Asset.BASE = f"http://127.0.0.1:{port}/cdn"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
    connection_state, discord.AutoShardedClient._get_state = discord.AutoShardedClient._get_state, ready_sooner
    if clock := os.environ.get("STAND_IN_CLOCK"):
        follow(Path(clock))
    main()
