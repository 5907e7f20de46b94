"""Every release opens the state that every earlier one left."""

from functools import partial
from importlib.metadata import version

import pytest

from bot.services.context import open_context
from bot.services.dinners import lifecycle
from bot.services.servers import open_server
from bot.settings import Settings
from core.dinner.bills import Debt
from core.dinner.model import Participant, Stage
from core.dinner.party import vote
from core.money import Money
from core.places.diets import Food
from storage.state.dinners import dinners_of
from storage.state.jobs import load_run
from storage.state.ledger import load_debts
from storage.state.members import load_notes, load_profiles, load_ratings
from storage.state.personal import FORGOTTEN
from storage.state.servers import shared_areas
from storage.state.weeklies import load_weeklies
from tests.bot.operations.helpers import query
from tests.bot.operations.sample_state import SAMPLES, load_sample
from tests.harness import WEDNESDAY


def test_this_release_has_a_sample():
    assert (SAMPLES / f"state-{version('fairfork')}.sql").exists()


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.sql")), ids=lambda path: path.stem)
async def test_a_stored_state_opens_whole_and_its_vote_goes_on(sample, data_dir):
    settings = Settings(_env_file=None, data_dir=data_dir, town_downloads=False)
    load_sample(sample, settings.folder.state)
    [(server,)] = query(settings.folder.state, "SELECT id FROM servers")
    async with open_context(settings, lambda: WEDNESDAY) as context:
        db, home = context.db, await open_server(context, server)
        assert (home.settings.area, home.settings.miles, bool(home.settings.centre)) == ("demo", True, True)
        [added] = [place for place in home.area.places if place.name == "Chi's Kitchen"]
        profiles = await load_profiles(db, server)
        ana, ben, chi, *_ = profiles
        assert profiles[ana].yelp_id
        assert Food.PORK in profiles[ben].preferences.avoids
        assert profiles[chi].vetoes == [added.id]
        assert [one.stars for one in await load_ratings(db, server, ana)] == [5]
        assert [(one.stars, one.note) for one in await load_notes(db, server)] == [(5, "Lovely naan, and crème brûlée")]
        assert [weekly.host for weekly in await load_weeklies(db)] == [ana]
        assert (await load_run(db, "demo")).succeeded
        assert await shared_areas(db, server) == {"demo"}
        assert len(await db.run(FORGOTTEN)) == 1
        assert not await db.run("PRAGMA foreign_key_check")

        if sample.stem >= "state-0.3":
            assert await load_debts(db, server, ben) == [Debt(chi, Money(-1500, "USD"))]
            assert [(line.quantity, line.remark) for line in home.baskets[ben][0].lines] == [(2, "well done")]
            assert "Harbour Inn" in [place.name for place in home.area.places]

        decided, dinner = sorted(await dinners_of(db, ana), key=lambda dinner: dinner.meal_at)
        assert decided.went_to[0] == decided.winner.place_id
        assert {member: one.place_id for member, one in dinner.votes.items()} == {ana: dinner.picks[1].place_id}
        for member in (ben, chi):
            dinner = await lifecycle.apply(
                context, dinner.server, dinner.id, partial(vote, voter=Participant(member, ""), number=1)
            )
        assert dinner.stage is Stage.DECIDED
