"""From pedigree files to checked records, and to a table with a row for each person."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import pandas as pd
from attrs import frozen

from riskbench import DataSettings, InputError, Table
from riskbench.toolkit import BoolArray, IntArray, read_text
from riskbench_boadicea.imputation import Rules
from riskbench_boadicea.records.checks import check
from riskbench_boadicea.records.decoding import read_texts
from riskbench_boadicea.records.records import Records
from riskbench_boadicea.study.rows import Rows
from riskbench_boadicea.study.view import as_recorded

NAME = "pedigrees"
RECORDS = "pedigree records"
MAX_CHARACTERS = 500_000_000


@frozen(eq=False)
class Recorded:
    """What the reader leaves for the preparation, which needs the pedigrees before any imputation."""

    records: Records
    person: IntArray

    def __getitem__(self, rows: IntArray | BoolArray, /) -> Self:
        return type(self)(self.records, self.person[rows])


def read_files(paths: Sequence[Path], settings: DataSettings) -> Records:
    texts, size = {}, 0
    for path in paths:
        try:
            texts[str(path)] = read_text(path, settings.read.encoding)
        except InputError:
            if len(paths) == 1:
                raise
            texts[str(path)] = "(not text)"
        if (size := size + len(texts[str(path)])) > MAX_CHARACTERS:
            raise InputError(f"{path}: the files hold over {MAX_CHARACTERS:,} characters; split the batch")
    return check(read_texts(texts))


def bare_table(records: Records, paths: Sequence[Path]) -> Table:
    person = records.in_order
    files = pd.Categorical.from_codes(records.file.codes[person], pd.Index(records.file.levels))
    index = pd.MultiIndex.from_arrays([files, records.line[person]], names=["file", "line"])
    return Table(
        pd.DataFrame({"file": files}, index=index), tuple(paths), {RECORDS: Recorded(records, person)}
    )


def load(paths: Sequence[Path], settings: DataSettings) -> Table:
    """Where the settings name the preparation, it adds the columns."""
    records = read_files(paths, settings)
    table, person = bare_table(records, paths), records.in_order
    if NAME in settings.prepare:
        return table
    if settings.outcome:
        raise settings.place.error(
            "a study of pedigrees must say when each woman entered, so that nothing later is known to a "
            "model; add `prepare: {pedigrees: {entry: ...}}`"
        )
    return Rows(records=records, person=person, view=as_recorded(records, person, Rules())).added_to(table)
