"""Yelp's Open Dataset, in the layout of any release."""
