"""Score a trained area's reader on labelled sentences: `python -m benchmarks.semeval FILE.xml --area NAME`."""

from pathlib import Path
from typing import Annotated
from xml.etree import ElementTree

import numpy as np
import typer

from benchmarks import labelled_sentences
from bot.cli.common import AreaOption
from bot.services.areas import load_area
from bot.settings import load_settings
from core.dishes.extractor import DishExtractor
from core.dishes.lexicon import Learnt
from core.errors import UserError
from core.evaluation.menu_baselines import paper_sentiment


def main(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="In SemEval-2014 Task 4's format.")],
    area: AreaOption,
    dish_terms: Annotated[
        typer.FileText | None, typer.Option(encoding="utf-8-sig", help="The terms that are dishes, one a line.")
    ] = None,
) -> None:
    try:
        sentences = labelled_sentences.labelled_sentences(ElementTree.parse(file).getroot())
        reader = load_area(load_settings().folder, area).menus.notes.reader
    except (ElementTree.ParseError, UserError) as error:
        raise SystemExit(str(error)) from None
    untrained = DishExtractor(reader.vocabulary, Learnt())
    dishes = {line.strip().lower() for line in dish_terms or ()}
    rows = {
        "Polarity, the paper's": labelled_sentences.polarity_scores(
            sentences, lambda text, _: float(np.nansum(paper_sentiment([text])))
        ),
        "Polarity, shipped lexicon": labelled_sentences.polarity_scores(
            sentences, lambda *at: labelled_sentences.term_sentiment(untrained, *at)
        ),
        "Polarity, trained": labelled_sentences.polarity_scores(
            sentences, lambda *at: labelled_sentences.term_sentiment(reader, *at)
        ),
        "Dishes": labelled_sentences.dish_scores(reader, sentences, dishes),
        "Categories, F1": labelled_sentences.category_scores(reader, sentences),
    }
    for title, scores in rows.items():
        typer.echo(f"{title:<28}" + ", ".join(f"{name} {round(value, 1)}" for name, value in scores.items()))


if __name__ == "__main__":
    typer.run(main)
