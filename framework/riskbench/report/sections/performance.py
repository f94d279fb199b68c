"""The sections of a report that say how the models did."""

import math
from collections.abc import Callable, Iterator, Sequence

import pandas as pd
from attrs import evolve, frozen
from matplotlib.figure import Figure

from riskbench.metric import Metric
from riskbench.report.figures.calibration import plot_calibration, plot_risk_distribution
from riskbench.report.figures.curves import plot_decision_curve, plot_incidence, plot_roc
from riskbench.report.figures.forest import plot_subgroups, plot_variations
from riskbench.report.figures.selection import rows_of, split
from riskbench.report.lines import Line, subgroup_lines, variation_lines
from riskbench.report.sections.blocks import Blocks, Cautions, Plot, Table, Text
from riskbench.report.sections.grids import by_line, reclassification_grid
from riskbench.report.wording import risk_groups, size_text
from riskbench.spec.schema import Kind
from riskbench.study.limits import Limits
from riskbench.study.results import Results
from riskbench.study.settings import at_horizon
from riskbench.study.summary import by_model, horizon_text, percent_text, rows_at
from riskbench.study.tables.coarsening import MERGED
from riskbench.study.tables.curve_columns import WITHHELD

# A subgroup with more levels has its curves in the CSV files alone.
MOST_PANELS = 15
MOST_COLUMNS = 6

_CONTRASTS = " A difference is the model minus the reference, and × marks a ratio."


@frozen
class _At:
    """The results at one horizon."""

    results: Results
    horizon: float | None

    @property
    def kinds(self) -> set[Kind]:
        return {model.kind for model in self.results.models.values()}

    def titled(self, title: str) -> str:
        return f"{title} at {horizon_text(self.horizon)}" if self.horizon else title

    def plot(
        self, name: str, title: str, draw: Callable[..., Figure], caption: str = "", **options: str
    ) -> Plot:
        name = "-".join([name, *options.values(), *([f"{self.horizon:g}y"] if self.horizon else [])])
        return Plot(name, self.titled(title), draw(self.results, self.horizon, **options), caption)

    def tables(self, title: str, chosen: Callable[[Metric], object], caption: str = "") -> Iterator[Table]:
        """Everyone's estimates of the chosen metrics."""
        rows = rows_of(self.results, "results", self.horizon)
        named = self.results.study.metrics or ()
        metrics = (each for each in self.results.metrics.values() if chosen(each))
        rows = rows[
            rows["metric"].isin(
                [each.name for each in metrics if self.kinds & set(each.kinds) or each.name in named]
            )
        ]
        for part, differences in _that_fit(self.results, rows):
            grid = by_model(part, self.results.metrics, _models(self.results))
            contrasts = part.query("reference != '' and estimate.notna()")["metric"]
            ratios = any(self.results.metrics[name].scale == "log" for name in contrasts)
            words = (caption if not differences else "") + (_CONTRASTS if ratios else "")
            yield Table(self.titled(title) + (": differences" if differences else ""), grid, words)

    def reclassification(self) -> Iterator[Table]:
        for model, cells in split(rows_of(self.results, "reclassification", self.horizon), "model").items():
            yield Table(
                self.titled(f"Reclassification from {cells['reference'].iloc[0]} to {model}"),
                reclassification_grid(cells),
                "Events and non-events are estimated from each cell's own follow-up. "
                "People in shaded cells keep their category.",
            )
        yield from self.tables(
            "Measures of reclassification", lambda each: each.subject == "comparison" and not each.at
        )

    def drawn_subgroups(self) -> list[str]:
        subgroups = self.results.subgroups[self.horizon]
        return [name for name, levels in subgroups.items() if len(levels) <= MOST_PANELS]


def _each(results: Results) -> list[_At]:
    return [_At(results, horizon) for horizon in results.horizons]


def _models(results: Results) -> list[str]:
    return list(dict.fromkeys(name for each in results.analyses for name in each.models))


def _batches(names: list[str], most: int) -> list[list[str]]:
    """As few as possible, of nearly equal size."""
    count = math.ceil(len(names) / most)
    return [names[index * len(names) // count : (index + 1) * len(names) // count] for index in range(count)]


def _that_fit(
    results: Results, rows: pd.DataFrame, most: int = MOST_COLUMNS
) -> Iterator[tuple[pd.DataFrame, bool]]:
    """The rows whole, or in parts that are narrow enough for a page; and whether a part is of differences."""
    if len(rows.loc[rows["model"] != "", ["model", "reference"]].drop_duplicates()) <= min(
        most, MOST_COLUMNS - 1
    ):
        yield rows, False
        return
    for differences in (False, True):
        part = rows[(rows["reference"] != "") == differences]
        models = [model for model in _models(results) if model in set(part["model"])]
        # A difference has a p-value beside it.
        for batch in _batches(models, most - 2 * differences):
            yield part[part["model"].isin(["", *batch])], differences


def _intervals(results: Results) -> str:
    return f"{percent_text(results.study.confidence)} confidence intervals"


def _merged(results: Results, table: str) -> bool:
    withheld = results.tables[WITHHELD]
    return bool(((withheld["table"] == table) & (withheld["what"] == MERGED)).any())


def _steps(results: Results, table: str, words: str = "Each step holds") -> str:
    """A caption's sentence on a curve that has been coarsened."""
    fewest = Limits.of(results.study.suppress_below).fewest
    return f" {words} at least {fewest} events." if _merged(results, table) else ""


def summary(results: Results) -> Blocks:
    ratio = " E/O is expected over observed risk, so it is above 1 when a model predicts too much."
    cautions = Cautions({name: model.cautions for name, model in results.models.items() if model.cautions})
    for at in _each(results):
        caption = f"{size_text(results, at.horizon)}; {_intervals(results)}."
        caption += ratio if results.table.query("metric == 'eo_ratio'")["estimate"].count() else ""
        for table in at.tables(
            "Performance", lambda each: each.subject != "comparison" and not each.at, caption
        ):
            yield table
            yield cautions
            cautions = Cautions({})
    yield cautions
    yield from map(Text, results.notes)


def calibration(results: Results) -> Blocks:
    for at in _each(results):
        caption = (
            f"Points are {risk_groups(results)}, with {_intervals(results)}. "
            "Below the diagonal, a model predicts too much."
        )
        caption += _steps(results, "calibration", "Groups are merged until each holds")
        if at.kinds != {"score"}:
            yield at.plot("calibration", "Calibration", plot_calibration, caption)
        else:
            yield Text("No model gives a risk, so calibration cannot be judged.")
        caption = "Each distribution adds up to 100%. Its last bar also holds the few people beyond it."
        caption += " Scores are not shown beside risks." if at.kinds > {"score"} else ""
        if _merged(results, "risk_distribution"):
            caption += " Wider bars are merged ones, drawn at their mean height."
        yield at.plot("risk-distribution", "Distribution of predictions", plot_risk_distribution, caption)


def _featured(results: Results, rows: pd.DataFrame) -> list[Metric]:
    """E/O, the AUC, and every metric that is there only because the study asks for it."""
    valued = set(rows.dropna(subset="estimate")["metric"])
    named = {"eo_ratio", "auc", *(name for each in results.analyses for name in each.study.metrics or ())}
    named = (named & valued) - ({"observed", "expected"} if "eo_ratio" in valued else set())
    chosen = [each for name, each in results.metrics.items() if name in named and not each.at]
    return sorted(chosen, key=lambda each: each.name != "eo_ratio")


def _line_tables(
    results: Results, ending: str, rows: pd.DataFrame, lines: Sequence[Line], metrics: list[Metric]
) -> Iterator[Table]:
    """E/O beside the risks of which it is the ratio; then each other metric, or several for one model."""
    models, others = _models(results), [metric.name for metric in metrics if metric.name != "eo_ratio"]
    if len(others) < len(metrics):
        risks = rows[rows["metric"].isin(["observed", "expected", "eo_ratio"]) & (rows["reference"] == "")]
        for part, _ in _that_fit(results, risks, 3):
            yield Table(f"E/O {ending}", by_line(part, lines, results.metrics, models))
    for names in _batches(others, MOST_COLUMNS - 1 if len(models) == 1 else 1):
        title = f"{results.metrics[names[0]].label if len(names) == 1 else 'Other measures'} {ending}"
        for part, differences in _that_fit(results, rows[rows["metric"].isin(names)], MOST_COLUMNS - 1):
            yield Table(
                title + (": differences" if differences else ""),
                by_line(part, lines, results.metrics, models),
            )


def _forest_caption(results: Results, metric: Metric) -> str:
    guide = "the first row's value" if metric.ideal is None else "the ideal value"
    return f"With {_intervals(results)}. The dashed line marks {guide}."


def subgroups(results: Results) -> Blocks:
    for at in _each(results) if results.study.subgroups else ():
        rows, lines = rows_at(results.table, at.horizon), subgroup_lines(results, at.horizon)
        featured = _featured(results, rows)
        for metric in [each for each in featured if each.subject == "model"][:1]:
            title, caption = f"{metric.label} by subgroup", _forest_caption(results, metric)
            yield at.plot("subgroups", title, plot_subgroups, caption, metric=metric.name)
        yield from _line_tables(
            results, at.titled("by subgroup"), rows.assign(line=rows["subgroup"]), lines, featured
        )


def discrimination(results: Results) -> Blocks:
    for at in _each(results):
        marked = rows_of(results, "roc", at.horizon)["threshold"].notna().any()
        caption = "Markers show the study's thresholds of risk." if marked else ""
        if steps := _steps(results, "roc"):
            caption += f"{steps} The AUC is that of the full curve."
        yield at.plot("roc", "ROC curves", plot_roc, caption.strip())


def reclassification(results: Results) -> Blocks:
    for at in _each(results):
        yield from at.reclassification()


def decisions(results: Results) -> Blocks:
    for at in _each(results):
        if len(results.tables["decision"]):
            caption = (
                "A model is of use at thresholds where its curve is above those of treating all and none."
            )
            yield at.plot(
                "decision-curve", "Decision curve", plot_decision_curve, caption + _steps(results, "decision")
            )
        caption = f"A risk at or above the threshold is positive; {_intervals(results)}."
        yield from at.tables("Measures by threshold", lambda metric: metric.at, caption)


def incidence(results: Results) -> Blocks:
    at = _At(results, results.longest_horizon)
    for by in at.drawn_subgroups() or [""] if len(results.tables["cumulative_incidence"]) else ():
        figure = plot_incidence(results, at.horizon, by=by or None)
        yield Plot(
            f"incidence-{by}",
            "Cumulative incidence" + (f" by {by}" if by else ""),
            figure,
            _steps(results, "cumulative_incidence").strip(),
        )


def variations(results: Results) -> Blocks:
    rows, lines = variation_lines(results)
    featured = _featured(results, rows)
    for metric in [each for each in featured if each.subject == "model"][:1]:
        figure, title = plot_variations(results, metric=metric.name), f"{metric.label} in each variation"
        yield Plot(f"variations-{metric.name}", title, figure, _forest_caption(results, metric))
    yield from _line_tables(results, "in each variation", rows, lines, featured)
    # Beside the main tables, these would give small cells by subtraction.
    near = set(rows.loc[rows["n"].isna(), "variation"])
    shown = [name for name in results.variations if name not in near]
    for name in () if Limits.of(results.study.suppress_below).hides_counts else shown:
        yield from (
            Text(each, name) for each in results.variation(name).headlines if each not in results.headlines
        )
        for table in _tables_of_variation(results, name):
            yield evolve(table, title=f"{table.title}, in “{name}”")
    said = {(model, caution) for model, each in results.models.items() for caution in each.cautions}
    yield Cautions(
        {
            f"{model}, in “{name}”": new
            for name, varied in results.variations.items()
            for model, each in varied.models.items()
            if (new := [caution for caution in each.cautions if (model, caution) not in said])
        }
    )
    for name, varied in results.variations.items():
        yield from (Text(note, name) for note in varied.design_notes if note not in results.design_notes)


def _tables_of_variation(results: Results, name: str) -> Iterator[Table]:
    """The tables by category of risk, for a variation that changes the people or the categories."""
    main, varied = results.study, results.variation(name)
    study = varied.study
    regrouped = study.cuts != main.cuts or list(study.include) != list(main.include)
    for at in _each(varied):
        if regrouped and at_horizon(study.cuts, at.horizon, ()):
            yield from at.reclassification()
            yield from at.tables("Measures by cut", lambda metric: metric.at == "cut")
        if study.thresholds != main.thresholds:
            yield from at.tables("Measures by threshold", lambda metric: metric.at == "threshold")


def subgroup_curves(results: Results) -> Blocks:
    curves = {
        "calibration": ("Calibration", plot_calibration),
        "risk_distribution": ("Predictions", plot_risk_distribution),
        "roc": ("ROC curves", plot_roc),
    }
    at = _At(results, results.longest_horizon)
    for by in at.drawn_subgroups():
        for name, (title, draw) in curves.items():
            if len(rows_of(results, name, at.horizon, by)):
                yield at.plot(name, f"{title} by {by}", draw, by=by)
    if long := [group.name for group in results.study.subgroups if group.name not in at.drawn_subgroups()]:
        yield Text(f"Too many levels to draw: {', '.join(long)}. Their curves are in the folder of tables.")
