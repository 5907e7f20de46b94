"""What a place mainly is. Yelp's categories are unordered, and a steakhouse may well list Desserts and Bars."""

import re
from collections import defaultdict

from msgspec.structs import replace

from core.places.place import Kind, Place
from core.text import fold

_SWEETS = {
    *("Bakeries", "Bubble Tea", "Candy Stores", "Chocolatiers & Shops", "Cupcakes", "Custom Cakes", "Desserts"),
    *("Donuts", "Gelato", "Ice Cream & Frozen Yogurt", "Patisserie/Cake Shop", "Shaved Ice"),
}
_CAFE = {
    *("Acai Bowls", "Bagels", "Cafes", "Coffee & Tea", "Coffee Roasteries", "Internet Cafes"),
    *("Juice Bars & Smoothies", "Tea Rooms"),
}
_PUB = {"Beer Bar", "Beer Gardens", "Breweries", "Brewpubs", "Dive Bars", "Irish Pub", "Pubs", "Sports Bars"}
_BAR = _PUB | {"Bars", "Beer", "Cocktail Bars", "Lounges", "Nightlife", "Wine & Spirits", "Wine Bars"}
_LIGHT_FOOD = {"Breakfast & Brunch", "Creperies", "Delis", "Salad", "Sandwiches", "Soup", "Wraps"}
_BAR_FOOD = {"American (New)", "American (Traditional)", "British", "Burgers", "Chicken Wings", "Gastropubs", "Irish"}
_SAYS_NOTHING = {
    *("Arts & Entertainment", "Caterers", "Event Planning & Services", "Food", "Food Delivery Services"),
    *("Gluten-Free", "Grocery", "Music Venues", "Restaurants", "Shopping", "Specialty Food", "Vegan", "Vegetarian"),
    "Venues & Event Spaces",
}
_PUB_NAME = re.compile(r"\b(pub|tavern|saloon|taproom|tap house|alehouse|ale house|brewing|brewery)\b")
_COFFEE_NAME = re.compile(r"\b(coffee|coffeehouse|espresso|roasters|tea)\b")
_SWEETS_NAME = re.compile(r"\b(donuts?|doughnuts?|ice cream|creamery|gelato|yogurt|cupcakes?|patisserie)\b")
_FEWEST_BRANCHES = 3
_MOST_BRANCHES_PER_MARK = 15


def kind_of(name: str, categories: tuple[str, ...], attributes: dict[str, bool], price: int | None) -> Kind:
    """A restaurant, unless its categories leave little room for a proper meal or its name settles it."""
    telling, name = set(categories) - _SAYS_NOTHING, fold(name)
    has_waiters = attributes.get("RestaurantsTableService", False)
    if telling & _SWEETS and (telling <= _SWEETS or _SWEETS_NAME.search(name)):
        return Kind.SWEETS
    if "Fast Food" in telling and not has_waiters and (price or 1) <= 2 and not telling & _BAR:
        return Kind.FAST_FOOD
    if telling & (_CAFE | _SWEETS) and not attributes.get("GoodForMeal.dinner"):
        is_light = telling <= _CAFE | _SWEETS | _LIGHT_FOOD and not has_waiters
        if is_light or _COFFEE_NAME.search(name):
            return Kind.CAFE
    if telling & _PUB and (_PUB_NAME.search(name) or (telling <= _BAR | _BAR_FOOD and (price or 2) <= 2)):
        return Kind.PUB
    return Kind.RESTAURANT


def with_chains_agreeing(places: list[Place]) -> list[Place]:
    """Yelp often marks only a few of a chain's branches as fast food."""
    chains = defaultdict(list)
    for place in places:
        chains[place.chain].append(place)
    return [place for branches in chains.values() for place in _agreeing(branches)]


def _agreeing(branches: list[Place]) -> list[Place]:
    marked = sum(place.kind == Kind.FAST_FOOD for place in branches)
    if len(branches) < _FEWEST_BRANCHES or marked * _MOST_BRANCHES_PER_MARK < len(branches):
        return branches
    return [replace(place, kind=Kind.FAST_FOOD) if place.kind == Kind.RESTAURANT else place for place in branches]
