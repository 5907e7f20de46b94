"""`fairfork evaluate taste`, `groups`, `menus` and `servers`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import AreaOption, JsonOption, print_json, progress, settings

if TYPE_CHECKING:
    from core.evaluation.charts import Charts
    from core.evaluation.experiment import Estimate, Figures

ChartsOption = Annotated[
    Path, typer.Option("--charts", metavar="FOLDER", file_okay=False, help="Where to write the charts.")
]


def taste(area: AreaOption, json: JsonOption = False, charts: ChartsOption = Path("charts")) -> None:
    """Compare the taste model with the paper's SVM, average stars and popularity."""
    from bot.services.operations.evaluation import places_and_reviews
    from core.evaluation.charts import taste_charts
    from core.evaluation.taste import evaluate_taste

    report = evaluate_taste(*places_and_reviews(settings().folder, area), progress)
    if json:
        print_json(report)
    else:
        for name, split in report.splits.items():
            print_table(f"{name} split: {split.people:,} people, {split.test_ratings:,} test ratings, %", split.scores)
        print_table("The paper's count by number of reviews, %", report.paper.bands)
        for end, counts in ("most", report.paper.most_significant), ("least", report.paper.least_significant):
            features = ", ".join(f"{name.rpartition(':')[2]} ({count})" for name, count in counts.items())
            typer.echo(f"\nThe SVM's {end} significant features: {features}")
    _save_charts(taste_charts(report), charts)


def groups(area: AreaOption, json: JsonOption = False, charts: ChartsOption = Path("charts")) -> None:
    """Compare max-min with other group rules, and simulate ten weekly dinners."""
    from bot.services.operations.evaluation import places_and_reviews
    from core.evaluation.charts import group_charts
    from core.evaluation.groups import evaluate_groups

    report = evaluate_groups(*places_and_reviews(settings().folder, area), progress)
    if json:
        print_json(report)
    else:
        print_table(f"{report.trios:,} trios: group hit in %, and happiness on each model's scale", report.rules, 2)
        if report.weekly:
            print_table("Happiness summed over ten weekly dinners", report.weekly, 2)
    _save_charts(group_charts(report), charts)


def _save_charts(charts: "Charts", folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in charts:
        figure.savefig(folder / f"{name}.png", dpi=120)
    progress(f"Charts are in {folder}")


def print_table(title: str, table: "Figures", digits: int = 1) -> None:
    from bot.wording import capitalised
    from core.evaluation.charts import label

    def cell(found: "Estimate | None") -> str:
        return f"{found.mean:.{digits}f} ({found.low:.{digits}f} to {found.high:.{digits}f})" if found else "-"

    lines = [["", *map(label, next(iter(table.values())))]]
    lines += [[label(name), *map(cell, row.values())] for name, row in table.items()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    typer.echo(f"\n{capitalised(title).replace('_', '-')} (95% intervals)")
    for line in lines:
        typer.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def menus(area: AreaOption, json: JsonOption = False) -> None:
    """Measure dish recommendations beside the menu paper's."""
    from bot.services.operations.evaluation import measure_menus

    report = measure_menus(settings().folder, area, progress)
    if json:
        print_json(report)
        return
    typer.echo(f"{report.test_reviews:,} test reviews by {report.people:,} people; {report.dishes:,} dish names")
    mixed = report.mixed_sentiment
    typer.echo(f"Mixed sentiment: {mixed['sentences']:.0%} of sentences, {mixed['reviews']:.0%} of whole reviews")
    for counted, figures in report.results.items():
        print_table(f"{counted} dishes, %", figures)


def servers(area: AreaOption, json: JsonOption = False) -> None:
    """Simulate small servers of real reviewers, with the area's reviews hidden from Fairfork."""
    from bot.services.operations.evaluation import places_and_reviews
    from core.evaluation.servers import evaluate_servers

    report = evaluate_servers(*places_and_reviews(settings().folder, area), progress)
    if json:
        print_json(report)
        return
    typer.echo(f"{report.servers} servers of each size, drawn from {report.reviewers:,} reviewers.")
    typer.echo(f"The average place has {report.mean_stars:.2f} stars.")
    for size, figures in report.sizes.items():
        print_table(f"{size} members", figures, 2)
