import numpy as np
import pytest

from riskbench.study.subgroups import banded


@pytest.mark.parametrize(
    ("values", "limits", "labels"),
    [
        ([0, 1, 4, 5, np.nan], [1, 2, 5], ["under 1", "1", "2 to 4", "5 and over", ""]),
        ([49.5, 50, 60], [50, 60], ["under 50", "50 to under 60", "60 and over"]),
        ([0.01, 1.67 / 100], [0.0167], ["under 0.0167", "0.0167 and over"]),
        ([0.12341], [0.1234, 0.12342], ["0.1234 to under 0.12342"]),
    ],
)
def test_bands_are_named_by_the_values_that_they_hold(values, limits, labels):
    assert list(banded(np.array(values), limits, digits=3).labels()) == labels
