"""`riskbench pedigree convert`, and its log of what was changed or lost."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import click
import numpy as np
import pandas as pd

from riskbench.toolkit import BoolArray, IntArray, csv_text
from riskbench_boadicea.commands.batch import Batch, echo_counts, stacked
from riskbench_boadicea.completion import completed
from riskbench_boadicea.pedigree import PLACEHOLDER, Pedigrees, Sex, TextArray
from riskbench_boadicea.records.formats import FORMATS, Format
from riskbench_boadicea.records.headers import UNCHANGING_LINES, Header
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.records.writing import Written, write
from riskbench_boadicea.study.matching import listed_families

HEADER_CUT = "header lines of the family are left out or rounded"
_UNREAD = ("twin-alone", "type-without-result", "cancer-unassigned")


def convert_whole(batch: Batch, out: Path, to: str) -> None:
    """Every family as it stands, in one file."""
    records, layout, kept = batch.records, FORMATS[to], batch.valid_families()
    if batch.settings.skip:
        kept &= ~listed_families(records, batch.settings.skip)
    families = np.flatnonzero(kept)
    whole = completed(records.pedigrees.take(families))
    pedigrees, origin = whole.pedigrees, records.pedigrees.members(families)[whole.origin]
    names, filled = labels_of(records, pedigrees, origin)
    written = write(pedigrees, names, layout, for_service=False, filled=[filled])
    lines = written.lines(np.arange(len(pedigrees)), pedigrees.target)
    blocks, cut = [], np.zeros(len(pedigrees), dtype=bool)
    for family, (start, end) in zip(families.tolist(), pairwise(pedigrees.starts), strict=True):
        header, cut[start] = header_lines(records, family, layout, may_follow_entry=False)
        blocks.append((header, lines[start:end]))

    sexless = "an unknown sex is written as U, which the official service refuses"
    changes = {**written.losses, HEADER_CUT: cut, sexless: pedigrees.sex == Sex.UNKNOWN}
    changes[PLACEHOLDER] = pedigrees.with_placeholder
    logs = change_logs(batch, written, origin, changes)
    logs.append(batch.log(records.pedigrees.starts[:-1][~kept], change="the whole family is left out"))
    finish(batch, {out: written.text(blocks)}, stacked(logs), out.with_name(f"{out.name}.changes.csv"))
    click.echo(f"Families written to {out}, as they stand at their last follow-up: {len(families):,}")


def labels_of(
    records: Records, pedigrees: Pedigrees, origin: IntArray
) -> tuple[TextArray, dict[str, BoolArray]]:
    """The names of these copies of recorded people, and which of their values were already marked."""
    filled = {field: people[origin] & ~pedigrees.placeholder for field, people in records.filled.items()}
    return np.where(pedigrees.placeholder, "NA", records.names_of(origin)), filled


def header_lines(
    records: Records, family: int, layout: Format, may_follow_entry: bool
) -> tuple[list[str], bool]:
    """A family's header lines, and whether they say less than its own did."""
    header = records.headers.get(family) or Header()
    lines = [
        line
        for name, line in header.written.items()
        if layout.canrisk and (name in UNCHANGING_LINES or not may_follow_entry)
    ]
    return lines, len(lines) < len(header.written) or not header.exact


def change_logs(
    batch: Batch, written: Written, origin: IntArray, changes: Mapping[str, BoolArray]
) -> list[pd.DataFrame]:
    """`origin` is the recorded person behind each written one, and is logged once for each change."""
    changes = dict(changes)
    for fault in batch.records.faults.found:
        if fault.code in _UNREAD:
            what = f"what the warning {fault.code} names is left out"
            changes[what] = changes.get(what, False) | np.isin(origin, fault.people)
    logs = []
    for what, changed in changes.items():
        people = np.flatnonzero(changed)
        people = people[np.unique(origin[people], return_index=True)[1]]
        family_ids, ids = written.family_ids[written.family[people]], written.ids[people]
        logs.append(batch.log(origin[people], change=what, written_family=family_ids, written_id=ids))
    return logs


def finish(batch: Batch, files: Mapping[Path, str], log: pd.DataFrame, log_path: Path) -> None:
    batch.write({**files, log_path: csv_text(log)})
    echo_counts(log["change"])
    if len(log):
        click.echo(f"Each of these changes is in {log_path}.")
    if batch.settings.columns:
        click.echo("The table's unmapped columns, such as risk factors, are left out.")
    elif not len(log):
        click.echo("Nothing was lost.")
