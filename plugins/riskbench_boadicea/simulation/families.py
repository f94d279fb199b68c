"""The cohort `families`: a tidy pedigree table in whole years, with the inputs of BCSC and Gail."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from riskbench import Categories, Dataset, Simulator, Spec
from riskbench.toolkit import Column, FloatArray, IntArray, load_spec
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.engine.factors import FactorDistribution
from riskbench_boadicea.pedigree import NOBODY
from riskbench_boadicea.simulation.lives import disease_of, in_batches, simulate_histories, whole
from riskbench_boadicea.simulation.trees import Trees, grow

_MODEL = "boadicea"
_CASE_FAMILIES = 0.7
_ENTRY_YEARS = (2005, 2011)
_YEARS_FOLLOWED = 12
_LOST_EACH_YEAR = 0.015
# The model knows nothing of biopsies. These shares and ratios are made up, and scaled to a mean ratio of 1.
_BIOPSY_RESULTS = ("nonproliferative", "proliferative", "atypia")
_BIOPSY_SHARES = np.array([0.11, 0.05, 0.015, 0.825])
_BIOPSY_RATIOS = np.array([1.3, 1.7, 2.8, 1.0])


def simulate(size: int, seed: int) -> pd.DataFrame:
    return in_batches(partial(_families, disease_of(_MODEL, "usa"), load_spec(_MODEL)), size, seed)


def _families(disease: Disease, spec: Spec, size: int, rng: np.random.Generator) -> pd.DataFrame:
    case, none = rng.random(size) < _CASE_FAMILIES, np.zeros(size, dtype=bool)
    trees = grow(disease, case, ashkenazi=none, twins=none, rng=rng)
    people, women, entry_age = len(trees.age), trees.female, np.floor(trees.age)
    entry = rng.integers(*_ENTRY_YEARS, size)[trees.family]
    born = entry.astype(float) - entry_age
    answers = _questionnaire(disease, trees, rng)
    biopsy = rng.choice(len(_BIOPSY_SHARES), people, p=_BIOPSY_SHARES)
    data = Dataset(people, {**spec.unknown_columns(people), **answers})[women]
    own = _relative_hazards(disease, data, born[women], disease.genetics.classes[trees.genotype[women]])
    own *= (_BIOPSY_RATIOS / (_BIOPSY_SHARES @ _BIOPSY_RATIOS))[biopsy[women], None]
    lives = simulate_histories(disease, trees, born, case, own, rng)

    last_contact = entry_age + np.minimum(rng.geometric(_LOST_EACH_YEAR, people), _YEARS_FOLLOWED)
    last = np.minimum(lives.death, last_contact)
    asked = women & (entry_age >= 20) & (lives.death >= entry_age)
    had_biopsy = biopsy < len(_BIOPSY_RESULTS)
    density = answers.pop("density")
    assert isinstance(density, Categories)
    return pd.DataFrame(
        {
            "family": trees.family,
            "id": np.arange(people),
            "father": trees.father,
            "mother": trees.mother,
            "sex": np.where(women, "female", "male"),
            "proband": (np.arange(people) < size).astype(int),
            "born": whole(born),
            "last_age": whole(last),
            "dead": (lives.death < last_contact).astype(int),
            **{f"{name}_age": whole(age) for name, age in lives.seen_by(last).items()},
            "entry_year": entry,
            "race": np.where(asked, "white", ""),
            **{name: whole(np.asarray(values), asked) for name, values in answers.items()},
            "density": np.where(asked, density.labels(), ""),
            "biopsies": whole(had_biopsy * (1.0 + (rng.random(people) < 0.25)), asked),
            "biopsy_result": np.where(asked, np.array([*_BIOPSY_RESULTS, ""])[biopsy], ""),
        }
    )


def _questionnaire(disease: Disease, trees: Trees, rng: np.random.Generator) -> dict[str, Column]:
    """Births are those in the pedigree; an aunt's or a daughter's, which it leaves out, are made up."""
    people, children = len(trees.age), np.flatnonzero(trees.mother != NOBODY)
    mother, age = trees.mother[children], np.floor(trees.age)
    births, first_birth = np.bincount(mother, minlength=people), np.full(people, np.nan)
    np.fmin.at(first_birth, mother, age[mother] - age[children])
    made_up = np.floor(rng.triangular(18, 24, 38, people))
    elsewhere = (births == 0) & (made_up < age) & (rng.random(people) < 0.5)
    shares: Mapping[str, FloatArray] = {
        name: factor.shares
        for name, factor in zip(disease.numbers.risk_factors, disease.factors, strict=False)
    }
    return {
        "age_menarche": rng.choice(np.arange(10.0, 17.0), people, p=shares["menarche"]),
        "births": np.where(elsewhere, 1.0 + rng.poisson(1, people), births),
        "age_first_birth": np.where(elsewhere, made_up, first_birth),
        "density": Categories(rng.choice(4, people, p=shares["density"]), tuple("abcd")),
    }


def _relative_hazards(disease: Disease, women: Dataset, born: FloatArray, classes: IntArray) -> FloatArray:
    """(women, ages): the model's hazard given her risk factors, over its hazard where they are unknown."""
    constraint, ages = disease.predicted.constraint, disease.numbers.end_age
    values = np.column_stack([factor.values(women) for factor in disease.factors])
    keys = np.column_stack([constraint.incidence.cohort(born), ~np.isnan(values)])
    keys, group = np.unique(keys, axis=0, return_inverse=True)
    distribution = FactorDistribution.of(
        disease.factors, keys[:, 1:] > 0, np.zeros(len(keys), dtype=int), ages
    )
    baselines = (
        constraint.solve(keys[:, 0], distribution)[0]
        / constraint.solve(keys[:, 0], FactorDistribution.none(ages))[0]
    )
    ratios = baselines[group, classes]
    for factor, own in zip(disease.factors, values.T, strict=True):
        known = np.flatnonzero(~np.isnan(own))
        ratios[known] *= factor.relative_risks(own[known], np.zeros_like(known))
    return np.asarray(ratios)


SIMULATOR = Simulator(
    name="families",
    summary="families of women with and without breast cancer, followed for 12 years",
    size=2000,
    simulate=simulate,
    study=Path(__file__).with_name("families.yaml"),
    demo_folder="",
)
