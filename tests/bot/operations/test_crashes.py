"""A few of each kind of kill. `python -m benchmarks.crashes` does them all, many times over."""

from random import Random

import pytest

from tests.bot.operations.bursts import kill_bursts
from tests.bot.operations.command_kills import kill_restores
from tests.bot.operations.crashing import kill_imports, kill_migrations, kill_trainings
from tests.bot.operations.story_kills import kill_stories


@pytest.mark.parametrize(
    ("scenario", "kills", "size"),
    [(kill_imports, 1, 3000), (kill_trainings, 2, 600), (kill_migrations, 2, 20_000), (kill_restores, 1, 100)],
)
async def test_a_kill_leaves_the_old_file_or_the_new_and_the_work_can_be_redone(scenario, kills, size, data_dir):
    assert (await scenario(data_dir, Random(0), kills, size)).total() == kills


async def test_a_kill_in_a_burst_loses_no_acknowledged_write_and_decides_each_dinner_once(data_dir):
    counts = await kill_bursts(data_dir, Random(0), kills=1, servers=3)
    assert counts["dinners"] == 3
    assert counts["acknowledged votes"] + counts["acknowledged ratings"] >= 1


async def test_a_story_with_a_kill_in_its_decision_ends_as_one_without(tmp_path):
    counts = await kill_stories(tmp_path / "data", Random(0), kills=1, servers=1, among=["decision"])
    assert counts["messages and events sent once"] == 6
