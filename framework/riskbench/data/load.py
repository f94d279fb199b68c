"""From a study's settings to a Cohort, in one pass that reports every fault."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches

from riskbench.columns import BoolArray, Categories, Column, FloatArray, IntArray
from riskbench.config.times import PER_YEAR
from riskbench.data.cohort import Cohort as Cohort
from riskbench.data.eligibility import apply_rules, flow_of, remaining
from riskbench.data.exits import Exits
from riskbench.data.faults import Faults
from riskbench.data.joins.join import with_joins
from riskbench.data.joins.leakage import check_leakage
from riskbench.data.mapping.columns import MappedColumns
from riskbench.data.mapping.inputs import checked_input, checked_risk
from riskbench.data.mapping.units import check_units
from riskbench.data.outcome import read_exits
from riskbench.data.raw import RawColumns
from riskbench.data.sampling import check_ids, has_further_rows, read_clusters, read_reentry, read_weights
from riskbench.data.settings import DataSettings
from riskbench.data.sources import Data, load_table, prepared
from riskbench.data.table import Table
from riskbench.dataset import Dataset, Outcome
from riskbench.errors import InputError, Problems
from riskbench.spec.schema import Input
from riskbench.spec.vocabulary import shared_input

Needs = Mapping[str, Mapping[str, Input]]

_ON_ANOTHER_ROW = (
    "people have further rows, which `include` excludes; if the outcome is on one of those, bring it in "
    "with `join: {where: RULE, prefix: later_}`, and put that prefix before the outcome's columns"
)


def load_cohort(
    settings: DataSettings,
    needs: Needs,
    *,
    data: Data | Table | None = None,
    columns: Iterable[str] = (),
    risks: Mapping[str, str] | None = None,
    keep_excluded: bool = False,
) -> Cohort:
    """Read, prepare, map and check the data.

    `needs` holds each model's inputs, `columns` names further columns that must be there, and `risks` gives
    the unit of each column of predictions: fraction, percent or score. With `keep_excluded`, every row stays
    and ids may repeat.
    """
    declared = {name: each for inputs in reversed(list(needs.values())) for name, each in inputs.items()}
    table, columns = load_table(settings, data), tuple(columns)
    raw = RawColumns(prepared(table, settings), settings.read)
    joined = with_joins(MappedColumns(settings, [raw], declared), table)
    mapped, notes = joined.columns, dict(joined.notes)
    size, problems = len(mapped), Problems()
    # Censoring and `max_age` read the age at entry, whether or not a model does.
    check_leakage(joined, ["age", *declared, *(risks or ()), *columns], problems)
    exclusions = apply_rules(mapped, problems) | joined.exclusions

    # A fault counts only in a row that is still in the study, so each step has the exclusions before it.
    exits = weight = None
    eligible, earlier = remaining(exclusions, size), len(problems.found)
    with _checking(eligible, problems) as faults:
        if settings.outcome:
            exits = read_exits(mapped, settings.outcome, faults)
            exclusions |= exits.exclusions
            notes |= exits.notes
    if len(problems.found) > earlier and not settings.join and has_further_rows(mapped, eligible):
        problems.add(settings.place.at("outcome"), _ON_ANOTHER_ROW)
    with _checking(remaining(exclusions, size), problems) as faults:
        if (weight := read_weights(mapped, faults)) is not None:
            exclusions["the weight is 0"] = weight == 0
    kept = remaining(exclusions, size)
    with _checking(kept, problems) as faults:
        cluster = read_clusters(mapped, faults)
    with _checking(kept, problems) as faults:
        if settings.id:
            mapped.cells(settings.id, settings.place.at("id"))
        if not keep_excluded:
            notes |= check_ids(mapped, kept, faults)
    with _checking(kept, problems) as faults:
        check_units(mapped, needs, problems)
        datasets = _datasets(mapped, needs, faults, problems)
    ready = {
        name: each
        for part in reversed(datasets.values())
        for name, each in part.columns.items()
        if name in mapped
    }
    for name, unit in (risks or {}).items():
        with _checking(kept, problems) as faults:
            ready[name] = checked_risk(mapped.cells(name), unit, faults)
    if exits and exits.potential_time is not None and "potential_time" not in mapped:
        ready["potential_time"] = exits.potential_time
    for name in columns:
        with _checking(kept, problems) as faults:
            faults.found += () if name in ready else mapped.cells(name).inherited
    reentry = None
    with _checking(kept, problems) as faults:
        reentry = read_reentry(mapped, faults) if exits else None
    _check_spelling(mapped, problems)
    if problems.found and raw.table.sources and _seems_misread(raw, settings, declared):
        problems.add(raw.source, raw.unread_hint())
    problems.raise_any()

    counts = {
        note: rows if isinstance(rows, int) else int(rows.sum(where=kept)) for note, rows in notes.items()
    }
    cohort = Cohort(
        size=size,
        datasets=datasets,
        outcome=_outcome(settings, exits, weight, cluster, reentry) if exits else None,
        ended=exits.ended if exits else None,
        age_limited=exits.age_limited if exits else None,
        excluded=Categories.first_of(exclusions, size) if keep_excluded else None,
        flow=flow_of(exclusions, size, settings.include),
        notes={note: count for note, count in {**mapped.table.notes, **counts}.items() if count},
        columns=mapped,
        ready=ready,
    )
    return cohort if keep_excluded else _without_excluded(cohort, kept)


@contextmanager
def _checking(counted: BoolArray, problems: Problems) -> Iterator[Faults]:
    """Keep the block's error, and the faults that it finds in the counted rows, and carry on."""
    faults = Faults()
    with problems.gathering():
        yield faults
    with problems.gathering():
        faults.raise_any(counted)


def _outcome(
    settings: DataSettings,
    exits: Exits,
    weight: FloatArray | None,
    cluster: IntArray | None,
    reentry: BoolArray | None,
) -> Outcome:
    assert settings.outcome
    in_days = settings.outcome.dates or (settings.outcome.time and settings.time_unit == "days")
    return Outcome(
        status=exits.status,
        time=exits.time,
        competing=settings.outcome.has_competing,
        weight=weight,
        cluster=cluster,
        reentry=reentry,
        potential_time=exits.potential_time,
        slack=1 / PER_YEAR["days"] if in_days else 0.0,
    )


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
        datasets[model] = Dataset(len(mapped), columns, mapped.table.attachments)
    return datasets


def _absent(mapped: MappedColumns, name: str, needs: Needs) -> InputError:
    models = ", ".join(model for model, inputs in needs.items() if name in inputs) or "the model"
    nearest = "".join(f" (is it {header!r}?)" for header in get_close_matches(name, mapped.headers, n=1))
    return InputError(
        f"{mapped.files[0].source}: there is no column {name!r}, an input of {models}{nearest}; "
        "map it under `inputs`, or list it under `unknown` if it was not recorded"
    )


def _check_spelling(mapped: MappedColumns, problems: Problems) -> None:
    """Refuse a near miss of an input's name, which would leave that input unknown or unmapped."""
    settings = mapped.settings
    places = dict.fromkeys(settings.unknown, settings.place.at("unknown"))
    places |= {name: source.place for name, source in settings.inputs.items() if name not in mapped.in_use}
    unmapped = [name for name in mapped.declared if name not in (*settings.inputs, *settings.unknown)]
    for name, place in places.items():
        if name in mapped.declared or shared_input(name):
            continue
        for nearest in get_close_matches(name.lower().replace(" ", "_"), unmapped, n=1, cutoff=0.85):
            # A name such as bmi2 may be for a variation or a table.
            if nearest not in mapped or nearest not in name:
                problems.add(place, f"nothing uses {name}; did you mean {nearest!r}?")


def _seems_misread(raw: RawColumns, settings: DataSettings, declared: Iterable[str]) -> bool:
    """Whether the file lacks most of the columns that the settings name, and so may have another header."""
    wanted = [source.column for source in settings.inputs.values() if source.column] or list(declared)
    if outcome := settings.outcome:
        form = outcome.dates or outcome.ages
        wanted += [form.entry, *form.event] if form else [str(outcome.status)]
    return 4 * sum(name in raw for name in wanted) < len(wanted)
