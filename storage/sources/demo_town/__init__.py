"""A fictional town in the layout of Yelp's 2022 release, for the demo, the tests and the benchmarks."""

from storage.sources.demo_town.files import write_demo_town
from storage.sources.demo_town.people import FRIENDS
from storage.sources.demo_town.restaurants import TOWN_NAME

__all__ = ["FRIENDS", "TOWN_NAME", "write_demo_town"]
