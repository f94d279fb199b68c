"""`boadicea` among women with the BCSC's densities."""

import pandas as pd
import pytest

from tests.boadicea.engine.families import family, model_of, predicted, risk
from tests.reference.folder import REFERENCE, needs_reference

pytestmark = needs_reference


def shares_from(age):
    counts = pd.read_csv(REFERENCE / "models/data/bcsc_risk_factor_counts.csv")
    counts = counts[counts["from_age"] == age].groupby("density")["mammograms"].sum()
    return counts.to_numpy() / counts.sum()


@pytest.mark.parametrize("age", range(40, 75, 5))
def test_the_specs_shares_are_the_counts_and_keep_the_incidence(age):
    written = model_of().numbers.risk_factors["density"].shares()[age]
    assert written == pytest.approx(shares_from(age), abs=0.0005)
    her = family(her={"age": age, "born": 2015 - age})
    risks = predicted(her, people=[0] * 4, density=list("abcd")).values[0]
    assert risks @ shares_from(age) == pytest.approx(risk(her), rel=0.015)
