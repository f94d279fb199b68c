"""The paper's rate curves, fitted by least squares to tables of rates by age: cubics, and an exponential."""

from typing import Any

import numpy as np

from riskbench import Variables
from riskbench.toolkit import FloatArray, Rates

PER = 100
AGES = (35, 84)  # what a ten-year risk from 74 needs
_CUBIC = "alpha * age**3 + beta * age**2 + gamma * age + delta"
_PASSES = 5


def rate_block(rates: Rates, variables: Variables, *, exponential: bool) -> dict[str, Any]:
    """A spec's block with one curve for each group of the table, in percent a year."""
    schedule = rates.schedule(variables, 0.0)
    groups = list(np.ndindex(*map(len, schedule.keys.values())))
    rows = []
    for group, values in zip(groups, schedule.values[:, slice(*AGES), 0] * PER, strict=True):
        labels = [levels[code] for levels, code in zip(schedule.keys.values(), group, strict=True)]
        ages = AGES[0] + np.flatnonzero(~np.isnan(values))
        try:
            curve = (exponential_curve if exponential else cubic_curve)(
                ages.astype(np.float64), values[ages - AGES[0]]
            )
        except ValueError as error:
            raise rates.place.error(f"{' '.join(labels) or 'the table'}: {error}") from None
        rows.append([*labels, ages[0], ages[-1] + 1, *(f"{value:.10g}" for value in curve)])
    names = ["eta", "theta"] if exponential else ["alpha", "beta", "gamma", "delta"]
    return {
        "source": f"{'An exponential' if exponential else 'A cubic'} in age, fitted to: {rates.source}",
        "status": "derived",
        "per": PER,
        "rate": "eta * exp(theta * age)" if exponential else _CUBIC,
        "table": [[*schedule.keys, "from_age", "to_age", *names], *rows],
    }


def cubic_curve(ages: FloatArray, rates: FloatArray) -> FloatArray:
    """From the cube down."""
    means = _band_means(rates, 4)
    curve = _least_squares(means @ np.vander(ages, 4), means @ rates)
    if (negative := ages[np.polyval(curve, ages) < 0]).size:
        raise ValueError(f"the cubic is negative at age {negative[0]:g}; pool groups, or leave that age out")
    return curve


def exponential_curve(ages: FloatArray, rates: FloatArray) -> FloatArray:
    """The rate at age 0 and the growth a year, by least squares on the logarithms."""
    if not np.all(rates > 0):
        raise ValueError("an exponential needs rates above 0")
    means, growth = _band_means(rates, 2), 0.0
    for _ in range(_PASSES):
        # A band's mean rate lies a little above the rate at its mean age.
        excess = np.log(means @ np.exp(growth * ages)) - growth * (means @ ages)
        growth, level = _least_squares(means @ np.vander(ages, 2), np.log(means @ rates) - excess)
    return np.array([np.exp(level), growth])


def _band_means(rates: FloatArray, least: int) -> FloatArray:
    """The matrix that averages over each band: a run of ages with one rate."""
    bands = np.cumsum(np.diff(rates, prepend=np.nan) != 0)
    if (count := bands.max(initial=0)) < least:
        raise ValueError(
            f"found {count} different rates from age {AGES[0]} to {AGES[1]}, expected {least} or more"
        )
    members: FloatArray = (np.arange(1, count + 1)[:, None] == bands) * 1.0
    members /= members.sum(axis=1, keepdims=True)
    return members


def _least_squares(columns: FloatArray, values: FloatArray) -> FloatArray:
    scales = np.linalg.norm(columns, axis=0)
    solution: FloatArray = np.linalg.lstsq(columns / scales, values)[0] / scales
    return solution
