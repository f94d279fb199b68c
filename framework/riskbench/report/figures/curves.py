"""ROC curves, the decision curve and cumulative incidence."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbench.report.figures.selection import models_in, rows_of, split
from riskbench.report.figures.sheet import (
    GREY,
    GUIDE,
    INK,
    Look,
    Span,
    as_line,
    as_points,
    look,
    notice,
    panels,
    styled,
)
from riskbench.study.results import Results
from riskbench.study.summary import cells_by, percent_text

_MOST_LABELLED = 8


@styled()
def plot_roc(results: Results, horizon: float | None = None, *, by: str | None = None) -> Figure:
    """Every model's ROC curve with the study's thresholds marked, for everyone or each level of `by`."""
    curves = rows_of(results, "roc", horizon, by)
    if curves.empty:
        return notice("There is no ROC curve to show.")
    looks, parts = models_in(results, curves), split(curves, "level")
    areas = cells_by(
        rows_of(results, "results", horizon).query("metric == 'auc' and reference == ''"),
        results.metrics,
        lambda row: row.model,
    )

    def draw(axes: Axes, index: int) -> None:
        axes.plot([0, 1], [0, 1], **GUIDE)
        labelled = bool(by)
        for model, rows in split(list(parts.values())[index], "model").items():
            x, y, thresholds = (
                rows[name].to_numpy() for name in ("false_positive_rate", "sensitivity", "threshold")
            )
            marked = np.flatnonzero(thresholds > 0)
            axes.plot(
                x,
                y,
                **looks[model],
                markevery=list(marked),
                markersize=3.5 if by else 5.5,
                linewidth=1 if by else 1.3,
            )
            if not labelled and 0 < len(marked) <= _MOST_LABELLED:
                labelled, last = True, -1.0
                for point in marked:
                    if y[point] - last > 0.05:
                        last = y[point]
                        place = min(x[point] + 0.03, 0.85), max(y[point] - 0.05, 0.01)
                        axes.text(*place, percent_text(thresholds[point]), color=looks[model]["color"])

    legend = {
        f"{model}: AUC {areas[model]}" if model in areas and not by else model: style
        for model, style in looks.items()
    }
    x, y = Span("1 − specificity", 0, 1), Span("Sensitivity", 0, 1)
    return panels(list(parts), x, y, legend | ({} if by else {"Chance": GUIDE}), draw)


@styled()
def plot_decision_curve(results: Results, horizon: float | None = None) -> Figure:
    """Net benefit against the threshold, beside treating everyone and treating no one."""
    curves = rows_of(results, "decision", horizon)
    if curves.empty:
        return notice("There is no decision curve to show.")
    looks = models_in(results, curves)
    policies: dict[str, Look] = {
        "treat all": {"color": GREY, "linewidth": 1},
        "treat none": {"color": INK, "linewidth": 0.7},
    }
    top = 1.08 * max(curves["net_benefit"].max(), 0) or 0.01
    marks = rows_of(results, "results", horizon)["threshold"].dropna().unique()

    def draw(axes: Axes, _: int) -> None:
        for strategy, style in policies.items():
            rows = curves[curves["strategy"] == strategy]
            axes.plot(rows["threshold"].to_numpy(), rows["net_benefit"].to_numpy(), **style)
        for model, rows in split(curves[curves["strategy"] == "model"], "model").items():
            thresholds, benefit = rows["threshold"].to_numpy(), rows["net_benefit"].to_numpy()
            axes.plot(thresholds, benefit, **as_line(looks[model]))
            marked = np.isin(thresholds, marks)
            axes.plot(thresholds[marked], benefit[marked], **as_points(looks[model]), markersize=5)

    x = Span("Threshold of risk, %", 0, curves["threshold"].max(), 100)
    y = Span("Net benefit per 100 people", -0.15 * top, top, 100)
    legend = looks | {name.capitalize(): style for name, style in policies.items()}
    return panels([""], x, y, legend, draw, aspect=0.65)


@styled()
def plot_incidence(results: Results, horizon: float | None = None, *, by: str | None = None) -> Figure:
    """Observed cumulative incidence, for everyone or in each level of the subgroup `by`."""
    curves = rows_of(results, "cumulative_incidence", horizon, by)
    if not curves["time"].any():
        return notice("There is no cumulative incidence to show.")
    parts = {f"{by}: {level}" if by else "Everyone": rows for level, rows in split(curves, "level").items()}
    looks = {name: as_line(look(index)) for index, name in enumerate(parts)}

    def draw(axes: Axes, _: int) -> None:
        for name, rows in parts.items():
            axes.plot(rows["time"].to_numpy(), rows["incidence"].to_numpy(), **looks[name])

    x = Span("Years of follow-up", 0, curves["time"].max())
    y = Span("Cumulative incidence, %", 0, 1.05 * curves["incidence"].max() or 0.01, 100)
    return panels([""], x, y, looks, draw, aspect=0.52)
