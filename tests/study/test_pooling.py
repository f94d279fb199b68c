import math

import numpy as np
import pandas as pd
import pytest

from benchmarks.designs import Design, dropout
from riskbench import evaluate, registry
from riskbench.study.pooling import pool
from tests.metrics.cohorts import PENCIL, analysed


def test_rubins_rules_pool_on_the_metrics_scale():
    table = analysed(PENCIL.drop(columns="risk_b"), ["eo_ratio", "brier", "auc"]).table
    table = table.assign(corrected_se=0.1, freedom=np.inf, resolution=0.0, by_drawing=False)
    tables = [table.assign(estimate=[math.exp(x), 0.4 + x, x or np.nan], se=0.1) for x in (0, 0.1, 0.2)]
    ratio, brier, auc = pool(tables, registry.metrics().values()).itertuples()
    # Within 0.01 and between 0.01 * 4/3 give 2 * (7/4)^2 = 6.125 degrees of freedom, and t = 2.4349.
    se = math.sqrt(0.07 / 3)
    assert (ratio.estimate, ratio.se, ratio.upper) == pytest.approx(
        (math.exp(0.1), se, math.exp(0.1 + 2.4349 * se)), abs=1e-4
    )
    assert (brier.estimate, brier.se, brier.n) == pytest.approx((0.5, se, 8))
    assert math.isnan(auc.estimate)
    assert auc.note == "undefined in 1 of 3 imputations"


def test_pooling_equal_tables_changes_nothing():
    design = Design(dropout(0.1), competing=True, hazard=0.05)
    study, cohort = design.study(cuts=[0.2], suppress_below=0), design.draw(200, 1)
    copies = pd.concat([cohort.assign(copy=number) for number in (1, 2, 3)])
    pd.testing.assert_frame_equal(
        evaluate(study | {"imputations": "copy"}, copies).table, evaluate(study, cohort).table
    )
