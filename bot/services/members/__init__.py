"""What members tell the bot about themselves."""
