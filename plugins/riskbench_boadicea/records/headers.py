"""The `##name=value` lines of a CanRisk file, which describe a family's target."""

import math
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import cycle
from typing import TypeAlias

from attrs import Factory, define

from riskbench_boadicea.records.faults import Faults

Values: TypeAlias = Mapping[str, float | str]

_ALIASES = {
    "menarche_age": "menarche",
    "age_of_first_live_birth": "first_live_birth",
    "oral_contraception": "oc_use",
    "mht": "mht_use",
    "alcohol_intake": "alcohol",
    "age_of_menopause": "menopause",
    "tubal_ligation": "tl",
    "endometriosis": "endo",
}
_GROUPS = (
    "white",
    "mixed/multiple ethnic groups",
    "asian or asian british",
    "black or black british",
    "other ethnic group",
    "unknown",
)
_WHITE = {"ethnicity": "white"}
_DENSITIES = ("birads", "stratus", "volpara")
UNUSABLE = {
    "stratus": "Stratus density",
    "volpara": "Volpara density",
    "ethnicity": "ethnicity",
    "prs_oc": "the ovarian polygenic score",
    "prs_pc": "the prostate polygenic score",
}
RANGES = {
    "age_menarche": (5, 40),
    "births": (0, 30),
    "age_first_birth": (8, 70),
    "bmi": (10, 150),
    "alcohol": (0, 1000),
    "age_menopause": (10, 80),
    "height": (50, 250),
    "prs_z": (-10, 10),
    "prs_alpha": (0, 1),
}
UNCHANGING = ("height", "prs_z", "prs_alpha")
UNCHANGING_LINES = ("height", "prs_bc", "prs_oc", "prs_pc", "ethnicity")
NUMBERS = (*RANGES, "postmenopausal", "ever_oc", "oc_months", "tubal_ligation", "endometriosis")
LABELS = {
    "density": ("a", "b", "c", "d"),
    "oc_use": ("never", "former", "current"),
    "mht_use": ("never", "former", "current_estrogen", "current_other"),
}


@define
class Header:
    written: dict[str, str] = Factory(dict)
    """Each line as it stands, by its usual name."""
    values: dict[str, float | str] = Factory(dict)
    """The inputs that the lines give."""
    unusable: set[str] = Factory(set)
    """Names in `UNUSABLE` that were given."""


def read_header(lines: list[tuple[int, str]], person: int, faults: Faults) -> Header:
    """Read a family's numbered lines, laying any fault at `person`."""
    header, given = Header(), {}
    for number, line in lines:
        name, values, problem = _read_line(line)
        kind = "density" if name in _DENSITIES else name
        if kind in given:
            faults.add_line("header-repeated", person, number, "{name} is given again; keep one", name=kind)
        if problem:
            code = "header-value" if name in _READERS else "header-name"
            faults.add_line(code, person, number, "found {line!r}; " + problem, line=line)
        header.written.pop(name, None)
        header.written[name], given[kind] = line, (name, values)
    read = {name: values for name, values in given.values() if values}
    header.unusable = read.keys() & UNUSABLE
    header.values = {key: value for name in read if name not in UNUSABLE for key, value in read[name].items()}
    if read.keys() & {"stratus", "volpara"} and read.get("ethnicity", _WHITE) != _WHITE:
        message = "the official service takes Volpara and Stratus density for White women only"
        faults.add_line("density-ethnicity", person, lines[-1][0], message)
    return header


@lru_cache(maxsize=4096)
def _read_line(line: str) -> tuple[str, Values | None, str]:
    """The usual name, the inputs (None if unknown or unreadable) and what is wrong."""
    name, _, text = (part.strip().lower() for part in line.removeprefix("##").partition("="))
    name = _ALIASES.get(name, name)
    if name not in _READERS:
        return name, None, f"the names are: {', '.join(_READERS)}"
    try:
        return name, None if text in ("na", "") else _READERS[name](text), ""
    except ValueError as error:
        return name, None, f"expected {error}"


def _within(text: str, low: float, high: float) -> float:
    number = float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text.strip()) else math.nan
    if not low <= number <= high:
        raise ValueError(f"a number from {low} to {high}")
    return number


def _number(column: str) -> Callable[[str], Values]:
    return lambda text: {column: _within(text, *RANGES[column])}


def _coded(column: str, symbols: str) -> Callable[[str], Values]:
    """The symbols stand for the column's levels in turn, or for no and yes."""
    meanings: tuple[float | str, ...] = LABELS.get(column, (0.0, 1.0))
    codes = dict(zip(symbols, cycle(meanings)))

    def read(text: str) -> Values:
        if text not in codes:
            raise ValueError(f"one of {', '.join(codes).upper()}")
        return {column: codes[text]}

    return read


def _percentage(text: str) -> Values:
    return {"percentage": _within(text, 0, 100)}


def _parity(text: str) -> Values:
    if not (births := _within(text, *RANGES["births"])).is_integer():
        raise ValueError("a whole number")
    return {"births": births}


def _contraception(text: str) -> Values:
    use, _, years = text.partition(":")
    values = {**_coded("oc_use", "nfc")(use), "ever_oc": float(use != "n")}
    if use == "n":
        return values | {"oc_months": 0.0}
    # The official web form writes "<1" for a short use, which gives no number of months.
    return values | {"oc_months": 12 * _within(years, 0, 60)} if years[:1].isdigit() else values


def _menopause(text: str) -> Values:
    return (
        {"postmenopausal": 0.0} if text == "n" else {"postmenopausal": 1.0, **_number("age_menopause")(text)}
    )


def _polygenic_score(text: str) -> Values:
    pairs = (part.partition("=") for part in text.split(","))
    parts = {name.strip().replace("beta", "zscore"): value for name, _, value in pairs}
    if set(parts) != {"alpha", "zscore"}:
        raise ValueError("both parts, as in alpha=0.45,zscore=-0.12")
    return {**_number("prs_alpha")(parts["alpha"]), **_number("prs_z")(parts["zscore"])}


def _ethnicity(text: str) -> Values:
    if (group := text.partition(";")[0].strip()) not in _GROUPS:
        raise ValueError(f"one of: {'; '.join(_GROUPS)}")
    return {"ethnicity": group}


_READERS: Mapping[str, Callable[[str], Values]] = {
    "menarche": _number("age_menarche"),
    "parity": _parity,
    "first_live_birth": _number("age_first_birth"),
    "oc_use": _contraception,
    "mht_use": _coded("mht_use", "nfec"),
    "bmi": _number("bmi"),
    "alcohol": _number("alcohol"),
    "menopause": _menopause,
    "height": _number("height"),
    "birads": _coded("density", "abcd1234"),
    "stratus": _percentage,
    "volpara": _percentage,
    "tl": _coded("tubal_ligation", "ny"),
    "endo": _coded("endometriosis", "ny"),
    "prs_bc": _polygenic_score,
    "prs_oc": _polygenic_score,
    "prs_pc": _polygenic_score,
    "ethnicity": _ethnicity,
}
