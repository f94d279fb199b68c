"""The prevalence of each level of a risk factor by age and race, which standardises its hazard ratios."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from riskbench import Categories, Dataset, Design, InputError, multinomial_fit
from riskbench.toolkit import FloatArray, IntArray

CENTRE = 55
RACE = "race_group"
# Spread over each race's ages and levels, so that a level that nobody of a race has gets a share near 0
# and not infinite log odds.
PSEUDO_COUNT = 0.1
_SHARE = f"exp(log_odds + linear * (age - {CENTRE}) + quadratic * (age - {CENTRE})**2)"


def share_model(people: Dataset, levels: Categories, weight: FloatArray, name: str) -> FloatArray:
    """Multinomial log odds by race and level: at age 55, their slope, and their curvature.

    As in the paper: age, age squared, race, and race by age. A race that is absent gets the figures of
    the largest. Ages count in whole years, as the model's do.
    """
    race, ages = people.categories(RACE), np.floor(people.numbers("age")).astype(np.int64)
    known = (levels.codes >= 0) & (race.codes >= 0)
    shape = len(race.levels), int(ages.max(initial=0)) + 1, len(levels.levels)
    cells = np.ravel_multi_index((race.codes[known], ages[known], levels.codes[known]), shape)
    counts = np.bincount(cells, weight[known], np.prod(shape)).reshape(shape)
    by_race, by_level = counts.sum(axis=(1, 2)), counts.sum(axis=(0, 1))
    if not by_level.all():
        raise InputError(
            f"the prevalence of {name} cannot be fitted: nobody has {levels.levels[by_level.argmin()]!r}"
        )

    races, ages = np.nonzero(counts.sum(axis=2))
    counts = counts[races, ages] / weight[known].mean()
    counts += (PSEUDO_COUNT / np.bincount(races)[races])[:, None] * by_level / by_level.sum()
    others = [code for code in np.flatnonzero(by_race) if code != by_race.argmax()]

    def design(races: IntArray, years: FloatArray) -> FloatArray:
        own = races[:, None] == np.array(others)
        return np.column_stack([years, years**2, own, own * years[:, None]])

    names = ["age", "age^2", *(f"{race.levels[code]}{power}" for power in ("", ":age") for code in others)]
    columns = tuple(f"the prevalence of {name} by {each}" for each in names)
    found = multinomial_fit(
        Design(columns, design(races, np.subtract(ages, CENTRE, dtype=np.float64))), counts
    )
    everyone = np.arange(len(race.levels))
    before, at, after = (
        design(everyone, np.full(len(everyone), years, np.float64)) @ found[:, :-1].T for years in (-1, 0, 1)
    )
    return np.stack([at + found[:, -1], (after - before) / 2, (after + before) / 2 - at], axis=2)


def population_block(
    coefficients: FloatArray, races: Sequence[str], cells: dict[str, Sequence[str]], ages: tuple[int, int]
) -> dict[str, Any]:
    """A block of a spec's `population`. `cells` gives each of its variables' values, level by level."""
    header = [RACE, *cells, "from_age", "to_age", "log_odds", "linear", "quadratic"]
    rows = [
        [race, *cell, *ages, *(f"{value:.8g}" for value in coefficients[row, level])]
        for row, race in enumerate(races)
        for level, cell in enumerate(zip(*cells.values(), strict=True))
    ]
    return {
        "source": "Multinomial logistic regression on age, age squared, race, and race by age",
        "status": "derived",
        "of": list(cells),
        "share": _SHARE,
        "table": [header, *rows],
    }
