"""When two spellings of a header, a code or a level mean the same."""

import re
from collections.abc import Iterable
from string import ascii_lowercase
from unicodedata import normalize

_NUMBER = re.compile(r"[-+]?[0-9]{1,15}([.,][0-9]{1,2})?|[-+]?[0-9]{1,15}\.[0-9]+")
_SYNONYMS = {"true": "1", "false": "0", "+inf": "inf", ".inf": "inf", "infinity": "inf", "-infinity": "-inf"}

MISSING_CODES = ("", ".", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "#NULL!", "\\N")
"""Codes for unknown, as programs write them. An id is unknown only in this exact case: Nat may be a name."""
MISSING = frozenset({*map(str.casefold, MISSING_CODES), *(f".{letter}" for letter in ascii_lowercase)})
"""For every other cell: those in any letter case, and Stata's and SAS's .a to .z."""
YES_NO = {"yes": 1.0, "y": 1.0, "no": 0.0, "n": 0.0, "1": 1.0, "0": 0.0}


def folded(text: str) -> str:
    """Text without regard to letter case, stray spaces, underscores for spaces, or how accents are stored."""
    return " ".join(normalize("NFKC", text).replace("_", " ").split()).casefold()


def code_key(text: str) -> str:
    """As `folded`, and 1, 1.0, 01 and TRUE are one code."""
    plain = folded(text).replace("−", "-")
    if _NUMBER.fullmatch(plain):
        return cell_text(float(plain.replace(",", ".")))
    return _SYNONYMS.get(plain, plain)


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(code_key(text)))


def cell_text(value: object) -> str:
    """Text without its stray spaces, and a whole number without its .0."""
    return value.strip() if isinstance(value, str) else str(value).removesuffix(".0")


def positions(spellings: Iterable[str], among: Iterable[str]) -> list[int]:
    """The index of each spelling among the others, or -1. An exact match comes first."""
    exact = {text: index for index, text in enumerate(among)}
    loose = {code_key(text): index for text, index in exact.items()}
    return [exact[text] if text in exact else loose.get(code_key(text), -1) for text in spellings]
