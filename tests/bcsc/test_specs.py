import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import riskbench
from riskbench_bcsc.simulation import covariate_patterns
from tests.engines.building import predicted

# Tice 2015, Table 3: the official model's mean risks in percent, over 5 and 10 years.
TABLE_3 = {
    "full cohort": {0: (1.20, 2.57)},
    "age": {
        35: (0.42, 1.12),
        40: (0.65, 1.58),
        45: (0.99, 2.26),
        50: (1.28, 2.78),
        55: (1.55, 3.25),
        60: (1.79, 3.61),
        65: (1.97, 3.83),
        70: (2.10, 3.89),
    },
    "race": {
        "white": (1.28, 2.73),
        "black": (1.11, 2.35),
        "asian": (0.93, 1.96),
        "hispanic": (0.86, 1.85),
        "american_indian": (0.94, 1.98),
        "other": (1.17, 2.54),
    },
    "density": {"a": (0.71, 1.45), "b": (1.09, 2.28), "c": (1.38, 2.96), "d": (1.42, 3.15)},
    "family history": {0: (1.11, 2.36), 1: (1.89, 4.02)},
    "biopsy result": {
        "none": (1.00, 2.16),
        "undiagnosed": (1.90, 3.97),
        "nonproliferative": (1.71, 3.62),
        "proliferative": (2.19, 4.61),
        "atypia": (3.79, 7.87),
        "lcis": (5.90, 11.94),
    },
}


@pytest.fixture(scope="module")
def bbd():
    return riskbench.load_model("bcsc-bbd")


@pytest.fixture(scope="module")
def gaps(bbd):
    """For each block of Table 3, the largest relative gap in percent, with no sampling noise."""
    women, shares = covariate_patterns(bbd)
    weighted = pd.DataFrame(100 * bbd.predict(women, [5, 10]).values.T * shares[:, None])
    groups = {
        "full cohort": np.zeros(len(women)),
        "age": women.numbers("age") // 5 * 5,
        "race": women.categories("race").labels(),
        "density": women.categories("density").labels(),
        "family history": women.numbers("family_history"),
        "biopsy result": women.categories("benign_disease").labels(),
    }
    gaps = {}
    for block, labels in groups.items():
        means = weighted.groupby(labels).sum().div(pd.Series(shares).groupby(labels).sum(), axis=0)
        ratios = means.loc[list(TABLE_3[block])].to_numpy() / list(TABLE_3[block].values())
        gaps[block] = 100 * np.abs(ratios - 1).max()
    return gaps


def test_mean_risks_by_age_and_by_density_are_within_5_percent_of_table_3(gaps):
    assert max(gaps["age"], gaps["density"]) < 5


def test_the_card_gives_the_measured_agreement_with_table_3(bbd, gaps):
    [note] = [note for note in bbd.spec.notes if "Table 3" in note]
    stated = {block: re.search(rf"{block},? ([\d.]+)%", note) for block in gaps}
    assert {block: found and found[1] for block, found in stated.items()} == {
        block: f"{gap:.1f}" for block, gap in gaps.items()
    }


def test_the_ratio_of_the_entry_age_is_kept_and_scales_dcis_too(bbd):
    ages = np.arange(40, 50)
    invasive = np.polyval([-0.000007162, 0.001111136, -0.043528999, 0.514780021], ages) / 100
    dcis = np.polyval([-0.000002094, 0.000284086, -0.009292718, 0.080659188], ages) / 100
    death = 0.004741239 * np.exp(0.082473361 * ages) / 100
    first_year, decade = predicted(bbd, [1, 10], age=40, biopsy_result="lcis").values[:, 0]
    ratio = first_year / invasive[0]
    at_risk = np.cumprod([1, *(1 - ratio * (invasive + dcis) - death)[:-1]])
    assert 6 < ratio < 7.64
    assert_allclose(decade, ratio * invasive @ at_risk)


def test_what_is_known_of_a_biopsy(bbd):
    counts, results = [0, None, 1, None, 1, 0], [None, None, None, "atypia", "atypia", "atypia"]
    prediction = predicted(bbd, [5], age=55, biopsies=counts, biopsy_result=results)
    none, unknown, undiagnosed, result_alone, both, contradictory = prediction.values[0]
    assert none < unknown < undiagnosed < result_alone == both
    assert np.isnan(contradictory)
    assert prediction.reasons.labels()[5].endswith("a biopsy result needs a biopsy")


def test_age_is_that_at_the_last_birthday(bbd):
    risks = predicted(bbd, [10], age=[34.99, 74, 74.99, 75], density="c").values[0]
    assert_allclose(risks, [np.nan, risks[1], risks[1], np.nan])


def test_the_comparator_gives_every_biopsy_the_prevalence_weighted_mean(bbd):
    results = [None, "nonproliferative", "proliferative", "atypia", "lcis"]
    women = {"age": 45, "density": "b", "biopsies": [0, 1, 1, 1, 1, 1], "biopsy_result": [None, *results]}
    graded = predicted(bbd, [1], **women).values[0]
    pooled = predicted(riskbench.load_model("bcsc-biopsy"), [1], **women).values[0]
    mean = np.average(graded[1:], weights=[164_720, 19_137, 6_381, 1_088, 385])
    assert_allclose(pooled, [graded[0], *[mean] * 5])
