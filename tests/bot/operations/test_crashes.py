"""A few of each kind of kill. `python -m benchmarks.crashes` does a hundred."""

from random import Random

import pytest

from tests.bot.operations.bursts import kill_bursts
from tests.bot.operations.crashing import kill_imports, kill_migrations, kill_trainings


@pytest.mark.parametrize(("scenario", "size"), [(kill_imports, 3000), (kill_trainings, 600), (kill_migrations, 20_000)])
async def test_a_kill_leaves_the_old_file_or_the_new_and_the_work_can_be_redone(scenario, size, data_dir):
    assert (await scenario(data_dir, Random(0), 2, size)).total() == 2


async def test_a_kill_in_a_burst_loses_no_acknowledged_write_and_decides_each_dinner_once(data_dir):
    counts = await kill_bursts(data_dir, Random(0), kills=2, servers=3)
    assert counts["dinners"] == 6
    assert counts["acknowledged votes"] + counts["acknowledged ratings"] >= 2
