"""A study's main results on the terminal, within 80 columns."""

from collections.abc import Iterator

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table

from riskbench.report.console import console, plain
from riskbench.report.wording import estimand, people_text, title_of
from riskbench.study.results import Results
from riskbench.study.summary import Cell, cells_by, metric_label, percent_text, rows_at

WIDTH = 80

_ESTIMATES = ("eo_ratio", "calibration_slope", "auc")
_DIFFERENCES = ("auc", "nri")


def print_summary(results: Results) -> None:
    """Calibration and discrimination, and whatever metrics the study names."""
    screen = console(WIDTH)
    screen.print(plain(title_of(results), "bold"))
    if results.simulated:
        screen.print(plain("These data are simulated."))
    screen.print(plain(estimand(results)))
    for sentence in results.headlines:
        screen.print(plain(sentence, "bold"))
    named = results.study.metrics or ()
    for horizon in results.horizons:
        rows = rows_at(results.table, horizon).query("subgroup == '' and threshold.isna()")
        intervals = f"{percent_text(results.study.confidence)} confidence intervals"
        screen.print(plain(f"\n{people_text(results, horizon)}; {intervals}", "bold"))
        for reference, part in rows.groupby("reference"):
            wanted = dict.fromkeys([*(_DIFFERENCES if reference else _ESTIMATES), *named])
            names = [name for name in wanted if name in set(part["metric"])]
            valued = [name for name in names if name in set(part.dropna(subset="estimate")["metric"])]
            for table in _tables(results, part, valued or names, screen):
                screen.print(table, "")
    for name, model in results.models.items():
        if model.cautions:
            screen.print(plain(f"{name}: {' '.join(model.cautions)}"))
    for note in results.notes:
        screen.print(plain(note))


def _tables(results: Results, rows: pd.DataFrame, names: list[str], screen: Console) -> Iterator[Table]:
    """As many metrics side by side as fit without folding."""
    unbounded = screen.options.update_width(10 * WIDTH)
    while names:
        for count in range(min(len(names), 4), 0, -1):
            table = _table(results, rows[rows["metric"].isin(names[:count])], names[:count])
            if screen.measure(table, options=unbounded).maximum <= WIDTH:
                break
        names = names[count:]
        yield table


def _table(results: Results, rows: pd.DataFrame, names: list[str]) -> Table:
    cells = cells_by(rows, results.metrics, lambda row: (row.metric, row.model))
    reference = rows["reference"].iloc[0]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(plain(reference and f"Against {reference}"), overflow="fold", max_width=24)
    for name in names:
        table.add_column(plain(metric_label(results.metrics[name])), overflow="fold")
    for model in [model for model in rows["model"].unique() if model] or [""]:
        found = (cells.get((name, model)) or cells.get((name, ""), Cell()) for name in names)
        table.add_row(plain(model), *(plain(cell.brief) for cell in found))
    return table
