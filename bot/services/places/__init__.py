"""Editing places, and saying what to order at them."""
