"""What a site's robots.txt asks of Fairfork, by RFC 9309."""

import re
from collections.abc import Iterator

from protego import Protego

ROBOT_NAME = "fairfork"
_RECORD = re.compile(r"\s*(user[ -]?agent|allow|diss?all?ow|crawl[ -]delay)\s*[:\s]([^#]*)", re.IGNORECASE)
"""With the common misspellings, and with or without the colon."""
_PRODUCT = re.compile(r"[a-z_-]+|\*(?!\S)|")


class Robots:
    """The rules of the groups that name Fairfork or, if none does, of those for every robot.

    Protego matches the paths. It does not choose the groups, since it takes a name's first letters for the name and
    lets any unknown line end a group.
    """

    def __init__(self, text: str) -> None:
        groups = _groups(text)
        self._rules = Protego.parse("\n".join(["user-agent: *", *groups.get(ROBOT_NAME, groups.get("*", ()))]))

    @property
    def crawl_delay(self) -> float:
        return self._rules.crawl_delay(ROBOT_NAME) or 0

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)


def _groups(text: str) -> dict[str, list[str]]:
    """The lines for Fairfork and for `*`, as far as the file names them. Only a rule ends a run of user-agents."""
    groups: dict[str, list[str]] = {}
    agents: set[str] = set()
    has_rules = False
    for key, value in _records(text):
        if key.startswith("user"):
            agent = _PRODUCT.findall(value.lower())[0]
            agents, has_rules = (set() if has_rules else agents), False
            if agent in (ROBOT_NAME, "*"):
                agents.add(agent)
                groups.setdefault(agent, [])
        else:
            has_rules |= not key.startswith("crawl")
            for agent in agents:
                groups[agent].append(f"{key}: {value}")
    return groups


def _records(text: str) -> Iterator[tuple[str, str]]:
    for line in text.splitlines():
        if record := _RECORD.match(line):
            yield record[1].lower(), record[2].strip()
