import numpy as np
import pytest

from riskbench.metrics.arrays import binary_auc, binary_roc

SCORES, EVENT = np.array([-1.0, 2, 0, 3]), np.array([False, True, True, False])


def test_auc_of_bare_arrays():
    assert binary_auc(SCORES, EVENT) == 2 / 4
    assert binary_auc(SCORES, EVENT, weight=np.array([3.0, 1, 1, 1])) == 6 / 8
    assert binary_auc(SCORES, EVENT, strata=np.array([0, 0, 0, 1])) == 1
    assert np.isnan(binary_auc(SCORES, np.zeros(4, dtype=bool)))


def test_roc_of_bare_arrays():
    curve = binary_roc(SCORES, EVENT)
    assert curve["false_positive_rate"] == pytest.approx([0, 0.5, 0.5, 0.5, 1])
    assert curve["sensitivity"] == pytest.approx([0, 0, 0.5, 1, 1])
