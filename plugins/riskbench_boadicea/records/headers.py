"""The `##name=value` lines of a CanRisk file, which describe a family's target."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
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
    "White",
    "Mixed/Multiple ethnic groups",
    "Asian or Asian British",
    "Black or Black British",
    "Other ethnic group",
    "Unknown",
)
_WHITE = {"ethnicity": "White"}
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
SURGERIES = ("mastectomy", "oophorectomy")
LABELS = {
    "density": ("a", "b", "c", "d"),
    "oc_use": ("never", "former", "current"),
    "mht_use": ("never", "former", "current_estrogen", "current_other"),
}
_YES_NO = {"N": (0.0, "no"), "Y": (1.0, "yes")}
_USES = {"N": ("never", "never"), "F": ("former", "former"), "C": ("current", "current")}
# The official breast model does not tell former use from none, and has one word for both.
_THERAPIES = {
    "N": ("never", "never/former"),
    "F": ("former",),
    "E": ("current_estrogen", "current e-type"),
    "C": ("current_other", "current other/unknown type (including combined type)"),
}
_BIRADS = {
    level: (level, str(number), f"bi-rads {level}", f"bi-rads {number}")
    for number, level in enumerate(LABELS["density"], 1)
}
_TITLES = {"bmi": "BMI", "tl": "TL"} | {
    name: name.upper() for name in ("prs_bc", "prs_oc", "prs_pc", "mast2", "ovary2")
}


@define
class Header:
    written: dict[str, str] = Factory(dict)
    """Each usable line as the official service needs it, by its usual name."""
    values: dict[str, float | str] = Factory(dict)
    """The inputs that the lines give."""
    unusable: set[str] = Factory(set)
    """Names in `UNUSABLE` that were given."""
    exact: bool = True
    """Whether `written` says all that the lines did."""


class _Reading(NamedTuple):
    values: Values
    spelling: str
    """The value as the official service needs it."""


_Reader: TypeAlias = Callable[[str], _Reading]


def read_header(lines: list[tuple[int, str]], person: int, faults: Faults) -> Header:
    """Read a family's numbered lines, reporting any fault against `person`."""
    header, given = Header(), {}
    for number, line in lines:
        name, reading, problem = _read_line(line)
        kind = "density" if name in _DENSITIES else name
        if kind in given:
            faults.add_line("header-repeated", person, number, "{name} is given again; keep one", name=kind)
        if problem:
            code = "header-value" if name in _READERS else "header-name"
            faults.add_line(code, person, number, "found {line!r}; " + problem, line=line)
        elif name == "mht_use" and reading and not _service_reads_therapy(line, reading):
            message = "{line!r} is read as {code} here, and the official service takes it as unknown"
            faults.add_line("header-spelling", person, number, message, line=line, code=reading.spelling)
        header.exact &= not problem and kind not in given
        given[kind] = name, reading
    read = {name: reading for name, reading in given.values() if reading}
    for name, (values, spelling) in read.items():
        header.written[name] = line = f"##{_TITLES.get(name, name)}={spelling}"
        header.exact &= _read_line(line)[1] == read[name]
        header.values |= {} if name in UNUSABLE else values
    header.unusable = read.keys() & UNUSABLE
    if read.keys() & {"stratus", "volpara"} and "ethnicity" in read and read["ethnicity"].values != _WHITE:
        message = "the official service takes Volpara and Stratus density for White women only"
        faults.add_line("density-ethnicity", person, lines[-1][0], message)
    return header


def _service_reads_therapy(line: str, reading: _Reading) -> bool:
    """This is the one code for which the service minds letter case."""
    return line.partition("=")[2].strip() in (reading.spelling, *_THERAPIES[reading.spelling][1:])


@lru_cache(maxsize=4096)
def _read_line(line: str) -> tuple[str, _Reading | None, str]:
    """The usual name, the reading (None if unknown or unreadable) and what is wrong."""
    name, _, text = (part.strip() for part in line.removeprefix("##").partition("="))
    name = _ALIASES.get(name.lower(), name.lower())
    if name not in _READERS:
        return name, None, f"the names are: {', '.join(_READERS)}"
    try:
        return name, None if text.lower() in ("na", "-", "") else _READERS[name](text), ""
    except ValueError as error:
        return name, None, f"expected {error}"


def _within(text: str, low: float, high: float) -> float:
    is_number = re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text.strip(), re.I)
    number = float(text) if is_number else math.nan
    if not low <= number <= high:
        raise ValueError(f"a number from {low} to {high}")
    return number


def _decimal(number: float) -> str:
    return np.format_float_positional(number, trim="-")


def _number(column: str, spell: Callable[[float], str] = _decimal) -> _Reader:
    def read(text: str) -> _Reading:
        number = _within(text, *RANGES[column])
        return _Reading({column: number}, spell(number))

    return read


def _age(column: str) -> _Reader:
    return _number(column, lambda age: str(math.floor(age)))


def _coded(column: str, codes: Mapping[str, Sequence[float | str]]) -> _Reader:
    """Each code has its meaning, and then its other spellings."""

    def read(text: str) -> _Reading:
        for code, (meaning, *words) in codes.items():
            if text.strip().lower() in (code.lower(), *words):
                return _Reading({column: meaning}, code)
        raise ValueError(f"one of {', '.join(codes)}")

    return read


def _percentage(text: str) -> _Reading:
    percentage = _within(text, 0, 100)
    return _Reading({"percentage": percentage}, _decimal(percentage))


def _parity(text: str) -> _Reading:
    if not _within(text, *RANGES["births"]).is_integer():
        raise ValueError("a whole number")
    return _number("births")(text)


def _contraception(text: str) -> _Reading:
    use, _, years = (part.strip() for part in text.partition(":"))
    values, code = _coded("oc_use", _USES)(use)
    values = {**values, "ever_oc": float(code != "N")}
    if code == "N":
        return _Reading(values | {"oc_months": 0.0}, code)
    if years[:1].isdigit():
        length = _within(years, 0, 60)
        return _Reading(values | {"oc_months": 12 * length}, f"{code}:{math.floor(length)}")
    # The official web form writes "<1" for a short use, which gives no number of months.
    return _Reading(values, f"{code}:<1" if years == "<1" else code)


def _menopause(text: str) -> _Reading:
    if text.upper() == "N":
        return _Reading({"postmenopausal": 0.0}, "N")
    values, spelling = _age("age_menopause")(text)
    return _Reading({"postmenopausal": 1.0, **values}, spelling)


def _polygenic_score(text: str) -> _Reading:
    pairs = (part.partition("=") for part in text.lower().split(","))
    parts = {name.strip().replace("beta", "zscore"): value for name, _, value in pairs}
    if set(parts) != {"alpha", "zscore"}:
        raise ValueError("both parts, as in alpha=0.45,zscore=-0.12")
    alpha, z = _number("prs_alpha")(parts["alpha"]), _number("prs_z")(parts["zscore"])
    return _Reading({**alpha.values, **z.values}, f"alpha={alpha.spelling},zscore={z.spelling}")


def _ethnicity(text: str) -> _Reading:
    name, _, background = (part.strip() for part in text.partition(";"))
    for group in _GROUPS:
        if name.lower() == group.lower():
            # A background that a spreadsheet could run as a formula is no background.
            plain = re.fullmatch(r"\w(?!.*[,;\t]\s*[=+@-]).*", background)
            return _Reading({"ethnicity": group}, f"{group};{background}" if plain else group)
    raise ValueError(f"one of: {'; '.join(_GROUPS)}")


_READERS: Mapping[str, _Reader] = {
    "menarche": _age("age_menarche"),
    "parity": _parity,
    "first_live_birth": _age("age_first_birth"),
    "oc_use": _contraception,
    "mht_use": _coded("mht_use", _THERAPIES),
    "bmi": _number("bmi"),
    "alcohol": _number("alcohol"),
    "menopause": _menopause,
    "height": _number("height"),
    "birads": _coded("density", _BIRADS),
    "stratus": _percentage,
    "volpara": _percentage,
    "tl": _coded("tubal_ligation", _YES_NO),
    "endo": _coded("endometriosis", _YES_NO),
    "mast2": _coded("mastectomy", _YES_NO),
    "ovary2": _coded("oophorectomy", _YES_NO),
    "prs_bc": _polygenic_score,
    "prs_oc": _polygenic_score,
    "prs_pc": _polygenic_score,
    "ethnicity": _ethnicity,
}
