import numpy as np
import pytest

from riskbench_boadicea.engine.peeling import peel
from tests.reference.folder import REFERENCE, discovered, needs_reference
from tests.reference.peeling_models import arguments, rows_of

pytestmark = needs_reference
CASES = [row for path in discovered("pedigrees/loglik.csv") for row in rows_of(path)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['pedigree']}-{case['model']}")
def test_likelihood_and_posteriors_are_exact(case):
    folder = REFERENCE / "pedigrees" / case["pedigree"]
    people = rows_of(folder / "pedigree.csv")
    expected = [
        [float(v) for k, v in row.items() if k != "id"]
        for row in rows_of(folder / f"posterior_{case['model']}.csv")
    ]

    peeled = peel(*arguments(case["model"], [people]))

    assert peeled.log_likelihoods[0] == pytest.approx(float(case["loglik"]), rel=0, abs=1e-9)
    np.testing.assert_allclose(peeled.posteriors.reshape(len(people), -1), expected, rtol=0, atol=1e-9)
