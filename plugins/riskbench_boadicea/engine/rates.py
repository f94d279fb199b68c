"""Tables by age, and perhaps by birth cohort: incidence, mortality and tumour markers."""

from pathlib import Path
from typing import Self

import numpy as np
from attrs import frozen

from riskbench import InputError
from riskbench.toolkit import FloatArray, IntArray, Place, TableFile, choices

AGE, COHORT = "age", "birth_decade"
PER = 100_000
WIDEST_LAST_BAND = 10


@frozen(eq=False)
class Rates:
    cohorts: FloatArray
    """The first year of birth of each; the earliest also serves those born before it."""
    yearly: FloatArray
    """(cohorts, whole ages), per person."""

    @classmethod
    def read(cls, table: TableFile, column: str, end_age: int) -> Self:
        born = table.numbers(COHORT) if COHORT in table.names else np.zeros(len(table.text(AGE)))
        ages, values, cohorts = table.numbers(AGE), column_within(table, column, PER), np.unique(born)
        yearly = []
        for cohort in cohorts:
            starts, rates = ages[born == cohort], values[born == cohort]
            which = f" for those born from {cohort:g}" if len(cohorts) > 1 else ""
            if len(np.unique(starts)) < len(starts):
                raise InputError(f"{table.path}: an age is listed twice{which}; name cohorts in {COHORT}")
            if starts.max() < end_age - WIDEST_LAST_BAND:
                raise InputError(
                    f"{table.path}: the ages stop at {starts.max():g}{which}; give rates up to {end_age}"
                )
            yearly.append(steps(starts, rates, np.arange(end_age), below=0.0) / PER)
        return cls(cohorts, np.array(yearly))

    def cohort(self, born: FloatArray) -> IntArray:
        return np.searchsorted(self.cohorts[1:], born, side="right")


def steps(starts: FloatArray, values: FloatArray, ages: IntArray, below: float) -> FloatArray:
    """Each value holds from its start up to the next."""
    order = np.argsort(starts)
    return np.concatenate([[below], values[order]])[np.searchsorted(starts[order], ages, side="right")]


def column_within(table: TableFile, column: str, highest: float) -> FloatArray:
    values = table.numbers(column)
    if len(wrong := values[(values < 0) | (values > highest)]):
        raise InputError(f"{table.path}, {column}: found {wrong[0]:g}, expected 0 to {highest:,}")
    return values


def own_table(option: str, name: str, allowed: list[str]) -> TableFile:
    """The table that an option names. Any of the `allowed` columns may be there, and no others."""
    path = Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"option {option}: there is no file {path}")
    table = TableFile(path, Place(keys=(f"option {option}",)))
    columns = [column for column in table.names if column not in (AGE, COHORT)]
    for column in columns or [""]:
        if column not in allowed:
            raise InputError(f"{path}: found the column {column!r}; beside {AGE}, {choices(column, allowed)}")
    if max(table.numbers(column).max() for column in columns) < 1:
        raise InputError(f"{path}: every rate is below 1; give them per {PER:,} person-years")
    return table
