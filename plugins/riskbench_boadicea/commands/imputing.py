"""`riskbench pedigree impute`: copies of the input with missing values imputed, and each one marked."""

import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

import click
import numpy as np
from attrs import evolve

from riskbench import ReadSettings, Table
from riskbench.toolkit import TEXT, BoolArray, Faults, FloatArray, IntArray, RawColumns, csv_text, read_text
from riskbench_boadicea.commands.batch import Batch, echo_counts, stacked
from riskbench_boadicea.completion import completed
from riskbench_boadicea.imputation import impute
from riskbench_boadicea.pedigree import Pedigrees, any_of
from riskbench_boadicea.records.checks import check
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.formats import FORMATS
from riskbench_boadicea.records.layout import Layout, columns_of_values, fields_of
from riskbench_boadicea.records.marks import MARK_COLUMN, filled_cells, mark_column, marked_names, with_cells
from riskbench_boadicea.records.parsing import split_lines
from riskbench_boadicea.records.plain import read_calendar, read_plain, with_labels
from riskbench_boadicea.years import dates_of, is_date

_LOG = "imputed.csv"
_FIRST_DATED_YEAR = 1850
_SEPARATORS = {"semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
Filled = Mapping[str, BoolArray]
"""By field, the people whose value is imputed."""
Values = Mapping[str, FloatArray]
"""By field, everyone's value in whole years."""


def run_impute(batch: Batch, out: Path, only_affected: bool) -> None:
    pedigrees, layout = batch.records.pedigrees, batch.settings.columns
    valid, whole = batch.valid_families()[pedigrees.family], completed(pedigrees)
    rules = evolve(batch.settings.impute, people="affected" if only_affected else "all")
    imputed = impute(whole.pedigrees, rules)
    values = {field: np.floor(each[whole.place]) for field, each in _values(imputed.pedigrees).items()}
    filled: Filled = {field: imputed.people(field)[whole.place] & valid for field in imputed.rules}
    clashing = np.zeros(len(pedigrees), dtype=bool)
    if layout:
        table, written = _table(batch, layout, filled, values)
        # Dates and ages may stand in any mixture, so the copy is read again to see that they still agree.
        if (clashing := _faulty(batch, layout, table) & valid).any():
            allowed = {field: people & ~clashing for field, people in filled.items()}
            table, written = _table(batch, layout, allowed, values)
        filled, copies = written, list(_tables(table, batch.data_settings.read))
    else:
        copies = list(_files(batch, filled, values))

    logs = []
    for field, mask in filled.items():
        people = np.flatnonzero(mask)
        used = imputed.rules[field][whole.place[people]].labels()
        logs.append(batch.log(people, field=field, value=values[field][people].astype(int), rule=used))
    log = stacked(logs)
    encoding = batch.data_settings.read.encoding or "utf-8"
    outputs: dict[Path, str | bytes] = {out / _LOG: csv_text(log)}
    for number, (name, text) in enumerate(copies, 1):
        outputs[out / (f"{number}-{name}" if out / name in outputs else name)] = text.encode(encoding)
    batch.write(outputs)
    echo_counts(log["field"].astype(TEXT) + ": " + log["rule"].astype(TEXT))
    if left := np.count_nonzero(valid & np.isnan(values["born"] + values["age"]) & (not only_affected)):
        click.echo(f"People left without a year of birth or an age, since their families have none: {left:,}")
    if clashing.any():
        click.echo(f"People left as they were, since an estimate would contradict them: {clashing.sum():,}")
    click.echo(f"Values imputed: {len(log):,}. The copies are in {out}, and the log is {out / _LOG}.")


def _values(pedigrees: Pedigrees) -> dict[str, FloatArray]:
    ages = {name: cancer.age for name, cancer in pedigrees.cancers.items()}
    return {"born": pedigrees.born, "age": pedigrees.age, **ages}


def _files(batch: Batch, filled: Filled, values: Values) -> Iterator[tuple[str, str]]:
    """A file from which nobody could be read has no copy."""
    records, paths, fields = batch.records, batch.table.sources, FORMATS["canrisk1"].fields
    assert records.text is not None
    files = {
        file: split_lines(read_text(paths[file], batch.data_settings.read.encoding))
        for file in np.unique(records.file.codes[records.text != ""])
    }
    names = marked_names(records.names_of(np.arange(len(records.pedigrees))), records.filled, filled)
    for person in np.flatnonzero(any_of(filled.values(), len(names))):
        cells = records.text[person].split()
        cells[fields.index("name")] = names[person]
        for field, people in filled.items():
            if people[person]:
                cells[fields.index(field)] = f"{values[field][person]:.0f}"
        files[records.file.codes[person]][records.line[person] - 1] = "\t".join(cells)
    return ((paths[file].name.removesuffix(".gz"), "\n".join(lines)) for file, lines in files.items())


def _table(batch: Batch, layout: Layout, filled: Filled, values: Values) -> tuple[Table, Filled]:
    """The table with its cells filled, and the values for which it had a cell."""
    raw, row = RawColumns(batch.table, batch.data_settings.read), batch.records.row
    before, after, written = filled_cells(raw), dict[str, dict[int, str]](), {}
    columns, calendar = columns_of_values(layout, fields_of(raw, layout)), _calendar(batch, filled, values)
    for name, mask in filled.items():
        of_ages, of_dates = columns[name]
        if of_ages:
            cells, texts = raw[of_ages.column], values[name][mask].astype(int).astype(str)
        elif of_dates:
            cells, recorded = raw[of_dates.column], read_calendar(raw, of_dates, Faults())[row]
            # A date that gave no age, for want of a year of birth, stays as it was.
            mask = mask & np.isnan(recorded)
            years = calendar[name][mask]
            dated = (is_date(recorded).any() | is_date(years)) & (years >= _FIRST_DATED_YEAR)
            texts = np.where(dated, dates_of(years).astype(str), years.astype(int).astype(str))
        else:
            continue
        column, rows, written[name] = str(cells.values.name), row[mask].tolist(), mask
        if rows:
            was = dict(zip(rows, cells.distinct[row[mask]].labels(), strict=True))
            before[column] = was | before.get(column, {})
            after.setdefault(column, {}).update(zip(rows, texts.tolist(), strict=True))
    table = with_cells(with_labels(raw, layout), after)
    marks = {MARK_COLUMN: mark_column(before, len(table))} if before else {}
    return evolve(table, frame=table.frame.assign(**marks)), written


def _calendar(batch: Batch, filled: Filled, values: Values) -> dict[str, FloatArray]:
    """The values as calendar years, with no diagnosis after the last follow-up."""
    pedigrees = batch.records.pedigrees
    born = np.where(filled["born"], values["born"], pedigrees.born)
    dates = [cancer.dates for cancer in pedigrees.cancers.values()]
    seen = np.fmax.reduce([born + values["age"], *dates])
    diagnoses = {name: np.fmin(born + values[name], pedigrees.seen) for name in pedigrees.cancers}
    return {"born": born, "age": seen, **diagnoses}


def _faulty(batch: Batch, layout: Layout, table: Table) -> BoolArray:
    records = check(read_plain(RawColumns(table, batch.data_settings.read), layout))
    people: list[IntArray] = [fault.people for fault in records.faults.of(Impact.FAMILY)]
    return np.isin(np.arange(len(table)), np.concatenate([np.zeros(0, dtype=int), *people]))


def _tables(table: Table, read: ReadSettings) -> Iterator[tuple[str, str]]:
    """One copy for each file, since the same family id in two files is two families."""
    frame = table.frame.astype(object)
    if frame.index.nlevels == 1:
        yield f"{table.sources[0].stem}.csv", _laid_out(csv_text(frame), read)
    else:
        for file, rows in frame.groupby(level=0, sort=False, observed=True):
            yield f"{Path(str(file)).stem}.csv", _laid_out(csv_text(rows), read)


def _laid_out(text: str, read: ReadSettings) -> str:
    """The copy must suit the map file that the original was read with."""
    if separator := _SEPARATORS.get(read.separator or ""):
        rows, written = csv.reader(io.StringIO(text)), io.StringIO()
        csv.writer(written, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
        text = written.getvalue()
    return "\n" * ((read.header_line or 1) - 1) + text
