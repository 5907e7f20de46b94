"""From review text to what to order."""
