"""Table 1: the people's characteristics by outcome, and those of each model's development cohort."""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from riskbench.columns import Categories, Column, FloatArray, is_unknown
from riskbench.spec.schema import Input
from riskbench.study.comparison import ALL, Comparison
from riskbench.study.settings import Subgroup
from riskbench.study.subgroups import UNKNOWN, with_unknown
from riskbench.study.tables.participants import QUARTILES, crossed_counts, known_sorted, quartiles

KNOWN = "known"
MEDIAN = "median"
NOT_APPLICABLE = "not applicable"
MOST_LEVELS = 60

_COUNT_LEVELS = ("0", "1", "2", "3 or more")
_WHOLE_NUMBERS = re.compile(r"(?P<low>\d+)(?:[-–](?P<high>\d+)|(?P<open> or more| and over|\+))?")


def characteristics(comparison: Comparison) -> pd.DataFrame:
    """A row for each level and outcome. A measurement also has the level `median`, with its quartiles."""
    records = [
        {"characteristic": group.name, **record}
        for group in _chosen(comparison)
        for record in _records(comparison, group)
    ]
    return pd.DataFrame(
        records, columns=["characteristic", "level", "outcome", "n", "share", *QUARTILES]
    ).astype({"n": "Int64"})


def development(comparison: Comparison) -> pd.DataFrame:
    """As each spec prints it. The rows without a characteristic give the cohort's size and events."""
    records = []
    for name, spec in comparison.specs.items():
        if cohort := spec.development:
            sizes = {"people": cohort.size, "events": cohort.events}
            printed = {"": {level: f"{size:,}" for level, size in sizes.items() if size is not None}}
            for characteristic, levels in {**printed, **cohort.characteristics}.items():
                records += [(name, cohort.source, characteristic, *item) for item in levels.items()]
    return pd.DataFrame(records, columns=["model", "source", "characteristic", "level", "value"])


def _declared(comparison: Comparison) -> dict[str, Input]:
    declared: dict[str, Input] = {}
    for spec in comparison.specs.values():
        declared |= {name: each for name, each in spec.inputs.items() if name not in declared}
    return declared


def _chosen(comparison: Comparison) -> list[Subgroup]:
    """By default: age, the inputs that were recorded and bear on risk, and the subgroups."""
    study, cohort = comparison.study, comparison.cohort
    if study.characteristics is not None:
        return list(study.characteristics)
    inputs = [name for name, each in _declared(comparison).items() if each.unknown != "in_scope"]
    names = [
        name for name in ("age", *inputs) if cohort.has(name) and not is_unknown(cohort.column(name)).all()
    ]
    names += [group.column for group in study.subgroups if group.column]
    return [Subgroup(column=name) for name in dict.fromkeys(names)]


def _records(comparison: Comparison, group: Subgroup) -> Iterator[dict[str, object]]:
    column = comparison.of(comparison.cohort.column(group.column)) if group.column else None
    levels = _levels(comparison, group, column)
    identifies = group.column in (comparison.study.id or "id", comparison.study.cluster)
    declared = _declared(comparison).get(group.name)
    if identifies or (_is_like_an_id(levels) and not (declared or group.bands or group.quantiles)):
        levels = Categories(np.minimum(levels.codes, 0), (KNOWN,))
    if (
        isinstance(column, np.ndarray)
        and not identifies
        and (declared.type == "number" if declared else levels.levels == (KNOWN,) or _is_measured(column))
    ):
        everyone = known_sorted(column)
        yield {"level": MEDIAN, "outcome": ALL, **quartiles(everyone, comparison.limits.fewest)}
        for outcome in comparison.status.counts():
            values = known_sorted(column[comparison.status.codes == comparison.status.levels.index(outcome)])
            yield {
                "level": MEDIAN,
                "outcome": outcome,
                **quartiles(values, comparison.limits.fewest, everyone),
            }
    if group.name in comparison.unknown:
        levels = levels.otherwise(
            Categories(
                comparison.of(comparison.unknown[group.name]).astype(np.int8), (NOT_APPLICABLE, UNKNOWN)
            )
        )
    levels = with_unknown(levels)
    for level, counts in zip(levels.levels, crossed_counts(levels, comparison.status), strict=True):
        by_outcome = {ALL: counts.sum(), **dict(zip(comparison.status.levels, counts, strict=True))}
        for outcome, total in comparison.totals.items() if counts.any() else ():
            count = by_outcome[outcome]
            yield {"level": level, "outcome": outcome, "n": count, "share": count / total}


def _levels(comparison: Comparison, group: Subgroup, column: Column | None) -> Categories:
    """The levels that the study asks for; else a development cohort's, a subgroup's, or the column's own."""
    if column is None or group.bands or group.quantiles:
        return comparison.groups(group)
    if isinstance(column, Categories):
        return column
    as_subgroup = comparison.subgroups.get(group.name)
    # Two ways of banding one column would let a small cell be found from their difference.
    if as_subgroup is not None and comparison.limits.count:
        return as_subgroup
    for spec in comparison.specs.values():
        printed = spec.development.characteristics.get(group.name, {}) if spec.development else {}
        if (like_theirs := _banded_as_printed(column, printed)) is not None:
            return like_theirs
    if as_subgroup is not None:
        return as_subgroup
    declared = _declared(comparison).get(group.name)
    if declared and declared.type in ("yes_no", "count"):
        levels = ("no", "yes") if declared.type == "yes_no" else _COUNT_LEVELS
        return Categories(np.nan_to_num(np.minimum(column, len(levels) - 1), nan=-1).astype(np.int8), levels)
    if declared or _is_measured(column):
        return Categories(np.where(np.isnan(column), -1, 0), (KNOWN,))
    return comparison.groups(group)


def _banded_as_printed(values: FloatArray, printed: Mapping[str, str]) -> Categories | None:
    """Levels such as `0`, `35-39` and `2 or more`, if a paper printed any."""
    bands = {}
    for level in printed:
        if match := _WHOLE_NUMBERS.fullmatch(level):
            end = np.inf if match["open"] else int(match["high"] or match["low"]) + 1
            bands[level] = (values >= int(match["low"])) & (values < end)
    return Categories.first_of(bands | {"other values": ~np.isnan(values)}, len(values)) if bands else None


def _is_measured(values: FloatArray) -> bool:
    """Whether an undeclared column of numbers holds measurements, and not a few codes."""
    return len(pd.unique(values)) > 10 or bool(np.any(values % 1 > 0))


def _is_like_an_id(levels: Categories) -> bool:
    counts = list(levels.counts().values())
    return len(counts) > MOST_LEVELS or 2 * counts.count(1) > sum(counts)
