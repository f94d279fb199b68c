"""Applies a study's `codes` and `missing` to a column."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import evolve

from riskbench.columns import Categories, FloatArray
from riskbench.data.cells import Cells, relabelled
from riskbench.data.faults import Faults
from riskbench.data.settings import Source
from riskbench.parsing.spelling import code_key, is_number, positions


def recoded(cells: Cells, source: Source, levels: Sequence[str] = ()) -> Cells:
    """A code that is not listed is a fault. `levels` are those that a model declares for this input."""
    if source.missing:
        cells = evolve(cells, missing=cells.missing + source.missing)
    if not source.codes:
        return cells
    faults, codes = Faults(list(cells.inherited)), dict.fromkeys(cells.missing) | dict(source.codes)
    # Beside codes that are all words, as in {never: 0}, numbers stand for themselves.
    if not any(map(is_number, source.codes)) and all(
        map(is_number, filter(None, [*codes.values(), *levels]))
    ):
        cells = cells.spelled_as(source.codes)
        return cells.holding(_among_numbers(cells, codes, faults), faults)
    cells = cells.as_codes(source.codes)
    # So do an input's own levels, unless the codes give one of them another meaning.
    if max(positions(source.codes, levels)) < 0:
        codes = {level: level for level in levels if not cells.is_missing(level)} | codes
    labels, unlisted = _translated(cells, cells.distinct, codes)
    expected = f"expected one of the `codes` ({', '.join(source.codes)}); add it there, or under `missing`"
    faults.add(cells, cells.distinct.lookup(unlisted) == 1, expected)
    return cells.holding(labels, faults)


def _translated(
    cells: Cells, written: Categories, codes: Mapping[str, str | None]
) -> tuple[Categories, list[bool]]:
    """The new labels, and which written levels are neither codes nor missing.

    The code "" stands for an empty cell or NA.
    """
    targets, blank = list(codes.values()), codes.get("")
    found = positions(written.levels, codes)
    unlisted = [at < 0 and not cells.is_missing(text) for text, at in zip(written.levels, found, strict=True)]
    labels = [
        None if wrong else targets[at] if at >= 0 else blank
        for at, wrong in zip(found, unlisted, strict=True)
    ]
    return relabelled(written, labels, list(dict.fromkeys(filter(None, targets))), blank), unlisted


def _among_numbers(cells: Cells, codes: Mapping[str, str | None], faults: Faults) -> FloatArray:
    values = cells.numbers(faults, dict.fromkeys(map(code_key, codes), np.nan)).copy()
    words = cells.empty(values, faults)
    labels, _ = _translated(cells, cells.spelled(cells.values[words]), codes)
    values[words] = labels.lookup(float(code_key(level)) for level in labels.levels)
    return values
