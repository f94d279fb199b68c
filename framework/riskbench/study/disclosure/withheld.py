"""What is withheld when analyses stand side by side, and the count of all that a study withholds."""

from collections.abc import Mapping

import pandas as pd

from riskbench.frames import records
from riskbench.study.disclosure.ledger import blanked, without_estimates
from riskbench.study.limits import Limits
from riskbench.study.tables.curve_columns import WITHHELD_COLUMNS


def of_variations(table: pd.DataFrame, limits: Limits) -> pd.DataFrame:
    """An analysis of all but a few of another's people would describe those few by subtraction."""
    if not limits.fewest or table.empty:
        return table
    if limits.hides_counts:
        table = table[table["subgroup"] == ""]
    rows, shown, near = records(table.fillna({"horizon": 0, "n": 0})), dict[object, set[int]](), []
    for row in rows:
        sizes = shown.setdefault((row.horizon, row.subgroup), set())
        # A cohort too small to divide keeps its results.
        divisible = [size for size in sizes if row.subgroup or size >= 2 * limits.fewest]
        near.append(any(0 < abs(row.n - size) < limits.fewest for size in divisible))
        sizes.update([] if near[-1] else [row.n])
    hidden = pd.Series(near, table.index)
    for column in ("n", "events") if limits.hides_counts else ():
        counts = table[column].dropna().unique()
        close = [count for at, count in enumerate(counts) if any(abs(counts[:at] - count) < limits.count)]
        hidden |= table[column].isin(close) & (table["variation"] != "")
    return blanked(without_estimates(table, near), hidden, "n", "events")


def withheld(
    whole: Mapping[str, pd.DataFrame], shown: Mapping[str, pd.DataFrame], of_curves: pd.DataFrame | None
) -> pd.DataFrame:
    """For each table, how many points were merged, and how many curves, rows and values are not shown.

    The rows that are `shown` keep their index in the `whole` tables.
    """
    counts = [] if of_curves is None else [*of_curves.itertuples(index=False, name=None)]
    for name, before in whole.items():
        after = shown[name]
        counts.append((name, "rows left out", len(before) - len(after)))
        emptied = (after.isna() & before.loc[after.index].notna()).any(axis=1)
        counts.append((name, "rows with hidden values", int(emptied.sum())))
    table = pd.DataFrame(counts, columns=WITHHELD_COLUMNS).query("count > 0")
    totals = table.groupby(["table", "what"], as_index=False)[["count"]].sum()
    return totals.sort_values(
        "table", key=lambda names: names.map(list(whole).index), kind="stable", ignore_index=True
    )
