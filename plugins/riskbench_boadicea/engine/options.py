"""The options of a pedigree model: whose rates, and how sensitive the tests."""

import math
from collections.abc import Mapping
from contextlib import suppress

from riskbench import InputError, Spec
from riskbench.toolkit import choices
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.engine.numbers import Numbers
from riskbench_boadicea.engine.rates import Rates, own_table

SENSITIVITY = "sensitivity_"


def disease_under(spec: Spec, numbers: Numbers, options: Mapping[str, str]) -> tuple[Disease, list[str]]:
    """The model with these options, and notes of any rates that the user's own tables left to it."""
    name = options.get("population", next(iter(numbers.populations)))
    if name not in numbers.populations:
        raise numbers.place.at("populations").error(
            f"there is no {name!r}; {choices(name, numbers.populations)}"
        )
    population, notes = numbers.populations[name], []

    tables = dict.fromkeys(numbers.cancers, population.incidence)
    if options.get("incidence"):
        own = own_table("incidence", options["incidence"], list(tables))
        notes += [
            f"{cancer} rates are those of population {name}" for cancer in tables if cancer not in own.names
        ]
        tables |= {cancer: own for cancer in tables if cancer in own.names}
    incidence = {cancer: Rates.read(table, cancer, numbers.end_age) for cancer, table in tables.items()}

    deaths = population.mortality
    if options.get("mortality"):
        deaths = own_table("mortality", options["mortality"], ["female", "male"])
    mortality = Rates.read(deaths, numbers.cancers[numbers.predicts].sex, numbers.end_age) if deaths else None
    sensitivities = {gene: _sensitivity(spec, options, SENSITIVITY + gene) for gene in numbers.genes}
    return Disease.of(numbers, incidence, sensitivities, mortality), notes


def _sensitivity(spec: Spec, options: Mapping[str, str], name: str) -> float:
    if name not in options:
        raise spec.place.at("options").error(
            f"declare {name}, the share of carriers whom a search finds, as in {name}: {{default: 0.9}}"
        )
    value = math.nan
    with suppress(ValueError):
        value = float(options[name])
    if not 0 <= value <= 1:
        raise InputError(
            f"{spec.name}, option {name}: found {options[name]!r}, expected a number from 0 to 1"
        )
    return value
