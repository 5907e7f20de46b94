"""The reports as charts. The taste charts are the ranking paper's figures 1 to 8."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from core.evaluation.experiment import Figures
from core.evaluation.groups import GroupsReport
from core.evaluation.paper_study import PaperStudy, band_of
from core.evaluation.taste import TasteReport

Charts = Iterator[tuple[str, Figure]]


def taste_charts(report: TasteReport) -> Charts:
    study = report.paper
    yield "1-reviews-per-person", _histogram("Reviews per person tested", "reviews", study.review_counts)
    yield "2-top-categories", _ranking("Commonest categories", "places", study.categories)
    yield "3-accuracy", _histogram("The paper's SVM, by the paper's count", "accuracy, %", study.accuracies)
    yield "4-accuracy-by-reviews", _boxes(study)
    people = "people predicted at 75% or better"
    yield "5-least-significant", _ranking("Among the three lightest features", people, study.least_significant)
    yield "6-most-significant", _ranking("Among the three heaviest features", people, study.most_significant)
    without = study.most_significant_without_stars
    yield "7-most-significant-without-stars", _ranking("Among the three heaviest, leaving stars out", people, without)
    title = "The paper's count, % by number of reviews"
    yield "8-without-weakest-features", _panels(title, study.bands, one_scale=True)


def group_charts(report: GroupsReport) -> Charts:
    yield "rules", _panels("Group rules", report.rules)
    if report.weekly:
        yield "weekly", _panels("Happiness summed over ten weekly dinners", report.weekly)


def label(key: str) -> str:
    return key.replace("_", " ").replace(".", ", ")


def _chart(title: str, across: str, up: str = "") -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7, 4), layout="constrained")
    return figure, figure.add_subplot(title=title, xlabel=across, ylabel=up)


def _histogram(title: str, across: str, values: Sequence[float]) -> Figure:
    figure, axes = _chart(title, across, "people")
    axes.hist(values, bins=25)
    return figure


def _ranking(title: str, across: str, counts: Mapping[str, int]) -> Figure:
    figure, axes = _chart(title, across)
    axes.barh(range(len(counts)), list(counts.values()))
    axes.set_yticks(range(len(counts)), [name.rpartition(":")[2] for name in counts], parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    return figure


def _boxes(study: PaperStudy) -> Figure:
    figure, axes = _chart("The paper's SVM by number of reviews", "reviews", "the paper's count, %")
    bands = defaultdict(list)
    for count, accuracy in sorted(zip(study.review_counts, study.accuracies, strict=True)):
        bands[band_of(count)].append(accuracy)
    axes.boxplot(list(bands.values()), tick_labels=list(bands))
    return figure


def _panels(title: str, table: Figures, one_scale: bool = False) -> Figure:
    """One panel a measure, with each row's mean and interval."""
    measures = next(iter(table.values()))
    figure = Figure(figsize=(2.5 + 2.2 * len(measures), 1.5 + 0.3 * len(table)), layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(1, len(measures), sharex=one_scale, sharey=True, squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        for line, row in enumerate(table.values()):
            if found := row[measure]:
                axes.plot([found.low, found.high], [line, line], "C0", [found.mean], [line], "C0o")
        axes.set(xlabel=label(measure), ylim=(len(table) - 0.5, -0.5))
        axes.set_yticks(range(len(table)), map(label, table))
        axes.grid(alpha=0.3)
    return figure
