"""From a study's settings to a Cohort, in one pass that reports every fault."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

import numpy as np
from attrs import evolve

from riskbench.columns import BoolArray, Categories, Column
from riskbench.data.checked import Cohort as Cohort
from riskbench.data.eligibility import apply_rules, flow_of, remaining
from riskbench.data.faults import Faults
from riskbench.data.inputs import checked_input, checked_risk
from riskbench.data.join import joined
from riskbench.data.mapping import MappedColumns
from riskbench.data.outcome import read_follow_up
from riskbench.data.outcome_settings import PER_YEAR
from riskbench.data.raw import RawColumns
from riskbench.data.sampling import check_ids, read_clusters, read_weights
from riskbench.data.settings import DataSettings
from riskbench.data.sources import Data, load_table, prepared
from riskbench.dataset import Dataset, Outcome
from riskbench.errors import InputError, Problems
from riskbench.spec.loading import vocabulary
from riskbench.spec.schema import Input

Needs = Mapping[str, Mapping[str, Input]]


def load_cohort(
    settings: DataSettings,
    needs: Needs,
    *,
    data: Data = None,
    columns: Iterable[str] = (),
    risks: Mapping[str, str] | None = None,
    keep_excluded: bool = False,
) -> Cohort:
    """Read, prepare, map and check the data.

    `needs` holds each model's inputs, `columns` names further columns that must be there, and `risks` gives
    the unit of each column of predictions: fraction, percent or score. With `keep_excluded`, every row stays
    and ids may repeat.
    """
    table = prepared(load_table(settings, data), settings)
    size, problems = len(table), Problems()
    declared = {name: each for inputs in reversed(list(needs.values())) for name, each in inputs.items()}
    mapped = MappedColumns(settings, [RawColumns(table, settings.read)], declared)
    notes, noted_rows = dict(table.notes), {}
    for join in settings.join:
        other = joined(mapped, join)
        mapped = evolve(mapped, files=[*mapped.files, other.columns])
        noted_rows[f"rows whose id is not in {join.path.name}"] = other.unmatched
        notes[f"rows of {join.path.name} whose id is not in the cohort"] = other.unused

    exclusions = apply_rules(mapped, problems)
    eligible, faults = remaining(exclusions, size), Faults()
    outcome = follow_up = weight = cluster = None
    with problems.gathering():
        follow_up = read_follow_up(mapped, settings.outcome, faults) if settings.outcome else None
    with problems.gathering():
        faults.raise_any(eligible)
    if follow_up:
        exclusions |= follow_up.exclusions
        noted_rows |= follow_up.notes

    faults = Faults()
    with problems.gathering():
        if (weight := read_weights(mapped, faults)) is not None:
            exclusions["the weight is 0"] = weight == 0
    kept = remaining(exclusions, size)
    with problems.gathering():
        cluster = read_clusters(mapped, faults)
    with problems.gathering():
        ids = mapped.cells(settings.id, settings.place.at("id")) if settings.id else None
        if ids and not (keep_excluded or settings.cluster or table.cluster):
            check_ids(ids, kept, faults)
    datasets = _datasets(mapped, needs, faults, problems)
    ready = {
        name: column
        for each in reversed(datasets.values())
        for name, column in each.columns.items()
        if name in mapped
    }
    for name, unit in (risks or {}).items():
        with problems.gathering():
            ready[name] = checked_risk(mapped.cells(name), unit, faults)
    if follow_up and follow_up.potential_time is not None and "potential_time" not in mapped:
        ready["potential_time"] = follow_up.potential_time
    for name in columns:
        with problems.gathering():
            faults.found += () if name in ready else mapped.cells(name).inherited
    with problems.gathering():
        faults.raise_any(kept)
    _check_spelling(mapped, problems)
    problems.raise_any()

    if settings.outcome and follow_up:
        in_days = settings.outcome.dates or (settings.outcome.time and settings.time_unit == "days")
        outcome = Outcome(
            status=follow_up.status,
            time=follow_up.time,
            competing=settings.outcome.has_competing,
            weight=weight,
            cluster=cluster,
            potential_time=follow_up.potential_time,
            slack=1 / PER_YEAR["days"] if in_days else 0.0,
        )
    notes |= {note: int(np.count_nonzero(rows & kept)) for note, rows in noted_rows.items()}
    cohort = Cohort(
        size=size,
        datasets=datasets,
        outcome=outcome,
        ended=follow_up.ended if follow_up else None,
        age_limited=follow_up.age_limited if follow_up else None,
        excluded=Categories.first_of(exclusions, size) if keep_excluded else None,
        flow=flow_of(exclusions, size, settings.include),
        notes={note: count for note, count in notes.items() if count},
        columns=mapped,
        ready=ready,
    )
    return cohort if keep_excluded else _without_excluded(cohort, kept)


def _without_excluded(cohort: Cohort, kept: BoolArray) -> Cohort:
    if not kept.any():
        reasons = "; ".join(
            f"{reason} ({count:,})" for reason, count in cohort.flow.excluded.items() if count
        )
        raise InputError(f"nobody is left of {cohort.size:,} rows: {reasons}")
    return cohort if kept.all() else cohort[kept]


def _datasets(mapped: MappedColumns, needs: Needs, faults: Faults, problems: Problems) -> dict[str, Dataset]:
    """Models that declare an input alike share its array."""
    shared: dict[tuple[object, ...], Column] = {}
    datasets = {}
    for model, inputs in needs.items():
        columns = {}
        for name, declared in inputs.items():
            key = (name, declared.type, declared.levels, declared.range)
            with problems.gathering():
                if name not in mapped and not declared.may_be_absent:
                    raise _absent(mapped, name, needs)
                if key not in shared and name in mapped:
                    shared[key] = checked_input(mapped.cells(name), declared, faults)
                columns[name] = shared[key] if key in shared else declared.unknown_column(len(mapped))
        datasets[model] = Dataset(len(mapped), columns, mapped.files[0].table.attachments)
    return datasets


def _absent(mapped: MappedColumns, name: str, needs: Needs) -> InputError:
    models = ", ".join(model for model, inputs in needs.items() if name in inputs) or "the model"
    nearest = "".join(f" (is it {header!r}?)" for header in get_close_matches(name, mapped.headers, n=1))
    return InputError(
        f"{mapped.files[0].source}: there is no column {name!r}, an input of {models}{nearest}; "
        "map it under `inputs`, or list it under `unknown` if it was not recorded"
    )


def _check_spelling(mapped: MappedColumns, problems: Problems) -> None:
    """A mapping that nothing uses, named much like an input that is absent, would leave that input unknown."""
    absent = [name for name in mapped.declared if name not in mapped]
    for name, source in mapped.settings.inputs.items():
        if absent and name not in mapped.in_use and not vocabulary().child(name):
            for nearest in get_close_matches(name, absent, n=1, cutoff=0.85):
                problems.add(source.place, f"nothing uses {name}; did you mean {nearest!r}?")
