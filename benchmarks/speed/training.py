"""Mining and training, beside textbook nltk and the ranking paper's SVM loop."""

import asyncio
import time
from collections.abc import Iterator
from functools import cache
from statistics import median_low

import numpy as np

from benchmarks.speed.measure import fairfork, isolated, seconds_for
from benchmarks.speed.members import open_services, random_ratings
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.workspace import PAPER, TEN_TIMES, Workspace
from benchmarks.textbook_mining import textbook_rate
from bot.services.areas import load_area
from bot.services.members.diners import load_diners
from bot.services.operations.retraining import Retrainer
from bot.services.servers import open_server
from core.dishes.mining import mine_all
from core.taste import paper
from core.taste.ratings import counts_by_user, one_per_place
from storage.areas.catalogue import Catalogue
from storage.files import DataFolder
from storage.state.members import save_ratings
from storage.state.servers import ServerSettings, save_server

_TEXTBOOK_SAMPLE = 4000
_REGULAR_FROM = 20


def mining(workspace: Workspace) -> Iterator[Figure]:
    for town in workspace.text_towns:
        runs = [isolated(_mine, workspace.folder(town), town, children=False) for _ in range(workspace.turns(town))]
        run = median_low(runs)
        textbook = Baseline("textbook nltk", _textbook_seconds(workspace, town))
        yield Figure(f"Mining on one core, {town}", run.seconds, textbook, run.peak_mb, faster=50)


def from_scratch(workspace: Workspace) -> Iterator[Figure]:
    for town in workspace.text_towns:
        run, svms = workspace.trained(town), isolated(_fit_svms, workspace.folder(town), town)
        baseline = Baseline("LinearSVC and nltk", svms.seconds + _textbook_seconds(workspace, town))
        yield Figure(f"`train` from scratch, {town}", run.seconds, baseline, run.peak_mb, faster=20)


def scheduled(workspace: Workspace) -> Iterator[Figure]:
    for town in (*workspace.real, PAPER):
        run = isolated(_retrain, workspace.folder(town), town)
        scratch = Baseline("from scratch", workspace.trained(town).seconds)
        yield Figure(f"Retrain after 100 new ratings, {town}", run.seconds, scratch, run.peak_mb, within=0.1)


def ten_times(workspace: Workspace) -> Iterator[Figure]:
    for command, run in (("import", workspace.imported), ("train", workspace.trained)):
        small, large = run(PAPER), run(TEN_TIMES)
        work = f"`{command}`, {TEN_TIMES}"
        yield Figure(work, large.seconds, Baseline(PAPER, small.seconds), within=12)
        yield Figure(f"{work}: peak memory", large.peak_mb, Baseline(PAPER, small.peak_mb), unit="MB", under=2000)
    small, large = (fairfork(workspace.folder(town).root, "dinner", "--area", town) for town in (PAPER, TEN_TIMES))
    yield Figure(f"`dinner`, {TEN_TIMES}", large.seconds, Baseline(PAPER, small.seconds), large.peak_mb, within=12)


def _mine(folder: DataFolder, town: str) -> float:
    """Reading the text from disk is included."""
    with Catalogue(folder.catalogue(town)) as catalogue:
        reader = load_area(folder, town).menus.notes.reader
        return seconds_for(mine_all, reader, catalogue.texts, catalogue.reviews().stars)


@cache
def _textbook_seconds(workspace: Workspace, town: str) -> float:
    """Scaled up from an even sample, since the whole of the paper's size would take half an hour."""
    with Catalogue(workspace.folder(town).catalogue(town)) as catalogue:
        total = catalogue.info.reviews
        starts = np.linspace(0, total - 10, workspace.scaled(_TEXTBOOK_SAMPLE // 10, least=5), dtype=int)
        return total / textbook_rate([text for start in starts.tolist() for text in catalogue.texts(start, start + 10)])


def _fit_svms(folder: DataFolder, town: str) -> float:
    with Catalogue(folder.catalogue(town)) as catalogue:
        places, ratings = catalogue.places(), one_per_place(catalogue.reviews())
    _, vectors = paper.paper_features(places, ratings)
    regulars = np.flatnonzero(counts_by_user(ratings) >= _REGULAR_FROM)
    return seconds_for(paper.fit_svms, vectors * paper.unit_scales(vectors), ratings, regulars)


def _retrain(folder: DataFolder, town: str) -> float:
    """The scheduled job with its child process, and then refitting the ten members who rated."""

    async def rate_and_retrain() -> float:
        server, members = 1, range(1, 11)
        async with open_services(folder) as context:
            async with context.db.transaction() as writing:
                await save_server(writing, server, ServerSettings(town))
            home = await open_server(context, server)
            async with context.db.transaction() as writing:
                await save_ratings(writing, server, random_ratings(home.area, members, each=10))
            started = time.perf_counter()
            run = await Retrainer(context).retrain(town)
            assert run.succeeded, run.outcome
            await load_diners(context, home, members)
            return time.perf_counter() - started

    return asyncio.run(rate_and_retrain())
