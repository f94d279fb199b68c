import numpy as np

import riskbench


def test_the_roc_curve_marks_each_threshold(results):
    curve = riskbench.plot_roc(results).axes[0].lines[-1]
    table = results.table.query("model == 'new' and reference == '' and subgroup == ''")
    marked = curve.get_xydata()[curve.get_markevery()][::-1]
    np.testing.assert_allclose(marked[:, 1], table.query("metric == 'sensitivity'")["estimate"])
    np.testing.assert_allclose(1 - marked[:, 0], table.query("metric == 'specificity'")["estimate"])
