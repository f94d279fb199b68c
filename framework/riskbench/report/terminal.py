"""A study's main results on the terminal, within 80 columns."""

import pandas as pd
from rich import box
from rich.table import Table

from riskbench.metric import Metric
from riskbench.report.console import console, plain
from riskbench.report.wording import estimand, people_text, title_of
from riskbench.study.results import Results
from riskbench.study.summary import at_horizon, cells_by, metric_label, model_columns

WIDTH = 80

_HEADLINE = ("eo_ratio", "calibration_slope", "auc", "ipa", "nri")


def print_summary(results: Results) -> None:
    run, screen = results.main.run, console(WIDTH)
    screen.print(plain(title_of(run), "bold"))
    for sentence in filter(None, ("These data are simulated." * run.cohort.simulated, estimand(run))):
        screen.print(plain(sentence))
    for horizon in results.horizons:
        rows = at_horizon(results.table, horizon).query("subgroup == '' and threshold.isna()")
        screen.print(
            plain(f"\n{people_text(results, horizon)}; {run.study.confidence * 100:g}% intervals", "bold")
        )
        metrics = _shown(results, rows)
        while metrics:
            # As many metrics side by side as fit without folding.
            tables = (_table(results, rows, metrics[:count]) for count in range(min(len(metrics), 3), 0, -1))
            table = next(
                table
                for table in tables
                if len(table.columns) == 2
                or screen.measure(table, options=screen.options.update_width(999)).maximum <= WIDTH
            )
            metrics = metrics[len(table.columns) - 1 :]
            screen.print(table, "")
    for name, cautions in run.cautions.items():
        if cautions:
            screen.print(plain(f"{name}: {' '.join(cautions)}"))
    for note in results.notes:
        screen.print(plain(note))


def _shown(results: Results, rows: pd.DataFrame) -> list[Metric]:
    """The headline metrics that have a value, and those that the study names."""
    valued = set(rows.dropna(subset="estimate")["metric"])
    names = [*(name for name in _HEADLINE if name in valued), *(results.main.run.study.metrics or ())]
    return [results.metrics[name] for name in dict.fromkeys(names or ["auc"]) if name in set(rows["metric"])]


def _table(results: Results, rows: pd.DataFrame, metrics: list[Metric]) -> Table:
    rows = rows[rows["metric"].isin([metric.name for metric in metrics])]
    cells = cells_by(rows, results.metrics, lambda row: (row.metric, row.model, row.reference))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(overflow="fold", max_width=24)
    for metric in metrics:
        table.add_column(plain(metric_label(metric)), overflow="fold")
    last = ""
    for model, reference in model_columns(rows, list(results.main.run.entrants)) or [("", "")]:
        if reference != last:
            table.add_row(plain(f"against {(last := reference)}", "italic"))
        found = (
            cells.get((metric.name, model, reference)) or cells.get((metric.name, "", reference), "")
            for metric in metrics
        )
        table.add_row(
            plain("  " * bool(reference) + model), *(plain(str(cell).replace(" to ", ", ")) for cell in found)
        )
    return table
