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
from riskbench_boadicea.years import dates_of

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
    """A file from which nobody could be read has no copy."""
    records, paths, rows = batch.records, batch.table.sources, dict[int, list[str]]()
    assert records.text is not None
    for field, (people, values) in filled.items():
        column = FORMATS["canrisk1"].fields.index(field)
        for person, value in zip(people, values, strict=True):
            rows.setdefault(person, records.text[person].split())[column] = f"{value:.0f}"
    files = {
        file: split_lines(read_text(paths[file], batch.data_settings.read.encoding))
        for file in np.unique(records.file.codes[records.text != ""])
    }
    for person, cells in rows.items():
        files[records.file.codes[person]][records.line[person] - 1] = "\t".join(cells)
    return ((paths[file].name.removesuffix(".gz"), "\n".join(lines)) for file, lines in files.items())


def _table(batch: Batch, layout: Layout, filled: Filled, born: FloatArray) -> str:
    raw = RawColumns(batch.table, batch.data_settings.read)
    fields, frame = fields_of(raw, layout), batch.table.frame.astype(object)
    columns = {"born": (None, fields["born"]), "age": (fields.get("age"), fields.get("last_seen"))}
    columns |= {name: (cancer.age, cancer.date) for name, cancer in layout.cancers.items()}
    for name, (people, values) in filled.items():
        (of_ages, of_dates), rows = columns[name], batch.records.row[people]
        if of_ages:
            cells, texts = raw[of_ages.column], values.astype(int).astype(str)
        elif of_dates:
            # A date that gave no age, for want of a year of birth, stays as it was.
            empty = np.isnan(read_calendar(raw, of_dates, Faults()))[rows]
            cells, rows = raw[of_dates.column], rows[empty]
            years = (values if name == "born" else values + born[people])[empty]
            texts = (dates_of(years) if cells.kind == "dates" else years.astype(int)).astype(str)
        else:
            continue
        column = frame[cells.values.name].to_numpy(copy=True)
        column[rows] = texts
        frame[cells.values.name] = column
    return csv_text(frame)
