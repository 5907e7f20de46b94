"""Price levels in the town's own money."""

import pytest
from babel.core import get_global

from bot.wording import price_signs
from storage.sources.places_csv import read_price
from tests.bot.discord.takeaways import IN_SCOTLAND, TOWN, friends_in, meal
from tests.harness import controls, running, text_of
from tests.towns import install, place


@pytest.mark.parametrize(
    ("region", "signs"), {"GB-SCT": "££", "FI": "€€", "JP": "¥¥", "CA-ON": "$$", "SE": "$$", "": "$$"}.items()
)
def test_a_level_has_the_local_sign_if_there_is_one(region, signs):
    assert price_signs(2, region) == signs


async def test_no_card_in_scotland_has_dollars_and_a_guess_says_so(tmp_path):
    async with friends_in(tmp_path, menu="") as (world, ana, *_):
        assert "Price: probably ££" in (await ana.do("place", restaurant="Saffron")).text
        await ana.add_place("Larch", "£££")
        assert "Price: £££" in (await ana.do("place", restaurant="Larch")).text
        assert "£££" in text_of(await meal(world, ana, said="at Larch sat 7pm"))
        assert "Up to ££" in str((await ana.press(await ana.do("taste"), "Start")).result.modal)
        assert "**Price limit:** £££" in (await ana.state_taste(price=["3"])).text
        assert "\ncheap\n" in (await ana.do("dinner", who="me sun 7pm cheap")).text
        await meal(world, ana, said="at Saffron")
        await world.wait(days=1)
        assert controls((await ana.press(*world.posted("How was"), "4★")).message, "£££ dear")
        assert not world.posted("$")


async def test_an_imported_lists_price_is_in_the_money_of_its_town(tmp_path):
    install(tmp_path, "town", [*TOWN, place("Rowan", "Greek", price=2, **IN_SCOTLAND)])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        assert "Greek · ££" in (await world.admin.do("dinner", who="me greek")).text


def test_every_country_s_price_level_can_be_imported_again():
    assert {read_price(price_signs(3, country)) for country in get_global("territory_currencies")} == {3}
