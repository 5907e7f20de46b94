"""Looking places up, editing them and saying what to order."""
