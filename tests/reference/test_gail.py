"""The Gail model against the R package BCRA."""

import numpy as np
import pandas as pd
import pytest

import riskbench
from tests.reference.folder import discovered, needs_reference

pytestmark = needs_reference

RACES = (
    "white black hispanic american_indian hispanic_foreign_born "
    "chinese japanese filipino hawaiian pacific_islander asian"
)


def in_our_vocabulary(theirs):
    answers = theirs.where(theirs != 99)
    return pd.DataFrame(
        {
            "age": theirs["T1"],
            "years": theirs["T2"] - theirs["T1"],
            "race": theirs["Race"].map(dict(enumerate(RACES.split(), 1))),
            "biopsies": answers["N_Biop"],
            "biopsy_result": answers["HypPlas"].map({0: "proliferative", 1: "atypia"}),
            "age_menarche": answers["AgeMen"],
            "births": answers["Age1st"].map({98: 0}),
            "age_first_birth": answers["Age1st"].where(answers["Age1st"] != 98),
            "relatives_breast": answers["N_Rels"],
        }
    )


@pytest.mark.parametrize("path", discovered("models/data/gail_bcra_*.csv"), ids=lambda path: path.stem)
def test_valid_women_get_the_same_risk_and_invalid_ones_a_reason(path):
    # A race outside BCRA's codes is an undeclared code, which stops the mapping before any model runs.
    theirs = pd.read_csv(path).query("1 <= Race <= 11")
    found = riskbench.predict("gail", in_our_vocabulary(theirs), "years")
    np.testing.assert_allclose(found["risk_years"] * 100, theirs["abs_risk_pct"], rtol=0, atol=1e-9)
    np.testing.assert_array_equal(found["reason"] != "", theirs["error"] == 1)
