"""From people's happiness to a group's shortlist."""
