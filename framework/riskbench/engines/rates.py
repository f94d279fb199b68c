"""Incidence and competing rates, from tables or curves, on one grid of groups and ages."""

import math
from collections.abc import Mapping
from typing import Literal, Self

import numpy as np
from attrs import frozen

from riskbench.columns import FloatArray
from riskbench.config.expression import Expression
from riskbench.engines.schedule import MAX_VALUES, YEARS, Keys, Schedule, every_group, group_of
from riskbench.engines.variables import Variables
from riskbench.spec.schema import Sourced
from riskbench.spec.tables import SpecTable

MAX_COMPETING = 20


@frozen(kw_only=True)
class Rates(Sourced):
    per: float
    """The person-years that a rate refers to: 1, 100 for percent a year, or 100000."""
    table: SpecTable
    """Columns `from_age` and `to_age` (or `age`), any variables that it is split by, and the numbers."""
    rate: Expression | None = None
    """A formula in the table's columns and `age`. Default: the column `rate`."""

    def __attrs_post_init__(self) -> None:
        if self.per <= 0:
            raise self.place.at("per").error(f"found {self.per:g}, expected person-years such as 1 or 100000")

    def schedule(self, variables: Variables, part_of_year: float) -> Schedule:
        """Rates per person-year."""
        formula = self.rate or Expression("rate", self.place)
        read = Schedule.of(self.table, formula, variables, part_of_year=part_of_year)
        if not read.by_age:
            raise self.table.place.error("rates need the columns from_age and to_age, or the column age")
        _require_no_gap(read, self.table)
        if (highest := np.nanmax(read.values)) > self.per:
            raise self.place.at("per").error(
                f"a rate of {highest:g} per {self.per:g} is above 1 a year; check `per`"
            )
        return Schedule(read.keys, read.values / self.per)


@frozen(kw_only=True)
class CompetingRates(Rates):
    scaled: bool = False
    """Whether a person's relative risk multiplies this rate too."""


@frozen(kw_only=True)
class Attributable(Sourced):
    """The share of incidence that the risk factors account for. The rest is the baseline."""

    table: SpecTable
    fraction: Expression | None = None
    """A formula in the table's columns. Default: the column `fraction`."""

    def schedule(self, variables: Variables) -> Schedule:
        """One minus the fraction, which exceeds 1 where the factors are protective."""
        written = self.fraction or Expression("fraction", self.place)
        read = Schedule.of(self.table, Expression(f"1 - ({written.text})", written.place), variables)
        _require_no_gap(read, self.table)
        return read


Rule = Literal["exact", "yearly", "icare"]


@frozen(eq=False)
class Hazards:
    """Per person-year, by group and year of age. NaN where there are none, as in the last group."""

    keys: Keys
    incidence: FloatArray
    baseline_share: FloatArray
    """What turns the population's incidence into that of a person whose relative risk is 1."""
    scaled: FloatArray
    """Competing events that the relative risk multiplies."""
    competing: FloatArray

    @classmethod
    def of(
        cls,
        incidence: Rates,
        competing: Mapping[str, CompetingRates],
        attributable: Attributable | None,
        variables: Variables,
        rule: Rule,
    ) -> Self:
        incidence.place.at_most(MAX_COMPETING, len(competing), "blocks of competing rates")
        part_of_year = 0.5 if rule == "exact" else 0.0
        own = incidence.schedule(variables, part_of_year)
        others = [(rates.scaled, rates.schedule(variables, part_of_year)) for rates in competing.values()]
        shares = [attributable.schedule(variables)] if attributable else []
        schedules = [own, *shares, *(schedule for _, schedule in others)]
        keys = {name: levels for schedule in schedules for name, levels in schedule.keys.items()}
        size = math.prod(map(len, keys.values())) * YEARS
        incidence.place.at_most(MAX_VALUES, size, "rates by group and year of age")
        groups = every_group(keys)

        def laid_out(schedule: Schedule) -> FloatArray:
            values = schedule.values[group_of(groups, schedule.keys), :, 0]
            return np.vstack([values, np.full(values.shape[1], np.nan)])

        zero = laid_out(own) * 0
        hazards = cls(
            keys,
            laid_out(own),
            zero + (laid_out(shares[0]) if shares else 1),
            sum((laid_out(schedule) for scaled, schedule in others if scaled), zero),
            sum((laid_out(schedule) for scaled, schedule in others if not scaled), zero),
        )
        if np.isnan(hazards.baseline_share + hazards.scaled + hazards.competing)[:-1].all(axis=1).any():
            raise incidence.table.place.error("the incidence and the other tables have no age in common")
        return hazards


def _require_no_gap(schedule: Schedule, table: SpecTable) -> None:
    for values in schedule.values[:, :, 0]:
        ages = np.flatnonzero(~np.isnan(values))
        if (gaps := ages[:-1][np.diff(ages) > 1]).size:
            raise table.place.error(
                f"no row covers age {gaps[0] + 1}; a band ends where the next begins, so 50-54 is 50 to 55"
            )
