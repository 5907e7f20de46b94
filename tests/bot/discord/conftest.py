import pytest


@pytest.fixture(autouse=True)
def quickly(in_one_process):
    """The bot's child processes are tested in tests/bot/operations and tests/bot/cli."""
