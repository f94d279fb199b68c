"""Drafts a study file from a table. It lists what it finds, and leaves every guess as a comment."""

import json
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

import numpy as np

from riskbench.data.cells import Cells
from riskbench.data.conversion import Unreadable
from riskbench.data.faults import Faults
from riskbench.data.mapping.inputs import checked_input, described
from riskbench.data.raw import RawColumns
from riskbench.errors import InputError
from riskbench.parsing.spelling import folded
from riskbench.spec.schema import Input, Spec

MOST_CODES = 15
MOST_COLUMNS = 300


def draft_study(columns: RawColumns, data: str, models: Mapping[str, Spec], read: Mapping[str, str]) -> str:
    """`data`, `read` and the keys of `models` are written into the study as they are."""
    summaries = [
        f"#   {_plain(name)}: {_summary(columns, name)}" for name in columns.names[:MOST_COLUMNS] if name
    ]
    lines = [
        "# A draft. Check each line that starts with #, replace its TODO, and remove the # to use it.",
        f"data: {_plain(data)}",
        *(["read:"] if read else []),
        *(f"  {key}: {_plain(value)}" for key, value in read.items()),
        "id: id  # proposed from its name" if "id" in columns else "# id: TODO",
        *_outcome(columns),
        "horizons: [5]  # in years"
        if any(spec.kind in ("absolute", "net") for spec in models.values())
        else "# horizons: [5]",
        "models:",
        *(f"  {_plain(spec.name)}: {{model: {_plain(model)}}}" for model, spec in models.items()),
        "  # theirs: {column: TODO}  # risks from another program",
        *_inputs(columns, {name: each for spec in models.values() for name, each in spec.inputs.items()}),
        "",
        *(f"# Inferred: {each.key} is {_plain(each.value)}." for each in columns.table.inferences()),
        f"# The file has {len(columns.table):,} rows, and these columns:",
        *summaries,
    ]
    return "\n".join(lines) + "\n"


def _outcome(columns: RawColumns) -> Iterator[str]:
    usable = [name for name in columns.names if name and not _problem(columns, name)]
    if dates := [_plain(name) for name in usable if columns[name].kind == "dates"]:
        yield f"# The columns of dates are {', '.join(dates)}."
        yield "# outcome: {dates: {entry: TODO, event: [TODO], competing: [TODO], censored: [TODO]}}"
    status = next((name for name in usable if folded(name) in ("status", "event", "outcome", "case")), None)
    time = next((name for name in usable if re.search("time|follow", folded(name))), None)
    if status:
        yield f"# {_plain(status)} holds {_summary(columns, status)}."
    if status or not dates:
        named = f"time: {_plain(time) if time else 'TODO'}, status: {_plain(status) if status else 'TODO'}"
        yield f"# outcome: {{{named}, event: [TODO], competing: [TODO], censored: [TODO]}}"
        yield "#   (for a binary outcome, leave out time and competing)"
        yield "# time_unit: TODO  # years, months or days"


def _inputs(columns: RawColumns, inputs: Mapping[str, Input]) -> Iterator[str]:
    ready, absent, entries = [], [], []
    for name, declared in inputs.items():
        if name not in columns:
            if not declared.may_be_absent:
                absent.append(name)
                alike = _alike(name, [each for each in columns.names if each not in inputs])
                hint = f"; perhaps {' or '.join(map(_plain, alike))}" if alike else ""
                entries.append(f"  # {name}: {{column: TODO}}  # {described(declared)}{hint}")
            continue
        try:
            to_do = _to_do(columns[name], declared)
        except InputError as error:
            to_do = f"{{column: TODO}}  # {' '.join(str(error).split())}"
        if to_do:
            entries.append(f"  # {name}: {to_do}")
        else:
            ready.append(name)
    if ready:
        yield f"# Found, and fit as they are: {', '.join(ready)}."
    if optional := [name for name, each in inputs.items() if each.may_be_absent and name not in columns]:
        yield f"# Not found, and may be left out: {', '.join(optional)}."
    if entries:
        yield from ("inputs:  # still to map", *entries)
    if absent:
        yield f"# unknown: [{', '.join(absent)}]  # keep only those that were not recorded"


def _alike(name: str, headers: list[str]) -> list[str]:
    """Up to three headers that hold this name, are held in it, or are spelt much like it."""
    wanted = f" {folded(name)} "
    holding = [each for each in headers if wanted in f" {folded(each)} " or f" {folded(each)} " in wanted]
    return holding[:3] or get_close_matches(name, headers, n=1, cutoff=0.75)


def _to_do(cells: Cells, declared: Input) -> str | None:
    """The entry to complete, unless the column fits the input as it is."""
    faults = Faults()
    checked_input(cells, declared, faults)
    if not faults.found:
        return None
    if codes := _codes(cells):
        blanks = ", ".join(f"{_plain(code)}: TODO" for code in codes)
        return f"{{codes: {{{blanks}}}, missing: []}}  # {described(declared)}"
    return f"{{missing: [TODO]}}  # {faults.found[0].message(None)}"


def _codes(cells: Cells) -> dict[str, int]:
    """Each value with its count, if they are few."""
    return cells.labelled().labels(Faults()).counts() if cells.values.nunique() <= MOST_CODES else {}


def _problem(columns: RawColumns, name: str) -> str | None:
    if columns.names.count(name) > 1:
        return "a repeated name"
    unreadable = Unreadable.of(columns.table.frame.iloc[:, columns.names.index(name)])
    return " ".join(unreadable.reason.split()) if unreadable else None


def _summary(columns: RawColumns, name: str) -> str:
    if problem := _problem(columns, name):
        return problem
    cells = columns[name]
    if cells.kind in ("dates", "empty") or folded(name) == "id":
        return cells.kind
    if codes := _codes(cells):
        empty = len(cells.values) - sum(codes.values())
        counts = ", ".join(f"{_plain(code)} ({n:,})" for code, n in codes.items())
        return f"{counts}, empty ({empty:,})" if empty else counts
    if cells.kind == "numbers" and not np.isnan(values := cells.numbers(Faults())).all():
        return f"numbers from {np.nanmin(values):g} to {np.nanmax(values):g}"
    return "text"


def _plain(text: str) -> str:
    """Text as YAML reads it back, on one line."""
    safe = re.fullmatch(r"-?[\w./][\w./ +-]*", text) and text.lower() != "null"
    return text if safe else json.dumps(text)
