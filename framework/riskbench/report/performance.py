"""The sections of a report that say how the models did."""

from collections.abc import Callable, Iterator, Sequence

import pandas as pd
from attrs import frozen

from riskbench.metric import Metric
from riskbench.report.blocks import Block, Blocks, Cautions, Plot, Table, Text
from riskbench.report.comparisons import by_line, reclassification_grid
from riskbench.report.figures.calibration import plot_calibration, plot_risk_distribution
from riskbench.report.figures.curves import plot_decision_curve, plot_incidence, plot_roc
from riskbench.report.figures.forest import plot_subgroups, plot_variations
from riskbench.report.figures.selection import rows_of, split
from riskbench.report.lines import subgroup_lines, variation_lines
from riskbench.report.wording import people_text, risk_groups
from riskbench.study.results import Results
from riskbench.study.summary import at_horizon, by_model, horizon_text, percent_text

# A subgroup with more levels has its curves in the CSV files alone.
MOST_PANELS = 15
MOST_COLUMNS = 6


@frozen
class _At:
    """The results at one horizon."""

    results: Results
    horizon: float | None

    def titled(self, title: str) -> str:
        return f"{title} at {horizon_text(self.horizon)}" if self.horizon else title

    def plot(
        self, name: str, title: str, draw: Callable[..., object], caption: str = "", **options: str
    ) -> Plot:
        name = "-".join([name, *options.values(), *([f"{self.horizon:g}y"] if self.horizon else [])])
        return Plot(name, self.titled(title), draw(self.results, self.horizon, **options), caption)  # type: ignore[arg-type]

    def tables(self, title: str, chosen: Callable[[Metric], object], caption: str = "") -> Iterator[Table]:
        """Everyone's estimates of the chosen metrics."""
        rows = rows_of(self.results, "results", self.horizon)
        rows = rows[
            rows["metric"].isin([name for name, each in self.results.metrics.items() if chosen(each)])
        ]
        for part, differences in _that_fit(self.results, rows):
            grid = by_model(part, self.results.metrics, _models(self.results))
            yield Table(self.titled(title) + ": differences" * differences, grid, caption)

    def drawn_subgroups(self) -> list[str]:
        comparison = self.results.main.run.comparisons[self.results.horizons.index(self.horizon)]
        return [name for name, levels in comparison.subgroups.items() if len(levels.counts()) <= MOST_PANELS]


def _each(results: Results) -> list[_At]:
    return [_At(results, horizon) for horizon in results.horizons]


def _models(results: Results) -> list[str]:
    return list(dict.fromkeys(name for run in results.runs for name in run.entrants))


def _that_fit(
    results: Results, rows: pd.DataFrame, most: int = MOST_COLUMNS
) -> Iterator[tuple[pd.DataFrame, bool]]:
    """The rows whole, or in parts that are narrow enough for a page; and whether a part is of differences."""
    if len(rows.loc[rows["model"] != "", ["model", "reference"]].drop_duplicates()) < most:
        yield rows, False
        return
    for differences in (False, True):
        part = rows[(rows["reference"] != "") == differences]
        models = [model for model in _models(results) if model in set(part["model"])]
        for start in range(0, len(models), most):
            yield part[part["model"].isin(["", *models[start : start + most]])], differences


def _intervals(results: Results) -> str:
    return f"{percent_text(results.main.run.study.confidence)} intervals"


def summary(results: Results) -> Blocks:
    contrasts = " A difference is the model minus the reference, and × marks a ratio." * (
        len(results.main.run.entrants) > 1
    )
    ratio = " E/O is expected over observed risk, so it is above 1 when a model predicts too much."
    cautions = Cautions({name: found for name, found in results.main.run.cautions.items() if found})
    for at in _each(results):
        caption = f"{people_text(results, at.horizon).rpartition(': ')[2]}; {_intervals(results)}."
        caption += ratio * ("eo_ratio" in results.metrics) + contrasts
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
            f"Points are {risk_groups(results.main.run)}, with {_intervals(results)}. A point below the diagonal "
            "means that the model predicts too much."
        )
        if len(results.tables["calibration"]):
            yield at.plot("calibration", "Calibration", plot_calibration, caption)
        else:
            yield Text("No model gives a risk, so calibration cannot be judged.")
        caption = "Each group's shares add up to 100%. The last bar also holds the few people beyond it."
        yield at.plot("risk-distribution", "Predictions", plot_risk_distribution, caption)


def _featured(results: Results, rows: pd.DataFrame) -> list[Metric]:
    """E/O, the AUC, and every metric that is there only because the study asks for it."""
    valued = set(rows.dropna(subset="estimate")["metric"])
    named = {"eo_ratio", "auc", *(name for run in results.runs for name in run.study.metrics or ())}
    return [each for name, each in results.metrics.items() if name in named & valued and not each.at]


def _line_tables(
    results: Results, title: str, rows: pd.DataFrame, lines: Sequence, metric: Metric
) -> Iterator[Table]:  # type: ignore[type-arg]
    """E/O stands beside the risks of which it is the ratio."""
    ratio = metric.name == "eo_ratio"
    beside = rows["metric"].isin(["observed", "expected"]) & (rows["reference"] == "") & ratio
    rows = rows[beside | ((rows["metric"] == metric.name) & ((rows["reference"] == "") | (not ratio)))]
    for part, differences in _that_fit(results, rows, 3 if ratio else MOST_COLUMNS):
        yield Table(
            title + ": differences" * differences, by_line(part, lines, results.metrics, _models(results))
        )


def subgroups(results: Results) -> Blocks:
    for at in _each(results) if results.main.run.study.subgroups else ():
        rows, lines = at_horizon(results.table, at.horizon), subgroup_lines(results, at.horizon)
        featured = [metric for metric in _featured(results, rows) if metric.subject != "cohort"]
        for metric in featured:
            title = f"{metric.label} by subgroup"
            if metric is featured[0] and metric.subject == "model":
                guide = "everyone's value" if metric.ideal is None else "the ideal value"
                caption = f"With {_intervals(results)}. The dashed line marks {guide}."
                yield at.plot("subgroups", title, plot_subgroups, caption, metric=metric.name)
            yield from _line_tables(
                results, at.titled(title), rows.assign(line=rows["subgroup"]), lines, metric
            )


def discrimination(results: Results) -> Blocks:
    for at in _each(results):
        marked = rows_of(results, "roc", at.horizon)["threshold"].notna().any()
        yield at.plot(
            "roc", "ROC curves", plot_roc, "Markers show the study's thresholds of risk." * bool(marked)
        )


def reclassification(results: Results) -> Blocks:
    for at in _each(results):
        for model, cells in split(rows_of(results, "reclassification", at.horizon), "model").items():
            yield Table(
                at.titled(f"Reclassification from {cells['reference'].iloc[0]} to {model}"),
                reclassification_grid(cells),
                "Events and non-events are estimated from each cell's own follow-up. "
                "People in shaded cells keep their category.",
            )
        yield from at.tables(
            "Measures of reclassification", lambda metric: metric.subject == "comparison" and not metric.at
        )


def decisions(results: Results) -> Blocks:
    for at in _each(results):
        if len(results.tables["decision"]):
            caption = (
                "A model is of use at thresholds where its curve is above those of treating all and none."
            )
            yield at.plot("decision-curve", "Decision curve", plot_decision_curve, caption)
        caption = f"A risk at or above the threshold is positive; {_intervals(results)}."
        yield from at.tables("Measures at each threshold", lambda metric: metric.at, caption)


def incidence(results: Results) -> Blocks:
    at = max(_each(results), key=lambda at: at.horizon or 0)
    for by in at.drawn_subgroups() or [""] if len(results.tables["cumulative_incidence"]) else ():
        figure = plot_incidence(results, at.horizon, by=by or None)
        yield Plot(f"incidence-{by}", "Cumulative incidence" + f" by {by}" * bool(by), figure)


def variations(results: Results) -> Blocks:
    rows, lines = variation_lines(results)
    featured = _featured(results, rows)
    for metric in featured:
        title = f"{metric.label} in each variation"
        if metric is featured[0] and metric.subject == "model":
            figure = plot_variations(results, metric=metric.name)
            yield Plot(f"variations-{metric.name}", title, figure, f"With {_intervals(results)}.")
        yield from _line_tables(results, title, rows, lines, metric)
    main = results.main.run.cautions
    yield Cautions(
        {
            f"{model}, in “{name}”": new
            for name, findings in results.variations.items()
            for model, cautions in findings.run.cautions.items()
            if (new := [caution for caution in cautions if caution not in main.get(model, ())])
        }
    )
    for name, findings in results.variations.items():
        yield from (Text(note, name) for note in findings.notes if note not in results.main.notes)


def subgroup_curves(results: Results) -> Iterator[Block]:
    curves = {
        "calibration": ("Calibration", plot_calibration),
        "risk_distribution": ("Predictions", plot_risk_distribution),
        "roc": ("ROC curves", plot_roc),
    }
    at = max(_each(results), key=lambda at: at.horizon or 0)
    for by in at.drawn_subgroups():
        for name, (title, draw) in curves.items():
            if len(rows_of(results, name, at.horizon, by)):
                yield at.plot(name, f"{title} by {by}", draw, by=by)
    if long := [
        group.name for group in results.main.run.study.subgroups if group.name not in at.drawn_subgroups()
    ]:
        yield Text(f"Too many levels to draw: {', '.join(long)}. Their curves are in the folder of tables.")
