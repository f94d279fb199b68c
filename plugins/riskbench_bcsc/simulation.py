"""A screening cohort like that of Tice 2015, Table 1, with outcomes drawn from `bcsc-bbd`."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from riskbench import Categories, Dataset, RelativeRiskModel, Simulator, Status, load_model
from riskbench.toolkit import FloatArray, IntArray

AGE_BANDS = (99_436, 251_040, 203_658, 186_109, 137_060, 104_532, 87_020, 67_122)  # five years each, from 35
RACES = {
    "white": 862_422,
    "black": 79_063,
    "asian": 60_436,
    "american_indian": 11_563,
    "hispanic": 107_084,
    "other": 15_409,
}
FOLLOW_UP_YEARS = 10
RECRUITMENT_YEARS = 17  # 1994 to 2010, which gives the paper's mean follow-up of 6.9 years

# The BCSC model reads none of these, and they are made up: they are there for the Gail model.
SECOND_RELATIVE = 0.12
SECOND_BIOPSY = 0.25
BIRTHS = (17, 16, 35, 20, 8, 4)
MENARCHE_FROM_10 = (6, 13, 26, 28, 15, 7, 5)
FIRST_BIRTH_FROM_17 = (4, 6, 7, 8, 8, 8, 8, 7, 7, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1)


def covariate_patterns(model: RelativeRiskModel) -> tuple[Dataset, FloatArray]:
    """Every covariate pattern of the model's inputs, and its share of the cohort."""
    ages, races = np.indices((5 * len(AGE_BANDS), len(RACES))).reshape(2, -1)
    shares = np.array(AGE_BANDS, dtype=float)[ages // 5] * np.array([*RACES.values()])[races]
    inputs = model.spec.inputs
    women = Dataset(len(ages), model.spec.unknown_columns(len(ages))).with_columns(
        {"age": 35 + ages.astype(np.float64), "race": Categories.of(RACES, inputs["race"].levels)[races]}
    )
    women = model.predictor.variables.complete(women)
    for block in model.predictor.blocks:
        probabilities = block.shares(women)
        rows, cells = np.nonzero(probabilities)
        women, shares = (
            women[rows].with_columns(block.cells[cells].columns),
            shares[rows] * probabilities[rows, cells],
        )
    results = inputs["biopsy_result"].levels
    findings = women.categories("benign_disease").labels()
    recorded: dict[str, Any] = {
        "relatives_breast": women.numbers("family_history"),
        "biopsies": women.numbers("biopsy"),
        "biopsy_result": Categories.of([each if each in results else None for each in findings], results),
    }
    return women.with_columns(recorded), shares / shares.sum()


def simulate(size: int, seed: int) -> pd.DataFrame:
    model = load_model("bcsc-bbd")
    assert isinstance(model, RelativeRiskModel)
    generator = np.random.default_rng(seed)
    women, shares = covariate_patterns(model)
    pattern = _draw(generator, shares, size)
    time, status = _follow_up(generator, _cumulative_probabilities(model, women), pattern)

    def labels(name: str) -> "pd.Categorical[str]":
        column = women.categories(name)
        return pd.Categorical.from_codes(column.codes.astype(np.int8)[pattern], pd.Index(column.levels))

    def count(name: str, probability_of_two: float) -> IntArray:
        return women.numbers(name).astype(np.int8)[pattern] << (generator.random(size) < probability_of_two)

    births = _draw(generator, BIRTHS, size)
    return pd.DataFrame(
        {
            "id": np.arange(1, size + 1),
            "age": women.numbers("age").astype(np.int16)[pattern],
            "race": labels("race").remove_unused_categories(),
            "relatives_breast": count("relatives_breast", SECOND_RELATIVE),
            "density": labels("density"),
            "biopsies": count("biopsies", SECOND_BIOPSY),
            "biopsy_result": labels("biopsy_result"),
            "age_menarche": 10 + _draw(generator, MENARCHE_FROM_10, size),
            "births": births,
            "age_first_birth": np.where(births > 0, 17 + _draw(generator, FIRST_BIRTH_FROM_17, size), np.nan),
            "time": time,
            "status": status,
        },
        copy=False,
    )


def _draw(generator: np.random.Generator, weights: FloatArray | tuple[int, ...], size: int) -> IntArray:
    counts = generator.multinomial(size, np.divide(weights, np.sum(weights)))
    return generator.permutation(np.repeat(np.arange(len(counts), dtype=np.int16), counts))


def _cumulative_probabilities(model: RelativeRiskModel, women: Dataset) -> FloatArray:
    """By covariate pattern, cumulated over: cancer in year 1, a competing event in year 1, and so on."""
    hazards = model.projection.hazards
    ratios = np.exp(sum(model.explain(women).values(), np.zeros(len(women))))[:, None]
    ages = women.numbers("age").astype(int)[:, None] + np.arange(FOLLOW_UP_YEARS)
    cells = women.categories("race_group").codes[:, None], ages
    cancer = hazards.incidence[cells] * ratios
    competing = hazards.scaled[cells] * ratios + hazards.competing[cells]
    event_free = 1 - cancer - competing
    at_risk = np.cumprod(event_free, axis=1) / event_free
    return np.stack([at_risk * cancer, at_risk * competing], axis=2).reshape(len(women), -1).cumsum(axis=1)


def _follow_up(
    generator: np.random.Generator, probabilities: FloatArray, pattern: IntArray
) -> tuple[FloatArray, IntArray]:
    time = np.minimum(generator.uniform(0, RECRUITMENT_YEARS, len(pattern)), FOLLOW_UP_YEARS)
    draws = generator.random(len(pattern))
    rows = np.flatnonzero(draws < probabilities[:, -1][pattern])
    year, competes = np.divmod(np.sum(draws[rows, None] >= probabilities[pattern[rows]], axis=1), 2)
    event_time = year + generator.random(len(rows))
    seen = event_time <= time[rows]
    status = np.full(len(pattern), Status.CENSORED, dtype=np.int8)
    status[rows[seen]] = np.where(competes[seen], Status.COMPETING, Status.EVENT)
    time[rows[seen]] = event_time[seen]
    return np.ceil(time * 1e4) / 1e4, status


SIMULATOR = Simulator(
    name="bcsc",
    summary="women at screening mammography, followed for invasive breast cancer",
    size=100_000,
    simulate=simulate,
    study=Path(__file__).with_name("study.yaml"),
)
