"""Grids that set models side by side: along subgroups or variations, and category against category."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd
from attrs import evolve

from riskbench.frames import records
from riskbench.metric import Metric
from riskbench.report.lines import Line
from riskbench.study.summary import (
    EMPTY,
    HIDDEN,
    Cell,
    Grid,
    Row,
    cells_by,
    column_spans,
    count_text,
    metric_label,
    model_columns,
    number_text,
)


def by_line(
    table: pd.DataFrame, lines: Sequence[Line], metrics: Mapping[str, Metric], models: Sequence[str]
) -> Grid:
    """A row for each line, with its counts, the cohort's metrics, and then each model's."""
    cells = cells_by(table, metrics, lambda row: (row.line, row.metric, row.model, row.reference))
    counts = {row.line: [Cell(count_text(row.n)), Cell(count_text(row.events))] for row in records(table)}
    names = list(table["metric"].unique())
    shared = [name for name in names if metrics[name].subject == "cohort"]
    own, pairs = [name for name in names if name not in shared], model_columns(table, models)
    columns = [*((name, "", "") for name in shared), *((name, *pair) for pair in pairs for name in own)]

    def cell(key: str, column: tuple[str, str, str]) -> Cell:
        found = cells.get((key, *column), Cell())
        return evolve(found, detail="") if column[0] == "expected" and len(own) > 1 else found

    rows = [
        Row(
            line.label,
            () if line.key is None else [*counts[line.key], *(cell(line.key, each) for each in columns)],
        )
        for line in lines
        if line.key is None or line.key in counts
    ]
    header = [model if model and len(own) == 1 else metric_label(metrics[name]) for name, model, _ in columns]
    before = 3 + len(shared)
    spans = (
        [("", before), *((model, len(own)) for model, _ in pairs)]
        if len(own) > 1
        else column_spans(pairs, before)
    )
    return Grid(("", "People", "Events", *header), rows, spans)


def reclassification_grid(table: pd.DataFrame) -> Grid:
    """One model's cells, with the reference's categories down the side."""
    labels, rows = list(table["model_label"].unique()), []
    for label, line in table.groupby("reference_label", sort=False):
        cells = records(line)
        rows.append(Row(f"{cells[0].reference}: {label}"))
        for title, column, unit, decimals in (
            ("People", "n", 1, 0),
            ("Events", "estimated_events", 1, 1),
            ("Non-events", "estimated_nonevents", 1, 1),
            ("Observed risk, %", "observed", 100, 2),
        ):
            values = (unit * getattr(cell, column) for cell in cells)
            texts = (
                HIDDEN
                if pd.isna(cell.n if column == "n" else cell.events)
                else EMPTY
                if math.isnan(value)
                else number_text(value, decimals)
                for cell, value in zip(cells, values, strict=True)
            )
            rows.append(
                Row(
                    title,
                    [Cell(text, marked=name == label) for text, name in zip(texts, labels, strict=True)],
                )
            )
    return Grid(("", *labels), rows, [("", 1), (table["model"].iloc[0], len(labels))])
