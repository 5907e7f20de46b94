"""Map elements beyond the stand-in's nodes."""

from tests.standins.maps import node


def building(number, name, lat=60.17, lon=24.94, **tags):
    """Like `node`, but a way with its centre."""
    tags = node(number, name, **tags)["tags"]
    return {"type": "way", "id": number, "center": {"lat": lat, "lon": lon}, "tags": tags}
