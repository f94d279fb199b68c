"""The flow diagram: from the rows that were read to the people who were compared."""

from typing import Any

from matplotlib.figure import Figure

from riskbench.frames import records
from riskbench.report.figures.selection import chosen_horizon
from riskbench.report.figures.sheet import GREY, LINE, Sheet, styled, wrapped
from riskbench.study.results import Results
from riskbench.study.summary import count_text

_STAGE = (0.02, 2.1)
_ASIDE = (2.5, 7.15)
_STAGE_HEIGHT = 0.44
_STROKE: dict[str, Any] = {"color": GREY, "linewidth": 0.7}


@styled()
def plot_flow(results: Results, horizon: float | None = None) -> Figure:
    """Draw the flow of participants. Each excluded person is counted under the first reason that applies.

    Args:
        results: From `evaluate`.
        horizon: One of the study's horizons. Default: its first.

    Returns:
        A matplotlib figure, which holds only a message if there is nothing to show.
    """
    horizon = chosen_horizon(results, horizon)
    flow = results.tables["flow"]
    flow = flow[flow["horizon"].isna() | (flow["horizon"] == horizon)]
    steps = {step: records(rows) for step, rows in flow.groupby("step")}
    titles = {"read": "Rows read", "eligible": "Eligible", "compared": "Compared"}
    asides = {
        "eligible": _reasons(steps.get("excluded", [])),
        "compared": _reasons(steps.get("left out", [])),
    }
    if not all(asides.values()):
        del titles["eligible"]
        asides = {"compared": asides["eligible"] or asides["compared"]}
    gaps = {
        step: LINE * sum(len(lines) for _, lines in reasons) + 0.4 if reasons else 0.3
        for step, reasons in asides.items()
    }
    sheet, y, middle = Sheet(len(titles) * _STAGE_HEIGHT + sum(gaps.values()) + 0.08), 0.04, sum(_STAGE) / 2
    for step, title in titles.items():
        if gap := gaps.get(step):
            _arrow(sheet, (middle, y), (middle, y + gap), "v")
            if asides[step]:
                _draw_aside(sheet, asides[step], middle, y, gap)
            y += gap
        _box(sheet, _STAGE, y, y + _STAGE_HEIGHT)
        sheet.text(middle, y + 0.14, [title], ha="center")
        sheet.text(middle, y + 0.3, [count_text(steps[step][0].n)], ha="center", weight="bold")
        y += _STAGE_HEIGHT
    return sheet.figure


def _reasons(rows: list[Any]) -> list[tuple[Any, list[str]]]:
    return [(row.n, wrapped(row.reason, _ASIDE[1] - _ASIDE[0] - 1, most=5)) for row in rows]


def _draw_aside(
    sheet: Sheet, reasons: list[tuple[Any, list[str]]], stem: float, top: float, gap: float
) -> None:
    _arrow(sheet, (stem, top + gap / 2), (_ASIDE[0], top + gap / 2), ">")
    _box(sheet, _ASIDE, top + 0.1, top + gap - 0.1)
    y = top + 0.2 + LINE / 2
    for count, lines in reasons:
        sheet.text(_ASIDE[0] + 0.72, y, [count_text(count)], ha="right", weight="bold")
        sheet.text(_ASIDE[0] + 0.84, y, lines)
        y += LINE * len(lines)


def _box(sheet: Sheet, sides: tuple[float, float], top: float, bottom: float) -> None:
    left, right = sides
    sheet.line([left, right, right, left, left], [top, top, bottom, bottom, top], **_STROKE)


def _arrow(sheet: Sheet, start: tuple[float, float], end: tuple[float, float], head: str) -> None:
    x, y = end[0] - 0.03 * (head == ">"), end[1] - 0.03 * (head == "v")
    sheet.line([start[0], x], [start[1], y], marker=head, markevery=[1], markersize=4.5, **_STROKE)
