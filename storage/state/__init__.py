"""What members and admins told the bot, in one small SQLite database. Every row belongs to one server."""
