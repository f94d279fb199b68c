"""`riskbench pedigree convert`."""

import re
from collections.abc import Mapping
from pathlib import Path

import click
import numpy as np
import pandas as pd
from attrs import evolve

from riskbench import BoolArray, InputError, IntArray, RawColumns, csv_text, read_table, write_files
from riskbench_boadicea.commands.batch import Batch, echo_counts, stacked
from riskbench_boadicea.kinship import Kin
from riskbench_boadicea.pedigree import NOBODY, Sex, TextArray
from riskbench_boadicea.records.formats import FORMATS, Format
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.records.writing import Written, write
from riskbench_boadicea.study.matching import listed_families, match
from riskbench_boadicea.study.preparation import prepare
from riskbench_boadicea.study.rows import Rows

MOST_LINES = 20_000_000
_FORMULA = re.compile(r"[\t,;]\s*[=+@-]")
_UNCHANGING = ("height", "prs_bc", "prs_oc", "prs_pc", "ethnicity")
_UNREAD = ("twin-alone", "type-without-result", "cancer-unassigned")


def convert_whole(batch: Batch, out: Path, to: str) -> None:
    """Every family as it stands, in one file."""
    records, layout, kept = batch.records, FORMATS[to], batch.sound_families()
    if batch.settings.skip:
        kept &= ~listed_families(records, batch.settings.skip)
    families = np.flatnonzero(kept)
    pedigrees, origin = records.pedigrees.take(families), records.pedigrees.members(families)
    written = write(pedigrees, _names(records, origin), layout, for_service=False)
    lines = written.lines(np.arange(len(pedigrees)), pedigrees.target)
    headers = [_header(records, family, layout, outdated=False) for family in families]
    bounds = zip(pedigrees.starts, pedigrees.starts[1:], strict=False)
    text = written.text(
        [(header, lines[start:end]) for (header, _), (start, end) in zip(headers, bounds, strict=True)]
    )

    cut = np.zeros(len(pedigrees), dtype=bool)
    cut[pedigrees.starts[:-1]] = [lost for _, lost in headers]
    changes = {
        "header lines of the family are left out": cut,
        "an unknown sex is written as U, which the official service refuses": pedigrees.sex == Sex.UNKNOWN,
    }
    log = _changes(batch, written, origin, changes, np.ones(len(pedigrees), dtype=bool))
    left_out = batch.log(records.pedigrees.starts[:-1][~kept], change="the whole family is left out")
    log_path = out.with_name(f"{out.name}.changes.csv")
    _finish(batch, {out: text}, stacked([log, left_out]), log_path)
    click.echo(f"Families written to {out}: {len(families):,}")


def convert_per_target(batch: Batch, out: Path, to: str, targets: str | None) -> None:
    """Each target's pedigree as a model sees it, without the people whom the official service would refuse."""
    records, layout = batch.records, FORMATS[to]
    batch.sound_families()
    table, rows = prepare(
        batch.table, evolve(batch.settings, columns=None, follow_up=None), batch.data_settings
    )
    view = rows.view
    chosen, inputs = _targets(batch, rows, targets)
    refused = np.any(
        [rows.refusals.reasons.codes >= 0, *table.exclusions.values(), *rows.exclusions.values()], axis=0
    )
    refused |= np.isnan(view.age + view.pedigrees.born[view.person]) | (
        view.pedigrees.sex[view.person] == Sex.UNKNOWN
    )
    left_out = batch.log(rows.person[chosen & refused], change="no file is written for this target")
    chosen = np.flatnonzero(chosen & ~refused)
    if not len(chosen):
        raise InputError("there is no target to write; mark one in each family, or give --targets all")

    age, people = view.pedigrees.age.copy(), view.person[chosen]
    age[people] = np.fmax(age[people], view.age[chosen])
    pedigrees = evolve(view.pedigrees, age=age)
    if (size := np.diff(pedigrees.starts)[pedigrees.family[people]].sum()) > MOST_LINES:
        raise InputError(
            f"these files would hold {size:,} lines, and the limit is {MOST_LINES:,}; list fewer targets"
        )
    written = write(pedigrees, _names(records, view.origin), layout, for_service=True)
    sexless = (pedigrees.sex == Sex.UNKNOWN) & (pedigrees.twin == NOBODY)
    piece = Kin(evolve(pedigrees, father=np.where(sexless, NOBODY, pedigrees.father))).pieces()
    shown, apart, cut = (np.zeros(len(pedigrees), dtype=bool) for _ in range(3))
    one_target = records.pedigrees.count(records.pedigrees.target) == 1
    files = {}
    for number, (row, person) in enumerate(zip(chosen, people, strict=True), 1):
        family, own = pedigrees.family[person], records.pedigrees.family[rows.person[row]]
        members = np.arange(pedigrees.starts[family], pedigrees.starts[family + 1])
        linked = piece[members] == piece[person]
        apart[members[~linked]], members = True, members[linked]
        shown[members], header = True, []
        if pedigrees.target[person] and one_target[own]:
            header, cut[person] = _header(
                records, own, layout, rows.outdated is not None and bool(rows.outdated[row])
            )
        name = f"{number}_{written.family_ids[family]}_{written.ids[person]}.{'canrisk' if layout.canrisk else 'bwa'}"
        files[out / name] = written.text([(header, written.lines(members, members == person))])

    used = np.isin(pedigrees.family, pedigrees.family[people])
    changes = {
        "left out where not linked to the target": apart & ~sexless,
        "left out for an unknown sex": sexless & used,
        "header lines of the family are left out": cut,
        **{what: changed & shown for what, changed in rows.changes().items()},
    }
    log = _changes(batch, written, view.origin, changes, shown)
    index = batch.log(rows.person[chosen])[["family", "person"]].rename(columns={"person": "id"})
    index = index.assign(file=[path.name for path in files], written_as=written.ids[people])
    batch = evolve(batch, inputs=(*batch.inputs, *inputs))
    _finish(
        batch, {**files, out / "targets.csv": csv_text(index)}, stacked([log, left_out]), out / "changes.csv"
    )
    click.echo(f"Files written to {out}: {len(files):,}. Their targets are listed in {out / 'targets.csv'}.")


def _targets(batch: Batch, rows: Rows, targets: str | None) -> tuple[BoolArray, tuple[Path, ...]]:
    """The chosen rows, and the file that listed them."""
    recorded, view, known = batch.records.pedigrees, rows.view, rows.person != NOBODY
    if targets is None:
        return known & recorded.target[rows.person], ()
    if targets == "all":
        return known & (recorded.sex[rows.person] == Sex.FEMALE) & ~view.pedigrees.dead[view.person], ()
    raw = RawColumns(read_table([Path(targets)], batch.data_settings), batch.data_settings.read)
    listed = match(recorded, raw, "id", None)
    if len(absent := np.flatnonzero(listed == NOBODY)):
        raise InputError(f"{targets}: nobody in the pedigrees has the id on {raw.table.locate(absent[:5])}")
    return np.isin(rows.person, listed), (Path(targets),)


def _names(records: Records, people: IntArray) -> TextArray:
    return records.names[people].labels("NA") if records.names else np.full(len(people), "NA", dtype=object)


def _header(records: Records, family: int, layout: Format, outdated: bool) -> tuple[list[str], bool]:
    """A family's header lines, and whether any is left out."""
    written = records.headers[family].written if family in records.headers else {}
    lines = [
        line
        for name, line in written.items()
        if layout.canrisk and not _FORMULA.search(line) and (name in _UNCHANGING or not outdated)
    ]
    return lines, len(lines) < len(written)


def _changes(
    batch: Batch, written: Written, origin: IntArray, changes: Mapping[str, BoolArray], shown: BoolArray
) -> pd.DataFrame:
    losses = {what: people & shown for what, people in written.losses.items()}
    for fault in batch.records.faults.found:
        if fault.code in _UNREAD:
            what = f"what the warning {fault.code} names is left out"
            losses[what] = losses.get(what, False) | (np.isin(origin, fault.people) & shown)
    logs = []
    for what, changed in {**losses, **changes}.items():
        people = np.flatnonzero(changed)
        people = people[np.unique(origin[people], return_index=True)[1]]
        labels = {
            "written_family": written.family_ids[written.family[people]],
            "written_id": written.ids[people],
        }
        logs.append(batch.log(origin[people], change=what, **labels))
    return stacked(logs)


def _finish(batch: Batch, files: Mapping[Path, str], log: pd.DataFrame, log_path: Path) -> None:
    write_files({**files, log_path: csv_text(log)}, batch.inputs)
    if batch.settings.columns:
        click.echo("Only the mapped columns of the table are written.")
    echo_counts(log["change"])
    if len(log):
        click.echo(f"Each of these changes is in {log_path}.")
    elif not batch.settings.columns:
        click.echo("Nothing was lost.")
