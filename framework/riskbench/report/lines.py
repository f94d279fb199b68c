"""The lines that a forest plot and its table share."""

import pandas as pd
from attrs import frozen

from riskbench.frames import records
from riskbench.study.results import Results
from riskbench.study.subgroups import subgroup_label
from riskbench.study.summary import horizon_text, rows_at


@frozen
class Line:
    label: str
    key: str | None = None
    """None for a heading."""
    indented: bool = False


def subgroup_lines(results: Results, horizon: float | None) -> list[Line]:
    """Keyed by the `subgroup` of results.csv."""
    present = set(rows_at(results.table, horizon)["subgroup"].unique())
    lines = [Line("Everyone", "")]
    for name, present_levels in results.subgroups[horizon].items():
        levels = {subgroup_label(name, level): level for level in present_levels}
        lines += [
            Line(name),
            *(Line(level, key, indented=True) for key, level in levels.items() if key in present),
        ]
    return lines


def variation_lines(results: Results) -> tuple[pd.DataFrame, list[Line]]:
    """The variations' rows for everyone, with a column `line` that holds their keys."""
    table = results.tables["variations"].query("subgroup == ''")
    table = table.assign(line=[f"{row.variation}\n{row.horizon}" for row in records(table)])
    horizons, lines = table.drop_duplicates("line").groupby("horizon", sort=False, dropna=False), []
    for _, rows in horizons:
        several, firsts = len(horizons) > 1, records(rows)
        lines += [Line(f"At {horizon_text(firsts[0].horizon)}")] if several else []
        lines += [Line(row.variation or "Main analysis", row.line, several) for row in firsts]
    return table, lines
