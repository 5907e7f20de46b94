"""An item on a restaurant's own menu."""

from enum import StrEnum

import msgspec

from core.dishes.vocabulary import Course


class Mark(StrEnum):
    """What a menu itself says of an item. An "option" is a dish that the kitchen will change when asked."""

    VEGAN = "vegan"
    VEGETARIAN = "vegetarian"
    GLUTEN_FREE = "gluten-free"
    DAIRY_FREE = "dairy-free"
    HALAL = "halal"
    KOSHER = "kosher"
    VEGAN_OPTION = "vegan option"
    VEGETARIAN_OPTION = "vegetarian option"
    GLUTEN_FREE_OPTION = "gluten-free option"
    DAIRY_FREE_OPTION = "dairy-free option"


class MenuItem(msgspec.Struct, frozen=True, gc=False):
    """One item, as the menu prints it."""

    name: str
    section: str = ""
    description: str = ""
    price: float | None = None
    """The first one printed."""
    currency: str = ""
    """As the menu writes it, such as "$", "kr" or "EUR"."""
    course: Course | None = None
    """Where the section's heading tells."""
    marks: tuple[Mark, ...] = ()
    """A missing mark means only that the menu does not say."""
