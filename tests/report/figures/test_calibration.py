import numpy as np

import riskbench
from tests.report.figures.drawn import points


def test_calibration_puts_observed_risk_above_predicted(results):
    groups = results.tables["calibration"].query("model == 'new' and subgroup == ''")
    drawn = points(riskbench.plot_calibration(results).axes[1])
    np.testing.assert_array_equal(drawn, groups[["expected", "observed"]])
