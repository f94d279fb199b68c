"""`riskbench pedigree convert --per-target`: a file for each target, fit for the official service."""

from collections.abc import Mapping
from pathlib import Path

import click
import numpy as np
from attrs import evolve

from riskbench import InputError
from riskbench.toolkit import BoolArray, RawColumns, csv_text, read_table
from riskbench_boadicea.commands.batch import Batch, stacked
from riskbench_boadicea.commands.converting import HEADER_CUT, change_logs, finish, header_lines, labels_of
from riskbench_boadicea.kinship import Kin
from riskbench_boadicea.pedigree import NOBODY, Sex, any_of
from riskbench_boadicea.records.checks import check
from riskbench_boadicea.records.codes import CODES
from riskbench_boadicea.records.decoding import read_texts
from riskbench_boadicea.records.formats import FORMATS
from riskbench_boadicea.records.service import REFUSED, check_service
from riskbench_boadicea.records.writing import write
from riskbench_boadicea.study.matching import match
from riskbench_boadicea.study.preparation import has_entry, prepare, with_entry
from riskbench_boadicea.study.rows import Rows

MAX_LINES = 20_000_000


def convert_per_target(batch: Batch, out: Path, to: str, targets: str | None) -> None:
    """Each target's pedigree as a model sees it, less the people whom the official service would refuse."""
    records, layout = batch.records, FORMATS[to]
    if not has_entry(batch.settings, batch.data_settings):
        batch.valid_families()
    # A study's outcome gives the entries, and has no say in who gets a file.
    settings = evolve(with_entry(batch.settings, batch.data_settings), columns=None, follow_up=None)
    _, rows = prepare(batch.table, settings, evolve(batch.data_settings, outcome=None))
    view, wanted, refused = rows.view, _wanted(batch, rows, targets), _refused(rows)
    if not len(chosen := np.flatnonzero(wanted & ~refused)):
        raise InputError("there is no target to write; mark one in each family, or give --targets all")
    age, people = view.pedigrees.age.copy(), view.person[chosen]
    age[people] = np.fmax(age[people], view.age[chosen])
    pedigrees = evolve(view.pedigrees, age=age)
    if (size := np.diff(pedigrees.starts)[pedigrees.family[people]].sum()) > MAX_LINES:
        raise InputError(
            f"the files would hold {size:,} lines, and the limit is {MAX_LINES:,}; list fewer targets"
        )

    names, marked = labels_of(records, pedigrees, view.origin)
    imputed = {field: view.imputed.people(field) for field in view.imputed.rules}
    extended = {"age": np.nan_to_num(age) > np.nan_to_num(view.pedigrees.age)}
    written = write(pedigrees, names, layout, for_service=True, filled=[marked, imputed, extended])
    sexless = (pedigrees.sex == Sex.UNKNOWN) & (pedigrees.twin == NOBODY)
    father, mother = (np.where(sexless, NOBODY, parent) for parent in (pedigrees.father, pedigrees.mother))
    component = Kin(evolve(pedigrees, father=father, mother=mother)).components()
    in_copy, in_component = (
        np.bincount(unit[people], minlength=len(unit))[unit] for unit in (view.copy, component)
    )
    apart = (in_component < in_copy) & ~pedigrees.placeholder
    shown, cut = np.zeros((2, len(pedigrees)), dtype=bool)
    files, suffix = {}, "canrisk" if layout.canrisk else "bwa"
    for number, (row, person) in enumerate(zip(chosen, people, strict=True), 1):
        family = pedigrees.family[person]
        members = np.arange(pedigrees.starts[family], pedigrees.starts[family + 1])
        members = members[component[members] == component[person]]
        shown[members], header = True, list[str]()
        if records.described[rows.person[row]]:
            own = records.pedigrees.family[rows.person[row]]
            header, cut[person] = header_lines(records, own, layout, rows.may_follow_entry)
        # The written ids hold only letters, digits, underscores and hyphens, so they stay inside the folder.
        name = f"{number}_{written.family_ids[family]}_{written.ids[person]}.{suffix}"
        files[out / name] = written.text([(header, written.lines(members, members == person))])

    changes = {what: changed & shown for what, changed in {**written.losses, **rows.changes()}.items()}
    changes["left out where not linked to the target"] = apart & ~sexless
    changes["left out for an unknown sex"] = apart & sexless
    logs = change_logs(batch, written, view.origin, changes | {HEADER_CUT: cut})
    logs.append(batch.log(rows.person[wanted & refused], change="no file is written for this target"))
    for what, having in _still_refused(files).items():
        logs.append(
            batch.log(
                rows.person[chosen[having]], change=f"the official service will refuse the file: {what}"
            )
        )
    index = batch.log(rows.person[chosen])[["family", "person"]].rename(columns={"person": "id"})
    files[out / "targets.csv"] = csv_text(index.assign(file=[path.name for path in files]))
    finish(
        evolve(batch, inputs=(*batch.inputs, Path(targets or ""))), files, stacked(logs), out / "changes.csv"
    )
    click.echo(f"Files written to {out}: {len(chosen):,}. Their targets are in {out / 'targets.csv'}.")


def _still_refused(files: Mapping[Path, str]) -> dict[str, BoolArray]:
    """What could not be repaired without changing a fact, and the files that have it."""
    records = check_service(check(read_texts({path.name: text for path, text in files.items()})))
    found: dict[str, BoolArray] = {}
    for fault in records.faults.found:
        if fault.code in REFUSED:
            having = found.setdefault(
                f"{CODES[fault.code].meaning} [{fault.code}]", np.zeros(len(files), bool)
            )
            having[records.file.codes[fault.people]] = True
    return found


def _wanted(batch: Batch, rows: Rows, targets: str | None) -> BoolArray:
    recorded, view, known = batch.records.pedigrees, rows.view, rows.person != NOBODY
    if targets is None:
        return np.asarray(known & recorded.target[rows.person])
    if targets == "all":
        return np.asarray(
            known & (recorded.sex[rows.person] == Sex.FEMALE) & ~view.pedigrees.dead[view.person]
        )
    raw = RawColumns(read_table([Path(targets)], batch.data_settings), batch.data_settings.read)
    listed = match(recorded, raw, "id", None)
    if len(absent := np.flatnonzero(listed == NOBODY)):
        raise InputError(f"{targets}: nobody in the pedigrees has the id on {raw.table.locate(absent[:5])}")
    return np.isin(rows.person, listed)


def _refused(rows: Rows) -> BoolArray:
    pedigrees, person = rows.view.pedigrees, rows.view.person
    undated = np.isnan(rows.view.age + pedigrees.born[person])
    reasons = [rows.view.refusals.reasons.codes >= 0, undated, pedigrees.sex[person] == Sex.UNKNOWN]
    return any_of([*reasons, *rows.exclusions.values()], len(person))
