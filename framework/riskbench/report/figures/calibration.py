"""Calibration plots, and distributions of risk."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from riskbench.report.figures.selection import arrays, chosen_horizon, facets, models_in, rows_of, split
from riskbench.report.figures.sheet import (
    GREY,
    GUIDE,
    INK,
    Look,
    Span,
    as_line,
    as_points,
    notice,
    panels,
    segments,
    styled,
)
from riskbench.study.results import Results
from riskbench.study.settings import at_horizon
from riskbench.study.summary import percent_text

# The histogram's strip below the calibration plot, as a share of the plot's height.
_STRIP = 0.17
_SHADED: Look = {"color": GREY, "alpha": 0.4}


@styled()
def plot_calibration(results: Results, horizon: float | None = None, *, by: str | None = None) -> Figure:
    """Plot observed against predicted risk, with a panel for each model or each level of `by`.

    Args:
        results: From `evaluate`.
        horizon: One of the study's horizons. Default: its first.
        by: The name of one of the study's subgroups, to show each of its levels. Default: everyone together.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    groups = rows_of(results, "calibration", horizon, by)
    if groups["expected"].isna().all():
        return notice("There is no calibration to show.")
    looks, parts = models_in(results, groups), split(groups, "level" if by else "model")
    # One noisy group must not squeeze all the others into a corner.
    predicted, highest = groups["expected"].max(), groups["upper"].quantile(0.8 if by else 1)
    top = min(1.08 * np.fmax(predicted, np.minimum(highest, 1.5 * predicted)), 1) or 1
    smooth = split(rows_of(results, "smooth_calibration", horizon), "model")
    bins = split(_as_heights(rows_of(results, "risk_distribution", horizon)), "model")

    def draw(axes: Axes, index: int) -> None:
        name, rows = list(parts.items())[index]
        axes.plot([0, top], [0, top], **GUIDE)
        for model, points in split(rows, "model").items():
            _draw_groups(axes, points, looks[model], top, faint=bool(by))
        if not by:
            colour = looks[name]["color"]
            if (curve := smooth.get(name)) is not None:
                risk, observed, lower, upper = arrays(curve, "risk", "observed", "lower", "upper")
                axes.fill_between(risk, lower, upper, color=colour, alpha=0.15, linewidth=0)
                axes.plot(risk, observed, color=colour, linewidth=1.1)
            if name in bins:
                edges, shares = _steps(bins[name], "share")
                heights = 0.85 * _STRIP * top * shares / (np.nanmax([0, *shares]) or 1)
                axes.fill_between(edges, -_STRIP * top, heights - _STRIP * top, **_SHADED, linewidth=0)

    x = Span("Predicted risk, %", 0, top, 100)
    y = Span("Observed risk, %", -top * (0.02 if by else _STRIP), top, 100, floor=0)
    legend: dict[str, Look] = {model: as_points(style) for model, style in looks.items()}
    if not by:
        legend = {"Risk groups": {"color": INK, "marker": "o", "linestyle": ""}}
        legend |= {"Smooth curve": {"color": INK, "linewidth": 1.1}} if smooth else {}
        legend |= {
            "Perfect calibration": GUIDE,
            "Distribution of risk": {**_SHADED, "linewidth": 5},
        }
    return panels(list(parts), x, y, legend, draw)


def _draw_groups(axes: Axes, groups: pd.DataFrame, look: Look, top: float, faint: bool) -> None:
    expected, observed, lower, upper, least, most = arrays(
        groups, "expected", "observed", "lower", "upper", "expected_lower", "expected_upper"
    )
    axes.plot(
        np.concatenate([segments(expected, expected), segments(least, most)]),
        np.concatenate([segments(lower, upper), segments(observed, observed)]),
        color=look["color"],
        linewidth=0.7,
        alpha=0.35 if faint else 1,
    )
    axes.plot(expected, observed, **as_points(look), markersize=3 if faint else 3.8)
    if (beyond := observed > top).any():
        axes.plot(
            expected[beyond],
            [top] * beyond.sum(),
            color=look["color"],
            marker=10,
            linestyle="",
            clip_on=False,
        )


@styled()
def plot_risk_distribution(
    results: Results, horizon: float | None = None, *, by: str | None = None
) -> Figure:
    """Plot each model's predictions among those with and without the event, or in each level of `by`.

    Scores have scales of their own, so a figure that has risks omits them.

    Args:
        results: From `evaluate`.
        horizon: One of the study's horizons. Default: its first.
        by: The name of one of the study's subgroups, to show each of its levels. Default: everyone together.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    bins = rows_of(results, "risk_distribution", horizon, by)
    risks = bins[
        bins["model"].isin([name for name, model in results.models.items() if model.kind != "score"])
    ]
    bins = _as_heights(risks if len(risks) else bins)
    if bins["share"].isna().all():
        return notice("There is no distribution to show.")
    cuts = at_horizon(results.study.cuts, chosen_horizon(results, horizon), ()) if len(risks) else ()
    by_outcome = not by and bins["share_events"].notna().any()
    outlined = "share_events" if by_outcome else "share"
    top = 1.05 * np.nanmax([0.01, bins[outlined].max(), bins["share_nonevents"].max() * by_outcome])
    parts, looks = facets(results, bins)
    if not by:
        parts = {model: {model: rows} for model, rows in parts[""].items()}

    def draw(axes: Axes, index: int) -> None:
        for name, rows in list(parts.values())[index].items():
            if by_outcome:
                axes.fill_between(*_steps(rows, "share_nonevents"), **_SHADED, linewidth=0)
            axes.plot(
                *_steps(rows, outlined),
                **(as_line(looks[name]) if by else {"color": looks[name]["color"]}),
                linewidth=1,
            )
        axes.plot(segments(cuts, cuts), segments(0, [top] * len(cuts)), **GUIDE)

    legend = {name: as_line(style) for name, style in looks.items() if by}
    if by_outcome:
        legend = {"With the event (outline)": {"color": INK}, "Without": {**_SHADED, "linewidth": 5}}
    legend |= {f"Cuts: {', '.join(map(percent_text, cuts))}": GUIDE} if cuts else {}
    title, unit = ("Predicted risk, %", 100) if len(risks) else ("Score", 1)
    x = Span(title, bins["risk_from"].min(), bins["risk_to"].max(), unit)
    return panels(
        list(parts), x, Span("People, %", 0, top, 100), legend, draw, aspect=0.5 if len(parts) < 3 else 0.65
    )


def _as_heights(bins: pd.DataFrame) -> pd.DataFrame:
    """Merged bins spread their shares over the narrowest bin's width, so that area stands for people."""
    widths = (bins["risk_to"] - bins["risk_from"]).astype(float)
    spans = widths / widths.groupby(bins["model"]).transform("min")
    return bins.assign(**{name: bins[name] / spans for name in bins.filter(like="share").columns})


def _steps(bins: pd.DataFrame, column: str) -> tuple[Any, Any]:
    return np.column_stack(arrays(bins, "risk_from", "risk_to")).ravel(), bins[column].to_numpy().repeat(2)
