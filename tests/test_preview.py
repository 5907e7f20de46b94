"""`make preview`, as a newcomer first sees it."""

import re
from datetime import timedelta

import pytest

from tests.preview import previewing


async def test_times_are_the_towns_and_agree_with_the_clock(data_dir):
    pytest.importorskip("linkify_it", reason="Needs the preview extra.")
    async with previewing(data_dir) as (world, preview):
        assert preview.timezone == "America/Chicago"
        assert abs(preview.capture_time - world.now) < timedelta(minutes=1)
        status = (await world.admin.do("admin status")).text
        trained, next_run = (int(at) - world.now.timestamp() for at in re.findall(r"<t:(\d+):R>", status))
        assert -86400 < trained < 0 < next_run < 86400
