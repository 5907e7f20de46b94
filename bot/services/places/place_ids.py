"""Moved to `bot.services.servers`."""

from bot.services.servers import follow_places as follow_places
