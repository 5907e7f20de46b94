"""Moved to `bot.discord.channels`."""

from bot.discord.channels import can_see as can_see
from bot.discord.channels import check_can_post as check_can_post
from bot.discord.channels import is_public as is_public
