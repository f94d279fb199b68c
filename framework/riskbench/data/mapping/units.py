"""Refuses a column that two inputs read in different units."""

import re
from collections.abc import Mapping
from unicodedata import normalize

from riskbench.data.mapping.columns import MappedColumns
from riskbench.errors import Problems
from riskbench.spec.schema import Input

_PREFIXES = {"kilo": "k", "deci": "d", "centi": "c", "milli": "m", "micro": "u", "nano": "n", "pico": "p"}
_SPELLINGS = {
    "y": "year yr",
    "mo": "month",
    "wk": "week",
    "d": "day",
    "h": "hour hr",
    "min": "minute",
    "s": "second sec",
    "g": "gram gramme",
    "ug": "mcg",
    "m": "metre meter",
    "l": "litre liter",
    "mol": "mole",
    "lb": "pound",
    "in": "inch inche",
    "%": "percent",
    "/": "per",
    "/min": "bpm",
    "": "beat",
}
_SYMBOLS = {word: symbol for symbol, words in _SPELLINGS.items() for word in words.split()}


def unit_key(unit: str) -> str:
    """The same text for the usual spellings of one unit, such as kg/m2, kg/m² and kg m-2."""
    text = normalize("NFKC", unit).casefold().replace("μ", "u").replace("−", "-")
    text = re.sub(r"[a-z]+", lambda word: _symbol(word[0]), re.sub(r"\^|\*\*", "", text))
    text = re.sub(r"([a-z]+)-([1-3])\b", r"/\1\2", text)
    return re.sub(r"(?<=[a-z])1(?![0-9.])|[\s·*_()-]|\.(?![0-9])", "", text)


def _symbol(word: str) -> str:
    word = word.removesuffix("s") if len(word) > 2 else word
    prefix = next((prefix for prefix in _PREFIXES if word.startswith(prefix)), "")
    rest = word.removeprefix(prefix)
    return _PREFIXES.get(prefix, "") + _SYMBOLS.get(rest, rest)


def check_units(columns: MappedColumns, needs: Mapping[str, Mapping[str, Input]], problems: Problems) -> None:
    first: dict[object, tuple[str, str, str]] = {}
    for model, inputs in needs.items():
        for name, declared in inputs.items():
            if not declared.unit or (column := columns.identity(name)) is None:
                continue
            other_model, other, unit = first.setdefault(column, (model, name, declared.unit))
            if unit_key(unit) == unit_key(declared.unit):
                continue
            convert = "`inputs: {NAME: {expression: COLUMN * FACTOR}}`"
            remedy = (
                f"convert it for one of them, with {convert}"
                if other != name
                else f"run `riskbench predict` for one of them with a `--map` file that has {convert}, "
                "then `join` its risks by id and list them under `models` as a `column`"
            )
            problems.add(
                columns.settings.place.at("inputs", name),
                f"{other_model or 'the model'} reads {other} in {unit} and {model or 'the model'} "
                f"reads {name} in {declared.unit}, from one column, and units are not converted; "
                f"{remedy}. If these are one unit, spell it alike in the specs",
            )
