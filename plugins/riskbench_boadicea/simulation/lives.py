"""Gives simulated people their cancers and deaths, at the model's hazards."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from attrs import frozen

from riskbench import load_model
from riskbench.toolkit import BoolArray, FloatArray
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.engine.model import PedigreeModel
from riskbench_boadicea.pedigree import CANCERS, NOBODY, Sex
from riskbench_boadicea.simulation.trees import Trees

_FAMILIES_AT_ONCE = 2000
_LONGEST_LIFE = 105
_MALE_MORTALITY = 1.6
_YEARLY_RISE_IN_MORTALITY = 1.1


@frozen(eq=False)
class LifeHistories:
    death: FloatArray
    cancers: Mapping[str, FloatArray]
    """Exact ages, which are infinite for a cancer that never comes."""

    def seen_by(self, age: FloatArray) -> dict[str, FloatArray]:
        return {name: np.where(at < age, at, np.nan) for name, at in self.cancers.items()}


def disease_of(model: str, population: str) -> Disease:
    loaded = load_model(model, {"population": population})
    assert isinstance(loaded, PedigreeModel)
    return loaded.disease


def simulate_histories(
    disease: Disease,
    trees: Trees,
    born: FloatArray,
    case: BoolArray,
    own: FloatArray | None,
    rng: np.random.Generator,
) -> LifeHistories:
    """`own` is (women, ages): each one's breast hazard over that of a woman whose risk factors are unknown.

    The index woman of a case family is diagnosed within two years before entry.
    """
    classes, cancers = (
        disease.genetics.classes[trees.genotype],
        {name: np.full(len(born), np.inf) for name in CANCERS},
    )
    for site in disease.sites.values():
        people = np.flatnonzero(trees.female == (site.sex == Sex.FEMALE))
        hazards, cancer = site.hazards(born[people]), site.constraint.cancer
        yearly = hazards.yearly[hazards.profile, :, classes[people], trees.level[people]]
        if site is disease.predicted and own is not None:
            yearly = yearly * own
        first = cancers[cancer.diagnosis]
        first[people] = _first_event(yearly, np.zeros(len(people)), rng)
        if site is disease.predicted:
            index = np.flatnonzero(case)
            first[index] = np.floor(trees.age[index]) - rng.uniform(0.05, 1, len(index))
        if cancer.second:
            hazard = yearly * cancer.second.hazard_ratio
            cancers[cancer.second.diagnosis][people] = _first_event(hazard, np.floor(first[people]) + 1, rng)

    assert disease.mortality is not None
    yearly = disease.mortality.yearly[disease.mortality.cohort(born)]
    oldest = yearly[:, -1:] * _YEARLY_RISE_IN_MORTALITY ** np.arange(1, _LONGEST_LIFE - yearly.shape[1] + 1)
    yearly = np.hstack([yearly, oldest]) * np.where(trees.female, 1, _MALE_MORTALITY)[:, None]
    # Parents live until their last child is born, and the index woman until entry.
    alive_until, children = np.ones(len(born)), np.flatnonzero(trees.father != NOBODY)
    for parent in (trees.father[children], trees.mother[children]):
        np.maximum.at(alive_until, parent, trees.age[parent] - trees.age[children])
    alive_until[: len(case)] = trees.age[: len(case)]
    return LifeHistories(np.minimum(_first_event(yearly, np.ceil(alive_until), rng), _LONGEST_LIFE), cancers)


def _first_event(yearly: FloatArray, start: FloatArray, rng: np.random.Generator) -> FloatArray:
    """An age drawn under hazards that are constant within each year, from a whole age on."""
    total = np.cumsum(yearly * (np.arange(yearly.shape[1]) >= start[:, None]), axis=1)
    drawn = rng.exponential(size=len(total))
    year = np.count_nonzero(total < drawn[:, None], axis=1)
    age, rows = np.full(len(total), np.inf), np.flatnonzero(year < yearly.shape[1])
    age[rows] = year[rows] + 1 - (total[rows, year[rows]] - drawn[rows]) / yearly[rows, year[rows]]
    return age


def in_batches(
    simulate: Callable[[int, np.random.Generator], pd.DataFrame], size: int, seed: int
) -> pd.DataFrame:
    """Families are numbered from 1 in the first column, and people from 1 across them in the next three."""
    rng, frames, people = np.random.default_rng(seed), [], 0
    for first in range(0, size, _FAMILIES_AT_ONCE):
        frame = simulate(min(_FAMILIES_AT_ONCE, size - first), rng)
        family, *links = frame.columns[:4]
        frame = frame.sort_values(family, kind="stable")
        number = np.append(np.argsort(frame.index.to_numpy()) + people + 1, 0)
        frame[family] += first + 1
        for link in links:
            frame[link] = number[frame[link]]
        frames.append(frame)
        people += len(frame)
    return pd.concat(frames, ignore_index=True).replace("", None)


def whole(values: FloatArray, shown: BoolArray | bool = True) -> pd.arrays.IntegerArray:
    """A column of whole numbers with missing values."""
    return pd.arrays.IntegerArray(
        np.nan_to_num(values).astype(np.int64), np.isnan(values) | ~np.asarray(shown)
    )
