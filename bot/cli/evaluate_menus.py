"""`fairfork evaluate menus`."""

import typer

from bot.cli.common import AreaOption, JsonOption, print_json, progress


def menus(area: AreaOption, json: JsonOption = False) -> None:
    """Measure dish recommendations beside the menu paper's."""
    from bot.services.operations.menu_evaluation import measure_menus
    from bot.settings import load_settings

    report = measure_menus(load_settings().folder, area, progress)
    if json:
        print_json(report)
        return
    typer.echo(f"{report.test_reviews:,} test reviews by {report.people:,} people; {report.dishes:,} dish names")
    mixed = report.mixed_sentiment
    typer.echo(f"Mixed sentiment: {mixed['sentences']:.0%} of sentences, {mixed['reviews']:.0%} of whole reviews")
    for counted, sizes in report.results.items():
        for size, recommenders in sizes.items():
            title = f"{counted.capitalize()} dishes, " + ("as many as the review" if size == "paper" else f"top {size}")
            typer.echo(f"\n{title:<42}Precision  Recall      F1  Hit rate")
            for name, s in recommenders.items():
                typer.echo(f"  {name:<40}{s.precision:9.3f}{s.recall:8.3f}{s.f1:8.3f}{s.hit_rate:10.1%}")
