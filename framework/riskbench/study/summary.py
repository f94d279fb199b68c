"""Results as rounded text in grids, for the report, the terminal and notebooks alike."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from attrs import Factory, frozen

from riskbench.metric import Metric

HIDDEN = "*"
EMPTY = "–"

_IN_PERCENT = {
    *(
        "observed",
        "expected",
        "ici",
        "e50",
        "e90",
        "share_above_cut",
        "sensitivity",
        "specificity",
        "ppv",
        "npv",
    ),
    *("reclassified_correctly", "reclassified_incorrectly"),
}


@frozen
class Cell:
    text: str = ""
    detail: str = ""
    """Such as an interval, set more quietly."""
    note: str = ""
    p_value: str = ""
    marked: bool = False

    def __str__(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


@frozen
class Row:
    label: str
    cells: Sequence[Cell] = ()
    """A row without cells is a heading."""


@frozen
class Grid:
    header: Sequence[str]
    """The first names the column of labels."""
    rows: list[Row] = Factory(list)
    spans: Sequence[tuple[str, int]] = ()
    """A line above the header: each title with the number of columns that it covers."""
    prose: bool = False
    """Whether the cells hold words, and not numbers."""

    def frame(self) -> pd.DataFrame:
        cells = [[str(cell) for cell in row.cells] for row in self.rows]
        above = [title for title, count in self.spans for _ in range(count)][1:]
        columns = pd.MultiIndex.from_arrays([above, self.header[1:]]) if above else self.header[1:]
        return pd.DataFrame(cells, [row.label for row in self.rows], columns)


def records(table: pd.DataFrame) -> list[Any]:
    return list(table.itertuples(index=False))


def at_horizon(table: pd.DataFrame, horizon: float | None) -> pd.DataFrame:
    return table if horizon is None else table[table["horizon"] == horizon]


def horizon_text(horizon: float | None) -> str:
    return f"{horizon:g} year{'s' * (horizon != 1)}" if horizon else ""


def count_text(count: Any) -> str:
    return HIDDEN if pd.isna(count) else f"{count:,.0f}"


def percent_text(share: float) -> str:
    return f"{100 * share:.4g}%"


def number_text(value: float, decimals: int, signed: bool = False) -> str:
    if math.isnan(value):
        return EMPTY
    form = ".2g" if abs(value) >= 1e6 else f",.{decimals}f"
    return format(value, "+" * (signed and round(value, decimals) != 0) + "z" + form).replace("-", "−")


def metric_label(metric: Metric, threshold: float = math.nan) -> str:
    if not math.isnan(threshold):
        at = "" if metric.label.endswith("at or above") else "at "
        return f"{metric.label} {at}{percent_text(threshold)}" + ", %" * (metric.name in _IN_PERCENT)
    return metric.label + ", %" * (metric.name in _IN_PERCENT)


def estimate_cells(rows: Sequence[Any], metric: Metric) -> list[Cell]:
    """Rows of one metric, rounded alike: to the second digit of their typical margin of error."""
    unit = 100 if metric.name in _IN_PERCENT else 1
    margins = _positive((row.upper - row.lower) / 2 for row in rows) or _positive(
        abs(row.estimate) / 3 for row in rows
    )
    typical = unit * margins[(len(margins) - 1) // 2] if margins else 1
    decimals = min(max(1 - math.floor(math.log10(2 * typical)), 1 if unit > 1 else 2), 4 if unit > 1 else 6)

    def cell(row: Any) -> Cell:
        if row.note.startswith("suppressed"):
            return Cell(HIDDEN)
        contrast = bool(row.reference) and metric.subject == "model" and not math.isnan(row.estimate)
        text = number_text(unit * row.estimate, decimals, signed=contrast and metric.scale == "linear")
        lower, upper = (number_text(unit * limit, decimals) for limit in (row.lower, row.upper))
        p_value = (
            ""
            if math.isnan(row.p_value)
            else "p < 0.001"
            if row.p_value < 0.001
            else f"p = {row.p_value:.2g}"
        )
        interval = "" if math.isnan(row.lower) else f"{lower} to {upper}"
        return Cell(
            "×" * (contrast and metric.scale == "log") + text,
            interval,
            row.note,
            p_value * bool(row.reference),
        )

    return [cell(row) for row in rows]


def _positive(values: Iterable[float]) -> list[float]:
    return sorted(value for value in values if 1e-12 < value < math.inf)


def cells_by(
    table: pd.DataFrame, metrics: Mapping[str, Metric], key: Callable[[Any], Any]
) -> dict[Any, Cell]:
    """Every row as a cell under its key. Each metric has one rounding, and its differences another."""
    alike: dict[tuple[str, bool], list[Any]] = {}
    for row in records(table):
        alike.setdefault((row.metric, bool(row.reference)), []).append(row)
    return {
        key(row): cell
        for (name, _), rows in alike.items()
        for row, cell in zip(rows, estimate_cells(rows, metrics[name]), strict=True)
    }


def by_model(table: pd.DataFrame, metrics: Mapping[str, Metric], models: Sequence[str]) -> Grid:
    """A row for each metric and threshold; a column for each model, and then for each difference."""

    def line(row: Any) -> tuple[str, str]:
        return row.metric, metric_label(metrics[row.metric], row.threshold)

    cells = cells_by(table, metrics, lambda row: (line(row), row.model, row.reference))
    columns = model_columns(table, models) or [(model, "") for model in models]
    ordered = records(table.sort_values("threshold", kind="stable", na_position="first"))
    rows = [
        Row(
            each[1],
            [cells.get((each, *column)) or cells.get((each, "", column[1]), Cell()) for column in columns],
        )
        for each in dict.fromkeys(map(line, ordered))
    ]
    return Grid(("", *(model for model, _ in columns)), rows, column_spans(columns))


def model_columns(table: pd.DataFrame, models: Sequence[str]) -> list[tuple[str, str]]:
    """The pairs of model and reference that have rows, in the study's order and with differences last."""
    present = dict.fromkeys(zip(table["model"], table["reference"], strict=True))
    return sorted((pair for pair in present if pair[0]), key=lambda pair: (pair[1], models.index(pair[0])))


def column_spans(columns: Sequence[tuple[str, str]], before: int = 1) -> list[tuple[str, int]]:
    counts = Counter(reference for _, reference in columns)
    spans = [(f"Against {reference}", count) for reference, count in counts.items() if reference]
    return [("", before + counts[""]), *spans] if spans else []
