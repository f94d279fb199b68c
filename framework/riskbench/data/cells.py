"""One column as it was given, and its reading as numbers, dates or labels."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from attrs import Factory, evolve, frozen

from riskbench.columns import BoolArray, Categories, Column, FloatArray
from riskbench.data.faults import Fault, Faults
from riskbench.data.table import Table
from riskbench.errors import InputError, listed
from riskbench.frames import TEXT
from riskbench.parsing import dates
from riskbench.parsing.dates import DateArray
from riskbench.parsing.notation import Notation
from riskbench.parsing.numbers import SAMPLE, parse_numbers
from riskbench.parsing.spelling import (
    MISSING,
    MISSING_CODES,
    YES_NO,
    cell_text,
    code_key,
    folded,
    is_number,
    positions,
)

MOST_CODES = 10_000

_AMBIGUOUS = (
    "this is ambiguous, as its mark may start decimals or group thousands; name the file's decimal mark "
    "with `read: {decimal: point}` or `read: {decimal: comma}`"
)
_UNDECODED = "some of its bytes are not text; name the file's encoding, as in `read: {encoding: cp1252}`"
_NUMBER_LIKE = re.compile(r"[-+−]?[0-9.,][0-9., ]*([eE][-+]?[0-9]+)?")


@frozen(eq=False)
class Cells:
    """A column. Each method that converts it gives unknown for a bad cell, and adds that to `faults`."""

    values: "pd.Series[Any]"
    title: str
    """The file and column, to open an error message."""
    table: Table
    notation: Notation = Factory(Notation)
    missing: tuple[str, ...] = ()
    """This column's own codes for unknown."""
    value_labels: Mapping[str, str] = Factory(dict)
    inherited: tuple[Fault, ...] = ()
    """Faults in the columns from which this one was made."""

    @staticmethod
    def spelled(values: "pd.Series[Any]") -> Categories:
        """Values as text. Text is handled once for each distinct value, so every reading starts here."""
        if isinstance(values.dtype, pd.CategoricalDtype):
            codes, distinct = values.cat.codes.to_numpy(), values.cat.categories
        else:
            codes, distinct = pd.factorize(values)
        return Categories(np.asarray(codes), tuple(map(cell_text, distinct.tolist())))

    @cached_property
    def distinct(self) -> Categories:
        """The cells as written. Two levels may be alike, once their spaces are gone."""
        return self.spelled(self.values)

    def is_missing(self, text: str) -> bool:
        return code_key(text) in self._missing_keys

    @property
    def _declared_missing(self) -> tuple[str, ...]:
        return self.missing + self.notation.read.missing

    @cached_property
    def _missing_keys(self) -> frozenset[str]:
        keys = MISSING | {code_key(code) for code in self._declared_missing}
        return keys | {code for code, label in self.value_labels.items() if code_key(label) in keys}

    @cached_property
    def kind(self) -> Literal["numbers", "dates", "text", "empty"]:
        """What most of the distinct values are."""
        if self.values.dtype.kind == "M":
            return "dates"
        if self._is_numeric:
            return "numbers" if self.values.first_valid_index() is not None else "empty"
        sample = self.spelled(self.values.iloc[:: len(self.values) // SAMPLE + 1].dropna()).levels
        known = [text for text in sample if not self.is_missing(text)]
        known = known or [text for text in self.distinct.levels if not self.is_missing(text)]
        if not known:
            return "empty"
        if 2 * sum(dates.looks_like_date(text) and not text.isdigit() for text in known) >= len(known):
            return "dates"
        return "numbers" if 2 * sum(bool(_NUMBER_LIKE.fullmatch(t)) for t in known) >= len(known) else "text"

    @property
    def _is_numeric(self) -> bool:
        return self.values.dtype.kind in "biufm"

    def holding(self, column: Column, faults: Faults) -> "Cells":
        """A column derived from this one, which keeps its title and inherits the faults."""
        return Cells(series_of(column), self.title, self.table, inherited=tuple(faults.found))

    def labelled(self) -> "Cells":
        """These cells with each value label in place of its code."""
        if not self.value_labels:
            return self
        codes = self.distinct.levels
        texts = [None if self.is_missing(code) else self.value_labels.get(code, code) for code in codes]
        found = set(texts)
        order = dict.fromkeys(
            text for text in [*self.value_labels.values(), *texts] if text and text in found
        )
        labels = relabelled(self.distinct, [text or None for text in texts], list(order))
        return evolve(self, values=series_of(labels), value_labels={})

    def spelled_as(self, expected: Collection[str]) -> "Cells":
        """The codes or their value labels, whichever match more of what is expected."""
        if not self.value_labels:
            return self
        return max(
            (self, self.labelled()),
            key=lambda cells: sum(found >= 0 for found in positions(cells.distinct.levels, expected)),
        )

    def as_codes(self, expected: Collection[str]) -> "Cells":
        """As `spelled_as`, but a column of measurements or ids is refused at once."""
        if len(self.distinct.levels) > max(MOST_CODES, 2 * len(expected)):
            raise InputError(
                f"{self.title}: found {len(self.distinct.levels):,} different values, expected codes such as "
                f"{listed(expected)}; is this the right column?"
            )
        return self.spelled_as(expected)

    def numbers(self, faults: Faults, words: Mapping[str, float] | None = None) -> FloatArray:
        """`words` are text that stands for a number. A duration is a number of days."""
        faults.found += self.inherited
        if self.values.dtype.kind == "m":
            values = np.asarray(pd.TimedeltaIndex(self.values) / pd.Timedelta(days=1))
        elif self._is_numeric:
            plain = isinstance(self.values.dtype, np.dtype)
            values = np.asarray(self.values if plain else self.values.astype("float64"), dtype=np.float64)
        else:
            values, ambiguous = self._parsed
            faults.add(self, ambiguous, _AMBIGUOUS)
            unread = np.isnan(values) & ~ambiguous & self.values.notna().to_numpy()
            if unread.any():
                values = self._with_words(values.copy(), unread, words or {}, faults)
        if self._declared_missing or self.value_labels:
            codes = [float(key) for key in self._missing_keys if is_number(key) or key in ("inf", "-inf")]
            values = np.where(np.isin(values, codes), np.nan, values)
        expected = "expected a finite number; list a code for unknown under `missing`"
        return self.refuse(values, np.isinf(values), expected, faults)

    @cached_property
    def _parsed(self) -> tuple[FloatArray, BoolArray]:
        text = pa.array(self.values.astype(TEXT), pa.large_string())
        decimal = self.notation.read.decimal
        values, ambiguous, marks = parse_numbers(text, decimal, lambda: self.notation.decimal_marks)
        if not decimal:
            self.table.inferred.update(("decimal", mark) for mark in marks)
        return values, ambiguous

    def _with_words(
        self, values: FloatArray, unread: BoolArray, words: Mapping[str, float], faults: Faults
    ) -> FloatArray:
        odd = self.spelled(self.values[unread])
        values[unread] = odd.lookup(
            np.nan if self.is_missing(text) else words.get(code_key(text), np.inf) for text in odd.levels
        )
        expected = "yes or no (1 or 0)" if words is YES_NO else " or ".join(["a number", *map(repr, words)])
        return self.refuse(
            values,
            unread & np.isinf(values),
            f"expected {expected}; list a code for unknown under `missing`",
            faults,
        )

    def refuse(self, values: FloatArray, rows: BoolArray, expected: str, faults: Faults) -> FloatArray:
        """Record a fault in these rows, and make their values unknown."""
        faults.add(self, rows, expected)
        return np.where(rows, np.nan, values) if rows.any() else values

    def empty(self, values: Any, faults: Faults) -> BoolArray:
        """The rows on which these numbers or dates are unknown because the cell is empty, not faulty."""
        own = [fault for fault in faults.found if fault.cells is self or fault in self.inherited]
        return Faults(own).so_far_clear(np.isnan(values))

    def dates(self, faults: Faults) -> DateArray:
        """Whole days: a time of day is ignored."""
        faults.found += self.inherited
        days, wrong = self._dated
        for code, expected in enumerate(wrong.levels):
            faults.add(self, wrong.codes == code, expected)
        if unknown := dates.plain_days(self._declared_missing):
            days = np.where(
                np.isin(days, np.array(unknown, "datetime64[D]")), np.datetime64("NaT", "D"), days
            )
        first, end = np.datetime64(f"{dates.FIRST_YEAR}-01-01"), np.datetime64(f"{dates.LAST_YEAR + 1}-01-01")
        outside = (days < first) | (days >= end)
        faults.add(self, outside, dates.OUT_OF_RANGE)
        return np.where(outside, np.datetime64("NaT", "D"), days)

    @cached_property
    def _dated(self) -> tuple[DateArray, Categories]:
        """The days, and what is wrong with each cell that gives none."""
        written = self.values
        if written.dtype == "category":
            written = written.astype(TEXT)
        if written.dtype.kind == "M":
            days = pd.DatetimeIndex(written).tz_localize(None).to_numpy().astype("datetime64[D]")
            return days, Categories.of([])
        if written.dtype == TEXT and written.str.contains(":", regex=False).any():
            written = written.str.strip().str.replace(dates.TIME_OF_DAY, "", regex=True)
        texts = self.spelled(written)
        known = [None if self.is_missing(text) else text for text in texts.levels]
        texts = relabelled(texts, known)
        read, swaps = self.notation.read, dates.swapped_back(texts.levels)
        is_swapped = swaps and folded(str(self.values.name)) in map(folded, read.swapped_dates or ())
        mended = [swaps.get(text, text) for text in texts.levels] if is_swapped else texts.levels
        days, wrong, orders = dates.parse_dates(mended, read, lambda: self.notation.date_orders)
        if swaps and read.swapped_dates is None and self.notation.has_half_converted_dates:
            wrong = [
                dates.HALF_CONVERTED if text in swaps else each
                for text, each in zip(mended, wrong, strict=True)
            ]
        if not read.date_order and len(orders) == 1:
            self.table.inferred.update(("date_order", order) for order in orders)
        return np.append(days, np.datetime64("NaT", "D"))[texts.codes], relabelled(texts, wrong)

    def labels(self, faults: Faults, first: Sequence[str] = ()) -> Categories:
        """Levels that differ only in letter case are one. Those in `first` come first, even if absent."""
        faults.found += self.inherited
        written, unknown = self.distinct, set(map(code_key, self._declared_missing))
        if any(undecoded := ["\ufffd" in text for text in written.levels]):
            faults.add(self, written.lookup(undecoded) == 1, _UNDECODED)
        spellings: dict[str, str] = {}
        texts: list[str | None] = []
        for text, known in zip(written.levels, positions(written.levels, first), strict=True):
            if known >= 0 and code_key(text) not in unknown:
                texts.append(first[known])
            elif self.is_missing(text):
                texts.append(None)
            else:
                text = re.sub(r"^(-?[0-9]+)[.,]0{1,2}$", r"\1", text)
                texts.append(spellings.setdefault(folded(text), text))
        others = list(spellings.values())
        if not isinstance(self.values.dtype, pd.CategoricalDtype):
            others.sort(key=_natural_order)
        return relabelled(written, texts, [*first, *others])

    def text(self) -> "pd.Series[str]":
        """Each cell without its stray spaces, as for ids and clusters."""
        text = as_text(self.values).str.strip()
        return text.mask(text.isin((*MISSING_CODES, *self.missing)))


def as_text(values: "pd.Series[Any]") -> "pd.Series[str]":
    text = values.astype(TEXT)
    dtype = values.cat.categories.dtype if values.dtype == "category" else values.dtype
    return text.str.removesuffix(".0") if dtype.kind == "f" else text


def relabelled(
    column: Categories,
    labels: Sequence[str | None],
    levels: Sequence[str] | None = None,
    unknown: str | None = None,
) -> Categories:
    """Give each level a new label, or None for unknown."""
    new = Categories.of([*labels, unknown], levels)
    return Categories(new.codes[column.codes], new.levels)


def series_of(column: Column) -> "pd.Series[Any]":
    if isinstance(column, Categories):
        return pd.Series(pd.Categorical.from_codes(column.codes, pd.Index(column.levels, dtype=TEXT)))
    return pd.Series(column, copy=False)


def _natural_order(text: str) -> tuple[float, str]:
    number = re.match(r"[<>≤≥]?=? ?(-?[0-9]+(\.[0-9]+)?)", text)
    return (float(number[1]) if number else np.inf) - (1e-6 if text.startswith("<") else 0), text.casefold()
