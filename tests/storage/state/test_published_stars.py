"""The average that a server sees of a place gives no member's rating away."""

from datetime import UTC, datetime

import pytest

from core.dinner.model import Rating
from storage.state.database import open_database
from storage.state.members import delete_rating, save_ratings
from storage.state.personal import erase
from storage.state.place_ids import move_to_current_ids
from storage.state.stars import published_stars


@pytest.fixture
async def db(tmp_path):
    async with open_database(tmp_path / "state.sqlite") as database, database.transaction() as writing:
        yield writing


async def rate(db, stars_by_member, place="inn", server=1):
    await save_ratings(db, server, [Rating(member, place, stars, 1, "") for member, stars in stars_by_member.items()])
    return (await published_stars(db, server)).get(place)


async def test_an_average_takes_three_raters_in_one_server_and_is_in_half_stars(db):
    assert await rate(db, {1: 5, 2: 4}) is None
    assert await rate(db, {3: 4}, server=2) is None
    assert await rate(db, {3: 4}) == 4.5


async def test_changing_ones_own_rating_again_and_again_reveals_nothing(db):
    await rate(db, {1: 5, 2: 5, 3: 5})
    assert await rate(db, {4: 1}) == 5
    for stars in (1, 2, 3, 4, 1):
        assert await rate(db, {1: stars}) == 5
        await delete_rating(db, 1, Rating(1, "inn", stars, 1, ""))
        assert await rate(db, {1: stars}) == 5
    assert await rate(db, {2: 5, 3: 5}) == 5, "The same stars again are no change."
    assert await rate(db, {2: 1}) == 2


async def test_an_average_goes_when_too_few_raters_are_left(db):
    await rate(db, {1: 5, 2: 5, 3: 2})
    await erase(db, 3, datetime.now(UTC))
    assert await published_stars(db, 1) == {}
    assert await rate(db, {4: 1}) is None


async def test_an_average_follows_its_place_unchanged(db):
    await rate(db, {1: 5, 2: 5, 3: 5})
    await rate(db, {4: 1})
    await move_to_current_ids(db, 1, {"inn": "new inn"})
    assert await published_stars(db, 1) == {"new inn": 5}
