"""Forest plots of any metric: by subgroup, and across a study's variations."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbench import registry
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
    notice,
    segments,
    set_ticks,
    styled,
    wrapped,
)
from riskbench.report.lines import Line, subgroup_lines, variation_lines
from riskbench.study.results import Results
from riskbench.study.summary import at_horizon

_ROW = 0.175
_RATIO_TICKS = (
    (0.9, 0.95, 1, 1.05, 1.1),
    (0.8, 0.9, 1, 1.1, 1.25),
    (0.5, 0.7, 1, 1.4, 2),
    (0.25, 0.5, 1, 2, 4),
    (0.01, 0.1, 1, 10, 100),
)


@styled()
def plot_subgroups(results: Results, horizon: float | None = None, *, metric: str = "eo_ratio") -> Figure:
    """A metric with its interval, for everyone and in each subgroup."""
    horizon = chosen_horizon(results, horizon)
    table = at_horizon(results.table, horizon)
    return _forest(results, table.assign(line=table["subgroup"]), subgroup_lines(results, horizon), metric)


@styled()
def plot_variations(results: Results, *, metric: str = "eo_ratio") -> Figure:
    """A metric with its interval, in the main analysis and each variation."""
    table, lines = variation_lines(results)
    return _forest(results, table, lines, metric)


def _forest(results: Results, table: pd.DataFrame, lines: Sequence[Line], name: str) -> Figure:
    metric = registry.pick(results.metrics, name, "metric in this study")
    table = table[(table["metric"] == name) & (table["reference"] == "") & table["estimate"].notna()]
    if metric.at or table.empty:
        return notice("There is no forest plot to show.")
    looks: Mapping[str, Look] = models_in(results, table) or {"": {"color": "black", "marker": "o"}}
    left = min(max(0.3 + max(inches(line.label) for line in lines), 1.1), 2.4 if len(looks) < 4 else 1.7)
    gap = 0.16
    width = min((WIDTH - left - 0.12 + gap) / len(looks) - gap, 3.6)
    labels = [wrapped(line.label, left - 0.28, most=2) for line in lines]
    heights = [
        _ROW + LINE * (len(label) - 1) + 0.05 * (line.key is None)
        for line, label in zip(lines, labels, strict=True)
    ]
    ends, headings = np.cumsum(heights), [wrapped(model, width * 0.95, most=4) for model in looks]
    top, depth = LINE * max(map(len, headings)) + 0.1, ends[-1] + 0.04
    sheet, middles = Sheet(top + depth + 0.46), {}
    for line, label, end in zip(lines, labels, ends, strict=True):
        middle = middles[line.key] = end - (_ROW + LINE * (len(label) - 1)) / 2
        start = top + middle - LINE * (len(label) - 1) / 2
        sheet.text(0.02 + 0.12 * line.indented, start, label, weight="bold" if line.key is None else "normal")
    rules = [end for line, end in zip(lines, ends, strict=True) if line.key is not None]
    sheet.line(
        segments(0.02, [left + len(looks) * (width + gap) - gap] * len(rules)),
        top + segments(rules, rules),
        color=FAINT,
        linewidth=0.4,
        zorder=-1,
    )
    low, high = _limits(table, metric)
    ticks = _ticks(metric, low, high, width)
    for index, ((model, rows), heading) in enumerate(zip(_in_order(table, looks), headings, strict=True)):
        x = left + index * (width + gap)
        sheet.text(x + width / 2, top - LINE * len(heading), heading, weight="bold", ha="center")
        axes = sheet.axes(x, top, width, depth)
        set_ticks(axes.xaxis, ticks)
        set_ticks(axes.yaxis, {})
        axes.set(xlim=(low, high), ylim=(depth, 0), facecolor="none")
        axes.set_title("", y=1)
        axes.spines["left"].set_visible(False)
        guide = rows["estimate"].iloc[0] if metric.ideal is None else metric.ideal
        axes.plot(_scaled(metric, [guide, guide]), [0, depth], **GUIDE)
        _draw_intervals(axes, rows, rows["line"].map(middles).to_numpy(), metric, looks[model])
    title = f"{metric.label}, on a log scale" if metric.scale == "log" else metric.label
    sheet.text(
        left + (len(looks) * (width + gap) - gap) / 2, top + depth + 0.32, wrapped(title, 4, 1), ha="center"
    )
    return sheet.figure


def _in_order(table: pd.DataFrame, looks: Mapping[str, Look]) -> list[tuple[str, pd.DataFrame]]:
    parts = split(table, "model")
    return [(model, parts[model]) for model in looks]


def _scaled(metric: Metric, values: object) -> np.ndarray:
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
    reach = 1.5 * np.median(upper - lower) if len(lower) else 0
    low = max(min([*lower, *inside]), inside.min() - reach)
    high = min(max([*upper, *inside]), inside.max() + reach)
    margin = 0.06 * (high - low) or 0.1
    return low - margin, high + margin


def _ticks(metric: Metric, low: float, high: float, width: float) -> dict[float, str]:
    room = (high - low) * 0.3 / width
    ticks = Span("", low, high).ticks(5)
    if metric.scale == "log":
        ticks = {
            math.log(value): text
            for value, text in Span("", math.exp(low), math.exp(high)).ticks(5).items()
            if value > 0
        }
        for ladder in _RATIO_TICKS:
            if math.log(ladder[3]) > room and math.log(ladder[3]) < max(high, -low):
                ticks = {math.log(value): f"{value:g}" for value in ladder if low <= math.log(value) <= high}
                if max(high, -low) < 1.6 * math.log(ladder[4]):
                    break
    spaced: dict[float, str] = {}
    for value in sorted(ticks, key=abs):
        if all(abs(value - other) > room for other in spaced):
            spaced[value] = ticks[value]
    return spaced


def _draw_intervals(axes: Axes, rows: pd.DataFrame, y: np.ndarray, metric: Metric, look: Look) -> None:
    estimate, lower, upper = (_scaled(metric, rows[column]) for column in ("estimate", "lower", "upper"))
    axes.plot(segments(lower, upper), segments(y, y), color=look["color"], linewidth=1)
    axes.plot(estimate, y, **as_points(look), markersize=4.5)
    low, high = axes.get_xlim()
    for limit, beyond, arrow in ((low, lower < low, 4), (high, upper > high, 5)):
        if beyond.any():
            axes.plot(
                [limit] * beyond.sum(),
                y[beyond],
                color=look["color"],
                marker=arrow,
                linestyle="",
                clip_on=False,
            )
