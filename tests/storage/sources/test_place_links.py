"""What the text of a link says about a place."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.geo import Point
from storage.sources.place_links import LinkKind, PlaceLink, find_links, read_link

PLACE, SEARCH = LinkKind.PLACE, LinkKind.SEARCH
DOOR, VIEW = Point(50.5, -3.25), Point(50.4, -3.2)
GOOGLE = "https://www.google.com/maps"
LINKS = {
    f"{GOOGLE}/place/Caf%C3%A9+Otter/@50.4,-3.2,17z/data=!4m6!3m5!8m2!3d50.5!4d-3.25!16s%2Fg%2F1?entry=ttu": PlaceLink(
        PLACE, "Café Otter", position=DOOR, view=VIEW
    ),
    f"{GOOGLE}/place/Otter/data=!2sMill!8m2!3d1.5!4d2.5!3m5!8m2!3d50.5!4d-3.25": PlaceLink(PLACE, "Otter", "", DOOR),
    f"{GOOGLE}/place/Otter/data=!4m2!3m1!1s0x1:0x2": PlaceLink(PLACE, "Otter"),
    "https://google.co.uk/maps/place/Fish+%26+Fire/@50.4,-3.2,17z/": PlaceLink(PLACE, "Fish & Fire", view=VIEW),
    "https://maps.google.com?q=Otter,+2+Mill+Lane,+Exley&ftid=0x1:0x2": PlaceLink(PLACE, "Otter", "2 Mill Lane, Exley"),
    f"{GOOGLE}/search/?api=1&query=Otter&query_place_id=ChIJ1": PlaceLink(PLACE, "Otter"),
    f"{GOOGLE}/search/?api=1&query=50.5%2C-3.25": PlaceLink(SEARCH, position=DOOR),
    f"{GOOGLE}/search/noodles/@50.4,-3.2,14z": PlaceLink(SEARCH, "noodles", view=VIEW),
    f"{GOOGLE}/dir//Otter,+2+Mill+Lane/@50.4,-3.2,14z/data=!4m2": PlaceLink(SEARCH, "Otter", "2 Mill Lane", view=VIEW),
    f"{GOOGLE}/place/50%C2%B030'00.0%22N+3%C2%B015'00.0%22W/data=!3d50.5!4d-3.25": PlaceLink(PLACE, position=DOOR),
    f"{GOOGLE}/place/?q=place_id:ChIJ1": PlaceLink(SEARCH),
    f"{GOOGLE}/place//data=!4m2": PlaceLink(SEARCH),
    "https://maps.google.com/?cid=123": PlaceLink(PLACE),
    f"https://consent.google.com/m?continue={GOOGLE}/place/Otter": PlaceLink(PLACE, "Otter"),
    "https://maps.apple.com/?address=2%20Mill%20Lane&auid=1&ll=50.5,-3.25&q=Otter": PlaceLink(
        PLACE, "Otter", "2 Mill Lane", DOOR
    ),
    "https://maps.apple.com/place?coordinate=50.5%2C-3.25&name=Otter&place-id=I1": PlaceLink(PLACE, "Otter", "", DOOR),
    "https://maps.apple.com/?ll=50.5,-3.25&q=Dropped%20Pin": PlaceLink(PLACE, position=DOOR),
    "http://maps.apple.com/?q=noodles&sll=50.4,-3.2": PlaceLink(SEARCH, "noodles", view=VIEW),
    "https://www.openstreetmap.org/way/12#map=19/50.4/-3.2": PlaceLink(PLACE, place_id="osm:way/12"),
    "https://osm.org/?mlat=50.5&mlon=-3.25": PlaceLink(SEARCH, position=DOOR),
    "https://m.yelp.co.uk/biz/otter-exley-2?osq=a": PlaceLink(
        LinkKind.YELP, "otter exley", place_id="yelp:otter-exley-2"
    ),
    "HTTP://WWW.Otter.example/Menu/index.html?utm=1": PlaceLink(LinkKind.WEBSITE, site=("otter.example", "menu")),
    "https://google.com.otter.example/maps": PlaceLink(LinkKind.WEBSITE, site=("google.com.otter.example", "maps")),
    **dict.fromkeys(
        ("https://maps.app.goo.gl/a1", "goo.gl/maps/a1", "https://maps.apple/p/a1", "https://yelp.to/a1"),
        PlaceLink(LinkKind.SHORT),
    ),
}


@pytest.mark.parametrize("url", LINKS)
def test_a_link_is_found_in_a_message_and_read(url):
    assert read_link(url) == LINKS[url]
    for message in (url, f"Try {url}.", f"<{url}>", f"([here]({url}))", f"||{url}||"):
        assert find_links(message) == [url]


@pytest.mark.parametrize("name", ["Mr.Wong", "St. Anne's", "Bar.B.Q", "No.5", "ana@otter.example"])
def test_a_name_with_a_dot_is_no_link(name):
    assert find_links(name) == []


@given(st.sampled_from(sorted(LINKS)), st.integers(0, 120), st.text("[]%/:?&=@!3d4.,-+ é", max_size=12))
def test_a_damaged_link_gives_no_address_as_a_name_and_no_position_off_the_earth(url, cut, noise):
    link = read_link(url[:cut] + noise + url[cut:])
    assert "://" not in link.name
    assert link.position is None or (abs(link.position.lat) <= 90 and abs(link.position.lon) <= 180)
