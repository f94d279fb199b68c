"""Who is excluded, and why. Reasons are ordered, and a row counts under the first that applies."""

from collections.abc import Iterable, Mapping

import numpy as np
from attrs import frozen

from riskbench.columns import BoolArray, Categories, FloatArray
from riskbench.config.expression import Expression
from riskbench.data.faults import Faults
from riskbench.data.mapping.columns import MappedColumns
from riskbench.errors import Problems
from riskbench.parsing.spelling import YES_NO, code_key


@frozen
class Flow:
    """How many rows were read, and how many were excluded.

    Attributes:
        total: The number of rows before any exclusion.
        excluded: Counts by reason, in order. A row counts under its first reason only. Each of the study's
            rules is listed, even if it excluded nobody.
    """

    total: int
    excluded: Mapping[str, int]

    @property
    def remaining(self) -> int:
        """The number of rows that were not excluded."""
        return self.total - sum(self.excluded.values())


def rule_label(name: str) -> str:
    return f"not met: {name}"


def apply_rules(columns: MappedColumns, problems: Problems) -> dict[str, BoolArray]:
    """The rows that the reader, the preparations and each `include` rule exclude."""
    exclusions = dict(columns.table.exclusions)
    certain, faults = dict(exclusions), Faults()
    for name, rule in columns.settings.include.items():
        with problems.gathering():
            holds = truth_of(rule, columns, faults)
            exclusions[rule_label(name)] = certain[rule_label(name)] = holds == 0
            exclusions[f"unknown whether met: {name}"] = np.isnan(holds)
    # An unreadable cell makes its rule unknown. It is still reported, unless another rule excludes the row.
    with problems.gathering():
        faults.raise_any(remaining(certain, len(columns)))
    return exclusions


def truth_of(rule: Expression, columns: MappedColumns, faults: Faults) -> FloatArray:
    """1 where the rule holds, 0 where it does not, and NaN where that is unknown."""
    labels = columns.evaluate(rule, faults)
    if not isinstance(labels, Categories):
        return np.abs(np.sign(labels))
    if not all(code_key(level) in YES_NO for level in labels.levels):
        raise rule.place.error(
            f'{rule.text!r} gives a category; compare it, as in {rule.text} == "{labels.levels[0]}"'
        )
    return labels.lookup(YES_NO[code_key(level)] for level in labels.levels)


def remaining(exclusions: Mapping[str, BoolArray], size: int) -> BoolArray:
    kept = np.ones(size, dtype=bool)
    for rows in exclusions.values():
        kept &= ~rows
    return kept


def flow_of(exclusions: Mapping[str, BoolArray], size: int, rules: Iterable[str]) -> Flow:
    counts = Categories.first_of(exclusions, size).counts() if exclusions else {}
    listed = {*counts, *map(rule_label, rules)}
    return Flow(size, {reason: counts.get(reason, 0) for reason in exclusions if reason in listed})
