"""Moved to `bot.services.servers`."""

from bot.services.servers import identify as identify
