"""Forest plots of any metric: by subgroup, and across a study's variations."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbench import registry
from riskbench.columns import FloatArray
from riskbench.metric import Metric
from riskbench.report.figures.selection import chosen_horizon, models_in, split
from riskbench.report.figures.sheet import (
    FAINT,
    GUIDE,
    LINE,
    WIDTH,
    Look,
    Sheet,
    Span,
    as_points,
    inches,
    look,
    notice,
    segments,
    set_ticks,
    styled,
    wrapped,
)
from riskbench.report.lines import Line, subgroup_lines, variation_lines
from riskbench.study.results import Results
from riskbench.study.summary import rows_at

_ROW, _GAP = 0.175, 0.18
# In order of preference.
_RATIOS = (1, 2, 0.5, 4, 0.25, 10, 0.1, 100, 0.01, 1.5, 0.7, 1.2, 0.8, 1.1, 0.9, 1.05, 0.95, 1.02, 0.98)


@styled()
def plot_subgroups(results: Results, horizon: float | None = None, *, metric: str = "eo_ratio") -> Figure:
    """Draw a forest plot of a metric, for everyone and in each subgroup.

    Args:
        results: From `evaluate`.
        horizon: One of the study's horizons. Default: its first.
        metric: The name of one of the study's metrics that has no threshold.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    horizon = chosen_horizon(results, horizon)
    table = rows_at(results.table, horizon)
    return _forest(results, table.assign(line=table["subgroup"]), subgroup_lines(results, horizon), metric)


@styled()
def plot_variations(results: Results, *, metric: str = "eo_ratio") -> Figure:
    """Draw a forest plot of a metric, in the main analysis and each variation.

    Args:
        results: From `evaluate`.
        metric: The name of one of the study's metrics that has no threshold.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    table, lines = variation_lines(results)
    return _forest(results, table, lines, metric)


def _forest(results: Results, table: pd.DataFrame, lines: Sequence[Line], name: str) -> Figure:
    """A panel for each model, beside one column of labels."""
    metric = registry.pick(results.metrics, name, "metric in this study")
    table = table[(table["metric"] == name) & (table["reference"] == "") & table["estimate"].notna()]
    if metric.at or table.empty:
        return notice("There is no forest plot to show.")
    looks, parts = models_in(results, table) or {"": look(0)}, split(table, "model")
    left = min(max(0.3 + max(inches(line.label) for line in lines), 1.1), 2.4 if len(looks) < 4 else 1.7)
    pitch = min((WIDTH - left) / len(looks), 3.8)
    width, right = pitch - _GAP, left + pitch * len(looks) - _GAP
    labels = [wrapped(line.label, left - 0.28) for line in lines]
    heights = np.array([_ROW + LINE * (len(label) - 1) for label in labels])
    ends = np.cumsum(heights + [0.05 * (line.key is None) for line in lines])
    middles = dict(zip((line.key for line in lines), ends - heights / 2, strict=True))
    headings = [wrapped(model, pitch - 0.06, most=6) for model in looks]
    top, depth = LINE * max(map(len, headings)) + 0.1, ends[-1] + 0.04

    sheet = Sheet(top + depth + 0.46)
    for line, label, start in zip(lines, labels, top + ends - heights + _ROW / 2, strict=True):
        sheet.text(0.02 + 0.12 * line.indented, start, label, weight="bold" if line.key is None else "normal")
    rules = top + ends[[line.key is not None for line in lines]]
    sheet.line(
        segments(0.02, [right] * len(rules)), segments(rules, rules), color=FAINT, linewidth=0.4, zorder=-1
    )
    limits = _limits(table, metric)
    for index, (model, heading) in enumerate(zip(looks, headings, strict=True)):
        x = left + index * pitch
        sheet.text(x + width / 2, top - LINE * len(heading), heading, weight="bold", ha="center")
        axes = sheet.axes(x, top, width, depth)
        set_ticks(axes.xaxis, _ticks(metric, *limits, width))
        set_ticks(axes.yaxis, {})
        axes.set(xlim=limits, ylim=(depth, 0), facecolor="none")
        axes.spines["left"].set_visible(False)
        _draw_intervals(
            axes, parts[model], parts[model]["line"].map(middles).to_numpy(), metric, looks[model]
        )
    title = f"{metric.label}, on a log scale" if metric.scale == "log" else metric.label
    sheet.text((left + right) / 2, top + depth + 0.32, wrapped(title, 4, most=1), ha="center")
    return sheet.figure


def _scaled(metric: Metric, values: object) -> FloatArray:
    """A logarithmic axis of matplotlib's own would make minor ticks, and be slower."""
    numbers = np.asarray(values, dtype=float)
    return np.log(np.maximum(numbers, 1e-9)) if metric.scale == "log" else numbers


def _limits(table: pd.DataFrame, metric: Metric) -> tuple[float, float]:
    """Wide enough for every estimate and most intervals. The few widest end in arrows."""
    ideal = [] if metric.ideal is None else [metric.ideal]
    lower, upper, inside = (
        _scaled(metric, values)
        for values in (table["lower"].dropna(), table["upper"].dropna(), [*table["estimate"], *ideal])
    )
    allowed = 1.5 * np.median(upper - lower) if len(lower) else 0
    low = max(min([*lower, *inside]), inside.min() - allowed)
    high = min(max([*upper, *inside]), inside.max() + allowed)
    margin = 0.06 * (high - low) or 0.1
    return low - margin, high + margin


def _ticks(metric: Metric, low: float, high: float, width: float) -> dict[float, str]:
    ticks = Span("", low, high).ticks(5)
    if metric.scale == "log":
        ticks = {math.log(ratio): f"{ratio:g}" for ratio in _RATIOS if low <= math.log(ratio) <= high}
    room, spaced = (high - low) * max(0.3 / width, 0.13), dict[float, str]()
    for value, text in ticks.items():
        if all(abs(value - other) > room for other in spaced):
            spaced[value] = text
    return spaced


def _draw_intervals(axes: Axes, rows: pd.DataFrame, y: FloatArray, metric: Metric, style: Look) -> None:
    guide = rows["estimate"].iloc[0] if metric.ideal is None else metric.ideal
    axes.plot(_scaled(metric, [guide, guide]), axes.get_ylim(), **GUIDE)
    estimate, lower, upper = (_scaled(metric, rows[column]) for column in ("estimate", "lower", "upper"))
    axes.plot(segments(lower, upper), segments(y, y), color=style["color"], linewidth=1)
    axes.plot(estimate, y, **as_points(style), markersize=4.5)
    low, high = axes.get_xlim()
    for limit, beyond, arrow in ((low, lower < low, 4), (high, upper > high, 5)):
        if beyond.any():
            axes.plot(
                [limit] * beyond.sum(),
                y[beyond],
                color=style["color"],
                marker=arrow,
                linestyle="",
                clip_on=False,
            )
