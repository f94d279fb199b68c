"""From iCARE's formula, coefficients and reference population to a spec's inputs and terms."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from attrs import frozen

from riskbench import InputError
from riskbench.toolkit import Printed, Problems, TableFile
from riskbench_icare.formula import Factor, Part, parse_column, parse_formula

UNKNOWN = {"unknown": "average", "rule": "averaged over similar people"}


@frozen
class Covariates:
    inputs: dict[str, Any]
    terms: dict[str, Any]
    columns: dict[str, list[str]]
    """The reference population, with each level spelt as the formula spells it."""

    @classmethod
    def read(cls, formula: Path, log_odds_ratios: Path, reference: TableFile) -> Self:
        coefficients = _coefficients(log_odds_ratios)
        _require_same_terms(formula, log_odds_ratios, coefficients)
        inputs: dict[str, Any] = {}
        columns = {}
        for name, part in {part.factor.name: part for parts in coefficients for part in parts}.items():
            if name == "age":
                raise InputError(f"{formula}: `age` is the age at entry in a spec; rename this covariate")
            columns[name] = _spelt_as(part.factor.levels, reference.text(name))
            inputs[name] = _input(part, reference, columns[name]) | UNKNOWN
        levels = {name: declared["levels"] for name, declared in inputs.items() if "levels" in declared}
        _require_every_column(log_odds_ratios, coefficients, levels)
        return cls(inputs, _terms(coefficients, levels), columns)


def _coefficients(path: Path) -> dict[tuple[Part, ...], float]:
    try:
        pairs = json.loads(path.read_bytes(), object_pairs_hook=tuple, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: this is not JSON ({error})") from None
    if not (isinstance(pairs, tuple) and pairs):
        raise InputError(
            f'{path}: expected an object from design columns to numbers, such as {{"famhist": 0.4}}'
        )
    problems, coefficients = Problems(), {}
    for key, value in pairs:
        try:
            if not (isinstance(value, float) and math.isfinite(value)):
                raise ValueError("expected a number")
            if (parts := parse_column(key)) in coefficients:
                raise ValueError("this column is given twice")
            coefficients[parts] = value
        except ValueError as error:
            problems.add(f"{path}, {key[:200]}", str(error))
    problems.raise_any()
    return coefficients


def _require_same_terms(formula: Path, path: Path, columns: Iterable[tuple[Part, ...]]) -> None:
    try:
        written = parse_formula(formula.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{formula}: {error}") from None
    given = {frozenset(part.factor for part in parts) for parts in columns}
    problems = Problems()
    for name in sorted(map(_term_name, written - given)):
        problems.add(path, f"there is no coefficient for {name}, as {formula.name} writes it")
    for name in sorted(map(_term_name, given - written)):
        problems.add(formula, f"there is no term {name}, as {path.name} writes it")
    uses = {(part.factor, part.level is None) for parts in columns for part in parts}
    for name, count in Counter(factor.name for factor, _ in uses).items():
        if count > 1:
            problems.add(path, f"{name} is coded in {count} ways; use the same levels throughout")
    problems.raise_any()


def _require_every_column(
    path: Path, columns: Iterable[tuple[Part, ...]], levels: Mapping[str, list[str]]
) -> None:
    problems, expected = Problems(), {}
    found: Counter[str] = Counter()
    for parts in columns:
        picks = [
            (part, levels[part.factor.name][part.against_reference :])
            for part in parts
            if part.level is not None
        ]
        for part, allowed in picks:
            if part.level not in allowed:
                problems.add(
                    path, f"{part.factor.name} has no column for {part.level!r}, only: {', '.join(allowed)}"
                )
        name = _term_name(part.factor for part in parts)
        found[name] += 1
        expected[name] = math.prod(len(allowed) for _, allowed in picks)
    for name, count in found.items():
        if count != expected[name]:
            problems.add(path, f"found {count} coefficient(s) for {name}, expected {expected[name]}")
    problems.raise_any()


def _term_name(factors: Iterable[Factor]) -> str:
    return ":".join(sorted(factor.name for factor in factors))


def _spelt_as(levels: Iterable[str], cells: Iterable[str]) -> list[str]:
    """Reads 1.0 as the level 1."""
    spellings = {f"{level}.0": level for level in levels if level.lstrip("-").isdigit()}
    spellings |= {level: level for level in levels}
    return [spellings.get(cell, cell) for cell in cells]


def _input(part: Part, reference: TableFile, cells: list[str]) -> dict[str, Any]:
    if part.level is not None:
        return {"type": "category", "levels": list(part.factor.levels) or _sorted_levels(set(cells) - {""})}
    values = reference.numbers(part.factor.name)
    if set(values.tolist()) == {0, 1}:
        return {"type": "yes_no"}
    # Far enough beyond the reference population to admit real people, yet stop a wrong unit.
    margin = 2 * (values.max() - values.min() or 1)
    lowest = values.min() - margin
    lowest = max(lowest, 0) if values.min() >= 0 else lowest
    return {"type": "number", "range": [math.floor(lowest), math.ceil(values.max() + margin)]}


def _sorted_levels(levels: set[str]) -> list[str]:
    try:
        return sorted(levels, key=lambda level: Printed.from_text(level).value)
    except ValueError:
        return sorted(levels)


def _terms(coefficients: Mapping[tuple[Part, ...], float], levels: Mapping[str, list[str]]) -> dict[str, Any]:
    """A product becomes a term in its last category, multiplied by the rest."""
    terms: dict[str, Any] = {}
    for parts, value in coefficients.items():
        *others, main = sorted(parts, key=lambda part: part.level is not None)
        name = main.factor.name
        labels = [part.factor.name + ("" if part.level is None else f"={part.level}") for part in others]
        shape = {"of": name, "times": " * ".join(map(_indicator, others))} if others else {}
        term = terms.setdefault(" x ".join([name, *labels]), shape)
        if main.level is None:
            term["effect"] = value
        else:
            term.setdefault("levels", dict.fromkeys(levels[name], "reference"))[main.level] = value
    return terms


def _indicator(part: Part) -> str:
    return part.factor.name if part.level is None else f"({part.factor.name} == {part.level!r})"
