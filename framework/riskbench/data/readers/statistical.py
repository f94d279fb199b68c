"""Stata, SAS and SPSS files."""

import codecs
import io
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from attrs import evolve

from riskbench.data.conversion import frame_of
from riskbench.data.readers.by_suffix import chosen_dataset, from_extra, refuse_many_cells
from riskbench.data.readers.stored_dates import PERIODS_IN_YEAR, stored_dates, stored_unit
from riskbench.data.table import Table
from riskbench.errors import InputError
from riskbench.frames import TEXT
from riskbench.parsing.decoding import decode_each
from riskbench.parsing.files import refuse_above_limit
from riskbench.parsing.settings import ReadSettings

_FUNCTIONS = {
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
    ".sav": "read_sav",
    ".zsav": "read_sav",
}
# Latin-1 preserves the bytes. Each column is then decoded alone, and a bad byte spoils only its own cell.
_AS_BYTES = "ISO-8859-1"
_RECORD = 80
_MEMBER = re.compile(rb"HEADER RECORD\*{7}MEMB(ER|V8)  HEADER RECORD!{7}")


def read_statistical(program: str, path: Path, read: ReadSettings) -> Table:
    library, suffix = from_extra("pyreadstat", path), path.suffix.lower()
    refuse_above_limit(path, path.stat().st_size)
    content = _member(path, read) if suffix == ".xpt" else path.read_bytes()

    def parsed(**options: Any) -> Any:
        function = getattr(library, _FUNCTIONS[suffix])
        try:
            return function(io.BytesIO(content), disable_datetime_conversion=True, **options)
        except (library.ReadstatError, library.PyreadstatError, ValueError, OverflowError) as error:
            raise InputError(f"{path}: this cannot be read as a {suffix} file ({error})") from None

    _, about = parsed(metadataonly=True, encoding=_AS_BYTES)
    refuse_many_cells(path, (about.number_rows or 0) * (about.number_columns or 0))
    encoding = read.encoding
    if not encoding and suffix not in (".dta", ".xpt"):
        # A file whose own labels are not in the encoding that it declares is read as if it declared none.
        with suppress(InputError, LookupError):
            encoding = codecs.lookup(parsed(metadataonly=True)[1].file_encoding or "").name
    cells, about = parsed(encoding=_AS_BYTES, output_format="dict")
    table = _table(program, path, cells, about, encoding)
    if program == "sas" and (catalog := read.catalog or _catalog_beside(path)):
        return _with_catalog(table, catalog, about.original_variable_types.values(), read)
    return table


def _table(program: str, path: Path, cells: Mapping[str, Any], about: Any, encoding: str | None) -> Table:
    inferred: set[tuple[str, str]] = set()

    def decoded(texts: Iterable[str]) -> list[str]:
        raw = [text.encode(_AS_BYTES) for text in texts]
        readable, found = decode_each(raw, encoding)
        if not encoding and not all(map(bytes.isascii, raw)):
            inferred.add(("encoding", found))
        return readable

    names = dict(zip(cells, decoded(cells), strict=True))
    columns, notes = [], {}
    for name, values in cells.items():
        kind = about.readstat_variable_types[name]
        if kind == "string":
            codes, distinct = pd.factorize(np.asarray(values, dtype=object))
            texts = pd.array([text or None for text in decoded(distinct)], dtype=TEXT)
            columns.append(pd.Series(texts.take(codes, allow_fill=True)))
        elif unit := stored_unit(program, about.original_variable_types[name]):
            columns.append(stored_dates(np.asarray(values, dtype=np.float64), unit, program))
            if unit in PERIODS_IN_YEAR:
                notes[f"dates in {names[name]} that give only a {unit}, read as its first day"] = int(
                    columns[-1].count()
                )
        else:
            columns.append(pd.Series(np.asarray(values, dtype=np.float32 if kind == "float" else np.float64)))
    labels = {}
    for name, labelled in about.variable_value_labels.items():
        is_text = about.readstat_variable_types[name] == "string"
        keys = decoded(labelled) if is_text else labelled
        labels[names[name]] = dict(zip(keys, decoded(labelled.values()), strict=True))
    return Table(
        frame_of(list(names.values()), columns), (path,), notes=notes, labels=labels, inferred=inferred
    )


def _member(path: Path, read: ReadSettings) -> bytes:
    """One data set of a transport file. The library would take the next one for further rows."""
    content = path.read_bytes()
    if len(content) % _RECORD:
        raise InputError(f"{path}: this file is cut short, as its last record has fewer than 80 bytes")
    headers = [found for found in _MEMBER.finditer(content) if found.start() % _RECORD == 0]
    if not headers:
        return content
    members: dict[str, list[bytes]] = {}
    for header, end in zip(headers, [*(each.start() for each in headers[1:]), None], strict=True):
        name = content[header.start() + 2 * _RECORD + 8 :][: 32 if header[1] == b"V8" else 8]
        members.setdefault(name.decode(_AS_BYTES).strip(), []).append(content[header.start() : end])
    chosen, *namesakes = members[chosen_dataset(path, list(members), read)]
    if namesakes:
        raise InputError(f"{path}: two of its data sets have one name; export each to a file of its own")
    return content[: headers[0].start()] + chosen


def _catalog_beside(path: Path) -> Path | None:
    """SAS keeps value labels in a catalog, which it names formats unless told otherwise."""
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next(filter(Path.is_file, beside), None)


def _with_catalog(table: Table, catalog: Path, formats: Iterable[str | None], read: ReadSettings) -> Table:
    library = from_extra("pyreadstat", catalog)
    try:
        refuse_above_limit(catalog, catalog.stat().st_size)
        _, about = library.read_sas7bcat(io.BytesIO(catalog.read_bytes()), encoding=read.encoding)
    except (library.ReadstatError, library.PyreadstatError, ValueError, OSError) as error:
        if read.catalog:
            raise InputError(f"{catalog}: this cannot be read as a SAS catalog ({error})") from None
        return evolve(table, notes={**table.notes, "catalogs of value labels that could not be read": 1})

    def bare(name: str | None) -> str:
        return (name or "").rstrip("0123456789.").upper()

    known = {bare(name): labels for name, labels in about.value_labels.items()}
    used = zip(table.frame.columns, map(bare, formats), strict=True)
    if not (labels := {column: known[name] for column, name in used if name in known}):
        return table
    if not read.catalog:
        table.inferred.add(("catalog", catalog.name))
    return evolve(table, labels=labels, consulted=(catalog,))
