"""`riskbench pedigree check`."""

from collections import Counter
from pathlib import Path

import click
import numpy as np

from riskbench.toolkit import csv_text
from riskbench_boadicea.commands.batch import Batch, stacked
from riskbench_boadicea.commands.loops import check_loops
from riskbench_boadicea.records.codes import CODES, Impact
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.records.service import check_service

_SHOWN_OF_EACH_KIND = {"error": 50, "warning": 10}
_FAILED_SHOWN = 50


def run_check(batch: Batch, out: Path | None) -> bool:
    """Whether every family passed."""
    records = check_service(batch.records)
    check_loops(records)
    pedigrees = records.pedigrees
    failed = np.flatnonzero(records.families_with(Impact.FAMILY, Impact.TARGET))
    if out:
        faults = [batch.log(np.zeros(0, dtype=int), severity=[], code=[], message=[])]
        for fault in records.faults.found:
            messages = [fault.worded(person) for person in fault.people]
            log = batch.log(
                fault.people, severity=CODES[fault.code].severity, code=fault.code, message=messages
            )
            faults.append(log.assign(line=fault.line) if fault.line else log)
        families = batch.log(pedigrees.starts[failed])[["file", "family"]]
        batch.write({out / "faults.csv": csv_text(stacked(faults)), out / "failed.csv": csv_text(families)})

    counts = _echo_faults(records)
    total = Counter[str]()
    for code, count in counts.items():
        total[CODES[code].severity] += count
    click.echo(
        f"Families: {len(pedigrees.family_ids):,}. People: {len(pedigrees):,}. "
        f"Errors: {total['error']:,}. Warnings: {total['warning']:,}."
    )
    if len(failed):
        names = [repr(name[:60]) for name in pedigrees.family_ids[failed[:_FAILED_SHOWN]]]
        more = ", ..." if len(failed) > len(names) else ""
        click.echo(f"Failed families ({len(failed):,}): {', '.join(names)}{more}")
    if out:
        click.echo(
            f"Every fault is in {out / 'faults.csv'}, and the failed families are in {out / 'failed.csv'}."
        )
    return not len(failed)


def _echo_faults(records: Records) -> Counter[str]:
    """The first few of each kind, with the errors last so that they stay on the screen."""
    counts = Counter[str]()
    for severity in ("warning", "error"):
        most, lines = _SHOWN_OF_EACH_KIND[severity], []
        for fault in records.faults.found:
            if CODES[fault.code].severity == severity:
                for person in fault.people[: max(most - counts[fault.code], 0)]:
                    lines.append((records.row[person], f"{severity}: {records.describe(fault, person)}"))
                counts[fault.code] += len(fault.people)
        for _, line in sorted(lines):
            click.echo(line)
        for code, count in counts.items():
            if CODES[code].severity == severity and count > most:
                click.echo(f"{severity}: and {count - most:,} more of [{code}]; --out lists them all")
    return counts
