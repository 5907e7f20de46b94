"""What a channel's requests start from."""

from collections.abc import Mapping
from datetime import datetime, time

import msgspec
from msgspec.structs import replace

from core.errors import UserError
from core.geo import Point
from core.places.landmarks import Spot, spot_key
from core.requests.request import DinnerRequest

Spots = Mapping[str, Spot]
"""The spots that a server has named, by `spot_key`."""
NO_SPOTS: Spots = {}


class ChannelDefaults(msgspec.Struct, frozen=True, omit_defaults=True):
    """A usual time, and the fields of a `DinnerRequest` that a channel can set."""

    usual_time: time | None = None
    near: str = ""
    origin: Point | None = None
    within_km: float | None = None
    on_foot: bool = False
    max_price: int | None = None
    min_price: int | None = None
    budget: float | None = None
    currency: str = ""
    wants: tuple[str, ...] = ()

    @classmethod
    def of(cls, request: DinnerRequest, usual_time: time | None) -> "ChannelDefaults":
        """The defaults that a request states. One that asks for more than defaults can hold is refused."""
        request = replace(request, origin=request.origin if request.near else None, typed=())
        defaults = cls(usual_time, **{name: getattr(request, name) for name in _SHARED_FIELDS})
        if defaults.request(request.at) != request:
            raise UserError("Defaults hold a spot, a time, a distance, a budget and words such as quick, but no food.")
        return defaults

    def request(self, at: datetime, centre: Point | None = None) -> DinnerRequest:
        fields = {name: getattr(self, name) for name in _SHARED_FIELDS}
        return replace(DinnerRequest(at, **fields), origin=self.origin or centre)

    def placing(self, request: DinnerRequest) -> DinnerRequest:
        """The request at this spot and distance, if it has neither of its own."""
        if request.near or request.within_km:
            return request
        return replace(request, near=self.near, origin=self.origin, within_km=self.within_km, on_foot=self.on_foot)

    def following(self, spots: Spots) -> "ChannelDefaults":
        """The defaults measured from where their spot is now, if the server has moved it."""
        return replace(self, origin=spot.point) if (spot := spots.get(spot_key(self.near))) else self

    def without_spot(self) -> "ChannelDefaults":
        wants = tuple(want for want in self.wants if want != "nearby")
        return replace(self, near="", origin=None, within_km=None, on_foot=False, wants=wants)


NO_DEFAULTS = ChannelDefaults()
_SHARED_FIELDS = [name for name in ChannelDefaults.__struct_fields__ if name != "usual_time"]
