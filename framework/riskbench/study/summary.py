"""Results as rounded text in grids, for the report, the terminal and notebooks alike."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median_low
from typing import Any

import pandas as pd
from attrs import Factory, frozen

from riskbench.frames import records
from riskbench.metric import Metric
from riskbench.study.notes import SUPPRESSED

HIDDEN = "*"
EMPTY = "–"


@frozen
class Cell:
    text: str = ""
    detail: str = ""
    """Secondary text, such as a confidence interval."""
    note: str = ""
    p_value: str = ""
    marked: bool = False
    brief: str = ""
    """The estimate and its interval in fewer characters, for the terminal."""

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
        cells = [[str(cell) for cell in row.cells] or [""] * len(self.header[1:]) for row in self.rows]
        above = [title for title, count in self.spans for _ in range(count)][1:]
        header = list(self.header[1:])
        columns = pd.MultiIndex.from_arrays([above, header]) if above else header
        return pd.DataFrame(cells, [row.label for row in self.rows], columns)


def rows_at(table: pd.DataFrame, horizon: float | None) -> pd.DataFrame:
    return table if horizon is None else table[table["horizon"] == horizon]


def horizon_text(horizon: float | None) -> str:
    return f"{horizon:g} year{'' if horizon == 1 else 's'}" if horizon else ""


def count_text(count: Any) -> str:
    return HIDDEN if pd.isna(count) else f"{count:,.0f}"


def percent_text(share: float) -> str:
    return f"{100 * share:.4g}%"


def number_text(value: float, decimals: int, signed: bool = False) -> str:
    if math.isnan(value):
        return EMPTY
    form = ".2g" if abs(value) >= 1e6 else f",.{decimals}f"
    sign = "+" if signed and round(value, decimals) != 0 else ""
    return format(value, f"{sign}z{form}").replace("-", "−")


def metric_label(metric: Metric) -> str:
    return f"{metric.label},\N{NO-BREAK SPACE}%" if metric.unit == "percent" else metric.label


def estimate_cells(rows: Sequence[Any], metric: Metric) -> list[Cell]:
    """Rows of one metric, rounded alike: to the second digit of their typical interval's width."""
    unit = 100 if metric.unit == "percent" else 1
    sizes = _positive(unit * abs(row.estimate) for row in rows) or [1]
    widths = _positive(unit * (row.upper - row.lower) for row in rows) or sizes
    decimals = 1 - math.floor(math.log10(median_low(widths)))
    fewest, most = (1, 2 if sizes[-1] > 0.1 else 4) if unit > 1 else (2, 6)
    decimals = min(max(decimals, fewest), most)

    def cell(row: Any) -> Cell:
        if row.note == SUPPRESSED:
            return Cell(HIDDEN, brief=HIDDEN)
        contrast = bool(row.reference) and metric.subject == "model" and not math.isnan(row.estimate)
        text = number_text(unit * row.estimate, decimals, signed=contrast and metric.scale == "linear")
        lower, upper = (number_text(unit * limit, decimals) for limit in (row.lower, row.upper))
        text = f"×{text}" if contrast and metric.scale == "log" else text
        return Cell(
            text,
            "" if math.isnan(row.lower) else f"{lower} to {upper}",
            row.note,
            _p_text(row.p_value) if row.reference else "",
            brief=text if math.isnan(row.lower) else f"{text} ({lower}, {upper})",
        )

    return [cell(row) for row in rows]


def _p_text(p_value: float) -> str:
    return (
        "" if math.isnan(p_value) else "<0.001" if p_value < 0.001 else f"{p_value:.{2 + (p_value < 0.1)}f}"
    )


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
    """A row for each metric, under each threshold; a column for each model, and then for each difference."""
    table = table.assign(threshold=table["threshold"].fillna(0))
    cells = cells_by(table, metrics, lambda row: (row.threshold, row.metric, row.model, row.reference))
    columns = model_columns(table, models) or [(model, "") for model in models]
    rows = []
    for threshold, names in table.groupby("threshold")["metric"]:
        rows += [Row(f"At {percent_text(threshold)}")] if threshold else []  # type: ignore[arg-type]
        for name in names.unique():
            line = [
                cells.get((threshold, name, model, reference))
                or cells.get((threshold, name, "", reference), Cell())
                for model, reference in columns
            ]
            rows.append(Row(metric_label(metrics[name]), line))
    return Grid(("", *(model for model, _ in columns)), rows, column_spans(columns))


def model_columns(table: pd.DataFrame, models: Sequence[str]) -> list[tuple[str, str]]:
    """The pairs of model and reference that have rows, in the study's order and with differences last."""
    present = dict.fromkeys(zip(table["model"], table["reference"], strict=True))
    return sorted((pair for pair in present if pair[0]), key=lambda pair: (pair[1], models.index(pair[0])))


def column_spans(columns: Sequence[tuple[str, str]], before: int = 1) -> list[tuple[str, int]]:
    counts = Counter(reference for _, reference in columns)
    spans = [(f"Against {reference}", count) for reference, count in counts.items() if reference]
    return [("", before + counts[""]), *spans] if spans else []
