import numpy as np
import pytest
from numpy.testing import assert_allclose

import riskbench
from tests.engines.building import predicted


@pytest.fixture(scope="module")
def gail():
    return riskbench.load_model("gail")


def test_a_white_woman_with_one_biopsy_from_48_to_52(gail):
    # Two years at the rates of 45-49, then two at those of 50-54 with the weaker effect of a biopsy.
    hazards = 0.5788413 * np.array([0.001866, 0.002211]) * np.exp([0.5292641686, 0.5292641686 - 0.288042483])
    totals = hazards + np.array([0.002181, 0.003655])
    first, second = hazards / totals * (1 - np.exp(-2 * totals))
    found = predicted(gail, [4], age=48, race="white", biopsies=1).values[0]
    assert_allclose(found, first + np.exp(-2 * totals[0]) * second, rtol=1e-12)


def test_an_unknown_answer_counts_as_the_lowest_level_and_unknown_race_as_white(gail):
    lowest = {"relatives_breast": 0, "biopsies": 0, "age_menarche": 14, "births": 1, "age_first_birth": 19}
    assert predicted(gail, [5], age=60).values == predicted(gail, [5], age=60, race="white", **lowest).values


def test_no_births_counts_as_a_first_birth_at_25_to_29_and_an_age_needs_no_count(gail):
    prediction = predicted(gail, [5], age=60, births=[0, 2, None, None], age_first_birth=[None, 27, 27, None])
    none, mother, age_alone, unknown = prediction.values[0]
    assert none == mother == age_alone > unknown


@pytest.mark.parametrize(
    ("woman", "reason"),
    [
        ({"age": 19.9}, "aged 20 to 89"),
        ({"age": 85.5}, "the rates cover only ages 20 to 90"),
        ({"biopsies": 1, "biopsy_result": "lcis"}, "no LCIS"),
        ({"biopsy_result": "atypia"}, "a biopsy result needs a recorded biopsy"),
        ({"births": 0, "age_first_birth": 25}, "an age at first birth needs a birth"),
        ({"age_first_birth": 41}, "first birth between menarche and entry"),
        ({"age_first_birth": 14, "age_menarche": 15}, "first birth between menarche and entry"),
    ],
)
def test_who_gets_a_reason(gail, woman, reason):
    prediction = predicted(gail, [5], **{"age": 40} | woman)
    assert np.isnan(prediction.values).all()
    assert prediction.reasons.labels()[0].endswith(reason)
