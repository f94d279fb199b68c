"""Applies a study's `codes` and `missing` to a column."""

from attrs import evolve

from riskbench.data.cells import Cells, relabelled
from riskbench.data.faults import Faults
from riskbench.data.settings import Source
from riskbench.data.spelling import code_key, is_number, positions


def recoded(cells: Cells, source: Source) -> Cells:
    """A code that is not listed is a fault. The code "" stands for every empty or missing cell."""
    if source.missing:
        cells = evolve(cells, missing=cells.missing + source.missing)
    if not source.codes:
        return cells
    cells = cells.spelled_as(source.codes)
    written, targets, blank = cells.distinct, list(source.codes.values()), source.codes.get("")
    # Beside codes that are all words, as in {never: 0}, numbers stand for themselves.
    numbers_pass = not any(map(is_number, source.codes)) and all(map(is_number, filter(None, targets)))
    labels: dict[str, str | None] = {}
    for text, found in zip(written.levels, positions(written.levels, source.codes), strict=True):
        if found >= 0:
            labels[text] = targets[found]
        elif cells.is_missing(text):
            labels[text] = blank
        elif numbers_pass and is_number(text):
            labels[text] = code_key(text)
    faults = Faults(list(cells.inherited))
    expected = f"expected one of the `codes` ({', '.join(source.codes)}); add it there, or under `missing`"
    faults.add(cells, written.lookup(text not in labels for text in written.levels) == 1, expected)
    levels = list(dict.fromkeys(filter(None, [*targets, *labels.values()])))
    return cells.holding(relabelled(written, list(map(labels.get, written.levels)), levels, blank), faults)
