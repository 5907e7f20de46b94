"""A server's own view of the world: its settings, and its area with its corrections."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.requests import Options, default_origin, locate, read_request
from bot.services.places.place_ids import followed_area
from core.area import Area
from core.errors import UserError
from core.requests.request import DinnerRequest
from storage.state.corrections import load_corrections
from storage.state.servers import Server, load_server


@dataclass(frozen=True)
class ServerContext:
    id: int
    settings: Server
    area: Area
    now: datetime
    """In the server's time zone."""

    @property
    def zone_is_guessed(self) -> bool:
        return not (self.settings.timezone or self.area.facts.timezone)

    def centred(self, wishes: DinnerRequest) -> DinnerRequest:
        """Wishes that name no spot of their own follow the server's centre as it is now."""
        origin = self.settings.centre or default_origin(self.area, wishes.within_km)
        return wishes if wishes.near else replace(wishes, origin=origin)


async def read_server_request(context: Context, home: ServerContext, options: Options) -> DinnerRequest:
    origin = await locate(home.area, options.near, context.geocoder) if options.near else home.settings.centre
    return await context.compute(lambda: read_request(home.area, options, home.now, origin, home.settings.miles))


async def open_server(context: Context, server: int, needs_places: bool = True) -> ServerContext:
    settings = await load_server(context.db, server)
    area = await followed_area(context, server, settings)
    corrections = await load_corrections(context.db, server)
    if area is None or corrections != "{}":
        shared = area
        area = await context.compute(lambda: context.areas.corrected(server, shared, corrections))
    if needs_places and not area.places:
        raise UserError(
            "This server has no places yet. An admin can name your town with `/admin setup`, "
            "or anyone can start a list with `/place add`."
        )
    zone = ZoneInfo(settings.timezone or area.facts.timezone or "UTC")
    return ServerContext(server, settings, area, context.now().astimezone(zone))
