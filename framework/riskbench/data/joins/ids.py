"""Matches the ids of two files. Ids are text, but programs write one whole number in several ways."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from riskbench.columns import BoolArray, IntArray
from riskbench.data.cells import Cells
from riskbench.data.faults import Faults
from riskbench.frames import TEXT

# Not three zeros, since 1.000 may be a thousand.
_ZERO_DECIMALS = r"^(-?[0-9]+)[.,](00?|0000+)$"
# Programs write the exponent's sign; without it, as in 1e5, this is a label.
_SCIENTIFIC = r"[1-9]([.,][0-9]+)?[eE]\+[0-9]{2,3}"
# From these sizes, R (e) and spreadsheets (E) round an id as they write it.
_ROUNDED_FROM = {"e": 10**15, "E": 10**11}
_ROUNDED = "these ids were kept as numbers and have lost digits; export them again as text"


def match_ids(ours: Cells, theirs: Cells) -> tuple[IntArray, IntArray]:
    """A code for each id of the first column, and that code for each of the second, or -1.

    An id matches its own spelling, or else the only other spelling of the same whole number.
    """
    codes, distinct = pd.factorize(_whole(ours))
    known, text = pd.Series(distinct), _whole(theirs)
    found = _positions(text, known)
    if (rest := (found < 0) & text.notna().to_numpy()).any():
        plain = _in_digits(known)
        found[rest] = _positions(_in_digits(text[rest]), plain.mask(plain.duplicated(keep=False)))
    return codes, found


def nearly_matched(ours: Cells, theirs: Cells, codes: IntArray, found: IntArray) -> BoolArray:
    """The unmatched ids of the second column that would match but for leading zeros or letter case."""
    near = np.zeros(len(found), dtype=bool)
    if (found < 0).any():
        alone = np.bincount(found + 1, minlength=len(codes) + 1)[codes + 1] == 0
        mine, others = (
            _in_digits(text).str.lstrip("0").str.lower()
            for text in (ours.text()[alone], theirs.text()[found < 0])
        )
        near[found < 0] = _positions(others, mine) >= 0
    return near


def _whole(cells: Cells) -> "pd.Series[str]":
    """The ids as text. A rounded one may stand for several people, and so is refused."""
    text, faults = cells.text(), Faults()
    if cells.values.dtype.kind == "f":
        faults.add(cells, np.abs(cells.values.to_numpy(np.float64, na_value=np.nan)) >= 2**53, _ROUNDED)
    elif rounded := [written for written, digits in _scientific(text).items() if digits is None]:
        faults.add(cells, text.isin(rounded).to_numpy(), _ROUNDED)
    faults.raise_any()
    return text


def _scientific(text: "pd.Series[str]") -> dict[str, str | None]:
    """The whole numbers in scientific notation, each in digits, or None if it may have been rounded."""
    found: dict[str, str | None] = {}
    for written in text[text.str.contains("+", regex=False, na=False)].unique():
        if re.fullmatch(_SCIENTIFIC, written) and (number := Decimal(written.replace(",", "."))) == int(
            number
        ):
            exact = number < _ROUNDED_FROM["e" if "e" in written else "E"]
            found[written] = str(int(number)) if exact else None
    return found


def _in_digits(text: "pd.Series[str]") -> "pd.Series[str]":
    if scientific := _scientific(text):
        rows = text.isin(list(scientific))
        text = text.copy()
        text[rows] = text[rows].map(scientific).to_numpy()
    plain = pc.replace_substring_regex(_arrow(text), _ZERO_DECIMALS, r"\1")
    return pd.Series(plain, dtype=TEXT)


def _positions(text: "pd.Series[str]", among: "pd.Series[str]") -> IntArray:
    wanted, known = _arrow(text), _arrow(among)
    # Numbers are hashed several times faster than text.
    if _are_plain_numbers(known) and _are_plain_numbers(wanted):
        wanted, known = wanted.cast(pa.int64()), known.cast(pa.int64())
    found = pc.index_in(wanted, value_set=known, skip_nulls=True)
    return np.array(found.fill_null(-1), dtype=np.intp)


def _are_plain_numbers(text: pa.Array) -> bool:
    """Whether each has up to 18 digits and no leading zero, so that no two spell one number."""
    return bool(
        pc.all(pc.ascii_is_decimal(text)).as_py()
        and pc.max(pc.binary_length(text)).as_py() <= 18
        and not pc.any(pc.starts_with(text, "0")).as_py()
    )


def _arrow(text: "pd.Series[str]") -> pa.Array:
    return pa.array(text, pa.large_string(), from_pandas=True)
