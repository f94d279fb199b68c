"""Which rows of a results table go in which panel of a figure."""

import pandas as pd

from riskbench.columns import FloatArray
from riskbench.errors import InputError, choices
from riskbench.report.figures.sheet import Look, look
from riskbench.study.results import Results
from riskbench.study.subgroups import subgroup_label
from riskbench.study.summary import rows_at


def chosen_horizon(results: Results, horizon: float | None) -> float | None:
    """Default: the study's first."""
    if horizon is not None and horizon not in results.horizons:
        known = (f"{each:g}" for each in results.horizons if each)
        raise InputError(f"the study has no horizon {horizon!r}; {choices(str(horizon), known)}")
    return horizon or results.horizons[0]


def levels_of(results: Results, by: str, horizon: float | None) -> dict[str, str]:
    """The levels of a subgroup, under their labels in the tables."""
    subgroups = results.subgroups[horizon]
    if by not in subgroups:
        raise InputError(f"the study has no subgroup {by!r}; {choices(by, subgroups)}")
    return {subgroup_label(by, level): level for level in subgroups[by]}


def rows_of(results: Results, name: str, horizon: float | None, by: str | None = None) -> pd.DataFrame:
    """A table's rows for everyone, or for the levels of one subgroup, which the column `level` names."""
    horizon = chosen_horizon(results, horizon)
    table, levels = (
        rows_at(results.tables[name], horizon),
        levels_of(results, by, horizon) if by else {"": ""},
    )
    rows = table[table["subgroup"].isin(levels)]
    return rows.assign(level=rows["subgroup"].map(levels))


def split(table: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    return {str(name): rows for name, rows in table.groupby(column, sort=False)}


def model_looks(results: Results) -> dict[str, Look]:
    """A model looks the same in every figure."""
    names = dict.fromkeys(name for each in results.analyses for name in each.models)
    return {name: look(index) for index, name in enumerate(names)}


def models_in(results: Results, table: pd.DataFrame) -> dict[str, Look]:
    present = set(table["model"].unique())
    return {name: style for name, style in model_looks(results).items() if name in present}


def facets(
    results: Results, table: pd.DataFrame
) -> tuple[dict[str, dict[str, pd.DataFrame]], dict[str, Look]]:
    """Panels of curves, and the curves' looks. There is a panel for each level or each model: the fewer."""
    levels, models = table["level"].unique(), models_in(results, table)
    if len(levels) <= len(models):
        return {level: split(rows, "model") for level, rows in split(table, "level").items()}, models
    looks = {level: look(index) for index, level in enumerate(levels)}
    return {model: split(rows, "level") for model, rows in split(table, "model").items()}, looks


def arrays(table: pd.DataFrame, *columns: str) -> list[FloatArray]:
    return [table[column].to_numpy(dtype=float) for column in columns]
