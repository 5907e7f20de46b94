import pytest


@pytest.fixture(autouse=True)
def no_child_processes(in_one_process):
    """The bot's child processes are tested in tests/bot/operations and tests/bot/cli."""
