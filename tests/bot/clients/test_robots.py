"""robots.txt, by RFC 9309."""

from itertools import pairwise

import pytest

from bot.clients.robots import Robots
from bot.clients.websites import WebsiteError
from tests.bot.clients.test_websites import client
from tests.standins.websites import WebStandIn, answering

CLOSED = "User-agent: *\nDisallow: /\n"


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [
        ("", True),
        ("Disallow: /", True),
        ("User-agent: otherbot\nDisallow: /", True),
        ("USER-AGENT : FAIRFORK # us\rDISALLOW:/ # all", False),
        ("User agent: *\nDissalow /", False),
        ("User-agent: Fairfork/0.2\nDisallow: /", False),
        (CLOSED + "User-agent: fairfork", True),
        (CLOSED + "User-agent: fairfork\nDisallow:", True),
        (CLOSED + "User-agent: fair\nAllow: /", False),
        (CLOSED + "User-agent: fairfork-news\nAllow: /", False),
        ("User-agent: fairfork\nDisallow: /menu\nUser-agent: fairfork\nDisallow: /other", False),
        ("User-agent: fairfork\nDisallow:\nUser-agent: otherbot\nDisallow: /", True),
        ("User-agent: fairfork\n\nUser-agent: otherbot\nDisallow: /", False),
        ("User-agent: fairfork\nContent-Signal: search=no\nUser-agent: otherbot\nDisallow: /", False),
        ("User-agent: fairfork\nCrawl-delay: 1\nUser-agent: otherbot\nDisallow: /", False),
    ],
)
def test_which_groups_apply(text, is_allowed):
    assert Robots(text).allows("http://mill.test/menu") == is_allowed


@pytest.mark.parametrize(
    ("rules", "path", "is_allowed"),
    [
        ("Disallow: /Menu", "/menu", True),
        ("Allow: /menu\nDisallow: /menu/old", "/menu/old", False),
        ("Disallow: /menu\nAllow: /menu", "/menu", True),
        ("Disallow: *.pdf$", "/a/menu.pdf", False),
        ("Disallow: *.pdf$", "/a/menu.pdf?v=2", True),
        ("Disallow: /*?lang=", "/menu?lang=fi", False),
        ("Disallow: /ruokä", "/ruok%c3%a4", False),
        ("Disallow: /%6Denu", "/menu", False),
        ("Disallow: /a/b", "/a%2Fb", True),
        ("Disallow: /a-%2A", "/a-*", False),
        ("Disallow: /a-%2A", "/a-b", True),
        ("Disallow: /a-%24", "/a-$", False),
    ],
)
def test_which_rule_applies(rules, path, is_allowed):
    assert Robots(f"User-agent: *\n{rules}").allows(f"http://mill.test{path}") == is_allowed


def test_a_delay_is_for_the_robots_named_above_it():
    assert Robots("User-agent: otherbot\nCrawl-delay: 60\nUser-agent: *\nDisallow: /admin").crawl_delay == 0
    assert Robots("User-agent: *\nUser-agent: otherbot\nCrawl-delay: 9").crawl_delay == 9


async def test_a_delay_holds_from_the_first_page():
    async with WebStandIn({"mill.test/robots.txt": "User-agent: *\nCrawl-delay: 0.2", "mill.test/": "Soup"}) as sites:
        await client(sites).fetch("http://mill.test/")
        robots, page = sites.visits
        assert page.at - robots.at >= 0.2


async def test_a_file_with_a_byte_order_mark_is_obeyed_five_redirects_and_hosts_away():
    hosts = ["mill.test", *(f"hop{number}.test" for number in range(5))]
    pages = {
        f"{host}/robots.txt": answering(301, Location=f"http://{target}/robots.txt") for host, target in pairwise(hosts)
    }
    async with WebStandIn(pages | {f"{hosts[-1]}/robots.txt": f"\ufeff{CLOSED}"}) as sites:
        with pytest.raises(WebsiteError, match="robots"):
            await client(sites).fetch("http://mill.test/")


async def test_a_forbidden_file_allows_everything():
    async with WebStandIn({"mill.test/robots.txt": answering(403), "mill.test/": "Soup"}) as sites:
        assert (await client(sites).fetch("http://mill.test/")).body == b"Soup"


async def test_a_rule_that_the_size_limit_cuts_is_dropped():
    async with WebStandIn({"mill.test/robots.txt": f"{CLOSED}Allow: /public", "mill.test/private": "Pie"}) as sites:
        with pytest.raises(WebsiteError, match="robots"):
            await client(sites, most_robots_bytes=len(f"{CLOSED}Allow: /p")).fetch("http://mill.test/private")
