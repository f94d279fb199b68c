"""The files that a pedigree command is given, read and checked."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
import pandas as pd
from attrs import evolve, frozen

from riskbench import DataSettings, InputError, Table
from riskbench.toolkit import BoolArray, IntArray, Place, read_table, read_yaml, structure, write_files
from riskbench_boadicea.records.codes import Impact
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.loading import NAME, RECORDS, bare_table, read_files
from riskbench_boadicea.study.preparation import has_entry, recorded_in, without_imputed
from riskbench_boadicea.study.reader import PedigreeReader
from riskbench_boadicea.study.settings import PedigreeSettings


@frozen(eq=False)
class Batch:
    table: Table
    records: Records
    settings: PedigreeSettings
    data_settings: DataSettings
    inputs: tuple[Path, ...]
    """Every file that was read, none of which may be overwritten."""
    force: bool

    def write(self, files: Mapping[Path, str | bytes]) -> None:
        write_files(files, self.inputs, force=self.force)

    def valid_families(self) -> BoolArray:
        """Those without errors. The user is told of the rest."""
        failed = self.records.families_with(Impact.FAMILY)
        if failed.all():
            fault = next(self.records.faults.of(Impact.FAMILY))
            raise InputError(
                f"every family has errors, such as: {self.records.describe(fault, fault.people[0])}"
            )
        if failed.any():
            click.echo(
                f"Families excluded for errors, which `riskbench pedigree check` lists: {failed.sum():,}"
            )
        return ~failed

    def log(self, people: IntArray, **columns: Any) -> pd.DataFrame:
        """A table of these people's files, lines and ids, with the further `columns`."""
        records, pedigrees = self.records, self.records.pedigrees
        where = {
            "file": records.file[people].labels(),
            "line": records.line[people],
            "family": pedigrees.family_ids[pedigrees.family[people]],
            "person": pedigrees.ids[people],
        }
        return pd.DataFrame(where | columns, index=records.row[people])


def load_batch(
    paths: Sequence[Path], mapping: Path | None, force: bool, truncates: bool = False, **options: Any
) -> Batch:
    """`options` from the command line replace those settings of the map file."""
    settings, data_settings = PedigreeSettings(), DataSettings()
    if mapping:
        node = read_yaml(mapping)
        if not (prepare := node.child("prepare")) or not prepare.child(NAME):
            raise Place(node).error(f"expected the keys `prepare: {{{NAME}: ...}}`")
        settings = structure(Place(node).at("prepare", NAME), PedigreeSettings)
        # Of a study's other keys, only these two bear on its pedigrees.
        kept = {key: child for key in ("read", "outcome") if (child := node.child(key))}
        data_settings = structure(evolve(node, value=kept), DataSettings)
    if options.get("entry"):
        settings = evolve(settings, entry_age=None)
    settings = evolve(settings, **{key: value for key, value in options.items() if value})
    if settings.columns:
        table = read_table(paths, data_settings)
    else:
        files = list(dict.fromkeys(_pedigree_files(paths)))
        table = bare_table(read_files(files, data_settings), files)
    if truncates and has_entry(settings, data_settings):
        table = without_imputed(table, data_settings)
    recorded = recorded_in(table, settings, data_settings)
    table = evolve(table, attachments={RECORDS: recorded})
    others = (mapping, settings.skip, settings.cohort.data if settings.cohort else None)
    inputs = (*table.sources, *filter(None, others))
    return Batch(table, recorded.records, settings, data_settings, inputs, force)


def _pedigree_files(paths: Sequence[Path]) -> Iterator[Path]:
    """In a folder, a file with the suffix of a pedigree file is checked as one, whatever it starts with."""
    for path in paths:
        if path.is_file():
            yield path
            continue
        inside = sorted(file for file in path.iterdir() if file.is_file() and file.name[0] not in ".~")
        accepted = set(filter(PedigreeReader().accepts, inside))
        if not accepted:
            raise InputError(f"{path}: there is no BOADICEA or CanRisk file here; a plain table needs --map")
        suffixes = {file.suffix for file in accepted} - {".csv"}
        yield from (file for file in inside if file in accepted or file.suffix in suffixes)


def stacked(logs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Logs as one table, in the order of the input."""
    return pd.concat(logs).sort_index(kind="stable")


def echo_counts(column: "pd.Series[str]") -> None:
    for what, count in column.value_counts(sort=False).items():
        click.echo(f"{count:>9,}  {what}")
