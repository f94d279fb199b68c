"""The cohort `family-registry`: the design of MacInnis 2013 as raw dates, codes and missing values."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from riskbench import Simulator
from riskbench.toolkit import TEXT, FloatArray
from riskbench_boadicea.engine.disease import Disease
from riskbench_boadicea.simulation.lives import disease_of, in_batches, simulate_histories
from riskbench_boadicea.simulation.trees import grow

# The paper's numbers of families.
_FAMILIES = {"case": 991, "control": 521, "ashkenazi": 73, "twin": 16}
_RECRUITMENT = (1992.0, 2000.0)
_END_OF_COVERAGE = 2011.0
_TAKING_PART = 0.37
_TESTED = {"affected": 0.28, "unaffected": 0.02}
_MISSING_SHARES = {"birth": 0.02, "diagnosis": 0.04}
_SURGERY_EACH_YEAR = {"mastectomy": 0.0002, "oophorectomy": 0.001}


def simulate(size: int, seed: int) -> pd.DataFrame:
    return in_batches(partial(_families, disease_of("boadicea-2014", "australia")), size, seed)


def _families(disease: Disease, size: int, rng: np.random.Generator) -> pd.DataFrame:
    shares = np.array(list(_FAMILIES.values()))
    kind = rng.choice(list(_FAMILIES), size, p=shares / shares.sum())
    trees = grow(disease, kind != "control", kind == "ashkenazi", kind == "twin", rng)
    people, age = len(trees.age), trees.age
    entry = rng.uniform(*_RECRUITMENT, size)[trees.family]
    born = entry - age
    lives = simulate_histories(disease, trees, born, kind != "control", None, rng)

    index, adult = np.arange(people) < size, trees.female & (age >= 20) & (age < 80) & (lives.death > age)
    took_part = index | (adult & (trees.twin | (rng.random(people) < _TAKING_PART)))
    # Participants are followed through registries. The others are known only as at the interview.
    end = np.where(took_part, _END_OF_COVERAGE - born, age)
    last = np.minimum(lives.death, end)
    seen = lives.seen_by(last)

    def dates(ages: FloatArray, missing_share: float = 0.0) -> "pd.Series[str]":
        return _dates(np.where(~took_part & (rng.random(people) < missing_share), np.nan, born + ages))

    columns = {
        "FAMILY_ID": trees.family,
        "PERSON_ID": np.arange(people),
        "FATHER_ID": trees.father,
        "MOTHER_ID": trees.mother,
        "FAMILY_TYPE": kind[trees.family],
        "PROBAND": np.where(index, "Y", "N"),
        "GENDER": np.where(trees.female, 2, 1),
        "MZ_TWIN": np.where(trees.twin, "A", ""),
        "ASHKENAZI": np.where(kind[trees.family] == "ashkenazi", "Y", "N"),
        "DOB": dates(np.zeros(people), _MISSING_SHARES["birth"]),
        "INTERVIEW_DATE": _dates(np.where(took_part, entry, np.nan)),
        "DEATH_DATE": dates(np.where(lives.death < end, last, np.nan)),
        "LAST_KNOWN_DATE": dates(last),
        "BREAST_CA": np.where(np.isnan(seen["breast"]), 2, 1),
        "BREAST_DATE": dates(seen["breast"], _MISSING_SHARES["diagnosis"]),
        "BREAST2_DATE": dates(seen["contralateral"]),
        "OVARY_DATE": dates(seen["ovarian"]),
        "PROSTATE_DATE": dates(seen["prostate"]),
        "PANCREAS_DATE": dates(seen["pancreatic"]),
    }
    for surgery, rate in _SURGERY_EACH_YEAR.items():
        at = 35 + rng.exponential(1 / rate, people)
        columns[f"{surgery.upper()}_DATE"] = dates(np.where(took_part & (at < last), at, np.nan))
    tested = took_part & (rng.random(people) < np.where(seen["breast"] < age, *_TESTED.values()))
    for allele, (gene, sensitivity) in enumerate(disease.sensitivities.items(), start=1):
        carries = np.any(disease.genetics.alleles[trees.genotype] == allele, axis=1)
        columns[gene] = np.where(tested, np.where(carries & (rng.random(people) < sensitivity), 1, 2), 9)
    return pd.DataFrame(columns)


def _dates(years: FloatArray) -> "pd.Series[str]":
    """Day, month and year, with nothing for a missing value."""
    codes, days = pd.factorize(np.floor((years - 1970) * 365.2425))
    texts = pd.DatetimeIndex(days.astype("datetime64[D]")).strftime("%d/%m/%Y")
    return pd.Series(np.array([*texts, None])[codes], dtype=TEXT)


SIMULATOR = Simulator(
    name="family-registry",
    summary="a family cancer registry in raw form, with dates, codes and missing values",
    size=sum(_FAMILIES.values()),
    simulate=simulate,
    study=Path(__file__).with_name("registry.yaml"),
)
