"""Pythons that come with an old SQLite, or with no certificate authorities."""

import pytest

from tests.standins.discord_api import DiscordStandIn
from tests.standins.discord_process import LAUNCHER, environment, started


async def run_after(code, data_dir, command, **variables):
    """The real command, in a Python that `code` has altered."""
    async with DiscordStandIn() as discord:
        script = f"{code}\nimport runpy; runpy.run_path({str(LAUNCHER)!r}, run_name='__main__')"
        env = environment(data_dir) | {"DISCORD_TOKEN": discord.token, **variables}
        async with started("-c", script, discord.port, command, env=env, cwd=data_dir) as child:
            return await child.ended(), child.log


@pytest.mark.parametrize("command", ["doctor", "run"])
async def test_an_old_sqlite_is_named_with_the_remedy(tmp_path, command):
    old = "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.31.1', (3, 31, 1)"
    status, said = await run_after(old, tmp_path, command)
    assert status == 1
    assert "has SQLite 3.31.1, and Fairfork needs 3.35" in said
    assert "Traceback" not in said


async def test_discord_is_reached_with_certificate_authorities_where_the_system_has_none(tmp_path):
    counting = (
        "import aiohttp\n"
        "connect = aiohttp.TCPConnector.connect\n"
        "def counted(self, *given, **named):\n"
        "    print('Trusts some:', bool(self._ssl.get_ca_certs()))\n"
        "    return connect(self, *given, **named)\n"
        "aiohttp.TCPConnector.connect = counted"
    )
    nothing = str(tmp_path / "nothing")
    status, said = await run_after(counting, tmp_path, "doctor", SSL_CERT_FILE=nothing, SSL_CERT_DIR=nothing)
    assert (status, "Trusts some: True" in said) == (0, True)
