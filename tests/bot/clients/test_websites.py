"""The client for restaurants' websites: where it will not go, and how it behaves where it does."""

import asyncio
import gzip
import sys
from dataclasses import replace
from ipaddress import ip_address

import pytest
from aiohttp import web

from bot.clients.websites import WebsiteError, Websites, is_public
from tests.standins.websites import PRIVATE, WebStandIn, answering


def client(sites, **limits):
    return Websites("Fairfork/1 (test)", sites.policy(**limits))


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 192.0.0.8 224.0.0.1 255.255.255.255 "  # noqa: SIM905
    ":: ::1 fe80::1 fd00::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::1".split(),
)
def test_what_is_not_the_open_internet(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.1", "2a00:1:2::3", "64:ff9b::93.184.216.1"])
def test_what_is_the_open_internet(address):
    assert is_public(ip_address(address))


async def test_by_default_loopback_is_refused_by_name_and_by_number():
    async with WebStandIn({"mill.test/": "Soup"}) as sites:
        guarded = Websites("Fairfork", replace(sites.policy(), allows=is_public))
        for address in ("http://mill.test/", f"http://127.0.0.1:{sites.port}/"):
            with pytest.raises(WebsiteError, match="public"):
                await guarded.fetch(address)
        assert not sites.visits


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a second loopback address by default.")
async def test_a_redirect_cannot_lead_inside():
    async with WebStandIn() as sites:
        await sites.serve_privately_too()
        for target in (
            "http://inside.test/",
            f"http://{PRIVATE}:{sites.port}/",
            "ftp://mill.test/",
            "http://a:b@mill.test/",
        ):
            sites.pages["mill.test/"] = answering(302, Location=target)
            with pytest.raises(WebsiteError):
                await client(sites).fetch("http://mill.test/")
        assert set(sites.visited) == {"mill.test/robots.txt", "mill.test/"}


async def test_robots_txt_is_obeyed_after_a_redirect_too_and_read_once():
    pages = {"otter.test/robots.txt": "User-agent: fairfork\nDisallow: /private", "otter.test/menu": "Pie"}
    async with WebStandIn(pages | {"mill.test/": answering(301, Location="http://otter.test/private")}) as sites:
        websites = client(sites)
        with pytest.raises(WebsiteError, match="robots"):
            await websites.fetch("http://mill.test/")
        assert (await websites.fetch("http://otter.test/menu")).body == b"Pie"
        assert sites.visited == ["mill.test/robots.txt", "mill.test/", "otter.test/robots.txt", "otter.test/menu"]
        assert {visit.headers["User-Agent"] for visit in sites.visits} == {"Fairfork/1 (test)"}


@pytest.mark.parametrize(
    "refusal",
    [answering(503, Retry_After="600"), answering(503, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), answering(429)],
)
async def test_a_site_that_cannot_serve_robots_txt_is_left_alone_for_as_long_as_it_asks(refusal):
    async with WebStandIn({"mill.test/robots.txt": refusal}) as sites:
        websites = client(sites)
        for reason in ("busy", "later"):
            with pytest.raises(WebsiteError, match=reason):
                await websites.fetch("http://mill.test/")
        assert sites.visited == ["mill.test/robots.txt"]


async def test_requests_to_one_host_keep_their_distance():
    async with WebStandIn({"mill.test/": "Soup"}) as sites:
        websites = client(sites, gap=0.05)
        await asyncio.gather(*(websites.fetch("http://mill.test/") for _ in range(2)))
        assert all(
            later.at - earlier.at >= 0.05 for earlier, later in zip(sites.visits, sites.visits[1:], strict=False)
        )


async def test_an_unchanged_page_is_not_sent_again():
    async def tagged(request):
        return web.Response(status=304 if "If-None-Match" in request.headers else 200, headers={"ETag": '"1"'})

    async with WebStandIn({"mill.test/": tagged}) as sites:
        first = await client(sites).fetch("http://mill.test/")
        assert (first.body, (await client(sites).fetch(first.url, first.validators)).body) == (b"", None)


async def packed(_):
    return web.Response(body=gzip.compress(bytes(10**7)), headers={"Content-Encoding": "gzip"})


async def dripping(request):
    await (reply := web.StreamResponse()).prepare(request)
    while True:
        await reply.write(b".")
        await asyncio.sleep(0.02)


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (b"x" * 2000, "larger"),
        (packed, "larger"),
        (dripping, "slow"),
        (answering(302, Location="/"), "without end"),
        (answering(403), "403"),
    ],
)
async def test_a_site_that_is_huge_slow_looping_or_closed(page, reason):
    async with WebStandIn({"mill.test/": page}) as sites:
        with pytest.raises(WebsiteError, match=reason):
            await client(sites, most_bytes=1000, seconds=1 if page is dripping else 5).fetch("http://mill.test/")


async def test_a_short_link_is_expanded_without_visiting_its_target():
    async with WebStandIn({"short.test/a": answering(302, Location="https://maps.test/place")}) as sites:
        assert await client(sites).redirect_of("http://short.test/a") == "https://maps.test/place"
        assert sites.visited == ["short.test/a"]
