"""Recommending places, and a dinner from its invitation to its rating."""
