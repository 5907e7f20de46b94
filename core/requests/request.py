"""What is asked of a meal: the group's request, and each person's standing preferences."""

from datetime import datetime

import msgspec

from core.errors import UserError
from core.geo import Point
from core.places.diets import RULED_OUT_BY, Food, Need

MAX_DINERS = 25


class Preferences(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a person has said about themselves."""

    likes: tuple[str, ...] = ()
    dislikes: tuple[str, ...] = ()
    avoids: Food = Food.NONE
    needs: tuple[Need, ...] = ()
    max_price: int | None = None

    @property
    def off_the_plate(self) -> Food:
        foods = self.avoids
        for need in self.needs:
            foods |= RULED_OUT_BY[need]
        return foods


class UnknownCravingError(UserError):
    """No dish has the name that was asked for."""

    def __init__(self, craving: str) -> None:
        super().__init__(f"I don't know a dish called “{craving}”. Try another name for it, or ask for a cuisine.")


def check_party_size(size: int) -> None:
    if size > MAX_DINERS:
        raise UserError(f"A dinner takes up to {MAX_DINERS} people, guests included.")


class DinnerRequest(msgspec.Struct, frozen=True, omit_defaults=True):
    """When and where a group wants to eat, and what."""

    at: datetime
    """On the wall clock of the area."""
    origin: Point | None = None
    within_km: float | None = None
    max_price: int | None = None
    cuisines: tuple[str, ...] = ()
    craving: str = ""
    near: str = ""
    """What the origin is called, if someone named it."""

    def without_spot(self) -> "DinnerRequest":
        return msgspec.structs.replace(self, origin=None, within_km=None, near="") if self.near else self
