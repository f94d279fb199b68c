"""`riskbench pedigree convert`, and its log of what was changed or lost."""

import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import click
import numpy as np
import pandas as pd

from riskbench import BoolArray, IntArray, csv_text, write_files
from riskbench_boadicea.commands.batch import Batch, echo_counts, stacked
from riskbench_boadicea.pedigree import Sex
from riskbench_boadicea.records.formats import FORMATS, Format
from riskbench_boadicea.records.headers import UNCHANGING_LINES
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.records.writing import Written, write
from riskbench_boadicea.study.matching import listed_families

HEADER_CUT = "header lines of the family are left out"
_FORMULA = re.compile(r"[\t,;]\s*[=+@-]")
_UNREAD = ("twin-alone", "type-without-result", "cancer-unassigned")


def convert_whole(batch: Batch, out: Path, to: str) -> None:
    """Every family as it stands, in one file."""
    records, layout, kept = batch.records, FORMATS[to], batch.sound_families()
    if batch.settings.skip:
        kept &= ~listed_families(records, batch.settings.skip)
    families = np.flatnonzero(kept)
    pedigrees, origin = records.pedigrees.take(families), records.pedigrees.members(families)
    written = write(pedigrees, records.names_of(origin), layout, for_service=False)
    lines = written.lines(np.arange(len(pedigrees)), pedigrees.target)
    blocks, cut = [], np.zeros(len(pedigrees), dtype=bool)
    for family, (start, end) in zip(families.tolist(), pairwise(pedigrees.starts), strict=True):
        header, cut[start] = header_lines(records, family, layout, outdated=False)
        blocks.append((header, lines[start:end]))

    sexless = "an unknown sex is written as U, which the official service refuses"
    changes = {**written.losses, HEADER_CUT: cut, sexless: pedigrees.sex == Sex.UNKNOWN}
    logs = change_logs(batch, written, origin, changes)
    logs.append(batch.log(records.pedigrees.starts[:-1][~kept], change="the whole family is left out"))
    finish(batch, {out: written.text(blocks)}, stacked(logs), out.with_name(f"{out.name}.changes.csv"))
    click.echo(f"Families written to {out}, as they stand at their last follow-up: {len(families):,}")


def header_lines(records: Records, family: int, layout: Format, outdated: bool) -> tuple[list[str], bool]:
    """A family's header lines, and whether any is left out."""
    written = records.headers[family].written if family in records.headers else {}
    lines = [
        line
        for name, line in written.items()
        if layout.canrisk and not _FORMULA.search(line) and (name in UNCHANGING_LINES or not outdated)
    ]
    return lines, len(lines) < len(written)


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
    write_files({**files, log_path: csv_text(log)}, batch.inputs)
    echo_counts(log["change"])
    if len(log):
        click.echo(f"Each of these changes is in {log_path}.")
    if batch.settings.columns:
        click.echo("The table's unmapped columns, such as risk factors, are left out.")
    elif not len(log):
        click.echo("Nothing was lost.")
