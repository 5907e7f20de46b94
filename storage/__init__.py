"""Everything on disk: catalogues, models and what members told the bot."""
