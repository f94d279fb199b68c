"""Splits BOADICEA and CanRisk files into fields, all of them at once."""

import csv
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from attrs import Factory, define, frozen

from riskbench import Categories
from riskbench.toolkit import BoolArray, IntArray
from riskbench_boadicea.pedigree import TextArray
from riskbench_boadicea.records.faults import Faults
from riskbench_boadicea.records.formats import FORMAT_LINE, FORMATS, SETTING, Format, format_of
from riskbench_boadicea.records.headers import Header, read_header

EMPTY = "(empty)"
LONGEST_LINE = 10_000
_NOT_A_PERSON = re.compile(r'[\s",;]*+(?:$|##|famid[\s",;]|boadicea\s+import)', re.I)
_TITLES = re.compile(r"(##)?\s*fam_?id\b|.*\bindiv_?id\b", re.I)
# Every person's row has a 0 in it. A title or a row of units has none, and must not take a family's headers.
_ZERO = re.compile(r"(?<![\w.])0(?!\w)")
_KEY_COLUMNS = (0, 2, 3, 4, 5)
_LAYOUTS = tuple(FORMATS.values())


@frozen(eq=False)
class Cells:
    """The fields of every person as written, with each family's people together."""

    fields: Mapping[str, Categories]
    """Unknown where a person's format lacks the field."""
    family: IntArray
    row: IntArray
    file: Categories
    line: IntArray
    text: TextArray
    headers: Mapping[int, Header]
    faults: Faults


@define
class _Lines:
    """A section runs from a format line to the next one or the end of its file."""

    texts: list[str] = Factory(list)
    numbers: list[int] = Factory(list)
    sections: list[tuple[int, int, Format | None]] = Factory(list)
    """The first row, the file and the format."""
    headers: dict[int, list[tuple[int, str]]] = Factory(dict)
    """By the row that they stand above."""
    faults: list[tuple[str, int, int, str, str]] = Factory(list)
    """Faults of a whole section: the code, the section, the line, the message and what was found."""

    def fault(self, code: str, line: int, message: str, found: str = "") -> None:
        self.faults.append((code, len(self.sections) - 1, line, message, found))


def split_lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def first_line(text: str) -> str:
    return split_lines(text.lstrip()[:LONGEST_LINE])[0]


def parse(texts: Mapping[str, str]) -> Cells:
    """Read files, given by name. A section with nobody in it stands as a family of one garbled row."""
    lines = _Lines()
    for file, whole in enumerate(texts.values()):
        _scan(whole, file, lines)
    firsts, files, layouts = zip(*lines.sections, strict=True)
    section = np.repeat(np.arange(len(firsts)), np.diff([*firsts, len(lines.texts)]))
    layout = np.array([_LAYOUTS.index(layout) if layout else 0 for layout in layouts])[section]
    expected = np.array([len(layout.fields) for layout in _LAYOUTS])[layout]
    text = np.array(lines.texts, dtype=object)
    blank = text == ""
    tokens, repaired = _tokens(text, expected)
    found = pc.list_value_length(tokens).to_numpy()
    encoded = pc.dictionary_encode(tokens.flatten())
    words, codes, start = encoded.dictionary.to_pylist(), encoded.indices.to_numpy(), np.cumsum(found) - found

    family = pd.factorize(section * len(words) + codes[start])[0]
    row = np.argsort(family, kind="stable")
    person = np.argsort(row)
    faults = Faults()
    garbled = (found != expected)[row]
    message = "found {found} fields, expected {expected}, separated by tabs"
    faults.add("field-count", garbled & ~blank[row], message, found=found[row], expected=expected[row])
    faults.add(
        "delimiter", repaired[row], "the official service needs tabs between fields, and no space in one"
    )
    family = family[row]
    faults.add(
        "rows-apart",
        np.r_[False, (np.diff(family) == 0) & (np.diff(row) > 1)],
        "keep a family's rows together",
    )
    first_members = np.flatnonzero(np.diff(family, prepend=-1))
    bounds = np.searchsorted(section[row[first_members]], np.arange(len(firsts) + 1))
    for code, at, number, message, shown in lines.faults:
        for head in first_members[bounds[at] : bounds[at + 1]]:
            faults.add_line(code, head, number, message, found=shown)
    faults.garbled = garbled

    above: dict[int, list[tuple[int, str]]] = {}
    for at, header in lines.headers.items():
        above.setdefault(int(family[person[at]]), []).extend(header)
    return Cells(
        _fields(words, codes, start[row], np.where(blank, 0, found)[row], layout[row], faults),
        family,
        row,
        Categories(np.array(files)[section[row]], tuple(texts)),
        np.array(lines.numbers)[row],
        text[row],
        {at: read_header(header, first_members[at], faults) for at, header in above.items()},
        faults,
    )


def _scan(text: str, file: int, lines: _Lines) -> None:
    """Sort a file's lines into sections, titles, headers and people."""
    numbered = list(enumerate(split_lines(text), 1))
    if not FORMAT_LINE.match(opening := first_line(text)):
        _scan_section([(1, opening)], file, lines, None)
        return
    starts = [at for at, (_, line) in enumerate(numbered) if FORMAT_LINE.match(line.lstrip())]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        _scan_section(numbered[start:end], file, lines, format_of(opening.strip()))


def _scan_section(numbered: list[tuple[int, str]], file: int, lines: _Lines, usual: Format | None) -> None:
    opening, named = numbered[0]
    first, layout = len(lines.texts), format_of(named.strip())
    # The official service goes by a file's first line alone, and some of its files have wrong later ones.
    widths = (len(line.split()) for _, line in numbered[1:] if not _NOT_A_PERSON.match(line))
    if layout and usual and len(layout.fields) != len(usual.fields) == next(widths, 0):
        layout = usual
    lines.sections.append((first, file, layout))
    if layout is None:
        message = (
            "found {found!r}, expected '##CanRisk N' (1 to 4) or 'BOADICEA import pedigree file format 4.0' "
            "(or 2.0); a plain table needs a map file"
        )
        lines.fault("format-line", opening, message, named)
    else:
        titled, header = False, [(opening, setting) for setting in SETTING.findall(named[:LONGEST_LINE])]
        for number, line in numbered[1:]:
            if not _NOT_A_PERSON.match(line) and (
                len(lines.texts) > first or not _TITLES.match(line[:LONGEST_LINE])
            ):
                if header and _ZERO.search(line):
                    lines.headers[len(lines.texts)], header = header, []
                lines.texts.append(line)
                lines.numbers.append(number)
            elif _TITLES.match(line := line[:LONGEST_LINE].replace('"', "").strip(" \t,;")):
                titled = True
                _check_titles(line, number, layout, lines)
            elif "=" in line:
                header.append((number, line))
        if len(lines.texts) == first:
            lines.fault("no-people", opening, "no row follows the format line")
        elif header:
            lines.fault("header-unused", header[0][0], "{found!r} has no family below it", header[0][1])
        elif not titled:
            lines.fault("titles-missing", opening, "add a line of column titles, starting with FamID")
    if len(lines.texts) == first:
        lines.texts.append("")
        lines.numbers.append(opening)


def _check_titles(line: str, number: int, layout: Format, lines: _Lines) -> None:
    found = line.removeprefix("##").replace(",", " ").replace(";", " ").replace("_", "").lower().split()
    expected = " ".join(layout.titles).lower().split()
    for at, (title, usual) in enumerate(zip(found + [EMPTY] * len(expected), expected, strict=False)):
        if title != usual and (at in _KEY_COLUMNS or title in expected):
            message = f"found {{found!r}} in column {at + 1}, which holds {layout.titles[at]}"
            lines.fault("column-titles" if at in _KEY_COLUMNS else "titles-moved", number, message, title)
            if at in _KEY_COLUMNS:
                return


def _tokens(text: TextArray, expected: IntArray) -> tuple[pa.Array, BoolArray]:
    """Split at white space. A row with another delimiter is rewritten in `text`."""

    def split(lines: pa.Array) -> pa.Array:
        return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))

    lines = pa.array(text, pa.large_string())
    tokens = split(lines)
    marked = pc.match_substring_regex(lines, '[",;]').to_numpy(zero_copy_only=False)
    repaired = np.zeros(len(text), dtype=bool)
    for at in np.flatnonzero(marked | (pc.list_value_length(tokens).to_numpy() != expected)):
        if (cells := _delimited(text[at], expected[at])) and cells != text[at].split():
            text[at], repaired[at] = "\t".join(cells), True
    return split(pa.array(text, pa.large_string())) if repaired.any() else tokens, repaired


def _delimited(line: str, count: int) -> list[str]:
    if len(line) <= LONGEST_LINE:
        for delimiter in "\t;,":
            cells = ["_".join(cell.split()) for cell in next(csv.reader([line], delimiter=delimiter), [])]
            if len(cells) >= count and not any(cells[count:]):
                return [cell or EMPTY for cell in cells[:count]]
    return []


def _fields(
    words: list[str], codes: IntArray, start: IntArray, found: IntArray, layout: IntArray, faults: Faults
) -> dict[str, Categories]:
    """Gather each field from every format. Of a garbled row, only the labels and links are kept."""
    gathered: dict[str, Categories] = {}
    for index in np.unique(layout):
        fields = _LAYOUTS[index].fields
        whole = np.flatnonzero((layout == index) & (found == len(fields)))
        for at, field in enumerate(fields):
            people = whole if at > _KEY_COLUMNS[-1] else np.flatnonzero((layout == index) & (found > at))
            column = np.full(len(start), -1, np.int32)
            column[people] = codes[start[people] + at]
            cells = _compact(column, words)
            for name, part in (_parts(field, cells, faults) if ":" in field else {field: cells}).items():
                gathered[name] = gathered[name].otherwise(part) if name in gathered else part
    return gathered


def _parts(field: str, cells: Categories, faults: Faults) -> dict[str, Categories]:
    """Split cells at their colons."""
    names, pieces = field.split(":"), [cell.split(":") for cell in cells.levels]
    bad = cells.lookup([len(each) != len(names) for each in pieces], 0) > 0
    faults.add("cell-parts", bad, f"found {{cell!r}}, expected {field}", cell=cells)
    return {
        name: Categories.of([*(each[at] if len(each) == len(names) else None for each in pieces), None])[
            cells.codes
        ]
        for at, name in enumerate(names)
    }


def _compact(column: IntArray, words: list[str]) -> Categories:
    """The column with only the words that it uses as its levels."""
    used = np.zeros(len(words) + 1, dtype=bool)
    used[column] = True
    kept = np.flatnonzero(used[:-1])
    codes = np.full(len(used), -1, dtype=np.int32)
    codes[kept] = np.arange(len(kept))
    return Categories(codes[column], tuple(map(words.__getitem__, kept.tolist())))
