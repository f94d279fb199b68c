"""ROC curves, the decision curve and cumulative incidence."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbench.report.figures.selection import arrays, facets, models_in, rows_of, split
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

_BACKING = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1}


@styled()
def plot_roc(results: Results, horizon: float | None = None, *, by: str | None = None) -> Figure:
    """Plot every model's ROC curve, with the study's thresholds marked.

    Args:
        results: From `evaluate`.
        horizon: One of the study's horizons. Default: its first.
        by: The name of one of the study's subgroups, to show each of its levels. Default: everyone together.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    curves = rows_of(results, "roc", horizon, by)
    if curves.empty:
        return notice("There is no ROC curve to show.")
    parts, looks = facets(results, curves)

    def draw(axes: Axes, index: int) -> None:
        axes.plot([0, 1], [0, 1], **GUIDE)
        for name, rows in list(parts.values())[index].items():
            x, y, thresholds = arrays(rows, "false_positive_rate", "sensitivity", "threshold")
            marked = thresholds > 0
            sizes: Look = {"markersize": 3.5, "linewidth": 1} if by else {"markersize": 5.5}
            axes.plot(x, y, **looks[name], **sizes, markevery=list(np.flatnonzero(marked)))
            for point in np.flatnonzero(marked) if not by else ():
                _label(axes, x[point], y[point], percent_text(thresholds[point]), looks[name]["color"])

    legend = looks
    if not by:
        rows = rows_of(results, "results", horizon).query("metric == 'auc' and reference == ''")
        areas = cells_by(rows, results.metrics, lambda row: row.model)
        legend = {
            name + (f": AUC {areas.get(name)}" if name in areas else ""): style
            for name, style in looks.items()
        }
    return panels(list(parts), Span("1 − specificity", 0, 1), Span("Sensitivity", 0, 1), legend, draw)


def _label(axes: Axes, x: float, y: float, label: str, colour: str) -> None:
    """Below a marker or else above it, where there is room. Markers that are close share one label."""
    for across, up in ((x + 0.03, y - 0.06), (x - 0.15, y + 0.03)):
        near = [
            text.get_text()
            for text in axes.texts
            if abs(text.get_position()[0] - across) < 0.15 and abs(text.get_position()[1] - up) < 0.06
        ]
        if label in near:
            return
        if not near and 0 < across < 0.88 and 0 < up < 1:
            axes.text(across, up, label, color=colour, bbox=_BACKING)
            return


@styled()
def plot_decision_curve(results: Results, horizon: float | None = None) -> Figure:
    """Plot net benefit against the threshold, beside treating everyone and treating no one.

    Args:
        results: From `evaluate`.
        horizon: One of the study's horizons. Default: its first.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    curves = rows_of(results, "decision", horizon)
    if not (top := 1.08 * curves["net_benefit"].max()) > 0:
        return notice("There is no decision curve to show.")
    looks = models_in(results, curves)
    policies: dict[str, Look] = {
        "treat all": {"color": GREY, "linewidth": 2.2, "alpha": 0.5},
        "treat none": {"color": INK, "linewidth": 0.7},
    }
    bottom = np.clip(
        1.1 * curves.query("strategy != 'treat all'")["net_benefit"].min(), -0.6 * top, -0.15 * top
    )
    marks = rows_of(results, "results", horizon)["threshold"].dropna().unique()

    def draw(axes: Axes, _: int) -> None:
        for strategy, style in policies.items():
            rows = curves[curves["strategy"] == strategy]
            axes.plot(*arrays(rows, "threshold", "net_benefit"), **style)
        for model, rows in split(curves[curves["strategy"] == "model"], "model").items():
            thresholds, benefit = arrays(rows, "threshold", "net_benefit")
            axes.plot(thresholds, benefit, **as_line(looks[model]))
            marked = np.isin(thresholds, marks)
            axes.plot(thresholds[marked], benefit[marked], **as_points(looks[model]), markersize=5)

    x = Span("Threshold of risk, %", 0, curves["threshold"].max(), 100)
    y = Span("Net benefit per 100 people", bottom, top, 100)
    legend = looks | {name.capitalize(): style for name, style in policies.items()}
    return panels([""], x, y, legend, draw, aspect=0.65)


@styled()
def plot_incidence(results: Results, horizon: float | None = None, *, by: str | None = None) -> Figure:
    """Plot the observed cumulative incidence up to a horizon.

    Args:
        results: From `evaluate`.
        horizon: One of the study's horizons. Default: its first.
        by: The name of one of the study's subgroups, to show each of its levels. Default: everyone together.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    curves = rows_of(results, "cumulative_incidence", horizon, by)
    if not curves["time"].any():
        return notice("There is no cumulative incidence to show.")
    parts = {level if by else "Everyone": rows for level, rows in split(curves, "level").items()}
    looks = {name: as_line(look(index)) for index, name in enumerate(parts)}

    def draw(axes: Axes, _: int) -> None:
        for name, rows in parts.items():
            axes.plot(*arrays(rows, "time", "incidence"), **looks[name])

    x = Span("Years of follow-up", 0, curves["time"].max())
    y = Span("Cumulative incidence, %", 0, 1.05 * curves["incidence"].max() or 0.01, 100)
    return panels([by or ""], x, y, looks, draw, aspect=0.45)
