"""`riskbench pedigree impute`: copies of the input in which only the imputed cells differ."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import click
import numpy as np
from attrs import evolve

from riskbench import Faults, FloatArray, IntArray, RawColumns, csv_text, read_text, write_files
from riskbench_boadicea.commands.batch import Batch, echo_counts, stacked
from riskbench_boadicea.imputation import impute
from riskbench_boadicea.records.formats import FORMATS
from riskbench_boadicea.records.parsing import split_lines
from riskbench_boadicea.records.plain import Layout, fields_of, read_calendar

_LOG = "imputed.csv"
Filled = Mapping[str, tuple[IntArray, FloatArray]]
"""By field: the people, and their values."""


def run_impute(batch: Batch, out: Path, only_affected: bool) -> None:
    pedigrees = batch.records.pedigrees
    sound = batch.sound_families()[pedigrees.family]
    imputed = impute(pedigrees, evolve(batch.settings.impute, people="affected" if only_affected else "all"))
    after = imputed.pedigrees
    values = {
        "born": after.born,
        "age": after.age,
        **{name: cancer.age for name, cancer in after.cancers.items()},
    }
    filled, logs = {}, []
    for field, rules in imputed.rules.items():
        people = np.flatnonzero(sound & (rules.codes >= 0))
        filled[field] = people, np.floor(values[field][people])
        logs.append(
            batch.log(people, field=field, value=filled[field][1].astype(int), rule=rules[people].labels())
        )
    log = stacked(logs)
    if batch.settings.columns:
        copies = [
            (f"{batch.table.sources[0].stem}.csv", _table(batch, batch.settings.columns, filled, after.born))
        ]
    else:
        copies = list(_files(batch, filled))
    outputs = {out / _LOG: csv_text(log)}
    for number, (name, text) in enumerate(copies, 1):
        outputs[out / (f"{number}-{name}" if out / name in outputs else name)] = text
    write_files(outputs, batch.inputs)
    echo_counts(log["field"].astype(str) + ": " + log["rule"].astype(str))
    if left := np.count_nonzero(sound & np.isnan(after.born + after.age) & (not only_affected)):
        click.echo(f"People left without a year of birth or an age, since their families have none: {left:,}")
    click.echo(f"Values imputed: {len(log):,}. The copies are in {out}, and the log is {out / _LOG}.")


def _files(batch: Batch, filled: Filled) -> Iterator[tuple[str, str]]:
    records, rows = batch.records, {}
    assert records.text is not None
    for field, (people, values) in filled.items():
        column = FORMATS["canrisk1"].fields.index(field)
        for person, value in zip(people, values, strict=True):
            rows.setdefault(person, records.text[person].split())[column] = f"{value:.0f}"
    files = [
        split_lines(read_text(path, batch.data_settings.read.encoding)) if used else None
        for path, used in _sources(batch)
    ]
    for person, cells in rows.items():
        lines = files[records.file.codes[person]]
        assert lines is not None
        lines[records.line[person] - 1] = "\t".join(cells)
    for path, lines in zip(batch.table.sources, files, strict=True):
        if lines is not None:
            yield path.name.removesuffix(".gz"), "\n".join(lines)


def _sources(batch: Batch) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether anybody could be read from it."""
    records = batch.records
    people = np.bincount(records.file.codes[records.text != ""], minlength=len(batch.table.sources))
    return zip(batch.table.sources, people > 0, strict=True)


def _table(batch: Batch, layout: Layout, filled: Filled, born: FloatArray) -> str:
    """A column of dates is given the middle of the year."""
    raw = RawColumns(batch.table, batch.data_settings.read)
    fields, frame = fields_of(raw, layout), batch.table.frame.astype(object)
    ages = {"age": fields.get("age"), **{name: cancer.age for name, cancer in layout.cancers.items()}}
    years = {"born": fields["born"], "age": fields.get("last_seen")}
    years |= {name: cancer.date for name, cancer in layout.cancers.items()}
    for name, (people, values) in filled.items():
        if field := ages.get(name) or years[name]:
            cells, rows = raw[field.column], batch.records.row[people]
            if not ages.get(name):
                values = values + np.floor(born[people]) * (name != "born")
            texts = np.array(
                [f"{value:.0f}{'-07-01' * (cells.kind == 'dates')}" for value in values], dtype=object
            )
            # A date that gave no age, for want of a year of birth, stays as it was.
            empty = (
                np.isnan(read_calendar(raw, field, Faults()))[rows]
                if not ages.get(name)
                else np.ones(len(rows), bool)
            )
            frame.iloc[rows[empty], list(frame.columns).index(cells.values.name)] = texts[empty]
    return csv_text(frame)
