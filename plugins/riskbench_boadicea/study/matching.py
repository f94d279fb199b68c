"""Finds the people of pedigrees whom another table lists."""

from pathlib import Path

import numpy as np
import pandas as pd

from riskbench import DataSettings, InputError
from riskbench.toolkit import BoolArray, IntArray, RawColumns, read_table
from riskbench_boadicea.pedigree import NOBODY, Pedigrees
from riskbench_boadicea.records.plain import read_ids
from riskbench_boadicea.records.records import Records


def match(pedigrees: Pedigrees, raw: RawColumns, id_column: str, family_column: str | None) -> IntArray:
    """Each row's person, or `NOBODY`. Someone who is in several files is taken where she is the target."""
    family_column = family_column or ("family" if "family" in raw else None)
    listed, known = [read_ids(raw, id_column).labels()], [pedigrees.ids]
    if family_column:
        listed.append(read_ids(raw, family_column).labels())
        known.append(pedigrees.family_ids[pedigrees.family])
    codes = pd.MultiIndex.from_arrays(
        [np.concatenate(pair) for pair in zip(listed, known, strict=True)]
    ).factorize()[0]
    wanted, key = codes[: len(raw.table)], codes[len(raw.table) :]
    if len(twice := np.flatnonzero(pd.Index(wanted).duplicated())):
        raise InputError(f"{raw.source}: the person on {raw.table.locate(twice[:5])} is listed twice")

    size = codes.max() + 1
    has_target = np.bincount(key[pedigrees.target], minlength=size) > 0
    candidates = np.flatnonzero(
        (pedigrees.target | ~has_target[key]) if family_column else np.ones(len(key), bool)
    )
    # An id that is repeated within a family is that family's error, and excludes no other.
    candidates = candidates[
        np.unique(pedigrees.family[candidates] * size + key[candidates], return_index=True)[1]
    ]
    if len(unclear := np.flatnonzero(np.bincount(key[candidates], minlength=size)[wanted] > 1)):
        advice = (
            "mark her as the target in only one"
            if family_column
            else "name the column of families under `family`"
        )
        raise InputError(
            f"{raw.source}: the id on {raw.table.locate(unclear[:5])} is in several pedigrees; {advice}"
        )
    person = np.full(size, NOBODY)
    person[key[candidates]] = candidates
    if (person[wanted] == NOBODY).all():
        raise InputError(f"{raw.source}: no id in the column {id_column!r} is in the pedigrees")
    return np.asarray(person[wanted])


def listed_families(records: Records, path: Path) -> BoolArray:
    """The families in a table's column `family`; only those of its column `file`, if it has one."""
    pedigrees, settings = records.pedigrees, DataSettings()
    if len(path.read_bytes().strip().splitlines()) < 2:
        return np.zeros(len(pedigrees.family_ids), dtype=bool)
    raw = RawColumns(read_table([path], settings), settings.read)
    listed, known = [read_ids(raw, "family").labels()], [pedigrees.family_ids]
    if "file" in raw:
        files = read_ids(raw, "file").labels(), records.file.labels()[pedigrees.starts[:-1]]
        for names, side in zip(files, (listed, known), strict=True):
            side.append(np.array([Path(name).name for name in names], dtype=object))
    return np.asarray(pd.MultiIndex.from_arrays(known).isin(pd.MultiIndex.from_arrays(listed)))
