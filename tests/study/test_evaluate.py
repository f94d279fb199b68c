"""The defaults that keep a comparison fair, through `riskbench.evaluate`."""

import pandas as pd
import pytest

from riskbench import evaluate
from tests.study.studies import BCSC, row, study


def test_a_variation_equals_the_study_that_it_describes(women):
    women.loc[:29, "density"] = None
    changes = {
        "later": {"horizons": [10]},
        "young": {"include": {"young": "age < 60"}},
        "cc": {"complete_cases": True},
    }
    results = evaluate(study(variations=changes, **BCSC), women)
    for name, keys in changes.items():
        pd.testing.assert_frame_equal(
            results.variations[name].table, evaluate(study(**keys, **BCSC), women).table
        )
    assert (row(results.table).n, row(results.variations["cc"].table).n) == (400, 370)


def test_imputations_are_pooled_by_rubins_rules(women):
    sets = [women.assign(a=women.a + shift, imp=number + 1) for number, shift in enumerate([0, 0.01, 0.05])]
    each = pd.DataFrame([row(evaluate(study(), part).table, model="a") for part in sets])
    pooled = row(evaluate(study(imputations="imp"), pd.concat(sets)).table, model="a")
    assert pooled.estimate == pytest.approx(each.estimate.mean())
    assert pooled.se**2 == pytest.approx((each.se**2).mean() + (1 + 1 / 3) * each.estimate.var())
    assert pooled.n == 400
    halves = study(imputations="imp", subgroups=[{"risk": "a", "quantiles": 2}])
    assert row(evaluate(halves, pd.concat(sets)).table, model="a", subgroup="a risk=2 of 2").n == 200
